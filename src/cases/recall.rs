//! The judgements on large outputs, kept in the cache so that a regrade does not compare them again.

use std::sync::LazyLock;
use std::time::SystemTime;

use crate::cache::{Cache, key};
use crate::compare::{self, Judgement};
use crate::settings::{Case, Group};

/// Another build of `judge` may judge otherwise, whatever its version says.
static THIS_BUILD: LazyLock<Option<(u64, SystemTime)>> = LazyLock::new(|| {
    let binary = std::env::current_exe().and_then(std::fs::metadata).ok()?;
    Some((binary.len(), binary.modified().ok()?))
});

pub fn judgement(cache: Option<&Cache>, group: &Group, case: &Case, output: &[u8]) -> Judgement {
    let is_worth_it = compare::is_large(output, &case.golden) && THIS_BUILD.is_some();
    let Some(cache) = cache.filter(|_| is_worth_it) else {
        return compare::judge(group, case, output);
    };
    let comparison = &*group.comparison_of(case);
    let mut fixed_lines = comparison.fixed_lines.clone();
    fixed_lines.sort();
    let rules = (*THIS_BUILD, comparison, fixed_lines, &case.token_rules, &case.input);
    let saved =
        group.golden_with_keys(case).or(case.golden_as_saved.as_ref()).unwrap_or(&case.golden);
    let question = key(&(rules, case.golden.len(), blake3::hash(saved).as_bytes()));
    let (pack, key) = (cache.pack(question), blake3::hash(output));
    let (stored, _claim) = pack.claim(key);
    stored.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_else(|| {
        let judgement = compare::judge(group, case, output);
        cache.put(&pack, key, &serde_json::to_vec(&judgement).expect("plain data"));
        judgement
    })
}
