//! Takes the hidden tests out of a suite whose decorators hide only some.

use crate::basics::text;
use crate::files::{File, stem_and_extension};
use crate::settings::{Language, Rules, Suite, Test};
use crate::syntax;

/// The files that visible tests are run with, and that students are given.
pub fn visible_files(suite: &Suite, group: &str) -> Vec<File> {
    let (shown, hidden): (Vec<&Test>, Vec<&Test>) =
        suite.tests.iter().partition(|test| suite.shows(test, group));
    let mut files = suite.files.clone();
    let python = Language { rules: Some(Rules::Python), ..Language::default() };
    let sources = files.iter_mut().filter(|file| !hidden.is_empty() && file.path.ends_with(".py"));
    for File { path, bytes } in sources {
        let mut source = text::read(bytes);
        for test in &hidden {
            let (class, function) = place_of(test);
            let classes = syntax::classes_with(&python, &source, function).into_iter();
            let mut classes: Vec<String> = classes.map(str::to_owned).collect();
            // A test that a class inherits is defined in another, perhaps in another file.
            let is_only_hidden = shown.iter().all(|other| place_of(other).1 != function);
            classes.retain(|own| is_only_hidden || test.file == *path && own == class);
            for own in &classes {
                source = syntax::without_function(&python, &source, own, function, "pass");
            }
        }
        *bytes = source.into_bytes().into();
    }
    let has_only_hidden_tests = |path: &String| {
        hidden.iter().any(|test| test.file == *path) && shown.iter().all(|test| test.file != *path)
    };
    let kept =
        files.iter().filter(|it| it.path.ends_with(".py") && !has_only_hidden_tests(&it.path));
    let kept: Vec<String> = kept.map(File::text).collect();
    let is_imported = |path: &String| {
        kept.iter().any(|it| syntax::words(&python, it).contains(&stem_and_extension(path).0))
    };
    files.retain(|file| !has_only_hidden_tests(&file.path) || is_imported(&file.path));
    files
}

/// The names of a Python test's class, or nothing, and of its function.
fn place_of(test: &Test) -> (&str, &str) {
    fn last(name: &str) -> &str {
        name.rsplit([':', '.']).next().unwrap_or(name)
    }
    (last(&test.class), last(test.without_parameters()))
}
