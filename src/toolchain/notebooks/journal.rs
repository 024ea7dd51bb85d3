//! What `judge_notebook.py` writes down as it goes, which outlasts a run that is stopped.

use serde::{Deserialize, Serialize};

use crate::sandbox::{Ending, Outcome};

/// In the case folder.
pub const JOURNAL_FILE: &str = "notebook/journal";

/// The name among an outcome's files of its [`CellTrouble`]s, as JSON.
pub const TROUBLES_FILE: &str = "/cells";

/// A top-level statement of a cell.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Statement {
    /// The notebook.
    pub path: String,
    pub cell: usize,
    /// From 1. IPython is still reading the cell at 0.
    pub nth: usize,
    /// This cell or an earlier one may have read the input.
    pub is_after_input: bool,
}

/// A cell that did not come to its end.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CellTrouble {
    pub at: Statement,
    /// How it would have ended a program.
    pub ending: Ending,
    /// As Python writes one. Empty if the cell was stopped.
    pub trace: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Entry {
    Begins(Statement),
    Raised(String),
    /// No cell is running.
    Idle {},
}

#[derive(Default)]
pub struct Journal {
    /// What was under way when the run ended.
    pub running: Option<Statement>,
    pub raised: Vec<CellTrouble>,
}

impl Journal {
    pub fn of(outcome: &Outcome) -> Journal {
        let mut journal = Journal::default();
        for line in outcome.file(JOURNAL_FILE).unwrap_or_default().split(|&byte| byte == b'\n') {
            match serde_json::from_slice(line) {
                Ok(Entry::Begins(statement)) => journal.running = Some(statement),
                Ok(Entry::Raised(trace)) => {
                    let trouble = |at| CellTrouble { at, ending: Ending::Exit(1), trace };
                    journal.raised.extend(journal.running.clone().map(trouble));
                }
                Ok(Entry::Idle {}) => journal.running = None,
                Err(_) => {}
            }
        }
        journal
    }
}

/// In the order of the cells. Only a notebook's run has any.
pub fn troubles_in(outcome: &Outcome) -> Vec<CellTrouble> {
    outcome
        .file(TROUBLES_FILE)
        .and_then(|json| serde_json::from_slice(json).ok())
        .unwrap_or_default()
}
