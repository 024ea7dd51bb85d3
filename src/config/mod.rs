//! The assignment: finding `judge.toml`, checking it, and reading its cases.

mod assignment;
mod check;
pub mod fixtures;
mod language;
mod policy;
mod raw;
mod resolve;
mod rubric;
pub mod times;

use std::path::{Path, PathBuf};

pub use assignment::*;
pub use check::*;
pub use language::{Language, Languages, Pattern, Rules, items};

use crate::diagnostic::{Diagnostic, Document};

pub const FILE_NAME: &str = "judge.toml";

/// The nearest `judge.toml`, from the working directory upward.
pub fn find() -> Result<PathBuf, Diagnostic> {
    let depth = std::env::current_dir().map_or(1, |here| here.components().count());
    let mut upward = (0..depth).map(|up| PathBuf::from("../".repeat(up)).join(FILE_NAME));
    upward.find(|path| path.is_file()).ok_or_else(|| {
        Diagnostic::new(format!("there is no {FILE_NAME} in this folder or above it"))
            .help("name one with --config PATH")
    })
}

/// Reads a config, or the one in a folder. Cases are read apart, by [`fixtures::load`].
pub fn load(path: &Path) -> Result<Assignment, Diagnostic> {
    let file = if path.is_dir() { path.join(FILE_NAME) } else { path.to_owned() };
    resolve::assignment(&Document::read(&file)?)
}
