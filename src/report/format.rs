//! What a report format is. A class is written student by student, so that little is held at once.

use super::overview::Overview;
use super::reason;
use super::views::StudentView;
use crate::model::{ClassRecord, ScoredStudent};

/// One file for the whole class.
pub struct ClassFormat {
    pub file: &'static str,
    pub start: fn(&ClassRecord) -> String,
    pub student: fn(&StudentResult) -> String,
    /// What stands between two students.
    pub separator: &'static str,
    pub end: fn(&ClassRecord, &Overview) -> String,
}

/// One file for each student to read. It is given nothing that they may not see.
pub struct FeedbackFormat {
    pub extension: &'static str,
    pub render: fn(&StudentView) -> String,
}

/// All that a class's format may draw on for one student.
pub struct StudentResult<'r> {
    pub scored: ScoredStudent<'r>,
    pub view: StudentView,
    /// The main reason for lost points.
    pub reason: String,
    pub class_size: usize,
}

impl<'r> StudentResult<'r> {
    pub fn new(title: &str, scored: ScoredStudent<'r>, class_size: usize) -> StudentResult<'r> {
        let view = StudentView::new(title, &scored);
        StudentResult { reason: reason::main_reason(&scored), scored, view, class_size }
    }
}
