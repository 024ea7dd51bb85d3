//! What running a piece of JavaScript, or a function in it, calls and names, going by scope.

use std::collections::{HashMap, HashSet};

use tree_sitter::Node;

use crate::syntax::code::{Code, unquoted};
use crate::syntax::parse::{children, descendants, descendants_where};

/// Longer chains of members are not followed.
const LONGEST_PATH: usize = 4;

/// Names are those at the top level, and a member is written `Owner.member`.
#[derive(Default)]
pub struct Usage {
    pub calls: HashSet<String>,
    pub names: HashSet<String>,
    pub reads_input: bool,
}

impl Usage {
    /// That of a node and all the functions within it. `this` is what that word stands for.
    pub fn of(code: &Code, node: Node, this: &str) -> Usage {
        let mut scopes = Scopes { code, this, locals: HashMap::new(), function_ends: Vec::new() };
        let mut usage = Usage::default();
        for inner in descendants(node) {
            scopes.enter(inner);
            usage.add(&scopes, inner);
        }
        usage
    }

    fn add(&mut self, scopes: &Scopes, node: Node) {
        let code = scopes.code;
        match node.kind() {
            "identifier" | "shorthand_property_identifier" => self.names.extend(scopes.path(node)),
            "member_expression" => self.names.extend(scopes.path(node)),
            "new_expression" => {
                self.calls.extend(scopes.path(node).map(|class| format!("{class}.constructor")));
                self.calls.extend(scopes.path(node));
            }
            "call_expression" => {
                let Some(callee) = node.child_by_field_name("function") else { return };
                self.calls.extend(scopes.path(callee));
                let name = callee.child_by_field_name("property").unwrap_or(callee);
                let first = first_argument(code, node);
                self.reads_input |= opens_stdin(code.text_of(name), first);
            }
            _ => {}
        }
    }
}

/// A name that is declared below the top level.
struct Local {
    /// The offset at which its scope ends.
    end: usize,
    /// The class that it is an instance of, if that is plain to see.
    class: Option<String>,
}

/// The local names around a node. Nodes have to be entered in the order of the text.
struct Scopes<'a, 'text> {
    code: &'a Code<'text>,
    this: &'a str,
    locals: HashMap<&'text str, Local>,
    function_ends: Vec<usize>,
}

impl Scopes<'_, '_> {
    fn enter(&mut self, node: Node) {
        while self.function_ends.last().is_some_and(|end| *end <= node.start_byte()) {
            self.function_ends.pop();
        }
        let end = node.end_byte();
        match node.kind() {
            _ if is_function(node) => {
                self.function_ends.push(end);
                self.declare(node.child_by_field_name("parameters"), end);
                self.declare(node.child_by_field_name("parameter"), end);
            }
            "catch_clause" => self.declare(node.child_by_field_name("parameter"), end),
            "for_in_statement" if node.child_by_field_name("kind").is_some() => {
                self.declare(node.child_by_field_name("left"), end);
            }
            "statement_block" | "for_statement" | "switch_case" | "switch_default" => {
                for child in children(node) {
                    match child.kind() {
                        "lexical_declaration" => self.declare_variables(child, end),
                        "function_declaration"
                        | "generator_function_declaration"
                        | "class_declaration" => {
                            self.declare(child.child_by_field_name("name"), end)
                        }
                        _ => {}
                    }
                }
            }
            "variable_declaration" => {
                if let Some(&function_end) = self.function_ends.last() {
                    self.declare_variables(node, function_end);
                }
            }
            _ => {}
        }
    }

    fn declare_variables(&mut self, declaration: Node, end: usize) {
        for declarator in children(declaration) {
            let value = declarator.child_by_field_name("value");
            let made = value.filter(|value| value.kind() == "new_expression");
            let class = made.and_then(|made| self.path(made));
            self.declare(declarator.child_by_field_name("name"), end);
            if let Some(local) = self.locals.get_mut(self.code.field_text(declarator, "name")) {
                local.class = class;
            }
        }
    }

    fn declare(&mut self, pattern: Option<Node>, end: usize) {
        for name in pattern.into_iter().flat_map(|pattern| bound_names(self.code, pattern)) {
            let local = self.locals.entry(name).or_insert(Local { end, class: None });
            *local = Local { end: local.end.max(end), class: None };
        }
    }

    /// The top-level thing that an expression stands for. An instance stands for its class.
    fn path(&self, expression: Node) -> Option<String> {
        path_from(self.code, expression, |root| {
            let name = self.code.text_of(root);
            match self.locals.get(name).filter(|local| root.start_byte() < local.end) {
                Some(local) => local.class.clone(),
                None if root.kind() == "this" => Some(self.this.to_owned()),
                None => Some(name.to_owned()),
            }
        })
    }
}

/// `a.b.c` as text, where `resolve` says what `a` stands for. `require('a')` counts as `a`.
pub fn path_from(
    code: &Code,
    expression: Node,
    resolve: impl Fn(Node) -> Option<String>,
) -> Option<String> {
    let mut members = String::new();
    let mut node = expression;
    for _ in 0..=LONGEST_PATH {
        node = match node.kind() {
            "identifier" | "shorthand_property_identifier" | "this" => {
                return Some(resolve(node)? + &members);
            }
            "call_expression" if code.field_text(node, "function") == "require" => {
                let is_process = first_argument(code, node).is_some_and(is_process_module);
                return is_process.then(|| format!("process{members}"));
            }
            "member_expression" => {
                members.insert_str(0, &format!(".{}", code.field_text(node, "property")));
                node.child_by_field_name("object")?
            }
            "new_expression" => node.child_by_field_name("constructor")?,
            "parenthesized_expression" => node.named_child(0)?,
            _ => return None,
        };
    }
    None
}

fn first_argument<'a>(code: &Code<'a>, call: Node) -> Option<&'a str> {
    Some(unquoted(code.text_of(call.child_by_field_name("arguments")?.named_child(0)?)))
}

fn is_process_module(name: &str) -> bool {
    matches!(name, "process" | "node:process")
}

/// The names that a parameter list, or the left of a declaration, declares.
pub fn bound_names<'a>(code: &Code<'a>, pattern: Node) -> Vec<&'a str> {
    let mut names = Vec::new();
    let mut pending = vec![pattern];
    while let Some(node) = pending.pop() {
        match node.kind() {
            "identifier" | "shorthand_property_identifier_pattern" => {
                names.push(code.text_of(node))
            }
            "assignment_pattern" | "object_assignment_pattern" => {
                pending.extend(node.child_by_field_name("left"));
            }
            "required_parameter" | "optional_parameter" => {
                pending.extend(node.child_by_field_name("pattern"));
            }
            "pair_pattern" => pending.extend(node.child_by_field_name("value")),
            "formal_parameters" | "object_pattern" | "array_pattern" | "rest_pattern" => {
                pending.extend(children(node));
            }
            _ => {}
        }
    }
    names
}

pub fn is_function(node: Node) -> bool {
    matches!(
        node.kind(),
        "function_declaration"
            | "generator_function_declaration"
            | "function_expression"
            | "generator_function"
            | "arrow_function"
            | "method_definition"
    )
}

/// Whether a call of this function with this argument reads the standard input.
pub fn opens_stdin(function: &str, first_argument: Option<&str>) -> bool {
    match function {
        "readFileSync" | "readFile" | "readSync" | "createReadStream" | "openSync" => {
            matches!(first_argument, Some("0" | "/dev/stdin" | "/dev/fd/0"))
        }
        _ => function == "openStdin",
    }
}

/// The name that `import {stdin as name} from 'process'` or `{stdin: name} = process` declares.
pub fn name_for_stdin<'a>(code: &Code<'a>, node: Node) -> Option<&'a str> {
    let list = match node.kind() {
        "import_statement" if is_process_module(unquoted(code.field_text(node, "source"))) => node,
        "variable_declarator" => {
            let value = node.child_by_field_name("value")?;
            let owner = path_from(code, value, |root| Some(code.text_of(root).to_owned()))?;
            node.child_by_field_name("name").filter(|_| owner == "process")?
        }
        _ => return None,
    };
    let is_entry = |node: Node| {
        matches!(
            node.kind(),
            "import_specifier" | "pair_pattern" | "shorthand_property_identifier_pattern"
        )
    };
    let entries = descendants_where(list, |node| !is_entry(node)).filter(|node| is_entry(*node));
    for entry in entries {
        let parts = children(entry);
        if code.text_of(*parts.first().unwrap_or(&entry)) == "stdin" {
            return Some(code.text_of(*parts.last().unwrap_or(&entry)));
        }
    }
    None
}
