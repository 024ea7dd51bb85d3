//! Reads a 3×3 grid of digits and prints the least cost of turning it into a magic square.

mod console;
mod search;

use std::io::Write;
use std::ops::ControlFlow;
use std::process::ExitCode;

fn main() -> ExitCode {
    console::run(solve)
}

fn solve(input: &str, out: &mut dyn Write) -> Result<(), String> {
    let grid = parse(input)?;
    let mut least = usize::MAX;
    let _ = search::search(&[1, 2, 3, 4, 5, 6, 7, 8, 9], 0, &mut |square| {
        least = least.min(square.iter().zip(&grid).map(|(a, b)| a.abs_diff(*b)).sum());
        ControlFlow::Continue(())
    });
    writeln!(out, "{least}").map_err(|error| error.to_string())
}

fn parse(input: &str) -> Result<Vec<usize>, String> {
    let lines = input.lines().filter(|line| !line.trim().is_empty());
    let rows = lines.map(console::numbers).collect::<Result<Vec<_>, _>>()?;
    if rows.len() != 3 || rows.iter().any(|row| row.len() != 3) {
        return Err("expected three lines of three numbers".to_owned());
    }
    let grid = rows.concat();
    match grid.iter().find(|value| !(1..=9).contains(*value)) {
        Some(value) => Err(format!("{value} is not between 1 and 9")),
        None => Ok(grid),
    }
}

#[cfg(test)]
mod brute_force;

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    fn answer(input: &str) -> usize {
        let mut out = Vec::new();
        solve(input, &mut out).unwrap();
        String::from_utf8(out).unwrap().trim().parse().unwrap()
    }

    /// Each fixture's grid, its golden, and its cost to each square that brute force finds.
    fn fixtures() -> Vec<(Vec<usize>, usize, Vec<usize>)> {
        let squares = brute_force::squares((1..=9).collect(), 0);
        let mut cases = Vec::new();
        for group in fs::read_dir("fixtures/forming").unwrap() {
            for file in fs::read_dir(group.unwrap().path()).unwrap() {
                let path = file.unwrap().path();
                if path.extension().unwrap() == "in" {
                    let input = fs::read_to_string(&path).unwrap();
                    let golden = fs::read_to_string(path.with_extension("ans")).unwrap();
                    assert_eq!(answer(&input).to_string(), golden.trim(), "{path:?}");
                    let grid = parse(&input).unwrap();
                    let cost =
                        |square: &Vec<usize>| (0..9).map(|k| square[k].abs_diff(grid[k])).sum();
                    let costs = squares.iter().map(cost).collect();
                    cases.push((grid, golden.trim().parse().unwrap(), costs));
                }
            }
        }
        cases
    }

    #[test]
    fn published_samples() {
        assert_eq!(answer("4 9 2\n3 5 7\n8 1 5\n"), 1);
        assert_eq!(answer("4 8 2\n4 5 7\n6 1 6\n"), 4);
        assert_eq!(answer("5 3 4\r\n1 5 8\r\n6 4 2"), 7);
    }

    #[test]
    fn every_golden_is_what_brute_force_finds() {
        let cases = fixtures();
        assert!(cases.len() >= 40);
        for (grid, golden, costs) in cases {
            assert_eq!(costs.into_iter().min(), Some(golden), "{grid:?}");
        }
    }

    #[test]
    fn each_square_is_the_only_best_target_of_an_imperfect_grid() {
        let cases = fixtures();
        for target in 0..8 {
            let alone = |(_, golden, costs): &(_, usize, Vec<usize>)| {
                *golden > 0 && (0..8).all(|k| (costs[k] == *golden) == (k == target))
            };
            assert!(cases.iter().any(alone), "square {target}");
        }
    }

    #[test]
    fn the_extremes_are_among_the_fixtures() {
        let cases = fixtures();
        for extreme in [0, 36] {
            assert!(cases.iter().any(|(_, golden, _)| *golden == extreme));
        }
        assert!(cases.iter().any(|(grid, ..)| *grid == [5; 9]));
    }

    #[test]
    fn bad_input_gets_a_message() {
        let bad = [("1 2 3", "three lines"), ("1 2 3\n4 5 6\n7 8 0", "0 is not"), ("-1", "whole")];
        for (input, message) in bad {
            assert!(solve(input, &mut Vec::new()).unwrap_err().contains(message), "{input}");
        }
    }
}
