//! Looks past slips: prompts, case, spacing, the order of lines, and lines that are no answer.

use std::collections::HashSet;

use super::modes::{self, lines};
use crate::model::Slip;
use crate::settings::{Comparison, Group, Mode, Pardon, Pattern};
use crate::units::Points;

const PROMPT_ENDS: [char; 3] = [':', '?', '>'];

pub fn free(slip: Slip, keep: Option<&Pattern>) -> Pardon {
    Pardon { slip, deduct: Points::default(), keep: keep.cloned() }
}

/// The best credit that some of the `pardons` get the output, and the slips that takes.
pub fn cheapest(
    comparison: &Comparison,
    pardons: &[Pardon],
    output: &[u8],
    golden: &[u8],
) -> Option<(Points, Vec<Slip>)> {
    let chosen =
        |set: u32| pardons.iter().enumerate().filter(move |(k, _)| set >> k & 1 == 1).map(|p| p.1);
    let price = |set| chosen(set).map(|pardon| pardon.deduct.clone()).sum::<Points>();
    let mut sets: Vec<u32> = (1..1 << pardons.len()).collect();
    sets.sort_by_cached_key(|&set| (price(set), set.count_ones()));
    let works = |&set: &u32| passes(comparison, &chosen(set).collect::<Vec<_>>(), output, golden);
    let set = sets.into_iter().find(works)?;
    let credit = &Points::whole(1) - &price(set).percent_of(&Points::whole(1));
    Some((credit.max(Points::default()), chosen(set).map(|pardon| pardon.slip).collect()))
}

/// The slips that the group does not forgive yet, any one of which would accept the output.
pub fn what_if(group: &Group, output: &[u8], golden: &[u8]) -> Vec<(Slip, Points)> {
    let comparison = &group.comparison;
    if group.calls_with_json() || is_flood(output, golden) {
        return Vec::new();
    }
    let plain =
        [Slip::Prompts, Slip::Case, Slip::Spacing, Slip::Order].map(|slip| free(slip, None));
    let offers =
        plain.into_iter().chain(group.line_shape().map(|s| free(Slip::OtherLines, Some(s))));
    let is_new = |offer: &Pardon| comparison.forgive.iter().all(|pardon| pardon.slip != offer.slip);
    let credit_with = |offer: Pardon| {
        let (slip, pardons) = (offer.slip, [&comparison.forgive[..], &[offer]].concat());
        Some((slip, cheapest(comparison, &pardons, output, golden)?.0))
    };
    offers.filter(is_new).filter_map(credit_with).collect()
}

/// Output so much longer than the golden that it is no near miss, and not worth the memory.
pub fn is_flood(output: &[u8], golden: &[u8]) -> bool {
    output.len() > 4 * golden.len() + 256 * 1024
}

pub fn passes(comparison: &Comparison, pardons: &[&Pardon], output: &[u8], golden: &[u8]) -> bool {
    let has = |slip| pardons.iter().any(|pardon| pardon.slip == slip);
    // Decoding that loses bytes could make different answers equal.
    let Ok(golden) = str::from_utf8(golden) else { return false };
    let reduce = |line: &str| {
        let line = if has(Slip::Spacing) { squeeze(line) } else { line.to_owned() };
        let blank = has(Slip::Spacing) && line.is_empty();
        (!blank).then(|| if has(Slip::Case) { line.to_lowercase() } else { line })
    };
    let decoded = |text| lines(text).map(String::from_utf8_lossy);
    let mut wanted: Vec<String> =
        decoded(golden.as_bytes()).filter_map(|line| reduce(&line)).collect();
    let known: HashSet<&str> = wanted.iter().map(String::as_str).collect();
    let is_answer = |text: &str| reduce(text).is_some_and(|text| known.contains(&*text));
    let keep = pardons.iter().find_map(|pardon| pardon.keep.as_ref());
    let plain_golden = !golden.contains(PROMPT_ENDS);
    let answer_of = |line: std::borrow::Cow<str>| {
        let line =
            if has(Slip::Prompts) { after_prompt(&line, plain_golden, is_answer)? } else { &line };
        keep.is_none_or(|keep| keep.regex().is_match(line)).then(|| reduce(line))?
    };
    // One line to each byte of the golden is more than any match can have.
    let most = golden.len() + 1024;
    let mut got: Vec<String> = decoded(output).filter_map(answer_of).take(most + 1).collect();
    if got.len() > most {
        return false;
    }
    if has(Slip::Prompts) && wanted.first().is_some_and(|line| !line.is_empty()) {
        got.drain(..got.iter().take_while(|line| line.is_empty()).count());
    }
    if has(Slip::Order) {
        got.sort_unstable();
        wanted.sort_unstable();
    }
    if comparison.mode == Mode::Exact {
        // Splitting into lines hides differences that only `spacing` excuses here.
        let tidy = |text: &[u8]| {
            lines(text).map(|line| line.len() + 1).sum::<usize>() as i64 - text.len() as i64
        };
        return got == wanted && (has(Slip::Spacing) || tidy(output) == tidy(golden.as_bytes()));
    }
    modes::matches(comparison, got.join("\n").as_bytes(), wanted.join("\n").as_bytes())
}

/// A line without the prompts at its start, or `None` if it is nothing else.
pub fn after_prompt(
    line: &str,
    plain_golden: bool,
    is_answer: impl Fn(&str) -> bool,
) -> Option<&str> {
    if is_answer(line) {
        return Some(line);
    }
    // A prompt has words in it, or is made of `>` and the like: `12:30` holds none.
    let first_word = line.find(char::is_alphabetic).or(line.starts_with(PROMPT_ENDS).then_some(0));
    let ends = line
        .match_indices(PROMPT_ENDS)
        .filter(|(at, _)| first_word.is_some_and(|word| word <= *at));
    let rests = ends.map(|(at, _)| line[at + 1..].trim_start());
    let last = rests.clone().next_back();
    match rests.rev().take(64).find(|rest| !rest.is_empty() && is_answer(rest)).or(last) {
        Some("") => None,
        Some(rest) if plain_golden || is_answer(rest) => Some(rest),
        _ => Some(line),
    }
}

/// Keeps one space only where it parts two words or numbers, so `1 23` stays unlike `12 3`.
fn squeeze(line: &str) -> String {
    let mut squeezed = String::new();
    for word in line.split_whitespace() {
        let joins = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | '-');
        if squeezed.ends_with(joins) && word.starts_with(joins) {
            squeezed.push(' ');
        }
        squeezed.push_str(word);
    }
    squeezed
}
