//! Knows a test by its place where the submission has a say in its name, as when it is named after
//! a function that it is given.

use std::collections::{HashMap, HashSet};

use super::reading::{Reading, Report, Status};
use crate::settings::{Framework, Suite, Test};

/// The listed id of each such test, by the id that it has in this reading. `wanted` is empty if all are.
pub fn by_place(suite: &Suite, wanted: &[&Test], reading: &Reading) -> HashMap<String, String> {
    let seen: HashSet<&str> = reading.collected.iter().map(|one| &*one.test.id).collect();
    let mut strangers: HashMap<Family, Vec<&Report>> = HashMap::new();
    for one in strangers_in(suite, reading) {
        strangers.entry(family(suite, &one.test)).or_default().push(one);
    }
    let mut names = HashMap::new();
    for (own, strangers) in strangers {
        let is_absent = |test: &&Test| !seen.contains(&*test.id) && family(suite, test) == own;
        let absent = Vec::from_iter(suite.tests.iter().filter(is_absent));
        // The list has no test that is skipped, and a start may lack what it is not asked for.
        let asked_for = Vec::from_iter(absent.iter().copied().filter(|it| wanted.contains(it)));
        let mut unskipped = strangers.clone();
        unskipped.retain(|one| one.status != Status::Skipped);
        let choices = [&absent, &asked_for].map(|it| [(&strangers, it), (&unskipped, it)]);
        let fitting = choices.into_iter().flatten().find(|(own, listed)| own.len() == listed.len());
        for (one, test) in fitting.into_iter().flat_map(|(own, listed)| own.iter().zip(listed)) {
            names.insert(one.test.id.clone(), test.id.clone());
        }
    }
    names
}

/// The collected tests that the list has not. A test whose subtests are listed is none of them.
pub fn strangers_in<'r>(suite: &Suite, reading: &'r Reading) -> Vec<&'r Report> {
    let mut known = HashSet::new();
    for Test { id, .. } in &suite.tests {
        known.extend(id.match_indices(" > ").map(|(at, _)| &id[..at]).chain([&**id]));
    }
    reading.collected.iter().filter(|one| !known.contains(&*one.test.id)).collect()
}

/// What the submission cannot change in a test's id. Only tests that are alike in it are matched.
#[derive(PartialEq, Eq, Hash)]
struct Family<'t> {
    file: &'t str,
    /// A function that takes parameters, or a class.
    holder: &'t str,
    depth: usize,
}

fn family<'t>(suite: &Suite, test: &'t Test) -> Family<'t> {
    let (holder, depth) = match suite.framework {
        Some(
            Framework::Jest
            | Framework::Node
            | Framework::Vitest
            | Framework::Testthat
            | Framework::Rackunit,
        ) => ("", test.id.matches(" > ").count()),
        Some(Framework::Unittest) => (test.id.rsplit_once('.').unwrap_or_default().0, 0),
        Some(Framework::Go) => (&*test.class, test.id.matches('/').count()),
        Some(Framework::Googletest) if test.id.rfind('/') < Some(test.class.len()) => {
            (&*test.id, 0)
        }
        Some(Framework::Googletest) => (test.id.rsplit_once('/').unwrap_or_default().0, 0),
        _ => (test.without_parameters(), 0),
    };
    Family { file: &test.file, holder, depth }
}

#[test]
fn only_as_many_tests_of_the_same_function_are_matched() {
    let test = |id: &str| Test { id: id.trim_start_matches('~').to_owned(), ..Test::default() };
    let tests = ["f[a]", "f[b]", "f[c]", "g[a]"].map(test).into();
    let suite = Suite { framework: Some(Framework::Pytest), tests, ..Suite::default() };
    for (collected, expected) in [
        ("f[x] f[b] f[y] g[a]", "f[x]=f[a] f[y]=f[c]"),
        ("f[a] ~f[s] f[x] f[c] g[a]", "f[x]=f[b]"),
        ("f[x] f[b] g[a]", ""),
        ("f[a] f[b] f[c] h[a]", ""),
    ] {
        let report = |id: &str| {
            let status = if id.starts_with('~') { Status::Skipped } else { Status::Error };
            Report::new(test(id).id, status)
        };
        let collected = collected.split(' ').map(report).collect();
        let names = by_place(&suite, &[], &Reading { collected, ..Reading::default() });
        let mut pairs = Vec::from_iter(names.iter().map(|(own, id)| format!("{own}={id}")));
        pairs.sort();
        assert_eq!(pairs.join(" "), expected);
    }
}
