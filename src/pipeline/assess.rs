//! Holds a known solution's work against what is expected of it.

use crate::config::known::{Expectation, Solution};
use crate::model::{CaseRun, ProblemRubric, Status, Verdict, Work};
use crate::{score, text};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grade {
    Fine,
    Note,
    Surprise,
    Fault,
}

pub struct Remark(pub Grade, pub String);

/// The four verdicts that expectations speak of.
fn class(run: &CaseRun) -> Verdict {
    match run.verdict {
        Verdict::MemoryLimit => Verdict::RuntimeError,
        Verdict::OutputLimit => Verdict::WrongAnswer,
        other => other,
    }
}

pub fn assess(
    solution: &Solution,
    work: &Result<Work, String>,
    rubric: &ProblemRubric,
) -> Vec<Remark> {
    let remark = |grade, what: &str| Remark(grade, format!("{}: {what}", solution.name));
    let work = match work {
        Err(why) => return vec![remark(Grade::Note, &format!("skipped: {why}"))],
        Ok(work) if work.status == Status::Ungraded => {
            return work.flags.iter().map(|flag| remark(Grade::Fault, &flag.message)).collect();
        }
        Ok(work) if work.status != Status::Graded => {
            return vec![remark(Grade::Surprise, &format!("does not build: {}", work.reason))];
        }
        Ok(work) => work,
    };
    let mut remarks: Vec<Remark> = solution
        .expectations
        .iter()
        .filter_map(|expected| unmet(expected, work, rubric))
        .map(|(grade, why)| remark(grade, &why))
        .collect();
    let failed: Vec<&CaseRun> = work
        .cases
        .iter()
        .filter(|run| !run.accepted() && run.verdict != Verdict::Skipped)
        .collect();
    if remarks.iter().all(|remark| remark.0 != Grade::Surprise) {
        let was_cut_short = work.cases.iter().any(|run| run.verdict == Verdict::Skipped);
        remarks.push(match failed[..] {
            [] => remark(Grade::Fine, "accepted"),
            [only] if !was_cut_short => remark(
                Grade::Note,
                &format!(
                    "{} as expected, but only one case catches it: {}",
                    only.verdict.words(),
                    only.name
                ),
            ),
            [first, ..] => remark(
                Grade::Fine,
                &format!("{} on {}", first.verdict.words(), text::count(failed.len(), "case")),
            ),
        });
    }
    remarks
}

fn unmet(expected: &Expectation, work: &Work, rubric: &ProblemRubric) -> Option<(Grade, String)> {
    let is_about = |name: &str| expected.scope.as_ref().is_none_or(|scope| scope.is_match(name));
    let runs: Vec<&CaseRun> = work
        .cases
        .iter()
        .filter(|run| run.verdict != Verdict::Skipped && is_about(&run.name))
        .collect();
    let surprise = |why: String| Some((Grade::Surprise, why));
    let first_failure = runs.iter().find(|run| !run.accepted());
    let odd = runs.iter().find(|run| !expected.permitted.contains(&class(run)));
    let tolerated = expected.by_first_failure
        && first_failure.is_some_and(|run| expected.required.contains(&class(run)));
    let odd = odd.map(|run| {
        format!("unexpected {} on {}: {}", run.verdict.words(), run.name, run.message())
    });
    if let Some(odd) = odd.clone().filter(|_| !tolerated) {
        return surprise(odd);
    }
    if !runs.is_empty() && !runs.iter().any(|run| expected.required.contains(&class(run))) {
        let wanted: Vec<String> = expected.required.iter().map(|verdict| verdict.words()).collect();
        return surprise(format!("no case gives {}", wanted.join(" or ")));
    }
    if let Some(message) = expected.message.as_ref().filter(|message| {
        !runs
            .iter()
            .flat_map(|run| &run.failure)
            .any(|failure| failure.for_staff.contains(*message))
    }) {
        return surprise(format!("the checker never says `{message}`"));
    }
    let graded = score::problem((rubric, work.clone()));
    let scores = match expected.scope {
        None => vec![&graded.score],
        Some(_) => graded
            .parts
            .iter()
            .filter(|part| is_about(&part.name))
            .map(|part| &part.score)
            .collect(),
    };
    let is_off = |score: &&&crate::model::Score| {
        let outside = expected.score.as_ref().is_some_and(|(low, high)| {
            !(low.round()..=high.round()).contains(&score.total().round())
        });
        outside || expected.partial && (score.total().is_zero() || score.is_full())
    };
    match scores.iter().find(is_off) {
        Some(score) => surprise(format!(
            "unexpected score of {} out of {}",
            score.rounded(),
            score.max.round()
        )),
        None => odd.map(|odd| (Grade::Note, odd)),
    }
}
