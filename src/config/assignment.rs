//! An assignment with every default filled in, whatever it was read from.
//!
//! These types serialise only to be hashed, so they skip all that does not decide a grade.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Check;
use super::known::Solution;
use crate::diagnostic::Diagnostic;
use crate::model::{LateRule, Part, Tree};
use crate::settings::{Case, Drivers, FileGlob, Files, Group, Languages, Limits, StaffProgram};
use crate::units::{Millis, Points, Size};

#[derive(Debug)]
pub struct Assignment {
    pub title: String,
    pub config: PathBuf,
    /// The folder of the config.
    pub root: PathBuf,
    /// The instructor's files and folders: never part of a submission, never readable by one.
    pub private: Vec<PathBuf>,
    pub languages: Languages,
    pub problems: Vec<Problem>,
    pub cache_size: Size,
    pub late: Option<LateRule>,
    pub gradebook: GradebookSettings,
    pub warnings: Vec<String>,
}

/// How the LMS's export is read.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct GradebookSettings {
    /// The title or the number of the column for the scores.
    pub column: Option<String>,
    /// Give 0 to those who handed in nothing, instead of leaving them out.
    pub zero_for_missing: bool,
    /// The export's own headings, by their English names.
    pub headings: BTreeMap<String, String>,
}

impl GradebookSettings {
    pub fn heading<'a>(&'a self, english: &'a str) -> &'a str {
        self.headings.get(english).map_or(english, String::as_str)
    }
}

impl Assignment {
    /// The problems that this run is about.
    pub fn selected(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter().filter(|problem| problem.selected)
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
            for check in
                problem.checks.extract_if(.., |check| matches!(check.rule, super::Rule::Marked(_)))
            {
                self.warnings.push(format!(
                    "`{}` is marked by a person, and is left out of this score",
                    check.part.name
                ));
            }
            problem.order =
                super::resolve::in_order(problem).expect("nothing requires a marked check");
        }
    }

    /// Narrows the assignment to the named cases, each keeping its share of the points.
    pub fn keep_cases(&mut self, names: &[String]) -> Result<(), Diagnostic> {
        let cases = || self.selected().flat_map(Problem::cases);
        if let Some(name) = names.iter().find(|name| !cases().any(|(_, case)| case.name == **name))
        {
            let visible = cases().filter(|(group, _)| group.visible).map(|(_, case)| &*case.name);
            return Err(
                Diagnostic::new(format!("there is no case `{name}`")).suggest(name, visible)
            );
        }
        for problem in self.problems.iter_mut().filter(|problem| problem.selected) {
            problem.samples = problem.samples().cloned();
            for group in &mut problem.groups {
                let before = group.cases.len() as u64;
                group.cases.retain(|case| names.contains(&case.name));
                let points = &group.part.points * &Points::ratio(group.cases.len() as u64, before);
                group.part = Part { name: group.part.name.clone(), points, ..Part::default() };
            }
            problem.groups.retain(|group| !group.cases.is_empty());
            problem.checks.clear();
            if problem.tree.take().is_some() {
                problem
                    .groups
                    .iter_mut()
                    .for_each(|group| group.part.points = Points::whole(group.cases.len() as u64));
            }
            problem.order = problem.steps().collect();
            problem.selected = !problem.groups.is_empty();
        }
        Ok(())
    }
}

#[derive(Debug, Default, Serialize)]
pub struct Problem {
    pub name: String,
    #[serde(skip)]
    pub selected: bool,
    pub files: Vec<FileGlob>,
    pub languages: Option<Vec<String>>,
    #[serde(skip)]
    pub explainer: Option<StaffProgram>,
    pub input_file: Option<String>,
    pub output_env: Option<String>,
    pub fallback: Drivers,
    pub max_timeouts: usize,
    pub raw_fixtures: bool,
    /// The program talks to the checker, and is not given the input.
    pub is_interactive: bool,
    pub largest_source: Option<Size>,
    /// By language or `default`, files that are laid over a submission before it is built.
    pub include: BTreeMap<String, Files>,
    /// Fill `{{name}}` in the instructor's programs.
    pub constants: BTreeMap<String, String>,
    /// A package's scoring. Its cases come with it.
    pub tree: Option<Tree>,
    #[serde(skip)]
    pub derive_time: Option<DeriveTime>,
    #[serde(skip)]
    pub validators: Vec<StaffProgram>,
    #[serde(skip)]
    pub solutions: Vec<Solution>,
    /// Files for every case's working directory.
    #[serde(skip)]
    pub support: Files,
    /// No group gives points, so the cases share 100.
    pub shares_points: bool,
    #[serde(skip)]
    pub folder: PathBuf,
    pub groups: Vec<Group>,
    pub checks: Vec<Check>,
    /// For checks that run the program.
    pub limits: Limits,
    /// The text of the files that students start from.
    #[serde(skip)]
    pub templates: Vec<String>,
    /// Every group and check, each after those that it requires.
    pub order: Vec<Step>,
    /// The samples, once [`Assignment::keep_cases`] may have taken them out of the groups.
    #[serde(skip)]
    pub(super) samples: Option<Group>,
}

impl Problem {
    pub fn allows(&self, language: &str) -> bool {
        self.languages.as_ref().is_none_or(|allowed| allowed.iter().any(|id| id == language))
    }

    /// The programs that grading may call on.
    pub fn judges(&self) -> Vec<&StaffProgram> {
        let checkers = self.groups.iter().flat_map(|group| &group.comparison.checkers);
        checkers.map(|checker| &checker.program).chain(&self.explainer).collect()
    }

    /// The programs that make its fixtures.
    pub fn makers(&self) -> Vec<&StaffProgram> {
        let references = self.groups.iter().flat_map(|group| &group.reference);
        let generators = self.groups.iter().flat_map(|group| &group.generator);
        references.chain(generators.map(|generator| &generator.program)).collect()
    }

    /// Validators know the program's input, and not a function's arguments.
    pub fn validators_of(&self, group: &Group) -> &[StaffProgram] {
        if group.through.is_none() { &self.validators } else { &[] }
    }

    pub fn is_template(&self, source: &str) -> bool {
        self.templates.iter().any(|template| template.trim() == source.trim())
    }

    pub fn cases(&self) -> impl Iterator<Item = (&Group, &Case)> {
        self.groups.iter().flat_map(|group| group.cases.iter().map(move |case| (group, case)))
    }

    pub fn part(&self, step: Step) -> &Part {
        match step {
            Step::Group(index) => &self.groups[index].part,
            Step::Check(index) => &self.checks[index].part,
        }
    }

    pub fn steps(&self) -> impl Iterator<Item = Step> + use<> {
        (0..self.groups.len()).map(Step::Group).chain((0..self.checks.len()).map(Step::Check))
    }

    /// The group that decides how a submission is run: `sample`, or else the first visible one,
    /// or else the first, among those that run it as a program.
    pub fn samples(&self) -> Option<&Group> {
        let plain = self.groups.iter().filter(|group| group.through.is_none());
        let first = plain.min_by_key(|group| (group.part.name != "sample", !group.visible));
        self.samples.as_ref().or(first)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Step {
    Group(usize),
    Check(usize),
}

/// How a time limit follows from the slowest run that has to fit in it.
#[derive(Clone, Copy, Debug)]
pub struct DeriveTime {
    pub factor: f64,
    pub step: Millis,
    /// No limit is stated, so this has to be worked out before grading.
    pub is_pending: bool,
}

impl DeriveTime {
    pub const USUAL: DeriveTime = DeriveTime { factor: 3.0, step: Millis(500), is_pending: false };

    /// The limit while the real one is being derived.
    pub const CAP_SECONDS: f64 = 300.0;
}
