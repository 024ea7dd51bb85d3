//! Slip days: the free late days that each student has for the term.

use std::collections::BTreeMap;
use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SlipRule {
    pub total: u64,
    /// On one assignment.
    pub most: u64,
    /// The results of earlier assignments, from the config's folder.
    pub earlier: Vec<String>,
}

impl SlipRule {
    /// How many go on work that is so late, for a student who has already `spent` some.
    pub fn used(&self, days_late: u64, spent: Days) -> Days {
        let after = |spent| days_late.min(self.most).min(self.total.saturating_sub(spent));
        Days { least: after(spent.most), most: after(spent.least) }
    }
}

/// A number of days. It has two bounds, since a student cannot always be found in earlier results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Days {
    pub least: u64,
    pub most: u64,
}

impl Days {
    pub fn is_known(self) -> bool {
        self.least == self.most
    }
}

impl std::iter::Sum for Days {
    fn sum<I: Iterator<Item = Days>>(all: I) -> Days {
        all.fold(Days::default(), |sum, days| Days {
            least: sum.least.saturating_add(days.least),
            most: sum.most.saturating_add(days.most),
        })
    }
}

/// "2", or "0 to 2".
impl fmt::Display for Days {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_known() {
            write!(f, "{}", self.most)
        } else {
            write!(f, "{} to {}", self.least, self.most)
        }
    }
}

/// One student's days by earlier assignment, leaving out those that took none.
pub type Spending = BTreeMap<String, Days>;

/// What the earlier results said when a class was last scored. It is worked out afresh each time.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SlipHistory {
    /// One for each of [`SlipRule::earlier`].
    pub earlier: Vec<AssignmentName>,
    /// By the person's id or, for someone who is on no roster, by their submission's.
    pub spent: BTreeMap<String, Spending>,
}

/// What an assignment is known by, wherever its results lie.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AssignmentName {
    pub title: String,
    pub due: Option<Timestamp>,
}

/// One student's slip days on this assignment.
#[derive(Clone, Debug)]
pub struct SlipUse {
    /// Of their latest problem, or 0 if they are excused.
    pub days_late: u64,
    /// Where it is in doubt, the student has the benefit, and the score is held.
    pub used: u64,
    pub left: Days,
    pub before: Spending,
}

/// What later assignments read of one student.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LateDays {
    pub id: String,
    pub traits: Traits,
    pub late: u64,
    pub used: u64,
}

/// All that tells a student from one assignment to the next. Under blind marking there is nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Traits {
    pub name: String,
    /// Logins, SIS ids and email addresses, or else the name of their folder, in lower case.
    pub keys: Vec<String>,
    pub number: Option<UserNumber>,
}

/// A number that an LMS has for a person in every assignment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UserNumber {
    pub system: String,
    pub number: String,
}
