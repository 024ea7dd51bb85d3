//! The statements and expressions that a check can ask about, by the names that grammars give them.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Construct {
    /// Also `do-while`, `until` and Rust's `loop`.
    While,
    DoWhile,
    /// The statement, and not a comprehension.
    For,
    /// Also a generator expression.
    Comprehension,
    /// Any of the four above.
    Loop,
    /// A function that calls itself, directly or through others.
    Recursion,
    If,
    /// Also `match`, `when` and `case`.
    Switch,
    /// `a ? b : c`, and Python's `b if a else c`.
    Ternary,
    Break,
    Continue,
    Goto,
    Try,
    Lambda,
    Class,
    /// Python's statement.
    Global,
}

impl Construct {
    pub fn of_node(kind: &str) -> Option<Construct> {
        Some(match kind {
            "while_statement" | "while_expression" | "loop_expression" | "while" | "until"
            | "while_modifier" | "until_modifier" => Construct::While,
            "do_statement" | "do_while_statement" => Construct::DoWhile,
            "for_statement"
            | "for_in_statement"
            | "enhanced_for_statement"
            | "for_range_loop"
            | "for_expression"
            | "foreach_statement"
            | "c_style_for_statement"
            | "for" => Construct::For,
            "for_in_clause" => Construct::Comprehension,
            "if_statement" | "if_expression" | "if" | "unless" | "if_modifier"
            | "unless_modifier" => Construct::If,
            "switch_statement"
            | "switch_expression"
            | "match_statement"
            | "match_expression"
            | "when_expression"
            | "expression_switch_statement"
            | "type_switch_statement"
            | "case"
            | "case_item" => Construct::Switch,
            "conditional_expression" | "ternary_expression" | "conditional" => Construct::Ternary,
            "break_statement" | "break_expression" | "break" => Construct::Break,
            "continue_statement" | "continue_expression" | "next" => Construct::Continue,
            "goto_statement" => Construct::Goto,
            "try_statement" | "try_with_resources_statement" | "catch_block" | "rescue" => {
                Construct::Try
            }
            "lambda" | "lambda_expression" | "arrow_function" | "closure_expression"
            | "func_literal" | "lambda_literal" => Construct::Lambda,
            "global_statement" => Construct::Global,
            _ => return None,
        })
    }

    /// For text that has no tree, such as the body of a macro.
    pub fn of_keyword(word: &str) -> Option<Construct> {
        Some(match word {
            "while" => Construct::While,
            "for" => Construct::For,
            "if" => Construct::If,
            "switch" => Construct::Switch,
            "continue" => Construct::Continue,
            "break" => Construct::Break,
            "goto" => Construct::Goto,
            _ => return None,
        })
    }

    pub fn covers(self, other: Construct) -> bool {
        use Construct::{Comprehension, DoWhile, For, Loop, While};
        self == other
            || matches!(
                (self, other),
                (While, DoWhile) | (Loop, While | DoWhile | For | Comprehension)
            )
    }
}

impl fmt::Display for Construct {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Construct::While => "a `while` loop",
            Construct::DoWhile => "a `do-while` loop",
            Construct::For => "a `for` loop",
            Construct::Comprehension => "a comprehension",
            Construct::Loop => "a loop",
            Construct::Recursion => "recursion",
            Construct::If => "`if`",
            Construct::Switch => "a `switch` or its like",
            Construct::Ternary => "a conditional expression",
            Construct::Break => "`break`",
            Construct::Continue => "`continue`",
            Construct::Goto => "`goto`",
            Construct::Try => "`try`",
            Construct::Lambda => "a lambda",
            Construct::Class => "a class",
            Construct::Global => "`global`",
        })
    }
}
