//! The lines that only hidden tests have, and where they show.

use std::collections::BTreeSet;

use super::code::{CODE_OF_SHEETS, Code, Line, language_of, lines_of};
use super::content::Content;
use crate::basics::text;
use crate::config::Assignment;
use crate::files::{File, base_name, is_backup};
use crate::settings::{Group, Sheet, Suite, Test};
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
    let mut with_hidden_parts = Vec::new();
    for (group, suite) in &suites {
        let (shown, hidden) = (tests(group, true), tests(group, false));
        let visible = if shown.is_empty() {
            Vec::new()
        } else {
            suites::visible_files(suite, &group.part.name)
        };
        if suite.is_of_notebooks() {
            let python = language_of(CODE_OF_SHEETS, &assignment.languages);
            public
                .extend(Sheet::all_in(&visible).iter().flat_map(|it| lines_of(&it.code(), python)));
            let sheets = suite.files.iter().filter(|file| Sheet::of_file(file).is_some());
            with_hidden_parts
                .extend(sheets.filter(|_| !suite.tests.is_empty()).map(|it| (*suite, it)));
            continue;
        }
        for file in suite.files.iter().filter(|file| !is_backup(&file.path)) {
            let kept = visible.iter().find(|kept| kept.path == file.path);
            // What only hidden tests use has been taken out of it.
            let is_trimmed = !shown.is_empty()
                && file.extension() == "py"
                && kept.is_none_or(|kept| kept.text() != file.text());
            if let Some(kept) =
                kept.filter(|kept| is_trimmed || holds_any(kept, &shown, assignment))
            {
                public
                    .extend(lines_of(&kept.text(), language_of(&kept.path, &assignment.languages)));
            }
            if is_trimmed && !is_given(file, assignment) || holds_any(file, &hidden, assignment) {
                with_hidden_parts.push((*suite, file));
            }
        }
    }
    let mut all = Vec::new();
    for (suite, file) in with_hidden_parts {
        let of_sheet =
            Sheet::of_file(file).map(|it| File::new(CODE_OF_SHEETS, it.code().into_bytes()));
        let code = Code::of(of_sheet.as_ref().unwrap_or(file), &assignment.languages);
        let code = code.and_then(|code| code.without(&public));
        let (path, has_only_its_own) = (&*file.path, !public.is_empty());
        all.extend(code.map(|code| HiddenTests { suite, path, code, has_only_its_own }));
    }
    all
}

/// A helper may be one that every program or another suite has on purpose, under its own name.
fn is_given(file: &File, assignment: &Assignment) -> bool {
    let projects = assignment.selected().flat_map(|problem| &problem.project);
    let given = projects.flat_map(|project| project.provided.iter().chain(&project.test_files));
    let given = given.chain(assignment.selected().flat_map(|problem| &problem.running.support));
    given.filter(|other| base_name(&other.path) == base_name(&file.path)).count() > 1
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
