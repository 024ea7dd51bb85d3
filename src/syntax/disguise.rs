//! Makes a source differ as text, as a tree and as compiled code, while it does just the same.

use tree_sitter::Node;

use super::code::Code;
use super::languages;
use super::parse::{children, descendants_where};
use crate::settings::{Language, Rules};

const FUNCTIONS: &[&str] = &[
    "arrow_function",
    "function_declaration",
    "function_definition",
    "function_expression",
    "function_item",
    "method_declaration",
    "method_definition",
];
const BLOCKS: &[&str] = &["block", "compound_statement", "statement_block"];
const OPERATIONS: &[&str] =
    &["binary_expression", "binary_operator", "boolean_operator", "comparison_operator"];
const NUMBERS: &[&str] = &[
    "decimal_integer_literal",
    "int_literal",
    "integer",
    "integer_literal",
    "number",
    "number_literal",
];

/// Each `salt` gives another text. Every function begins with statements that have no effect.
pub fn disguised(language: &Language, source: &str, salt: usize) -> String {
    let code = Code::new(languages::of(language).notation(), source);
    let Some(root) = code.root().filter(|_| code.is_sound()) else { return source.to_owned() };
    // Within these, even spacing may show.
    let is_quoted = |node: Node| {
        node.kind().contains("string") || matches!(node.kind(), "token_tree" | "decorator")
    };
    let mut insertions = Vec::new();
    for node in descendants_where(root, |node| !is_quoted(node)) {
        if let Some(first) = first_statement(&code, node) {
            let statements = idle_statements(language, salt, first.start_byte());
            insertions.push((first.start_byte(), to_go_before(&code, first, &statements)));
        }
        if let Some(last) = children(node).pop().filter(|_| OPERATIONS.contains(&node.kind())) {
            let is_a_number = NUMBERS.contains(&last.kind());
            insertions.push((last.start_byte(), if is_a_number { " (" } else { " " }.to_owned()));
            insertions.extend(is_a_number.then(|| (last.end_byte(), ")".to_owned())));
        }
    }
    insertions.sort_by_key(|(at, _)| *at);
    let (mut text, mut from) = (String::new(), 0);
    for (at, inserted) in insertions {
        text.extend([&source[from..at], &inserted]);
        from = at;
    }
    text + &source[from..]
}

/// That of a function, after its docstring or its `"use strict"`.
fn first_statement<'tree>(code: &Code, node: Node<'tree>) -> Option<Node<'tree>> {
    let body = node.child_by_field_name("body").filter(|_| FUNCTIONS.contains(&node.kind()))?;
    let head = &code.text[node.start_byte()..body.start_byte()];
    // These are limited in what they may hold, or in what may come first.
    let is_restricted = ["const ", "constexpr", "consteval", "constructor"]
        .iter()
        .any(|word| head.split('(').next().is_some_and(|start| start.contains(word)));
    let statements = children(body).into_iter();
    let mut statements = statements.filter(|_| BLOCKS.contains(&body.kind()) && !is_restricted);
    statements.find(|statement| !is_a_lone_string(*statement))
}

fn is_a_lone_string(statement: Node) -> bool {
    statement.kind() == "expression_statement"
        && matches!(children(statement)[..], [only] if only.kind().ends_with("string"))
}

/// One to three, with operators and numbers that follow from the salt and the place.
fn idle_statements(language: &Language, salt: usize, place: usize) -> Vec<String> {
    let form = match language.rules {
        Some(Rules::Python) => "(FIRST).real REST",
        Some(Rules::Javascript | Rules::Typescript) => "void (+'FIRST' REST)",
        Some(Rules::Java) => "if (java.lang.Math.abs(FIRST) REST) {}",
        Some(Rules::C | Rules::Cpp) => "{ volatile int unused_n = FIRST; (void)(unused_n REST); }",
        Some(Rules::Rust) => "let _ = ::core::hint::black_box(FIRST REST)",
        Some(Rules::Go) => "_ = FIRST REST",
        _ => return Vec::new(),
    };
    let hash = blake3::hash(format!("{salt} {place}").as_bytes());
    let picks = hash.as_bytes().map(usize::from);
    let statement = |picks: &[usize]| {
        let comparison = ["<", "<=", ">", ">=", "==", "!="][picks[1] % 6];
        let operator = ["+", "-", "*"][picks[2] % 3];
        let rest = format!("{comparison} {} {operator} {}", picks[3] % 10, picks[4]);
        form.replace("FIRST", &picks[0].to_string()).replace("REST", &rest)
    };
    picks[1..].chunks(5).take(1 + picks[0] % 3).map(statement).collect()
}

fn to_go_before(code: &Code, first: Node, statements: &[String]) -> String {
    let line = code.text[..first.start_byte()].rsplit('\n').next().unwrap_or_default();
    let goes_by_lines = code.notation.lexicon.line_comments == ["#"] && line.trim().is_empty();
    let end = if goes_by_lines { format!("\n{line}") } else { "; ".to_owned() };
    statements.iter().map(|statement| format!("{statement}{end}")).collect()
}

/// The source with these lines as comments at its end.
pub fn with_comments(language: &Language, source: &str, lines: &[String]) -> String {
    let known = languages::of(language).notation().lexicon.line_comments.first();
    let opener = match &*language.id {
        "r" => Some(&"#"),
        "racket" => Some(&";"),
        _ => known,
    };
    let Some(opener) = opener else { return format!("{source}\n") };
    // A backslash may join lines, or begin an escape even there.
    let comment = |line: &String| format!("{opener} {}\n", line.replace('\\', ""));
    format!("{source}\n{}", String::from_iter(lines.iter().map(comment)))
}

/// Python's source with other text in each docstring that has a doctest.
pub fn without_doctests(language: &Language, source: &str) -> String {
    let code = Code::new(languages::of(language).notation(), source);
    let has_one = |node: &Node| is_a_lone_string(*node) && code.text_of(*node).contains(">>>");
    let docstrings = code.nodes().filter(has_one);
    let edits = docstrings.map(|node| (node.byte_range(), "\"\"\"Left out.\"\"\"".to_owned()));
    super::with_replaced(language, source, edits.collect())
}

/// A source's tokens, but for those within its functions.
pub fn outside_functions<'s>(language: &Language, source: &'s str) -> Vec<&'s str> {
    let bodies = Vec::from_iter(super::items(language, source).into_iter().flat_map(|it| it.body));
    let code = Code::new(languages::of(language).notation(), source);
    let tokens = code.tokens().iter();
    let outside = tokens.filter(|token| !bodies.iter().any(|body| body.contains(&token.start)));
    outside.map(|token| token.text).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Languages;
    use crate::syntax;

    #[test]
    fn each_salt_gives_another_source_that_still_parses() {
        let sources = [
            ("python3", "def f(n):\n    'Doc.'\n    if n<3: return f'{n+1=}'\ndef g(): return 1\n"),
            ("javascript", "function f(n) {\n  'use strict'\n  return n<3\n}\nconst g = n => n;\n"),
            ("typescript", "export function f(n: number): boolean { return n<3; }\n"),
            ("java", "class A { A() { super(); } boolean f(int n) { return n<3; } }\n"),
            ("c", "int f(int n) { int m = n; return m<3; }\n"),
            ("cpp", "struct A { bool f(int n) const { return n<3; } };\n"),
            ("rust", "pub fn f(n: i32) -> bool { n<3 }\n"),
            ("go", "package a\n\nfunc F(n int) bool {\n\treturn n<3\n}\n"),
        ];
        let languages = Languages::built_in();
        for (id, source) in sources {
            let language = languages.get(id).unwrap();
            let [one, other] = [1, 2].map(|salt| disguised(language, source, salt));
            assert_eq!(syntax::parses(language, &one), Some(true), "{one}");
            assert!(one.contains("< (3)") && !one.contains("n+ "), "{one}");
            assert_ne!(one, other);
        }
    }

    #[test]
    fn a_docstring_stays_first_unless_it_has_a_doctest() {
        let languages = Languages::built_in();
        let python = languages.get("python3").unwrap();
        let source = "def f():\n    '''\n    >>> f()\n    1\n    '''\n    return 1\n";
        assert!(disguised(python, source, 1).starts_with("def f():\n    '''"));
        let bare = without_doctests(python, source);
        assert!(!bare.contains(">>>") && syntax::parses(python, &bare) == Some(true));
    }
}
