//! What happened to one student's work on one problem, before any points are given.

use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::case::CaseRun;
use super::cause::Cause;
use super::flag::{Concern, Flag};
use super::handed_in::HandedIn;
use super::notebook::NotebookRecord;
use super::part::PartResult;
use super::rubric::Part;
use crate::basics::{StaffOnly, fingerprint};
use crate::files::File;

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
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Status"))]
pub enum ProblemStatus {
    Graded,
    #[default]
    Missing,
    CompileError,
    Ungraded,
}

/// One student's work on one problem. Its plain strings are for the student too.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ProblemRecord {
    pub status: ProblemStatus,
    /// In one line, why the status is not `graded`.
    pub reason: String,
    /// It is ungraded for a fault that the student can do nothing about.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_fault: bool,
    pub compiler_output: String,
    /// Of a program that builds and then fails.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub compiler_warnings: String,
    pub language: Option<String>,
    /// The main file comes first.
    pub sources: Vec<Source>,
    /// What `sources` lack, if they were too long to store.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cut: Option<Cut>,
    /// All that was handed in for this problem or for none, graded or not. It is for staff only.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<HandedIn>,
    /// By their paths among `sources`.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub notebooks: IndexMap<String, NotebookRecord>,
    /// What earlier versions stored in place of `files`. It becomes those as it is read.
    #[serde(skip_serializing, rename = "other_sources")]
    pub older_other_sources: Vec<Source>,
    /// Likewise.
    #[serde(skip_serializing, rename = "side_files")]
    pub older_side_files: Vec<Source>,
    /// A hash of the sources' text, which is the same for identical work.
    pub fingerprint: String,
    /// A hash of all that was handed in, such as a README or a report, but for other problems' work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handed_in: Option<String>,
    /// The main file is the problem's template, untouched.
    pub is_template: bool,
    /// The ids that the header gives, in lower case and sorted.
    pub authors: Vec<String>,
    /// The work may have a partner who is not among `authors`.
    pub has_unknown_author: bool,
    pub notes: Vec<String>,
    pub flags: Vec<Flag>,
    /// By the part's name.
    pub parts: IndexMap<String, PartResult>,
    #[serde(skip_serializing_if = "Clues::is_empty")]
    pub clues: Clues,
    #[serde(skip_serializing_if = "InTheOpen::is_empty")]
    pub open: InTheOpen,
}

/// What can be said of the work without a hint of how it did on any hidden case.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct InTheOpen {
    /// The parts that rest on no hidden case and no mark, nor require a part that does.
    pub parts: Vec<String>,
    /// Those of the record's notes that no hidden case had a bearing on.
    pub notes: Vec<String>,
    /// Of the work's own build, or of one for a visible group.
    pub compiler_output: String,
}

impl InTheOpen {
    fn is_empty(&self) -> bool {
        self.parts.is_empty() && self.notes.is_empty() && self.compiler_output.is_empty()
    }

    /// Whether all that a part requires is among `parts`.
    pub fn has_all_needs_of(&self, part: &Part) -> bool {
        part.requires.iter().all(|need| self.parts.contains(need))
    }
}

/// What tells which failures come from one mistake. None of it draws on a hidden case.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Clues {
    /// Why each part failed that ran no case, where cases may have failed for the same reason.
    pub causes: IndexMap<String, Vec<Cause>>,
    /// For each failed group that does not run the whole program: its function, or its own name.
    pub subjects: IndexMap<String, String>,
    /// The work's functions, which the names of failed tests may mention.
    pub functions: Vec<String>,
}

impl Clues {
    fn is_empty(&self) -> bool {
        self.causes.is_empty() && self.subjects.is_empty()
    }
}

impl ProblemRecord {
    pub fn missing(reason: &str) -> ProblemRecord {
        ProblemRecord { reason: reason.to_owned(), ..ProblemRecord::default() }
    }

    /// For a fault. Whoever ran `judge` is told the `reason`, and staff the `details`.
    pub fn leave_ungraded(&mut self, reason: String, details: StaffOnly<String>) {
        self.status = ProblemStatus::Ungraded;
        self.has_fault = true;
        self.reason = reason;
        self.flags.push(Flag::new(Concern::Ungraded, details.for_staff()));
    }

    /// For a reason that the student is told.
    pub fn leave_ungraded_for(&mut self, reason: String) {
        self.leave_ungraded(reason.clone(), StaffOnly::new(reason));
        self.has_fault = false;
    }

    /// Like `fingerprint`, but it also differs if blank lines at the top have moved the rest.
    pub fn fingerprint_by_line(&self) -> String {
        let blank_lines =
            |source: &Source| source.text.lines().take_while(|line| line.trim().is_empty()).count();
        fingerprint(&(&self.fingerprint, Vec::from_iter(self.sources.iter().map(blank_lines))))
    }

    /// Of all that a marker may have read: that of the lines, then `+` and that of every file.
    pub fn fingerprint_for_marks(&self) -> String {
        let lines = self.fingerprint_by_line();
        self.handed_in.as_ref().map_or(lines.clone(), |files| format!("{lines}+{files}"))
    }

    /// Makes `files` of the texts that an earlier version stored.
    pub fn adopt_older_files(&mut self) {
        let side_files = self.older_side_files.drain(..).map(|source| (source, false));
        let others = self.older_other_sources.drain(..).map(|source| (source, true));
        for (Source { path, text }, can_be_chosen) in others.chain(side_files) {
            if self.files.iter().all(|file| file.path != path) {
                let file = HandedIn::of(&File::new(path, text.into_bytes()));
                self.files.push(HandedIn { can_be_chosen, ..file });
            }
        }
    }

    /// Whether grading got as far as the parts.
    pub fn was_run(&self) -> bool {
        matches!(self.status, ProblemStatus::Graded | ProblemStatus::CompileError)
    }

    pub fn runs(&self) -> impl Iterator<Item = &CaseRun> + Clone {
        self.parts.values().flat_map(PartResult::runs)
    }

    pub fn runs_of(&self, part: &str) -> &[CaseRun] {
        self.parts.get(part).map_or(&[], PartResult::runs)
    }
}

/// Whether a [fingerprint](ProblemRecord::fingerprint_for_marks) is of more than the sources. Those
/// of earlier versions are not.
pub fn names_every_file(fingerprint: &str) -> bool {
    fingerprint.contains('+')
}

/// Whether two [fingerprints](ProblemRecord::fingerprint_for_marks) agree in all that both have.
pub fn is_same_work(one: &str, other: &str) -> bool {
    one.split('+').zip(other.split('+')).all(|(one, other)| one == other)
}

/// What has been taken out of sources that were too long.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cut {
    /// With any blank space that had to go.
    Comments,
    /// Those, and the end of the code.
    Code,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    pub path: String,
    pub text: String,
}

impl Source {
    pub fn of(file: &File) -> Source {
        Source { path: file.path.clone(), text: file.text() }
    }
}
