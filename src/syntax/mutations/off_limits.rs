//! The parts of a source in which no fault is planted: text, imports, types and tests.

use std::ops::Range;

use regex::regex;
use tree_sitter::Node;

use crate::settings::Language;
use crate::syntax::code::Code;
use crate::syntax::languages;
use crate::syntax::parse::{all_children, children, descendants, is_comment};

const KINDS: &[&str] = &[
    // Text.
    "heredoc_body",
    "heredoc_redirect",
    "regex",
    // Types, and remarks to the compiler.
    "annotation",
    "attribute_item",
    "attribute_list",
    "decorator",
    "inner_attribute_item",
    "macro_definition",
    "template_argument_list",
    "template_parameter_list",
    "type",
    "type_alias_declaration",
    "type_annotation",
    "type_arguments",
    "type_parameters",
    // The numbers of streams.
    "file_redirect",
    // What the parser could not read may be anything.
    "ERROR",
];

/// How much of a node's start says what it is.
const OPENING: usize = 200;

/// Sorted, and apart from each other.
pub fn ranges(code: &Code, root: Node) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for node in descendants(root) {
        let kind = node.kind();
        if KINDS.contains(&kind) || kind.contains("string") || is_comment(node) {
            found.push(node.byte_range());
        } else if kind.starts_with("preproc_") {
            found.extend(node.child_by_field_name("condition").map(|it| it.byte_range()));
        } else if node != root && (is_import(code, node) || is_test(code, node)) {
            found.push(node.byte_range());
        }
        found.extend(marked_as_tests(code, node).iter().map(Node::byte_range));
    }
    found.sort_by_key(|range| range.start);
    found.dedup_by(|next, earlier| {
        let overlaps = next.start < earlier.end;
        earlier.end = if overlaps { earlier.end.max(next.end) } else { earlier.end };
        overlaps
    });
    found
}

pub fn holds(ranges: &[Range<usize>], node: Node) -> bool {
    let after = ranges.partition_point(|range| range.start <= node.start_byte());
    after > 0 && node.end_byte() <= ranges[after - 1].end
}

fn opening<'a>(code: &Code<'a>, node: Node) -> &'a str {
    let text = code.text_of(node);
    &text[..text.floor_char_boundary(OPENING)]
}

/// Most languages' imports hold nothing to change. These are the ones that are calls.
fn is_import(code: &Code, node: Node) -> bool {
    let pattern = match node.kind() {
        "command" => regex!(r"^(source|\.)\s"),
        "call" | "expression_statement" => regex!(r"^(require|require_relative|import)\b"),
        _ => return false,
    };
    pattern.is_match(opening(code, node))
}

/// A test, an assertion, or the guard that keeps a program from starting when tests load it.
fn is_test(code: &Code, node: Node) -> bool {
    let pattern = match node.kind() {
        "assert_statement" | "static_assert_declaration" => return true,
        "comparison_operator" | "binary" | "binary_expression" => {
            regex!(r"^(__name__|__FILE__|require\.main)\s*==")
        }
        "expression_statement" | "call" | "call_expression" => regex!(
            r#"^((debug_|console\.|Debug\.)?[aA]ssert(_eq|_ne)?!?\s*\(|(RSpec\.)?(describe|it|test)\s*\(?\s*["'`])"#
        ),
        "function_definition" | "function_declaration" | "method" => {
            regex!(r"^(def test_|func Test\w*\(\w+ \*testing\.|TEST(_F|_P|_CASE)?\s*\()")
        }
        "class_definition" | "class" => regex!(r"^class .*(TestCase|Minitest::Test)\b"),
        _ => return is_annotated_as_test(code, node),
    };
    pattern.is_match(opening(code, node)) || is_annotated_as_test(code, node)
}

fn is_annotated_as_test(code: &Code, node: Node) -> bool {
    let is_mark = |child: &Node| {
        matches!(child.kind(), "modifiers" | "attribute_list")
            && regex!(r"[@\[]([\w.]*Test|TestCase|TestMethod|Fact|Theory)\b")
                .is_match(opening(code, *child))
    };
    matches!(node.kind(), "method_declaration" | "function_declaration")
        && children(node).iter().any(is_mark)
}

/// Rust's attributes stand beside their item, and not in it.
fn marked_as_tests<'tree>(code: &Code, parent: Node<'tree>) -> Vec<Node<'tree>> {
    let (mut items, mut is_marked) = (Vec::new(), false);
    for child in all_children(parent).into_iter().filter(|child| !is_comment(*child)) {
        if child.kind() == "attribute_item" {
            let mark = regex!(r"^#\[\s*((\w+::)*test\b|cfg\(\s*(all\(\s*)?test\b)");
            is_marked |= mark.is_match(opening(code, child));
        } else if std::mem::take(&mut is_marked) {
            items.push(child);
        }
    }
    items
}

/// The modules that a source only brings in for its own tests.
pub fn test_modules(language: &Language, source: &str) -> Vec<String> {
    let code = Code::new(languages::of(language).notation(), source);
    let items = code.nodes().flat_map(|node| marked_as_tests(&code, node));
    let in_files = items
        .filter(|item| item.kind() == "mod_item" && item.child_by_field_name("body").is_none());
    in_files.map(|item| code.field_text(item, "name").to_owned()).collect()
}
