//! The changes that the page can make. Each says what it last saw, is checked as the file would be
//! when read, and is on the disk before it is answered.

use std::fs::File;
use std::path::Path;

use serde::Deserialize;

use super::desk::Desk;
use crate::basics::{Diagnostic, Document, Trouble, fingerprint};
use crate::config::{self, ItemEdit, Problem};
use crate::course::override_edits::{self, NewOverride};
use crate::course::{markings, overrides};
use crate::model::{Item, Marking};
use crate::store::{self, Stamp};

pub enum Refusal {
    /// What was to be changed is no longer as the page last saw it.
    Conflict,
    Trouble(Trouble),
}

impl<T: Into<Trouble>> From<T> for Refusal {
    fn from(trouble: T) -> Refusal {
        Refusal::Trouble(trouble.into())
    }
}

#[derive(Deserialize)]
pub struct MarkingChange {
    problem: String,
    version: String,
    marking: Marking,
}

#[derive(Deserialize)]
pub struct ItemChange {
    problem: String,
    check: String,
    /// None for a new item.
    old: Option<Item>,
    /// None to remove it.
    new: Option<Item>,
}

#[derive(Deserialize)]
pub struct OverrideChange {
    /// The student who is open, and whose version this is.
    student: String,
    version: String,
    /// Who the override is for: that student, or whoever handed their work in.
    owner: String,
    add: Option<NewOverride>,
    /// One of the owner's overrides, counted from 0.
    withdraw: Option<usize>,
}

impl Desk {
    /// Keeps another `judge review` out until the result is dropped, where a folder can be locked.
    fn begin_change(&mut self) -> Result<Option<File>, Trouble> {
        let folder = File::open(&self.today.assignment.root).ok();
        let lock = folder.filter(|folder| folder.lock().is_ok());
        self.refresh()?;
        Ok(lock)
    }

    fn problem(&self, name: &str) -> Result<&Problem, Diagnostic> {
        let found = self.today.assignment.selected().find(|problem| problem.name == name);
        found.ok_or_else(|| Diagnostic::new(format!("there is no problem `{name}`")))
    }

    /// Returns the marking's new version.
    pub(super) fn save_marking(&mut self, change: MarkingChange) -> Result<String, Refusal> {
        let _lock = self.begin_change()?;
        let MarkingChange { problem, version, mut marking } = change;
        let student = self.stored.students.exactly(&marking.student)?.to_owned();
        let course = &self.today.class.course;
        let saved = course.marking(&problem, &student);
        if fingerprint(&saved) != version {
            return Err(Refusal::Conflict);
        }
        let new_path = || markings::new_path(&self.today.assignment, &problem, &student);
        marking.path = saved.map_or_else(new_path, |saved| saved.path.clone());
        if saved.is_none() && marking.path.exists() {
            let taken = format!("{} is there already, for another student", marking.path.display());
            return Err(Diagnostic::new(taken).into());
        }
        markings::check(&marking, self.problem(&problem)?)?;
        for table in course.marks.iter().filter(|table| table.problem == problem) {
            let before = saved.and_then(|saved| saved.marks.get(&table.check));
            let Some(mark) = marking.marks.get_mut(&table.check) else { continue };
            mark.replaces = before.and_then(|before| before.replaces.clone());
            if before != Some(mark) {
                mark.replaces = table.given.get(&student).map(|(points, _)| points.clone());
            }
        }
        store::save_text(&marking.path, &toml::to_string(&marking).expect("plain data"))?;

        // Reading every file again after each key would be slow in a large class.
        let version = fingerprint(&Some(&marking));
        self.today.stamps.insert(marking.path.clone(), Stamp::of(&marking.path));
        self.today.class.course.markings.entry(problem).or_default().insert(student, marking);
        self.today.is_ahead_of_reports = true;
        self.withdraw_outdated_upload()?;
        Ok(version)
    }

    pub(super) fn change_item(&mut self, change: ItemChange) -> Result<(), Refusal> {
        let _lock = self.begin_change()?;
        let ItemChange { problem, check, old, mut new } = change;
        let items = &self.problem(&problem)?.marked_check(&check).ok_or(Refusal::Conflict)?.items;
        let place_of = |old| items.iter().position(|item| item == old).ok_or(Refusal::Conflict);
        let at = old.as_ref().map(place_of).transpose()?;
        match (&old, &mut new) {
            // Marks keep the label that they were given under, here and in other markers' copies.
            (Some(old), Some(new)) => {
                new.was = old.labels().filter(|label| **label != new.label).cloned().collect()
            }
            (Some(old), None) => self.refuse_if_in_use(&problem, &check, old)?,
            (None, _) => {}
        }
        let config = Document::read(&self.today.assignment.config)?;
        let edit = ItemEdit { problem: &problem, check: &check, at, becomes: new.as_ref() };
        let text = config::edit_items(&config, &edit)?;
        self.save_and_read_again(&config.path, &text)
    }

    fn refuse_if_in_use(&self, problem: &str, check: &str, item: &Item) -> Result<(), Diagnostic> {
        let markings = self.today.class.course.markings.get(problem).into_iter().flatten();
        let marks = markings.filter_map(|(_, marking)| marking.marks.get(check));
        match marks.filter(|mark| mark.items.iter().any(|label| item.is_called(label))).count() {
            0 => Ok(()),
            uses => Err(Diagnostic::new(format!(
                "`{}` is in {}",
                item.label,
                crate::basics::text::count(uses, "mark")
            ))
            .help("take it off them first, or give it 0 points")),
        }
    }

    /// Also grades the student again, if it changes which of their files count.
    pub(super) fn change_override(&mut self, change: OverrideChange) -> Result<(), Refusal> {
        let lock = self.begin_change()?;
        if self.overrides_version(&self.student(&change.student)?) != change.version {
            return Err(Refusal::Conflict);
        }
        let path = self.overrides_file();
        let empty = || Document { path: path.as_path().into(), text: "".into() };
        let document = if path.exists() { Document::read(&path)? } else { empty() };
        let parse =
            |document| overrides::parse(document, &self.today.assignment, &self.stored.students);
        let text = match (&change.add, change.withdraw) {
            (Some(new), _) => override_edits::with_added(&document.text, &change.owner, new),
            (None, nth) => {
                let entries = parse(&document)?.into_iter().enumerate();
                let mut own = entries.filter(|(_, entry)| entry.student == change.owner);
                let (at, _) = nth.and_then(|nth| own.nth(nth)).ok_or(Refusal::Conflict)?;
                override_edits::with_withdrawn(&document.text, at).ok_or_else(|| {
                    Diagnostic::new(format!("remove this override in {}", path.display()))
                })?
            }
        };
        let changed = Document { text: text.as_str().into(), ..empty() };
        parse(&changed)?;
        self.save_and_read_again(&path, &text)?;
        drop(lock);
        if self.today.class.course.to_regrade.contains_key(&change.owner) {
            (self.regrade)(&self.today.class).map_err(|trouble| {
                let why = match trouble {
                    Trouble::Mistake(mistake) => mistake.in_one_line(),
                    Trouble::Fault(fault) => fault.to_string(),
                };
                Diagnostic::new(format!("The override is saved, but needs `judge grade` on the whole class. Grading this student alone failed: {why}"))
            })?;
        }
        Ok(())
    }

    fn save_and_read_again(&mut self, path: &Path, text: &str) -> Result<(), Refusal> {
        store::save_text(path, text)?;
        Ok(self.read_again()?)
    }
}
