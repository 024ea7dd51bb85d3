//! Frameworks that take no more than one script of ours, which is given the files of tests.

use regex::Regex;

use crate::basics::Fault;
use crate::files::File;
use crate::settings::Test;
use crate::suites::driver::{Built, TestDriver};
use crate::suites::workspace::{Workspace, harness};

pub struct Scripted {
    /// The id of its language.
    language: &'static str,
    /// The interpreter, with its flags.
    start: &'static [&'static str],
    /// The name and the text of the harness. It finds the student's files listed in `judge/own`.
    script: (&'static str, &'static str),
    /// The interpreter's arguments that print the framework's name and version.
    version: &'static [&'static str],
    /// Matches a source that has tests, rather than only their helpers.
    has_tests: &'static str,
    /// The framework's own command for a `{file}`.
    command: &'static [&'static str],
}

pub const TESTTHAT: Scripted = Scripted {
    language: "r",
    start: &["@r", "--vanilla"],
    script: ("judge_testthat.R", include_str!("../harness/judge_testthat.R")),
    version: &["-e", "cat('testthat', format(packageVersion('testthat')))"],
    has_tests: r"(?m)^[^#\n]*\b(test_that|describe)\s*\(",
    command: &["Rscript", "-e", "testthat::test_file(\"{file}\")"],
};

pub const RACKUNIT: Scripted = Scripted {
    language: "racket",
    start: &["@racket"],
    script: ("judge_rackunit.rkt", include_str!("../harness/judge_rackunit.rkt")),
    version: &["-l", "racket/base", "-l", "rackunit", "-e", r#"(printf "RackUnit ~a" (version))"#],
    has_tests: r"(?m)^[^;\n]*[(\[](check|test)[-\s/]|\(run-tests\s",
    command: &["raco", "test", "{file}"],
};

impl TestDriver for Scripted {
    fn find(&self, workspace: &Workspace) -> Result<String, Fault> {
        workspace.ask(workspace.call(&[self.start, self.version].concat()))
    }

    fn build(&self, workspace: &Workspace) -> Result<Built, Fault> {
        let is_source = |file: &&File| workspace.language(self.language).reads(file.extension());
        let has_tests = Regex::new(self.has_tests).expect("the pattern is valid");
        let mut files = Vec::new();
        for file in workspace.files.iter().filter(is_source) {
            if has_tests.is_match(&file.text()) {
                files.push(file.path.clone());
            }
        }
        let own = workspace.own_files().filter(is_source).map(|file| format!("{}\n", file.path));
        let (name, text) = self.script;
        let mut call = workspace.call(self.start).with_args([format!("{{case}}/judge/{name}")]);
        call.outside = vec![harness(name, text), harness("own", &String::from_iter(own))];
        Ok(Built::one(files.clone(), call.with_args(files)))
    }

    fn command_for(&self, _: &Workspace, test: &Test) -> Vec<String> {
        self.command.iter().map(|word| word.replace("{file}", &test.file)).collect()
    }
}
