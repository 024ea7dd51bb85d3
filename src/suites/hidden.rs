//! Takes the hidden tests out of a suite whose decorators hide only some, with all that only they use.

mod java;
#[cfg(test)]
mod tests;
mod unused;

use std::collections::{HashMap, HashSet};

use regex::regex;

use crate::basics::text;
use crate::files::{File, backed_up, base_name, folder_of, is_backup, stem_and_extension};
use crate::settings::{Language, Rules, Sheet, Suite, Test};
use crate::syntax;

/// The files that visible tests are run with, and that students are given.
pub fn visible_files(suite: &Suite, group: &str) -> Vec<File> {
    if suite.is_of_notebooks() {
        let is_shown = |test: &Test| suite.shows(test, group);
        let sheets = Sheet::all_in(&suite.files);
        let mut files = Sheet::change_in(&suite.files, |sheet| sheet.remove_hidden(is_shown));
        files.retain(|file| sheets.iter().all(|sheet| !sheet.hidden_files.contains(&file.path)));
        return files;
    }
    let (shown, hidden): (Vec<&Test>, Vec<&Test>) =
        suite.tests.iter().partition(|test| suite.shows(test, group));
    let mut files = suite.files.clone();
    files.retain(|file| !is_left_by_an_editor(&file.path, &suite.tests));
    if hidden.is_empty() {
        return files;
    }
    let before = code_text(&files);
    for file in files.iter_mut().filter(|file| file.extension() == "py") {
        file.bytes = without_tests(file, &hidden, &shown).into_bytes().into();
    }
    java::remove(&mut files, &hidden, &shown);
    let mut of_hidden = words_lost(&before, &code_text(&files));
    of_hidden.extend(hidden.iter().flat_map(|test| names_of(test)));
    let of_shown = shown.iter().flat_map(|test| names_of(test)).collect();
    unused::remove(&mut files, &suite.tests, of_hidden, of_shown);

    let after = code_text(&files);
    files.retain(|file| {
        let is_in = |tests: &[&Test]| tests.iter().any(|test| test.file == file.path);
        is_code(file)
            || is_in(&shown)
            || !is_in(&hidden) && !is_hidden_data(&file.path, &before, &after, &shown)
    });
    files
}

/// Tests may have data with a name such as `notes.txt.bak`.
fn is_left_by_an_editor(path: &str, tests: &[Test]) -> bool {
    let Some(original) = backed_up(path) else { return is_backup(path) };
    let extension = stem_and_extension(original).1;
    tests.iter().any(|test| {
        test.file == original
            || !extension.is_empty() && stem_and_extension(&test.file).1 == extension
    }) || is_backup(original)
        || base_name(path).starts_with('.')
}

fn code_text(files: &[File]) -> String {
    files.iter().filter(|file| is_code(file)).map(|file| file.text() + "\n").collect()
}

/// Whether hidden tests can be taken out of it.
fn is_code(file: &File) -> bool {
    matches!(file.extension(), "py" | "java")
}

fn without_tests(file: &File, hidden: &[&Test], shown: &[&Test]) -> String {
    let python = Language { rules: Some(Rules::Python), ..Language::default() };
    let mut source = file.text();
    for test in hidden {
        let (class, function) = place_of(test);
        let classes = syntax::classes_with(&python, &source, function).into_iter();
        let mut classes: Vec<String> = classes.map(str::to_owned).collect();
        // A test that a class inherits is defined in another, perhaps in another file.
        let is_only_hidden = shown.iter().all(|other| place_of(other).1 != function);
        classes.retain(|own| is_only_hidden || test.file == file.path && own == class);
        for own in &classes {
            source = syntax::without_function(&python, &source, own, function, "pass");
        }
    }
    source
}

/// The words that a text has more often `before` than `after`.
fn words_lost(before: &str, after: &str) -> HashSet<String> {
    let mut counts: HashMap<&str, isize> = HashMap::new();
    for (text, step) in [(before, 1), (after, -1)] {
        regex!(r"\w+")
            .find_iter(text)
            .for_each(|word| *counts.entry(word.as_str()).or_default() += step);
    }
    counts.into_iter().filter(|(_, lost)| *lost > 0).map(|(word, _)| word.to_owned()).collect()
}

/// Whether only code that has been taken out named a file, or a folder that it is in.
fn is_hidden_data(path: &str, before: &str, after: &str, shown: &[&Test]) -> bool {
    let mut place = path;
    while !place.is_empty() && !shown.iter().any(|test| test.file.starts_with(&format!("{place}/")))
    {
        let name = base_name(place);
        if text::mentions(before, name) {
            return !text::mentions(after, name);
        }
        place = folder_of(place).trim_end_matches('/');
    }
    false
}

/// Those of a test's module, its classes and its function.
fn names_of(test: &Test) -> Vec<String> {
    let names =
        test.class.split([':', '.']).chain([stem_and_extension(&test.file).0, place_of(test).1]);
    names.filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

/// The names of a Python test's class, or nothing, and of its function.
fn place_of(test: &Test) -> (&str, &str) {
    fn last(name: &str) -> &str {
        name.rsplit([':', '.']).next().unwrap_or(name)
    }
    (last(&test.class), last(test.without_parameters()))
}
