//! A student's result with its points.

use super::{Flag, Origin, Status, Unused, Work};
use crate::units::{Points, Rounded};

/// Points out of a maximum, exact.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub regular: Points,
    pub extra: Points,
    pub max: Points,
    pub max_extra: Points,
}

impl Score {
    pub fn total(&self) -> Points {
        &self.regular + &self.extra
    }

    pub fn rounded(&self) -> Rounded {
        self.scaled(&Points::whole(1))
    }

    /// The total times `factor`, rounded once and never up to full marks.
    pub fn scaled(&self, factor: &Points) -> Rounded {
        let marks = [&self.max * factor, &(&self.max + &self.max_extra) * factor];
        (&self.total() * factor).round_below(&[&marks[0], &marks[1]])
    }

    pub fn is_full(&self) -> bool {
        self.regular >= self.max && self.extra >= self.max_extra
    }
}

impl<'a> std::iter::Sum<&'a Score> for Score {
    fn sum<I: Iterator<Item = &'a Score>>(scores: I) -> Score {
        scores.fold(Score::default(), |sum, score| Score {
            regular: &sum.regular + &score.regular,
            extra: &sum.extra + &score.extra,
            max: &sum.max + &score.max,
            max_extra: &sum.max_extra + &score.max_extra,
        })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Graded {
    pub id: String,
    pub name: Option<String>,
    pub origin: Origin,
    /// The same for students who worked together.
    pub team: String,
    /// Means nothing unless [`Graded::final_score`] gives it.
    pub score: Score,
    pub unused: Vec<Unused>,
    /// For the student too.
    pub notes: Vec<String>,
    /// For the instructor alone.
    pub flags: Vec<Flag>,
    /// With their reasons, and so for the instructor alone.
    pub overrides: Vec<String>,
    /// What was added to the problems' scores or taken off, and why.
    pub adjustments: Vec<(String, Points)>,
    pub excused: bool,
    /// It is in doubt which work counts, so nothing goes into the gradebook.
    pub withheld: bool,
    pub problems: Vec<GradedProblem>,
}

impl Graded {
    pub fn is_ungraded(&self) -> bool {
        self.problems.iter().any(|problem| problem.work.status == Status::Ungraded)
    }

    pub fn is_missing(&self) -> bool {
        self.adjustments.is_empty()
            && self.problems.iter().all(|problem| problem.work.status == Status::Missing)
    }

    pub fn final_score(&self) -> Option<&Score> {
        (!self.is_ungraded() && !self.excused).then_some(&self.score)
    }

    pub fn all_flags(&self) -> impl Iterator<Item = &Flag> {
        self.flags.iter().chain(self.problems.iter().flat_map(|problem| &problem.work.flags))
    }

    /// "Ada Quill (4021)", or only the id.
    pub fn label(&self) -> String {
        self.name.as_ref().map_or(self.id.clone(), |name| format!("{name} ({})", self.id))
    }

    /// Adds points, or takes them off down to zero: first regular ones, then extra credit.
    pub fn adjust(&mut self, why: String, points: &Points) {
        let (before, zero) = (self.score.total(), Points::default());
        let regular = &self.score.regular + points;
        if regular.is_negative() {
            self.score.extra = (&self.score.extra + &regular).max(zero.clone());
        }
        self.score.regular = regular.max(zero);
        if !points.is_zero() {
            self.adjustments.push((why, &self.score.total() - &before));
        }
    }

    pub fn status(&self) -> &'static str {
        match () {
            () if self.excused => "excused",
            () if self.is_ungraded() => "ungraded",
            () if self.is_missing() => "missing",
            () => "graded",
        }
    }
}

#[derive(Clone, Debug)]
pub struct GradedProblem {
    pub work: Work,
    pub score: Score,
    /// The groups, then the checks.
    pub parts: Vec<GradedPart>,
}

impl GradedProblem {
    pub fn final_score(&self) -> Option<&Score> {
        (self.work.status != Status::Ungraded).then_some(&self.score)
    }
}

#[derive(Clone, Debug)]
pub struct GradedPart {
    pub name: String,
    pub score: Score,
    pub evidence: Evidence,
}

/// Where a part's points come from.
#[derive(Clone, Debug)]
pub enum Evidence {
    /// These cases of the work, which has none if it never ran.
    Cases(std::ops::Range<usize>),
    Check,
}
