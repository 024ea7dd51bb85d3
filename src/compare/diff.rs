//! A short diff, centred on the first difference. No verdict depends on it.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};

use super::modes::{self, line_count, lines, lines_after, same_lines};
use super::near_miss::surplus;
use crate::basics::text;
use crate::model::{DiffLine, DiffSide};
use crate::settings::{Comparison, Mode};

const CONTEXT: usize = 2;
/// Lines shown of each run of missing or extra lines.
const RUN: usize = 4;
const MOST_LINES: usize = 14;
/// Lines of each side that are compared.
const WINDOW: usize = 200;
/// Characters shown before a difference, of it, and after it.
const WIDTHS: [usize; 3] = [70, 70, 40];

pub fn diff(comparison: &Comparison, output: &[u8], golden: &[u8]) -> Vec<DiffLine> {
    match comparison.mode {
        Mode::UnorderedLines => {
            let mut shown = Vec::new();
            for (side, text, other) in
                [(DiffSide::Expected, golden, output), (DiffSide::Actual, output, golden)]
            {
                let mut odd = surplus(text, other);
                shown.extend(
                    odd.by_ref().take(RUN).map(|(number, text)| line(side, number, text, None)),
                );
                shown.extend(gap(odd.count(), side));
            }
            shown
        }
        Mode::Exact | Mode::Trimmed => {
            let with_ends = |text| <[u8]>::split_inclusive(text, |&byte| byte == b'\n');
            let same = with_ends(output).zip(with_ends(golden)).take_while(|(a, b)| a == b).count();
            in_order(|text, from| with_ends(text).skip(from), [output, golden], [same, same])
        }
        Mode::Tokens => {
            let wrong = modes::first_wrong_token(comparison, output, golden).unwrap_or_default();
            let line_of =
                |k: usize, text| wrong[k].map_or_else(|| line_count(text), |token| token.0);
            in_order(lines_after, [output, golden], [line_of(0, output), line_of(1, golden)])
        }
        Mode::Lines
        | Mode::Json
        | Mode::Contains
        | Mode::Regex
        | Mode::Substring
        | Mode::JsRegex => {
            let same = same_lines(output, golden);
            in_order(lines_after, [output, golden], [same, same])
        }
    }
}

/// `from` is the index of the first wrong line, in the output and in the golden.
fn in_order<'a, Lines: Iterator<Item = &'a [u8]>>(
    lines_after: impl Fn(&'a [u8], usize) -> Lines,
    [output, golden]: [&'a [u8]; 2],
    from: [usize; 2],
) -> Vec<DiffLine> {
    let lead = from[1].min(CONTEXT);
    let got: Vec<&[u8]> = lines_after(output, from[0]).take(WINDOW).collect();
    let wanted: Vec<&[u8]> = lines_after(golden, from[1] - lead).take(lead + WINDOW).collect();
    let (before, wanted) = wanted.split_at(lead.min(wanted.len()));
    let context =
        |(k, text): (usize, &&[u8])| line(DiffSide::Both, from[1] - lead + k + 1, text, None);
    let mut shown: Vec<DiffLine> = before.iter().enumerate().map(context).collect();

    let deadline = Some(Instant::now() + Duration::from_secs(1));
    for step in similar::capture_diff_slices_deadline(Algorithm::Myers, wanted, &got, deadline) {
        let (tag, old, new) = step.as_tag_tuple();
        let (old_lines, new_lines) = (&wanted[old.clone()], &got[new.clone()]);
        if tag == DiffTag::Equal {
            let same = (from[1] + old.start + 1..).zip(old_lines).take(CONTEXT);
            shown.extend(same.map(|(number, text)| line(DiffSide::Both, number, text, None)));
            if old.len() > CONTEXT {
                break;
            }
            continue;
        }
        let sides = [
            (DiffSide::Expected, from[1] + old.start, old_lines, new_lines),
            (DiffSide::Actual, from[0] + new.start, new_lines, old_lines),
        ];
        for (side, start, own, others) in sides {
            let paired = |(k, text): (usize, &&[u8])| {
                line(side, start + k + 1, text, others.get(k).copied())
            };
            shown.extend(own.iter().enumerate().take(RUN).map(paired));
            // The window may have cut the run short, so its length is not given.
            shown.extend((own.len() > RUN).then(|| DiffLine::remark("…".to_owned())));
        }
        if shown.len() >= MOST_LINES {
            break;
        }
    }
    shown
}

/// The line of the golden that was not found, and the start of the output that was searched for it.
pub fn of_search(missing: (usize, &str), output: &[u8], from_line: usize) -> Vec<DiffLine> {
    let (number, expected) = missing;
    let mut rest = (1..).zip(lines(output)).skip(from_line);
    let mut shown = vec![line(DiffSide::Expected, number, expected.as_bytes(), None)];
    let searched = rest.by_ref().take(2 * RUN);
    shown.extend(searched.map(|(number, text)| line(DiffSide::Actual, number, text, None)));
    shown.extend(rest.next().map(|_| DiffLine::remark("…".to_owned())));
    shown
}

fn gap(more: usize, side: DiffSide) -> Option<DiffLine> {
    let kind =
        if side == DiffSide::Expected { "more missing line" } else { "more unexpected line" };
    (more > 0).then(|| DiffLine::remark(format!("… {}", text::count(more, kind))))
}

/// One line, with the part that differs from `other` set apart and kept in view.
fn line(side: DiffSide, number: usize, own: &[u8], other: Option<&[u8]>) -> DiffLine {
    let (mut start, mut end) = (0, 0);
    if let Some(other) = other {
        let inside_a_character = |at: usize| own.get(at).is_some_and(|byte| byte & 0xc0 == 0x80);
        start = own.iter().zip(other).take_while(|(a, b)| a == b).count();
        let tails = own[start..].iter().rev().zip(other[start..].iter().rev());
        end = own.len() - tails.take_while(|(a, b)| a == b).count();
        start = (0..=start).rev().find(|&at| !inside_a_character(at)).unwrap_or(0);
        end = (end..=own.len()).find(|&at| !inside_a_character(at)).unwrap_or(end);
    }
    let head = |bytes: &[u8], width: usize| {
        text::shorten(&text::spelt(&bytes[..bytes.len().min(8 * width)]), width)
    };
    let before = text::spelt(&own[start.saturating_sub(8 * WIDTHS[0])..start]);
    let before: String =
        text::shorten(&before.chars().rev().collect::<String>(), WIDTHS[0]).chars().rev().collect();
    let middle = head(&own[start..end], WIDTHS[1]);
    let only_space = middle.trim_end_matches(['\n', '\r']).chars().all(|c| c == ' ');
    let middle = if only_space { middle.replace(' ', "·") } else { middle };
    let after = head(&own[end..], if other.is_some() { WIDTHS[2] } else { WIDTHS[0] + WIDTHS[2] });
    DiffLine { side, number, pieces: [before, middle, after].map(|piece| text::inert(&piece)) }
}
