//! Finds an assignment on disk, as a config or as problem packages.

use std::path::{Path, PathBuf};

use super::assignment::{Assignment, FILE_NAME};
use super::package_place::MANIFEST;
use super::{contest, resolve, unzip};
use crate::basics::{Diagnostic, Document, folder_around};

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

/// Reads a config, the one in a folder, a problem package or a folder of those. Cases are read
/// apart, by `fixtures::load`.
pub fn load(path: &Path) -> Result<Assignment, Diagnostic> {
    if unzip::is_zip(path) {
        return resolve::without_config(path, path);
    }
    if [MANIFEST, contest::LIST, "contest.yaml"].iter().any(|name| path.ends_with(name)) {
        return resolve::without_config(path, folder_around(path));
    }
    let file = if path.is_dir() { path.join(FILE_NAME) } else { path.to_owned() };
    if path.is_dir() && !file.exists() {
        let manifest = if path.join(MANIFEST).exists() { MANIFEST } else { contest::LIST };
        return resolve::without_config(&path.join(manifest), path);
    }
    resolve::assignment(&Document::read(&file)?)
}
