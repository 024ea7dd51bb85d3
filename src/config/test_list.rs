//! A suite's fixture: the list of the tests that the reference passed, each of which is a case.

use std::collections::HashSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::problem::Problem;
use crate::diagnostic::{Diagnostic, Document};
use crate::settings::{Case, Group, Suite, Test};
use crate::text;
use crate::units::Points;

pub const FILE_NAME: &str = "tests.toml";

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct List {
    tests: Vec<Test>,
}

pub fn path(group: &Group) -> PathBuf {
    group.folder.join(FILE_NAME)
}

pub fn to_bytes(tests: Vec<Test>) -> Vec<u8> {
    let list = toml::to_string(&List { tests }).expect("plain data");
    format!("# Written by `judge reference`.\n\n{list}").into_bytes()
}

/// Reads the list of a group that has a suite, and makes its cases.
pub fn load(group: &mut Group) -> Result<(), Diagnostic> {
    let (path, name) = (path(group), &group.part.name);
    let Some(suite) = &mut group.suite else { return Ok(()) };
    if !path.exists() {
        let error = Diagnostic::new(format!(
            "the suite `{name}` has no list of tests: {} is missing",
            path.display()
        ));
        return Err(error.help("run `judge reference` to write it"));
    }
    suite.tests = Document::read(&path)?.parse_toml::<List>()?.tests;
    let mut ids = HashSet::new();
    if let Some(odd) = suite.tests.iter().find(|test| test.id.is_empty() || !ids.insert(&test.id)) {
        return Err(Diagnostic::io(
            "use",
            &path,
            format!("the id `{}` is empty or repeated", odd.id),
        ));
    }
    group.cases = cases(suite, name)?;
    group.visible = group.cases.iter().any(|case| case.alias.is_none());
    if group.cases.iter().all(|case| case.weight().is_zero()) {
        return Err(suite.named_at.saying(format!("no test of `{name}` has any weight")));
    }
    Ok(())
}

fn cases(suite: &Suite, group: &str) -> Result<Vec<Case>, Diagnostic> {
    let mut hidden = 1..;
    let mut cases = Vec::new();
    for test in &suite.tests {
        let weight = test.weight.map(|weight| {
            let sound = Points::decimal(weight).filter(|weight| !weight.is_negative());
            sound.ok_or_else(|| {
                suite.named_at.saying(format!("{} has the weight {weight}", test.id))
            })
        });
        let number = if suite.shows(test, group) { None } else { hidden.next() };
        cases.push(Case {
            name: format!("{group}/{}", test.id),
            test: Some(test.clone()),
            weight: weight.transpose()?,
            alias: number.map(|number: usize| format!("{group}/hidden-{number}")),
            ..Case::default()
        });
    }
    for weight in &suite.weights {
        let matches = |name: &str| {
            weight.pattern.is_match(name) || weight.pattern.is_match(&name[group.len() + 1..])
        };
        if !cases.iter().any(|case| matches(&case.name)) {
            let some = text::list(suite.tests.iter().take(3).map(|test| &test.id));
            let error = weight.named_at.saying("this matches no test".to_owned());
            return Err(
                error.help(format!("it has to match a whole id, such as {some}; `*` is any text"))
            );
        }
        for case in cases.iter_mut().filter(|case| matches(&case.name)) {
            case.weight = Some(weight.weight.clone());
        }
    }
    Ok(cases)
}

/// A file of hidden tests must not reach a visible run, or a student's export, by another way.
pub fn refuse_leaks(problem: &Problem) -> Result<(), Diagnostic> {
    let suites = || problem.groups.iter().filter_map(|group| Some((group, group.suite.as_ref()?)));
    let provided = problem.project.iter().flat_map(|project| &project.provided.0);
    let for_all: Vec<_> = provided.chain(&problem.running.support.0).collect();
    for (group, suite) in suites() {
        let hidden =
            group.cases.iter().filter(|case| case.alias.is_some()).flat_map(|case| &case.test);
        let hidden: HashSet<&String> = hidden.map(|test| &test.file).collect();
        for file in suite.files.0.iter().filter(|(path, _)| hidden.contains(path)) {
            let shows_it = |(other, its): &(&Group, &Suite)| {
                other.visible && other.part.name != group.part.name && its.files.0.contains(file)
            };
            let place = match suites().find(shows_it) {
                Some((other, _)) => format!("the visible suite `{}`", other.part.name),
                None if for_all.iter().any(|(_, bytes)| *bytes == file.1) => {
                    "the files that every program gets".to_owned()
                }
                None => continue,
            };
            let error = suite
                .named_at
                .saying(format!("{} has hidden tests, but is also among {place}", file.0));
            return Err(error.help("take it out of there, or set visible = true"));
        }
    }
    Ok(())
}
