//! Finds goldens that the class outvotes.

use std::collections::BTreeMap;

use super::attention::{Attention, Finding};
use crate::basics::text;
use crate::model::{CaseRun, Concern, Rubric, ScoredProblem};

/// The fewest students who have to agree.
const QUORUM: usize = 3;

/// By the problem's place and the case's name: how those who pass the other cases did on it.
#[derive(Default)]
pub struct GoldenVotes(BTreeMap<usize, indexmap::IndexMap<String, Votes>>);

#[derive(Default)]
struct Votes {
    right: usize,
    /// By the hash of the answer.
    wrong: BTreeMap<String, WrongAnswer>,
}

struct WrongAnswer {
    start: String,
    students: Vec<String>,
}

impl GoldenVotes {
    /// A few goldens may be wrong at once, so a student who fails up to a fifth of the cases votes.
    pub fn add(&mut self, at: usize, student: &str, problem: &ScoredProblem) {
        let ran = problem.runs().filter(|run| run.was_run());
        let failures = ran.clone().filter(|run| !run.accepted()).count();
        if failures > (ran.clone().count() / 5).max(1) {
            return;
        }
        let cases = self.0.entry(at).or_default();
        for run in ran {
            cases.entry(run.name.clone()).or_default().add(student, run);
        }
    }

    pub fn items(&self, rubric: &Rubric) -> Vec<Attention> {
        let mut items = Vec::new();
        for (at, cases) in &self.0 {
            let problem = &rubric.problems[*at].name;
            items.extend(cases.iter().filter_map(|(case, votes)| votes.doubt(case, problem)));
        }
        items
    }
}

impl Votes {
    fn add(&mut self, student: &str, run: &CaseRun) {
        let Some(failure) = run.failure_for_staff().filter(|_| !run.accepted()) else {
            self.right += 1;
            return;
        };
        let output = failure.output.trim();
        if failure.if_forgiven.is_empty() && !output.is_empty() && !failure.answer.is_empty() {
            let new = || WrongAnswer { start: text::shorten(output, 40), students: Vec::new() };
            self.wrong
                .entry(failure.answer.clone())
                .or_insert_with(new)
                .students
                .push(student.to_owned());
        }
    }

    fn doubt(&self, case: &str, problem: &str) -> Option<Attention> {
        let voters =
            self.right + self.wrong.values().map(|wrong| wrong.students.len()).sum::<usize>();
        let wins = |wrong: &&WrongAnswer| {
            wrong.students.len() >= QUORUM && 2 * wrong.students.len() > voters
        };
        let WrongAnswer { start, students } = self.wrong.values().find(wins)?;
        let message = format!(
            "the expected output of {case} in {problem} may be wrong: {} of the {voters} students \
             who pass the other cases agree on `{start}`",
            students.len()
        );
        Some(Attention {
            kind: Concern::DoubtfulGolden,
            students: students.clone(),
            message,
            finding: Finding::at(problem, Some(case)),
        })
    }
}
