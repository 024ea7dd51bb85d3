//! The time limit that follows from a problem's accepted solutions.

use super::assess::assess;
use super::grader::Grader;
use super::solutions::{self, TriedSolution};
use super::staff::Purpose;
use crate::config::{Assignment, DeriveTime, Problem};
use crate::diagnostic::Diagnostic;
use crate::fault::Trouble;
use crate::model::{ProblemRecord, ProblemStatus, Verdict};
use crate::toolchain::Toolchains;
use crate::units::Millis;

pub struct Suggestion {
    /// The slowest run that has to fit, over its language's factor.
    pub slowest: Millis,
    pub limit: Millis,
}

/// Sets the time limit of each problem that derives it from its solutions. Returns what was set.
pub fn derive_time_limits(
    assignment: &mut Assignment,
    toolchains: &Toolchains,
    jobs: usize,
) -> Result<Vec<String>, Trouble> {
    let mut said = Vec::new();
    for at in 0..assignment.problems.len() {
        let problem = &assignment.problems[at];
        let Some(rule) = problem.derive_time.filter(|rule| rule.is_pending && problem.selected)
        else {
            continue;
        };
        let Suggestion { slowest, limit } =
            derive(&Grader::new(assignment, toolchains, Purpose::Grading, jobs)?, problem, rule)?;
        said.push(format!(
            "the time limit is {limit}, derived from a slowest accepted run of {slowest}"
        ));
        assignment.problems[at].groups.iter_mut().for_each(|group| group.limits.time = limit);
    }
    Ok(said)
}

fn derive(grader: &Grader, problem: &Problem, rule: DeriveTime) -> Result<Suggestion, Trouble> {
    let bounding = Vec::from_iter(problem.solutions.iter().filter(|solution| solution.bounds_time));
    let tried = solutions::try_all(grader, problem, &bounding)?;
    if let Some(suggestion) = suggest(grader, &tried, rule) {
        return Ok(suggestion);
    }
    let rubric = grader.assignment.rubric_of(problem);
    let remarks = tried.iter().flat_map(|one| assess(one, &rubric));
    let whys: String = remarks.take(3).map(|remark| format!("\n  {}", remark.text)).collect();
    let error = Diagnostic::new(format!(
        "the package states no time limit, and none of its accepted solutions runs here to derive \
         one{whys}"
    ));
    Err(error.help("put a number of seconds in a file named .timelimit in the package").into())
}

pub fn suggest(grader: &Grader, tried: &[TriedSolution], rule: DeriveTime) -> Option<Suggestion> {
    let records = tried.iter().filter(|one| one.solution.bounds_time).flat_map(|one| &one.record);
    let slowest = records.filter_map(|record| slowest_run(grader, record)).max()?;
    let limit = ((slowest as f64 * rule.factor).ceil() as u64).max(1).next_multiple_of(rule.step.0);
    Some(Suggestion { slowest: Millis(slowest), limit: Millis(limit) })
}

fn slowest_run(grader: &Grader, record: &ProblemRecord) -> Option<u64> {
    let language = record.language.as_ref().filter(|_| record.status == ProblemStatus::Graded)?;
    let factor = grader.assignment.languages.get(language)?.time_factor.unwrap_or(1.0);
    let finished = record.runs().filter(|run| run.was_run() && run.verdict != Verdict::TimeLimit);
    Some((finished.map(|run| run.cpu_ms).max()? as f64 / factor).ceil() as u64)
}
