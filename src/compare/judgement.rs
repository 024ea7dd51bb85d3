//! Right, partly right or wrong: the decision on one output.

use super::{diff, forgive, kattis, modes, near_miss};
use crate::model::{Cause, Failure};
use crate::settings::{Case, Comparison, Group, Mode};
use crate::units::Points;

pub enum Judgement {
    Right,
    /// Accepted for this share of the points.
    Partial(Points, Failure),
    Wrong(Failure),
}

pub fn judge(group: &Group, case: &Case, output: &[u8]) -> Judgement {
    let (comparison, golden) = (&group.comparison, &*case.golden);
    let matches = |golden: &[u8]| match &case.token_rules {
        Some(rules) => kattis::matches(rules, output, golden),
        None => modes::matches(comparison, output, golden),
    };
    if matches(golden) || case.golden_as_saved.as_deref().is_some_and(matches) {
        return Judgement::Right;
    }
    // A package's rules are described as the nearest of ours.
    let nearest = case.token_rules.map(|rules| Comparison {
        mode: if rules.space_sensitive { Mode::Exact } else { Mode::Tokens },
        tolerance: rules.absolute.or(rules.relative),
        ..Comparison::default()
    });
    let comparison = nearest.as_ref().unwrap_or(comparison);
    let mut failure = near_miss::describe(comparison, output, golden);
    failure.diff = diff::diff(comparison, output, golden);
    match forgive::cheapest(comparison, &comparison.forgive, output, golden) {
        Some((credit, _)) if credit == Points::whole(1) => Judgement::Right,
        Some((credit, slips)) => {
            let off = (&(&Points::whole(1) - &credit) * &Points::whole(100)).round();
            failure.message = format!("{}; accepted for {off}% off", failure.message);
            failure.cause = Cause::Deduction(slips);
            Judgement::Partial(credit, failure)
        }
        None => {
            if nearest.is_none() {
                failure.if_forgiven = forgive::what_if(group, output, golden);
            }
            failure.answer = answer_hash(output);
            Judgement::Wrong(failure)
        }
    }
}

/// The same for answers that have the same lines.
pub fn answer_hash(output: &[u8]) -> String {
    let mut hash = blake3::Hasher::new();
    modes::lines(output).for_each(|line| _ = hash.update(line).update(b"\n"));
    hash.finalize().to_hex()[..16].to_owned()
}
