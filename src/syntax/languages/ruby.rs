//! Ruby.

use tree_sitter::Node;

use crate::basics::text;
use crate::syntax::code::{Code, Notation};
use crate::syntax::language::{DeclarationKind, Syntax, named};
use crate::syntax::scan::{self, Lexicon};

const IMPORT_WORDS: &[&str] = &["require", "require_relative", "load"];

static NOTATION: Notation = Notation {
    grammar: Some(|| tree_sitter_ruby::LANGUAGE.into()),
    lexicon: Lexicon {
        line_comments: &["#"],
        block_comments: &[("=begin", "\n=end")],
        ..Lexicon::LIKE_C
    },
    text_kinds: &["string_content", "heredoc_content", "uninterpreted"],
    call: ("call", "method"),
    import_words: IMPORT_WORDS,
};

pub struct Ruby;

impl Syntax for Ruby {
    fn notation(&self) -> &'static Notation {
        &NOTATION
    }

    /// It has a main guard, or reads the input.
    fn is_program(&self, code: &Code) -> bool {
        let tokens = code.tokens();
        let has = |word: &&str| scan::contains(tokens, &[word]);
        let has_guard = has(&"__FILE__") && ["$0", "$PROGRAM_NAME"].iter().any(has);
        // `file.gets` reads something else.
        let reads_a_line = tokens.iter().enumerate().any(|(at, token)| {
            let is_own = at > 0 && (tokens[at - 1].is(".") || tokens[at - 1].is("def"));
            !is_own && ["gets", "readline", "readlines"].iter().any(|name| token.is(name))
        });
        has_guard || reads_a_line || ["STDIN", "ARGF", "$stdin", "$<"].iter().any(has)
    }

    fn imports(&self, code: &Code) -> Vec<String> {
        let calls = code.calls().into_iter();
        let imports = calls.filter(|call| IMPORT_WORDS.contains(&call.name) && !call.has_receiver);
        imports.filter_map(|call| Some(text::shorten(call.first_argument?, 1000))).collect()
    }

    fn has_implicit_self(&self) -> bool {
        true
    }

    fn words_before_own_imports(&self) -> &'static [&'static str] {
        &["require_relative", "load"]
    }

    fn declared_by<'tree>(&self, node: Node<'tree>) -> Option<(DeclarationKind, Node<'tree>)> {
        match node.kind() {
            "method" | "singleton_method" => named(DeclarationKind::Function, node),
            "class" | "module" => named(DeclarationKind::Class, node),
            "alias" => named(DeclarationKind::Alias, node),
            "assignment" => {
                let kind = match node.child_by_field_name("right")?.kind() {
                    "lambda" => DeclarationKind::Function,
                    "call" | "identifier" | "constant" => DeclarationKind::Alias,
                    _ => return None,
                };
                Some((kind, node.child_by_field_name("left")?))
            }
            _ => None,
        }
    }

    fn aliases_made_by<'a>(&self, code: &Code<'a>, node: Node) -> Vec<&'a str> {
        if !matches!(code.field_text(node, "method"), "define_method" | "alias_method") {
            return Vec::new();
        }
        let name = node.child_by_field_name("arguments").and_then(|all| all.named_child(0));
        name.iter().map(|name| code.text_of(*name).trim_matches([':', '"', '\''])).collect()
    }
}
