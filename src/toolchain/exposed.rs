//! What lies in the folders that a language's `expose` names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use walkdir::{DirEntry, WalkDir};

use super::host::expand;
use crate::basics::{MIB, fingerprint};
use crate::files::is_litter;
use crate::settings::{Language, items};
use crate::store;

/// So much of one folder is read. Each file that does not fit counts by its size and its time.
const MOST_READ: u64 = 256 * MIB;

/// Their files are made up by the kernel, and may never end.
const NOT_ON_DISK: &[&str] = &["/proc", "/sys", "/dev"];

/// By each path that `language` exposes and this machine has, a hash of what a program finds there.
pub fn fingerprints(language: &Language, private: &[PathBuf]) -> BTreeMap<String, String> {
    let mut all = BTreeMap::new();
    for written in items(&language.expose) {
        let found = Vec::from_iter(expand(written).into_iter().flat_map(fs::canonicalize));
        if !found.is_empty() {
            let hashes = Vec::from_iter(found.iter().map(|path| hash_of(path, private)));
            all.insert(written.clone(), fingerprint(&hashes));
        }
    }
    all
}

/// The files that `language` exposes, as many as are read.
pub fn files(language: &Language, private: &[PathBuf]) -> Vec<PathBuf> {
    let tops = items(&language.expose).iter().flat_map(|written| expand(written));
    let mut files = Vec::new();
    for top in tops.flat_map(fs::canonicalize) {
        let mut room = MOST_READ;
        for entry in entries(&top, private).filter(|entry| entry.file_type().is_file()) {
            if let Some(left) = entry.metadata().ok().and_then(|it| room.checked_sub(it.len())) {
                room = left;
                files.push(entry.into_path());
            }
        }
    }
    files
}

fn hash_of(top: &Path, private: &[PathBuf]) -> String {
    let mut room = MOST_READ;
    let mut hasher = blake3::Hasher::new();
    for entry in entries(top, private) {
        let path = entry.path();
        let Ok(found) = entry.metadata() else { continue };
        let content = if found.is_symlink() {
            fingerprint(&fs::read_link(path).unwrap_or_default().to_string_lossy())
        } else if let Some(left) = room.checked_sub(found.len()) {
            room = left;
            blake3::hash(&fs::read(path).unwrap_or_default()).to_string()
        } else {
            format!("{} {:?}", found.len(), found.modified().ok())
        };
        let within = path.strip_prefix(top).unwrap_or(path).to_string_lossy().replace('\\', "/");
        hasher.update(fingerprint(&(within, content)).as_bytes());
    }
    hasher.finalize().to_string()
}

/// The files and links under a real path, in order, without what the sandbox keeps from programs.
fn entries(top: &Path, private: &[PathBuf]) -> impl Iterator<Item = DirEntry> {
    let private = private.iter().cloned().chain(env::home_dir());
    let private = Vec::from_iter(private.flat_map(fs::canonicalize));
    let walk = WalkDir::new(top).sort_by_file_name().into_iter();
    let shown = walk.filter_entry(move |entry| is_shown(entry, &private)).flatten();
    shown.filter(|entry| entry.file_type().is_file() || entry.file_type().is_symlink())
}

fn is_shown(entry: &DirEntry, private: &[PathBuf]) -> bool {
    let path = entry.path();
    let is_left_out = path.parent().is_none()
        || private.iter().any(|hidden| hidden == path)
        || NOT_ON_DISK.iter().any(|folder| path.starts_with(folder))
        || is_litter(&entry.file_name().to_string_lossy())
        || entry.file_type().is_dir() && store::is_ours(path);
    !is_left_out
}

#[test]
fn the_hash_follows_names_and_contents_but_not_what_is_private() {
    let folder = tempfile::tempdir().unwrap();
    let top = fs::canonicalize(folder.path()).unwrap();
    fs::create_dir(top.join("deep")).unwrap();
    let after = |name: &str, text: &str| {
        fs::write(top.join(name), text).unwrap();
        hash_of(&top, &[top.join("private")])
    };
    let first = after("deep/rate", "3");
    assert_ne!(after("deep/rate", "2"), first);
    assert_eq!(after("deep/rate", "3"), first);
    assert_eq!(after("private", "1"), first);
    assert_ne!(after("new", ""), first);
}
