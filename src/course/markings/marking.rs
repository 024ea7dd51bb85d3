//! Makes one student's marking of their fields.

use std::collections::BTreeMap;
use std::path::Path;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::by_hand;
use super::field::{Field, Kind};
use super::items::{self, SavedItem, clash};
use super::slot::Slot;
use crate::basics::{Diagnostic, Points};
use crate::model::{Clash, FileComment, Item, Mark, Marking, StartingPoints};

/// The value of [`Kind::Work`].
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Work {
    source: Option<String>,
    replaces: Option<Points>,
}

/// Lays the saved fields over what was `written` by hand.
pub fn marking_of<'s>(
    mut written: Marking,
    slots: impl Iterator<Item = (&'s Field, &'s Slot)>,
    items: &[SavedItem],
) -> Result<Marking, Diagnostic> {
    let mut comments: IndexMap<String, Vec<FileComment>> = IndexMap::new();
    for (id, comment) in by_hand::with_ids(&written.comments) {
        comments.insert(id, vec![comment.clone()]);
    }
    // By check, what each of its items says that the mark starts from.
    let mut starts: BTreeMap<&str, Vec<StartingPoints>> = BTreeMap::new();
    let mut clashes = Vec::new();
    for (field, slot) in slots {
        if field.kind == Kind::Applied {
            let start: Option<StartingPoints> = slot.parse(slot.value())?;
            starts.entry(&field.check).or_default().extend(start);
        }
        if slot.saved.is_empty() {
            continue;
        }
        let check = Some(field.check.clone()).filter(|check| !check.is_empty());
        clashes.extend(clash_in(field, slot).map(|what| Clash { check, what }));
        if field.kind == Kind::FileComment {
            comments.insert(field.id.clone(), versions_of_comment(slot)?);
        } else {
            set(written.marks.entry(field.check.clone()).or_default(), field, slot, items)?;
        }
    }
    for (check, mark) in &mut written.marks {
        let mut starts = starts.remove(&**check).unwrap_or_default();
        // Such items never count from 0, even if they added points when they were applied.
        if Item::only_deduct(items.iter().filter(|it| it.check == *check).map(|it| &it.item)) {
            let zero = StartingPoints::Given(Points::default());
            starts.iter_mut().filter(|it| **it == zero).for_each(|it| *it = StartingPoints::Full);
        }
        let start = start_of(mark, &starts);
        let applied = mark.items.iter().filter_map(|label| items::find(items, check, label));
        for what in applied.flat_map(|saved| saved.clashes.clone()).chain(start) {
            clashes.push(Clash { check: Some(check.clone()), what });
        }
    }
    let comments = Vec::from_iter(comments.into_values().flatten());
    if let Some(odd) = comments.iter().find(|one| !(1..=one.lines.1).contains(&one.lines.0)) {
        let what = format!("{} to {} is no range of lines", odd.lines.0, odd.lines.1);
        return Err(mistake_in(&written.path, &what));
    }
    Ok(Marking { comments, clashes, ..written })
}

fn versions_of_comment(slot: &Slot) -> Result<Vec<FileComment>, Diagnostic> {
    let values = slot.values().into_iter().filter(|value| !value.is_null());
    values.map(|value| slot.parse(value)).collect()
}

fn set(mark: &mut Mark, field: &Field, slot: &Slot, items: &[SavedItem]) -> Result<(), Diagnostic> {
    let value = slot.value();
    match field.kind {
        Kind::Points => mark.points = slot.parse(value)?,
        Kind::Comment => mark.comment = slot.parse::<Option<String>>(value)?.unwrap_or_default(),
        Kind::Applied => {
            let saved = items::find(items, &field.check, &field.id);
            mark.items.retain(|label| {
                *label != field.id && !saved.is_some_and(|it| it.item.is_called(label))
            });
            mark.items.extend((!value.is_null()).then(|| field.id.clone()));
        }
        Kind::Work => {
            let work = slot.parse::<Option<Work>>(value)?.unwrap_or_default();
            let sources = Vec::from_iter(slot.values().iter().map(|work| work["source"].clone()));
            let is_of_one_work = sources
                .iter()
                .all(|source| source.is_null() || source.as_str() == work.source.as_deref());
            // Markers who saw different work cannot both have seen today's.
            mark.source =
                if is_of_one_work { work.source } else { Some("several+works".to_owned()) };
            mark.replaces = work.replaces;
        }
        _ => {}
    }
    Ok(())
}

/// Gives a mark with no points of its own the start that its items name. Returns a clash if they differ.
fn start_of(mark: &mut Mark, starts: &[StartingPoints]) -> Option<String> {
    let first = starts.first().filter(|_| mark.points.is_none())?;
    mark.points = Some(first.clone()).filter(|start| *start != StartingPoints::Full);
    let other = starts.iter().find(|start| *start != first)?;
    clash("the points before items", &[first, other].map(|start| serde_json::json!(start)))
}

fn clash_in(field: &Field, slot: &Slot) -> Option<String> {
    let values = slot.values();
    match field.kind {
        Kind::Points => clash("the points", &values),
        Kind::Comment => clash("the comment", &values),
        Kind::FileComment => clash("a comment", &values),
        Kind::Applied => {
            let in_words = |start: &Value| match start {
                Value::Null => Value::from("not applied"),
                _ => Value::from("applied"),
            };
            clash(&format!("the item `{}`", field.id), &Vec::from_iter(values.iter().map(in_words)))
        }
        _ => None,
    }
}

pub fn mistake_in(path: &Path, what: &str) -> Diagnostic {
    Diagnostic::new(format!("in {}, {what}", path.display()))
}

/// What is wrong with the points that a mark starts from.
pub fn out_of_range(start: Option<&StartingPoints>, worth: &Points) -> Option<String> {
    let Some(StartingPoints::Given(points)) = start else { return None };
    (points.is_negative() || points > worth)
        .then(|| format!("{}, which is not from 0 to {}", points.round(), worth.round()))
}

/// Refuses items that cannot be.
pub fn check_items(
    path: &Path,
    check: &str,
    mark: &Mark,
    items: &[SavedItem],
) -> Result<(), Diagnostic> {
    match mark.items.iter().find(|label| items::find(items, check, label).is_none()) {
        Some(label) => Err(mistake_in(path, &format!("`{label}` is no item of {check}")).help(
            format!("if you have renamed it, add was = [{label:?}] to that item in the config"),
        )),
        None => Ok(()),
    }
}
