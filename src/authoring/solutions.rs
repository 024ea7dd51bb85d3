//! Grades a problem's known solutions.

use crate::basics::{Fault, about};
use crate::config::Problem;
use crate::config::solutions::Solution;
use crate::intake::{self};
use crate::model::ProblemRecord;
use crate::pipeline::{Grader, problem};
use crate::toolchain::Sources;

pub struct TriedSolution<'s> {
    pub solution: &'s Solution,
    /// Or why it was not run.
    pub record: Result<ProblemRecord, String>,
}

/// Sorted by name.
pub fn try_all<'s>(
    grader: &Grader,
    problem: &Problem,
    solutions: &[&'s Solution],
) -> Result<Vec<TriedSolution<'s>>, Fault> {
    let mut tried = grader.services.job_pool.each(solutions, |&solution| {
        let _about = about(&solution.name);
        let record = match runnable(grader, problem, solution) {
            Ok(sources) => Ok(problem::grade(grader, problem, &sources, None)?),
            Err(why) => Err(why),
        };
        Ok::<_, Fault>(TriedSolution { solution, record })
    })?;
    tried.sort_by_key(|one| &one.solution.name);
    Ok(tried)
}

pub fn runnable(
    grader: &Grader,
    problem: &Problem,
    solution: &Solution,
) -> Result<Sources, String> {
    if solution.expectations.is_empty() {
        return Err("its folder names no verdict that is known".to_owned());
    }
    let languages = &grader.assignment.languages;
    let mut sources = match problem.project {
        Some(_) => intake::staff_project(&solution.path, problem, grader.assignment)
            .map_err(|why| format!("it {why}"))?,
        None => intake::solution(solution, languages)?,
    };
    if let Some(taken) = problem.takes(&sources.language, languages).cloned() {
        sources.language = taken;
    }
    grader.services.toolchains.toolchain_of(&sources).map_err(|fault| fault.to_string())?;
    Ok(sources.with_constants(&problem.constants))
}
