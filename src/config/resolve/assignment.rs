//! The top level of `judge.toml`.

use super::resolver::{Checked, Resolver};
use super::{idle, late, problem};
use crate::config::assignment::{Assignment, DEFAULT_CACHE_SIZE};
use crate::config::{raw, run_settings};
use crate::diagnostic::{Diagnostic, Document};
use crate::settings::{Languages, Limits};
use crate::text;

pub fn assignment(document: &Document) -> Checked<Assignment> {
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
    if config.problems.is_empty() {
        let error = Diagnostic::new(format!("{} has no problems", document.path.display()));
        return Err(error.help("add a line such as [problems.sum], with cases in fixtures/sum/"));
    }
    let limits = resolver.limits(Limits::default(), &config.limits)?;
    let mut problems = Vec::new();
    for (name, written) in &config.problems {
        problems.push(problem::resolve(&mut resolver, name, written, limits, &fixtures)?);
    }
    let title = config.title.unwrap_or_else(|| text::list(problems.iter().map(|p| &p.name)));
    let late = config.late.as_ref().map(|late| late::resolve(&resolver, late)).transpose()?;
    let Resolver { root, languages, private, warnings, .. } = resolver;
    Ok(Assignment {
        title,
        config: document.path.to_path_buf(),
        root,
        private,
        languages,
        problems,
        cache_size: config.cache_size.unwrap_or(DEFAULT_CACHE_SIZE),
        late,
        gradebook: config.gradebook,
        submissions: config.submissions,
        warnings,
        run_settings: run_settings::fingerprints(document)?,
    })
}
