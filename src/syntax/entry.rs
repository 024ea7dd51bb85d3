//! Where a source starts, and whether anything starts it.

use std::collections::{HashMap, HashSet};

use tree_sitter::Node;

use super::code::{Code, unquoted};
use super::language::{DeclarationKind, Syntax};
use super::languages;
use super::parse::{children, descendants, descendants_where};
use super::questions::is_program;
use crate::settings::{Language, Rules};

/// What the kinds of statement that only define something end in, in the languages of scripts.
const DEFINING: &[&str] = &[
    "definition",
    "declaration",
    "declarator",
    "assignment",
    "assignment_expression",
    "import_statement",
    "import_from_statement",
    "export_statement",
    "empty_statement",
    "pass_statement",
    "hash_bang_line",
    "string",
    "method",
    "class",
    "module",
];

/// Whether a source runs from the top, as opposed to starting at a `main`.
pub fn is_script(language: &Language) -> bool {
    use Rules::*;
    matches!(language.rules, Some(Python | Javascript | Typescript | Ruby | Shell))
}

/// Whether starting a source would do anything but define things.
pub fn acts(language: &Language, source: &str) -> bool {
    if !is_script(language) || language.entry.is_some() {
        return is_program(language, source);
    }
    let code = Code::new(languages::of(language).notation(), source);
    match code.root().filter(|_| code.is_sound()) {
        Some(root) => !children(root).into_iter().all(|node| only_defines(&code, node)),
        None => true,
    }
}

/// Whether a source is a program that can be started, and not just the functions of one.
pub fn has_entry_point(language: &Language, source: &str) -> bool {
    is_program(language, source) && acts(language, source)
}

fn only_defines(code: &Code, statement: Node) -> bool {
    let node = sole_expression(statement).unwrap_or(statement);
    let value = node.child_by_field_name("right");
    let called = value.and_then(|value| code.callee_of(value)).map(|callee| code.text_of(callee));
    let is_import = code.notation.import_words.contains(&code.field_text(node, "method"));
    is_import || called != Some("main") && DEFINING.iter().any(|end| node.kind().ends_with(end))
}

fn sole_expression(statement: Node) -> Option<Node> {
    let is_one = statement.kind() == "expression_statement" && statement.named_child_count() == 1;
    statement.named_child(0).filter(|_| is_one)
}

/// The function of a script that was meant to start it, and that nothing calls: its `main`, or
/// else the last such function of a script that does nothing but define things.
pub fn uncalled_start(language: &Language, source: &str) -> Option<String> {
    let syntax = languages::of(language);
    let code = Code::new(syntax.notation(), source);
    let root = code.root().filter(|_| is_script(language) && code.is_sound())?;
    let functions = outer_functions(syntax, &code, root);
    let mut bodies: HashMap<&str, Node> = functions.iter().copied().collect();
    let parentheses_call = !matches!(language.rules, Some(Rules::Ruby | Rules::Shell));
    let is_idle = |node: Node| {
        let is_bare_name = sole_expression(node).is_some_and(|it| it.kind() == "identifier");
        parentheses_call && is_bare_name || is_export(&code, node) || is_misspelt_guard(&code, node)
    };
    for leaf in descendants_where(root, |node| !is_idle(node)).filter(|it| it.child_count() == 0) {
        let name = code.text_of(leaf);
        if bodies.get(name).is_some_and(|body| !body.byte_range().contains(&leaf.start_byte())) {
            bodies.remove(name);
        }
    }
    let uncalled: HashSet<&str> = bodies.into_keys().collect();
    if uncalled.contains("main") {
        return Some("main".to_owned());
    }
    let last = functions.iter().rfind(|(name, _)| uncalled.contains(name))?;
    let does_nothing =
        children(root).into_iter().all(|node| only_defines(&code, node) || is_idle(node));
    does_nothing.then(|| last.0.to_owned())
}

/// The functions that lie in no other function and no class, by name.
fn outer_functions<'a, 'tree>(
    syntax: &dyn Syntax,
    code: &Code<'a>,
    root: Node<'tree>,
) -> Vec<(&'a str, Node<'tree>)> {
    let mut functions = Vec::new();
    for node in descendants_where(root, |node| syntax.declared_by(node).is_none()) {
        if let Some((DeclarationKind::Function, name)) = syntax.declared_by(node) {
            functions.push((code.text_of(name), node));
        }
    }
    functions
}

fn is_export(code: &Code, node: Node) -> bool {
    let target = code.field_text(node, "left");
    node.kind() == "export_clause"
        || target.starts_with("module.exports")
        || target.starts_with("exports.")
}

/// Such as `if __name__ == "main":`, which is never true.
fn is_misspelt_guard(code: &Code, node: Node) -> bool {
    let condition = node.child_by_field_name("condition").filter(|it| it.child_count() == 3);
    let Some(condition) = condition.filter(|it| it.kind() == "comparison_operator") else {
        return false;
    };
    let [left, operator, right] =
        [0, 1, 2].map(|at| condition.child(at).map_or("", |part| code.text_of(part)));
    let is_misspelt = || {
        let has_string = descendants(condition).any(|part| part.kind() == "string");
        has_string && (left != "__name__" || unquoted(right) != "__main__")
    };
    operator == "==" && unquoted(left) == "__name__" && is_misspelt()
}

#[test]
fn a_script_that_nothing_starts_is_told_from_one_that_runs() {
    let all = crate::settings::Languages::built_in();
    let main = "import sys\nN = 3\ndef main():\n    print(input())\n";
    for (id, source, uncalled, does_act) in [
        ("python3", main.to_owned(), Some("main"), false),
        ("python3", format!("{main}    main()"), Some("main"), false),
        ("python3", format!("{main}main"), Some("main"), true),
        ("python3", format!("{main}if __name__ == 'main': main()"), Some("main"), true),
        ("python3", format!("{main}if '__name__' == '__main__': main()"), Some("main"), true),
        ("python3", format!("{main}if __name__ == '__main__': main()"), None, true),
        ("python3", format!("{main}code = main()"), None, true),
        ("python3", format!("{main}Thread(target=main).start()"), None, true),
        ("python3", "def f(): pass\ndef solve(): f()".into(), Some("solve"), false),
        ("python3", "def spare(): pass\nprint()".into(), None, true),
        (
            "javascript",
            "const main = () => 1;\nmodule.exports = { main };".into(),
            Some("main"),
            false,
        ),
        ("typescript", "function main(): void {}\nmain();".into(), None, true),
        ("ruby", "require 'set'\ndef main\n  puts gets\nend".into(), Some("main"), false),
        ("ruby", "def main\n  puts gets\nend\nmain".into(), None, true),
        ("shell", "main() { cat; }".into(), Some("main"), false),
        ("shell", "main() { cat; }\nmain".into(), None, true),
        ("c", "int main() {}".into(), None, true),
    ] {
        let language = all.get(id).unwrap();
        assert_eq!(uncalled_start(language, &source).as_deref(), uncalled, "{source}");
        assert_eq!(acts(language, &source), does_act, "{source}");
    }
}
