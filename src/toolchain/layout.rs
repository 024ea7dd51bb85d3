//! Lays sources out the way that their toolchain wants them: UTF-8, under names that it accepts,
//! and with a driver if there is one.

use std::collections::{BTreeSet, HashSet};

use super::notebooks;
use super::sources::{BuildPlan, Sources};
use crate::basics::text;
use crate::files::{File, base_name, folder_of, is_header, stem_and_extension};
use crate::settings::{Language, items};
use crate::syntax::{self, Harness, RawSource, notebook};

/// Where a driver writes the function's result, within the case folder.
pub const RESULT_FILE: &str = "result";

/// What a harness is told about the student's source, beside the harness.
const HARNESS_DATA_FILE: &str = "judge_harness.json";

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

/// All of it is in the cache's key.
#[derive(Debug, Default, serde::Serialize)]
pub struct Layout {
    /// All the files, by their paths in the case folder.
    pub files: Vec<File>,
    /// Those that a run gets: all for an interpreter, only the data for a compiled program.
    pub run_files: Vec<File>,
    /// For a project's commands: its files under their own names.
    pub tree: Vec<File>,
    /// Ours, for beside the working directory of every run and of a project's build.
    pub harness: Vec<File>,
    pub has_driver: bool,
    pub empty_folders: Vec<String>,
    pub cwd: String,
    /// These are relative to `cwd`.
    pub main: String,
    pub sources: Vec<String>,
    pub folders: Vec<String>,
    pub jars: Vec<String>,
    pub provided: Vec<File>,
    pub class: String,
    pub env: Vec<(String, String)>,
}

impl Layout {
    pub fn new(sources: &Sources, plan: &BuildPlan, entry: Option<DriverEntry>) -> Layout {
        let mut layout = match plan {
            BuildPlan::Commands(_) => Layout::as_handed_in(sources),
            BuildPlan::Language { .. } => Layout::for_language(sources, entry),
        };
        if sources.settings().is_some_and(|project| project.all_commands().next().is_some()) {
            layout.tree = tree(sources);
        }
        if sources.has_notebook() {
            layout.harness = notebooks::harness().collect();
            layout.env.push((notebooks::ENV.0.to_owned(), notebooks::ENV.1.to_owned()));
        }
        layout.provided = sources.provided().to_vec();
        let empty = sources.project.iter().flat_map(|tree| &tree.empty_folders);
        layout.empty_folders = empty.map(|folder| format!("work/{folder}")).collect();
        layout
    }

    fn as_handed_in(sources: &Sources) -> Layout {
        let paths = || {
            sources.files.iter().chain(sources.provided()).map(|file| format!("./{}", file.path))
        };
        let main = notebook::script_path(&sources.files[0].path);
        let mut files = tree(sources);
        files.extend(sources.support.iter().map(in_work));
        Layout {
            run_files: files.clone(),
            files,
            cwd: "work".to_owned(),
            main: format!("./{main}"),
            sources: paths().filter(|path| is_source(&sources.language, path)).collect(),
            jars: paths().filter(|path| is_jar(path)).collect(),
            ..Layout::default()
        }
    }

    fn for_language(sources: &Sources, entry: Option<DriverEntry>) -> Layout {
        let mut sketch = Sketch::of(sources, entry);
        if let Some(entry) = entry {
            sketch.add_driver(entry);
        }
        let language = &sources.language;
        let is_interpreted = language.run_uses("{main}") || language.run_uses("{sources}");
        let code =
            sketch.units.iter().map(|unit| in_work(&File::new(&unit.path, unit.text.as_bytes())));
        let data = sketch.data.iter().map(in_work);
        let mut files: Vec<_> = data.clone().chain(code).collect();
        let has_all = is_interpreted || sources.project.is_some();
        let run_files = if has_all { files.clone() } else { data.collect() };
        // Runs get these with their cases.
        let support =
            sources.support.iter().filter(|file| is_header(&file.path) || is_jar(&file.path));
        let support =
            Vec::from_iter(support.map(|file| file.at(format!("{}{}", sketch.home, file.path))));
        files.extend(support.iter().map(in_work));
        let all = sources.files.iter().chain(sources.provided()).chain(&support);
        let paths: Vec<&str> = all.map(|file| &*file.path).collect();
        let mut folders: BTreeSet<String> =
            paths.iter().map(|path| sketch.relative(folder_of(path))).collect();
        folders.insert("./".to_owned());
        let jars = paths.iter().filter(|path| is_jar(path));
        Layout {
            has_driver: entry.is_some(),
            run_files,
            files,
            jars: jars.map(|path| sketch.relative(path)).collect(),
            cwd: format!("work/{}", sketch.home).trim_end_matches('/').to_owned(),
            main: sketch.relative(&sketch.units[sketch.main].path),
            sources: sketch.compiled_paths(),
            folders: folders.into_iter().collect(),
            class: sketch.units[sketch.main].main_class(language),
            env: sketch.env,
            ..Layout::default()
        }
    }
}

fn in_work(file: &File) -> File {
    file.at(format!("work/{}", file.path))
}

fn is_jar(path: &str) -> bool {
    stem_and_extension(path).1.eq_ignore_ascii_case("jar")
}

fn is_source(language: &Language, path: &str) -> bool {
    let extension = stem_and_extension(path).1;
    items(&language.extensions).iter().any(|one| one.eq_ignore_ascii_case(extension))
}

/// A project's files. Those that tools read are UTF-8 with Unix line ends, however they were saved.
fn tree(sources: &Sources) -> Vec<File> {
    let cleaned = |file: File| {
        if is_read_by_tools(&file, sources) {
            File::new(file.path, text::clean(&file.bytes))
        } else {
            file
        }
    };
    let own = sources
        .files
        .iter()
        .map(|file| notebooks::as_it_is_run(file).at(notebook::script_path(&file.path)));
    own.chain(sources.provided().iter().cloned()).map(|file| in_work(&cleaned(file))).collect()
}

fn is_read_by_tools(file: &File, sources: &Sources) -> bool {
    is_source(&sources.language, &file.path)
        || is_header(&file.path)
        || sources.is_build_file(base_name(&file.path))
        || matches!(file.extension(), "sh" | "mk" | "c" | "cpp")
        || file.bytes.starts_with(b"#!")
}

/// The files of a layout, while a driver may still be added.
struct Sketch<'a> {
    language: &'a Language,
    /// The working directory, with its slash.
    home: &'a str,
    /// The student's main file is the first.
    units: Vec<Unit>,
    /// The index of the unit that is started.
    main: usize,
    /// Headers, and whatever else is not a source.
    data: Vec<File>,
    env: Vec<(String, String)>,
}

impl<'a> Sketch<'a> {
    fn of(sources: &'a Sources, entry: Option<DriverEntry>) -> Sketch<'a> {
        let is_driven = entry.is_some();
        let language = &*sources.language;
        let main_path = &sources.files[0].path;
        let mut linked = sources.project.as_ref().map(|tree| tree.linked.clone());
        let start = linked.iter().flatten().next().unwrap_or(sources.started()).clone();
        if let Some(linked) = linked.as_mut().filter(|_| is_driven && start != *main_path) {
            // The driver takes the place of the staff's main file.
            linked
                .retain(|path| *path != start || sources.files.iter().any(|own| own.path == start));
        }
        let has_one_main = language.build_uses("{sources}") && syntax::allows_one_main(language);
        let (units, data, env) = Default::default();
        let mut sketch = Sketch { language, home: sources.home(), units, main: 0, data, env };
        for (at, file) in sources.files.iter().chain(sources.provided()).enumerate() {
            let is_alike = file.extension() == stem_and_extension(main_path).1;
            let is_code =
                is_source(language, &file.path) || is_alike || notebook::is_one(&file.path);
            let is_linked = linked.as_ref().is_none_or(|linked| linked.contains(&file.path));
            if at > 0 && is_header(&file.path) {
                sketch.data.push(File::new(file.path.clone(), text::clean(&file.bytes)));
            } else if at > 0 && !(is_code && is_linked) {
                sketch.data.push(file.clone());
            } else {
                let mut unit = Unit::new(language, file, entry.filter(|_| at == 0));
                let is_entered = if is_driven { at == 0 } else { file.path == start };
                if file.path == start {
                    sketch.main = sketch.units.len();
                }
                if (linked.is_some() || sources.start.is_some()) && has_one_main && !is_entered {
                    unit.text = syntax::without_main(language, &unit.text);
                } else if is_header(&unit.path) && is_entered && !is_driven {
                    // Under its own name it would be precompiled, and that would pass for a build.
                    unit.path = format!("{}.{}", unit.path, language.extension());
                }
                sketch.units.push(unit);
            }
        }
        sketch
    }

    fn add_driver(&mut self, entry: DriverEntry) {
        let student = &self.units[0];
        // In a project the driver lies in the root, wherever the student's file does.
        let file = student.path.strip_prefix(self.home).unwrap_or(&student.path).to_owned();
        let driver = entry
            .driver
            .replace("{{file}}", &file)
            .replace("{{module}}", file.rsplit_once('.').map_or(&file, |(module, _)| module))
            .replace("{{function}}", entry.function)
            .replace("{{class}}", &student.main_class(self.language));
        let harness = syntax::harness(self.language);
        let extension = harness.map_or(self.language.extension(), |harness| harness.extension);
        self.main = self.units.len();
        let path = format!("{}judge_driver.{extension}", self.home);
        self.units.push(Unit::new(self.language, &File::new(path, driver.as_bytes()), None));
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
            self.data.push(File::new(path, data.into_bytes()));
        }
        for (name, text) in harness.files {
            let file = File::new(format!("{}{name}", self.home), text.as_bytes());
            self.units.push(Unit::new(self.language, &file, None));
        }
    }

    /// The units that the compiler is given: all but those that another file includes.
    fn compiled_paths(&self) -> Vec<String> {
        let included = if self.units.len() > 1 { self.included_names() } else { HashSet::new() };
        let mut paths = Vec::new();
        for (at, unit) in self.units.iter().enumerate() {
            if at == self.main
                || !is_header(&unit.path) && !included.contains(base_name(&unit.path))
            {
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
    /// `caller` is given for the student's file that a driver is going to call.
    fn new(language: &Language, file: &File, caller: Option<DriverEntry>) -> Unit {
        let (stem, extension) = stem_and_extension(&file.path);
        let is_tame = |c: char| c.is_alphanumeric() || " ._-+()".contains(c);
        let own_stem: String = stem.chars().map(|c| if is_tame(c) { c } else { '_' }).collect();
        let is_accepted = is_header(&file.path)
            || items(&language.extensions).iter().any(|known| known == extension)
            || syntax::harness(language).is_some_and(|harness| harness.extension == extension);
        let extension = if is_accepted { extension } else { language.extension() };
        let (is_driven, function) = (caller.is_some(), caller.map_or("", |entry| entry.function));
        let bytes = &notebooks::as_it_is_run(file).bytes;
        let raw = RawSource { stem: &own_stem, bytes, is_driven, function };
        let prepared = syntax::prepare(language, &raw);
        let dot = if extension.is_empty() { "" } else { "." };
        let path = format!("{}{}{dot}{extension}", folder_of(&file.path), prepared.stem);
        Unit { path, own_stem, text: prepared.text }
    }

    fn main_class(&self, language: &Language) -> String {
        syntax::main_class(language, &self.text, &self.own_stem).unwrap_or_default()
    }
}
