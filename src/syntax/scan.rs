//! Tokens, and a scanner that finds them in one pass. It serves where there is no sound tree, and
//! where comments and strings are plain enough that building one would only cost time.

use std::ops::Range;

/// Past this many, the middle of a file is left out. Such a file is nearly all one table.
const MOST_TOKENS: usize = 2_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A name, a keyword or a number.
    Word,
    /// What a string holds, without its quotes.
    Text,
    /// With its marks.
    Comment,
    /// Punctuation, quotes included.
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    /// Whether it is this word or mark, rather than a string or comment that says the same.
    pub fn is(&self, text: &str) -> bool {
        self.text == text && matches!(self.kind, TokenKind::Word | TokenKind::Mark)
    }

    pub fn is_path_of_stdin(&self) -> bool {
        self.kind == TokenKind::Text && matches!(self.text, "/dev/stdin" | "/dev/fd/0")
    }

    pub fn is_word(&self) -> bool {
        self.kind == TokenKind::Word
    }

    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end()
    }
}

/// A string literal, as the lengths of its three parts.
pub struct Literal {
    pub opening: usize,
    pub content: usize,
    pub closing: usize,
}

impl Literal {
    /// One without escapes. If it is never closed, it takes the rest of the text.
    pub fn raw(text: &str, opening: usize, closer: &str) -> Literal {
        match text[opening..].find(closer) {
            Some(content) => Literal { opening, content, closing: closer.len() },
            None => Literal { opening, content: text.len() - opening, closing: 0 },
        }
    }

    fn escaped(text: &str, quote: &str, spans_lines: bool) -> Literal {
        let (opening, rest) = (quote.len(), &text.as_bytes()[quote.len()..]);
        let mut at = 0;
        while at < rest.len() && (spans_lines || rest[at] != b'\n') {
            if rest[at..].starts_with(quote.as_bytes()) {
                return Literal { opening, content: at, closing: quote.len() };
            }
            at += if rest[at] == b'\\' { 2 } else { 1 };
        }
        Literal { opening, content: at.min(rest.len()), closing: 0 }
    }
}

/// How a language writes comments and strings.
pub struct Lexicon {
    pub line_comments: &'static [&'static str],
    /// What opens and what closes each. One that closes after a line end opens at a line's start.
    pub block_comments: &'static [(&'static str, &'static str)],
    /// Quotes whose strings may span lines.
    pub long_quotes: &'static [&'static str],
    pub quotes: &'static [&'static str],
    /// Reads a literal of any other form at the start of a text, such as a raw string.
    pub other_literal: fn(&str) -> Option<Literal>,
}

impl Lexicon {
    pub const LIKE_C: Lexicon = Lexicon {
        line_comments: &["//"],
        block_comments: &[("/*", "*/")],
        long_quotes: &[],
        quotes: &["\"", "'"],
        other_literal: |_| None,
    };

    pub fn scan<'a>(&self, source: &'a str) -> Vec<Token<'a>> {
        let mut tokens = Vec::new();
        let mut at = 0;
        while let Some(first) = source[at..].chars().next() {
            if first.is_whitespace() || first == '\u{feff}' {
                at += first.len_utf8();
                continue;
            }
            let rest = &source[at..];
            let begins_line = at == 0 || source.as_bytes()[at - 1] == b'\n';
            let mut take = |kind, length: usize| {
                if length > 0 {
                    tokens.push(Token { kind, text: &source[at..at + length], start: at });
                    at += length;
                }
            };
            if let Some(length) = self.comment_length(rest, begins_line) {
                take(TokenKind::Comment, length);
            } else if let Some(literal) = self.literal(rest) {
                take(TokenKind::Mark, literal.opening);
                take(TokenKind::Text, literal.content);
                take(TokenKind::Mark, literal.closing);
            } else if is_in_word(first) {
                take(TokenKind::Word, word_length(rest));
            } else {
                take(TokenKind::Mark, first.len_utf8());
            }
            if tokens.len() > MOST_TOKENS {
                tokens.drain(MOST_TOKENS / 4..MOST_TOKENS / 4 * 3);
            }
        }
        tokens
    }

    fn comment_length(&self, text: &str, begins_line: bool) -> Option<usize> {
        for (opener, closer) in self.block_comments {
            if text.starts_with(opener) && (begins_line || !closer.starts_with('\n')) {
                let comment = Literal::raw(text, opener.len(), closer);
                return Some(comment.opening + comment.content + comment.closing);
            }
        }
        let is_comment = self.line_comments.iter().any(|opener| text.starts_with(opener));
        is_comment.then(|| text.find('\n').unwrap_or(text.len()))
    }

    fn literal(&self, text: &str) -> Option<Literal> {
        if let Some(literal) = (self.other_literal)(text) {
            return Some(literal);
        }
        if let Some(quote) = self.long_quotes.iter().find(|quote| text.starts_with(*quote)) {
            return Some(Literal::escaped(text, quote, true));
        }
        let quote = self.quotes.iter().find(|quote| text.starts_with(*quote))?;
        Some(Literal::escaped(text, quote, false))
    }
}

pub fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

fn word_length(text: &str) -> usize {
    let is_number = text.starts_with(|c: char| c.is_ascii_digit());
    // C++ may write 1'000.
    let separates_digits =
        |at: usize| is_number && text[at + 1..].starts_with(|c: char| c.is_ascii_hexdigit());
    let goes_on = |at: usize, c: char| is_in_word(c) || c == '\'' && separates_digits(at);
    text.char_indices().find(|&(at, c)| !goes_on(at, c)).map_or(text.len(), |(at, _)| at)
}

/// Whether the tokens begin with these words and marks.
pub fn starts_with(tokens: &[Token], wanted: &[&str]) -> bool {
    tokens.len() >= wanted.len() && tokens.iter().zip(wanted).all(|(token, text)| token.is(text))
}

/// Whether these words and marks stand in a row anywhere.
pub fn contains(tokens: &[Token], wanted: &[&str]) -> bool {
    tokens.windows(wanted.len()).any(|window| starts_with(window, wanted))
}

/// For each opening bracket, the index of the token that closes it.
pub fn closing_brackets(tokens: &[Token]) -> Vec<Option<usize>> {
    let mut closing = vec![None; tokens.len()];
    for (opener, closer) in [("(", ")"), ("[", "]"), ("{", "}")] {
        let mut open = Vec::new();
        for (at, token) in tokens.iter().enumerate() {
            if token.is(opener) {
                open.push(at);
            } else if token.is(closer)
                && let Some(start) = open.pop()
            {
                closing[start] = Some(at);
            }
        }
    }
    closing
}
