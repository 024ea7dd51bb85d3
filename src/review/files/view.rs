//! What the page is sent of a student's files: their list, and a view of each.

use std::fs::File;
use std::io::Read;

use serde_json::{Value, json};

use super::kind::Kind;
use crate::basics::{Diagnostic, Size, Trouble, text};
use crate::files::{is_header, stem_and_extension};
use crate::model::{HandedIn, ScoredProblem, Source, content_of};
use crate::review::desk::Desk;
use crate::syntax;

/// How much of a file tells its kind.
const START: u64 = 1024;

/// A file, with what is known of it without reading it all.
struct Entry<'p> {
    file: HandedIn,
    /// What was graded, which for a notebook is not what was handed in.
    source: Option<&'p Source>,
    kind: Kind,
    /// Why it cannot be shown.
    missing: Option<String>,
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
        others.sort_by_key(|entry| entry.kind);
        let graded = record.sources.iter().map(|source| entry_of_source(problem, source));
        graded.chain(others).map(|entry| entry.to_json()).collect()
    }

    /// One file as a `FileView` of `file_view.js`. It never waits, so the view of a PDF may lack
    /// its pages and say `isPending`; `GET file` always gives the whole view.
    pub(in crate::review) fn file_view(
        &self,
        problem: &ScoredProblem,
        path: &str,
    ) -> Result<Value, Trouble> {
        let entry = self.entry(problem, path);
        let entry = entry.ok_or_else(|| Diagnostic::new(format!("there is no file `{path}`")))?;
        let mut view = entry.to_json();
        view["unit"] = entry.kind.unit().into();
        if let Some(text) = self.text_of(&entry) {
            if entry.kind == Kind::Code {
                view["pieces"] = self.highlighted(path, &text, problem);
            }
            view["text"] = text.into();
        } else if entry.kind == Kind::Picture {
            let bytes = self.stored.records.bytes_of(&entry.file).unwrap_or_default();
            if let Ok(size) = imagesize::blob_size(&bytes) {
                let address = format!("picture?content={}", entry.file.content);
                view["pictures"] =
                    json!([{ "address": address, "width": size.width, "height": size.height }]);
            }
        }
        Ok(view)
    }

    /// The text whose lines comments count, if the file is of a kind that has lines.
    pub(in crate::review) fn file_text(
        &self,
        problem: &ScoredProblem,
        path: &str,
    ) -> Option<String> {
        self.text_of(&self.entry(problem, path)?)
    }

    fn entry<'p>(&self, problem: &'p ScoredProblem, path: &str) -> Option<Entry<'p>> {
        match problem.record.sources.iter().find(|source| source.path == path) {
            Some(source) => Some(entry_of_source(problem, source)),
            None => Some(
                self.entry_of_file(problem.record.files.iter().find(|file| file.path == path)?),
            ),
        }
    }

    fn entry_of_file<'p>(&self, file: &HandedIn) -> Entry<'p> {
        let start = self.start_of(file);
        let kind = Kind::of(&file.path, start.as_deref(), &self.today.assignment.languages);
        let missing = if let Some(why) = file.not_kept {
            Some(format!(
                "This file of {} is not kept with the results, since {why}.",
                Size(file.size)
            ))
        } else if start.is_none() {
            Some("This file is gone from the results folder. Grade the student again.".to_owned())
        } else if kind == Kind::Other {
            Some("This kind of file cannot be shown here.".to_owned())
        } else {
            None
        };
        Entry { file: file.clone(), source: None, kind, missing }
    }

    fn start_of(&self, file: &HandedIn) -> Option<Vec<u8>> {
        let mut start = Vec::new();
        let read = match &file.bytes {
            _ if file.not_kept.is_some() => return None,
            Some(bytes) => bytes.take(START).read_to_end(&mut start),
            None => {
                let stored = File::open(self.stored.records.place_of(&file.content)?).ok()?;
                stored.take(START).read_to_end(&mut start)
            }
        };
        read.ok().map(|_| start)
    }

    fn text_of(&self, entry: &Entry) -> Option<String> {
        match entry.source {
            Some(source) => Some(source.text.clone()),
            None if entry.missing.is_some() || entry.kind.unit() != "line" => None,
            None => Some(text::read(&self.stored.records.bytes_of(&entry.file)?)),
        }
    }

    fn highlighted(&self, path: &str, text: &str, problem: &ScoredProblem) -> Value {
        let languages = &self.today.assignment.languages;
        let of_work = problem.record.language.as_deref().and_then(|id| languages.get(id));
        let extension = stem_and_extension(path).1;
        let is_of_work = is_header(path) || of_work.is_some_and(|one| one.reads(extension));
        let language = of_work.filter(|_| is_of_work).or(languages.of(extension, text.as_bytes()));
        json!(language.map(|language| syntax::highlight(language, text)))
    }
}

/// The results of earlier versions have only the text of a source.
fn entry_of_source<'p>(problem: &ScoredProblem, source: &'p Source) -> Entry<'p> {
    let listed = problem.record.files.iter().find(|file| file.path == source.path);
    let file = listed.cloned().unwrap_or_else(|| HandedIn {
        path: source.path.clone(),
        size: source.text.len() as u64,
        content: content_of(source.text.as_bytes()),
        ..HandedIn::default()
    });
    Entry { file, source: Some(source), kind: Kind::Code, missing: None }
}

impl Entry<'_> {
    fn to_json(&self) -> Value {
        let Entry { file, source, kind, missing } = self;
        json!({
            "path": file.path,
            "size": file.size,
            "content": file.content,
            "kind": kind,
            "isGraded": source.is_some(),
            "missing": missing,
            "chooseAs": file.can_be_chosen.then(|| file.path_in_submission()),
        })
    }
}
