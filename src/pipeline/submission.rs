//! One student's submission, problem by problem.

use super::grader::Grader;
use super::{flags, problem};
use crate::config::{Assignment, Problem};
use crate::fault::Fault;
use crate::intake::{self, Choice, Submission};
use crate::model::{Origin, ProblemRecord, ProblemStatus, StudentRecord};
use crate::sources::stem_and_extension;
use crate::{sandbox, text};

/// For use within the grader's job pool. A fault leaves work ungraded; only an interruption is an
/// error. What a `corrected` submission has for a problem is graded instead.
pub fn record(
    grader: &Grader,
    id: &str,
    origin: &Origin,
    submission: &Submission,
    corrected: Option<&Submission>,
) -> Result<StudentRecord, Fault> {
    let assignment = grader.assignment;
    let (mut choices, unused) = intake::choose(assignment, submission);
    if let Some(corrected) = corrected {
        let (corrections, _) = intake::choose(assignment, corrected);
        for (choice, correction) in choices.iter_mut().zip(corrections) {
            correct(choice, correction);
        }
    }
    let mut record =
        StudentRecord { id: id.to_owned(), origin: origin.clone(), unused, ..Default::default() };
    for (problem, choice) in assignment.selected().zip(choices) {
        let mut work = problem::grade(grader, problem, choice)?;
        if work.parts.is_empty() {
            find_authors(assignment, problem, submission, &mut work);
        }
        record.problems.insert(problem.name.clone(), work);
    }
    flags::on_files(&mut record, submission);
    if sandbox::interrupted() {
        return Err(Fault::Interrupted);
    }
    Ok(record)
}

/// Grades a submission by itself, with all the jobs.
pub fn record_alone(
    grader: &Grader,
    id: &str,
    submission: &Submission,
) -> Result<StudentRecord, Fault> {
    grader.services.job_pool.one(|| record(grader, id, &Origin::default(), submission, None))
}

fn correct(choice: &mut Choice, correction: Choice) {
    if !matches!(correction, Choice::Found { .. }) {
        return;
    }
    let uploaded = std::mem::replace(choice, correction);
    // The name to check is the student's, not that of the instructor's copy.
    if let (Choice::Found { own_name, .. }, Choice::Found { own_name: theirs, .. }) =
        (choice, uploaded)
    {
        *own_name = theirs;
    }
}

/// Work that no part has looked at may be a partner's too, who must not be taken for missing. Where
/// it is unclear which file is meant, every file's header counts.
fn find_authors(
    assignment: &Assignment,
    problem: &Problem,
    submission: &Submission,
    work: &mut ProblemRecord,
) {
    let authors_in = |path: &str, source: &str| -> Option<Vec<String>> {
        let language = assignment.languages.of(stem_and_extension(path).1, source.as_bytes());
        let language = language.cloned().unwrap_or_default();
        problem
            .parts()
            .filter_map(|part| part.kind.authors(&language, source))
            .reduce(|a, b| [a, b].concat())
    };
    if authors_in("", "").is_none() {
        return;
    }
    if let Some(main) = work.sources.first() {
        work.authors.extend(authors_in(&main.path, &main.text).unwrap_or_default());
    } else if work.status != ProblemStatus::Missing {
        for file in &submission.files {
            work.authors
                .extend(authors_in(&file.path, &text::read(&file.bytes)).unwrap_or_default());
        }
    }
    work.authors.sort();
    work.authors.dedup();
    let nothing_is_readable = submission.files.is_empty() && !submission.unused.is_empty();
    work.has_unknown_author =
        work.authors.is_empty() && (nothing_is_readable || !submission.damaged.is_empty());
}
