//! A `[problems.NAME]` table with a `package`, which the keys beside that override.

use std::path::Path;

use super::resolver::{Checked, Resolver};
use super::{group, idle, problem};
use crate::config::package::{self, Changes};
use crate::config::package_place::Place;
use crate::config::problem::Problem;
use crate::config::raw;
use crate::config::solutions::entries;
use crate::model::Slip;
use crate::parts::Rule;
use crate::settings::{CaseScores, RunSettings, Text};

pub fn resolve(
    resolver: &mut Resolver,
    config: &raw::Config,
    name: &Text,
    path: &Text,
    written: &raw::Problem,
) -> Checked<Problem> {
    refuse_keys(resolver, path, written)?;
    let place = open(resolver, path)?;
    if let Some(points) = &written.points {
        let is_negative = points.get_ref().is_negative();
        resolver.require(!is_negative, points.span(), "points cannot be negative")?;
    }
    let own_scoring = written.package_scoring.as_ref().map(|scoring| *scoring.get_ref());
    let changes = Changes {
        limits: resolver.some_limits(&written.limits)?,
        default_limits: resolver.some_limits(&config.limits)?,
        scoring: own_scoring.or(config.package_scoring),
        points: written.points.as_ref().map(|points| points.get_ref().clone()),
        languages: &resolver.languages,
        language_keys: &config.languages,
    };
    let mut problem = package::problem(&resolver.plain_name(name)?, place, &changes)?;
    let own = problem.running;
    problem.running = RunSettings {
        is_package: true,
        is_interactive: own.is_interactive,
        passes: own.passes,
        max_timeouts: written.max_timeouts.unwrap_or(own.max_timeouts),
        ..problem::run_settings(resolver, written, own.limits)?
    };
    problem::add_common_keys(resolver, written, &mut problem)?;
    refuse_for_its_kind(resolver, path, written, &problem)?;
    change_comparison(resolver, written, &mut problem)?;
    resolver.warnings.extend(idle::config_in_package(resolver.document, &problem));
    Ok(problem)
}

fn open(resolver: &mut Resolver, written: &Text) -> Checked<Place> {
    let path = resolver.root.join(written.get_ref().replace('\\', "/"));
    resolver.require(path.exists(), written.span(), "there is no such folder or zip")?;
    let place = Place::open(&path)?;
    let advice =
        "this is no problem package, since it has no problem.yaml; name one problem's folder";
    resolver.require(place.is_package(), written.span(), advice)?;
    resolver.private.extend(entries(&place.folder).into_iter().map(|(_, path)| path));
    resolver.private.extend([path, place.folder.clone()]);
    Ok(place)
}

fn refuse(resolver: &Resolver, path: &Text, keys: &[(&str, bool)], why: &str) -> Checked<()> {
    let Some((key, _)) = keys.iter().find(|(_, is_given)| *is_given) else { return Ok(()) };
    Err(resolver.document.error(path.span(), format!("`{key}` cannot stand beside this: {why}")))
}

/// The keys that no package can take.
fn refuse_keys(resolver: &Resolver, path: &Text, written: &raw::Problem) -> Checked<()> {
    let of_cases = [
        ("groups", !written.groups.is_empty()),
        ("expect", written.expect.is_some()),
        ("reference", written.reference.is_some()),
        ("raw_fixtures", written.raw_fixtures),
    ];
    refuse(resolver, path, &of_cases, "a package brings its own groups, cases and goldens")?;
    let of_staff =
        [("validator", written.validator.is_some()), ("solutions", written.solutions.is_some())];
    refuse(resolver, path, &of_staff, "a package has those in input_validators/ and submissions/")?;
    let of_projects = [
        ("required", !written.required.is_empty()),
        ("provided", written.provided.is_some()),
        ("build", !written.build.is_empty()),
        ("build_time", written.build_time.is_some()),
        ("build_memory", written.build_memory.is_some()),
        ("run", written.run.is_some()),
    ];
    let why = "a package's submissions are built and run as [languages] says";
    refuse(resolver, path, &of_projects, why)?;
    let of_drivers =
        [("function", written.function.is_some()), ("drivers", !written.drivers.is_empty())];
    refuse(resolver, path, &of_drivers, "a package has its drivers in include/")
}

/// The keys that this package's validator leaves no room for.
fn refuse_for_its_kind(
    resolver: &Resolver,
    path: &Text,
    written: &raw::Problem,
    problem: &Problem,
) -> Checked<()> {
    let replacing =
        [("compare", written.compare.is_some()), ("checker", written.checker.is_some())];
    let checkers = Vec::from_iter(problem.groups.iter().flat_map(|one| &one.comparison.checkers));
    if problem.running.is_led_by_checker() {
        let why = "the package's validator takes part in every run";
        let has = |is_it: fn(&Rule) -> bool| problem.checks.iter().any(|check| is_it(&check.rule));
        let of_runs = [
            ("input_file", written.input_file.is_some()),
            ("output_env", written.output_env.is_some()),
            ("explainer", written.explainer.is_some()),
            ("memcheck", has(|rule| matches!(rule, Rule::Memcheck(_)))),
            ("line_runs", has(|rule| matches!(rule, Rule::LineRuns(_)))),
        ];
        refuse(resolver, path, &[&replacing[..], &of_runs].concat(), why)?;
    }
    if checkers.iter().any(|checker| checker.scores == CaseScores::Required) {
        refuse(resolver, path, &replacing, "the package's validator gives the scores")?;
    }
    let forgives = Slip::ALL.iter().any(|&slip| written.forgive.of(slip).is_some());
    let has_checker =
        written.checker.is_some() || !checkers.is_empty() && written.compare.is_none();
    let loosening = [
        ("forgive", forgives && written.compare.is_none()),
        ("tolerance", written.tolerance.is_some() && has_checker),
    ];
    refuse(resolver, path, &loosening, "a validator decides, unless `compare` replaces it")?;
    let both = [("compare", written.compare.is_some() && written.checker.is_some())];
    refuse(resolver, path, &both, "the `checker` decides")
}

/// `compare` and `checker` replace the package's validator. `tolerance` alone changes its default one.
fn change_comparison(
    resolver: &mut Resolver,
    written: &raw::Problem,
    problem: &mut Problem,
) -> Checked<()> {
    let stated = group::defaults(resolver, written, problem.running.limits, Path::new("").into())?;
    let is_replaced = written.compare.is_some() || written.checker.is_some();
    let tolerance = written.tolerance.as_ref().map(|tolerance| tolerance.get_ref().bounds());
    for group in &mut problem.groups {
        if is_replaced {
            group.comparison = stated.comparison.clone();
        }
        for case in &mut group.cases {
            if is_replaced {
                case.token_rules = None;
                case.checker_args.clear();
            } else if let Some((rules, bounds)) = case.token_rules.as_mut().zip(tolerance) {
                (rules.absolute, rules.relative) = (bounds.absolute, bounds.relative);
            }
        }
    }
    Ok(())
}
