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
    /// Two people changed one mark, comment or item in different ways.
    Clash,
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

impl Concern {
    /// Its name in the pages.
    pub fn title(self) -> &'static str {
        match self {
            Concern::Ungraded => "ungraded",
            Concern::Held => "held",
            Concern::Clash => "two versions",
            Concern::DoubtfulGolden => "doubtful test",
            Concern::Stale => "out of date",
            Concern::Partner => "partner",
            Concern::Roster => "roster",
            Concern::Files => "files",
            Concern::Late => "late",
            Concern::Zero => "zero",
            Concern::MissingPackage => "missing package",
            Concern::OtherVersion => "other version",
            Concern::Varies => "varies",
            Concern::CloseCall => "close call",
            Concern::HardCoded => "hard-coded",
            Concern::Identical => "identical",
            Concern::Similar => "similar",
        }
    }

    /// What staff can do about a flag of this kind.
    pub fn remedy(self) -> &'static str {
        match self {
            Concern::Ungraded => {
                "This is no zero, and it enters no upload. Mend the cause and run `judge grade` \
                 again. If it is unclear which file is the work, name it with `choose` in an override."
            }
            Concern::Held => {
                "The score enters no upload until you settle it. Accept it in `judge review`, or \
                 add this to `overrides.toml` and run `judge report`. A line `score = …` gives \
                 other points."
            }
            Concern::Clash => {
                "Both versions are kept. Choose one in `judge review`, where they stand side by \
                 side. Until then a mark counts as not given, and both comments are shown."
            }
            Concern::DoubtfulGolden => {
                "Check the case's expected output. If it is wrong, correct it, or write it with \
                 `judge reference`, and run `judge grade` again."
            }
            Concern::Stale => {
                "Run `judge grade` again if the assignment has changed. Look over a mark or a \
                 comment in `judge review`, and take an override with no effect out of \
                 `overrides.toml`."
            }
            Concern::Partner => {
                "Find out who worked together. Give teams in the roster and run `judge grade` \
                 again, or bring the marks into line in `judge review`."
            }
            Concern::Roster => {
                "Check whose work this is. Correct the roster or the name of the submission, and \
                 run `judge grade` again."
            }
            Concern::Files => {
                "Check that the right files were graded. If not, write an override with `choose`, \
                 `attempt` or `file`, and run `judge grade` again."
            }
            Concern::Late => {
                "If this should count otherwise, write an override with `due` for an extension, or \
                 with `submitted` for the time of handing in, and run `judge report`."
            }
            Concern::Zero => {
                "See whether one small slip cost everything. An override with `file` grades a \
                 corrected copy, and one with `adjust` gives points."
            }
            Concern::MissingPackage => {
                "If students may use it, install it or run `judge fetch`, and run `judge grade` \
                 again. If not, there is nothing to do."
            }
            Concern::OtherVersion => {
                "If students may use that version, install it and run `judge grade` again. If \
                 not, there is nothing to do."
            }
            Concern::Varies => {
                "Look for chance, the clock or unset memory in the program. To change the score, \
                 write an override with `adjust` and run `judge report`."
            }
            Concern::CloseCall => {
                "The score stands. If the limit or the rule is too tight, change it in \
                 `judge.toml` and run `judge grade` again; for this student alone, write an \
                 override with `adjust`."
            }
            Concern::HardCoded => {
                "Read the source. The score stands unless you take points off: write an override \
                 with `adjust`, and run `judge report`."
            }
            Concern::Identical | Concern::Similar => {
                "Compare the works; no score has been changed. If the students worked together \
                 with your leave, make them a team in the roster. To take points off, write an \
                 override with `adjust`."
            }
        }
    }
}
