//! What the results keep of a notebook, beside its source and the file that was handed in.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// None of it comes from a run that had a hidden test or a hidden input, so the student may read it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct NotebookRecord {
    /// By the number of each cell that was run: what came of it.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub runs: BTreeMap<usize, CellRun>,
    /// By a cell's number: the names of the tests or marked checks that it says it holds.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub tests: BTreeMap<usize, Vec<String>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CellRun {
    /// As nbformat 4 has them. One of the type `left_out` stands where a limit was reached.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<Value>,
    /// How it failed, if it did, in words that follow "this cell".
    #[serde(skip_serializing_if = "String::is_empty")]
    pub trouble: String,
}
