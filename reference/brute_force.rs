//! The plain swap recursion, cut only where a finished row or column has the wrong sum. It shares
//! nothing with the real search, which tests and the benchmark hold against it.

pub fn is_magic(square: &[usize]) -> bool {
    let n = square.len().isqrt();
    let adds_up = |first: usize, step: usize| {
        (0..n).map(|k| square[first + k * step]).sum::<usize>() == n * (n * n + 1) / 2
    };
    (1..=n * n).all(|value| square.contains(&value))
        && (0..n).all(|k| adds_up(k * n, 1) && adds_up(k, n))
        && adds_up(0, n + 1)
        && adds_up(n - 1, n - 1)
}

/// The magic squares that keep the first `fixed` items, in swap order.
pub fn squares(mut items: Vec<usize>, fixed: usize) -> Vec<Vec<usize>> {
    let mut found = Vec::new();
    let n = items.len().isqrt();
    permute(&mut items, n, fixed, &mut found);
    found
}

fn permute(items: &mut [usize], n: usize, cell: usize, found: &mut Vec<Vec<usize>>) {
    if cell == items.len() && is_magic(items) {
        found.push(items.to_vec());
    }
    let total = n * (n * n + 1) / 2;
    let (ends_row, ends_column) = ((cell + 1).is_multiple_of(n), cell >= n * (n - 1));
    for other in cell..items.len() {
        items.swap(cell, other);
        let row_fits = !ends_row || items[cell + 1 - n..=cell].iter().sum::<usize>() == total;
        if row_fits && (!ends_column || items[cell % n..].iter().step_by(n).sum::<usize>() == total)
        {
            permute(items, n, cell + 1, found);
        }
        items.swap(cell, other);
    }
}
