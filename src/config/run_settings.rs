//! Tells a change of the config that needs new runs from one that only needs new scores.

use std::collections::BTreeMap;

use serde_json::Value;

use super::problem::Problem;
use crate::basics::{Diagnostic, Document, fingerprint};

/// The keys that only scoring and reports read: at the top, and in a group, a case or a check.
const OF_ASSIGNMENT: &[&str] = &["title", "late", "lms", "cache_size", "not_secret"];
const OF_PART: &[&str] = &["points", "extra_credit", "scoring", "hint", "items", "marks"];

/// The keys that decide how fixtures are made, or how work and scores come and go, but no run.
const BESIDE_RUNS: &[&str] =
    &["fixtures", "gradebook", "submissions", "reference", "solutions", "validator", "generator"];

/// Hashes of the config as it is written, for one problem.
#[derive(Debug)]
pub struct KeyHashes {
    /// Of all but the keys of scoring.
    pub unscored: String,
    /// Of those among them that decide a run.
    pub of_runs: String,
}

pub fn hashes(
    document: &Document,
    problems: &[Problem],
) -> Result<BTreeMap<String, KeyHashes>, Diagnostic> {
    if document.text.is_empty() {
        return Ok(BTreeMap::new());
    }
    let config: toml::Table = document.parse_toml()?;
    let mut shared = serde_json::to_value(config).expect("plain data");
    remove(&mut shared, OF_ASSIGNMENT);
    let mut tables = shared["problems"].take();
    let mut all = BTreeMap::new();
    for problem in problems {
        let mut keys = [shared.clone(), without_scoring(tables[&problem.name].take())];
        let unscored = fingerprint(&keys);
        for group in keys[1]["groups"].as_array_mut().into_iter().flatten() {
            remove(group, BESIDE_RUNS);
        }
        keys.iter_mut().for_each(|table| remove(table, BESIDE_RUNS));
        all.insert(problem.name.clone(), KeyHashes { unscored, of_runs: fingerprint(&keys) });
    }
    Ok(all)
}

fn without_scoring(mut problem: Value) -> Value {
    let all = ["groups", "checks"].iter().filter_map(|kind| problem[kind].as_array()).flatten();
    let required =
        Vec::from_iter(all.filter_map(|it| it["requires"].as_array()).flatten().cloned());
    for kind in ["groups", "checks"] {
        let mut parts = problem[kind].as_array().cloned().unwrap_or_default();
        // A marked check has no run, unless that has to find whether it applies to the language.
        parts.retain(|part| part["marks"].is_null() || !part["languages"].is_null());
        for part in &mut parts {
            remove(part, OF_PART);
            // It decides a run only where another part waits for this one.
            let is_required = required.contains(&part["name"]);
            if let Some(tests) = part.get_mut("student_tests").filter(|_| !is_required) {
                remove(tests, &["needed"]);
            }
            let cases = part.get_mut("cases").and_then(Value::as_array_mut);
            cases.into_iter().flatten().for_each(|case| remove(case, OF_PART));
        }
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
