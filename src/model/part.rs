//! What became of one part of a problem.

use serde::{Deserialize, Serialize};

use super::case::{CaseRun, Verdict};
use crate::basics::{Points, text};

/// Apart from the cases' failures, all of its text is for the student too.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PartResult {
    Ran(Vec<CaseRun>),
    Checked {
        passed: bool,
        message: String,
    },
    Marked {
        points: Points,
        /// How the points came about, and what the marker wrote.
        comment: String,
    },
    AwaitingMark,
    /// Parts that it requires did not pass.
    Blocked {
        needs: Vec<String>,
    },
    /// Its `languages` leave this one out. It counts as met, and the other parts share its points.
    NotApplicable {
        language: String,
    },
    /// It is meant for this submission, but has no way to run in its language.
    CannotRun {
        why: String,
    },
    DidNotBuild,
    Fault {
        why: String,
    },
}

impl PartResult {
    pub fn pass(message: impl Into<String>) -> PartResult {
        PartResult::Checked { passed: true, message: message.into() }
    }

    pub fn fail(message: impl Into<String>) -> PartResult {
        PartResult::Checked { passed: false, message: message.into() }
    }

    pub fn runs(&self) -> &[CaseRun] {
        if let PartResult::Ran(runs) = self { runs } else { &[] }
    }

    pub fn runs_mut(&mut self) -> &mut [CaseRun] {
        if let PartResult::Ran(runs) = self { runs } else { &mut [] }
    }

    /// Whether the parts that require this one may run.
    pub fn is_met(&self) -> bool {
        match self {
            PartResult::Ran(runs) => runs.iter().all(CaseRun::accepted),
            PartResult::Checked { passed, .. } => *passed,
            PartResult::NotApplicable { .. } => true,
            _ => false,
        }
    }

    pub fn unjudged_case(&self) -> Option<&CaseRun> {
        self.runs().iter().find(|run| run.verdict == Verdict::JudgeError)
    }

    /// How it went, in words for the student too.
    pub fn in_a_line(&self) -> String {
        let PartResult::Ran(runs) = self else { return self.message() };
        let passed = runs.iter().filter(|run| run.accepted()).count();
        format!("{passed} of {} pass", text::count(runs.len(), "case"))
    }

    /// What a check found, what a marker said, or why the part did not run.
    pub fn message(&self) -> String {
        match self {
            PartResult::Ran(_) => String::new(),
            PartResult::Checked { message, .. } => message.clone(),
            PartResult::Marked { comment, .. } if comment.is_empty() => {
                "marked by a person".to_owned()
            }
            PartResult::Marked { comment, .. } => comment.clone(),
            PartResult::AwaitingMark => "to be marked by a person".to_owned(),
            PartResult::Blocked { needs } => {
                format!("skipped, since it needs {} to pass first", text::list(needs))
            }
            PartResult::NotApplicable { language } => {
                format!("skipped, since it does not apply to {language}")
            }
            PartResult::DidNotBuild => "skipped, since the program does not build".to_owned(),
            PartResult::CannotRun { why } | PartResult::Fault { why } => {
                format!("skipped, since {why}")
            }
        }
    }
}
