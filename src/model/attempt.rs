//! The times that a student handed work in.

use serde::{Deserialize, Serialize};

/// Which of a student's attempts counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum AttemptRule {
    /// The latest, even if it is late.
    #[default]
    Last,
    /// The one with the highest score after any deduction for lateness.
    Best,
    /// The latest that is not late, or else the earliest.
    LastOnTime,
}
