//! Finds partners who have different marks for the same work.

use std::collections::BTreeMap;

use super::attention::{Attention, Finding};
use crate::basics::Points;
use crate::model::{Concern, PartResult, ScoredProblem};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MarkedWork {
    problem: String,
    check: String,
    team: String,
    fingerprint: String,
}

/// With each student's points.
#[derive(Default)]
pub struct TeamMarks(BTreeMap<MarkedWork, Vec<(String, Points)>>);

impl TeamMarks {
    pub fn add(&mut self, student: &str, problem: &ScoredProblem) {
        for (check, result) in &problem.record.parts {
            let PartResult::Marked { points, .. } = result else { continue };
            let work = MarkedWork {
                problem: problem.name().to_owned(),
                check: check.clone(),
                team: problem.team.clone(),
                fingerprint: problem.record.fingerprint.clone(),
            };
            self.0.entry(work).or_default().push((student.to_owned(), points.clone()));
        }
    }

    pub fn items(&self) -> impl Iterator<Item = Attention> {
        let differ = self
            .0
            .iter()
            .filter(|(_, marks)| marks.iter().any(|(_, points)| *points != marks[0].1));
        differ.map(|(work, marks)| Attention {
            kind: Concern::Partner,
            finding: Finding::at(&work.problem, Some(&work.check)),
            students: marks.iter().map(|(student, _)| student.clone()).collect(),
            message: format!(
                "partners have different marks for {} in {}, on the same work",
                work.check, work.problem
            ),
        })
    }
}
