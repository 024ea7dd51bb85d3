//! C#.

use tree_sitter::Node;

use crate::syntax::code::{Code, Edit, Notation};
use crate::syntax::language::{Binding, DeclarationKind, Prepared, RawSource, Syntax, named};
use crate::syntax::parse::children;
use crate::syntax::scan::{self, Lexicon, Literal};

static NOTATION: Notation = Notation {
    grammar: Some(|| tree_sitter_c_sharp::LANGUAGE.into()),
    lexicon: Lexicon { other_literal: raw_string, ..Lexicon::LIKE_C },
    text_kinds: &["string_content", "string_literal_content", "raw_string_content"],
    call: ("invocation_expression", "function"),
    import_words: &["using"],
};

pub struct Csharp;

impl Syntax for Csharp {
    fn notation(&self) -> &'static Notation {
        &NOTATION
    }

    /// It has a static `Main`, or statements outside any class.
    fn is_program(&self, code: &Code) -> bool {
        let mut members =
            code.tokens().split(|token| token.is(";") || token.is("{") || token.is("}"));
        let has_main = members.any(|member| {
            let head = member.split(|token| token.is("=")).next().unwrap_or_default();
            scan::contains(head, &["static"]) && scan::contains(head, &["Main", "("])
        });
        let is_statement = |node: &Node| {
            let inner = node.named_child(0).filter(|_| node.kind() == "global_statement");
            inner.is_some_and(|inner| inner.kind() != "local_function_statement")
        };
        has_main || code.root().is_some_and(|root| children(root).iter().any(is_statement))
    }

    fn imports(&self, code: &Code) -> Vec<String> {
        let directives = code.nodes().filter(|node| node.kind() == "using_directive");
        directives.filter_map(|node| Some(code.text_of(children(node).pop()?).to_owned())).collect()
    }

    fn bindings_made_by(&self, code: &Code, node: Node) -> Vec<Binding> {
        if node.kind() != "using_directive" {
            return Vec::new();
        }
        match children(node)[..] {
            [namespace] => vec![Binding::all_in(code.text_of(namespace))],
            [alias, name] => vec![Binding::named(code.text_of(alias), code.text_of(name))],
            _ => Vec::new(),
        }
    }

    fn declared_by<'tree>(&self, node: Node<'tree>) -> Option<(DeclarationKind, Node<'tree>)> {
        match node.kind() {
            "method_declaration" | "local_function_statement" => {
                named(DeclarationKind::Function, node)
            }
            "class_declaration"
            | "struct_declaration"
            | "record_declaration"
            | "interface_declaration"
            | "enum_declaration" => named(DeclarationKind::Class, node),
            "variable_declarator" => match node.named_child(1)?.kind() {
                "lambda_expression" | "anonymous_method_expression" => {
                    named(DeclarationKind::Function, node)
                }
                "identifier" | "member_access_expression" => named(DeclarationKind::Alias, node),
                _ => None,
            },
            _ => None,
        }
    }

    fn entry_name(&self) -> Option<&'static str> {
        Some("Main")
    }

    fn uses_neighbours_without_import(&self) -> bool {
        true
    }

    /// A driver has the only entry point, and can only call a function that is in a class.
    fn prepare(&self, code: &Code, raw: &RawSource) -> Prepared {
        let mut edits = Vec::new();
        if raw.is_driven {
            for three in code.tokens().windows(3) {
                if !three[0].is("new") && scan::starts_with(&three[1..], &["Main", "("]) {
                    edits.push(Edit { range: three[1].range(), text: "StudentMain".to_owned() });
                }
            }
            edits.extend(into_a_class(code));
        }
        Prepared { stem: raw.stem.to_owned(), text: code.edited(edits) }
    }
}

/// Makes members of the functions and typed variables outside any class, and drops the statements.
fn into_a_class(code: &Code) -> Vec<Edit> {
    let insert = |at: usize, text: &str| Edit { range: at..at, text: text.to_owned() };
    let top = code.root().map(children).unwrap_or_default();
    let mut edits = Vec::new();
    for outer in top.iter().filter(|node| node.kind() == "global_statement") {
        let Some(inner) = outer.named_child(0) else { continue };
        let text = code.text_of(inner);
        let is_field = inner.kind() == "local_declaration_statement"
            && !text.starts_with("var ")
            && !text.contains('(');
        if is_field || inner.kind() == "local_function_statement" {
            edits.push(insert(outer.start_byte(), "partial class Functions { "));
            edits.push(insert(outer.end_byte(), " }"));
        } else {
            edits.push(Edit { range: outer.byte_range(), text: String::new() });
        }
    }
    // A function that was cut out of a template has lost its imports.
    if !edits.is_empty() && top.iter().all(|node| node.kind() != "using_directive") {
        let usual = "using System; using System.Collections.Generic; using System.Linq; ";
        edits.insert(0, insert(0, usual));
    }
    edits
}

fn raw_string(text: &str) -> Option<Literal> {
    if text.starts_with("\"\"\"") {
        return Some(Literal::raw(text, 3, "\"\"\""));
    }
    text.starts_with("@\"").then(|| Literal::raw(text, 2, "\""))
}
