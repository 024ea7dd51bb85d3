//! Whether two texts are the same answer. Nothing here allocates more than the golden's size.

use super::tokens::same_token;
use super::{json, search};
use crate::basics::text::BOM;
use crate::settings::{Comparison, Mode};

pub fn matches(comparison: &Comparison, output: &[u8], golden: &[u8]) -> bool {
    match comparison.mode {
        Mode::Exact => output == golden,
        Mode::Lines => lines(output).eq(lines(golden)),
        Mode::Tokens => first_wrong_token(comparison, output, golden).is_none(),
        Mode::UnorderedLines => {
            let mut wanted: Vec<&[u8]> = lines(golden).collect();
            let mut got: Vec<&[u8]> = lines(output).take(wanted.len() + 1).collect();
            wanted.sort_unstable();
            got.sort_unstable();
            wanted == got
        }
        Mode::Json => json::matches(without_bom(output), golden, comparison.tolerance),
        Mode::Trimmed => search::trimmed(output) == search::trimmed(golden),
        Mode::Contains | Mode::Regex | Mode::Substring | Mode::JsRegex => {
            search::first_missing(comparison, &[], output, golden).is_none()
        }
    }
}

fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix(BOM).unwrap_or(text)
}

/// The lines of a text, without a BOM, line ends, trailing spaces or trailing blank lines.
pub fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let text = without_bom(text).trim_ascii_end();
    let whole = text.split(|&byte| byte == b'\n').filter(move |_| !text.is_empty());
    let at_returns = whole.flat_map(|line| line.trim_ascii_end().split(|&byte| byte == b'\r'));
    at_returns.map(<[u8]>::trim_ascii_end)
}

/// The next three count line feeds where those are the only line ends, which is far quicker.
pub fn line_count(text: &[u8]) -> usize {
    let whole = without_bom(text).trim_ascii_end();
    if whole.is_empty() || whole.contains(&b'\r') {
        return lines(text).count();
    }
    memchr::memchr_iter(b'\n', whole).count() + 1
}

pub fn lines_after(text: &[u8], skipped: usize) -> impl Iterator<Item = &[u8]> {
    let end = skipped.checked_sub(1).and_then(|last| memchr::memchr_iter(b'\n', text).nth(last));
    match end.filter(|&end| !text[..end].contains(&b'\r')) {
        Some(end) => lines(&text[end..]).skip(1),
        None => lines(text).skip(skipped),
    }
}

/// How many lines two texts start with alike.
pub fn same_lines(one: &[u8], other: &[u8]) -> usize {
    let sure = line_count(&one[..same_bytes(one, other)]).saturating_sub(1);
    let rest = lines_after(one, sure).zip(lines_after(other, sure));
    sure + rest.take_while(|(own, theirs)| own == theirs).count()
}

pub fn same_bytes(one: &[u8], other: &[u8]) -> usize {
    const STEP: usize = 4096;
    let steps = one.chunks_exact(STEP).zip(other.chunks_exact(STEP));
    let sure = STEP * steps.take_while(|(own, theirs)| own == theirs).count();
    sure + one[sure..].iter().zip(&other[sure..]).take_while(|(own, theirs)| own == theirs).count()
}

pub fn is_space(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || *byte == 0x0b
}

/// A word, and the index of its line.
pub type Token<'a> = (usize, &'a [u8]);

fn tokens(text: &[u8]) -> impl Iterator<Item = Token<'_>> {
    let words =
        lines(text).enumerate().flat_map(|(at, line)| line.split(is_space).map(move |w| (at, w)));
    words.filter(|(_, word)| !word.is_empty())
}

/// The first token of the output that is wrong and the one expected there, unless they match.
pub fn first_wrong_token<'a>(
    comparison: &Comparison,
    output: &'a [u8],
    golden: &'a [u8],
) -> Option<[Option<Token<'a>>; 2]> {
    let (mut output, mut golden) = (tokens(output), tokens(golden));
    loop {
        match (output.next(), golden.next()) {
            (None, None) => return None,
            (Some((_, got)), Some((_, wanted)))
                if same_token(got, wanted, comparison.tolerance) => {}
            (got, wanted) => return Some([got, wanted]),
        }
    }
}
