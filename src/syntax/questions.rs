//! The questions that the rest of `judge` asks about a source, in any language.

use std::collections::HashSet;

use tree_sitter::Node;

use super::code::{Code, Edit};
use super::language::{
    DeclarationKind, Harness, InputReader, Prepared, RawSource, Syntax, all_imports,
};
use super::scan::{Token, TokenKind};
use super::signature::Signature;
use super::{header, languages};
use crate::basics::text;
use crate::settings::Language;

/// The words and marks with which code compares, or decides what to do next.
const TESTING: &[&str] = &["if", "elif", "while", "filter", "==", "!=", "<", ">", "<=", ">="];

fn read<'a>(language: &Language, source: &'a str) -> (&'static dyn Syntax, Code<'a>) {
    let syntax = languages::of(language);
    (syntax, Code::new(syntax.notation(), source))
}

/// Whether a source is a program rather than a helper. The config's `entry` decides, if it is set.
pub fn is_program(language: &Language, source: &str) -> bool {
    if let Some(pattern) = &language.entry {
        return pattern.regex().is_match(source);
    }
    let (syntax, code) = read(language, source);
    syntax.is_program(&code)
}

/// Whether a source is in this language rather than the one that it is the fallback of. The
/// config's `signs` decide, if they are set.
pub fn looks_like(language: &Language, source: &str) -> bool {
    if let Some(pattern) = &language.signs {
        return pattern.regex().is_match(source);
    }
    let (syntax, code) = read(language, source);
    syntax.looks_like(&code, &language.id)
}

/// Whether the language's grammar reads a source without an error. None if it has no grammar.
pub fn parses(language: &Language, source: &str) -> Option<bool> {
    let (_, code) = read(language, source);
    code.notation.grammar.map(|_| code.is_sound())
}

/// Whether a source calls any function.
pub fn has_a_call(language: &Language, source: &str) -> bool {
    let (_, code) = read(language, source);
    code.tokens().windows(2).any(|pair| pair[0].is_word() && pair[1].is("("))
}

/// The lines of the opening comments and docstrings, without their marks.
pub fn header_lines(language: &Language, source: &str) -> Vec<String> {
    let (syntax, code) = read(language, source);
    header::lines(&code.notation.lexicon, &syntax.header(&code))
}

/// How a source spells a function that it declares, allowing for another case style.
pub fn spelling_of(language: &Language, function: &str, source: &str) -> Option<String> {
    let (syntax, code) = read(language, source);
    let wanted = text::squash(function);
    let mut candidates = syntax.declarations(&code);
    candidates.retain(|found| {
        found.kind != DeclarationKind::Class && text::squash(&found.name) == wanted
    });
    // A name with a capital may be a constructor.
    let best = candidates.iter().min_by_key(|found| {
        let is_alias = found.kind == DeclarationKind::Alias;
        (found.name != function, is_alias, found.name.starts_with(char::is_uppercase))
    });
    best.map(|found| found.name.clone())
}

/// The names of the functions that a source defines.
pub fn function_names(language: &Language, source: &str) -> Vec<String> {
    let (syntax, code) = read(language, source);
    let functions = syntax
        .declarations(&code)
        .into_iter()
        .filter(|found| found.kind == DeclarationKind::Function);
    functions.map(|function| function.name).collect()
}

/// The functions of a source and the methods of its classes. Only Python's are read.
pub fn signatures(language: &Language, source: &str) -> Vec<Signature> {
    let (syntax, code) = read(language, source);
    syntax.signatures(&code)
}

/// Whether a source imports or includes `name`, such as `os.path` or `bits/stdc++.h`.
pub fn imports(language: &Language, source: &str, name: &str) -> bool {
    let (syntax, code) = read(language, source);
    let is_within = |rest: &str| rest.is_empty() || rest.starts_with(['.', '/', ':']);
    all_imports(syntax, &code).iter().any(|import| import.strip_prefix(name).is_some_and(is_within))
}

/// All that a source imports, as it names them.
pub fn imported(language: &Language, source: &str) -> Vec<String> {
    let (syntax, code) = read(language, source);
    all_imports(syntax, &code)
}

/// Whether a source calls a function of this name, whoever defines it.
pub fn calls(language: &Language, source: &str, name: &str) -> bool {
    let (_, code) = read(language, source);
    code.tokens().windows(2).any(|pair| pair[0].is(name) && pair[1].is("("))
}

/// The source with blanks for its comments, and for strings that stand alone as docstrings do.
pub fn without_remarks(language: &Language, source: &str) -> String {
    let (_, code) = read(language, source);
    let is_a_docstring = |node: &Node| {
        node.kind() == "expression_statement"
            && node.named_child_count() == 1
            && node.named_child(0).is_some_and(|only| only.kind() == "string")
    };
    let mut text = source.as_bytes().to_vec();
    let tokens = code.tokens_and_comments();
    let comments = tokens.iter().filter(|it| it.kind == TokenKind::Comment).map(Token::range);
    for range in comments.chain(code.nodes().filter(is_a_docstring).map(|node| node.byte_range())) {
        text[range].fill(b' ');
    }
    String::from_utf8_lossy(&text).into_owned()
}

/// What each string of a source holds.
pub fn strings<'a>(language: &Language, source: &'a str) -> Vec<&'a str> {
    let (_, code) = read(language, source);
    if code.notation.grammar.is_none() {
        let quoted = regex::regex!(r#""[^"\n]*"|'[^'\n]*'"#).find_iter(source);
        return quoted.map(|string| super::code::unquoted(string.as_str())).collect();
    }
    code.tokens().iter().filter(|it| it.kind == TokenKind::Text).map(|it| it.text).collect()
}

/// The names and keywords of a source, as opposed to its comments and strings.
pub fn words<'a>(language: &Language, source: &'a str) -> Vec<&'a str> {
    let (_, code) = read(language, source);
    code.tokens().iter().filter(|token| token.is_word()).map(|token| token.text).collect()
}

/// The paths of the files whose text the compiler pastes into a source.
pub fn included_sources(language: &Language, source: &str) -> Vec<String> {
    let (syntax, code) = read(language, source);
    syntax.included_files(&code)
}

/// Whether a source can use a class in another file just by naming it.
pub fn uses_neighbours_without_import(language: &Language) -> bool {
    languages::of(language).uses_neighbours_without_import()
}

/// Whether only one of the sources that are built together may have an entry point.
pub fn allows_one_main(language: &Language) -> bool {
    languages::of(language).entry_name().is_some()
}

/// A source with its entry point renamed, so that another source's is the only one.
pub fn without_main(language: &Language, source: &str) -> String {
    let (syntax, code) = read(language, source);
    let Some(name) = syntax.entry_name() else { return source.to_owned() };
    let mains = code.tokens().windows(2).filter(|pair| pair[0].is(name) && pair[1].is("("));
    // Several sources may each have one.
    let unique = format!("{name}_{}", &blake3::hash(source.as_bytes()).to_hex()[..8]);
    code.edited(mains.map(|pair| Edit { range: pair[0].range(), text: unique.clone() }).collect())
}

/// The package that a source declares, and the source as it would be outside any.
pub fn without_package(language: &Language, source: &str) -> Option<(String, String)> {
    let (syntax, code) = read(language, source);
    let (name, statements) = syntax.package(&code)?;
    let removals = statements.into_iter().map(|range| Edit { range, text: String::new() });
    Some((name, code.edited(removals.collect())))
}

/// The classes that define a function, with "" for none.
pub fn classes_with<'a>(language: &Language, source: &'a str, function: &str) -> Vec<&'a str> {
    let (syntax, code) = read(language, source);
    syntax.definitions(&code, function).into_iter().map(|(class, _)| class).collect()
}

/// A source with `stand_in` in place of a function of a class. Its other lines keep their numbers.
pub fn without_function(
    language: &Language,
    source: &str,
    class: &str,
    function: &str,
    stand_in: &str,
) -> String {
    let (syntax, code) = read(language, source);
    let found = syntax.definitions(&code, function).into_iter().filter(|(own, _)| *own == class);
    code.edited(found.map(|(_, range)| Edit { range, text: stand_in.to_owned() }).collect())
}

/// Whether a source has a test of equality that does nothing but say yes.
pub fn equals_everything(language: &Language, source: &str) -> bool {
    const LONGEST_SIGNATURE: usize = 24;
    let (_, code) = read(language, source);
    let texts: Vec<&str> = code.tokens().iter().map(|token| token.text).collect();
    let says_yes = |at: usize| {
        let signature =
            texts[at..].iter().take(LONGEST_SIGNATURE).position(|text| matches!(*text, "{" | ";"));
        let body = signature.map_or(&[][..], |length| &texts[at + length..]);
        matches!(
            body,
            ["{", "return", "true" | "1", ";", ..]
                | ["{", "true", "}", ..]
                | ["{", "return", _, "instanceof", _, ";", ..]
        )
    };
    let returns_true = |at: usize| {
        let signature = texts[at..].iter().take(LONGEST_SIGNATURE).position(|text| *text == ")");
        let mut rest = texts[at + signature.unwrap_or(0)..]
            .iter()
            .take(LONGEST_SIGNATURE)
            .skip_while(|text| **text != ":");
        rest.nth(1) == Some(&"return") && rest.next() == Some(&"True")
    };
    (1..texts.len().saturating_sub(1)).any(|at| match (texts[at - 1], texts[at]) {
        (_, "asymmetricMatch") => true,
        ("def", "__eq__") => returns_true(at),
        ("boolean", "equals") | ("fn", "eq") => says_yes(at),
        ("operator", mark) => {
            mark.starts_with('=') && (mark == "==" || texts[at + 1] == "=") && says_yes(at)
        }
        _ => false,
    })
}

/// A file's text and stem as its toolchain wants them.
pub fn prepare(language: &Language, raw: &RawSource) -> Prepared {
    let source = text::read(raw.bytes);
    let (syntax, code) = read(language, &source);
    syntax.prepare(&code, raw)
}

/// The class to start, where a program is started by its class. `stem` is the file's, as handed in.
pub fn main_class(language: &Language, source: &str, stem: &str) -> Option<String> {
    let (syntax, code) = read(language, source);
    syntax.main_class(&code, stem)
}

/// What has to be guessed in order to start a source, where another reading is possible.
pub fn guess_to_start(
    language: &Language,
    source: &str,
    stem: &str,
    is_driven: bool,
) -> Option<String> {
    let (syntax, code) = read(language, source);
    syntax.guess_to_start(&code, stem, is_driven)
}

pub fn harness(language: &Language) -> Option<&'static Harness> {
    languages::of(language).harness()
}

/// What the harness has to be told in order to load `function` from a source, as JSON.
pub fn harness_data(language: &Language, source: &str, function: &str) -> Option<String> {
    let (syntax, code) = read(language, source);
    syntax.harness_data(&code, function)
}

/// Whether a trace lists the innermost call, and the exception that ended the program, last.
pub fn traces_end_innermost(language: &Language) -> bool {
    languages::of(language).traces_end_innermost()
}

/// The name of the older dialect that a crash shows a source to be written in.
pub fn older_dialect(language: &Language, error_detail: &str) -> Option<&'static str> {
    languages::of(language).older_dialect(&language.id, error_detail)
}

/// The numbers, from 1, of the lines that compare or decide something.
pub fn lines_that_test(language: &Language, source: &str) -> HashSet<usize> {
    let (_, code) = read(language, source);
    let line_ends: Vec<usize> = source.match_indices('\n').map(|(at, _)| at).collect();
    let tests = code.tokens().iter().filter(|token| TESTING.iter().any(|text| token.is(text)));
    tests.map(|token| line_ends.partition_point(|&end| end < token.start) + 1).collect()
}

/// Where a source makes a second buffered reader of standard input.
pub fn second_reader_of_input(language: &Language, source: &str) -> Option<InputReader> {
    let (syntax, code) = read(language, source);
    syntax.second_reader_of_input(&code)
}
