//! The lines that only hidden tests have, and where they show.

use std::collections::BTreeSet;

use super::code::{Code, Line, language_of, lines_of};
use super::content::Content;
use crate::basics::text;
use crate::config::Assignment;
use crate::files::{File, is_backup};
use crate::settings::{Group, Suite, Test};
use crate::suites;

/// The hidden part of one file of tests.
pub struct HiddenTests<'a> {
    pub suite: &'a Suite,
    pub path: &'a str,
    pub code: Code,
    /// There are visible tests, so the lines that any test has are not among its own.
    has_only_its_own: bool,
}

pub fn all(assignment: &Assignment) -> Vec<HiddenTests<'_>> {
    let groups = assignment.selected().flat_map(|problem| &problem.groups);
    let suites = Vec::from_iter(groups.filter_map(|group| Some((group, group.suite()?))));
    let mut public: Vec<Line> = Vec::new();
    for (group, suite) in &suites {
        let shown = tests(group, true);
        let files = if shown.is_empty() {
            Vec::new()
        } else {
            suites::visible_files(suite, &group.part.name)
        };
        for file in files.iter().filter(|file| holds_any(file, &shown, assignment)) {
            public.extend(lines_of(&file.text(), language_of(&file.path, &assignment.languages)));
        }
    }
    let mut all = Vec::new();
    for (group, suite) in suites {
        let hidden = tests(group, false);
        for file in suite.files.iter().filter(|file| holds_any(file, &hidden, assignment)) {
            let code = Code::of(file, &assignment.languages).and_then(|code| code.without(&public));
            let (path, has_only_its_own) = (&*file.path, !public.is_empty());
            all.extend(code.map(|code| HiddenTests { suite, path, code, has_only_its_own }));
        }
    }
    all
}

fn tests(group: &Group, are_shown: bool) -> Vec<&Test> {
    let cases = group.cases.iter().filter(|case| case.alias.is_none() == are_shown);
    cases.flat_map(|case| &case.test).collect()
}

/// A command does not say where its tests are, so there a source is looked at for their names.
fn holds_any(file: &File, tests: &[&Test], assignment: &Assignment) -> bool {
    let unplaced = tests.iter().filter(|test| test.file.is_empty());
    let names = unplaced.filter_map(|test| test.without_parameters().rsplit(['.', ':']).next());
    let names =
        BTreeSet::from_iter(names.filter(|it| it.len() > 4 && it.contains(char::is_alphabetic)));
    let is_source =
        language_of(&file.path, &assignment.languages).is_some() && !is_backup(&file.path);
    let source = if is_source && !names.is_empty() { file.text() } else { String::new() };
    tests.iter().any(|test| test.file == file.path)
        || names.iter().any(|name| text::mentions(&source, name))
}

impl HiddenTests<'_> {
    /// An earlier version that has most of them is as bad as a copy.
    pub fn are_in(&self, content: &Content) -> bool {
        let (found, all) = (self.code.lines_in(content), self.code.lines.len());
        10 * found >= 9 * all || self.has_only_its_own && found > 1 && 3 * found >= 2 * all
    }
}
