//! Kotlin.

use tree_sitter::Node;

use crate::syntax::code::{Code, Notation};
use crate::syntax::language::{Binding, DeclarationKind, Syntax, named};
use crate::syntax::parse::{ancestors, children};
use crate::syntax::scan::{self, Lexicon, Literal, TokenKind};

static NOTATION: Notation = Notation {
    grammar: Some(|| tree_sitter_kotlin_ng::LANGUAGE.into()),
    lexicon: Lexicon { other_literal: raw_string, ..Lexicon::LIKE_C },
    text_kinds: &["string_content"],
    call: ("call_expression", ""),
    import_words: &["import"],
};

pub struct Kotlin;

impl Syntax for Kotlin {
    fn notation(&self) -> &'static Notation {
        &NOTATION
    }

    fn is_program(&self, code: &Code) -> bool {
        scan::contains(code.tokens(), &["fun", "main", "("])
    }

    fn imports(&self, code: &Code) -> Vec<String> {
        let imports = code.nodes().filter(|node| node.is_named() && node.kind() == "import");
        imports.filter_map(|node| Some(code.text_of(*children(node).first()?).to_owned())).collect()
    }

    fn bindings_made_by(&self, code: &Code, node: Node) -> Vec<Binding> {
        if node.kind() != "import" {
            return Vec::new();
        }
        match children(node)[..] {
            [package] if code.text_of(node).contains('*') => {
                vec![Binding::all_in(code.text_of(package))]
            }
            [name] => vec![Binding::of(code.text_of(name))],
            [name, alias] => vec![Binding::named(code.text_of(alias), code.text_of(name))],
            _ => Vec::new(),
        }
    }

    fn declared_by<'tree>(&self, node: Node<'tree>) -> Option<(DeclarationKind, Node<'tree>)> {
        match node.kind() {
            "function_declaration" => named(DeclarationKind::Function, node),
            "class_declaration" | "object_declaration" => named(DeclarationKind::Class, node),
            _ => None,
        }
    }

    fn uses_neighbours_without_import(&self) -> bool {
        true
    }

    fn main_class(&self, code: &Code, stem: &str) -> Option<String> {
        let header = code.nodes().find(|node| node.kind() == "package_header");
        let package = header.and_then(|header| children(header).pop());
        let package = package
            .map_or(String::new(), |name| format!("{}.", code.text_of(name).replace('`', "")));
        Some(format!(
            "{package}{}",
            holder_of_main(code).unwrap_or_else(|| class_of_file(code, stem))
        ))
    }
}

/// The class or object that has `main`, unless there is one outside any.
fn holder_of_main(code: &Code) -> Option<String> {
    let is_main = |node: &Node| {
        node.kind() == "function_declaration" && code.field_text(*node, "name") == "main"
    };
    let main = code.nodes().filter(is_main).min_by_key(|main| main.start_position().column)?;
    let holder = ancestors(code.root()?, main)
        .find(|node| matches!(node.kind(), "class_declaration" | "object_declaration"))?;
    Some(code.field_text(holder, "name").to_owned())
}

/// The class that the compiler puts a file's own functions in.
fn class_of_file(code: &Code, stem: &str) -> String {
    let mut annotations = code
        .tokens()
        .windows(6)
        .filter(|six| scan::starts_with(six, &["file", ":", "JvmName", "("]));
    if let Some(name) =
        annotations.next().and_then(|six| six.iter().find(|token| token.kind == TokenKind::Text))
    {
        return name.text.to_owned();
    }
    let mut class: String =
        stem.chars().map(|c| if c.is_alphanumeric() { c } else { '_' }).collect();
    if class.starts_with(char::is_numeric) {
        class.insert(0, '_');
    }
    if let Some(first) = class.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    class + "Kt"
}

fn raw_string(text: &str) -> Option<Literal> {
    text.starts_with("\"\"\"").then(|| Literal::raw(text, 3, "\"\"\""))
}
