//! Finds an assignment on disk, as a config or as a problem package.

use std::path::{Path, PathBuf};

use super::assignment::{Assignment, FILE_NAME};
use super::{package, resolve};
use crate::diagnostic::{Diagnostic, Document, folder_around};

/// The nearest `judge.toml`, from the working directory upward.
pub fn find() -> Result<PathBuf, Diagnostic> {
    let depth = std::env::current_dir().map_or(1, |here| here.components().count());
    let mut upward = (0..depth).map(|up| PathBuf::from("../".repeat(up)).join(FILE_NAME));
    upward.find(|path| path.is_file()).ok_or_else(|| {
        Diagnostic::new(format!("there is no {FILE_NAME} in this folder or above it"))
            .help("name one with --config PATH, or write one with `judge init`")
    })
}

/// For a command that can do without a config: one problem, for which every file is the work.
pub fn implied() -> Assignment {
    let text = "title = 'Submissions'\n[problems.work]";
    let document = Document { path: Path::new("").into(), text: text.into() };
    let assignment = resolve::assignment(&document).expect("it is a whole config");
    Assignment { private: Vec::new(), ..assignment }
}

/// Reads a config, the one in a folder, or a problem package. Cases are read apart, by `fixtures::load`.
pub fn load(path: &Path) -> Result<Assignment, Diagnostic> {
    let file = if path.is_dir() { path.join(FILE_NAME) } else { path.to_owned() };
    let folder = if path.is_dir() { path } else { folder_around(path) };
    if path.ends_with(package::FILE_NAME)
        || !file.exists() && path.join(package::FILE_NAME).exists()
    {
        return package::load(folder);
    }
    if path.extension().is_some_and(|extension| extension == "zip" || extension == "kpp")
        && path.is_file()
    {
        return Err(Diagnostic::new(format!("{} is an archive", path.display()))
            .help("unpack it, and name its folder"));
    }
    resolve::assignment(&Document::read(&file)?)
}
