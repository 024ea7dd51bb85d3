//! What a person should look at.

use serde::{Deserialize, Serialize};

use crate::basics::StaffOnly;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flag {
    pub kind: Concern,
    pub message: StaffOnly<String>,
}

impl Flag {
    pub fn new(kind: Concern, message: impl Into<String>) -> Flag {
        Flag { kind, message: StaffOnly::new(message.into()) }
    }
}

/// Most urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Concern {
    Ungraded,
    DoubtfulGolden,
    /// A result or a mark that was made for other settings or other work than today's.
    Stale,
    Partner,
    Roster,
    Files,
    Late,
    Zero,
    MissingPackage,
    Varies,
    CloseCall,
    HardCoded,
    Identical,
    Similar,
}
