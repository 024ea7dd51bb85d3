//! Reads a template repository, with the hidden folder that holds its tests.

use std::fs;
use std::path::Path;

use regex::regex;
use walkdir::WalkDir;

use super::{autograding, workflow};
use crate::authoring::draft::material::{self, Material};
use crate::authoring::draft::vocabulary as words;
use crate::basics::Diagnostic;
use crate::files::archive::{self, Allowance, Member};
use crate::files::{File, read_file};

const FOLDER: &str = ".github/";
const LARGEST_HIDDEN_FILE: u64 = 8 << 20;
const MOST_HIDDEN_FILES: usize = 2000;

pub struct Repository {
    pub name: String,
    /// As students get them, from its root.
    pub files: Vec<File>,
    /// The staff's solution, at the paths that students' files have.
    pub solution: Vec<File>,
    pub unreadable: Vec<String>,
}

impl Repository {
    /// None unless it has Classroom's tests. `source` may also be the file that holds those.
    pub fn read(source: &Path, target: &Path) -> Result<Option<Repository>, Diagnostic> {
        let Ok(source) = fs::canonicalize(source) else { return Ok(None) };
        let around = source.ancestors().take(3).find(|folder| folder.ends_with(".github"));
        let source = around.and_then(Path::parent).unwrap_or(&source);
        let hidden = hidden_files(source);
        let Some(root) = root_among(&hidden)? else { return Ok(None) };
        let Material { name, prefix, files, unreadable, .. } = material::read(source, target)?;
        let visible = files.iter().map(|file| file.at(format!("{prefix}{}", file.path)));
        let from_root = |file: File| Some(file.at(file.path.strip_prefix(&root)?));
        let files = visible.chain(hidden).filter_map(from_root).collect();
        Ok(Some(Repository { name, files, solution: Vec::new(), unreadable }))
    }

    /// Moves out a folder `solution`, and `sum_solution.py` beside `sum.py`. What the tests name stays.
    pub fn set_solution_apart(&mut self, is_named: impl Fn(&str) -> bool) {
        let paths = Vec::from_iter(self.files.iter().map(|file| file.path.clone()));
        for file in std::mem::take(&mut self.files) {
            let (top, rest) = file.path.split_once('/').unwrap_or_default();
            let in_folder =
                regex!("(?i)^(solutions?|soln|reference)$").is_match(top) && !is_named(top);
            let renamed = words::without_affix(&file.path, words::SOLUTION).filter(|path| {
                paths.contains(path) && !path.contains("test") && !is_named(&file.path)
            });
            match in_folder.then(|| rest.to_owned()).or(renamed) {
                Some(path) => self.solution.push(file.at(path)),
                None => self.files.push(file),
            }
        }
        // The folder may be a copy of the whole repository, tests and all.
        self.solution.retain(|file| !self.files.contains(file));
    }
}

/// The path, with its slash, of the folder whose `.github` has tests.
fn root_among(hidden: &[File]) -> Result<Option<String>, Diagnostic> {
    let mut roots = Vec::new();
    for file in hidden {
        let (root, path) = file.path.split_at(file.path.find(FOLDER).unwrap_or_default());
        if path == autograding::FILE || workflow::is_one_that_grades(&file.at(path)) {
            roots.push(root.to_owned());
        }
    }
    roots.sort();
    roots.dedup();
    if roots.len() > 1 && !roots[0].is_empty() {
        let error = format!("both {} and {} are repositories with tests", roots[0], roots[1]);
        return Err(Diagnostic::new(error).help("draft from the staff's template alone"));
    }
    Ok(roots.into_iter().next())
}

/// Those of a `.github` at the top, or in a folder there.
fn hidden_files(source: &Path) -> Vec<File> {
    let is_wanted = |path: &str| regex!(r"^([^/]+/)?\.github/.").is_match(path);
    if source.is_file() {
        let Ok(bytes) = read_file(source) else { return Vec::new() };
        let wanted =
            |member: &Member| is_wanted(&member.path) && member.size <= LARGEST_HIDDEN_FILE;
        let mut allowance = Allowance::STUDENT;
        let members = archive::unpack(&bytes, &mut allowance, wanted).unwrap_or_default();
        return members
            .into_iter()
            .filter_map(|(member, bytes)| Some(File::new(member.path, bytes?)))
            .collect();
    }
    let path_of = |entry: &walkdir::DirEntry| {
        entry
            .path()
            .strip_prefix(source)
            .unwrap_or(entry.path())
            .to_string_lossy()
            .replace('\\', "/")
    };
    let leads_there = |entry: &walkdir::DirEntry| {
        entry.depth() < 2 || is_wanted(&format!("{}/.", path_of(entry)))
    };
    let walk =
        WalkDir::new(source).sort_by_file_name().into_iter().filter_entry(leads_there).flatten();
    let is_small = |entry: &walkdir::DirEntry| {
        entry.metadata().is_ok_and(|it| it.is_file() && it.len() <= LARGEST_HIDDEN_FILE)
    };
    let found =
        walk.filter(|entry| is_wanted(&path_of(entry)) && is_small(entry)).take(MOST_HIDDEN_FILES);
    found
        .filter_map(|entry| Some(File::new(path_of(&entry), read_file(entry.path()).ok()?)))
        .collect()
}
