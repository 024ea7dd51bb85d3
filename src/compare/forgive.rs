//! Looks past slips: prompts, case, spacing, the order of lines, and lines that are no answer.
//!
//! Whether a line of the output is left out never depends on whether it is right. Otherwise a
//! program could print every possible answer, and have the golden pick its own.

use std::borrow::Cow;
use std::collections::HashSet;

use super::modes::{self, lines};
use crate::model::Slip;
use crate::settings::{Comparison, Group, Mode, PROMPT_ENDS, Pardon, Pattern};
use crate::units::Points;

/// Places in one line at which a prompt may end, counted from the last.
const MOST_PROMPTS: usize = 64;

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
    let pardons = Vec::from_iter(pardons.iter().filter(|pardon| pardon.slip != Slip::Ending));
    // Each bit of a number says whether one pardon is in the set.
    let set = |bits: u32| {
        Vec::from_iter((0..pardons.len()).filter(|at| bits >> at & 1 == 1).map(|at| pardons[at]))
    };
    let price = |set: &[&Pardon]| set.iter().map(|pardon| pardon.deduct.clone()).sum::<Points>();
    let mut sets: Vec<Vec<&Pardon>> = (1..1 << pardons.len()).map(set).collect();
    sets.sort_by_cached_key(|set| (price(set), set.len()));
    let set = sets.into_iter().find(|set| passes(comparison, set, output, golden))?;
    let credit = &Points::whole(1) - &price(&set).percent_of(&Points::whole(1));
    Some((credit.max(Points::default()), set.iter().map(|pardon| pardon.slip).collect()))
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
    // Decoding that loses bytes could make different answers equal.
    let Ok(golden) = str::from_utf8(golden) else { return false };
    let reader = LenientReader::new(comparison, pardons, golden);
    let mut wanted: Vec<String> =
        decoded_lines(golden.as_bytes()).filter_map(|line| reader.reduce(&line)).collect();
    // One line to each byte of the golden is more than any match can have.
    let most = golden.len() + 1024;
    let answers = decoded_lines(output).filter_map(|line| reader.reduce(reader.answer_in(&line)?));
    let mut got: Vec<String> = answers.take(most + 1).collect();
    if got.len() > most {
        return false;
    }
    if reader.forgives(Slip::Prompts) && wanted.first().is_some_and(|line| !line.is_empty()) {
        got.drain(..got.iter().take_while(|line| line.is_empty()).count());
    }
    if reader.forgives(Slip::Order) {
        got.sort_unstable();
        wanted.sort_unstable();
    }
    if comparison.mode == Mode::Exact {
        // Splitting into lines hides differences that only `spacing` excuses here.
        let hidden_bytes = |text: &[u8]| {
            text.len() as i64 - lines(text).map(|line| line.len() as i64 + 1).sum::<i64>()
        };
        return got == wanted
            && (reader.forgives(Slip::Spacing)
                || hidden_bytes(output) == hidden_bytes(golden.as_bytes()));
    }
    modes::matches(comparison, got.join("\n").as_bytes(), wanted.join("\n").as_bytes())
}

fn decoded_lines(text: &[u8]) -> impl Iterator<Item = Cow<'_, str>> {
    lines(text).map(String::from_utf8_lossy)
}

/// Reads lines under a set of pardons.
struct LenientReader<'p> {
    pardons: &'p [&'p Pardon],
    keep: Option<&'p Pattern>,
    /// Reduced. Only for telling where in a line its prompt ends.
    golden_lines: HashSet<String>,
    golden_has_marks: bool,
    /// The marks that an answer may end in, as `<17>` does. Such a line is not only a prompt.
    answer_ends: Vec<char>,
}

impl<'p> LenientReader<'p> {
    fn new(comparison: &Comparison, pardons: &'p [&'p Pardon], golden: &str) -> LenientReader<'p> {
        let mut reader = LenientReader {
            pardons,
            keep: pardons.iter().find_map(|pardon| pardon.keep.as_ref()),
            golden_lines: HashSet::new(),
            golden_has_marks: golden.contains(PROMPT_ENDS),
            answer_ends: Vec::new(),
        };
        if reader.forgives(Slip::Prompts) && reader.golden_has_marks {
            reader.golden_lines =
                decoded_lines(golden.as_bytes()).filter_map(|line| reader.reduce(&line)).collect();
            let answers = golden
                .lines()
                .map(str::trim_end)
                .filter(|line| !comparison.fixed_lines.iter().any(|fixed| fixed == line));
            reader.answer_ends = PROMPT_ENDS
                .into_iter()
                .filter(|&mark| answers.clone().any(|line| line.ends_with(mark)))
                .collect();
        }
        reader
    }

    fn forgives(&self, slip: Slip) -> bool {
        self.pardons.iter().any(|pardon| pardon.slip == slip)
    }

    /// A line without the differences that are forgiven within it; `None` if that leaves nothing.
    fn reduce(&self, line: &str) -> Option<String> {
        let line = if self.forgives(Slip::Spacing) { squeeze(line) } else { line.to_owned() };
        let is_dropped = self.forgives(Slip::Spacing) && line.is_empty();
        (!is_dropped).then(|| if self.forgives(Slip::Case) { line.to_lowercase() } else { line })
    }

    fn is_kept(&self, text: &str) -> bool {
        self.keep.is_none_or(|keep| keep.regex().is_match(text))
    }

    /// A line without its prompts; `None` if it is only a prompt, or is not one to keep.
    fn answer_in<'l>(&self, line: &'l str) -> Option<&'l str> {
        if !self.forgives(Slip::Prompts) {
            return self.is_kept(line).then_some(line);
        }
        let rests = after_each_prompt(line);
        let is_only_a_prompt = rests.first() == Some(&"") && !line.ends_with(&self.answer_ends[..]);
        let mut rests = rests.into_iter().filter(|rest| !rest.is_empty());
        // With no mark in the golden, every mark in the line is a prompt's.
        let mut readings: Vec<&str> = if self.golden_has_marks {
            [line].into_iter().chain(rests).collect()
        } else {
            vec![rests.next().unwrap_or(line)]
        };
        readings.retain(|reading| self.is_kept(reading));
        let is_in_golden = |reading: &&str| {
            self.reduce(reading).is_some_and(|text| self.golden_lines.contains(&text))
        };
        let known = readings.iter().copied().find(is_in_golden);
        if is_only_a_prompt { known } else { known.or(readings.first().copied()) }
    }
}

/// What follows each mark that may end a prompt, shortest first.
fn after_each_prompt(line: &str) -> Vec<&str> {
    // A prompt has words in it, or is made of `>` and the like: `12:30` holds none.
    let first_word = line.find(char::is_alphabetic).or(line.starts_with(PROMPT_ENDS).then_some(0));
    let ends = line
        .rmatch_indices(PROMPT_ENDS)
        .take_while(|(at, _)| first_word.is_some_and(|word| word <= *at));
    ends.take(MOST_PROMPTS).map(|(at, _)| line[at + 1..].trim_start()).collect()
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
