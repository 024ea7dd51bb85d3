//! The points of one problem, part by part. Results are found by name, never by position.

use std::collections::HashMap;

use crate::basics::{Points, StaffOnly, text};
use crate::model::{
    CaseRun, Concern, Flag, GroupRubric, Part, PartResult, PartRubric, PartState, ProblemRecord,
    ProblemRubric, Risk, Score, ScoredCase, ScoredPart, ScoredProblem, Scoring, Tree,
};

pub fn problem(rubric: &ProblemRubric, mut record: ProblemRecord) -> ScoredProblem<'_> {
    let mut parts: Vec<ScoredPart> =
        rubric.parts.iter().map(|one| part(one, record.parts.get(one.name()))).collect();
    // A fault in a check that was only advice may since have been given points to lose.
    let lacks_a_result = |part: &&ScoredPart| {
        let has_fault = matches!(record.parts.get(part.name()), Some(PartResult::Fault { .. }));
        part.state == PartState::Absent || has_fault && !part.is_advice()
    };
    if let Some(part) = parts.iter().find(lacks_a_result).filter(|_| record.was_run()) {
        let why = format!("the records have no whole result for {}", part.name());
        record.leave_ungraded(why.clone(), StaffOnly::new(why));
    }
    record.flags.extend(flags_for_what_cannot_run(rubric, &record));
    let mut of_tree = rubric.tree.as_ref().map(|tree| by_tree(tree, &mut parts));
    share_out_what_does_not_apply(&mut parts, &mut of_tree, &mut record);
    let score = total(&parts, &of_tree);
    ScoredProblem {
        rubric,
        record,
        team: String::new(),
        uploader: String::new(),
        unmarked: Vec::new(),
        hold: None,
        comments: Vec::new(),
        score,
        parts,
    }
}

/// A package's score stands for all its groups.
fn total(parts: &[ScoredPart], of_tree: &Option<Score>) -> Score {
    let counted = parts.iter().filter(|part| of_tree.is_none() || part.rubric.group().is_none());
    counted.map(|part| &part.score).chain(of_tree).sum()
}

fn flags_for_what_cannot_run(rubric: &ProblemRubric, record: &ProblemRecord) -> Vec<Flag> {
    let mut flags = Vec::new();
    for part in rubric.parts.iter().map(|one| &one.part) {
        let is_required = rubric.parts.iter().any(|other| other.part.requires.contains(&part.name));
        if let Some(PartResult::CannotRun { why }) = record.parts.get(&part.name)
            && (is_required || !part.points.is_zero())
        {
            let message = format!("{} could not run and counts as failed, since {why}", part.name);
            flags.push(Flag::new(Concern::Files, message).holding_part(&part.name, Risk::TooLow));
        }
    }
    flags
}

/// Scales the other regular parts up to the problem's full points.
fn share_out_what_does_not_apply(
    parts: &mut [ScoredPart],
    of_tree: &mut Option<Score>,
    record: &mut ProblemRecord,
) {
    let is_left_out = |part: &ScoredPart| {
        matches!(record.parts.get(part.name()), Some(PartResult::NotApplicable { .. }))
    };
    if !parts.iter().any(is_left_out) {
        return;
    }
    let full = total(parts, of_tree).max;
    let mut left_out = Vec::new();
    for part in parts.iter_mut().filter(|part| is_left_out(part)) {
        left_out.extend((!part.score.max.is_zero()).then(|| part.name().to_owned()));
        part.score = Score::default();
    }
    if left_out.is_empty() {
        return;
    }
    let Some(factor) = full.share_of(&total(parts, of_tree).max) else {
        parts[0].score.max = full;
        return record
            .leave_ungraded_for("no part with points applies to this language".to_owned());
    };
    for score in parts.iter_mut().map(|part| &mut part.score).chain(of_tree) {
        score.regular = &score.regular * &factor;
        score.max = &score.max * &factor;
    }
    let left_out = text::list(left_out);
    record.notes.push(format!("the points of {left_out} are shared among the other parts"));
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
    let has_enough = share == Points::whole(1) && matches!(result, PartResult::Ran(_));
    let counts_mutants = rubric.group().is_some_and(|group| group.mutants_needed.is_some());
    part.state =
        if counts_mutants && has_enough { PartState::Passed } else { state(result, &rubric.part) };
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
        PartResult::AwaitingMark => return PartState::AwaitingMark,
        _ => return PartState::Skipped,
    };
    if passed { PartState::Passed } else { PartState::Failed }
}

fn share_of_cases(group: &GroupRubric, cases: &[ScoredCase]) -> Points {
    let runs = cases.iter().map(|case| &case.run);
    if let Some(needed) = group.mutants_needed {
        let caught = runs.filter(|run| run.accepted()).count().min(needed);
        let counts = caught == needed || group.scoring == Scoring::PerCase;
        return Points::ratio(if counts { caught as u64 } else { 0 }, needed.max(1) as u64);
    }
    if group.scoring == Scoring::AllOrNothing {
        return runs.map(CaseRun::earned).min().unwrap_or_default();
    }
    if cases.iter().any(|case| case.rubric.weight.is_some()) {
        let weight = |case: &ScoredCase| case.rubric.weight.clone().unwrap_or(Points::whole(1));
        let earned: Points = cases.iter().map(|case| &case.run.earned() * &weight(case)).sum();
        return earned.share_of(&cases.iter().map(weight).sum()).unwrap_or_default();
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
    for part in parts.iter_mut().filter(|part| part.rubric.group().is_some()) {
        part.score = root.find(part.name()).map(score).unwrap_or_default();
    }
    score(root)
}

#[cfg(test)]
mod tests;
