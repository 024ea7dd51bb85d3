//! Tells a work's tests from its code: the student's are run, and the solution's are kept from them.

use regex::regex;

use super::helpers::{add_helpers, is_code};
use super::layout;
use crate::basics::text;
use crate::files::{File, base_name, is_header, is_named_as_a_test};
use crate::settings::{Framework, Rules, TestFiles};
use crate::suites::{docstrings, frameworks};
use crate::syntax;
use crate::toolchain::Sources;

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
    /// The path of a file of settings under which the framework would find other tests.
    pub unread_settings: Option<String>,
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
        tree.provided
            .retain(|it| !is_named_as_a_test(&it.path) || !defines_tests(it, wanted, whole));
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

/// Whether a source has a test in the form of any framework.
fn defines_tests(file: &File, wanted: &TestFiles, solution: &Sources) -> bool {
    let forms = regex!(
        r#"(?mx) \b(def|void|func)\s+[Tt]est | @(Parameterized|Repeated)?Test\b | \#\[test\]
        | ^\s*(TEST(_F|_P|_CASE)?|SCENARIO)\s*\( | ^\s*(test|it)\s*\(\s*['"`]"#
    );
    is_code(&file.path, solution)
        && !is_header(&file.path)
        && !is_of_the_framework(file, wanted)
        && forms.is_match(&syntax::without_remarks(&solution.language, &file.text()))
}

/// The tests among a work's files. Its own version of the `solution`'s files is no part of them.
pub fn tests_in(work: &Sources, wanted: &TestFiles, solution: &Sources) -> TestsOfWork {
    let sorter = Sorter::new(work, wanted, solution);
    let is_doctest = wanted.framework == Framework::Doctest;
    let own = work.files.iter();
    let own = own.filter(|file| is_doctest && wanted.has(&file.path) || !sorter.is_taken(file));
    let (mut tests, mut others): (Vec<&File>, Vec<&File>) =
        own.partition(|file| wanted.has(&file.path));
    let mut left_out = sorter.take_out_the_staffs(&mut others);
    let is_a_guess = tests.iter().all(|file| !is_doctest && !has_code(file, solution));
    if is_a_guess {
        tests = others.extract_if(.., |file| sorter.may_be_tests(file)).collect();
    }
    let paths = Vec::from_iter(tests.iter().map(|file| file.path.clone()));
    let mut files = Vec::from_iter(tests.into_iter().cloned());
    if is_doctest {
        files = docstrings::without_code(&files).unwrap_or_default();
    } else {
        add_helpers(&mut files, &mut others, solution);
        layout::fit(&mut files, solution);
        left_out.extend(others.into_iter().filter(|file| defines_tests(file, wanted, solution)));
    }
    // Doctests belong in the code, so other tests there matter only if it has none.
    if !is_doctest || files.is_empty() {
        left_out.extend(work.files.iter().filter(|file| sorter.is_code_with_tests(file)));
    }
    if !files.is_empty() {
        files.extend(sorter.of_framework().cloned());
    }
    let left_out = left_out.into_iter().map(|file| file.path.clone()).collect();
    let renaming = work.files.iter().find(|file| gives_tests_other_names(file));
    let unread_settings = renaming.map(|file| file.path.clone());
    TestsOfWork { files, paths, is_a_guess, left_out, unread_settings }
}

/// Knows which of a work's files the staff have a file of their own for.
struct Sorter<'s> {
    work: &'s Sources,
    wanted: &'s TestFiles,
    solution: &'s Sources,
    /// The files of the problem's suites.
    of_suites: &'s [File],
}

impl<'s> Sorter<'s> {
    fn new(work: &'s Sources, wanted: &'s TestFiles, solution: &'s Sources) -> Sorter<'s> {
        let of_suites = solution.settings().map_or(&[][..], |project| &project.test_files);
        Sorter { work, wanted, solution, of_suites }
    }

    fn of_framework(&self) -> impl Iterator<Item = &'s File> {
        self.of_suites.iter().filter(|file| is_of_the_framework(file, self.wanted))
    }

    /// Whether a run has the solution's or the staff's file in its place.
    fn is_taken(&self, file: &File) -> bool {
        let (solution, name) = (self.solution, base_name(&file.path));
        // A helper of the reference's own tests gives way to the student's of that name.
        let is_work = |file: &File| solution.work().any(|it| it.path == file.path);
        let mut of_solution =
            solution.files.iter().filter(|it| is_work(it) || !is_code(&it.path, solution));
        let mut given =
            solution.provided().iter().chain(&solution.support).chain(self.of_framework());
        let is_told_by_folder = matches!(name, "__init__.py" | "mod.rs");
        let is_alike =
            |it: &File| it.path == file.path || !is_told_by_folder && base_name(&it.path) == name;
        // Beside the student's own version of a file, its namesake may be a helper.
        let is_spare = |it: &File| {
            let has_own_version = self.work.files.iter().any(|own| own.path == it.path);
            it.path != file.path && has_own_version && !is_header(name)
        };
        solution.is_build_file(name)
            || given.any(is_alike)
            || of_solution.any(|it| is_alike(it) && !is_spare(it))
    }

    /// Tests within the student's own code cannot be run on the staff's.
    fn is_code_with_tests(&self, file: &File) -> bool {
        let Sorter { wanted, solution, .. } = *self;
        let functions = |file: &File| syntax::function_names(&solution.language, &file.text());
        // The assignment itself may ask for a function such as `test_and_set`.
        let has_more_than = |own: &File| {
            let asked_for = functions(own);
            !defines_tests(own, wanted, solution)
                || functions(file).iter().any(|name| !asked_for.contains(name))
        };
        let mut namesakes =
            solution.work().filter(|it| base_name(&it.path) == base_name(&file.path));
        namesakes.any(|own| defines_tests(file, wanted, solution) && has_more_than(own))
    }

    fn may_be_tests(&self, file: &File) -> bool {
        is_named_as_a_test(&file.path) && is_code(&file.path, self.solution)
            || defines_tests(file, self.wanted, self.solution)
    }

    /// The staff's tests may be handed back. Returns those that the student has changed.
    fn take_out_the_staffs<'f>(&self, files: &mut Vec<&'f File>) -> Vec<&'f File> {
        let originals = |file: &File| {
            let given = self.of_suites.iter().chain(self.work.provided());
            Vec::from_iter(given.filter(|it| base_name(&it.path) == base_name(&file.path)))
        };
        let is_handed_back = |file: &mut &File| {
            !originals(file).is_empty() && defines_tests(file, self.wanted, self.solution)
        };
        let is_changed = |file: &&File| {
            originals(file).iter().all(|it| text::clean(&it.bytes) != text::clean(&file.bytes))
        };
        files.extract_if(.., is_handed_back).filter(is_changed).collect()
    }
}

fn is_of_the_framework(file: &File, wanted: &TestFiles) -> bool {
    frameworks::of(Some(wanted.framework)).is_its_own(&file.path)
}

/// A student's settings for pytest are not read, since they often need plug-ins.
fn gives_tests_other_names(file: &File) -> bool {
    matches!(file.extension(), "ini" | "toml" | "cfg")
        && regex!(r"(?m)^\s*python_(functions|classes)\b").is_match(&file.text())
}

fn has_code(file: &File, solution: &Sources) -> bool {
    !syntax::without_remarks(&solution.language, &file.text()).trim().is_empty()
}
