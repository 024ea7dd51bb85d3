//! A student's work as otter's tests meet it.

use regex::regex;
use serde_json::json;

use super::outline::{check_cell, checks_in};
use crate::syntax::notebook::{self, ScriptCell};
use crate::syntax::python_statements;

/// Makes each check cell read as the staff's does. A master may be graded as the reference, so what
/// `otter assign` would take out of one is emptied.
pub fn tidy<'c>(cells: impl Iterator<Item = &'c mut ScriptCell>) {
    let (mut is_master, mut is_in_tests) = (false, false);
    for cell in cells {
        if !cell.is_code {
            is_master |=
                regex!(r"(?im)^#\s+(assignment\s+config|begin\s+question)").is_match(&cell.source);
            for marker in regex!(r"(?im)^#\s+(begin|end)\s+tests\s*$").captures_iter(&cell.source) {
                is_in_tests = is_master && marker[1].eq_ignore_ascii_case("begin");
            }
        } else if is_in_tests || is_master && super::master::is_ignored(&cell.source) {
            cell.source.clear();
        } else if let (questions, true) = checks_in(&cell.source) {
            cell.source = questions.iter().map(|name| check_cell(name).text + "\n").collect();
        }
    }
}

/// The script of a notebook that has a plain program's code, with each check in a cell of its own.
pub fn as_notebook(program: &str) -> String {
    if notebook::is_script(program) {
        return program.to_owned();
    }
    let mut cells = Vec::new();
    let mut start = 0;
    for range in python_statements(program).iter().flatten().map(|statement| statement.range()) {
        if checks_in(&program[range.clone()]).1 {
            cells.extend([&program[start..range.start], &program[range.clone()]]);
            start = range.end;
        }
    }
    cells.push(&program[start..]);
    let cells =
        cells.iter().map(|it| json!({ "cell_type": "code", "source": it.trim_matches('\n') }));
    let whole = json!({ "cells": Vec::from_iter(cells) });
    notebook::as_script(&whole.to_string()).expect("it has cells")
}
