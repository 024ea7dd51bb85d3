//! The main reason that a student lost points, in a few words. It is for staff.

use super::feedback;
use crate::model::{
    CaseRun, Cause, PartState, ProblemStatus, Score, ScoredPart, ScoredProblem, ScoredStudent,
    StudentStatus,
};
use crate::units::Points;

/// What a score lacks. Regular points count before extra credit.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Loss {
    regular: Points,
    extra: Points,
}

fn loss(score: &Score) -> Loss {
    Loss { regular: &score.max - &score.regular, extra: &score.max_extra - &score.extra }
}

pub fn main_reason(student: &ScoredStudent) -> String {
    match student.status() {
        StudentStatus::Excused => String::new(),
        StudentStatus::Missing => "missing".to_owned(),
        StudentStatus::Ungraded => in_the_work(student),
        StudentStatus::Graded => larger_deduction(student).unwrap_or_else(|| in_the_work(student)),
    }
}

/// The reason for a deduction that cost more than any problem did.
fn larger_deduction(student: &ScoredStudent) -> Option<String> {
    let lost = student.problems.iter().map(|problem| loss(&problem.score).regular).max()?;
    let deduction = student.adjustments.iter().min_by_key(|adjustment| &adjustment.points)?;
    (&lost + &deduction.points).is_negative().then(|| deduction.reason.clone())
}

fn in_the_work(student: &ScoredStudent) -> String {
    let is_ungraded = |problem: &ScoredProblem| problem.final_score().is_none();
    // Of equals the last is taken, so in reverse it is the first.
    let worst = student
        .problems
        .iter()
        .rev()
        .max_by_key(|problem| (is_ungraded(problem), loss(&problem.score)));
    let Some(problem) = worst.filter(|problem| is_ungraded(problem) || !problem.score.is_full())
    else {
        return String::new();
    };
    let reason = match problem.record.status {
        ProblemStatus::Missing => "missing".to_owned(),
        ProblemStatus::CompileError => format!("compile error: {}", problem.record.reason),
        ProblemStatus::Ungraded => problem.record.reason.clone(),
        ProblemStatus::Graded => {
            // A part that was skipped is the effect of another.
            let worst = problem
                .parts
                .iter()
                .rev()
                .max_by_key(|part| (has_failure(part), loss(&part.score)));
            worst.map_or(String::new(), |part| of_part(problem, part))
        }
    };
    student.prefix_for(problem) + &reason
}

fn has_failure(part: &ScoredPart) -> bool {
    part.runs().any(CaseRun::lost_points)
        || part.state == PartState::Failed && !part.score.is_full()
}

fn of_part(problem: &ScoredProblem, part: &ScoredPart) -> String {
    let Some(first) = part.runs().find(|run| run.lost_points()) else {
        let summary = feedback::summary(part);
        return format!("{}: {}", part.name(), summary.lines().next().unwrap_or_default());
    };
    let cause = |run: &CaseRun| run.failure_for_staff().map(|failure| failure.cause.clone());
    let what = match cause(first) {
        Some(cause) if first.accepted() || cause.says_wrong() => cause.to_string(),
        Some(cause) => format!("{}, {cause}", first.verdict.words()),
        None => first.verdict.words(),
    };
    match problem.runs().filter(|run| run.lost_points() && cause(run) == cause(first)).count() {
        1 if matches!(cause(first), Some(Cause::FailsTest(_))) => format!("fails {}", first.name),
        1 => format!("{what} ({})", first.name),
        same => format!("{what} ({same} cases)"),
    }
}
