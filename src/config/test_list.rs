//! A suite's fixture: the list of the tests that the reference passed, each of which is a case.
//! A notebook's suite needs none, since its sheets name its tests.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::graded_tests;
use super::problem::Problem;
use crate::basics::{Diagnostic, Document, Points, text};
use crate::files::File;
use crate::settings::{Case, Group, GroupKind, Pick, Sheet, Suite, Test};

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

pub fn read(path: &Path) -> Result<Vec<Test>, Diagnostic> {
    Ok(Document::read(path)?.parse_toml::<List>()?.tests)
}

/// Reads the list of a group that has a suite, and makes its cases.
pub fn load(group: &mut Group) -> Result<(), Diagnostic> {
    let (path, name) = (path(group), &group.part.name);
    let GroupKind::Suite(suite) = &mut group.kind else { return Ok(()) };
    if suite.is_of_notebooks() {
        let sheets = Sheet::all_in(&suite.files);
        suite.tests = sheets.iter().flat_map(Sheet::tests).map(|one| one.test.clone()).collect();
    } else if path.exists() {
        suite.tests = read(&path)?;
        graded_tests::add_weights(suite, name)?;
    } else {
        let error = Diagnostic::new(format!(
            "the suite `{name}` has no list of tests: {} is missing",
            path.display()
        ));
        return Err(error.help("run `judge reference` to write it"));
    }
    let mut ids = HashSet::new();
    if let Some(odd) = suite.tests.iter().find(|test| test.id.is_empty() || !ids.insert(&test.id)) {
        let why = format!("the id `{}` is empty or repeated", odd.id);
        return Err(Diagnostic::io("use", &path, why));
    }
    if !suite.run_one.is_empty() && suite.tests.iter().any(|test| test.selector.is_empty()) {
        let error = format!("the list of the tests of `{name}` is older than its `run_one`");
        return Err(suite.named_at.saying(error).help("run `judge reference`"));
    }
    group.cases = cases(suite, name)?;
    group.visible = group.cases.iter().any(|case| case.alias.is_none());
    if group.cases.iter().all(|case| case.weight().is_zero()) {
        return Err(suite.named_at.saying(format!("no test of `{name}` has any weight")));
    }
    if suite.own_points {
        group.part.points = group.cases.iter().map(Case::weight).sum();
    }
    Ok(())
}

fn picked(suite: &Suite) -> Result<Vec<&Test>, Diagnostic> {
    let picks = |pick: &Pick, test: &Test| pick.pattern.is_match(&test.id);
    if let Some(idle) =
        suite.only.iter().find(|pick| !suite.tests.iter().any(|test| picks(pick, test)))
    {
        let some = text::list(suite.tests.iter().take(3).map(|test| &test.id));
        let error = idle.named_at.saying("this matches no test".to_owned());
        return Err(error.help(format!("its tests have ids such as {some}; `*` is any text")));
    }
    let is_picked =
        |test: &&Test| suite.only.is_empty() || suite.only.iter().any(|pick| picks(pick, test));
    Ok(suite.tests.iter().filter(is_picked).collect())
}

fn cases(suite: &Suite, group: &str) -> Result<Vec<Case>, Diagnostic> {
    let mut hidden = 1..;
    let mut cases = Vec::new();
    for test in picked(suite)? {
        let weight = test.weight.or(suite.own_points.then_some(0.0)).map(|weight| {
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
pub fn refuse_leaks(problems: &[&Problem]) -> Result<(), Diagnostic> {
    let groups = || problems.iter().flat_map(|problem| &problem.groups);
    let suites = || groups().filter_map(|group| Some((group, group.suite()?)));
    let provided =
        problems.iter().flat_map(|problem| &problem.project).flat_map(|project| &project.provided);
    let for_all: Vec<_> =
        provided.chain(problems.iter().flat_map(|problem| &problem.running.support)).collect();
    for (group, suite) in suites() {
        let place_of = |file: &File| {
            let shows_it = |(other, its): &(&Group, &Suite)| {
                other.visible && !std::ptr::eq(*other, group) && its.files.contains(file)
            };
            let of_suite = suites()
                .find(shows_it)
                .map(|(other, _)| format!("the visible suite `{}`", other.part.name));
            let is_for_all = for_all.iter().any(|other| other.bytes == file.bytes);
            of_suite.or(is_for_all.then(|| "the files that every program gets".to_owned()))
        };
        let is_all_shown =
            !group.visible && suite.files.iter().all(|file| place_of(file).is_some());
        for file in &suite.files {
            if let Some(place) =
                place_of(file).filter(|_| is_all_shown || has_hidden_tests(group, file))
            {
                let error = suite
                    .named_at
                    .saying(format!("{} has hidden tests, but is also among {place}", file.path));
                return Err(error.help("take it out of there, or set visible = true"));
            }
        }
    }
    Ok(())
}

/// A command does not say where its tests are, so there a file is looked at for their names.
fn has_hidden_tests(group: &Group, File { path, bytes }: &File) -> bool {
    let source = text::read(bytes);
    let is_named = |test: &Test| {
        let name = test.without_parameters().rsplit('.').next().unwrap_or_default();
        name.contains(char::is_alphabetic) && name.len() > 4 && text::mentions(&source, name)
    };
    let mut hidden =
        group.cases.iter().filter(|case| case.alias.is_some()).flat_map(|case| &case.test);
    hidden.any(|test| test.file == *path || test.file.is_empty() && is_named(test))
}
