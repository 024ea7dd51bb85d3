//! What the solutions share: whole numbers in, and a message and exit code 1 on bad input.

use std::io::{self, Write};
use std::process::ExitCode;

/// Runs `solve` on standard input and output.
pub fn run(solve: fn(&str, &mut dyn Write) -> Result<(), String>) -> ExitCode {
    let input = io::read_to_string(io::stdin()).map_err(|_| "the input is not text".to_owned());
    match input.and_then(|input| solve(&input, &mut io::stdout().lock())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::FAILURE
        }
    }
}

/// The whitespace-separated numbers of `text`.
pub fn numbers(text: &str) -> Result<Vec<usize>, String> {
    let number = |word: &str| word.parse().map_err(|_| format!("{word:?} is not a whole number"));
    text.split_whitespace().map(number).collect()
}
