//! One file of the reference with one fault in it, and how that is named and shown.

use std::path::PathBuf;

use serde_json::Value;

use super::reference::{OwnFile, Reference};
use crate::basics::{Diagnostic, text};
use crate::files::{File, read_file, stem_and_extension};
use crate::syntax::{self, Mutation, notebook};

/// Leaves room in a path for the files below a folder of that name.
const LONGEST_PART: usize = 32;

pub struct Mutant {
    /// Such as `push-12-lt-to-le`: the function or else the file, the line, and the change.
    pub name: String,
    /// The file and the line.
    pub place: String,
    /// The whole lines that go, and those that come.
    pub before: Vec<String>,
    pub after: Vec<String>,
    /// An interpreter may not complain of a file until a run needs it.
    pub(super) parses: bool,
    path: PathBuf,
    bytes: Vec<u8>,
}

impl Mutant {
    pub(super) fn of(file: &OwnFile, mutation: &Mutation) -> Result<Mutant, Diagnostic> {
        let (old, new) = (&file.text, mutation.applied_to(&file.text));
        let line = old[..mutation.range.start].matches('\n').count() + 1;
        let (before, after) = changed_lines(old, &new, line);
        let owner = mutation.function.as_deref().unwrap_or(stem_and_extension(&file.within).0);
        let is_sound = |text: &str| syntax::parses(&file.language, text) == Some(true);
        let bytes = if notebook::is_one(&file.within) {
            as_notebook(read_file(&file.path)?, &new, line)
        } else {
            // In another encoding, its strings would be a second fault.
            file.encoding.encode(&new).0.into_owned()
        };
        Ok(Mutant {
            name: format!("{}-{line}-{}", plain(owner), plain(&mutation.words)),
            place: match notebook::place_of(old, line) {
                Some(cell) => format!("{}, {cell}", file.shown),
                None => format!("{}:{line}", file.shown),
            },
            before,
            after,
            parses: is_sound(&new) || !is_sound(old),
            path: file.path.clone(),
            bytes,
        })
    }

    /// What to lay over a reference, if that has its file.
    pub(super) fn within(&self, reference: &Reference) -> Option<File> {
        let own = reference.files.iter().find(|own| own.path == self.path)?;
        Some(File::new(&own.within, &self.bytes[..]))
    }
}

fn plain(words: &str) -> String {
    let parts = words.split(|c: char| !c.is_alphanumeric() && c != '_');
    let joined = Vec::from_iter(parts.filter(|part| !part.is_empty())).join("-");
    if joined.is_empty() { "code".to_owned() } else { joined.chars().take(LONGEST_PART).collect() }
}

/// From the line `first` to where the texts agree again, without the indentation of that line.
fn changed_lines(old: &str, new: &str, first: usize) -> (Vec<String>, Vec<String>) {
    let [mut old, mut new] = [old, new].map(|text| Vec::from_iter(text.lines().skip(first - 1)));
    while !old.is_empty() && old.last() == new.last() {
        old.pop();
        new.pop();
    }
    let indent = old.first().map_or("", |line| &line[..line.len() - line.trim_start().len()]);
    let shown = |lines: &[&str]| {
        lines.iter().map(|line| line.strip_prefix(indent).unwrap_or(line).to_owned()).collect()
    };
    (shown(&old), shown(&new))
}

/// The notebook with the cell around a line as the script has it. One in an older format becomes
/// the script, which is read alike.
fn as_notebook(original: Vec<u8>, script: &str, line: usize) -> Vec<u8> {
    let changed = || {
        let cell = notebook::cells_of(script).into_iter().rfind(|cell| cell.first_line <= line)?;
        let mut whole: Value = serde_json::from_str(&text::read(&original)).ok()?;
        let source = whole.get_mut("cells")?.get_mut(cell.number - 1)?.get_mut("source")?;
        *source = cell.source.trim_end().split_inclusive('\n').collect();
        serde_json::to_vec_pretty(&whole).ok()
    };
    changed().unwrap_or_else(|| script.into())
}

#[test]
fn only_the_lines_that_change_are_shown() {
    let old = "a\n  f(1,\n    2)\n  b\n";
    let (before, after) = changed_lines(old, "a\n  pass\n  b\n", 2);
    assert_eq!([before.join("\n"), after.join("\n")], ["f(1,\n  2)", "pass"]);
    assert_eq!(changed_lines(old, "a\n  b\n", 2).1.len(), 0);
}

#[test]
fn a_notebook_stays_one() {
    let cell = |source| format!(r#"{{"cell_type": "code", "source": "{source}", "id": "a"}}"#);
    let original = format!(r#"{{"cells": [{}, {}]}}"#, cell("x = 1"), cell(r"%time f()\ny = 2"));
    let script = notebook::as_script(&original).unwrap().replace("y = 2", "y = 3");
    let saved = as_notebook(original.into_bytes(), &script, script.lines().count());
    let saved = String::from_utf8(saved).unwrap();
    assert!(saved.contains(r#""%time f()\n""#) && saved.contains(r#""id": "a""#), "{saved}");
    assert_eq!(notebook::as_script(&saved), Some(script));
}
