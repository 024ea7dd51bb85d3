//! Rewrites a module's syntax as a script's, so that its statements can be run one at a time.

use std::ops::Range;

use tree_sitter::Node;

use super::usage;
use crate::syntax::code::{Code, Edit, unquoted};
use crate::syntax::parse::{children, descendants_where};

/// The edits, in the order of the text.
pub fn edits(code: &Code) -> Vec<Edit> {
    let mut edits = Vec::new();
    for node in code.nodes() {
        match node.kind() {
            "hash_bang_line" => edits.push(edit(node.byte_range(), "")),
            "import_statement" => edits.push(edit(node.byte_range(), &as_require(code, node))),
            "export_statement" => edits.push(without_export(code, node)),
            // The harness provides this.
            "meta_property" if code.text_of(node).starts_with("import") => {
                edits.push(edit(node.byte_range(), "__importMeta"));
            }
            "import" if node.is_named() => edits.push(edit(node.byte_range(), "__import")),
            _ => {}
        }
    }
    edits
}

/// Whether a top-level statement or variable waits for a promise, which a script cannot do.
pub fn awaits(node: Node) -> bool {
    let mut within = descendants_where(node, |inner| !usage::is_function(inner));
    within.any(|inner| match inner.kind() {
        "await_expression" => true,
        "for_in_statement" => inner.child(1).is_some_and(|word| word.kind() == "await"),
        _ => false,
    })
}

/// The `text` of such a node as a script whose value is a promise. Its variables stay global.
pub fn as_promise(code: &Code, node: Node, text: &str) -> String {
    let names = node.child_by_field_name("name").filter(|_| node.kind() == "variable_declarator");
    match names.map(|names| usage::bound_names(code, names).join(", ")) {
        Some(names) if !names.is_empty() => format!("var {names}; (async () => ({text}))()"),
        Some(_) => format!("(async () => ({text}))()"),
        None => format!("(async () => {{ {text}\n}})()"),
    }
}

/// The module that a statement imports, or exports from.
pub fn module_of<'a>(code: &Code<'a>, node: Node) -> Option<&'a str> {
    Some(unquoted(code.text_of(node.child_by_field_name("source")?)))
}

fn edit(range: Range<usize>, text: &str) -> Edit {
    Edit { range, text: text.to_owned() }
}

fn as_require(code: &Code, import: Node) -> String {
    let module = format!("require({})", code.field_text(import, "source"));
    let clauses = children(import).into_iter().filter(|child| child.kind() == "import_clause");
    let mut script = String::new();
    for part in clauses.flat_map(children) {
        script += &match part.kind() {
            "named_imports" => {
                let pairs = specifiers(code, part).map(|(name, alias)| format!("{name}: {alias}"));
                format!("const {{{}}} = {module};", pairs.collect::<Vec<_>>().join(", "))
            }
            "namespace_import" => format!("const {} = {module};", last_name(code, part)),
            _ => format!("const {} = __default({module});", code.text_of(part)),
        };
    }
    if script.is_empty() { module + ";" } else { script }
}

fn without_export(code: &Code, export: Node) -> Edit {
    if let Some(declaration) = export.child_by_field_name("declaration") {
        return edit(export.start_byte()..declaration.start_byte(), "");
    }
    if let Some(value) = export.child_by_field_name("value") {
        return edit(export.start_byte()..value.start_byte(), "exports.default = ");
    }
    let source = export.child_by_field_name("source");
    let module = source.map(|source| format!("require({})", code.text_of(source)));
    let clause = children(export).into_iter().find(|child| child.kind() == "export_clause");
    let script = match (clause, module) {
        (Some(clause), module) => {
            let owner = module.map_or(String::new(), |module| module + ".");
            // A getter, since a name may be exported above its declaration.
            let getters = specifiers(code, clause)
                .map(|(name, alias)| format!("get {alias}() {{ return {owner}{name}; }}"));
            let getters = getters.collect::<Vec<_>>().join(", ");
            format!(
                "Object.defineProperties(exports, Object.getOwnPropertyDescriptors({{{getters}}}));"
            )
        }
        (None, Some(module)) => format!("Object.assign(exports, {module});"),
        (None, None) => String::new(),
    };
    edit(export.byte_range(), &script)
}

/// Each name in `{a, b as c}`, and the name that it goes by.
fn specifiers<'a>(code: &Code<'a>, list: Node) -> impl Iterator<Item = (&'a str, &'a str)> {
    let all = children(list).into_iter();
    all.map(|specifier| (code.field_text(specifier, "name"), last_name(code, specifier)))
}

fn last_name<'a>(code: &Code<'a>, node: Node) -> &'a str {
    code.text_of(children(node).pop().unwrap_or(node))
}
