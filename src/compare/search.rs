//! The modes `contains` and `regex`, in which the golden's lines only have to occur.

use crate::basics::text::{self, single_spaced};
use crate::basics::{ExpectedText, expected_text};
use crate::model::Slip;
use crate::settings::Mode;

pub struct Missing {
    /// Its line in the golden, from 1.
    pub number: usize,
    pub expected: ExpectedText,
    /// The index of the output's line in which the search for it began.
    pub from_line: usize,
}

/// The first line of the golden that does not occur, with `slips` forgiven.
pub fn first_missing(mode: Mode, slips: &[Slip], output: &[u8], golden: &[u8]) -> Option<Missing> {
    // Patterns were checked when they were read, so this is a golden as saved in another encoding.
    let whole = || vec![(1, ExpectedText::Text(String::from_utf8_lossy(golden).into_owned()))];
    let mut all = mode.expected_in(golden).unwrap_or_else(|_| whole());
    let mut output = text::unix_lines(&String::from_utf8_lossy(output));
    let mut loosened: Vec<ExpectedText> =
        all.iter().map(|(_, expected)| expected.clone()).collect();
    if slips.contains(&Slip::Spacing) {
        output = output.split('\n').map(single_spaced).collect::<Vec<_>>().join("\n");
        for ExpectedText::Text(text) | ExpectedText::Pattern(text) in &mut loosened {
            *text = single_spaced(text);
        }
    }
    if slips.contains(&Slip::Case) {
        output = output.to_lowercase();
        for expected in &mut loosened {
            match expected {
                ExpectedText::Text(text) => *text = text.to_lowercase(),
                ExpectedText::Pattern(text) => text.insert_str(0, "(?i)"),
            }
        }
    }
    let not_found =
        expected_text::find_in_order(&loosened, output.trim_start_matches('\u{feff}')).err()?;
    let (number, expected) = all.swap_remove(not_found.index);
    Some(Missing { number, expected, from_line: not_found.from_line })
}
