//! Recognises files of unit tests, and the framework that each is for.

use super::vocabulary::{self as words, has_word};
use crate::files::base_name;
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
    match language.rules? {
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
        Rules::Javascript | Rules::Typescript => {
            (is_named_test && (uses("test") || uses("it"))).then_some(Framework::Jest)
        }
        _ => None,
    }
}

pub fn is_in_test_folder(path: &str) -> bool {
    words::folders(path).any(|folder| has_word(folder, TEST_WORDS))
}

/// Whether a framework reads the file without being told to.
pub fn is_settings(path: &str) -> bool {
    let name = base_name(path);
    matches!(name, "conftest.py" | "pytest.ini")
        || name.starts_with("jest.config.")
        || name == "__init__.py" && is_in_test_folder(path)
}
