//! What each `forgive` setting would do to the class's scores.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::basics::{Points, text};
use crate::model::{CaseRun, PartState, ProblemRubric, Rubric, ScoredProblem, Slip, Verdict};
use crate::score;

#[derive(Serialize)]
pub struct WhatIf {
    pub sentence: String,
    /// Lines for `judge.toml`.
    pub setting: String,
    pub students: Vec<String>,
}

#[derive(Default)]
struct Offer {
    students: Vec<String>,
    /// Those for whom it is the only thing wrong with the problem's cases.
    only: usize,
    gain: Points,
    /// Parts that were skipped might then run.
    unlocks: bool,
    groups: BTreeSet<String>,
}

/// By the problem's place and the slip.
#[derive(Default)]
pub struct Offers(BTreeMap<(usize, Slip), Offer>);

impl Offers {
    pub fn add(&mut self, at: usize, student: &str, problem: &ScoredProblem) {
        for slip in Slip::ALL {
            if problem.runs().any(|run| credit_if_forgiven(run, slip).is_some()) {
                self.0.entry((at, slip)).or_default().add(student, problem, slip);
            }
        }
    }

    /// `means` says where the class's mean goes once so many points are added to its total.
    pub fn best_first(&self, rubric: &Rubric, means: impl Fn(&Points) -> String) -> Vec<WhatIf> {
        let mut offers = Vec::from_iter(&self.0);
        offers.sort_by_key(|(_, offer)| std::cmp::Reverse(&offer.gain));
        let mut what_ifs = Vec::new();
        for (&(at, slip), offer) in offers {
            let problem = &rubric.problems[at];
            what_ifs.push(WhatIf {
                sentence: offer.sentence(slip, &problem.name, &means(&offer.gain)),
                setting: offer.setting(slip, problem),
                students: offer.students.clone(),
            });
        }
        what_ifs
    }
}

fn credit_if_forgiven(run: &CaseRun, slip: Slip) -> Option<Points> {
    let (_, credit) = run.failure_for_staff()?.if_forgiven.iter().find(|(one, _)| *one == slip)?;
    Some(credit.clone())
}

impl Offer {
    fn add(&mut self, student: &str, problem: &ScoredProblem, slip: Slip) {
        let mut record = problem.record.clone();
        for (group, result) in &mut record.parts {
            for run in result.runs_mut() {
                if let Some(credit) = credit_if_forgiven(run, slip) {
                    run.verdict = Verdict::Accepted;
                    run.credit = Some(credit);
                    self.groups.insert(group.clone());
                }
            }
        }
        let forgiven = score::problem(problem.rubric, record);
        self.only += usize::from(forgiven.runs().all(|run| run.accepted() || !run.was_run()));
        self.unlocks |= !forgiven.runs().all(CaseRun::was_run)
            || forgiven.parts.iter().any(|part| part.state == PartState::Skipped);
        self.gain = &self.gain + &(&forgiven.score.total() - &problem.score.total());
        self.students.push(student.to_owned());
    }

    fn sentence(&self, slip: Slip, problem: &str, means: &str) -> String {
        let count = self.students.len();
        let (fail, them) = if count == 1 { ("fails", "that") } else { ("fail", "them") };
        let how = if self.only == count { "only on" } else { "some cases on" };
        let more = if self.unlocks { " or more, as skipped parts would run" } else { "" };
        format!(
            "{} {fail} {how} {} in {problem}; this setting would accept {them} and move the \
             {means}{more}",
            text::count(count, "student"),
            slip.words(),
        )
    }

    fn setting(&self, slip: Slip, problem: &ProblemRubric) -> String {
        let name = &problem.name;
        if slip != Slip::OtherLines {
            return format!("forgive.{} = true  # under [problems.{name}]", slip.key());
        }
        let keeping = |pattern: &str| format!("forgive.other_lines = {{ keep = '{pattern}' }}");
        let groups = problem.parts.iter().filter_map(|part| Some((part.name(), part.group()?)));
        let patterns: BTreeSet<_> = groups.clone().map(|(_, group)| &group.line_pattern).collect();
        if let [Some(shared)] = Vec::from_iter(patterns)[..] {
            return format!("{}  # under [problems.{name}]", keeping(shared));
        }
        let mut lines = Vec::new();
        for (group_name, group) in groups.filter(|(name, _)| self.groups.contains(*name)) {
            let pattern = group.line_pattern.as_deref().unwrap_or_default();
            lines.push(format!("{}  # in the group {group_name} of {name}", keeping(pattern)));
        }
        lines.join("\n")
    }
}
