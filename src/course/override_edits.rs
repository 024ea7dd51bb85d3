//! Adds to the overrides file and withdraws from it. No line of it is ever lost.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml_edit::{InlineTable, Table, Value, value};

use crate::basics::Points;

/// An override as a form gives it. Times are as they would be written in the file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewOverride {
    reason: String,
    due: Option<String>,
    submitted: Option<String>,
    #[serde(default)]
    excused: bool,
    adjust: Option<Points>,
    comment: Option<String>,
    #[serde(default)]
    choose: BTreeMap<String, String>,
    accept: Option<String>,
    score: Option<Points>,
}

/// The file's text with one more table at its end.
pub fn with_added(text: &str, student: &str, new: &NewOverride) -> String {
    let time = |text: &String| text.parse::<toml_edit::Datetime>().map_or(text.into(), Value::from);
    let number = |points: &Points| points.as_f64().to_string().parse::<Value>().expect("a number");
    let keys = [
        ("student", Some(student.into())),
        ("reason", Some(new.reason.trim().into())),
        ("due", new.due.as_ref().map(time)),
        ("submitted", new.submitted.as_ref().map(time)),
        ("excused", new.excused.then(|| true.into())),
        ("adjust", new.adjust.as_ref().map(number)),
        ("accept", new.accept.as_ref().map(Value::from)),
        ("score", new.score.as_ref().map(number)),
        ("comment", new.comment.as_ref().map(Value::from)),
        ("choose", (!new.choose.is_empty()).then(|| InlineTable::from_iter(&new.choose).into())),
    ];
    let mut table = Table::new();
    for (key, content) in keys {
        table.extend(content.map(|content: Value| (key, value(content))));
    }
    let gap = if text.trim().is_empty() { "" } else { "\n\n" };
    format!("{}{gap}[[override]]\n{table}", text.trim_end())
}

/// The file's text with one of its tables, counted from 0, turned into comments.
pub fn with_withdrawn(text: &str, at: usize) -> Option<String> {
    let document = toml_edit::Document::parse(text).ok()?;
    let table = document.get("override")?.as_array_of_tables()?.get(at)?;
    let start = table.span()?.start;
    let values = table.get_values();
    let end = values.iter().filter_map(|(_, value)| Some(value.span()?.end)).max()?;
    // A table of its own for `choose` would be left behind, for the override before it.
    if table.iter().any(|(_, entry)| entry.as_table().is_some_and(|inner| !inner.is_dotted())) {
        return None;
    }
    let lines =
        String::from_iter(text[start..end].split_inclusive('\n').map(|line| format!("# {line}")));
    Some(format!("{}# Withdrawn:\n{lines}{}", &text[..start], &text[end..]))
}
