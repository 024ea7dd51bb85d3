//! A field is the least that a marker can change. Each has a file of its own, so that git merges two
//! markers' changes to different fields.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::basics::{Diagnostic, Document, fingerprint, text};
use crate::files::file_stem;

/// Of one problem. They sort by student, so that a student's fields lie together.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Field {
    /// Empty for the fields of an item itself.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub student: String,
    pub kind: Kind,
    /// Empty for a comment on a file.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub check: String,
    /// Which item or comment it is about.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub id: String,
}

/// What a field holds. Any of them may be `null`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// A mark's points before its items: a number, or `"full"`.
    #[default]
    Points,
    /// That a mark has an item. The value is what the mark starts from, unless it has `Points`.
    Applied,
    /// A mark's comment on the whole.
    Comment,
    /// What a mark was given for.
    Work,
    /// A comment on a place in a file.
    FileComment,
    ItemLabel,
    ItemPoints,
    /// Where an item stands in its list.
    ItemPlace,
    ItemRemoved,
}

impl Kind {
    pub fn is_of_an_item(self) -> bool {
        self >= Kind::ItemLabel
    }
}

impl Field {
    pub fn new(student: &str, kind: Kind, check: &str, id: &str) -> Field {
        Field { student: student.to_owned(), kind, check: check.to_owned(), id: id.to_owned() }
    }

    /// The same on every marker's machine. The name is only for people: the file says what it is.
    pub fn path_in(&self, folder: &Path) -> PathBuf {
        let kind = serde_json::to_value(self.kind).expect("plain data");
        let id = String::from_iter(text::squash(&self.id).chars().take(30));
        let words = [&self.check, kind.as_str().unwrap_or_default(), &id, &fingerprint(self)[..6]];
        let name = Vec::from_iter(words.into_iter().filter(|word| !word.is_empty())).join("-");
        folder.join(file_stem(&self.student)).join(format!("{}.json", file_stem(&name)))
    }
}

/// One line of a field's file. A file has several if two markers changed the field at once.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Version {
    pub field: Field,
    pub value: Value,
    /// What the config or the student's TOML file said when this was saved.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub over: Value,
}

impl Version {
    /// Each is one line, so that git never joins a part of one to a part of another.
    pub fn to_line(&self) -> String {
        serde_json::to_string(self).expect("plain data") + "\n"
    }

    /// Every version in a file, such as both sides of a conflict that git left there.
    pub fn read_all(path: &Path) -> Result<Vec<Version>, Diagnostic> {
        let text = without_conflict_markers(&Document::read(path)?.text);
        let versions: Result<Vec<Version>, _> =
            serde_json::Deserializer::from_str(&text).into_iter().collect();
        let why = match versions {
            Ok(versions) if versions.is_empty() => "it is empty".to_owned(),
            Ok(versions) => return Ok(versions),
            Err(error) => error.to_string(),
        };
        Err(Diagnostic::io("read", path, why).help("restore it, or remove it and mark that again"))
    }
}

/// Both sides stay, each on its own line. What they had in common before, if git shows that, goes.
fn without_conflict_markers(text: &str) -> String {
    let mut kept = String::new();
    let mut is_ancestor = false;
    for line in text.lines() {
        if ["<<<<<<<", "|||||||", "=======", ">>>>>>>"].iter().any(|mark| line.starts_with(mark)) {
            is_ancestor = line.starts_with('|');
        } else if !is_ancestor {
            kept += line;
        }
        kept.push('\n');
    }
    kept
}

#[test]
fn a_conflict_gives_both_sides_and_not_their_ancestor() {
    let conflict = "<<<<<<< HEAD\nours\n||||||| base\nold\n=======\ntheirs\n>>>>>>> two\n";
    assert_eq!(
        Vec::from_iter(without_conflict_markers(conflict).split_whitespace()),
        ["ours", "theirs"]
    );
}
