//! A Kattis/ICPC problem package, legacy or 2025-09, translated into an assignment. What real
//! packages bend gets a warning; what would be graded wrongly is refused by name.

mod constants;
mod data;
mod limits;
mod manifest;
mod programs;
mod scoring;
mod submissions;
mod yaml;

use std::path::Path;

pub use self::constants::with_constants;
pub use self::manifest::FILE_NAME;
use self::manifest::Package;
use super::solutions::entries;
use super::{Assignment, DEFAULT_CACHE_SIZE, Problem};
use crate::diagnostic::Diagnostic;
use crate::settings::{Comparison, FileGlob, Group, Mode, RunSettings};

pub fn load(root: &Path) -> Result<Assignment, Diagnostic> {
    let mut warnings = Vec::new();
    let mut package = Package::read(root, &mut warnings)?;
    warnings.extend(package.yaml.at("limits").unknown_keys(limits::KEYS));
    if package.is_scoring {
        scoring::choose_rules(&mut package, &mut warnings)?;
    }
    let problem = problem(&package, &mut warnings)?;
    Ok(Assignment {
        title: package.title(),
        config: root.join(FILE_NAME),
        root: root.to_owned(),
        private: entries(root).into_iter().map(|(_, path)| path).collect(),
        languages: limits::languages(&package)?,
        problems: vec![problem],
        cache_size: DEFAULT_CACHE_SIZE,
        late: None,
        gradebook: Default::default(),
        submissions: Default::default(),
        warnings,
        run_settings: Default::default(),
    })
}

fn problem(package: &Package, warnings: &mut Vec<String>) -> Result<Problem, Diagnostic> {
    let name = package.name();
    let (limits, derive_time) = limits::of_cases(package)?;
    let checkers = programs::checkers(package, warnings)?;
    let mut problem = Problem {
        selected: true,
        files: Vec::from_iter(FileGlob::any_extension(&name)),
        languages: package.allowed_languages(),
        running: RunSettings {
            max_timeouts: if package.is_scoring { 0 } else { 3 },
            is_interactive: package.is_interactive,
            limits,
            ..RunSettings::default()
        },
        raw_fixtures: true,
        largest_source: limits::largest_source(package)?,
        validators: programs::input_validators(package),
        include: programs::included_files(package)?,
        solutions: submissions::read(package)?,
        constants: package.constants.clone(),
        name,
        derive_time: Some(derive_time),
        ..Problem::default()
    };
    let comparison = Comparison { mode: Mode::Tokens, checkers, ..Comparison::default() };
    let base = Group { limits, comparison, ..Group::default() };
    let mut data = data::read(package, &base, warnings)?;
    let tree = scoring::tree(package, &mut data)?;
    problem.groups = data.into_groups(package, &base, &tree);
    problem.tree = Some(tree);
    problem.parts_in_order().map_err(|names| {
        let names = crate::text::list(names);
        Diagnostic::new(format!("the `require_pass` of {names} names no earlier group"))
    })?;
    Ok(problem)
}
