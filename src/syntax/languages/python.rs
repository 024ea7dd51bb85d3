//! Python 3 and Python 2, which share a grammar.

use std::ops::Range;

use encoding_rs::{Encoding, WINDOWS_1252};
use tree_sitter::Node;

use crate::basics::text;
use crate::syntax::code::{Call, Code, Notation};
use crate::syntax::language::{
    Binding, DeclarationKind, Harness, Prepared, RawSource, Syntax, named,
};
use crate::syntax::parse::{children, descendants_where};
use crate::syntax::scan::{self, Lexicon, Token, TokenKind, is_in_word};
use crate::syntax::signature::Signature;

static NOTATION: Notation = Notation {
    grammar: Some(|| tree_sitter_python::LANGUAGE.into()),
    lexicon: Lexicon {
        line_comments: &["#"],
        block_comments: &[],
        long_quotes: &["\"\"\"", "'''"],
        ..Lexicon::LIKE_C
    },
    text_kinds: &["string_content"],
    call: ("call", "function"),
    import_words: &["import", "from"],
};

static HARNESS: Harness = Harness {
    extension: "py",
    files: &[
        ("judge_harness.py", include_str!("../../toolchain/harness/judge_harness.py")),
        (
            "judge_harness_content.py",
            include_str!("../../toolchain/harness/judge_harness_content.py"),
        ),
        ("judge_harness_setup.py", include_str!("../../toolchain/harness/judge_harness_setup.py")),
    ],
    json_driver: "import judge_harness\njudge_harness.call_with_json()\n",
};

const PYTHON_2_BUILT_INS: &[&str] = &["raw_input", "xrange"];
/// These are also likely names for a variable, so they only count once they have caused a crash.
const PYTHON_2_TYPES: &[&str] = &["unicode", "long"];
const PYTHON_2_ATTRIBUTES: &[&str] = &["has_key", "iteritems", "itervalues", "maxint"];

/// Python itself refuses deeper indentation.
const DEEPEST_CLASS: usize = 100;

pub struct Python;

impl Syntax for Python {
    fn notation(&self) -> &'static Notation {
        &NOTATION
    }

    fn definitions<'a>(&self, code: &Code<'a>, name: &str) -> Vec<(&'a str, Range<usize>)> {
        let is_it = |node: &Node| {
            node.kind() == "function_definition" && code.field_text(*node, "name") == name
        };
        let describe = |node: Node| {
            let whole = node
                .parent()
                .filter(|above| above.kind() == "decorated_definition")
                .unwrap_or(node);
            let class = std::iter::successors(node.parent(), Node::parent)
                .find(|above| above.kind() == "class_definition");
            let earlier = std::iter::successors(whole.prev_sibling(), Node::prev_sibling);
            let is_about_it = |one: &Node| {
                one.kind() == "comment"
                    && one.start_position().column == whole.start_position().column
            };
            let first = earlier.take_while(is_about_it).last().unwrap_or(whole);
            (
                class.map_or("", |class| code.field_text(class, "name")),
                first.start_byte()..whole.end_byte(),
            )
        };
        code.nodes().filter(is_it).map(describe).collect()
    }

    /// It has a main guard, or reads the input.
    fn is_program(&self, code: &Code) -> bool {
        let tokens = code.tokens();
        let is_main = |token: &Token| token.kind == TokenKind::Text && token.text == "__main__";
        let has_guard = scan::contains(tokens, &["__name__"]) && tokens.iter().any(is_main);
        let reading_imports = ["sys.stdin", "fileinput"];
        let names_stdin = scan::contains(tokens, &["sys", ".", "stdin"])
            || self.imports(code).iter().any(|import| reading_imports.contains(&&**import))
            || has_other_name_for_sys(tokens) && scan::contains(tokens, &["stdin"]);
        let has_own_input = scan::contains(tokens, &["def", "input"]);
        let reads = |call: &Call| match call.name {
            "input" => !call.has_receiver && !has_own_input,
            "open" | "read" => call.first_argument == Some("0"),
            _ => false,
        };
        has_guard
            || names_stdin
            || tokens.iter().any(Token::is_path_of_stdin)
            || scan::contains(tokens, &["builtins", ".", "input"])
            || scan::contains(tokens, &["raw_input"])
            || code.calls().iter().any(reads)
    }

    fn imports(&self, code: &Code) -> Vec<String> {
        let mut imports = Vec::new();
        for node in code.nodes() {
            if !matches!(node.kind(), "import_statement" | "import_from_statement") {
                continue;
            }
            let module = code.field_text(node, "module_name").trim_start_matches('.');
            imports.extend((!module.is_empty()).then(|| module.to_owned()));
            for item in node.children_by_field_name("name", &mut node.walk()) {
                let name = code.text_of(item.child_by_field_name("name").unwrap_or(item));
                let dot = if module.is_empty() { "" } else { "." };
                imports.push(format!("{}{dot}{name}", text::shorten(module, 1000)));
            }
        }
        for call in code.calls() {
            if matches!(call.name, "import_module" | "__import__") {
                imports.extend(call.first_argument.map(|name| text::shorten(name, 1000)));
            } else if call.name == "exec" {
                let start = text::shorten(call.first_argument.unwrap_or_default(), 1000);
                let words = start.split_whitespace();
                let named = words.clone().zip(words.skip(1));
                let named = named.filter(|(before, _)| NOTATION.import_words.contains(before));
                imports.extend(named.map(|(_, name)| text::shorten(name, 1000)));
            }
        }
        imports
    }

    fn bindings_made_by(&self, code: &Code, node: Node) -> Vec<Binding> {
        if !matches!(node.kind(), "import_statement" | "import_from_statement") {
            return Vec::new();
        }
        let module = code.field_text(node, "module_name");
        let is_wildcard = |child: &Node| child.kind() == "wildcard_import";
        let mut bindings =
            Vec::from_iter(children(node).iter().any(is_wildcard).then(|| Binding::all_in(module)));
        for item in node.children_by_field_name("name", &mut node.walk()) {
            let name = code.text_of(item.child_by_field_name("name").unwrap_or(item));
            let target = format!("{}.{name}", text::shorten(module, 1000));
            bindings.push(match code.field_text(item, "alias") {
                // `import os.path` brings in `os`.
                "" if module.is_empty() => Binding::of(name.split('.').next().unwrap_or(name)),
                "" => Binding::named(name, &target),
                alias => Binding::named(alias, &target),
            });
        }
        bindings
    }

    fn declared_by<'tree>(&self, node: Node<'tree>) -> Option<(DeclarationKind, Node<'tree>)> {
        match node.kind() {
            "function_definition" => named(DeclarationKind::Function, node),
            "class_definition" => named(DeclarationKind::Class, node),
            "assignment" => {
                let kind = match node.child_by_field_name("right")?.kind() {
                    "lambda" => DeclarationKind::Function,
                    "identifier"
                    | "attribute"
                    | "call"
                    | "subscript"
                    | "assignment"
                    | "conditional_expression"
                    | "parenthesized_expression" => DeclarationKind::Alias,
                    _ => return None,
                };
                let name = node.child_by_field_name("left")?;
                (name.kind() == "identifier").then_some((kind, name))
            }
            _ => None,
        }
    }

    fn aliases_made_by<'a>(&self, code: &Code<'a>, node: Node) -> Vec<&'a str> {
        let names = match node.kind() {
            "import_from_statement" => {
                let mut cursor = node.walk();
                let items = node.children_by_field_name("name", &mut cursor);
                items.map(|item| item.child_by_field_name("alias").unwrap_or(item)).collect()
            }
            "assignment" => {
                let left = node.child_by_field_name("left");
                left.filter(|left| left.kind() == "pattern_list").map(children).unwrap_or_default()
            }
            _ => Vec::new(),
        };
        names.into_iter().map(|name| code.text_of(name)).collect()
    }

    /// By the scanner, since a header is read for every student and needs no tree.
    fn header<'a>(&self, code: &Code<'a>) -> Vec<Token<'a>> {
        let mut header = Vec::new();
        for statement in statements(code) {
            let first = statement.iter().find(|token| token.kind != TokenKind::Comment);
            if first.is_some_and(|first| first.is("def") || first.is("class"))
                || scan::starts_with(&statement, &["async", "def"])
            {
                break;
            }
            let is_docstring = is_only_strings(&statement);
            header.extend(statement.into_iter().filter(|token| {
                token.kind == TokenKind::Comment || is_docstring && token.kind == TokenKind::Text
            }));
        }
        header
    }

    fn signatures(&self, code: &Code) -> Vec<Signature> {
        if code.is_sound() {
            return signatures_on_tree(code);
        }
        // One line that the grammar does not know must not hide the functions around it.
        let outline = definition_lines(code);
        signatures_on_tree(&Code::new(&NOTATION, &outline))
    }

    /// Honours a declared encoding, then declares UTF-8 in a way that both Pythons accept.
    fn prepare(&self, code: &Code, raw: &RawSource) -> Prepared {
        let mut source = code.text.to_owned();
        if let Some(label) = declared_encoding(&source) {
            let declared = Encoding::for_label(source[label].replace("latin-", "latin").as_bytes());
            if let Some(declared) = declared.filter(|_| text::decode(raw.bytes).1 == WINDOWS_1252) {
                let (decoded, _) =
                    declared.output_encoding().decode_without_bom_handling(raw.bytes);
                source = text::unix_lines(&decoded);
            }
            if let Some(label) = declared_encoding(&source) {
                source.replace_range(label, "utf-8");
            }
        } else if !source.is_ascii() {
            source.insert(0, '\u{feff}');
        }
        Prepared { stem: raw.stem.to_owned(), text: source }
    }

    fn harness(&self) -> Option<&'static Harness> {
        Some(&HARNESS)
    }

    fn looks_like(&self, code: &Code, id: &str) -> bool {
        id == "python2" && statements(code).iter().any(|statement| is_python_2(statement))
    }

    fn older_dialect(&self, id: &str, error_detail: &str) -> Option<&'static str> {
        let lacks = |what: &str, names: &[&str]| {
            names.iter().any(|name| error_detail.contains(&format!("{what} '{name}'")))
        };
        let lacks_old_name = lacks("name", PYTHON_2_BUILT_INS)
            || lacks("name", PYTHON_2_TYPES)
            || lacks("attribute", PYTHON_2_ATTRIBUTES);
        (id == "python3" && lacks_old_name).then_some("Python 2")
    }

    fn traces_end_innermost(&self) -> bool {
        true
    }
}

impl Signature {
    /// Reads a signature as a config writes it, such as `Cart.total(self, prices: list[int])`.
    pub fn parse(written: &str) -> Option<Signature> {
        let written = written.trim().trim_end_matches(':');
        let written = written.strip_prefix("async ").unwrap_or(written).trim_start();
        let (name, rest) = written.strip_prefix("def ").unwrap_or(written).split_once('(')?;
        // Type parameters, as in `first[T]`, are not part of the name.
        let name = name.split('[').next()?.trim();
        let is_name = |part: &str| !part.is_empty() && part.chars().all(is_in_word);
        let definition = format!("def f({rest}: pass");
        let code = Code::new(&NOTATION, &definition);
        if !name.split('.').all(is_name) || !code.is_sound() {
            return None;
        }
        let [only] = <[Signature; 1]>::try_from(signatures_on_tree(&code)).ok()?;
        Some(Signature { name: name.to_owned(), ..only })
    }
}

fn signatures_on_tree(code: &Code) -> Vec<Signature> {
    let Some(root) = code.root() else { return Vec::new() };
    let mut found = Vec::new();
    let mut classes: Vec<Node> = Vec::new();
    for node in descendants_where(root, |node| node.kind() != "function_definition") {
        while classes.last().is_some_and(|class| class.end_byte() <= node.start_byte()) {
            classes.pop();
        }
        if node.kind() == "class_definition" && classes.len() < DEEPEST_CLASS {
            classes.push(node);
        } else if node.kind() == "function_definition" {
            let owners = classes.iter().chain([&node]);
            let path: Vec<_> =
                owners.map(|one| text::shorten(code.field_text(*one, "name"), 255)).collect();
            let parameters = node.child_by_field_name("parameters").map(children);
            let names =
                parameters.into_iter().flatten().filter_map(|one| parameter_name(code, one));
            found.push(Signature { name: path.join("."), parameters: names.collect() });
        }
    }
    found
}

fn parameter_name(code: &Code, parameter: Node) -> Option<String> {
    let name = match parameter.kind() {
        "positional_separator" | "keyword_separator" | "line_continuation" => return None,
        "default_parameter" | "typed_default_parameter" => parameter.child_by_field_name("name")?,
        "typed_parameter" => parameter.named_child(0)?,
        _ => parameter,
    };
    Some(code.text_of(name).split_whitespace().collect())
}

/// A source with only the `def` and `class` lines of this one, each with an empty body.
fn definition_lines(code: &Code) -> String {
    let mut outline = String::new();
    let mut open_indents: Vec<usize> = Vec::new();
    for mut statement in statements(code) {
        statement.retain(|token| token.kind != TokenKind::Comment);
        let Some(first) = statement.first() else { continue };
        let line = code.text[..first.start].rsplit('\n').next().unwrap_or_default();
        let indent = line.chars().map(|c| if c == '\t' { 8 } else { 1 }).sum();
        while open_indents.last().is_some_and(|open| *open >= indent) {
            open_indents.pop();
        }
        let Some(line) = definition_line(code, &statement[usize::from(first.is("async"))..]) else {
            continue;
        };
        let margin = " ".repeat(open_indents.len());
        outline += &format!("{margin}{line}:\n{margin} pass\n");
        open_indents.push(indent);
    }
    outline
}

/// `class Name`, or `def name(parameters)`.
fn definition_line(code: &Code, statement: &[Token]) -> Option<String> {
    let [keyword, name, ..] = statement else { return None };
    if keyword.is("class") {
        return Some(format!("class {}", name.text));
    }
    let open = statement.iter().position(|token| token.is("(")).filter(|_| keyword.is("def"))?;
    let close = scan::closing_brackets(statement)[open]?;
    Some(format!("def {}{}", name.text, &code.text[statement[open].start..statement[close].end()]))
}

/// The scanner's tokens, split where a line ends outside brackets.
fn statements<'a>(code: &Code<'a>) -> Vec<Vec<Token<'a>>> {
    let mut statements: Vec<Vec<Token>> = Vec::new();
    let mut depth = 0_usize;
    for token in NOTATION.lexicon.scan(code.text) {
        // These never stand within brackets, so one that was left open ends here.
        if token.is("def") || token.is("class") {
            depth = 0;
        }
        let goes_on = |last: &Token| depth > 0 || last.is("\\") || !code.breaks_line(last, &token);
        match statements.last_mut() {
            Some(statement) if statement.last().is_some_and(goes_on) => statement.push(token),
            _ => statements.push(vec![token]),
        }
        if token.is("(") || token.is("[") || token.is("{") {
            depth += 1;
        } else if token.is(")") || token.is("]") || token.is("}") {
            depth = depth.saturating_sub(1);
        }
    }
    statements
}

fn is_quote(token: &Token) -> bool {
    token.kind == TokenKind::Mark && token.text.starts_with(['"', '\''])
}

fn is_only_strings(statement: &[Token]) -> bool {
    statement.iter().all(|token| match token.kind {
        TokenKind::Word => {
            token.text.len() <= 2 && token.text.chars().all(|c| "rubfRUBF".contains(c))
        }
        TokenKind::Mark => is_quote(token) || token.is(";"),
        TokenKind::Text | TokenKind::Comment => true,
    })
}

fn is_python_2(statement: &[Token]) -> bool {
    let has = |name: &&str| scan::contains(statement, &[name]);
    let has_attribute = |name: &&str| scan::contains(statement, &[".", name]);
    let mut clauses = statement.split(|token| token.is(":") || token.is(";"));
    PYTHON_2_BUILT_INS.iter().any(has)
        || PYTHON_2_ATTRIBUTES.iter().any(has_attribute)
        || clauses.any(is_python_2_clause)
}

/// `print x`, `exec x`, `except Kind, name` or `raise Kind, message`.
fn is_python_2_clause(clause: &[Token]) -> bool {
    let [keyword, next, ..] = clause else { return false };
    if keyword.is("print") || keyword.is("exec") {
        let goes_on_as_name = ["(", "=", ".", ",", ")", "}"].iter().any(|mark| next.is(mark));
        return !goes_on_as_name && next.kind != TokenKind::Comment;
    }
    let after_kind = clause.iter().find(|token| !token.is_word() && !token.is("."));
    (keyword.is("except") || keyword.is("raise")) && after_kind.is_some_and(|token| token.is(","))
}

fn has_other_name_for_sys(tokens: &[Token]) -> bool {
    scan::contains(tokens, &["sys", "as"]) || scan::contains(tokens, &["sys", "import", "*"])
}

/// Where the name in `# coding: NAME` is. It counts on the first two lines only.
fn declared_encoding(source: &str) -> Option<Range<usize>> {
    let mut line_start = 0;
    for line in source.split_inclusive('\n').take(2) {
        let comment = if line.trim_start().starts_with('#') { line } else { "" };
        for (at, word) in comment.match_indices("coding") {
            let Some(rest) = line[at + word.len()..].strip_prefix([':', '=']) else { continue };
            let rest = rest.trim_start_matches([' ', '\t']);
            let after =
                rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "-_.".contains(c));
            let line_end = line_start + line.len();
            if after.len() < rest.len() {
                return Some(line_end - rest.len()..line_end - after.len());
            }
        }
        line_start += line.len();
    }
    None
}
