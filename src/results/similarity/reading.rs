//! The language that a work is read in. Only works in one family of languages are compared.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use crate::files::{is_header, stem_and_extension};
use crate::model::{Source, Work};
use crate::settings::{Language, Languages, Rules};
use crate::syntax::{self, Shape};

pub fn is_text(bytes: &[u8]) -> bool {
    !crate::basics::text::decode(&bytes[..bytes.len().min(2048)]).0.contains('\0')
}

fn language_of<'l>(source: &Source, languages: &'l Languages) -> Option<&'l Language> {
    let extension =
        if is_header(&source.path) { "cpp" } else { stem_and_extension(&source.path).1 };
    languages.of(extension, source.text.as_bytes()).map(|language| &**language)
}

/// For each work, that of its languages which most works have. With none that has a parser, it is plain text.
pub fn main_languages<'l>(works: &[&Work], languages: &'l Languages) -> Vec<Option<&'l Language>> {
    let used_in = |work: &&Work| {
        let known = work.sources.iter().filter_map(|source| language_of(source, languages));
        Vec::from_iter(known)
    };
    let all = Vec::from_iter(works.iter().map(used_in));
    let mut users: HashMap<_, usize> = HashMap::new();
    for used in &all {
        for key in HashSet::<_>::from_iter(used.iter().map(|&language| family(Some(language)))) {
            *users.entry(key).or_default() += 1;
        }
    }
    let most_used = |used: Vec<&'l Language>| {
        let main = used
            .into_iter()
            .min_by_key(|&one| (Reverse(users[&family(Some(one))]), one.rules.is_none()));
        main.filter(|language| language.rules.is_some())
    };
    all.into_iter().map(most_used).collect()
}

/// The same for languages whose works are compared with each other.
pub fn family(language: Option<&Language>) -> Option<u8> {
    let rules = match language?.rules? {
        Rules::Cpp => Rules::C,
        Rules::Typescript => Rules::Javascript,
        rules => rules,
    };
    Some(rules as u8)
}

/// Calls `look` with the shape of each of a work's sources.
pub fn with_shapes<T>(work: &Work, languages: &Languages, look: impl FnOnce(&[Shape]) -> T) -> T {
    let files =
        Vec::from_iter(work.sources.iter().map(|it| (language_of(it, languages), &*it.text)));
    look(&syntax::shapes(&files))
}
