//! Smaller versions of an input, boldest first. It knows nothing of any format, and leaves it to
//! the validator to throw out the nonsense.

use std::ops::Range;

type Lines = Vec<Vec<String>>;

/// Counts that are tried as the length of a list.
const MOST_COUNTS: usize = 3;

pub fn candidates(input: &str) -> impl Iterator<Item = String> {
    let lines: Lines =
        input.lines().map(|line| line.split_whitespace().map(str::to_owned).collect()).collect();
    without_some_lines(lines.clone())
        .chain(without_some_words(lines.clone()))
        .chain(with_a_smaller_word(lines))
        .map(|lines| lines.iter().map(|words| words.join(" ") + "\n").collect())
}

fn without_some_lines(lines: Lines) -> impl Iterator<Item = Lines> {
    stretches(lines.len()).flat_map(move |cut| {
        let mut fewer = lines.clone();
        fewer.drain(cut.clone());
        with_counts_lowered(fewer, cut.start, cut.len())
    })
}

fn without_some_words(lines: Lines) -> impl Iterator<Item = Lines> {
    let lengths: Vec<usize> = lines.iter().map(Vec::len).collect();
    let cuts = lengths
        .into_iter()
        .enumerate()
        .flat_map(|(row, length)| stretches(length).map(move |cut| (row, cut)));
    cuts.flat_map(move |(row, cut)| {
        let mut fewer = lines.clone();
        fewer[row].drain(cut.clone());
        with_counts_lowered(fewer, row + 1, cut.len())
    })
}

fn with_a_smaller_word(lines: Lines) -> impl Iterator<Item = Lines> {
    let places: Vec<_> = places(&lines).collect();
    places.into_iter().flat_map(move |(row, at)| {
        let words = smaller(&lines[row][at]).into_iter();
        words.map(|word| with_word(&lines, row, at, word)).collect::<Vec<_>>()
    })
}

/// The row of each word, and its position in that row.
fn places(lines: &[Vec<String>]) -> impl Iterator<Item = (usize, usize)> {
    lines.iter().enumerate().flat_map(|(row, words)| (0..words.len()).map(move |at| (row, at)))
}

fn with_word(lines: &Lines, row: usize, at: usize, word: String) -> Lines {
    let mut changed = lines.clone();
    changed[row][at] = word;
    changed
}

/// Halves, then quarters, and so on down to single items.
fn stretches(length: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes =
        std::iter::successors(Some(length / 2), |size| Some(size / 2)).take_while(|&size| size > 0);
    sizes.flat_map(move |size| {
        (0..length).step_by(size).rev().map(move |start| start..length.min(start + size))
    })
}

/// The lines as they are, and with one of the first numbers lowered, since it may be a count.
fn with_counts_lowered(lines: Lines, rows: usize, by: usize) -> Vec<Lines> {
    let lowered = places(&lines[..rows]).filter_map(|(row, at)| {
        let count = lines[row][at].parse::<usize>().ok()?.checked_sub(by)?;
        Some(with_word(&lines, row, at, count.to_string()))
    });
    let mut all: Vec<Lines> = lowered.take(MOST_COUNTS).collect();
    all.push(lines);
    all
}

fn smaller(word: &str) -> Vec<String> {
    let Ok(number) = word.parse::<i128>() else {
        let chars: Vec<char> = word.chars().collect();
        return stretches(chars.len())
            .take(8)
            .map(|cut| chars[..cut.start].iter().chain(&chars[cut.end..]).collect())
            .collect();
    };
    let steps =
        std::iter::successors(Some(number), |step| Some(step / 2)).take_while(|&step| step != 0);
    steps.map(|step| (number - step).to_string()).collect()
}
