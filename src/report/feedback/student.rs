//! The whole of one student's feedback.

use super::failures::Detail;
use super::problem::ProblemFeedback;
use super::sum::{self, SumLine};
use super::to_fix;
use crate::model::{Adjustment, Score, ScoredStudent, StudentStatus, Unused};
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
    /// For staff alone.
    pub flags: Vec<String>,
    pub sum: Vec<SumLine>,
    /// What neither the flags nor the sum say.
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
        let sum = sum::lines(student, audience);
        let flags = audience.flags(student);
        let problem = |problem| ProblemFeedback::new(problem, audience, detail);
        let problems = Vec::from_iter(student.problems.iter().map(problem));
        Feedback {
            title: title.to_owned(),
            id: student.id.clone(),
            who: student.label(),
            final_score: student.final_score().cloned(),
            score: score_in_words(student, audience),
            notes: notes(student, audience, &sum, &flags),
            sum,
            flags,
            to_fix: to_fix::list(student, audience),
            problems,
        }
    }
}

/// A student reads it beside the LMS's own grade, so it gives that too where the two differ.
fn score_in_words(student: &ScoredStudent, audience: Audience) -> String {
    let own = student.score_or_status();
    let is_uploaded = student.status() == StudentStatus::Graded && !student.withheld;
    match &student.scaled {
        Some(scaled)
            if audience != Audience::Staff
                && is_uploaded
                && (scaled.is_cut || scaled.possible != student.score.max.round()) =>
        {
            format!("{own} ({} / {} in {})", scaled.points, scaled.possible, scaled.system)
        }
        _ => own,
    }
}

fn notes(
    student: &ScoredStudent,
    audience: Audience,
    sum: &[SumLine],
    flags: &[String],
) -> Vec<String> {
    let is_in_the_sum = |note: &str| {
        let tells_of = |one: &Adjustment| note == one.note || note == audience.adjustment(one);
        !sum.is_empty() && student.adjustments.iter().any(tells_of)
    };
    let overrides = audience.overrides(student);
    let mut notes = student.notes.clone();
    notes.extend(notes_on_unused(&student.unused));
    notes.retain(|note| {
        let mut others = flags.iter().map(String::as_str).chain(overrides.iter().copied());
        !is_in_the_sum(note) && !others.any(|other| other.contains(note))
    });
    let decided = overrides.iter().filter(|words| !is_in_the_sum(words));
    notes.extend(decided.map(|words| format!("override: {words}")));
    notes
}

pub fn notes_on_unused(unused: &[Unused]) -> Vec<String> {
    let mut notes = Vec::from_iter(unused.iter().take(MOST_UNUSED_FILES).map(Unused::to_string));
    if unused.len() > MOST_UNUSED_FILES {
        notes.push(format!("{} more files were not used", unused.len() - MOST_UNUSED_FILES));
    }
    notes
}
