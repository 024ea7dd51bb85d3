//! Tells a project's work from the tests, notes and other exercises that lie beside it.

use std::collections::HashSet;

use super::root::Placed;
use crate::files::{base_name, is_header, stem_and_extension};
use crate::intake::candidate::Candidate;
use crate::intake::names::{self, Likeness};
use crate::settings::{FileGlob, Language, Languages};
use crate::syntax::{self, Outline};
use crate::toolchain::{ProjectTree, Sources};

/// The paths of the student's files that are required, that the commands and build files name, or
/// that any of those or of the staff's sources uses.
pub fn of(sources: &Sources, tree: &ProjectTree, languages: &Languages) -> Vec<String> {
    let all = sources.files.iter().chain(sources.provided());
    let files: Vec<Candidate> = all.map(|file| Candidate::new(file, languages)).collect();
    let own = sources.files.len();

    let (mut pending, mut left): (Vec<usize>, Vec<usize>) = (0..files.len())
        .partition(|&at| at == 0 || at >= own || is_asked_for(&files[at].file.path, sources, tree));
    let is_code = |&at: &usize| files[at].is_source() || is_header(&files[at].file.path);
    left.retain(is_code);
    let mut work = pending.clone();
    let (imported, used, defined) = Default::default();
    let mut needs = References { language: &sources.language, imported, used, defined };
    while !pending.is_empty() && !left.is_empty() {
        pending.drain(..).filter(is_code).for_each(|at| needs.add(&files[at]));
        pending.extend(left.extract_if(.., |at| needs.is_met_by(&files[*at])));
        work.extend(&pending);
    }
    work.into_iter().filter(|&at| at < own).map(|at| files[at].file.path.clone()).collect()
}

fn is_asked_for(path: &String, sources: &Sources, tree: &ProjectTree) -> bool {
    let project = &tree.settings;
    project.required.contains(path)
        || project.is_build_file(path)
        || project.all_commands().flatten().any(|word| word.trim_start_matches("./") == path)
        || !sources.plan.is_by_commands() && tree.linked.first() == Some(path)
}

/// What the work so far refers to, and the functions that it has itself.
struct References<'l> {
    language: &'l Language,
    imported: HashSet<String>,
    used: HashSet<String>,
    defined: HashSet<String>,
}

impl References<'_> {
    fn add(&mut self, file: &Candidate) {
        let outline = Outline::of(self.language, &file.text);
        let by_path = outline.file_names.iter().filter(|name| name.contains('.'));
        self.imported
            .extend(outline.imported.iter().chain(by_path).map(|name| name.to_lowercase()));
        self.used.extend(outline.identifiers);
        self.defined.extend(syntax::function_names(self.language, &file.text));
        self.defined.extend(outline.classes);
    }

    fn is_met_by(&self, file: &Candidate) -> bool {
        let path = &file.file.path;
        let is_linked = self.language.build_uses("{sources}") && !is_header(path);
        let name = match file.stem() {
            _ if is_header(path) => base_name(path),
            "__init__" | "mod" | "index" => path.rsplit('/').nth(1).unwrap_or_default(),
            stem => stem,
        };
        if self.imported.contains(&base_name(path).to_lowercase())
            || !is_linked && self.imported.contains(&name.to_lowercase())
        {
            return true;
        }
        if !is_linked {
            return false;
        }
        // A linker finds a function in any file, and Java a class.
        let mut offered = file.outline().classes.clone();
        if offered.is_empty() {
            offered = syntax::function_names(self.language, &file.text);
        }
        offered.iter().any(|name| self.used.contains(name) && !self.defined.contains(name))
    }
}

/// Other versions of required files, such as `stack_final.c`, that the student may have meant.
pub fn rivals(placed: &[Placed], files: &[Candidate], tree: &ProjectTree) -> Vec<String> {
    let required = || placed.iter().filter(|one| tree.settings.required.contains(&one.path));
    let others =
        placed.iter().filter(|one| !tree.work.contains(&one.path) && !files[one.at].is_sideline());
    let versions = others.filter(|other| {
        files[other.at].is_source() && required().any(|one| is_version_of(other, one, files))
    });
    versions.map(|one| files[one.at].handed_in_as.to_owned()).collect()
}

fn is_version_of(other: &Placed, required: &Placed, files: &[Candidate]) -> bool {
    let Ok(glob) = FileGlob::new(&globset::escape(base_name(&required.path))) else { return false };
    stem_and_extension(&other.path).1 == stem_and_extension(&required.path).1
        && matches!(names::likeness(&glob, &other.path), Likeness::Near | Likeness::Same)
        && files[other.at].text != files[required.at].text
        && has_functions_of(&files[other.at], &files[required.at])
}

/// Whether a file defines at least half of the functions that another does, `main` aside.
fn has_functions_of(file: &Candidate, other: &Candidate) -> bool {
    let Some(language) = other.language else { return true };
    let own = syntax::function_names(language, &file.text);
    let mut wanted = syntax::function_names(language, &other.text);
    wanted.retain(|name| name != "main");
    2 * wanted.iter().filter(|name| own.contains(name)).count() >= wanted.len()
}
