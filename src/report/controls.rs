//! What the controls earn, and through what.

use serde::Serialize;

use crate::basics::{Rounded, text};
use crate::model::{Basis, Control, ControlWork, PartResult, PartState, Rubric, ScoredProblem};
use crate::score;

/// How many cases a sentence names.
const MOST_NAMED: usize = 6;

/// The result of work that `judge` made itself, and that should earn nothing.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Control"))]
pub struct ScoredControl {
    problem: String,
    work: ControlWork,
    /// Absent if it could not be graded.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Rounded>,
    max_score: Rounded,
    /// The cases that it passes and that are not waived, then the checks that give it points.
    passes: Vec<String>,
    #[serde(skip)]
    pub passes_a_case: bool,
    #[serde(skip)]
    reason: String,
}

impl ScoredControl {
    /// Under today's points.
    pub fn all(rubric: &Rubric, controls: &[Control]) -> Vec<ScoredControl> {
        let scored = |control: &Control| {
            let of_problem = rubric.problems.iter().find(|one| one.name == control.problem)?;
            let mut record = control.record.clone();
            // A marked check may have been added since.
            for part in of_problem.parts.iter().filter(|part| matches!(part.basis, Basis::Mark)) {
                record.parts.insert(part.name().to_owned(), PartResult::AwaitingMark);
            }
            Some(ScoredControl::new(control.work, &score::problem(of_problem, record)))
        };
        controls.iter().filter_map(scored).collect()
    }

    fn new(work: ControlWork, problem: &ScoredProblem) -> ScoredControl {
        let cases = problem.parts.iter().flat_map(|part| &part.cases);
        let cases = cases.filter(|case| case.run.accepted() && case.rubric.waiver.is_none());
        let checks = problem.parts.iter().filter(|part| {
            !part.is_group() && part.state == PartState::Passed && !part.is_advice()
        });
        let names =
            cases.clone().map(|case| &*case.run.name).chain(checks.map(|check| check.name()));
        ScoredControl {
            problem: problem.name().to_owned(),
            work,
            score: problem.final_score().map(|score| score.rounded()),
            max_score: problem.score.max.round(),
            passes_a_case: cases.clone().next().is_some(),
            passes: names.map(str::to_owned).collect(),
            reason: problem.reason(),
        }
    }

    pub fn earns_anything(&self) -> bool {
        !self.passes.is_empty()
    }

    /// "sum: work that does nothing earns 25 / 100, through secret/3".
    pub fn sentence(&self) -> String {
        let ScoredControl { problem, work, max_score, passes, .. } = self;
        let Some(score) = self.score else {
            return format!("{problem}: {work} could not be graded: {}", self.reason);
        };
        let more = passes.len().saturating_sub(MOST_NAMED);
        let named = passes
            .iter()
            .take(MOST_NAMED)
            .cloned()
            .chain((more > 0).then(|| format!("{more} more")));
        let through = if passes.is_empty() {
            String::new()
        } else {
            format!(", through {}", text::list(named))
        };
        format!("{problem}: {work} earns {score} / {max_score}{through}")
    }
}
