//! The modes in which the golden, or each of its lines, only has to occur.

use crate::basics::ExpectedText;
use crate::basics::expected_text::{self, NotFound};
use crate::basics::text::{self, single_spaced};
use crate::model::{Sighting, Sightings, Slip};
use crate::settings::{Answer, Answers, Comparison, JsPattern, Mode};

pub struct Missing {
    /// Its line in the golden, from 1.
    pub number: usize,
    pub expected: ExpectedText,
    pub not_found: NotFound,
}

/// The first line of the golden that does not occur, with `slips` forgiven.
pub fn first_missing(
    comparison: &Comparison,
    slips: &[Slip],
    output: &[u8],
    golden: &[u8],
) -> Option<Missing> {
    if matches!(comparison.mode, Mode::Substring | Mode::JsRegex) {
        return missing_as_a_whole(comparison.mode, slips, output, golden);
    }
    // Patterns were checked when they were read, so this is a golden as saved in another encoding.
    let whole = || vec![(1, ExpectedText::Text(String::from_utf8_lossy(golden).into_owned()))];
    let mut all = comparison.mode.expected_in(golden).unwrap_or_else(|_| whole());
    let loosened = Vec::from_iter(all.iter().map(|(_, expected)| loosen(expected, slips)));
    let output = loosen_output(output, slips);
    let not_found =
        expected_text::find_in_order(&loosened, &output, &comparison.longer_lines).err()?;
    let (number, expected) = all.swap_remove(not_found.index);
    Some(Missing { number, expected, not_found })
}

/// A text as GitHub Classroom compares it.
pub fn trimmed(text: &[u8]) -> String {
    let text = String::from_utf8_lossy(text).replace("\r\n", "\n");
    text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}').to_owned()
}

fn missing_as_a_whole(mode: Mode, slips: &[Slip], output: &[u8], golden: &[u8]) -> Option<Missing> {
    let expected = match mode {
        // The output is trimmed, so the line end that an editor adds could hardly match.
        Mode::JsRegex => {
            ExpectedText::Pattern(String::from_utf8_lossy(golden).trim_end_matches('\n').to_owned())
        }
        _ => ExpectedText::Text(trimmed(golden)),
    };
    let mut output = trimmed(output);
    if slips.contains(&Slip::Spacing) {
        output = single_spaced(&output);
    }
    if slips.contains(&Slip::Case) {
        output = output.to_lowercase();
    }
    let is_found = match loosen(&expected, slips) {
        ExpectedText::Text(text) => output.contains(&text),
        ExpectedText::Pattern(text) => JsPattern::new(&text).is_ok_and(|it| it.is_in(&output)),
    };
    let not_found = NotFound { index: 0, from_line: 0, only_within: None };
    (!is_found).then_some(Missing { number: 1, expected, not_found })
}

/// How often a case's own answer and its rivals are in all that a run wrote.
pub fn sightings(comparison: &Comparison, answers: &Answers, written: &[u8]) -> Sightings {
    let slips = Vec::from_iter(comparison.forgive.iter().map(|pardon| pardon.slip));
    let output = loosen_output(written, &slips);
    let count = |answer: &Answer| {
        let lines = Vec::from_iter(answer.lines.iter().map(|line| loosen(line, &slips)));
        let times = expected_text::times(&lines, &output, &comparison.longer_lines);
        Sighting { answer: answer.id, times }
    };
    Sightings {
        output: blake3::hash(written).into(),
        own: answers.own.as_deref().map(count),
        rivals: answers.rivals.iter().map(|rival| count(rival)).collect(),
    }
}

fn loosen(expected: &ExpectedText, slips: &[Slip]) -> ExpectedText {
    let mut expected = expected.clone();
    if slips.contains(&Slip::Spacing) {
        let (ExpectedText::Text(text) | ExpectedText::Pattern(text)) = &mut expected;
        *text = single_spaced(text);
    }
    if slips.contains(&Slip::Case) {
        match &mut expected {
            ExpectedText::Text(text) => *text = text.to_lowercase(),
            ExpectedText::Pattern(text) => text.insert_str(0, "(?i)"),
        }
    }
    expected
}

fn loosen_output(output: &[u8], slips: &[Slip]) -> String {
    let mut output =
        text::unix_lines(String::from_utf8_lossy(output).trim_start_matches('\u{feff}'));
    if slips.contains(&Slip::Spacing) {
        output = output.split('\n').map(single_spaced).collect::<Vec<_>>().join("\n");
    }
    if slips.contains(&Slip::Case) { output.to_lowercase() } else { output }
}
