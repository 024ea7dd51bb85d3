//! Holds a known solution's work against what is expected of it.

use super::solutions::TriedSolution;
use crate::basics::text;
use crate::config::solutions::Expectation;
use crate::model::{CaseRun, ProblemRubric, ProblemStatus, Score, ScoredProblem, Verdict};
use crate::score;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    Fine,
    Note,
    Surprise,
    Fault,
}

impl Severity {
    pub fn remark(self, text: String) -> Remark {
        Remark { severity: self, text }
    }
}

pub struct Remark {
    pub severity: Severity,
    pub text: String,
}

pub fn assess(tried: &TriedSolution, rubric: &ProblemRubric) -> Vec<Remark> {
    let mut remarks = remarks_on(tried, rubric);
    for remark in &mut remarks {
        remark.text = format!("{}: {}", tried.solution.name, remark.text);
    }
    remarks
}

fn remarks_on(tried: &TriedSolution, rubric: &ProblemRubric) -> Vec<Remark> {
    let record = match &tried.record {
        Ok(record) => record,
        Err(why) => return vec![Severity::Note.remark(format!("skipped: {why}"))],
    };
    if record.status == ProblemStatus::Ungraded {
        let messages = record.flags.iter().map(|flag| flag.message.for_staff().clone());
        return messages.map(|message| Severity::Fault.remark(message)).collect();
    }
    if record.status != ProblemStatus::Graded {
        if tried.solution.expectations.iter().any(|expected| expected.may_not_build) {
            return vec![Severity::Fine.remark("does not build, as expected".to_owned())];
        }
        return vec![Severity::Surprise.remark(format!("does not build: {}", record.reason))];
    }
    let scored = score::problem(rubric, record.clone());
    let expectations = tried.solution.expectations.iter();
    let mut remarks: Vec<Remark> =
        expectations.filter_map(|expected| unmet(expected, &scored)).collect();
    if remarks.iter().all(|remark| remark.severity != Severity::Surprise) {
        remarks.push(summary(&scored));
    }
    if let Some(last) = remarks.last_mut() {
        last.text += &format!("; it scores {}", scored.score);
    }
    remarks
}

fn summary(scored: &ScoredProblem) -> Remark {
    let failed: Vec<&CaseRun> =
        scored.runs().filter(|run| run.was_run() && !run.accepted()).collect();
    match failed[..] {
        [] => Severity::Fine.remark("accepted".to_owned()),
        [only] if scored.runs().all(CaseRun::was_run) => Severity::Note.remark(format!(
            "{} as expected, but only one case catches it: {}",
            only.verdict.words(),
            only.name
        )),
        [first, ..] => {
            let cases = text::count(failed.len(), "case");
            Severity::Fine.remark(format!("{} on {cases}", first.verdict.words()))
        }
    }
}

/// Expectations speak of only four verdicts. An endless loop that prints is stopped for its
/// output here, and for its time by other judges.
fn is_among(verdicts: &[Verdict], run: &CaseRun) -> bool {
    let counts_as: &[Verdict] = match run.verdict {
        Verdict::MemoryLimit => &[Verdict::RuntimeError],
        Verdict::OutputLimit => &[Verdict::WrongAnswer, Verdict::TimeLimit],
        other => &[other],
    };
    counts_as.iter().any(|verdict| verdicts.contains(verdict))
}

fn is_about(expected: &Expectation, name: &str) -> bool {
    expected.scope.as_ref().is_none_or(|scope| scope.is_match(name))
}

fn unmet(expected: &Expectation, scored: &ScoredProblem) -> Option<Remark> {
    let runs: Vec<&CaseRun> =
        scored.runs().filter(|run| run.was_run() && is_about(expected, &run.name)).collect();
    let odd_verdict = runs.iter().find(|run| !is_among(&expected.permitted, run)).map(|run| {
        format!("unexpected {} on {}: {}", run.verdict.words(), run.name, run.message_for_staff())
    });
    let first_failure = runs.iter().find(|run| !run.accepted());
    let is_tolerated = expected.by_first_failure
        && first_failure.is_some_and(|run| is_among(&expected.required, run));
    let surprise = (odd_verdict.clone().filter(|_| !is_tolerated))
        .or_else(|| missing_verdict(expected, &runs))
        .or_else(|| missing_message(expected, &runs))
        .or_else(|| odd_score(expected, scored));
    match surprise {
        Some(why) => Some(Severity::Surprise.remark(why)),
        None => odd_verdict.map(|odd| Severity::Note.remark(odd)),
    }
}

fn missing_verdict(expected: &Expectation, runs: &[&CaseRun]) -> Option<String> {
    if expected.required.is_empty() && expected.may_not_build {
        return Some("it builds, though it is expected not to".to_owned());
    }
    let occurs = runs.iter().any(|run| is_among(&expected.required, run));
    let wanted: Vec<String> = expected.required.iter().map(|verdict| verdict.words()).collect();
    (!runs.is_empty() && !occurs).then(|| format!("no case gives {}", wanted.join(" or ")))
}

fn missing_message(expected: &Expectation, runs: &[&CaseRun]) -> Option<String> {
    let message = expected.message.as_ref()?;
    let mut failures = runs.iter().filter_map(|run| run.failure_for_staff());
    let is_said = failures.any(|failure| failure.staff_note.contains(message));
    (!is_said).then(|| format!("the checker never says `{message}`"))
}

fn odd_score(expected: &Expectation, scored: &ScoredProblem) -> Option<String> {
    let mut scores: Vec<&Score> = vec![&scored.score];
    if expected.scope.is_some() {
        let parts = scored.parts.iter().filter(|part| is_about(expected, part.name()));
        scores = parts.map(|part| &part.score).collect();
    }
    let falls_short = expected.full && scored.runs().any(CaseRun::lost_points);
    let is_odd = |score: &&Score| !is_expected(score, expected) || falls_short && !score.is_full();
    let odd = scores.into_iter().find(is_odd)?;
    let wanted = match &expected.score {
        Some((low, high)) if low == high => low.round().to_string(),
        Some((low, high)) => format!("{} to {}", low.round(), high.round()),
        None if expected.partial => "a part".to_owned(),
        None => "all".to_owned(),
    };
    Some(format!("unexpected score of {} out of {}, not {wanted}", odd.rounded(), odd.max.round()))
}

fn is_expected(score: &Score, expected: &Expectation) -> bool {
    let total = score.total();
    let is_in_range = expected
        .score
        .as_ref()
        .is_none_or(|(low, high)| (low.round()..=high.round()).contains(&total.round()));
    is_in_range && !(expected.partial && (total.is_zero() || score.is_full()))
}
