//! An assignment with every default filled in, whatever it was read from.
//!
//! These types serialise only to be hashed, so they skip all that does not decide a grade.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use globset::GlobMatcher;
use serde::{Deserialize, Serialize, Serializer};

use super::known::Solution;
use super::{Check, Checker, Languages, Pattern, TokenRules};
use crate::diagnostic::Diagnostic;
use crate::model::{LateRule, Part, Scoring, Slip, Tree};
use crate::units::{MIB, Millis, Points, Size};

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

#[derive(Debug, Serialize)]
pub struct FileGlob {
    pub text: String,
    #[serde(skip)]
    pub matcher: GlobMatcher,
}

impl FileGlob {
    pub fn new(text: &str) -> Result<FileGlob, globset::Error> {
        Ok(FileGlob { text: text.to_owned(), matcher: globset::Glob::new(text)?.compile_matcher() })
    }
}

/// Programs that call a student's function.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Drivers {
    pub function: Option<String>,
    /// Their source, by language.
    pub sources: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Group {
    pub part: Part,
    pub scoring: Scoring,
    pub visible: bool,
    pub limits: Limits,
    pub comparison: Comparison,
    /// The cases call a function: through these drivers or, if there are none, with JSON.
    pub through: Option<Drivers>,
    #[serde(skip)]
    pub folder: PathBuf,
    #[serde(skip)]
    pub reference: Option<StaffProgram>,
    #[serde(skip)]
    pub generator: Option<Generator>,
    pub cases: Vec<Case>,
    /// Remembers [`Group::line_shape`].
    #[serde(skip)]
    pub(super) shape: OnceLock<Option<&'static Pattern>>,
}

impl Group {
    pub fn case_worth(&self) -> Points {
        let shares = if self.scoring == Scoring::PerCase { self.cases.len().max(1) } else { 1 };
        &self.part.points * &Points::ratio(1, shares as u64)
    }

    pub fn calls_with_json(&self) -> bool {
        self.through.as_ref().is_some_and(|drivers| drivers.sources.is_empty())
    }
}

#[derive(Clone, Debug)]
pub struct Generator {
    pub program: StaffProgram,
    pub count: u64,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Case {
    /// `group/case`.
    pub name: String,
    /// The `.in` file.
    #[serde(skip)]
    pub path: PathBuf,
    #[serde(serialize_with = "hashed")]
    pub input: Arc<[u8]>,
    #[serde(serialize_with = "hashed")]
    pub golden: Arc<[u8]>,
    /// The golden as it was saved, if normalising changed it.
    #[serde(skip)]
    pub golden_as_saved: Option<Arc<[u8]>>,
    pub args: Vec<String>,
    /// For its working directory.
    pub files: Files,
    /// The rest is only set by packages.
    pub checker_args: Vec<String>,
    /// By a validator's name, or "" for any.
    #[serde(skip)]
    pub validator_args: BTreeMap<String, Vec<String>>,
    pub token_rules: Option<TokenRules>,
    pub worth: Option<Points>,
}

/// A relative path, and the bytes of its file.
pub type NamedBytes = (String, Arc<[u8]>);

#[derive(Clone, Debug, Default)]
pub struct Files(pub Vec<NamedBytes>);

impl Serialize for Files {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.0.iter().map(|(name, bytes)| (name, blake3::hash(bytes).to_string())))
    }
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

fn hashed<S: Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(&blake3::hash(bytes).to_hex())
}

/// A program of the instructor's: a source file, or a folder of them.
#[derive(Clone, Debug)]
pub struct StaffProgram {
    pub path: PathBuf,
    /// Points at the line that names it.
    pub named_at: Diagnostic,
}

impl StaffProgram {
    pub fn error(&self, problem: impl std::fmt::Display) -> Diagnostic {
        self.named_at.saying(format!("{} {problem}", self.path.display()))
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Limits {
    pub time: Millis,
    pub memory: Size,
    pub output: Size,
    pub disk: Size,
    pub processes: u64,
}

impl Default for Limits {
    fn default() -> Limits {
        let [memory, output, disk] = [256, 8, 64].map(|mebibytes| Size(mebibytes * MIB));
        Limits { time: Millis(2000), memory, output, disk, processes: 256 }
    }
}

/// How output is compared with the golden.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Mode {
    /// Byte for byte.
    Exact,
    /// Ignoring a BOM, line-end style, trailing spaces and trailing blank lines.
    #[default]
    Lines,
    /// As words, whatever the space between them.
    Tokens,
    /// Like `lines`, in any order.
    UnorderedLines,
    /// As one JSON value.
    Json,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Comparison {
    pub mode: Mode,
    pub tolerance: Option<f64>,
    pub forgive: Vec<Pardon>,
    /// If there are any, they decide instead.
    pub checkers: Vec<Checker>,
}

/// A slip that is accepted, at a price.
#[derive(Clone, Debug, Serialize)]
pub struct Pardon {
    pub slip: Slip,
    /// A percentage of the case.
    pub deduct: Points,
    pub keep: Option<Pattern>,
}
