//! A student cannot know the names of the tests' own helpers, so where one clashes it is renamed.

use std::ops::Range;

use regex::regex;

use crate::files::{File, folder_of, stem_and_extension};
use crate::settings::Language;
use crate::syntax::{self, Item};

const SUFFIX: &str = "_of_the_tests";

/// Whether an error may come of a renaming, and not of the work.
pub fn is_about_a_new_name(error: &str) -> bool {
    error.contains(SUFFIX)
}

/// The names that a compiler or a linker says are defined twice.
pub fn names_in(said: &str) -> Vec<&str> {
    let clash = regex!(
        r"(re|already )declared|multiple definition|error: .*(redefinition|ambigu|conflicting decl|and later)"
    );
    let name =
        regex!(r"(\w+) (?:re|already )declared|(\w+)(?:\[abi:\w+\])?(?:\(.*?\)| \[\d*\])?['’]");
    let found =
        said.lines().filter(|line| clash.is_match(line)).flat_map(|it| name.captures_iter(it));
    found.flat_map(|found| found.get(1).or(found.get(2))).map(|name| name.as_str()).collect()
}

/// Returns whether the files define that name at their top level, and so have been changed.
pub fn rename(language: &Language, files: &mut [File], name: &str) -> bool {
    let defines_it = |file: &File| {
        let text = file.text();
        let is_it = |item: &Item| item.name == name && item.owner.is_empty();
        syntax::items(language, &text).iter().any(is_it)
            || go_import(language, &text, name).is_some()
    };
    if !files.iter().any(defines_it) {
        return false;
    }
    let new = format!("{name}{SUFFIX}");
    for file in files {
        let text = file.text();
        let uses = syntax::uses_of(language, &text, name).into_iter();
        let mut edits = Vec::from_iter(uses.map(|start| (start..start + name.len(), new.clone())));
        edits.extend(go_import(language, &text, name).map(|place| (place, format!("{new} "))));
        file.bytes = syntax::with_replaced(language, &text, edits).into_bytes().into();
        // A Java class is looked for in the file of its name.
        if stem_and_extension(&file.path) == (name, "java") {
            file.path = format!("{}{new}.java", folder_of(&file.path));
        }
    }
    true
}

/// Where another name can be given to a package that is imported under its own.
fn go_import(language: &Language, source: &str, name: &str) -> Option<Range<usize>> {
    syntax::items(language, source).into_iter().find_map(|Item { range, .. }| {
        let found = regex!(r#"^(?:import\s*)?("(?:[\w./-]*/)?(\w+)")$"#)
            .captures(&source[range.clone()])?;
        let start = range.start + found.get(1)?.start();
        (&found[2] == name).then_some(start..start)
    })
}

#[test]
fn the_name_is_found_in_each_tools_wording() {
    let said = "./a_test.go:5:6: check redeclared in this block\n\
                ./calc.go:3:6: sort already declared through import of package sort\n\
                t.cpp:(.text+0x0): multiple definition of `show[abi:cxx11](int)'; first defined here\n\
                t.cpp:3:8: error: redefinition of ‘struct Node’\n\
                t.cpp:9:3: error: ‘thrice’ was not declared in this scope\n";
    assert_eq!(names_in(said), ["check", "sort", "show", "Node"]);
}
