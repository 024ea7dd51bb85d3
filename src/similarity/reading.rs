//! The language that a work is read in. Only works in one family of languages are compared.

use crate::model::{Source, Work};
use crate::settings::{Language, Languages, Rules};
use crate::sources::{is_header, stem_and_extension};
use crate::syntax::{self, Shape, notebook};

pub fn is_text(bytes: &[u8]) -> bool {
    !crate::text::decode(&bytes[..bytes.len().min(2048)]).contains('\0')
}

fn language_of<'l>(source: &Source, languages: &'l Languages) -> Option<&'l Language> {
    let extension =
        if is_header(&source.path) { "cpp" } else { stem_and_extension(&source.path).1 };
    languages.of(extension, source.text.as_bytes()).map(|language| &**language)
}

/// That of the first source which we can parse. With none, the work is plain text.
pub fn main_language<'l>(work: &Work, languages: &'l Languages) -> Option<&'l Language> {
    let known = work.sources.iter().filter_map(|source| language_of(source, languages));
    known.into_iter().find(|language| language.rules.is_some())
}

pub fn family(language: Option<&Language>) -> Option<Rules> {
    match language?.rules? {
        Rules::Cpp => Some(Rules::C),
        Rules::Typescript => Some(Rules::Javascript),
        rules => Some(rules),
    }
}

/// Calls `look` with the shape of each of a work's sources.
pub fn with_shapes<T>(work: &Work, languages: &Languages, look: impl FnOnce(&[Shape]) -> T) -> T {
    let own_text =
        |source: &Source| notebook::is_one(&source.path).then(|| notebook::own_lines(&source.text));
    let own_texts = Vec::from_iter(work.sources.iter().map(own_text));
    let mut files = Vec::new();
    for (source, own) in work.sources.iter().zip(&own_texts) {
        files.push((language_of(source, languages), own.as_deref().unwrap_or(&source.text)));
    }
    look(&syntax::shapes(&files))
}
