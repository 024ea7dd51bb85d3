//! The fields of what people write by hand: the config's items, and a student's TOML file.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::field::{Field, Kind};
use crate::basics::fingerprint;
use crate::model::{FileComment, Item, Marking, StartingPoints};

pub fn fields_of_items(check: &str, items: &[Item]) -> Vec<(Field, Value)> {
    let mut fields = Vec::new();
    for (place, item) in items.iter().enumerate() {
        let field = |kind| Field::new("", kind, check, item.id());
        fields.push((field(Kind::ItemLabel), json!(item.label)));
        fields.push((field(Kind::ItemPoints), json!(StartingPoints::Given(item.points.clone()))));
        fields.push((field(Kind::ItemPlace), json!(place)));
    }
    fields
}

/// Items are named as the file names them.
pub fn fields_of_marking(marking: &Marking) -> Vec<(Field, Value)> {
    let field = |kind, check: &str, id: &str| Field::new(&marking.student, kind, check, id);
    let mut fields = Vec::new();
    for (check, mark) in &marking.marks {
        fields.push((field(Kind::Points, check, ""), json!(mark.points)));
        for label in &mark.items {
            fields.push((field(Kind::Applied, check, label), json!(StartingPoints::Full)));
        }
        if !mark.comment.is_empty() {
            fields.push((field(Kind::Comment, check, ""), json!(mark.comment)));
        }
        if mark.source.is_some() || mark.replaces.is_some() {
            let work = json!({ "source": mark.source, "replaces": mark.replaces });
            fields.push((field(Kind::Work, check, ""), work));
        }
    }
    for (id, comment) in with_ids(&marking.comments) {
        fields.push((field(Kind::FileComment, "", &id), json!(comment)));
    }
    fields
}

/// A comment is known by its place, so that its id outlasts a change to its text or to other comments.
pub fn with_ids(comments: &[FileComment]) -> Vec<(String, &FileComment)> {
    let mut counts = HashMap::new();
    let mut named = Vec::new();
    for comment in comments {
        let place = (&comment.file, comment.lines);
        let nth = counts.entry(place).and_modify(|count| *count += 1).or_insert(1);
        named.push((format!("{}-{nth}", &fingerprint(&place)[..8]), comment));
    }
    named
}
