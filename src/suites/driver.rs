//! What `judge` has to know of a framework to run it.

use std::collections::HashMap;

use super::events;
use super::reading::Reading;
use super::workspace::{Made, Workspace};
use crate::basics::Fault;
use crate::files::File;
use crate::sandbox::Outcome;
use crate::settings::Test;
use crate::toolchain::{Call, Sources};

/// One program that runs some of a suite's tests.
#[derive(Clone)]
pub struct Runnable {
    /// The test files that are in it.
    pub files: Vec<String>,
    pub call: Call,
}

#[derive(Clone, Default)]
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
    /// Of tests in C or C++, to link with other work.
    pub objects: TestObjects,
}

#[derive(Clone, Default)]
pub struct TestObjects {
    /// By the path of their file of tests.
    pub of_tests: Vec<(String, Vec<File>)>,
    /// The framework's, and any with a `main`. They are always linked.
    pub fixed: Vec<File>,
    /// They are linked where they are needed.
    pub of_helpers: Vec<File>,
}

/// Work that is to take the place of what some tests were built with.
#[derive(Clone, Copy)]
pub struct OtherWork<'w> {
    pub before: &'w Sources,
    /// What [`TestDriver::build_alone`] makes of the work as it was before, and as it is now.
    pub old: &'w [File],
    pub new: &'w [File],
}

impl OtherWork<'_> {
    /// Each file of the work that is not as it was, with what it was.
    pub fn changes<'s>(
        &'s self,
        now: &'s Sources,
    ) -> impl Iterator<Item = (&'s File, Option<&'s File>)> {
        let old = |file: &File| self.before.files.iter().find(|old| old.path == file.path);
        now.files.iter().map(move |file| (file, old(file))).filter(|(file, old)| *old != Some(file))
    }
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

    /// Whether a file is part of the framework, where the staff provide that as sources.
    fn is_its_own(&self, _path: &str) -> bool {
        false
    }

    /// Builds the work without any test. It makes nothing unless [`TestDriver::with_other_work`] has
    /// a use for that.
    fn build_alone(&self, workspace: &Workspace) -> Result<Made, Fault> {
        let Sources { language, plan, .. } = &workspace.program.sources;
        let scripts = workspace.program.sources.work().filter(|it| language.reads(it.extension()));
        for script in scripts.filter(|_| !plan.is_by_commands()) {
            let alone = Sources::new(language.clone(), vec![script.clone()]);
            if let Some(complaint) = workspace.program.beside(&alone).build()?.complaint() {
                return Ok(Err(complaint.to_owned()));
            }
        }
        Ok(Ok(Vec::new()))
    }

    /// The tests as they were `built`, with the workspace's work in place of the earlier one. None
    /// unless that is sure to give what compiling them again would.
    fn with_other_work(
        &self,
        _: &Workspace,
        _built: &Built,
        _: OtherWork,
    ) -> Result<Option<Built>, Fault> {
        Ok(None)
    }

    /// Makes a runnable's call run these tests, or with none, all that it has.
    fn select(&self, workspace: &Workspace, _: &Runnable, tests: &[&Test], call: &mut Call) {
        call.outside.push(events::plan(&workspace.secret, tests));
    }

    /// Where a function makes a test of each row of a table: the file's text, changed so that only
    /// the row with this `id` is passed over. The function's body opens just before the place `body`.
    fn without_row(&self, _file: &File, _body: usize, _id: &str) -> Option<String> {
        None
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
