//! One walk over a source's tree, which notes its functions, calls, imports and constructs.

use std::collections::HashMap;

use tree_sitter::Node;

use super::constructs::Construct;
use super::containers;
use super::facts::{Facts, Function, Mention, Role, parts};
use crate::basics::text;
use crate::syntax::code::Code;
use crate::syntax::language::{Binding, DeclarationKind, Syntax, all_imports};
use crate::syntax::parse::{children, descendants};
use crate::syntax::scan::{TokenKind, is_in_word};

/// Only so much of the end of a dotted name is read.
const LONGEST_PATH: usize = 255;

/// And of an expression that is called, which may hold many others.
const LONGEST_CALLEE: usize = 1000;

/// The kinds of node that are a name, with or without dots.
const NAMES: &[&str] = &[
    "identifier",
    "type_identifier",
    "attribute",
    "member_expression",
    "member_access_expression",
    "field_access",
    "selector_expression",
    "navigation_expression",
    "method_reference",
    "qualified_identifier",
    "qualified_name",
    "scoped_identifier",
    "scoped_type_identifier",
];

/// None if the source has no tree.
pub fn facts_of(syntax: &dyn Syntax, source: &str) -> Option<Facts> {
    let live = syntax.live_text(&Code::new(syntax.notation(), source));
    let code = Code::new(syntax.notation(), &live);
    let mut facts = Facts::default();
    facts.is_sound = code.is_sound();
    let mut walk = Walk {
        syntax,
        code: &code,
        facts,
        bindings: Vec::new(),
        functions: Vec::new(),
        classes: Vec::new(),
        named_until: 0,
    };
    descendants(code.root()?).filter(Node::is_named).for_each(|node| walk.visit(node));
    let Walk { mut facts, bindings, .. } = walk;
    facts.containers = containers::names(code.tokens(), &facts.classes);
    let targets = bindings.iter().map(|binding| binding.target.clone());
    let lines = first_lines(&code);
    for import in all_imports(syntax, &code).into_iter().chain(targets) {
        let path = parts(&import);
        let line = path.last().and_then(|last| lines.get(last)).copied().unwrap_or(1);
        facts.imports.push((path, line));
    }
    bindings.into_iter().for_each(|binding| facts.add_binding(binding));
    Some(facts)
}

/// The line in which each part of a name first stands.
fn first_lines(code: &Code) -> HashMap<String, usize> {
    let (mut lines, mut line, mut counted) = (HashMap::new(), 1, 0);
    for token in code.tokens() {
        line += code.text[counted..token.start].matches('\n').count();
        counted = token.start;
        for part in parts(token.text) {
            lines.entry(part).or_insert(line);
        }
    }
    lines
}

struct Walk<'w> {
    syntax: &'w dyn Syntax,
    code: &'w Code<'w>,
    facts: Facts,
    bindings: Vec<Binding>,
    /// The functions and classes around the node, outermost first, each with where it ends.
    functions: Vec<(usize, usize)>,
    classes: Vec<(String, usize)>,
    /// Up to here, the text has been read for want of a tree.
    named_until: usize,
}

impl Walk<'_> {
    fn visit(&mut self, node: Node) {
        let (kind, start) = (node.kind(), node.start_byte());
        let line = node.start_position().row + 1;
        while self.functions.pop_if(|(_, end)| *end <= start).is_some() {}
        while self.classes.pop_if(|(_, end)| *end <= start).is_some() {}
        self.bindings.extend(self.syntax.bindings_made_by(self.code, node));
        // C# has a node of this name for any statement outside a class.
        let construct = Construct::of_node(kind).filter(|found| {
            *found != Construct::Global || self.code.text_of(node).starts_with("global ")
        });
        self.facts.constructs.extend(construct.map(|construct| (construct, line)));
        self.note_declaration(node);
        self.note_call(node);
        if matches!(kind, "preproc_arg" | "token_tree" | "ERROR") && start >= self.named_until {
            self.named_until = node.end_byte();
            self.scan(node);
        }
        self.note_names_in(node);
    }

    fn note_declaration(&mut self, node: Node) {
        if node.kind() == "impl_item" {
            let name = parts(self.code.field_text(node, "type")).into_iter().next();
            self.classes
                .push((text::shorten(&name.unwrap_or_default(), LONGEST_PATH), node.end_byte()));
        }
        let Some((kind, name)) = self.syntax.declared_by(node) else { return };
        let own = parts(self.code.text_of(name)).pop().unwrap_or_default();
        let own = text::shorten(&own, LONGEST_PATH);
        let value = node.child_by_field_name("value");
        let is_lambda = value.is_some_and(|value| value.kind() == "lambda_expression");
        if kind == DeclarationKind::Class {
            self.facts.constructs.push((Construct::Class, node.start_position().row + 1));
            self.facts.classes.insert(own.clone());
            self.classes.push((own, node.end_byte()));
        } else if kind == DeclarationKind::Function || is_lambda {
            // C++ may name the class before the function, and Go has it as the receiver.
            let (mut path, _) = trailing_path(&self.code.text[node.start_byte()..name.end_byte()]);
            let qualifier = path.len().checked_sub(2).map(|at| path.swap_remove(at));
            let receiver = self
                .code
                .field_text(node, "receiver")
                .split(|c| !is_in_word(c))
                .rfind(|word| !word.is_empty());
            let is_nested = |end: usize| {
                self.functions.last().is_some_and(|(_, own_end)| {
                    *own_end <= end && node.kind() == "function_definition"
                })
            };
            let around = self.classes.last().filter(|(_, end)| !is_nested(*end));
            let around = around.map(|(class, _)| class.clone());
            let is_list = |child: &Node| {
                child.kind().ends_with("parameters") || child.kind() == "parameter_list"
            };
            let list = node
                .child_by_field_name("parameters")
                .or_else(|| descendants(node).take(60).find(is_list));
            self.functions.push((self.facts.functions.len(), node.end_byte()));
            self.facts.functions.push(Function {
                name: own,
                class: qualifier.or(receiver.map(str::to_owned)).or(around),
                parameters: list.map(|list| children(list).len()),
            });
        }
    }

    fn note_call(&mut self, node: Node) {
        let (start, callee) = match node.kind() {
            "object_creation_expression" | "new_expression" => {
                let class =
                    node.child_by_field_name("type").or(node.child_by_field_name("constructor"));
                (class.map_or(0, |class| class.start_byte()), class)
            }
            "macro_invocation" => (node.start_byte(), node.child_by_field_name("macro")),
            "decorator" => (node.start_byte() + 1, node.named_child(0)),
            _ => (node.start_byte(), self.code.callee_of(node)),
        };
        let Some(callee) = callee else { return };
        let is_list =
            |child: &Node| child.kind().ends_with("arguments") || child.kind() == "argument_list";
        let arguments = children(node).into_iter().rfind(is_list).map(|list| children(list).len());
        let start = if node.kind() == "command" { callee.start_byte() } else { start };
        let text = self.code.text.get(start..callee.end_byte()).unwrap_or_default();
        self.mention(text, Role::Called { arguments }, callee.end_position().row + 1);
    }

    /// Notes the children of a node that are whole names.
    fn note_names_in(&mut self, parent: Node) {
        let kind = parent.kind();
        if NAMES.contains(&kind) {
            return;
        }
        let mut cursor = parent.walk();
        let mut has_child = cursor.goto_first_child();
        while has_child {
            let (node, field) = (cursor.node(), cursor.field_name().unwrap_or_default());
            has_child = cursor.goto_next_sibling();
            if !NAMES.contains(&node.kind()) {
                continue;
            }
            let text = self.code.text_of(node);
            let is_value = matches!(field, "right" | "value")
                && !kind.contains("binary")
                && !kind.starts_with("for")
                || kind.contains("argument") && field != "name" && !kind.starts_with("type")
                || matches!(
                    kind,
                    "list"
                        | "array"
                        | "initializer_list"
                        | "parenthesized_expression"
                        | "return_statement"
                );
            let is_given_a_value =
                matches!(field, "left" | "name" | "declarator" | "pattern" | "alias")
                    && !kind.contains("binary")
                    || ["parameter", "pattern", "variable_declaration", "expression_list"]
                        .iter()
                        .any(|word| kind.contains(word));
            if !is_value
                && is_given_a_value
                && node.kind() == "identifier"
                && self.code.callee_of(parent) != Some(node)
                && self.syntax.declared_by(parent) != Some((DeclarationKind::Function, node))
            {
                self.facts.variables.insert(text.to_owned());
                self.facts.parameters.extend(kind.contains("parameter").then(|| text.to_owned()));
            }
            let role = if is_value { Role::Value } else { Role::Other };
            self.mention(text, role, node.start_position().row + 1);
        }
    }

    /// For the body of a macro, and for what the parser could not place.
    fn scan(&mut self, node: Node) {
        let text = self.code.text_of(node);
        let mut tokens = self.code.notation.lexicon.scan(text);
        tokens.retain(|token| token.kind != TokenKind::Comment);
        let (mut line, mut counted) = (node.start_position().row + 1, 0);
        for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.is_word()) {
            line += text[counted..token.start].matches('\n').count();
            counted = token.start;
            self.facts
                .constructs
                .extend(Construct::of_keyword(token.text).map(|found| (found, line)));
            let is_called = tokens.get(at + 1).is_some_and(|next| next.is("("));
            if is_called || tokens.len() == 1 && node.kind() == "preproc_arg" {
                let (path, _) = trailing_path(&text[..token.end()]);
                let is_on_a_value = path.len() == 1 && at > 0 && tokens[at - 1].is(".");
                self.add(path, is_on_a_value, Role::Called { arguments: None }, line);
            }
        }
    }

    fn mention(&mut self, text: &str, role: Role, line: usize) {
        let start =
            (text.len().saturating_sub(LONGEST_CALLEE)..).find(|&at| text.is_char_boundary(at));
        let text = text[start.unwrap_or(0)..].trim_matches(['(', ')']);
        if let Some((_, method)) =
            text.strip_prefix("super(").and_then(|rest| rest.split_once(")."))
        {
            return self.add(vec!["super".to_owned(), method.to_owned()], false, role, line);
        }
        // The arguments of a template, as in `sort<int>`, are no part of its name.
        let plain = if text.ends_with('>') { text.split('<').next().unwrap_or(text) } else { text };
        let (path, is_whole) = trailing_path(plain.trim_matches(':'));
        self.add(path, !is_whole, role, line);
    }

    fn add(&mut self, path: Vec<String>, is_on_a_value: bool, role: Role, line: usize) {
        let within = self.functions.last().map(|(index, _)| *index);
        if !path.is_empty() {
            self.facts.mentions.push(Mention { path, is_on_a_value, role, line, within });
        }
    }
}

/// The dotted name that a text ends in, and whether that is all of the text.
fn trailing_path(text: &str) -> (Vec<String>, bool) {
    let mut path = Vec::new();
    let mut rest = text.trim_end();
    while text.len() - rest.len() < LONGEST_PATH {
        let before = rest.trim_end_matches(is_in_word);
        if before.len() == rest.len() {
            break;
        }
        path.insert(0, rest[before.len()..].to_owned());
        let joined = ["?.", "!!.", ".", "::", "->"]
            .iter()
            .find_map(|joint| before.trim_end().strip_suffix(joint));
        let Some(joined) = joined else { return (path, before.trim().is_empty()) };
        rest = joined.trim_end();
    }
    (path, false)
}
