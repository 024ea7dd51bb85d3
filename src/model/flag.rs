//! What a person should look at.

use serde::{Deserialize, Serialize};

use crate::basics::StaffOnly;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flag {
    pub kind: Concern,
    pub message: StaffOnly<String>,
    /// Present if the score beside it may be wrong. Such a flag holds that score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub risk: Option<Risk>,
    /// The part whose points are at risk, if it is only one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<String>,
}

/// The way in which a score may be wrong. A zero cannot be too high, nor full marks too low.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Risk {
    TooHigh,
    TooLow,
    Either,
}

impl Flag {
    pub fn new(kind: Concern, message: impl Into<String>) -> Flag {
        Flag { kind, message: StaffOnly::new(message.into()), risk: None, part: None }
    }

    /// Makes it hold the score, wherever that could be wrong in this way.
    pub fn holding(self, risk: Risk) -> Flag {
        Flag { risk: Some(risk), ..self }
    }

    /// The same, for a doubt about one part alone.
    pub fn holding_part(self, part: &str, risk: Risk) -> Flag {
        Flag { part: Some(part.to_owned()), ..self.holding(risk) }
    }
}

/// Most urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Concern {
    Ungraded,
    /// A score that waits for a person, since another flag casts doubt on it.
    Held,
    DoubtfulGolden,
    /// A result or a mark that was made for other settings or other work than today's.
    Stale,
    Partner,
    Roster,
    Files,
    Late,
    Zero,
    MissingPackage,
    OtherVersion,
    Varies,
    CloseCall,
    HardCoded,
    Identical,
    Similar,
}
