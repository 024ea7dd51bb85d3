//! The time limit that follows from a problem's accepted solutions.

use super::assess::{Severity, assess};
use super::solutions::{self, TriedSolution};
use crate::basics::{Diagnostic, Millis, Trouble, text};
use crate::config::{Assignment, DeriveTime, Problem};
use crate::model::{CaseRun, ProblemRecord, ProblemStatus, Verdict};
use crate::pipeline::{Grader, Purpose};
use crate::settings::Languages;
use crate::toolchain::Toolchains;

pub struct Suggestion {
    /// The slowest run that has to fit, over its language's factor.
    pub slowest: Millis,
    pub limit: Millis,
}

/// Sets the time limit of each problem that derives it from its solutions, and refuses one that a
/// too-slow solution keeps to. Returns what was set.
pub fn derive_time_limits(
    assignment: &mut Assignment,
    toolchains: &Toolchains,
    jobs: usize,
) -> Result<Vec<String>, Trouble> {
    let mut all_said = Vec::new();
    for at in 0..assignment.problems.len() {
        let Some(said) = derive_time_limit(assignment, at, toolchains, jobs)? else { continue };
        let mut grader = Grader::new(assignment, toolchains, Purpose::Grading, jobs)?;
        grader.services.is_impatient = true;
        require_slow_ones_to_fail(&grader, &assignment.problems[at], &said)?;
        all_said.push(said);
    }
    Ok(all_said)
}

/// For the problem at an index, if it is selected and states no limit. Returns what was set.
pub fn derive_time_limit(
    assignment: &mut Assignment,
    at: usize,
    toolchains: &Toolchains,
    jobs: usize,
) -> Result<Option<String>, Trouble> {
    let problem = &assignment.problems[at];
    let Some(rule) = problem.derive_time.filter(|rule| rule.is_pending && problem.selected) else {
        return Ok(None);
    };
    let Suggestion { slowest, limit } =
        derive(&Grader::new(assignment, toolchains, Purpose::Grading, jobs)?, problem, rule)?;
    let problem = &mut assignment.problems[at];
    problem.groups.iter_mut().for_each(|group| group.limits.time = limit);
    // Only checks read this one, and it is a part of stored fingerprints.
    if !problem.checks.is_empty() {
        problem.running.limits.time = limit;
    }
    let name = &problem.name;
    Ok(Some(format!(
        "the time limit of `{name}` is {limit}, derived from a slowest accepted run of {slowest}"
    )))
}

const STATE_ONE: &str = "put a number of seconds in a file named .timelimit in the package, or set \
                         `time` under its `limits` in judge.toml";

fn derive(grader: &Grader, problem: &Problem, rule: DeriveTime) -> Result<Suggestion, Trouble> {
    let bounding = Vec::from_iter(problem.solutions.iter().filter(|solution| solution.bounds_time));
    let tried = solutions::try_all(grader, problem, &bounding)?;
    if let Some(suggestion) = suggest(grader, problem, &tried, rule) {
        return Ok(suggestion);
    }
    let rubric = grader.assignment.rubric_of(problem);
    let remarks = Vec::from_iter(tried.iter().flat_map(|one| assess(one, &rubric)));
    let name = &problem.name;
    // A stated limit would not mend this.
    if let Some(fault) = remarks.iter().find(|remark| remark.severity == Severity::Fault) {
        let why = format!("the accepted solutions of `{name}` cannot be judged\n  {}", fault.text);
        return Err(Diagnostic::new(why).into());
    }
    let whys: String =
        remarks.iter().take(3).map(|remark| format!("\n  {}", remark.text)).collect();
    let error = Diagnostic::new(format!(
        "the package `{name}` states no time limit, and none of its accepted solutions runs here \
         to derive one{whys}"
    ));
    Err(error.help(STATE_ONE).into())
}

/// Such a limit would give full marks to the approach that the problem is meant to rule out.
fn require_slow_ones_to_fail(
    grader: &Grader,
    problem: &Problem,
    said: &str,
) -> Result<(), Trouble> {
    // Without its tree it is down to a few cases, on which any solution may be quick.
    if problem.tree.is_none() {
        return Ok(());
    }
    let slow = Vec::from_iter(problem.solutions.iter().filter(|solution| solution.is_too_slow()));
    let tried = solutions::try_all(grader, problem, &slow)?;
    match too_slow_but_passing(&tried) {
        Some(names) => Err(Diagnostic::new(format!("{said}, and that lets {names} pass"))
            .help(STATE_ONE)
            .into()),
        None => Ok(()),
    }
}

/// The names of the solutions that are filed as too slow, and pass every case.
pub fn too_slow_but_passing(tried: &[TriedSolution]) -> Option<String> {
    let passes = |record: &ProblemRecord| {
        record.status == ProblemStatus::Graded && record.runs().all(CaseRun::accepted)
    };
    let slow = tried.iter().filter(|one| one.solution.is_too_slow());
    let passing = slow.filter(|one| one.record.as_ref().is_ok_and(passes));
    Some(text::list(passing.map(|one| &one.solution.name))).filter(|names| !names.is_empty())
}

pub fn suggest(
    grader: &Grader,
    problem: &Problem,
    tried: &[TriedSolution],
    rule: DeriveTime,
) -> Option<Suggestion> {
    let records = tried.iter().filter(|one| one.solution.bounds_time).flat_map(|one| &one.record);
    let languages = grader.assignment.languages_of(problem);
    let slowest = records.filter_map(|record| slowest_run(languages, record)).max()?;
    let limit = ((slowest as f64 * rule.factor).ceil() as u64).max(1).next_multiple_of(rule.step.0);
    Some(Suggestion { slowest: Millis(slowest), limit: Millis(limit) })
}

fn slowest_run(languages: &Languages, record: &ProblemRecord) -> Option<u64> {
    let language = record.language.as_ref().filter(|_| record.status == ProblemStatus::Graded)?;
    let factor = languages.get(language)?.time_factor.unwrap_or(1.0);
    let finished = record.runs().filter(|run| run.was_run() && run.verdict != Verdict::TimeLimit);
    Some((finished.map(|run| run.cpu_ms).max()? as f64 / factor).ceil() as u64)
}
