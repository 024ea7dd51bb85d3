//! Reads `idx` and a permutation, and prints the magic squares that keep its first `idx` numbers.

mod console;
mod search;

use std::io::Write;
use std::ops::ControlFlow;
use std::process::ExitCode;

fn main() -> ExitCode {
    console::run(solve)
}

fn solve(input: &str, out: &mut dyn Write) -> Result<(), String> {
    let numbers = console::numbers(input)?;
    let (&fixed, start) = numbers.split_first().ok_or("expected idx, then a permutation")?;
    let is_square = start.len() >= 9 && start.len().isqrt().pow(2) == start.len();
    if !is_square || fixed > start.len() || !(1..=start.len()).all(|value| start.contains(&value)) {
        return Err("expected idx, then a permutation of 1 to n²".to_owned());
    }
    let _ = search::search(start, fixed, &mut |square| match writeln!(out, "{square:?}") {
        Ok(()) => ControlFlow::Continue(()),
        Err(_) => ControlFlow::Break(()),
    });
    Ok(())
}

#[cfg(test)]
mod brute_force;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_fixture_gets_what_brute_force_finds() {
        for file in std::fs::read_dir("fixtures/enumerate/general").unwrap() {
            let input = std::fs::read_to_string(file.unwrap().path().with_extension("in")).unwrap();
            let squares = brute_force::squares(console::numbers(&input).unwrap().split_off(1), 8);
            let mut out = Vec::new();
            solve(&input, &mut out).unwrap();
            assert!(!squares.is_empty());
            assert_eq!(
                String::from_utf8(out).unwrap(),
                squares.iter().map(|s| format!("{s:?}\n")).collect::<String>()
            );
        }
        assert!(solve("8 1 2 3", &mut Vec::new()).is_err());
    }
}
