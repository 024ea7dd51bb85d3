//! Gathers every view of the class, as each student is added.

use super::attention::{Attention, Flags};
use super::causes::{Causes, SharedCause};
use super::goldens::GoldenVotes;
use super::identical::IdenticalSources;
use super::pasted::PastedGoldens;
use super::row::Row;
use super::similar;
use super::team_marks::TeamMarks;
use super::what_if::{Offers, WhatIf};
use crate::basics::{Points, Rounded};
use crate::model::{ClassRecord, Concern, Rubric, Score, ScoredStudent, Similarity, StudentStatus};
use crate::report::changes::Change;

#[derive(Default)]
pub struct Overview {
    pub rows: Vec<Row>,
    /// What to know before uploading to the LMS.
    pub upload: Vec<String>,
    /// The scores that differ from those of the run before, if there was one.
    pub changes: Option<Vec<Change>>,
    /// Those who spend another number of slip days than in the run before, with both numbers.
    pub slip_changes: Vec<String>,
    pub similarity: Option<Similarity>,
    flags: Flags,
    causes: Causes,
    offers: Offers,
    sources: IdenticalSources,
    votes: GoldenVotes,
    pasted: PastedGoldens,
    team_marks: TeamMarks,
}

impl Overview {
    pub fn add(&mut self, student: &ScoredStudent, reason: String) {
        self.flags.add(student, &reason);
        // Each view lists problems in the order of the rubric, which `at` keeps.
        for (at, problem) in
            student.problems.iter().enumerate().filter(|(_, problem)| problem.has_results())
        {
            self.causes.add(at, &student.id, problem);
            self.votes.add(at, &student.id, problem);
            self.sources.add(at, &student.id, problem);
            self.team_marks.add(&student.id, problem);
            self.pasted.add(at, &student.id, problem);
            if student.final_score().or(student.score_so_far()).is_some() {
                self.offers.add(at, &student.id, problem);
            }
        }
        self.rows.push(Row::new(student, reason));
    }

    pub fn count(&self, status: StudentStatus) -> usize {
        self.rows.iter().filter(|row| row.status == status).count()
    }

    /// Of those who handed something in and have a score.
    pub fn mean(&self) -> Option<Rounded> {
        mean_of(self.final_scores().collect(), &Points::default())
    }

    /// The same, with those who only wait for a person, and with so many points added to their total.
    pub fn mean_so_far(&self, gain: &Points) -> Option<Rounded> {
        let waiting = self.rows.iter().filter_map(|row| row.score_so_far.as_ref());
        mean_of(self.final_scores().chain(waiting).collect(), gain)
    }

    /// How many have results, and wait for marks.
    pub fn unmarked(&self) -> usize {
        self.rows.iter().filter(|row| row.is_unmarked).count()
    }

    pub fn held(&self) -> usize {
        self.rows.iter().filter(|row| row.is_held).count()
    }

    fn final_scores(&self) -> impl Iterator<Item = &Score> {
        let graded = self.rows.iter().filter(|row| row.status == StudentStatus::Graded);
        graded.filter_map(|row| row.score.as_ref())
    }

    pub fn causes(&self) -> Vec<&SharedCause> {
        self.causes.largest_first()
    }

    pub fn what_ifs(&self, rubric: &Rubric) -> Vec<WhatIf> {
        let mean = |gain: &Points| self.mean_so_far(gain).unwrap_or_default();
        let whose = if self.unmarked() + self.held() > 0 { " so far" } else { "" };
        self.offers.best_first(rubric, |gain| {
            format!("mean{whose} from {} to {}", mean(&Points::default()), mean(gain))
        })
    }

    /// Most urgent first.
    pub fn attention(&self, class: &ClassRecord) -> Vec<Attention> {
        let nobodys = |file| Attention {
            kind: Concern::Files,
            students: Vec::new(),
            message: format!("{file}"),
            finding: None,
        };
        let mut items: Vec<Attention> = class.unused.iter().map(nobodys).collect();
        items.extend(class.outdated.iter().map(|change| Attention {
            kind: Concern::Stale,
            students: Vec::new(),
            message: change.clone(),
            finding: None,
        }));
        items.extend(self.flags.items());
        items.extend(self.team_marks.items());
        items.extend(self.pasted.items(&class.rubric));
        let identical = self.sources.items(&class.rubric);
        let mut similar = Vec::from_iter(
            self.similarity.iter().flat_map(|found| similar::items(found, &self.rows)),
        );
        similar.retain(|item| {
            let says_more =
                |same: &Attention| same.students == item.students && same.finding == item.finding;
            item.students.len() < 2 || !identical.iter().any(says_more)
        });
        items.extend(identical);
        items.extend(similar);
        items.extend(self.votes.items(&class.rubric));
        items.sort_by_key(|item| item.kind);
        items
    }
}

fn mean_of(scores: Vec<&Score>, gain: &Points) -> Option<Rounded> {
    let total: Points = scores.iter().map(|score| score.total()).sum();
    Some((&total + gain).share_of(&Points::whole(scores.len() as u64))?.round())
}
