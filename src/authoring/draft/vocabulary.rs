//! The words that instructors put in the names of their files and folders.

use crate::files::words_of_name;
use crate::files::{folder_of, stem_and_extension};

pub const SOLUTION: &[&str] =
    &["solution", "solutions", "soln", "sol", "reference", "ref", "solved", "accepted"];
/// These mark a solution only in the name of a source.
pub const ANSWER_KEY: &[&str] = &["answer", "answers", "answerkey"];
pub const HANDOUT: &[&str] = &[
    "starter",
    "skeleton",
    "template",
    "templates",
    "handout",
    "stub",
    "stubs",
    "provided",
    "staff",
    "given",
];
/// Those of them that students do not change.
pub const STAFF: &[&str] = &["provided", "staff", "given"];
pub const CLASS: &[&str] = &["submissions", "students", "handins"];
pub const VISIBLE: &[&str] = &["sample", "samples", "example", "examples", "public", "visible"];
pub const HIDDEN: &[&str] = &["hidden", "secret", "private"];
pub const TESTS: &[&str] = &[
    "test",
    "tests",
    "spec",
    "testthat",
    "case",
    "cases",
    "testcase",
    "testcases",
    "testdata",
    "data",
];
const FILE_KINDS: &[&str] = &["in", "input", "inputs", "stdin", "args", "txt"];
/// Folders within a program.
pub const CODE: &[&str] = &["src", "source", "include", "lib"];
/// Programs that help to set or grade a problem, and do not solve it.
pub const TOOLS: &[&str] = &[
    "gen",
    "generate",
    "generator",
    "checker",
    "validator",
    "brute",
    "grade",
    "grader",
    "autograder",
];

/// Whether one of the words of a name or a path is in the list.
pub fn has_word(name: &str, list: &[&str]) -> bool {
    words_of_name(name).iter().any(|word| list.contains(&&**word))
}

/// Whether a folder or the file's name says that students may see it, and says nothing else:
/// `sample2.in` does, and `sample_mean.in` and `com/example/` do not.
pub fn is_visible(path: &str) -> bool {
    let is_filler = |word: &String| {
        word.parse::<u64>().is_ok()
            || [TESTS, FILE_KINDS].iter().any(|list| list.contains(&&**word))
    };
    let says_so = |name: &str| {
        let mut said = words_of_name(name);
        said.retain(|word| !is_filler(word));
        matches!(&said[..], [only] if VISIBLE.contains(&&**only))
    };
    let outside_packages =
        folders(path).take_while(|name| !["com", "org", "net", "edu"].contains(name));
    outside_packages.chain([stem_and_extension(path).0]).any(says_so) && !has_word(path, HIDDEN)
}

pub fn folders(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    folder_of(path).split_terminator('/')
}

/// The path without the first folder that has one of the words, if there is such a folder.
pub fn without_folder(path: &str, list: &[&str]) -> Option<String> {
    let at = folders(path).position(|folder| has_word(folder, list))?;
    let mut parts: Vec<&str> = path.split('/').collect();
    parts.remove(at);
    Some(parts.join("/"))
}

/// The path without one of the words at the start or end of the file's name: `sum.py` for
/// `sum_solution.py`.
pub fn without_affix(path: &str, list: &[&str]) -> Option<String> {
    let (stem, extension) = stem_and_extension(path);
    let marks = ['_', '-', '.', ' '];
    let is_listed = |word: &str| list.contains(&&*word.to_lowercase());
    let before = stem.rsplit_once(marks).filter(|(_, last)| is_listed(last)).map(|(rest, _)| rest);
    let after = stem.split_once(marks).filter(|(first, _)| is_listed(first)).map(|(_, rest)| rest);
    let stem = before.or(after).filter(|stem| !stem.is_empty())?;
    Some(format!("{}{stem}.{extension}", folder_of(path)))
}

/// A name as it can stand in a config and a path.
pub fn plain_name(name: &str) -> String {
    let parts = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("-").to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_plainly_is_for_students_is_visible() {
        for path in ["sample2.in", "data/samples/big.in", "test_public.py", "a/PublicTest.java"] {
            assert!(is_visible(path), "{path}");
        }
        let hidden =
            ["non-public/1.in", "sample_mean.in", "com/example/ATest.java", "public/secret.in"];
        assert_eq!(hidden.map(is_visible), [false; 4]);
    }
}
