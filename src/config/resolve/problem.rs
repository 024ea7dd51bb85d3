//! A `[problems.NAME]` table.

use std::path::Path;

use super::resolver::{Checked, Resolver};
use super::{check, dependencies, group, idle, notebook_suite, project};
use crate::basics::text;
use crate::config::problem::{Problem, Waiver};
use crate::config::stand_ins::{self, Given};
use crate::config::{fixtures, raw, solutions};
use crate::files::{File, files_in};
use crate::parts::Rule;
use crate::settings::{FileGlob, Group, Limits, RunSettings, StaffProgram, Text};

const MAX_TIMEOUTS: usize = 3;

pub fn resolve(
    resolver: &mut Resolver,
    name: &Text,
    written: &raw::Problem,
    limits: Limits,
    fixtures: &Path,
) -> Checked<Problem> {
    refuse_keys_of_packages(resolver, written)?;
    let (named, name) = (name, resolver.plain_name(name)?);
    let defaults = group::defaults(resolver, written, limits, fixtures.join(&name))?;
    let solutions =
        resolver.path(&written.solutions.clone().unwrap_or(format!("solutions/{name}")));
    let mut groups = groups(resolver, &name, written, &defaults)?;
    notebook_suite::leave_out_required(&mut groups, &written.required);
    let requirements = dependencies::requirements(resolver, &name, written, &groups)?;
    let project = project::resolve(resolver, named, written, &groups, requirements.clone())?;
    for reference in groups.iter_mut().flat_map(|group| &mut group.reference) {
        reference.project_of = project.as_ref().map(|_| name.clone());
    }
    let mut problem = Problem {
        selected: true,
        project,
        groups,
        running: RunSettings { requirements, ..run_settings(resolver, written, defaults.limits)? },
        solutions: solutions::read(&solutions, false),
        validators: written.validator.iter().map(|path| resolver.program(path)).collect(),
        fallback: resolver.drivers(written.function.as_ref(), &written.drivers)?,
        raw_fixtures: written.raw_fixtures,
        shares_points: !written.groups.iter().any(raw::Group::has_points),
        folder: defaults.folder,
        name,
        ..Problem::default()
    };
    add_common_keys(resolver, written, &mut problem)?;
    refuse_drivers_beside_commands(resolver, written, &problem)?;
    problem.is_document = is_document(written, &problem);
    if let Some(project) = &problem.project {
        stand_ins::refuse(project, &project.provided, Given::BeforeTheBuild, "`provided`")?;
        stand_ins::refuse(project, &project.test_files, Given::ToEachRun, "a suite's `files`")?;
        stand_ins::refuse(project, &problem.running.support, Given::ToEachRun, "`support`")?;
    }
    resolver.warnings.extend(notebook_suite::unmarked_cells(&problem));
    resolver.warnings.extend(idle::in_problem(written, &problem));
    Ok(problem)
}

/// A driver stands in for the program in a whole group.
fn refuse_drivers_beside_commands(
    resolver: &Resolver,
    written: &raw::Problem,
    problem: &Problem,
) -> Checked<()> {
    for (group, resolved) in written.groups.iter().zip(&problem.groups) {
        let is_driven = !written.drivers.is_empty() && resolved.runs_the_program();
        if let Some(run) = group.cases().iter().find_map(|case| case.run.as_ref()) {
            let advice = "the problem has `drivers`, so cases with `run` need a group of their own";
            resolver.require(!is_driven, run.span(), advice)?;
        }
    }
    Ok(())
}

/// Any key that is about a program shows that the cases have only been forgotten.
fn is_document(written: &raw::Problem, problem: &Problem) -> bool {
    let is_about_a_program = problem.project.is_some()
        || written.reference.is_some()
        || written.languages.is_some()
        || written.function.is_some()
        || written.checker.is_some()
        || written.compare.is_some();
    problem.is_marked
        && problem.groups.is_empty()
        && problem.checks.iter().all(|check| check.marks_file().is_some())
        && !is_about_a_program
}

/// The keys that mean the same wherever the problem's groups come from.
pub fn add_common_keys(
    resolver: &mut Resolver,
    written: &raw::Problem,
    problem: &mut Problem,
) -> Checked<()> {
    problem.files = file_globs(resolver, &problem.name, &written.files)?;
    problem.names_its_files = !written.files.is_empty();
    problem.languages = resolver.language_ids(&written.languages)?.or(problem.languages.take());
    problem.waivers = waivers(resolver, written)?;
    for file in &written.templates {
        problem.templates.push(template(resolver, file)?);
    }
    for check in &written.checks {
        let mut check = check::resolve(resolver, check)?;
        if let Rule::Linter(linter) = &mut check.rule {
            linter.templates.clone_from(&problem.templates);
        }
        problem.checks.push(check);
    }
    problem.is_marked = problem.checks.iter().any(|check| check.marks_file().is_some());
    check_part_names(resolver, written, problem)?;
    check_requirements(resolver, written, problem)?;
    check_groups_of_checks(problem)
}

fn refuse_keys_of_packages(resolver: &Resolver, written: &raw::Problem) -> Checked<()> {
    if let Some(points) = &written.points {
        let advice = "only a `package` has `points` here; give them to the problem's groups";
        return Err(resolver.document.error(points.span(), advice));
    }
    match &written.package_scoring {
        Some(key) => Err(resolver.document.error(key.span(), "this problem has no `package`")),
        None => Ok(()),
    }
}

fn groups(
    resolver: &mut Resolver,
    problem: &str,
    written: &raw::Problem,
    defaults: &Group,
) -> Checked<Vec<Group>> {
    if written.groups.is_empty() {
        return fixtures::discover_groups(defaults);
    }
    if written.groups.iter().any(raw::Group::has_points) {
        for group in written.groups.iter().filter(|group| !group.has_points()) {
            let group = group.name.get_ref();
            resolver.warnings.push(format!(
                "group `{group}` of `{problem}` gives no `points`, so it is worth 0"
            ));
        }
    }
    written.groups.iter().map(|one| group::resolve(resolver, one, problem, defaults)).collect()
}

fn waivers(resolver: &Resolver, written: &raw::Problem) -> Checked<Vec<Waiver>> {
    let mut waivers = Vec::new();
    for (case, reason) in &written.waive {
        let advice = "give the reason, which students will read";
        resolver.require(!reason.get_ref().trim().is_empty(), reason.span(), advice)?;
        waivers.push(Waiver {
            case: case.get_ref().clone(),
            reason: reason.get_ref().clone(),
            named_at: resolver.document.error(case.span(), ""),
        });
    }
    Ok(waivers)
}

fn check_groups_of_checks(problem: &Problem) -> Checked<()> {
    for check in &problem.checks {
        for name in check.rule.kind().groups() {
            let names = || problem.groups.iter().map(|group| &*group.part.name);
            if !names().any(|own| own == name) {
                let error = check.named_at.saying(format!("there is no group of cases `{name}`"));
                return Err(error.suggest(name, names()));
            }
        }
    }
    Ok(())
}

fn file_globs(resolver: &Resolver, problem: &str, written: &[Text]) -> Checked<Vec<FileGlob>> {
    if written.is_empty() {
        return Ok(Vec::from_iter(FileGlob::any_extension(problem)));
    }
    let glob = |text: &Text| {
        FileGlob::new(text.get_ref())
            .map_err(|error| resolver.document.error(text.span(), error.to_string()))
    };
    written.iter().map(glob).collect()
}

pub fn run_settings(
    resolver: &mut Resolver,
    written: &raw::Problem,
    limits: Limits,
) -> Checked<RunSettings> {
    if let Some(variable) = &written.output_env {
        let is_valid = variable.get_ref().chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let advice = "this has to be the name of an environment variable";
        resolver.require(is_valid, variable.span(), advice)?;
    }
    Ok(RunSettings {
        input_file: written
            .input_file
            .as_ref()
            .map(|file| resolver.plain_name(file))
            .transpose()?,
        output_env: written.output_env.as_ref().map(|name| name.get_ref().clone()),
        is_package: false,
        is_interactive: false,
        passes: None,
        max_timeouts: written.max_timeouts.unwrap_or(MAX_TIMEOUTS),
        limits,
        support: support(resolver, &written.support)?,
        requirements: None,
        explainer: written.explainer.as_ref().map(|path| resolver.program(path)),
    })
}

/// Every program is given these, so they are not private.
fn support(resolver: &Resolver, written: &[Text]) -> Checked<Vec<File>> {
    let mut support = Vec::new();
    for named in written {
        let path = resolver.root.join(named.get_ref());
        resolver.require(path.exists(), named.span(), "there is no such file or folder")?;
        let folder = path.file_name().filter(|_| path.is_dir());
        let folder = folder.map_or(String::new(), |name| format!("{}/", name.display()));
        support
            .extend(files_in(&path)?.iter().map(|file| file.at(format!("{folder}{}", file.path))));
    }
    Ok(support)
}

/// Students work in the template's place, so it is not private.
fn template(resolver: &Resolver, file: &Text) -> Checked<String> {
    let named_at = resolver.document.error(file.span(), "");
    resolver.text_of(&StaffProgram::new(resolver.root.join(file.get_ref()), named_at))
}

fn check_part_names(resolver: &Resolver, written: &raw::Problem, problem: &Problem) -> Checked<()> {
    let groups = written.groups.iter().map(|group| &group.name);
    for name in groups.chain(written.checks.iter().map(|check| &check.name)) {
        let holders = problem.parts().filter(|other| other.part.name == *name.get_ref());
        let advice = "two groups or checks have this name";
        resolver.require(holders.count() == 1, name.span(), advice)?;
    }
    Ok(())
}

fn check_requirements(
    resolver: &Resolver,
    written: &raw::Problem,
    problem: &Problem,
) -> Checked<()> {
    let of_groups = written.groups.iter().flat_map(|group| &group.requires);
    let required: Vec<&Text> =
        of_groups.chain(written.checks.iter().flat_map(|check| &check.requires)).collect();
    let names: Vec<&str> = problem.parts().map(|one| &*one.part.name).collect();
    for written in &required {
        let name = written.get_ref();
        if !names.contains(&&**name) {
            let error = resolver
                .document
                .error(written.span(), format!("there is no group or check `{name}`"));
            return Err(error.suggest(name, names));
        }
        let is_marked = problem
            .checks
            .iter()
            .any(|check| check.part.name == *name && check.marks_file().is_some());
        let advice = "a person marks this later, so nothing can require it";
        resolver.require(!is_marked, written.span(), advice)?;
    }
    problem.parts_in_order().map(drop).map_err(|stuck| {
        let first = required.iter().find(|name| stuck.contains(name.get_ref()));
        let message = format!("`requires` goes in a circle among {}", text::list(&stuck));
        resolver.document.error(first.map_or(0..0, |name| name.span()), message)
    })
}
