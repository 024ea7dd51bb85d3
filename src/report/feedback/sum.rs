//! How a score comes about: the problems, then lateness and adjustments, then the total.

use crate::model::ScoredStudent;
use crate::report::audience::Audience;

#[derive(serde::Serialize)]
pub struct SumLine {
    pub words: String,
    pub points: String,
}

/// The last line is the total. There are none if there is no score, or nothing to add up.
pub fn lines(student: &ScoredStudent, audience: Audience) -> Vec<SumLine> {
    let total = match (student.final_score(), student.score_so_far()) {
        _ if student.problems.len() + student.adjustments.len() < 2 => return Vec::new(),
        (Some(_), _) => "Total",
        (None, Some(_)) if audience == Audience::Staff => "Total so far",
        (None, _) => return Vec::new(),
    };
    let problems = student.problems.iter().map(|problem| SumLine {
        words: problem.name().to_owned(),
        points: problem.score.to_string(),
    });
    let adjustments = student.adjustments.iter().map(|adjustment| SumLine {
        words: audience.adjustment(adjustment).to_owned(),
        points: format!("{:+}", adjustment.points.round()),
    });
    let total = SumLine { words: total.to_owned(), points: student.score.to_string() };
    problems.chain(adjustments).chain([total]).collect()
}
