//! A right solution, and which of its files faults may be planted in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::Encoding;

use crate::authoring::solutions;
use crate::basics::{Diagnostic, Trouble, folder_around, text};
use crate::config::Problem;
use crate::config::solutions::Solution;
use crate::files::{File, file_name, files_in, is_header, is_named_as_a_test, stem_and_extension};
use crate::intake::names;
use crate::pipeline::Grader;
use crate::settings::{Group, Language, Rules, StaffProgram};
use crate::syntax::{self, Mutation, notebook};
use crate::toolchain::Sources;

pub struct Reference<'p> {
    pub shown: String,
    /// For a mistake in it.
    pub named: StaffProgram,
    pub sources: Sources,
    /// Those that it has to pass.
    pub groups: Vec<&'p Group>,
    pub files: Vec<OwnFile>,
    /// Why each other source of its own gets no faults.
    pub unread: Vec<String>,
}

/// A source that students write for themselves.
pub struct OwnFile {
    pub path: PathBuf,
    pub shown: String,
    /// Its path in the reference's folder, or beside the reference's one file.
    pub within: String,
    /// Its path among the sources, which in a project may be another.
    built_as: String,
    pub language: Arc<Language>,
    pub text: String,
    pub encoding: &'static Encoding,
    pub mutations: Vec<Mutation>,
}

/// The groups whose cases can catch a fault.
fn catching_groups(problem: &Problem) -> impl Iterator<Item = &Group> {
    problem.groups.iter().filter(|group| group.student_tests().is_none())
}

/// Each reference once. The one that students' own tests run on comes first.
pub fn named_by_groups<'p>(
    grader: &Grader,
    problem: &'p Problem,
    notes: &mut Vec<String>,
) -> Result<Vec<Reference<'p>>, Trouble> {
    let mut references: Vec<Reference> = Vec::new();
    for group in catching_groups(problem) {
        let Some(named) = &group.reference else {
            notes.push(format!("`{}` has no reference, so it was not run", group.part.name));
            continue;
        };
        if let Some(known) = references.iter_mut().find(|it| it.named.key() == named.key()) {
            known.groups.push(group);
            continue;
        }
        let sources = grader.services.staff.sources(named)?.clone();
        references.push(Reference::new(grader, problem, named.clone(), sources, vec![group]));
    }
    let tested = problem.student_tests().next().map(|tests| tests.solution.key());
    references.sort_by_key(|reference| Some(reference.named.key()) != tested);
    Ok(references)
}

impl<'p> Reference<'p> {
    /// Each way to run a known solution. There is none unless it can be run here, and changed.
    pub fn of_solution(grader: &Grader, problem: &'p Problem, solution: &Solution) -> Vec<Self> {
        let Ok(sources) = solutions::runnable(grader, problem, solution) else { return Vec::new() };
        let id = &sources.language.id;
        let package = problem.package.as_ref();
        let own = package.and_then(|it| it.languages.get(id)).unwrap_or(&sources.language);
        let pypy = package.and_then(|it| it.pypy.as_ref()).filter(|pypy| pypy.id == *id);
        let pypy = pypy.filter(|pypy| grader.services.toolchains.toolchain(pypy).is_ok());
        let mut ways = Vec::new();
        for language in [own].into_iter().chain(pypy) {
            let sources = Sources { language: language.clone(), ..sources.clone() };
            let sources = sources.including(&problem.include).run_under(&problem.running);
            let named = StaffProgram::new(solution.path.clone(), Diagnostic::default());
            let groups = catching_groups(problem).collect();
            ways.push(Reference::new(grader, problem, named, sources, groups));
        }
        ways.retain(|way| way.files.iter().any(|file| !file.mutations.is_empty()));
        ways
    }

    fn new(
        grader: &Grader,
        problem: &Problem,
        named: StaffProgram,
        sources: Sources,
        groups: Vec<&'p Group>,
    ) -> Self {
        let (mut files, mut unread) = (Vec::new(), Vec::new());
        let folder = if named.path.is_dir() { &named.path } else { folder_around(&named.path) };
        let on_disk = files_in(&named.path).unwrap_or_default();
        let for_tests = modules_for_tests(&sources);
        for file in sources.work().filter(|file| is_own(file, &sources, problem, &for_tests)) {
            let Some(language) = language_of(file, &sources, grader) else { continue };
            let Some(within) = place_of(file, &named.path, &on_disk, &sources) else { continue };
            let path = folder.join(&within);
            let shown = shown(&path, grader, problem);
            let (text, encoding) = text::decode(&file.bytes);
            let Some(mut mutations) = syntax::mutations(&language, &text) else {
                unread.push(match language.rules {
                    None => format!("{shown} is {}, which judge cannot parse", language.name()),
                    Some(_) => format!("{shown} is too large or too tangled to parse"),
                });
                continue;
            };
            if notebook::is_script(&*text) {
                keep_those_in_answers(&mut mutations, &text);
            }
            let (built_as, text) = (file.path.clone(), text.into_owned());
            files.push(OwnFile {
                path,
                shown,
                within,
                built_as,
                language,
                text,
                encoding,
                mutations,
            });
        }
        let shown = shown(&named.path, grader, problem);
        Reference { shown, named, sources, groups, files, unread }
    }

    /// Its sources with these files laid over them, each by its path within the reference.
    pub fn overlaid(&self, changed: &[File]) -> Sources {
        let mut sources = self.sources.clone();
        for file in changed {
            let own = self.files.iter().find(|own| own.within == file.path);
            let mut file = file.at(own.map_or(&file.path, |own| &own.built_as));
            if notebook::is_one(&file.path) {
                // A project keeps the notebook itself beside the script that is made of it.
                let trees = sources.project.iter_mut();
                let copies = trees.flat_map(|it| it.notebooks.iter_mut().chain(&mut it.provided));
                copies.filter(|copy| copy.path == file.path).for_each(|copy| *copy = file.clone());
                let script = notebook::as_script(&file.text());
                file.bytes = script.map_or(file.bytes, |script| script.into_bytes().into());
            }
            match sources.files.iter_mut().find(|old| old.path == file.path) {
                Some(old) => *old = file,
                None => sources.files.push(file),
            }
        }
        sources
    }
}

fn shown(path: &Path, grader: &Grader, problem: &Problem) -> String {
    // A zipped package lies in a temporary folder.
    let of_package = problem.package.iter().map(|package| &package.place.folder);
    let mut roots = [&grader.assignment.root].into_iter().chain(of_package);
    roots.find_map(|root| path.strip_prefix(root).ok()).unwrap_or(path).display().to_string()
}

fn modules_for_tests(sources: &Sources) -> Vec<String> {
    let code = sources.work().filter(|file| sources.language.reads(file.extension()));
    code.flat_map(|file| syntax::test_modules(&sources.language, &file.text())).collect()
}

/// Whether it is neither a test nor a file that every student is given.
fn is_own(file: &File, sources: &Sources, problem: &Problem, for_tests: &[String]) -> bool {
    let path = &file.path;
    if sources.settings().is_some_and(|project| project.is_own_test(path)) {
        return false;
    }
    if sources.settings().is_some_and(|project| project.required.contains(path)) {
        return !is_named_as_a_test(path) || *path == sources.files[0].path;
    }
    if problem.include.values().flatten().any(|given| given.bytes == file.bytes) {
        return false;
    }
    if *path == sources.files[0].path {
        return true;
    }
    let of_suites = problem.groups.iter().filter_map(Group::suite).flat_map(|suite| &suite.files);
    let mut given = sources.provided().iter().chain(&sources.support).chain(of_suites);
    let stem = stem_and_extension(path).0;
    let is_of_the_program = stem == "__init__"
        || sources.language.rules == Some(Rules::Shell) && names::is_script(path);
    !(given.any(|given| given.path == *path)
        || problem.is_template(&file.text())
        || for_tests.iter().any(|module| module == stem)
        || is_named_as_a_test(path)
        || names::is_sideline(path) && !is_of_the_program)
}

fn language_of(file: &File, sources: &Sources, grader: &Grader) -> Option<Arc<Language>> {
    let own = &sources.language;
    if own.reads(file.extension()) || is_header(&file.path) || notebook::is_one(&file.path) {
        return Some(own.clone());
    }
    // Only a project's commands, or a folder's scripts, can run more than one language.
    let may_mix = sources.project.is_some() || own.rules.is_none();
    grader.assignment.languages.of(file.extension(), &file.bytes).filter(|_| may_mix).cloned()
}

/// A project's files have their paths from its root, and a lone one has the name that is required.
fn place_of(file: &File, reference: &Path, on_disk: &[File], sources: &Sources) -> Option<String> {
    if sources.project.is_none() {
        return Some(file.path.clone());
    }
    if !reference.is_dir() {
        return Some(file_name(reference));
    }
    let is_there = |other: &File| Path::new(&other.path).ends_with(&file.path);
    let fitting = on_disk.iter().filter(|other| is_there(other) || other.bytes == file.bytes);
    let best =
        fitting.min_by_key(|other| (!is_there(other), other.bytes != file.bytes, other.path.len()));
    best.map(|other| other.path.clone())
}

/// Where a notebook marks its solutions, its other cells are tests, or are handed out. A line of
/// IPython's own is not in the script as it was typed.
fn keep_those_in_answers(mutations: &mut Vec<Mutation>, script: &str) {
    let cells = notebook::cells_of(script);
    let mark = regex::regex!(r"#+ *(BEGIN )?SOLUTION\b");
    let has_marks = cells.iter().any(|cell| cell.is_code && mark.is_match(&cell.source));
    let lines = Vec::from_iter(script.lines());
    mutations.retain(|mutation| {
        let at = script[..mutation.range.start].matches('\n').count();
        let cell = cells.iter().rfind(|cell| cell.first_line <= at + 1);
        notebook::as_typed(lines[at]) == lines[at]
            && cell.is_some_and(|cell| !has_marks || mark.is_match(&cell.source))
    });
}
