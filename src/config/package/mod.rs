//! A Kattis/ICPC problem package, legacy or 2025-09, translated into a problem. What real
//! packages bend gets a warning; what would be graded wrongly is refused by name.
//!
//! What a config or a contest says about it comes in as `Changes`; with no config there are none. A
//! contest's broken package stays in the assignment with its `refusal`, so that its students' files
//! are not taken for another problem's.

mod changes;
mod constants;
mod data;
mod domjudge;
mod languages;
mod limits;
mod manifest;
mod programs;
mod scoring;
mod submissions;
mod yaml;

pub use self::changes::Changes;
pub use self::constants::with_constants;
use self::manifest::Package;
use super::Problem;
use super::package_place::{MANIFEST, PackageFacts, Place};
use super::raw::PackageScoring;
use crate::basics::{Diagnostic, Points};
use crate::model::Tree;
use crate::settings::{Comparison, FileGlob, Group, Mode, RunSettings};

/// The files and folders of a package that grading reads, if its time limit is known.
pub const GRADED_BY: [&str; 5] =
    [MANIFEST, "data", "include", "output_validator", "output_validators"];

/// The name that a package gives itself.
pub fn title(place: &Place) -> Option<String> {
    let yaml = yaml::Yaml::read(&place.folder.join(MANIFEST), &Default::default()).ok()?;
    yaml.text("name").or(yaml.at("name").text("en"))
}

pub fn problem(name: &str, place: Place, changes: &Changes) -> Result<Problem, Diagnostic> {
    let mut warnings = Vec::new();
    let mut package = Package::read(&place.folder, &mut warnings)?;
    warnings.extend(package.yaml.at("limits").unknown_keys(limits::KEYS));
    if package.is_scoring {
        scoring::choose_rules(&mut package, changes.scoring.unwrap_or_default(), &mut warnings)?;
    }
    let (limits, derive_time) = limits::of_cases(&package, changes, &mut warnings)?;
    let checkers = programs::checkers(&package, &mut warnings)?;
    let comparison = Comparison { mode: Mode::Tokens, checkers, ..Comparison::default() };
    let base = Group { limits, comparison, ..Group::default() };
    let mut flaws = Vec::new();
    let mut data = data::read(&package, &base, &mut warnings, &mut flaws)?;
    let mut tree = if package.scoring == PackageScoring::Domjudge {
        domjudge::tree(&package, &mut data)?
    } else {
        scoring::tree(&package, &mut data)?
    };
    let scoring_advice = domjudge::advice(&package, &tree).filter(|_| changes.scoring.is_none());
    warnings.extend(scoring_advice.clone());
    let factor = scale(&mut tree, changes.points.as_ref())?;
    let languages = languages::with_limits(&package, changes)?;
    let pypy = languages::pypy(&languages, changes);
    let problem = Problem {
        name: name.to_owned(),
        selected: true,
        files: Vec::from_iter(FileGlob::any_extension(name)),
        languages: package.allowed_languages(),
        running: RunSettings {
            max_timeouts: if package.is_scoring { 0 } else { 3 },
            is_package: true,
            is_interactive: package.is_interactive,
            passes: limits::passes(&package)?,
            limits,
            ..RunSettings::default()
        },
        raw_fixtures: true,
        largest_source: limits::largest_source(&package)?,
        validators: programs::input_validators(&package),
        include: programs::included_files(&package)?,
        solutions: submissions::read(&package, &factor)?,
        constants: package.constants.clone(),
        derive_time: Some(derive_time),
        groups: data.into_groups(&package, &base, &tree),
        tree: Some(tree),
        package: Some(PackageFacts { place, languages, pypy, warnings, flaws, scoring_advice }),
        ..Problem::default()
    };
    problem.parts_in_order().map_err(|names| {
        let names = crate::basics::text::list(names);
        Diagnostic::new(format!("the `require_pass` of {names} names no earlier group"))
    })?;
    Ok(problem)
}

/// Makes the best score `points`, and returns the factor that this took.
fn scale(tree: &mut Tree, points: Option<&Points>) -> Result<Points, Diagnostic> {
    let Some(points) = points else { return Ok(Points::whole(1)) };
    let factor = points.share_of(&tree.max).ok_or_else(|| {
        Diagnostic::new("the package's best score is 0, so it cannot be scaled to `points`")
    })?;
    tree.scale(&factor);
    Ok(factor)
}
