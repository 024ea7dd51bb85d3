//! The times that a student handed work in.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::origin::HandInTime;
use super::record::ProblemRecord;

/// Which of a student's attempts counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum AttemptRule {
    /// The latest, even if it is late.
    #[default]
    Last,
    /// The one with the highest score after any deduction for lateness.
    Best,
    /// The latest that is not late, or else the latest of those that are fewest days late.
    LastOnTime,
}

/// All the attempts of a student who made several.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Attempts {
    pub rule: AttemptRule,
    /// Oldest first.
    pub all: Vec<Attempt>,
    /// The index of the one that the record is of.
    pub counted: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attempt {
    pub time: HandInTime,
    /// It was tried, and holds nothing for any problem.
    #[serde(default)]
    pub is_empty: bool,
    /// By problem, the ids in its header.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub authors: BTreeMap<String, Vec<String>>,
    /// By problem, without the sources. They are kept only where the best attempt counts.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub results: IndexMap<String, ProblemRecord>,
}
