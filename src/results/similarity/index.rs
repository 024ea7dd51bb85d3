//! What each feature weighs among a set of works, and the scores that follow from that.

use std::collections::{HashMap, HashSet};

use super::features::{Feature, FeatureKind};

/// Weights are whole numbers, so that their sums do not depend on their order.
pub const UNIT_WEIGHT: f64 = 4096.0;

/// Added to each work's weight, so that little in common is never a high score.
const DOUBT: f64 = 30.0;

/// About what a work can have, in all, from features that most works have. It is too little to flag
/// a pair, but it orders pairs where most of a class has copied one source.
const MOST_FROM_COMMON: f64 = 12.0;

/// What a pair can gain from rare words.
const MOST_FROM_WORDS: f64 = 12.0;

/// Among fewer works than this, no feature can be shown to be rare enough for its full weight.
const ENOUGH_WORKS: usize = 30;

/// A table counts for no more than this many of its rows, since its content is often the task's.
const ROWS_OF_A_TABLE: f64 = 2.0;

/// Works with this many features are not the same by chance.
const SUBSTANTIAL: usize = 120;

/// Where a small class has copies, it is taken to have this many other works besides.
const SUPPOSED_OTHERS: usize = 3;

#[derive(Default)]
struct Posting {
    kind: FeatureKind,
    /// The works that have it, in order; or, if it `is_common`, those that do not.
    works: Vec<u32>,
    /// Those of them that count, in all and in the class.
    holders: usize,
    holders_in_class: usize,
    is_shared: bool,
    repeats: u64,
    is_common: bool,
    weight: u32,
}

pub struct Index {
    places: HashMap<u64, u32>,
    entries: Vec<Posting>,
    /// For each work, the places of those of its features that another work has too.
    shared: Vec<Vec<u32>>,
    weights: Vec<u64>,
    /// How many works count towards what is rare.
    population: usize,
}

fn is_most(holders: usize, of: usize) -> bool {
    holders > 3 && 2 * holders > of
}

/// Whether each work counts towards what is rare. Copies count once, or else a solution would be
/// safer the more often it was copied. If they are most of the class, they are starter code.
fn which_count(works: &[Vec<Feature>], class_size: usize) -> Vec<bool> {
    let mut copies: HashMap<Vec<u64>, Vec<usize>> = HashMap::new();
    for (at, features) in works.iter().enumerate() {
        let code = features.iter().filter(|feature| feature.kind != FeatureKind::Word);
        let code = Vec::from_iter(code.map(|feature| feature.hash));
        if code.len() >= SUBSTANTIAL {
            copies.entry(code).or_default().push(at);
        }
    }
    let mut counts = vec![true; works.len()];
    for same in copies.values() {
        if !is_most(same.partition_point(|&at| at < class_size), class_size) {
            same[1..].iter().for_each(|&at| counts[at] = false);
        }
    }
    counts
}

/// Whether so few of all the works have something that it is worth pointing at.
pub fn is_rare(holders: usize, works: usize) -> bool {
    holders <= 3.max(works / 50) && works >= 3 * holders
}

impl Index {
    /// The first `class_size` works are the class's. What is `given` counts for nothing.
    pub fn new(mut works: Vec<Vec<Feature>>, class_size: usize, given: &HashSet<u64>) -> Index {
        works
            .iter_mut()
            .for_each(|features| features.retain(|feature| !given.contains(&feature.hash)));
        let counts = which_count(&works, class_size);
        let counted = |counts: &[bool]| counts.iter().filter(|&&counts| counts).count();
        let mut index = Index {
            places: HashMap::new(),
            entries: Vec::new(),
            shared: Vec::new(),
            weights: vec![0; works.len()],
            population: counted(&counts)
                + if counts.contains(&false) { SUPPOSED_OTHERS } else { 0 },
        };
        for (work, features) in works.into_iter().enumerate() {
            let places = Vec::from_iter(features.iter().map(|feature| index.place_of(feature)));
            for (&place, feature) in places.iter().zip(&features) {
                let entry = &mut index.entries[place as usize];
                entry.works.push(work as u32);
                if counts[work] {
                    entry.holders += 1;
                    entry.holders_in_class += usize::from(work < class_size);
                    entry.repeats += u64::from(feature.repeats);
                }
            }
            index.shared.push(places);
        }
        index.weigh(counted(&counts[..class_size]));
        for (places, weight) in index.shared.iter_mut().zip(&mut index.weights) {
            let entries = places.iter().map(|&place| &index.entries[place as usize]);
            let counted = entries.filter(|entry| entry.kind != FeatureKind::Word);
            *weight = counted.map(|entry| u64::from(entry.weight)).sum();
            places.retain(|&place| {
                let entry = &index.entries[place as usize];
                entry.is_shared && entry.weight > 0
            });
        }
        index
    }

    fn place_of(&mut self, feature: &Feature) -> u32 {
        let place = *self.places.entry(feature.hash).or_insert(self.entries.len() as u32);
        if place as usize == self.entries.len() {
            self.entries.push(Posting { kind: feature.kind, ..Posting::default() });
        }
        place
    }

    fn weigh(&mut self, class_size: usize) {
        let population = self.population;
        let mut from_common = 0.0;
        for entry in &mut self.entries {
            entry.is_shared = entry.works.len() > 1;
            entry.is_common =
                is_most(entry.holders, population) || is_most(entry.holders_in_class, class_size);
            if entry.is_common {
                from_common += entry.plain_weight(population) * entry.holders as f64;
            }
        }
        let share_for_common = (MOST_FROM_COMMON * population as f64 / from_common).min(1.0);
        let all = 0..self.weights.len() as u32;
        for entry in &mut self.entries {
            let share = if entry.is_common { share_for_common } else { 1.0 };
            entry.weight = (entry.plain_weight(population) * share * UNIT_WEIGHT).round() as u32;
            if entry.is_common {
                entry.works =
                    all.clone().filter(|work| entry.works.binary_search(work).is_err()).collect();
            }
        }
    }

    /// One work's score with each work, itself included.
    pub fn scores_of(&self, work: usize) -> Vec<f32> {
        let mut in_code = vec![0i64; self.weights.len()];
        let mut in_words = vec![0i64; self.weights.len()];
        let mut with_all = 0;
        for entry in self.shared[work].iter().map(|&place| &self.entries[place as usize]) {
            let sums = if entry.kind == FeatureKind::Word { &mut in_words } else { &mut in_code };
            let mut step = i64::from(entry.weight);
            if entry.is_common {
                with_all += step;
                step = -step;
            }
            entry.works.iter().for_each(|&other| sums[other as usize] += step);
        }
        let score = |other: usize| {
            let words = (in_words[other] as f64).min(MOST_FROM_WORDS * UNIT_WEIGHT);
            let shared = (in_code[other] + with_all) as f64 + words;
            let lighter = self.weights[work].min(self.weights[other]) as f64;
            (shared / (lighter + DOUBT * UNIT_WEIGHT)) as f32
        };
        (0..self.weights.len()).map(score).collect()
    }

    fn entry(&self, feature: u64) -> Option<&Posting> {
        Some(&self.entries[*self.places.get(&feature)? as usize])
    }

    /// Nothing for what is given, or what most works have.
    pub fn weight_of(&self, feature: u64) -> u32 {
        self.entry(feature).filter(|entry| !entry.is_common).map_or(0, |entry| entry.weight)
    }

    pub fn has_as_rare(&self, feature: u64) -> bool {
        self.entry(feature).is_some_and(|entry| is_rare(entry.holders, self.population))
    }
}

impl Posting {
    /// 1 for a run that only two of many works have.
    fn plain_weight(&self, works: usize) -> f64 {
        let of_kind = match self.kind {
            FeatureKind::Run => 1.0,
            FeatureKind::Unit => 2.0,
            FeatureKind::Statement => 4.0,
            FeatureKind::Word if is_rare(self.holders, works) && !self.is_common => 1.0,
            FeatureKind::Word => 0.0,
        };
        let surprise =
            |holders: usize, works: usize| ((works + 1) as f64 / holders.max(2) as f64).ln();
        let rarity = surprise(self.holders, works) / surprise(2, works.max(ENOUGH_WORKS));
        let rows = self.repeats.max(1) as f64 / self.holders.max(1) as f64;
        of_kind * rarity * (ROWS_OF_A_TABLE / rows).min(1.0)
    }
}
