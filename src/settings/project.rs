//! A problem whose submissions are trees of files, with staff files and commands of its own.

use std::sync::Arc;

use serde::Serialize;

use super::build_tool::BuildTool;
use super::dependencies::{Dependencies, Requirements};
use super::framework::{Framework, TOOL_MARK};
use super::language::{Language, Languages, items};
use super::limits::Budget;
use super::student_tests::TestFiles;
use crate::files::File;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Project {
    /// The problem's.
    #[serde(skip)]
    pub name: String,
    /// The student's files, as seen from the root.
    pub required: Vec<String>,
    /// Laid over the root.
    pub provided: Vec<File>,
    pub build: Vec<Vec<String>>,
    pub run: Vec<String>,
    /// Those of the groups and of their cases, with what a case's shell text starts.
    pub commands: Vec<Vec<String>>,
    /// Those of the suites.
    pub frameworks: Vec<Framework>,
    #[serde(skip)]
    pub test_files: Vec<File>,
    /// The tests that students write.
    #[serde(skip)]
    pub own_tests: Vec<TestFiles>,
    pub build_budget: Budget,
    /// What all these commands call on.
    pub tools: Vec<&'static BuildTool>,
    #[serde(skip)]
    pub languages: Vec<Arc<Language>>,
    pub dependencies: Option<Dependencies>,
    /// The problem's, for its runs that have no student in them.
    #[serde(skip)]
    pub requirements: Option<Arc<Requirements>>,
}

impl Project {
    /// Fills in all that its commands and frameworks call on.
    pub fn find_tools(&mut self, languages: &Languages) {
        let programs = self.frameworks.iter().flat_map(|framework| &framework.needs().programs);
        let programs = Vec::from_iter(programs.filter(|program| !self.brings(program)));
        self.commands.extend(programs.into_iter().map(|program| vec![program.clone()]));
        self.tools = BuildTool::all().filter(|tool| self.uses(tool)).collect();
        if let Some(tool) =
            self.java_build_tool().filter(|_| self.frameworks.contains(&Framework::Junit))
        {
            self.commands.push(vec![tool.to_owned(), "test".to_owned()]);
        }
        self.languages =
            languages.iter().filter(|language| self.calls(language)).cloned().collect();
    }

    /// Whether a student's file is there only for its tests.
    pub fn is_own_test(&self, path: &str) -> bool {
        self.own_tests.iter().any(|tests| tests.has_as_only_tests(path))
    }

    /// The required files, but for the student's tests.
    pub fn required_code(&self) -> impl Iterator<Item = &String> {
        self.required.iter().filter(|path| !self.is_own_test(path))
    }

    /// The paths that the config gives for the student's tests, as far as each is of one file.
    pub fn named_tests(&self) -> impl Iterator<Item = &String> {
        self.own_tests.iter().flat_map(TestFiles::named)
    }

    /// Whether a framework's program may be one of the project's own dependencies.
    fn brings(&self, program: &str) -> bool {
        let manifest =
            format!("node_modules/{}/package.json", program.trim_start_matches(TOOL_MARK));
        matches!(program, "@jest" | "@vitest")
            && (self.dependencies.is_some()
                || self.provided.iter().any(|file| file.path == manifest))
    }

    /// A command may also reach a tool through another, as `make` does `cargo`.
    fn uses(&self, tool: &BuildTool) -> bool {
        let of_staff = self.provided.iter().chain(&self.test_files).map(|file| &file.path);
        let mut files = self.required.iter().chain(of_staff);
        let has_commands = self.all_commands().next().is_some();
        self.all_commands().any(|command| tool.is_started_by(&command[0]))
            || has_commands && files.any(|path| tool.build_files.contains(path))
            || self.frameworks.iter().any(|one| one.needs().tools.contains(&tool.programs[0]))
    }

    fn calls(&self, language: &Language) -> bool {
        let is_its_tool = |word: &String| {
            items(&language.tool).contains(word)
                || word.strip_prefix(TOOL_MARK) == Some(&language.id)
        };
        self.tools.iter().any(|tool| tool.languages.contains(&language.id))
            || self.all_commands().any(|command| is_its_tool(&command[0]))
    }

    /// `mvn` or `gradle`, if it uses either.
    pub fn java_build_tool(&self) -> Option<&'static str> {
        ["mvn", "gradle"]
            .into_iter()
            .find(|name| self.tools.iter().any(|tool| tool.is_started_by(name)))
    }

    /// Whether one of its tools reads a file of this name, such as `Makefile`.
    pub fn is_build_file(&self, name: &str) -> bool {
        self.tools.iter().flat_map(|tool| &tool.build_files).any(|own| own == name)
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
