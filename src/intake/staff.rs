//! The instructor's programs, and the instructor's files laid over a student's.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::companions;
use super::select::{Seen, narrow};
use super::submission::file_name;
use crate::config::known::Solution;
use crate::config::package;
use crate::diagnostic::folder_around;
use crate::settings::{Files, Language, Languages, Pattern, Rules};
use crate::sources::{File, Sources, folder_of, stem_and_extension};
use crate::text;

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
            Ok(Sources { language: scripted(), files })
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
    let files = crate::settings::files_in(path)
        .ok()
        .filter(|files| !files.is_empty())
        .ok_or("is empty, or cannot be read")?;
    Ok(files.into_iter().map(|(path, bytes)| File { path, bytes }).collect())
}

fn among(
    files: Vec<File>,
    main: Main,
    stated: Option<&Arc<Language>>,
    languages: &Languages,
) -> Result<Sources, String> {
    let seen: Vec<Seen> = files.iter().map(|file| Seen::new(file, languages)).collect();
    let sources: Vec<usize> = (0..seen.len()).filter(|&at| seen[at].language.is_some()).collect();
    let find =
        |is_main: &dyn Fn(&Seen) -> bool| sources.iter().copied().find(|&at| is_main(&seen[at]));
    let is_folder = !matches!(main, Main::Alone);
    let main = match main {
        Main::Alone => Some(0),
        Main::Named(entry) => {
            let by_path = seen.iter().position(|one| one.file.path == entry);
            let as_path = entry.replace('.', "/");
            let in_package =
                find(&|one| Path::new(&one.file.path).with_extension("").ends_with(&as_path));
            let found = by_path
                .or(in_package)
                .or(find(&|one| entry.rsplit('.').next() == Some(one.stem())));
            Some(found.ok_or_else(|| format!("has no file for the entry point {entry}"))?)
        }
        Main::Unnamed => match find(&|one| text::squash(one.stem()) == "main") {
            None => narrow(&seen, sources).map_err(|why| format!("is a folder, and {why}"))?,
            named_main => named_main,
        },
    };
    let found = main.and_then(|main| Some((main, stated.or(seen[main].language)?)));
    let (main, language) = found.ok_or("is in no language that is set up")?;
    let chosen = match is_folder {
        true => [main].into_iter().chain((0..seen.len()).filter(|&at| at != main)).collect(),
        // Its neighbours are the instructor's other programs, so a passing mention is not enough.
        // Java alone uses a neighbour without importing it.
        false if language.rules == Some(Rules::Java) => {
            companions::of(&seen, main, language, |_| false, text::mentions)
        }
        false => companions::of(&seen, main, language, |_| false, companions::imports),
    };
    Ok(Sources {
        language: language.clone(),
        files: chosen.iter().map(|&at| seen[at].file.clone()).collect(),
    })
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
    let read = |path: &Path| {
        fs::read(path).map(|bytes| File { path: file_name(path), bytes: bytes.into() })
    };
    let main = read(path).map_err(|error| format!("cannot be read: {error}"))?;
    let Some(language) = languages.of(stem_and_extension(&main.path).1, &main.bytes) else {
        return Ok(vec![main]);
    };
    let folder = folder_around(path);
    let is_neighbour = |other: &std::path::PathBuf| {
        let name = file_name(other);
        let same_kind = stem_and_extension(&name).1 == stem_and_extension(&main.path).1;
        name != main.path && (same_kind || companions::is_support(language, &name))
    };
    let mut beside: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|e| e.path()).collect();
    beside.sort();
    let mut files = vec![main.clone()];
    files.extend(
        beside.iter().filter(|other| is_neighbour(other)).filter_map(|other| read(other).ok()),
    );
    let source = text::read(&main.bytes);
    for package in beside
        .iter()
        .filter(|other| other.is_dir() && companions::imports(&source, &file_name(other)))
    {
        let within =
            |file: File| File { path: format!("{}/{}", file_name(package), file.path), ..file };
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
    pub fn including(mut self, include: &BTreeMap<String, Files>) -> Sources {
        let home = folder_of(&self.files[0].path).to_owned();
        for (name, bytes) in include
            .get(&self.language.id)
            .or(include.get("default"))
            .iter()
            .flat_map(|files| &files.0)
        {
            let (file, (stem, extension)) = (
                File { path: format!("{home}{name}"), bytes: bytes.clone() },
                stem_and_extension(name),
            );
            let is_source = crate::settings::items(&self.language.extensions)
                .iter()
                .any(|known| known == extension);
            let has_main = self.language.build_uses("{sources}")
                && Pattern::finds(&self.language.entry, &text::read(bytes));
            let is_main = is_source && (has_main || text::squash(stem) == "main")
                || file.path == self.files[0].path;
            self.files.retain(|own| own.path != file.path);
            self.files.insert(if is_main { 0 } else { self.files.len() }, file);
        }
        self
    }
}
