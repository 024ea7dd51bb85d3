//! The class's failures, grouped by cause.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::model::{Cause, PartState, ProblemStatus, ScoredProblem};

#[derive(Clone, Serialize)]
pub struct SharedCause {
    pub problem: String,
    pub cause: String,
    pub students: Vec<String>,
    /// For each of them, the first case or check that it is the cause of.
    pub places: Vec<String>,
    /// The first student's case and message.
    pub example: (String, String),
}

/// By the problem's place and the cause's words.
#[derive(Default)]
pub struct Causes(BTreeMap<(usize, String), SharedCause>);

impl Causes {
    pub fn add(&mut self, at: usize, student: &str, problem: &ScoredProblem) {
        let mut add = |cause: &Cause, case: &str, message: &str| {
            let shared = self.0.entry((at, cause.to_string())).or_insert_with(|| SharedCause {
                problem: problem.name().to_owned(),
                cause: cause.to_string(),
                students: Vec::new(),
                places: Vec::new(),
                example: (case.to_owned(), message.to_owned()),
            });
            if shared.students.last().is_none_or(|last| last != student) {
                shared.students.push(student.to_owned());
                shared.places.push(case.to_owned());
            }
        };
        if problem.record.status == ProblemStatus::CompileError {
            add(&Cause::DoesNotBuild, "", &problem.record.reason);
        }
        let failed = problem.parts.iter().filter(|part| !part.catches_enough());
        for run in failed.flat_map(|part| part.runs()) {
            if let Some(failure) = run.failure_for_staff() {
                add(&failure.cause, &run.name, &failure.message);
            }
        }
        for check in problem.parts.iter().filter(|part| !part.is_group()) {
            if check.state == PartState::Failed && !check.score.is_full() {
                add(&Cause::FailsCheck(check.name().to_owned()), check.name(), &check.message);
            }
        }
    }

    pub fn largest_first(&self) -> Vec<&SharedCause> {
        let mut causes: Vec<&SharedCause> = self.0.values().collect();
        causes.sort_by_key(|cause| std::cmp::Reverse(cause.students.len()));
        causes
    }
}
