//! The keys of a problem that make it a project.

use std::sync::Arc;

use indexmap::IndexSet;

use super::resolver::{Checked, Resolver};
use super::{dependencies, notebook_suite, shell_text};
use crate::config::problem::dependencies_file;
use crate::config::raw;
use crate::files::{File, tree_in};
use crate::settings::{Budget, Case, CaseCommands, Group, Project, Requirements, Suite, Text};

pub fn resolve(
    resolver: &mut Resolver,
    name: &Text,
    written: &raw::Problem,
    groups: &[Group],
    requirements: Option<Arc<Requirements>>,
) -> Checked<Option<Arc<Project>>> {
    let suites: Vec<&Suite> = groups.iter().filter_map(Group::suite).collect();
    let mut with_commands = Vec::from_iter(groups);
    with_commands.sort_by_key(|group| group.suite().is_some());
    let mut commands: Vec<_> =
        with_commands.iter().filter_map(|group| Some(group.command()?.to_vec())).collect();
    commands.extend(suites.iter().map(|suite| suite.run_one.clone()).filter(|it| !it.is_empty()));
    commands.extend(commands_of_cases(groups));
    let own_tests = groups.iter().filter_map(Group::student_tests);
    let own_tests = Vec::from_iter(own_tests.map(|tests| tests.files.clone()));
    let has_files = !written.required.is_empty()
        || written.provided.is_some()
        || !suites.is_empty()
        || !own_tests.is_empty();
    if !has_files && written.build.is_empty() && written.run.is_none() && commands.is_empty() {
        return Ok(None);
    }
    if let (Some(first), None) = (written.build.first(), &written.run) {
        let advice = "with `build`, say how to start the program, such as run = [\"./main\"]";
        resolver.require(!groups.iter().any(Group::runs_the_program), first.span(), advice)?;
    }
    let mut project = Project {
        name: name.get_ref().clone(),
        required: written
            .required
            .iter()
            .map(|path| resolver.inner_path(path))
            .collect::<Checked<_>>()?,
        provided: provided(resolver, written, groups)?,
        build: written
            .build
            .iter()
            .map(|command| resolver.command(command))
            .collect::<Checked<_>>()?,
        run: written.run.as_ref().map(|run| resolver.command(run)).transpose()?.unwrap_or_default(),
        commands,
        frameworks: suites
            .iter()
            .filter_map(|suite| suite.framework)
            .chain(own_tests.iter().map(|tests| tests.framework))
            .collect(),
        own_tests,
        test_files: suites.iter().flat_map(|suite| suite.files.iter().cloned()).collect(),
        dependencies: dependencies::archive(resolver, &dependencies_file(name.get_ref()))?,
        requirements,
        ..Project::default()
    };
    refuse_replacements(resolver, written, &project)?;
    if project.required.is_empty() {
        project.required = notebook_suite::notebooks_of(&suites, &project.name);
    }
    project.find_tools(&resolver.languages);
    project.build_budget =
        Budget { time: written.build_time, memory: written.build_memory, output: None };
    Ok(Some(Arc::new(project)))
}

fn commands_of_cases(groups: &[Group]) -> IndexSet<Vec<String>> {
    let cases = groups.iter().flat_map(|group| &group.inline_cases);
    let commands = cases.filter_map(Case::commands).flat_map(CaseCommands::all);
    commands.flat_map(|command| shell_text::with_those_within(command)).collect()
}

fn provided(
    resolver: &mut Resolver,
    written: &raw::Problem,
    groups: &[Group],
) -> Checked<Vec<File>> {
    let Some(named) = &written.provided else { return Ok(Vec::new()) };
    let folder = resolver.path(named.get_ref());
    let real = folder.join(".").canonicalize().ok().filter(|real| real.is_dir());
    let real =
        real.ok_or_else(|| resolver.document.error(named.span(), "there is no such folder"))?;
    let references = groups.iter().flat_map(|group| &group.reference).map(|one| &one.path);
    let versions =
        groups.iter().filter_map(Group::student_tests).flat_map(|tests| tests.programs());
    let references = references.chain(versions.map(|version| &version.path));
    for secret in references.chain(groups.iter().map(|group| &group.folder)) {
        let is_within = secret.canonicalize().is_ok_and(|secret| secret.starts_with(&real));
        let message =
            format!("every program can read this folder, and it holds {}", secret.display());
        resolver.require(!is_within, named.span(), &message)?;
    }
    tree_in(&folder)
}

/// A staff file in the place of a student's would be graded for everyone.
fn refuse_replacements(
    resolver: &Resolver,
    written: &raw::Problem,
    project: &Project,
) -> Checked<()> {
    for (required, named) in project.required.iter().zip(&written.required) {
        let is_a_test = project.test_files.iter().any(|file| &file.path == required)
            && !project.is_own_test(required);
        let message = format!("a suite's {required} would replace the student's");
        resolver.require(!is_a_test, named.span(), &message)?;
        for File { path, .. } in &project.provided {
            if path.eq_ignore_ascii_case(required) {
                let message =
                    format!("the provided file {path} would replace the student's {required}");
                let error = resolver.document.error(named.span(), message);
                return Err(
                    error.help("take it out of the `provided` folder, or out of `required`")
                );
            }
        }
    }
    let is_named = |file: &&File| project.named_tests().any(|path| *path == file.path);
    if let Some((file, named)) =
        project.provided.iter().find(is_named).zip(written.provided.as_ref())
    {
        let message = format!("the provided file {} would replace the student's tests", file.path);
        return Err(resolver.document.error(named.span(), message));
    }
    Ok(())
}
