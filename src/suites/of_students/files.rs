//! Tells a work's tests from its code: the student's are run, and the solution's are kept from them.

use std::collections::BTreeSet;

use regex::regex;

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
    /// The paths of the work's other files that seem to hold tests of its own.
    pub left_out: Vec<String>,
}

/// A solution without the staff's tests, which a student's could otherwise call.
pub fn without_tests(whole: &Sources, wanted: &TestFiles) -> Sources {
    let mut sources = whole.clone();
    let is_used = |path: &str| whole.work().any(|file| file.path == path);
    sources.files.retain(|File { path, .. }| {
        *path == whole.files[0].path
            || !wanted.has_as_only_tests(path)
                && base_name(path) != "conftest.py"
                && (is_used(path) || !is_named_as_a_test(path) || !is_code(path, whole))
    });
    if let Some(tree) = &mut sources.project {
        tree.provided.retain(|it| !is_named_as_a_test(&it.path) || !defines_tests(it, whole));
    }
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

/// Whether a source has a test in the form of any framework.
fn defines_tests(file: &File, solution: &Sources) -> bool {
    let forms = regex!(
        r#"(?mx) \b(def|void|func)\s+[Tt]est | @(Parameterized|Repeated)?Test\b | \#\[test\]
        | ^\s*(TEST(_F|_P|_CASE)?|SCENARIO)\s*\( | ^\s*(test|it)\s*\(\s*['"`]"#
    );
    is_code(&file.path, solution)
        && !is_header(&file.path)
        && !is_of_a_framework(file)
        && forms.is_match(&syntax::without_remarks(&solution.language, &file.text()))
}

fn is_of_a_framework(file: &File) -> bool {
    regex!(r"^(unity(_\w+)?\.[ch]|catch(_amalgamated)?\.[ch]pp)$").is_match(base_name(&file.path))
}

/// The tests among a work's files. Its own version of the `solution`'s files is no part of them.
pub fn tests_in(work: &Sources, wanted: &TestFiles, solution: &Sources) -> TestsOfWork {
    let is_doctest = wanted.framework == Framework::Doctest;
    let of_suites = solution.settings().map_or(&[][..], |project| &project.test_files);
    let framework = Vec::from_iter(of_suites.iter().filter(|file| is_of_a_framework(file)));
    // A helper of the reference's own tests gives way to the student's of that name.
    let is_work = |file: &File| solution.work().any(|it| it.path == file.path);
    let of_solution =
        solution.files.iter().filter(|it| is_work(it) || !is_code(&it.path, solution));
    let taken = of_solution.chain(solution.provided()).chain(&solution.support);
    let taken = Vec::from_iter(taken.chain(framework.iter().copied()));
    let is_taken = |file: &File| {
        let is_told_by_folder = matches!(base_name(&file.path), "__init__.py" | "mod.rs");
        solution.is_build_file(base_name(&file.path))
            || taken.iter().any(|it| {
                it.path == file.path
                    || !is_told_by_folder && base_name(&it.path) == base_name(&file.path)
            })
    };
    let (mut tests, mut others): (Vec<&File>, Vec<&File>) = work
        .files
        .iter()
        .filter(|file| is_doctest && wanted.has(&file.path) || !is_taken(file))
        .partition(|file| wanted.has(&file.path));
    // The staff's tests may be handed back, with or without more in them.
    let of_staff = |file: &File| {
        let given = of_suites.iter().chain(work.provided());
        given.filter(|it| base_name(&it.path) == base_name(&file.path)).cloned().collect::<Vec<_>>()
    };
    let handed_back =
        others.extract_if(.., |it| !of_staff(it).is_empty() && defines_tests(it, solution));
    let is_changed = |file: &&File| {
        of_staff(file).iter().all(|it| text::clean(&it.bytes) != text::clean(&file.bytes))
    };
    let mut left_out = Vec::from_iter(handed_back.filter(is_changed));
    let is_blank = |file: &&File| !is_doctest && !has_code(file, solution);
    let is_a_guess = tests.iter().all(is_blank);
    if is_a_guess {
        let may_be_one = |file: &mut &File| {
            is_named_as_a_test(&file.path) && is_code(&file.path, solution)
                || defines_tests(file, solution)
        };
        tests = others.extract_if(.., may_be_one).collect();
    }
    let paths = Vec::from_iter(tests.iter().map(|file| file.path.clone()));
    let mut files = Vec::from_iter(tests.into_iter().cloned());
    if is_doctest {
        files = docstrings::without_code(&files).unwrap_or_default();
    } else {
        add_helpers(&mut files, &mut others, solution);
        leave_an_ides_package(&mut files, solution);
        left_out.extend(others.into_iter().filter(|file| defines_tests(file, solution)));
    }
    if files.is_empty() {
        // Tests within the student's own code cannot be run on the staff's.
        left_out.extend(work.work().filter(|it| is_taken(it) && defines_tests(it, solution)));
    } else {
        files.extend(framework.iter().copied().cloned());
    }
    let left_out = left_out.into_iter().map(|file| file.path.clone()).collect();
    TestsOfWork { files, paths, is_a_guess, left_out }
}

fn has_code(file: &File, solution: &Sources) -> bool {
    !syntax::without_remarks(&solution.language, &file.text()).trim().is_empty()
}

/// Adds those of the `others` that the tests use, directly or through one another.
fn add_helpers(files: &mut Vec<File>, others: &mut Vec<&File>, solution: &Sources) {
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
    let classes = Vec::from_iter(solution.work().flat_map(|file| defined_in(file, solution)));
    let imports = regex!(r"\bimport\s+(\w+)[\w.]*\.(\w+)\s*;");
    for file in files.iter_mut().filter(|file| file.extension() == "java") {
        let text = file.text();
        let text = syntax::without_package(language, &text).map_or(text, |(_, bare)| bare);
        let text = imports.replace_all(&text, |import: &regex::Captures| {
            let is_the_works = &import[1] != "java" && classes.iter().any(|it| *it == import[2]);
            if is_the_works { String::new() } else { import[0].to_owned() }
        });
        file.bytes = text.as_bytes().into();
    }
}
