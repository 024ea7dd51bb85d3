//! Runs cases in parallel, yet decides which to skip as if they had run one by one, in order.

use std::sync::Mutex;

use super::Grader;
use super::case::Subject;
use crate::config::Problem;
use crate::fault::Fault;
use crate::model::{CaseRun, Source, Verdict};
use crate::settings::{Case, Group};
use crate::text;
use crate::toolchain::Program;

/// The evidence kept for one student on one problem. Later failures keep only their message.
const MOST_EVIDENCE: usize = 256 * 1024;

/// Starting a server and confirming it cost about three cold runs, so fewer cases run cold.
const WORTH_WARMING: usize = 8;

pub struct Batch<'b, 'a> {
    pub problem: &'b Problem,
    pub sources: &'b [Source],
    pub items: Vec<Item<'b, 'a>>,
}

pub enum Item<'b, 'a> {
    Run(Subject<'b, 'a>, &'b Group, &'b Case),
    Known(CaseRun),
}

impl<'b, 'a> Batch<'b, 'a> {
    pub fn of_group(
        problem: &'b Problem,
        group: &'b Group,
        subject: Subject<'b, 'a>,
        sources: &'b [Source],
    ) -> Self {
        Batch {
            problem,
            sources,
            items: group.cases.iter().map(|case| Item::Run(subject, group, case)).collect(),
        }
    }

    /// The runs of one program, by their places in the batch.
    fn runs_of(
        &self,
        program: &Program,
    ) -> impl Iterator<Item = (usize, Subject<'b, 'a>, &'b Group, &'b Case)> {
        self.items.iter().enumerate().filter_map(move |(at, item)| match *item {
            Item::Run(subject, group, case) if std::ptr::addr_eq(subject.program, program) => {
                Some((at, subject, group, case))
            }
            _ => None,
        })
    }

    fn worth_warming(&self) -> Vec<&'b Program<'a>> {
        let programs = self.items.iter().filter_map(|item| {
            if let Item::Run(subject, ..) = item { Some(subject.program) } else { None }
        });
        let mut programs: Vec<&Program> =
            programs.filter(|program| program.can_run_warm()).collect();
        programs.sort_by_key(|program| std::ptr::from_ref(*program));
        programs
            .chunk_by(|a, b| std::ptr::eq(*a, *b))
            .filter(|runs| runs.len() >= WORTH_WARMING)
            .map(|runs| runs[0])
            .collect()
    }
}

/// How a problem has gone so far, in case order.
#[derive(Clone, Default)]
pub struct Progress {
    accepted: bool,
    timeouts: usize,
    evidence: usize,
    /// Why the remaining cases are skipped.
    stopped: Option<String>,
    pub may_run_warm: bool,
    /// A warm run and a cold one have disagreed, so nothing that ran warm can be trusted.
    pub warm_differs: bool,
}

impl Progress {
    pub fn new(may_run_warm: bool) -> Progress {
        Progress { may_run_warm, ..Progress::default() }
    }

    fn add(&mut self, run: &mut CaseRun, problem: &Problem, is_impatient: bool) {
        self.accepted |= run.accepted();
        self.timeouts += usize::from(run.verdict == Verdict::TimeLimit);
        if run.verdict == Verdict::JudgeError {
            self.stopped = Some("skipped, since an earlier case could not be judged".to_owned());
        } else if is_impatient && self.timeouts == 2 && problem.max_timeouts > 0 {
            self.stopped = Some("skipped after two time-outs".to_owned());
        } else if !self.accepted && self.timeouts > 0 && self.timeouts == problem.max_timeouts {
            self.stopped = Some(format!(
                "skipped after {} with nothing accepted",
                text::count(self.timeouts, "time-out")
            ));
        }
        if let Some(failure) = &mut run.failure {
            let diff: usize =
                failure.diff.iter().flat_map(|line| &line.pieces).map(String::len).sum();
            self.evidence += failure.output.len() + failure.stderr.len() + diff;
            if self.evidence > MOST_EVIDENCE {
                (failure.output, failure.stderr, failure.diff) = Default::default();
            }
        }
    }
}

impl Grader<'_> {
    /// One run for each item.
    pub(super) fn run_batch(
        &self,
        batch: &Batch,
        progress: &mut Progress,
    ) -> Result<Vec<CaseRun>, Fault> {
        struct State<'p> {
            finished: Vec<Option<CaseRun>>,
            in_order: Vec<CaseRun>,
            progress: &'p mut Progress,
        }
        let warmed = if progress.may_run_warm { batch.worth_warming() } else { Vec::new() };
        let count = if progress.stopped.is_some() { 0 } else { batch.items.len() };
        let state =
            Mutex::new(State { finished: vec![None; count], in_order: Vec::new(), progress });
        self.job_pool.share(count, |at| {
            let run = match &batch.items[at] {
                Item::Known(run) => run.clone(),
                &Item::Run(subject, group, case) => {
                    let warm = warmed.iter().any(|program| std::ptr::eq(*program, subject.program));
                    let run = self.case(
                        Subject { warm, ..subject },
                        batch.sources,
                        (batch.problem, group, case),
                    );
                    run.unwrap_or_else(|fault| {
                        CaseRun::without_run(&case.name, Verdict::JudgeError, &fault.to_string())
                    })
                }
            };
            let State { finished, in_order, progress } = &mut *state.lock().unwrap();
            finished[at] = Some(run);
            while progress.stopped.is_none()
                && let Some(mut next) = finished.get_mut(in_order.len()).and_then(Option::take)
            {
                progress.add(&mut next, batch.problem, self.is_impatient);
                in_order.push(next);
            }
            progress.stopped.is_none()
        });
        if crate::sandbox::interrupted() {
            return Err(Fault::Interrupted);
        }
        let State { mut in_order, progress, .. } = state.into_inner().unwrap();
        for program in warmed {
            progress.warm_differs |= !self.holds_cold(batch, program, &in_order)?;
        }
        let skipped = batch.items[in_order.len()..].iter().map(|item| {
            let name = match item {
                Item::Run(_, _, case) => &case.name,
                Item::Known(run) => &run.name,
            };
            CaseRun::without_run(
                name,
                Verdict::Skipped,
                progress.stopped.as_deref().unwrap_or_default(),
            )
        });
        in_order.extend(skipped.collect::<Vec<_>>());
        Ok(in_order)
    }

    /// Whether a program's first pass and first failure, time-outs aside, are the same cold.
    fn holds_cold(
        &self,
        batch: &Batch,
        program: &Program,
        runs: &[CaseRun],
    ) -> Result<bool, Fault> {
        for passed in [true, false] {
            let counts = |run: &&CaseRun| {
                run.accepted() == passed
                    && !matches!(run.verdict, Verdict::TimeLimit | Verdict::JudgeError)
            };
            let first = batch.runs_of(program).find_map(|(at, subject, group, case)| {
                Some((runs.get(at).filter(counts)?, subject, group, case))
            });
            if let Some((warm, subject, group, case)) = first {
                let cold = self.case(subject, batch.sources, (batch.problem, group, case))?;
                if (cold.verdict, &cold.credit, cold.message())
                    != (warm.verdict, &warm.credit, warm.message())
                {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}
