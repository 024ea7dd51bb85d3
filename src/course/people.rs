//! Finds the person whom another system describes, by their SIS id, login, email address or name.

use std::collections::{BTreeMap, BTreeSet};

use crate::basics::text;
use crate::model::{Identity, Person};

/// Each index gives places in the roster.
pub struct People<'r> {
    roster: &'r [Person],
    by_key: Index,
    /// A spreadsheet drops the zeros at the start of a number.
    by_number: Index,
    by_id: Index,
    by_name: Index,
}

type Index = BTreeMap<String, BTreeSet<usize>>;

pub enum Match<'r> {
    ByKey(&'r Person),
    ByName(&'r Person),
    Several(Vec<&'r Person>),
    Nobody,
}

impl<'r> People<'r> {
    pub fn new(roster: &'r [Person]) -> People<'r> {
        let index = |entries: &dyn Fn(&Person) -> Vec<String>| {
            let mut index = Index::new();
            for (at, person) in roster.iter().enumerate() {
                for entry in entries(person).into_iter().filter(|entry| !entry.is_empty()) {
                    index.entry(entry).or_default().insert(at);
                }
            }
            index
        };
        People {
            roster,
            by_key: index(&|person| person.keys.clone()),
            by_number: index(&|person| person.keys.iter().map(|key| as_number(key)).collect()),
            by_id: index(&|person| vec![person.id.to_lowercase()]),
            by_name: index(&|person| spellings(&person.name)),
        }
    }

    /// A name counts only for someone who has nothing else. With `may_be_id`, a key may also be the
    /// gradebook's own number for them.
    pub fn find(&self, identity: &Identity, may_be_id: bool) -> Match<'r> {
        if identity.keys.is_empty() {
            return self.one_of(holders(&self.by_name, spellings(&identity.name)), Match::ByName);
        }
        let keys = || identity.keys.iter().map(|key| key.to_lowercase());
        let mut found = holders(&self.by_key, keys());
        if found.is_empty() {
            found = holders(&self.by_number, keys().map(|key| as_number(&key)));
        }
        if found.is_empty() {
            found = self.by_start_of_address(identity);
            if may_be_id {
                found.extend(holders(&self.by_id, keys()));
            }
        }
        self.one_of(found, Match::ByKey)
    }

    /// A private address may start like somebody else's login, so the name has to agree, and then it
    /// may be any of the namesakes.
    fn by_start_of_address(&self, identity: &Identity) -> BTreeSet<usize> {
        let starts =
            identity.keys.iter().filter_map(|key| Some(key.split_once('@')?.0.to_lowercase()));
        let mut found = holders(&self.by_key, starts);
        found.retain(|&at| may_be_one_name(&identity.name, &self.roster[at].name));
        if !found.is_empty() && identity.keys.len() > 1 {
            found.extend(holders(&self.by_name, spellings(&identity.name)));
        }
        found
    }

    fn one_of(&self, places: BTreeSet<usize>, single: fn(&'r Person) -> Match<'r>) -> Match<'r> {
        let people = Vec::from_iter(places.into_iter().map(|at| &self.roster[at]));
        match people[..] {
            [] => Match::Nobody,
            [only] => single(only),
            _ => Match::Several(people),
        }
    }
}

/// Those who have any of the entries. One that several have is outweighed by one that singles out
/// one of them.
fn holders(index: &Index, entries: impl IntoIterator<Item = String>) -> BTreeSet<usize> {
    let each = Vec::from_iter(entries.into_iter().filter_map(|entry| index.get(&entry)));
    let mut all = BTreeSet::from_iter(each.iter().copied().flatten().copied());
    let with_every = BTreeSet::from_iter(
        all.iter().filter(|at| each.iter().all(|one| one.contains(at))).copied(),
    );
    if !with_every.is_empty() {
        all = with_every;
    }
    all
}

/// Empty unless it is a number.
fn as_number(key: &str) -> String {
    let is_number = key.bytes().all(|byte| byte.is_ascii_digit());
    if is_number { key.trim_start_matches('0').to_owned() } else { String::new() }
}

/// A name's letters in each order that a system may write it in: `adaquill` and `quillada`.
pub fn spellings(name: &str) -> Vec<String> {
    let mut words = Vec::from_iter(name.split([' ', ',']).map(text::squash));
    let mut spellings = Vec::new();
    for _ in 0..words.len() {
        spellings.push(words.concat());
        words.rotate_left(1);
    }
    spellings
}

/// Whether two names have a word in common, or one of them is not known.
pub fn may_be_one_name(one: &str, other: &str) -> bool {
    let (one, other) = (words(one), words(other));
    one.is_empty() || other.is_empty() || one.iter().any(|word| other.contains(word))
}

/// The words of a name in a fixed order, so that "Quill, Ada" is "Ada Quill".
pub fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> =
        name.split([' ', ',']).map(text::squash).filter(|word| !word.is_empty()).collect();
    words.sort();
    words
}
