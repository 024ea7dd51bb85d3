//! Explains a wrong list of magic squares. Its arguments name the input, the output and the golden.

mod lines;

use std::collections::HashSet;
use std::process::ExitCode;

type Square = Vec<usize>;

fn main() -> ExitCode {
    let read = |path: String| {
        std::fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    };
    let files: Result<Vec<String>, _> = std::env::args().skip(1).map(read).collect();
    let Ok([_, output, golden]) = files.as_deref() else {
        eprintln!("error: expected the paths of an input, an output and a golden");
        return ExitCode::FAILURE;
    };
    explain(output, golden).iter().for_each(|sentence| println!("{sentence}"));
    ExitCode::SUCCESS
}

/// The numbers of a line, from its first bracket on if it has one.
fn numbers(line: &str) -> Square {
    let list = &line[line.find(['[', '(']).unwrap_or(0)..];
    list.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok()).collect()
}

fn explain(output: &str, golden: &str) -> Vec<String> {
    let wanted: HashSet<Square> = golden.lines().map(numbers).collect();
    let Some(n) = wanted.iter().next().and_then(|square| lines::order(square)) else {
        return Vec::new();
    };
    let squares =
        || (1..).zip(output.lines().map(numbers)).filter(|(_, cells)| cells.len() == n * n);
    let mut sentences = Vec::new();

    let mut flawed = squares().filter_map(|(line, cells)| Some((line, lines::flaw(&cells, n)?)));
    if let Some((line, flaw)) = flawed.next() {
        let others = match flawed.count() {
            0 => String::new(),
            more => format!(" ({} lines in all are not magic)", more + 1),
        };
        sentences.push(format!("line {line} is not magic: {flaw}{others}"));
    }
    let printed: HashSet<Square> =
        squares().map(|(_, cells)| cells).filter(|cells| wanted.contains(cells)).collect();
    let missing: Vec<&Square> = wanted.difference(&printed).collect();
    if !missing.is_empty() && !printed.is_empty() {
        let all_have = |images: fn(&Square, usize) -> Vec<Square>| {
            missing
                .iter()
                .all(|square| images(square, n).iter().any(|image| printed.contains(image)))
        };
        let hint = match () {
            () if all_have(mirror_images) => "; each is a mirror image of one you printed",
            () if all_have(rotations) => "; each is a rotation of one you printed",
            () => "",
        };
        let are = if missing.len() == 1 { "is" } else { "are" };
        sentences.push(format!(
            "{} of the {} squares {are} missing{hint}",
            missing.len(),
            wanted.len()
        ));
    }
    sentences
}

fn rotations(square: &Square, n: usize) -> Vec<Square> {
    let turn = |square: &Square| {
        Some((0..n * n).map(|cell| square[(n - 1 - cell % n) * n + cell / n]).collect())
    };
    std::iter::successors(Some(square.clone()), turn).take(4).collect()
}

fn mirror_images(square: &Square, n: usize) -> Vec<Square> {
    rotations(&square.chunks(n).flat_map(|row| row.iter().rev().copied()).collect(), n)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn golden() -> String {
        std::fs::read_to_string("fixtures/enumerate/order3/all.ans").unwrap()
    }

    #[test]
    fn a_square_that_is_not_magic_is_named_with_its_flaw() {
        let output = format!("3\n{}[2, 7, 6, 9, 5, 1, 3, 4, 8]\n", golden());
        assert_eq!(
            explain(&output, &golden()),
            ["line 10 is not magic: column 1 adds up to 14, not 15"]
        );
    }

    #[test]
    fn missing_mirror_images_are_recognised() {
        let output: String = rotations(&vec![2, 7, 6, 9, 5, 1, 4, 3, 8], 3)
            .iter()
            .map(|s| format!("{s:?}\n"))
            .collect();
        assert_eq!(
            explain(&output, &golden()),
            ["4 of the 8 squares are missing; each is a mirror image of one you printed"]
        );
        assert_eq!(
            explain(output.lines().next().unwrap(), &golden()),
            ["7 of the 8 squares are missing"]
        );
    }
}
