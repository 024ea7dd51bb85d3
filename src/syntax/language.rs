//! The trait that each language's module implements. Most methods have a default, so a module
//! holds only what is particular to its language.

use std::ops::Range;

use tree_sitter::Node;

use super::code::{Code, Notation};
use super::scan::{Token, TokenKind, closing_brackets};
use super::signature::Signature;
use crate::basics::text;

/// Keeps the names of nested nodes from adding up to more than their source.
const LONGEST_NAME: usize = 255;

/// How far down a header may lie.
pub const HEADER_LINES: usize = 200;

/// The words before a function's name, in the languages that have one.
const DEFINING_WORDS: &[&str] = &["def", "fn", "func", "function"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclarationKind {
    Function,
    Class,
    /// A name for something made elsewhere, which may be a function: an import or an assignment.
    Alias,
}

#[derive(Debug)]
pub struct Declaration {
    pub kind: DeclarationKind,
    pub name: String,
    /// Where in the source it begins.
    pub start: usize,
}

impl Declaration {
    pub fn new(kind: DeclarationKind, name: &str, start: usize) -> Declaration {
        Declaration { kind, name: text::shorten(name, LONGEST_NAME), start }
    }
}

/// A name that an import brings in.
pub struct Binding {
    /// None where all the names within the target are brought in.
    pub name: Option<String>,
    pub target: String,
}

impl Binding {
    pub fn named(name: &str, target: &str) -> Binding {
        Binding {
            name: Some(text::shorten(name, LONGEST_NAME)),
            target: text::shorten(target, LONGEST_NAME),
        }
    }

    /// Under the last part of the target's name.
    pub fn of(target: &str) -> Binding {
        Binding::named(target.rsplit(['.', ':', '/']).next().unwrap_or(target), target)
    }

    pub fn all_in(target: &str) -> Binding {
        Binding { name: None, target: text::shorten(target, LONGEST_NAME) }
    }
}

/// Where a source makes an object that reads standard input.
pub struct InputReader {
    pub class: &'static str,
    /// From 1.
    pub line: usize,
}

/// A source as it was handed in, before it is made ready to build.
pub struct RawSource<'a> {
    /// The file's name without its extension.
    pub stem: &'a str,
    /// The file before it was decoded.
    pub bytes: &'a [u8],
    /// Whether it is the student's file that a driver is going to call.
    pub is_driven: bool,
    /// What that driver calls. Empty if it does not say.
    pub function: &'a str,
}

/// A source as its toolchain wants it.
pub struct Prepared {
    pub stem: String,
    pub text: String,
}

/// A standard header under a name that only a Mac or Windows finds.
pub struct MisspeltHeader {
    pub range: Range<usize>,
    pub proper: String,
}

/// The module through which drivers load a student's function.
pub struct Harness {
    /// That of the harness and of the driver.
    pub extension: &'static str,
    /// The name and the text of each of its files.
    pub files: &'static [(&'static str, &'static str)],
    /// A driver that calls the function with arguments in JSON.
    pub json_driver: &'static str,
}

pub trait Syntax {
    fn notation(&self) -> &'static Notation;

    /// Whether the source is a program, rather than a helper of one.
    fn is_program(&self, code: &Code) -> bool;

    /// The modules and files that the source imports, as it writes them.
    fn imports(&self, code: &Code) -> Vec<String>;

    /// The names that a node brings in, if it is an import.
    fn bindings_made_by(&self, _code: &Code, _node: Node) -> Vec<Binding> {
        Vec::new()
    }

    /// Whether a method can be called by its name alone, from within its class.
    fn has_implicit_self(&self) -> bool {
        self.uses_neighbours_without_import()
    }

    /// The text with blanks for what is never compiled.
    fn live_text(&self, code: &Code) -> String {
        code.text.to_owned()
    }

    /// What a node declares, and the node of its name.
    fn declared_by<'tree>(&self, node: Node<'tree>) -> Option<(DeclarationKind, Node<'tree>)>;

    /// The aliases that a node makes besides, such as the names in an import.
    fn aliases_made_by<'a>(&self, _code: &Code<'a>, _node: Node) -> Vec<&'a str> {
        Vec::new()
    }

    /// The functions and classes, and the aliases outside functions, in the order of the text.
    fn declarations(&self, code: &Code) -> Vec<Declaration> {
        declarations_in(self, code)
    }

    /// The comments that may hold a header. Students also put one inside the class, or in `main`.
    fn header<'a>(&self, code: &Code<'a>) -> Vec<Token<'a>> {
        let end: usize = code.text.split_inclusive('\n').take(HEADER_LINES).map(str::len).sum();
        let mut tokens = code.tokens_and_comments();
        tokens.retain(|token| {
            token.kind == TokenKind::Comment && token.start < end && !code.trails_code(token)
        });
        tokens
    }

    fn signatures(&self, _code: &Code) -> Vec<Signature> {
        Vec::new()
    }

    /// The files whose text the compiler pastes into this one, and so must not be given again.
    fn included_files(&self, _code: &Code) -> Vec<String> {
        Vec::new()
    }

    /// The words that make an import one of the student's own files. A leading dot always does.
    fn words_before_own_imports(&self) -> &'static [&'static str] {
        &[]
    }

    /// The modules that the compiler looks for as files of the same name.
    fn file_modules(&self, _code: &Code) -> Vec<String> {
        Vec::new()
    }

    fn misspelt_headers(&self, _code: &Code) -> Vec<MisspeltHeader> {
        Vec::new()
    }

    /// In lower case, what can only be imported on Windows.
    fn windows_only_imports(&self) -> &'static [&'static str] {
        &[]
    }

    /// The function that starts a program, where only one of its sources may have it.
    fn entry_name(&self) -> Option<&'static str> {
        (!self.uses_neighbours_without_import()).then_some("main")
    }

    /// Whether a source can use a class in another file just by naming it.
    fn uses_neighbours_without_import(&self) -> bool {
        false
    }

    /// Mends what would keep a right source from building or running. Lines keep their numbers.
    fn prepare(&self, code: &Code, raw: &RawSource) -> Prepared {
        Prepared { stem: raw.stem.to_owned(), text: code.text.to_owned() }
    }

    /// The package that the source declares, and the statements that declare it or import from it.
    fn package(&self, _code: &Code) -> Option<(String, Vec<Range<usize>>)> {
        None
    }

    /// The text of each function with this name, with its comment and decorators, and the class that it is in.
    fn definitions<'a>(&self, _code: &Code<'a>, _name: &str) -> Vec<(&'a str, Range<usize>)> {
        Vec::new()
    }

    /// The class to start, where a program is started by its class.
    fn main_class(&self, _code: &Code, _stem: &str) -> Option<String> {
        None
    }

    /// What has to be guessed in order to start the source, where another reading is possible.
    fn guess_to_start(&self, _code: &Code, _stem: &str, _is_driven: bool) -> Option<String> {
        None
    }

    fn harness(&self) -> Option<&'static Harness> {
        None
    }

    /// What the harness has to be told about the student's source, as JSON.
    fn harness_data(&self, _code: &Code, _function: &str) -> Option<String> {
        None
    }

    /// Whether the source shows signs of the dialect with this id.
    fn looks_like(&self, _code: &Code, _id: &str) -> bool {
        false
    }

    /// The older dialect that an error, from the language with this id, shows a source to be in.
    fn older_dialect(&self, _id: &str, _error_detail: &str) -> Option<&'static str> {
        None
    }

    /// A second buffered reader of standard input, which would find that the first has taken it all.
    fn second_reader_of_input(&self, _code: &Code) -> Option<InputReader> {
        None
    }

    /// Whether a trace lists the innermost call, and the exception that ended the program, last.
    fn traces_end_innermost(&self) -> bool {
        false
    }
}

/// The usual case of [`Syntax::declared_by`], where the name is the field `name`.
pub fn named(kind: DeclarationKind, node: Node) -> Option<(DeclarationKind, Node)> {
    Some((kind, node.child_by_field_name("name")?))
}

pub fn declarations_in(syntax: &(impl Syntax + ?Sized), code: &Code) -> Vec<Declaration> {
    let mut found = Vec::new();
    let mut function_end = 0;
    for node in code.nodes() {
        let start = node.start_byte();
        if start >= function_end {
            let aliases = syntax.aliases_made_by(code, node).into_iter();
            found.extend(aliases.map(|name| Declaration::new(DeclarationKind::Alias, name, start)));
        }
        let Some((kind, name)) = syntax.declared_by(node) else { continue };
        if kind == DeclarationKind::Function {
            function_end = function_end.max(node.end_byte());
        }
        if kind != DeclarationKind::Alias || start >= function_end {
            found.push(Declaration::new(kind, code.text_of(name), start));
        }
    }
    if !code.is_sound() {
        found.extend(likely_declarations(code));
        found.sort_by_key(|declaration| declaration.start);
    }
    found
}

/// What looks like a declaration in any language, for a source that does not parse.
fn likely_declarations(code: &Code) -> Vec<Declaration> {
    let tokens = code.tokens();
    let closing = closing_brackets(tokens);
    let is_at = |at: usize, text: &str| tokens.get(at).is_some_and(|token| token.is(text));
    let mut found = Vec::new();
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.is_word()) {
        let follows = |word: &&str| at > 0 && is_at(at - 1, word);
        let after_parameters = if is_at(at + 1, "(") { closing[at + 1] } else { None };
        let has_body = after_parameters.is_some_and(|close| {
            let next = tokens.get(close + 1);
            next.is_some_and(|next| {
                next.is("{") || next.is_word() && opens_declaration(code, at, close)
            })
        });
        let kind = if follows(&"class") {
            DeclarationKind::Class
        } else if DEFINING_WORDS.iter().any(follows) || has_body && !is_statement_word(token) {
            DeclarationKind::Function
        } else if is_at(at + 1, "=") && !is_at(at + 2, "=") {
            DeclarationKind::Alias
        } else {
            continue;
        };
        found.push(Declaration::new(kind, token.text, token.start));
    }
    found
}

/// Whether `type name(...) word` is followed by a body, as with `throws` or in old C.
fn opens_declaration(code: &Code, name: usize, close: usize) -> bool {
    let tokens = code.tokens();
    let has_type = name == 0 || {
        let before = &tokens[name - 1];
        let ends_type = before.is_word() && !is_statement_word(before)
            || ["*", "&", ">", "]"].iter().any(|mark| before.is(mark));
        // Old C may leave the type out.
        before.is("}") || before.is(";") || ends_type && !code.breaks_line(before, &tokens[name])
    };
    let mut ahead = tokens[close + 1..].iter().take(40);
    has_type
        && ahead
            .find(|token| ["{", "}", "(", "="].iter().any(|mark| token.is(mark)))
            .is_some_and(|token| token.is("{"))
}

fn is_statement_word(token: &Token) -> bool {
    let words = ["if", "else", "for", "while", "switch", "catch", "return", "new", "print", "in"];
    words.contains(&token.text)
}

/// The imports that the tree shows and, if it is not sound, whatever follows a word for importing.
pub fn all_imports(syntax: &dyn Syntax, code: &Code) -> Vec<String> {
    let mut imports = syntax.imports(code);
    if code.notation.import_words.is_empty() || code.is_sound() {
        return imports;
    }
    let tokens = code.tokens();
    let mut is_in_import = false;
    for (at, token) in tokens.iter().enumerate() {
        if token.is(";") || at > 0 && code.breaks_line(&tokens[at - 1], token) {
            is_in_import = false;
        }
        if code.notation.import_words.iter().any(|word| token.is(word)) {
            is_in_import = true;
        } else if is_in_import && token.kind != TokenKind::Mark {
            imports.push(token.text.to_owned());
        }
    }
    imports
}
