//! Feedback from before the deadline: the visible parts alone, and no points.
//!
//! It starts from a record that is rebuilt of the visible parts, and of what the pipeline has set
//! apart as `InTheOpen`.

use super::audience::{self, Audience};
use super::feedback::{Detail, ProblemFeedback, notes_on_unused};
use super::plain;
use crate::basics::text;
use crate::model::{PartState, ScoredPart, ScoredProblem, ScoredStudent};
use crate::score;

const NOT_THE_GRADE: &str =
    "This is not your grade, which may also rest on other tests and on marks.";

/// None if the work is held or ungraded, if the student is excused, or if nothing came in. A mark
/// that is outstanding does not keep it back.
pub fn early_feedback(title: &str, student: &ScoredStudent) -> Option<String> {
    let has_files = student.has_source() || !student.unused.is_empty();
    let has_results = student.problems.iter().all(ScoredProblem::has_results);
    if !has_files || !has_results || student.is_held() || student.excused {
        return None;
    }
    let (rubrics, records): (Vec<_>, Vec<_>) =
        student.problems.iter().map(audience::without_hidden_parts).unzip();
    let problems = Vec::from_iter(
        rubrics.iter().zip(records).map(|(rubric, record)| score::problem(rubric, record)),
    );
    let mut heading =
        vec![format!("{title}: early feedback"), summary(&problems), NOT_THE_GRADE.to_owned()];
    heading.extend(notes_on_unused(&student.unused).iter().map(|note| format!("Note: {note}")));
    Some(plain::under_heading(&heading, &Vec::from_iter(problems.iter().map(without_points))))
}

/// "Visible tests: 3 of 4 passed. Checks: 1 of 2 passed. Missing: sum".
fn summary(problems: &[ScoredProblem]) -> String {
    let runs = problems.iter().flat_map(ScoredProblem::runs);
    let mut summary = match runs.clone().count() {
        0 => "Visible tests: none were run".to_owned(),
        all => {
            let passed = runs.filter(|run| run.accepted()).count();
            format!("Visible tests: {passed} of {all} passed")
        }
    };
    let parts = problems.iter().flat_map(|problem| &problem.parts);
    let checks: Vec<&ScoredPart> = parts.filter(|part| !part.is_group()).collect();
    if !checks.is_empty() {
        let passed = checks.iter().filter(|check| check.state == PartState::Passed).count();
        summary += &format!(". Checks: {passed} of {} passed", checks.len());
    }
    let missing = problems.iter().filter(|problem| !problem.has_source());
    let missing = text::list(missing.map(ScoredProblem::name));
    if !missing.is_empty() {
        summary += &format!(". Missing: {missing}");
    }
    summary
}

fn without_points(problem: &ScoredProblem) -> ProblemFeedback {
    let mut feedback = ProblemFeedback::new(problem, Audience::Student, Detail::OnePerCause);
    feedback.score.clear();
    feedback.parts.iter_mut().for_each(|part| part.score.clear());
    // Which interpreter counts may be settled by hidden cases.
    feedback.program = feedback.main_file.clone().unwrap_or_default();
    feedback
}

#[cfg(test)]
mod tests;
