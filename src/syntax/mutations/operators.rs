//! Moves a boundary by one, or puts one operator in the place of another.

use tree_sitter::Node;

use super::mutation::{Mutation, MutationKind};
use crate::settings::Rules;
use crate::syntax::code::Code;
use crate::syntax::parse::{all_children, children};

/// The nodes that have an operator between two operands. The `<` of a generic type is in none.
const INFIX: &[&str] = &[
    "assignment",
    "assignment_expression",
    "assignment_statement",
    "augmented_assignment",
    "augmented_assignment_expression",
    "binary",
    "binary_expression",
    "binary_operator",
    "boolean_operator",
    "comparison_operator",
    "compound_assignment_expr",
    "in_expression",
    "list",
    "operator_assignment",
    "range",
    "range_expression",
    "variable_assignment",
];

/// And those that have it before or after one.
const AFFIX: &[&str] = &[
    "dec_statement",
    "inc_statement",
    "negated_command",
    "not_operator",
    "postfix_expression",
    "postfix_unary_expression",
    "prefix_unary_expression",
    "unary",
    "unary_expression",
    "unary_operator",
    "update_expression",
];

/// An operator, what it becomes, and that in words.
type Swap = (&'static str, &'static str, &'static str);

const BOUNDARIES: &[Swap] = &[
    ("<", "<=", "lt-to-le"),
    ("<=", "<", "le-to-lt"),
    (">", ">=", "gt-to-ge"),
    (">=", ">", "ge-to-gt"),
    ("-lt", "-le", "lt-to-le"),
    ("-le", "-lt", "le-to-lt"),
    ("-gt", "-ge", "gt-to-ge"),
    ("-ge", "-gt", "ge-to-gt"),
];

const DECISIONS: &[Swap] = &[
    ("<", ">", "lt-to-gt"),
    ("<=", ">", "le-to-gt"),
    (">", "<", "gt-to-lt"),
    (">=", "<", "ge-to-lt"),
    ("==", "!=", "eq-to-ne"),
    ("!=", "==", "ne-to-eq"),
    ("===", "!==", "eq-to-ne"),
    ("!==", "===", "ne-to-eq"),
    ("-eq", "-ne", "eq-to-ne"),
    ("-ne", "-eq", "ne-to-eq"),
    ("is", "is not", "is-to-is-not"),
    ("is not", "is", "is-not-to-is"),
    ("not in", "in", "not-in-to-in"),
    ("!in", "in", "not-in-to-in"),
    ("&&", "||", "and-to-or"),
    ("||", "&&", "or-to-and"),
    ("and", "or", "and-to-or"),
    ("or", "and", "or-to-and"),
];

const ARITHMETIC: &[Swap] = &[
    ("+", "-", "plus-to-minus"),
    ("-", "+", "minus-to-plus"),
    ("*", "+", "times-to-plus"),
    ("/", "*", "divide-to-times"),
    ("//", "*", "divide-to-times"),
    ("%", "/", "remainder-to-divide"),
    ("**", "*", "power-to-times"),
    ("&", "|", "bit-and-to-or"),
    ("|", "&", "bit-or-to-and"),
    ("^", "|", "xor-to-or"),
    ("+=", "-=", "plus-to-minus"),
    ("-=", "+=", "minus-to-plus"),
    ("*=", "+=", "times-to-plus"),
    ("/=", "*=", "divide-to-times"),
    ("//=", "*=", "divide-to-times"),
    ("%=", "/=", "remainder-to-divide"),
    ("&=", "|=", "bit-and-to-or"),
    ("|=", "&=", "bit-or-to-and"),
    ("^=", "|=", "xor-to-or"),
];

const SHIFTS: &[Swap] = &[("<<", ">>", "left-to-right"), (">>", "<<", "right-to-left")];

const OF_ONE_OPERAND: &[Swap] = &[
    ("++", "--", "up-to-down"),
    ("--", "++", "down-to-up"),
    ("!", "", "without-not"),
    ("not", "", "without-not"),
    ("-", "", "without-minus"),
];

/// How far into `a + b + c` a string is looked for.
const LONGEST_CHAIN: usize = 16;

fn own_boundaries(rules: Rules) -> &'static [Swap] {
    match rules {
        Rules::Rust => &[("..", "..=", "with-end"), ("..=", "..", "without-end")],
        Rules::Ruby => &[("...", "..", "with-end"), ("..", "...", "without-end")],
        Rules::Kotlin => &[("..<", "..", "with-end"), ("..", " until ", "without-end")],
        _ => &[],
    }
}

fn own_decisions(rules: Rules) -> &'static [Swap] {
    match rules {
        Rules::Python => &[("in", "not in", "in-to-not-in")],
        Rules::Kotlin => &[("in", "!in", "in-to-not-in")],
        _ => &[],
    }
}

pub struct Operators {
    rules: Rules,
    /// Where the last of the shell's `[ … ]` ends. In there `=` compares, and there is no `<=`.
    brackets_end: usize,
    /// Where the last `f<T>(x)` ends that the parser took for two comparisons.
    generic_end: usize,
}

impl Operators {
    pub fn new(rules: Rules) -> Operators {
        Operators { rules, brackets_end: 0, generic_end: 0 }
    }

    /// The faults in a node's own operators. It has to be given the nodes in order.
    pub fn within(&mut self, code: &Code, node: Node) -> Vec<Mutation> {
        if node.kind() == "test_command" && code.text_of(node).starts_with('[') {
            self.brackets_end = node.end_byte();
        }
        if self.rules != Rules::Python && has_angle_brackets(node) {
            self.generic_end = node.end_byte();
        }
        let is_infix = INFIX.contains(&node.kind());
        if !is_infix && !AFFIX.contains(&node.kind()) || node.start_byte() < self.generic_end {
            return Vec::new();
        }
        let parts = all_children(node);
        let mut found = Vec::new();
        for (at, part) in parts.iter().enumerate() {
            if part.is_named() && part.kind() != "test_operator" {
                continue;
            }
            if !is_infix {
                found.extend(of_one_operand(code, *part, parts.get(at + 1)));
            } else if at > 0 && at + 1 < parts.len() {
                found.extend(self.between(code, [parts[at - 1], *part, parts[at + 1]]));
            }
        }
        found
    }

    fn between(&self, code: &Code, [left, operator, right]: [Node; 3]) -> Vec<Mutation> {
        use MutationKind::{Boundary, Operator};
        let mut tables = vec![(Operator, DECISIONS), (Operator, own_decisions(self.rules))];
        let is_in_brackets = operator.start_byte() < self.brackets_end;
        if is_in_brackets {
            tables.push((Operator, &[("=", "!=", "eq-to-ne")]));
        }
        if !is_in_brackets || operator.is_named() {
            tables.extend([(Boundary, BOUNDARIES), (Boundary, own_boundaries(self.rules))]);
        }
        if !is_text(left) && !is_text(right) {
            tables.push((Operator, ARITHMETIC));
            // Otherwise it is as likely to print, to read or to append.
            if code.text_of(right).starts_with(|c: char| c.is_ascii_digit()) {
                tables.push((Operator, SHIFTS));
            }
        }
        tables.into_iter().filter_map(|(kind, table)| swap(code, operator, kind, table)).collect()
    }
}

fn swap(code: &Code, operator: Node, kind: MutationKind, table: &[Swap]) -> Option<Mutation> {
    let (_, new, words) = table.iter().find(|(old, ..)| *old == code.text_of(operator))?;
    Some(Mutation::new(kind, operator.byte_range(), new, (*words).to_owned()))
}

fn of_one_operand(code: &Code, operator: Node, operand: Option<&Node>) -> Option<Mutation> {
    let mut mutation = swap(code, operator, MutationKind::Operator, OF_ONE_OPERAND)?;
    if mutation.text.is_empty() {
        // A `!` with nothing after it says that a value is not null.
        mutation.range.end = operand?.start_byte();
    }
    Some(mutation)
}

/// Whether it reads `a < b > c`, which nobody means as comparisons.
fn has_angle_brackets(node: Node) -> bool {
    let has = |node: Node, mark: &str| {
        node.kind() == "binary_expression" && node.child(1).is_some_and(|it| it.kind() == mark)
    };
    has(node, ">") && node.child(0).is_some_and(|left| has(left, "<"))
        || has(node, "<") && node.child(2).is_some_and(|right| has(right, ">"))
}

/// Arithmetic on strings only fails to build, or crashes at once.
fn is_text(operand: Node) -> bool {
    let inner = |node: &Node<'_>| INFIX.contains(&node.kind()) && node.kind() != "list";
    let mut chain =
        std::iter::successors(Some(operand), |node| node.child(0).filter(|_| inner(node)))
            .take(LONGEST_CHAIN);
    let is_string = |node: &Node| node.kind().contains("string");
    chain.any(|node| is_string(&node) || inner(&node) && children(node).iter().any(is_string))
}
