//! The places in which two works are alike, for a person to look at. No score depends on them.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::features::{Coded, RUN, run_feature};
use super::index::{Index, UNIT_WEIGHT};
use crate::model::Place;
use crate::syntax::Shape;

const SHORTEST: usize = 6;
/// A run that a work has in more places than this is only tried in its first.
const MOST_PLACES: usize = 32;
/// Matches that follow one another in both works, with no more lines between, are one.
const WIDEST_GAP: u32 = 3;
/// Of the weight of a match's runs.
const LEAST_WEIGHT: f64 = 0.4 * UNIT_WEIGHT;
/// Units that are compared in all, so that repetitive sources cannot take long.
const MOST_STEPS: usize = 5_000_000;

/// All the units of a work in one row, each with its file and line.
struct Row {
    units: Vec<Coded>,
    places: Vec<(usize, u32)>,
}

impl Row {
    fn of(shapes: &[Shape]) -> Row {
        let all = || {
            shapes
                .iter()
                .enumerate()
                .flat_map(|(file, shape)| shape.units.iter().map(move |unit| (file, unit)))
        };
        Row {
            units: all().map(|(_, unit)| Coded::of(unit)).collect(),
            places: all().map(|(file, unit)| (file, unit.line)).collect(),
        }
    }

    fn place(&self, start: usize, length: usize) -> Place {
        let (file, first) = self.places[start];
        Place { file, first, last: self.places[start + length - 1].1 }
    }
}

#[derive(Clone, Copy)]
struct Stretch {
    a: usize,
    b: usize,
    length: usize,
}

/// In the order of `a`. The longest are taken first, and no unit is in two.
pub fn between(a: &[Shape], b: &[Shape], index: &Index) -> Vec<[Place; 2]> {
    let (a, b) = (Row::of(a), Row::of(b));
    let mut stretches = stretches(&a, &b);
    stretches.sort_by_key(|stretch| Reverse(stretch.length));
    let (mut taken_in_a, mut taken_in_b) = (vec![false; a.units.len()], vec![false; b.units.len()]);
    let mut matches = Vec::new();
    for whole in stretches {
        let is_free = |step: &usize| !taken_in_a[whole.a + step] && !taken_in_b[whole.b + step];
        let Some(skipped) = (0..whole.length).find(is_free) else { continue };
        let length = (skipped..whole.length).take_while(is_free).count();
        if length < SHORTEST {
            continue;
        }
        let (in_a, in_b) = (whole.a + skipped, whole.b + skipped);
        taken_in_a[in_a..in_a + length].fill(true);
        taken_in_b[in_b..in_b + length].fill(true);
        let runs = a.units[in_a..in_a + length].windows(RUN);
        let weights = Vec::from_iter(runs.map(|run| index.weight_of(run_feature(run))));
        if weights.iter().map(|&weight| f64::from(weight)).sum::<f64>() < LEAST_WEIGHT {
            continue;
        }
        // What was given, or what most have, is left off at both ends.
        let head = weights.iter().take_while(|&&weight| weight == 0).count();
        let length =
            length - head - weights.iter().rev().take_while(|&&weight| weight == 0).count();
        matches.push([a.place(in_a + head, length), b.place(in_b + head, length)]);
    }
    matches.sort_unstable();
    joined(matches)
}

/// Every stretch that is the same in both, and cannot be made longer.
fn stretches(a: &Row, b: &Row) -> Vec<Stretch> {
    let key = |row: &Row, at: usize| -> [u64; SHORTEST] {
        std::array::from_fn(|step| row.units[at + step].nameless())
    };
    let starts = |row: &Row| 0..(row.units.len() + 1).saturating_sub(SHORTEST);
    let mut in_b: HashMap<_, Vec<usize>> = HashMap::new();
    starts(b).for_each(|at| in_b.entry(key(b, at)).or_default().push(at));
    let mut stretches = Vec::new();
    let mut steps = 0;
    for start in starts(a) {
        for &other in in_b.get(&key(a, start)).into_iter().flatten().take(MOST_PLACES) {
            let is_same = |here: usize, there: usize| {
                let units = a.units.get(here).zip(b.units.get(there));
                units.is_some_and(|(one, two)| one.nameless() == two.nameless())
                    && (a.places[here].0, b.places[there].0)
                        == (a.places[start].0, b.places[other].0)
            };
            if steps < MOST_STEPS && !(start > 0 && other > 0 && is_same(start - 1, other - 1)) {
                let length = (0..).take_while(|step| is_same(start + step, other + step)).count();
                steps += length;
                stretches.push(Stretch { a: start, b: other, length });
            }
        }
    }
    stretches
}

fn joined(matches: Vec<[Place; 2]>) -> Vec<[Place; 2]> {
    let follows = |before: Place, next: Place| {
        before.file == next.file && (before.first..=before.last + WIDEST_GAP).contains(&next.first)
    };
    let mut joined: Vec<[Place; 2]> = Vec::new();
    for [a, b] in matches {
        match joined.last_mut() {
            Some([in_a, in_b]) if follows(*in_a, a) && follows(*in_b, b) => {
                in_a.last = in_a.last.max(a.last);
                in_b.last = in_b.last.max(b.last);
            }
            _ => joined.push([a, b]),
        }
    }
    joined
}
