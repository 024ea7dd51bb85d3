//! Finds settings that would have no effect. A config that has them still loads, with a warning.

use std::fs;

use crate::basics::Document;
use crate::config::assignment::FILE_NAME;
use crate::config::problem::Problem;
use crate::config::raw;
use crate::model::Slip;
use crate::settings::{Group, Languages, Mode, Protocol};

pub fn in_problem(written: &raw::Problem, problem: &Problem) -> Vec<String> {
    let mut idle = Vec::new();
    if written.checker.is_some() && written.compare.is_some() {
        idle.push("`compare` has no effect, since the `checker` decides".to_owned());
    }
    let mut checkers =
        written.checker.iter().chain(written.groups.iter().flat_map(|group| &group.checker));
    if checkers
        .any(|checker| checker.full_points.is_some() && checker.protocol != Protocol::Testlib)
    {
        idle.push(
            "`full_points` has no effect, since only testlib checkers give points".to_owned(),
        );
    }
    if written.function.is_some() && written.drivers.is_empty() {
        idle.push("`function` only helps to find the file, since there are no `drivers`; to call it on every case, set it on a group".to_owned());
    }
    if written.build.is_empty() && (written.build_time.is_some() || written.build_memory.is_some())
    {
        idle.push("`build_time` and `build_memory` have no effect without `build`; for a language's own build, set them under [languages]".to_owned());
    }
    idle.extend(unused_by_any_group(written, problem));
    for (group, resolved) in written.groups.iter().zip(&problem.groups) {
        if group.tolerance.is_some() && !resolved.comparison.checkers.is_empty() {
            idle.push(format!(
                "the `tolerance` of `{}` has no effect, since the `checker` decides",
                resolved.part.name
            ));
        }
    }
    idle.extend(needless_pardons(problem));
    for check in &problem.checks {
        if check.languages.as_ref().is_some_and(|ids| !ids.iter().any(|id| problem.allows(id))) {
            idle.push(format!("the check `{}` applies to none of its languages", check.part.name));
        }
    }
    idle.into_iter().map(|what| format!("in `{}`, {what}", problem.name)).collect()
}

/// Slips that a group's `compare` never sees, or that cannot mend one JSON value.
fn needless_pardons(problem: &Problem) -> Vec<String> {
    let mut idle = Vec::new();
    for group in &problem.groups {
        let (name, mode) = (&group.part.name, group.comparison.mode);
        for pardon in &group.comparison.forgive {
            let why = match (pardon.slip, mode) {
                (Slip::Prompts | Slip::Order | Slip::OtherLines, _) if mode.searches() => {
                    "it only looks for the golden's lines, in order"
                }
                (Slip::Order, _) if group.calls_with_json() => "a function's result is one line",
                (Slip::Ending, _) if group.expect.exit => "its exit code is compared",
                (Slip::Order, Mode::UnorderedLines) => "`unordered-lines` ignores the order",
                (Slip::Spacing, Mode::Tokens) if !pardon.deduct.is_zero() => {
                    "`tokens` ignores the space between words"
                }
                _ => continue,
            };
            idle.push(format!(
                "`forgive.{}` has no effect on `{name}`, since {why}",
                pardon.slip.key()
            ));
        }
        if mode == Mode::UnorderedLines && group.calls_with_json() {
            idle.push(format!(
                "`unordered-lines` has no effect on `{name}`, since a function's result is one line"
            ));
        }
    }
    idle
}

/// The problem's keys that each of its groups replaces, or has no use for.
fn unused_by_any_group(written: &raw::Problem, problem: &Problem) -> Vec<String> {
    let inheriting =
        || written.groups.iter().zip(&problem.groups).filter(|(group, _)| group.checker.is_none());
    let comparisons = || problem.groups.iter().map(|group| &group.comparison);
    let forgives = Slip::ALL
        .iter()
        .any(|&slip| written.forgive.of(slip).as_ref().is_some_and(|on| on.get_ref().0.is_some()));
    let mut keys = Vec::new();
    if written.groups.is_empty() {
        return keys;
    }
    if written.checker.is_some()
        && inheriting().all(|(_, group)| group.comparison.checkers.is_empty())
    {
        keys.push("checker".to_owned());
    }
    if forgives && comparisons().all(|comparison| comparison.forgive.is_empty()) {
        keys.push("forgive".to_owned());
    }
    let uses_tolerance = comparisons()
        .any(|one| one.tolerance.is_some() && matches!(one.mode, Mode::Tokens | Mode::Json));
    if written.tolerance.is_some() && !uses_tolerance {
        keys.push("tolerance".to_owned());
    }
    let takes_expect = |(written, group): (&raw::Group, &Group)| {
        written.expect.is_none() && written.cases.is_none() && group.runs_the_program()
    };
    if written.expect.is_some() && !written.groups.iter().zip(&problem.groups).any(takes_expect) {
        keys.push("expect".to_owned());
    }
    if written.max_timeouts.is_some() && !problem.groups.iter().any(Group::has_fixtures) {
        keys.push("max_timeouts".to_owned());
    }
    if !written.drivers.is_empty() && problem.samples().is_none() {
        keys.push("drivers".to_owned());
    }
    keys.into_iter()
        .map(|key| format!("`{key}` has no effect, since no group takes it over"))
        .collect()
}

/// An assignment has one config, so one that a package holds for its own use is not read.
pub fn config_in_package(used: &Document, problem: &Problem) -> Option<String> {
    let own = problem.package.as_ref()?.place.folder.join(FILE_NAME);
    let is_another =
        fs::canonicalize(&own).ok()? != fs::canonicalize(&used.path).unwrap_or_default();
    is_another.then(|| format!("{} has no effect, unless --config names its folder", own.display()))
}

pub fn in_languages(languages: &Languages) -> Vec<String> {
    let mut idle = Vec::new();
    for language in languages.iter() {
        if let Some(fallback) = language.fallback.as_ref().filter(|id| languages.get(id).is_none())
        {
            idle.push(format!(
                "the `fallback` of `{}` has no effect, since there is no language `{fallback}`",
                language.id
            ));
        }
    }
    idle
}
