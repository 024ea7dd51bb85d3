//! Drafts an assignment from the template repository of a GitHub Classroom assignment.

mod absent;
mod autograding;
mod layout;
mod left_behind;
mod offline;
mod picks;
mod repository;
mod roles;
mod runners;
mod starts;
#[cfg(test)]
mod tests;
mod translate;
mod workflow;

use std::path::Path;

use self::autograding::Step;
use self::layout::{Code, Layout};
use self::picks::Start;
use self::repository::Repository;
use self::roles::Roles;
use self::translate::Standalone;
use super::code::Source;
use super::frame::Draft;
use super::items::Item;
use super::script::Names;
use super::stated::problem_name;
use super::stubs::are_stubs;
use super::tooling::Tooling;
use super::{cmake, makefile};
use crate::basics::Diagnostic;
use crate::files::File;
use crate::intake::Candidate;
use crate::settings::Languages;

/// None if `source` has none of Classroom's tests.
pub fn draft(
    source: &Path,
    target: &Path,
    languages: &Languages,
) -> Result<Option<Draft>, Diagnostic> {
    Repository::read(source, target)?.map(|repository| of(repository, languages)).transpose()
}

fn of(mut repository: Repository, languages: &Languages) -> Result<Draft, Diagnostic> {
    let mut draft = Draft::titled(&repository.name);
    draft.unused.append(&mut repository.unreadable);
    let jobs = workflow::jobs(&repository.files, &mut draft)?;
    let names = names_in(&jobs);
    repository.set_solution_apart(|path| {
        names.iter().any(|name| name == path || name.starts_with(&format!("{path}/")))
    });
    let translated = translate::of(jobs, &repository.files, &mut draft);
    let as_provided = |file: &File| match translated.rewritten.get(&file.path) {
        Some(text) => Item::plain(&File::new(&file.path, text.as_bytes())),
        None => Item::plain(file),
    };
    let items = Vec::from_iter(repository.files.iter().map(as_provided));
    let all = Vec::from_iter(items.iter().map(|item| Source::new(item, languages)));

    let (mut cases, mut suites) = (Vec::new(), Vec::new());
    for one in &translated.tests {
        if let Some(path) = absent::missing_test(&one.scripts(), &all, languages) {
            draft.leave_out(format!("the test `{}`", one.test.name), format!("there is no {path}"));
            continue;
        }
        if let Some(target) = absent::missing_target(&one.scripts(), &all) {
            draft.leave_out(
                format!("`make {target}`"),
                "the Makefile has no such target, so this fails for everyone",
            );
        }
        if let Some(what) = absent::not_in_a_run(&one.scripts(), &all) {
            let why = format!("it needs {what}, which a run does not get; use a check or a mark");
            draft.leave_out(format!("the test `{}`", one.test.name), why);
        }
        match start_of(one, &all, &mut draft) {
            Some(start) => suites.push((one, start)),
            None if one.test.is_shared_out => {}
            None => cases.push(one),
        }
    }
    if cases.is_empty() && suites.is_empty() {
        let reasons = Vec::from_iter(draft.untranslated.iter().map(|entry| entry.line.as_str()));
        let error =
            format!("{} has no test of Classroom's that can be translated", repository.name);
        let advice = if reasons.is_empty() {
            "draft from the repository that has them".to_owned()
        } else {
            reasons.join("\n")
        };
        return Err(Diagnostic::new(error).help(advice));
    }
    let scripts = Vec::from_iter(translated.tests.iter().flat_map(Standalone::scripts));
    let roles = roles::divide(&all, &scripts, &repository.solution, languages);
    if roles.required.is_empty() {
        let error = format!(
            "{} has no starter code, so it is unclear which files students write",
            repository.name
        );
        return Err(Diagnostic::new(error).help("put your solution there, in a folder `solution`"));
    }
    let required = Vec::from_iter(roles.required.iter().map(|path| File::new(path, [])));
    let layout = Layout {
        name: problem_name(&repository.name),
        tooling: tooling_of(&repository, &cases, &suites),
        language: required
            .iter()
            .find_map(|file| Candidate::new(file, languages).language)
            .map(|language| &**language),
        installs: &translated.installs,
        roles,
        cases,
        suites,
    };
    with_code(&layout, draft, repository.solution)
}

fn names_in(jobs: &[Vec<Step>]) -> Names {
    let mut texts = Vec::new();
    for step in jobs.iter().flatten() {
        match step {
            Step::Prepare { script, .. } => texts.push(&*script.text),
            Step::Test(test) => {
                texts.extend(test.setup.iter().chain([&test.run]).map(|script| &*script.text))
            }
        }
    }
    Names::within(&texts.join("\n"))
}

/// The suite that a test comes to, if any.
fn start_of<'s, 'a>(
    one: &Standalone,
    all: &'s [Source<'a>],
    draft: &mut Draft,
) -> Option<Start<'s, 'a>> {
    let test = &one.test;
    if !test.is_shared_out {
        return starts::of(&one.scripts(), all)
            .filter(|_| test.expected.is_none() && test.input.is_empty());
    }
    for step in &one.before {
        draft.leave_out(
            format!("`{}`", step.script.text),
            "a suite has no set-up; make it the problem's `build`",
        );
    }
    let start = runners::of_python_grader(&starts::unit_tests_in(all));
    if start.is_none() {
        draft.leave_out(
            format!("the test `{}`", test.name),
            "the Python grader runs only files named *_test.py, and there is none",
        );
    }
    start
}

fn tooling_of(
    repository: &Repository,
    cases: &[&Standalone],
    suites: &[(&Standalone, Start)],
) -> Tooling {
    let files = [&repository.files[..], &repository.solution].concat();
    let names = Names::within(
        &Vec::from_iter(cases.iter().flat_map(|one| one.scripts()).map(|script| &*script.text))
            .join("\n"),
    );
    let calls = |programs: &[&str]| names.iter().any(|name| programs.contains(&name));
    if suites.is_empty()
        && !calls(&["npm", "npx", "node", "cargo", "go", "mvn", "mvnw", "gradle", "gradlew"])
    {
        return Tooling::default();
    }
    let mut tooling = Tooling::of(&files);
    if calls(&["mvn", "mvnw"]) {
        tooling.fetch("Maven's plug-ins");
    }
    if !files.iter().any(|file| makefile::is_one(&file.path) || file.path == cmake::FILE_NAME) {
        for (language, flags) in
            starts::flags_in(&Vec::from_iter(suites.iter().flat_map(|(one, _)| one.scripts())))
        {
            flags.iter().for_each(|flag| tooling.add_flag(language, flag));
        }
    }
    tooling
}

/// Unless the solution is apart, only a trial can tell whether code that is no stub is finished.
fn with_code(layout: &Layout, draft: Draft, solution: Vec<File>) -> Result<Draft, Diagnostic> {
    let Roles { work, carried, required, .. } = &layout.roles;
    let files_of =
        |sources: &[&Source]| Vec::from_iter(sources.iter().map(|source| source.item.file.clone()));
    let own =
        if work.is_empty() { Vec::new() } else { [files_of(work), files_of(carried)].concat() };
    if !solution.is_empty() {
        return layout.write(
            draft,
            &Code { solution: [solution, files_of(carried)].concat(), starter: own },
        );
    }
    let unsolved =
        layout.write(draft.clone(), &Code { solution: Vec::new(), starter: own.clone() })?;
    let tested = Vec::from_iter(
        work.iter().copied().filter(|source| required.iter().any(|path| path == source.path())),
    );
    if tested.len() < required.len() || are_stubs(tested.iter().map(|source| &source.read)) {
        return Ok(unsolved);
    }
    let solved = layout.write(draft, &Code { solution: own, starter: Vec::new() })?;
    Ok(Draft { if_unsolved: Some(Box::new(unsolved)), ..solved })
}
