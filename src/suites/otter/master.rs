//! A master notebook: the one with solutions and tests, of which `otter assign` makes the others.

use regex::regex;
use serde_json::Value;
use serde_saphyr::DuplicateKeyPolicy;

use super::handout::without_solutions;
use super::outline::{Outline, check_cell};
use super::question::{Body, Case, Question, is_true};
use crate::settings::{CellRole, StaffCell};
use crate::syntax::notebook::{Cell, CellKind, Notebook};

#[derive(Default)]
pub struct Master {
    /// Its `ASSIGNMENT CONFIG`.
    pub config: Value,
    pub outline: Outline,
    pub questions: Vec<Question>,
}

/// The first line of a cell that begins or ends a block, such as `begin tests`.
fn marker(cell: &Cell) -> Option<String> {
    let marker = regex!(
        r"(?i)^#\s+(?:(begin|end)\s+(question|prompt|solution|tests)|(assignment)\s+(config))"
    );
    let found = marker.captures(&cell.source).filter(|_| cell.kind == CellKind::Raw)?;
    let (_, [first, second]) = found.extract();
    Some(format!("{first} {second}").to_lowercase())
}

/// A Markdown cell may hold markers in fences, and then stands for several cells.
fn unfenced(cell: &Cell) -> Vec<Cell> {
    let fence = regex!(r"(?ms)^[ \t]*```otter[ \t]*\n(.*?)^[ \t]*```[ \t]*$");
    if cell.kind == CellKind::Code || !fence.is_match(&cell.source) {
        return vec![cell.clone()];
    }
    let piece =
        |kind, source: &str| Cell { kind, source: source.trim().to_owned(), ..Cell::default() };
    let mut fenced = fence.captures_iter(&cell.source);
    let mut pieces = Vec::new();
    for text in fence.split(&cell.source) {
        pieces.push(piece(CellKind::Markdown, text));
        pieces.extend(fenced.next().map(|found| piece(CellKind::Raw, &found[1])));
    }
    pieces.retain(|piece| !piece.source.is_empty());
    pieces
}

pub fn is_one(notebook: &Notebook) -> bool {
    let mut pieces = notebook.cells.iter().flat_map(unfenced);
    pieces.any(|piece| marker(&piece).as_deref() == Some("begin question"))
}

/// Such a cell is in no notebook that is made of the master.
pub fn is_ignored(source: &str) -> bool {
    regex!(r"(?i)^(##\s*ignore\s*##|#\s*ignore)").is_match(source)
}

fn yaml(text: &str) -> Result<Value, String> {
    if text.lines().all(|line| line.trim().is_empty() || line.trim().starts_with('#')) {
        return Ok(Value::Null);
    }
    // As in Python, a key may be repeated.
    let options = serde_saphyr::options! { duplicate_keys: DuplicateKeyPolicy::LastWins };
    serde_saphyr::from_str_with_options(text, options).map_err(|error| error.to_string())
}

/// `read_file` gives the text of a file beside the notebook.
pub fn read(
    notebook: &Notebook,
    read_file: &dyn Fn(&str) -> Option<String>,
) -> Result<Master, String> {
    let mut reader = Reader { master: Master::default(), read_file, question: None, block: None };
    for (number, cell) in (1..).zip(&notebook.cells) {
        for piece in unfenced(cell) {
            reader.take(&piece).map_err(|why| format!("in cell {number}, {why}"))?;
        }
    }
    match reader.question {
        Some(open) => Err(format!("the question {} has no END QUESTION", open.name)),
        None => Ok(reader.master),
    }
}

struct Reader<'r> {
    master: Master,
    read_file: &'r dyn Fn(&str) -> Option<String>,
    /// The one that is open, and the block that is open in it.
    question: Option<Question>,
    block: Option<String>,
}

impl Reader<'_> {
    fn take(&mut self, cell: &Cell) -> Result<(), String> {
        if is_ignored(&cell.source) {
            return Ok(());
        }
        let Some(marker) = marker(cell) else { return self.take_content(cell) };
        let (verb, what) = marker.split_once(' ').expect("it has two words");
        match (verb, what, self.question.is_some(), self.block.as_deref()) {
            ("assignment", ..) => self.configure(yaml(&cell.source)?)?,
            ("begin", "question", false, _) => self.begin_question(&yaml(&cell.source)?)?,
            ("end", "question", true, None) => self.end_question(),
            ("begin", _, true, None) if what != "question" => self.block = Some(what.to_owned()),
            ("end", _, _, Some(open)) if open == what => self.block = None,
            _ => return Err(format!("{} is out of place", marker.to_uppercase())),
        }
        Ok(())
    }

    fn configure(&mut self, own: Value) -> Result<(), String> {
        let mut layers = Vec::new();
        if let Some(name) = own["config_file"].as_str() {
            let text =
                (self.read_file)(name).ok_or(format!("its config_file {name} is missing"))?;
            layers.push(yaml(&text)?);
        }
        layers.push(own);
        for (key, value) in layers.iter().filter_map(Value::as_object).flatten() {
            self.master.config[key] = value.clone();
        }
        Ok(())
    }

    fn begin_question(&mut self, config: &Value) -> Result<(), String> {
        let name = match &config["name"] {
            Value::String(name) => name.clone(),
            Value::Number(number) => number.to_string(),
            _ => return Err("a question has no name".to_owned()),
        };
        if is_true(&config["manual"]) {
            let marks = Some(config["points"].as_f64().unwrap_or(1.0));
            self.master.outline.push(StaffCell {
                name: name.clone(),
                marks,
                ..StaffCell::default()
            });
        }
        let (points, is_all_or_nothing) =
            (config["points"].clone(), is_true(&config["all_or_nothing"]));
        self.question = Some(Question { name, points, is_all_or_nothing, ..Question::default() });
        Ok(())
    }

    fn end_question(&mut self) {
        let Some(mut question) = self.question.take().filter(|it| !it.cases.is_empty()) else {
            return;
        };
        if question.points.is_object() {
            let each = question.points["each"].as_f64().unwrap_or(1.0);
            question.points = (each * question.cases.len() as f64).into();
        }
        self.master.outline.push(check_cell(&question.name));
        self.master.questions.push(question);
    }

    fn take_content(&mut self, cell: &Cell) -> Result<(), String> {
        let role = match (self.block.as_deref(), cell.kind) {
            (Some("tests"), CellKind::Code) if cell.source.trim().is_empty() => return Ok(()),
            (Some("tests"), CellKind::Code) => {
                let is_ok_format = self.master.config["tests"].get("ok_format").is_none_or(is_true);
                let question = self.question.as_mut().expect("a block lies in a question");
                question.cases.push(case_of(cell, is_ok_format)?);
                return Ok(());
            }
            (Some(_), CellKind::Code) => CellRole::Answer,
            (None, CellKind::Code) => CellRole::Code,
            (Some("prompt") | None, _) => CellRole::Text,
            (Some(_), _) => return Ok(()),
        };
        let (id, text) = (cell.id.clone(), without_solutions(&cell.source));
        self.master.outline.push(StaffCell { role, id, text, ..StaffCell::default() });
        Ok(())
    }
}

fn case_of(cell: &Cell, is_ok_format: bool) -> Result<Case, String> {
    let config = regex!(
        r#"(?is)^(?:.\s*=\s*)?"{1,3}\s*#\s*BEGIN\s*TEST\s*CONFIG[^\n]*(.*?)\n"{1,3};?\s*#\s*END\s*TEST\s*CONFIG[^\n]*"#
    );
    let (options, code) = match config.captures(&cell.source) {
        Some(found) => (yaml(&found[1])?, cell.source[found[0].len()..].to_owned()),
        None => (Value::Null, cell.source.clone()),
    };
    let is_hidden = regex!(r"(?i)^[ \t]*#[^\n]*\bhidden\b").is_match(&cell.source);
    let body = if is_ok_format {
        Body::Cell { code, output: shown_by(cell) }
    } else {
        Body::Function { code }
    };
    Ok(Case::new(body, &options, is_hidden))
}

/// A warning is no part of it, since doctest does not see those.
fn shown_by(cell: &Cell) -> String {
    let outputs = cell.outputs.iter().filter(|output| output["name"] != "stderr");
    outputs
        .flat_map(|output| [&output["text"], &output["data"]["text/plain"]])
        .map(Cell::text_of)
        .collect()
}

#[test]
fn its_settings_are_read_as_python_reads_them() {
    let read = yaml("# BEGIN QUESTION\npoints: 1\nmanual: no\nhidden: True\npoints: 2").unwrap();
    assert_eq!(read, serde_json::json!({ "points": 2, "manual": false, "hidden": true }));
}
