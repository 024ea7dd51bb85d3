//! Finds the packages in a contest's folder, and what its `problems.yaml` says of them.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::package_place::MANIFEST;
use super::solutions::entries;
use super::unzip;
use crate::basics::{Diagnostic, Document, Millis, text};
use crate::files::is_hidden_or_litter;

pub const LIST: &str = "problems.yaml";

pub struct Contest {
    pub title: Option<String>,
    pub entries: Vec<ContestProblem>,
    pub warnings: Vec<String>,
}

/// One problem of a contest.
pub struct ContestProblem {
    pub name: String,
    /// Its folder or zip, or why that cannot be used.
    pub path: Result<PathBuf, Diagnostic>,
    /// Such as `A`.
    pub label: Option<String>,
    pub time_limit: Option<Millis>,
}

/// An item of `problems.yaml`.
#[derive(Deserialize)]
struct Listed {
    id: String,
    label: Option<String>,
    #[serde(alias = "timelimit")]
    time_limit: Option<f64>,
}

/// It has no entries if the folder is no contest's.
pub fn read(folder: &Path) -> Result<Contest, Diagnostic> {
    let mut warnings = Vec::new();
    let mut found: Vec<ContestProblem> = Vec::new();
    let mut paths = [entries(folder), entries(&folder.join("problems"))].concat();
    // A zip beside a folder of its name was made from that folder, and may be out of date.
    paths.sort_by_key(|(_, path)| unzip::is_zip(path));
    for (_, path) in paths {
        let Some(entry) = entry_at(&path, &mut warnings) else { continue };
        match found.iter_mut().find(|earlier| earlier.name == entry.name) {
            None => found.push(entry),
            Some(ContestProblem { path: Ok(earlier), .. })
                if earlier.is_dir() && !path.is_dir() =>
            {
                let (path, earlier) = (path.display(), earlier.display());
                warnings.push(format!("{path} is passed over, since {earlier} is that problem"));
            }
            Some(earlier) => {
                let why = format!("{} is a second package of that name", path.display());
                earlier.path = Err(Diagnostic::new(why));
            }
        }
    }
    found.sort_by(|a, b| a.name.cmp(&b.name));
    let list = folder.join(LIST);
    if list.exists() && !found.is_empty() {
        found = as_listed(found, &list, &mut warnings)?;
    }
    Ok(Contest { title: title(folder), entries: found, warnings })
}

/// Whatever looks like a problem is one, so that a broken package is not taken for other files.
fn entry_at(path: &Path, warnings: &mut Vec<String>) -> Option<ContestProblem> {
    let entry = |name: &str, path| ContestProblem {
        name: name.into(),
        path,
        label: None,
        time_limit: None,
    };
    let (name, within) = if unzip::is_zip(path) {
        let stem = path.file_stem()?.to_string_lossy();
        match unzip::list(path) {
            Ok(members) => without_top_folder(&stem, members),
            Err(why) => return Some(entry(&stem, Err(why))),
        }
    } else {
        (path.file_name()?.to_string_lossy().into_owned(), near_the_top(path))
    };
    let is_sign = |member: &String| {
        [MANIFEST, "domjudge-problem.ini"].contains(&&**member)
            || ["data/secret", "data/sample"].iter().any(|data| Path::new(member).starts_with(data))
    };
    if within.iter().any(is_sign) {
        return Some(entry(&name, Ok(path.to_owned())));
    }
    let holds_packages = within.iter().any(|member| Path::new(member).ends_with(MANIFEST));
    if holds_packages && !path.ends_with("problems") {
        warnings.push(format!("the packages within {} are left out", path.display()));
    }
    None
}

/// The paths in a folder, two deep.
fn near_the_top(folder: &Path) -> Vec<String> {
    let mut paths = Vec::new();
    for (name, path) in entries(folder) {
        paths.extend(entries(&path).into_iter().map(|(inner, _)| format!("{name}/{inner}")));
        paths.push(name);
    }
    paths
}

/// The name that a zip's package has, and its paths.
fn without_top_folder(stem: &str, mut members: Vec<String>) -> (String, Vec<String>) {
    members.retain(|member| !member.split('/').next().is_some_and(is_hidden_or_litter));
    let nested = Vec::from_iter(members.iter().filter_map(|member| member.split_once('/')));
    let top = nested.first().map(|(top, _)| *top).filter(|top| {
        *top != "data"
            && nested.iter().all(|(other, _)| other == top)
            && !members.iter().any(|member| member == MANIFEST)
    });
    match top {
        Some(top) => (top.to_owned(), nested.iter().map(|(_, rest)| (*rest).to_owned()).collect()),
        None => (stem.to_owned(), members),
    }
}

/// The list decides which problems there are, and their order.
fn as_listed(
    mut found: Vec<ContestProblem>,
    list: &Path,
    warnings: &mut Vec<String>,
) -> Result<Vec<ContestProblem>, Diagnostic> {
    let items: Option<Vec<Listed>> = serde_saphyr::from_str(&Document::read(list)?.text)
        .map_err(|error| Diagnostic::io("read", list, error))?;
    let Some(items) = items.filter(|items| !items.is_empty()) else { return Ok(found) };
    let mut listed: Vec<ContestProblem> = Vec::new();
    for Listed { id, label, time_limit } in items {
        let mistake = |what| Diagnostic::new(format!("{} lists `{id}`{what}", list.display()));
        if listed.iter().any(|earlier| earlier.name == id) {
            return Err(mistake(" twice"));
        }
        if time_limit.is_some_and(|seconds| !(1e-3..1e9).contains(&seconds)) {
            return Err(mistake(" with a `time_limit` that is not a number of seconds above 0"));
        }
        let path = match found.iter().position(|entry| entry.name == id) {
            Some(at) => found.remove(at).path,
            None => Err(mistake(", and no package has that name")),
        };
        let time_limit = time_limit.map(|seconds| Millis((seconds * 1000.0).round() as u64));
        listed.push(ContestProblem { name: id, path, label, time_limit });
    }
    if !found.is_empty() {
        let names = text::list(found.iter().map(|entry| &entry.name));
        warnings.push(format!("left out, since {} does not list them: {names}", list.display()));
    }
    Ok(listed)
}

/// It is only a heading, so a `contest.yaml` that cannot be read stops nothing.
fn title(folder: &Path) -> Option<String> {
    let document = Document::read(&folder.join("contest.yaml")).ok()?;
    let keys: Value = serde_saphyr::from_str(&document.text).ok()?;
    ["formal_name", "name", "title"].iter().find_map(|key| keys[key].as_str()).map(str::to_owned)
}
