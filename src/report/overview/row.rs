//! One student's line in the table of the class.

use crate::model::{
    CaseRun, PartState, ProblemStatus, Score, ScoredPart, ScoredProblem, ScoredStudent,
    StudentStatus,
};

pub struct Row {
    pub id: String,
    pub name: Option<String>,
    pub status: StudentStatus,
    pub score: Option<Score>,
    pub reason: String,
    /// For each problem, a letter for each case, and one for each part. Empty if it has no result.
    pub cases: Vec<String>,
    pub parts: Vec<String>,
}

impl Row {
    pub(super) fn new(student: &ScoredStudent, reason: String) -> Row {
        Row {
            id: student.id.clone(),
            name: student.name.clone(),
            status: student.status(),
            score: student.final_score().cloned(),
            reason,
            cases: student
                .problems
                .iter()
                .map(|problem| problem.runs().map(letter).collect())
                .collect(),
            parts: student.problems.iter().map(part_letters).collect(),
        }
    }

    pub fn score_or_status(&self) -> String {
        self.score.as_ref().map_or(self.status.to_string(), Score::to_string)
    }
}

fn letter(run: &CaseRun) -> char {
    match run.credit {
        Some(_) => 'P',
        None => run.verdict.name().chars().next().map_or('?', |first| first.to_ascii_uppercase()),
    }
}

/// `A` for a part that passes.
fn part_letters(problem: &ScoredProblem) -> String {
    if !matches!(problem.record.status, ProblemStatus::Graded | ProblemStatus::CompileError) {
        return String::new();
    }
    let letter = |part: &ScoredPart| if part.state == PartState::Passed { 'A' } else { 'W' };
    problem.parts.iter().map(letter).collect()
}
