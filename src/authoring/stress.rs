//! Searches generated inputs for one that a submission gets wrong, and makes it small.

use std::time::{Duration, Instant};

use super::solve::{self, Solver};
use super::{shrink, validate};
use crate::basics::{Diagnostic, Fault, Trouble, about};
use crate::cases::{RunTarget, function_caller};
use crate::config::{Problem, fixtures};
use crate::model::{CaseRun, Source};
use crate::pipeline::{Grader, strategy, texts_of};
use crate::settings::{Case, Group};
use crate::toolchain::{Build, Sources};

/// Shrinking stops here with the smallest input so far.
const SHRINK_TIME: Duration = Duration::from_secs(20);

pub struct Counterexample {
    pub seed: u64,
    pub case: Case,
    pub run: CaseRun,
}

/// One submission, held against one group's reference.
pub(super) struct StressTest<'t, 'a> {
    pub solver: Solver<'t, 'a>,
    pub target: RunTarget<'t, 'a>,
    pub texts: &'t [Source],
}

/// Tries the seeds from 1 to `seeds`. The lowest that fails is the one reported.
pub fn search(
    grader: &Grader,
    problem: &Problem,
    group: &Group,
    sources: &Sources,
    seeds: u64,
) -> Result<Option<Counterexample>, Trouble> {
    let texts = texts_of(sources);
    grader.services.job_pool.one(|| {
        let strategy = strategy::choose(grader, problem, sources, &texts)?;
        let caller = function_caller(&strategy.plain, group);
        let target = caller.as_ref().map_or(strategy.target(), RunTarget::driven);
        if let Build::Failed(complaint) = target.program.build()? {
            return Err(Diagnostic::new("the submission does not build").help(complaint).into());
        }
        let solver = Solver::of(grader, problem, group).expect("the group was chosen for it");
        let search = StressTest { solver, target, texts: &texts };
        let try_seed = |seed| search.try_valid(seed, &generated(solver, seed)?);
        let found = grader.services.job_pool.first(seeds as usize, |at| try_seed(at as u64 + 1))?;
        found.map(|found| search.shrink(found)).transpose()
    })
}

/// The case that the generator and the reference make of a seed.
pub(super) fn generated(solver: Solver, seed: u64) -> Result<Case, Trouble> {
    let Solver { grader, problem, group, .. } = solver;
    let input = solve::generate(grader, group, seed)?;
    let mut case = fixtures::unsolved(problem, group, format!("seed {seed}").as_ref(), &input)?;
    solver.answer(&mut case)?;
    Ok(case)
}

impl StressTest<'_, '_> {
    /// It is the generator's mistake if a case that fails is invalid.
    pub fn try_valid(&self, seed: u64, case: &Case) -> Result<Option<Counterexample>, Trouble> {
        let Some(found) = self.try_case(seed, case)? else { return Ok(None) };
        if let Some(why) = self.objection(&found.case)? {
            let invalid = format!("the generator's input for seed {seed} is invalid: {why}");
            return Err(Diagnostic::new(invalid).into());
        }
        Ok(Some(found))
    }

    pub fn try_case(&self, seed: u64, case: &Case) -> Result<Option<Counterexample>, Trouble> {
        let Solver { grader, problem, group, .. } = self.solver;
        let _about = about(&format!("the submission, on seed {seed}"));
        let judge = grader.case_judge(problem, self.texts);
        let run = judge.try_to_judge(self.target, group, case)?;
        Ok((!run.accepted()).then(|| Counterexample { seed, case: case.clone(), run }))
    }

    fn objection(&self, case: &Case) -> Result<Option<String>, Fault> {
        let Solver { grader, problem, group, .. } = self.solver;
        for validator in problem.validators_of(group) {
            if let Some(why) = validate::refusal(grader, problem, validator, case)? {
                return Ok(Some(why));
            }
        }
        Ok(None)
    }

    /// Without a validator, a smaller input might be one that the problem never poses.
    pub fn shrink(&self, mut found: Counterexample) -> Result<Counterexample, Trouble> {
        let _about = about("a smaller input that may fail alike");
        let deadline = Instant::now() + SHRINK_TIME;
        while !self.solver.problem.validators_of(self.solver.group).is_empty()
            && let Some(smaller) = self.smaller(&found, deadline)?
        {
            found = smaller;
        }
        Ok(found)
    }

    /// The first smaller input that is valid and gets the same verdict.
    fn smaller(
        &self,
        found: &Counterexample,
        deadline: Instant,
    ) -> Result<Option<Counterexample>, Fault> {
        let Some(Ok(input)) = found.case.input.held().map(|bytes| str::from_utf8(bytes)) else {
            return Ok(None);
        };
        for candidate in shrink::candidates(input).take_while(|_| Instant::now() < deadline) {
            let mut case = Case { input: candidate.as_bytes().into(), ..found.case.clone() };
            if self.objection(&case)?.is_some() {
                continue;
            }
            match self.solver.answer(&mut case).and_then(|()| self.try_case(found.seed, &case)) {
                Ok(Some(smaller)) if smaller.run.verdict == found.run.verdict => {
                    return Ok(Some(smaller));
                }
                Err(Trouble::Fault(fault)) => return Err(fault),
                _ => {}
            }
        }
        Ok(None)
    }
}
