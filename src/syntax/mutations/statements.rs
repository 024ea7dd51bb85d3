//! Drops a simple statement: a call, an assignment or a jump.

use std::collections::HashSet;
use std::ops::Range;

use tree_sitter::Node;

use super::mutation::{Mutation, MutationKind};
use crate::settings::Rules;
use crate::syntax::code::Code;
use crate::syntax::parse::children;

/// These are statements wherever they stand.
const STATEMENTS: &[&str] = &[
    "break_statement",
    "continue_statement",
    "delete_statement",
    "expression_statement",
    "raise_statement",
    "throw_statement",
];

/// The nodes that hold any number of statements.
const BODIES: &[&str] = &[
    "block",
    "block_body",
    "body_statement",
    "compound_statement",
    "constructor_body",
    "do",
    "do_group",
    "else",
    "lambda_literal",
    "program",
    "statement_block",
    "statement_list",
    "then",
];

/// Where the shell has its commands besides.
const SHELL_BODIES: &[&str] = &["case_item", "elif_clause", "else_clause", "if_statement"];

/// What is a statement only by standing in a body.
fn own_statements(rules: Rules) -> &'static [&'static str] {
    match rules {
        Rules::Go => &["assignment_statement", "dec_statement", "inc_statement"],
        Rules::Kotlin => &["assignment", "call_expression", "throw_expression", "unary_expression"],
        Rules::Ruby => &["assignment", "binary", "break", "call", "next", "operator_assignment"],
        Rules::Shell => &["command", "variable_assignment"],
        _ => &[],
    }
}

pub struct Statements<'a> {
    rules: Rules,
    /// Each variable that has been given a value, with the end of its function.
    assigned: HashSet<(Option<usize>, &'a str)>,
}

impl<'a> Statements<'a> {
    pub fn new(rules: Rules) -> Self {
        Statements { rules, assigned: HashSet::new() }
    }

    /// The faults that drop a statement right below a node. It has to be given the nodes in order.
    pub fn within(
        &mut self,
        code: &Code<'a>,
        parent: Node,
        function_end: Option<usize>,
        is_open: impl Fn(Node) -> bool,
    ) -> Vec<Mutation> {
        let is_body = BODIES.contains(&parent.kind())
            || self.rules == Rules::Shell && SHELL_BODIES.contains(&parent.kind());
        let mut found = Vec::new();
        for node in children(parent).into_iter().filter(|node| is_open(*node)) {
            let is_statement = STATEMENTS.contains(&node.kind())
                || is_body && own_statements(self.rules).contains(&node.kind());
            if !is_statement || !is_simple(node) || self.declares(code, node, function_end) {
                continue;
            }
            let (range, filler) = match self.rules {
                Rules::Python => (node.byte_range(), "pass"),
                Rules::Shell => (node.byte_range(), ":"),
                _ if is_body => (with_its_lines(code.text, node.byte_range()), ""),
                _ => (node.byte_range(), "{}"),
            };
            let words = "dropped".to_owned();
            found.push(Mutation::new(MutationKind::Statement, range, filler, words));
        }
        found
    }

    /// Where the first assignment makes a variable, dropping that is a crash that any run shows.
    fn declares(&mut self, code: &Code<'a>, node: Node, function_end: Option<usize>) -> bool {
        let assignment = match self.rules {
            Rules::Python => node.child(0),
            Rules::Ruby => Some(node),
            _ => None,
        };
        let assignment = assignment.filter(|it| it.kind() == "assignment");
        let Some(target) = assignment.and_then(|it| it.child_by_field_name("left")) else {
            return false;
        };
        let is_name = |node: &Node| matches!(node.kind(), "identifier" | "constant");
        let mut names = match target.kind() {
            "pattern_list" | "tuple_pattern" | "left_assignment_list" => children(target),
            _ => vec![target],
        };
        names.retain(is_name);
        names.retain(|name| self.assigned.insert((function_end, code.text_of(*name))));
        !names.is_empty()
    }
}

/// It does something, and holds no other statements, as Rust's `if` and Ruby's `each` do.
fn is_simple(statement: Node) -> bool {
    let parts = children(statement);
    let Some(first) = parts.first() else { return statement.kind() != "expression_statement" };
    let kind = first.kind();
    let is_idle = statement.kind() == "expression_statement"
        && (kind.contains("string") || kind == "ellipsis");
    let is_compound = ["for", "if", "loop", "match", "switch", "while"]
        .iter()
        .any(|word| kind.strip_suffix("_expression") == Some(word));
    let has_block = parts.iter().any(|part| {
        matches!(part.kind(), "annotated_lambda" | "block" | "do_block" | "unsafe_block")
    });
    !is_idle && !is_compound && !has_block
}

/// So that no blank line is left of a statement that had its lines to itself.
fn with_its_lines(text: &str, range: Range<usize>) -> Range<usize> {
    let before = text[..range.start].trim_end_matches([' ', '\t']);
    let after = text[range.end..].trim_start_matches([' ', '\t', '\r']);
    if before.ends_with('\n') && after.starts_with('\n') {
        before.len()..text.len() - after.len() + 1
    } else {
        range
    }
}
