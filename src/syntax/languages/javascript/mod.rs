//! JavaScript.

mod script;
mod setup;
mod usage;

use tree_sitter::Node;

pub(super) use self::setup::starts_of_setup;
use crate::basics::text;
use crate::syntax::code::{Code, Notation, unquoted};
use crate::syntax::language::{Binding, DeclarationKind, Harness, Syntax, named};
use crate::syntax::parse::{children, descendants_where};
use crate::syntax::scan::{self, Lexicon, Token};

static NOTATION: Notation = Notation {
    grammar: Some(|| tree_sitter_javascript::LANGUAGE.into()),
    lexicon: Lexicon { long_quotes: &["`"], ..Lexicon::LIKE_C },
    text_kinds: &["string_fragment", "regex_pattern"],
    call: ("call_expression", "function"),
    import_words: &["import", "require", "from"],
};

static HARNESS: Harness = Harness {
    extension: "cjs",
    files: &[("judge_harness.cjs", include_str!("../../../toolchain/harness/judge_harness.cjs"))],
    json_driver: "require('./judge_harness.cjs').callWithJson();\n",
};

pub struct Javascript;

impl Syntax for Javascript {
    fn notation(&self) -> &'static Notation {
        &NOTATION
    }

    /// It has a main guard, or reads the input.
    fn is_program(&self, code: &Code) -> bool {
        let tokens = code.tokens();
        scan::contains(tokens, &["require", ".", "main"])
            || scan::contains(tokens, &["meta", ".", "main"])
            || scan::contains(tokens, &["process", ".", "stdin"])
            || tokens.iter().any(Token::is_path_of_stdin)
            || code.calls().iter().any(|call| usage::opens_stdin(call.name, call.first_argument))
            || code.nodes().any(|node| usage::name_for_stdin(code, node).is_some())
    }

    fn imports(&self, code: &Code) -> Vec<String> {
        let statements = code.nodes().filter_map(|node| node.child_by_field_name("source"));
        let mut paths: Vec<&str> = statements.map(|path| unquoted(code.text_of(path))).collect();
        for call in code.calls() {
            if matches!(call.name, "require" | "import") && !call.has_receiver {
                paths.extend(call.first_argument);
            }
        }
        paths.into_iter().map(|path| text::shorten(path, 1000)).collect()
    }

    fn bindings_made_by(&self, code: &Code, node: Node) -> Vec<Binding> {
        let (module, names) = match node.kind() {
            "import_statement" => (unquoted(code.field_text(node, "source")), node.named_child(0)),
            "variable_declarator" => {
                let value = code.field_text(node, "value");
                let required =
                    value.strip_prefix("require(").and_then(|rest| rest.strip_suffix(')'));
                let names = node.child_by_field_name("name");
                // `const { max } = Math` takes names from a built-in object.
                let is_taken_apart = names.is_some_and(|names| names.kind() == "object_pattern")
                    && value.starts_with(char::is_uppercase);
                let Some(module) = required.or(is_taken_apart.then_some(value)) else {
                    return Vec::new();
                };
                (unquoted(module), names)
            }
            _ => return Vec::new(),
        };
        let module = text::shorten(module, 1000);
        let is_one_name = |node: Node| matches!(node.kind(), "import_specifier" | "pair_pattern");
        let binding = |item: Node| {
            let inner = children(item);
            let (name, alias) = (inner.first().unwrap_or(&item), inner.last().unwrap_or(&item));
            match item.kind() {
                "identifier" => Some(Binding::named(code.text_of(item), &module)),
                "import_specifier" | "pair_pattern" | "shorthand_property_identifier_pattern" => {
                    Some(Binding::named(
                        code.text_of(*alias),
                        &format!("{module}.{}", code.text_of(*name)),
                    ))
                }
                _ => None,
            }
        };
        let items =
            names.into_iter().flat_map(|names| descendants_where(names, |node| !is_one_name(node)));
        items.filter_map(binding).collect()
    }

    fn declared_by<'tree>(&self, node: Node<'tree>) -> Option<(DeclarationKind, Node<'tree>)> {
        let (name_field, value_field) = match node.kind() {
            "function_declaration" | "generator_function_declaration" | "method_definition" => {
                return named(DeclarationKind::Function, node);
            }
            "class_declaration" => return named(DeclarationKind::Class, node),
            "import_specifier" | "export_specifier" => {
                let name = node.child_by_field_name("alias").or(node.child_by_field_name("name"));
                return Some((DeclarationKind::Alias, name?));
            }
            "shorthand_property_identifier_pattern" => return Some((DeclarationKind::Alias, node)),
            "pair_pattern" => {
                return Some((DeclarationKind::Alias, node.child_by_field_name("value")?));
            }
            "import_clause" => return Some((DeclarationKind::Alias, *children(node).first()?)),
            "variable_declarator" => ("name", "value"),
            "assignment_expression" => ("left", "right"),
            "pair" => ("key", "value"),
            "field_definition" => ("property", "value"),
            _ => return None,
        };
        let value = node.child_by_field_name(value_field)?;
        let kind = match value.kind() {
            _ if usage::is_function(value) => DeclarationKind::Function,
            "identifier"
            | "member_expression"
            | "call_expression"
            | "assignment_expression"
            | "parenthesized_expression"
            | "ternary_expression" => DeclarationKind::Alias,
            _ => return None,
        };
        let target = node.child_by_field_name(name_field)?;
        let name = target.child_by_field_name("property").unwrap_or(target);
        name.kind().ends_with("identifier").then_some((kind, name))
    }

    fn guess_to_start(&self, code: &Code, _stem: &str, is_driven: bool) -> Option<String> {
        let guess = "its syntax is too new to be parsed, so all of it was run to load the function";
        (is_driven && !code.is_sound()).then(|| guess.to_owned())
    }

    fn harness(&self) -> Option<&'static Harness> {
        Some(&HARNESS)
    }

    fn harness_data(&self, code: &Code, function: &str) -> Option<String> {
        serde_json::to_string(&setup::Setup::of(code, function)).ok()
    }
}
