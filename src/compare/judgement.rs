//! Right, partly right or wrong: the decision on one output.

use std::io::{BufWriter, Write};

use serde::{Deserialize, Serialize};

use super::{diff, echo, forgive, json, kattis, modes, near_miss, search};
use crate::basics::Points;
use crate::model::{Cause, Failure, Slip};
use crate::settings::{Bounds, Case, Comparison, Golden, Group, Mode, Tolerance};

#[derive(Serialize, Deserialize)]
pub enum Judgement {
    Right,
    /// Accepted for this share of the points.
    Partial(Points, Failure),
    Wrong(Failure),
}

/// The decision on a case's standard output.
pub fn judge(group: &Group, case: &Case, output: &[u8]) -> Judgement {
    let golden = match group.golden_with_keys(case) {
        Some(bytes) => Golden { bytes: bytes.clone(), as_saved: None },
        None => Golden { bytes: case.golden.clone(), as_saved: case.golden_as_saved.clone() },
    };
    let Some(rules) = &case.token_rules else {
        let comparison = group.comparison_of(case);
        let mut judgement = judge_text(&comparison, &golden, output);
        if matches!(judgement, Judgement::Wrong(_))
            && group.compares_results()
            && group.comparison.tolerance.is_none()
            && let Some(arguments) = case.input.held()
            && json::matches_but_for_residue(output, &golden.bytes, arguments)
        {
            return Judgement::Right;
        }
        if let Judgement::Wrong(failure) = &mut judgement
            && !comparison.mode.searches()
        {
            failure.if_forgiven = forgive::what_if(group, &comparison, output, &golden.bytes);
            if echo::lacks_only_typed_input(&comparison, case, output) {
                failure.cause = Cause::InputNotEchoed;
                failure.message = format!("{}; the rest is right", failure.cause);
            }
        }
        return judgement;
    };
    if versions(&golden).any(|golden| kattis::matches(rules, output, golden)) {
        return Judgement::Right;
    }
    // A package's rules are described as the nearest of ours.
    let bounds = Bounds { absolute: rules.absolute, relative: rules.relative };
    let nearest = Comparison {
        mode: if rules.space_sensitive { Mode::Exact } else { Mode::Tokens },
        tolerance: (bounds != Bounds::default()).then_some(Tolerance::Stated(bounds)),
        ..Comparison::default()
    };
    Judgement::Wrong(Failure {
        answer: answer_hash(output),
        ..describe(&nearest, output, &golden.bytes)
    })
}

/// The decision on any text that a program wrote.
pub fn judge_text(comparison: &Comparison, golden: &Golden, output: &[u8]) -> Judgement {
    if versions(golden).any(|golden| modes::matches(comparison, output, golden)) {
        return Judgement::Right;
    }
    let mut failure = describe(comparison, output, &golden.bytes);
    let forgiven = if comparison.mode.searches() {
        cheapest_for_search(comparison, output, &golden.bytes)
    } else {
        forgive::cheapest(comparison, &comparison.forgive, output, &golden.bytes)
    };
    match forgiven {
        Some((credit, _)) if credit == Points::whole(1) => Judgement::Right,
        Some((credit, slips)) => {
            let off = (&(&Points::whole(1) - &credit) * &Points::whole(100)).round();
            failure.message = format!("{}; accepted for {off}% off", failure.message);
            failure.cause = Cause::Deduction(slips);
            Judgement::Partial(credit, failure)
        }
        None => Judgement::Wrong(Failure { answer: answer_hash(output), ..failure }),
    }
}

fn versions(golden: &Golden) -> impl Iterator<Item = &[u8]> {
    [&golden.bytes].into_iter().chain(&golden.as_saved).map(|bytes| &**bytes)
}

fn describe(comparison: &Comparison, output: &[u8], golden: &[u8]) -> Failure {
    let mode = comparison.mode;
    let trimmed =
        (mode == Mode::Trimmed).then(|| [output, golden].map(|it| search::trimmed(it) + "\n"));
    let [output, golden] =
        trimmed.as_ref().map_or([output, golden], |both| both.each_ref().map(String::as_bytes));
    let Some(missing) =
        mode.searches().then(|| search::first_missing(comparison, &[], output, golden)).flatten()
    else {
        let diff = diff::diff(comparison, output, golden);
        return Failure { diff, ..near_miss::describe(comparison, output, golden) };
    };
    let is_found_with = |slip| {
        let still = search::first_missing(comparison, &[slip], output, golden);
        still.is_none_or(|still| still.number > missing.number)
    };
    let mut message = format!("the output does not have {}", missing.expected.in_words());
    if missing.not_found.from_line > 0 {
        message += &format!(" after line {}", missing.not_found.from_line);
    }
    if let Some(slip) = [Slip::Case, Slip::Spacing].into_iter().find(|&slip| is_found_with(slip)) {
        message += &format!("; check its {}", slip.words());
    } else {
        message += &missing.not_found.aside();
    }
    let line = (missing.number, missing.expected.as_written());
    Failure {
        diff: diff::of_search(line, output, missing.not_found.from_line),
        ..Failure::new(Cause::MissingText, message)
    }
}

/// The most credit for which forgiving case, spacing or both finds every line.
fn cheapest_for_search(
    comparison: &Comparison,
    output: &[u8],
    golden: &[u8],
) -> Option<(Points, Vec<Slip>)> {
    let price = |slip: &Slip| {
        let pardon = comparison.forgive.iter().find(|pardon| pardon.slip == *slip)?;
        Some(pardon.deduct.percent_of(&Points::whole(1)))
    };
    let offer = |slips: &[Slip]| {
        let off: Points = slips.iter().map(price).sum::<Option<Points>>()?;
        let credit = (&Points::whole(1) - &off).max(Points::default());
        search::first_missing(comparison, slips, output, golden)
            .is_none()
            .then(|| (credit, slips.to_vec()))
    };
    let sets: [&[Slip]; 3] = [&[Slip::Case, Slip::Spacing], &[Slip::Spacing], &[Slip::Case]];
    sets.into_iter().filter_map(offer).max_by(|a, b| a.0.cmp(&b.0))
}

/// The same for answers that have the same lines.
pub fn answer_hash(output: &[u8]) -> String {
    let mut hash = blake3::Hasher::new();
    let mut buffered = BufWriter::with_capacity(64 * 1024, &mut hash);
    for line in modes::lines(output) {
        let _ = buffered.write_all(line).and_then(|()| buffered.write_all(b"\n"));
    }
    drop(buffered);
    hash.finalize().to_hex()[..16].to_owned()
}
