//! The files through which a notebook is run.

use regex::regex;
use serde_json::json;

use crate::files::File;
use crate::syntax::notebook;

/// Tells the stub where the harness is.
pub const ENV: (&str, &str) = ("JUDGE_NOTEBOOK", "{case}/notebook");

/// What a started interpreter may import ahead for a notebook.
pub const IPYTHON: &str = "IPython.core.interactiveshell";

const HARNESS: &[(&str, &str)] = &[
    ("judge_notebook.py", include_str!("../harness/judge_notebook.py")),
    ("judge_notebook_outputs.py", include_str!("../harness/judge_notebook_outputs.py")),
    ("judge_notebook_plots.py", include_str!("../harness/judge_notebook_plots.py")),
    ("judge_notebook_shell.py", include_str!("../harness/judge_notebook_shell.py")),
    ("judge_notebook_stand_ins.py", include_str!("../harness/judge_notebook_stand_ins.py")),
];

/// It gives the notebook's module no name of its own. Python looks for an encoding in two lines,
/// so the cells come on the third.
const START: &str = "\
__import__('sys').path.append(__import__('os').environ['JUDGE_NOTEBOOK'])
__import__('judge_notebook').run(globals())
# ";

pub fn harness() -> impl Iterator<Item = File> {
    HARNESS.iter().map(|(name, text)| File::new(format!("notebook/{name}"), text.as_bytes()))
}

/// For a notebook's script, its stub. Any other file stays as it is.
pub fn as_it_is_run(file: &File) -> File {
    if !notebook::is_script(&file.bytes) {
        return file.clone();
    }
    let mut may_have_read = false;
    let mut cells = Vec::new();
    for cell in notebook::cells_of(&file.text()).into_iter().filter(|cell| cell.is_code) {
        may_have_read |= regex!(r"input\b|stdin|open\(0|os\.read|%run\b").is_match(&cell.source);
        cells.push(json!({
            "number": cell.number,
            "first_line": cell.first_line,
            "source": cell.source,
            "is_after_input": may_have_read,
        }));
    }
    let data = json!({ "path": file.path, "cells": cells });
    File::new(&file.path, format!("{START}{data}\n").into_bytes())
}
