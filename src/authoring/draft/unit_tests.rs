//! Recognises files of unit tests, and the framework that each is for.

use regex::regex;

use super::vocabulary::{self as words, has_word};
use crate::files::{File, base_name};
use crate::intake::Candidate;
use crate::settings::{Framework, Rules};
use crate::syntax;

const TEST_WORDS: &[&str] = &["test", "tests", "spec"];

pub fn framework_of(source: &Candidate) -> Option<Framework> {
    let language = source.language?;
    let imports = |name: &str| syntax::imports(language, &source.text, name);
    let outline = source.outline();
    let includes = |name: &str| outline.imported.contains(name);
    let uses = |word: &str| outline.identifiers.contains(word);
    let path = &source.file.path;
    let is_named_test = has_word(source.stem(), TEST_WORDS) || is_in_test_folder(path);
    let Some(rules) = language.rules else {
        return match &*language.id {
            "r" if is_named_test && (uses("test_that") || uses("testthat") && uses("describe")) => {
                Some(Framework::Testthat)
            }
            // A solution may have a few tests of its own.
            "racket" if is_named_test && uses("rackunit") => Some(Framework::Rackunit),
            _ => None,
        };
    };
    match rules {
        Rules::C if is_part_of_unity(path) => None,
        Rules::C => {
            let is_of_unity = |word: &String| {
                ["TEST_ASSERT", "RUN_TEST", "UNITY_BEGIN", "UnityMain"]
                    .iter()
                    .any(|it| word.starts_with(it))
            };
            let has_header = includes("unity") || includes("unity_fixture");
            (has_header && outline.identifiers.iter().any(is_of_unity)).then_some(Framework::Unity)
        }
        Rules::Python => {
            let functions = syntax::function_names(language, &source.text);
            let has_tests = functions.iter().any(|name| name.starts_with("test"));
            if imports("unittest") && !imports("pytest") && uses("TestCase") {
                has_tests.then_some(Framework::Unittest)
            } else {
                (has_tests && (is_named_test || imports("pytest"))).then_some(Framework::Pytest)
            }
        }
        Rules::Java => {
            let has_tests = ["Test", "ParameterizedTest", "TestCase"].into_iter().any(uses);
            (has_tests && (imports("org.junit") || imports("junit"))).then_some(Framework::Junit)
        }
        Rules::Cpp if includes("gtest") || includes("gmock") => Some(Framework::Googletest),
        Rules::Cpp => {
            let has_tests = uses("TEST_CASE") || uses("SCENARIO");
            let has_header = ["catch", "catch2", "catch_amalgamated"].into_iter().any(includes);
            (has_tests && has_header).then_some(Framework::Catch2)
        }
        Rules::Rust => (is_in_test_folder(path) && uses("test")).then_some(Framework::Cargo),
        Rules::Go => path.ends_with("_test.go").then_some(Framework::Go),
        Rules::Javascript | Rules::Typescript if imports("node:test") => Some(Framework::Node),
        Rules::Javascript | Rules::Typescript if imports("vitest") => {
            (is_named_test && (uses("test") || uses("it"))).then_some(Framework::Vitest)
        }
        Rules::Javascript | Rules::Typescript => {
            (is_named_test && (uses("test") || uses("it"))).then_some(Framework::Jest)
        }
        _ => None,
    }
}

/// Whether a file says that tests which look like Jest's are for Vitest, which has the same globals.
pub fn asks_for_vitest(file: &File) -> bool {
    let name = base_name(&file.path);
    name.starts_with("vitest.config.")
        || name == "package.json" && file.text().contains("\"vitest\"")
}

/// Unity comes with the tests, at times as a whole repository with tests of its own.
fn is_part_of_unity(path: &str) -> bool {
    is_a_source_of_unity(path) || words::folders(path).any(|it| it.eq_ignore_ascii_case("unity"))
}

fn is_a_source_of_unity(path: &str) -> bool {
    regex!(r"(^|/)unity(_(fixture|memory|internals|config|fixture_\w+))?\.[ch]$").is_match(path)
}

pub fn is_in_test_folder(path: &str) -> bool {
    words::folders(path).any(|folder| has_word(folder, TEST_WORDS))
}

/// Whether a framework reads the file without being told to.
pub fn is_settings(path: &str) -> bool {
    let name = base_name(path);
    matches!(name, "conftest.py" | "pytest.ini")
        || ["jest.config.", "vitest.config.", "vite.config."].iter().any(|it| name.starts_with(it))
        || is_a_source_of_unity(path)
        || regex!(r"^(helper|setup|teardown).*\.[Rr]$").is_match(name) && is_in_test_folder(path)
        || name == "DESCRIPTION"
        || name == "__init__.py" && is_in_test_folder(path)
}

#[test]
fn tests_are_told_from_their_framework_and_from_a_solution_that_has_some() {
    let languages = crate::settings::Languages::built_in();
    let unity = "#include \"lib/unity.h\"\nvoid test_a(void) { TEST_ASSERT_TRUE(1); }";
    let racket = "#lang racket\n(module+ test (require rackunit) (check-true #t))";
    for (path, text, expected) in [
        ("test_a.c", unity, Some(Framework::Unity)),
        ("Unity/test/test_a.c", unity, None),
        ("lib/unity_fixture.c", unity, None),
        ("test_a.R", "test_that('a', {})", Some(Framework::Testthat)),
        ("tests/testthat.R", "library(testthat)\ntest_check('a')", None),
        ("a-test.rkt", racket, Some(Framework::Rackunit)),
        ("a.rkt", racket, None),
        ("a.test.ts", "import { it } from 'vitest';", Some(Framework::Vitest)),
        ("vitest.config.ts", "import 'vitest/config';\nexport default { test: {} };", None),
    ] {
        let file = File::new(path, text.as_bytes());
        assert_eq!(framework_of(&Candidate::new(&file, &languages)), expected, "{path}");
    }
}
