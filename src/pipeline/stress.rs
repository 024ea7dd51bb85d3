//! Searches generated inputs for one that a submission gets wrong, and makes it small.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::Grader;
use super::case::Subject;
use super::shrink;
use super::work::{caller, texts_of};
use crate::config::{Problem, fixtures};
use crate::diagnostic::Diagnostic;
use crate::fault::{Fault, Trouble};
use crate::model::{CaseRun, Source};
use crate::settings::{Case, Group};
use crate::sources::Sources;

/// Shrinking stops here with the smallest input so far.
const SHRINK_TIME: Duration = Duration::from_secs(20);

pub struct Counterexample {
    pub seed: u64,
    pub case: Case,
    pub run: CaseRun,
}

struct Trial<'t, 'a> {
    problem: &'t Problem,
    group: &'t Group,
    subject: Subject<'t, 'a>,
    texts: &'t [Source],
}

impl<'a> Grader<'a> {
    /// Tries the seeds from 1 to `seeds`. The lowest that fails is the one reported.
    pub fn stress(
        &self,
        problem: &Problem,
        group: &Group,
        sources: &Sources,
        seeds: u64,
    ) -> Result<Option<Counterexample>, Trouble> {
        let texts = texts_of(sources);
        self.job_pool.one(|| {
            let approach = self.approach(problem, sources, &texts)?;
            let caller = caller(&approach.plain, group);
            let subject =
                caller.as_ref().map_or(approach.subject(), |program| Subject::new(program, true));
            if let Some(complaint) = subject.program.build()? {
                return Err(Trouble::from(
                    Diagnostic::new("the submission does not build").help(complaint),
                ));
            }
            let trial = Trial { problem, group, subject, texts: &texts };
            let failures = Mutex::new(Vec::new());
            self.job_pool.share(seeds as usize, |at| {
                let failure = self.try_seed(&trial, at as u64 + 1).transpose();
                failure.map(|failure| failures.lock().unwrap().push((at, failure))).is_none()
            });
            let first = failures.into_inner().unwrap().into_iter().min_by_key(|failure| failure.0);
            first.map(|(_, failure)| self.shrink(&trial, failure?)).transpose()
        })
    }

    fn try_seed(&self, trial: &Trial, seed: u64) -> Result<Option<Counterexample>, Trouble> {
        let case = fixtures::unsolved(
            trial.problem,
            trial.group,
            format!("seed {seed}").as_ref(),
            &self.generate(trial.group, seed)?,
        )?;
        let Some((case, run)) = self.fails(trial, case)? else { return Ok(None) };
        match self.objection(trial, &case)? {
            Some(why) => Err(Diagnostic::new(format!(
                "the generator's input for seed {seed} is invalid: {why}"
            ))
            .into()),
            None => Ok(Some(Counterexample { seed, case, run })),
        }
    }

    /// The case with its golden, and the run, if the submission is not accepted on it.
    fn fails(&self, trial: &Trial, mut case: Case) -> Result<Option<(Case, CaseRun)>, Trouble> {
        let Trial { problem, group, subject, texts } = *trial;
        case.golden = self
            .solve(
                group.reference.as_ref().expect("the group was chosen for it"),
                problem,
                group,
                &case,
            )?
            .into();
        let run = self.case(subject, texts, (problem, group, &case))?;
        Ok((!run.accepted()).then_some((case, run)))
    }

    fn objection(&self, trial: &Trial, case: &Case) -> Result<Option<String>, Fault> {
        trial
            .problem
            .validators_of(trial.group)
            .iter()
            .find_map(|validator| self.refusal(trial.problem, validator, case).transpose())
            .transpose()
    }

    /// Without a validator, a smaller input might be one that the problem never poses.
    fn shrink(&self, trial: &Trial, mut found: Counterexample) -> Result<Counterexample, Trouble> {
        let started = Instant::now();
        if trial.problem.validators_of(trial.group).is_empty() {
            return Ok(found);
        }
        'smaller: while let Ok(input) = String::from_utf8(found.case.input.to_vec()) {
            for candidate in
                shrink::candidates(&input).take_while(|_| started.elapsed() < SHRINK_TIME)
            {
                let case = Case { input: candidate.into_bytes().into(), ..found.case.clone() };
                match self.objection(trial, &case)?.is_none().then(|| self.fails(trial, case)) {
                    Some(Ok(Some((case, run)))) if run.verdict == found.run.verdict => {
                        (found.case, found.run) = (case, run);
                        continue 'smaller;
                    }
                    Some(Err(Trouble::Fault(fault))) => return Err(fault.into()),
                    _ => {}
                }
            }
            break;
        }
        Ok(found)
    }
}
