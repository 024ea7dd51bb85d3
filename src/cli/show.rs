//! `judge show`

use super::exit::{CommandResult, Exit};
use super::options::Options;
use super::screen;
use crate::basics::Diagnostic;
use crate::report;
use crate::results::ScoredClass;
use crate::store::Records;

#[derive(clap::Args)]
pub struct Args {
    /// An id, or an unambiguous name or login
    student: String,
}

pub fn run(options: &Options, args: &Args) -> CommandResult {
    let records = Records::open(options.out())?;
    let rubric = &records.class.rubric;
    let class = ScoredClass::new(&records)?;
    let mut student = class.student(class.lookup()?.loosely(&args.student)?)?;
    let known = rubric.problem_names();
    if let Some(name) = options.problems.iter().find(|name| !known.contains(&name.as_str())) {
        let error = Diagnostic::new(format!("these results have no problem `{name}`"));
        return Err(error.suggest(name, known).into());
    }
    if !options.problems.is_empty() {
        student.problems.retain(|problem| options.problems.contains(&problem.rubric.name));
    }
    screen::print(&report::text_for_staff(&rubric.title, &student));
    Ok(Exit::Done)
}
