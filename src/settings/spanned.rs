//! Values that know their place in the config, so that a mistake can be shown there.

use serde::Deserialize;

// A value with its place in the file. It wraps `toml`'s so that it can have a schema.
#[derive(Debug, Deserialize, PartialEq, Eq, Hash)]
#[serde(transparent)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
pub struct Spanned<T>(#[cfg_attr(test, schemars(with = "T"))] toml::Spanned<T>);

impl<T> Spanned<T> {
    pub fn get_ref(&self) -> &T {
        self.0.get_ref()
    }

    pub fn span(&self) -> std::ops::Range<usize> {
        self.0.span()
    }
}

pub type Text = Spanned<String>;
