//! The whole of one student's feedback.

use super::failures::Detail;
use super::problem::ProblemFeedback;
use super::to_fix;
use crate::model::{Score, ScoredStudent, Unused};
use crate::report::audience::Audience;

const MOST_UNUSED_FILES: usize = 20;

pub struct Feedback {
    pub title: String,
    pub id: String,
    pub who: String,
    pub final_score: Option<Score>,
    /// "87.5 / 100", or why there is no score.
    pub score: String,
    /// The few things most worth mending, in order.
    pub to_fix: Vec<String>,
    pub notes: Vec<String>,
    pub problems: Vec<ProblemFeedback>,
}

impl Feedback {
    pub(in crate::report) fn new(
        title: &str,
        student: &ScoredStudent,
        audience: Audience,
        detail: Detail,
    ) -> Feedback {
        let mut notes = student.notes.clone();
        notes.extend(student.unused.iter().take(MOST_UNUSED_FILES).map(Unused::to_string));
        if student.unused.len() > MOST_UNUSED_FILES {
            let more = student.unused.len() - MOST_UNUSED_FILES;
            notes.push(format!("{more} more files were not used"));
        }
        notes.extend(audience.staff_notes(student));
        let problem = |problem| ProblemFeedback::new(problem, audience, detail);
        let problems = Vec::from_iter(student.problems.iter().map(problem));
        Feedback {
            title: title.to_owned(),
            id: student.id.clone(),
            who: student.label(),
            final_score: student.final_score().cloned(),
            score: student.score_or_status(),
            notes,
            to_fix: to_fix::list(student, audience),
            problems,
        }
    }
}
