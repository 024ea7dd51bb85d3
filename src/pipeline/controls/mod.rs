//! Tests the assignment, by grading work that should earn nothing as a student's would be.

mod work;

use std::collections::HashSet;

use super::grader::Grader;
use super::problem;
use crate::basics::{Diagnostic, Fault, Trouble, about, text, unexplained};
use crate::cache::key;
use crate::config::Problem;
use crate::intake::{self, Choice, Submission};
use crate::model::{CaseRun, Control, ControlWork, ProblemRecord};
use crate::toolchain::Sources;

/// Two for each problem, as far as they can be made. It is an error if work that is no program
/// passes every case of one.
pub fn run(grader: &Grader) -> Result<Vec<Control>, Trouble> {
    let (rubric, _) = grader.rubric_to_store();
    let mut tasks = Vec::new();
    let problems = grader.assignment.selected().zip(&rubric.problems);
    for (problem, stored) in problems.filter(|(problem, _)| !problem.is_document) {
        let works = [ControlWork::NoProgram, ControlWork::DoesNothing];
        tasks.extend(works.map(|work| (problem, &stored.fingerprint, work)));
    }
    let made = grader.services.job_pool.each(&tasks, |&(problem, fingerprint, work)| {
        let _about = about(&format!("{work} > {}", problem.name));
        let record = grade(grader, problem, fingerprint, work)?;
        Ok::<_, Fault>(record.map(|record| Control { problem: problem.name.clone(), work, record }))
    })?;
    for (control, (problem, ..)) in made.iter().zip(&tasks) {
        control.iter().try_for_each(|control| refuse_if_it_passes(problem, control))?;
    }
    Ok(made.into_iter().flatten().collect())
}

fn grade(
    grader: &Grader,
    problem: &Problem,
    fingerprint: &str,
    work: ControlWork,
) -> Result<Option<ProblemRecord>, Fault> {
    let Some(submission) = work::submission(grader, problem, work) else { return Ok(None) };
    let Choice::Found(mut found) = choose_quietly(grader, &submission, problem) else {
        return Ok(None);
    };
    found.sources.is_a_control = true;
    // Neither control reads anything, but a `run` of the config's own could do so in its place.
    let language = &found.sources.language;
    let is_run_as_usual = language.built_in.as_ref().is_none_or(|usual| usual.run == language.run);
    found.sources.ignores_its_input = problem.project.is_none() && is_run_as_usual;
    let afresh = || problem::grade(grader, problem, &found.sources, None).map(without_details);
    remembered(grader, &found.sources, fingerprint, afresh).map(Some)
}

/// Which of its own files `judge` takes is of no interest under `--verbose`.
fn choose_quietly(grader: &Grader, submission: &Submission, problem: &Problem) -> Choice {
    let _quiet = unexplained();
    intake::choose_for(grader.assignment, submission, problem)
}

/// A project's failed build is never cached, and a control's always fails. So the record is.
fn remembered(
    grader: &Grader,
    sources: &Sources,
    fingerprint: &str,
    afresh: impl FnOnce() -> Result<ProblemRecord, Fault>,
) -> Result<ProblemRecord, Fault> {
    let toolchains = grader.services.toolchains;
    let (Some(cache), Ok(program)) = (&toolchains.cache, toolchains.program(sources)) else {
        return afresh();
    };
    let (pack, name) = (cache.pack(program.key()), key(&("control", fingerprint)));
    let (stored, _claim) = pack.claim(name);
    if let Some(record) = stored.and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
        return Ok(record);
    }
    let record = afresh()?;
    if record.was_run() {
        cache.put(&pack, name, &serde_json::to_vec(&record).expect("plain data"));
    }
    Ok(record)
}

/// Only what its score rests on is kept.
fn without_details(record: ProblemRecord) -> ProblemRecord {
    let ProblemRecord { status, reason, mut parts, .. } = record;
    for run in parts.values_mut().flat_map(|part| part.runs_mut()) {
        let CaseRun { name, verdict, credit, .. } = std::mem::take(run);
        *run = CaseRun { name, verdict, credit, ..CaseRun::default() };
    }
    ProblemRecord { status, reason, parts, ..ProblemRecord::default() }
}

fn refuse_if_it_passes(problem: &Problem, control: &Control) -> Result<(), Diagnostic> {
    let passed = HashSet::<&str>::from_iter(
        control.record.runs().filter(|run| run.accepted()).map(|run| &*run.name),
    );
    let due = Vec::from_iter(problem.cases().filter(|(_, case)| case.waiver.is_none()));
    let passes_all = !due.is_empty() && due.iter().all(|(_, case)| passed.contains(&*case.name));
    if control.work != ControlWork::NoProgram || !passes_all {
        return Ok(());
    }
    let (group, case) = due[0];
    let cause = match (group.command_of(case), group.suite()) {
        (Some(command), _) => format!("`{}` succeeds without the student's code", text::command(command)),
        (_, Some(_)) => "the tests pass without the student's code: see that they import it, and no other copy".to_owned(),
        _ => "the program that is run is not made from the student's code: look at `build` and `run`, and at what is provided".to_owned(),
    };
    let error =
        format!("{} passes every case of `{}`, so every student would", control.work, problem.name);
    Err(Diagnostic::new(error).help(cause))
}
