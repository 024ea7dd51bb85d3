//! The main reason that a student lost points, in a few words.

use super::sheet::PartSheet;
use crate::model::{CaseRun, Evidence, Graded, GradedPart, GradedProblem, Status, Verdict};

pub fn main_reason(graded: &Graded) -> String {
    let in_work =
        graded.problems.iter().map(|problem| &problem.score.max - &problem.score.regular).max();
    let deduction = graded
        .adjustments
        .iter()
        .min_by_key(|(_, points)| points)
        .filter(|(_, points)| points.is_negative());
    match deduction.zip(in_work) {
        _ if graded.excused => String::new(),
        Some(((why, points), lost)) if (&lost + points).is_negative() && !graded.is_ungraded() => {
            why.clone()
        }
        _ => in_the_work(graded),
    }
}

fn in_the_work(graded: &Graded) -> String {
    let lost = |score: &crate::model::Score| {
        (&score.max - &score.regular, &score.max_extra - &score.extra)
    };
    let urgency =
        |problem: &&GradedProblem| (problem.work.status == Status::Ungraded, lost(&problem.score));
    let worst = graded.problems.iter().rev().max_by_key(urgency);
    let Some(problem) =
        worst.filter(|problem| !problem.score.is_full() || problem.work.status == Status::Ungraded)
    else {
        return String::new();
    };
    let reason = match problem.work.status {
        _ if graded.is_missing() => return "missing".to_owned(),
        Status::Missing => "missing".to_owned(),
        Status::CompileError => format!("compile error: {}", problem.work.reason),
        Status::Ungraded => problem.work.reason.clone(),
        Status::Graded => {
            // A part that was skipped is the effect of another.
            let weight = |part: &&GradedPart| (has_failure(problem, part), lost(&part.score));
            problem
                .parts
                .iter()
                .rev()
                .max_by_key(weight)
                .map_or(String::new(), |part| of_part(problem, part))
        }
    };
    if graded.problems.len() > 1 { format!("{}: {reason}", problem.work.name) } else { reason }
}

fn failed<'a>(
    problem: &'a GradedProblem,
    part: &GradedPart,
) -> impl Iterator<Item = &'a CaseRun> + Clone + use<'a> {
    let cases = if let Evidence::Cases(range) = &part.evidence {
        &problem.work.cases[range.clone()]
    } else {
        &[]
    };
    cases
        .iter()
        .filter(|run| run.verdict != Verdict::Skipped && (!run.accepted() || run.credit.is_some()))
}

fn has_failure(problem: &GradedProblem, part: &GradedPart) -> bool {
    let check_failed = problem
        .work
        .checks
        .iter()
        .any(|check| check.name == part.name && !check.passed && !check.skipped);
    failed(problem, part).next().is_some() || check_failed && !part.score.is_full()
}

fn of_part(problem: &GradedProblem, part: &GradedPart) -> String {
    let cause = |run: &CaseRun| {
        run.failure.as_ref().map_or(run.verdict.words(), |failure| failure.cause.clone())
    };
    let Some(first) = failed(problem, part).next() else {
        let summary = PartSheet::new(part, &problem.work).summary;
        return format!("{}: {}", part.name, summary.lines().next().unwrap_or_default());
    };
    let all = problem.parts.iter().flat_map(|part| failed(problem, part));
    let (same, verdict) =
        (all.filter(|run| cause(run) == cause(first)).count(), first.verdict.words());
    let is_plain = first.accepted() || cause(first).starts_with("wrong");
    let what = if is_plain { cause(first) } else { format!("{verdict}, {}", cause(first)) };
    if same == 1 { format!("{what} ({})", first.name) } else { format!("{what} ({same} cases)") }
}
