//! What a regrade changed for one student, and because of which case or rule.

use std::collections::HashMap;

use crate::model::{CaseRun, Evidence, Graded, GradedPart, GradedProblem};
use crate::text;

pub struct Change {
    pub id: String,
    pub from: String,
    pub to: String,
    pub why: String,
}

/// `None` if the score stands.
pub fn between(old: &Graded, new: &Graded) -> Option<Change> {
    let shown =
        |graded: &Graded| graded.final_score().map_or(graded.status().to_owned(), super::out_of);
    let (from, to) = (shown(old), shown(new));
    if from == to {
        return None;
    }
    let mut reasons = Vec::new();
    for problem in &new.problems {
        let prefix =
            if new.problems.len() > 1 { format!("{}: ", problem.work.name) } else { String::new() };
        match old.problems.iter().find(|earlier| earlier.work.name == problem.work.name) {
            Some(earlier) => reasons.extend(
                in_problem(earlier, problem).into_iter().map(|reason| format!("{prefix}{reason}")),
            ),
            None => reasons.push(format!("the problem {} is new", problem.work.name)),
        }
    }
    let dropped = old
        .problems
        .iter()
        .filter(|earlier| new.problems.iter().all(|now| now.work.name != earlier.work.name));
    reasons.extend(dropped.map(|problem| format!("the problem {} is left out", problem.work.name)));
    let only_in = |one: &'_ Graded, other: &Graded| {
        one.adjustments
            .iter()
            .filter(|made| !other.adjustments.contains(made))
            .cloned()
            .collect::<Vec<_>>()
    };
    reasons.extend(
        only_in(new, old).iter().map(|(why, points)| format!("now {why} ({:+})", points.round())),
    );
    reasons.extend(
        only_in(old, new)
            .iter()
            .map(|(why, points)| format!("no longer {why} ({:+})", points.round())),
    );
    reasons.extend((old.excused != new.excused).then(|| "an override".to_owned()));
    Some(Change { id: new.id.clone(), from, to, why: reasons.join("; ") })
}

fn in_problem(old: &GradedProblem, new: &GradedProblem) -> Vec<String> {
    let mut reasons = Vec::new();
    if old.score == new.score && old.work.status == new.work.status {
        return reasons;
    }
    if old.work.fingerprint != new.work.fingerprint {
        reasons.push("the submission is another".to_owned());
    }
    if old.final_score().is_some() != new.final_score().is_some() {
        reasons.push(if new.work.reason.is_empty() {
            format!("no longer holds: {}", old.work.reason)
        } else {
            new.work.reason.clone()
        });
        return reasons;
    }
    let worth = |part: &GradedPart| (&part.score.max + &part.score.max_extra).round();
    for part in &new.parts {
        match old.parts.iter().find(|earlier| earlier.name == part.name) {
            None => reasons.push(format!("{} is new", part.name)),
            Some(earlier) if earlier.score == part.score => {}
            Some(earlier) => {
                let before = reasons.len();
                if worth(earlier) != worth(part) {
                    reasons.push(format!(
                        "{} is worth {}, not {}",
                        part.name,
                        worth(part),
                        worth(earlier)
                    ));
                }
                reasons.extend(in_cases(runs(old, earlier), runs(new, part)));
                if reasons.len() == before {
                    let (then, now) = (super::out_of(&earlier.score), super::out_of(&part.score));
                    reasons.push(format!("{} earns {now}, not {then}", part.name));
                }
            }
        }
    }
    let dropped =
        old.parts.iter().filter(|earlier| new.parts.iter().all(|part| part.name != earlier.name));
    reasons.extend(dropped.map(|part| format!("{} is gone", part.name)));
    reasons
}

fn runs<'a>(problem: &'a GradedProblem, part: &GradedPart) -> &'a [CaseRun] {
    if let Evidence::Cases(range) = &part.evidence {
        &problem.work.cases[range.clone()]
    } else {
        &[]
    }
}

fn in_cases(old: &[CaseRun], new: &[CaseRun]) -> Vec<String> {
    let mut earlier: HashMap<&str, &CaseRun> = old.iter().map(|run| (&*run.name, run)).collect();
    let mut names: indexmap::IndexMap<String, Vec<&str>> = indexmap::IndexMap::new();
    for run in new {
        let part = if run.credit.is_some() { " in part" } else { "" };
        match earlier.remove(&*run.name) {
            Some(before)
                if (before.accepted(), &before.credit) == (run.accepted(), &run.credit) => {}
            Some(_) => names
                .entry(format!("now {}{part}", run.verdict.words()))
                .or_default()
                .push(&run.name),
            None => names.entry("added".to_owned()).or_default().push(&run.name),
        }
    }
    for run in old.iter().filter(|run| earlier.contains_key(&*run.name)) {
        names.entry("removed".to_owned()).or_default().push(&run.name);
    }
    names.into_iter().map(|(what, names)| format!("{} {what}", text::list(names))).collect()
}
