//! Test frameworks as data: what each needs, and which of a student's files would get in its way.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::advice;
use super::versions::Unfit;
use crate::basics::{Fault, Millis, Size};

/// Before a language's id it stands for that language's tool, and before a program's name for its path.
pub const TOOL_MARK: char = '@';

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Framework {
    Pytest,
    Unittest,
    Doctest,
    Junit,
    Googletest,
    Catch2,
    Cargo,
    Jest,
    Node,
    Go,
    Nbgrader,
    Otter,
    Vitest,
    Unity,
    Testthat,
    Rackunit,
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Needs {
    pub name: String,
    /// The programs that its commands start.
    pub programs: Vec<String>,
    /// Build tools that can fetch it.
    pub tools: Vec<String>,
    pub install: String,
    /// Versions that cannot work, where its driver asks for one.
    pub unfit: Vec<Unfit>,
    /// The packages that a Gradescope autograder installs for it.
    pub apt: Vec<String>,
    pub pip: Vec<String>,
    /// What it may take beyond a test's limits: time outside any test, and memory.
    pub start_time: Millis,
    pub extra_memory: Size,
    /// Globs of a student's files that could take the place of the staff's or of its own.
    pub left_out: Vec<String>,
    pub left_out_unless_required: Vec<String>,
}

impl Framework {
    pub const ALL: [Framework; 16] = {
        use Framework::*;
        [
            Pytest, Unittest, Doctest, Junit, Googletest, Catch2, Unity, Cargo, Jest, Vitest, Node,
            Go, Testthat, Rackunit, Nbgrader, Otter,
        ]
    };

    pub fn is_of_notebooks(self) -> bool {
        matches!(self, Framework::Nbgrader | Framework::Otter)
    }

    pub fn needs(self) -> &'static Needs {
        static TABLE: LazyLock<HashMap<Framework, Needs>> = LazyLock::new(|| {
            toml::from_str(include_str!("frameworks.toml")).expect("the table is valid")
        });
        &TABLE[&self]
    }
}

impl Needs {
    pub fn not_installed(&self, why: String) -> Fault {
        let advice = advice::with_command(&self.install, &self.name);
        Fault::NotInstalled { language: self.name.clone(), why, advice }
    }
}
