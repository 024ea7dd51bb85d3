//! The packages that an assignment brings along.

use std::path::PathBuf;

use serde::Serialize;

/// An archive that `judge fetch` wrote.
#[derive(Clone, Debug, Serialize)]
pub struct Dependencies {
    #[serde(skip)]
    pub path: PathBuf,
    pub hash: String,
}

/// The staff's `requirements.txt` for one problem.
#[derive(Debug)]
pub struct Requirements {
    pub path: PathBuf,
    pub text: String,
    /// Until `judge fetch` has been run, programs have this machine's packages alone.
    pub fetched: Option<Dependencies>,
}

impl Requirements {
    /// The id of the language that is given them.
    pub const LANGUAGE: &str = "python3";
}
