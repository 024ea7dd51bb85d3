//! Whether a piece of an output stands for itself, or is only part of a word, a number or an answer.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use regex::regex;
use serde::{Deserialize, Serialize};

use crate::basics::text::single_spaced;

/// A line with more words is not searched for the shorter lines within it.
const MOST_WORDS: usize = 24;

/// For an expected line, what other expected lines have around it: `not` before `prime`, say.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LongerLines(BTreeMap<String, Vec<Around>>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Around {
    before: String,
    after: String,
}

/// The lines that one case, or one turn of a dialogue, expects.
pub struct Asked<'a> {
    /// A hash of all that the program has been given by then.
    pub input: String,
    pub lines: Vec<&'a str>,
}

/// Where a line is expected.
#[derive(Default)]
struct Places<'a> {
    inputs: BTreeSet<&'a str>,
    /// Indices of [`Asked`].
    asked: BTreeSet<usize>,
}

impl LongerLines {
    pub fn among(all: &[Asked]) -> LongerLines {
        let mut places: HashMap<String, Places> = HashMap::new();
        for (at, asked) in all.iter().enumerate() {
            for line in &asked.lines {
                let places = places.entry(plain(line)).or_default();
                places.inputs.insert(&asked.input);
                places.asked.insert(at);
            }
        }
        let mut found = LongerLines::default();
        for long in BTreeSet::from_iter(places.keys()) {
            for range in runs_of_words(long) {
                let Some(short) = places.get(&long[range.clone()]) else { continue };
                // Two cases on one input look at one output, so both of their lines are right.
                let own = &places[long];
                if own.inputs.is_disjoint(&short.inputs) || !own.asked.is_disjoint(&short.asked) {
                    let (before, after) = (long[..range.start].into(), long[range.end..].into());
                    found.0.entry(long[range].into()).or_default().push(Around { before, after });
                }
            }
        }
        found
    }

    /// Only what bears on these lines.
    pub fn of<'t>(&self, lines: impl Iterator<Item = &'t str>) -> LongerLines {
        let entries = lines.filter_map(|line| self.0.get_key_value(&plain(line)));
        LongerLines(entries.map(|(line, around)| (line.clone(), around.clone())).collect())
    }

    pub(super) fn around(&self, line: &str) -> &[Around] {
        if self.0.is_empty() { &[] } else { self.0.get(&plain(line)).map_or(&[], Vec::as_slice) }
    }
}

/// From its first word to its last, in lower case and with single spaces.
fn plain(line: &str) -> String {
    single_spaced(line.trim_matches(is_no_word)).to_lowercase()
}

fn is_no_word(c: char) -> bool {
    !c.is_alphanumeric()
}

/// Each run of a line's words but the whole.
fn runs_of_words(line: &str) -> Vec<Range<usize>> {
    let words = Vec::from_iter(regex!(r"\w+").find_iter(line).take(MOST_WORDS + 1));
    let mut runs = Vec::new();
    for (at, first) in words.iter().enumerate() {
        runs.extend(words[at..].iter().map(|last| first.start()..last.end()));
    }
    runs.retain(|run| words.len() <= MOST_WORDS && run.len() < line.len());
    runs
}

/// Whether `output[place]` is no part of something longer.
pub fn stands_alone(output: &str, place: Range<usize>, longer: &[Around]) -> bool {
    let found = &output[place.clone()];
    let before = &output[..place.end - found.trim_start_matches(is_no_word).len()];
    let after = &output[place.start + found.trim_end_matches(is_no_word).len()..];
    let is_within = |around: &Around| {
        reads_as(before.chars().rev(), around.before.chars().rev())
            && reads_as(after.chars(), around.after.chars())
    };
    !splits_a_number(output, place.clone())
        && !splits_a_word(output, place)
        && !longer.iter().any(is_within)
}

/// Whether an output goes on with these whole words, whatever their case and spacing in the line.
fn reads_as(output: impl Iterator<Item = char>, words: impl Iterator<Item = char>) -> bool {
    let mut output = output.flat_map(char::to_lowercase);
    let mut words = words.filter(|c| *c != ' ').peekable();
    words.peek().is_none()
        || words.all(|wanted| output.find(|c| !matches!(c, ' ' | '\t')) == Some(wanted))
            && output.next().is_none_or(is_no_word)
}

/// `valid` is not in `invalid`, `valids`, `non-valid` or `not_valid`, nor `can` in `can't`.
fn splits_a_word(output: &str, place: Range<usize>) -> bool {
    let (before, after) = (&output[..place.start], &output[place.end..]);
    let found = &output[place];
    let goes_back = before.strip_suffix(['-', '_']).unwrap_or(before).ends_with(is_spaced_letter);
    let goes_on = after.strip_prefix(['-', '_']).unwrap_or(after).starts_with(is_spaced_letter)
        || after.strip_prefix(['\'', '’']).is_some_and(|rest| rest.starts_with(['t', 'T']));
    found.starts_with(is_spaced_letter) && goes_back || found.ends_with(is_spaced_letter) && goes_on
}

/// A letter of a script that puts spaces between its words.
fn is_spaced_letter(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphabetic();
    }
    let unspaced =
        regex!(r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]");
    c.is_alphabetic() && !unspaced.is_match(c.encode_utf8(&mut [0; 4]))
}

/// Whether a number goes on past either end of `place`: 5 is not in 15, -5, .5 or 5/2.
fn splits_a_number(output: &str, place: Range<usize>) -> bool {
    let Range { start, end } = place;
    let (before, found, after) = (&output[..start], &output[start..end], &output[end..]);
    let is_digit = |c: char| c.is_ascii_digit();
    if !found.starts_with(is_digit) && !found.ends_with(is_digit) {
        return false;
    }
    // A dash or a dot is punctuation after a word, or in a row of its kind.
    let opens_with = |mark: char| {
        before
            .strip_suffix(mark)
            .is_some_and(|rest| !rest.ends_with(|c: char| c.is_alphanumeric() || c == mark))
    };
    let is_thousands = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count() == 3;
    let goes_back = opens_with('-')
        || opens_with('.')
        || before.strip_suffix(['.', '/']).unwrap_or(before).ends_with(is_digit)
        || before.strip_suffix(',').is_some_and(|rest| rest.ends_with(is_digit))
            && is_thousands(&output[start..]);
    let goes_on = regex!("^([./]|[eE][-+]?)?[0-9]").is_match(after)
        || after.strip_prefix(',').is_some_and(is_thousands);
    found.starts_with(is_digit) && goes_back || found.ends_with(is_digit) && goes_on
}
