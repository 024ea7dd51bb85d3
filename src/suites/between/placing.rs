//! Where the staff's cells run among the student's, whose own order is kept.
//!
//! A place is the number of the student's cells that come before it. A staff cell has to come after
//! the answers that it is about, and before the next answer. Within those bounds it runs where the
//! student has it, since they may have put cells of their own on either side.

use super::matching::{self, Matching, OwnCell};
use crate::settings::{CellRole, Sheet, StaffCell};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Own(usize),
    Staffs(usize),
    /// A test that may well be running after a later answer.
    Guessed(usize),
}

pub fn order(sheet: &Sheet, own: &[OwnCell]) -> Vec<Step> {
    let matching = matching::of(&sheet.cells, own);
    let placer = Placer { cells: &sheet.cells, matching: &matching, end: own.len() };
    let mut before: Vec<Vec<Step>> = vec![Vec::new(); own.len() + 1];
    let mut earliest = 0;
    for (at, cell) in sheet.cells.iter().enumerate() {
        if cell.role == CellRole::Answer {
            earliest = 0;
        } else if cell.role.is_the_staffs() && sheet.is_unordered {
            before[placer.at_copy(at).unwrap_or(own.len())].push(Step::Staffs(at));
        } else if cell.role.is_the_staffs() {
            earliest = placer.place(at, earliest);
            let step =
                if placer.is_guess(at, earliest) { Step::Guessed(at) } else { Step::Staffs(at) };
            before[placer.in_time_for_its_answer(at, earliest)].push(step);
        }
    }
    let mut steps = Vec::new();
    for (at, staffs) in before.into_iter().enumerate() {
        steps.extend(staffs);
        steps.extend((matching.runs.get(at) == Some(&true)).then_some(Step::Own(at)));
    }
    steps
}

struct Placer<'p> {
    cells: &'p [StaffCell],
    matching: &'p Matching,
    end: usize,
}

impl Placer<'_> {
    /// Just after the student's copy.
    fn at_copy(&self, at: usize) -> Option<usize> {
        self.matching.copy[at].map(|copy| copy + 1)
    }

    fn is(&self, at: usize, role: CellRole) -> bool {
        self.cells[at].role == role
    }

    fn place(&self, at: usize, earliest: usize) -> usize {
        let first = self.after_its_answers(at).max(earliest);
        let later = || at + 1..self.cells.len();
        let next = |cells: &mut dyn Iterator<Item = usize>| {
            let copies = cells.filter_map(|later| self.matching.copy[later]);
            copies.filter(|&copy| copy >= first).min().unwrap_or(self.end)
        };
        let last = next(&mut later().filter(|&later| self.is(later, CellRole::Answer)));
        let is_within = |place: &usize| {
            let has_stayed = self.matching.is_in_order[at] || self.has_answers_to_go_by(at);
            (first..=last).contains(place) && has_stayed
        };
        self.at_copy(at).filter(is_within).unwrap_or_else(|| {
            if self.is(at, CellRole::Given) {
                return self.after_earlier_cells(at).clamp(first, last);
            }
            // All that the student has added before the staff's next cell may be part of the answer.
            next(&mut later().filter(|&later| self.matching.is_in_order[later])).min(last)
        })
    }

    /// Neither the test nor anything up to the next answer is known, and cells run before it that
    /// may be that answer.
    fn is_guess(&self, at: usize, place: usize) -> bool {
        let next = (at..self.cells.len()).find(|&later| self.is(later, CellRole::Answer));
        self.is(at, CellRole::Test)
            && next.is_some_and(|next| self.matching.copy[at..=next].iter().all(Option::is_none))
            && (self.after_its_answers(at)..place).any(|own| self.matching.runs[own])
    }

    /// The cells since the last test before the nearest answer.
    fn section(&self, at: usize) -> std::ops::Range<usize> {
        let answer = (0..at).rfind(|&earlier| self.is(earlier, CellRole::Answer)).unwrap_or(0);
        let test = (0..answer).rfind(|&earlier| self.is(earlier, CellRole::Test));
        test.map_or(0, |test| test + 1)..at
    }

    fn has_answers_to_go_by(&self, at: usize) -> bool {
        let mut answers = self.section(at).filter(|&one| self.is(one, CellRole::Answer));
        answers.all(|one| self.matching.copy[one].is_some())
    }

    fn after_its_answers(&self, at: usize) -> usize {
        let after = |one: usize| match self.cells[one].role {
            CellRole::Answer => self.at_copy(one).or_else(|| self.after_stand_in(one)),
            CellRole::Code if self.matching.is_in_order[one] => self.at_copy(one),
            _ => None,
        };
        self.section(at).filter_map(after).max().unwrap_or(0)
    }

    /// An answer that cannot be told by itself is the student's first cell where it should be.
    fn after_stand_in(&self, answer: usize) -> Option<usize> {
        let is_a_bound =
            |one: &usize| self.matching.is_in_order[*one] && !self.is(*one, CellRole::Test);
        let first = (0..answer).rfind(is_a_bound).and_then(|one| self.at_copy(one)).unwrap_or(0);
        let next = (answer + 1..self.cells.len()).find(is_a_bound);
        let last = next.and_then(|one| self.matching.copy[one]).unwrap_or(self.end);
        let first = first.max(self.after_earlier_cells(answer).min(last));
        (first..last).find(|&own| self.matching.runs[own]).map(|own| own + 1)
    }

    fn after_earlier_cells(&self, at: usize) -> usize {
        let nearest = (0..at).rfind(|&earlier| self.matching.is_in_order[earlier]);
        nearest.and_then(|earlier| self.at_copy(earlier)).unwrap_or(0)
    }

    /// A given cell goes along with the answer that follows it, if the student has moved that up.
    fn in_time_for_its_answer(&self, at: usize, place: usize) -> usize {
        let is_next =
            |&later: &usize| self.is(later, CellRole::Answer) || self.is(later, CellRole::Test);
        let answer =
            (at..self.cells.len()).find(is_next).filter(|&it| self.is(it, CellRole::Answer));
        answer.and_then(|answer| self.matching.copy[answer]).map_or(place, |copy| copy.min(place))
    }
}
