//! Sorts the tokens of a C or C++ source by what the preprocessor will do with them.

use std::collections::HashMap;
use std::ops::Range;

use crate::syntax::code::Code;
use crate::syntax::scan::{self, Token, TokenKind};

/// Whether the compiler sees a piece of a source, least sure first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// As under `#if 0`.
    Never,
    /// As under `#ifdef TEST`, where the file does not define `TEST`.
    OnRequest,
    Likely,
}

pub struct Include {
    pub path: String,
    pub reach: Reach,
}

#[derive(Default)]
pub struct Preprocessed<'a> {
    /// The tokens outside directives, less those that are never compiled.
    pub tokens: Vec<Token<'a>>,
    /// One for each of `tokens`.
    pub reach: Vec<Reach>,
    pub includes: Vec<Include>,
    /// What follows each `#define`, from the macro's name on.
    pub macros: Vec<Vec<Token<'a>>>,
    /// The parts of the text that are never compiled.
    pub dead: Vec<Range<usize>>,
}

/// The macros so far, each with the first token of its value.
type Defined<'a> = HashMap<&'a str, &'a str>;

/// An `#if` that is open.
struct Conditional {
    /// That of the code around it.
    outer: Reach,
    /// The most that a later branch can have, given the conditions so far.
    rest: Reach,
}

impl<'a> Preprocessed<'a> {
    pub fn of(code: &Code<'a>) -> Preprocessed<'a> {
        let mut result = Preprocessed::default();
        let mut defined = Defined::new();
        let mut open = Vec::new();
        let mut reach = Reach::Likely;
        for line in lines(code) {
            let [hash, name, rest @ ..] = &line[..] else {
                result.add_code(&line, reach);
                continue;
            };
            if !hash.is("#") {
                result.add_code(&line, reach);
                continue;
            }
            match name.text {
                "include" if reach > Reach::Never => {
                    result.includes.extend(path_in(code, rest).map(|path| Include { path, reach }));
                }
                "define" if reach > Reach::Never => {
                    if let [name, value @ ..] = rest {
                        defined.insert(name.text, value.first().map_or("", |value| value.text));
                    }
                    result.macros.push(rest.to_vec());
                }
                _ => reach = reach_after(name.text, rest, &defined, &mut open, reach),
            }
        }
        result
    }

    fn add_code(&mut self, line: &[Token<'a>], reach: Reach) {
        if reach > Reach::Never {
            self.tokens.extend(line);
            self.reach.resize(self.tokens.len(), reach);
        } else if let (Some(first), Some(last)) = (line.first(), line.last()) {
            self.dead.push(first.start..last.end());
        }
    }
}

/// The tokens of each line, where a backslash at the end joins it to the next.
fn lines<'a>(code: &Code<'a>) -> Vec<Vec<Token<'a>>> {
    let mut lines = Vec::new();
    let mut line = Vec::new();
    let mut last: Option<Token> = None;
    for token in code.tokens_and_comments() {
        if last.is_some_and(|last| !last.is("\\") && code.breaks_line(&last, &token)) {
            lines.push(std::mem::take(&mut line));
        }
        if token.kind != TokenKind::Comment && !token.is("\\") {
            line.push(token);
        }
        last = Some(token);
    }
    lines.push(line);
    lines
}

fn path_in(code: &Code, operand: &[Token]) -> Option<String> {
    let [open, first, ..] = operand else { return None };
    if first.kind == TokenKind::Text {
        return Some(first.text.to_owned());
    }
    let close = operand.iter().find(|token| token.is(">")).filter(|_| open.is("<"))?;
    Some(code.text[open.end()..close.start].trim().to_owned())
}

/// The reach of the code below a directive, given that of the code above it.
fn reach_after(
    directive: &str,
    condition: &[Token],
    defined: &Defined,
    open: &mut Vec<Conditional>,
    above: Reach,
) -> Reach {
    match directive {
        "if" | "ifdef" | "ifndef" => open.push(Conditional { outer: above, rest: Reach::Likely }),
        "elif" | "elifdef" | "elifndef" | "else" => {}
        "endif" => return open.pop().map_or(above, |closed| closed.outer),
        _ => return above,
    }
    let Some(conditional) = open.last_mut() else { return above };
    let (if_true, if_false) = branches(directive, condition, defined);
    let reach = conditional.outer.min(conditional.rest).min(if_true);
    conditional.rest = conditional.rest.min(if_false);
    reach
}

/// The reach of the branch that a condition opens, and of those after it.
fn branches(directive: &str, condition: &[Token], defined: &Defined) -> (Reach, Reach) {
    let is_negated = directive.ends_with("ndef") || scan::starts_with(condition, &["!"]);
    let is_plain = |token: &&Token| !["(", ")", "!", "defined"].iter().any(|text| token.is(text));
    let operands: Vec<&str> = condition.iter().filter(is_plain).map(|token| token.text).collect();
    let asks_for_value = !directive.ends_with("def") && !scan::contains(condition, &["defined"]);
    let (if_set, if_unset) = match operands[..] {
        ["0" | "false"] => (Reach::Never, Reach::Likely),
        ["1" | "true"] => (Reach::Likely, Reach::Never),
        [name] if asks_for_value && matches!(defined.get(name), Some(&("0" | "false"))) => {
            (Reach::OnRequest, Reach::Likely)
        }
        [name] if !defined.contains_key(name) && !is_compilers_own(name) => {
            (Reach::OnRequest, Reach::Likely)
        }
        _ => (Reach::Likely, Reach::Likely),
    };
    if is_negated { (if_unset, if_set) } else { (if_set, if_unset) }
}

/// `_DEBUG` and `_WIN32` are only defined by Visual Studio.
fn is_compilers_own(name: &str) -> bool {
    name.starts_with("__") || matches!(name, "_LP64" | "_GNU_SOURCE" | "_REENTRANT")
}
