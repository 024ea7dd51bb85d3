//! Go.

use tree_sitter::Node;

use crate::syntax::code::{Code, Notation, unquoted};
use crate::syntax::language::{DeclarationKind, Syntax, named};
use crate::syntax::scan::{self, Lexicon, Literal};

static NOTATION: Notation = Notation {
    grammar: Some(|| tree_sitter_go::LANGUAGE.into()),
    lexicon: Lexicon { other_literal: raw_string, ..Lexicon::LIKE_C },
    text_kinds: &[],
    call: ("call_expression", "function"),
    import_words: &["import"],
};

pub struct Go;

impl Syntax for Go {
    fn notation(&self) -> &'static Notation {
        &NOTATION
    }

    fn is_program(&self, code: &Code) -> bool {
        scan::contains(code.tokens(), &["func", "main", "("])
    }

    fn imports(&self, code: &Code) -> Vec<String> {
        let imports = code.nodes().filter(|node| node.kind() == "import_spec");
        imports.map(|import| unquoted(code.field_text(import, "path")).to_owned()).collect()
    }

    fn declared_by<'tree>(&self, node: Node<'tree>) -> Option<(DeclarationKind, Node<'tree>)> {
        match node.kind() {
            "function_declaration" | "method_declaration" => named(DeclarationKind::Function, node),
            "type_spec" => named(DeclarationKind::Class, node),
            "var_spec" => match node.child_by_field_name("value")?.named_child(0)?.kind() {
                "func_literal" => named(DeclarationKind::Function, node),
                "identifier" | "selector_expression" | "call_expression" => {
                    named(DeclarationKind::Alias, node)
                }
                _ => None,
            },
            _ => None,
        }
    }
}

fn raw_string(text: &str) -> Option<Literal> {
    text.starts_with('`').then(|| Literal::raw(text, 1, "`"))
}
