//! Reads whom headers name, in work that is not graded.

use std::collections::BTreeMap;

use super::texts::texts_of;
use crate::config::{Assignment, Problem};
use crate::files::{File, stem_and_extension};
use crate::intake::{self, Choice, Submission};
use crate::model::{ProblemRecord, ProblemStatus};

/// Whether the problem has a header check with ids.
pub fn are_asked_for(problem: &Problem) -> bool {
    problem.parts().any(|part| part.kind.authors(&Default::default(), "").is_some())
}

/// The ids in one source's header, sorted.
pub fn named_in(
    assignment: &Assignment,
    problem: &Problem,
    path: &str,
    source: &str,
) -> Vec<String> {
    let language = assignment.languages.of(stem_and_extension(path).1, source.as_bytes());
    let language = language.cloned().unwrap_or_default();
    sorted(problem.parts().filter_map(|part| part.kind.authors(&language, source)).flatten())
}

/// For each problem that asks, the ids in the work that grading would take.
pub fn by_problem(
    assignment: &Assignment,
    submission: &Submission,
) -> BTreeMap<String, Vec<String>> {
    let choices = intake::choose(assignment, submission).choices;
    let mut all = BTreeMap::new();
    for (problem, choice) in assignment.selected().zip(choices) {
        let authors = match choice {
            Choice::Missing | Choice::Document(_) => continue,
            Choice::Found(work) => {
                let main = &texts_of(&work.sources)[0];
                named_in(assignment, problem, &main.path, &main.text)
            }
            _ => named_in_any(assignment, problem, submission.files.iter()),
        };
        if !authors.is_empty() {
            all.insert(problem.name.clone(), authors);
        }
    }
    all
}

/// Work that no part has looked at may be a partner's too, who must not be taken for missing. Where
/// it is unclear which file is meant, every header counts but those of other problems' `mains`.
pub(super) fn fill_in(
    assignment: &Assignment,
    problem: &Problem,
    submission: &Submission,
    mains: &[String],
    work: &mut ProblemRecord,
) {
    if !are_asked_for(problem) {
        return;
    }
    if let Some(main) = work.sources.first() {
        work.authors = named_in(assignment, problem, &main.path, &main.text);
    } else if work.status != ProblemStatus::Missing {
        let others = submission.files.iter().filter(|file| !mains.contains(&file.path));
        work.authors = named_in_any(assignment, problem, others);
    }
    let has_other_files = !submission.files.is_empty() || !submission.unused.is_empty();
    let nothing_is_readable = has_other_files && !submission.has_readable_file();
    work.has_unknown_author =
        work.authors.is_empty() && (nothing_is_readable || !submission.damaged.is_empty());
}

fn named_in_any<'f>(
    assignment: &Assignment,
    problem: &Problem,
    files: impl Iterator<Item = &'f File>,
) -> Vec<String> {
    sorted(files.flat_map(|file| named_in(assignment, problem, &file.path, &file.text())))
}

fn sorted(authors: impl Iterator<Item = String>) -> Vec<String> {
    let mut authors = Vec::from_iter(authors);
    authors.sort();
    authors.dedup();
    authors
}
