//! A notebook's script as its author knows it: cells, with none of the lines that we add. The
//! scripts that earlier releases stored are read too, since comments count their lines.

use regex::regex;

use super::format::Cell;
use super::script::{as_typed, cells_of, is_script};

/// Ends each line of code that earlier releases added, of which the second line was always one.
const ADDED: &str = "  # added";
const LINE_OF_TEXT: &str = "#  ";

pub struct WrittenCell {
    /// From 1.
    pub number: usize,
    pub is_code: bool,
    /// The line of the script that opens it. A comment that starts there is on the whole cell.
    pub opening: usize,
    /// Each with its number in the script.
    pub lines: Vec<(usize, String)>,
}

impl WrittenCell {
    pub fn last_line(&self) -> usize {
        self.lines.last().map_or(self.opening, |(number, _)| *number)
    }

    pub fn source(&self) -> String {
        Vec::from_iter(self.lines.iter().map(|(_, line)| line.as_str())).join("\n")
    }

    /// From 1, which of its own lines a line of the script is, or the nearest before that.
    fn line_within(&self, line: usize) -> usize {
        self.lines.partition_point(|(number, _)| *number <= line).max(1)
    }
}

pub fn written_cells(script: &str) -> Vec<WrittenCell> {
    let is_earlier = script.lines().nth(1).is_some_and(|line| line.ends_with(ADDED));
    let mut cells = Vec::new();
    for cell in cells_of(script) {
        let lines = (cell.first_line..).zip(cell.source.lines().map(str::to_owned)).collect();
        let opening = cell.first_line - 1;
        let cell = WrittenCell { number: cell.number, is_code: cell.is_code, opening, lines };
        cells.push(if is_earlier { restored(cell) } else { cell });
    }
    cells
}

/// Earlier releases made comments of text and of magics, and added code.
fn restored(mut cell: WrittenCell) -> WrittenCell {
    let had_code = cell.lines.iter().any(|(_, line)| line.ends_with(ADDED));
    cell.lines.retain(|(_, line)| !line.ends_with(ADDED));
    let is_set_aside = cell.lines.iter().all(|(_, line)| line.starts_with(LINE_OF_TEXT));
    for (_, line) in &mut cell.lines {
        *line = if is_set_aside {
            line[LINE_OF_TEXT.len()..].to_owned()
        } else {
            regex!(r"^(\s*)pass  # ([%!?]|pip |from __future__ )")
                .replace(line, "$1$2")
                .into_owned()
        };
    }
    cell.is_code = had_code || !is_set_aside || cell.source().starts_with("%%");
    cell
}

/// "cell 3", "cell 3, lines 1 to 2" or "cells 3 to 5", for the first and last lines of a script.
pub fn place_in_words(cells: &[WrittenCell], (first, last): (usize, usize)) -> String {
    let holder = |line| cells.iter().rfind(|cell| cell.opening <= line);
    let Some((start, end)) = holder(first).or(cells.first()).zip(holder(last)) else {
        return "its start".to_owned();
    };
    let (from, to) = (start.line_within(first), start.line_within(last));
    if start.number != end.number {
        format!("cells {} to {}", start.number, end.number)
    } else if first <= start.opening || !start.is_code {
        format!("cell {}", start.number)
    } else if from == to {
        format!("cell {}, line {from}", start.number)
    } else {
        format!("cell {}, lines {from} to {to}", start.number)
    }
}

/// A line that was quoted from a script, as it was typed. None if it is one of ours.
pub fn quoted_as_typed(line: &str) -> Option<String> {
    let is_ours = regex!(r"^# %% cell \d+(, text)?$").is_match(line)
        || line.ends_with(ADDED)
        || is_script(format!("{line}\n"));
    (!is_ours).then(|| {
        line.strip_prefix(LINE_OF_TEXT).map_or_else(|| as_typed(line).into_owned(), str::to_owned)
    })
}

/// The names by which nbgrader and otter know the tests or the answer in a student's cell.
pub fn tests_held_by(cell: &Cell) -> Vec<String> {
    let of_otter = cell.metadata["otter"]["tests"].as_array().into_iter().flatten();
    let stated =
        of_otter.chain([&cell.metadata["nbgrader"]["grade_id"]]).filter_map(|it| it.as_str());
    let call =
        regex!(r#"(?m)^[ \t]*(?:\w+ *= *)?\w+\.check\(\s*["'](?:tests/)?([^"'\n]+?)(?:\.py)?["']"#);
    let checked = call.captures_iter(&cell.source).map(|found| found.extract::<1>().1[0]);
    stated.chain(checked).take(100).map(str::to_owned).collect()
}

#[test]
fn a_script_of_an_earlier_release_has_only_its_authors_lines() {
    let script = "# The cells of a notebook.\npass  # added\n# %% cell 1\n#  # Title\n# %% cell 2\n\
                  import io  # added\npass  # %matplotlib inline\nx = 1\nsys.stdout = _shown  # added\n";
    let cells = written_cells(script);
    let read = Vec::from_iter(cells.iter().map(|cell| (cell.is_code, cell.source())));
    assert_eq!(read, [(false, "# Title".into()), (true, "%matplotlib inline\nx = 1".to_owned())]);
    let places =
        [(1, 2), (4, 4), (8, 8), (7, 9), (5, 8), (4, 7)].map(|it| place_in_words(&cells, it));
    let expected =
        ["its start", "cell 1", "cell 2, line 2", "cell 2, lines 1 to 2", "cell 2", "cells 1 to 2"];
    assert_eq!(places, expected);
}
