//! What the page is sent to show one file.

use std::sync::Arc;

use serde_json::{Value, json};

use super::kind::Kind;
use super::linked::LinkedPictures;
use super::list::Entry;
use super::pdf;
use super::stored::Stored;
use crate::basics::{Diagnostic, KIB, Trouble, text};
use crate::files::{is_header, stem_and_extension};
use crate::markup;
use crate::model::ScoredProblem;
use crate::report::notebook::{Limits, Reading};
use crate::review::desk::Desk;
use crate::settings::Language;
use crate::syntax;

/// A larger file is only read for `GET file`, which keeps nobody else waiting.
const LARGEST_AT_ONCE: u64 = 64 * KIB;
/// Longer code is shown without its colours.
const LONGEST_HIGHLIGHTED: usize = 512 * 1024;

const FOR_A_NOTEBOOK: Limits = Limits { text: 8 << 20, pictures: 64 << 20, has_colours: true };

/// All that it takes to make a file's view, away from the desk.
pub struct Viewer {
    entry: Entry,
    language: Option<Arc<Language>>,
    /// The files that its markup may show as pictures.
    others: Vec<Stored>,
    notebook: Option<Reading>,
}

impl Desk {
    /// One file as a `FileView` of `file_view.js`. It never waits, so the view of a PDF or a large
    /// file other than a source only says `isPending`; `GET file` always gives the whole view.
    pub(in crate::review) fn file_view(
        &self,
        problem: &ScoredProblem,
        path: &str,
    ) -> Result<Value, Trouble> {
        let viewer = self.viewer(problem, path)?;
        if viewer.is_quick() {
            return Ok(viewer.view());
        }
        let mut view = viewer.outline();
        view["isPending"] = true.into();
        Ok(view)
    }

    pub(super) fn viewer(&self, problem: &ScoredProblem, path: &str) -> Result<Viewer, Trouble> {
        let entry = self.entry(problem, path);
        let entry = entry.ok_or_else(|| Diagnostic::new(format!("there is no file `{path}`")))?;
        let mut others = Vec::new();
        if matches!(entry.kind, Kind::Notebook | Kind::Markdown | Kind::Html) {
            others
                .extend(problem.record.files.iter().map(|it| Stored::of(it, &self.stored.records)));
        }
        let (language, notebook) = (self.language_of(&entry, problem), entry.notebook(problem));
        Ok(Viewer { entry, language, others, notebook })
    }

    fn language_of(&self, entry: &Entry, problem: &ScoredProblem) -> Option<Arc<Language>> {
        let (path, languages) = (&entry.stored.file.path, &self.today.assignment.languages);
        let of_work = problem.record.language.as_deref().and_then(|id| languages.get(id));
        let extension = stem_and_extension(path).1;
        let is_of_work = is_header(path) || of_work.is_some_and(|one| one.reads(extension));
        let own = || languages.of(extension, &entry.stored.start().unwrap_or_default());
        of_work.filter(|_| is_of_work).or_else(own).cloned()
    }
}

impl Viewer {
    fn is_quick(&self) -> bool {
        let Entry { stored, graded_text, kind, missing } = &self.entry;
        graded_text.is_some() && *kind != Kind::Notebook
            || missing.is_some()
            || *kind != Kind::Pdf && stored.file.size <= LARGEST_AT_ONCE
    }

    /// The view without what is in the file.
    fn outline(&self) -> Value {
        let Entry { stored, kind, .. } = &self.entry;
        let mut view = self.entry.to_json();
        view["unit"] = kind.unit().into();
        if stored.place.is_some() {
            view["download"] = format!("download?content={}", stored.file.content).into();
        }
        view
    }

    /// It may take seconds.
    pub fn view(&self) -> Value {
        let mut view = self.outline();
        if self.entry.missing.is_some() {
            return view;
        }
        let added = match self.entry.kind {
            Kind::Pdf => self.add_pages(&mut view),
            Kind::Picture => self.add_picture(&mut view),
            Kind::Notebook => self.add_cells(&mut view),
            _ => self.add_text(&mut view),
        };
        if let Err(why) = added {
            view["missing"] = why.into();
        }
        view
    }

    fn add_pages(&self, view: &mut Value) -> Result<(), String> {
        let stored = &self.entry.stored;
        let pages = pdf::pages(&stored.bytes().unwrap_or_default(), &stored.file.content);
        let pages = pages.map_err(|why| format!("This PDF cannot be shown here, since {why}."))?;
        if pages.count > pages.shown.len() {
            let (shown, all) = (pages.shown.len(), pages.count);
            view["note"] = format!("Only the first {shown} of its {all} pages are shown.").into();
        }
        view["pictures"] = json!(pages.shown);
        Ok(())
    }

    fn add_picture(&self, view: &mut Value) -> Result<(), String> {
        view["pictures"] = json!([self.entry.stored.picture()?]);
        Ok(())
    }

    /// A damaged one is shown as the text that it is.
    fn add_cells(&self, view: &mut Value) -> Result<(), String> {
        let mut linked = LinkedPictures::new(&self.entry.stored.file, &self.others);
        let reading = self.notebook.clone().map(|it| self.entry.with_original(it));
        let shown =
            reading.and_then(|it| it.set_out(FOR_A_NOTEBOOK, &mut |source| linked.find(source)));
        let Some(shown) = shown else { return self.add_text(view) };
        view["notebook"] = json!(shown);
        view["text"] = shown.script.into();
        Ok(())
    }

    fn add_text(&self, view: &mut Value) -> Result<(), String> {
        let (text, is_whole) = self.entry.text().ok_or("This file cannot be read.")?;
        if !is_whole {
            let shown = text::count(text.lines().count(), "line");
            view["note"] = format!("Only its start is shown: {shown}.").into();
        }
        let mut linked = LinkedPictures::new(&self.entry.stored.file, &self.others);
        let find = &mut |source: &str| linked.find(source);
        let blocks = match self.entry.kind {
            Kind::Markdown => markup::from_markdown(&text, find),
            Kind::Html => markup::from_html(&text, find),
            _ => None,
        };
        // A page that is all script has nothing to set out.
        if let Some(blocks) = blocks.filter(|blocks| !blocks.is_empty()) {
            view["blocks"] = json!(blocks);
        }
        if let Some(language) = &self.language
            && self.entry.kind == Kind::Code
            && text.len() <= LONGEST_HIGHLIGHTED
        {
            view["pieces"] = json!(syntax::highlight(language, &text));
        }
        view["text"] = text.into();
        Ok(())
    }
}
