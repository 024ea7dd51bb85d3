//! The search for magic squares, general in the order.
//!
//! Squares come out in *swap order*: the order of the recursion that, at position k, swaps item k
//! with each item from k upward. Following that recursion to the end is slow, so it only places
//! the leading rows. The last three rows are filled in whichever order forces the most cells, and
//! each such batch is sorted back into swap order.

use std::ops::ControlFlow;

const BATCH_ROWS: usize = 3;

/// Calls `found` with each magic square that keeps the first `fixed` items of `start`, a
/// permutation of 1..=n², until it breaks.
pub fn search(
    start: &[usize],
    fixed: usize,
    found: &mut dyn FnMut(&[usize]) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let mut board = Board::new(start.len().isqrt());
    for (cell, &value) in start.iter().enumerate().take(fixed) {
        board.place(cell, value);
        if !board.can_finish(cell) {
            return ControlFlow::Continue(());
        }
    }
    let batch_from = fixed.max(board.order * board.order.saturating_sub(BATCH_ROWS));
    let plan = board.plan(batch_from);
    Search { board, items: start.to_vec(), batch_from, plan, found }.swap_from(fixed)
}

struct Search<'a> {
    board: Board,
    items: Vec<usize>,
    batch_from: usize,
    /// The cells from `batch_from` on, in the order of filling.
    plan: Vec<usize>,
    found: &'a mut dyn FnMut(&[usize]) -> ControlFlow<()>,
}

impl Search<'_> {
    fn swap_from(&mut self, cell: usize) -> ControlFlow<()> {
        if cell == self.batch_from {
            let mut batch = Vec::new();
            self.board.fill(&self.plan, &mut batch);
            batch.sort_by_cached_key(|square| swaps_between(&self.items, square));
            return batch.iter().try_for_each(|square| (self.found)(square));
        }
        for other in cell..self.items.len() {
            self.items.swap(cell, other);
            self.board.place(cell, self.items[cell]);
            if self.board.can_finish(cell) {
                self.swap_from(cell + 1)?;
            }
            self.board.clear(cell);
            self.items.swap(cell, other);
        }
        ControlFlow::Continue(())
    }
}

/// The partner of each swap that turns `items` into `square`. These sort in swap order.
fn swaps_between(items: &[usize], square: &[usize]) -> Vec<usize> {
    let mut items = items.to_vec();
    let swap_in = |(cell, value): (usize, &usize)| {
        let other = items.iter().position(|item| item == value).expect("the same items");
        items.swap(cell, other);
        other
    };
    square.iter().enumerate().map(swap_in).collect()
}

/// A row, column or diagonal.
#[derive(Clone, Copy)]
struct Line {
    /// What its empty cells have to add up to.
    owed: isize,
    empty: usize,
}

struct Board {
    order: usize,
    cells: Vec<usize>,
    used: Vec<bool>,
    lines: Vec<Line>,
    lines_through: Vec<Vec<usize>>,
}

impl Board {
    fn new(order: usize) -> Board {
        let size = order * order;
        let through = |cell: usize| {
            let (row, column) = (cell / order, cell % order);
            let falling = (row == column).then_some(2 * order);
            let rising = (row + column + 1 == order).then_some(2 * order + 1);
            [row, order + column].into_iter().chain(falling).chain(rising).collect()
        };
        let line = Line { owed: (order * (size + 1) / 2) as isize, empty: order };
        Board {
            order,
            cells: vec![0; size],
            used: vec![false; size + 1],
            lines: vec![line; 2 * order + 2],
            lines_through: (0..size).map(through).collect(),
        }
    }

    fn place(&mut self, cell: usize, value: usize) {
        self.cells[cell] = value;
        self.used[value] = true;
        for &line in &self.lines_through[cell] {
            self.lines[line].owed -= value as isize;
            self.lines[line].empty -= 1;
        }
    }

    fn clear(&mut self, cell: usize) {
        let value = self.cells[cell];
        self.used[value] = false;
        for &line in &self.lines_through[cell] {
            self.lines[line].owed += value as isize;
            self.lines[line].empty += 1;
        }
    }

    /// Whether each line through `cell` can still reach its sum with the unused numbers.
    fn can_finish(&self, cell: usize) -> bool {
        let unused = || (1..self.used.len()).filter(|&value| !self.used[value]);
        self.lines_through[cell].iter().all(|&line| {
            let Line { owed, empty } = self.lines[line];
            let least: usize = unused().take(empty).sum();
            let most: usize = unused().rev().take(empty).sum();
            (least as isize..=most as isize).contains(&owed)
        })
    }

    /// Orders the cells from `first` on so that lines close as early as they can, since the last
    /// cell of a line has only one possible value.
    fn plan(&self, first: usize) -> Vec<usize> {
        let mut open: Vec<usize> = (first..self.cells.len()).collect();
        let mut plan = Vec::new();
        loop {
            let empty_in =
                |line| open.iter().filter(|&&c| self.lines_through[c].contains(line)).count();
            let urgency = |&cell: &usize| {
                let mut gaps: Vec<usize> = self.lines_through[cell].iter().map(empty_in).collect();
                gaps.sort_unstable();
                // A cell on more lines wins a tie.
                gaps.push(usize::MAX);
                gaps
            };
            let Some(next) = open.iter().copied().min_by_key(urgency) else { return plan };
            open.retain(|&cell| cell != next);
            plan.push(next);
        }
    }

    /// Adds every way of filling the cells of `plan` to `squares`.
    fn fill(&mut self, plan: &[usize], squares: &mut Vec<Vec<usize>>) {
        let Some((&cell, rest)) = plan.split_first() else {
            return squares.push(self.cells.clone());
        };
        let largest = self.cells.len() as isize;
        let (mut low, mut high) = (1, largest);
        for &line in &self.lines_through[cell] {
            let others = self.lines[line].empty as isize - 1;
            low = low.max(self.lines[line].owed - others * largest);
            high = high.min(self.lines[line].owed - others);
        }
        for value in (low..=high).map(|value| value as usize) {
            if !self.used[value] {
                self.place(cell, value);
                self.fill(rest, squares);
                self.clear(cell);
            }
        }
    }
}
