//! Picks a bounded number of faults, evenly over the files, the kinds and the lines.

use std::collections::BTreeMap;

use crate::syntax::MutationKind;

/// Given the kind of each fault of each file, returns the index of the file and of the fault for
/// each pick, in order.
pub fn pick(files: &[Vec<MutationKind>], most: usize) -> Vec<(usize, usize)> {
    let mut piles = Vec::new();
    for (file, kinds) in files.iter().enumerate() {
        let mut by_kind: BTreeMap<MutationKind, Vec<usize>> = BTreeMap::new();
        for (at, kind) in kinds.iter().enumerate() {
            by_kind.entry(*kind).or_default().push(at);
        }
        // Each file starts with another kind, so that even a few picks are varied.
        let count = by_kind.len();
        for (place, faults) in by_kind.into_values().enumerate() {
            piles.push(Pile { turn: (place + file) % count, file, faults, share: 0 });
        }
    }
    piles.sort_by_key(|pile| (pile.turn, pile.file));
    let mut left = most.min(files.iter().map(Vec::len).sum());
    while left > 0 {
        for pile in piles.iter_mut().filter(|pile| pile.share < pile.faults.len()).take(left) {
            pile.share += 1;
            left -= 1;
        }
    }
    let mut picked = Vec::from_iter(piles.iter().flat_map(Pile::picks));
    picked.sort_unstable();
    picked
}

/// The faults of one kind in one file.
struct Pile {
    turn: usize,
    file: usize,
    faults: Vec<usize>,
    /// How many of them are picked.
    share: usize,
}

impl Pile {
    /// The middle one of each of `share` equal stretches.
    fn picks(&self) -> impl Iterator<Item = (usize, usize)> {
        let middle = |stretch: usize| (2 * stretch + 1) * self.faults.len() / (2 * self.share);
        (0..self.share).map(move |stretch| (self.file, self.faults[middle(stretch)]))
    }
}

#[test]
fn a_common_kind_or_a_long_file_crowds_out_no_other() {
    use MutationKind::{Boundary, Constant};
    let files = [[vec![Constant; 100], vec![Boundary]].concat(), vec![Constant]];
    assert_eq!(pick(&files, 4), [(0, 25), (0, 75), (0, 100), (1, 0)]);
    assert_eq!(pick(&files, 2), [(0, 100), (1, 0)]);
    let mut all = pick(&files, 500);
    all.dedup();
    assert_eq!(all.len(), 102);
}
