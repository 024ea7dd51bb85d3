//! All that scoring and reports need to know of an assignment.

use serde::{Deserialize, Serialize};

use super::tree::Tree;
use crate::basics::{Points, StaffOnly, fingerprint};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Rubric {
    pub title: String,
    pub problems: Vec<ProblemRubric>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ProblemRubric {
    pub name: String,
    /// A hash of all that decides this problem's runs.
    pub fingerprint: String,
    /// The groups, then the checks.
    pub parts: Vec<PartRubric>,
    /// If there is one, it gives the score of the cases, and the groups only show its parts.
    pub tree: Option<Tree>,
}

/// A group or a check, as far as points go.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    pub name: String,
    pub points: Points,
    pub extra_credit: bool,
    /// Groups and checks that have to pass first.
    pub requires: Vec<String>,
    /// For a student who loses points here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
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
pub struct PartRubric {
    pub part: Part,
    pub basis: Basis,
}

/// What a part's points rest on.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    Cases(GroupRubric),
    /// A rule that is met or not.
    Rule,
    /// What a person gives.
    Mark,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupRubric {
    pub scoring: Scoring,
    pub visible: bool,
    /// A pattern that every line of the goldens matches, to suggest for `forgive.other_lines`.
    pub line_pattern: Option<String>,
    /// Set if its cases are mutants: how many the student's tests have to catch for all the points.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mutants_needed: Option<usize>,
    pub cases: Vec<CaseRubric>,
}

/// A case, with excerpts of its files.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CaseRubric {
    pub name: String,
    pub input: StaffOnly<String>,
    pub golden: StaffOnly<String>,
    /// Why it counts as passed for everyone. Students read this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waiver: Option<String>,
    /// Its share of the group's points beside the other cases', if not 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weight: Option<Points>,
    /// A hidden test's name may hold its input, so students see this instead, whatever its group.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub alias: Option<String>,
    /// For a student who misses this mutant, and none before it that has a hint.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<StaffOnly<String>>,
}

impl Rubric {
    /// The maximum score, without extra credit.
    pub fn max(&self) -> Points {
        self.problems.iter().map(ProblemRubric::max).sum()
    }

    pub fn problem_names(&self) -> Vec<&str> {
        self.problems.iter().map(|problem| &*problem.name).collect()
    }
}

impl ProblemRubric {
    /// A fingerprint that starts so is the same in every version of `judge`. Any other can only be
    /// held against one from its own version.
    pub const LASTING: &str = "lasting-";

    /// Whether their runs are made alike, if their fingerprints can tell.
    pub fn has_runs_of(&self, other: &ProblemRubric) -> Option<bool> {
        let [own, others] = [self, other].map(|one| one.fingerprint.starts_with(Self::LASTING));
        (own == others).then(|| self.fingerprint == other.fingerprint)
    }

    /// Whether the same runs would get the same points and words under both.
    pub fn is_scored_like(&self, other: &ProblemRubric) -> bool {
        fingerprint(&(&self.parts, &self.tree)) == fingerprint(&(&other.parts, &other.tree))
    }

    pub fn max(&self) -> Points {
        let own = self.parts.iter().filter(|one| self.tree.is_none() || one.group().is_none());
        let regular = own.map(|rubric| &rubric.part).filter(|part| !part.extra_credit);
        let of_tree = self.tree.iter().map(|tree| tree.max.clone());
        regular.map(|part| part.points.clone()).chain(of_tree).sum()
    }

    pub fn cases(&self) -> impl Iterator<Item = &CaseRubric> {
        self.parts.iter().flat_map(PartRubric::cases)
    }
}

impl PartRubric {
    pub fn name(&self) -> &str {
        &self.part.name
    }

    pub fn group(&self) -> Option<&GroupRubric> {
        if let Basis::Cases(group) = &self.basis { Some(group) } else { None }
    }

    pub fn cases(&self) -> &[CaseRubric] {
        self.group().map_or(&[], |group| &group.cases)
    }
}

/// A difference from the golden that a group may forgive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Slip {
    Prompts,
    Case,
    Spacing,
    Order,
    OtherLines,
    /// A crash or an exit code, after output that is right.
    Ending,
}

impl Slip {
    pub const ALL: [Slip; 6] =
        [Slip::Prompts, Slip::Case, Slip::Spacing, Slip::Order, Slip::OtherLines, Slip::Ending];

    /// Its key under `forgive`.
    pub fn key(self) -> &'static str {
        match self {
            Slip::Prompts => "prompts",
            Slip::Case => "case",
            Slip::Spacing => "spacing",
            Slip::Order => "order",
            Slip::OtherLines => "other_lines",
            Slip::Ending => "ending",
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Slip::Prompts => "prompt text",
            Slip::Case => "upper and lower case",
            Slip::Spacing => "spacing",
            Slip::Order => "the order of lines",
            Slip::OtherLines => "extra lines",
            Slip::Ending => "a bad ending after the right output",
        }
    }
}
