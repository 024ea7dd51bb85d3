//! Go.

use tree_sitter::Node;

use crate::syntax::code::{Code, Edit, Notation, unquoted};
use crate::syntax::language::{Binding, DeclarationKind, Prepared, RawSource, Syntax, named};
use crate::syntax::scan::{self, Lexicon, Literal};

static NOTATION: Notation = Notation {
    grammar: Some(|| tree_sitter_go::LANGUAGE.into()),
    lexicon: Lexicon { other_literal: raw_string, ..Lexicon::LIKE_C },
    text_kinds: &[],
    call: ("call_expression", "function"),
    import_words: &["import"],
};

pub struct Go;

impl Syntax for Go {
    fn notation(&self) -> &'static Notation {
        &NOTATION
    }

    fn is_program(&self, code: &Code) -> bool {
        scan::contains(code.tokens(), &["func", "main", "("])
    }

    fn imports(&self, code: &Code) -> Vec<String> {
        let imports = code.nodes().filter(|node| node.kind() == "import_spec");
        let packages = imports.map(|import| code.field_text(import, "path"));
        let comments = code.tokens_and_comments().into_iter();
        let embedded = comments.filter_map(|token| token.text.strip_prefix("//go:embed "));
        let all = packages.chain(embedded.flat_map(str::split_whitespace));
        all.map(|path| unquoted(path).to_owned()).collect()
    }

    fn bindings_made_by(&self, code: &Code, node: Node) -> Vec<Binding> {
        if node.kind() != "import_spec" {
            return Vec::new();
        }
        let path = unquoted(code.field_text(node, "path"));
        vec![match code.field_text(node, "name") {
            "" => Binding::of(path),
            "." => Binding::all_in(path),
            alias => Binding::named(alias, path),
        }]
    }

    fn declared_by<'tree>(&self, node: Node<'tree>) -> Option<(DeclarationKind, Node<'tree>)> {
        match node.kind() {
            "function_declaration" | "method_declaration" => named(DeclarationKind::Function, node),
            "type_spec" => named(DeclarationKind::Class, node),
            "var_spec" => match node.child_by_field_name("value")?.named_child(0)?.kind() {
                "func_literal" => named(DeclarationKind::Function, node),
                "identifier" | "selector_expression" | "call_expression" => {
                    named(DeclarationKind::Alias, node)
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// Any package but `main` would be built as a library. A driver joins that package, and Go has
    /// no macro with which it could rename the student's `main` itself.
    fn prepare(&self, code: &Code, raw: &RawSource) -> Prepared {
        let mut edits = Vec::new();
        for three in code.tokens().windows(3) {
            let range = three[1].range();
            if three[0].is("package") {
                edits.push(Edit { range, text: "main".to_owned() });
            } else if raw.is_driven && scan::starts_with(three, &["func", "main", "("]) {
                edits.push(Edit { range, text: "studentMain".to_owned() });
            }
        }
        Prepared { stem: raw.stem.to_owned(), text: code.edited(edits) }
    }
}

fn raw_string(text: &str) -> Option<Literal> {
    text.starts_with('`').then(|| Literal::raw(text, 1, "`"))
}
