//! Says how much a bare `tolerance` lets through, which grows with the golden's numbers.

use regex::bytes::regex;

use crate::compare::number;
use crate::settings::{Group, Mode, Tolerance};

/// A sentence on the widest that the group's bare tolerance gets on these goldens.
pub fn of<'g>(group: &Group, goldens: impl Iterator<Item = &'g [u8]>) -> Option<String> {
    let comparison = &group.comparison;
    let Some(tolerance @ Tolerance::Bare(bare)) = comparison.tolerance else { return None };
    let words = match comparison.mode {
        _ if bare == 0.0 || !comparison.checkers.is_empty() => return None,
        Mode::Tokens => regex!(r"\S+"),
        Mode::Json => regex!(r#""(\\.|[^"\\])*"|[-+.0-9eE]+"#),
        _ => return None,
    };
    let words = goldens.flat_map(|golden| words.find_iter(golden));
    let numbers = words.filter_map(|word| number(word.as_bytes()));
    let largest = numbers.max_by(|a, b| a.abs().total_cmp(&b.abs()))?;
    let width = three_digits(tolerance.around(largest));
    Some(format!(
        "`tolerance = {bare}` accepts an error of up to {width} where the golden has {largest}; \
         to choose, write {{ absolute = {bare} }} or {{ relative = {bare} }}"
    ))
}

/// Rounded to hundredths, or below 1 to three digits that count.
fn three_digits(number: f64) -> String {
    let rounded = if number < 1.0 { format!("{number:.2e}") } else { format!("{number:.2}") };
    rounded.parse().unwrap_or(number).to_string()
}
