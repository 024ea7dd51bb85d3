//! Reads an order n and prints every magic square of that order, one per line, as it finds them.

mod console;
mod search;

use std::io::Write;
use std::ops::ControlFlow;
use std::process::ExitCode;

/// The search takes one stack frame per cell, and could never finish near this order anyway.
const LARGEST_ORDER: usize = 30;

fn main() -> ExitCode {
    console::run(solve)
}

fn solve(input: &str, out: &mut dyn Write) -> Result<(), String> {
    let order = match console::numbers(input)?[..] {
        [order @ 3..=LARGEST_ORDER] => order,
        [order] => return Err(format!("the order has to be 3 to {LARGEST_ORDER}, not {order}")),
        _ => return Err("expected one number, the order".to_owned()),
    };
    let start: Vec<usize> = (1..=order * order).collect();
    // A reader that has seen enough, such as `head`, ends the search.
    let _ = search::search(&start, 0, &mut |square| match writeln!(out, "{square:?}") {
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
    use std::collections::HashSet;

    fn lines(order: &str) -> Vec<String> {
        let mut out = Vec::new();
        solve(order, &mut out).unwrap();
        String::from_utf8(out).unwrap().lines().map(str::to_owned).collect()
    }

    fn square(line: &str) -> Vec<usize> {
        line.trim_matches(['[', ']']).split(", ").map(|n| n.parse().unwrap()).collect()
    }

    #[test]
    fn order_3_is_what_brute_force_finds_in_the_same_order() {
        let lines = lines("3\n");
        let squares: Vec<_> = lines.iter().map(|line| square(line)).collect();
        assert_eq!(squares, brute_force::squares((1..=9).collect(), 0));
        assert_eq!(lines[0], "[2, 7, 6, 9, 5, 1, 4, 3, 8]");
        assert_eq!(lines[7], "[8, 1, 6, 3, 5, 7, 4, 9, 2]");
        assert!(!squares.is_sorted());
    }

    #[test]
    fn order_4_matches_the_published_list() {
        let lines = lines("4");
        assert_eq!(lines.iter().collect::<HashSet<_>>().len(), 7040);
        assert_eq!(lines.len(), 7040);
        assert!(lines.iter().all(|line| brute_force::is_magic(&square(line))));
        assert_eq!(lines[0], "[1, 2, 15, 16, 12, 14, 3, 5, 13, 7, 10, 4, 8, 11, 6, 9]");
        assert_eq!(lines[7039], "[16, 1, 15, 2, 5, 8, 10, 11, 4, 13, 3, 14, 9, 12, 6, 7]");
    }

    #[test]
    fn order_4_agrees_with_brute_force_around_durers_square() {
        let durer = vec![16, 3, 2, 13, 5, 10, 11, 8, 9, 6, 7, 12, 4, 15, 14, 1];
        let mut start: Vec<usize> = (1..=16).collect();
        for (cell, value) in durer.iter().enumerate().take(4) {
            let other = start.iter().position(|item| item == value).unwrap();
            start.swap(cell, other);
        }
        let mut ours: Vec<_> = lines("4").iter().map(|line| square(line)).collect();
        ours.retain(|square| square[..4] == durer[..4]);
        assert!(ours.contains(&durer));
        assert_eq!(ours, brute_force::squares(start, 4));
    }

    #[test]
    fn order_5_streams_until_the_reader_stops() {
        let mut room = [0; 300];
        solve("5", &mut &mut room[..]).unwrap();
        let text = String::from_utf8_lossy(&room);
        let first = square(text.lines().next().unwrap());
        assert_eq!(first[..5], [1, 2, 13, 24, 25]);
        assert!(brute_force::is_magic(&first));
    }

    #[test]
    fn bad_input_gets_a_message() {
        for (input, message) in [("", "one number"), ("2", "not 2"), ("x", "\"x\""), ("3 3", "one")]
        {
            assert!(solve(input, &mut Vec::new()).unwrap_err().contains(message), "{input}");
        }
    }
}
