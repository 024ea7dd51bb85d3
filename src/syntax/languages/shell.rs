//! Bash and POSIX shell scripts.

use tree_sitter::Node;

use crate::syntax::code::{Code, Notation, unquoted};
use crate::syntax::language::{DeclarationKind, Syntax, named};
use crate::syntax::scan::Lexicon;

static NOTATION: Notation = Notation {
    grammar: Some(|| tree_sitter_bash::LANGUAGE.into()),
    lexicon: Lexicon { line_comments: &["#"], block_comments: &[], ..Lexicon::LIKE_C },
    // A bare word may be a file's name, as a string may.
    text_kinds: &["string_content", "raw_string", "heredoc_body", "word"],
    call: ("command", "name"),
    import_words: &["source"],
};

pub struct Shell;

impl Syntax for Shell {
    fn notation(&self) -> &'static Notation {
        &NOTATION
    }

    /// It does more than define functions and variables.
    fn is_program(&self, code: &Code) -> bool {
        let is_definition =
            |node: &Node| matches!(node.kind(), "function_definition" | "variable_assignment");
        code.root()
            .is_none_or(|root| !crate::syntax::parse::children(root).iter().all(is_definition))
    }

    fn imports(&self, code: &Code) -> Vec<String> {
        let is_import = |node: &Node| {
            node.kind() == "command" && matches!(code.field_text(*node, "name"), "source" | ".")
        };
        code.nodes()
            .filter(is_import)
            .map(|node| unquoted(code.field_text(node, "argument")).to_owned())
            .collect()
    }

    fn declared_by<'tree>(&self, node: Node<'tree>) -> Option<(DeclarationKind, Node<'tree>)> {
        named(DeclarationKind::Function, node).filter(|_| node.kind() == "function_definition")
    }
}
