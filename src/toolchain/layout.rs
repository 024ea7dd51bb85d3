//! Lays sources out the way that their toolchain wants them: UTF-8, under names that it accepts,
//! and with a driver if there is one.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use crate::settings::{Language, items};
use crate::sources::{File, Sources, base_name, folder_of, stem_and_extension};
use crate::syntax::{self, Harness, Origin};
use crate::text;

/// Where a driver writes the function's result, within the case folder.
pub const RESULT_FILE: &str = "result";

/// What a harness is told about the student's source, beside the harness.
const HARNESS_DATA_FILE: &str = "judge_harness.json";

const HEADER_EXTENSIONS: &[&str] = &["h", "hpp", "hh", "hxx", "inc", "tpp"];

/// How a program is entered, other than through its own main file.
#[derive(Clone, Copy)]
pub struct DriverEntry<'a> {
    /// The driver's source.
    pub driver: &'a str,
    pub function: &'a str,
}

impl<'a> DriverEntry<'a> {
    /// The built-in driver that calls a function with JSON arguments, if the language has one.
    pub fn json(language: &Language, function: &'a str) -> Option<DriverEntry<'a>> {
        Some(DriverEntry { driver: syntax::harness(language)?.json_driver, function })
    }
}

#[derive(Debug, Default)]
pub struct Layout {
    /// All the files, by their paths in the case folder.
    pub files: Vec<(String, Arc<[u8]>)>,
    /// Those that a run gets: all for an interpreter, only the data for a compiled program.
    pub run_files: Vec<(String, Arc<[u8]>)>,
    pub cwd: String,
    /// These are relative to `cwd`.
    pub main: String,
    pub sources: Vec<String>,
    pub folders: Vec<String>,
    pub class: String,
    pub env: Vec<(String, String)>,
}

impl Layout {
    pub fn new(sources: &Sources, entry: Option<DriverEntry>) -> Layout {
        let mut draft = Draft::of(sources, entry.is_some());
        if let Some(entry) = entry {
            draft.add_driver(entry);
        }
        let language = &sources.language;
        let is_interpreted = language.run_uses("{main}") || language.run_uses("{sources}");
        let code = draft.units.iter().map(|unit| in_work(&unit.path, unit.text.as_bytes().into()));
        let data = draft.data.iter().map(|file| in_work(&file.path, file.bytes.clone()));
        let files: Vec<_> = data.clone().chain(code).collect();
        let folders: BTreeSet<String> =
            sources.files.iter().map(|file| draft.relative(folder_of(&file.path))).collect();
        Layout {
            run_files: if is_interpreted { files.clone() } else { data.collect() },
            files,
            cwd: format!("work/{}", draft.home).trim_end_matches('/').to_owned(),
            main: draft.relative(&draft.units[draft.main].path),
            sources: draft.compiled_paths(),
            folders: folders.into_iter().collect(),
            class: draft.units[draft.main].main_class(language),
            env: draft.env,
        }
    }
}

fn in_work(path: &str, bytes: Arc<[u8]>) -> (String, Arc<[u8]>) {
    (format!("work/{path}"), bytes)
}

/// The files of a layout, while a driver may still be added.
struct Draft<'a> {
    language: &'a Language,
    /// The folder of the student's main file, with its slash.
    home: &'a str,
    /// The student's main file is the first.
    units: Vec<Unit>,
    /// The index of the unit that is started.
    main: usize,
    /// Headers, and whatever else is not a source.
    data: Vec<File>,
    env: Vec<(String, String)>,
}

impl<'a> Draft<'a> {
    fn of(sources: &'a Sources, is_driven: bool) -> Draft<'a> {
        let language = &*sources.language;
        let main_path = &sources.files[0].path;
        let mut units = Vec::new();
        let mut data = Vec::new();
        for file in &sources.files {
            let extension = stem_and_extension(&file.path).1;
            let is_source = extension == stem_and_extension(main_path).1
                || items(&language.extensions)
                    .iter()
                    .any(|one| one.eq_ignore_ascii_case(extension));
            if is_source {
                units.push(Unit::new(language, file, is_driven && units.is_empty()));
            } else if HEADER_EXTENSIONS.contains(&extension) {
                data.push(File { path: file.path.clone(), bytes: text::clean(&file.bytes).into() });
            } else {
                data.push(file.clone());
            }
        }
        Draft { language, home: folder_of(main_path), units, main: 0, data, env: Vec::new() }
    }

    fn add_driver(&mut self, entry: DriverEntry) {
        let student = &self.units[0];
        let file = base_name(&student.path).to_owned();
        let driver = entry
            .driver
            .replace("{{file}}", &file)
            .replace("{{function}}", entry.function)
            .replace("{{class}}", &student.main_class(self.language));
        let harness = syntax::harness(self.language);
        let extension = harness.map_or(self.language.extension(), |harness| harness.extension);
        self.main = self.units.len();
        let path = format!("{}judge_driver.{extension}", self.home);
        self.units.push(Unit::new(
            self.language,
            &File { path, bytes: driver.as_bytes().into() },
            false,
        ));
        if let Some(harness) = harness {
            self.add_harness(harness, entry.function);
        }
        self.env = vec![
            ("JUDGE_FILE".to_owned(), file),
            ("JUDGE_FUNCTION".to_owned(), entry.function.to_owned()),
            ("JUDGE_RESULT".to_owned(), format!("{{case}}/{RESULT_FILE}")),
        ];
    }

    fn add_harness(&mut self, harness: &Harness, function: &str) {
        if let Some(data) = syntax::harness_data(self.language, &self.units[0].text, function) {
            let path = format!("{}{HARNESS_DATA_FILE}", self.home);
            self.data.retain(|file| file.path != path);
            self.data.push(File { path, bytes: data.into_bytes().into() });
        }
        for (name, text) in harness.files {
            let file = File { path: format!("{}{name}", self.home), bytes: text.as_bytes().into() };
            self.units.push(Unit::new(self.language, &file, false));
        }
    }

    /// The units that the compiler is given: all but those that another file includes.
    fn compiled_paths(&self) -> Vec<String> {
        let included = if self.units.len() > 1 { self.included_names() } else { HashSet::new() };
        let mut paths = Vec::new();
        for (at, unit) in self.units.iter().enumerate() {
            if at == self.main || !included.contains(base_name(&unit.path)) {
                paths.push(self.relative(&unit.path));
            }
        }
        paths
    }

    fn included_names(&self) -> HashSet<String> {
        let mut names = HashSet::new();
        for unit in &self.units {
            let included = syntax::included_sources(self.language, &unit.text);
            let others = included.iter().map(|path| base_name(path).to_owned());
            names.extend(others.filter(|name| name != base_name(&unit.path)));
        }
        names
    }

    /// A path as seen from `home`.
    fn relative(&self, path: &str) -> String {
        match path.strip_prefix(self.home) {
            Some(below) => format!("./{below}"),
            None => format!("{}{path}", "../".repeat(self.home.matches('/').count())),
        }
    }
}

/// A source file as it will be built.
struct Unit {
    path: String,
    /// Before the language had its say on the name.
    own_stem: String,
    text: String,
}

impl Unit {
    /// `is_driven` marks the student's file that a driver is going to call.
    fn new(language: &Language, file: &File, is_driven: bool) -> Unit {
        let (stem, extension) = stem_and_extension(&file.path);
        let is_tame = |c: char| c.is_alphanumeric() || " ._-+()".contains(c);
        let own_stem: String = stem.chars().map(|c| if is_tame(c) { c } else { '_' }).collect();
        let is_accepted = items(&language.extensions).iter().any(|known| known == extension)
            || syntax::harness(language).is_some_and(|harness| harness.extension == extension);
        let extension = if is_accepted { extension } else { language.extension() };
        let origin = Origin { stem: &own_stem, bytes: &file.bytes, is_driven };
        let prepared = syntax::prepare(language, &origin);
        let dot = if extension.is_empty() { "" } else { "." };
        let path = format!("{}{}{dot}{extension}", folder_of(&file.path), prepared.stem);
        Unit { path, own_stem, text: prepared.text }
    }

    fn main_class(&self, language: &Language) -> String {
        syntax::main_class(language, &self.text, &self.own_stem).unwrap_or_default()
    }
}
