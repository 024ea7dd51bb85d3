//! Python's doctest, with the staff's docstrings and the student's code.

use std::collections::BTreeMap;

use serde_json::json;

use super::python::Python;
use crate::basics::Fault;
use crate::settings::Test;
use crate::suites::docstrings::{ENDING, holds_doctests};
use crate::suites::driver::{Built, Runnable, TestDriver};
use crate::suites::workspace::{Workspace, harness};
use crate::syntax::notebook::script_path;
use crate::toolchain::Call;

/// The name and the text of what runs the examples of one doctest.
pub const EXAMPLES: (&str, &str) =
    ("judge_examples.py", include_str!("../harness/judge_examples.py"));

pub struct Doctest;

impl TestDriver for Doctest {
    fn find(&self, workspace: &Workspace) -> Result<String, Fault> {
        Python::Unittest.find(workspace)
    }

    fn build(&self, workspace: &Workspace) -> Result<Built, Fault> {
        let tests = workspace.files.iter().filter(|file| holds_doctests(file));
        let files = Vec::from_iter(tests.map(|file| file.path.clone()));
        let modules = files.iter().filter_map(|file| Some((file, module_for(workspace, file)?)));
        let setup = json!({ "modules": BTreeMap::from_iter(modules) });
        let mut call = super::python::call(workspace, "judge_doctest.py", &files, setup);
        call.outside.extend([
            harness(EXAMPLES.0, EXAMPLES.1),
            harness("judge_doctest.py", include_str!("../harness/judge_doctest.py")),
        ]);
        call.warm = Python::Unittest.preloads(workspace, &[]);
        Ok(Built::one(files, call))
    }

    fn select(&self, workspace: &Workspace, runnable: &Runnable, tests: &[&Test], call: &mut Call) {
        Python::Unittest.select(workspace, runnable, tests, call);
    }
}

/// The student's file whose path ends most like that of the staff's copy, or else their main file.
/// None for a text file, which imports what it needs.
fn module_for(workspace: &Workspace, docstrings: &str) -> Option<String> {
    let of_staff = format!("{}.py", docstrings.strip_suffix(ENDING)?);
    let likeness = |path: &String| {
        path.rsplit('/').zip(of_staff.rsplit('/')).take_while(|(own, other)| own == other).count()
    };
    let own = workspace.own_files().map(|file| &file.path);
    let paths = own.chain(&workspace.project().required).map(|path| script_path(path));
    // A required file wins over a stray copy.
    let best = paths.filter(|path| likeness(path) > 0).max_by_key(|path| {
        (workspace.project().required.iter().any(|it| script_path(it) == *path), likeness(path))
    });
    best.or_else(|| Some(script_path(&workspace.program.sources.files.first()?.path)))
}
