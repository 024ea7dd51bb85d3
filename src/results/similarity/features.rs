//! The features of a work: its single units, its runs of three, and its statements in any order of
//! their units. They are short, so that moved and added code disturbs few of them.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::syntax::{Shape, Unit, UnitKind};

pub const RUN: usize = 3;

/// A shorter word is seldom anyone's own.
const SHORTEST_WORD: usize = 5;

/// Stand for any name of the author's, and for any literal.
const NAME: u64 = 1;
const LITERAL: u64 = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum FeatureKind {
    #[default]
    Unit,
    Run,
    Statement,
    /// Of a comment, a name or a string. To lack it says nothing, since those are easy to change.
    Word,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Feature {
    pub hash: u64,
    /// How often the work has its like with other literals, as in the rows of a table.
    pub repeats: u16,
    pub kind: FeatureKind,
}

/// The same in every run of one build.
pub fn hash_of(text: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(text)
}

fn combined(kind: FeatureKind, parts: impl IntoIterator<Item = u64>) -> u64 {
    let step =
        |sum: u64, part: u64| (sum.rotate_left(23) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    parts.into_iter().fold(kind as u64 + 7, step)
}

/// A unit as it is compared.
#[derive(Clone, Copy)]
pub struct Coded {
    kind: UnitKind,
    hash: u64,
}

impl Coded {
    pub fn of(unit: &Unit) -> Coded {
        // `a < b` is `b > a`.
        let text = match (unit.kind, unit.text) {
            (UnitKind::Fixed, ">") => "<",
            (UnitKind::Fixed, "elif") => "if",
            (_, text) => text,
        };
        Coded { kind: unit.kind, hash: hash_of(text) }
    }

    pub fn nameless(self) -> u64 {
        if self.kind == UnitKind::Own { NAME } else { self.hash }
    }

    pub fn is_literal(self) -> bool {
        matches!(self.kind, UnitKind::Number | UnitKind::Text)
    }

    fn bare(self) -> u64 {
        if self.is_literal() { LITERAL } else { self.nameless() }
    }

    pub fn feature(self) -> u64 {
        combined(FeatureKind::Unit, [self.hash])
    }
}

/// A name stands for where in the run it first is, so that `a = a` is unlike `a = b`.
pub fn run_feature(run: &[Coded]) -> u64 {
    let part = |unit: &Coded| match unit.kind {
        UnitKind::Own => run.iter().position(|other| other.hash == unit.hash).unwrap_or(0) as u64,
        _ => unit.hash,
    };
    combined(FeatureKind::Run, run.iter().map(part))
}

pub fn word_feature(word: &str) -> u64 {
    combined(FeatureKind::Word, [hash_of(word)])
}

fn unordered(units: &[Coded], part: fn(Coded) -> u64) -> u64 {
    let mut parts = Vec::from_iter(units.iter().copied().map(part));
    parts.sort_unstable();
    combined(FeatureKind::Statement, parts)
}

/// The longer words in its comments, names and strings, in lower case.
pub fn words(shape: &Shape) -> Vec<String> {
    let written =
        shape.units.iter().filter(|unit| matches!(unit.kind, UnitKind::Own | UnitKind::Text));
    let mut texts =
        Vec::from_iter(written.map(|unit| unit.text).chain(shape.remarks.iter().copied()));
    texts.sort_unstable();
    texts.dedup();
    let mut words = Vec::new();
    for text in texts {
        let mut word = String::new();
        let mut was_lower = false;
        for c in text.chars().chain([' ']) {
            if !c.is_alphabetic() || c.is_uppercase() && was_lower {
                words.extend(
                    Some(std::mem::take(&mut word)).filter(|word| word.len() >= SHORTEST_WORD),
                );
            }
            word.extend(c.to_lowercase().filter(|_| c.is_alphabetic()));
            was_lower = c.is_lowercase();
        }
    }
    words
}

/// Each once, sorted by hash.
pub fn of_work(shapes: &[Shape]) -> Vec<Feature> {
    let mut found = FeatureList::default();
    for shape in shapes {
        let units = Vec::from_iter(shape.units.iter().map(Coded::of));
        found.add_units_and_runs(&units);
        let mut rest = &units[..];
        for statement in shape.units.chunk_by(|_, next| !next.begins_statement) {
            let own;
            (own, rest) = rest.split_at(statement.len());
            let form =
                own.iter().any(|unit| unit.is_literal()).then(|| unordered(own, Coded::bare));
            found.count(form);
            found.add(FeatureKind::Statement, unordered(own, Coded::nameless), form);
        }
        words(shape).iter().for_each(|word| found.add(FeatureKind::Word, word_feature(word), None));
    }
    found.features()
}

#[derive(Default)]
struct FeatureList {
    /// Each with its form, which is the same but for its literals, if it has any.
    features: Vec<(FeatureKind, u64, Option<u64>)>,
    forms: HashMap<u64, u16>,
}

impl FeatureList {
    fn add(&mut self, kind: FeatureKind, hash: u64, form: Option<u64>) {
        self.features.push((kind, hash, form));
    }

    fn count(&mut self, form: Option<u64>) {
        if let Some(count) = form.map(|form| self.forms.entry(form).or_default()) {
            *count = count.saturating_add(1);
        }
    }

    fn add_units_and_runs(&mut self, units: &[Coded]) {
        for (at, unit) in units.iter().enumerate() {
            let around = &units[at.saturating_sub(1)..units.len().min(at + 2)];
            let has_literal = around.iter().any(|unit| unit.is_literal());
            let form = has_literal
                .then(|| combined(FeatureKind::Run, around.iter().map(|unit| unit.bare())));
            self.count(form);
            if unit.kind != UnitKind::Own {
                self.add(FeatureKind::Unit, unit.feature(), form.filter(|_| unit.is_literal()));
            }
            if around.len() == RUN {
                self.add(FeatureKind::Run, run_feature(around), form);
            }
        }
    }

    fn features(self) -> Vec<Feature> {
        let feature = |&(kind, hash, form): &(FeatureKind, u64, Option<u64>)| Feature {
            hash,
            repeats: form.map_or(1, |form| self.forms[&form]),
            kind,
        };
        let mut features = Vec::from_iter(self.features.iter().map(feature));
        features.sort_unstable();
        features.dedup_by_key(|feature| feature.hash);
        features.shrink_to_fit();
        features
    }
}
