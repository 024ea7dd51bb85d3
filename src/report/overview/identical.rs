//! Finds identical sources from students who did not work together.

use std::collections::BTreeMap;

use super::attention::{Attention, Finding};
use crate::model::{Concern, Rubric, ScoredProblem};

/// Sources shorter than this are alike by nature.
const SHORT_SOURCE: usize = 200;

struct Holder {
    student: String,
    team: String,
}

/// By the problem's place and the sources' fingerprint.
#[derive(Default)]
pub struct IdenticalSources(BTreeMap<(usize, String), Vec<Holder>>);

impl IdenticalSources {
    pub fn add(&mut self, at: usize, student: &str, problem: &ScoredProblem) {
        let record = &problem.record;
        let size: usize = record.sources.iter().map(|source| source.text.len()).sum();
        if size >= SHORT_SOURCE && !record.is_template {
            let holder = Holder { student: student.to_owned(), team: problem.team.clone() };
            self.0.entry((at, record.fingerprint.clone())).or_default().push(holder);
        }
    }

    pub fn items(&self, rubric: &Rubric) -> Vec<Attention> {
        let mut items = Vec::new();
        for ((at, _), holders) in &self.0 {
            if holders.iter().any(|holder| holder.team != holders[0].team) {
                let problem = &rubric.problems[*at].name;
                items.push(Attention {
                    kind: Concern::Identical,
                    finding: Finding::at(problem, None),
                    students: holders.iter().map(|holder| holder.student.clone()).collect(),
                    message: format!(
                        "identical sources for {problem}, from students who are not partners"
                    ),
                });
            }
        }
        items
    }
}
