//! Reads the instructor's own files and folders.

use std::fs;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

use super::file::File;
use super::litter::{is_hidden_or_litter, is_litter};
use crate::basics::{Diagnostic, text};

/// One file by its name, or a folder's files by their paths in it, sorted. Links are followed,
/// since these are the instructor's own.
pub fn files_in(path: &Path) -> Result<Vec<File>, Diagnostic> {
    files_but(path, is_hidden_or_litter)
}

/// The name of the empty file that stands for a folder with nothing else in it.
pub const EMPTY_FOLDER: &str = ".keep";

/// The files under `path`, with a stand-in for each folder there that has none.
pub fn with_empty_folders(path: &Path, mut files: Vec<File>) -> Vec<File> {
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with(['.', '_'])
    };
    let walk = WalkDir::new(path).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(is_shown).flatten().filter(|entry| entry.file_type().is_dir()) {
        let within = entry.path().strip_prefix(path).unwrap_or(entry.path());
        let folder = format!("{}/", within.to_string_lossy().replace('\\', "/"));
        if !files.iter().any(|file| file.path.starts_with(&folder)) {
            files.push(File::new(folder + EMPTY_FOLDER, []));
        }
    }
    files
}

/// A folder's files with the hidden ones, which hold the settings of tools, but without litter.
pub fn tree_in(path: &Path) -> Result<Vec<File>, Diagnostic> {
    files_but(path, is_litter).map(|files| with_empty_folders(path, files))
}

fn files_but(path: &Path, is_left_out: fn(&str) -> bool) -> Result<Vec<File>, Diagnostic> {
    let mut files = Vec::new();
    if !path.exists() {
        return Ok(files);
    }
    let base = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !is_left_out(&entry.file_name().to_string_lossy())
    };
    for entry in WalkDir::new(path).follow_links(true).into_iter().filter_entry(is_shown) {
        let file = entry.map_err(|error| Diagnostic::io("read", path, error))?.into_path();
        if file.is_file() {
            let within = file.strip_prefix(base).unwrap_or(&file);
            let parts: Vec<_> = within.iter().map(|part| part.to_string_lossy()).collect();
            files.push(File::new(parts.join("/"), read_file(&file)?));
        }
    }
    files.sort();
    Ok(files)
}

pub fn read_file(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    fs::read(path).map_err(|error| Diagnostic::io("read", path, error))
}

/// The last part of a path on disk, as text, whichever way its accents were saved.
pub fn file_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    text::decode(name.as_encoded_bytes()).0.nfc().collect()
}
