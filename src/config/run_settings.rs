//! Tells a change of the config that needs new runs from one that only needs new scores.

use std::collections::BTreeMap;

use serde_json::Value;

use super::problem::Problem;
use crate::basics::{Diagnostic, Document, fingerprint};

/// The keys that only scoring and reports read: at the top, and in a group or a check.
const OF_ASSIGNMENT: &[&str] = &["title", "late", "cache_size"];
const OF_PART: &[&str] = &["points", "extra_credit", "scoring", "hint", "items", "marks"];

/// By problem, a hash of all the other keys.
pub fn fingerprints(
    document: &Document,
    problems: &[Problem],
) -> Result<BTreeMap<String, String>, Diagnostic> {
    if document.text.is_empty() {
        return Ok(BTreeMap::new());
    }
    let config: toml::Table = document.parse_toml()?;
    let mut shared = serde_json::to_value(config).expect("plain data");
    remove(&mut shared, OF_ASSIGNMENT);
    let mut tables = shared["problems"].take();
    let one = |problem: &Problem| {
        let table = without_scoring(tables[&problem.name].take());
        (problem.name.clone(), fingerprint(&(&shared, table)))
    };
    Ok(problems.iter().map(one).collect())
}

fn without_scoring(mut problem: Value) -> Value {
    for kind in ["groups", "checks"] {
        let mut parts = problem[kind].as_array().cloned().unwrap_or_default();
        // A marked check has no run, unless that has to find whether it applies to the language.
        parts.retain(|part| part["marks"].is_null() || !part["languages"].is_null());
        parts.iter_mut().for_each(|part| remove(part, OF_PART));
        problem[kind] = Value::Array(parts);
    }
    problem.sort_all_objects();
    problem
}

fn remove(table: &mut Value, keys: &[&str]) {
    if let Value::Object(table) = table {
        table.retain(|key, _| !keys.contains(&key.as_str()));
    }
}
