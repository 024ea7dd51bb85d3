//! Names what is wrong with an answer, in one sentence.

use std::collections::HashSet;

use foldhash::{HashMap, HashMapExt};
use regex::bytes::regex;

use super::forgive::{self, free};
use super::modes::{self, line_count, lines, lines_after, same_lines};
use crate::basics::text::{self, count};
use crate::model::{Cause, Failure, Slip};
use crate::settings::{Comparison, Mode};

/// A line and its number, from 1.
pub type Numbered<'a> = (usize, &'a [u8]);

fn quote(bytes: &[u8]) -> String {
    if bytes.is_empty() {
        return "a blank line".to_owned();
    }
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(400)]);
    format!("`{}`", text::inert(&text::shorten(&start, 60)))
}

/// The lines of `text` that `other` does not have, or has less often.
pub fn surplus<'a>(text: &'a [u8], other: &'a [u8]) -> impl Iterator<Item = Numbered<'a>> {
    // The lines that both start with are nobody's surplus.
    let same = same_lines(text, other);
    let rest = |whole| lines_after(whole, same);
    let mut stock: HashMap<&[u8], usize> = HashMap::new();
    // Counting from the shorter text keeps the table small when the other is a flood.
    if text.len() < other.len() {
        stock.extend(rest(text).map(|line| (line, 0)));
        rest(other).for_each(|line| stock.get_mut(line).into_iter().for_each(|n| *n += 1));
    } else {
        rest(other).for_each(|line| *stock.entry(line).or_default() += 1);
    }
    (same + 1..).zip(rest(text)).filter(move |(_, line)| match stock.get_mut(line) {
        Some(left @ 1..) => {
            *left -= 1;
            false
        }
        _ => true,
    })
}

pub fn describe(comparison: &Comparison, output: &[u8], golden: &[u8]) -> Failure {
    if lines(output).next().is_none() && lines(golden).next().is_some() {
        return Failure::new(Cause::NoOutput, "the program printed nothing");
    }
    if output.contains(&0) && !golden.contains(&0) {
        return Failure::new(Cause::BinaryOutput, "the output is binary data, not text");
    }
    if comparison.mode == Mode::Json {
        let [got, wanted] = [output, golden].map(|text| quote(text.trim_ascii()));
        return Failure::new(Cause::WrongResult, format!("expected {wanted} but got {got}"));
    }
    if matches!(comparison.mode, Mode::Exact | Mode::Trimmed) && lines(output).eq(lines(golden)) {
        return Failure::new(Cause::LineEnds, Cause::LineEnds.to_string());
    }
    let may_be_near = forgive::may_be_near(comparison, output, golden);
    let near = may_be_near.then(|| only_form_differs(comparison, output, golden)).flatten();
    near.or_else(|| lines_differ(comparison, output, golden)).unwrap_or_else(|| {
        Failure::new(Cause::WrongAnswer, first_difference(comparison, output, golden))
    })
}

fn only_form_differs(comparison: &Comparison, output: &[u8], golden: &[u8]) -> Option<Failure> {
    let but_for = |slips: &[Slip], output: &[u8], golden: &[u8]| {
        let pardons: Vec<_> = slips.iter().map(|&slip| free(slip, None)).collect();
        forgive::passes(comparison, &pardons.iter().collect::<Vec<_>>(), output, golden)
    };
    let only = |slip| but_for(&[slip], output, golden);
    let cause = if only(Slip::Spacing) {
        Cause::Spacing
    } else if only(Slip::Prompts) {
        Cause::Prompt
    } else if only(Slip::Case) {
        Cause::LetterCase
    } else if only(Slip::Order) {
        Cause::LineOrder
    } else if but_for(&[Slip::Spacing], &bare(output), &bare(golden)) {
        Cause::Punctuation
    } else if but_for(&[Slip::Prompts, Slip::Case, Slip::Spacing], output, golden) {
        Cause::PromptsCaseAndSpacing
    } else if is_wrapped_in_words(output, golden) {
        Cause::WordsAround
    } else if is_divided_otherwise(comparison, &bare(output), &bare(golden)) {
        Cause::Layout
    } else {
        return labelled_layout(comparison, output, golden);
    };
    let mut message = cause.to_string();
    if matches!(cause, Cause::Prompt | Cause::WordsAround) {
        message += &format!(", as in {}", first_surplus(output, golden));
    }
    if cause == Cause::Layout {
        message += &examples(output, golden);
    }
    Some(Failure::new(cause, message))
}

fn bare(text: &[u8]) -> Vec<u8> {
    text.iter().map(|byte| if b"[](){},'\"".contains(byte) { b' ' } else { *byte }).collect()
}

fn examples(output: &[u8], golden: &[u8]) -> String {
    let [got, wanted] = [first_surplus(output, golden), first_surplus(golden, output)];
    format!(": the output has lines like {got}, and should have lines like {wanted}")
}

/// The golden's values in another layout, among headings, labels or ruled lines.
fn labelled_layout(comparison: &Comparison, output: &[u8], golden: &[u8]) -> Option<Failure> {
    // Right lines among others are named as that.
    surplus(golden, output).next()?;
    let words = |text: &[u8]| {
        Vec::from_iter(regex!(r"\p{L}+").find_iter(text).map(|it| it.as_bytes().to_vec()))
    };
    let known: HashSet<Vec<u8>> = words(golden).into_iter().collect();
    let is_label = |text: &[u8]| words(text).iter().any(|word| !known.contains(word));
    let (mut values, mut label) = (Vec::new(), None);
    for line in lines(output).filter(|line| !line.is_empty()) {
        let after_label = memchr::memrchr(b':', line).filter(|&at| is_label(&line[..at]));
        let rest = after_label.map_or(line, |at| line[at + 1..].trim_ascii());
        let is_values = !is_label(rest) && regex!(r"[\p{L}\d]").is_match(rest);
        if is_values {
            values.push(rest);
        }
        if !is_values || after_label.is_some() {
            label.get_or_insert(line);
        }
    }
    let values = values.join(&b'\n');
    let unruled = bare(&regex!(r"[|;]").replace_all(&values, &b" "[..]));
    if !is_divided_otherwise(comparison, &unruled, &bare(golden)) {
        return None;
    }
    let mut message = Cause::LabelledLayout.to_string();
    if surplus(golden, &values).next().is_some() {
        message += &examples(&values, golden);
    }
    message.extend(label.map(|line| format!("; leave out other text, as in {}", quote(line))));
    Some(Failure::new(Cause::LabelledLayout, message))
}

/// A grid for a list, say: the words are the golden's, once they are put into lines like its own.
fn is_divided_otherwise(comparison: &Comparison, output: &[u8], golden: &[u8]) -> bool {
    fn words(text: &[u8]) -> Vec<&[u8]> {
        text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect()
    }
    let (got, mut wanted) = (words(output), Vec::from_iter(lines(golden).map(words)));
    let width = wanted.first().map_or(0, Vec::len);
    if comparison.mode != Mode::UnorderedLines || width == 0 {
        return !got.is_empty() && got == wanted.concat();
    }
    let mut got = Vec::from_iter(got.chunks(width));
    got.sort_unstable();
    wanted.sort_unstable();
    got == wanted
}

fn first_surplus(text: &[u8], other: &[u8]) -> String {
    let mut telling = surplus(text, other).filter(|(_, line)| !line.is_empty());
    telling
        .next()
        .or_else(|| surplus(text, other).next())
        .map_or(String::new(), |(_, line)| quote(line))
}

/// "The sum is 7" for "7": each line holds the numbers of the golden's line, and words besides.
fn is_wrapped_in_words(output: &[u8], golden: &[u8]) -> bool {
    let wraps = |(got, wanted): (&[u8], &[u8])| {
        let [got, wanted] = [got, wanted].map(String::from_utf8_lossy);
        let is_words = |rest: &str| !rest.contains(|c: char| c.is_ascii_digit() || c == '-');
        wanted.contains(|c: char| c.is_ascii_digit())
            && text::mentions(&got, &wanted)
            && is_words(&got.replacen(&*wanted, "", 1))
    };
    line_count(output) == line_count(golden) && lines(output).zip(lines(golden)).all(wraps)
}

fn lines_differ(comparison: &Comparison, output: &[u8], golden: &[u8]) -> Option<Failure> {
    let (printed, wanted) = (line_count(output), line_count(golden));
    // Against a large golden whose order counts, only an output that stops short is looked into.
    let is_slow = forgive::is_large(b"", golden) && !golden.starts_with(output.trim_ascii_end());
    if comparison.mode != Mode::UnorderedLines && (printed == wanted || is_slow) {
        return None;
    }
    let missing = surplus(golden, output).count();
    let extra = printed + missing - wanted;
    let in_order = || {
        let mut rest = lines(output);
        comparison.mode == Mode::UnorderedLines
            || lines(golden).all(|line| rest.any(|got| got == line))
    };

    match (missing, extra) {
        (0, 1..) if in_order() && wanted > 0 => {
            let (number, line) = surplus(output, golden).next()?;
            let known: HashSet<&[u8]> = lines(golden).collect();
            let repeats = surplus(output, golden).all(|(_, line)| known.contains(line));
            // Lines shaped like the golden's are wrong answers, not chatter.
            let shape = |line: &[u8]| {
                line.iter().filter(|byte| !byte.is_ascii_digit()).copied().collect::<Vec<_>>()
            };
            let is_answer =
                wanted > 1 && lines(golden).next().is_some_and(|first| shape(first) == shape(line));
            let cause = if repeats {
                Cause::RepeatedLines
            } else if is_answer {
                Cause::WrongLinesAmongRight
            } else {
                Cause::ExtraLines
            };
            let kind = if repeats { "repeated line" } else { "extra line" };
            let which = format!(
                "{}line {number}, {}",
                if extra > 1 { "the first is " } else { "" },
                quote(line)
            );
            Some(Failure::new(
                cause,
                format!("the right answer comes with {}: {which}", count(extra, kind)),
            ))
        }
        (1.., 0) => {
            let are = if missing == 1 { "is" } else { "are" };
            let message = format!(
                "{missing} of the {wanted} lines {are} missing, such as {}",
                first_surplus(golden, output)
            );
            Some(Failure::new(Cause::MissingLines, message))
        }
        (1.., 1..) if comparison.mode == Mode::UnorderedLines && wanted > 1 => {
            let (missing, extra) =
                (count(missing, "missing line"), count(extra, "unexpected line"));
            Some(Failure::new(
                Cause::WrongAnswer,
                format!("the output has {missing} and {extra}, of {wanted} expected"),
            ))
        }
        _ => None,
    }
}

/// Two long lines that start alike, each from a little before the place where they part.
fn from_near_the_difference(lines: [&[u8]; 2]) -> [String; 2] {
    const LEAD: usize = 20;
    const KEPT: usize = 400;
    let same = lines[0].iter().zip(lines[1]).take_while(|(a, b)| a == b).count();
    let starts_a_character = |at: &usize| lines[0][*at] & 0xc0 != 0x80;
    let from = (same.saturating_sub(LEAD)..same).find(starts_a_character).unwrap_or(same);
    lines.map(|line| {
        let rest = &line[from..line.len().min(from + KEPT)];
        format!("{}{}", if from > 0 { "…" } else { "" }, text::spelt(rest))
    })
}

fn first_difference(comparison: &Comparison, output: &[u8], golden: &[u8]) -> String {
    let (at, got, wanted) = match modes::first_wrong_token(comparison, output, golden) {
        Some([got, wanted]) if comparison.mode == Mode::Tokens => {
            (got.or(wanted).map_or(0, |token| token.0), got.map(|t| t.1), wanted.map(|t| t.1))
        }
        _ => {
            let same = same_lines(output, golden);
            (same, lines_after(output, same).next(), lines_after(golden, same).next())
        }
    };
    let (printed, expected) = (line_count(output), line_count(golden));
    let place =
        if printed.max(expected) > 1 { format!("on line {}, ", at + 1) } else { String::new() };
    let sentence = match (wanted, got) {
        // Cut at the same place, two long lines would look alike.
        (Some(wanted), Some(got)) if quote(wanted) == quote(got) => {
            let [wanted, got] = from_near_the_difference([wanted, got]);
            format!("expected {} but got {}", quote(wanted.as_bytes()), quote(got.as_bytes()))
        }
        (Some(wanted), Some(got)) => format!("expected {} but got {}", quote(wanted), quote(got)),
        (Some(wanted), None) => format!("expected {} but the output ended", quote(wanted)),
        (None, got) => format!("expected nothing more but got {}", quote(got.unwrap_or_default())),
    };
    if printed == expected {
        return format!("{place}{sentence}");
    }
    format!("{place}{sentence} ({} printed, {expected} expected)", count(printed, "line"))
}
