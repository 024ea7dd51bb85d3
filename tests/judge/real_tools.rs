//! Holds `judge` to each framework's own command: on the same work, the same tests have to pass.
//! CI runs this with Debian's tools, and again with current ones.
//!
//! A scenario is a file in `tests/data/real-tools`, in which a line `-- PATH --` begins a file. It has
//! a `judge.toml` with one suite in the visible group `unit`, the staff's files, `solution/` and `class/`.
//! The files under `clutter/` are added to each student's folder for `judge` alone, and must change nothing.
//! Work that the framework's own command cannot grade has its verdicts in `verdicts/STUDENT`.

mod own_commands;

use std::collections::BTreeSet;
use std::fs;

pub use self::own_commands::Tool;
use crate::lab::{Lab, PROJECT, Report, python_with};

struct Scenario(Vec<(String, String)>);

impl Scenario {
    fn read(name: &str) -> Scenario {
        let text = fs::read_to_string(format!("{PROJECT}/tests/data/real-tools/{name}.txt"));
        let mut files: Vec<(String, String)> = Vec::new();
        for line in text.unwrap().split_inclusive('\n') {
            if let Some(path) = line.strip_prefix("-- ").and_then(|it| it.strip_suffix(" --\n")) {
                files.push((path.to_owned(), String::new()));
            } else if let Some((_, text)) = files.last_mut() {
                text.push_str(line);
            }
        }
        Scenario(files)
    }

    fn copy(&self, from: &str, lab: &Lab, to: &str) {
        for (path, text) in &self.0 {
            if let Some(inner) = path.strip_prefix(from) {
                lab.write(&format!("{to}{inner}"), text);
            }
        }
    }

    fn students(&self) -> BTreeSet<&str> {
        let in_class = self.0.iter().filter_map(|(path, _)| path.strip_prefix("class/"));
        in_class.filter_map(|path| path.split('/').next()).collect()
    }

    /// One folder's work with the staff's files, as its author would test it.
    fn as_its_author_has_it(&self, work: &str) -> Lab {
        let lab = Lab::empty();
        self.copy(work, &lab, "");
        let is_work = |path: &str| {
            ["solution/", "class/", "clutter/", "verdicts/"]
                .iter()
                .any(|folder| path.starts_with(folder))
        };
        for (path, text) in self.0.iter().filter(|(path, _)| !is_work(path)) {
            lab.write(path.strip_prefix("provided/").unwrap_or(path), text);
        }
        lab
    }
}

/// The ids of a student's tests, or of those that pass.
fn tests_of(report: &Report, id: &str, only_passed: bool) -> BTreeSet<String> {
    let cases = report.work(id)["cases"].as_array().unwrap().iter();
    let cases = cases.filter(|case| !only_passed || case["verdict"] == "accepted");
    let names = cases.map(|case| case["name"].as_str().unwrap());
    names.map(|name| name.strip_prefix("unit/").unwrap().to_owned()).collect()
}

fn agrees_with(tool: Tool, name: &str) {
    if !tool.is_installed() {
        return;
    }
    let (mut scenario, lab) = (Scenario::read(name), Lab::empty());
    scenario.0.extend(tool.vendored_files());
    scenario.copy("", &lab, "");
    if matches!(tool, Tool::Pytest | Tool::Unittest) {
        lab.write("judge.toml", lab.read("judge.toml") + &python_with("pytest").unwrap());
    }
    for id in scenario.students() {
        scenario.copy("clutter/", &lab, &format!("class/{id}/"));
    }
    lab.judge("reference").exits(0);
    let report = lab.grade();

    let all = tool.passes(&scenario.as_its_author_has_it("solution/"));
    let mut someone_fails = false;
    for id in scenario.students() {
        assert_eq!(tests_of(&report, id, false), all, "the list of tests differs");
        let verdicts = format!("verdicts/{id}");
        if lab.path(&verdicts).exists() {
            assert_eq!(
                report.verdicts(id).join(" "),
                lab.read(&verdicts).trim(),
                "{}",
                lab.feedback(id)
            );
            continue;
        }
        let passed = &tool.passes(&scenario.as_its_author_has_it(&format!("class/{id}/"))) & &all;
        assert_eq!(tests_of(&report, id, true), passed, "{}", lab.feedback(id));
        someone_fails |= !passed.is_empty() && passed != all;
    }
    assert!(someone_fails, "{name} needs a student who passes only some tests");
}

#[test]
fn pytest() {
    agrees_with(Tool::Pytest, "pytest");
}

#[test]
fn junit() {
    agrees_with(Tool::Junit, "junit");
}

#[test]
#[ignore = "slow"]
fn googletest() {
    agrees_with(Tool::GoogleTest, "googletest");
}

#[test]
#[ignore = "slow"]
fn catch2() {
    agrees_with(Tool::Catch2, "catch2");
}

#[test]
fn cargo() {
    agrees_with(Tool::Cargo, "cargo");
}

#[test]
fn go() {
    agrees_with(Tool::Go, "go");
}

#[test]
fn pytest_in_a_project() {
    agrees_with(Tool::Pytest, "pytest-project");
}

#[test]
fn unittest() {
    agrees_with(Tool::Unittest, "unittest");
}

#[test]
#[ignore = "slow"]
fn jest() {
    agrees_with(Tool::Jest, "jest");
}

#[test]
fn node() {
    agrees_with(Tool::Node, "node");
}

#[test]
#[ignore = "slow"]
fn vitest() {
    agrees_with(Tool::Vitest, "vitest");
}

#[test]
fn unity() {
    agrees_with(Tool::Unity, "unity");
}

#[test]
#[ignore = "slow"]
fn testthat() {
    agrees_with(Tool::Testthat, "testthat");
}

#[test]
#[ignore = "slow"]
fn rackunit() {
    agrees_with(Tool::Rackunit, "rackunit");
}
