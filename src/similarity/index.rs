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

struct Entry {
    kind: FeatureKind,
    /// The works that have it, in order; or, if it `is_common`, those that do not.
    works: Vec<u32>,
    holders: usize,
    repeats: u64,
    is_common: bool,
    weight: u32,
}

pub struct Index {
    places: HashMap<u64, u32>,
    entries: Vec<Entry>,
    /// For each work, the places of those of its features that another work has too.
    shared: Vec<Vec<u32>>,
    weights: Vec<u64>,
}

/// Whether so few of all the works have something that it is worth pointing at.
pub fn is_rare(holders: usize, works: usize) -> bool {
    holders <= 3.max(works / 50) && works >= 3 * holders
}

impl Index {
    /// The first `class_size` works are the class's. What is `given` counts for nothing.
    pub fn new(works: Vec<Vec<Feature>>, class_size: usize, given: &HashSet<u64>) -> Index {
        let count = works.len();
        let mut index = Index {
            places: HashMap::new(),
            entries: Vec::new(),
            shared: Vec::new(),
            weights: vec![0; count],
        };
        for (work, features) in (0..).zip(works) {
            let own = features.iter().filter(|feature| !given.contains(&feature.hash));
            let places = own.map(|feature| index.enter(work, feature)).collect();
            index.shared.push(places);
        }
        index.weigh(class_size);
        for (places, weight) in index.shared.iter_mut().zip(&mut index.weights) {
            let entries = places.iter().map(|&place| &index.entries[place as usize]);
            let counted = entries.filter(|entry| entry.kind != FeatureKind::Word);
            *weight = counted.map(|entry| u64::from(entry.weight)).sum();
            places.retain(|&place| {
                let entry = &index.entries[place as usize];
                entry.holders > 1 && entry.weight > 0
            });
        }
        index
    }

    fn enter(&mut self, work: u32, feature: &Feature) -> u32 {
        let place = *self.places.entry(feature.hash).or_insert(self.entries.len() as u32);
        if place as usize == self.entries.len() {
            let kind = feature.kind;
            self.entries.push(Entry {
                kind,
                works: Vec::new(),
                holders: 0,
                repeats: 0,
                is_common: false,
                weight: 0,
            });
        }
        let entry = &mut self.entries[place as usize];
        entry.works.push(work);
        entry.holders += 1;
        entry.repeats += u64::from(feature.repeats);
        place
    }

    fn weigh(&mut self, class_size: usize) {
        let count = self.weights.len();
        let is_most = |holders: usize, of: usize| holders > 3 && 2 * holders > of;
        let mut from_common = 0.0;
        for entry in &mut self.entries {
            let in_class = entry.works.partition_point(|&work| (work as usize) < class_size);
            entry.is_common = is_most(entry.holders, count) || is_most(in_class, class_size);
            from_common += if entry.is_common {
                entry.plain_weight(count) * entry.holders as f64
            } else {
                0.0
            };
        }
        let share_for_common = (MOST_FROM_COMMON * count as f64 / from_common).min(1.0);
        for entry in &mut self.entries {
            let share = if entry.is_common { share_for_common } else { 1.0 };
            entry.weight = (entry.plain_weight(count) * share * UNIT_WEIGHT).round() as u32;
            if entry.is_common {
                entry.works = (0..count as u32)
                    .filter(|work| entry.works.binary_search(work).is_err())
                    .collect();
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

    fn entry(&self, feature: u64) -> Option<&Entry> {
        Some(&self.entries[*self.places.get(&feature)? as usize])
    }

    /// Nothing for what is given, or what most works have.
    pub fn weight_of(&self, feature: u64) -> u32 {
        self.entry(feature).filter(|entry| !entry.is_common).map_or(0, |entry| entry.weight)
    }

    pub fn has_as_rare(&self, feature: u64) -> bool {
        self.entry(feature).is_some_and(|entry| is_rare(entry.holders, self.weights.len()))
    }
}

impl Entry {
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
        let rows = self.repeats as f64 / self.holders as f64;
        of_kind * rarity * (ROWS_OF_A_TABLE / rows).min(1.0)
    }
}
