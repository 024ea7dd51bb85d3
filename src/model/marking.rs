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
    /// Whether some of a check's items take points away, and none adds any.
    pub fn only_deduct<'i>(items: impl IntoIterator<Item = &'i Item>) -> bool {
        let mut counting = items.into_iter().filter(|item| !item.points.is_zero()).peekable();
        counting.peek().is_some() && counting.all(|item| item.points.is_negative())
    }

    pub fn labels(&self) -> impl Iterator<Item = &String> {
        [&self.label].into_iter().chain(&self.was)
    }

    /// Its first label, which no renaming changes.
    pub fn id(&self) -> &str {
        self.was.last().unwrap_or(&self.label)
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

/// All that is under `marks/` for one student and problem, and the form of a TOML file there.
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
    pub comments: Vec<FileComment>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clashes: Vec<Clash>,
}

/// Two people changed one thing in different ways, and nobody has chosen between them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clash {
    /// The check that has no mark until then. None for a comment on a file.
    pub check: Option<String>,
    /// It gives each version.
    pub what: String,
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

/// A comment on a place in a file that was handed in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FileComment {
    pub file: String,
    /// The first and the last, from 1.
    pub lines: (usize, usize),
    /// What `lines` counts.
    #[serde(default, skip_serializing_if = "Unit::is_line")]
    pub unit: Unit,
    pub text: String,
    /// The [fingerprint](ProblemRecord::fingerprint_of_file) of what it was written on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// The text of its lines, by which they are found again in a later version.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub quote: Vec<String>,
}

/// What the places in a file are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Unit {
    #[default]
    Line,
    Page,
    /// It has just the one, as a picture does.
    File,
}

impl Unit {
    fn is_line(&self) -> bool {
        *self == Unit::Line
    }
}

impl FileComment {
    /// Whether its place is in the work, and the work is as it was when it was written.
    pub fn is_current(&self, work: &ProblemRecord) -> bool {
        let Some(now) = work.fingerprint_of_file(&self.file) else { return false };
        let source = work.sources.iter().find(|source| source.path == self.file);
        let is_past_the_end =
            source.is_some_and(|source| source.text.lines().count() < self.lines.0);
        !is_past_the_end && self.source.as_ref().is_none_or(|then| is_same_work(then, &now))
    }

    /// "lines 3 to 5".
    pub fn place_in_words(&self) -> String {
        let unit = match self.unit {
            Unit::Line => "line",
            Unit::Page => "page",
            Unit::File => return "the whole file".to_owned(),
        };
        match self.lines {
            (first, last) if first == last => format!("{unit} {first}"),
            (first, last) => format!("{unit}s {first} to {last}"),
        }
    }

    /// The lines that it was written on, as far as they are known.
    pub fn quoted<'c>(&'c self, work: &'c ProblemRecord) -> Vec<&'c str> {
        let (first, last) = self.lines;
        match work.sources.iter().find(|source| source.path == self.file) {
            Some(source) if self.is_current(work) => {
                source.text.lines().take(last).skip(first.saturating_sub(1)).collect()
            }
            _ => self.quote.iter().map(String::as_str).collect(),
        }
    }
}

impl ProblemRecord {
    /// What has to stay the same for a comment on this file to stay in its place.
    pub fn fingerprint_of_file(&self, path: &str) -> Option<String> {
        if self.sources.iter().any(|source| source.path == path) {
            return Some(self.fingerprint_by_line());
        }
        self.files.iter().find(|file| file.path == path).map(|file| file.content.clone())
    }
}
