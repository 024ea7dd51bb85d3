//! Where a source writes the names of files, so that they can be matched to those handed in.

use std::collections::HashSet;
use std::ops::Range;

use super::code::Code;
use super::language::{MisspeltHeader, all_imports};
use super::languages;
use super::scan::{Token, TokenKind};
use crate::settings::Language;

/// A longer string is taken for something other than a path.
const LONGEST_PATH: usize = 1000;

/// The functions and types, in any language, that are given the name of a file to open.
const OPENERS: &[&str] = &[
    "open",
    "fopen",
    "freopen",
    "ifstream",
    "ofstream",
    "fstream",
    "Open",
    "Create",
    "create",
    "File",
    "FileReader",
    "FileWriter",
    "PrintWriter",
    "Path",
    "ReadFile",
    "WriteFile",
    "readFileSync",
    "writeFileSync",
    "read_to_string",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathUse {
    /// It imports a file of the student's own, rather than a library.
    OwnImport,
    /// It is given straight to something that opens a file.
    Opened,
    /// It may be a path, a part of one, or any other text.
    Unknown,
}

/// A string of one line, without its quotes and with its escapes as they were written.
pub struct WrittenPath<'a> {
    pub text: &'a str,
    pub range: Range<usize>,
    pub usage: PathUse,
}

pub fn written_paths<'a>(language: &Language, source: &'a str) -> Vec<WrittenPath<'a>> {
    let syntax = languages::of(language);
    let code = Code::new(syntax.notation(), source);
    let imports: HashSet<String> = all_imports(syntax, &code).into_iter().collect();
    // A tree would cut a string at each backslash.
    let tokens = code.notation.lexicon.scan(source);
    let mut paths = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let text = token.text;
        if token.kind != TokenKind::Text || text.len() > LONGEST_PATH || text.contains('\n') {
            continue;
        }
        let before = &tokens[at.saturating_sub(4)..at];
        let is_own = text.starts_with('.') || has_any(before, syntax.words_before_own_imports());
        let usage = if is_own && imports.contains(text) {
            PathUse::OwnImport
        } else if has_any(before, OPENERS) {
            PathUse::Opened
        } else {
            PathUse::Unknown
        };
        paths.push(WrittenPath { text, range: token.range(), usage });
    }
    paths
}

fn has_any(tokens: &[Token], words: &[&str]) -> bool {
    tokens.iter().any(|token| words.iter().any(|word| token.is(word)))
}

/// The modules that the compiler looks for as files of the same name, as in Rust's `mod`.
pub fn file_modules(language: &Language, source: &str) -> Vec<String> {
    let syntax = languages::of(language);
    syntax.file_modules(&Code::new(syntax.notation(), source))
}

pub fn misspelt_headers(language: &Language, source: &str) -> Vec<MisspeltHeader> {
    let syntax = languages::of(language);
    syntax.misspelt_headers(&Code::new(syntax.notation(), source))
}

/// The imports that only a compiler for Windows or DOS can satisfy.
pub fn windows_only_imports(language: &Language, source: &str) -> Vec<String> {
    let syntax = languages::of(language);
    let mut imports = syntax.imports(&Code::new(syntax.notation(), source));
    imports.retain(|name| syntax.windows_only_imports().contains(&&*name.to_lowercase()));
    imports
}
