//! A program as a row of units, without its comments, its layout, its imports or the names that its
//! author chose. Two programs are compared in this form.

use std::collections::HashSet;

use super::code::Code;
use super::language::{DeclarationKind, Syntax};
use super::languages;
use super::scan::{Token, TokenKind, is_in_word};
use crate::settings::{Language, Rules};

/// Words that grammars do not list as keywords, though no author chooses them.
const BUILT_IN: &str = "true false True False None null nil NULL nullptr void bool boolean char int long \
    short float double unsigned string String self this cin cout endl";

/// Words that can come and go without changing what a program does.
const ORNAMENTS: &str = "public private protected static final const let var val mut pub std";

/// Words that begin a line which only says what is used.
const DIRECTIVES: &[&str] = &["import", "package", "using", "use"];

const HEADS: &[&str] = &["if", "for", "while", "foreach"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnitKind {
    /// A keyword, an operator, or a name from a library.
    Fixed,
    /// A name that the author chose.
    Own,
    Number,
    /// What a string holds.
    Text,
}

#[derive(Clone, Copy, Debug)]
pub struct Unit<'s> {
    pub kind: UnitKind,
    pub text: &'s str,
    /// From 1.
    pub line: u32,
    pub begins_statement: bool,
}

#[derive(Default)]
pub struct Shape<'s> {
    pub units: Vec<Unit<'s>>,
    /// Comments and docstrings.
    pub remarks: Vec<&'s str>,
}

impl Shape<'_> {
    /// The `text` that this is the shape of, without its remarks. Every line keeps its number.
    pub fn without_remarks(&self, text: &str) -> String {
        let start_of = |remark: &str| remark.as_ptr().addr().wrapping_sub(text.as_ptr().addr());
        let mut remarks = Vec::from_iter(self.remarks.iter().map(|it| (start_of(it), *it)));
        remarks.sort_unstable();
        let (mut kept, mut at) = (String::new(), 0);
        for (start, remark) in remarks {
            let Some(before) = text.get(at..start) else { continue };
            kept.push_str(before);
            kept.extend(remark.matches('\n'));
            at = start + remark.len();
        }
        kept + &text[at..]
    }
}

/// The shapes of the files of one work. A file without a language that we parse is taken word by word.
pub fn shapes<'s>(files: &[(Option<&Language>, &'s str)]) -> Vec<Shape<'s>> {
    let plain = Language::default();
    let read = |&(language, text): &(Option<&Language>, &'s str)| {
        let syntax = languages::of(language.unwrap_or(&plain));
        (syntax, Code::new(syntax.notation(), text))
    };
    let codes = Vec::from_iter(files.iter().map(read));
    let parsed = codes.iter().filter(|(_, code)| code.notation.grammar.is_some());
    let declared = parsed.flat_map(|(syntax, code)| declared_names(*syntax, code)).collect();
    let mut shapes = Vec::new();
    for ((language, _), (_, code)) in files.iter().zip(&codes) {
        shapes.push(match language.and_then(|language| language.rules) {
            Some(rules) => Reader::new(code, rules, &declared).shape(),
            None => word_by_word(code),
        });
    }
    shapes
}

fn declared_names(syntax: &dyn Syntax, code: &Code) -> impl Iterator<Item = String> {
    let declarations = syntax.declarations(code).into_iter();
    declarations.filter(|one| one.kind != DeclarationKind::Alias).map(|one| one.name)
}

/// Counts lines up to each place that it is asked about, in order.
struct LineCounter<'s> {
    text: &'s str,
    at: usize,
    line: u32,
}

impl LineCounter<'_> {
    fn line_at(&mut self, at: usize) -> u32 {
        self.line +=
            self.text.as_bytes()[self.at..at].iter().filter(|&&byte| byte == b'\n').count() as u32;
        self.at = at;
        self.line
    }
}

fn word_by_word<'s>(code: &Code<'s>) -> Shape<'s> {
    let mut lines = LineCounter { text: code.text, at: 0, line: 1 };
    let unit = |token: &Token<'s>| Unit {
        kind: UnitKind::Fixed,
        text: token.text,
        line: lines.line_at(token.start),
        begins_statement: false,
    };
    let comments = languages::usual_comments(code.text, usize::MAX);
    let is_outside = |token: &&Token| {
        let next = comments.partition_point(|comment| comment.end() <= token.start);
        comments.get(next).is_none_or(|comment| comment.start > token.start)
    };
    Shape {
        units: code.tokens().iter().filter(is_outside).map(unit).collect(),
        remarks: comments.iter().map(|comment| comment.text).collect(),
    }
}

struct Reader<'r, 's> {
    code: &'r Code<'s>,
    grammar: tree_sitter::Language,
    /// A statement can end with its line.
    ends_at_lines: bool,
    declared: &'r HashSet<String>,
    /// Without comments, each with its line.
    tokens: Vec<(Token<'s>, u32)>,
    shape: Shape<'s>,
}

impl<'r, 's> Reader<'r, 's> {
    fn new(code: &'r Code<'s>, rules: Rules, declared: &'r HashSet<String>) -> Reader<'r, 's> {
        let mut lines = LineCounter { text: code.text, at: 0, line: 1 };
        let (mut tokens, mut shape) = (Vec::new(), Shape::default());
        for token in code.tokens_and_comments() {
            let line = lines.line_at(token.start);
            match token.kind {
                TokenKind::Comment => shape.remarks.push(token.text),
                // A tree has `+=` and `2.5` whole, and the scanner in pieces. Either may be the source.
                TokenKind::Mark => tokens.extend(pieces(token).map(|piece| (piece, line))),
                TokenKind::Word | TokenKind::Text => tokens.push((token, line)),
            }
        }
        Reader {
            code,
            grammar: code.notation.grammar.expect("a language with rules has a grammar")(),
            ends_at_lines: !matches!(
                rules,
                Rules::C | Rules::Cpp | Rules::Csharp | Rules::Java | Rules::Rust
            ),
            declared,
            tokens,
            shape,
        }
    }

    fn shape(mut self) -> Shape<'s> {
        let variables = self.variables();
        let mut start = 0;
        for end in self.ends_of_statements() {
            self.add_statement(start..end, &variables);
            start = end;
        }
        self.shape
    }

    fn is_at(&self, at: usize, text: &str) -> bool {
        self.tokens.get(at).is_some_and(|(token, _)| token.is(text))
    }

    /// The words that are used as something other than a function or a type.
    fn variables(&self) -> HashSet<&'s str> {
        let is_variable = |at: &usize| {
            let is_member = *at > 0 && self.is_at(at - 1, ".");
            self.tokens[*at].0.is_word()
                && !is_member
                && ["=", ",", ")"].iter().any(|mark| self.is_at(at + 1, mark))
        };
        (0..self.tokens.len()).filter(is_variable).map(|at| self.tokens[at].0.text).collect()
    }

    /// Braces may come and go, so the head of an `if` or a loop is a statement either way.
    fn ends_of_statements(&self) -> Vec<usize> {
        let mut ends = Vec::new();
        let mut depth = 0usize;
        let mut start = 0;
        let mut is_in_head = false;
        for (at, (token, _)) in self.tokens.iter().enumerate() {
            if token.is("(") || token.is("[") {
                is_in_head |=
                    depth == 0 && at > 0 && HEADS.iter().any(|word| self.is_at(at - 1, word));
                depth += 1;
            } else if token.is(")") || token.is("]") {
                depth = depth.saturating_sub(1);
            }
            let Some((next, _)) = self.tokens.get(at + 1) else { break };
            let ends_head = depth == 0 && std::mem::take(&mut is_in_head) && !self.ends_at_lines;
            let ends_line = depth == 0
                && (self.ends_at_lines || self.is_at(start, "#"))
                && !["\\", ","].iter().any(|mark| token.is(mark))
                && !next.is(".")
                && self.code.breaks_line(token, next);
            let is_closer = [";", "{", "}"].iter().any(|mark| token.is(mark));
            if is_closer || ends_head || ends_line || token.is("else") && !self.ends_at_lines {
                start = at + 1;
                ends.push(start);
            }
        }
        ends.extend((!self.tokens.is_empty()).then_some(self.tokens.len()));
        ends
    }

    fn add_statement(&mut self, range: std::ops::Range<usize>, variables: &HashSet<&str>) {
        let first = self.tokens[range.start].0;
        let is_import =
            DIRECTIVES.iter().chain(self.code.notation.import_words).any(|word| first.is(word))
                && !self.is_at(range.start + 1, "(")
                || first.is("#") && self.is_at(range.start + 1, "include");
        if is_import {
            return;
        }
        let mut units = Vec::from_iter(range.filter_map(|at| self.unit(at, variables)));
        match &mut units[..] {
            [docstring] if docstring.kind == UnitKind::Text && self.ends_at_lines => {
                self.shape.remarks.push(docstring.text);
            }
            [first, ..] => {
                first.begins_statement = true;
                self.shape.units.extend(units);
            }
            [] => {}
        }
    }

    /// None for what is only a matter of style.
    fn unit(&self, at: usize, variables: &HashSet<&str>) -> Option<Unit<'s>> {
        let (token, line) = self.tokens[at];
        let is_among = |words: &str| words.split(' ').any(|word| word == token.text);
        let kind = match token.kind {
            TokenKind::Text => UnitKind::Text,
            TokenKind::Word if token.text.starts_with(|c: char| c.is_ascii_digit()) => {
                UnitKind::Number
            }
            TokenKind::Word if is_among(ORNAMENTS) => return None,
            TokenKind::Word
                if is_among(BUILT_IN)
                    || self.is_keyword(token.text)
                    || self.is_from_a_library(at, variables) =>
            {
                UnitKind::Fixed
            }
            TokenKind::Word => UnitKind::Own,
            _ if token
                .text
                .starts_with(['{', '}', ';', '"', '\'', '`', '\\', ':', '.', ',', ')', ']']) =>
            {
                return None;
            }
            _ => UnitKind::Fixed,
        };
        Some(Unit { kind, text: token.text, line, begins_statement: false })
    }

    fn is_keyword(&self, word: &str) -> bool {
        self.grammar.id_for_node_kind(word, false) != 0
    }

    /// Whether a word is called, or is a type, and the work does not declare it.
    fn is_from_a_library(&self, at: usize, variables: &HashSet<&str>) -> bool {
        let word = self.tokens[at].0.text;
        let is_member = at > 0 && self.is_at(at - 1, ".");
        let is_called =
            self.is_at(at + 1, "(") || self.is_at(at + 1, "!") && self.is_at(at + 2, "(");
        let is_type = !self.ends_at_lines
            && self
                .tokens
                .get(at + 1)
                .is_some_and(|(next, _)| next.is_word() && !self.is_keyword(next.text));
        (is_called || is_type)
            && !self.declared.contains(word)
            && (is_member || !variables.contains(word))
    }
}

/// A token of several marks, or of marks and words, as single marks and whole words.
fn pieces(token: Token<'_>) -> impl Iterator<Item = Token<'_>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = token.text[at..].trim_start();
        let first = rest.chars().next()?;
        let word = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len());
        let (kind, length) =
            if word > 0 { (TokenKind::Word, word) } else { (TokenKind::Mark, first.len_utf8()) };
        let start = token.text.len() - rest.len();
        at = start + length;
        Some(Token { kind, text: &rest[..length], start: token.start + start })
    })
}
