//! A language that is only data in the config. Any word may be code, so answers are generous.

use regex::regex;
use tree_sitter::Node;

use crate::syntax::code::{Code, Notation};
use crate::syntax::language::{Declaration, DeclarationKind, HEADER_LINES, Syntax};
use crate::syntax::scan::{Lexicon, Token, TokenKind};

static NOTATION: Notation = Notation {
    grammar: None,
    // What opens a comment in one language is an operator in another.
    lexicon: Lexicon { line_comments: &[], block_comments: &[], quotes: &[], ..Lexicon::LIKE_C },
    text_kinds: &[],
    call: ("", ""),
    import_words: &[
        "import",
        "require",
        "require_relative",
        "include",
        "mod",
        "load",
        "use",
        "source",
        "require_once",
        "include_once",
    ],
};

/// The usual comments. They are believed only at the start of a line.
const LINE_COMMENTS: &[&str] = &["#", "//", "--", ";", "%"];
const BLOCK_COMMENTS: &[(&str, &str)] = &[
    ("/*", "*/"),
    ("\"\"\"", "\"\"\""),
    ("'''", "'''"),
    ("(*", "*)"),
    ("#|", "|#"),
    ("{-", "-}"),
    ("--[[", "]]"),
    ("=begin", "=end"),
    ("=pod", "=cut"),
];

pub struct Unknown;

impl Syntax for Unknown {
    fn notation(&self) -> &'static Notation {
        &NOTATION
    }

    fn is_program(&self, _code: &Code) -> bool {
        true
    }

    /// Names with marks in them, which are several tokens: a file in quotes, a package, or a module
    /// that a name is taken from, whose file need not begin with a capital.
    fn imports(&self, code: &Code) -> Vec<String> {
        let import = regex!(
            r#"(?m)["']([\w./-]+\.\w{1,4})["']|(?:^#lang|\b(?:library|require|import|open|include))\b[ ("']*(?:qualified )?([\w./-]+)|\b([\w.]+)::\w|\b([A-Z]\w*)\.\w"#
        );
        let mut names = Vec::new();
        for found in import.captures_iter(code.text) {
            for name in found.iter().skip(1).flatten().map(|name| name.as_str()) {
                let (first, rest) = name.split_at_checked(1).unwrap_or(("", name));
                names.extend([name.to_owned(), first.to_lowercase() + rest]);
            }
        }
        names.dedup();
        names
    }

    fn declared_by<'tree>(&self, _node: Node<'tree>) -> Option<(DeclarationKind, Node<'tree>)> {
        None
    }

    /// Every word outside the comments.
    fn declarations(&self, code: &Code) -> Vec<Declaration> {
        let comments = comments(code.text, usize::MAX);
        let is_commented = |word: &Token| {
            let next = comments.partition_point(|comment| comment.end() <= word.start);
            comments.get(next).is_some_and(|comment| comment.start <= word.start)
        };
        let words = code.tokens().iter().filter(|token| token.is_word() && !is_commented(token));
        let kind = DeclarationKind::Alias;
        words.map(|word| Declaration::new(kind, word.text, word.start)).collect()
    }

    fn header<'a>(&self, code: &Code<'a>) -> Vec<Token<'a>> {
        comments(code.text, HEADER_LINES)
    }
}

/// What the comments that open in the first lines say.
pub fn comments(source: &str, most_lines: usize) -> Vec<Token<'_>> {
    let mut found = Vec::new();
    let mut rest = source.strip_prefix("#!").map_or(source, after_line);
    for _ in 0..most_lines {
        if rest.is_empty() {
            break;
        }
        rest = rest.strip_prefix("<?php").unwrap_or(rest).trim_start_matches([' ', '\t']);
        let mut closer = None;
        if let Some((opens, closes)) =
            BLOCK_COMMENTS.iter().find(|(opens, _)| rest.starts_with(opens))
        {
            rest = &rest[opens.len()..];
            closer = Some(*closes);
        } else if let Some(opens) = LINE_COMMENTS.iter().find(|opens| rest.starts_with(*opens)) {
            rest = rest.trim_start_matches(|c| opens.contains(c));
            closer = Some("\n");
        }
        if let Some(closer) = closer {
            let text = &rest[..rest.find(closer).unwrap_or(rest.len())];
            found.push(Token { kind: TokenKind::Text, text, start: source.len() - rest.len() });
            rest = &rest[text.len()..];
        }
        rest = after_line(rest);
    }
    found
}

fn after_line(text: &str) -> &str {
    text.split_once('\n').map_or("", |(_, rest)| rest)
}
