//! What a regrade changed for one student, and because of which case or rule.

use std::collections::{BTreeSet, HashMap};

use indexmap::IndexMap;

use crate::basics::text;
use crate::model::{Adjustment, CaseRun, ScoredPart, ScoredProblem, ScoredStudent, Spending};

pub struct Change {
    pub id: String,
    pub from: String,
    pub to: String,
    pub why: String,
}

/// `None` if the score stands.
pub fn between(old: &ScoredStudent, new: &ScoredStudent) -> Option<Change> {
    let from = old.score_or_status();
    let to = new.score_or_status();
    if from == to {
        return None;
    }
    let mut reasons = Vec::new();
    for problem in &new.problems {
        let Some(earlier) = old.problems.iter().find(|earlier| earlier.name() == problem.name())
        else {
            reasons.push(format!("the problem {} is new", problem.name()));
            continue;
        };
        reasons.extend(
            in_problem(earlier, problem).iter().map(|reason| new.prefix_for(problem) + reason),
        );
    }
    for earlier in &old.problems {
        if new.problems.iter().all(|now| now.name() != earlier.name()) {
            reasons.push(format!("the problem {} is left out", earlier.name()));
        }
    }
    if let Some((old, new)) = old.slip_days.as_ref().zip(new.slip_days.as_ref()) {
        reasons.extend(in_earlier_assignments(&old.before, &new.before));
    }
    reasons.extend(only_in(&new.adjustments, &old.adjustments, "now"));
    reasons.extend(only_in(&old.adjustments, &new.adjustments, "no longer"));
    reasons.extend((old.excused != new.excused).then(|| "an override".to_owned()));
    Some(Change { id: new.id.clone(), from, to, why: reasons.join("; ") })
}

/// "ada (2 → 0)", if this assignment takes another number of their slip days than it did.
pub fn in_slip_days(old: &ScoredStudent, new: &ScoredStudent) -> Option<String> {
    let [from, to] = [old, new].map(|student| student.slip_days.as_ref().map_or(0, |it| it.used));
    (from != to).then(|| format!("{} ({from} → {to})", new.id))
}

fn in_earlier_assignments(old: &Spending, new: &Spending) -> Vec<String> {
    let mut reasons = Vec::new();
    for name in BTreeSet::from_iter(old.keys().chain(new.keys())) {
        let [from, to] = [old, new].map(|spending| spending.get(name).copied().unwrap_or_default());
        if from != to {
            reasons.push(format!("{name} now takes {to} of their slip days, not {from}"));
        }
    }
    reasons
}

fn only_in(these: &[Adjustment], others: &[Adjustment], when: &str) -> Vec<String> {
    let is_in_others = |made: &Adjustment| {
        others.iter().any(|other| other.reason == made.reason && other.points == made.points)
    };
    let own = these.iter().filter(|made| !is_in_others(made));
    own.map(|made| format!("{when} {} ({:+})", made.reason, made.points.round())).collect()
}

fn in_problem(old: &ScoredProblem, new: &ScoredProblem) -> Vec<String> {
    let mut reasons = Vec::new();
    if old.score == new.score && old.status() == new.status() {
        return reasons;
    }
    if old.record.fingerprint != new.record.fingerprint {
        reasons.push("the submission is another".to_owned());
    }
    if old.final_score().is_some() != new.final_score().is_some() {
        reasons.push(if new.final_score().is_none() {
            new.reason()
        } else if old.hold.is_some() {
            "it is no longer held".to_owned()
        } else {
            format!("no longer holds: {}", old.reason())
        });
        return reasons;
    }
    for part in &new.parts {
        match old.parts.iter().find(|earlier| earlier.name() == part.name()) {
            None => reasons.push(format!("{} is new", part.name())),
            Some(earlier) if earlier.score == part.score => {}
            Some(earlier) => reasons.extend(in_part(earlier, part)),
        }
    }
    let dropped = old
        .parts
        .iter()
        .filter(|earlier| new.parts.iter().all(|part| part.name() != earlier.name()));
    reasons.extend(dropped.map(|part| format!("{} is gone", part.name())));
    reasons
}

fn in_part(old: &ScoredPart, new: &ScoredPart) -> Vec<String> {
    let worth = |part: &ScoredPart| (&part.score.max + &part.score.max_extra).round();
    let mut reasons = Vec::new();
    if worth(old) != worth(new) {
        reasons.push(format!("{} is worth {}, not {}", new.name(), worth(new), worth(old)));
    }
    reasons.extend(in_cases(old, new));
    if reasons.is_empty() {
        reasons.push(format!("{} earns {}, not {}", new.name(), new.score, old.score));
    }
    reasons
}

fn in_cases(old: &ScoredPart, new: &ScoredPart) -> Vec<String> {
    let mut earlier: HashMap<&str, &CaseRun> = old.runs().map(|run| (&*run.name, run)).collect();
    let mut cases_by_change: IndexMap<String, Vec<&str>> = IndexMap::new();
    for run in new.runs() {
        let change = match earlier.remove(&*run.name) {
            Some(before) if before.accepted() == run.accepted() && before.credit == run.credit => {
                continue;
            }
            Some(_) if run.credit.is_some() => format!("now {} in part", run.verdict.words()),
            Some(_) => format!("now {}", run.verdict.words()),
            None => "added".to_owned(),
        };
        cases_by_change.entry(change).or_default().push(&run.name);
    }
    for run in old.runs().filter(|run| earlier.contains_key(&*run.name)) {
        cases_by_change.entry("removed".to_owned()).or_default().push(&run.name);
    }
    cases_by_change
        .into_iter()
        .map(|(change, names)| format!("{} {change}", text::list(names)))
        .collect()
}
