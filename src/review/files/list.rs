//! A problem's files, with what is known of each without reading it all.

use serde_json::{Value, json};

use super::kind::Kind;
use super::stored::Stored;
use crate::basics::{KIB, MIB, Size, text};
use crate::files::stem_and_extension;
use crate::intake::names;
use crate::model::{HandedIn, ScoredProblem, Source, content_of};
use crate::report::{self, notebook::Reading};
use crate::review::desk::Desk;
use crate::syntax::notebook;

/// How much of a text is shown. A browser is slow to lay out more.
const MOST_LINES: usize = 20_000;
const MOST_TEXT: usize = 4 * 1024 * 1024;

pub struct Entry {
    pub stored: Stored,
    /// The text that was graded, which for a notebook is not what was handed in.
    pub graded_text: Option<String>,
    pub kind: Kind,
    /// Why it cannot be shown.
    pub missing: Option<String>,
}

impl Desk {
    /// Each file as a `FileEntry` of `file_view.js`: graded sources first, then documents.
    pub(in crate::review) fn file_list(&self, problem: &ScoredProblem) -> Value {
        let record = &problem.record;
        let mut others = Vec::new();
        for file in &record.files {
            if record.sources.iter().all(|source| source.path != file.path) {
                others.push(self.entry_of_file(file));
            }
        }
        others.sort_by_key(Entry::rank);
        let graded = record.sources.iter().map(|source| self.entry_of_source(problem, source));
        graded.chain(others).map(|entry| entry.to_json()).collect()
    }

    /// The text whose lines comments count, if the file is of a kind that has lines.
    pub(in crate::review) fn file_text(
        &self,
        problem: &ScoredProblem,
        path: &str,
    ) -> Option<String> {
        let entry = self.entry(problem, path)?;
        let script = entry.notebook(problem).and_then(|it| entry.with_original(it).script());
        script.or_else(|| Some(entry.text()?.0))
    }

    pub(super) fn entry(&self, problem: &ScoredProblem, path: &str) -> Option<Entry> {
        let record = &problem.record;
        match record.sources.iter().find(|source| source.path == path) {
            Some(source) => Some(self.entry_of_source(problem, source)),
            None => Some(self.entry_of_file(record.files.iter().find(|file| file.path == path)?)),
        }
    }

    fn entry_of_file(&self, file: &HandedIn) -> Entry {
        let stored = Stored::of(file, &self.stored.records);
        let start = stored.start();
        let kind = Kind::of(&file.path, start.as_deref(), &self.today.assignment.languages);
        let missing = if let Some(why) = file.not_kept {
            Some(format!(
                "This file ({}) is not kept with the results, since {why}. Open it from the submissions.",
                rough_size(file.size)
            ))
        } else if start.is_none() {
            Some("This file is gone from the results folder. Grade the student again.".to_owned())
        } else if file.size == 0 {
            Some("This file is empty.".to_owned())
        } else if kind == Kind::Other {
            Some(format!("This is {}, which cannot be shown here.", in_words(&file.path)))
        } else {
            None
        };
        Entry { stored, graded_text: None, kind, missing }
    }

    /// The results of earlier versions have only the text of a source.
    fn entry_of_source(&self, problem: &ScoredProblem, source: &Source) -> Entry {
        let listed = problem.record.files.iter().find(|file| file.path == source.path);
        let file = listed.cloned().unwrap_or_else(|| HandedIn {
            path: source.path.clone(),
            size: source.text.len() as u64,
            content: content_of(source.text.as_bytes()),
            ..HandedIn::default()
        });
        let stored = Stored::of(&file, &self.stored.records);
        let kind = if notebook::is_one(&source.path) { Kind::Notebook } else { Kind::Code };
        Entry { stored, graded_text: Some(source.text.clone()), kind, missing: None }
    }
}

impl Entry {
    /// A document that cannot be shown still comes before data and passed-over sources.
    fn rank(&self) -> Kind {
        let is_document = names::is_document(&self.stored.file.path);
        if self.kind == Kind::Other && is_document { Kind::Html } else { self.kind }
    }

    /// If it is one, and without reading it.
    pub fn notebook(&self, problem: &ScoredProblem) -> Option<Reading> {
        let path = &self.stored.file.path;
        (self.kind == Kind::Notebook).then(|| report::notebook_for_staff(problem, path))
    }

    pub fn with_original(&self, notebook: Reading) -> Reading {
        Reading { original: self.stored.bytes(), ..notebook }
    }

    /// What is shown of its text, and whether that is all.
    pub fn text(&self) -> Option<(String, bool)> {
        if let Some(text) = &self.graded_text {
            return Some((text.clone(), true));
        }
        if self.missing.is_some() || self.kind.unit() != "line" {
            return None;
        }
        let mut text = text::read(&self.stored.bytes()?);
        let by_lines =
            text.match_indices('\n').nth(MOST_LINES - 1).map_or(text.len(), |(at, _)| at + 1);
        let end = text.floor_char_boundary(by_lines.min(MOST_TEXT));
        let is_whole = end == text.len();
        text.truncate(end);
        Some((text, is_whole))
    }

    pub fn to_json(&self) -> Value {
        let Entry { stored: Stored { file, .. }, graded_text, kind, missing } = self;
        json!({
            "path": file.path,
            "size": file.size,
            "content": file.content,
            "kind": kind,
            "isGraded": graded_text.is_some(),
            "missing": missing,
            "chooseAs": file.can_be_chosen.then(|| file.path_in_submission()),
        })
    }
}

/// Rounded up to whole KiB, or to whole MiB if it has many of those.
fn rough_size(bytes: u64) -> Size {
    Size(bytes.next_multiple_of(if bytes > MIB { MIB } else { KIB }))
}

fn in_words(path: &str) -> &'static str {
    match &*stem_and_extension(path).1.to_lowercase() {
        "doc" | "docx" | "odt" | "rtf" | "pages" => "a word processor's document",
        "ppt" | "pptx" | "odp" | "key" => "a presentation",
        "xls" | "xlsx" | "ods" | "numbers" => "a spreadsheet",
        "heic" | "heif" | "tif" | "tiff" => "a picture in a format that few browsers read",
        "mov" | "mp4" | "webm" | "mp3" | "wav" => "a recording",
        _ => "a file that is not text",
    }
}
