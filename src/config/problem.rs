//! One problem with every default filled in.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::package_place::PackageFacts;
use super::solutions::Solution;
use crate::basics::{Diagnostic, Millis, Points, Size};
use crate::files::{File, base_name};
use crate::model::{CaseRun, Part, PartResult, PartRubric, ProblemRecord, Tree};
use crate::parts::{Check, PartKind};
use crate::settings::{
    Case, Drivers, FileGlob, Group, Language, Languages, Project, RunSettings, StaffProgram,
    StudentTests,
};

#[derive(Debug, Default)]
pub struct Problem {
    pub name: String,
    pub selected: bool,
    pub files: Vec<FileGlob>,
    /// The config gives `files`, rather than leaving them to the problem's name.
    pub names_its_files: bool,
    pub project: Option<Arc<Project>>,
    /// A person marks some of it, even where this run leaves that out.
    pub is_marked: bool,
    /// A person marks all of it, and there is no program to run.
    pub is_document: bool,
    /// These are copied to their cases once those are read.
    pub waivers: Vec<Waiver>,
    pub languages: Option<Vec<String>>,
    pub running: RunSettings,
    /// For a submission that fails as a program.
    pub fallback: Drivers,
    pub raw_fixtures: bool,
    pub largest_source: Option<Size>,
    /// By language or `default`, files that are laid over a submission before it is built.
    pub include: BTreeMap<String, Vec<File>>,
    /// Fill `{{name}}` in the instructor's programs.
    pub constants: BTreeMap<String, String>,
    /// A package's scoring. Its cases come with it.
    pub tree: Option<Tree>,
    pub package: Option<PackageFacts>,
    /// Why its package cannot be used. It is only there to be named, and to claim its students' files.
    pub refusal: Option<Diagnostic>,
    pub derive_time: Option<DeriveTime>,
    pub validators: Vec<StaffProgram>,
    pub solutions: Vec<Solution>,
    /// No group gives points, so the cases share 100.
    pub shares_points: bool,
    pub folder: PathBuf,
    pub groups: Vec<Group>,
    pub checks: Vec<Check>,
    /// The text of the files that students start from.
    pub templates: Vec<String>,
    /// The samples, once [`Problem::keep_cases`] may have taken them out of the groups.
    pub(super) samples: Option<Group>,
}

#[derive(Debug)]
pub struct Waiver {
    pub case: String,
    pub reason: String,
    pub named_at: Diagnostic,
}

/// Where `judge fetch` puts a problem's dependencies, as seen from the config.
pub fn dependencies_file(problem: &str) -> String {
    format!("dependencies/{problem}.tar")
}

/// Likewise for the packages of its `requirements.txt`.
pub fn python_packages_file(problem: &str) -> String {
    format!("dependencies/{problem}.pip.tar")
}

/// Where an export, which need not have the reference, has its `requirements.txt`.
pub fn requirements_file(problem: &str) -> String {
    format!("dependencies/{problem}.requirements.txt")
}

/// A group or a check, as far as they are alike.
#[derive(Clone, Copy)]
pub struct ProblemPart<'p> {
    pub part: &'p Part,
    pub kind: &'p dyn PartKind,
    /// It does not apply to submissions in other languages.
    pub languages: Option<&'p [String]>,
}

impl ProblemPart<'_> {
    pub fn rubric(&self) -> PartRubric {
        PartRubric { part: self.part.clone(), basis: self.kind.basis() }
    }
}

impl Problem {
    pub fn is_package(&self) -> bool {
        self.package.is_some() || self.refusal.is_some()
    }

    pub fn allows(&self, language: &str) -> bool {
        self.languages.as_ref().is_none_or(|allowed| allowed.iter().any(|id| id == language))
    }

    /// That language, or if it is not allowed, one that is and has the same sources, as PyPy does.
    pub fn takes<'l>(
        &self,
        own: &'l Arc<Language>,
        all: &'l Languages,
    ) -> Option<&'l Arc<Language>> {
        let alike = all.iter().filter(|other| other.extension() == own.extension());
        [own].into_iter().chain(alike).find(|language| self.allows(&language.id))
    }

    /// The programs that grading may call on.
    pub fn judges(&self) -> Vec<&StaffProgram> {
        let checkers = self.groups.iter().flat_map(|group| &group.comparison.checkers);
        let mut programs: Vec<_> = checkers.map(|checker| &checker.program).collect();
        programs.extend(&self.running.explainer);
        programs.dedup_by_key(|program| &program.path);
        programs.extend(self.student_tests().flat_map(StudentTests::programs));
        programs
    }

    pub fn student_tests(&self) -> impl Iterator<Item = &StudentTests> {
        self.groups.iter().filter_map(Group::student_tests)
    }

    /// Whether students write tests for it, and no code.
    pub fn has_only_student_tests(&self) -> bool {
        !self.groups.is_empty() && self.student_tests().count() == self.groups.len()
    }

    /// The programs that make its fixtures.
    pub fn makers(&self) -> Vec<&StaffProgram> {
        let references = self.groups.iter().flat_map(|group| &group.reference);
        let generators = self.groups.iter().flat_map(|group| &group.generator);
        let versions = self.student_tests().flat_map(StudentTests::programs);
        references.chain(generators.map(|generator| &generator.program)).chain(versions).collect()
    }

    /// The references of a project, whose builds and commands show whether the toolchain works.
    pub fn project_references(&self) -> impl Iterator<Item = &StaffProgram> {
        let references = self.groups.iter().flat_map(|group| &group.reference);
        references.filter(|reference| reference.project_of.is_some())
    }

    pub fn project_reference(&self) -> Option<&StaffProgram> {
        self.project_references().next()
    }

    /// Validators know the program's input, and not a function's arguments.
    pub fn validators_of(&self, group: &Group) -> &[StaffProgram] {
        if group.runs_the_program() { &self.validators } else { &[] }
    }

    pub fn marked_check(&self, name: &str) -> Option<&Check> {
        self.checks.iter().find(|check| check.part.name == name && check.marks_file().is_some())
    }

    /// Whether one of its `files` matches a path, or the name at the end of that.
    pub fn names_file(&self, path: &str) -> bool {
        self.files
            .iter()
            .any(|glob| glob.matcher.is_match(base_name(path)) || glob.matcher.is_match(path))
    }

    pub fn is_template(&self, source: &str) -> bool {
        self.templates.iter().any(|template| template.trim() == source.trim())
    }

    pub fn cases(&self) -> impl Iterator<Item = (&Group, &Case)> {
        self.groups.iter().flat_map(|group| group.cases.iter().map(move |case| (group, case)))
    }

    /// The groups, then the checks.
    pub fn parts(&self) -> impl Iterator<Item = ProblemPart<'_>> {
        let groups = self.groups.iter().map(|group| ProblemPart {
            part: &group.part,
            kind: group,
            languages: None,
        });
        let checks = self.checks.iter().map(|check| ProblemPart {
            part: &check.part,
            kind: check.rule.kind(),
            languages: check.languages.as_deref(),
        });
        groups.chain(checks)
    }

    /// The parts as declared, each put off until those it requires; or the names that never can run.
    pub fn parts_in_order(&self) -> Result<Vec<ProblemPart<'_>>, Vec<String>> {
        let mut order: Vec<ProblemPart> = Vec::new();
        let mut waiting: Vec<ProblemPart> = self.parts().collect();
        loop {
            let is_done = |name: &String| order.iter().any(|done| done.part.name == *name);
            match waiting.iter().position(|next| next.part.requires.iter().all(is_done)) {
                Some(ready) => order.push(waiting.remove(ready)),
                None if waiting.is_empty() => return Ok(order),
                None => return Err(waiting.iter().map(|stuck| stuck.part.name.clone()).collect()),
            }
        }
    }

    /// Whether the parts that require this one may run.
    pub fn is_met(&self, part: &str, result: &PartResult) -> bool {
        result.is_met() || self.catches_enough(part, result)
    }

    /// The runs that cost points. Where enough mutants are caught, the others cost none.
    pub fn failed_runs<'r>(&self, record: &'r ProblemRecord) -> impl Iterator<Item = &'r CaseRun> {
        let parts = record.parts.iter().filter(|(name, result)| !self.catches_enough(name, result));
        parts.flat_map(|(_, result)| result.runs()).filter(|run| run.lost_points())
    }

    fn catches_enough(&self, part: &str, result: &PartResult) -> bool {
        let passed = result.runs().iter().filter(|run| run.accepted()).count();
        let mut groups = self.groups.iter().filter(|group| group.part.name == part);
        groups.any(|it| it.student_tests().is_some() && passed >= it.needed())
    }

    /// Whether a part's result can change a score: it has points, or another part requires it.
    pub fn matters(&self, part: &Part) -> bool {
        !part.points.is_zero() || self.parts().any(|other| other.part.requires.contains(&part.name))
    }

    /// The group that decides how a submission is run: `sample`, or else the first visible one,
    /// or else the first, among those that run it as a program.
    pub fn samples(&self) -> Option<&Group> {
        let plain = self.groups.iter().filter(|group| group.runs_the_program());
        let first = plain.min_by_key(|group| (group.part.name != "sample", !group.visible));
        self.samples.as_ref().or(first)
    }

    /// Narrows it to the named cases, each keeping its share of the points.
    pub(super) fn keep_cases(&mut self, names: &[String]) {
        self.samples = self.samples().cloned();
        let had_tree = self.tree.take().is_some();
        for group in &mut self.groups {
            let before = group.weight();
            group.cases.retain(|case| names.contains(&case.name));
            let kept = group.cases.len() as u64;
            let points = if had_tree {
                Points::whole(kept)
            } else {
                &group.part.points * &group.weight().share_of(&before).unwrap_or_default()
            };
            group.part = Part {
                name: group.part.name.clone(),
                points,
                hint: group.part.hint.take(),
                ..Part::default()
            };
        }
        self.groups.retain(|group| !group.cases.is_empty());
        self.checks.clear();
        self.selected = !self.groups.is_empty();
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
