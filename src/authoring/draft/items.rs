//! Gives the instructor's files the paths that they have in a student's work.

use std::collections::BTreeMap;

use super::vocabulary as words;
use crate::basics::Diagnostic;
use crate::files::{File, is_header};
use crate::intake::Candidate;
use crate::settings::Languages;

/// What a file's name or folder says that it is. Of two copies, the later kind is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edition {
    Handout,
    Unmarked,
    Solution,
}

/// A file at the path that it has in a student's work.
pub struct Item {
    pub file: File,
    pub found_at: String,
    pub edition: Edition,
    /// Students start with a copy that is the same.
    pub is_handed_out: bool,
    /// The copies that differ from it.
    pub replaces: Vec<Item>,
}

impl Item {
    /// For a file whose role does not follow from its name.
    pub fn plain(file: &File) -> Item {
        Item {
            file: file.clone(),
            found_at: file.path.clone(),
            edition: Edition::Unmarked,
            is_handed_out: false,
            replaces: Vec::new(),
        }
    }
}

/// One item for each path. `solution/sum.py`, `sum_solution.py` and `starter/sum.py` are all
/// copies of `sum.py`.
pub fn of(files: &[File], prefix: &str, languages: &Languages) -> Result<Vec<Item>, Diagnostic> {
    let mut copies: BTreeMap<String, Vec<Item>> = BTreeMap::new();
    for file in files {
        let (edition, path) = edition_of(file, languages);
        let found_at = format!("{prefix}{}", file.path);
        let item = Item { found_at, edition, ..Item::plain(&file.at(&*path)) };
        copies.entry(path).or_default().push(item);
    }
    copies.into_values().map(best_copy).collect()
}

fn edition_of(file: &File, languages: &Languages) -> (Edition, String) {
    let source = Candidate::new(file, languages);
    // A test is named after what it tests.
    let is_named_freely =
        (source.language.is_some() || is_header(&file.path)) && !source.is_sideline();
    // A Java file has to keep the name of its class.
    let can_be_renamed = is_named_freely && !file.path.ends_with(".java");
    for (edition, list) in
        [(Edition::Solution, words::SOLUTION), (Edition::Handout, words::HANDOUT)]
    {
        let moved = words::without_folder(&file.path, list);
        let renamed = words::without_affix(moved.as_ref().unwrap_or(&file.path), list);
        if let Some(path) = renamed.filter(|_| can_be_renamed).or(moved) {
            return (edition, path);
        }
        let last_word = crate::files::words_of_name(source.stem()).pop().unwrap_or_default();
        if is_named_freely && list.contains(&&*last_word) {
            return (edition, file.path.clone());
        }
    }
    let is_key = is_named_freely && words::has_word(source.stem(), words::ANSWER_KEY);
    (if is_key { Edition::Solution } else { Edition::Unmarked }, file.path.clone())
}

fn best_copy(mut copies: Vec<Item>) -> Result<Item, Diagnostic> {
    copies.sort_by_key(|copy| copy.edition);
    let mut best = copies.pop().expect("a path has a file");
    let text = crate::basics::text::clean(&best.file.bytes);
    for other in copies {
        let is_same = crate::basics::text::clean(&other.file.bytes) == text;
        if other.edition == Edition::Solution && !is_same {
            let error =
                format!("both {} and {} seem to be the solution", other.found_at, best.found_at);
            return Err(Diagnostic::new(error).help("move one of them away"));
        }
        best.is_handed_out |= is_same && other.edition < best.edition;
        best.replaces.extend((!is_same).then_some(other));
    }
    Ok(best)
}
