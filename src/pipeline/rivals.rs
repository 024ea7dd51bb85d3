//! Where the student may have meant another file, finds out whether that matters.

use tracing::info;

use super::grader::Grader;
use super::problem;
use crate::basics::{Fault, about, text};
use crate::config::Problem;
use crate::intake::{self, Guesses, Submission};
use crate::model::{Concern, Flag, ProblemRecord, ProblemStatus, Risk, Score};
use crate::score;

/// How many rivals are graded.
const MOST_TRIED: usize = 4;

/// It holds the score if a rival may earn more than `record`, that of the file that was graded.
pub fn flag(
    grader: &Grader,
    problem: &Problem,
    submission: &Submission,
    guesses: &Guesses,
    record: &ProblemRecord,
) -> Result<Option<Flag>, Fault> {
    let Guesses { main_as_handed_in: graded, rivals, is_plain_choice, .. } = guesses;
    if rivals.is_empty() {
        return Ok(None);
    }
    let doubt =
        format!("{graded} was graded, but the student may have meant {}", text::list(rivals));
    let own = score_of(grader, problem, record);
    let has_failed =
        record.parts.iter().any(|(name, part)| !problem.is_met(name, part)) && !own.is_full();
    if *is_plain_choice && own.is_full() {
        return Ok(None);
    }
    if !has_failed || record.status == ProblemStatus::Ungraded {
        return Ok(Some(Flag::new(Concern::Files, doubt)));
    }
    for (tried, rival) in rivals.iter().enumerate() {
        let other = if tried < MOST_TRIED {
            grade_instead(grader, problem, submission, rival)?
        } else {
            None
        };
        let what = match other {
            Some(other) if other.total() <= own.total() => continue,
            Some(other) => format!("{doubt}; {rival} would get {other}"),
            None => format!("{doubt}; {rival} may get more"),
        };
        return Ok(Some(Flag::new(Concern::Files, what).holding(Risk::TooLow)));
    }
    let advice =
        if *is_plain_choice { "; `ignore` in `[submissions]` can set it aside" } else { "" };
    Ok(Some(Flag::new(Concern::Files, format!("{doubt}, which would get no more{advice}"))))
}

/// None if it cannot be graded.
fn grade_instead(
    grader: &Grader,
    problem: &Problem,
    submission: &Submission,
    rival: &str,
) -> Result<Option<Score>, Fault> {
    info!(target: "file", "the work loses points, so {rival} is tried in its place");
    let _about = about(rival);
    let mut submission = submission.clone();
    submission.chosen.insert(problem.name.clone(), rival.to_owned());
    let choice = intake::choose_for(grader.assignment, &submission, problem);
    let Some(work) = choice.work() else { return Ok(None) };
    let record = problem::grade(grader, problem, &work.sources, work.own_name.as_deref())?;
    Ok(record.was_run().then(|| score_of(grader, problem, &record)))
}

fn score_of(grader: &Grader, problem: &Problem, record: &ProblemRecord) -> Score {
    score::problem(&grader.assignment.rubric_of(problem), record.clone()).score
}
