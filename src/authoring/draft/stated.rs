//! A problem whose own settings say what each file is for, so that nothing rests on names.

use toml::Value;

use super::code::Source;
use super::frame::{Draft, SAMPLE_CLASS, SAMPLE_STUDENT};
use super::unit_tests;
use super::vocabulary::plain_name;
use crate::basics::{Diagnostic, text};
use crate::files::{File, is_header};
use crate::settings::Framework;

/// Its files are at their paths from the root.
#[derive(Clone, Default)]
pub struct Stated {
    pub required: Vec<String>,
    pub solution: Vec<File>,
    /// Where the instructor has those.
    pub solution_places: Vec<String>,
    pub starter: Vec<File>,
    pub provided: Vec<File>,
}

pub struct StatedSuite {
    pub framework: Framework,
    pub tests: Vec<File>,
    pub helpers: Vec<File>,
    /// More keys of its table, as they are written.
    pub options: Vec<&'static str>,
}

pub fn problem_name(title: &str) -> String {
    Some(plain_name(title)).filter(|name| !name.is_empty()).unwrap_or("problem".to_owned())
}

pub fn paths(files: &[File]) -> Vec<&str> {
    files.iter().map(|file| file.path.as_str()).collect()
}

pub fn framework_of(source: &Source) -> Option<Framework> {
    unit_tests::framework_of(&source.read).filter(|_| !is_header(source.path()))
}

/// The one that runs them all, as pytest does unittest's tests too.
pub fn framework_of_all(tests: &[&Source]) -> Option<Framework> {
    let all = Vec::from_iter(tests.iter().filter_map(|test| framework_of(test)));
    all.iter().find(|one| **one == Framework::Pytest).or(all.first()).copied()
}

impl Draft {
    /// Starts the problem's table.
    pub fn add_stated(&mut self, name: &str, stated: &Stated) -> Result<(), Diagnostic> {
        self.problem(name);
        if !stated.solution.is_empty() {
            self.has_solution = true;
            self.put_all("solution/", &stated.solution)?;
            self.put_all(&format!("{SAMPLE_CLASS}/{SAMPLE_STUDENT}/"), &stated.solution)?;
            self.say("Solution", text::list(&stated.solution_places));
            self.set("reference", "solution", "your solution");
        }
        if !stated.required.is_empty() {
            self.set("required", stated.required.clone(), "the files that students hand in");
            self.say("Students hand in", text::list(&stated.required));
        }
        self.add_starter("", &stated.starter)?;
        if !stated.provided.is_empty() {
            self.put_all("staff/", &stated.provided)?;
            self.set("provided", "staff", "added to each student's files");
            let names = text::shorten(&text::list(paths(&stated.provided)), 1000);
            self.say("You provide", format!("{names}, which students can read"));
        }
        Ok(())
    }

    /// A suite's tests are listed from a solution. It has to come before the problem's first group.
    pub fn await_solution_of(&mut self, stated: &Stated) {
        if stated.solution.is_empty() {
            self.await_solution("solution", &stated.required);
        }
    }

    /// Starts a group's table, or a check's.
    pub fn part(&mut self, list: &str, name: &str) {
        let problem = &self.problems.last().expect("a problem was added").problem;
        self.table(&format!("[[problems.{problem}.{list}]]"));
        self.set("name", name, "");
    }

    pub fn set_suite(&mut self, suite: &StatedSuite) -> Result<(), Diagnostic> {
        let files = [&suite.tests[..], &suite.helpers].concat();
        self.put_all("", &files)?;
        let framework = Value::try_from(suite.framework).expect("a name");
        let options: String = suite.options.iter().map(|option| format!(", {option}")).collect();
        let lines: String =
            files.iter().map(|it| format!("    {},\n", Value::from(&*it.path))).collect();
        let listed = Some(Value::from(paths(&files)).to_string()).filter(|line| line.len() < 60);
        let listed = listed.unwrap_or(format!("[\n{lines}]"));
        self.config +=
            &format!("suite = {{ framework = {framework}{options}, files = {listed} }}\n");
        let name = framework.as_str().unwrap_or_default();
        self.say("Tests", format!("{}, for {name}", text::list(paths(&suite.tests))));
        if !suite.helpers.is_empty() {
            self.say(
                "",
                format!("with {}", text::shorten(&text::list(paths(&suite.helpers)), 1000)),
            );
        }
        Ok(())
    }
}
