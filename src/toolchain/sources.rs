//! The files of one program, held in memory.

use std::sync::Arc;

use crate::files::{File, folder_of};
use crate::settings::{Language, Project};

/// A program: its main file first, then the other sources and the data that it needs.
#[derive(Clone, Debug)]
pub struct Sources {
    pub language: Arc<Language>,
    pub files: Vec<File>,
    /// Where it was a guess which helpers to link: other files to try, should these not build.
    pub second_tries: Vec<Vec<File>>,
    /// The assignment's `support` files. A build gets the headers and jars among them.
    pub support: Vec<File>,
    /// In a project, `files` are the student's, by their paths from its root.
    pub project: Option<ProjectTree>,
    /// It is built and run so that errors in its use of memory show.
    pub memory_tool: Option<MemoryTool>,
}

/// What lies around a student's files in a project.
#[derive(Clone, Debug)]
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
    /// Other such lists to try, should that one not build.
    pub second_tries: Vec<Vec<String>>,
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
            second_tries: Vec::new(),
            support: Vec::new(),
            project: None,
            memory_tool: None,
        }
    }

    /// The folder that the program runs in, with its slash.
    pub fn home(&self) -> &str {
        if self.project.is_some() { "" } else { folder_of(&self.files[0].path) }
    }

    pub fn settings(&self) -> Option<&Arc<Project>> {
        self.project.as_ref().map(|tree| &tree.settings)
    }

    /// Whether it is built and run by its project's commands, rather than by its language's.
    pub fn has_own_commands(&self) -> bool {
        self.settings().is_some_and(|project| project.has_own_commands())
    }

    /// The student's files that checks read.
    pub fn work(&self) -> impl Iterator<Item = &File> {
        let is_work =
            |file: &&File| self.project.as_ref().is_none_or(|tree| tree.work.contains(&file.path));
        self.files.iter().filter(is_work)
    }

    pub fn provided(&self) -> &[File] {
        self.project.as_ref().map_or(&[], |tree| &tree.provided)
    }
}
