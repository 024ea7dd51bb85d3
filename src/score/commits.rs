//! Says which commit of a clone was graded, and flags those after the due time.

use super::deadline::Deadline;
use crate::basics::text;
use crate::model::{Commit, Concern, Flag, History, Revision, Risk, ScoredStudent};

pub const CAUTION: &str = "commit dates are set by the student, and can be forged";

/// Why the record is not of the commit that would count today.
pub fn outdated(history: &History, deadline: Option<&Deadline>) -> Option<&'static str> {
    let Revision::AtDue(graded) = &history.graded else { return None };
    let today = deadline.and_then(|deadline| history.last_by(deadline.end_of_grace()));
    (today != graded.as_ref()).then_some("another commit counts, now that the due time has changed")
}

pub fn explain(history: &History, deadline: Option<&Deadline>, student: &mut ScoredStudent) {
    if let Revision::Pinned(commit) = &history.graded {
        student.notes.push(format!("commit {} was graded, as the roster says", commit.short_id()));
    }
    let Some(deadline) = deadline else { return };
    if let Revision::AtDue(Some(commit)) = &history.graded {
        student.notes.push(format!(
            "commit {}, dated {}, was graded as the last before the due time",
            commit.short_id(),
            deadline.shown(commit.date)
        ));
    }
    student
        .flags
        .extend(later_commits(history, deadline).map(|said| Flag::new(Concern::Late, said)));
    if let Some(doubt) = odd_dates(history, deadline) {
        let is_chosen_by_date = matches!(history.graded, Revision::AtDue(_));
        let risk = is_chosen_by_date.then_some(Risk::TooHigh);
        student.flags.push(Flag { risk, ..Flag::new(Concern::Late, doubt) });
    }
}

fn later_commits(history: &History, deadline: &Deadline) -> Option<String> {
    let is_late = |commit: &&Commit| commit.date > deadline.end_of_grace();
    let later = Vec::from_iter(history.commits.iter().filter(is_late));
    let last = later.iter().map(|commit| commit.date).max()?;
    let effect = match &history.graded {
        Revision::AsItStands => {
            "the clone is graded as it stands and its dates cost nothing; --at-due grades it as it was"
        }
        Revision::AtDue(None) => "there is none before it, so nothing is graded",
        Revision::Pinned(commit) if is_late(&commit) => "the pinned commit is late too",
        Revision::AtDue(Some(_)) | Revision::Pinned(_) => "the commit that was graded is not",
    };
    Some(format!(
        "{} dated after the due time, up to {}; {effect}",
        text::count(later.len(), "commit") + if later.len() == 1 { " is" } else { " are" },
        deadline.shown(last)
    ))
}

/// The commit that passes for punctual was written after the due time, or rests on one that was.
fn odd_dates(history: &History, deadline: &Deadline) -> Option<String> {
    let end = deadline.end_of_grace();
    let mut from_graded = history.commits.iter().skip_while(|commit| commit.date > end).peekable();
    let punctual =
        *from_graded.peek().filter(|_| !matches!(history.graded, Revision::Pinned(_)))?;
    let late = from_graded.find(|commit| commit.date.max(commit.written) > end)?;
    Some(format!(
        "commit {} is dated before the due time, but holds work dated {}; {CAUTION}",
        punctual.short_id(),
        deadline.shown(late.date.max(late.written))
    ))
}
