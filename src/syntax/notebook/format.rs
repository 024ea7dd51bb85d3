//! A notebook's file, in nbformat 3 or 4.

use std::borrow::Cow;

use regex::{Captures, regex};
use serde_json::{Map, Value, json};

use crate::basics::text;

#[derive(Clone, Debug, Default)]
pub struct Notebook {
    pub cells: Vec<Cell>,
    pub metadata: Value,
}

#[derive(Clone, Debug, Default)]
pub struct Cell {
    pub kind: CellKind,
    /// With Unix line ends.
    pub source: String,
    /// Empty before nbformat 4.5.
    pub id: String,
    pub metadata: Value,
    /// As nbformat 4 has them.
    pub outputs: Vec<Value>,
    /// The pictures that a Markdown cell holds, by name.
    pub attachments: Value,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CellKind {
    Code,
    Markdown,
    #[default]
    Raw,
}

impl Notebook {
    /// The error says why it is no notebook.
    pub fn parse(text: &str) -> Result<Notebook, String> {
        let mut whole: Value = serde_json::from_str(text)
            .or_else(|_| serde_json::from_str(&as_strict_json(text)))
            .map_err(|error| format!("it is not whole JSON: {error}"))?;
        let cells = match (take(&mut whole, "cells"), take(&mut whole, "worksheets")) {
            (Value::Array(cells), _) => cells,
            (_, Value::Array(sheets)) => {
                sheets.into_iter().flat_map(|mut sheet| list(take(&mut sheet, "cells"))).collect()
            }
            _ => return Err("it has no cells".to_owned()),
        };
        let cells = cells.into_iter().map(Cell::of).collect();
        Ok(Notebook { cells, metadata: take(&mut whole, "metadata") })
    }
}

impl Cell {
    fn of(mut cell: Value) -> Cell {
        // nbformat 3 has `input` for code.
        let mut source = Cell::text_of(cell.get("source").unwrap_or(&cell["input"]));
        let kind = match cell["cell_type"].as_str() {
            Some("code") => CellKind::Code,
            Some("markdown" | "html") => CellKind::Markdown,
            Some("heading") => {
                let level = cell["level"].as_u64().unwrap_or(1).clamp(1, 6) as usize;
                source = format!("{} {}", "#".repeat(level), text::single_spaced(&source));
                CellKind::Markdown
            }
            Some("raw") => CellKind::Raw,
            // Its type is lost, and only code has outputs.
            _ if cell["outputs"].is_array() => CellKind::Code,
            _ => CellKind::Raw,
        };
        Cell {
            kind,
            source,
            id: cell["id"].as_str().unwrap_or_default().to_owned(),
            metadata: take(&mut cell, "metadata"),
            outputs: list(take(&mut cell, "outputs")).into_iter().map(in_format_4).collect(),
            attachments: take(&mut cell, "attachments"),
        }
    }

    /// A notebook has any text either whole or as a list of lines.
    pub fn text_of(value: &Value) -> String {
        text::unix_lines(&match value {
            Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
            whole => whole.as_str().unwrap_or_default().to_owned(),
        })
    }
}

fn take(holder: &mut Value, key: &str) -> Value {
    holder.get_mut(key).map(Value::take).unwrap_or_default()
}

fn list(value: Value) -> Vec<Value> {
    if let Value::Array(items) = value { items } else { Vec::new() }
}

fn in_format_4(mut output: Value) -> Value {
    const MEDIA: [(&str, &str); 6] = [
        ("text", "text/plain"),
        ("html", "text/html"),
        ("latex", "text/latex"),
        ("svg", "image/svg+xml"),
        ("png", "image/png"),
        ("jpeg", "image/jpeg"),
    ];
    match output["output_type"].as_str() {
        Some("pyerr") => output["output_type"] = "error".into(),
        Some("stream") if output["name"].is_null() => output["name"] = take(&mut output, "stream"),
        Some("pyout" | "display_data") if output["data"].is_null() => {
            let data = MEDIA.map(|(old, new)| (new.to_owned(), take(&mut output, old)));
            let data = Map::from_iter(data.into_iter().filter(|(_, content)| !content.is_null()));
            output = json!({ "output_type": "display_data", "data": data });
        }
        _ => {}
    }
    output
}

/// Python also writes and reads `NaN`, `Infinity` and half of a surrogate pair.
fn as_strict_json(text: &str) -> Cow<'_, str> {
    let escape = regex!(
        r"(?i)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(?<half>\\ud[89a-f][0-9a-f]{2})|\\."
    );
    let whole = |found: &Captures| {
        if found.name("half").is_some() { "\u{fffd}" } else { &found[0] }.to_owned()
    };
    regex!(r#""(?:[^"\\]|\\.)*"?|(?<number>NaN|-?Infinity)"#).replace_all(
        text,
        |found: &Captures| match found.name("number") {
            Some(_) => "null".to_owned(),
            None => escape.replace_all(&found[0], &whole).into_owned(),
        },
    )
}

#[test]
fn what_python_writes_and_version_3_are_read() {
    let odd = r#"{"cells": [{"cell_type": "code", "source": "NaN \\ud800 \ud83d\ude00", "outputs": [{"x": [NaN, -Infinity, "\ud83d"]}]}]}"#;
    assert_eq!(Notebook::parse(odd).unwrap().cells[0].source, "NaN \\ud800 😀");
    let old = r#"{"worksheets": [{"cells": [{"cell_type": "heading", "level": 2, "source": ["Q1"]},
        {"cell_type": "code", "input": ["a\n", "b"], "outputs": [{"output_type": "pyout", "text": ["1"]}]}]}]}"#;
    let cells = Notebook::parse(old).unwrap().cells;
    assert_eq!([&cells[0].source, &cells[1].source], ["## Q1", "a\nb"]);
    assert_eq!(cells[1].outputs[0]["data"]["text/plain"], json!(["1"]));
    let untyped = Notebook::parse(r#"{"cells": [{"source": "a", "outputs": []}]}"#).unwrap();
    assert_eq!(untyped.cells[0].kind, CellKind::Code);
    assert!(["[]", "{}", "{\"cells\": ["].iter().all(|text| Notebook::parse(text).is_err()));
}
