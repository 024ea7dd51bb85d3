//! What a source check is to read of a notebook that holds the staff's cells too.

use std::ops::Range;

use super::{matching, notebook_for, own_cells};
use crate::files::File;
use crate::model::Source;
use crate::settings::{CellRole, Group, Sheet, Suite};
use crate::toolchain::Sources;

/// The texts, with blank lines for the student's copies of tests and of given cells. Those of given
/// cells keep their imports, which say what the student's own calls mean.
pub fn without_staffs_cells(texts: &[Source], sources: &Sources, groups: &[Group]) -> Vec<Source> {
    let suites = groups.iter().filter_map(Group::suite);
    let suites = Vec::from_iter(suites.filter(|it| it.is_of_notebooks()));
    // Other groups run every cell, so there a copy that was changed is the student's code.
    let may_be_changed = suites.len() == groups.len();
    let mut texts = texts.to_vec();
    for suite in suites {
        let sheets = Sheet::all_in(&suite.files);
        for sheet in &sheets {
            let Some(script) = notebook_for(sheet, sources, sheets.len() == 1) else { continue };
            let Some(source) = texts.iter_mut().find(|it| it.path == script.path) else { continue };
            let copies = copies_in(script, sheet, sources, suite, may_be_changed);
            let is_staffs = |number: usize, line: &str| {
                let is_import = line.starts_with("import ")
                    || line.starts_with("from ") && !line.ends_with('(');
                copies
                    .iter()
                    .any(|(lines, is_given)| lines.contains(&number) && !(*is_given && is_import))
            };
            let lines = (1..).zip(source.text.lines());
            let own = lines.map(|(number, line)| if is_staffs(number, line) { "" } else { line });
            source.text = own.flat_map(|line| [line, "\n"]).collect();
        }
    }
    texts
}

/// The lines of each, and whether it is a given cell.
fn copies_in(
    script: &File,
    sheet: &Sheet,
    sources: &Sources,
    suite: &Suite,
    may_be_changed: bool,
) -> Vec<(Range<usize>, bool)> {
    let own = own_cells(script, sources, suite);
    let matching = matching::of(&sheet.cells, &own);
    let mut copies = Vec::new();
    for (at, one) in
        own.iter().enumerate().filter(|(at, one)| one.cell.is_code && !matching.runs[*at])
    {
        let original =
            matching.copy.iter().position(|copy| *copy == Some(at)).map(|it| &sheet.cells[it]);
        if may_be_changed || original.is_some_and(|it| it.text.trim() == one.cell.source.trim()) {
            let lines = one.cell.first_line..one.cell.first_line + one.cell.source.lines().count();
            copies.push((lines, original.is_some_and(|it| it.role == CellRole::Given)));
        }
    }
    copies
}
