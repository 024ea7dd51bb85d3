//! What happened to one student's submission, before any points are given.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::attempt::Attempts;
use super::commit::History;
use super::flag::Flag;
use super::origin::Origin;
use super::record::{ProblemRecord, Unused};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StudentRecord {
    pub id: String,
    pub origin: Origin,
    pub unused: Vec<Unused>,
    /// By the problem's name.
    pub problems: IndexMap<String, ProblemRecord>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempts: Option<Attempts>,
    /// Of a git clone, where a due time or a roster made it matter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub history: Option<History>,
    /// On the submission as a whole. These are for the student too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<Flag>,
}
