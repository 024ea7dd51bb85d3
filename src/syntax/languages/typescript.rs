//! TypeScript, which is read like JavaScript but for its grammar.

use tree_sitter::Node;

use super::javascript::Javascript;
use crate::syntax::code::{Code, Notation};
use crate::syntax::language::{Binding, DeclarationKind, Syntax};
use crate::syntax::scan::Lexicon;

static NOTATION: Notation = Notation {
    grammar: Some(|| tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into()),
    lexicon: Lexicon { long_quotes: &["`"], ..Lexicon::LIKE_C },
    text_kinds: &["string_fragment", "regex_pattern"],
    call: ("call_expression", "function"),
    import_words: &["import", "require", "from"],
};

pub struct Typescript;

impl Syntax for Typescript {
    fn notation(&self) -> &'static Notation {
        &NOTATION
    }

    fn is_program(&self, code: &Code) -> bool {
        Javascript.is_program(code)
    }

    fn imports(&self, code: &Code) -> Vec<String> {
        Javascript.imports(code)
    }

    fn bindings_made_by(&self, code: &Code, node: Node) -> Vec<Binding> {
        Javascript.bindings_made_by(code, node)
    }

    fn declared_by<'tree>(&self, node: Node<'tree>) -> Option<(DeclarationKind, Node<'tree>)> {
        Javascript.declared_by(node)
    }
}
