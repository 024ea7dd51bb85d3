//! Adds to a file of overrides and withdraws from it. No line of it is ever lost.

use std::collections::BTreeMap;
use std::ops::Range;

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
    Some(with_comment_over(text, start..end, "Withdrawn"))
}

/// The same for one key, as `Override::shared_key` names it. The whole table goes if it has no other use.
pub fn with_replaced(text: &str, at: usize, key: &str) -> Option<String> {
    let document = toml_edit::Document::parse(text).ok()?;
    let table = document.get("override")?.as_array_of_tables()?.get(at)?;
    let key = key.split(['.', ' ']).next()?;
    let is_replaced = |name: &str| name == key || key == "accept" && name == "score";
    // One `choose` may be for several problems, of which only one is replaced.
    if table.get(key)?.as_table_like().is_some_and(|problems| problems.len() > 1) {
        return None;
    }
    if table.iter().all(|(name, _)| is_replaced(name) || matches!(name, "student" | "reason")) {
        return with_withdrawn(text, at);
    }
    let mut text = text.to_owned();
    let values = table.get_values().into_iter().filter(|(path, _)| is_replaced(path[0].get()));
    let mut spans = values.map(|(_, value)| value.span()).collect::<Option<Vec<_>>>()?;
    spans.sort_by_key(|span| std::cmp::Reverse(span.start));
    for span in &spans {
        let start = text[..span.start].rfind('\n').map_or(0, |end| end + 1);
        text = with_comment_over(&text, start..span.end, "Replaced");
    }
    (!spans.is_empty()).then_some(text)
}

fn with_comment_over(text: &str, span: Range<usize>, heading: &str) -> String {
    let lines = text[span.clone()].split_inclusive('\n').map(|line| format!("# {line}"));
    format!(
        "{}# {heading}:\n{}{}",
        &text[..span.start],
        String::from_iter(lines),
        &text[span.end..]
    )
}

#[test]
fn replacing_one_key_keeps_the_others() {
    let table = "[[override]]\nstudent = 'a'\nreason = 'r'\ndue = 2026-01-01 10:00:00\n";
    let with_more = with_replaced(&format!("{table}adjust = 2\n"), 0, "due").unwrap();
    assert!(
        with_more.ends_with("reason = 'r'\n# Replaced:\n# due = 2026-01-01 10:00:00\nadjust = 2\n")
    );
    assert!(with_replaced(table, 0, "due").unwrap().lines().all(|line| line.starts_with('#')));
}
