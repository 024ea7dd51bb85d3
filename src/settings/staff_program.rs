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
}

impl StaffProgram {
    pub fn new(path: PathBuf, named_at: Diagnostic) -> StaffProgram {
        StaffProgram { path, named_at, project_of: None }
    }

    /// The same for two that are one program.
    pub fn key(&self) -> (PathBuf, Option<String>) {
        (self.path.clone(), self.project_of.clone())
    }

    pub fn error(&self, problem: impl std::fmt::Display) -> Diagnostic {
        self.named_at.saying(format!("{} {problem}", self.path.display()))
    }
}
