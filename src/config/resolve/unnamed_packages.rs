//! The problems of a config that names none: the package in its folder, or a contest's packages.

use std::path::Path;

use super::idle;
use super::resolver::{Checked, Resolver};
use crate::basics::{Diagnostic, text};
use crate::config::assignment::FILE_NAME;
use crate::config::contest::{self, ContestProblem};
use crate::config::package::{self, Changes};
use crate::config::package_place::Place;
use crate::config::problem::Problem;
use crate::config::raw;
use crate::config::solutions::entries;
use crate::settings::{FileGlob, SomeLimits};

pub struct Packages {
    pub title: Option<String>,
    pub problems: Vec<Problem>,
}

pub fn at(resolver: &mut Resolver, config: &raw::Config, path: &Path) -> Checked<Packages> {
    let place = Place::open(path)?;
    let changes = Changes {
        limits: resolver.some_limits(&config.limits)?,
        default_limits: SomeLimits::default(),
        scoring: config.package_scoring,
        points: None,
        languages: &resolver.languages,
        language_keys: &config.languages,
    };
    if place.is_package() {
        resolver.private.extend(entries(&place.folder).into_iter().map(|(_, path)| path));
        let title = package::title(&place);
        let problem = package::problem(&place.name(), place, &changes)?;
        return Ok(Packages { title, problems: vec![problem] });
    }
    let contest = contest::read(&place.folder)?;
    if contest.entries.is_empty() {
        return Err(nothing_at(resolver, path, &contest.warnings));
    }
    let mut problems = Vec::new();
    for entry in &contest.entries {
        let mut problem = of_entry(entry, &place, &changes).unwrap_or_else(|why| Problem {
            name: entry.name.clone(),
            selected: true,
            files: Vec::from_iter(FileGlob::any_extension(&entry.name)),
            refusal: Some(why),
            ..Problem::default()
        });
        problem.files.extend(globs_of_label(entry, &contest.entries));
        resolver.warnings.extend(idle::config_in_package(resolver.document, &problem));
        resolver.private.extend(entry.path.iter().cloned());
        resolver.private.extend(problem.package.iter().map(|package| package.place.folder.clone()));
        problems.push(problem);
    }
    resolver.warnings.extend(contest.warnings);
    Ok(Packages { title: contest.title, problems })
}

fn of_entry(entry: &ContestProblem, contest: &Place, changes: &Changes) -> Checked<Problem> {
    let place = contest.open_within(&entry.path.clone()?)?;
    let default_limits = SomeLimits { time: entry.time_limit, ..SomeLimits::default() };
    package::problem(&entry.name, place, &Changes { default_limits, ..changes.clone() })
}

/// For problem A: `A.py`, `a.py` and what is in `A/`. They are written so that nothing is merely
/// like them, since one letter is a word in too many names.
fn globs_of_label(entry: &ContestProblem, all: &[ContestProblem]) -> Vec<FileGlob> {
    let is_free = |label: &&String| {
        let is_it = |name: &String| text::squash(name) == text::squash(label);
        let others = all.iter().filter(|other| other.name != entry.name);
        !label.is_empty()
            && label.chars().all(|c| c.is_ascii_alphanumeric())
            && !others.flat_map(|other| other.label.iter().chain([&other.name])).any(is_it)
    };
    let Some(label) = entry.label.as_ref().filter(is_free) else { return Vec::new() };
    let either_case = |c: char| format!("[{}{}]", c.to_ascii_uppercase(), c.to_ascii_lowercase());
    let label: String = label.chars().map(either_case).collect();
    let globs = [format!("{label}.*"), format!("**/{label}/*")];
    globs.iter().filter_map(|glob| FileGlob::new(glob).ok()).collect()
}

fn nothing_at(resolver: &Resolver, path: &Path, warnings: &[String]) -> Diagnostic {
    let config = &resolver.document.path;
    if config.extension().is_some_and(|extension| extension == "toml") {
        let error = Diagnostic::new(format!("{} has no problems", config.display()));
        return error.help("add a line such as [problems.sum], with cases in fixtures/sum/");
    }
    let deeper: String = warnings.iter().map(|warning| format!("; {warning}")).collect();
    let what = format!("{} holds no {FILE_NAME} and no problem package{deeper}", path.display());
    Diagnostic::new(what).help("a package is a folder with a problem.yaml, or a zip of one")
}
