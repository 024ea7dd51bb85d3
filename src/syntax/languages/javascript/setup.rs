//! Picks the top-level statements that set a function up, leaving out the student's own program:
//! whatever reads the input or calls the function.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use tree_sitter::Node;

use super::script;
use super::usage::{self, Usage};
use crate::basics::text;
use crate::syntax::code::Code;
use crate::syntax::parse::children;

const STDIN: &str = "process.stdin";

/// What the harness is given.
#[derive(Serialize)]
pub struct Setup {
    /// The whole source as a script, to check its syntax.
    script: String,
    /// What to run, in order.
    pieces: Vec<Piece>,
}

#[derive(Default, Serialize)]
struct Piece {
    code: String,
    /// Counted from 0.
    line: usize,
    /// Its value is a promise, which has to be waited for.
    awaits: bool,
    /// The module that has to be loaded first.
    imports: Option<String>,
}

/// A top-level statement, or one variable of a declaration that has several.
struct Statement<'tree> {
    node: Node<'tree>,
    /// `const`, `let` or `var` for a variable, and otherwise empty.
    keyword: &'static str,
    /// The names that it gives a value.
    binds: Vec<String>,
    /// What happens when it runs.
    usage: Usage,
}

/// What the top level defines.
#[derive(Default)]
struct Definitions {
    /// What a call of each function or method does.
    bodies: HashMap<String, Vec<Usage>>,
    /// Other names for things. An instance is another name for its class.
    aliases: HashMap<String, String>,
}

impl Setup {
    pub fn of(code: &Code, function: &str) -> Setup {
        let edits = script::edits(code);
        let script = code.edited_within(0..code.text.len(), &edits);
        let Some(root) = code.root().filter(|_| code.is_sound()) else {
            // Where its statements end cannot be told, though Node may still accept it.
            return Setup {
                pieces: vec![Piece { code: script.clone(), ..Piece::default() }],
                script,
            };
        };
        let mut kept = statements_of_setup(code, root, function);
        kept.sort_by_key(|statement| !is_hoisted(statement.node));
        let piece = |statement: &Statement| {
            let text = code.edited_within(statement.node.byte_range(), &edits);
            let line = statement.node.start_position().row;
            let awaits = script::awaits(statement.node);
            let imports = script::module_of(code, statement.node).map(str::to_owned);
            let code = if awaits {
                script::as_promise(code, statement.node, &text)
            } else {
                format!("{} {text}", statement.keyword)
            };
            Piece { code, line, awaits, imports }
        };
        Setup { pieces: kept.iter().map(piece).collect(), script }
    }
}

/// Where each top-level statement or variable that sets the function up begins.
pub fn starts_of_setup(code: &Code, root: Node, function: &str) -> HashSet<usize> {
    statements_of_setup(code, root, function).iter().map(|one| one.node.start_byte()).collect()
}

fn statements_of_setup<'tree>(
    code: &Code,
    root: Node<'tree>,
    function: &str,
) -> Vec<Statement<'tree>> {
    let mut definitions = Definitions::default();
    let mut statements = Vec::new();
    for node in children(root) {
        statements.extend(definitions.read_top_level(code, node));
    }
    definitions.without_program(statements, function)
}

fn is_hoisted(node: Node) -> bool {
    usage::is_function(node) || node.kind() == "import_statement"
}

impl Definitions {
    fn read_top_level<'tree>(&mut self, code: &Code, node: Node<'tree>) -> Vec<Statement<'tree>> {
        let node = node.child_by_field_name("declaration").unwrap_or(node);
        if !matches!(node.kind(), "lexical_declaration" | "variable_declaration") {
            return vec![self.read(code, node, "")];
        }
        let keyword = node.child(0).map_or("var", |keyword| keyword.kind());
        children(node).into_iter().map(|variable| self.read(code, variable, keyword)).collect()
    }

    fn read<'tree>(
        &mut self,
        code: &Code,
        node: Node<'tree>,
        keyword: &'static str,
    ) -> Statement<'tree> {
        let mut statement = Statement { node, keyword, binds: Vec::new(), usage: Usage::default() };
        if let Some(name) = usage::name_for_stdin(code, node) {
            self.aliases.insert(name.to_owned(), STDIN.to_owned());
        }
        let Some((target, value)) = target_and_value(node) else {
            if !matches!(node.kind(), "import_statement" | "export_statement") {
                statement.usage = Usage::of(code, node, "");
            }
            return statement;
        };
        let Some(name) = path(code, target) else {
            statement.binds =
                usage::bound_names(code, target).into_iter().map(str::to_owned).collect();
            statement.usage = Usage::of(code, node, "");
            return statement;
        };
        statement.usage = self.define(code, &name, value);
        statement.binds.push(name);
        statement
    }

    /// Notes what a name stands for, and gives what working out its value does.
    fn define(&mut self, code: &Code, name: &str, value: Node) -> Usage {
        if usage::is_function(value) {
            let owner = name.rsplit_once('.').map_or(name, |(owner, _)| owner);
            self.bodies.entry(name.to_owned()).or_default().push(Usage::of(code, value, owner));
            return Usage::default();
        }
        let members = match value.kind() {
            "class" | "class_declaration" => value.child_by_field_name("body").map(children),
            "object" => Some(children(value)),
            _ => None,
        };
        let Some(members) = members else {
            let usage = Usage::of(code, value, "");
            let Some(other) = path(code, value) else { return usage };
            self.aliases.insert(name.to_owned(), self.resolved(&other));
            // Giving the input another name reads nothing yet.
            return if value.kind() == "new_expression" { usage } else { Usage::default() };
        };
        let mut usage = Usage::default();
        for member in members {
            let inner = member.child_by_field_name("value").unwrap_or(member);
            let own = Usage::of(code, inner, name);
            if usage::is_function(inner) {
                let key = ["name", "key", "property"].map(|field| code.field_text(member, field));
                self.bodies.entry(format!("{name}.{}", key.concat())).or_default().push(own);
            } else if value.kind() == "object" && !own.calls.is_empty() {
                usage.reads_input |= own.reads_input;
                usage.calls.extend(own.calls);
                usage.names.extend(own.names);
            } else {
                // Holding the input reads nothing yet.
                usage
                    .names
                    .extend(own.names.into_iter().filter(|name| self.resolved(name) != STDIN));
            }
        }
        usage
    }

    /// A path with the alias at its start replaced by what that stands for.
    fn resolved(&self, path: &str) -> String {
        let root = root_of(path);
        match self.aliases.get(path) {
            Some(other) => other.clone(),
            None => match self.aliases.get(root) {
                Some(other) => text::shorten(&format!("{other}{}", &path[root.len()..]), 255),
                None => path.to_owned(),
            },
        }
    }

    fn reads_directly(&self, usage: &Usage) -> bool {
        usage.reads_input || usage.names.iter().any(|name| self.resolved(name) == STDIN)
    }

    /// The functions in `seeds`, and all that lead to a call of one.
    fn with_callers(&self, seeds: Vec<String>) -> HashSet<String> {
        let mut callers: HashMap<String, Vec<String>> = HashMap::new();
        for (name, bodies) in &self.bodies {
            for callee in bodies.iter().flat_map(|body| &body.calls) {
                callers.entry(self.resolved(callee)).or_default().push(name.clone());
            }
        }
        reachable(seeds, &callers)
    }

    /// The top-level names that a function may depend on.
    fn needed_by(&self, function: &str, statements: &[Statement]) -> HashSet<String> {
        let mut uses: HashMap<String, Vec<String>> = HashMap::new();
        let mut add = |user: &str, usage: &Usage| {
            let used = usage.names.iter().map(|name| root_of(name).to_owned());
            uses.entry(root_of(user).to_owned()).or_default().extend(used);
        };
        for (name, bodies) in &self.bodies {
            bodies.iter().for_each(|body| add(name, body));
        }
        for statement in statements {
            statement.binds.iter().take(16).for_each(|name| add(name, &statement.usage));
        }
        for (alias, other) in &self.aliases {
            uses.entry(root_of(alias).to_owned()).or_default().push(root_of(other).to_owned());
        }
        reachable(vec![function.to_owned()], &uses)
    }

    /// The functions that read the input, or lead to one that does.
    fn readers(&self) -> HashSet<String> {
        let mut direct = Vec::new();
        for (name, bodies) in &self.bodies {
            if bodies.iter().any(|body| self.reads_directly(body)) {
                direct.push(name.clone());
            }
        }
        self.with_callers(direct)
    }

    fn calls_any(&self, statement: &Statement, functions: &HashSet<String>) -> bool {
        statement.usage.calls.iter().any(|callee| functions.contains(&self.resolved(callee)))
    }

    fn without_program<'tree>(
        &self,
        statements: Vec<Statement<'tree>>,
        function: &str,
    ) -> Vec<Statement<'tree>> {
        let readers = self.readers();
        let owners = ["", "exports.", "module.exports."];
        let spellings = owners.map(|owner| self.resolved(&format!("{owner}{function}")));
        let callers = self.with_callers(spellings.into());
        let needed = self.needed_by(function, &statements);
        let mut is_defined =
            statements.iter().any(|one| is_hoisted(one.node) && one.gives_value_to(function));
        let mut kept = Vec::new();
        for statement in statements {
            let reads =
                self.reads_directly(&statement.usage) || self.calls_any(&statement, &readers);
            let calls_function = self.calls_any(&statement, &callers);
            let is_set_up = if statement.gives_value_to(function) {
                // `var add = add(1, 2)` would put a result in the function's place.
                let replaces_it = is_defined && statement.is_a_call() && calls_function;
                is_defined = true;
                !replaces_it
            } else {
                !reads && (!calls_function || statement.declares_any(&needed))
            };
            if is_set_up {
                kept.push(statement);
            }
        }
        kept
    }
}

impl Statement<'_> {
    fn gives_value_to(&self, function: &str) -> bool {
        self.binds.iter().any(|name| name.rsplit('.').next() == Some(function))
    }

    fn declares_any(&self, names: &HashSet<String>) -> bool {
        !self.keyword.is_empty() && self.binds.iter().any(|name| names.contains(name))
    }

    fn is_a_call(&self) -> bool {
        target_and_value(self.node).is_some_and(|(_, value)| value.kind() == "call_expression")
    }
}

/// The two sides of a definition, declaration or assignment.
fn target_and_value(node: Node) -> Option<(Node, Node)> {
    match node.kind() {
        "function_declaration" | "generator_function_declaration" | "class_declaration" => {
            Some((node.child_by_field_name("name")?, node))
        }
        "variable_declarator" => {
            Some((node.child_by_field_name("name")?, node.child_by_field_name("value")?))
        }
        "expression_statement" => {
            let inner = node.named_child(0).filter(|one| one.kind() == "assignment_expression")?;
            Some((inner.child_by_field_name("left")?, inner.child_by_field_name("right")?))
        }
        _ => None,
    }
}

/// A method on a prototype is its class's.
fn path(code: &Code, expression: Node) -> Option<String> {
    let path = usage::path_from(code, expression, |root| Some(code.text_of(root).to_owned()))?;
    Some(path.replace(".prototype.", "."))
}

fn root_of(path: &str) -> &str {
    path.split('.').next().unwrap_or(path)
}

fn reachable(mut pending: Vec<String>, edges: &HashMap<String, Vec<String>>) -> HashSet<String> {
    let mut found = HashSet::new();
    while let Some(name) = pending.pop() {
        if !found.contains(&name) {
            pending.extend(edges.get(&name).into_iter().flatten().cloned());
            found.insert(name);
        }
    }
    found
}
