//! What a student should mend first. It draws only on what their feedback shows anyway.

use std::cmp::Reverse;

use super::problem::ProblemFeedback;
use crate::basics::{Rounded, text};
use crate::model::{
    Cause, Loss, PartResult, ProblemStatus, ScoredPart, ScoredProblem, ScoredStudent,
};
use crate::report::audience::Audience;

const MOST: usize = 3;

struct Fix {
    /// The student can see it fail, and try it again.
    is_in_sight: bool,
    loss: Loss,
    /// The parts that it is for. With none, it is for the whole problem.
    parts: Vec<String>,
    problem: String,
    /// The one mistake behind all of their failures, if that is known.
    cause: Option<Cause>,
    what: String,
}

/// Regular points come before extra credit, a case that can be seen before the rest, and then the
/// most points first.
pub fn list(
    student: &ScoredStudent,
    feedback: &[ProblemFeedback],
    audience: Audience,
) -> Vec<String> {
    let mut fixes = Vec::new();
    for (problem, feedback) in student.problems.iter().zip(feedback) {
        if student.excused || !problem.has_results() {
            continue;
        }
        fixes.extend(of_whole(problem));
        for part in problem.parts.iter().filter(|part| part.has_failure()) {
            add(&mut fixes, of_part(problem, part, feedback, audience));
        }
    }
    fixes.sort_by_key(|fix| {
        (fix.loss.regular.is_zero(), !fix.is_in_sight, Reverse(fix.loss.clone()))
    });
    fixes.iter().take(MOST).map(|fix| fix.line(student.problems.len() > 1)).collect()
}

/// Parts that fail for one mistake share a line.
fn add(fixes: &mut Vec<Fix>, new: Fix) {
    let is_same = |fix: &&mut Fix| {
        fix.problem == new.problem && fix.cause.is_some() && fix.cause == new.cause
    };
    let Some(same) = fixes.iter_mut().find(is_same) else { return fixes.push(new) };
    if new.is_in_sight && !same.is_in_sight {
        same.is_in_sight = true;
        same.what = new.what;
    }
    same.loss = [same.loss.clone(), new.loss].into_iter().sum();
    same.parts.extend(new.parts);
}

impl Fix {
    fn line(&self, names_its_problem: bool) -> String {
        let name = match text::list(&self.parts) {
            parts if parts.is_empty() => self.problem.clone(),
            parts if names_its_problem => format!("{parts} of {}", self.problem),
            parts => parts,
        };
        let stake = match (self.loss.regular.round(), self.loss.extra.round()) {
            (Rounded(100), _) => " (1 point)".to_owned(),
            (regular @ Rounded(1..), _) => format!(" ({regular} points)"),
            (_, extra @ Rounded(1..)) => format!(" ({extra} extra)"),
            _ => String::new(),
        };
        let what = self.what.lines().next().unwrap_or_default();
        format!("{name}{stake}: {}", text::shorten(what, 240))
    }
}

/// Work that is missing, or does not build.
fn of_whole(problem: &ScoredProblem) -> Option<Fix> {
    let what = match problem.record.status {
        ProblemStatus::Missing => problem.record.reason.clone(),
        ProblemStatus::CompileError => format!("it does not build: {}", problem.record.reason),
        ProblemStatus::Graded | ProblemStatus::Ungraded => return None,
    };
    let unrun = problem.parts.iter().filter(|part| !part.has_failure());
    let loss = if problem.rubric.tree.is_some() {
        problem.score.loss()
    } else {
        unrun.map(ScoredPart::loss).sum()
    };
    Some(Fix {
        is_in_sight: true,
        loss,
        parts: Vec::new(),
        problem: problem.name().to_owned(),
        cause: None,
        what,
    })
}

fn of_part(
    problem: &ScoredProblem,
    part: &ScoredPart,
    feedback: &ProblemFeedback,
    audience: Audience,
) -> Fix {
    let name = part.name();
    let failures = &feedback.failures;
    let in_full = failures.in_full.iter().find(|shown| {
        shown.part == name || part.runs().any(|run| shown.others.contains(&run.name))
    });
    let brief = failures.brief.iter().find(|brief| brief.part == name);
    let hidden = failures.hidden.iter().filter(|hidden| hidden.part == name);
    let commonest = hidden.min_by_key(|hidden| Reverse(hidden.cases.len()));
    let visible = in_full.map(|shown| &shown.failure.message).or(brief.map(|brief| &brief.what));
    let waiting = problem.parts.iter().filter(|other| waits_for(problem, other.name(), name));
    let mut causes = Vec::from_iter(part.runs().filter_map(|run| audience.cause(run)));
    causes.dedup();
    Fix {
        is_in_sight: visible.is_some(),
        loss: waiting.chain([part]).map(ScoredPart::loss).sum(),
        parts: vec![name.to_owned()],
        problem: problem.name().to_owned(),
        cause: causes.pop().filter(|cause| causes.is_empty() && !cause.is_vague()),
        what: visible.or(commonest.map(|hidden| &hidden.what)).unwrap_or(&part.message).clone(),
    }
}

/// Whether a part was skipped for want of another, directly or not.
fn waits_for(problem: &ScoredProblem, part: &str, other: &str) -> bool {
    let Some(PartResult::Blocked { needs }) = problem.record.parts.get(part) else { return false };
    needs.iter().any(|need| need == other || waits_for(problem, need, other))
}
