//! Takes off the suffix that an LMS adds to the name of a file that is handed in again.

use std::cell::OnceCell;
use std::collections::HashSet;

use tracing::info;

use super::candidate::Candidate;
use super::names;
use super::submission::Submission;
use crate::config::Assignment;
use crate::files::{base_name, stem_and_extension};

/// A suffix that is longer than this is an identifier, which no student would type.
const LONGEST_TYPED_SUFFIX: usize = 32;

/// Only where the name without it is expected, since `lab-1.py` may be the student's own.
pub fn remove(files: &mut [Candidate], assignment: &Assignment, submission: &Submission) {
    let Some(without_suffix) = submission.without_suffix else { return };
    let globs = || assignment.problems.iter().flat_map(|problem| &problem.files);
    let likeness = |name: &str| globs().map(|glob| names::likeness(glob, name)).max();
    let (of_projects, referred_to) = (names_in_projects(assignment), OnceCell::new());
    let mut paths: HashSet<String> = files.iter().map(|file| file.file.path.clone()).collect();
    for at in 0..files.len() {
        let given = files[at].file.path.clone();
        let Some(own) = without_suffix(&given).filter(|_| !given.contains('/')) else { continue };
        let has_only_own = |names: &HashSet<String>, part: fn(&str) -> &str| {
            [&own, &given].map(|name| names.contains(&part(name).to_lowercase())) == [true, false]
        };
        let is_expected = given.len() - own.len() > LONGEST_TYPED_SUFFIX
            || likeness(&own) > likeness(&given)
            || has_only_own(&of_projects, base_name)
            || likeness(&own) == likeness(&given)
                && has_only_own(referred_to.get_or_init(|| stems_referred_to(files)), |name| {
                    stem_and_extension(name).0
                });
        if is_expected {
            info!(target: "file", "reads {given} as {own}, without the LMS's suffix");
            let path = if paths.contains(&own) { format!("{given} as/{own}") } else { own };
            paths.remove(&given);
            paths.insert(path.clone());
            files[at].file.path = path;
        }
    }
}

/// In lower case, the names of the files that projects require, provide or are built by.
fn names_in_projects(assignment: &Assignment) -> HashSet<String> {
    let mut paths = Vec::new();
    for project in assignment.selected().flat_map(|problem| &problem.project) {
        paths.extend(&project.required);
        paths.extend(project.provided.iter().map(|file| &file.path));
        paths.extend(project.tools.iter().flat_map(|tool| &tool.build_files));
    }
    paths.into_iter().map(|path| base_name(path).to_lowercase()).collect()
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
