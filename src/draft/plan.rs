//! Decides what each of one problem's files is for.

use std::collections::HashSet;

use super::cases::{self, Case};
use super::code::{self, Runs, Source};
use super::items::Item;
use super::makefile::Make;
use super::material::Material;
use super::unit_tests;
use super::vocabulary::{self as words, plain_name};
use crate::diagnostic::Diagnostic;
use crate::intake::names;
use crate::settings::{Framework, Languages};
use crate::sources::is_header;

/// Build files that tests cannot do without.
const MANIFESTS: &[&str] = &["Cargo.toml", "Cargo.lock", "go.mod", "go.sum", "package.json"];
/// Names of a solution that say nothing of the problem.
const GENERIC: &[&str] = &["main", "index", "app", "prog", "program", "lib", "a", "submissions"];

pub struct Suite<'a> {
    pub framework: Framework,
    pub tests: Vec<&'a Item>,
    pub helpers: Vec<&'a Item>,
}

pub struct Plan<'a> {
    pub name: String,
    pub is_one_of_several: bool,
    pub language: Option<String>,
    /// What a student would hand in.
    pub solution: Vec<&'a Item>,
    /// The staff's code and build files.
    pub provided: Vec<&'a Item>,
    /// Files that the code opens.
    pub data: Vec<&'a Item>,
    pub cases: Vec<Case<'a>>,
    pub suite: Option<Suite<'a>>,
    pub make: Option<Make>,
    pub unused: Vec<String>,
}

impl Plan<'_> {
    pub fn is_project(&self) -> bool {
        self.suite.is_some() || !self.provided.is_empty()
    }

    pub fn test_target(&self) -> Option<&'static str> {
        self.make.as_ref()?.test_target
    }

    fn builds_with(&self, path: &str) -> bool {
        self.suite.is_some() && MANIFESTS.contains(&path)
            || path.ends_with(".jar")
            || self.make.as_ref().is_some_and(|make| make.needs(path))
    }

    fn uses(&self) -> HashSet<&str> {
        let of_cases = self.cases.iter().flat_map(Case::files).map(|(_, item)| item);
        let of_suite = self.suite.iter().flat_map(|suite| suite.tests.iter().chain(&suite.helpers));
        let others = self.solution.iter().chain(&self.provided).chain(&self.data).chain(of_suite);
        of_cases.chain(others.copied()).map(|item| item.file.path.as_str()).collect()
    }
}

pub fn infer<'a>(
    material: &Material,
    items: &'a [Item],
    languages: &'a Languages,
) -> Result<Plan<'a>, Diagnostic> {
    let all: Vec<Source> = items.iter().map(|item| Source::new(item, languages)).collect();
    let (mut sources, others): (Vec<&Source>, Vec<&Source>) =
        all.iter().partition(|one| one.is_code());
    let (framework, tests) = find_tests(&sources)?;
    let helpers = if tests.is_empty() { Vec::new() } else { helpers_of(&tests, &all) };
    let of_suite = [&tests[..], &helpers].concat();
    sources.retain(|source| !code::contains(&of_suite, source));

    let may_be_case = |one: &&Source| {
        !names::is_document(one.path()) && !tests.iter().any(|test| test.names_file(one.path()))
    };
    let mut cases = cases::pair(&items_of(others.into_iter().filter(may_be_case)))?;
    let make = Make::find(items, !cases.is_empty(), !tests.is_empty());
    let runs =
        Runs { tests: &of_suite, has_cases: !cases.is_empty(), has_makefile: make.is_some() };
    let code = code::divide(&sources, &runs)?;
    let running = [&code.solution[..], &code.provided, &of_suite].concat();
    let is_opened = |item: &Item| running.iter().any(|source| source.names_file(&item.file.path));
    cases.retain(|case| {
        case.output.is_some() || !code.solution.is_empty() && !case.input.is_some_and(is_opened)
    });

    let is_of_a_case = |helper: &Source| {
        cases.iter().flat_map(Case::files).any(|(_, item)| item.file.path == helper.path())
    };
    let helpers = items_of(helpers.into_iter().filter(|helper| !is_of_a_case(helper)));
    let mut plan = Plan {
        name: name_of(material, &code.solution),
        is_one_of_several: material.is_one_of_several,
        language: language_of(&code.solution),
        solution: items_of(code.solution),
        provided: items_of(code.provided),
        data: Vec::new(),
        cases,
        suite: framework.map(|framework| Suite { framework, tests: items_of(tests), helpers }),
        make,
        unused: Vec::new(),
    };
    require_enough(&plan, material)?;

    let placed: HashSet<String> = plan.uses().into_iter().map(str::to_owned).collect();
    for source in all.iter().filter(|source| !placed.contains(source.path())) {
        if plan.builds_with(source.path()) {
            plan.provided.push(source.item);
        } else if !source.is_code() && is_opened(source.item) {
            plan.data.push(source.item);
        } else {
            plan.unused.push(source.item.found_at.clone());
        }
    }
    Ok(plan)
}

fn items_of<'s, 'a: 's>(sources: impl IntoIterator<Item = &'s Source<'a>>) -> Vec<&'a Item> {
    sources.into_iter().map(|source| source.item).collect()
}

fn language_of(solution: &[&Source]) -> Option<String> {
    let sources = solution.iter().filter(|source| !is_header(source.path()));
    Some(sources.max_by_key(|source| source.is_program())?.read.language?.name().to_owned())
}

/// What lies with the tests, less the scripts and programs that start them.
fn helpers_of<'s, 'a>(tests: &[&Source], all: &'s [Source<'a>]) -> Vec<&'s Source<'a>> {
    let is_runner = |one: &Source| {
        one.is_code() && one.is_program() && !tests.iter().any(|test| test.uses(one))
    };
    let beside = all.iter().filter(|one| unit_tests::is_helper(one.path()));
    beside.filter(|one| !code::contains(tests, one) && !is_runner(one)).collect()
}

fn find_tests<'s, 'a>(
    sources: &[&'s Source<'a>],
) -> Result<(Option<Framework>, Vec<&'s Source<'a>>), Diagnostic> {
    let mut chosen: Option<(Framework, &Source)> = None;
    let mut tests = Vec::new();
    for &source in sources.iter().filter(|source| !is_header(source.path())) {
        let Some(framework) = unit_tests::framework_of(&source.read) else { continue };
        tests.push(source);
        match (chosen, framework) {
            // pytest runs the tests of unittest too.
            (None, _) | (Some((Framework::Unittest, _)), Framework::Pytest) => {
                chosen = Some((framework, source));
            }
            (Some((Framework::Pytest, _)), Framework::Unittest) => {}
            (Some((earlier, _)), _) if earlier == framework => {}
            (Some((_, other)), _) => {
                let (one, another) = (&other.item.found_at, &source.item.found_at);
                let error = format!("{one} and {another} are tests for different frameworks");
                return Err(Diagnostic::new(error).help("give each problem a folder of its own"));
            }
        }
    }
    Ok((chosen.map(|(framework, _)| framework), tests))
}

/// After the one file that students write, or else after the folder.
fn name_of(material: &Material, solution: &[&Source]) -> String {
    let stems: HashSet<String> = solution.iter().map(|one| plain_name(one.read.stem())).collect();
    let only_stem = stems.iter().next().filter(|_| stems.len() == 1 && !material.is_one_of_several);
    let says_something = |name: &String| {
        material.is_one_of_several && !name.is_empty()
            || ![GENERIC, words::SOLUTION, &[""]].iter().any(|list| list.contains(&name.as_str()))
    };
    let mut names = only_stem.cloned().into_iter().chain([plain_name(&material.name)]);
    names.find(says_something).unwrap_or_else(|| "problem".to_owned())
}

fn require_enough(plan: &Plan, material: &Material) -> Result<(), Diagnostic> {
    if !plan.solution.is_empty() {
        return Ok(());
    }
    let name = &material.name;
    if plan.suite.is_some() || plan.make.is_some() {
        let error = format!("{name} has no solution, so it is unclear which files students write");
        return Err(Diagnostic::new(error).help("put one there, in a folder `solution`"));
    }
    if plan.cases.is_empty() {
        let error = format!("{name} has no solution, no unit tests, and no inputs with outputs");
        return Err(Diagnostic::new(error).help(
            "name a case's files like 1.in and 1.out, or input1.txt and output1.txt; `judge doctor` lists the languages",
        ));
    }
    Ok(())
}
