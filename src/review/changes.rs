//! Changes to marks, comments and items. They are checked as their files would be when read, and
//! are on the disk before they are answered.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

use super::desk::Desk;
use super::saving::save;
use crate::basics::{Diagnostic, Trouble, text};
use crate::course::markings::{Field, Fields, Kind};
use crate::store::Stamp;

/// What one key or click changes.
#[derive(Deserialize)]
pub struct Step {
    problem: String,
    changes: Vec<Change>,
}

#[derive(Deserialize)]
struct Change {
    field: Field,
    /// The values that the marker saw, and those that take their place.
    from: Vec<Value>,
    to: Vec<Value>,
}

impl Desk {
    pub(super) fn take_step(&mut self, step: &Step) -> Result<(), Trouble> {
        let _lock = self.begin_change()?;
        let outcome = self.change_fields(step);
        if outcome.is_err() {
            // What is in memory may be half changed.
            self.today.stamps.clear();
        }
        outcome
    }

    fn change_fields(&mut self, Step { problem, changes }: &Step) -> Result<(), Trouble> {
        let no_problem = || Diagnostic::new(format!("there is no problem `{problem}`"));
        let fields = self.today.fields.get_mut(problem).ok_or_else(no_problem)?;
        let mut changed = BTreeSet::new();
        for Change { field, from, to } in changes {
            let is_of_the_class = field.student.is_empty()
                || self.stored.students.exactly(&field.student)? == field.student;
            if !is_of_the_class || !fields.can_have(field) || to.is_empty() {
                return Err(Diagnostic::new("that cannot be marked; load the page again").into());
            }
            refuse_if_in_use(fields, field, to)?;
            to.iter().try_for_each(|value| fields.check_points(field, value))?;
            fields.slots.entry(field.clone()).or_default().change(field, from, to);
            changed.insert(field);
        }
        let students = BTreeSet::from_iter(changed.iter().map(|field| field.student.as_str()));
        let course = &mut self.today.class.course;
        if students.contains("") {
            refuse_taken_labels(fields, &changed)?;
            fields.enter(course)?;
            self.news.note_everything();
        } else {
            let items = fields.items()?;
            for student in students {
                fields.enter_student(course, student, &items)?;
                self.news.note(student);
            }
        }
        self.today.is_ahead_of_reports = true;
        self.withdraw_outdated_upload()?;
        self.save_fields(problem, &changed)
    }

    fn save_fields(&mut self, problem: &str, changed: &BTreeSet<&Field>) -> Result<(), Trouble> {
        let fields = self.today.fields.get_mut(problem).expect("it was just changed");
        for path in save(fields, changed)? {
            // Reading every file again after each key would be slow in a large class.
            if path.exists() {
                self.today.stamps.insert(path.clone(), Stamp::of(&path));
            } else {
                self.today.stamps.remove(&path);
            }
        }
        Ok(())
    }
}

fn refuse_if_in_use(fields: &Fields, field: &Field, to: &[Value]) -> Result<(), Diagnostic> {
    let removes = match field.kind {
        Kind::ItemRemoved => to == [true],
        Kind::ItemLabel | Kind::ItemPoints => to == [Value::Null],
        _ => false,
    };
    let uses = if removes { fields.uses(&field.check, &field.id) } else { 0 };
    if uses == 0 {
        return Ok(());
    }
    let error = Diagnostic::new(format!("this item is in {}", text::count(uses, "mark")));
    Err(error.help("take it off them first, or give it 0 points"))
}

fn refuse_taken_labels(fields: &Fields, changed: &BTreeSet<&Field>) -> Result<(), Diagnostic> {
    let labels = fields.of("").filter(|(field, _)| field.kind == Kind::ItemLabel);
    let labels = BTreeMap::from_iter(labels.map(|(field, slot)| (field, slot.value())));
    for (&field, label) in labels.iter().filter(|(field, _)| changed.contains(**field)) {
        let Some(label) = label.as_str() else { continue };
        if label.trim().is_empty() {
            return Err(Diagnostic::new("an item needs a label"));
        }
        let mut others = labels.iter().filter(|(other, its)| {
            other.check == field.check && other.id != field.id && !its.is_null()
        });
        if others.any(|(other, its)| other.id == label || *its == label) {
            return Err(Diagnostic::new(format!("another item is called `{label}`, or was")));
        }
    }
    Ok(())
}
