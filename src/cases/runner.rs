//! Runs cases in parallel, yet decides which to skip as if they had run one by one, in order.

use std::collections::BTreeMap;
use std::sync::Mutex;

use tracing::info;

use super::judge::CaseJudge;
use super::target::RunTarget;
use crate::basics::{Fault, text};
use crate::model::{CaseRun, Verdict};
use crate::sandbox;
use crate::settings::{Case, Group};
use crate::toolchain::{Sources, is_predictable};

/// The evidence kept for one student on one problem. Later failures keep only their message.
const MOST_EVIDENCE: usize = 256 * 1024;

/// How often a quick first failure is repeated. A program that fails three times in ten gets
/// through four repeats unnoticed less than once in a hundred.
const QUICK_REPEATS: u8 = 4;

/// A failure that takes longer than this, on the CPU or on the clock, or whose case is larger, is
/// repeated once.
const QUICK_BYTES: usize = 1 << 20;
const QUICK_CPU_MS: u64 = 250;
const QUICK_WALL_MS: u64 = 1000;

/// So is one that takes longer than this, as a JVM's start does, if its sources are predictable.
const CHEAP_CPU_MS: u64 = 25;

/// Starting a server and confirming it cost about three cold runs, so fewer cases run cold.
const WORTH_WARMING: usize = 8;
/// With heavy imports, those are most of a cold run.
const WORTH_PRELOADING: usize = 3;

/// Runs the groups of one student's problem, one after another.
pub struct CaseRunner<'j, 'a> {
    judge: CaseJudge<'j, 'a>,
    progress: SoFar,
    may_run_warm: bool,
    /// Of the submission as a program. A group that calls a function has a program of its own.
    confirmed: Confirmed,
    /// A warm run and a cold one have disagreed, so nothing that ran warm can be trusted.
    pub warm_differs: bool,
    /// The first failure is still to be repeated.
    repeats_a_failure: bool,
    /// A case whose result differed between runs.
    pub varies_on: Option<String>,
}

/// Which kinds of warm result have been held against a cold run.
#[derive(Clone, Copy, Default)]
struct Confirmed {
    pass: bool,
    failure: bool,
}

/// How a problem has gone so far, in case order.
#[derive(Default)]
struct SoFar {
    any_accepted: bool,
    /// The cases run different commands, so that the time-outs of some say nothing of the others.
    has_commands: bool,
    timeouts: usize,
    evidence: usize,
    /// The least [`size_of`] a case that timed out, in the group that is being run.
    smallest_timed_out: Option<CaseSize>,
    stopped: Option<Stop>,
}

/// Why the remaining cases are skipped.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stop {
    Fault,
    Impatience,
    /// The program seems never to end. A small case may yet show that it is only slow.
    TimeOuts,
}

/// The bytes that a case gives, and then its first ones, which put equally long numbers in order.
type CaseSize = (usize, String);

fn size_of(case: &Case) -> CaseSize {
    let arguments = case.args.join(" ");
    let files: usize = case.files.iter().map(|file| file.bytes.len()).sum();
    (case.input.size() + arguments.len() + files, arguments + &case.input.excerpt(32))
}

/// The runs of a group as they come in.
struct Arrivals<'p> {
    cases: &'p [Case],
    out_of_order: Vec<Option<CaseRun>>,
    in_order: &'p mut Vec<CaseRun>,
    progress: &'p mut SoFar,
}

impl<'j, 'a> CaseRunner<'j, 'a> {
    pub fn new(judge: CaseJudge<'j, 'a>, may_run_warm: bool) -> Self {
        CaseRunner {
            judge,
            may_run_warm,
            progress: SoFar::default(),
            confirmed: Confirmed::default(),
            warm_differs: false,
            repeats_a_failure: true,
            varies_on: None,
        }
    }

    /// For runs that only choose how to run a submission. Those that count are repeated later.
    pub fn for_a_trial(judge: CaseJudge<'j, 'a>) -> Self {
        CaseRunner { repeats_a_failure: false, ..CaseRunner::new(judge, false) }
    }

    /// For a group with commands, which neither skips cases for time-outs nor makes others do so.
    pub fn for_commands(judge: CaseJudge<'j, 'a>) -> Self {
        let progress = SoFar { has_commands: true, ..SoFar::default() };
        CaseRunner { progress, ..CaseRunner::new(judge, false) }
    }

    /// Has a target's runs forked from a started interpreter, if it has enough `cases` to gain by that.
    pub fn warm_if_worth_it<'p, 'b>(
        &self,
        target: RunTarget<'p, 'b>,
        cases: usize,
    ) -> RunTarget<'p, 'b> {
        let program = target.program;
        let is_warm = self.may_run_warm
            && program.can_run_warm()
            && (cases >= WORTH_WARMING
                || cases >= WORTH_PRELOADING && !program.preloads().of_program.is_empty());
        if is_warm {
            info!(target: "warm", "forks the runs from a started interpreter, since there are {cases}");
        }
        RunTarget { is_warm, ..target }
    }

    /// One run for each case. Those that are among the `earlier` runs are not run again.
    pub fn run_group(
        &mut self,
        target: RunTarget,
        group: &Group,
        earlier: &[CaseRun],
    ) -> Result<Vec<CaseRun>, Fault> {
        let judge = self.judge;
        let run_case = |at: usize| {
            let case = &group.cases[at];
            match earlier.get(at).filter(|run| run.name == case.name && run.was_run()) {
                Some(run) => run.clone(),
                None => judge.judge(target, group, case),
            }
        };
        let mut runs = self.run_until_stopped(&group.cases, run_case);
        if target.is_warm {
            self.confirm_cold(target, group, &runs);
        }
        if !self.warm_differs {
            self.look_for_variation(target, group, &mut runs);
        }
        if sandbox::interrupted() {
            return Err(Fault::Interrupted);
        }
        let skipped = runs.iter().filter(|run| run.verdict == Verdict::Skipped).count();
        if let Some(why) = self.progress.why_skipped(&judge).filter(|_| skipped > 0) {
            info!(target: "result", "{} of `{}`: {why}", text::count(skipped, "case"), group.part.name);
        }
        Ok(runs)
    }

    /// One run for each case. Before any is skipped for time-outs, the smallest is tried out of turn.
    fn run_until_stopped(
        &mut self,
        cases: &[Case],
        run_case: impl Fn(usize) -> CaseRun + Sync,
    ) -> Vec<CaseRun> {
        let CaseRunner { judge, progress, .. } = self;
        let mut runs = Vec::new();
        let mut out_of_turn: BTreeMap<usize, CaseRun> = BTreeMap::new();
        progress.smallest_timed_out = None;
        while runs.len() < cases.len() {
            let done = runs.len();
            if progress.stopped.is_some() {
                let left = (done..cases.len()).filter(|at| !out_of_turn.contains_key(at));
                let Some(at) = progress.case_worth_a_try(cases, left) else { break };
                let run = out_of_turn.entry(at).or_insert(run_case(at));
                if run.verdict == Verdict::TimeLimit {
                    break;
                }
                info!(target: "result", "{} ends in time, so no case is skipped yet", run.name);
                progress.any_accepted |= run.accepted();
                (progress.stopped, progress.timeouts) = (None, 0);
            }
            let arrivals = Mutex::new(Arrivals {
                cases,
                out_of_order: vec![None; cases.len()],
                in_order: &mut runs,
                progress,
            });
            judge.services.job_pool.share(cases.len() - done, |next| {
                let at = done + next;
                let run = out_of_turn.get(&at).cloned().unwrap_or_else(|| run_case(at));
                arrivals.lock().unwrap().add(at, run, judge)
            });
            // An interruption leaves cases that nobody ran.
            if progress.stopped.is_none() {
                break;
            }
        }
        let why = progress.why_skipped(judge).unwrap_or_default();
        for (at, case) in cases.iter().enumerate().skip(runs.len()) {
            runs.push(match out_of_turn.remove(&at) {
                Some(run) => run,
                None if case.waiver.is_some() => CaseRun::waived(&case.name),
                None => CaseRun::skipped(&case.name, &why),
            });
        }
        runs
    }

    /// Repeats the submission's first failure, time-outs aside. The first result stands.
    fn look_for_variation(&mut self, target: RunTarget, group: &Group, runs: &mut [CaseRun]) {
        if let Some(run) = runs.iter().find(|run| run.crashed_before) {
            self.varies_on.get_or_insert(run.name.clone());
        }
        let is_repeatable = |run: &CaseRun| {
            run.lost_points()
                && !matches!(
                    run.verdict,
                    Verdict::TimeLimit | Verdict::JudgeError | Verdict::Skipped
                )
        };
        let Some(at) = runs.iter().position(is_repeatable).filter(|_| self.repeats_a_failure)
        else {
            return;
        };
        self.repeats_a_failure = false;
        let (case, first) = (&group.cases[at], &mut runs[at]);
        let is_quick = first.cpu_ms <= QUICK_CPU_MS
            && first.wall_ms <= QUICK_WALL_MS
            && case.golden.len() + case.input.size() <= QUICK_BYTES;
        let Sources { language, files, .. } = &target.program.sources;
        let is_in_doubt = || first.cpu_ms <= CHEAP_CPU_MS || !is_predictable(language, files);
        let repeats = if is_quick && is_in_doubt() { QUICK_REPEATS } else { 1 };
        // The cold run that confirmed a warm crash or wrong answer was a repeat already.
        let made = u8::from(target.is_warm && !first.accepted());
        for repeat in made + 1..=repeats {
            match self.judge.earns_otherwise(RunTarget { repeat, ..target }, group, case, first) {
                Ok(false) => continue,
                Ok(true) => self.varies_on = Some(case.name.clone()),
                Err(fault) => *first = CaseRun::not_judged(&case.name, fault.to_string()),
            }
            return;
        }
    }

    /// Sees that a program's first pass and first failure, time-outs aside, are the same cold.
    fn confirm_cold(&mut self, target: RunTarget, group: &Group, runs: &[CaseRun]) {
        let mut of_caller = Confirmed::default();
        let confirmed =
            if !group.runs_the_program() { &mut of_caller } else { &mut self.confirmed };
        for (case, warm) in group.cases.iter().zip(runs) {
            let is_done =
                if warm.accepted() { &mut confirmed.pass } else { &mut confirmed.failure };
            if *is_done
                || case.waiver.is_some()
                || matches!(
                    warm.verdict,
                    Verdict::TimeLimit | Verdict::JudgeError | Verdict::Skipped
                )
            {
                continue;
            }
            *is_done = true;
            info!(target: "confirm", "runs {} again cold, as the first warm run with such a result", case.name);
            let cold = self.judge.judge(RunTarget { is_warm: false, ..target }, group, case);
            self.warm_differs |= cold.verdict != warm.verdict
                || cold.credit != warm.credit
                || cold.message_for_staff() != warm.message_for_staff();
        }
    }
}

impl Arrivals<'_> {
    /// Returns whether more runs are wanted.
    fn add(&mut self, at: usize, run: CaseRun, judge: &CaseJudge) -> bool {
        self.out_of_order[at] = Some(run);
        while self.progress.stopped.is_none()
            && let Some(mut next) =
                self.out_of_order.get_mut(self.in_order.len()).and_then(Option::take)
        {
            let case = &self.cases[self.in_order.len()];
            if case.waiver.is_none() {
                self.progress.note_verdict(case, next.verdict, judge);
            }
            self.progress.limit_evidence(&mut next);
            self.in_order.push(next);
        }
        self.progress.stopped.is_none()
    }
}

impl SoFar {
    fn note_verdict(&mut self, case: &Case, verdict: Verdict, judge: &CaseJudge) {
        let max_timeouts = judge.settings.max_timeouts;
        let may_skip = !self.any_accepted && !self.has_commands;
        self.any_accepted |= verdict == Verdict::Accepted;
        if verdict == Verdict::TimeLimit {
            self.timeouts += 1;
            self.smallest_timed_out =
                self.smallest_timed_out.take().into_iter().chain([size_of(case)]).min();
        }
        if verdict == Verdict::JudgeError {
            self.stopped = Some(Stop::Fault);
        } else if judge.services.is_impatient && self.timeouts == 2 && max_timeouts > 0 {
            self.stopped = Some(Stop::Impatience);
        } else if may_skip
            && verdict != Verdict::Accepted
            && self.timeouts > 0
            && self.timeouts == max_timeouts
        {
            self.stopped = Some(Stop::TimeOuts);
        }
    }

    /// The smallest of the cases that are `left`, unless one of its group that is no larger has timed out.
    fn case_worth_a_try(&self, cases: &[Case], left: impl Iterator<Item = usize>) -> Option<usize> {
        if self.stopped != Some(Stop::TimeOuts) {
            return None;
        }
        let counted = left.filter(|&at| cases[at].waiver.is_none());
        let (size, at) = counted.map(|at| (size_of(&cases[at]), at)).min()?;
        self.smallest_timed_out.as_ref().is_none_or(|timed_out| size < *timed_out).then_some(at)
    }

    fn why_skipped(&self, judge: &CaseJudge) -> Option<String> {
        Some(match self.stopped? {
            Stop::Fault => "skipped, since an earlier case could not be judged".to_owned(),
            Stop::Impatience => "skipped after two time-outs".to_owned(),
            Stop::TimeOuts => {
                let timeouts = text::count(judge.settings.max_timeouts, "time-out");
                format!("skipped after {timeouts} with nothing accepted")
            }
        })
    }

    fn limit_evidence(&mut self, run: &mut CaseRun) {
        let Some(failure) = run.failure.as_mut().map(|failure| failure.for_staff_mut()) else {
            return;
        };
        let diff: usize = failure.diff.iter().flat_map(|line| &line.pieces).map(String::len).sum();
        let excerpts: usize = failure.excerpts.iter().map(|excerpt| excerpt.text.len()).sum();
        self.evidence += failure.output.len() + failure.stderr.len() + diff + excerpts;
        if self.evidence > MOST_EVIDENCE {
            failure.output = String::new();
            failure.stderr = String::new();
            failure.diff = Vec::new();
            failure.excerpts = Vec::new();
        }
    }
}
