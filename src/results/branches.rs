//! Finds out whether a clone has better work on another branch than the one that was graded.

use tracing::info;

use crate::basics::{Fault, about, text};
use crate::intake::{Branch, Repository, Submission};
use crate::model::{
    CaseRun, Concern, Flag, PartResult, ProblemRecord, ProblemRubric, Risk, Rubric, Score,
    StudentRecord,
};
use crate::score;

/// How many other branches are graded.
const MOST_TRIED: usize = 8;

/// Whether other work could earn more on some problem.
pub fn has_lost(rubric: &Rubric, record: &StudentRecord) -> bool {
    rubric.problems.iter().any(|problem| score_if_short(problem, record).is_some())
}

/// Holds each score that one of the `branches` would raise, or might.
pub fn hold_for_better(
    rubric: &Rubric,
    record: &mut StudentRecord,
    repository: &Repository,
    branches: &[Branch],
    grade: impl Fn(Submission) -> Result<StudentRecord, Fault>,
) -> Result<(), Fault> {
    let mut others = Vec::new();
    for branch in branches.iter().take(MOST_TRIED) {
        info!(target: "attempt", "the work loses points, so the branch {} is tried too", branch.name);
        let _about = about(&branch.name);
        others.push((branch, repository.files(&branch.commit).ok().map(&grade).transpose()?));
    }
    for problem in &rubric.problems {
        let Some(own) = score_if_short(problem, record) else { continue };
        let work = &mut record.problems[&problem.name];
        let (mut best, mut unknown) = (None, Vec::new());
        for (branch, other) in &others {
            match other
                .as_ref()
                .and_then(|other| score_of(problem, other.problems.get(&problem.name)?))
            {
                Some(score)
                    if score.total() > best.as_ref().map_or(&own, |(_, best)| best).total() =>
                {
                    best = Some((branch, score));
                }
                Some(_) => {}
                None => unknown.push(&branch.name),
            }
        }
        unknown.extend(branches.iter().skip(MOST_TRIED).map(|branch| &branch.name));
        let what = match best {
            Some((Branch { name, commit }, score)) => {
                format!("the branch {name} would get {score}, at commit {}", commit.short_id())
            }
            None if unknown.is_empty() => continue,
            None => format!("{} may get more", text::list(unknown)),
        };
        let doubt = format!("the branch that is checked out was graded, but {what}");
        work.flags.push(Flag::new(Concern::Files, doubt).holding(Risk::TooLow));
    }
    Ok(())
}

fn score_if_short(problem: &ProblemRubric, record: &StudentRecord) -> Option<Score> {
    let work = record.problems.get(&problem.name)?;
    let has_failed = !work.was_run() || work.parts.values().any(falls_short);
    score_of(problem, work).filter(|score| has_failed && !score.is_full())
}

fn falls_short(part: &PartResult) -> bool {
    !part.is_met() && !matches!(part, PartResult::AwaitingMark)
        || part.runs().iter().any(CaseRun::lost_points)
}

/// None if it is ungraded.
fn score_of(problem: &ProblemRubric, work: &ProblemRecord) -> Option<Score> {
    let scored = score::problem(problem, work.clone());
    scored.has_results().then_some(scored.score)
}
