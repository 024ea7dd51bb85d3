//! The modes `contains` and `regex`, in which the golden's lines only have to occur.

use crate::basics::ExpectedText;
use crate::basics::expected_text::{self, NotFound};
use crate::basics::text::{self, single_spaced};
use crate::model::{Sighting, Sightings, Slip};
use crate::settings::{Answer, Answers, Comparison};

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
