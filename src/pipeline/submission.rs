//! One student's submission, problem by problem.

use std::collections::BTreeSet;

use super::grader::Grader;
use super::{authors, flags, problem};
use crate::basics::{Fault, text};
use crate::config::{Assignment, Problem};
use crate::files::File;
use crate::intake::{self, Choice, Chosen, Guesses, Submission};
use crate::model::{
    Concern, Flag, Origin, ProblemRecord, ProblemStatus, Source, StudentRecord, Unused,
};
use crate::settings::Language;
use crate::{sandbox, syntax};

/// How many unused files are looked at, how many sources among them are kept, and how much of each.
const MOST_UNUSED: usize = 200;
const MOST_OTHER_SOURCES: usize = 12;
const KEPT_OF_OTHER_SOURCE: usize = 8 * 1024;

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
    let Chosen { choices, guesses, unused, may_hold_work } =
        intake::choose_with_guesses(assignment, submission);
    let mut picks: Vec<(Choice, Guesses)> = choices.into_iter().zip(guesses).collect();
    if let Some(corrected) = corrected {
        let corrections = intake::choose_with_guesses(assignment, corrected);
        let corrections = corrections.choices.into_iter().zip(corrections.guesses);
        for (at, (pick, mut correction)) in picks.iter_mut().zip(corrections).enumerate() {
            if let (Choice::Found { sources: old, .. }, Choice::Found { sources: new, .. }) =
                (&pick.0, &correction.0)
                && correction.1.is_partial
            {
                let mut whole =
                    intake::choose_with_guesses(assignment, &intake::overlaid(old, new));
                correction = (whole.choices.swap_remove(at), whole.guesses.swap_remove(at));
            }
            correct(pick, correction);
        }
    }
    let mut record =
        StudentRecord { id: id.to_owned(), origin: origin.clone(), unused, ..Default::default() };
    let mains: Vec<String> =
        picks.iter().map(|(_, guesses)| guesses.main_as_handed_in.clone()).collect();
    for (problem, (choice, guesses)) in assignment.selected().zip(picks) {
        let mut work = grade(grader, problem, choice, &guesses, &record.unused)?;
        if work.parts.is_empty() {
            authors::fill_in(assignment, problem, submission, &mains, &mut work);
        }
        let by_hand = submission.chosen.get(&problem.name).filter(|_| !work.sources.is_empty());
        work.notes
            .extend(by_hand.map(|file| format!("{file} was chosen as the work for this problem")));
        work.other_sources = other_sources(assignment, submission, &record.unused, &guesses);
        record.problems.insert(problem.name.clone(), work);
    }
    flags::on_files(&mut record, &may_hold_work);
    if sandbox::interrupted() {
        return Err(Fault::Interrupted);
    }
    Ok(record)
}

/// The sources that were passed over, for a person who may choose one of them instead.
fn other_sources(
    assignment: &Assignment,
    submission: &Submission,
    unused: &[Unused],
    guesses: &Guesses,
) -> Vec<Source> {
    let is_other = |file: &&File| {
        let is_unused = || unused.iter().take(MOST_UNUSED).any(|one| one.path == file.path);
        (guesses.rivals.contains(&file.path) || is_unused())
            && assignment.languages.of(file.extension(), &file.bytes).is_some()
    };
    let kept = |file: &File| Source {
        path: file.path.clone(),
        text: text::excerpt(file.text().as_bytes(), KEPT_OF_OTHER_SOURCE),
    };
    submission.files.iter().filter(is_other).take(MOST_OTHER_SOURCES).map(kept).collect()
}

/// Grades a submission by itself, with all the jobs.
pub fn record_alone(
    grader: &Grader,
    id: &str,
    submission: &Submission,
) -> Result<StudentRecord, Fault> {
    grader.services.job_pool.one(|| record(grader, id, &Origin::default(), submission, None))
}

/// Grades one problem, and flags the guesses about its files that may have changed the score.
fn grade(
    grader: &Grader,
    problem: &Problem,
    choice: Choice,
    guesses: &Guesses,
    unused: &[Unused],
) -> Result<ProblemRecord, Fault> {
    let warnings = guesses.warnings.iter().map(|warning| Flag::new(Concern::Files, warning));
    let Choice::Found { sources, .. } = &choice else {
        let mut work = problem::grade(grader, problem, choice)?;
        work.flags.extend(
            warnings.filter(|_| work.status == ProblemStatus::Missing && !unused.is_empty()),
        );
        return Ok(work);
    };
    let sources = sources.clone();
    let mut work = problem::grade(grader, problem, choice)?;
    work.flags.splice(0..0, flags::on_rivals(&guesses.main_as_handed_in, &guesses.rivals));
    work.flags.extend(warnings);
    flags::on_guesses(&mut work, &guesses.doubts, &sources, unused);
    explain_windows_headers(&mut work, &sources.language);
    Ok(work)
}

fn explain_windows_headers(work: &mut ProblemRecord, language: &Language) {
    if work.compiler_output.is_empty() {
        return;
    }
    let imports = work.sources.iter().map(|one| syntax::windows_only_imports(language, &one.text));
    let mut headers: BTreeSet<String> = imports.flatten().collect();
    let errors: Vec<&str> =
        work.compiler_output.lines().filter(|line| line.contains("fatal error")).collect();
    headers.retain(|header| errors.iter().any(|line| text::mentions(line, header)));
    work.notes.extend(headers.iter().map(|header| {
        format!(
            "{header} exists only on Windows, and is not part of standard {}: remove it, and the \
             calls that need it",
            language.name()
        )
    }));
}

fn correct(pick: &mut (Choice, Guesses), correction: (Choice, Guesses)) {
    if !matches!(correction, (Choice::Found { .. }, _)) {
        return;
    }
    let (uploaded, _) = std::mem::replace(pick, correction);
    let (choice, _) = pick;
    // The name to check is the student's, not that of the instructor's copy.
    if let (Choice::Found { own_name, .. }, Choice::Found { own_name: theirs, .. }) =
        (choice, uploaded)
    {
        *own_name = theirs;
    }
}
