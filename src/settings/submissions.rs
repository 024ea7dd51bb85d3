//! The `[submissions]` table.

use serde::Deserialize;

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
}
