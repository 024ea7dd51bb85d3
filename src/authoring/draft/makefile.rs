//! What a Makefile builds, as far as its text shows. The trial of a draft finds out whether it does.

use std::collections::HashMap;

use super::items::Item;
use super::unit_tests::is_in_test_folder;
use crate::basics::text;
use crate::files::{base_name, stem_and_extension};
use crate::intake::names;

/// Rules and variables that refer to each other are followed this far.
const DEEPEST: usize = 8;
const LONGEST_LINE: usize = 1 << 16;

pub fn is_one(path: &str) -> bool {
    matches!(&*path.to_lowercase(), "makefile" | "gnumakefile")
}

/// What a draft uses a Makefile for.
pub struct Make {
    pub program: Option<Goal>,
    /// Its own tests, where there are no others.
    pub test_target: Option<&'static str>,
    text: String,
}

impl Make {
    pub fn find(items: &[Item], has_cases: bool, has_unit_tests: bool) -> Option<Make> {
        let bytes = &items.iter().find(|item| is_one(&item.file.path))?.file.bytes;
        let makefile = Makefile::read(bytes);
        let test_target = makefile.test_target().filter(|_| !has_cases && !has_unit_tests);
        let runs_program = has_cases || !has_unit_tests && test_target.is_none();
        let program = makefile.program().filter(|_| runs_program);
        let is_used = program.is_some() || test_target.is_some();
        is_used.then(|| Make { program, test_target, text: text::read(bytes) })
    }

    /// Whether the Makefile names a source, or its object, or takes all those that are no programs.
    pub fn may_build(&self, path: &str, is_program: bool) -> bool {
        let (stem, extension) = stem_and_extension(path);
        let names = [base_name(path).to_owned(), format!("{stem}.o")];
        names.iter().any(|name| text::mentions(&self.text, name))
            || self.program.as_ref().is_some_and(|program| program.path == stem && is_program)
            || self.text.contains(&format!("*.{extension}")) && (!is_program || stem == "main")
    }

    pub fn needs(&self, path: &str) -> bool {
        is_one(path)
            || text::mentions(&self.text, base_name(path)) && !names::is_document(path)
            || self.test_target.is_some() && is_in_test_folder(path)
    }
}

struct MakeRule {
    target: String,
    needs: Vec<String>,
    recipe: Vec<String>,
}

struct Makefile {
    rules: Vec<MakeRule>,
}

#[derive(Debug, PartialEq)]
pub struct Goal {
    /// What to ask `make` for.
    pub target: String,
    pub path: String,
}

impl Makefile {
    fn read(bytes: &[u8]) -> Makefile {
        let mut variables: HashMap<String, String> = HashMap::new();
        let mut rules: Vec<MakeRule> = Vec::new();
        for line in text::read(bytes).replace("\\\n", " ").lines() {
            let code = line.split('#').next().unwrap_or_default();
            if line.starts_with('\t') {
                if let Some(rule) = rules.last_mut() {
                    rule.recipe.push(expand(code, &variables));
                }
            } else if let Some((name, value)) = code.split_once('=') {
                let name = name.trim_end_matches([':', '?', '+']).trim();
                variables.entry(name.to_owned()).or_insert_with(|| value.trim().to_owned());
            } else if let Some((target, needs)) = expand(code, &variables).split_once(':') {
                rules.push(MakeRule {
                    target: target.split_whitespace().next().unwrap_or_default().to_owned(),
                    needs: needs.split_whitespace().map(str::to_owned).collect(),
                    recipe: Vec::new(),
                });
            }
        }
        Makefile { rules }
    }

    /// The first program that a plain `make` links.
    fn program(&self) -> Option<Goal> {
        let is_goal =
            |rule: &&MakeRule| !rule.target.starts_with('.') && !rule.target.contains('%');
        self.program_of(&self.rules.iter().find(is_goal)?.target, 0)
    }

    fn test_target(&self) -> Option<&'static str> {
        ["test", "check"]
            .into_iter()
            .find(|name| self.rules.iter().any(|rule| rule.target == *name))
    }

    fn program_of(&self, target: &str, depth: usize) -> Option<Goal> {
        let extension = stem_and_extension(target).1;
        if depth > DEEPEST
            || !["", "out", "exe", "bin", "x"].contains(&extension)
            || target.contains('$')
        {
            return None;
        }
        let program = |path: &str| Some(Goal { target: target.to_owned(), path: path.to_owned() });
        let Some(rule) = self.rules.iter().find(|rule| rule.target == target) else {
            // make has a rule of its own for a program that is named like its source.
            return program(target);
        };
        for line in &rule.recipe {
            let words: Vec<&str> = line.split_whitespace().collect();
            let output = words.windows(2).find(|pair| pair[0] == "-o").map(|pair| pair[1]);
            if let Some(output) = output.filter(|_| !words.contains(&"-c")) {
                return program(&output.replace("$@", target));
            }
        }
        let is_compiled =
            |name: &str| ["o", "c", "cc", "cpp"].contains(&stem_and_extension(name).1);
        if rule.recipe.is_empty() && rule.needs.iter().any(|need| is_compiled(need)) {
            return program(target);
        }
        if rule
            .recipe
            .iter()
            .any(|line| line.split_whitespace().any(is_compiled) && !line.contains(" -c"))
        {
            return program("a.out");
        }
        rule.needs.iter().take(DEEPEST).find_map(|need| self.program_of(need, depth + 1))
    }
}

/// Fills in plain variables. Functions are left as they are.
fn expand(line: &str, variables: &HashMap<String, String>) -> String {
    let mut line = line.to_owned();
    for _ in 0..DEEPEST {
        for (name, value) in variables {
            if line.len() + line.matches('$').count() * value.len() < LONGEST_LINE {
                line = line
                    .replace(&format!("$({name})"), value)
                    .replace(&format!("${{{name}}}"), value);
            }
        }
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_program_is_found_in_makefiles_as_people_write_them() {
        let expected = [
            ("all:\n\tgcc -Wall -o sum sum.c\n", "all", "sum"),
            ("all:\n\tg++ sum.cpp\n", "all", "a.out"),
            (
                "BIN := lab\n.PHONY: all\nall: $(BIN)\n$(BIN): a.o \\\n b.o\n\t$(CC) $^ -o $@\n",
                "lab",
                "lab",
            ),
            (
                "%.o: %.c\n\tcc -c $< -o $@\nbin/x: a.o # link\r\n\tcc -o $@ $^\r\n",
                "bin/x",
                "bin/x",
            ),
            ("all: hello\n", "hello", "hello"),
            ("stack: stack.o main.o\n", "stack", "stack"),
        ];
        for (text, target, path) in expected {
            let program = Goal { target: target.into(), path: path.into() };
            assert_eq!(Makefile::read(text.as_bytes()).program(), Some(program), "{text}");
        }
        for text in ["all: Main.class\n", "all:\n\tjavac *.java\n", "a: b\nb: a\n", ""] {
            assert_eq!(Makefile::read(text.as_bytes()).program(), None, "{text}");
        }
    }
}
