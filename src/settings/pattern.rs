//! The patterns that a config gives: regular expressions, and globs for file names.

use std::sync::OnceLock;

use globset::GlobMatcher;
use regex::Regex;
use serde::{Deserialize, Deserializer, Serialize};

/// A regular expression, compiled when it is first used.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Pattern {
    text: String,
    #[serde(skip)]
    compiled: OnceLock<Regex>,
}

impl Pattern {
    /// For patterns of our own, which are known to be valid.
    pub fn trusted(text: &str) -> Pattern {
        Pattern { text: text.to_owned(), compiled: OnceLock::new() }
    }

    pub fn regex(&self) -> &Regex {
        self.compiled.get_or_init(|| Regex::new(&self.text).expect("it was checked when read"))
    }

    /// Whether there is a pattern and it is found in `text`.
    pub fn finds(pattern: &Option<Pattern>, text: &str) -> bool {
        pattern.as_ref().is_some_and(|pattern| pattern.regex().is_match(text))
    }
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Pattern, D::Error> {
        let text = String::deserialize(from)?;
        regex_syntax::parse(&text).map_err(serde::de::Error::custom)?;
        Ok(Pattern::trusted(&text))
    }
}

#[derive(Debug)]
pub struct FileGlob {
    pub text: String,
    pub matcher: GlobMatcher,
}

impl FileGlob {
    pub fn new(text: &str) -> Result<FileGlob, globset::Error> {
        Ok(FileGlob { text: text.to_owned(), matcher: globset::Glob::new(text)?.compile_matcher() })
    }

    /// Matches a name with any extension.
    pub fn any_extension(stem: &str) -> Option<FileGlob> {
        FileGlob::new(&format!("{}.*", globset::escape(stem))).ok()
    }
}
