//! Gives the instructor's files the paths that they have in a student's work.

use std::collections::BTreeMap;

use super::vocabulary as words;
use crate::diagnostic::Diagnostic;
use crate::intake::Candidate;
use crate::settings::Languages;
use crate::sources::{File, is_header};

/// What a file's name or folder says that it is. Of two copies, the later kind is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Handout,
    Unmarked,
    Solution,
}

/// A file at the path that it has in a student's work.
pub struct Item {
    pub file: File,
    pub found_at: String,
    pub origin: Origin,
    /// Students start with a copy that is the same.
    pub is_handed_out: bool,
}

/// One item for each path. `solution/sum.py`, `sum_solution.py` and `starter/sum.py` are all
/// copies of `sum.py`.
pub fn of(files: &[File], prefix: &str, languages: &Languages) -> Result<Vec<Item>, Diagnostic> {
    let mut copies: BTreeMap<String, Vec<Item>> = BTreeMap::new();
    for file in files {
        let (origin, path) = origin_of(file, languages);
        copies.entry(path.clone()).or_default().push(Item {
            file: File { path, bytes: file.bytes.clone() },
            found_at: format!("{prefix}{}", file.path),
            origin,
            is_handed_out: false,
        });
    }
    copies.into_values().map(best_copy).collect()
}

fn origin_of(file: &File, languages: &Languages) -> (Origin, String) {
    let source = Candidate::new(file, languages);
    // A Java file has to keep the name of its class, and a test is named after what it tests.
    let can_be_renamed = (source.language.is_some() || is_header(&file.path))
        && !file.path.ends_with(".java")
        && !source.is_sideline();
    for (origin, list) in [(Origin::Solution, words::SOLUTION), (Origin::Handout, words::HANDOUT)] {
        let moved = words::without_folder(&file.path, list);
        let renamed = words::without_affix(moved.as_ref().unwrap_or(&file.path), list);
        if let Some(path) = renamed.filter(|_| can_be_renamed).or(moved) {
            return (origin, path);
        }
        if can_be_renamed && list.contains(&&*source.stem().to_lowercase()) {
            return (origin, file.path.clone());
        }
    }
    (Origin::Unmarked, file.path.clone())
}

fn best_copy(mut copies: Vec<Item>) -> Result<Item, Diagnostic> {
    copies.sort_by_key(|copy| copy.origin);
    let mut best = copies.pop().expect("a path has a file");
    let text = crate::text::clean(&best.file.bytes);
    for other in copies {
        let is_same = crate::text::clean(&other.file.bytes) == text;
        if other.origin == Origin::Solution && !is_same {
            let error =
                format!("both {} and {} seem to be the solution", other.found_at, best.found_at);
            return Err(Diagnostic::new(error).help("move one of them away"));
        }
        best.is_handed_out |= is_same && other.origin < best.origin;
    }
    Ok(best)
}
