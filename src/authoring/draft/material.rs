//! Reads the instructor's files, and divides them into problems.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::vocabulary::{self as words, has_word};
use super::{cases, makefile, tooling};
use crate::basics::Diagnostic;
use crate::files::{
    File, archive, base_name, is_hidden_or_litter, is_machine_code, stem_and_extension,
};
use crate::intake::{Candidate, Submission};
use crate::settings::Languages;

#[derive(Default)]
pub struct Material {
    pub name: String,
    /// It is one of several problems, so its name is settled.
    pub is_one_of_several: bool,
    /// What was taken off the front of each path.
    pub prefix: String,
    pub files: Vec<File>,
    /// Each with the reason.
    pub unreadable: Vec<String>,
}

pub fn read(source: &Path, target: &Path) -> Result<Material, Diagnostic> {
    let root = fs::canonicalize(source).map_err(|error| Diagnostic::io("read", source, error))?;
    for config in [crate::config::FILE_NAME, "problem.yaml"] {
        if root.join(config).exists() {
            let error = format!("{} is an assignment already: it has a {config}", source.display());
            let advice = format!("grade with `--config {}`", source.display());
            return Err(Diagnostic::new(error).help(advice));
        }
    }
    let inner = fs::read_dir(&root).into_iter().flatten().flatten();
    let passed_over = inner.filter(|entry| is_passed_over(&entry.file_name().to_string_lossy()));
    let mut left_out: Vec<PathBuf> = vec![root.clone(), target.to_owned()];
    left_out
        .extend(passed_over.map(|entry| entry.path()).filter(|path| is_folder_or_archive(path)));
    let read = Submission::read(source, &left_out);

    let mut files = [read.files, read.attachments].concat();
    files.retain(|file| {
        let is_hidden = is_hidden_or_litter(base_name(&file.path));
        (!is_hidden || tooling::is_of_node(&file.path)) && !is_machine_code(&file.bytes)
    });
    // An archive's content is among the files already.
    files.retain(|file| archive::stem(&file.path).is_none());
    let name = root.file_name().unwrap_or_default().to_string_lossy();
    let unreadable = read.damaged.iter().map(|one| format!("{} ({})", one.path, one.reason));
    let mut material = Material {
        name: if root.is_dir() { &name } else { stem_and_extension(&name).0 }.to_owned(),
        files,
        unreadable: unreadable.collect(),
        ..Material::default()
    };
    while let Some(wrapper) = material.only_folder() {
        material =
            Material { unreadable: material.unreadable.clone(), ..material.within(&wrapper) };
    }
    Ok(material)
}

/// Students' work, and Gradescope's copy of everything.
fn is_passed_over(name: &str) -> bool {
    has_word(name, words::CLASS) || name == "autograder.zip"
}

fn is_folder_or_archive(path: &Path) -> bool {
    path.is_dir() || archive::stem(&path.to_string_lossy()).is_some()
}

/// Whether a folder's name says what part of a problem it holds.
fn has_a_role(folder: &str) -> bool {
    let lists = [words::SOLUTION, words::HANDOUT, words::VISIBLE, words::HIDDEN, words::TESTS];
    lists.iter().any(|list| has_word(folder, list))
        || words::CODE.contains(&folder)
        || cases::has_a_role(folder)
}

impl Material {
    fn top_folders(&self) -> BTreeSet<&str> {
        self.files.iter().filter_map(|file| words::folders(&file.path).next()).collect()
    }

    /// The folder that holds everything and says nothing.
    fn only_folder(&self) -> Option<String> {
        let folder = self.top_folders().pop_first()?;
        let holds_all =
            self.files.iter().all(|file| words::folders(&file.path).next() == Some(folder));
        let is_archive = archive::stem(folder).is_some();
        (holds_all && (is_archive || !has_a_role(folder))).then(|| folder.to_owned())
    }

    fn within(&self, folder: &str) -> Material {
        let inside = |file: &File| {
            let path = file.path.strip_prefix(folder)?.strip_prefix('/')?.to_owned();
            Some(file.at(path))
        };
        Material {
            name: archive::stem(folder).unwrap_or(folder).to_owned(),
            prefix: format!("{}{folder}/", self.prefix),
            files: self.files.iter().filter_map(inside).collect(),
            ..Material::default()
        }
    }

    fn has_code(&self, languages: &Languages) -> bool {
        let sources = self.files.iter().map(|file| Candidate::new(file, languages));
        sources.into_iter().any(|source| source.language.is_some() && !source.is_sideline())
    }

    fn has_something_to_run(&self) -> bool {
        let paths = || self.files.iter().map(|file| file.path.as_str());
        paths().any(|path| cases::has_a_role(path) || has_word(path, words::TESTS))
            || paths().any(makefile::is_one)
    }

    /// Each subfolder is a problem, if several have both code and cases and no code lies outside
    /// them. Also returns the paths that are then in no problem.
    pub fn split(self, languages: &Languages) -> (Vec<Material>, Vec<String>) {
        let folders = self.top_folders().into_iter().filter(|folder| !has_a_role(folder));
        let problems: Vec<Material> = folders
            .map(|folder| Material { is_one_of_several: true, ..self.within(folder) })
            .filter(|inner| inner.has_code(languages) && inner.has_something_to_run())
            .collect();
        let mut rest = Material { files: self.files.clone(), ..Material::default() };
        let full_path = |file: &File| format!("{}{}", self.prefix, file.path);
        rest.files
            .retain(|file| !problems.iter().any(|one| full_path(file).starts_with(&one.prefix)));
        if problems.len() < 2 || rest.has_code(languages) {
            return (vec![self], Vec::new());
        }
        let loose = rest.files.iter().map(full_path).collect();
        (problems, loose)
    }
}
