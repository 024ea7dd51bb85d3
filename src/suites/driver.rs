//! What `judge` has to know of a framework to run it.

use std::collections::HashMap;

use super::events;
use super::reading::Reading;
use super::workspace::Workspace;
use crate::basics::Fault;
use crate::sandbox::Outcome;
use crate::settings::Test;
use crate::toolchain::Call;

/// One program that runs some of a suite's tests.
pub struct Runnable {
    /// The test files that are in it.
    pub files: Vec<String>,
    pub call: Call,
}

#[derive(Default)]
pub struct Built {
    pub runnables: Vec<Runnable>,
    /// Each test file that does not compile, and the compiler's complaint.
    pub unbuilt: Vec<(String, String)>,
    /// By id, each test that does not compile though its file does without it, and the complaint.
    pub lost: HashMap<String, String>,
    /// The first complaint that anything was taken out of the tests for.
    pub why_mended: Option<String>,
    /// From a build of the submission alone, so it quotes no hidden test.
    pub own_complaint: Option<String>,
}

impl Built {
    pub fn one(files: Vec<String>, call: Call) -> Built {
        Built { runnables: vec![Runnable { files, call }], ..Built::default() }
    }
}

/// The defaults are for a framework with a harness that prints [`events`].
pub trait TestDriver {
    /// Sees that the framework is there, without any submission. Returns what was found.
    fn find(&self, workspace: &Workspace) -> Result<String, Fault>;

    fn build(&self, workspace: &Workspace) -> Result<Built, Fault>;

    /// Makes a runnable's call run these tests, or with none, all that it has.
    fn select(&self, workspace: &Workspace, _: &Runnable, tests: &[&Test], call: &mut Call) {
        call.outside.push(events::plan(&workspace.secret, tests));
    }

    /// What in its output begins a test, and what ends one. With none, it can only be run whole.
    fn marks(&self, workspace: &Workspace) -> Option<[Vec<String>; 2]> {
        Some(events::marks(&workspace.secret))
    }

    /// `stdout` is the outcome's, with paths given from the root.
    fn read(&self, workspace: &Workspace, _: &Runnable, stdout: &str, _: &Outcome) -> Reading {
        events::read(stdout, &workspace.secret)
    }

    /// The framework's own command for one test, or nothing if that depends on how it is built.
    fn command_for(&self, _: &Workspace, _: &Test) -> Vec<String> {
        Vec::new()
    }
}

pub fn words<const N: usize>(words: [&str; N]) -> Vec<String> {
    words.map(String::from).into()
}
