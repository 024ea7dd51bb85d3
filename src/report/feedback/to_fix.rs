//! What a student should mend first: one line for each mistake, with all the points that it costs.

use std::cmp::Reverse;

use super::mistakes::{self, Mistake};
use crate::basics::{Rounded, text};
use crate::model::{Loss, ScoredProblem, ScoredStudent};
use crate::report::audience::Audience;

const MOST: usize = 3;

/// The most points come first, regular before extra; among equals, a case that can be seen.
pub fn list(student: &ScoredStudent, audience: Audience) -> Vec<String> {
    let mut all = Vec::new();
    for problem in student.problems.iter().filter(|it| !student.excused && it.has_results()) {
        let mut own = mistakes::of(problem, audience);
        own.sort_by_key(|mistake| mistake.parts.first().copied());
        all.extend(own.into_iter().map(|mistake| (problem, mistake)));
    }
    all.sort_by_key(|(_, mistake)| (Reverse(mistake.loss.clone()), !mistake.is_in_sight));
    let names_problems = student.problems.len() > 1;
    all.iter().take(MOST).map(|(problem, mistake)| line(problem, mistake, names_problems)).collect()
}

fn line(problem: &ScoredProblem, mistake: &Mistake, names_its_problem: bool) -> String {
    // The parts that are named have to account for the points that stand beside them.
    let mut named = mistake.parts.clone();
    if !mistake.is_of_whole {
        let costly = mistake.costs.iter().filter(|(_, cost)| !cost.regular.is_zero());
        named.extend(costly.map(|(at, _)| at));
    }
    let name = match text::list(named.iter().map(|&at| problem.parts[at].name())) {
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
    let line = format!("{name}{stake}: {}", text::shorten(what, 240));
    match where_it_costs(problem, mistake) {
        Some(places) => format!("{}. It costs {places}", line.trim_end_matches('.')),
        None => line,
    }
}

/// "45 in order3; and 15 in pruning, which it kept from running". None for one part alone.
fn where_it_costs(problem: &ScoredProblem, mistake: &Mistake) -> Option<String> {
    let (mut failed, mut stopped) = (Vec::new(), Vec::new());
    for (at, cost) in mistake.costs.iter().filter(|(_, cost)| **cost != Loss::default()) {
        let points = if cost.regular.is_zero() {
            format!("{} extra", cost.extra.round())
        } else {
            cost.regular.round().to_string()
        };
        let places = if mistake.parts.contains(at) { &mut failed } else { &mut stopped };
        places.push(format!("{points} in {}", problem.parts[*at].name()));
    }
    if mistake.is_of_whole || stopped.is_empty() && failed.len() < 2 {
        return None;
    }
    Some(match (text::list(&failed), text::list(&stopped)) {
        (failed, stopped) if stopped.is_empty() => failed,
        (failed, stopped) if failed.is_empty() => format!("{stopped}, which it kept from running"),
        (failed, stopped) => format!("{failed}; and {stopped}, which it kept from running"),
    })
}
