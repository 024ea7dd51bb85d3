//! What a config or a contest says about a package, from outside it.

use indexmap::IndexMap;

use crate::basics::Points;
use crate::config::raw::PackageScoring;
use crate::settings::{Language, Languages, SomeLimits, Text};

#[derive(Clone)]
pub struct Changes<'a> {
    /// These outrank the package's.
    pub limits: SomeLimits,
    /// For what the package does not state.
    pub default_limits: SomeLimits,
    pub scoring: Option<PackageScoring>,
    /// What its scores are scaled to.
    pub points: Option<Points>,
    /// The assignment's.
    pub languages: &'a Languages,
    /// The keys that the config gives for those.
    pub language_keys: &'a IndexMap<Text, Language>,
}

impl Changes<'_> {
    pub fn keys_of(&self, language: &str) -> Option<&Language> {
        self.language_keys.iter().find(|(id, _)| id.get_ref() == language).map(|(_, keys)| keys)
    }
}
