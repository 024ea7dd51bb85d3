//! What each cell shows, as `judge_notebook_outputs.py` writes it down.

use serde::Deserialize;
use serde_json::Value;

use crate::basics::{MIB, Size};
use crate::files::File;
use crate::sandbox::Outcome;
use crate::toolchain::call::Call;

/// In the case folder.
const FILE: &str = "notebook/outputs";

/// Above what the harness keeps. The notebook could write to the file too, so no more is read.
const MOST_READ: u64 = 5 * MIB;

#[derive(Deserialize)]
pub struct CellOutputs {
    pub path: String,
    pub cell: usize,
    pub outputs: Vec<Value>,
}

impl CellOutputs {
    /// Only for a call that has nothing hidden in it.
    pub fn ask_for(call: &mut Call) {
        call.outside.push(File::new(FILE, []));
        call.collect.push(FILE.to_owned());
        if let Some(limits) = &mut call.limits {
            limits.disk = Size(limits.disk.0 + MOST_READ);
        }
    }

    pub fn all_in(outcome: &Outcome) -> Vec<CellOutputs> {
        let written = outcome.file(FILE).unwrap_or_default();
        let lines = written[..written.len().min(MOST_READ as usize)].split(|&byte| byte == b'\n');
        lines.filter_map(|line| serde_json::from_slice(line).ok()).collect()
    }
}
