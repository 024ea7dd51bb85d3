//! Reads the JSON arguments of `is_magic(a)`, and prints its JSON result.

mod console;
mod lines;

use std::io::Write;
use std::process::ExitCode;

fn main() -> ExitCode {
    console::run(solve)
}

fn solve(input: &str, out: &mut dyn Write) -> Result<(), String> {
    let square = console::numbers(&input.replace(['[', ']', ','], " "))?;
    let order = lines::order(&square).ok_or("expected a list of n² numbers")?;
    let is_magic = lines::flaw(&square, order).is_none();
    writeln!(out, "{is_magic}").map_err(|error| error.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn the_fixtures_hold_each_near_miss_at_each_order() {
        let mut kinds = HashSet::new();
        for file in std::fs::read_dir("fixtures/enumerate/is-magic").unwrap() {
            let path = file.unwrap().path().with_extension("in");
            let input = std::fs::read_to_string(&path).unwrap();
            let square = console::numbers(&input.replace(['[', ']', ','], " ")).unwrap();
            let n = square.len().isqrt();
            let fits = |first: usize, step: usize| {
                (0..n).map(|k| square[first + k * step]).sum::<usize>() == n * (n * n + 1) / 2
            };
            let kind = [
                (0..n).all(|k| fits(k * n, 1)),
                (0..n).all(|k| fits(k, n)),
                fits(0, n + 1),
                fits(n - 1, n - 1),
            ];
            let mut out = Vec::new();
            solve(&input, &mut out).unwrap();
            assert_eq!(out == b"true\n", kind == [true; 4], "{path:?}");
            kinds.insert((n, kind));
        }
        for n in 3..=5 {
            assert!(kinds.contains(&(n, [true; 4])));
            for broken in 0..4 {
                assert!(kinds.contains(&(n, std::array::from_fn(|k| k != broken))), "{n} {broken}");
            }
        }
    }

    /// Which lines have the wrong sum, a bit for each: the rows, the columns, then the diagonals.
    fn wrong_lines(square: &[usize]) -> u32 {
        let n = square.len().isqrt();
        let rows = (0..n).map(|k| (k * n, 1));
        let lines = rows.chain((0..n).map(|k| (k, n))).chain([(0, n + 1), (n - 1, n - 1)]);
        let mut wrong = 0;
        for (bit, (first, step)) in lines.enumerate() {
            let sum: usize = (0..n).map(|k| square[first + k * step]).sum();
            wrong |= u32::from(sum != n * (n * n + 1) / 2) << bit;
        }
        wrong
    }

    /// In a permutation, one row or column follows from the others, so a check may skip one of each.
    #[test]
    fn every_check_that_skips_too_much_accepts_some_near_miss() {
        let mut squares = Vec::new();
        for file in std::fs::read_dir("fixtures/enumerate/is-magic").unwrap() {
            let input = std::fs::read_to_string(file.unwrap().path().with_extension("in")).unwrap();
            squares.push(console::numbers(&input.replace(['[', ']', ','], " ")).unwrap());
        }
        for n in 3..=5 {
            let of_order = squares.iter().filter(|square| square.len() == n * n);
            let misses: Vec<u32> = of_order.map(|square| wrong_lines(square)).collect();
            for skipped in 0..1u32 << (2 * n + 2) {
                let [rows, columns] = [0, n].map(|at| (skipped >> at) % (1 << n));
                let is_right =
                    rows.count_ones() < 2 && columns.count_ones() < 2 && skipped >> (2 * n) == 0;
                let is_caught = misses.iter().any(|&wrong| wrong != 0 && wrong & !skipped == 0);
                assert_ne!(is_right, is_caught, "order {n}, skipping {skipped:b}");
            }
        }
    }
}
