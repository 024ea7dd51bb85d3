//! `judge show`

use super::options::Options;
use super::{Exit, Outcome, screen};
use crate::diagnostic::Diagnostic;
use crate::report;
use crate::score::Roll;
use crate::store::Records;

#[derive(clap::Args)]
pub struct Args {
    /// An id, or an unambiguous name or login
    student: String,
}

pub fn run(options: &Options, args: &Args) -> Outcome {
    let records = Records::open(options.out())?;
    let roll = Roll::new(&records)?;
    let names = roll.names()?;
    let id = names.loosely(&args.student)?;
    let (mut rubric, mut graded) = (records.run.rubric.clone(), roll.graded(id)?);
    let known = || rubric.problems.iter().map(|problem| &*problem.name);
    if let Some(name) = options.problems.iter().find(|name| !known().any(|known| known == *name)) {
        return Err(Diagnostic::new(format!("these results have no problem `{name}`"))
            .suggest(name, known())
            .into());
    }
    let is_wanted = |name: &String| options.problems.is_empty() || options.problems.contains(name);
    rubric.problems.retain(|problem| is_wanted(&problem.name));
    graded.problems.retain(|problem| is_wanted(&problem.work.name));
    screen::print(&report::in_full(&rubric, &graded));
    Ok(Exit::Done)
}
