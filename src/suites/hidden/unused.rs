//! Takes out of a suite's Python files what only its hidden tests used: tables, helpers, imports and
//! whole modules. Names are followed across files by their spelling, so in doubt a statement stays.

use std::collections::HashSet;

use regex::regex;

use crate::files::{File, folder_of, stem_and_extension};
use crate::settings::Test;
use crate::syntax::{Statement, keep_statements, python_statements};

/// What a framework finds by itself.
fn is_automatic(name: &str) -> bool {
    regex!(r"(?i)^(__|pytest|(async)?(set_?up|tear_?down)|conftest$|load_tests$|collect_ignore)")
        .is_match(name)
}

/// One Python file, as a statement that defines its module.
struct Module {
    whole: Statement,
    /// Students' code may import any other, and use what it likes of it.
    is_for_tests: bool,
}

struct Uses {
    /// The names that the hidden tests need, directly or not.
    of_hidden: HashSet<String>,
    /// Those that anything else needs.
    of_rest: HashSet<String>,
}

/// `files` no longer have the hidden tests, which named `of_hidden`. `of_shown` are the names of the
/// visible tests, of their classes and of their modules.
pub fn remove(
    files: &mut Vec<File>,
    tests: &[Test],
    of_hidden: HashSet<String>,
    of_shown: HashSet<String>,
) {
    let modules = Vec::from_iter(files.iter().map(|file| module(file, tests)));
    let mut uses = Uses { of_hidden, of_rest: of_shown };
    let all = Vec::from_iter(modules.iter().flatten().map(|module| &module.whole));
    while all.iter().any(|whole| uses.follow_hidden(whole, false)) {}
    while all.iter().any(|whole| uses.follow_rest(whole)) {}

    let mut modules = modules.iter();
    files.retain_mut(|file| {
        let Some(Some(module)) = modules.next() else { return true };
        if module.is_for_tests {
            let kept = keep_statements(&file.text(), &module.whole.members, &|it| uses.keeps(it));
            file.bytes = kept.into_bytes().into();
        }
        uses.keeps(&module.whole)
    });
}

fn module(file: &File, tests: &[Test]) -> Option<Module> {
    let (stem, "py") = stem_and_extension(&file.path) else { return None };
    let mut whole = Statement::default();
    whole.defines.push(stem.to_owned());
    let is_among_tests = |test: &Test| {
        let folder = folder_of(&test.file);
        test.file == file.path || !folder.is_empty() && file.path.starts_with(folder)
    };
    let mut is_for_tests = tests.iter().any(is_among_tests)
        || regex!("test|hidden|secret|case|fixture|helper").is_match(stem);
    match python_statements(&file.text()) {
        Some(statements) => whole.members = statements,
        None => {
            is_for_tests = false;
            whole
                .uses
                .extend(regex!(r"\w+").find_iter(&file.text()).map(|it| it.as_str().to_owned()));
        }
    }
    if is_for_tests {
        let mut classes = Vec::from_iter(whole.members.iter_mut().filter(|it| it.is_class));
        classes.retain(|class| !is_of_tests(class, tests));
        classes.into_iter().for_each(make_whole);
    } else {
        make_whole(&mut whole);
    }
    Some(Module { whole, is_for_tests })
}

/// Any other class may be handed to the student's code, which calls what it likes.
fn is_of_tests(class: &Statement, tests: &[Test]) -> bool {
    class.uses.contains("TestCase")
        || tests.iter().any(|test| test.class.rsplit([':', '.']).next() == Some(&class.defines[0]))
}

/// So that it stays or goes with all its members.
fn make_whole(statement: &mut Statement) {
    for mut member in std::mem::take(&mut statement.members) {
        make_whole(&mut member);
        statement.uses.extend(member.uses);
    }
}

fn add(names: &mut HashSet<String>, more: &HashSet<String>) -> bool {
    let before = names.len();
    names.extend(more.iter().cloned());
    names.len() > before
}

impl Uses {
    /// Returns whether it found more names. A hidden test needs all that its class or module does by itself.
    fn follow_hidden(&mut self, statement: &Statement, is_within: bool) -> bool {
        let is_needed = statement.defines.iter().any(|name| self.of_hidden.contains(name))
            || is_within
                && (statement.defines.iter().all(|name| is_automatic(name))
                    || statement.uses.contains("autouse"));
        let grew = is_needed && add(&mut self.of_hidden, &statement.uses);
        statement
            .members
            .iter()
            .fold(grew, |grew, member| self.follow_hidden(member, is_needed) || grew)
    }

    fn follow_rest(&mut self, statement: &Statement) -> bool {
        if !self.keeps(statement) {
            return false;
        }
        let grew = add(&mut self.of_rest, &statement.uses);
        statement.members.iter().fold(grew, |grew, member| self.follow_rest(member) || grew)
    }

    fn keeps(&self, statement: &Statement) -> bool {
        let is_needed = |name: &String| {
            !self.of_hidden.contains(name) || self.of_rest.contains(name) || is_automatic(name)
        };
        statement.defines.is_empty()
            || statement.defines.iter().any(is_needed)
            || statement.uses.contains("autouse") && !statement.is_class
    }
}
