//! What `judge fetch` is to store for a problem, and what it has stored.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use super::resolver::{Checked, Resolver};
use crate::basics::{Diagnostic, folder_around, text};
use crate::config::problem::{python_packages_file, requirements_file};
use crate::config::raw;
use crate::files::{folder_of, read_file};
use crate::settings::{Dependencies, Group, Requirements};
use crate::syntax::notebook;

/// The archive at a path from the config, if it is there.
pub fn archive(resolver: &mut Resolver, name: &str) -> Checked<Option<Dependencies>> {
    let path = resolver.root.join(name);
    if !path.exists() {
        return Ok(None);
    }
    resolver.private.push(path.clone());
    let mut hasher = blake3::Hasher::new();
    let read = fs::File::open(&path).and_then(|file| hasher.update_reader(file).map(drop));
    read.map_err(|error| Diagnostic::io("read", &path, error))?;
    Ok(Some(Dependencies { path, hash: hasher.finalize().to_string() }))
}

/// Only folders of the staff's are looked in, so a student's own list is never read.
pub fn requirements(
    resolver: &mut Resolver,
    problem: &str,
    written: &raw::Problem,
    groups: &[Group],
) -> Checked<Option<Arc<Requirements>>> {
    let exported = resolver.root.join(requirements_file(problem));
    let beside_solutions = folders_of_solutions(resolver, written, groups).into_iter();
    let mut places = beside_solutions.map(|folder| folder.join("requirements.txt"));
    let found = Some(exported).filter(|it| it.is_file()).or_else(|| places.find(|it| it.is_file()));
    let Some(path) = found else { return Ok(None) };
    resolver.private.push(path.clone());
    let text = text::read(&read_file(&path)?);
    let fetched = archive(resolver, &python_packages_file(problem))?;
    Ok(Some(Arc::new(Requirements { path, text, fetched })))
}

/// Those of the references, and then those of notebooks that hold both a suite and its solution.
fn folders_of_solutions(
    resolver: &Resolver,
    written: &raw::Problem,
    groups: &[Group],
) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for reference in groups.iter().flat_map(|group| &group.reference) {
        let path = &*reference.path;
        folders.push(if path.is_dir() { path } else { folder_around(path) }.to_owned());
    }
    let suites = written.groups.iter().filter_map(|group| group.suite.as_ref());
    for named in suites.flat_map(|suite| &suite.get_ref().files).map(|named| named.get_ref()) {
        // In an export, students put their own files beside the config.
        if notebook::is_one(named) && !folder_of(named).is_empty() {
            folders.push(resolver.root.join(folder_of(named)));
        }
    }
    folders
}
