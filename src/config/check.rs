//! Checks on the source, as the config states them.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;
use crate::model::Part;

#[derive(Debug, Serialize)]
pub struct Check {
    pub part: Part,
    pub rule: Rule,
    /// Submissions in other languages skip it.
    pub languages: Option<Vec<String>>,
    #[serde(skip)]
    pub named_at: Diagnostic,
}

#[derive(Debug, Serialize)]
pub enum Rule {
    FileName(String),
    Header(HeaderRule),
    Signatures(Vec<Signature>),
    LineRuns(LineRuns),
    /// Commands, of which the first that is installed is used.
    Linter(Vec<Vec<String>>),
    Marked(#[serde(skip)] PathBuf),
}

/// The `Label: value` lines of the opening comment.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct HeaderRule {
    /// Labels that need a value.
    pub fields: Vec<String>,
    /// Labels that a pair fills in and someone working alone does not.
    #[serde(default)]
    pub partner_fields: Vec<String>,
    /// The labels whose values are the authors' logins or SIS ids.
    #[serde(default)]
    pub ids: Vec<String>,
    /// Fail a header whose partner lines were left blank and not removed.
    #[serde(default)]
    pub remove_unused: bool,
}

/// Bounds on how often the hottest line of a Python program runs.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct LineRuns {
    /// The input to count on.
    pub input: String,
    /// No line may run more often than this.
    pub at_most: u64,
    /// Some line has to run more often than this.
    #[serde(default)]
    pub over: u64,
}

#[derive(Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<String>,
}

impl Signature {
    pub fn parse(text: &str) -> Option<Signature> {
        let (name, rest) = text
            .trim()
            .trim_start_matches("def ")
            .trim_end_matches(':')
            .strip_suffix(')')?
            .split_once('(')?;
        let name_only = |parameter: &str| {
            parameter.split([':', '=']).next().unwrap_or_default().trim().to_owned()
        };
        let parameters =
            rest.split(',').map(name_only).filter(|name| !matches!(&**name, "" | "/" | "*"));
        Some(Signature { name: name.trim().to_owned(), parameters: parameters.collect() })
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}({})", self.name, self.parameters.join(", "))
    }
}
