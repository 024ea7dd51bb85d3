//! The instructor's programs, and the instructor's files laid over a student's.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::candidate::Candidate;
use super::chooser::Chooser;
use super::companions::{self, Evidence, Support};
use super::project;
use crate::basics::{folder_around, text};
use crate::config::solutions::Solution;
use crate::config::{Assignment, Problem, package};
use crate::files::{File, file_name, files_in, folder_of, stem_and_extension};
use crate::settings::{Language, Languages, StaffProgram, items};
use crate::syntax::{self, Outline};
use crate::toolchain::{BuildPlan, Sources};

/// The sources of any program that a problem names.
pub fn sources_of(
    named: &StaffProgram,
    problem: &Problem,
    assignment: &Assignment,
) -> Result<Sources, String> {
    match (&named.laid_over, &named.project_of) {
        (Some(reference), _) => project::laid_over(&named.path, reference, problem, assignment),
        (None, Some(_)) => project::of_staff(&named.path, problem, assignment),
        (None, None) => program(&named.path, &assignment.languages),
    }
}

/// A file with the neighbours that it refers to, or a whole folder, which may bring its own `build`
/// and `run` scripts.
pub fn program(path: &Path, languages: &Languages) -> Result<Sources, String> {
    if !path.is_dir() {
        return among(neighbours(path, languages)?, Main::Alone, None, languages);
    }
    let mut files = whole(path)?;
    match files.iter().position(|file| file.path == "build" || file.path == "run") {
        Some(script) => {
            files.swap(0, script);
            Ok(Sources::new(scripted(), files))
        }
        None => among(files, Main::Unnamed, None, languages),
    }
}

/// A known solution: a file by itself, or a folder.
pub fn solution(known: &Solution, languages: &Languages) -> Result<Sources, String> {
    let set_up = |id| languages.get(id).ok_or_else(|| format!("the language {id} is not set up"));
    let language = known.language.as_deref().map(set_up).transpose()?;
    let files = whole(&known.path).map_err(|why| format!("it {why}"))?;
    let main = match &known.entry {
        _ if !known.path.is_dir() => Main::Alone,
        Some(entry) => Main::Named(entry),
        None => Main::Unnamed,
    };
    among(files, main, language, languages).map_err(|why| format!("it {why}"))
}

/// How the main file is told from the others.
#[derive(Clone, Copy)]
enum Main<'a> {
    /// It is the first, and the others are only its neighbours.
    Alone,
    /// In a folder, by its path or its class.
    Named(&'a str),
    /// In a folder, by what the files hold.
    Unnamed,
}

fn whole(path: &Path) -> Result<Vec<File>, String> {
    let files = files_in(path).ok().filter(|files| !files.is_empty());
    files.ok_or("is empty, or cannot be read".to_owned())
}

fn among(
    files: Vec<File>,
    main: Main,
    stated: Option<&Arc<Language>>,
    languages: &Languages,
) -> Result<Sources, String> {
    let files: Vec<Candidate> = files.iter().map(|file| Candidate::new(file, languages)).collect();
    let found = match main {
        Main::Alone => Some(0),
        Main::Named(entry) => Some(named_main(&files, entry)?),
        Main::Unnamed => unnamed_main(&files).map_err(|why| format!("is a folder, and {why}"))?,
    };
    let language = found.and_then(|at| stated.or(files[at].language));
    let (Some(first), Some(language)) = (found, language) else {
        return Err("is in no language that is set up".to_owned());
    };
    let chosen = if matches!(main, Main::Alone) {
        companions::of(&files, first, language, |_| false, evidence_among_staff(language))
    } else {
        [first].into_iter().chain((0..files.len()).filter(|&at| at != first)).collect()
    };
    let files = chosen.iter().map(|&at| files[at].file.clone()).collect();
    Ok(Sources::new(language.clone(), files))
}

/// A program's neighbours are the instructor's other programs, so a name in passing is not enough.
fn evidence_among_staff(language: &Language) -> Evidence {
    if syntax::uses_neighbours_without_import(language) {
        Evidence::AnyReference
    } else {
        Evidence::Import
    }
}

/// `entry` is a path, or a class with or without its package.
fn named_main(files: &[Candidate], entry: &str) -> Result<usize, String> {
    let as_path = entry.replace('.', "/");
    let is_in_package = |one: &Candidate| {
        one.language.is_some() && Path::new(&one.file.path).with_extension("").ends_with(&as_path)
    };
    let is_class =
        |one: &Candidate| one.language.is_some() && entry.rsplit('.').next() == Some(one.stem());
    let by_path = files.iter().position(|one| one.file.path == entry);
    let found =
        by_path.or(files.iter().position(is_in_package)).or(files.iter().position(is_class));
    found.ok_or_else(|| format!("has no file for the entry point {entry}"))
}

fn unnamed_main(files: &[Candidate]) -> Result<Option<usize>, String> {
    let sources: Vec<usize> = (0..files.len()).filter(|&at| files[at].language.is_some()).collect();
    let named = sources.iter().copied().find(|&at| files[at].is_named_main());
    let chooser = Chooser::new("the main file of a staff program", files, sources);
    chooser.prefer("it is named `main`", |at| named == Some(at)).settle()
}

/// Runs `build` if there is one, after which `run` is the program.
fn scripted() -> Arc<Language> {
    let words = |all: &[&str]| Some(all.iter().map(|word| (*word).to_owned()).collect());
    let build = r#"{ [ ! -e build ] || ./build; } && ls run && cp -RL . "$0""#;
    Arc::new(Language {
        id: "scripts".to_owned(),
        extensions: words(&[""]),
        build: words(&["sh", "-c", build, "{out}"]),
        run: words(&["sh", "-c", r#"exec "$0" "$@""#, "{out}/run"]),
        ..Language::default()
    })
}

/// A file, then the sources and headers of its language in the same folder, and the folders
/// there that it imports.
fn neighbours(path: &Path, languages: &Languages) -> Result<Vec<File>, String> {
    let read = |path: &Path| fs::read(path).map(|bytes| File::new(file_name(path), bytes));
    let main = read(path).map_err(|error| format!("cannot be read: {error}"))?;
    let Some(language) = languages.of(main.extension(), &main.bytes) else {
        return Ok(vec![main]);
    };
    let folder = folder_around(path);
    let support = Support::of(language);
    let is_neighbour = |other: &std::path::PathBuf| {
        let name = file_name(other);
        let same_kind = stem_and_extension(&name).1 == main.extension();
        name != main.path && (same_kind || support.has(&name))
    };
    let mut beside: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|e| e.path()).collect();
    beside.sort();
    let mut files = vec![main.clone()];
    files.extend(
        beside.iter().filter(|other| is_neighbour(other)).filter_map(|other| read(other).ok()),
    );
    let imported = Outline::of(language, &main.text()).imported;
    for package in
        beside.iter().filter(|other| other.is_dir() && imported.contains(&file_name(other)))
    {
        let within = |file: File| file.at(format!("{}/{}", file_name(package), file.path));
        files.extend(whole(package).unwrap_or_default().into_iter().map(within));
    }
    Ok(files)
}

impl Sources {
    pub fn with_constants(mut self, constants: &BTreeMap<String, String>) -> Sources {
        self.files
            .iter_mut()
            .for_each(|file| file.bytes = package::with_constants(&file.bytes, constants));
        self
    }

    /// With a package's included files, which win clashes. One that is a program becomes the main file.
    pub fn including(mut self, include: &BTreeMap<String, Vec<File>>) -> Sources {
        let home = folder_of(&self.files[0].path).to_owned();
        let Some(included) = include.get(&self.language.id).or(include.get("default")) else {
            return self;
        };
        self.plan = self.settings().map(BuildPlan::of).unwrap_or_default();
        for file in included {
            let file = file.at(format!("{home}{}", file.path));
            let is_main = file.path == self.files[0].path || takes_over(&self.language, &file);
            self.files.retain(|own| own.path != file.path);
            self.files.insert(if is_main { 0 } else { self.files.len() }, file);
        }
        self
    }
}

/// Whether an included file is a program, which is then run in place of the student's.
fn takes_over(language: &Language, file: &File) -> bool {
    let (stem, extension) = stem_and_extension(&file.path);
    let has_main = || {
        let can_tell = language.rules.is_some() || language.entry.is_some();
        can_tell && language.build_uses("{sources}") && syntax::is_program(language, &file.text())
    };
    items(&language.extensions).iter().any(|known| known == extension)
        && (text::squash(stem) == "main" || has_main())
}
