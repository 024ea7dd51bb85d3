//! `judge show`

use super::options::Options;
use super::{Exit, Outcome, screen};
use crate::diagnostic::Diagnostic;
use crate::score::Roll;
use crate::store::Records;
use crate::{report, text};

#[derive(clap::Args)]
pub struct Args {
    /// An id, or an unambiguous name or login
    student: String,
}

pub fn run(options: &Options, args: &Args) -> Outcome {
    let records = Records::open(options.out())?;
    let roll = Roll::new(&records)?;
    let id = identify(&args.student, &roll.names())?;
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

/// The id that `who` means, among students given as an id and their other names.
pub fn identify<'a>(
    who: &str,
    students: &[(&'a str, Vec<&'a str>)],
) -> Result<&'a str, Diagnostic> {
    let words = |name: &str| {
        let mut words: Vec<String> =
            name.split([' ', ',']).map(text::squash).filter(|word| !word.is_empty()).collect();
        words.sort();
        words
    };
    let (squashed, wanted) = (text::squash(who), words(who));
    let ways: [&dyn Fn(&str) -> bool; 2] =
        [&|name| text::squash(name) == squashed || words(name) == wanted, &|name| {
            wanted.iter().all(|word| words(name).contains(word))
        }];
    if let Some((id, _)) = students.iter().find(|(id, _)| *id == who) {
        return Ok(id);
    }
    for means in ways.into_iter().filter(|_| !squashed.is_empty()) {
        let matching =
            students.iter().filter(|(id, names)| names.iter().chain([id]).any(|name| means(name)));
        match matching.map(|student| student.0).collect::<Vec<_>>()[..] {
            [] => {}
            [id] => return Ok(id),
            ref ids => {
                return Err(Diagnostic::new(format!("`{who}` could be {}", text::list(ids)))
                    .help("give the id"));
            }
        }
    }
    let all = students.iter().flat_map(|(id, names)| names.iter().chain([id])).copied();
    let error = Diagnostic::new(format!("there is no student `{who}`"));
    Err(text::nearest(who, all)
        .into_iter()
        .fold(error, |error, near| error.help(format!("did you mean `{near}`?"))))
}
