//! What a student should mend first: one line for each mistake, with all the points that it costs.

use std::cmp::Reverse;

use super::mistakes::{self, Mistake};
use crate::basics::{Rounded, text};
use crate::model::{ScoredProblem, ScoredStudent};
use crate::report::audience::Audience;

const MOST: usize = 3;

/// Regular points come before extra credit, a case that can be seen before the rest, and then the
/// most points first.
pub fn list(student: &ScoredStudent, audience: Audience) -> Vec<String> {
    let mut all = Vec::new();
    for problem in student.problems.iter().filter(|it| !student.excused && it.has_results()) {
        let mut own = mistakes::of(problem, audience);
        own.sort_by_key(|mistake| mistake.parts.first().copied());
        all.extend(own.into_iter().map(|mistake| (problem, mistake)));
    }
    all.sort_by_key(|(_, mistake)| {
        (mistake.loss.regular.is_zero(), !mistake.is_in_sight, Reverse(mistake.loss.clone()))
    });
    let names_problems = student.problems.len() > 1;
    all.iter().take(MOST).map(|(problem, mistake)| line(problem, mistake, names_problems)).collect()
}

fn line(problem: &ScoredProblem, mistake: &Mistake, names_its_problem: bool) -> String {
    let name = match text::list(mistake.parts.iter().map(|&at| problem.parts[at].name())) {
        parts if parts.is_empty() => problem.name().to_owned(),
        parts if names_its_problem => format!("{parts} of {}", problem.name()),
        parts => parts,
    };
    let stake = match (mistake.loss.regular.round(), mistake.loss.extra.round()) {
        (Rounded(100), _) => " (1 point)".to_owned(),
        (regular @ Rounded(1..), _) => format!(" ({regular} points)"),
        (_, extra @ Rounded(1..)) => format!(" ({extra} extra)"),
        _ => String::new(),
    };
    let what = mistake.in_words().lines().next().unwrap_or_default();
    format!("{name}{stake}: {}", text::shorten(what, 240))
}
