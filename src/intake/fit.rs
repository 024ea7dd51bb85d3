//! How well a file fits each problem, and the names that an LMS has spoilt.

use std::collections::HashSet;

use super::candidate::Candidate;
use super::names::{self, Likeness};
use super::submission::WithoutSuffix;
use crate::basics::text;
use crate::config::{Assignment, Problem};
use crate::files::{folder_of, stem_and_extension};

/// An LMS's suffix that is longer than this is an identifier, which no student would type.
const LONGEST_TYPED_SUFFIX: usize = 32;

/// The greater fits better.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    pub likeness: Likeness,
    pub is_in_its_folder: bool,
}

impl Fit {
    pub fn of(file: &Candidate, problem: &Problem) -> Fit {
        let path = &file.file.path;
        let by_globs = problem.files.iter().map(|glob| names::likeness(glob, path));
        let mut likeness = by_globs.max().unwrap_or_default();
        if likeness < Likeness::Function && names_the_function(file, problem) {
            likeness = Likeness::Function;
        }
        // An untouched template gives way to any other candidate.
        if problem.is_template(&file.text) {
            likeness = likeness.min(Likeness::Near);
        }
        let mut folders = folder_of(path).split_terminator('/');
        let is_in_its_folder =
            folders.any(|name| text::squash(name) == text::squash(&problem.name));
        Fit { likeness, is_in_its_folder }
    }

    pub fn is_none(self) -> bool {
        self == Fit::default()
    }
}

/// A call counts as well, since the main file may leave the function to a helper.
fn names_the_function(file: &Candidate, problem: &Problem) -> bool {
    let Some(function) = &problem.fallback.function else { return false };
    file.is_source() && file.outline().identifiers.contains(function)
}

/// Takes an LMS's suffix off a name only where the result is expected, since `lab-1.py` may be real.
pub fn restore_names(
    files: &mut [Candidate],
    assignment: &Assignment,
    without_suffix: WithoutSuffix,
) {
    let globs = || assignment.problems.iter().flat_map(|problem| &problem.files);
    let likeness = |name: &str| globs().map(|glob| names::likeness(glob, name)).max();
    let mut paths: HashSet<String> = files.iter().map(|file| file.file.path.clone()).collect();
    let mut referred_to = None;
    for at in 0..files.len() {
        let given = files[at].file.path.clone();
        let Some(own) = without_suffix(&given).filter(|_| !given.contains('/')) else { continue };
        let is_expected = given.len() - own.len() > LONGEST_TYPED_SUFFIX
            || likeness(&own) > likeness(&given)
            || likeness(&own) == likeness(&given) && {
                let stems = referred_to.get_or_insert_with(|| stems_referred_to(files));
                stems.contains(&stem_and_extension(&own).0.to_lowercase())
                    && !stems.contains(&stem_and_extension(&given).0.to_lowercase())
            };
        if is_expected {
            let path = if paths.contains(&own) { format!("{given} as/{own}") } else { own };
            paths.remove(&given);
            paths.insert(path.clone());
            files[at].file.path = path;
        }
    }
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
