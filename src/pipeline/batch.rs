//! Runs cases in parallel, yet decides which to skip as if they had run one by one, in order.

use std::sync::Mutex;

use super::Grader;
use super::case::Subject;
use crate::config::{Case, Group, Problem};
use crate::diagnostic::Fault;
use crate::model::{CaseRun, Source, Verdict};
use crate::text;

/// The evidence kept for one student on one problem. Later failures keep only their message.
const MOST_EVIDENCE: usize = 256 * 1024;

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
}

/// How a problem has gone so far, in case order.
#[derive(Clone, Default)]
pub struct Progress {
    accepted: bool,
    timeouts: usize,
    evidence: usize,
    /// Why the remaining cases are skipped.
    stopped: Option<String>,
}

impl Progress {
    fn add(&mut self, run: &mut CaseRun, problem: &Problem) {
        self.accepted |= run.accepted();
        self.timeouts += usize::from(run.verdict == Verdict::TimeLimit);
        if run.verdict == Verdict::JudgeError {
            self.stopped = Some("skipped, since an earlier case could not be judged".to_owned());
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
        let count = if progress.stopped.is_some() { 0 } else { batch.items.len() };
        let state =
            Mutex::new(State { finished: vec![None; count], in_order: Vec::new(), progress });
        self.crew.share(count, |at| {
            let run = match &batch.items[at] {
                Item::Known(run) => run.clone(),
                &Item::Run(subject, group, case) => {
                    let run = self.case(subject, batch.sources, (batch.problem, group, case));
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
                progress.add(&mut next, batch.problem);
                in_order.push(next);
            }
            progress.stopped.is_none()
        });
        if crate::sandbox::interrupted() {
            return Err(Fault::Interrupted);
        }
        let State { mut in_order, progress, .. } = state.into_inner().unwrap();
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
}
