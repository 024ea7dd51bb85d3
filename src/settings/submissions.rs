//! The `[submissions]` table.

use globset::GlobBuilder;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::pattern::FileGlob;
use crate::model::AttemptRule;

/// How what was handed in is taken.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SubmissionSettings {
    /// Which of a student's attempts counts. The default is `last`.
    pub attempts: AttemptRule,
    /// Each file or folder is one student's, even if they look like an unknown system's download.
    pub one_each: bool,
    /// Globs for files that are the work for no problem, such as optional exercises.
    #[serde(deserialize_with = "in_any_case")]
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    pub ignore: Vec<FileGlob>,
}

impl SubmissionSettings {
    /// A glob may match a file or a folder above it, at any depth and in any case.
    pub fn ignores(&self, path: &str) -> bool {
        if self.ignore.is_empty() {
            return false;
        }
        let mut tails = std::iter::successors(Some(path), |tail| Some(tail.split_once('/')?.1));
        tails.any(|tail| {
            let folder = tail.split('/').next().unwrap_or(tail);
            self.ignore
                .iter()
                .any(|glob| glob.matcher.is_match(tail) || glob.matcher.is_match(folder))
        })
    }
}

fn in_any_case<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<FileGlob>, D::Error> {
    let mut globs = Vec::new();
    for text in Vec::<String>::deserialize(from)? {
        let glob = GlobBuilder::new(text.trim_end_matches('/')).case_insensitive(true).build();
        globs.push(FileGlob { matcher: glob.map_err(Error::custom)?.compile_matcher(), text });
    }
    Ok(globs)
}
