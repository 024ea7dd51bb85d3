//! Divides a source into pieces to colour, from what any grammar's tree has in common.

use std::ops::Range;

use serde::Serialize;
use tree_sitter::Node;

use super::code::Code;
use super::language::{DeclarationKind, Syntax};
use super::languages;
use super::parse::{descendants_where, is_comment};
use super::scan::TokenKind;
use crate::settings::Language;

const CONSTANTS: &[&str] =
    &["true", "false", "none", "nil", "null", "nullptr", "null_literal", "boolean_literal"];
const NUMBERS: &[&str] = &["number", "integer", "float", "int_literal", "real_literal"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shade {
    Plain,
    Remark,
    Text,
    Constant,
    Keyword,
    Type,
    /// The name in a declaration.
    Declared,
}

impl Shade {
    /// As the pages' styles know it.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// The whole source, piece by piece.
pub fn highlight<'s>(language: &Language, source: &'s str) -> Vec<(Shade, &'s str)> {
    let syntax = languages::of(language);
    let code = Code::new(syntax.notation(), source);
    let shaded = code.root().map_or_else(|| by_tokens(&code), |root| by_tree(syntax, root));
    let mut pieces = Vec::new();
    let mut end = 0;
    for (shade, range) in shaded {
        if let Some((before, piece)) = source.get(end..range.start).zip(source.get(range.clone())) {
            pieces.extend([(Shade::Plain, before), (shade, piece)]);
            end = range.end;
        }
    }
    pieces.push((Shade::Plain, &source[end..]));
    pieces.retain(|(_, piece)| !piece.is_empty());
    pieces
}

fn by_tree(syntax: &dyn Syntax, root: Node) -> Vec<(Shade, Range<usize>)> {
    let mut shaded = Vec::new();
    for node in descendants_where(root, |node| shade_of(node).is_none()) {
        shaded.extend(shade_of(node).map(|shade| (shade, node.byte_range())));
        let declared = syntax.declared_by(node).filter(|(kind, _)| *kind != DeclarationKind::Alias);
        shaded.extend(declared.map(|(_, name)| (Shade::Declared, name.byte_range())));
    }
    shaded.sort_by_key(|(_, range)| range.start);
    shaded
}

fn shade_of(node: Node) -> Option<Shade> {
    let kind = node.kind();
    let has_any = |words: &[&str]| words.iter().any(|word| kind.contains(word));
    if !node.is_named() {
        let is_word =
            kind.len() > 1 && kind.trim_start_matches('#').chars().all(char::is_alphabetic);
        is_word.then_some(Shade::Keyword)
    } else if is_comment(node) {
        Some(Shade::Remark)
    } else if has_any(&["string", "char_literal", "character_literal", "heredoc_body"]) {
        Some(Shade::Text)
    } else if kind == "type_identifier" || kind.ends_with("_type") && node.child_count() == 0 {
        Some(Shade::Type)
    } else {
        let is_number = has_any(NUMBERS) && node.child_count() == 0;
        (is_number || CONSTANTS.contains(&kind)).then_some(Shade::Constant)
    }
}

fn by_tokens(code: &Code) -> Vec<(Shade, Range<usize>)> {
    let shade = |kind| match kind {
        TokenKind::Comment => Some(Shade::Remark),
        TokenKind::Text => Some(Shade::Text),
        TokenKind::Word | TokenKind::Mark => None,
    };
    let tokens = code.tokens_and_comments();
    tokens.iter().filter_map(|token| Some((shade(token.kind)?, token.range()))).collect()
}
