//! The files that a class is read from, and how their paths are stored.

use std::path::{Path, PathBuf};

use crate::config::Assignment;
use crate::model::Inputs;

/// Where a class is read from.
pub struct ClassFiles {
    pub submissions: PathBuf,
    pub gradebook: Option<PathBuf>,
    /// The gradebook's column for the scores, where the config does not give it.
    pub column: Option<String>,
    /// Says which submission is whose.
    pub roster: Option<PathBuf>,
    /// Each git clone is graded as it was when it was due.
    pub at_due: bool,
    /// By default, `overrides.toml` beside the config.
    pub overrides: Option<PathBuf>,
    /// Earlier classes and known solutions, to compare the work with.
    pub past: Vec<PathBuf>,
}

impl ClassFiles {
    /// The same files as when a class was graded.
    pub fn from_stored(inputs: &Inputs, assignment: &Assignment) -> ClassFiles {
        let path = |stored: &String| assignment.root.join(stored);
        ClassFiles {
            submissions: path(&inputs.submissions),
            gradebook: inputs.gradebook.as_ref().map(path),
            column: inputs.column.clone(),
            roster: inputs.roster.as_ref().map(path),
            at_due: inputs.at_due,
            overrides: inputs.overrides.as_ref().map(path),
            past: inputs.past.iter().map(path).collect(),
        }
    }

    /// Every file and folder among them.
    pub(super) fn paths(self) -> impl Iterator<Item = PathBuf> {
        let named = [Some(self.submissions), self.gradebook, self.roster, self.overrides];
        named.into_iter().flatten().chain(self.past)
    }

    pub(super) fn to_store(&self, assignment: &Assignment) -> Inputs {
        let stored = |path: &PathBuf| path_to_store(path, assignment);
        Inputs {
            submissions: stored(&self.submissions),
            gradebook: self.gradebook.as_ref().map(stored),
            column: self.column.clone(),
            roster: self.roster.as_ref().map(stored),
            at_due: self.at_due,
            attempts: assignment.submissions.attempts,
            overrides: self.overrides.as_ref().map(stored),
            past: self.past.iter().map(stored).collect(),
            run_settings: assignment.run_settings(),
            ..Inputs::default()
        }
    }
}

/// From the config's folder if it lies there, so that the folder can be moved.
pub fn path_to_store(path: &Path, assignment: &Assignment) -> String {
    let real = |path: &Path| std::fs::canonicalize(path).unwrap_or(path.to_owned());
    let path = real(path);
    path.strip_prefix(real(&assignment.root)).unwrap_or(&path).to_string_lossy().into_owned()
}
