//! What happened to one student's submission, before any points are given.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::attempt::Attempts;
use super::commit::History;
use super::flag::Flag;
use super::origin::Origin;
use super::record::{ProblemRecord, Unused};
use super::rubric::Rubric;
use crate::basics::Fault;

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

impl StudentRecord {
    /// For a submission of which nothing is known but that it met this fault.
    pub fn ungraded(id: &str, origin: Origin, rubric: &Rubric, fault: &Fault) -> StudentRecord {
        let mut work = ProblemRecord::default();
        work.leave_ungraded(fault.to_string(), fault.in_full());
        let problems = rubric.problem_names().into_iter().map(|name| (name.into(), work.clone()));
        StudentRecord { id: id.to_owned(), origin, problems: problems.collect(), ..Self::default() }
    }
}
