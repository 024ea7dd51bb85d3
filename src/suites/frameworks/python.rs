//! pytest and unittest.

use serde_json::{Value, json};

use crate::basics::{Fault, text};
use crate::files::{File, base_name, folder_of};
use crate::model::Source;
use crate::sandbox::Level;
use crate::settings::{Shortcut, Test};
use crate::suites::driver::{Built, Runnable, TestDriver, words};
use crate::suites::events;
use crate::suites::workspace::{Workspace, harness};
use crate::syntax::notebook;
use crate::toolchain::{Call, IPYTHON, Preloads, heavy_imports};

/// pytest's settings files, in the order that it reads them, each with what makes it one.
const SETTINGS: [(&str, &str); 6] = [
    ("pytest.toml", ""),
    ("pytest.ini", ""),
    (".pytest.ini", ""),
    ("pyproject.toml", "[tool.pytest"),
    ("tox.ini", "[pytest]"),
    ("setup.cfg", "[tool:pytest]"),
];

/// What both harnesses import, and pytest's besides, before the submission is within reach.
const HARNESS_IMPORTS: &str = "inspect json traceback typing unittest";
const PYTEST_IMPORTS: &str = "pytest pdb difflib doctest faulthandler";

#[derive(PartialEq)]
pub enum Python {
    Pytest,
    Unittest,
}

impl Python {
    /// None if the tests may not be forked from a started interpreter.
    pub fn preloads(&self, workspace: &Workspace, tests: &[String]) -> Option<Preloads> {
        let python = workspace.language("python3");
        let is_full = workspace.services.toolchains.sandbox.level() == Level::Full;
        if !is_full || python.warm != Some(true) || !python.takes(Shortcut::Tests) {
            return None;
        }
        let files: Vec<File> =
            workspace.own_files().chain(workspace.staff_files()).cloned().collect();
        // Such a file runs before the tests do.
        let is_earlier = |File { path, bytes }: &File| {
            matches!(base_name(path), "conftest.py" | "__init__.py") && !bytes.is_empty()
        };
        let first = tests.first().filter(|_| !files.iter().any(is_earlier));
        let framework = if *self == Python::Pytest { PYTEST_IMPORTS } else { "" };
        let shell = if workspace.program.sources.has_notebook() { IPYTHON } else { "" };
        let of_harness =
            [HARNESS_IMPORTS, framework, shell].into_iter().flat_map(str::split_whitespace);
        // Without these, nothing that pytest does before it collects depends on the run's files.
        let is_plain = settings_file(workspace, tests).is_none()
            && files.iter().all(|file| base_name(&file.path) != "conftest.py");
        Some(Preloads {
            is_forked_late: *self == Python::Pytest && is_plain,
            of_harness: of_harness.map(String::from).collect(),
            of_program: first.map(|file| heavy_imports(python, &files, file)).unwrap_or_default(),
        })
    }
}

impl TestDriver for Python {
    fn find(&self, workspace: &Workspace) -> Result<String, Fault> {
        let python = |code: &str| workspace.call(&["@python3", "-c"]).with_args([code]);
        let is_graded =
            |test: &Source| workspace.words("python3", &test.text).contains(&"gradescope_utils");
        if workspace.sources(&["py"]).iter().any(is_graded)
            && workspace.shared(python("import gradescope_utils"))?.1.is_some()
        {
            return Err(Fault::NotInstalled {
                language: "gradescope-utils".to_owned(),
                why: "the tests import it".to_owned(),
                advice: "python3 -m pip install gradescope-utils".to_owned(),
            });
        }
        workspace.ask(python(match self {
            Python::Pytest => "import pytest; print('pytest', pytest.__version__)",
            Python::Unittest => {
                "import platform, unittest; print('Python', platform.python_version())"
            }
        }))
    }

    fn build(&self, workspace: &Workspace) -> Result<Built, Fault> {
        let mut tests = workspace.sources(&["py"]);
        tests.retain(|test| holds_tests(workspace, test));
        let files: Vec<String> = tests.into_iter().map(|test| test.path).collect();
        let (script, text) = match self {
            Python::Pytest => ("judge_pytest.py", include_str!("../harness/judge_pytest.py")),
            Python::Unittest => ("judge_unittest.py", include_str!("../harness/judge_unittest.py")),
        };
        let setup = json!({ "settings": settings_file(workspace, &files) });
        let mut call = call(workspace, script, &files, setup);
        call.outside.extend([
            harness(script, text),
            harness("pytest.ini", ""),
            harness("judge_lacking.py", include_str!("../harness/judge_lacking.py")),
        ]);
        call.warm = self.preloads(workspace, &files);
        Ok(Built::one(files, call))
    }

    /// Each test's selector is its file, so that no other file is loaded.
    fn select(&self, workspace: &Workspace, _: &Runnable, tests: &[&Test], call: &mut Call) {
        let with_file = |test: &&Test| Test { selector: test.file.clone(), ..(*test).clone() };
        let tests: Vec<Test> = tests.iter().map(with_file).collect();
        call.outside.push(events::plan(&workspace.secret, &Vec::from_iter(&tests)));
    }

    fn command_for(&self, _: &Workspace, test: &Test) -> Vec<String> {
        let module = if *self == Python::Pytest { "pytest" } else { "unittest" };
        words(["python3", "-m", module, &test.id])
    }
}

/// Starts the harness `script` on these files of tests, with what all of Python's harnesses share.
/// `setup` is an object of what else it is told.
pub fn call(workspace: &Workspace, script: &str, files: &[String], mut setup: Value) -> Call {
    let required = &workspace.project().required;
    setup["files"] = files.into();
    setup["own"] = workspace.own_files().map(|file| notebook::script_path(&file.path)).collect();
    setup["required"] = required.iter().map(|path| notebook::script_path(path)).collect();
    setup["is_hidden"] = (workspace.is_hidden && !workspace.suite.is_a_students).into();
    setup["is_a_students"] = workspace.suite.is_a_students.into();
    let mut call = workspace.call(&["@python3", &format!("{{case}}/judge/{script}")]);
    call.outside = vec![
        harness("setup.json", &setup.to_string()),
        harness("judge_events.py", include_str!("../harness/judge_events.py")),
        harness("judge_mismatch.py", include_str!("../harness/judge_mismatch.py")),
        harness("judge_tripwire.py", include_str!("../harness/judge_tripwire.py")),
    ];
    call
}

fn holds_tests(workspace: &Workspace, Source { path, text }: &Source) -> bool {
    let is_named_so = base_name(path).starts_with("test") || path.ends_with("_test.py");
    let words = workspace.words("python3", text);
    let defines_one = words.windows(2).any(|pair| pair[0] == "def" && pair[1].starts_with("test"));
    (is_named_so || defines_one) && !matches!(base_name(path), "conftest.py" | "__init__.py")
}

/// The staff's settings for pytest, the nearest to the tests first. A student's are never read.
fn settings_file(workspace: &Workspace, tests: &[String]) -> Option<String> {
    let mut found = Vec::new();
    for File { path, bytes } in workspace.staff_files() {
        let is_one = |(name, mark): &(&str, &str)| {
            base_name(path) == *name && text::read(bytes).contains(mark)
        };
        let is_above = tests.iter().all(|test| test.starts_with(folder_of(path)));
        if let Some(rank) = SETTINGS.iter().position(is_one).filter(|_| is_above) {
            found.push((std::cmp::Reverse(folder_of(path).len()), rank, path.clone()));
        }
    }
    found.into_iter().min().map(|(_, _, path)| path)
}
