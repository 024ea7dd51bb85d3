//! Rust.

use tree_sitter::Node;

use crate::syntax::code::{Code, Edit, Notation};
use crate::syntax::language::{Binding, DeclarationKind, Prepared, RawSource, Syntax, named};
use crate::syntax::parse::children;
use crate::syntax::scan::{self, Lexicon, Literal, TokenKind};

static NOTATION: Notation = Notation {
    grammar: Some(|| tree_sitter_rust::LANGUAGE.into()),
    lexicon: Lexicon {
        long_quotes: &["\""],
        quotes: &[],
        other_literal: raw_string_or_character,
        ..Lexicon::LIKE_C
    },
    text_kinds: &["string_content"],
    call: ("call_expression", "function"),
    import_words: &["mod", "use"],
};

pub struct Rust;

impl Syntax for Rust {
    fn notation(&self) -> &'static Notation {
        &NOTATION
    }

    fn is_program(&self, code: &Code) -> bool {
        let Some(root) = code.root().filter(|_| code.is_sound()) else {
            return scan::contains(code.tokens(), &["fn", "main", "("]);
        };
        children(root).into_iter().any(|item| match item.kind() {
            "function_item" => code.field_text(item, "name") == "main",
            "macro_definition" | "macro_invocation" => {
                scan::contains(&NOTATION.lexicon.scan(code.text_of(item)), &["fn", "main", "("])
            }
            _ => false,
        })
    }

    fn imports(&self, code: &Code) -> Vec<String> {
        let mut imports = Vec::new();
        for node in code.nodes() {
            match node.kind() {
                "mod_item" if node.child_by_field_name("body").is_none() => {
                    imports.push(code.field_text(node, "name").to_owned());
                }
                "use_declaration" => imports.push(code.field_text(node, "argument").to_owned()),
                _ => {}
            }
        }
        // `#[path = "a.rs"]` and `include!("a.rs")`.
        for window in code.tokens().windows(5) {
            let names_file = scan::starts_with(window, &["[", "path", "="])
                || scan::starts_with(window, &["include", "!", "("]);
            if names_file && window[4].kind == TokenKind::Text {
                imports.push(window[4].text.to_owned());
            }
        }
        imports
    }

    fn words_before_own_imports(&self) -> &'static [&'static str] {
        &["path", "include"]
    }

    fn file_modules(&self, code: &Code) -> Vec<String> {
        // Where a path is given, a module's name says nothing of its file's.
        if scan::contains(code.tokens(), &["[", "path", "="]) {
            return Vec::new();
        }
        let items = code.tokens().windows(3).filter(|item| item[0].is("mod") && item[2].is(";"));
        items.map(|item| item[1].text.to_owned()).collect()
    }

    fn bindings_made_by(&self, code: &Code, node: Node) -> Vec<Binding> {
        let mut bindings = Vec::new();
        let tree =
            node.child_by_field_name("argument").filter(|_| node.kind() == "use_declaration");
        let mut pending = Vec::from_iter(tree.map(|tree| (String::new(), tree)));
        while let Some((prefix, item)) = pending.pop() {
            let within =
                |path: &str| crate::basics::text::shorten(&format!("{prefix}{path}"), 1000);
            match item.kind() {
                "scoped_use_list" => {
                    let prefix = within(code.field_text(item, "path")) + "::";
                    pending.extend(item.child_by_field_name("list").map(|list| (prefix, list)));
                }
                "use_list" => {
                    pending.extend(children(item).into_iter().map(|one| (prefix.clone(), one)))
                }
                "use_as_clause" => bindings.push(Binding::named(
                    code.field_text(item, "alias"),
                    &within(code.field_text(item, "path")),
                )),
                "use_wildcard" => {
                    bindings.push(Binding::all_in(within(code.text_of(item)).trim_end_matches('*')))
                }
                "self" => bindings.push(Binding::of(prefix.trim_end_matches(':'))),
                _ => bindings.push(Binding::of(&within(code.text_of(item)))),
            }
        }
        bindings
    }

    fn declared_by<'tree>(&self, node: Node<'tree>) -> Option<(DeclarationKind, Node<'tree>)> {
        match node.kind() {
            "function_item" => named(DeclarationKind::Function, node),
            "struct_item" | "enum_item" | "trait_item" => named(DeclarationKind::Class, node),
            "const_item" | "static_item" => {
                let is_function = node.child_by_field_name("type")?.kind() == "function_type";
                named(DeclarationKind::Alias, node).filter(|_| is_function)
            }
            _ => None,
        }
    }

    fn aliases_made_by<'a>(&self, code: &Code<'a>, node: Node) -> Vec<&'a str> {
        if !matches!(node.kind(), "use_declaration" | "use_list") {
            return Vec::new();
        }
        let last_name = |item: Node| match item.kind() {
            "identifier" => Some(code.text_of(item)),
            "scoped_identifier" => Some(code.field_text(item, "name")),
            "use_as_clause" => Some(code.field_text(item, "alias")),
            _ => None,
        };
        children(node).into_iter().filter_map(last_name).collect()
    }

    /// A driver takes the student's file with `include!`, which refuses inner attributes and inner
    /// comments at the top of it.
    fn prepare(&self, code: &Code, raw: &RawSource) -> Prepared {
        let edits = if raw.is_driven { inner_items_removed(code) } else { Vec::new() };
        Prepared { stem: raw.stem.to_owned(), text: code.edited(edits) }
    }
}

fn inner_items_removed(code: &Code) -> Vec<Edit> {
    let tokens = code.tokens_and_comments();
    let closing = scan::closing_brackets(&tokens);
    let mut edits = Vec::new();
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        if scan::starts_with(&tokens[at..], &["#", "!", "["])
            && let Some(close) = closing[at + 2]
        {
            edits.push(Edit { range: token.start..tokens[close].end(), text: String::new() });
            at = close;
        } else if token.kind != TokenKind::Comment {
            break;
        } else if token.text.starts_with("//!") || token.text.starts_with("/*!") {
            edits.push(Edit { range: token.range(), text: String::new() });
        }
        at += 1;
    }
    edits
}

/// An apostrophe that opens no character is a lifetime's.
fn raw_string_or_character(text: &str) -> Option<Literal> {
    if let Some(rest) = text.strip_prefix('\'') {
        let first = rest.chars().next()?;
        let content = if first == '\\' { 2 } else { first.len_utf8() };
        let is_closed = rest.get(content..)?.starts_with('\'');
        return is_closed.then_some(Literal { opening: 1, content, closing: 1 });
    }
    let after_prefix = text.strip_prefix("br").or(text.strip_prefix('r'))?;
    let after_hashes = after_prefix.trim_start_matches('#');
    let closer = format!("\"{}", "#".repeat(after_prefix.len() - after_hashes.len()));
    let opening = text.len() - after_hashes.strip_prefix('"')?.len();
    Some(Literal::raw(text, opening, &closer))
}
