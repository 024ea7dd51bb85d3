//! Every file of the assignment that a student or their program can read.

use std::fs;

use crate::config::{Assignment, Problem};
use crate::files::{File, base_name};
use crate::settings::{Case, Group, Suite};
use crate::suites;
use crate::toolchain::exposed;

/// Who can read a file.
#[derive(Clone, Copy)]
pub enum Readers<'a> {
    /// Students, or a run whose output they see.
    Students,
    /// Students, who start from it.
    OfTemplate,
    /// Students, since it is exported for them.
    OfExport,
    /// The program on this hidden case.
    OfHiddenCase(&'a Case),
    /// The program under hidden tests. A file of tests may work out the answers as the reference does.
    OfHiddenTests { may_hold_tests: bool },
}

impl Readers<'_> {
    pub fn are_students(self) -> bool {
        matches!(self, Readers::Students | Readers::OfTemplate | Readers::OfExport)
    }
}

pub struct Given<'a> {
    pub file: File,
    /// In words, where it is given.
    pub place: String,
    pub readers: Readers<'a>,
}

fn all<'a>(files: &[File], place: &str, readers: Readers<'a>) -> Vec<Given<'a>> {
    files
        .iter()
        .map(|file| Given { file: file.clone(), place: place.to_owned(), readers })
        .collect()
}

/// What `export student` adds, such as checkers.
pub fn in_export<'a>(files: &[File]) -> Vec<Given<'a>> {
    all(files, "the export", Readers::OfExport)
}

/// One at a time, since there may be many.
pub fn exposed(assignment: &Assignment) -> impl Iterator<Item = Given<'_>> {
    let private = [&assignment.private[..], std::slice::from_ref(&assignment.root)].concat();
    let languages = assignment.languages.iter();
    let mut paths = Vec::from_iter(languages.flat_map(|one| exposed::files(one, &private)));
    paths.sort();
    paths.dedup();
    paths.into_iter().filter_map(|path| {
        let file = File::new(path.to_string_lossy().replace('\\', "/"), fs::read(&path).ok()?);
        Some(Given { file, place: "`expose`".to_owned(), readers: Readers::Students })
    })
}

/// A package gives only what its format says.
pub fn of_problem(problem: &Problem) -> Vec<Given<'_>> {
    let support = &problem.running.support;
    let mut given = all(support, "`support`", Readers::Students);
    if let Some(project) = &problem.project {
        given.extend(all(&project.provided, "`provided`", Readers::Students));
    }
    for (number, text) in (1..).zip(&problem.templates) {
        let file = File::new(format!("template {number}"), text.as_bytes());
        given.extend(all(&[file], "`templates`", Readers::OfTemplate));
    }
    let drivers = problem.groups.iter().filter_map(Group::drivers).chain([&problem.fallback]);
    for (language, text) in drivers.flat_map(|drivers| &drivers.sources) {
        given.extend(all(&[File::new(language, text.as_bytes())], "`drivers`", Readers::Students));
    }
    for (group, case) in problem.cases().filter(|_| !problem.is_package()) {
        let own = Vec::from_iter(case.files.iter().filter(|it| !support.contains(it)).cloned());
        let readers = if group.visible { Readers::Students } else { Readers::OfHiddenCase(case) };
        given.extend(all(&own, &format!("the files of the case {}", case.name), readers));
    }
    for group in &problem.groups {
        given.extend(group.suite().into_iter().flat_map(|suite| of_suite(group, suite)));
    }
    given
}

/// Until its tests are listed, nothing tells what of a suite is shown.
fn of_suite<'a>(group: &Group, suite: &Suite) -> Vec<Given<'a>> {
    let name = &group.part.name;
    let place = format!("the `files` of the suite `{name}`");
    let is_shown = group.visible && !suite.tests.is_empty();
    let shown = if is_shown { suites::visible_files(suite, name) } else { Vec::new() };
    let mut given = all(&shown, &place, Readers::Students);
    for file in suite.files.iter().filter(|file| !shown.contains(file)) {
        // The name is also in that of a backup and, where a test's file is unknown, in any.
        let may_hold_tests = suite.tests.is_empty()
            || suite.tests.iter().any(|test| file.path.contains(base_name(&test.file)));
        let readers = Readers::OfHiddenTests { may_hold_tests };
        given.push(Given { file: file.clone(), place: place.clone(), readers });
    }
    given
}
