//! Decides what each of one problem's files is for.

use std::collections::HashSet;

use super::cases::{self, Case};
use super::code::{self, Runs, Source};
use super::items::{Edition, Item};
use super::makefile::Make;
use super::material::Material;
use super::run_files::RunCases;
use super::stubs::are_stubs;
use super::suites::{self, Suite};
use super::tooling::{self, Tooling};
use super::vocabulary::{self as words, plain_name};
use super::{java_builds, unit_tests};
use crate::basics::Diagnostic;
use crate::files::{File, is_header};
use crate::intake::names;
use crate::settings::Languages;

/// Names of a solution that say nothing of the problem.
const GENERIC: &[&str] = &["main", "index", "app", "prog", "program", "lib", "a", "submissions"];

pub struct Plan<'a> {
    pub name: String,
    pub is_one_of_several: bool,
    pub language: Option<String>,
    /// What a student would hand in.
    pub solution: Vec<&'a Item>,
    /// What students start with, in its place.
    pub starter: Vec<&'a Item>,
    /// The staff's code and build files.
    pub provided: Vec<&'a Item>,
    /// Files that the code opens.
    pub data: Vec<&'a Item>,
    pub cases: Vec<Case<'a>>,
    pub run_cases: RunCases<'a>,
    pub suites: Vec<Suite<'a>>,
    pub make: Option<Make>,
    pub tooling: Tooling,
    pub unused: Vec<String>,
}

impl<'a> Plan<'a> {
    /// The files that students write, solved or not.
    pub fn work(&self) -> &[&'a Item] {
        if self.solution.is_empty() { &self.starter } else { &self.solution }
    }

    /// Whether tests have to be listed, or outputs written.
    pub fn needs_a_solution(&self) -> bool {
        !self.suites.is_empty()
            || self.cases.iter().any(|case| case.output.is_none())
            || self.make.as_ref().is_some_and(|make| make.is_cmake && make.test_target.is_some())
    }

    pub fn is_project(&self) -> bool {
        !self.suites.is_empty() || !self.provided.is_empty() || self.run_cases.need_a_shell()
    }

    pub fn test_target(&self) -> Option<&'static str> {
        self.make.as_ref()?.test_target
    }

    fn builds_with(&self, file: &File) -> bool {
        self.tooling.provided.contains(file)
            || java_builds::is_a_library(file)
            || self.make.as_ref().is_some_and(|make| make.needs(&file.path))
    }

    fn uses(&self) -> HashSet<&str> {
        let of_cases = self.cases.iter().flat_map(Case::files).map(|(_, item)| item);
        let of_suites = self.suites.iter().flat_map(Suite::files);
        let others = self.work().iter().chain(&self.provided).chain(&self.data).copied();
        let others = others.chain(self.run_cases.files());
        of_cases.chain(of_suites).chain(others).map(|item| item.file.path.as_str()).collect()
    }
}

pub fn infer<'a>(
    material: &Material,
    items: &'a [Item],
    languages: &'a Languages,
) -> Result<Plan<'a>, Diagnostic> {
    let all: Vec<Source> = items.iter().map(|item| Source::new(item, languages)).collect();
    let (sources, others): (Vec<&Source>, Vec<&Source>) = all.iter().partition(|one| one.is_code());
    let mut suites = suites::find(&all)?;
    let in_suites = Vec::from_iter(suites.iter().flat_map(Suite::files));
    let (tests, mut sources): (Vec<&Source>, Vec<&Source>) =
        sources.into_iter().partition(|source| holds(&in_suites, source.item));
    sources.retain(|source| !tooling::is_build_file(source.path()));
    sources.retain(|source| tests.is_empty() || !unit_tests::is_in_test_folder(source.path()));

    let run_cases = RunCases::find(items)?;
    let of_runs = Vec::from_iter(run_cases.files().chain(run_cases.data.iter().copied()));
    sources.retain(|source| !run_cases.has_in_its_folder(source.path()));
    let may_be_case = |one: &&Source| {
        !holds(&of_runs, one.item)
            && !names::is_document(one.path())
            && !tests.iter().any(|test| test.names_file(one.path()))
    };
    let mut cases = cases::pair(&items_of(others.iter().copied().filter(may_be_case)))?;
    let files = Vec::from_iter(items.iter().map(|item| item.file.clone()));
    let make = Make::find(&files, !cases.is_empty() || !run_cases.is_empty(), !tests.is_empty());
    let tooling = if !tests.is_empty() {
        Tooling::of(&files)
    } else if make.is_none() {
        Tooling::of_flags(&files)
    } else {
        Tooling::default()
    };
    let code = code::divide(&sources, &Runs { tests: &tests, cases: &cases, make: make.as_ref() })?;
    if code.solution.is_empty() && tests.is_empty() {
        super::foreign::refuse(&others, &cases)?;
    }
    let running = [&code.solution[..], &code.provided].concat();
    let is_opened = |item: &Item| running.iter().any(|source| source.names_file(&item.file.path));
    cases.retain(|case| {
        case.output.is_some() || !code.solution.is_empty() && !case.input.is_some_and(is_opened)
    });
    let in_cases = Vec::from_iter(cases.iter().flat_map(Case::files).map(|(_, item)| item));
    for suite in &mut suites {
        suite.helpers.retain(|helper| !holds(&in_cases, helper) && !is_opened(helper));
    }

    let program = run_cases.program.as_deref().map(plain_name).filter(|name| !name.is_empty());
    let name = program.unwrap_or_else(|| name_of(material, &code.solution));
    let is_unsolved = is_unsolved(&code.solution);
    let language = language_of(&code.solution);
    let (solution, starter) = if is_unsolved {
        (Vec::new(), items_of(code.solution))
    } else {
        let solution = items_of(code.solution);
        let starter = starter_of(&solution, languages);
        (solution, starter)
    };
    let others = items.iter().flat_map(|item| &item.replaces);
    let others = others.filter(|copy| !starter.iter().any(|one| one.found_at == copy.found_at));
    let unused = others.map(|copy| copy.found_at.clone()).collect();
    let mut plan = Plan {
        name,
        is_one_of_several: material.is_one_of_several,
        language,
        solution,
        starter,
        provided: items_of(code.provided),
        data: run_cases.data.clone(),
        cases,
        run_cases,
        suites,
        make,
        tooling,
        unused,
    };
    require_enough(&plan, material)?;

    let placed: HashSet<String> = plan.uses().into_iter().map(str::to_owned).collect();
    for source in all.iter().filter(|source| !placed.contains(source.path())) {
        if plan.builds_with(&source.item.file) {
            plan.provided.push(source.item);
        } else if !source.is_code() && is_opened(source.item) {
            plan.data.push(source.item);
        } else if !plan.tooling.read.contains(&source.item.file.path) {
            plan.unused.push(source.item.found_at.clone());
        }
    }
    Ok(plan)
}

/// Code that is marked as the solution is taken at its word, and tried.
fn is_unsolved(work: &[&Source]) -> bool {
    let are_all = |edition: Edition| work.iter().all(|source| source.item.edition == edition);
    are_all(Edition::Handout)
        || are_all(Edition::Unmarked) && are_stubs(work.iter().map(|source| &source.read))
}

/// The other copies of the solution's files, if they are what students start with.
fn starter_of<'a>(solution: &[&'a Item], languages: &Languages) -> Vec<&'a Item> {
    let copies = Vec::from_iter(solution.iter().filter_map(|item| item.replaces.first()));
    let sources = Vec::from_iter(copies.iter().map(|copy| Source::new(copy, languages)));
    if is_unsolved(&Vec::from_iter(&sources)) { copies } else { Vec::new() }
}

fn holds(items: &[&Item], wanted: &Item) -> bool {
    items.iter().any(|item| item.file.path == wanted.file.path)
}

fn items_of<'s, 'a: 's>(sources: impl IntoIterator<Item = &'s Source<'a>>) -> Vec<&'a Item> {
    sources.into_iter().map(|source| source.item).collect()
}

fn language_of(solution: &[&Source]) -> Option<String> {
    let sources = solution.iter().filter(|source| !is_header(source.path()));
    Some(sources.max_by_key(|source| source.is_program())?.read.language?.name().to_owned())
}

/// After the one file that students write, or else after the folder.
fn name_of(material: &Material, solution: &[&Source]) -> String {
    let stems: HashSet<String> = solution.iter().map(|one| plain_name(one.read.stem())).collect();
    let only_stem = stems.iter().next().filter(|_| stems.len() == 1 && !material.is_one_of_several);
    let says_something = |name: &String| {
        material.is_one_of_several && !name.is_empty()
            || ![GENERIC, words::SOLUTION, &[""]].iter().any(|list| list.contains(&name.as_str()))
                && !words::has_word(name, words::ANSWER_KEY)
    };
    let mut names = only_stem.cloned().into_iter().chain([plain_name(&material.name)]);
    names.find(says_something).unwrap_or_else(|| "problem".to_owned())
}

fn require_enough(plan: &Plan, material: &Material) -> Result<(), Diagnostic> {
    let has_tests = !plan.cases.is_empty()
        || !plan.run_cases.is_empty()
        || !plan.suites.is_empty()
        || plan.test_target().is_some();
    if !plan.solution.is_empty() {
        return Ok(());
    }
    let name = &material.name;
    if plan.starter.is_empty() && (!plan.suites.is_empty() || plan.make.is_some()) {
        let error = format!("{name} has no solution, so it is unclear which files students write");
        return Err(Diagnostic::new(error).help("put one there, in a folder `solution`"));
    }
    if !has_tests {
        let error = format!("{name} has no solution, no unit tests, and no inputs with outputs");
        return Err(Diagnostic::new(error).help(
            "name a case's files like 1.in and 1.out, or input1.txt and output1.txt; `judge doctor` lists the languages",
        ));
    }
    Ok(())
}
