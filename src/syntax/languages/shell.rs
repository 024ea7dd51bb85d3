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

/// The programs that a script starts by name, each with those of its arguments that are plain text.
pub fn shell_commands(script: &str) -> Vec<Vec<String>> {
    let code = Code::new(&NOTATION, script);
    let of_kind = |kind: &'static str| code.nodes().filter(move |node| node.kind() == kind);
    let functions =
        Vec::from_iter(of_kind("function_definition").map(|it| code.field_text(it, "name")));
    let plain = |text: &str| shlex::split(text).filter(|_| !text.contains(['$', '`']))?.pop();
    let mut commands = Vec::new();
    for node in of_kind("command") {
        let name = plain(code.field_text(node, "name"));
        let Some(name) = name.filter(|name| !name.is_empty() && !functions.contains(&&**name))
        else {
            continue;
        };
        let mut command = vec![name];
        for argument in node.children_by_field_name("argument", &mut node.walk()) {
            command.extend(plain(code.text_of(argument)));
        }
        commands.push(command);
    }
    commands
}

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
