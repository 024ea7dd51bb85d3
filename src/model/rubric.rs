//! All that scoring and reports need to know of an assignment.

use serde::{Deserialize, Serialize};

use crate::units::Points;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Rubric {
    pub title: String,
    pub problems: Vec<ProblemRubric>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ProblemRubric {
    pub name: String,
    /// A hash of everything that decides how this problem is graded.
    pub fingerprint: String,
    pub groups: Vec<GroupRubric>,
    pub checks: Vec<Part>,
    /// If there is one, it gives the score, and the groups only show its parts.
    pub tree: Option<super::Tree>,
}

/// A group or a check, as far as points go.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Part {
    pub name: String,
    pub points: Points,
    pub extra_credit: bool,
    /// Groups and checks that have to pass first.
    pub requires: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Scoring {
    /// The cases share the points equally.
    #[default]
    PerCase,
    /// The group earns what its worst case earns.
    AllOrNothing,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupRubric {
    pub part: Part,
    pub scoring: Scoring,
    pub visible: bool,
    /// A pattern that every line of the goldens matches, to suggest for `forgive.other_lines`.
    pub line_pattern: Option<String>,
    pub cases: Vec<CaseRubric>,
}

/// A case, with excerpts of its files.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseRubric {
    pub name: String,
    pub input: String,
    pub golden: String,
}

impl Rubric {
    /// The maximum score, without extra credit.
    pub fn max(&self) -> Points {
        let of_problem = |problem: &ProblemRubric| {
            let parts = problem.groups.iter().map(|group| &group.part).chain(&problem.checks);
            let regular = parts.filter(|part| !part.extra_credit).map(|part| part.points.clone());
            problem.tree.as_ref().map_or_else(|| regular.sum(), |tree| tree.max.clone())
        };
        self.problems.iter().map(of_problem).sum()
    }
}

impl ProblemRubric {
    pub fn cases(&self) -> impl Iterator<Item = (&GroupRubric, &CaseRubric)> {
        self.groups.iter().flat_map(|group| group.cases.iter().map(move |case| (group, case)))
    }
}

/// A difference from the golden that a group may forgive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Slip {
    Prompts,
    Case,
    Spacing,
    Order,
    OtherLines,
}

impl Slip {
    /// Its key under `forgive`.
    pub fn key(self) -> &'static str {
        match self {
            Slip::Prompts => "prompts",
            Slip::Case => "case",
            Slip::Spacing => "spacing",
            Slip::Order => "order",
            Slip::OtherLines => "other_lines",
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Slip::Prompts => "prompt text",
            Slip::Case => "upper and lower case",
            Slip::Spacing => "spacing",
            Slip::Order => "the order of lines",
            Slip::OtherLines => "extra lines",
        }
    }
}
