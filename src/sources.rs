//! The files of one program, held in memory, and the parts of their paths.

use std::sync::Arc;

use crate::settings::Language;

#[derive(Clone, Debug)]
pub struct File {
    /// With `/` between its parts.
    pub path: String,
    pub bytes: Arc<[u8]>,
}

/// A program: its main file first, then the other sources and the data that it needs.
#[derive(Clone, Debug)]
pub struct Sources {
    pub language: Arc<Language>,
    pub files: Vec<File>,
    /// Where it was a guess which helpers to link: other files to try, should these not build.
    pub second_tries: Vec<Vec<File>>,
}

impl Sources {
    pub fn new(language: Arc<Language>, files: Vec<File>) -> Sources {
        Sources { language, files, second_tries: Vec::new() }
    }
}

/// The last part of a path within a submission.
pub fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The folder of a path within a submission, with its slash; empty at the top.
pub fn folder_of(path: &str) -> &str {
    &path[..path.len() - base_name(path).len()]
}

/// A file's name without its extension, and the extension without its dot.
pub fn stem_and_extension(path: &str) -> (&str, &str) {
    let name = base_name(path);
    name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).unwrap_or((name, ""))
}
