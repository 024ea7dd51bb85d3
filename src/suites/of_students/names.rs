//! Names a student's tests to them, in words from their own source alone.
//!
//! A test can make up its name as it runs, out of the solution that it is run on.

use regex::regex;

use crate::basics::text;
use crate::settings::Framework;
use crate::suites::reading::unnumbered;

/// Which tests fail is up to the tests, so even the choice of names could carry a message.
const MOST_NAMES: usize = 10;
const LONGEST_NAME: usize = 80;

/// The tests with these ids, in the order of the `source`, as in "`a`, `b` and others".
pub fn as_written(ids: &[String], source: &str, framework: Framework) -> String {
    let found = Vec::from_iter(ids.iter().map(|id| name_in(source, unnumbered(id), framework)));
    let mut names = Vec::from_iter(found.iter().flatten().map(|name| (source.find(name), *name)));
    names.sort();
    names.dedup();
    let has_more = names.len() > MOST_NAMES || found.contains(&None);
    let shown = names.iter().take(MOST_NAMES);
    let mut words =
        Vec::from_iter(shown.map(|(_, name)| format!("`{}`", text::shorten(name, LONGEST_NAME))));
    if has_more {
        words.push(if words.is_empty() { "some tests" } else { "others" }.to_owned());
    }
    text::list(words)
}

fn name_in<'i>(source: &str, id: &'i str, framework: Framework) -> Option<&'i str> {
    let is_quoted =
        |title: &&str| ['"', '\'', '`'].iter().any(|q| source.contains(&format!("{q}{title}{q}")));
    if id.contains(" > ") || framework == Framework::Catch2 {
        return id.trim_start_matches("Scenario: ").rsplit(" > ").find(is_quoted);
    }
    let without_parameters = id.split('[').next().unwrap_or(id);
    let mut words = Vec::from_iter(regex!(r"[\p{L}_]\w*").find_iter(without_parameters));
    // Go's own name comes before those of its subtests, and all others' after their classes.
    if framework == Framework::Go {
        words.retain(|word| regex!("^(Test|Example|Fuzz)").is_match(word.as_str()));
        words.truncate(1);
    }
    words.iter().rev().map(|word| word.as_str()).find(|word| text::mentions(source, word))
}

#[test]
fn only_what_the_source_says_is_shown() {
    let source = "def test_a(): test_b TestPop Stack Pops it('pops one') describe(\"a stack\")";
    for (framework, ids, expected) in [
        (
            Framework::Pytest,
            "t.py::test_b[SECRET]|t.py::test_a|t.py::test_b[2]",
            "`test_a` and `test_b`",
        ),
        (Framework::Pytest, "t.py::test_a|t.py::test_SECRET", "`test_a` and others"),
        (Framework::Unittest, "m.C.test_SECRET", "some tests"),
        (Framework::Jest, "a.js > a stack > pops one (2)", "`pops one`"),
        (Framework::Jest, "a.js > a stack > SECRET", "`a stack`"),
        (Framework::Go, "lib/TestPop/Stack", "`TestPop`"),
        (Framework::Googletest, "All/Stack.Pops/SECRET", "`Pops`"),
    ] {
        let ids = Vec::from_iter(ids.split('|').map(str::to_owned));
        assert_eq!(as_written(&ids, source, framework), expected);
    }
}
