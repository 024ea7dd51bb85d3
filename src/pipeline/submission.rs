//! One student's submission, problem by problem.

use std::collections::BTreeSet;

use tracing::info;

use super::grader::Grader;
use super::handed_in::{Sorted, keep_within_limits, unlist_what_is_read};
use super::{authors, flags, notebooks, problem, rivals};
use crate::basics::{Fault, about, text};
use crate::config::{Assignment, Problem};
use crate::intake::{self, Choice, Chosen, Submission, Work};
use crate::model::{
    Concern, Flag, Origin, PartResult, ProblemRecord, ProblemStatus, StudentRecord, Unused,
};
use crate::settings::{Group, Language};
use crate::{sandbox, syntax};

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
    let Chosen { mut choices, unused, may_hold_work, ignored, meant_names } =
        intake::choose(assignment, submission);
    if let Some(corrected) = corrected {
        correct(&mut choices, corrected, assignment);
    }
    let mut record =
        StudentRecord { id: id.to_owned(), origin: origin.clone(), unused, ..Default::default() };
    let found = choices.iter().filter_map(Choice::work);
    let mains: Vec<String> = found.map(|work| work.guesses.main_as_handed_in.clone()).collect();
    let sorted = Sorted {
        submission,
        choices: &choices,
        meant_names: &meant_names,
        unused: &record.unused,
        languages: &assignment.languages,
    };
    for (problem, choice) in assignment.selected().zip(&choices) {
        let _about = about(&problem.name);
        let mut work = grade(grader, problem, choice, &record.unused)?;
        if let Some(found) = choice.work() {
            let flag = rivals::flag(grader, problem, submission, &found.guesses, &work)?;
            work.flags.splice(..0, flag);
        }
        if !work.reason.is_empty() {
            info!(target: "result", "{}", work.reason);
        }
        if work.parts.is_empty() {
            authors::fill_in(assignment, problem, submission, &mains, &mut work);
        }
        let by_hand = submission.chosen.get(&problem.name).filter(|_| !work.sources.is_empty());
        work.notes
            .extend(by_hand.map(|file| format!("{file} was chosen as the work for this problem")));
        work.files = sorted.files_for(choice);
        let handed_in = sorted.fingerprint_for(choice);
        if let Choice::Document(_) = choice {
            work.fingerprint.clone_from(&handed_in);
        }
        work.handed_in = Some(handed_in);
        record.problems.insert(problem.name.clone(), work);
    }
    keep_within_limits(&mut record);
    flags::on_files(&mut record, assignment, &may_hold_work, &ignored);
    if origin.is_flattened && corrected.is_none() {
        for (work, problem) in record.problems.values_mut().zip(assignment.selected()) {
            flags::on_lost_folders(work, problem);
        }
    }
    unlist_what_is_read(&mut record, assignment);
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
    let _about = about(id);
    grader.services.job_pool.one(|| record(grader, id, &Origin::default(), submission, None))
}

/// Grades one problem, and flags the guesses about its files that may have changed the score.
fn grade(
    grader: &Grader,
    problem: &Problem,
    choice: &Choice,
    unused: &[Unused],
) -> Result<ProblemRecord, Fault> {
    let mut record = ProblemRecord::default();
    match choice {
        Choice::Document(_) => {
            record.status = ProblemStatus::Graded;
            let names = problem.checks.iter().map(|check| check.part.name.clone());
            record.parts = names.map(|name| (name, PartResult::AwaitingMark)).collect();
        }
        Choice::Missing if problem.is_document => {
            record = ProblemRecord::missing("no document was handed in")
        }
        Choice::Missing => record = ProblemRecord::missing("no source file was handed in"),
        Choice::Lacking(what) => {
            record = ProblemRecord::missing(what);
            record.flags.extend((!unused.is_empty()).then(|| Flag::new(Concern::Files, what)));
        }
        Choice::Unclear(why) | Choice::Stray(why) => record.leave_ungraded_for(why.clone()),
        Choice::Found(work) => {
            let Work { sources, own_name, notes, guesses, .. } = &**work;
            info!(target: "file", "grades {} as {}", text::list(sources.files.iter().map(|file| &file.path)), sources.language.name());
            guesses.mended.iter().for_each(|note| info!(target: "file", "{note}"));
            record = problem::grade(grader, problem, sources, own_name.as_deref())?;
            notebooks::prepare_for_readers(&mut record, grader, problem, work)?;
            record.notes.splice(..0, notes.iter().cloned());
            flags::on_guesses(&mut record, problem, guesses, sources, unused);
            explain_windows_headers(&mut record, &sources.language);
            if problem.groups.iter().any(Group::hides_a_case) {
                record.open.notes.splice(..0, notes.iter().cloned());
            } else {
                record.open.notes.clone_from(&record.notes);
            }
        }
    }
    Ok(record)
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

/// Puts the work that the instructor has `corrected` in place of the student's.
fn correct(choices: &mut [Choice], corrected: &Submission, assignment: &Assignment) {
    let _about = about("the override's file");
    let corrections = intake::choose(assignment, corrected).choices;
    let has_program = corrections.iter().any(|choice| choice.work().is_some());
    for (at, (choice, mut correction)) in choices.iter_mut().zip(corrections).enumerate() {
        if let Choice::Document(document) = &correction {
            // A README beside a corrected program is not meant to replace a report.
            if !(document.is_guess && has_program) {
                *choice = correction;
            }
            continue;
        }
        if let Some((old, new)) = choice.work().zip(correction.work())
            && new.guesses.is_partial
        {
            let whole = intake::overlaid(&old.sources, &new.sources);
            correction = intake::choose(assignment, &whole).choices.swap_remove(at);
        }
        let Choice::Found(mut work) = correction else { continue };
        // The name to check is the student's, not that of the instructor's copy.
        if let Some(uploaded) = choice.work() {
            work.own_name = uploaded.own_name.clone();
        }
        *choice = Choice::Found(work);
    }
}
