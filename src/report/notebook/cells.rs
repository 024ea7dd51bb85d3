//! Joins a notebook's script, the file that was handed in and our own run, cell by cell.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use serde::Serialize;
use serde_json::Value;

use super::outputs::{Writer, preformatted};
use crate::basics::text;
use crate::markup::FindPicture;
use crate::model::CellRun;
use crate::settings::Languages;
use crate::syntax::notebook::{self, Cell, CellKind, Notebook, WrittenCell};
use crate::syntax::{self, Shade};

/// A browser is slow to lay out more.
const MOST_CELLS: usize = 2000;
const MOST_LINES: usize = 20_000;
/// A longer cell is shown without its colours.
const LONGEST_HIGHLIGHTED: usize = 32 * 1024;

const STORED: &str = "Stored output, from the student's own run";
const OURS: &str = "Output of our run";
const BOTH: &str = "Output of our run, and the stored one is the same";

/// All that it takes to set one notebook out.
#[derive(Clone)]
pub struct Reading {
    pub path: String,
    pub graded_script: Option<String>,
    /// The file as it was handed in, if that is at hand.
    pub original: Option<Arc<[u8]>>,
    /// These two are by a cell's number.
    pub runs: BTreeMap<usize, CellRun>,
    pub results: BTreeMap<usize, Vec<CellResult>>,
}

/// It holds nothing that its audience may not read in the rest of the feedback.
#[derive(Clone, Serialize)]
pub struct CellResult {
    pub badge: &'static str,
    /// Of the test or the check. Empty for the cell's own failure.
    pub name: String,
    pub message: String,
}

/// How many bytes of a page one notebook may take.
#[derive(Clone, Copy)]
pub struct Limits {
    /// For its code, and as much again for its text cells and outputs.
    pub text: usize,
    pub pictures: usize,
    pub has_colours: bool,
}

/// A `Notebook` of `notebook.js`.
#[derive(Serialize)]
pub struct ShownNotebook {
    pub cells: Vec<ShownCell>,
    /// What the reader should know, such as that only its start is shown.
    pub note: String,
    /// The text whose lines comments count.
    #[serde(skip)]
    pub script: String,
}

#[derive(Serialize)]
pub struct ShownCell {
    pub number: usize,
    /// The lines of the script that it takes.
    pub first: usize,
    pub last: usize,
    /// Of code: each line's number in the script, and its pieces.
    pub lines: Vec<(usize, Vec<(Shade, String)>)>,
    /// These two are safe markup. Only a text cell has the first.
    pub text: Option<String>,
    pub outputs: String,
    pub results: Vec<CellResult>,
}

impl Reading {
    /// A long script is stored without its comments, and so without its cells.
    pub fn script(&self) -> Option<String> {
        let graded = self.graded_script.clone().filter(|script| notebook::is_script(script));
        graded.or_else(|| notebook::as_script(&text::read(self.original.as_ref()?)))
    }

    /// None if it is no notebook after all.
    pub fn set_out(&self, limits: Limits, linked: FindPicture) -> Option<ShownNotebook> {
        let script = self.script()?;
        let original = self.original.as_ref().and_then(|it| Notebook::parse(&text::read(it)).ok());
        let written = notebook::written_cells(&script);
        let mut writer = Writer { text_room: limits.text, picture_room: limits.pictures, linked };
        let (mut cells, mut room, mut lines) = (Vec::new(), limits.text, 0);
        let mut note = String::new();
        for cell in &written {
            let code_size = if cell.is_code { cell.source().len() } else { 0 };
            lines += cell.lines.len();
            if cells.len() == MOST_CELLS || lines > MOST_LINES || code_size > room {
                note = format!(
                    "Only the first {} of its {} cells are shown. ",
                    cells.len(),
                    written.len()
                );
                break;
            }
            room -= code_size;
            let stored = original.as_ref().and_then(|it| it.cells.get(cell.number.checked_sub(1)?));
            let shown = self.cell(cell, stored, &mut writer, limits);
            // A text cell that there was no room to set out takes the room of code.
            if writer.text_room == 0 {
                room = room.saturating_sub(shown.text.as_ref().map_or(0, String::len));
            }
            cells.push(shown);
        }
        if original.is_none() {
            note += "The results do not hold the file itself, so its stored outputs are not shown.";
        }
        Some(ShownNotebook { cells, note, script })
    }

    fn cell(
        &self,
        cell: &WrittenCell,
        stored: Option<&Cell>,
        writer: &mut Writer,
        limits: Limits,
    ) -> ShownCell {
        let usual = if cell.is_code { CellKind::Code } else { CellKind::Markdown };
        // The scripts of earlier releases do not always have a line as it was typed.
        let typed = stored.map(|it| it.source.trim_end());
        let typed = typed.filter(|source| source.lines().count() == cell.lines.len());
        let source = typed.map_or_else(|| cell.source(), str::to_owned);
        let text = match stored.map_or(usual, |it| it.kind) {
            CellKind::Code => None,
            CellKind::Raw => Some(preformatted("", &source)),
            CellKind::Markdown => {
                Some(writer.text_cell(&source, stored.map_or(&Value::Null, |it| &it.attachments)))
            }
        };
        let numbers = cell.lines.iter().map(|(number, _)| *number);
        let code = if text.is_none() { in_pieces(&source, limits.has_colours) } else { Vec::new() };
        ShownCell {
            number: cell.number,
            first: cell.opening,
            last: cell.last_line(),
            lines: numbers.zip(code).collect(),
            text,
            outputs: outputs(
                self.runs.get(&cell.number),
                stored.map_or(&[], |it| &it.outputs),
                writer,
            ),
            results: self.results.get(&cell.number).cloned().unwrap_or_default(),
        }
    }
}

/// Each says where it comes from. A stored one is folded away if our run has one in its place.
fn outputs(run: Option<&CellRun>, stored: &[Value], writer: &mut Writer) -> String {
    let ours = run.map(|run| writer.outputs(&run.outputs)).unwrap_or_default();
    let stored = writer.outputs(stored);
    if ours == stored {
        return block("ours", BOTH, &ours, true);
    }
    let has_failed = run.is_some_and(|run| !run.trouble.is_empty());
    let is_replaced = !ours.is_empty() && !has_failed;
    let label = if run.is_some() && ours.is_empty() && !has_failed {
        format!("{STORED}; our run showed nothing here")
    } else {
        STORED.to_owned()
    };
    block("ours", OURS, &ours, true) + &block("stored", &label, &stored, !is_replaced)
}

fn block(class: &str, label: &str, markup: &str, is_open: bool) -> String {
    if markup.is_empty() {
        return String::new();
    }
    let open = if is_open { " open" } else { "" };
    format!("<details class=\"output {class}\"{open}><summary>{label}</summary>{markup}</details>")
}

/// For each line of some Python, its pieces.
fn in_pieces(source: &str, has_colours: bool) -> Vec<Vec<(Shade, String)>> {
    static LANGUAGES: LazyLock<Languages> = LazyLock::new(Languages::built_in);
    let pieces = match LANGUAGES.of("py", b"") {
        Some(python) if has_colours && source.len() <= LONGEST_HIGHLIGHTED => {
            syntax::highlight(python, source)
        }
        _ => vec![(Shade::Plain, source)],
    };
    let (mut lines, mut line) = (Vec::new(), Vec::new());
    for (shade, piece) in pieces {
        for (at, part) in piece.split('\n').enumerate() {
            if at > 0 {
                lines.push(std::mem::take(&mut line));
            }
            line.extend((!part.is_empty()).then(|| (shade, part.to_owned())));
        }
    }
    lines.push(line);
    lines
}
