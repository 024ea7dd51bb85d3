//! The top level of `judge.toml`.

use std::path::Path;

use super::resolver::{Checked, Resolver};
use super::{idle, late, package, problem, unnamed_packages};
use crate::basics::{Document, text};
use crate::config::assignment::{Assignment, DEFAULT_CACHE_SIZE};
use crate::config::{raw, run_settings};
use crate::settings::{Languages, Limits, LmsAddress, Text};

pub fn assignment(document: &Document) -> Checked<Assignment> {
    resolve(document, &document.folder())
}

/// The packages at a path, as they are. `stand_in` is the file that takes the place of a config.
pub fn without_config(stand_in: &Path, packages: &Path) -> Checked<Assignment> {
    resolve(&Document { path: stand_in.into(), text: "".into() }, packages)
}

/// A config that names no problem is for the `packages`.
fn resolve(document: &Document, packages: &Path) -> Checked<Assignment> {
    let config: raw::Config = document.parse_toml()?;
    let root = document.folder();
    let private = vec![document.path.to_path_buf()];
    let languages = Languages::built_in();
    let mut resolver = Resolver { document, root, languages, private, warnings: Vec::new() };
    let fixtures = resolver.path(config.fixtures.as_deref().unwrap_or("fixtures"));
    resolver.path("reference");
    resolver.path("solutions");
    for (id, keys) in &config.languages {
        let is_new = resolver.languages.get(id.get_ref()).is_none();
        resolver.languages.set(id.get_ref(), keys.clone()).map_err(|message| {
            let error = document.error(id.span(), message);
            if is_new { error.suggest(id.get_ref(), resolver.languages.ids()) } else { error }
        })?;
    }
    resolver.warnings.extend(idle::in_languages(&resolver.languages));
    let limits = resolver.limits(Limits::default(), &config.limits)?;
    let mut problems = Vec::new();
    for (name, written) in &config.problems {
        problems.push(match &written.package {
            Some(path) => package::resolve(&mut resolver, &config, name, path, written)?,
            None => problem::resolve(&mut resolver, name, written, limits, &fixtures)?,
        });
    }
    let mut title = config.title.clone();
    if problems.is_empty() {
        let found = unnamed_packages::at(&mut resolver, &config, packages)?;
        problems = found.problems;
        title = title.or(found.title);
    }
    if config.package_scoring.is_some() && !problems.iter().any(|problem| problem.is_package()) {
        let idle = "`package_scoring` has no effect, since no problem is a package";
        resolver.warnings.push(idle.to_owned());
    }
    let title = title.unwrap_or_else(|| text::list(problems.iter().map(|p| &p.name)));
    let lms = config.lms.as_ref().map(|lms| lms_address(document, &lms.url)).transpose()?;
    let late = config.late.as_ref().map(|late| late::resolve(&resolver, late, lms.is_some()));
    let late = late.transpose()?;
    for earlier in late.iter().flat_map(|late| &late.slip_days).flat_map(|rule| &rule.earlier) {
        resolver.private.push(resolver.root.join(earlier));
    }
    if let Some(zone) = &config.gradebook.zone {
        let advice = "this is not the name of a time zone, such as \"Asia/Tokyo\"";
        resolver.require(jiff::tz::TimeZone::get(zone.get_ref()).is_ok(), zone.span(), advice)?;
    }
    let mut not_secret = Vec::new();
    for named in &config.not_secret {
        let path = resolver.root.join(named.get_ref().replace('\\', "/"));
        resolver.require(path.exists(), named.span(), "there is no such file or folder")?;
        not_secret.push(path);
    }
    let Resolver { root, languages, private, warnings, .. } = resolver;
    Ok(Assignment {
        title,
        config: document.path.to_path_buf(),
        document: document.clone(),
        root,
        private,
        not_secret,
        languages,
        cache_size: config.cache_size.unwrap_or(DEFAULT_CACHE_SIZE),
        late,
        lms,
        gradebook: config.gradebook,
        submissions: config.submissions,
        warnings,
        key_hashes: run_settings::hashes(document, &problems)?,
        problems,
    })
}

fn lms_address(document: &Document, written: &Text) -> Checked<LmsAddress> {
    LmsAddress::parse(written.get_ref()).map_err(|why| document.error(written.span(), why))
}
