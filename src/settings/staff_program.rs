//! The instructor's own programs.

use std::path::PathBuf;

use crate::basics::Diagnostic;

/// A program of the instructor's: a source file, or a folder of them.
#[derive(Clone, Debug)]
pub struct StaffProgram {
    pub path: PathBuf,
    /// Points at the line that names it.
    pub named_at: Diagnostic,
    /// The problem whose project it is a submission to, if it is a reference for one.
    pub project_of: Option<String>,
    /// The reference, if this is only a folder of files that replace some of its own.
    pub laid_over: Option<PathBuf>,
}

impl StaffProgram {
    pub fn new(path: PathBuf, named_at: Diagnostic) -> StaffProgram {
        StaffProgram { path, named_at, project_of: None, laid_over: None }
    }

    /// The same for two that are one program.
    pub fn key(&self) -> (PathBuf, Option<String>, Option<PathBuf>) {
        (self.path.clone(), self.project_of.clone(), self.laid_over.clone())
    }

    /// Whether a file of such a folder is for the student who misses its fault, and no part of it.
    pub fn is_a_hint(path: &str) -> bool {
        // Windows hides the extension that a file already has.
        ["hint.txt", "hint.txt.txt", "hint.md", "hint"].contains(&&*path.to_lowercase())
    }

    pub fn error(&self, problem: impl std::fmt::Display) -> Diagnostic {
        self.named_at.saying(format!("{} {problem}", self.path.display()))
    }
}
