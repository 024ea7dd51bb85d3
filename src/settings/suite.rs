//! A group whose cases are the tests of a framework.

use regex::{Captures, Regex, regex};
use serde::{Deserialize, Serialize};

use super::framework::Framework;
use crate::basics::{Diagnostic, Points};
use crate::files::File;

#[derive(Clone, Debug, Default)]
pub struct Suite {
    /// With none, `command` runs the tests.
    pub framework: Option<Framework>,
    pub command: Vec<String>,
    /// A command like that for one test, or nothing.
    pub run_one: Vec<String>,
    /// The JUnit XML that the command writes. With none, it prints TAP.
    pub report: Option<String>,
    /// By their paths from the root.
    pub files: Vec<File>,
    /// All of its tests, once their list is read.
    pub tests: Vec<Test>,
    /// The group's own `visible`.
    pub stated_visible: Option<bool>,
    /// These are copied to their cases once those are read.
    pub weights: Vec<Weight>,
    /// The weights are points, and a test that is given none is worth nothing.
    pub own_points: bool,
    /// If there are any, the tests that none of them picks are no cases.
    pub only: Vec<Pick>,
    /// A student wrote it, and it is run on the staff's code.
    pub is_a_students: bool,
    pub named_at: Diagnostic,
}

/// A pattern for the ids of some tests.
#[derive(Clone, Debug)]
pub struct Pick {
    pub pattern: Regex,
    pub named_at: Diagnostic,
}

#[derive(Clone, Debug)]
pub struct Weight {
    pub pattern: Regex,
    pub weight: Points,
    pub named_at: Diagnostic,
}

/// A test as the reference's run showed it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Test {
    pub id: String,
    /// The file and the class that it stands or falls with.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub file: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub class: String,
    /// How its framework is asked for it, if not by its id. For `run_one`, its number and its name.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub selector: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// What its decorators say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub visible: Option<bool>,
}

impl Test {
    /// The id, without the parameters that one function is called with.
    pub fn without_parameters(&self) -> &str {
        self.id.split_once('[').filter(|_| self.id.ends_with(']')).map_or(&self.id, |(id, _)| id)
    }
}

impl Suite {
    /// Its tests run between a notebook's cells, and are known from its sheets.
    pub fn is_of_notebooks(&self) -> bool {
        self.framework.is_some_and(Framework::is_of_notebooks)
    }

    /// It is being listed on the reference, with which it has to build as it is.
    pub fn has_to_build_whole(&self) -> bool {
        self.tests.is_empty() && !self.is_a_students
    }

    /// `run_one`, with its placeholders filled in.
    pub fn command_for_one(&self, test: &Test) -> Vec<String> {
        let (number, name) = test.selector.split_once(' ').unwrap_or_default();
        let fill = |found: &Captures| match &found[1] {
            "test" => name.to_owned(),
            "pattern" => regex!(r"[\\^$.*+?()\[\]{}|]").replace_all(name, r"\$0").into_owned(),
            "classname" => test.class.clone(),
            _ => number.to_owned(),
        };
        let mark = regex!(r"\{(test|pattern|classname|number)\}");
        self.run_one.iter().map(|word| mark.replace_all(word, &fill).into_owned()).collect()
    }

    /// A decorator decides, unless the config hides the whole group.
    pub fn shows(&self, test: &Test, group: &str) -> bool {
        let usual = self.stated_visible.unwrap_or(group == "sample");
        self.stated_visible != Some(false) && test.visible.unwrap_or(usual)
    }
}
