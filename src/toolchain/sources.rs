//! The files of one program, held in memory.

use std::sync::Arc;

use crate::files::{File, folder_of, stem_and_extension};
use crate::settings::{Language, Project, Requirements, RunSettings};
use crate::syntax::{self, Outline, notebook};

/// A program: its main file first, then the other sources and the data that it needs.
#[derive(Clone, Debug)]
pub struct Sources {
    pub language: Arc<Language>,
    pub files: Vec<File>,
    /// The path of the file that is started, where the main file is only a helper of that.
    pub start: Option<String>,
    pub plan: BuildPlan,
    /// The assignment's `support` files. A build gets the headers and jars among them.
    pub support: Vec<File>,
    /// The Python packages that its problem brings.
    pub requirements: Option<Arc<Requirements>>,
    /// In a project, `files` are the student's, by their paths from its root.
    pub project: Option<ProjectTree>,
    /// It is built and run so that errors in its use of memory show.
    pub memory_tool: Option<MemoryTool>,
    /// It is made to fail, so its failures need no confirming.
    pub is_a_control: bool,
    /// It is known to read neither its standard input nor its arguments, so one run does for all.
    pub ignores_its_input: bool,
}

/// Whose commands build and run a program.
#[derive(Clone, Debug)]
pub enum BuildPlan {
    /// Its language's. Where it was a guess which helpers to link, these are the other guesses.
    Language { other_helpers: Vec<Helpers> },
    /// The project's own `build` and `run`, on the files as they were handed in.
    Commands(Arc<Project>),
}

/// One guess at what a program is made of.
#[derive(Clone, Debug)]
pub enum Helpers {
    /// In place of [`Sources::files`].
    Files(Vec<File>),
    /// In place of [`ProjectTree::linked`].
    Linked(Vec<String>),
}

impl Helpers {
    /// Makes a file the main one, and returns whether it is there.
    pub fn put_first(&mut self, path: &str) -> bool {
        let Helpers::Files(files) = self else { return false };
        let found = files.iter().position(|file| file.path == path);
        found.map(|at| files[..=at].rotate_right(1)).is_some()
    }
}

impl BuildPlan {
    pub fn of(project: &Arc<Project>) -> BuildPlan {
        if project.build.is_empty() && project.run.is_empty() {
            BuildPlan::default()
        } else {
            BuildPlan::Commands(project.clone())
        }
    }

    pub fn is_by_commands(&self) -> bool {
        matches!(self, BuildPlan::Commands(_))
    }
}

impl Default for BuildPlan {
    fn default() -> BuildPlan {
        BuildPlan::Language { other_helpers: Vec::new() }
    }
}

/// What lies around a student's files in a project.
#[derive(Clone, Debug, Default)]
pub struct ProjectTree {
    pub settings: Arc<Project>,
    pub provided: Vec<File>,
    /// The student's files that are the work, as opposed to those that only lie beside it.
    pub work: Vec<String>,
    /// Each required file's path, and the name that the student gave it.
    pub own_names: Vec<(String, String)>,
    /// The student's folders that have no file left in them. A build may write there.
    pub empty_folders: Vec<String>,
    /// For the language's own build: the paths of the sources to use, with the one to start first.
    pub linked: Vec<String>,
    /// The student's notebooks as they were handed in, with what their scripts lack. No run gets them.
    pub notebooks: Vec<File>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum MemoryTool {
    /// The compiler's AddressSanitizer and LeakSanitizer.
    #[default]
    Sanitizers,
    /// Slower, and also finds uses of uninitialised values.
    Valgrind,
}

impl Sources {
    pub fn new(language: Arc<Language>, files: Vec<File>) -> Sources {
        Sources {
            language,
            files,
            start: None,
            plan: BuildPlan::default(),
            support: Vec::new(),
            requirements: None,
            project: None,
            memory_tool: None,
            is_a_control: false,
            ignores_its_input: false,
        }
    }

    /// With what every program of a problem is given.
    pub fn run_under(self, settings: &RunSettings) -> Sources {
        let RunSettings { support, requirements, .. } = settings;
        Sources { support: support.clone(), requirements: requirements.clone(), ..self }
    }

    /// Those of its problem, if it or any of its project's commands is Python.
    pub fn python_requirements(&self) -> Option<&Requirements> {
        let project = self.settings();
        let mut languages =
            project.into_iter().flat_map(|it| &it.languages).chain([&self.language]);
        let stated = self.requirements.as_deref().or_else(|| project?.requirements.as_deref());
        stated.filter(|_| languages.any(|language| language.id == Requirements::LANGUAGE))
    }

    /// The folder that the program runs in, with its slash.
    pub fn home(&self) -> &str {
        if self.project.is_some() { "" } else { folder_of(self.started()) }
    }

    /// The path of the file that is started, outside a project.
    pub fn started(&self) -> &String {
        self.start.as_ref().unwrap_or(&self.files[0].path)
    }

    /// The main file without the program that it helps, unless it needs something of that.
    pub fn without_start(&self) -> Sources {
        let mut sources = self.clone();
        let Some(start) = &self.start else { return sources };
        let outline = Outline::of(&self.language, &self.files[0].text());
        let stem = stem_and_extension(start).0;
        let goes_by_name = syntax::uses_neighbours_without_import(&self.language);
        let is_needed =
            outline.imported.contains(stem) || goes_by_name && outline.identifiers.contains(stem);
        if !is_needed {
            sources.files.retain(|file| file.path != *start);
            sources.start = None;
        }
        sources
    }

    pub fn settings(&self) -> Option<&Arc<Project>> {
        self.project.as_ref().map(|tree| &tree.settings)
    }

    /// The main file with each other guess at its helpers, and then, outside a project, with none.
    pub fn with_other_helpers(&self) -> Vec<Sources> {
        let BuildPlan::Language { other_helpers } = &self.plan else { return Vec::new() };
        let (main, mut alone) = (&self.files[0], self.files.clone());
        alone.retain(|file| {
            [&main.path, self.started()].contains(&&file.path)
                || file.extension() != main.extension()
        });
        let has_helpers = alone.len() < self.files.len() && self.language.build_uses("{sources}");
        let alone = (has_helpers && self.project.is_none()).then_some(Helpers::Files(alone));
        other_helpers.iter().cloned().chain(alone).map(|helpers| self.with(helpers)).collect()
    }

    fn with(&self, helpers: Helpers) -> Sources {
        let mut sources = self.clone();
        match helpers {
            Helpers::Files(files) => sources.files = files,
            Helpers::Linked(linked) => {
                sources.project = sources.project.map(|tree| ProjectTree { linked, ..tree })
            }
        }
        sources
    }

    /// Whether a file has the name of one that a build tool of its project reads, such as `Makefile`.
    pub fn is_build_file(&self, name: &str) -> bool {
        self.settings().is_some_and(|project| project.is_build_file(name))
    }

    /// The student's files that checks read.
    pub fn work(&self) -> impl Iterator<Item = &File> {
        let is_work =
            |file: &&File| self.project.as_ref().is_none_or(|tree| tree.work.contains(&file.path));
        self.files.iter().filter(is_work)
    }

    /// Whether it has the student's own tests, and none of the code that is required.
    pub fn lacks_all_code(&self) -> bool {
        let Some(project) = self.settings().filter(|it| !it.own_tests.is_empty()) else {
            return false;
        };
        let mut required = project.required_code().peekable();
        required.peek().is_some()
            && !required.any(|path| self.files.iter().any(|it| it.path == *path))
    }

    /// Each file that stands for a notebook.
    pub fn notebooks(&self) -> impl Iterator<Item = &File> {
        self.files.iter().filter(|file| notebook::is_script(&file.bytes))
    }

    pub fn has_notebook(&self) -> bool {
        self.notebooks().next().is_some()
    }

    pub fn provided(&self) -> &[File] {
        self.project.as_ref().map_or(&[], |tree| &tree.provided)
    }
}
