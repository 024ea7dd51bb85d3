//! Those who are posted for together: one student, or a group that shares its grade.

use super::receipts::Receipts;
use super::steps::{self, Step};
use super::wishes::{Target, Wish};
use crate::remote::http::Failure;
use crate::remote::system::{Enrolled, Remote, Standing};

pub struct Unit {
    pub targets: Vec<Target>,
    shares_a_grade: bool,
}

/// The step for one of its members.
pub struct Decided {
    pub step: Step,
    pub standing: Standing,
    /// As it was before any receipt was taken into account.
    pub as_shown: Standing,
}

impl Unit {
    pub fn all(targets: Vec<Target>, shares_a_grade: bool) -> Vec<Unit> {
        let mut by_id: indexmap::IndexMap<String, Vec<Target>> = indexmap::IndexMap::new();
        for target in targets {
            let group = target.student.group.as_ref().filter(|_| shares_a_grade);
            let id = group.map_or(&target.student.id, |group| &group.id);
            by_id.entry(id.clone()).or_default().push(target);
        }
        by_id.into_values().map(|targets| Unit { targets, shares_a_grade }).collect()
    }

    /// If not, it does not matter what the LMS has.
    pub fn has_a_wish(&self) -> bool {
        self.targets.iter().any(|it| !matches!(it.wish, Wish::Nothing(_) | Wish::LeftOut(_)))
    }

    pub fn students(&self) -> impl Iterator<Item = &Enrolled> {
        self.targets.iter().map(|target| &target.student)
    }

    pub fn read(&self, remote: &dyn Remote) -> Result<Vec<Standing>, Failure> {
        remote.standings(&Vec::from_iter(self.students()))?.into_iter().collect()
    }

    pub fn steps(&self, mut standings: Vec<Standing>, receipts: &Receipts) -> Vec<Decided> {
        let as_shown = standings.clone();
        for (student, standing) in self.students().zip(&mut standings) {
            receipts.complete(&student.id, standing);
        }
        let steps = if self.shares_a_grade {
            steps::for_group(&self.targets, &mut standings)
        } else {
            vec![steps::for_one(&self.targets[0], &standings[0])]
        };
        let all = steps.into_iter().zip(standings).zip(as_shown);
        all.map(|((step, standing), as_shown)| Decided { step, standing, as_shown }).collect()
    }

    /// The steps, after a closer look at those for whom something would be written.
    pub fn decide(
        &self,
        remote: &dyn Remote,
        mut standings: Vec<Standing>,
        receipts: &Receipts,
    ) -> Result<Vec<Decided>, Failure> {
        let at_first = self.steps(standings.clone(), receipts);
        for ((student, decided), standing) in self.students().zip(at_first).zip(&mut standings) {
            if let Step::Post(_) = decided.step {
                remote.look_closer(student, standing)?;
            }
        }
        Ok(self.steps(standings, receipts))
    }
}
