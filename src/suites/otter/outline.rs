//! Where the staff's notebook has each question's tests, among cells that give nothing away.

use regex::regex;

use super::handout::without_solutions;
use crate::settings::{CellRole, StaffCell};
use crate::syntax::notebook::{Cell, CellKind, Notebook};

/// Those of a test have its question's name, and no tests yet.
pub type Outline = Vec<StaffCell>;

pub fn check_cell(question: &str) -> StaffCell {
    let text = format!("grader.check(\"{question}\")");
    StaffCell { role: CellRole::Test, name: question.to_owned(), text, ..StaffCell::default() }
}

fn has_tag(cell: &Cell, tag: &str) -> bool {
    cell.metadata["tags"].as_array().is_some_and(|tags| tags.iter().any(|it| it == tag))
}

/// The questions that a cell's lines check, and whether it has no other code.
pub fn checks_in(source: &str) -> (Vec<String>, bool) {
    let check = regex!(r#"^(?:_\s*=\s*)?\w+\.check\(\s*['"](?:[^'"]*/)?([^'"/]+?)(?:\.py)?['"]"#);
    let lines =
        Vec::from_iter(source.lines().filter(|it| !it.trim().is_empty() && !it.starts_with('#')));
    let names =
        Vec::from_iter(lines.iter().filter_map(|line| Some(check.captures(line)?[1].to_owned())));
    let is_all = !names.is_empty() && names.len() == lines.len();
    (names, is_all)
}

/// Of a handout, a solved copy of one, or the notebook that `otter assign` makes for the autograder.
pub fn of(notebook: &Notebook) -> Outline {
    let is_marked = |cell: &Cell| has_tag(cell, "otter_assign_solution_cell");
    let is_answer = |cell: &Cell| is_marked(cell) || has_tag(cell, "otter_answer_cell");
    let tells_solutions = notebook.cells.iter().any(is_marked);
    let mut outline = Vec::new();
    let mut is_in_manual_question = false;
    for cell in &notebook.cells {
        let (mut checks, only_checks) =
            checks_in(if cell.kind == CellKind::Code { &cell.source } else { "" });
        let (role, text) = if cell.kind != CellKind::Code {
            let opens = cell.source.contains("<!-- BEGIN QUESTION -->");
            is_in_manual_question &= !opens && !cell.source.contains("<!-- END QUESTION -->");
            let may_be_an_answer = is_in_manual_question
                || is_answer(cell)
                || regex!(r"(?i)^\W*(<strong>)?solution\b").is_match(&cell.source);
            is_in_manual_question |= opens;
            (CellRole::Text, if may_be_an_answer { String::new() } else { cell.source.clone() })
        } else if is_marked(cell) {
            (CellRole::Answer, without_solutions(&cell.source))
        } else if tells_solutions && !is_answer(cell) {
            (CellRole::Code, without_solutions(&cell.source))
        } else {
            // Nothing tells what of it is the solution.
            (CellRole::Answer, String::new())
        };
        if !only_checks {
            outline.push(StaffCell { role, id: cell.id.clone(), text, ..StaffCell::default() });
        }
        let after_it = cell.metadata["otter"]["tests"].as_array().into_iter().flatten();
        checks.extend(after_it.filter_map(|name| name.as_str().map(str::to_owned)));
        outline.extend(checks.iter().map(|name| check_cell(name)));
    }
    outline
}
