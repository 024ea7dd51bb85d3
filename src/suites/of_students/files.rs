//! Tells a work's tests from its code: the student's are run, and the solution's are kept from them.

use std::collections::BTreeSet;

use crate::basics::text;
use crate::files::{File, base_name, is_header, is_named_as_a_test, stem_and_extension};
use crate::settings::{Framework, Rules, TestFiles};
use crate::suites::docstrings;
use crate::syntax::{self, Outline};
use crate::toolchain::Sources;

/// What a framework reads by itself, if it lies above the tests.
const READ_UNASKED: [&str; 2] = ["conftest.py", "__init__.py"];

#[derive(Default)]
pub struct TestsOfWork {
    /// The tests, and what else of the work they need.
    pub files: Vec<File>,
    /// The paths of the tests themselves.
    pub paths: Vec<String>,
    /// None has a path that the config gives, so they were told by their names.
    pub is_a_guess: bool,
}

/// A solution without the staff's tests, which a student's could otherwise call.
pub fn without_tests(whole: &Sources, wanted: &TestFiles) -> Sources {
    let mut sources = whole.clone();
    let is_used = |path: &str| whole.work().any(|file| file.path == path);
    sources.files.retain(|File { path, .. }| {
        *path == whole.files[0].path
            || !wanted.has_as_only_tests(path)
                && (is_used(path) || !is_named_as_a_test(path) || !is_code(path, whole))
    });
    if whole.language.rules == Some(Rules::Python) {
        for file in sources.files.iter_mut().filter(|file| file.extension() == "py") {
            file.bytes =
                syntax::without_doctests(&whole.language, &file.text()).into_bytes().into();
        }
    }
    sources
}

/// The tests that the staff have written beside their solution.
pub fn own_tests_of(reference: &Sources, wanted: &TestFiles) -> TestsOfWork {
    tests_in(reference, wanted, &without_tests(reference, wanted))
}

fn is_code(path: &str, solution: &Sources) -> bool {
    let extension = stem_and_extension(path).1;
    let mut languages = solution.settings().into_iter().flat_map(|project| &project.languages);
    is_header(path)
        || solution.language.reads(extension)
        || languages.any(|language| language.reads(extension))
        || matches!(extension, "ts" | "tsx" | "jsx" | "mts")
}

/// The tests among a work's files. Its own version of the `solution`'s files is no part of them.
pub fn tests_in(work: &Sources, wanted: &TestFiles, solution: &Sources) -> TestsOfWork {
    let is_doctest = wanted.framework == Framework::Doctest;
    let taken = || solution.files.iter().chain(solution.provided()).chain(&solution.support);
    let is_taken = |file: &File| {
        let is_told_by_folder = matches!(base_name(&file.path), "__init__.py" | "mod.rs");
        solution.is_build_file(base_name(&file.path))
            || taken().any(|it| {
                it.path == file.path
                    || !is_told_by_folder && base_name(&it.path) == base_name(&file.path)
            })
    };
    let (mut tests, mut others): (Vec<&File>, Vec<&File>) = work
        .files
        .iter()
        .filter(|file| is_doctest && wanted.has(&file.path) || !is_taken(file))
        .partition(|file| wanted.has(&file.path));
    let is_a_guess = tests.is_empty();
    if is_a_guess {
        let may_be_one =
            |file: &mut &File| is_named_as_a_test(&file.path) && is_code(&file.path, solution);
        tests.extend(others.extract_if(.., may_be_one));
    }
    let paths = Vec::from_iter(tests.iter().map(|file| file.path.clone()));
    let mut files = Vec::from_iter(tests.into_iter().cloned());
    if is_doctest {
        files = docstrings::without_code(&files).unwrap_or_default();
    } else {
        add_helpers(&mut files, others, solution);
        leave_an_ides_package(&mut files, solution);
    }
    TestsOfWork { files, paths, is_a_guess }
}

/// Adds those of the `others` that the tests use, directly or through one another.
fn add_helpers(files: &mut Vec<File>, mut others: Vec<&File>, solution: &Sources) {
    let of_solution = BTreeSet::from_iter(solution.work().flat_map(|it| defined_in(it, solution)));
    let mut read = 0;
    while let Some(user) = files.get(read).cloned() {
        read += 1;
        let text = if is_code(&user.path, solution) { user.text() } else { continue };
        let is_used = |other: &mut &File| {
            let (name, stem) = (base_name(&other.path), stem_and_extension(&other.path).0);
            if READ_UNASKED.contains(&name) {
                return user.path.starts_with(&other.path[..other.path.len() - name.len()]);
            }
            if !is_code(&other.path, solution) {
                let mut names = other.path.split('/');
                return names.any(|name| text::mentions(&text, name));
            }
            // The student's own solution may have another name, or other files, than the reference.
            let defined = defined_in(other, solution);
            let is_linked = solution.language.build_uses("{out}")
                && defined.iter().any(|name| text::mentions(&text, name));
            (is_linked || text::mentions(&text, stem))
                && !defined.iter().any(|name| of_solution.contains(name))
        };
        files.extend(others.extract_if(.., is_used).cloned());
    }
}

/// A source's classes, or if it has none, its functions.
fn defined_in(file: &File, solution: &Sources) -> Vec<String> {
    let (language, text) = (&solution.language, file.text());
    let mut names = Outline::of(language, &text).classes;
    if names.is_empty() {
        names = syntax::function_names(language, &text);
    }
    names.retain(|name| name != "main");
    names
}

/// Java's tests cannot reach a solution that is in no package from within one.
fn leave_an_ides_package(files: &mut [File], solution: &Sources) {
    let language = &solution.language;
    if language.rules != Some(Rules::Java)
        || syntax::without_package(language, &solution.files[0].text()).is_some()
    {
        return;
    }
    for file in files.iter_mut().filter(|file| file.extension() == "java") {
        if let Some((_, text)) = syntax::without_package(language, &file.text()) {
            file.bytes = text.into_bytes().into();
        }
    }
}
