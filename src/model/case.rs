//! One run of one case: its verdict, and what went wrong.

use serde::{Deserialize, Serialize};

use super::cause::Cause;
use super::rubric::Slip;
use crate::basics::{Points, StaffOnly};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    RuntimeError,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    #[default]
    Skipped,
    JudgeError,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Verdict::Accepted => "accepted",
            Verdict::WrongAnswer => "wrong-answer",
            Verdict::RuntimeError => "runtime-error",
            Verdict::TimeLimit => "time-limit",
            Verdict::MemoryLimit => "memory-limit",
            Verdict::OutputLimit => "output-limit",
            Verdict::Skipped => "skipped",
            Verdict::JudgeError => "judge-error",
        }
    }

    pub fn words(self) -> String {
        self.name().replace('-', " ")
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CaseRun {
    pub name: String,
    pub verdict: Verdict,
    /// The share of the case's points that an accepted run earns, if not all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub credit: Option<Points>,
    pub cpu_ms: u64,
    pub wall_ms: u64,
    pub memory_kib: u64,
    /// Why it was skipped, in our own words.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub skip_reason: String,
    /// Why it lost points, if it ran and did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<StaffOnly<Box<Failure>>>,
    /// A hash of how a failed run ended and what it printed, to tell a repeat that is the same.
    #[serde(skip)]
    pub outcome_hash: Option<[u8; 32]>,
    /// It crashed at first, and not when it was tried again.
    #[serde(skip)]
    pub crashed_before: bool,
    /// It is accepted, though it asks or waits for a key at its end.
    #[serde(skip)]
    pub waits_for_a_key: bool,
    /// Why a pass may not have been earned.
    #[serde(skip)]
    pub doubt: Option<String>,
    /// For a case that only looks for lines, and ran to an end.
    #[serde(skip)]
    pub sightings: Option<Box<Sightings>>,
}

/// Which of a problem's answers one output holds.
#[derive(Clone, Debug)]
pub struct Sightings {
    /// A hash of it.
    pub output: [u8; 32],
    pub own: Option<Sighting>,
    /// Answers that would be wrong for its case.
    pub rivals: Vec<Sighting>,
}

/// How often an output holds one answer.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub answer: usize,
    pub times: usize,
}

impl CaseRun {
    pub fn skipped(name: &str, reason: &str) -> CaseRun {
        CaseRun { name: name.to_owned(), skip_reason: reason.to_owned(), ..CaseRun::default() }
    }

    /// A case that counts as passed, without a run.
    pub fn waived(name: &str) -> CaseRun {
        CaseRun { name: name.to_owned(), verdict: Verdict::Accepted, ..CaseRun::default() }
    }

    pub fn not_judged(name: &str, why: String) -> CaseRun {
        let failure = StaffOnly::new(Box::new(Failure::new(Cause::NotJudged, why)));
        CaseRun {
            name: name.to_owned(),
            verdict: Verdict::JudgeError,
            failure: Some(failure),
            ..CaseRun::default()
        }
    }

    pub fn accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    pub fn was_run(&self) -> bool {
        self.verdict != Verdict::Skipped
    }

    /// It ran, and earned less than all of its points.
    pub fn lost_points(&self) -> bool {
        self.was_run() && (!self.accepted() || self.credit.is_some())
    }

    pub fn earned(&self) -> Points {
        let partial = self.credit.clone().filter(|_| self.accepted());
        partial.unwrap_or_else(|| Points::whole(self.accepted().into()))
    }

    pub fn failure_for_staff(&self) -> Option<&Failure> {
        self.failure.as_ref().map(|failure| &**failure.for_staff())
    }

    pub fn message_for_staff(&self) -> &str {
        self.failure_for_staff().map_or(&self.skip_reason, |failure| &failure.message)
    }
}

/// Everything here may draw on the case or on what the program wrote.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Failure {
    pub cause: Cause,
    /// One sentence on this run.
    pub message: String,
    /// Where in the student's source a crash was. Crashes in different places are shown apart.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub place: String,
    /// What the problem's explainer or checker said.
    pub explanation: String,
    /// What the checker said for staff alone, even of a visible case.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub staff_note: String,
    pub output: String,
    pub stderr: String,
    pub diff: Vec<DiffLine>,
    /// More to show, such as a conversation.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub excerpts: Vec<Excerpt>,
    /// A hash of a wrong answer, to find runs that agree.
    pub answer: String,
    /// Each slip that, forgiven for free, would get the run accepted, and for what credit.
    pub if_forgiven: Vec<(Slip, Points)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Excerpt {
    pub heading: String,
    pub text: String,
}

impl Failure {
    pub fn new(cause: Cause, message: impl Into<String>) -> Failure {
        Failure { cause, message: message.into(), ..Failure::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DiffSide {
    Both,
    Expected,
    Actual,
    /// A remark on lines that are left out.
    Gap,
}

impl DiffSide {
    pub fn name(self) -> &'static str {
        match self {
            DiffSide::Both => "both",
            DiffSide::Expected => "expected",
            DiffSide::Actual => "actual",
            DiffSide::Gap => "gap",
        }
    }

    pub fn sign(self) -> char {
        match self {
            DiffSide::Expected => '-',
            DiffSide::Actual => '+',
            DiffSide::Both | DiffSide::Gap => ' ',
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DiffLine {
    pub side: DiffSide,
    /// From 1, in the golden, or for `Actual` in the output.
    pub number: usize,
    /// The line in three pieces, the middle one being where it differs. Invisible characters are
    /// spelt out.
    pub pieces: [String; 3],
}

impl DiffLine {
    /// A remark among the lines.
    pub fn remark(text: String) -> DiffLine {
        DiffLine { side: DiffSide::Gap, number: 0, pieces: [text, String::new(), String::new()] }
    }
}
