//! What a download says about a submission: whose it is, and when it came.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

/// Which LMS something is from; `lms::by_id` gives what is known of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LmsId(pub String);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    pub lms: Option<LmsId>,
    pub name: Option<String>,
    pub marked_late: bool,
    /// It has several files, and the download has dropped any folders that they were in.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_flattened: bool,
    /// The name under which the LMS takes feedback back.
    pub reply_to: Option<String>,
    /// Those who handed it in, where the download gives more of them than a name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub submitters: Vec<Identity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub submitted: Option<HandInTime>,
    /// Of a group, by their ids in the same system's gradebook.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<String>,
    /// For work that was pulled: what its newest attempt was then.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
}

/// A person, as a download or a roster describes them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    pub name: String,
    /// SIS ids, logins and email addresses. The first serves as their id where nothing else does.
    pub keys: Vec<String>,
}

impl Identity {
    /// Blank keys are left out.
    pub fn new<'k>(name: &str, keys: impl IntoIterator<Item = &'k str>) -> Identity {
        let keys = keys.into_iter().map(str::trim).filter(|key| !key.is_empty());
        Identity { name: name.trim().to_owned(), keys: keys.map(str::to_owned).collect() }
    }

    pub fn id(&self) -> &str {
        self.keys.first().unwrap_or(&self.name)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum HandInTime {
    Exact(Timestamp),
    /// On the clock of a zone that is not given, but at most by an abbreviation such as `CST`.
    Clock {
        time: DateTime,
        abbreviation: Option<String>,
    },
}

impl HandInTime {
    /// `zone` is the course's.
    pub fn in_zone(&self, zone: &TimeZone) -> Option<Timestamp> {
        match self {
            HandInTime::Exact(time) => Some(*time),
            HandInTime::Clock { time, .. } => zone.to_timestamp(*time).ok(),
        }
    }
}
