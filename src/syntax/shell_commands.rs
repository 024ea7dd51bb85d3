//! The commands that a shell script would run, as far as its text shows.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use regex::{Captures, regex};
use tree_sitter::Node;

use super::code::Code;
use super::languages;
use super::parse::children;
use crate::settings::{Language, Rules};

/// Statements within statements.
const DEEPEST: usize = 64;
/// Loops within loops multiply.
const MOST_STEPS: usize = 100_000;
const LONGEST_VALUE: usize = 1 << 14;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ShellCommand {
    /// Never empty. What only a run could tell, such as `$(date)`, stays as it is written.
    pub words: Vec<String>,
    /// It lies in a branch or a function, so it may not run.
    pub is_conditional: bool,
    /// The files that its output is sent to.
    pub writes: Vec<String>,
    /// Where it is written, with its redirections.
    pub range: Range<usize>,
}

/// In their order, with variables filled in and `for` loops unrolled. None for a script that cannot be parsed.
pub fn shell_commands(source: &str) -> Option<Vec<ShellCommand>> {
    let shell = Language { rules: Some(Rules::Shell), ..Language::default() };
    let code = Code::new(languages::of(&shell).notation(), source);
    let root = code.root().filter(|_| code.is_sound())?;
    let mut reader = Reader {
        code: &code,
        variables: HashMap::new(),
        functions: HashSet::new(),
        commands: Vec::new(),
        steps: 0,
    };
    reader.read(root, false, 0)?;
    Some(reader.commands)
}

struct Reader<'r, 'a> {
    code: &'r Code<'a>,
    variables: HashMap<String, String>,
    functions: HashSet<String>,
    commands: Vec<ShellCommand>,
    steps: usize,
}

impl Reader<'_, '_> {
    fn read(&mut self, node: Node, is_conditional: bool, depth: usize) -> Option<()> {
        self.steps += 1;
        if depth > DEEPEST || self.steps > MOST_STEPS {
            return None;
        }
        match node.kind() {
            "command" => self.add_command(node, is_conditional),
            "variable_assignment" => self.assign(node, is_conditional),
            "test_command" => {}
            "for_statement" => {
                let name = self.code.field_text(node, "variable");
                for value in self.words_in(node, "value") {
                    self.variables.insert(name.to_owned(), value);
                    self.read(node.child_by_field_name("body")?, is_conditional, depth + 1)?;
                }
            }
            "redirected_statement" => {
                let before = self.commands.len();
                if let Some(body) = node.child_by_field_name("body") {
                    self.read(body, is_conditional, depth + 1)?;
                }
                let writes = self.written_by(node);
                if let Some(last) = self.commands[before..].last_mut() {
                    last.writes.extend(writes);
                    // Those of a loop or a group are not the last command's own.
                    if node
                        .child_by_field_name("body")
                        .is_some_and(|it| it.end_byte() == last.range.end)
                    {
                        last.range.end = node.end_byte();
                    }
                }
            }
            kind => {
                if kind == "function_definition" {
                    self.functions.insert(self.code.field_text(node, "name").to_owned());
                }
                let branches = matches!(
                    kind,
                    "if_statement" | "case_statement" | "while_statement" | "function_definition"
                );
                let mut is_conditional = is_conditional || branches;
                for child in children(node) {
                    self.read(child, is_conditional, depth + 1)?;
                    is_conditional |= kind == "list" && child.kind() == "test_command";
                }
            }
        }
        Some(())
    }

    fn add_command(&mut self, node: Node, is_conditional: bool) {
        let words = [self.words_in(node, "name"), self.words_in(node, "argument")].concat();
        if words.first().is_some_and(|name| !self.functions.contains(name)) {
            let range = node.byte_range();
            self.commands.push(ShellCommand { words, is_conditional, writes: Vec::new(), range });
        }
    }

    /// A value that only a branch gives does not replace the usual one.
    fn assign(&mut self, node: Node, is_conditional: bool) {
        let name = self.code.field_text(node, "name");
        let words = match node.child_by_field_name("value") {
            Some(list) if list.kind() == "array" => {
                children(list).into_iter().flat_map(|item| self.words_of(item)).collect()
            }
            _ => self.words_in(node, "value"),
        };
        let value = words.join(" ");
        if value.len() < LONGEST_VALUE && !(is_conditional && self.variables.contains_key(name)) {
            self.variables.insert(name.to_owned(), value);
        }
    }

    fn written_by(&self, statement: Node) -> Vec<String> {
        let mut redirects = children(statement);
        // In `cat <<END > file`, the second lies within the first.
        redirects.extend(redirects.clone().into_iter().flat_map(children));
        redirects.retain(|it| it.kind() == "file_redirect" && self.code.text_of(*it).contains('>'));
        redirects.into_iter().flat_map(|it| self.words_in(it, "destination")).collect()
    }

    fn words_in(&self, node: Node, field: &str) -> Vec<String> {
        let parts = Vec::from_iter(node.children_by_field_name(field, &mut node.walk()));
        parts.into_iter().flat_map(|part| self.words_of(part)).collect()
    }

    fn words_of(&self, node: Node) -> Vec<String> {
        let written = self.code.text_of(node);
        if node.kind() == "raw_string" {
            return vec![written.trim_matches('\'').to_owned()];
        }
        // "${list[@]}" is a word for each item.
        let written = if written.contains("[@]}") { written.trim_matches('"') } else { written };
        let mut room = LONGEST_VALUE;
        let fill = |found: &Captures| {
            let name = found.get(1).or(found.get(2)).map_or("", |name| name.as_str());
            let value = self.variables.get(name).filter(|value| value.len() <= room);
            room -= value.map_or(0, String::len);
            value.map_or(&found[0], String::as_str).to_owned()
        };
        let filled = regex!(r"\$(\w+)|\$\{(\w+)(?:\[[@*]\])?\}").replace_all(written, fill);
        let is_computed = filled.contains("$(") || filled.contains('`');
        shlex::split(&filled).filter(|_| !is_computed).unwrap_or_else(|| vec![filled.into_owned()])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(script: &str) -> Vec<String> {
        let line = |command: ShellCommand| {
            let mark = if command.is_conditional { "?" } else { "" };
            let writes: String = command.writes.iter().map(|path| format!(" >{path}")).collect();
            format!("{mark}{}{writes}", command.words.join("|"))
        };
        shell_commands(script).unwrap().into_iter().map(line).collect()
    }

    #[test]
    fn variables_and_loops_are_filled_in() {
        let script = r#"
IN=/in  # cp no where
export FILES=(a.py b.py)
[ -d "$IN/src" ] && IN="$IN/src"
for f in "${FILES[@]}"; do cp "$IN/$f" '$f'; done
fail() { echo "no good" > out; }
if ! make -k; then fail; fi
cd ${IN} && python3 run.py $(ls x) > "$IN/r.json"
"#;
        let expected = [
            "cp|/in/a.py|$f",
            "cp|/in/b.py|$f",
            "?echo|no good >out",
            "?make|-k",
            "cd|/in",
            "python3|run.py|$(ls x) >/in/r.json",
        ];
        assert_eq!(lines(script), expected);
    }

    #[test]
    fn a_script_that_is_broken_or_endless_is_not_read() {
        assert_eq!(shell_commands("if then ((("), None);
        let loops = "for a in 1 2 3 4 5 6 7 8 9; do ".repeat(12) + "x; " + &"done; ".repeat(12);
        assert_eq!(shell_commands(&loops), None);
    }
}
