//! The data that a Python source spells out, read without running it.

use std::collections::HashMap;
use std::ops::Range;

use indexmap::IndexMap;
use regex::{Captures, regex};
use serde_json::Value;
use tree_sitter::Node;

use super::code::Code;
use super::parse::{children, descendants};
use super::statements::read;

/// Lists within lists.
const DEEPEST: usize = 32;
/// Of a text that is put together from others.
const LONGEST_TEXT: usize = 1 << 20;

/// What the top level of a module defines.
#[derive(Default)]
pub struct Literals {
    /// Each variable. It has no value if only a run could tell that.
    pub variables: HashMap<String, Option<Value>>,
    /// Those whose outermost decorator is a call.
    pub functions: Vec<Decorated>,
}

pub struct Decorated {
    pub name: String,
    /// The last part of its name.
    pub decorator: String,
    /// Each with its keyword, if it has one.
    pub arguments: Vec<(Option<String>, Option<Value>)>,
    pub range: Range<usize>,
    /// Its source, without that decorator.
    pub definition: String,
}

/// None for a source that cannot be parsed.
pub fn python_literals(source: &str) -> Option<Literals> {
    let code = read(source);
    let mut found = Literals::default();
    for statement in children(code.root().filter(|_| code.is_sound())?) {
        let reader = Reader { code: &code, variables: &found.variables };
        if statement.kind() == "decorated_definition" {
            found.functions.extend(reader.decorated(statement, source));
        } else if let Some((name, value)) = assignment(&code, statement) {
            found.variables.insert(name.to_owned(), reader.value(value, 0));
        } else if !statement.kind().ends_with("_definition") && !statement.kind().contains("import")
        {
            // It may bind or change any variable that it names.
            let names = descendants(statement).filter(|node| node.kind() == "identifier");
            found.variables.extend(names.map(|name| (code.text_of(name).to_owned(), None)));
        }
    }
    Some(found)
}

/// The name and the value of `name = value`.
fn assignment<'a, 't>(code: &Code<'a>, statement: Node<'t>) -> Option<(&'a str, Node<'t>)> {
    let node = statement.named_child(0).filter(|node| node.kind() == "assignment")?;
    let left = node.child_by_field_name("left").filter(|left| left.kind() == "identifier")?;
    let right = node.child_by_field_name("right").filter(|right| right.kind() != "assignment")?;
    Some((code.text_of(left), right))
}

/// The texts in which doctest looks for examples.
#[derive(Default)]
pub struct Docstrings {
    /// By the dotted name of what has each, which is empty for the module. One that only a run
    /// could tell has no text.
    pub texts: IndexMap<String, Option<String>>,
    /// The names in any argument `optionflags`.
    pub options: Vec<String>,
}

/// None for a source that cannot be parsed.
pub fn python_docstrings(source: &str) -> Option<Docstrings> {
    let code = read(source);
    let root = code.root().filter(|_| code.is_sound())?;
    let reader = Reader { code: &code, variables: &HashMap::new() };
    let mut found = Docstrings::default();
    reader.add_docstring(&mut found, "", root);
    let mut ahead = vec![(String::new(), root)];
    while let Some((mut holder, mut node)) = ahead.pop() {
        if matches!(node.kind(), "function_definition" | "class_definition") {
            let is_class = node.kind() == "class_definition";
            holder += code.field_text(node, "name");
            node = node.child_by_field_name("body")?;
            reader.add_docstring(&mut found, &holder, node);
            if !is_class {
                continue;
            }
            holder.push('.');
        }
        ahead.extend(children(node).into_iter().rev().map(|child| (holder.clone(), child)));
    }
    match python_literals(source)?.variables.remove("__test__") {
        Some(Some(Value::Object(more))) => found
            .texts
            .extend(more.into_iter().map(|(name, text)| {
                (format!("__test__.{name}"), text.as_str().map(str::to_owned))
            })),
        Some(None) => drop(found.texts.insert("__test__".to_owned(), None)),
        _ => {}
    }
    let keywords = code.nodes().filter(|node| node.kind() == "keyword_argument");
    let flags = keywords.filter(|node| code.field_text(*node, "name") == "optionflags");
    let names = flags.flat_map(descendants).filter(|node| node.kind() == "identifier");
    found.options = names.map(|name| code.text_of(name).to_owned()).collect();
    Some(found)
}

struct Reader<'r, 'a> {
    code: &'r Code<'a>,
    variables: &'r HashMap<String, Option<Value>>,
}

impl Reader<'_, '_> {
    /// Only one with an example is added.
    fn add_docstring(&self, found: &mut Docstrings, name: &str, body: Node) {
        let first = children(body).into_iter().next();
        let first = first.filter(|it| it.kind() == "expression_statement");
        let string =
            first.and_then(|it| it.named_child(0)).filter(|it| it.kind().ends_with("string"));
        if let Some(string) = string.filter(|it| self.code.text_of(*it).contains(">>>")) {
            found.texts.insert(name.to_owned(), self.text(string, 0));
        }
    }

    fn decorated(&self, node: Node, source: &str) -> Option<Decorated> {
        let outermost = node.named_child(0)?;
        let call = outermost.named_child(0).filter(|it| it.kind() == "call")?;
        let argument = |node: Node| match node.child_by_field_name("value") {
            Some(value) if node.kind() == "keyword_argument" => {
                (Some(self.code.field_text(node, "name").to_owned()), self.value(value, 0))
            }
            _ => (None, self.value(node, 0)),
        };
        Some(Decorated {
            name: self.code.field_text(node.child_by_field_name("definition")?, "name").to_owned(),
            decorator: self.code.field_text(call, "function").rsplit('.').next()?.to_owned(),
            arguments: children(call.child_by_field_name("arguments")?)
                .into_iter()
                .map(argument)
                .collect(),
            range: node.byte_range(),
            definition: source[outermost.end_byte()..node.end_byte()].trim_start().to_owned(),
        })
    }

    fn text(&self, node: Node, depth: usize) -> Option<String> {
        self.value(node, depth + 1)?.as_str().map(str::to_owned)
    }

    fn value(&self, node: Node, depth: usize) -> Option<Value> {
        if depth > DEEPEST {
            return None;
        }
        let written = self.code.text_of(node);
        let field = |name: &str| self.value(node.child_by_field_name(name)?, depth + 1);
        let parts = || children(node).into_iter().filter(|it| it.kind() != "line_continuation");
        match node.kind() {
            "true" | "false" => Some((written == "True").into()),
            "none" => Some(Value::Null),
            "integer" | "float" => written.replace('_', "").parse::<f64>().ok().map(Value::from),
            "string" => text_of_literal(written).map(Value::from),
            "concatenated_string" => {
                parts().map(|it| self.text(it, depth)).collect::<Option<String>>().map(Value::from)
            }
            "identifier" => self.variables.get(written)?.clone(),
            "parenthesized_expression" => self.value(parts().next()?, depth + 1),
            "list" | "tuple" => parts().map(|item| self.value(item, depth + 1)).collect(),
            "dictionary" => parts().map(|pair| self.entry(pair, "key", depth)).collect(),
            "unary_operator" if written.starts_with('-') => {
                Some((-field("argument")?.as_f64()?).into())
            }
            "binary_operator" => {
                combined(field("left")?, self.code.field_text(node, "operator"), field("right")?)
            }
            "call" => {
                let arguments = children(node.child_by_field_name("arguments")?);
                match (self.code.field_text(node, "function"), &arguments[..]) {
                    ("dict", _) => {
                        arguments.iter().map(|it| self.entry(*it, "name", depth)).collect()
                    }
                    ("dedent" | "textwrap.dedent", [only]) => {
                        Some(dedented(&self.text(*only, depth)?).into())
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// `"key": value`, or `name=value`.
    fn entry(&self, node: Node, key_field: &str, depth: usize) -> Option<(String, Value)> {
        let key = node.child_by_field_name(key_field)?;
        let key = if key_field == "name" {
            self.code.text_of(key).to_owned()
        } else {
            self.text(key, depth)?
        };
        Some((key, self.value(node.child_by_field_name("value")?, depth + 1)?))
    }
}

fn combined(left: Value, operator: &str, right: Value) -> Option<Value> {
    match (left, operator, right) {
        (Value::String(left), "+", Value::String(right)) => {
            (left.len() + right.len() <= LONGEST_TEXT).then(|| (left + &right).into())
        }
        (Value::Array(left), "+", Value::Array(right)) => Some([left, right].concat().into()),
        (Value::Array(items), "*", Value::Number(times)) => {
            let times = times.as_f64().filter(|times| *times <= 1000.0)? as usize;
            Some(vec![items; times].concat().into())
        }
        (Value::Number(left), _, Value::Number(right)) => {
            let (left, right) = (left.as_f64()?, right.as_f64()?);
            let result = match operator {
                "+" => left + right,
                "-" => left - right,
                "*" => left * right,
                "/" => left / right,
                _ => return None,
            };
            result.is_finite().then(|| result.into())
        }
        _ => None,
    }
}

fn dedented(text: &str) -> String {
    let filled = text.lines().filter(|line| !line.trim().is_empty());
    let margin = filled.map(|line| line.len() - line.trim_start_matches([' ', '\t']).len()).min();
    let lines = text.split('\n').map(|line| line.get(margin.unwrap_or(0)..).unwrap_or_default());
    Vec::from_iter(lines).join("\n")
}

/// None for bytes, a formatted string, or a character that is given by its name.
fn text_of_literal(literal: &str) -> Option<String> {
    let (prefix, quoted) = literal.split_at(literal.find(['"', '\''])?);
    let quotes = if quoted.starts_with("\"\"\"") || quoted.starts_with("'''") { 3 } else { 1 };
    let body = quoted.get(quotes..quoted.len().checked_sub(quotes)?)?;
    match &*prefix.to_lowercase() {
        "r" => Some(body.to_owned()),
        "" | "u" => unescaped(body),
        _ => None,
    }
}

fn unescaped(body: &str) -> Option<String> {
    let escape = regex!(
        r"(?s)\\(?:(?<octal>[0-7]{1,3})|(?<hex>x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8})|(?<other>.))"
    );
    let mut is_known = true;
    let text = escape.replace_all(body, |found: &Captures| {
        let number = match (found.name("octal"), found.name("hex")) {
            (Some(digits), _) => u32::from_str_radix(digits.as_str(), 8).ok(),
            (_, Some(digits)) => u32::from_str_radix(&digits.as_str()[1..], 16).ok(),
            _ => match &found["other"] {
                "\n" => return String::new(),
                itself @ ("\\" | "'" | "\"") => return itself.to_owned(),
                "N" => None,
                letter => match "abtnvfr".find(letter) {
                    Some(at) => Some(7 + at as u32),
                    None => return found[0].to_owned(),
                },
            },
        };
        let character = number.and_then(char::from_u32);
        is_known &= character.is_some();
        character.unwrap_or_default().to_string()
    });
    is_known.then(|| text.into_owned())
}

#[test]
fn what_is_spelt_out_has_its_value_and_what_is_computed_has_none() {
    let source = r#"
each = 1 / 2
a = {"points": [each] * 2, 'code': ('>>> x\n' r'\n\d' "\x41\101\d\\"), "more": dict(b=None)}
b = [n for n in range(3)]
c = []
c.append(1)
d = [c]
"#;
    let found = python_literals(source).unwrap().variables;
    let a = serde_json::json!({"points": [0.5, 0.5], "code": ">>> x\n\\n\\dAA\\d\\", "more": {"b": null}});
    assert_eq!(found["a"], Some(a));
    assert_eq!([&found["b"], &found["c"], &found["d"]], [&None; 3]);
}

#[test]
fn docstrings_are_those_that_doctest_finds() {
    let source = "'>>> 0'\ndef f():\n  # note\n  '>>> 1'\n  def inner():\n    '>>> 2'\nif x:\n  class A:\n    'prose'\n    @property\n    def p(self):\n      '>>> 3'\n__test__ = {'t': '>>> 4'}\ntestmod(optionflags=doctest.ELLIPSIS)\n";
    let found = python_docstrings(source).unwrap();
    assert_eq!(Vec::from_iter(found.texts.keys()), ["", "f", "A.p", "__test__.t"]);
    assert_eq!(found.texts["A.p"].as_deref(), Some(">>> 3"));
    assert!(found.options.contains(&"ELLIPSIS".to_owned()));
}
