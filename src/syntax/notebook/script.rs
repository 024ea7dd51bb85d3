//! A notebook as a Python script: its cells in order, each under a comment that numbers it.
//!
//! All that reads source reads this. Each of a cell's lines is one line here, and one that had to be
//! changed also holds what was typed, so the cells can be had back exactly.

use std::borrow::Cow;

use regex::{Captures, regex};

use super::format::{CellKind, Notebook};
use super::magics::python_in;
use crate::files::{base_name, stem_and_extension};
use crate::model::Source;

const FIRST_LINE: &str = "# The cells of a notebook.\n";
const CELL: &str = "# %% cell ";
const OF_TEXT: &str = ", text";
const LINE_OF_TEXT: &str = "#  ";
/// What follows it on a line is what was typed there, as JSON.
const TYPED: &str = "  #typed ";

pub struct ScriptCell {
    /// From 1, counting every cell.
    pub number: usize,
    pub is_code: bool,
    /// The line of the script that its first line is.
    pub first_line: usize,
    /// As it was typed.
    pub source: String,
}

pub fn is_script(text: impl AsRef<[u8]>) -> bool {
    text.as_ref().starts_with(FIRST_LINE.as_bytes())
}

/// None if it is not a notebook. A script that was made of one stays as it is.
pub fn as_script(notebook: &str) -> Option<String> {
    if is_script(notebook) {
        return Some(notebook.to_owned());
    }
    // Markers' comments are stored by line, so the number of lines before a cell must not change.
    let mut script = format!("{FIRST_LINE}\n");
    for (number, cell) in (1..).zip(Notebook::parse(notebook).ok()?.cells) {
        let source = &format!("{}\n", cell.source.trim_end());
        if cell.kind == CellKind::Code {
            script += &format!("{CELL}{number}\n");
            script.extend(
                source
                    .lines()
                    .zip(python_in(source))
                    .map(|(typed, python)| line_of(typed, &python)),
            );
        } else {
            script += &format!("{CELL}{number}{OF_TEXT}\n");
            script.extend(source.lines().map(|line| format!("{LINE_OF_TEXT}{line}\n")));
        }
    }
    Some(script)
}

fn line_of(typed: &str, python: &str) -> String {
    if typed == python && !typed.contains(TYPED) && !typed.starts_with(CELL) {
        return format!("{typed}\n");
    }
    let python = if python.starts_with(CELL) { "#" } else { python };
    format!(
        "{python}{TYPED}{}\n",
        serde_json::Value::from(typed).to_string().replace('#', r"\u0023")
    )
}

/// A line of code in a script, as it was typed.
pub fn as_typed(line: &str) -> Cow<'_, str> {
    let typed =
        line.rsplit_once(TYPED).and_then(|(_, json)| serde_json::from_str::<String>(json).ok());
    typed.map_or(line.into(), Cow::Owned)
}

/// The number of the cell that a line opens, and whether that is code.
fn opening(line: &str) -> Option<(usize, bool)> {
    let rest = line.strip_prefix(CELL)?;
    let number = rest.strip_suffix(OF_TEXT).unwrap_or(rest);
    Some((number.parse().ok()?, number == rest))
}

/// Any other text than a script has none.
pub fn cells_of(script: &str) -> Vec<ScriptCell> {
    let mut cells: Vec<ScriptCell> = Vec::new();
    for (at, line) in (1..).zip(script.lines()).take_while(|_| is_script(script)) {
        if let Some((number, is_code)) = opening(line) {
            cells.push(ScriptCell { number, is_code, first_line: at + 1, source: String::new() });
        } else if let Some(cell) = cells.last_mut() {
            let of_text = line.strip_prefix(LINE_OF_TEXT).unwrap_or_default();
            cell.source += &if cell.is_code { as_typed(line) } else { of_text.into() };
            cell.source.push('\n');
        }
    }
    cells
}

/// "cell 3, line 2", for a line of a script. Any other text has no such place.
pub fn place_of(script: &str, number: usize) -> Option<String> {
    let before = Vec::from_iter(script.lines().take(if is_script(script) { number } else { 0 }));
    let mut upward = before.into_iter().rev().enumerate();
    upward.find_map(|(within, line)| Some(format!("cell {}, line {within}", opening(line)?.0)))
}

/// A trace, with each place in one of the notebooks given by its cell and line.
pub fn with_cells(trace: &str, sources: &[Source]) -> String {
    if !sources.iter().any(|source| is_script(&source.text)) {
        return trace.to_owned();
    }
    let in_notebook = |found: &Captures| {
        let stem = stem_and_extension(&found[1]).0;
        let source = sources.iter().find(|source| stem_and_extension(&source.path).0 == stem)?;
        let cell = place_of(&source.text, found[2].parse().ok()?)?;
        Some(format!("Notebook \"{}\", {cell}", base_name(&source.path)))
    };
    let place = regex!(r#"File "([^"\n]*)", line (\d+)"#);
    let placed = |found: &Captures| in_notebook(found).unwrap_or_else(|| found[0].to_owned());
    place.replace_all(trace, placed).into_owned()
}
