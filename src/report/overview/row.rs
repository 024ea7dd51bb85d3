//! One student's line in the table of the class.

use crate::basics::{Points, Rounded};
use crate::model::{
    CaseRun, ProblemStatus, Score, ScoredPart, ScoredProblem, ScoredStudent, StudentStatus,
};
use crate::report::feedback::Badge;
use crate::report::reason;

pub struct Row {
    pub id: String,
    pub name: Option<String>,
    pub status: StudentStatus,
    pub score: Option<Score>,
    /// In place of `score`, while it only waits for a person.
    pub score_so_far: Option<Score>,
    pub is_held: bool,
    pub is_unmarked: bool,
    /// The main one, and all of them.
    pub reason: String,
    pub reasons: Vec<String>,
    /// Extra credit aside, and whatever marks are still to come.
    pub has_lost_points: bool,
    /// The same for those who handed in together.
    pub uploader: String,
    pub problems: Vec<ProblemCells>,
}

/// Both strings are empty if the problem has no result.
pub struct ProblemCells {
    /// A letter for each case, and one for each part.
    pub cases: String,
    pub parts: String,
    /// Those of each part.
    pub points: Vec<Rounded>,
    pub is_missing: bool,
}

impl Row {
    pub fn new(student: &ScoredStudent, reason: String) -> Row {
        let score = student.final_score().or(student.score_so_far());
        let parts = student.problems.iter().flat_map(|problem| &problem.parts);
        let awaited = |part: &ScoredPart| &part.score.loss().regular - &part.loss().regular;
        let awaited: Points = parts.map(awaited).sum();
        let handed_in = student.problems.iter().find(|problem| problem.has_source());
        Row {
            id: student.id.clone(),
            name: student.name.clone(),
            status: student.status(),
            score: student.final_score().cloned(),
            score_so_far: student.score_so_far().cloned(),
            is_held: student.is_held(),
            is_unmarked: student.score_so_far().is_some()
                && student.problems.iter().any(|problem| !problem.unmarked.is_empty()),
            reason,
            reasons: reason::every_reason(student),
            has_lost_points: score.is_some_and(|score| score.loss().regular > awaited),
            uploader: handed_in.map_or(&student.id, |problem| &problem.uploader).clone(),
            problems: student.problems.iter().map(ProblemCells::new).collect(),
        }
    }

    pub fn score_or_status(&self) -> String {
        self.score.as_ref().map_or(self.status.to_string(), Score::to_string)
    }
}

impl ProblemCells {
    fn new(problem: &ScoredProblem) -> ProblemCells {
        let has_parts = problem.record.was_run();
        ProblemCells {
            cases: problem.runs().map(case_letter).collect(),
            parts: problem.parts.iter().filter(|_| has_parts).map(part_letter).collect(),
            points: problem.parts.iter().map(|part| part.score.rounded()).collect(),
            is_missing: problem.record.status == ProblemStatus::Missing,
        }
    }
}

fn case_letter(run: &CaseRun) -> char {
    match run.credit {
        Some(_) => 'P',
        None => run.verdict.name().chars().next().map_or('?', |first| first.to_ascii_uppercase()),
    }
}

fn part_letter(part: &ScoredPart) -> char {
    match Badge::of(part) {
        Badge::Pass => 'A',
        Badge::Part => 'P',
        Badge::Fail => 'F',
        Badge::Skip => 'S',
        Badge::Note => 'N',
        Badge::Wait => 'U',
    }
}
