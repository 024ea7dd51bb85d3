//! Looks among a generator's inputs for one that tells a survivor from the reference.

use super::Survey;
use super::bench::Bench;
use super::mutant::Mutant;
use super::trial::GroupPlan;
use crate::authoring::solve::Solver;
use crate::authoring::stress::{self, Counterexample, StressTest};
use crate::basics::{Trouble, about};
use crate::cases::{RunTarget, function_caller};
use crate::pipeline::texts_of;
use crate::settings::{Case, Group};

pub enum Telling<'s> {
    /// No generator makes inputs for its file.
    NotSought,
    NotFound,
    /// The input that was found for the survivor at this place does for this one too.
    AsFor(String),
    New(&'s Group, Box<Counterexample>),
}

/// Goes from survivor to survivor, so that one new case serves as many as it can.
pub struct InputSearch<'s, 'a> {
    supplies: Vec<Supply<'s, 'a>>,
    runs: u64,
}

/// The inputs of one group's generator.
struct Supply<'s, 'a> {
    bench: &'s Bench<'s, 'a>,
    plan: &'s GroupPlan<'s>,
    solver: Solver<'s, 'a>,
    first_seed: u64,
    /// With the reference's answers. They are made for the first survivor that needs them.
    cases: Vec<Case>,
    /// Each with the place of the survivor that it was found for.
    found: Vec<(Case, String)>,
}

impl<'s, 'a> InputSearch<'s, 'a> {
    /// It tries `runs` seeds past those that are cases already.
    pub fn new(survey: &'s Survey<'s, 'a>, runs: u64) -> Self {
        let mut supplies = Vec::new();
        // Where the checker leads the runs, the reference alone gives no answer to compare with.
        for bench in survey.benches.iter().filter(|it| !it.problem.running.is_led_by_checker()) {
            for plan in bench.plans.iter().filter(|_| runs > 0) {
                let solver = Solver::of(bench.grader, bench.problem, plan.group);
                let Some((solver, generator)) = solver.zip(plan.group.generator.as_ref()) else {
                    continue;
                };
                let (first_seed, cases, found) = (generator.count + 1, Vec::new(), Vec::new());
                supplies.push(Supply { bench, plan, solver, first_seed, cases, found });
            }
        }
        InputSearch { supplies, runs }
    }

    pub fn tell(&mut self, survivor: &Mutant) -> Result<Telling<'s>, Trouble> {
        let _about = about(&survivor.name);
        let mut telling = Telling::NotSought;
        for supply in &mut self.supplies {
            match supply.tell(survivor, self.runs)? {
                Telling::NotSought => {}
                Telling::NotFound => telling = Telling::NotFound,
                found => return Ok(found),
            }
        }
        Ok(telling)
    }
}

impl<'s> Supply<'s, '_> {
    fn tell(&mut self, survivor: &Mutant, runs: u64) -> Result<Telling<'s>, Trouble> {
        let Supply { bench, plan, solver, first_seed, .. } = *self;
        let Some(file) = survivor.within(&bench.reference) else { return Ok(Telling::NotSought) };
        let services = &bench.grader.services;
        if self.cases.is_empty() {
            let seeds = Vec::from_iter(first_seed..first_seed + runs);
            self.cases = services.job_pool.each(&seeds, |&seed| stress::generated(solver, seed))?;
        }
        let sources = bench.reference.overlaid(&[file]);
        let (program, texts) = (services.toolchains.program(&sources)?, texts_of(&sources));
        let caller = function_caller(&program, plan.group).filter(|_| plan.is_driven);
        let target = caller.as_ref().map_or(RunTarget::plain(&program), RunTarget::driven);
        let test = StressTest { solver, target, texts: &texts };
        for (case, place) in &self.found {
            if test.try_case(0, case)?.is_some() {
                return Ok(Telling::AsFor(place.clone()));
            }
        }
        let try_one = |at: usize| test.try_valid(first_seed + at as u64, &self.cases[at]);
        let found = services.job_pool.one(|| services.job_pool.first(self.cases.len(), try_one))?;
        let Some(found) = found else { return Ok(Telling::NotFound) };
        let found = test.shrink(found)?;
        self.found.push((found.case.clone(), survivor.place.clone()));
        Ok(Telling::New(plan.group, Box::new(found)))
    }
}
