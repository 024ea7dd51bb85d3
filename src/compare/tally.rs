//! A count of digits and letters, which shows in one quick pass that no pardon can mend an answer.
//!
//! Pardons change the case, spacing and order of an output, or leave some of it out. None adds to it.

use crate::settings::{Comparison, Mode};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tally {
    /// The golden has more of some digit or letter than the output has.
    Lacking,
    /// The output has all of the golden's, and more.
    Surplus,
    /// They have the same, or the comparison lets them differ.
    Even,
}

impl Tally {
    pub fn of(comparison: &Comparison, output: &[u8], golden: &[u8]) -> Tally {
        if comparison.tolerance.is_some() || comparison.mode == Mode::Json {
            return Tally::Even;
        }
        let (got, wanted) = (counts(output), counts(golden));
        // A few other characters, such as the kelvin sign, have a Latin letter as their lower case.
        let counts_letters = output.is_ascii() && golden.is_ascii();
        let counted =
            (b'0'..=b'9').chain((b'a'..=b'z').filter(|_| counts_letters)).map(usize::from);
        if counted.clone().any(|byte| got[byte] < wanted[byte]) {
            Tally::Lacking
        } else if counted.clone().any(|byte| got[byte] > wanted[byte]) {
            Tally::Surplus
        } else {
            Tally::Even
        }
    }
}

/// By byte, with capitals counted as small letters too.
fn counts(text: &[u8]) -> [usize; 256] {
    let mut counts = [0; 256];
    text.iter().for_each(|&byte| counts[usize::from(byte)] += 1);
    for capital in b'A'..=b'Z' {
        counts[usize::from(capital.to_ascii_lowercase())] += counts[usize::from(capital)];
    }
    counts
}
