//! C++. It differs from C only in its grammar and its raw strings.

use super::c::CFamily;
use crate::syntax::code::Notation;
use crate::syntax::scan::{Lexicon, Literal};

pub static CPP: CFamily = CFamily {
    notation: &Notation {
        grammar: Some(|| tree_sitter_cpp::LANGUAGE.into()),
        lexicon: Lexicon { other_literal: raw_string, ..Lexicon::LIKE_C },
        text_kinds: &[],
        call: ("call_expression", "function"),
        import_words: &[],
    },
};

/// `R"end(text)end"`, where `end` has at most 16 characters.
fn raw_string(text: &str) -> Option<Literal> {
    let prefixes = ["R\"", "LR\"", "uR\"", "UR\"", "u8R\""];
    let rest = prefixes.iter().find_map(|prefix| text.strip_prefix(prefix))?;
    let length = rest.bytes().take(17).position(|byte| byte == b'(')?;
    let opening = text.len() - rest.len() + length + 1;
    Some(Literal::raw(text, opening, &format!("){}\"", &rest[..length])))
}
