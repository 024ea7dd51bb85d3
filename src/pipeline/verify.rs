//! Holds an assignment to its own word: known solutions, inputs, goldens and the time limit.

use std::collections::HashMap;

use super::assess::assess;
pub use super::assess::{Grade, Remark};
use super::{Grader, StaffPrograms};
use crate::config::known::Solution;
use crate::config::{Assignment, DeriveTime, Problem};
use crate::diagnostic::Diagnostic;
use crate::fault::{Fault, Trouble};
use crate::intake::{self, Choice};
use crate::model::{ProblemRubric, Status, Verdict, Work};
use crate::sandbox::Ending;
use crate::settings::{Case, StaffProgram};
use crate::text;
use crate::toolchain::{Call, Toolchains};
use crate::units::Millis;

/// A solution's work, or why it was not run.
type Tried<'s> = (&'s Solution, Result<Work, String>);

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
        let grader =
            Grader::new(assignment, toolchains, StaffPrograms::for_grading(assignment)?, jobs);
        let tried = grader.try_solutions(
            problem,
            problem.solutions.iter().filter(|solution| solution.bounds_time).collect(),
        )?;
        let Some((slowest, limit)) = grader.suggested_time(&tried, rule) else {
            let rubric = assignment.rubric();
            let whys = tried
                .iter()
                .flat_map(|(solution, work)| assess(solution, work, &rubric.problems[at]));
            let whys: String = whys.take(3).map(|Remark(_, why)| format!("\n  {why}")).collect();
            let error = Diagnostic::new(format!(
                "the package states no time limit, and none of its accepted solutions runs here \
                 to derive one{whys}"
            ));
            return Err(error
                .help("put a number of seconds in a file named .timelimit in the package")
                .into());
        };
        said.push(format!(
            "the time limit is {limit}, derived from a slowest accepted run of {slowest}"
        ));
        drop(tried);
        drop(grader);
        assignment.problems[at].groups.iter_mut().for_each(|group| group.limits.time = limit);
    }
    Ok(said)
}

impl Grader<'_> {
    pub fn verify(
        &self,
        problem: &Problem,
        rubric: &ProblemRubric,
    ) -> Result<Vec<Remark>, Trouble> {
        let tried = self.try_solutions(problem, problem.solutions.iter().collect())?;
        let mut remarks: Vec<Remark> =
            tried.iter().flat_map(|(solution, work)| assess(solution, work, rubric)).collect();
        if tried.is_empty() {
            remarks.push(Remark(
                Grade::Note,
                format!(
                    "there are no known solutions; file some under solutions/{}/accepted/",
                    problem.name
                ),
            ));
        }
        remarks.extend(self.invalid_inputs(problem)?);
        let mut first_with: HashMap<_, &str> = HashMap::new();
        for (_, case) in problem.cases() {
            let first =
                *first_with.entry((&case.input, &case.args, &case.files.0)).or_insert(&case.name);
            remarks.extend((first != case.name).then(|| {
                Remark(Grade::Note, format!("{} has the same input as {first}", case.name))
            }));
        }
        let rule = problem.derive_time.unwrap_or(DeriveTime::USUAL);
        if let Some((slowest, limit)) = self.suggested_time(&tried, rule) {
            let now =
                problem.groups.iter().map(|group| group.limits.time).max().unwrap_or_default();
            let advice = format!(
                "the slowest accepted run takes {slowest} over its language's factor, which \
                 suggests a time limit of {limit}; it is {now}"
            );
            remarks.push(Remark(Grade::Note, advice));
        }
        Ok(remarks)
    }

    fn try_solutions<'s>(
        &self,
        problem: &Problem,
        solutions: Vec<&'s Solution>,
    ) -> Result<Vec<Tried<'s>>, Fault> {
        let mut tried = self.job_pool.each(&solutions, |&solution| {
            let languages = &self.assignment.languages;
            let sources = intake::solution(solution, languages)
                .map(|sources| sources.with_constants(&problem.constants));
            let runnable = sources.and_then(|sources| {
                self.toolchains
                    .toolchain(&sources.language)
                    .map(|_| sources)
                    .map_err(|fault| fault.to_string())
            });
            let work = match runnable {
                _ if solution.expectations.is_empty() => {
                    Err("its folder names no verdict that is known".to_owned())
                }
                Ok(sources) => Ok(self.work(
                    problem,
                    Choice::Found {
                        sources,
                        own_name: None,
                        notes: Vec::new(),
                        rivals: Vec::new(),
                    },
                )?),
                Err(why) => Err(why),
            };
            Ok::<_, Fault>((solution, work))
        })?;
        tried.sort_by_key(|(solution, _)| &solution.name);
        Ok(tried)
    }

    /// The slowest run that has to fit, and the limit that follows from it.
    fn suggested_time(&self, tried: &[Tried], rule: DeriveTime) -> Option<(Millis, Millis)> {
        let works = tried
            .iter()
            .filter(|(solution, _)| solution.bounds_time)
            .filter_map(|(_, work)| work.as_ref().ok());
        let slowest = works.filter(|work| work.status == Status::Graded).filter_map(|work| {
            let factor =
                self.assignment.languages.get(work.language.as_ref()?)?.time_factor.unwrap_or(1.0);
            let finished = work
                .cases
                .iter()
                .filter(|run| !matches!(run.verdict, Verdict::TimeLimit | Verdict::Skipped));
            Some((finished.map(|run| run.cpu_ms).max()? as f64 / factor).ceil() as u64)
        });
        let slowest = slowest.max()?;
        Some((
            Millis(slowest),
            Millis(
                ((slowest as f64 * rule.factor).ceil() as u64).max(1).next_multiple_of(rule.step.0),
            ),
        ))
    }

    /// Why a validator refuses a case's input, if it does. It accepts with exit code 42, or
    /// outside a package with 0.
    pub(super) fn refusal(
        &self,
        problem: &Problem,
        validator: &StaffProgram,
        case: &Case,
    ) -> Result<Option<String>, Fault> {
        let name = validator.path.file_stem().unwrap_or_default().to_string_lossy();
        let own = case.validator_args.get(&*name).or(case.validator_args.get(""));
        let args = own.into_iter().flatten().chain(&case.args).cloned().collect();
        let outcome = self.staff.built(self.toolchains, validator)?.run(&Call {
            args,
            stdin: case.input.clone(),
            ..Call::default()
        })?;
        let accepts =
            outcome.ending == Ending::Exit(42) || outcome.succeeded() && problem.tree.is_none();
        let said = format!("{}{}", String::from_utf8_lossy(&outcome.stdout), outcome.stderr);
        Ok((!accepts).then(|| {
            text::shorten(said.trim().lines().next_back().unwrap_or("it gave no reason"), 200)
        }))
    }

    fn invalid_inputs(&self, problem: &Problem) -> Result<Vec<Remark>, Fault> {
        let cases: Vec<&Case> = problem
            .cases()
            .filter(|(group, _)| !problem.validators_of(group).is_empty())
            .map(|(_, case)| case)
            .collect();
        let mut remarks = Vec::new();
        for validator in &problem.validators {
            let shown = validator.path.display();
            let refused = |case: &&Case| {
                let why = self.refusal(problem, validator, case)?;
                Ok(why.map(|why| {
                    format!("the input of {} is invalid, says {shown}: {why}", case.name)
                }))
            };
            match self.job_pool.each(&cases, refused) {
                Ok(whys) if whys.iter().all(Option::is_none) => remarks.push(Remark(
                    Grade::Fine,
                    format!("{shown} accepts {}", text::count(cases.len(), "input")),
                )),
                Ok(mut whys) => {
                    whys.sort();
                    remarks
                        .extend(whys.into_iter().flatten().map(|why| Remark(Grade::Surprise, why)))
                }
                Err(Fault::Interrupted) => return Err(Fault::Interrupted),
                Err(why) => remarks.push(Remark(
                    if problem.tree.is_some() { Grade::Note } else { Grade::Fault },
                    format!("a validator is skipped: {why}"),
                )),
            }
        }
        Ok(remarks)
    }
}
