//! Accepts an input of `forming`: three lines of three digits from 1 to 9, one space apart.

use std::process::ExitCode;

fn main() -> ExitCode {
    if std::io::read_to_string(std::io::stdin()).is_ok_and(|input| is_valid(&input)) {
        return ExitCode::SUCCESS;
    }
    eprintln!("expected three lines of three digits from 1 to 9");
    ExitCode::FAILURE
}

fn is_valid(input: &str) -> bool {
    let is_row =
        |line: &str| matches!(line.as_bytes(), [b'1'..=b'9', b' ', b'1'..=b'9', b' ', b'1'..=b'9']);
    input.lines().count() == 3 && input.lines().all(is_row)
}

#[test]
fn only_a_whole_grid_of_digits_is_valid() {
    let inputs =
        ["1 2 3\n4 5 6\n7 8 9\n", "1 2 3\n4 5 6\n", "0 2 3\n4 5 6\n7 8 9\n", "1 2\n4 5 6\n7 8 9\n"];
    assert_eq!(inputs.map(is_valid), [true, false, false, false]);
}
