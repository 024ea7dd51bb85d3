//! An assignment with every default filled in, whatever it was read from.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::problem::Problem;
use super::run_settings::KeyHashes;
use crate::basics::{Diagnostic, Document, MIB, Size};
use crate::model::{LateRule, ProblemRubric, Rubric};
use crate::settings::{GradebookSettings, Languages, LmsAddress, SubmissionSettings};

pub const FILE_NAME: &str = "judge.toml";

/// Beside the config: where `judge review` keeps marks and comments.
pub const MARKS_FOLDER: &str = "marks";

pub const DEFAULT_CACHE_SIZE: Size = Size(1024 * MIB);

#[derive(Debug)]
pub struct Assignment {
    pub title: String,
    pub config: PathBuf,
    /// Its text, which is empty for packages that are used as they are.
    pub document: Document,
    /// The folder of the config.
    pub root: PathBuf,
    /// The instructor's files and folders: never part of a submission, never readable by one.
    pub private: Vec<PathBuf>,
    /// Files that students may have, though they are like the reference, a golden or a hidden test.
    pub not_secret: Vec<PathBuf>,
    pub languages: Languages,
    pub problems: Vec<Problem>,
    pub cache_size: Size,
    pub late: Option<LateRule>,
    pub lms: Option<LmsAddress>,
    pub gradebook: GradebookSettings,
    pub submissions: SubmissionSettings,
    pub warnings: Vec<String>,
    /// By problem. It is empty if there is no config.
    pub key_hashes: BTreeMap<String, KeyHashes>,
}

impl Assignment {
    /// By problem, a hash of all the config's keys but those that only scoring reads.
    pub fn run_settings(&self) -> BTreeMap<String, String> {
        self.key_hashes
            .iter()
            .map(|(name, hashes)| (name.clone(), hashes.unscored.clone()))
            .collect()
    }

    /// The problems that this run is about.
    pub fn selected(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter().filter(|problem| problem.selected)
    }

    /// The languages as they are for one problem's submissions.
    pub fn languages_of<'a>(&'a self, problem: &'a Problem) -> &'a Languages {
        problem.package.as_ref().map_or(&self.languages, |package| &package.languages)
    }

    /// One error for all the selected problems whose packages cannot be used.
    pub fn refusal(&self) -> Option<Diagnostic> {
        let mut whys = Vec::new();
        for problem in self.selected() {
            let Some(why) = &problem.refusal else { continue };
            if self.problems.len() == 1 {
                return Some(why.clone());
            }
            whys.push(format!("`{}` cannot be loaded: {}", problem.name, why.in_one_line()));
        }
        let advice = "mend that, or name the other problems with --problem";
        (!whys.is_empty()).then(|| Diagnostic::new(whys.join("\n")).help(advice))
    }

    pub fn lms_address(&self) -> Result<LmsAddress, Diagnostic> {
        let advice = "add a table [lms] with `url`, the address of the assignment's page";
        self.lms.clone().ok_or_else(|| Diagnostic::new("the config names no LMS").help(advice))
    }

    /// Whether it comes from no config at all.
    pub fn is_implied(&self) -> bool {
        self.config.as_os_str().is_empty()
    }

    /// Selects the named problems; none means all.
    pub fn select(&mut self, names: &[String]) -> Result<(), Diagnostic> {
        let known = || self.problems.iter().map(|problem| problem.name.as_str());
        if let Some(name) = names.iter().find(|name| !known().any(|known| known == *name)) {
            return Err(
                Diagnostic::new(format!("there is no problem `{name}`")).suggest(name, known())
            );
        }
        for problem in &mut self.problems {
            problem.selected = names.is_empty() || names.contains(&problem.name);
        }
        Ok(())
    }

    /// Leaves out what a person marks, for when nobody is there to.
    pub fn drop_marked_checks(&mut self) {
        for problem in self.problems.iter_mut().filter(|problem| problem.selected) {
            for check in problem.checks.extract_if(.., |check| check.marks_file().is_some()) {
                let name = check.part.name;
                self.warnings
                    .push(format!("`{name}` is marked by a person, and is left out of this score"));
            }
        }
    }

    /// Narrows the assignment to the named cases, each keeping its share of the points.
    pub fn keep_cases(&mut self, names: &[String]) -> Result<(), Diagnostic> {
        let cases = || self.selected().flat_map(Problem::cases);
        if let Some(name) = names.iter().find(|name| !cases().any(|(_, case)| case.name == **name))
        {
            let visible = cases()
                .filter(|(group, case)| group.visible && case.alias.is_none())
                .map(|(_, case)| &*case.name);
            return Err(
                Diagnostic::new(format!("there is no case `{name}`")).suggest(name, visible)
            );
        }
        for problem in self.problems.iter_mut().filter(|problem| problem.selected) {
            problem.keep_cases(names);
        }
        Ok(())
    }

    /// What is stored with the results, but without its fingerprints.
    pub fn rubric(&self) -> Rubric {
        let problems = self.selected().map(|problem| self.rubric_of(problem)).collect();
        Rubric { title: self.title.clone(), problems }
    }

    pub fn rubric_of(&self, problem: &Problem) -> ProblemRubric {
        ProblemRubric {
            name: problem.name.clone(),
            fingerprint: String::new(),
            parts: problem.parts().map(|part| part.rubric()).collect(),
            tree: problem.tree.clone(),
        }
    }
}
