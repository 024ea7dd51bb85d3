//! Why a student lost points, in a few words. It is for staff.

use super::feedback;
use crate::model::{
    CaseRun, Cause, Loss, ProblemStatus, ScoredPart, ScoredProblem, ScoredStudent, StudentStatus,
};

pub fn main_reason(student: &ScoredStudent) -> String {
    match student.status() {
        StudentStatus::Excused => String::new(),
        StudentStatus::Missing => "missing".to_owned(),
        StudentStatus::Ungraded => in_the_work(student),
        StudentStatus::Graded => larger_deduction(student).unwrap_or_else(|| in_the_work(student)),
    }
}

/// One for each problem that lost points or has no result, and one for each deduction.
pub fn every_reason(student: &ScoredStudent) -> Vec<String> {
    if matches!(student.status(), StudentStatus::Excused | StudentStatus::Missing) {
        return Vec::from_iter(Some(main_reason(student)).filter(|reason| !reason.is_empty()));
    }
    let in_problem = |problem| {
        Some(student.prefix_for(problem) + &held(problem).or_else(|| in_what_was_run(problem))?)
    };
    let deductions = student.adjustments.iter().filter(|one| one.points.is_negative());
    let in_problems = student.problems.iter().filter_map(in_problem);
    in_problems.chain(deductions.map(|one| one.reason.clone())).collect()
}

/// The reason for a deduction that cost more than any problem did.
fn larger_deduction(student: &ScoredStudent) -> Option<String> {
    let lost = student.problems.iter().map(|problem| problem.score.loss().regular).max()?;
    let deduction = student.adjustments.iter().min_by_key(|adjustment| &adjustment.points)?;
    (&lost + &deduction.points).is_negative().then(|| deduction.reason.clone())
}

fn in_the_work(student: &ScoredStudent) -> String {
    // Of equals the last is taken, so in reverse it is the first.
    let worst = student.problems.iter().rev().max_by_key(|problem| {
        (!problem.has_results(), problem.final_score().is_none(), problem.score.loss())
    });
    let reason = worst.and_then(|problem| {
        let awaited = held(problem).or((!problem.unmarked.is_empty()).then(|| problem.reason()));
        Some(student.prefix_for(problem) + &awaited.or_else(|| in_what_was_run(problem))?)
    });
    reason.unwrap_or_default()
}

fn held(problem: &ScoredProblem) -> Option<String> {
    Some(problem.hold.as_ref()?.in_words().for_staff().clone())
}

/// None if nothing is lost, apart from the marks that are outstanding.
fn in_what_was_run(problem: &ScoredProblem) -> Option<String> {
    match problem.record.status {
        ProblemStatus::Ungraded => Some(problem.record.reason.clone()),
        _ if problem.score.is_full() => None,
        ProblemStatus::Missing => Some("missing".to_owned()),
        ProblemStatus::CompileError => Some(format!("compile error: {}", problem.record.reason)),
        ProblemStatus::Graded => {
            let has_lost =
                |part: &&ScoredPart| part.has_failure() || part.loss() != Loss::default();
            // A part that was skipped is the effect of another.
            let lost = problem.parts.iter().filter(has_lost);
            let worst = lost.rev().max_by_key(|part| (part.has_failure(), part.loss()));
            worst.map(|part| of_part(problem, part))
        }
    }
}

fn of_part(problem: &ScoredProblem, part: &ScoredPart) -> String {
    let Some(first) = part.runs().find(|run| run.lost_points()) else {
        let summary = feedback::summary(problem, part);
        return format!("{}: {}", part.name(), summary.lines().next().unwrap_or_default());
    };
    let cause = |run: &CaseRun| run.failure_for_staff().map(|failure| failure.cause.clone());
    let what = match cause(first) {
        Some(cause) if first.accepted() || cause.stands_alone() => cause.to_string(),
        Some(cause) => format!("{}, {cause}", first.verdict.words()),
        None => first.verdict.words(),
    };
    match problem.runs().filter(|run| run.lost_points() && cause(run) == cause(first)).count() {
        1 if matches!(cause(first), Some(Cause::FailsTest(_))) => format!("fails {}", first.name),
        1 => format!("{what} ({})", first.name),
        same => format!("{what} ({same} cases)"),
    }
}
