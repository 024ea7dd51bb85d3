//! Jupyter notebooks: their cells, and the script that stands for one wherever source is read.

mod format;
mod magics;
mod script;
mod written;

pub use format::{Cell, CellKind, Notebook};
pub use script::{ScriptCell, as_script, as_typed, cells_of, is_script, place_of, with_cells};
pub use written::{WrittenCell, place_in_words, quoted_as_typed, tests_held_by, written_cells};

use crate::files::stem_and_extension;

pub fn is_one(path: &str) -> bool {
    stem_and_extension(path).1.eq_ignore_ascii_case("ipynb")
}

/// The name that a file is run under, which for a notebook ends in `.py`.
pub fn script_path(path: &str) -> String {
    if is_one(path) {
        format!("{}py", &path[..path.len() - "ipynb".len()])
    } else {
        path.to_owned()
    }
}
