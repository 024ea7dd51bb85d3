//! Puts a number off by one, and turns a truth value round.

use regex::regex;
use tree_sitter::Node;

use super::mutation::{Mutation, MutationKind};
use crate::syntax::code::Code;
use crate::syntax::parse::all_children;

const NUMBERS: &[&str] = &[
    "decimal_floating_point_literal",
    "decimal_integer_literal",
    "float",
    "float_literal",
    "hex_integer_literal",
    "int_literal",
    "integer",
    "integer_literal",
    "number",
    "number_literal",
    "real_literal",
];

/// The faults in the constants right below a node.
pub fn within(code: &Code, parent: Node, is_open: impl Fn(Node) -> bool) -> Vec<Mutation> {
    let mut found = Vec::new();
    let mut follows_a_dot = false;
    for node in all_children(parent) {
        let old = code.text_of(node);
        // The `0` of `pair.0` is a name.
        let new = if follows_a_dot || !is_open(node) {
            Vec::new()
        } else if NUMBERS.contains(&node.kind()) {
            other_numbers(old)
        } else if node.child_count() == 0 && node.kind() != "word" {
            Vec::from_iter(opposite(old).map(str::to_owned))
        } else {
            Vec::new()
        };
        found.extend(new.iter().map(|new| {
            let words = format!("{old}-to-{new}");
            Mutation::new(MutationKind::Constant, node.byte_range(), new, words)
        }));
        follows_a_dot = node.kind() == ".";
    }
    found
}

fn opposite(word: &str) -> Option<&'static str> {
    let pairs = [("true", "false"), ("false", "true"), ("True", "False"), ("False", "True")];
    pairs.into_iter().find(|(own, _)| *own == word).map(|(_, other)| other)
}

/// Each keeps its sign, its fraction and its suffix, and so its type.
fn other_numbers(literal: &str) -> Vec<String> {
    let hexadecimal = regex!(r"^(-?0[xX])([0-9a-fA-F_']+)(.*)$").captures(literal);
    let radix = if hexadecimal.is_some() { 16 } else { 10 };
    // A leading zero before a digit, `b` or `o` is another radix.
    let decimal = || regex!(r"^(-?)(0|[1-9][0-9_']*)($|[^0-9bBoO].*)").captures(literal);
    let Some(parts) = hexadecimal.or_else(decimal) else { return Vec::new() };
    let (_, [start, digits, end]) = parts.extract();
    let Ok(value) = u64::from_str_radix(&digits.replace(['_', '\''], ""), radix) else {
        return Vec::new();
    };
    let values = value.checked_add(1).into_iter().chain((value == 1).then_some(0));
    let written = |value: u64| match radix {
        16 => format!("{start}{value:x}{end}"),
        _ => format!("{start}{value}{end}"),
    };
    values.map(written).collect()
}
