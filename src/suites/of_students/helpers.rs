//! The other files of a work that its tests need.

use std::collections::BTreeSet;

use crate::basics::text;
use crate::files::{File, base_name, folder_of, is_header, stem_and_extension};
use crate::syntax::{self, Outline};
use crate::toolchain::Sources;

/// What a framework reads by itself, if it lies above the tests.
const READ_UNASKED: [&str; 2] = ["conftest.py", "__init__.py"];

pub fn is_code(path: &str, solution: &Sources) -> bool {
    let extension = stem_and_extension(path).1;
    let mut languages = solution.settings().into_iter().flat_map(|project| &project.languages);
    is_header(path)
        || solution.language.reads(extension)
        || languages.any(|language| language.reads(extension))
        || matches!(extension, "ts" | "tsx" | "jsx" | "mts")
}

/// Adds those of the `others` that the tests use, directly or through one another.
pub fn add_helpers(files: &mut Vec<File>, others: &mut Vec<&File>, solution: &Sources) {
    let of_solution = BTreeSet::from_iter(solution.work().flat_map(|it| defined_in(it, solution)));
    let mut read = 0;
    while let Some(user) = files.get(read).cloned() {
        read += 1;
        let text = if is_code(&user.path, solution) { user.text() } else { continue };
        let is_used = |other: &mut &File| {
            let (name, stem) = (base_name(&other.path), stem_and_extension(&other.path).0);
            if READ_UNASKED.contains(&name) {
                return user.path.starts_with(folder_of(&other.path));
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
        let snapshots = format!("{}.snap", base_name(&user.path));
        let place = format!("{}__snapshots__/{snapshots}", folder_of(&user.path));
        let found = others.iter().find(|other| base_name(&other.path) == snapshots);
        files.extend(found.map(|file| file.at(place)));
    }
}

/// A source's classes, or if it has none, its functions.
pub fn defined_in(file: &File, solution: &Sources) -> Vec<String> {
    let (language, text) = (&solution.language, file.text());
    let mut names = Outline::of(language, &text).classes;
    if names.is_empty() {
        names = syntax::function_names(language, &text);
    }
    names.retain(|name| name != "main");
    names
}
