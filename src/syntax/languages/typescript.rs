//! TypeScript, which is read like JavaScript but for its grammar.

use tree_sitter::Node;

use super::javascript::{Javascript, starts_of_setup};
use crate::syntax::code::{Code, Edit, Notation};
use crate::syntax::language::{Binding, DeclarationKind, Prepared, RawSource, Syntax};
use crate::syntax::parse::children;
use crate::syntax::scan::Lexicon;

static NOTATION: Notation = Notation {
    grammar: Some(|| tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into()),
    lexicon: Lexicon { long_quotes: &["`"], ..Lexicon::LIKE_C },
    text_kinds: &["string_fragment", "regex_pattern"],
    call: ("call_expression", "function"),
    import_words: &["import", "require", "from"],
};

pub struct Typescript;

impl Syntax for Typescript {
    fn notation(&self) -> &'static Notation {
        &NOTATION
    }

    fn is_program(&self, code: &Code) -> bool {
        Javascript.is_program(code)
    }

    fn imports(&self, code: &Code) -> Vec<String> {
        Javascript.imports(code)
    }

    fn bindings_made_by(&self, code: &Code, node: Node) -> Vec<Binding> {
        Javascript.bindings_made_by(code, node)
    }

    fn declared_by<'tree>(&self, node: Node<'tree>) -> Option<(DeclarationKind, Node<'tree>)> {
        Javascript.declared_by(node)
    }

    fn prepare(&self, code: &Code, raw: &RawSource) -> Prepared {
        let is_called = raw.is_driven && !raw.function.is_empty();
        let text = if is_called { for_a_driver(code, raw.function) } else { code.text.to_owned() };
        Prepared { stem: raw.stem.to_owned(), text }
    }
}

/// The source as a module whose own program is compiled and not run. A driver finds what it
/// defines through `judgeScope`, whether or not that is exported.
fn for_a_driver(code: &Code, function: &str) -> String {
    let (mut edits, mut classes) = (Vec::new(), Vec::new());
    if let Some(root) = code.root().filter(|_| code.is_sound()) {
        let setup = starts_of_setup(code, root, function);
        for statement in children(root) {
            let declared = statement.child_by_field_name("declaration").unwrap_or(statement);
            if declared.kind() == "class_declaration" {
                classes.push(code.field_text(declared, "name"));
            }
            edits.extend(guards(statement, |node| setup.contains(&node.start_byte())));
        }
    }
    let scope =
        format!("{{ find: (name: string) => eval(name), classes: [{}] }}", classes.join(", "));
    format!("{}\n;(globalThis as any).judgeScope = {scope};\nexport {{}};\n", code.edited(edits))
}

/// Lets a statement of the set-up fail by itself, and keeps any other from running.
fn guards(statement: Node, is_setup: impl Fn(Node) -> bool) -> Vec<Edit> {
    let insert = |at: usize, text: String| Edit { range: at..at, text };
    let around = |node: Node, keyword: &str| {
        let guard = format!("; try {{ if ({} as boolean) {{ {keyword}", is_setup(node));
        [insert(node.start_byte(), guard), insert(node.end_byte(), " } } catch {}".to_owned())]
    };
    let is_namespace = statement.named_child(0).is_some_and(|it| it.kind() == "internal_module");
    match statement.kind() {
        "lexical_declaration" | "variable_declaration" => {
            // A `var` outlives the block that it is put in.
            let parts = statement.children(&mut statement.walk()).collect::<Vec<_>>();
            let marks = parts.into_iter().filter(|part| !part.is_named() && part.kind() != ";");
            let removed = marks.map(|mark| Edit { range: mark.byte_range(), text: String::new() });
            let variables = children(statement).into_iter().flat_map(|one| around(one, "var "));
            variables.chain(removed).collect()
        }
        "import_statement" | "export_statement" | "empty_statement" => Vec::new(),
        kind if kind.ends_with("_statement") && !is_namespace => around(statement, "").into(),
        _ => Vec::new(),
    }
}
