//! All that is known of one field: what a person wrote by hand, and what markers saved over it.

use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::field::{Field, Version};
use crate::basics::Diagnostic;

#[derive(Clone, Debug, Default)]
pub struct Slot {
    /// From the config or the student's TOML file.
    pub by_hand: Value,
    pub saved: Vec<Version>,
    /// There is one, unless an item or a student has had two names.
    pub files: Vec<PathBuf>,
    /// Its file was there before this marker changed it, so others may have that file too.
    pub was_read: bool,
}

impl Slot {
    /// What its file says once the field is as it was written by hand. If the file were removed,
    /// git could not set this beside another marker's change.
    pub fn blank(&self, field: &Field) -> Version {
        Version { field: field.clone(), value: self.by_hand.clone(), over: self.by_hand.clone() }
    }

    /// Such a version says nothing, unless it clashes with another.
    pub fn drop_blank(&mut self) {
        if self.saved.iter().all(|version| version.value == version.over) {
            self.saved.clear();
        }
    }

    /// One value or, where there is a clash, each of those that nobody has chosen between.
    pub fn values(&self) -> Vec<Value> {
        let is_rewritten = self.saved.iter().any(|version| version.over != self.by_hand);
        let counts = self.saved.is_empty() || is_rewritten && !self.by_hand.is_null();
        let saved = self.saved.iter().map(|version| &version.value);
        distinct(saved.chain(counts.then_some(&self.by_hand)))
    }

    /// The first value that there is.
    pub fn value(&self) -> Value {
        self.values().into_iter().find(|value| !value.is_null()).unwrap_or_default()
    }

    /// A value of this field, as the type that its kind has.
    pub fn parse<T: DeserializeOwned>(&self, value: Value) -> Result<T, Diagnostic> {
        serde_json::from_value(value).map_err(|error| match self.files.first() {
            Some(path) => Diagnostic::io("read", path, error),
            None => Diagnostic::new(error.to_string()),
        })
    }

    /// Takes out the values that a marker saw, and puts theirs in. One that they did not see stays,
    /// as a clash. So no change is refused or lost, and one that is sent twice does no harm.
    pub fn change(&mut self, field: &Field, from: &[Value], to: &[Value]) {
        let values = self.values();
        let values = distinct(values.iter().filter(|value| !from.contains(value)).chain(to));
        self.saved.clear();
        if values != [self.by_hand.clone()] {
            for value in values {
                let over = self.by_hand.clone();
                self.saved.push(Version { field: field.clone(), value, over });
            }
        }
    }
}

fn distinct<'v>(values: impl Iterator<Item = &'v Value>) -> Vec<Value> {
    let mut kept: Vec<Value> = Vec::new();
    for value in values {
        if !kept.contains(value) {
            kept.push(value.clone());
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn change(slot: &mut Slot, from: Value, to: Value) -> Value {
        slot.change(&Field::default(), from.as_array().unwrap(), to.as_array().unwrap());
        slot.values().into()
    }

    #[test]
    fn a_value_that_a_marker_did_not_see_is_kept_beside_theirs() {
        let slot = &mut Slot::default();
        assert_eq!(change(slot, json!([null]), json!([5])), json!([5]));
        assert_eq!(change(slot, json!([null]), json!([5])), json!([5]));
        assert_eq!(change(slot, json!([null]), json!([7])), json!([5, 7]));
        assert_eq!(change(slot, json!([7]), json!([null])), json!([5, null]));
        assert_eq!(change(slot, json!([5, null]), json!([null])), json!([null]));
        assert!(slot.saved.is_empty());
    }

    #[test]
    fn a_later_change_by_hand_clashes_unless_it_agrees() {
        let slot = &mut Slot { by_hand: json!(-2), ..Slot::default() };
        assert_eq!(change(slot, json!([-2]), json!([-4])), json!([-4]));
        slot.by_hand = json!(-4);
        assert_eq!(slot.values(), [-4]);
        slot.by_hand = json!(-3);
        assert_eq!(slot.values(), [-4, -3]);
        assert_eq!(change(slot, json!([-4, -3]), json!([-4])), json!([-4]));
    }
}
