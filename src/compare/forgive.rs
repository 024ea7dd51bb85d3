//! Looks past slips: prompts, case, spacing, the order of lines, and lines that are no answer.
//!
//! Whether a line of the output is left out never depends on whether it is right. Otherwise a
//! program could print every possible answer, and have the golden pick its own.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::HashSet;

use super::modes::{self, lines};
use super::tally::Tally;
use crate::basics::Points;
use crate::model::Slip;
use crate::settings::{Comparison, Group, Mode, PROMPT_ENDS, Pardon, Pattern};

/// Places in one line at which a prompt may end, counted from the last.
const MOST_PROMPTS: usize = 64;

/// How many lines after the first difference are looked at, before all of them are.
const FIRST_LOOK: usize = 16;

/// Past this many bytes, nothing is searched for that only explains a verdict.
const LARGE: usize = 1 << 20;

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
    if pardons.is_empty() {
        return None;
    }
    let tally = Tally::of(comparison, output, golden);
    let has_prompts = PROMPT_ENDS.iter().any(|&mark| output.contains(&(mark as u8)));
    let drops_text =
        |pardon: &&Pardon| pardon.keep.is_some() || pardon.slip == Slip::Prompts && has_prompts;
    // Each bit of a number says whether one pardon is in the set.
    let set = |bits: u32| {
        Vec::from_iter((0..pardons.len()).filter(|at| bits >> at & 1 == 1).map(|at| pardons[at]))
    };
    let price = |set: &[&Pardon]| set.iter().map(|pardon| pardon.deduct.clone()).sum::<Points>();
    let mut sets: Vec<Vec<&Pardon>> = (1..1 << pardons.len()).map(set).collect();
    sets.retain(|set| {
        tally == Tally::Even || tally == Tally::Surplus && set.iter().any(drops_text)
    });
    sets.sort_by_cached_key(|set| (price(set), set.len()));
    let set = sets.into_iter().find(|set| passes(comparison, set, output, golden))?;
    let credit = &Points::whole(1) - &price(&set).percent_of(&Points::whole(1));
    Some((credit.max(Points::default()), set.iter().map(|pardon| pardon.slip).collect()))
}

/// The slips that the group does not forgive yet, any one of which would accept the output.
pub fn what_if(
    group: &Group,
    comparison: &Comparison,
    output: &[u8],
    golden: &[u8],
) -> Vec<(Slip, Points)> {
    if group.calls_with_json() || !may_be_near(comparison, output, golden) {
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

pub fn is_large(output: &[u8], golden: &[u8]) -> bool {
    output.len().max(golden.len()) > LARGE
}

/// Whether it is worth searching for a slip that the output would be right without.
pub fn may_be_near(comparison: &Comparison, output: &[u8], golden: &[u8]) -> bool {
    let is_flood = output.len() > 4 * golden.len() + 256 * 1024;
    !is_flood
        && !is_large(output, golden)
        && Tally::of(comparison, output, golden) != Tally::Lacking
}

pub fn passes(comparison: &Comparison, pardons: &[&Pardon], output: &[u8], golden: &[u8]) -> bool {
    // Decoding that loses bytes could make different answers equal.
    let Ok(golden) = str::from_utf8(golden) else { return false };
    let reader = LenientReader::new(comparison, pardons, golden);
    !goes_wrong_at_once(comparison, &reader, output, golden)
        && passes_in_full(comparison, &reader, output, golden)
}

/// Whether a wrong word follows within a few lines of where the two first differ.
fn goes_wrong_at_once(
    comparison: &Comparison,
    reader: &LenientReader,
    output: &[u8],
    golden: &str,
) -> bool {
    let is_in_order = matches!(comparison.mode, Mode::Exact | Mode::Lines | Mode::Tokens);
    if !is_in_order || reader.forgives(Slip::Order) {
        return false;
    }
    // Lines that both have read alike, unless the output's may be left out.
    let same = modes::same_bytes(output, golden.as_bytes());
    let line_end = memchr::memrchr(b'\n', &output[..same]).filter(|_| reader.keep.is_none());
    let from = line_end.unwrap_or(0);
    let got = Vec::from_iter(reader.answers(&output[from..]).take(FIRST_LOOK)).join("\n");
    let wanted = Vec::from_iter(reader.reduced(&golden[from..]).take(FIRST_LOOK)).join("\n");
    let wrong = modes::first_wrong_token(comparison, got.as_bytes(), wanted.as_bytes());
    matches!(wrong, Some([Some(_), Some(_)]))
}

fn passes_in_full(
    comparison: &Comparison,
    reader: &LenientReader,
    output: &[u8],
    golden: &str,
) -> bool {
    let mut wanted = Vec::from_iter(reader.reduced(golden));
    // One line to each byte of the golden is more than any match can have.
    let most = golden.len() + 1024;
    let mut got = Vec::from_iter(reader.answers(output).take(most + 1));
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
    if matches!(comparison.mode, Mode::Exact | Mode::Trimmed) {
        // Splitting into lines hides differences that only `spacing` excuses here.
        let hidden_bytes = |text: &[u8]| {
            let text = if comparison.mode == Mode::Trimmed { text.trim_ascii() } else { text };
            text.len() as i64 - lines(text).map(|line| line.len() as i64 + 1).sum::<i64>()
        };
        return got == wanted
            && (reader.forgives(Slip::Spacing)
                || hidden_bytes(output) == hidden_bytes(golden.as_bytes()));
    }
    modes::matches(comparison, got.join("\n").as_bytes(), wanted.join("\n").as_bytes())
}

/// Reads lines under a set of pardons.
struct LenientReader<'p> {
    pardons: &'p [&'p Pardon],
    keep: Option<&'p Pattern>,
    golden: &'p str,
    /// Reduced. Only for telling where in a line its prompt ends.
    golden_lines: OnceCell<HashSet<Cow<'p, str>>>,
    golden_has_marks: bool,
    /// The marks that an answer may end in, as `<17>` does. Such a line is not only a prompt.
    answer_ends: Vec<char>,
}

impl<'p> LenientReader<'p> {
    fn new(
        comparison: &Comparison,
        pardons: &'p [&'p Pardon],
        golden: &'p str,
    ) -> LenientReader<'p> {
        let mut reader = LenientReader {
            pardons,
            keep: pardons.iter().find_map(|pardon| pardon.keep.as_ref()),
            golden,
            golden_lines: OnceCell::new(),
            golden_has_marks: PROMPT_ENDS.iter().any(|&mark| golden.contains(mark)),
            answer_ends: Vec::new(),
        };
        if reader.forgives(Slip::Prompts) && reader.golden_has_marks {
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

    /// The golden's lines as they are compared.
    fn reduced<'t>(&self, golden: &'t str) -> impl Iterator<Item = Cow<'t, str>> {
        lines(golden.as_bytes()).filter_map(|line| self.reduce(String::from_utf8_lossy(line)))
    }

    /// The output's lines as they are compared.
    fn answers<'t>(&self, output: &'t [u8]) -> impl Iterator<Item = Cow<'t, str>> {
        lines(output).filter_map(|line| match String::from_utf8_lossy(line) {
            Cow::Borrowed(line) => self.reduce(self.answer_in(line)?.into()),
            Cow::Owned(line) => self.reduce(self.answer_in(&line)?.to_owned().into()),
        })
    }

    /// A line without the differences that are forgiven within it; `None` if that leaves nothing.
    fn reduce<'t>(&self, mut line: Cow<'t, str>) -> Option<Cow<'t, str>> {
        if self.forgives(Slip::Spacing) && line.contains(char::is_whitespace) {
            line = squeeze(&line).into();
        }
        if self.forgives(Slip::Case) && line.contains(|c: char| !c.is_ascii() || c.is_uppercase()) {
            line = line.to_lowercase().into();
        }
        (!line.is_empty() || !self.forgives(Slip::Spacing)).then_some(line)
    }

    fn is_kept(&self, text: &str) -> bool {
        self.keep.is_none_or(|keep| keep.regex().is_match(text))
    }

    /// A line without its prompts; `None` if it is only a prompt, or is not one to keep.
    fn answer_in<'l>(&self, line: &'l str) -> Option<&'l str> {
        if !self.forgives(Slip::Prompts) || !line.contains(PROMPT_ENDS) {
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
            let known = || self.golden_lines.get_or_init(|| self.reduced(self.golden).collect());
            self.golden_has_marks
                && self.reduce((*reading).into()).is_some_and(|text| known().contains(&*text))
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 4000, ..Default::default() })]

        #[test]
        fn the_quick_refusals_refuse_nothing_that_would_pass(
            golden in "([12aA]{1,2}(: | )?1?\n){1,4}",
            edits in prop::collection::vec((0..20usize, "( |\n|\r|a: |A|1|)", 0..2usize), 0..3),
            mode in prop::sample::select(vec![Mode::Exact, Mode::Lines, Mode::Tokens, Mode::UnorderedLines]),
            chosen in 1..32u8,
        ) {
            let mut output = golden.clone();
            for (at, text, replaced) in edits {
                let at = at % (output.len() + 1);
                output.replace_range(at..output.len().min(at + replaced), &text);
            }
            let keep = Pattern::trusted("^[0-9a ]+$");
            let plain = [Slip::Prompts, Slip::Case, Slip::Spacing, Slip::Order].map(|slip| free(slip, None));
            let all = plain.into_iter().chain([free(Slip::OtherLines, Some(&keep))]);
            let pardons = Vec::from_iter(all.zip(0..).filter(|(_, bit)| chosen >> bit & 1 == 1).map(|one| one.0));
            let (set, comparison) = (Vec::from_iter(&pardons), Comparison { mode, ..Comparison::default() });
            let reader = LenientReader::new(&comparison, &set, &golden);
            if passes_in_full(&comparison, &reader, output.as_bytes(), &golden) {
                prop_assert!(passes(&comparison, &set, output.as_bytes(), golden.as_bytes()));
                prop_assert!(cheapest(&comparison, &pardons, output.as_bytes(), golden.as_bytes()).is_some());
            }
        }
    }
}
