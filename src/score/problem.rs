//! The points of one problem, part by part. Results are found by name, never by position.

use std::collections::HashMap;

use crate::model::{
    CaseRun, GroupRubric, Part, PartResult, PartRubric, PartState, ProblemRecord, ProblemRubric,
    ProblemStatus, Score, ScoredCase, ScoredPart, ScoredProblem, Scoring, Tree,
};
use crate::units::Points;

pub fn problem(rubric: &ProblemRubric, mut record: ProblemRecord) -> ScoredProblem<'_> {
    let mut parts: Vec<ScoredPart> =
        rubric.parts.iter().map(|one| part(one, record.parts.get(one.name()))).collect();
    let was_run = matches!(record.status, ProblemStatus::Graded | ProblemStatus::CompileError);
    if let Some(part) = parts.iter().find(|part| was_run && part.state == PartState::Absent) {
        record.leave_ungraded_for(format!("the records have no whole result for {}", part.name()));
    }
    let score = match &rubric.tree {
        Some(tree) => by_tree(tree, &mut parts),
        None => parts.iter().map(|part| &part.score).sum(),
    };
    ScoredProblem { rubric, record, team: String::new(), score, parts }
}

fn part<'r>(rubric: &'r PartRubric, result: Option<&PartResult>) -> ScoredPart<'r> {
    let mut part = ScoredPart {
        rubric,
        state: PartState::Absent,
        message: String::new(),
        cases: Vec::new(),
        score: score_of(&rubric.part, &Points::default()),
    };
    let Some(result) = result else { return part };
    let Some(cases) = cases(rubric, result) else { return part };
    let share = match (result, rubric.group()) {
        (PartResult::Ran(_), Some(group)) => share_of_cases(group, &cases),
        (PartResult::Checked { passed, .. }, _) => Points::whole((*passed).into()),
        (PartResult::Marked { points, .. }, _) => {
            points.share_of(&rubric.part.points).unwrap_or_default()
        }
        _ => Points::default(),
    };
    part.state = state(result, &rubric.part);
    part.message = result.message();
    part.cases = cases;
    part.score = score_of(&rubric.part, &share);
    part
}

/// A run for each case of the rubric, unless the result lacks one.
fn cases<'r>(rubric: &'r PartRubric, result: &PartResult) -> Option<Vec<ScoredCase<'r>>> {
    let runs: HashMap<&str, &CaseRun> = result.runs().iter().map(|run| (&*run.name, run)).collect();
    let mut cases = Vec::new();
    for case in rubric.cases() {
        let run = match result {
            PartResult::Ran(_) => (*runs.get(&*case.name)?).clone(),
            _ => CaseRun::skipped(&case.name, &result.message()),
        };
        cases.push(ScoredCase { rubric: case, run });
    }
    Some(cases)
}

fn state(result: &PartResult, part: &Part) -> PartState {
    let passed = match result {
        PartResult::Ran(runs) if runs.iter().any(CaseRun::was_run) => result.is_met(),
        PartResult::Checked { passed, .. } => *passed,
        PartResult::Marked { points, .. } => *points == part.points,
        _ => return PartState::Skipped,
    };
    if passed { PartState::Passed } else { PartState::Failed }
}

fn share_of_cases(group: &GroupRubric, cases: &[ScoredCase]) -> Points {
    let runs = cases.iter().map(|case| &case.run);
    if group.scoring == Scoring::AllOrNothing {
        return runs.map(CaseRun::earned).min().unwrap_or_default();
    }
    // Whole cases are counted, since adding fractions is slow.
    let accepted = runs.filter(|run| run.accepted());
    let whole = accepted.clone().filter(|run| run.credit.is_none()).count() as u64;
    let partial: Points = accepted.filter_map(|run| run.credit.clone()).sum();
    &(&partial + &Points::whole(whole)) * &Points::ratio(1, cases.len().max(1) as u64)
}

fn score_of(part: &Part, share: &Points) -> Score {
    let earned = &part.points * share;
    if part.extra_credit {
        Score { extra: earned, max_extra: part.points.clone(), ..Score::default() }
    } else {
        Score { regular: earned, max: part.points.clone(), ..Score::default() }
    }
}

/// A package's score, which also replaces that of each group.
fn by_tree(root: &Tree, parts: &mut [ScoredPart]) -> Score {
    let runs = parts.iter().flat_map(ScoredPart::runs);
    let any_ran = runs.clone().any(CaseRun::was_run);
    let credits: HashMap<String, Points> =
        runs.filter(|run| run.accepted()).map(|run| (run.name.clone(), run.earned())).collect();
    let score = |tree: &Tree| {
        let earned = tree.score(&|name| credits.get(name).cloned()).filter(|_| any_ran);
        let regular = earned.unwrap_or_default().min(tree.max.clone());
        Score { regular, max: tree.max.clone(), ..Score::default() }
    };
    for part in parts {
        part.score = root.find(part.name()).map(score).unwrap_or_default();
    }
    score(root)
}

#[cfg(test)]
mod tests;
