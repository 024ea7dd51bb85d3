//! Runs one group on the reference or on a mutant, for no longer than it takes to know the outcome.

use tracing::info;

use super::reference::Reference;
use crate::authoring::solve;
use crate::basics::{Fault, Millis, Trouble, about};
use crate::cases::{CaseJudge, CaseRunner, RunTarget, function_caller};
use crate::model::{CaseRun, Cause, Verdict};
use crate::pipeline::strategy;
use crate::sandbox::{Ending, Limit};
use crate::settings::{Case, Group, Language, Suite};
use crate::suites::{self, SuiteRun};
use crate::toolchain::{Build, Program, first_error};

/// A mutant that takes this many times as long as the reference is taken to hang.
const PATIENCE: u64 = 10;
/// But never sooner than this. A framework does more between its tests than they show.
const LEAST_MS_FOR_A_CASE: u64 = 1000;
const LEAST_MS_FOR_A_TEST: u64 = 2000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    FirstCatch,
    /// Every case, to know all that it fails.
    Whole,
}

/// How one group is run, as the reference has shown.
pub struct GroupPlan<'p> {
    pub group: &'p Group,
    /// The same, with only as much time as it takes to tell a hang.
    hurried: Group,
    pub is_driven: bool,
    /// One start of its suite says whether the work builds, ends and passes.
    has_a_probe: bool,
}

/// What came of one group.
pub enum Ran {
    Unbuilt(String),
    Hung,
    Cases { runs: Vec<CaseRun>, varies: bool },
}

/// One program under test.
pub struct Trial<'t, 'a> {
    pub judge: CaseJudge<'t, 'a>,
    pub program: &'t Program<'a>,
    pub depth: Depth,
}

/// An endless loop ends at whichever limit it meets first.
pub fn is_stopped(run: &CaseRun) -> bool {
    matches!(run.verdict, Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit)
}

fn has_a_failure(runs: &[CaseRun]) -> bool {
    runs.iter().any(CaseRun::lost_points)
}

impl<'a> Trial<'_, 'a> {
    /// For the reference: sees that it passes a group, and how long it takes.
    pub fn plan<'p>(
        &self,
        group: &'p Group,
        reference: &Reference,
    ) -> Result<GroupPlan<'p>, Trouble> {
        let is_driven = match solve::caller_of(self.program, group) {
            Some(caller) => !caller.build()?.failed(),
            None => false,
        };
        let mut plan = GroupPlan { group, hurried: group.clone(), is_driven, has_a_probe: false };
        let runs = match self.run(&plan)? {
            Ran::Cases { runs, .. } if !has_a_failure(&runs) => runs,
            failed => {
                self.program.blame_hidden_folders()?;
                return Err(refusal(reference, group, &failed));
            }
        };
        // The clock counts for less, since its limit is twice that on the CPU, and a busy machine adds to it.
        let times = runs.iter().map(|run| (PATIENCE * run.cpu_ms).max(2 * run.wall_ms));
        let mut enough_ms = times.max().unwrap_or(0).max(LEAST_MS_FOR_A_CASE);
        let Some(suite) = group.suite() else {
            plan.hurried = hurried(group, self.program.language(), enough_ms);
            return Ok(plan);
        };
        // A probe would also run the tests that are no cases.
        if suite.is_of_notebooks() || !suite.only.is_empty() {
            return Ok(plan);
        }
        let probe = suites::run_whole(self.of_suite(group, suite), |call| call)?;
        plan.has_a_probe = probe.as_ref().is_some_and(|all| all.iter().all(|it| it.is_whole));
        if suite.framework.is_none() {
            let usages = probe.iter().flatten().map(|start| start.outcome.usage);
            enough_ms += usages.map(|it| (PATIENCE * it.cpu_ms).max(2 * it.wall_ms)).sum::<u64>();
        }
        plan.hurried = hurried(group, self.program.language(), enough_ms.max(LEAST_MS_FOR_A_TEST));
        // Forked starts were timed, and a cold one may need far more.
        let is_sound = plan.has_a_probe
            && matches!(self.run_suite(&plan, suite)?, Ran::Cases { runs, .. } if !has_a_failure(&runs));
        if !is_sound {
            (plan.hurried, plan.has_a_probe) = (group.clone(), false);
        }
        Ok(plan)
    }

    pub fn run(&self, plan: &GroupPlan) -> Result<Ran, Fault> {
        let group = &plan.hurried;
        let _about = about(&group.part.name);
        let caller = function_caller(self.program, group).filter(|_| plan.is_driven);
        let build = match &caller {
            Some(_) if self.program.build_for(group)?.failed() => self.program.build()?,
            Some(caller) => caller.build()?,
            None if group.has_fixtures() => self.program.build()?,
            None => self.program.build_tree()?,
        };
        if let Build::Failed(complaint) = build {
            return Ok(Ran::Unbuilt(complaint.to_owned()));
        }
        if let Some(suite) = group.suite() {
            return self.run_suite(plan, suite);
        }
        let target = caller.as_ref().map_or(RunTarget::plain(self.program), RunTarget::driven);
        if group.cases.iter().any(|case| group.command_of(case).is_some()) {
            let left_out = suites::in_the_way(&self.program.sources, None, &[]);
            return self.run_cases(plan, RunTarget { left_out: &left_out, ..target });
        }
        let runner = CaseRunner::new(self.judge, !self.judge.settings.is_interactive);
        self.run_cases(plan, runner.warm_if_worth_it(target, group.cases.len()))
    }

    fn run_cases(&self, plan: &GroupPlan, mut target: RunTarget) -> Result<Ran, Fault> {
        let (mut runs, mut varies, mut has_failed) = (Vec::new(), false, false);
        let is_due = |(case, _): &(&Case, &Case)| case.waiver.is_none();
        for (case, unhurried) in plan.hurried.cases.iter().zip(&plan.group.cases).filter(is_due) {
            let _about = about(&case.name);
            let mut run = self.judge.try_to_judge(target, &plan.hurried, case)?;
            let is_first_failure = run.lost_points() && !is_stopped(&run) && !has_failed;
            if is_first_failure && (target.is_warm || self.depth == Depth::Whole) {
                let cold = RunTarget { is_warm: false, repeat: 1, ..target };
                let again = self.judge.try_to_judge(cold, plan.group, unhurried)?;
                varies |= !again.lost_points();
                if target.is_warm && !again.lost_points() {
                    info!(target: "confirm", "it only fails when forked, so the rest run cold");
                    (target.is_warm, run) = (false, again);
                }
            }
            has_failed |= run.lost_points();
            let is_last = is_stopped(&run) || has_failed && self.depth == Depth::FirstCatch;
            runs.push(run);
            if is_last {
                break;
            }
        }
        Ok(Ran::Cases { runs, varies })
    }

    fn of_suite<'r>(&'r self, group: &'r Group, suite: &'r Suite) -> SuiteRun<'r, 'a> {
        SuiteRun { judge: self.judge, program: self.program, group, suite }
    }

    /// Grading would go on to mend a build, and to wait for each test that hangs in turn.
    fn probe(&self, group: &Group, suite: &Suite) -> Result<Option<Ran>, Fault> {
        let Some(starts) = suites::run_whole(self.of_suite(group, suite), |call| call)? else {
            return Ok(Some(Ran::Unbuilt(String::new())));
        };
        let mut endings = starts.iter().map(|start| start.outcome.ending);
        let is_endless =
            |ending| matches!(ending, Ending::Over(limit) if limit != Limit::Processes);
        Ok(endings.any(is_endless).then_some(Ran::Hung))
    }

    /// Which tests pass, if one start reports them all. Grading would repeat each start that fails.
    fn in_one_start(&self, group: &Group, suite: &Suite) -> Result<Option<Vec<CaseRun>>, Fault> {
        // A listing would run each test by itself too.
        if !suite.run_one.is_empty() {
            return Ok(None);
        }
        let listing = suites::list_of(self.of_suite(group, suite), &suite.files, 1)?;
        let run_of = |case: &Case| {
            let test = case.test.as_ref().filter(|_| listing.trouble.is_empty())?;
            listing.tests.iter().find(|ran| ran.id == test.id)?;
            let has_failed = listing.why_not_passed(test).is_some();
            let verdict = if has_failed { Verdict::WrongAnswer } else { Verdict::Accepted };
            Some(CaseRun { name: case.name.clone(), verdict, ..CaseRun::default() })
        };
        Ok(group.cases.iter().filter(|case| case.waiver.is_none()).map(run_of).collect())
    }

    fn run_suite(&self, plan: &GroupPlan, suite: &Suite) -> Result<Ran, Fault> {
        if plan.has_a_probe {
            let ran = match self.in_one_start(&plan.hurried, suite)? {
                Some(runs) if self.depth == Depth::Whole && has_a_failure(&runs) => None,
                Some(runs) => Some(Ran::Cases { runs, varies: false }),
                None => self.probe(&plan.hurried, suite)?,
            };
            if let Some(ran) = ran {
                return Ok(ran);
            }
        }
        let result = self.of_suite(&plan.hurried, suite).result()?;
        if let Some(run) = result.runs.iter().find(|run| run.verdict == Verdict::JudgeError) {
            return Err(strategy::fault_in(run));
        }
        let mut failures = result.runs.iter().filter_map(CaseRun::failure_for_staff);
        let unbuilt =
            failures.find(|it| matches!(it.cause, Cause::DoesNotBuild | Cause::TestsDoNotBuild(_)));
        if let Some(failure) = unbuilt {
            return Ok(Ran::Unbuilt(failure.message.clone()));
        }
        let due = plan.group.cases.iter().zip(result.runs).filter(|(it, _)| it.waiver.is_none());
        Ok(Ran::Cases {
            runs: due.map(|(_, run)| run).collect(),
            varies: result.varies_on.is_some(),
        })
    }
}

fn refusal(reference: &Reference, group: &Group, failed: &Ran) -> Trouble {
    let name = &group.part.name;
    let why = match failed {
        Ran::Unbuilt(complaint) => {
            format!("does not build for `{name}`: {}", first_error(complaint))
        }
        Ran::Hung => format!("does not come to the end of `{name}`"),
        Ran::Cases { runs, .. } => {
            let run = runs.iter().find(|run| run.lost_points()).expect("one has failed");
            format!("fails {}: {}", run.name, run.message_for_staff())
        }
    };
    let advice = "a mutant's failure means nothing unless the solution itself passes; \
        `judge reference` and `judge verify` say more";
    reference.named.error(why).help(advice).into()
}

/// The time goes up in large steps, so that it is the same from run to run, and the cache applies.
fn hurried(group: &Group, language: &Language, enough_ms: u64) -> Group {
    let seconds = enough_ms.div_ceil(1000).next_power_of_two();
    let time =
        Millis((seconds as f64 * 1000.0 / language.time_factor.unwrap_or(1.0)).ceil() as u64);
    let mut group = group.clone();
    let of_cases = group.cases.iter_mut().flat_map(|case| &mut case.inline);
    for limits in of_cases.map(|inline| &mut inline.limits).chain([&mut group.limits]) {
        limits.time = limits.time.min(time);
    }
    group
}
