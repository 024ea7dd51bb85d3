//! A check's items: those of the config, with what markers have added and changed.

use std::collections::BTreeMap;

use serde_json::Value;

use super::field::{Field, Kind};
use super::slot::Slot;
use crate::basics::Diagnostic;
use crate::model::Item;

pub struct SavedItem {
    pub check: String,
    pub item: Item,
    pub is_removed: bool,
    /// In words, each way in which two people changed it differently.
    pub clashes: Vec<String>,
}

pub fn find<'i>(items: &'i [SavedItem], check: &str, label: &str) -> Option<&'i SavedItem> {
    items.iter().find(|saved| saved.check == check && saved.item.is_called(label))
}

/// In the order of the list. `slots` are the fields of this check's items.
pub fn of_check<'s>(
    check: &str,
    in_config: &[Item],
    slots: impl Iterator<Item = (&'s Field, &'s Slot)>,
) -> Result<Vec<SavedItem>, Diagnostic> {
    let mut by_id: BTreeMap<&str, BTreeMap<Kind, &Slot>> = BTreeMap::new();
    for (field, slot) in slots {
        by_id.entry(&field.id).or_default().insert(field.kind, slot);
    }
    let value = |slots: &BTreeMap<Kind, &Slot>, kind| {
        slots.get(&kind).map(|slot| slot.value()).unwrap_or_default()
    };
    let mut placed = Vec::new();
    for (&id, slots) in &by_id {
        let (label, points) = (value(slots, Kind::ItemLabel), value(slots, Kind::ItemPoints));
        if label.is_null() || points.is_null() {
            continue;
        }
        let mut label: String = slots[&Kind::ItemLabel].parse(label)?;
        // Marks name an item by a label, so one that a merge has given to two has to be told apart.
        let is_first_label_of_another = label != id && by_id.contains_key(&*label)
            || in_config.iter().any(|other| other.id() != id && other.is_called(&label));
        if is_first_label_of_another {
            label = format!("{label} (was {id})");
        }
        let written = in_config.iter().find(|item| item.id() == id);
        let mut was = Vec::from_iter(written.into_iter().flat_map(Item::labels).cloned());
        was.retain(|old| *old != label && old != id);
        if label != id || !was.is_empty() {
            was.push(id.to_owned());
        }
        let mut clashes = Vec::new();
        for (kind, what) in [(Kind::ItemLabel, "label"), (Kind::ItemPoints, "points")] {
            clashes.extend(clash(
                &format!("the {what} of the item `{label}`"),
                &slots[&kind].values(),
            ));
        }
        let item = Item { label, points: slots[&Kind::ItemPoints].parse(points)?, was };
        let is_removed = value(slots, Kind::ItemRemoved) == true;
        let saved = SavedItem { check: check.to_owned(), item, is_removed, clashes };
        placed.push((value(slots, Kind::ItemPlace).as_u64(), saved));
    }
    placed.sort_by_key(|(place, saved)| {
        (!in_config.iter().any(|item| item.id() == saved.item.id()), *place)
    });
    Ok(placed.into_iter().map(|(_, saved)| saved).collect())
}

/// None unless there are several values.
pub fn clash(what: &str, values: &[Value]) -> Option<String> {
    let in_words = |value: &Value| match value {
        Value::Null => "none".to_owned(),
        Value::Object(comment) => comment.get("text").map(Value::to_string).unwrap_or_default(),
        _ => value.to_string(),
    };
    let versions = Vec::from_iter(values.iter().map(in_words)).join(" or ");
    (values.len() > 1).then(|| format!("two people changed {what}, to {versions}"))
}
