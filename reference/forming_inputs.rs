//! Prints one seeded input for `forming`.

mod seeded;

use std::process::ExitCode;

fn main() -> ExitCode {
    seeded::run(generate)
}

/// Even seeds shuffle the nine digits; odd seeds draw each cell freely, so digits repeat.
fn generate(seed: u64, random: &mut seeded::Random) -> String {
    let mut grid: Vec<usize> = (1..=9).collect();
    if seed.is_multiple_of(2) {
        random.shuffle(&mut grid);
    } else {
        grid.fill_with(|| 1 + random.below(9));
    }
    let rows: Vec<_> =
        grid.chunks(3).map(|row| format!("{} {} {}", row[0], row[1], row[2])).collect();
    rows.join("\n")
}
