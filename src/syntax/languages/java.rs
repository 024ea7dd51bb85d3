//! Java, and the names that `javac` and `java` want for a file and its main class.
//!
//! Those names are read from tokens, so that syntax newer than the grammar cannot lose them.

use std::collections::HashMap;
use std::ops::Range;

use tree_sitter::Node;

use crate::basics::text;
use crate::syntax::code::{Code, Notation};
use crate::syntax::language::{
    Binding, DeclarationKind, InputReader, Prepared, RawSource, Syntax, named,
};
use crate::syntax::parse::{ancestors, children};
use crate::syntax::scan::{self, Lexicon, Token, is_in_word};

static NOTATION: Notation = Notation {
    grammar: Some(|| tree_sitter_java::LANGUAGE.into()),
    lexicon: Lexicon { long_quotes: &["\"\"\""], ..Lexicon::LIKE_C },
    text_kinds: &[],
    call: ("method_invocation", "name"),
    import_words: &["import"],
};

const USUAL_IMPORTS: &str =
    "import java.io.*; import java.math.*; import java.util.*; import java.util.stream.*;";

/// A `main` within more classes than this has a file name that no system allows.
const DEEPEST_MAIN: usize = 128;

/// The node with what students call it, if it is `new Scanner(System.in)` or the like.
fn reader_made_by<'tree>(code: &Code, node: Node<'tree>) -> Option<(Node<'tree>, &'static str)> {
    if node.kind() != "object_creation_expression" {
        return None;
    }
    let source = *children(node.child_by_field_name("arguments")?).first()?;
    let class = match code.field_text(node, "type").rsplit('.').next()? {
        "Scanner" => "Scanner",
        "InputStreamReader" => "BufferedReader",
        _ => return None,
    };
    (code.text_of(source) == "System.in").then_some((node, class))
}

/// Whether a node is in a loop, or in a method that may be called more than once.
fn recurs(code: &Code, node: Node) -> bool {
    let mut calls: HashMap<&str, usize> = HashMap::new();
    code.calls().iter().for_each(|call| *calls.entry(call.name).or_default() += 1);
    code.root().into_iter().flat_map(|root| ancestors(root, node)).any(|around| {
        match around.kind() {
            "for_statement" | "enhanced_for_statement" | "while_statement" | "do_statement" => true,
            "method_declaration" => calls.get(code.field_text(around, "name")) > Some(&1),
            _ => false,
        }
    })
}

pub struct Java;

impl Syntax for Java {
    fn notation(&self) -> &'static Notation {
        &NOTATION
    }

    fn is_program(&self, code: &Code) -> bool {
        !Structure::of(code).mains.is_empty()
    }

    fn second_reader_of_input(&self, code: &Code) -> Option<InputReader> {
        let readers = Vec::from_iter(code.nodes().filter_map(|node| reader_made_by(code, node)));
        let (node, class) = readers.get(1).or(readers.first().filter(|one| recurs(code, one.0)))?;
        Some(InputReader { class, line: node.start_position().row + 1 })
    }

    fn imports(&self, code: &Code) -> Vec<String> {
        let imports = code.nodes().filter(|node| node.kind() == "import_declaration");
        imports.filter_map(|node| Some(code.text_of(*children(node).first()?).to_owned())).collect()
    }

    fn bindings_made_by(&self, code: &Code, node: Node) -> Vec<Binding> {
        if node.kind() != "import_declaration" {
            return Vec::new();
        }
        match children(node)[..] {
            [name] => vec![Binding::of(code.text_of(name))],
            [package, _] => vec![Binding::all_in(code.text_of(package))],
            _ => Vec::new(),
        }
    }

    fn declared_by<'tree>(&self, node: Node<'tree>) -> Option<(DeclarationKind, Node<'tree>)> {
        match node.kind() {
            "method_declaration" => named(DeclarationKind::Function, node),
            "class_declaration"
            | "interface_declaration"
            | "enum_declaration"
            | "record_declaration" => named(DeclarationKind::Class, node),
            "variable_declarator" => match node.child_by_field_name("value")?.kind() {
                "lambda_expression" | "method_reference" => named(DeclarationKind::Alias, node),
                _ => None,
            },
            _ => None,
        }
    }

    fn package(&self, code: &Code) -> Option<(String, Vec<Range<usize>>)> {
        let statements = children(code.root()?);
        let declaration = statements.iter().find(|node| node.kind() == "package_declaration")?;
        let name = code.text_of(children(*declaration).pop()?);
        let imports_from_it = |node: &&Node| {
            let import = code
                .text_of(**node)
                .strip_prefix("import ")
                .and_then(|rest| rest.trim().strip_prefix(name));
            import.and_then(|rest| rest.strip_prefix('.')).is_some_and(|class| !class.contains('.'))
        };
        let imports = statements.iter().filter(imports_from_it);
        Some((
            name.to_owned(),
            [declaration].into_iter().chain(imports).map(Node::byte_range).collect(),
        ))
    }

    fn uses_neighbours_without_import(&self) -> bool {
        true
    }

    fn prepare(&self, code: &Code, raw: &RawSource) -> Prepared {
        let structure = Structure::of(code);
        let stem = if structure.has_bare_methods {
            class_named_after(raw.stem)
        } else {
            structure.public_class.unwrap_or(raw.stem)
        };
        let text =
            if raw.is_driven { structure.completed(code.text) } else { code.text.to_owned() };
        Prepared { stem: stem.to_owned(), text }
    }

    fn main_class(&self, code: &Code, stem: &str) -> Option<String> {
        let structure = Structure::of(code);
        let main = structure.mains.iter().min_by_key(|main| structure.rank(main, stem));
        let class = match main {
            Some(main) if main.classes.is_empty() => class_named_after(stem).to_owned(),
            Some(main) => main.classes.join("$"),
            None => structure.public_class.or(structure.first_class).unwrap_or("Main").to_owned(),
        };
        Some(format!("{}{class}", structure.package))
    }

    fn guess_to_start(&self, code: &Code, stem: &str, is_driven: bool) -> Option<String> {
        let mut classes: Vec<String> =
            Structure::of(code).mains.iter().map(|main| main.classes.join(".")).collect();
        classes.dedup();
        let started = self.main_class(code, stem).filter(|_| classes.len() > 1 && !is_driven)?;
        Some(format!("{} each have a `main`, and {started} was started", text::list(&classes)))
    }
}

/// A file of methods outside any class is a class with the file's name, which has to be a name.
fn class_named_after(stem: &str) -> &str {
    let is_name = stem.chars().all(is_in_word) && !stem.starts_with(char::is_numeric);
    if is_name { stem } else { "Main" }
}

/// A method that `java` can start.
struct Main<'a> {
    /// The classes around it, outermost first.
    classes: Vec<&'a str>,
    /// It is `public static void main(String[])`. Other forms need Java 25.
    is_classic: bool,
}

/// Where a `main` stands, the likeliest home of the program first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Home {
    /// The file is then a class itself, and its classes are only members.
    OutsideAnyClass,
    PublicClass,
    ClassNamedLikeFile,
    WithinPublicClass,
    WithinClassNamedLikeFile,
    ClassMain,
    OtherClass,
    WithinOtherClass,
}

/// How likely a `main` is to be the program, by the most telling sign first. The lowest is started.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_ordinary_method: bool,
    home: Home,
    needs_java_25: bool,
}

#[derive(Default)]
struct Structure<'a> {
    /// With its last dot; empty for none.
    package: String,
    after_package: usize,
    after_imports: usize,
    first_class: Option<&'a str>,
    public_class: Option<&'a str>,
    mains: Vec<Main<'a>>,
    /// Something in the file calls a method named `main`.
    calls_main: bool,
    has_bare_methods: bool,
}

/// What a brace opens.
#[derive(Clone, Copy)]
enum Block<'a> {
    Class { name: &'a str, is_interface: bool },
    Other,
}

impl<'a> Structure<'a> {
    fn of(code: &Code<'a>) -> Structure<'a> {
        let tokens = without_annotations(code.tokens());
        let calls_main = scan::contains(&tokens, &[".", "main", "("]);
        let mut structure = Structure { calls_main, ..Structure::default() };
        let mut open: Vec<Block> = Vec::new();
        let ends_head = |token: &Token| token.is("{") || token.is("}") || token.is(";");
        for piece in tokens.split_inclusive(ends_head) {
            let Some((last, head)) = piece.split_last() else { continue };
            if last.is("{") {
                let block = block_after(head);
                if open.is_empty() {
                    structure.add_top_level(block, head);
                }
                let main = main_declared_by(head, &open);
                structure.has_bare_methods |= open.is_empty() && main.is_some();
                structure.mains.extend(main);
                open.push(block);
            } else if last.is("}") {
                open.pop();
            } else if open.is_empty() {
                structure.add_statement(head, last.end());
            }
        }
        structure
    }

    fn add_top_level(&mut self, block: Block<'a>, head: &[Token]) {
        match block {
            Block::Class { name, .. } => {
                self.first_class.get_or_insert(name);
                if scan::contains(head, &["public"]) {
                    self.public_class.get_or_insert(name);
                }
            }
            Block::Other => self.has_bare_methods |= self.public_class.is_none(),
        }
    }

    fn add_statement(&mut self, statement: &[Token], end: usize) {
        if scan::starts_with(statement, &["package"]) {
            self.package = statement[1..].iter().map(|token| token.text).chain(["."]).collect();
            self.after_package = end;
            self.after_imports = end;
        } else if scan::starts_with(statement, &["import"]) {
            self.after_imports = end;
        }
    }

    fn rank(&self, main: &Main, stem: &str) -> Rank {
        Rank {
            is_ordinary_method: !main.is_classic && self.calls_main && !main.classes.is_empty(),
            home: self.home_of(main, stem),
            needs_java_25: !main.is_classic,
        }
    }

    fn home_of(&self, main: &Main, stem: &str) -> Home {
        let outermost = main.classes.first().copied();
        let is_nested = main.classes.len() > 1;
        if outermost.is_none() {
            Home::OutsideAnyClass
        } else if outermost == self.public_class {
            if is_nested { Home::WithinPublicClass } else { Home::PublicClass }
        } else if outermost.is_some_and(|class| class.eq_ignore_ascii_case(stem)) {
            if is_nested { Home::WithinClassNamedLikeFile } else { Home::ClassNamedLikeFile }
        } else if outermost == Some("Main") {
            Home::ClassMain
        } else if is_nested {
            Home::WithinOtherClass
        } else {
            Home::OtherClass
        }
    }

    /// A pasted method made whole: with the usual imports, and in a class.
    fn completed(&self, source: &str) -> String {
        let package = &source[..self.after_package];
        let imports = &source[self.after_package..self.after_imports];
        let body = &source[self.after_imports..];
        let (open, close) =
            if self.has_bare_methods { ("class Pasted {", "\n}") } else { ("", "") };
        format!("{package}{USUAL_IMPORTS}{imports}{open}{body}{close}")
    }
}

/// An annotation's arguments may hold braces, which open no block.
fn without_annotations<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let closing = scan::closing_brackets(tokens);
    let is_at = |at: usize, text: &str| tokens.get(at).is_some_and(|token| token.is(text));
    let mut kept = Vec::new();
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        if token.is("@") && !is_at(at + 1, "interface") {
            at += 2;
            while is_at(at, ".") {
                at += 2;
            }
            if is_at(at, "(") {
                at = closing[at].unwrap_or(at) + 1;
            }
        } else {
            kept.push(*token);
            at += 1;
        }
    }
    kept
}

fn block_after<'a>(head: &[Token<'a>]) -> Block<'a> {
    for (at, pair) in head.windows(2).enumerate() {
        let is_record = pair[0].is("record")
            && head.get(at + 2).is_some_and(|next| next.is("(") || next.is("<"));
        let is_keyword = ["class", "interface", "enum"].iter().any(|word| pair[0].is(word));
        let is_class_literal = at > 0 && head[at - 1].is(".");
        if (is_keyword || is_record) && pair[1].is_word() && !is_class_literal {
            return Block::Class { name: pair[1].text, is_interface: pair[0].is("interface") };
        }
    }
    Block::Other
}

/// `head` is what stands before a brace, within the blocks that are `open`.
fn main_declared_by<'a>(head: &[Token], open: &[Block<'a>]) -> Option<Main<'a>> {
    let at =
        head.windows(3).position(|window| scan::starts_with(window, &["void", "main", "("]))?;
    let has = |modifier: &str| scan::contains(&head[..at], &[modifier]);
    let parameters = head[at + 3..].split(|token| token.is(")")).next()?;
    let takes_strings = is_array_of_strings(parameters);
    if has("private") || open.len() > DEEPEST_MAIN || !(takes_strings || parameters.is_empty()) {
        return None;
    }
    let mut classes = Vec::new();
    let mut is_public = has("public");
    for block in open {
        let Block::Class { name, is_interface } = *block else { return None };
        classes.push(name);
        is_public = has("public") || is_interface;
    }
    Some(Main { classes, is_classic: is_public && has("static") && takes_strings })
}

fn is_array_of_strings(parameters: &[Token]) -> bool {
    let count = |text: &str| parameters.iter().filter(|token| token.is(text)).count();
    let dimensions = count("[") + usize::from(scan::contains(parameters, &[".", ".", "."]));
    count("String") == 1 && dimensions == 1 && count(",") == 0 && count("<") == 0
}
