//! What two works have in common that hardly any other has.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use super::features::{Coded, word_feature, words};
use super::index::{Index, is_rare};
use crate::basics::text;
use crate::model::{Work, WrongAnswer};
use crate::syntax::Shape;

const MOST_ODDITIES: usize = 12;
const MOST_WRONG_ANSWERS: usize = 5;

/// Literals before words, and the longer first.
pub fn oddities(a: &[Shape], b: &[Shape], index: &Index) -> Vec<String> {
    let literals = |shapes: &[Shape]| {
        let units =
            shapes.iter().flat_map(|shape| &shape.units).map(|unit| (unit.text, Coded::of(unit)));
        let rare = units.filter(|(text, coded)| {
            text.trim().len() > 1 && coded.is_literal() && index.has_as_rare(coded.feature())
        });
        BTreeSet::from_iter(rare.map(|(text, _)| text.to_owned()))
    };
    let rare_words = |shapes: &[Shape]| {
        BTreeSet::from_iter(
            shapes.iter().flat_map(words).filter(|word| index.has_as_rare(word_feature(word))),
        )
    };
    let longest_first = |both: BTreeSet<String>| {
        let mut both = Vec::from_iter(both);
        both.sort_by_key(|text| Reverse(text.len()));
        both
    };
    let mut found = longest_first(&literals(a) & &literals(b));
    found.truncate(MOST_ODDITIES / 2);
    let mut words = longest_first(&rare_words(a) & &rare_words(b));
    words.retain(|word| !found.iter().any(|literal| literal.to_lowercase().contains(word)));
    found.iter().chain(&words).take(MOST_ODDITIES).map(|one| text::shorten(one, 60)).collect()
}

/// How many of a class gave each wrong answer.
pub struct AnswerCounts<'w> {
    counts: HashMap<&'w WrongAnswer, usize>,
    class_size: usize,
}

impl<'w> AnswerCounts<'w> {
    pub fn new(class: &'w [Work]) -> AnswerCounts<'w> {
        let mut counts = HashMap::new();
        for answer in class.iter().flat_map(|work| &work.wrong_answers) {
            *counts.entry(answer).or_default() += 1;
        }
        AnswerCounts { counts, class_size: class.len() }
    }

    pub fn unusual_in_both(&self, a: &Work, b: &Work) -> Vec<WrongAnswer> {
        let both = a.wrong_answers.iter().filter(|answer| b.wrong_answers.contains(answer));
        let unusual = both.filter(|answer| is_rare(self.counts[answer], self.class_size));
        unusual.take(MOST_WRONG_ANSWERS).cloned().collect()
    }
}
