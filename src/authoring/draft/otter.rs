//! Drafts an assignment from otter's master notebook, or from its autograder's zip.

use std::fs;
use std::path::{Path, PathBuf};

use regex::regex;
use toml::Value;

use super::frame::{Draft, Inferred, SAMPLE_CLASS, SAMPLE_STUDENT};
use super::vocabulary::plain_name;
use crate::basics::{Diagnostic, folder_around, text};
use crate::files::{File, file_name, read_file, stem_and_extension};
use crate::settings::Sheet;
use crate::suites::otter::{self, Autograder};

/// `source` is one of the two, or the folder that it is in. None if it is not otter's.
pub fn draft(source: &Path) -> Result<Option<Draft>, Diagnostic> {
    let folder = if source.is_dir() { source } else { folder_around(source) };
    if source.join(crate::config::FILE_NAME).exists() {
        return Ok(None);
    }
    let beside = notebooks_and_zips(folder);
    let is_meant = |file: &&File| source.is_dir() || file.path == file_name(source);
    let is_zip = |file: &&File| matches!(otter::members_of_autograder(file), Ok(Some(_)));
    let solved = Vec::from_iter(beside.iter().filter(|file| otter::is_solved(file)));
    let mut found = Vec::from_iter(beside.iter().filter(is_meant).filter(is_zip));
    if found.is_empty() {
        found.extend(solved.iter().copied().filter(is_meant));
    }
    match found[..] {
        [] => Ok(None),
        [zip] if zip.extension() == "zip" => {
            of(zip, solved.first().copied().filter(|_| solved.len() == 1), folder).map(Some)
        }
        [notebook] => of(notebook, Some(notebook), folder).map(Some),
        _ => {
            let names = text::list(found.iter().map(|file| &file.path));
            let error = format!("{} has several assignments: {names}", source.display());
            Err(Diagnostic::new(error).help("draft each by itself, from its file"))
        }
    }
}

/// The `requirements.txt` beside a notebook, and those that it imports of the packages that otter adds.
fn requirements(notebook: &File, folder: &Path) -> Option<String> {
    let stated = read_file(&folder.join("requirements.txt")).unwrap_or_default();
    let mut lines = Vec::from_iter(text::read(&stated).lines().map(str::to_owned));
    let cells = notebook.text();
    let usual = regex!(
        r"(?:import|from) (numpy|pandas|matplotlib|scipy|seaborn|sklearn|sympy|datascience)\b"
    );
    for found in usual.captures_iter(&cells) {
        let package = found[1].replace("sklearn", "scikit-learn");
        if !lines.iter().any(|line| line.starts_with(&package)) {
            lines.push(package);
        }
    }
    (!lines.is_empty()).then(|| lines.join("\n") + "\n")
}

fn notebooks_and_zips(folder: &Path) -> Vec<File> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|it| it == "ipynb" || it == "zip"));
    paths.sort();
    paths.iter().filter_map(|it| Some(File::new(file_name(it), read_file(it).ok()?))).collect()
}

fn of(tests: &File, solved: Option<&File>, folder: &Path) -> Result<Draft, Diagnostic> {
    let autograder =
        Autograder::read(std::slice::from_ref(tests), folder).map_err(Diagnostic::new)?;
    let stem = stem_and_extension(&solved.unwrap_or(tests).path).0;
    let stem = stem.split("-autograder").next().unwrap_or(stem);
    let name = Some(plain_name(stem)).filter(|it| !it.is_empty()).unwrap_or("problem".to_owned());
    let mut draft = Draft { has_solution: solved.is_some(), ..Draft::titled(stem) };
    for file in autograder.read_beside.iter().chain([tests]).chain(solved) {
        if file.path.contains("../") {
            let error = format!("{} uses {}, which lies outside its folder", tests.path, file.path);
            return Err(
                Diagnostic::new(error).help("copy it there, or draft from the autograder's zip")
            );
        }
        draft.files.insert(format!("otter/{}", file.path), file.bytes.clone());
    }

    let mut lines = vec![("Students hand in", "a notebook or a script".to_owned())];
    draft.config += &format!("\n[problems.{name}]\n");
    if let Some(File { path, bytes }) = solved {
        draft.config +=
            &format!("reference = {}    # your solution\n", Value::from(format!("otter/{path}")));
        draft.files.insert(format!("{SAMPLE_CLASS}/{SAMPLE_STUDENT}/{path}"), bytes.clone());
    } else {
        lines.push(("Solution", "none, so the tests are untried".to_owned()));
        draft.cautions.push(
            "Name your solved notebook as the `reference`. Until then, each test runs at the student's own check cell.".to_owned(),
        );
    }
    let points = (autograder.points().map_err(Diagnostic::new)? * 1e6).round() / 1e6;
    let path = Value::from(format!("otter/{}", tests.path));
    draft.config += &format!("\n[[problems.{name}.groups]]\nname = \"tests\"\n");
    draft.config += &format!("points = {points}    # shared as the tests' own points are\n");
    draft.config += &format!("suite = {{ framework = \"otter\", files = [{path}] }}\n");

    for sheet in Sheet::all_in(&autograder.into_files().map_err(Diagnostic::new)?) {
        let hidden = sheet.tests().filter(|one| one.open.is_none()).count();
        let cases = text::count(sheet.tests().count(), "case");
        lines.push(("Tests", format!("{cases} for {points} points, {hidden} of them hidden")));
        for cell in &sheet.cells {
            let Some(points) = cell.marks else { continue };
            let check = plain_name(&cell.name);
            draft.config +=
                &format!("\n[[problems.{name}.checks]]\nname = \"{check}\"\npoints = {points}\n");
            draft.config += &format!("marks = \"marks/{name}-{check}.csv\"\n");
            lines.push(("Marked by hand", format!("{}, for {points}", cell.name)));
        }
    }
    if let Some(packages) = solved.and_then(|notebook| requirements(notebook, folder)) {
        draft.may_need_fetch = true;
        lines.push(("Packages", "those in otter/requirements.txt".to_owned()));
        draft.files.insert("otter/requirements.txt".to_owned(), packages.into_bytes().into());
    }
    draft.problems.push(Inferred { problem: name, lines });
    Ok(draft)
}
