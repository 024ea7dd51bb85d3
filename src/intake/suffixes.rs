//! Takes off the suffix that an LMS adds to the name of a file that is handed in again.

use std::cell::OnceCell;
use std::collections::HashSet;

use tracing::info;

use super::candidate::Candidate;
use super::names;
use super::submission::Submission;
use crate::config::Assignment;
use crate::files::{base_name, stem_and_extension};
use crate::settings::Project;

/// A suffix that is longer than this is an identifier, which no student would type.
const LONGEST_TYPED_SUFFIX: usize = 32;

/// The files' paths, each without its suffix where `is_expected` says so of the name with and
/// without it. Elsewhere it stays, since `lab-1.py` may be the student's own.
fn paths_without(
    files: &[Candidate],
    submission: &Submission,
    is_expected: impl Fn(&str, &str) -> bool,
) -> Vec<String> {
    let mut paths: Vec<String> = files.iter().map(|file| file.file.path.clone()).collect();
    let Some(without_suffix) = submission.without_suffix else { return paths };
    let mut taken: HashSet<String> = paths.iter().cloned().collect();
    for given in paths.iter_mut().filter(|path| !path.contains('/')) {
        let Some(own) = without_suffix(given).filter(|own| is_expected(given, own)) else {
            continue;
        };
        info!(target: "file", "reads {given} as {own}, without the LMS's suffix");
        taken.remove(given);
        *given = if taken.insert(own.clone()) { own } else { format!("{given} as/{own}") };
    }
    paths
}

/// For all problems: where their `files`, or the student's own sources, expect the name.
pub fn remove(files: &mut [Candidate], assignment: &Assignment, submission: &Submission) {
    let globs = || assignment.problems.iter().flat_map(|problem| &problem.files);
    let likeness = |name: &str| globs().map(|glob| names::likeness(glob, name)).max();
    let stems = OnceCell::new();
    let is_referred_to = |name: &str| {
        stems
            .get_or_init(|| stems_referred_to(files))
            .contains(&stem_and_extension(name).0.to_lowercase())
    };
    let paths = paths_without(files, submission, |given, own| {
        given.len() - own.len() > LONGEST_TYPED_SUFFIX
            || likeness(own) > likeness(given)
            || likeness(own) == likeness(given) && is_referred_to(own) && !is_referred_to(given)
    });
    files.iter_mut().zip(paths).for_each(|(file, path)| file.file.path = path);
}

/// For one project alone: where it requires, provides or is built by a file of that name.
pub fn paths_in(project: &Project, files: &[Candidate], submission: &Submission) -> Vec<String> {
    let mut known = Vec::from_iter(&project.required);
    let of_pytest = "conftest.py".to_owned();
    known.extend(project.named_tests());
    known.extend((!project.own_tests.is_empty()).then_some(&of_pytest));
    known.extend(project.provided.iter().map(|file| &file.path));
    known.extend(project.tools.iter().flat_map(|tool| &tool.build_files));
    let is_known =
        |name: &str| known.iter().any(|it| base_name(it).to_lowercase() == name.to_lowercase());
    let mut paths =
        paths_without(files, submission, |given, own| is_known(own) && !is_known(given));
    // A second file of tests is not run, and the student is told so under its own name.
    for (path, Candidate { file, .. }) in paths.iter_mut().zip(files) {
        let is_a_test = project.named_tests().any(|it| base_name(it) == base_name(path));
        if is_a_test && path.contains('/') {
            path.clone_from(&file.path);
        }
    }
    paths
}

/// In lower case. Headers count among the sources here.
fn stems_referred_to(files: &[Candidate]) -> HashSet<String> {
    let mut stems = HashSet::new();
    for outline in files.iter().map(Candidate::outline) {
        stems.extend(outline.modules().map(str::to_lowercase));
        stems.extend(
            outline.file_names.iter().map(|name| stem_and_extension(name).0.to_lowercase()),
        );
    }
    stems
}
