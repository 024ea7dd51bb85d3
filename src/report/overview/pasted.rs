//! Finds goldens that were copied from a terminal, with the typed input in them.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

use super::attention::{Attention, Finding};
use crate::basics::text;
use crate::model::{Cause, Concern, Rubric, ScoredProblem};

/// By the problem's place and the case's name.
#[derive(Default)]
pub struct PastedGoldens(BTreeMap<usize, IndexMap<String, Tally>>);

#[derive(Default)]
struct Tally {
    passes: usize,
    /// Those whose output lacks only the input.
    without_input: Vec<String>,
}

impl PastedGoldens {
    pub fn add(&mut self, at: usize, student: &str, problem: &ScoredProblem) {
        let cases = self.0.entry(at).or_default();
        for run in problem.runs() {
            let cause = run.failure_for_staff().map(|failure| &failure.cause);
            let tally = cases.entry(run.name.clone()).or_default();
            tally.passes += usize::from(run.accepted());
            tally
                .without_input
                .extend((cause == Some(&Cause::InputNotEchoed)).then(|| student.to_owned()));
        }
    }

    /// Where more students pass, the task is to print the input again.
    pub fn items(&self, rubric: &Rubric) -> Vec<Attention> {
        let mut items = Vec::new();
        for (at, cases) in &self.0 {
            let pasted = cases.iter().filter(|(_, tally)| tally.without_input.len() > tally.passes);
            let students =
                BTreeSet::from_iter(pasted.clone().flat_map(|(_, tally)| &tally.without_input));
            let first = pasted.clone().next().map(|(name, _)| name.as_str());
            let message = format!(
                "the expected output of {} in {} seems to be copied from a terminal: it holds the \
                 typed input, which a program does not print. Take that out with its line end, or \
                 write it with `judge reference`",
                text::list(pasted.map(|(name, _)| name)),
                rubric.problems[*at].name
            );
            let students = Vec::from_iter(students.into_iter().cloned());
            items.extend((!students.is_empty()).then_some(Attention {
                kind: Concern::DoubtfulGolden,
                students,
                message,
                finding: Finding::at(&rubric.problems[*at].name, first),
            }));
        }
        items
    }
}
