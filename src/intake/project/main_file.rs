//! A project's main file: the one that checks read first, that drivers call, and whose language counts.

use std::collections::HashMap;

use super::root::{Placed, Whose};
use crate::config::{Assignment, Problem};
use crate::files::{is_header, stem_and_extension};
use crate::intake::candidate::Candidate;
use crate::intake::chooser::Chooser;
use crate::intake::fit::Fit;
use crate::settings::Project;

/// Its index in `placed`.
pub fn of(
    placed: &[Placed],
    files: &[Candidate],
    whose: Whose,
    project: &Project,
    problem: &Problem,
    assignment: &Assignment,
) -> Option<usize> {
    let path: HashMap<usize, &str> = placed.iter().map(|one| (one.at, &*one.path)).collect();
    let required_at = |at| project.required.iter().position(|required| required == path[&at]);
    let may_be_for_it = |&at: &usize| {
        let own = Fit::of(&files[at], problem);
        required_at(at).is_some()
            || assignment.problems.iter().all(|other| Fit::of(&files[at], other) <= own)
    };
    let is_code = |at: usize| files[at].is_source() || is_header(path[&at]);
    let is_named = |at| problem.names_file(path[&at]);
    let is_asked_for =
        |at| required_at(at).is_some() || is_named(at) && path[&at].ends_with(".sql");
    let is_like_provided = |at| {
        project.provided.iter().any(|file| file.extension() == stem_and_extension(path[&at]).1)
    };
    let among = placed.iter().map(|one| one.at).filter(may_be_for_it).collect();
    let is_about_tests = whose == Whose::Student
        && problem.has_only_student_tests()
        && project.required_code().next().is_none();
    let main = Chooser::new("the main file", files, among)
        .prefer("it is of the kind that is graded, tests or code", |at| {
            project.own_tests.is_empty()
                || is_code(at) && project.is_own_test(path[&at]) == is_about_tests
        })
        .prefer("it is code that `files` names", |at| {
            is_code(at) && is_named(at) && problem.names_its_files
        })
        .prefer("it is required code", |at| is_code(at) && required_at(at).is_some())
        .prefer("`ignore` does not set it aside", |at| !files[at].is_ignored)
        .prefer("the problem takes its language", |at| {
            files[at].language.is_none_or(|own| problem.takes(own, &assignment.languages).is_some())
        })
        .prefer("it is a source, and no test or build script", |at| {
            files[at].is_source() && (!files[at].is_sideline() || is_asked_for(at))
        })
        .prefer("it is code", is_code)
        .prefer("it is named for the problem", is_named)
        .prefer("it is named `main`", |at| files[at].is_named_main())
        .prefer("it is of a kind that is required or provided", |at| {
            is_like_provided(at) || required_at(at).is_some()
        })
        .prefer_least("it comes first in `required`", |at| required_at(at).unwrap_or(usize::MAX))
        .settle_or_take_the_first()?;
    placed.iter().position(|one| one.at == main)
}
