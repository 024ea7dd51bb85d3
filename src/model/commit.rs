//! What a clone's history says about when the work was done.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct History {
    pub graded: Revision,
    /// Along first parents, newest first. It may stop before the first commit.
    pub commits: Vec<Commit>,
}

/// Which state of a clone is graded.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Revision {
    /// The files in its folder.
    #[default]
    AsItStands,
    /// The last commit before the due time, if there is one.
    AtDue(Option<Commit>),
    /// The commit that the roster names.
    Pinned(Commit),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Commit {
    pub id: String,
    /// The committer's date, which is the one that git goes by.
    pub date: Timestamp,
    /// The author's date.
    pub written: Timestamp,
}

impl History {
    pub fn graded_commit(&self) -> Option<&Commit> {
        match &self.graded {
            Revision::AsItStands => None,
            Revision::AtDue(commit) => commit.as_ref(),
            Revision::Pinned(commit) => Some(commit),
        }
    }

    /// The newest commit that is dated no later than `time`.
    pub fn last_by(&self, time: Timestamp) -> Option<&Commit> {
        self.commits.iter().find(|commit| commit.date <= time)
    }
}

impl Commit {
    pub fn short_id(&self) -> &str {
        self.id.get(..12).unwrap_or(&self.id)
    }
}
