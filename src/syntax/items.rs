//! The functions, types, variables and imports that a source in Java, C++, Rust or Go is made of.

use std::ops::Range;

use regex::regex;
use tree_sitter::Node;

use super::code::{Code, Edit};
use super::languages;
use super::parse::{children, descendants, descendants_where};
use super::scan::{Token, TokenKind, closing_brackets, contains, is_in_word};
use crate::settings::Language;

#[derive(Clone, Debug, Default)]
pub struct Item {
    /// What it is called. For a test that a macro defines, the name that the macro is given.
    pub name: String,
    /// The class or module that it is in, if any.
    pub owner: String,
    /// With its annotations. The range of a class holds those of its members.
    pub range: Range<usize>,
    /// A function's, with its braces and in Java its `throws`.
    pub body: Option<Range<usize>>,
    /// It has an effect though no code names it, as a hook or a static assertion has.
    pub acts_by_itself: bool,
    /// It is a variable that is given a value.
    pub is_a_variable: bool,
    /// It is a type or an import. Without it, its name may still mean something, from a library.
    pub may_hide_another: bool,
}

const FUNCTIONS: &[&str] = &[
    "constructor_declaration",
    "function_declaration",
    "function_definition",
    "function_item",
    "method_declaration",
];
const WITH_MEMBERS: &[&str] = &[
    "class_declaration",
    "class_specifier",
    "enum_declaration",
    "impl_item",
    "interface_declaration",
    "mod_item",
    "record_declaration",
    "struct_specifier",
];
const IMPORTS_AND_TYPES: &[&str] = &[
    "alias_declaration",
    "enum_item",
    "extern_crate_declaration",
    "import_declaration",
    "preproc_include",
    "struct_item",
    "type_declaration",
    "type_definition",
    "type_item",
    "use_declaration",
    "using_declaration",
];
const VARIABLES_AND_THE_LIKE: &[&str] = &[
    "const_declaration",
    "const_item",
    "declaration",
    "field_declaration",
    "macro_invocation",
    "static_item",
    "var_declaration",
];

/// In the order of the text, each before its members. What lies within a function is no item.
pub fn items(language: &Language, source: &str) -> Vec<Item> {
    let notation = languages::of(language).notation();
    let mut items = test_macros(&Code::new(notation, source));
    // No grammar knows those macros.
    let rest = blanked(source, items.iter().map(|item| item.range.clone()));
    let code = Code::new(notation, &rest);
    let whole_kinds = [FUNCTIONS, IMPORTS_AND_TYPES, VARIABLES_AND_THE_LIKE].concat();
    let is_whole = |node: Node| whole_kinds.contains(&node.kind());
    let mut owners: Vec<Item> = Vec::new();
    for node in code.root().into_iter().flat_map(|it| descendants_where(it, |it| !is_whole(it))) {
        let has_members = WITH_MEMBERS.contains(&node.kind());
        if has_members || is_whole(node) {
            owners.retain(|owner| owner.range.contains(&node.start_byte()));
            let owner = owners.last().map(|owner| owner.name.clone()).unwrap_or_default();
            let item = Item { owner, ..item_of(&code, node) };
            owners.extend(has_members.then(|| item.clone()));
            items.push(item);
            items.extend(listed_in(&code, node));
        }
    }
    items.sort_by_key(|item| item.range.start);
    items
}

/// The source with spaces in these places, so that everything else stays where it is.
fn blanked(source: &str, ranges: impl Iterator<Item = Range<usize>>) -> String {
    let mut bytes = source.as_bytes().to_vec();
    for range in ranges {
        bytes[range].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    String::from_utf8(bytes).expect("whole characters are replaced")
}

fn item_of(code: &Code, node: Node) -> Item {
    let kind = node.kind();
    let name = name_of(code, node).to_owned();
    let range = whole_range(node);
    let body = node.child_by_field_name("body").filter(|_| FUNCTIONS.contains(&kind));
    let throws = children(node).into_iter().find(|child| child.kind() == "throws");
    let head = &code.text[range.start..body.map_or(range.end, |body| body.start_byte())];
    let is_a_hook = regex!(r"(?i)^(set_?up|tear_?down|(test)?main$|init$|_$)").is_match(&name)
        || kind == "constructor_declaration"
        // C++ gives no type to a constructor or a destructor.
        || kind == "function_definition" && node.child_by_field_name("type").is_none();
    let is_marked = regex!(r"@\w|\boverride\b").is_match(head) && !WITH_MEMBERS.contains(&kind);
    Item {
        body: body.map(|body| throws.unwrap_or(body).start_byte()..body.end_byte()),
        acts_by_itself: is_a_hook || is_marked,
        is_a_variable: VARIABLES_AND_THE_LIKE.contains(&kind) && head.contains(['=', '{']),
        may_hide_another: IMPORTS_AND_TYPES.contains(&kind) || WITH_MEMBERS.contains(&kind),
        name,
        range,
        ..Item::default()
    }
}

/// With C++'s `template <…>` and Rust's attributes, which the grammars put outside an item.
fn whole_range(node: Node) -> Range<usize> {
    let node = node.parent().filter(|it| it.kind() == "template_declaration").unwrap_or(node);
    let before = std::iter::successors(node.prev_named_sibling(), Node::prev_named_sibling);
    let attributes = before.take_while(|it| it.kind() == "attribute_item" || it.is_extra());
    let first = attributes.filter(|it| !it.is_extra()).last().unwrap_or(node);
    let semicolon = node.next_sibling().filter(|it| it.kind() == ";");
    first.start_byte()..semicolon.unwrap_or(node).end_byte()
}

fn name_of<'a>(code: &Code<'a>, node: Node) -> &'a str {
    if matches!(node.kind(), "import_declaration" | "use_declaration" | "using_declaration") {
        return imported_name(code.text_of(node));
    }
    let declarators = std::iter::successors(Some(node), |outer| match outer.kind() {
        "var_declaration" | "const_declaration" | "type_declaration" => outer.named_child(0),
        "reference_declarator" => outer.named_child(0),
        _ => outer.child_by_field_name("name").or(outer.child_by_field_name("declarator")),
    });
    declarators.skip(1).last().map_or("", |name| code.text_of(name))
}

/// The last word, as in `import lab.Stack;` or `use lab::Stack as Pile;`. A wildcard or a list has none.
fn imported_name(import: &str) -> &str {
    let import = import.trim_end_matches([';', ' ']);
    import.rsplit(|c| !is_in_word(c)).next().unwrap_or_default()
}

/// The names in Rust's `use a::{b, c}`, and the lines of Go's `import (…)` and `var (…)`.
fn listed_in(code: &Code, node: Node) -> Vec<Item> {
    let is_a_list =
        |it: &Node| matches!(it.kind(), "use_list" | "import_spec_list" | "var_spec_list");
    if !matches!(node.kind(), "use_declaration" | "import_declaration" | "var_declaration") {
        return Vec::new();
    }
    let mut items = Vec::new();
    for entry in descendants(node).filter(is_a_list).flat_map(children) {
        let comma = entry.next_sibling().filter(|it| it.kind() == ",");
        let range = entry.start_byte()..comma.unwrap_or(entry).end_byte();
        items.push(if node.kind() == "use_declaration" {
            let name = imported_name(code.text_of(entry)).to_owned();
            Item { name, range, may_hide_another: true, ..Item::default() }
        } else {
            Item { range, ..item_of(code, entry) }
        });
    }
    items
}

/// Such as `TEST(Stack, Pops) {…}`, `TEST_CASE("pops") {…}` and `INSTANTIATE_TEST_SUITE_P(…);`.
fn test_macros(code: &Code) -> Vec<Item> {
    let tokens = code.tokens();
    let closing = closing_brackets(tokens);
    let mut items = Vec::new();
    let mut at = 0;
    while at + 1 < tokens.len() {
        let Some(close) = closing[at + 1].filter(|_| begins_a_test_macro(code, at)) else {
            at += 1;
            continue;
        };
        let next = tokens.get(close + 1);
        let end_of_body = next.filter(|it| it.is("{")).and_then(|_| closing[close + 1]);
        let last = end_of_body.unwrap_or(close + usize::from(next.is_some_and(|it| it.is(";"))));
        let arguments = &tokens[at + 2..close];
        let title = arguments.iter().find(|token| token.kind == TokenKind::Text);
        let word = |at: usize| arguments.get(at).map_or("", |token| token.text).to_owned();
        items.push(Item {
            name: title.map_or_else(|| word(2), |title| title.text.to_owned()),
            owner: if title.is_some() { String::new() } else { word(0) },
            range: tokens[at].start..tokens[last].end(),
            body: end_of_body.map(|end| tokens[close + 1].start..tokens[end].end()),
            ..Item::default()
        });
        at = last + 1;
    }
    items
}

fn begins_a_test_macro(code: &Code, at: usize) -> bool {
    let tokens = code.tokens();
    let name = regex!(r"^([A-Z]+_)*(TEST|SCENARIO)(_[A-Z]+)*$");
    if !(tokens[at].is_word() && tokens[at + 1].is("(") && name.is_match(tokens[at].text)) {
        return false;
    }
    let before = code.text[..tokens[at].start].trim_end_matches([' ', '\t']);
    let (above, line) = before.rsplit_once('\n').unwrap_or(("", before));
    let is_in_a_macro = line.trim_start().starts_with('#') || above.ends_with('\\');
    !is_in_a_macro && (line.is_empty() || line.ends_with([';', '{', '}']))
}

/// Where a source has this name, other than as a member of something.
pub fn uses_of(language: &Language, source: &str, name: &str) -> Vec<usize> {
    let code = Code::new(languages::of(language).notation(), source);
    let tokens = code.tokens();
    let is_a_member = |token: &Token| {
        let before = source[..token.start].trim_end();
        let node =
            code.root().and_then(|it| it.descendant_for_byte_range(token.start, token.end()));
        let qualifier =
            before.strip_suffix("::").and_then(|it| it.rsplit(|c| !is_in_word(c)).next());
        qualifier.is_some_and(|it| !it.is_empty() && !contains(tokens, &["namespace", it]))
            || before.ends_with('.')
            || before.ends_with("->")
            || node.is_some_and(|node| node.kind() == "field_identifier")
            || before.ends_with(['{', ',']) && regex!("^:[^:=]").is_match(&source[token.end()..])
    };
    tokens.iter().filter(|token| token.is(name) && !is_a_member(token)).map(|it| it.start).collect()
}

/// The source with another text in each of these places. Every line keeps its number.
pub fn with_replaced(
    language: &Language,
    source: &str,
    all: Vec<(Range<usize>, String)>,
) -> String {
    let edits = all.into_iter().map(|(range, text)| Edit { range, text });
    Code::new(languages::of(language).notation(), source).edited(edits.collect())
}
