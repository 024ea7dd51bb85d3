//! What keeps a flat list from being a magic square.

/// The order of a square with this many cells.
pub fn order(cells: &[usize]) -> Option<usize> {
    (1..=cells.len()).find(|order| order * order == cells.len())
}

/// The first thing that is wrong with it, in words.
pub fn flaw(cells: &[usize], n: usize) -> Option<String> {
    if let Some(absent) = (1..=n * n).find(|value| !cells.contains(value)) {
        return Some(format!("it lacks the number {absent}"));
    }
    let rows = (0..n).map(|k| (format!("row {}", k + 1), k * n, 1));
    let columns = (0..n).map(|k| (format!("column {}", k + 1), k, n));
    let diagonals = [
        ("the diagonal from the top left", 0, n + 1),
        ("the diagonal from the top right", n - 1, n - 1),
    ];
    let total = n * (n * n + 1) / 2;
    rows.chain(columns)
        .chain(diagonals.map(|(name, first, step)| (name.to_owned(), first, step)))
        .find_map(|(name, first, step)| {
            let sum: usize = (0..n).map(|k| cells[first + k * step]).sum();
            (sum != total).then(|| format!("{name} adds up to {sum}, not {total}"))
        })
}
