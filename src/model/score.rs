//! Points out of a maximum, exact until they are shown.

use std::fmt;

use crate::basics::{Points, Rounded};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub regular: Points,
    pub extra: Points,
    pub max: Points,
    pub max_extra: Points,
}

/// What a score lacks. Regular points count before extra credit.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Loss {
    pub regular: Points,
    pub extra: Points,
}

impl std::iter::Sum for Loss {
    fn sum<I: Iterator<Item = Loss>>(losses: I) -> Loss {
        losses.fold(Loss::default(), |sum, loss| Loss {
            regular: &sum.regular + &loss.regular,
            extra: &sum.extra + &loss.extra,
        })
    }
}

impl Score {
    pub fn loss(&self) -> Loss {
        Loss { regular: &self.max - &self.regular, extra: &self.max_extra - &self.extra }
    }

    /// What is left when one of its parts is taken out, maximum and all.
    pub fn without(&self, part: &Score) -> Score {
        Score {
            regular: &self.regular - &part.regular,
            extra: &self.extra - &part.extra,
            max: &self.max - &part.max,
            max_extra: &self.max_extra - &part.max_extra,
        }
    }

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

    /// Whether it is below a percentage, extra credit aside.
    pub fn is_below(&self, percent: &Points) -> bool {
        self.regular < percent.percent_of(&self.max)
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

/// "87.5 / 100".
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.max.is_zero() && !self.max_extra.is_zero() {
            write!(f, "{} / {} extra", self.rounded(), self.max_extra.round())
        } else {
            write!(f, "{} / {}", self.rounded(), self.max.round())
        }
    }
}
