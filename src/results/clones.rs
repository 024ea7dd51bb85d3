//! Takes from a git clone the state that is to be graded.

use crate::intake::{GitError, Repository, Submission};
use crate::model::{Commit, Concern, Flag, History, Revision, Unused};
use crate::score::Deadline;

/// How many commits are kept on record below the last that is on time. A changed due time is
/// checked against them.
const KEPT_BEFORE_DUE: usize = 100;

const WHAT: &str = "the repository";

/// What the command line and the roster ask of one clone.
pub struct CommitRule<'w> {
    pub deadline: Option<&'w Deadline<'w>>,
    pub at_due: bool,
    pub pinned: Option<&'w str>,
}

#[derive(Default)]
pub struct Taken {
    /// None if the folder is graded as it stands.
    pub files: Option<Submission>,
    pub history: Option<History>,
    pub flag: Option<Flag>,
}

impl CommitRule<'_> {
    /// `open` gives None for a submission that is no clone.
    pub fn take(&self, open: impl FnOnce() -> Option<Result<Repository, GitError>>) -> Taken {
        if self.deadline.is_none() && self.pinned.is_none() {
            return Taken::default();
        }
        let flagged = |doubt: String| Taken {
            flag: Some(Flag::new(Concern::Late, doubt)),
            ..Taken::default()
        };
        let ungraded = |why: String| Taken {
            files: Some(Submission::unreadable(WHAT, why)),
            ..Taken::default()
        };
        match open().map(|repository| self.read(&repository?)) {
            Some(Ok(taken)) => taken,
            Some(Err(error)) if self.at_due || self.pinned.is_some() => ungraded(error.to_string()),
            Some(Err(error)) => flagged(format!("late commits cannot be seen, since {error}")),
            None if self.pinned.is_some() => {
                ungraded("the roster names a commit, but this is no git clone".to_owned())
            }
            None if self.at_due => {
                flagged("this is no git clone, so it is graded as it stands".to_owned())
            }
            None => Taken::default(),
        }
    }

    fn read(&self, repository: &Repository) -> Result<Taken, GitError> {
        let mut history = History { graded: Revision::AsItStands, commits: repository.history()? };
        let end = self.deadline.map(Deadline::end_of_grace);
        if let Some(start) = self.pinned {
            history.graded = Revision::Pinned(repository.find(start)?);
        } else if let Some(end) = end.filter(|_| self.at_due) {
            history.graded = Revision::AtDue(history.last_by(end).cloned());
        }
        let files = match &history.graded {
            Revision::AsItStands => None,
            Revision::AtDue(Some(commit)) | Revision::Pinned(commit) => {
                Some(repository.files(commit)?)
            }
            Revision::AtDue(None) if repository.is_shallow => return Err(GitError::Shallow),
            Revision::AtDue(None) => {
                let unused = vec![Unused::new(WHAT, "it has no commit from before the due time")];
                Some(Submission { unused, ..Submission::default() })
            }
        };
        let is_late =
            |commit: &Commit| end.is_some_and(|end| commit.date.max(commit.written) > end);
        let late = history.commits.iter().rposition(is_late).map_or(0, |at| at + 1);
        history.commits.truncate(late + KEPT_BEFORE_DUE);
        Ok(Taken { files, history: Some(history), flag: None })
    }
}
