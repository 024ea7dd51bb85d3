//! What a person wrote on one student's work for one problem: marks, and comments on its lines.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use serde::de::{self, IntoDeserializer};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::record::{ProblemRecord, is_same_work};
use crate::basics::Points;

/// A remark that many students may get, with the points that it adds or takes off.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Item {
    pub label: String,
    #[serde(serialize_with = "Points::as_number")]
    pub points: Points,
    /// Earlier labels, which marks may still use.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub was: Vec<String>,
}

impl Item {
    pub fn labels(&self) -> impl Iterator<Item = &String> {
        [&self.label].into_iter().chain(&self.was)
    }

    pub fn is_called(&self, label: &str) -> bool {
        self.labels().any(|own| own == label)
    }
}

/// "Unclear names (-2)".
impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ({:+})", self.label, self.points.round())
    }
}

/// One file under `marks/`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Marking {
    #[serde(skip)]
    pub path: PathBuf,
    pub student: String,
    /// By the check's name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub marks: BTreeMap<String, Mark>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<LineComment>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mark {
    /// Before the items.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<StartingPoints>,
    /// By label.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub comment: String,
    /// The fingerprint of the work that it was given for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// What the check's CSV file gave when this mark was made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaces: Option<Points>,
}

impl Mark {
    /// A comment alone is no mark yet.
    pub fn is_given(&self) -> bool {
        self.points.is_some() || !self.items.is_empty()
    }
}

/// What a mark's items are added to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StartingPoints {
    /// All that the check is worth, even if that changes.
    Full,
    Given(Points),
}

impl Serialize for StartingPoints {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            StartingPoints::Full => to.serialize_str("full"),
            StartingPoints::Given(points) => points.as_number(to),
        }
    }
}

impl<'de> Deserialize<'de> for StartingPoints {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(from)?;
        if value == "full" {
            return Ok(StartingPoints::Full);
        }
        let points = Points::deserialize(value.into_deserializer());
        points
            .map(StartingPoints::Given)
            .map_err(|_| de::Error::custom("expected a number or \"full\""))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LineComment {
    pub file: String,
    /// The first and the last, from 1.
    pub lines: (usize, usize),
    pub text: String,
    /// The fingerprint of the work that it was written on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

impl LineComment {
    /// The lines that it is on, each with its number. None if the work is no longer the same.
    pub fn code_in<'w>(&self, work: &'w ProblemRecord) -> Option<Vec<(usize, &'w str)>> {
        let (first, last) = self.lines;
        let is_same = self
            .source
            .as_ref()
            .is_none_or(|source| is_same_work(source, &work.fingerprint_by_line()));
        let file = work.sources.iter().find(|source| is_same && source.path == self.file)?;
        let lines = (1..=last).zip(file.text.lines()).skip(first.saturating_sub(1));
        Some(Vec::from_iter(lines)).filter(|lines| !lines.is_empty())
    }
}
