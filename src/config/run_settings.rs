//! Tells a change of the config that needs new runs from one that only needs new scores.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::diagnostic::{Diagnostic, Document};
use crate::model::fingerprint;

/// The keys that only scoring and reports read: at the top, and in a group or a check.
const OF_ASSIGNMENT: &[&str] = &["title", "late", "cache_size"];
const OF_PART: &[&str] = &["points", "extra_credit", "scoring", "hint", "items", "marks"];

/// By problem, a hash of all the other keys.
pub fn fingerprints(document: &Document) -> Result<BTreeMap<String, String>, Diagnostic> {
    let config: toml::Table = document.parse_toml()?;
    let mut shared = serde_json::to_value(config).expect("plain data");
    remove(&mut shared, OF_ASSIGNMENT);
    let Value::Object(problems) = shared["problems"].take() else { return Ok(BTreeMap::new()) };
    let one = |(name, problem)| (name, fingerprint(&(&shared, without_scoring(problem))));
    Ok(problems.into_iter().map(one).collect())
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
