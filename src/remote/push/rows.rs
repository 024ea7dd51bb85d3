//! What a push has to tell of each student.

/// What becomes of one student.
pub struct Row {
    pub label: String,
    pub outcome: Outcome,
}

impl Row {
    pub fn is_planned(&self) -> bool {
        matches!(self.outcome, Outcome::Planned(_))
    }
}

#[derive(Clone, PartialEq, Eq)]
pub enum Outcome {
    /// There is nothing to post, for this reason.
    Nothing(&'static str),
    AlreadyThere,
    LeftOut(String),
    /// This is to be posted.
    Planned(Change),
    Saved,
    NotSaved(String),
}

#[derive(Clone, PartialEq, Eq)]
pub struct Change {
    /// The grade before and after, as people read it.
    pub from: String,
    pub to: String,
    pub has_feedback: bool,
    pub is_seen_at_once: bool,
}
