//! The statements of a Python source, each with the names that it defines and uses.

use std::collections::HashSet;
use std::ops::Range;

use tree_sitter::Node;

use super::code::{Code, Edit};
use super::languages;
use super::parse::{children, descendants, descendants_where};
use crate::settings::{Language, Rules};

/// Classes within classes.
const DEEPEST: usize = 4;

#[derive(Debug, Default)]
pub struct Statement {
    /// What it binds, or changes in place. None if it may have other effects too.
    pub defines: Vec<String>,
    /// Outside its members. A string counts as a name, since it may be looked up as one.
    pub uses: HashSet<String>,
    /// The body of a class or of a set-up function, or the names of an import.
    pub members: Vec<Statement>,
    pub is_class: bool,
    /// With the comments that belong to it.
    range: Range<usize>,
    /// For an import: its text up to the first name.
    head: Option<String>,
}

impl Statement {
    /// Where it is in its source.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }
}

pub(super) fn read(source: &str) -> Code<'_> {
    let python = Language { rules: Some(Rules::Python), ..Language::default() };
    Code::new(languages::of(&python).notation(), source)
}

/// None for a source that cannot be parsed.
pub fn python_statements(source: &str) -> Option<Vec<Statement>> {
    let code = read(source);
    let root = code.root().filter(|_| code.is_sound())?;
    let assigned = children(root).into_iter().flat_map(|node| assigned_in(&code, node));
    Some(Reader { code: &code, variables: assigned.collect() }.block(root, 0))
}

/// The source of these statements with only those that it `keeps`. Every line keeps its number.
pub fn keep_statements(
    source: &str,
    all: &[Statement],
    keeps: &dyn Fn(&Statement) -> bool,
) -> String {
    let mut edits = Vec::new();
    let mut ahead = Vec::from_iter(all);
    while let Some(statement) = ahead.pop() {
        let kept = Vec::from_iter(statement.members.iter().filter(|member| keeps(member)));
        let text = match &statement.head {
            None if keeps(statement) => {
                ahead.extend(&statement.members);
                continue;
            }
            Some(_) if kept.len() == statement.members.len() => continue,
            Some(head) if !kept.is_empty() => {
                let names = Vec::from_iter(kept.iter().map(|name| &source[name.range.clone()]));
                format!("{head} {}", names.join(", "))
            }
            _ => "pass".to_owned(),
        };
        edits.push(Edit { range: statement.range.clone(), text });
    }
    read(source).edited(edits)
}

fn is_definition(node: Node) -> bool {
    matches!(node.kind(), "function_definition" | "class_definition" | "lambda")
}

/// The plain names that a statement assigns to, outside any function or class in it.
fn assigned_in<'a>(code: &Code<'a>, node: Node) -> Vec<&'a str> {
    let nodes = descendants_where(node, |node| !is_definition(node));
    let binders = nodes.filter(|node| matches!(node.kind(), "assignment" | "for_statement"));
    let targets = binders.filter_map(|node| node.child_by_field_name("left"));
    let parts = targets
        .flat_map(|it| descendants_where(it, |it| !matches!(it.kind(), "attribute" | "subscript")));
    parts.filter(|part| part.kind() == "identifier").map(|part| code.text_of(part)).collect()
}

struct Reader<'r, 'a> {
    code: &'r Code<'a>,
    /// Those of the module. To call a method of one changes nothing but it.
    variables: HashSet<&'a str>,
}

impl<'a> Reader<'_, 'a> {
    fn block(&self, block: Node, depth: usize) -> Vec<Statement> {
        children(block).into_iter().map(|node| self.statement(node, depth)).collect()
    }

    fn statement(&self, node: Node, depth: usize) -> Statement {
        let inner = node.child_by_field_name("definition").unwrap_or(node);
        let mut statement = Statement { range: with_comments(node), ..Statement::default() };
        match inner.kind() {
            "import_statement" | "import_from_statement" if self.imports(node, &mut statement) => {}
            "function_definition" | "class_definition" => {
                let name = self.code.field_text(inner, "name");
                let body = inner.child_by_field_name("body").unwrap_or(inner);
                statement.is_class = inner.kind() == "class_definition";
                statement.defines.push(name.to_owned());
                let is_set_up = name.to_lowercase().replace('_', "").starts_with("setup");
                if depth < DEEPEST && statement.is_class {
                    statement.members = self.block(body, depth + 1);
                } else if is_set_up {
                    statement.members =
                        children(body).into_iter().map(|it| self.of_set_up(it)).collect();
                }
                let skipped = Some(body).filter(|_| !statement.members.is_empty());
                let mut locals = assigned_in(self.code, body);
                // The parameters of a test or a fixture name other fixtures.
                if inner == node && !name.starts_with("test") {
                    let parameters = inner.child_by_field_name("parameters").map(children);
                    locals.extend(parameters.into_iter().flatten().map(|it| self.code.text_of(it)));
                }
                statement.uses = self.names(node, skipped, &locals);
            }
            _ => {
                statement.defines = self.defined_by(node).unwrap_or_default();
                statement.uses = self.names(node, None, &[]);
            }
        }
        statement
    }

    /// `self.table = [1, 2]` defines `table`. To call a method may do more.
    fn of_set_up(&self, node: Node) -> Statement {
        let calls_a_method = descendants(node)
            .any(|it| self.code.callee_of(it).is_some_and(|callee| callee.kind() == "attribute"));
        let assignment =
            node.named_child(0).filter(|it| it.kind() == "assignment" && !calls_a_method);
        let target = assignment.and_then(|it| it.child_by_field_name("left"));
        let own = target.filter(|it| matches!(self.code.field_text(*it, "object"), "self" | "cls"));
        Statement {
            defines: Vec::from_iter(own.map(|it| self.code.field_text(it, "attribute").to_owned())),
            uses: self.names(node, None, &[]),
            range: with_comments(node),
            ..Statement::default()
        }
    }

    /// Makes each name a member. Returns whether there are any, which `import *` has not.
    fn imports(&self, node: Node, statement: &mut Statement) -> bool {
        let module = node.child_by_field_name("module_name");
        for name in node.children_by_field_name("name", &mut node.walk()) {
            let bound = name.child_by_field_name("alias").or(name.named_child(0)).unwrap_or(name);
            let mut uses = self.names(name, None, &[]);
            uses.extend(module.into_iter().flat_map(|module| self.names(module, None, &[])));
            let defines = vec![self.code.text_of(bound).to_owned()];
            statement.members.push(Statement {
                defines,
                uses,
                range: name.byte_range(),
                ..Statement::default()
            });
        }
        let from = module.map_or(String::new(), |it| format!("from {} ", self.code.text_of(it)));
        statement.head = (!statement.members.is_empty()).then(|| from + "import");
        statement.head.is_some()
    }

    /// None unless all that a statement does is to bind names and fill the module's variables.
    fn defined_by(&self, node: Node) -> Option<Vec<String>> {
        let mut names = Vec::new();
        for part in descendants_where(node, |node| !is_definition(node)) {
            let changed = match part.kind() {
                "assignment" | "augmented_assignment" => part.child_by_field_name("left"),
                "expression_statement" => part.named_child(0).filter(|it| it.kind() == "call"),
                "function_definition" | "class_definition" | "raise_statement" => return None,
                "import_statement" | "import_from_statement" => return None,
                _ => None,
            };
            if changed.is_some_and(|it| it.kind().contains("pattern")) {
                names.extend(assigned_in(self.code, part));
            } else if let Some(changed) = changed {
                let first = descendants(changed).find(|it| it.kind() == "identifier")?;
                let name = self.code.text_of(first);
                let is_own = changed.kind() == "identifier" || self.variables.contains(name);
                names.push(Some(name).filter(|_| is_own)?);
            }
        }
        Some(names.into_iter().map(str::to_owned).collect())
    }

    /// The names in a node, but for those in `skipped` and the function's `locals`.
    fn names(&self, node: Node, skipped: Option<Node>, locals: &[&str]) -> HashSet<String> {
        let mut names = HashSet::new();
        let is_global = descendants(node).any(|it| it.kind() == "global_statement");
        for part in descendants_where(node, |it| Some(it) != skipped) {
            let text = self.code.text_of(part);
            let is_local = || {
                let attribute = part.parent().and_then(|it| it.child_by_field_name("attribute"));
                let is_in_body = std::iter::successors(part.parent(), Node::parent)
                    .take_while(|above| *above != node)
                    .any(|above| above.kind() == "block")
                    || part.parent().is_some_and(|it| it.kind() == "parameters");
                !is_global && is_in_body && attribute != Some(part)
            };
            if part.kind() == "string_content" {
                names.extend(text.split([',', '.', ':']).map(|word| word.trim().to_owned()));
            } else if part.kind() == "identifier" && !(locals.contains(&text) && is_local()) {
                names.insert(text.to_owned());
            }
        }
        names
    }
}

/// With the comments just above a statement, and the one behind it.
fn with_comments(node: Node) -> Range<usize> {
    let (mut first, column) = (node, node.start_position().column);
    while let Some(above) = first.prev_sibling().filter(|above| {
        let place = above.start_position();
        above.kind() == "comment"
            && place.column == column
            && place.row + 1 == first.start_position().row
    }) {
        first = above;
    }
    let behind = node.next_sibling().filter(|next| {
        next.kind() == "comment" && next.start_position().row == node.end_position().row
    });
    first.start_byte()..behind.unwrap_or(node).end_byte()
}
