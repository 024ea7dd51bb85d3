//! Goldens that were pasted from a terminal, and so hold the input as it was typed.

use super::forgive::is_large;
use super::modes::{self, lines};
use crate::settings::{Case, Comparison};

/// Whether the output is the golden without each line of the input and the Enter after it.
pub fn lacks_only_typed_input(comparison: &Comparison, case: &Case, output: &[u8]) -> bool {
    let Some(input) = case.input.held().filter(|_| !is_large(output, &case.golden)) else {
        return false;
    };
    let mut typed = lines(input).peekable();
    if typed.peek().is_none() || input.len() > case.golden.len() {
        return false;
    }
    let mut printed = Vec::new();
    for line in lines(&case.golden) {
        match typed.next_if(|typed| line.ends_with(typed)) {
            Some(typed) => printed.extend(&line[..line.len() - typed.len()]),
            None => printed.extend([line, b"\n"].concat()),
        }
    }
    typed.next().is_none()
        && !printed.trim_ascii().is_empty()
        && modes::matches(comparison, output, &printed)
}
