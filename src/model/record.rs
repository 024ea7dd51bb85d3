//! What happened to one student's submission, before any points are given.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Course, Rubric, Slip};
use crate::units::Points;

/// What the records of one run have in common.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Run {
    pub format: u32,
    pub isolation: String,
    pub rubric: Rubric,
    pub course: Course,
    /// Everyone who handed something in, sorted.
    pub students: Vec<String>,
    /// Those of them who have a record, sorted.
    pub recorded: Vec<String>,
    pub shard: Option<Shard>,
    /// Files of the class that belong to no student.
    pub unused: Vec<Unused>,
}

/// One part of a class, from 1.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Shard {
    pub part: usize,
    pub of: usize,
}

impl Shard {
    /// The class is cut into runs of even length, in the order of its ids. A student who joins or
    /// leaves then moves at most one other across each cut.
    pub fn holds(self, index: usize, class_size: usize) -> bool {
        index as u128 * self.of as u128 / class_size as u128 + 1 == self.part as u128
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.part, self.of)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub id: String,
    pub origin: Origin,
    pub unused: Vec<Unused>,
    /// In the order of the rubric.
    pub problems: Vec<Work>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lms {
    Canvas,
    Moodle,
}

/// What an LMS's file names say about a submission.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    pub lms: Option<Lms>,
    pub name: Option<String>,
    pub marked_late: bool,
    /// The name under which the LMS takes feedback back.
    pub reply_to: Option<String>,
}

/// A file that played no part in the grade.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Unused {
    pub path: String,
    pub reason: String,
}

impl Unused {
    pub fn new(path: impl Into<String>, reason: impl Into<String>) -> Unused {
        Unused { path: path.into(), reason: reason.into() }
    }
}

impl fmt::Display for Unused {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} was not used: {}", self.path, self.reason)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Status {
    Graded,
    #[default]
    Missing,
    CompileError,
    Ungraded,
}

/// One student's work on one problem.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Work {
    pub name: String,
    pub status: Status,
    /// In one line, why the status is not `graded`.
    pub reason: String,
    pub compiler_output: String,
    pub language: Option<String>,
    /// The main file comes first.
    pub sources: Vec<Source>,
    /// A hash of the sources' text, which is the same for identical work.
    pub fingerprint: String,
    /// The main file is the problem's template, untouched.
    pub is_template: bool,
    /// The ids that the header gives, in lower case and sorted.
    pub authors: Vec<String>,
    /// For the student too, so they never draw on a hidden case.
    pub notes: Vec<String>,
    /// For the instructor alone.
    pub flags: Vec<Flag>,
    pub checks: Vec<CheckRun>,
    /// Empty, or one for each case of the rubric, in its order.
    pub cases: Vec<CaseRun>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    pub path: String,
    pub text: String,
}

/// Something that a person should look at.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flag {
    pub kind: Concern,
    pub message: String,
}

impl Flag {
    pub fn new(kind: Concern, message: impl Into<String>) -> Flag {
        Flag { kind, message: message.into() }
    }
}

/// Most urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Concern {
    Ungraded,
    DoubtfulGolden,
    Partner,
    Roster,
    Files,
    Late,
    Zero,
    CloseCall,
    HardCoded,
    Identical,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CheckRun {
    pub name: String,
    pub passed: bool,
    /// It did not run, and so did not pass.
    pub skipped: bool,
    /// The share of its points that a person gave.
    #[serde(skip)]
    pub credit: Option<Points>,
    pub message: String,
}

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
    /// Why it lost points, if it did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<Box<Failure>>,
}

impl CaseRun {
    /// A case that was not run, or not to its end.
    pub fn without_run(name: &str, verdict: Verdict, why: &str) -> CaseRun {
        let failure = Some(Box::new(Failure::new(why, why)));
        CaseRun { name: name.to_owned(), verdict, failure, ..CaseRun::default() }
    }

    pub fn accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    pub fn earned(&self) -> Points {
        let partial = self.credit.clone().filter(|_| self.accepted());
        partial.unwrap_or_else(|| Points::whole(self.accepted().into()))
    }

    pub fn message(&self) -> &str {
        self.failure.as_ref().map_or("", |failure| &failure.message)
    }
}

/// Everything here may draw on the case or on what the program wrote.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Failure {
    /// The kind of mistake, worded alike for everyone who makes it.
    pub cause: String,
    /// One sentence on this run.
    pub message: String,
    /// What the problem's explainer or checker said.
    pub explanation: String,
    /// What the checker said for staff alone.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub for_staff: String,
    pub output: String,
    pub stderr: String,
    pub diff: Vec<DiffLine>,
    /// A hash of a wrong answer, to find runs that agree.
    pub answer: String,
    /// Each slip that, forgiven for free, would get the run accepted, and for what credit.
    pub if_forgiven: Vec<(Slip, Points)>,
}

impl Failure {
    pub fn new(cause: impl Into<String>, message: impl Into<String>) -> Failure {
        Failure { cause: cause.into(), message: message.into(), ..Failure::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Both,
    Expected,
    Actual,
    /// A remark on lines that are left out.
    Gap,
}

impl Side {
    pub fn name(self) -> &'static str {
        match self {
            Side::Both => "both",
            Side::Expected => "expected",
            Side::Actual => "actual",
            Side::Gap => "gap",
        }
    }

    pub fn sign(self) -> char {
        match self {
            Side::Expected => '-',
            Side::Actual => '+',
            Side::Both | Side::Gap => ' ',
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DiffLine {
    pub side: Side,
    /// From 1, in the golden, or for `Actual` in the output.
    pub number: usize,
    /// The line in three pieces, the middle one being where it differs. Invisible characters are
    /// spelt out.
    pub pieces: [String; 3],
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts(class_size: usize, of: usize) -> Vec<usize> {
        let holder = |index| {
            let holds = |&part: &usize| Shard { part, of }.holds(index, class_size);
            let holders: Vec<usize> = (1..=of).filter(holds).collect();
            assert_eq!(holders.len(), 1);
            holders[0]
        };
        (0..class_size).map(holder).collect()
    }

    #[test]
    fn shards_are_even_and_a_late_student_moves_few_others() {
        for (class_size, of) in (1..40).flat_map(|size| (1..9).map(move |of| (size, of))) {
            let before = parts(class_size, of);
            for part in 1..=of {
                let size = before.iter().filter(|&&holder| holder == part).count();
                assert!((class_size / of..=class_size.div_ceil(of)).contains(&size));
            }
            for late in 0..=class_size {
                let mut after = parts(class_size + 1, of);
                after.remove(late);
                assert!(before.iter().zip(after).filter(|(a, b)| *a != b).count() < of);
            }
        }
    }
}
