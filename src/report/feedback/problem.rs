//! The feedback on one problem.

use super::comments::ShownComment;
use super::failures::{Detail, Failures};
use super::notebooks;
use super::part::PartFeedback;
use crate::model::{PartState, ProblemStatus, Score, ScoredProblem};
use crate::report::audience::Audience;
use crate::report::notebook::Reading;

pub struct ProblemFeedback {
    pub name: String,
    pub status: ProblemStatus,
    /// What was run stands, even if a mark is outstanding.
    has_results: bool,
    pub score: String,
    pub main_file: Option<String>,
    /// The main file and its language.
    pub program: String,
    /// Why it was not graded as usual.
    pub trouble: String,
    pub compiler_output: String,
    pub compiler_warnings: String,
    pub notes: Vec<String>,
    pub parts: Vec<PartFeedback>,
    pub failures: Failures,
    pub comments: Vec<ShownComment>,
    pub notebooks: Vec<Reading>,
}

impl ProblemFeedback {
    pub(in crate::report) fn new(
        problem: &ScoredProblem,
        audience: Audience,
        detail: Detail,
    ) -> ProblemFeedback {
        let record = &problem.record;
        let main_file = record.sources.first().map(|source| source.path.clone());
        let program = main_file.as_ref().zip(record.language.as_ref());
        let part = |part| PartFeedback::new(problem, part, audience);
        let notebooks = notebooks::all(problem, audience);
        ProblemFeedback {
            name: problem.name().to_owned(),
            status: problem.status(),
            has_results: problem.has_results(),
            score: problem.final_score().map_or("ungraded".to_owned(), Score::to_string),
            program: program
                .map_or(String::new(), |(path, language)| format!("{path}, {language}")),
            main_file,
            trouble: trouble(problem, audience),
            compiler_output: record.compiler_output.clone(),
            compiler_warnings: record.compiler_warnings.clone(),
            notes: record.notes.iter().cloned().chain(rule_of_package(problem)).collect(),
            parts: problem.parts.iter().map(part).collect(),
            failures: Failures::of(problem, audience, detail),
            comments: problem
                .comments
                .iter()
                .map(|one| ShownComment::new(one, record, &notebooks))
                .collect(),
            notebooks,
        }
    }

    /// The parts whose result stands.
    pub fn settled_parts(&self) -> impl Iterator<Item = &PartFeedback> {
        self.parts.iter().filter(|part| self.has_results && part.state != PartState::Absent)
    }
}

fn trouble(problem: &ScoredProblem, audience: Audience) -> String {
    let reason = audience.reason(problem);
    match problem.status() {
        ProblemStatus::Graded => String::new(),
        ProblemStatus::Missing => format!("Missing: {reason}"),
        ProblemStatus::CompileError => format!("It does not build: {reason}"),
        ProblemStatus::Ungraded => format!("Not graded yet, and not a zero: {reason}"),
    }
}

/// A package's score need not be the sum of its groups'.
fn rule_of_package(problem: &ScoredProblem) -> Option<String> {
    let root = problem.rubric.tree.as_ref()?;
    let of_groups: Score = problem.parts.iter().map(|part| &part.score).sum();
    (problem.final_score().is_some() && problem.score.total() < of_groups.total())
        .then(|| format!("the score is not the sum of the groups below: {}", root.rule("group")))
}
