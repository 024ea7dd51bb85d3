//! Drafts an assignment from nbgrader's source notebooks, with a problem for each.

use std::fs;
use std::path::{Path, PathBuf};

use toml::Value;

use super::frame::{Draft, Inferred, SAMPLE_CLASS, SAMPLE_STUDENT};
use crate::basics::{Diagnostic, Points, folder_around, text};
use crate::config::nbgrader;
use crate::files::{File, file_name, read_file, stem_and_extension};
use crate::settings::Sheet;
use crate::syntax::notebook;

/// `source` is a notebook, its folder, or a course with one assignment. None if it is not nbgrader's.
pub fn draft(source: &Path, target: &Path) -> Result<Option<Draft>, Diagnostic> {
    let Ok(source) = fs::canonicalize(source) else { return Ok(None) };
    let Some(folder) = folder_of_assignment(&source)? else { return Ok(None) };
    let mut notebooks = sources_in(&folder);
    notebooks.retain(|file| source.is_dir() || file.path == file_name(&source));
    let Some(first) = notebooks.first() else { return Ok(None) };
    let is_in_a_course = folder.ancestors().take(2).any(|place| file_name(place) == "source");
    let is_target = fs::canonicalize(target).is_ok_and(|target| target.starts_with(&folder));
    let is_shared = is_target || !source.is_dir() && !is_in_a_course;
    let name = if is_shared || file_name(&folder) == "source" {
        stem_and_extension(&first.path).0.to_owned()
    } else {
        file_name(&folder)
    };
    let is_in_place = fs::canonicalize(target.join("source")).is_ok_and(|it| it == folder);
    let place = if is_in_place { "source".to_owned() } else { format!("source/{name}") };

    let mut draft = Draft { has_solution: true, ..Draft::titled(&name) };
    let support = nbgrader::support(&folder, &Vec::from_iter(&notebooks), is_shared)?;
    for file in notebooks.iter().chain(&support) {
        draft.files.insert(format!("{place}/{}", file.path), file.bytes.clone());
    }
    draft.files.extend(nbgrader::config_around(&folder).map(|file| (file.path, file.bytes)));
    for file in &notebooks {
        let sheet = nbgrader::sheet_of(file, &folder).map_err(Diagnostic::new)?;
        add_problem(&mut draft, &sheet, &format!("{place}/{}", file.path), &support);
        let sample = format!("{SAMPLE_CLASS}/{SAMPLE_STUDENT}/{}", file.path);
        draft.files.insert(sample, file.bytes.clone());
    }
    Ok(Some(draft))
}

fn paths_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.path()));
    paths.retain(|path| !file_name(path).starts_with('.'));
    paths.sort();
    paths
}

fn sources_in(folder: &Path) -> Vec<File> {
    let notebooks = paths_in(folder).into_iter().filter(|path| notebook::is_one(&file_name(path)));
    let files = notebooks.filter_map(|it| Some(File::new(file_name(&it), read_file(&it).ok()?)));
    files.filter(nbgrader::is_source).collect()
}

fn folder_of_assignment(source: &Path) -> Result<Option<PathBuf>, Diagnostic> {
    if !source.is_dir() {
        return Ok(notebook::is_one(&file_name(source)).then(|| folder_around(source).to_owned()));
    }
    if source.join(crate::config::FILE_NAME).exists() {
        return Ok(None);
    }
    let top = Some(source.join("source")).filter(|it| it.is_dir()).unwrap_or(source.to_owned());
    if !sources_in(&top).is_empty() {
        return Ok(Some(top));
    }
    let mut folders = if file_name(&top) == "source" { paths_in(&top) } else { Vec::new() };
    folders.retain(|folder| !sources_in(folder).is_empty());
    if folders.len() > 1 {
        let names = text::list(folders.iter().map(|folder| file_name(folder)));
        let error = Diagnostic::new(format!("{} has several assignments: {names}", top.display()));
        return Err(error.help(format!("draft each by itself, as from {}", folders[0].display())));
    }
    Ok(folders.pop())
}

fn add_problem(draft: &mut Draft, sheet: &Sheet, path: &str, support: &[File]) {
    let stem = stem_and_extension(&sheet.notebook).0;
    let name = stem.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
    let mut lines = vec![("Students hand in", sheet.notebook.clone())];
    let mut config = format!("\n[problems.{name}]\n");
    let weights = sheet.tests().filter_map(|one| Points::decimal(one.test.weight?));
    let points: Points = weights.sum();
    let has_marks = sheet.cells.iter().any(|cell| cell.marks.is_some());
    if points.is_zero() && has_marks {
        config += &format!("files = [{}]\n", Value::from(globset::escape(&sheet.notebook)));
    } else {
        let path = Value::from(path);
        config += &format!("\n[[problems.{name}.groups]]\nname = \"tests\"\n");
        if points.is_zero() {
            draft.cautions.push(format!(
                "No cell of {} has points, so its tests count alike.",
                sheet.notebook
            ));
            config += "weights = { \"*\" = 1 }\n";
        } else {
            config += &format!(
                "points = {}    # shared as the test cells' own points are\n",
                points.as_f64()
            );
        }
        config += &format!("suite = {{ framework = \"nbgrader\", files = [{path}] }}\n");
        let hidden = sheet.tests().filter(|one| one.open.as_ref() != Some(&one.whole)).count();
        let points = points.as_f64();
        let cells = text::count(sheet.tests().count(), "cell");
        lines.push(("Tests", format!("{cells} for {points} points, {hidden} with hidden lines")));
    }
    for cell in &sheet.cells {
        let Some(points) = cell.marks else { continue };
        let (check, file) = (Value::from(&*cell.name), format!("marks/{name}-{}.csv", cell.name));
        config += &format!("\n[[problems.{name}.checks]]\nname = {check}\npoints = {points}\n");
        config += &format!("marks = {}\n", Value::from(file));
        lines.push(("Marked by hand", format!("{}, for {points}", cell.name)));
    }
    if !support.is_empty() {
        let paths = text::shorten(&text::list(support.iter().map(|file| &file.path)), 300);
        lines.push(("You provide", format!("{paths}, which students can read")));
    }
    if !has_marks && sheet.tests().next().is_none() {
        draft.unused.push(format!("{} (it has no points)", sheet.notebook));
    } else {
        draft.config += &config;
        draft.problems.push(Inferred { problem: name, lines });
    }
}
