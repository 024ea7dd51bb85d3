//! How a package's submissions are built and run, where that is unlike other problems.

use std::sync::Arc;

use super::changes::Changes;
use super::limits;
use super::manifest::Package;
use crate::basics::Diagnostic;
use crate::settings::{Language, Languages};

/// A package has the same limits for all languages, unless the config gives one its own.
pub fn with_limits(package: &Package, changes: &Changes) -> Result<Languages, Diagnostic> {
    let budget = limits::budget(package, "compilation")?;
    let unchanged = Language::default();
    Ok(changes.languages.each_changed(|language| {
        let stated = changes.keys_of(&language.id).unwrap_or(&unchanged);
        language.time_factor = stated.time_factor.or(Some(1.0));
        language.build_time = stated.build_time.or(budget.time).or(language.build_time);
        language.build_memory = stated.build_memory.or(budget.memory).or(language.build_memory);
    }))
}

/// Contests set their limits for PyPy. It keeps Python's id, which checks and `include/` go by.
pub fn pypy(languages: &Languages, changes: &Changes) -> Option<Arc<Language>> {
    if changes.keys_of("python3").is_some_and(|keys| keys.tool.is_some() || keys.run.is_some()) {
        return None;
    }
    let (python, pypy) = (languages.get("python3")?, languages.get("pypy3")?);
    let env = pypy.env.iter().chain(&python.env).flatten();
    Some(Arc::new(Language {
        name: pypy.name.clone(),
        tool: pypy.tool.clone(),
        install: pypy.install.clone(),
        locate: pypy.locate.clone(),
        run: pypy.run.clone(),
        env: Some(env.map(|(name, value)| (name.clone(), value.clone())).collect()),
        extra_memory: pypy.extra_memory.max(python.extra_memory),
        warm: None,
        shortcuts: None,
        ..Language::clone(python)
    }))
}
