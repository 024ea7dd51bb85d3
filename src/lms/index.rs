//! What `judge pull` has learnt of a class. It is a stored format: a new field needs a default.

use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::basics::Diagnostic;
use crate::model::Pull;

#[derive(Serialize, Deserialize)]
pub struct Index {
    /// Every download has been tried.
    pub is_complete: bool,
    pub assignment: Pull,
    pub students: Vec<Student>,
    pub submissions: Vec<Submission>,
}

#[derive(Serialize, Deserialize)]
pub struct Student {
    pub id: String,
    pub name: String,
    /// Their login, student id and email address, as far as the LMS shows them.
    pub logins: Vec<String>,
    pub due: Option<Timestamp>,
    pub is_excused: bool,
}

/// The work of one student or one group.
#[derive(Serialize, Deserialize)]
pub struct Submission {
    pub id: String,
    pub name: String,
    /// The ids of a group's members. Empty for the work of the student who has this id.
    pub members: Vec<String>,
    /// Differs once anything new is handed in.
    pub version: String,
    /// Why a person has to accept its score.
    pub doubt: Option<String>,
    /// Oldest first.
    pub attempts: Vec<Attempt>,
}

#[derive(Serialize, Deserialize)]
pub struct Attempt {
    pub time: Timestamp,
    /// Beside the index, if there are files.
    pub folder: Option<String>,
    pub typed: Option<Typed>,
    /// The files that could not be downloaded.
    pub lacking: Vec<String>,
}

/// Text or a link, as HTML.
#[derive(Serialize, Deserialize)]
pub struct Typed {
    /// Beside the index.
    pub file: String,
    /// What a marker knows it by.
    pub name: String,
}

impl Index {
    pub fn parse(text: &str, path: &Path) -> Result<Index, Diagnostic> {
        serde_json::from_str(text).map_err(|error| {
            Diagnostic::io("read", path, error).help("pull the class into a new folder")
        })
    }
}
