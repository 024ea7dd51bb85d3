//! The `[gradebook]` table.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::spanned::Text;

/// How the LMS's export is read.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct GradebookSettings {
    /// The title or the number of the column for the scores.
    pub column: Option<String>,
    /// Give 0 to those who handed in nothing, instead of leaving them out.
    pub zero_for_missing: bool,
    /// The export's own headings, by their English names.
    pub headings: BTreeMap<String, String>,
    /// The time zone of a Moodle worksheet, which is that of the teacher's profile.
    pub zone: Option<Text>,
}
