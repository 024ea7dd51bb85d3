//! What the records of one run of `judge grade` have in common.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::attempt::AttemptRule;
use super::control::Control;
use super::course::Course;
use super::record::Unused;
use super::rubric::Rubric;

/// The version of the records.
pub const FORMAT: u32 = 2;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ClassRecord {
    pub format: u32,
    pub isolation: String,
    pub rubric: Rubric,
    pub course: Course,
    /// Everyone who handed something in, sorted.
    pub students: Vec<String>,
    /// Those of them who have a record, sorted.
    pub recorded: Vec<String>,
    pub shard: Option<Shard>,
    /// Files of the class that belong to no student.
    pub unused: Vec<Unused>,
    /// Absent from the records of earlier versions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inputs: Option<Inputs>,
    /// What has changed since the class was graded, and is not in its scores. While there is any,
    /// nothing is written for an LMS.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outdated: Vec<String>,
    /// Two for each problem, unless the records are of an earlier version.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub controls: Vec<Control>,
}

impl ClassRecord {
    /// Whether their problems are run alike, as far as their records can tell.
    pub fn has_runs_of(&self, other: &ClassRecord) -> bool {
        let inputs = self.inputs.as_ref().zip(other.inputs.as_ref());
        let by_inputs = inputs.is_none_or(|(own, others)| own.runs == others.runs);
        let mut pairs = self.rubric.problems.iter().zip(&other.rubric.problems);
        pairs.all(|(own, others)| own.has_runs_of(others).unwrap_or(by_inputs))
            && inputs.is_none_or(|(own, others)| own.other_data(&others.exposed).next().is_none())
    }

    pub fn is_scored_like(&self, other: &ClassRecord) -> bool {
        let mut pairs = self.rubric.problems.iter().zip(&other.rubric.problems);
        pairs.all(|(own, others)| own.is_scored_like(others))
    }
}

/// What a class was graded from. Paths within the config's folder are relative to it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Inputs {
    pub submissions: String,
    pub gradebook: Option<String>,
    pub column: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roster: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub at_due: bool,
    pub attempts: AttemptRule,
    /// By submission, a hash of the commit and the time that the roster gives, if it gives either.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub claims: BTreeMap<String, String>,
    /// Only if it was named, and is not the usual file.
    pub overrides: Option<String>,
    pub past: Vec<String>,
    /// By problem, a hash of the config's keys that decide its runs.
    pub run_settings: BTreeMap<String, String>,
    /// A hash of those keys, of the cases, and of the staff's programs.
    pub runs: String,
    /// For each problem whose time limit is derived, a hash of all that it and the runs follow from.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub derived: BTreeMap<String, String>,
    /// By each path under a language's `expose`, a hash of what was there.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub exposed: BTreeMap<String, String>,
    /// A hash of the roster's file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roster_fingerprint: Option<String>,
    /// The way from the results folder to the config.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub config: Option<String>,
}

impl Inputs {
    /// The exposed paths that have another hash in `now`. One that either lacks is not among them.
    pub fn other_data<'n>(
        &self,
        now: &'n BTreeMap<String, String>,
    ) -> impl Iterator<Item = &'n String> {
        let changed =
            now.iter().filter(|(path, now)| self.exposed.get(*path).is_some_and(|it| it != *now));
        changed.map(|(path, _)| path)
    }
}

/// One part of a class, from 1.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Shard {
    pub part: usize,
    pub of: usize,
}

impl Shard {
    /// The class is cut into runs of even length, in the order of its ids. A student who joins or
    /// leaves then moves at most one other across each cut.
    pub fn holds(self, index: usize, class_size: usize) -> bool {
        index as u128 * self.of as u128 / class_size as u128 + 1 == self.part as u128
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.part, self.of)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts(class_size: usize, of: usize) -> Vec<usize> {
        let holder = |index| {
            let holds = |&part: &usize| Shard { part, of }.holds(index, class_size);
            let holders: Vec<usize> = (1..=of).filter(holds).collect();
            assert_eq!(holders.len(), 1);
            holders[0]
        };
        (0..class_size).map(holder).collect()
    }

    #[test]
    fn shards_are_even_and_a_late_student_moves_few_others() {
        for (class_size, of) in (1..40).flat_map(|size| (1..9).map(move |of| (size, of))) {
            let before = parts(class_size, of);
            for part in 1..=of {
                let size = before.iter().filter(|&&holder| holder == part).count();
                assert!((class_size / of..=class_size.div_ceil(of)).contains(&size));
            }
            for late in 0..=class_size {
                let mut after = parts(class_size + 1, of);
                after.remove(late);
                assert!(before.iter().zip(after).filter(|(a, b)| *a != b).count() < of);
            }
        }
    }
}
