//! Keeps earlier records beside new ones, where they were made the same way.
//!
//! They have to be of the same class, problems, isolation level, corrected files, cases, points and
//! staff programs. Results in format 1 cannot show every such change, so they are flagged until the
//! whole class is graded.

use std::path::Path;

use crate::basics::{Diagnostic, Fault, Trouble, text};
use crate::model::{ClassRecord, Concern, Flag, ProblemRubric};
use crate::report::UPLOAD_FILES;
use crate::store::{self, Out, Records, Stage};

const OLDER_FORMAT: &str = "this result is from an earlier version of judge, so a change to \
    limits, checkers or languages since then cannot be seen; grade the whole class to be sure";

/// The results in `folder`, if it has any. Those that could not stand beside `now` are refused.
/// `out` is the lock on it.
pub fn earlier_results(
    out: &Out,
    folder: &Path,
    now: &ClassRecord,
    allows_other_weights: bool,
) -> Result<Option<Records>, Trouble> {
    if !store::once_held_results(folder) {
        return Ok(None);
    }
    let earlier = store::holds_results(folder).then(|| Records::open(folder)).transpose()?;
    let difference = match &earlier {
        None => Some("results whose records are not whole".to_owned()),
        Some(earlier) => difference(&earlier.class, now, allows_other_weights),
    };
    let Some(difference) = difference else { return Ok(earlier) };
    if earlier.is_some_and(|earlier| is_superseded(&earlier.class, now)) {
        out.withdraw(&UPLOAD_FILES)?;
    }
    let error = Diagnostic::new(format!(
        "--student keeps the others' results, but {} holds {difference}",
        folder.display()
    ));
    Err(error.help("grade the whole class, or choose another folder with --out").into())
}

/// Whether the same problems are now run or scored in another way.
fn is_superseded(earlier: &ClassRecord, now: &ClassRecord) -> bool {
    earlier.rubric.problem_names() == now.rubric.problem_names()
        && !(earlier.has_runs_of(now) && earlier.is_scored_like(now))
}

pub fn keep_others(earlier: &Records, class: &mut ClassRecord, stage: &Stage) -> Result<(), Fault> {
    let mut kept = earlier.class.recorded.clone();
    kept.retain(|id| !class.recorded.contains(id));
    for id in &kept {
        let mut student = earlier.student(id)?;
        let first_graded = student.problems.values_mut().find(|work| !work.parts.is_empty());
        if let Some(work) = first_graded.filter(|_| may_hide_a_change(&earlier.class)) {
            work.flags.push(Flag::new(Concern::Stale, OLDER_FORMAT));
        }
        stage.carry_over(&student, earlier)?;
    }
    class.recorded.extend(kept);
    class.recorded.sort();
    Ok(())
}

fn difference(
    earlier: &ClassRecord,
    now: &ClassRecord,
    allows_other_weights: bool,
) -> Option<String> {
    let inputs = earlier.inputs.as_ref().zip(now.inputs.as_ref());

    let is_kept = |id: &&String| !now.recorded.contains(id);

    let mut kept = earlier.students.iter().filter(is_kept);
    if earlier.rubric.problem_names() != now.rubric.problem_names() {
        Some(format!("results for {}", text::list(earlier.rubric.problem_names())))
    } else if earlier.shard.is_some() {
        Some("a shard".to_owned())
    } else if !kept.clone().eq(now.students.iter().filter(is_kept)) {
        Some("another class".to_owned())
    } else if !earlier.has_runs_of(now) || !allows_other_weights && !earlier.is_scored_like(now) {
        Some("results under another rubric or other cases".to_owned())
    } else if earlier.isolation != now.isolation {
        Some(format!("results at isolation `{}`", earlier.isolation))
    } else if earlier.course.upload.is_some() && now.course.upload.is_none() {
        Some("results that were made with --gradebook".to_owned())
    } else if inputs.is_some_and(|(then, now)| then.roster.is_some() && now.roster.is_none()) {
        Some("results that were made with --roster".to_owned())
    } else if let Some((then, _)) = inputs.filter(|(then, now)| then.at_due != now.at_due) {
        Some(format!(
            "results that were made {} --at-due",
            if then.at_due { "with" } else { "without" }
        ))
    } else if inputs.is_some_and(|(then, now)| then.attempts != now.attempts) {
        Some("results under another rule for attempts".to_owned())
    } else if !kept
        .clone()
        .all(|id| inputs.is_none_or(|(then, now)| then.claims.get(id) == now.claims.get(id)))
    {
        Some("results for other commits or times than the roster now gives".to_owned())
    } else if !kept.all(|id| earlier.course.graded_choice(id).is_like(&now.course.file_choice(id)))
    {
        Some("results with other corrected files".to_owned())
    } else {
        None
    }
}

/// Earlier versions stored no lasting hash of a package's own settings, and format 1 none at all.
fn may_hide_a_change(earlier: &ClassRecord) -> bool {
    let is_unsure = |problem: &ProblemRubric| {
        problem.tree.is_some() && !problem.fingerprint.starts_with(ProblemRubric::LASTING)
    };
    earlier.inputs.is_none() || earlier.rubric.problems.iter().any(is_unsure)
}
