//! A problem whose submissions are trees of files, with staff files and commands of its own.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::build_tool::BuildTool;
use super::files::Files;
use super::language::Language;
use super::limits::Budget;

#[derive(Debug, Default, Serialize)]
pub struct Project {
    /// The problem's.
    #[serde(skip)]
    pub name: String,
    /// The student's files, as seen from the root.
    pub required: Vec<String>,
    /// Laid over the root.
    pub provided: Files,
    pub build: Vec<Vec<String>>,
    pub run: Vec<String>,
    /// Those of the groups.
    pub commands: Vec<Vec<String>>,
    pub build_budget: Budget,
    /// What all these commands call on.
    pub tools: Vec<&'static BuildTool>,
    #[serde(skip)]
    pub languages: Vec<Arc<Language>>,
    pub dependencies: Option<Dependencies>,
}

/// The archive that `judge fetch` wrote.
#[derive(Debug, Serialize)]
pub struct Dependencies {
    #[serde(skip)]
    pub path: PathBuf,
    pub hash: String,
}

impl Project {
    /// Whether it is built and run by its own commands, rather than by its language's.
    pub fn has_own_commands(&self) -> bool {
        !self.build.is_empty() || !self.run.is_empty()
    }

    pub fn all_commands(&self) -> impl Iterator<Item = &Vec<String>> {
        let run = (!self.run.is_empty()).then_some(&self.run);
        self.build.iter().chain(run).chain(&self.commands)
    }

    /// The tool that a command starts.
    pub fn tool_of(&self, command: &[String]) -> Option<&'static BuildTool> {
        self.tools.iter().copied().find(|tool| tool.is_started_by(&command[0]))
    }

    /// The installed program that a command starts, unless it starts a file of the project.
    pub fn installed_program<'c>(&self, command: &'c [String]) -> Option<&'c str> {
        let word = command[0].as_str();
        match self.tool_of(command) {
            Some(tool) if tool.wrappers.iter().any(|wrapper| wrapper == word) => {
                Some(&tool.programs[0])
            }
            _ => (!word.contains('/') || word.starts_with(['/', '~'])).then_some(word),
        }
    }

    /// What the words of `run` would be as paths from the root.
    pub fn paths_in_run(&self) -> impl Iterator<Item = &str> {
        self.run.iter().flat_map(|word| word.split(':')).map(|word| word.trim_start_matches("./"))
    }
}
