//! What a Makefile builds, as far as its text shows. The trial of a draft finds out whether it does.

use std::collections::{HashMap, HashSet};

use regex::regex;

use super::cmake::{self, BUILD_FOLDER, Cmake};
use super::flags::{self, Flags};
use super::unit_tests::is_in_test_folder;
use crate::basics::text;
use crate::files::{File, base_name, stem_and_extension};
use crate::intake::names;

/// Rules and variables that refer to each other are followed this far.
const DEEPEST: usize = 8;
const LONGEST_LINE: usize = 1 << 16;

pub fn is_one(path: &str) -> bool {
    matches!(&*path.to_lowercase(), "makefile" | "gnumakefile")
}

/// What a draft uses a Makefile for, or a CMakeLists.txt.
pub struct Make {
    pub program: Option<Goal>,
    /// Its own tests, where there are no others.
    pub test_target: Option<&'static str>,
    pub is_cmake: bool,
    text: String,
}

impl Make {
    pub fn find(files: &[File], has_cases: bool, has_unit_tests: bool) -> Option<Make> {
        let Some(File { bytes, .. }) = files.iter().find(|file| is_one(&file.path)) else {
            // CMake would miss the files of hidden tests.
            return Make::by_cmake(Cmake::find(files).filter(|_| !has_unit_tests)?, has_cases);
        };
        let makefile = Makefile::read(bytes);
        let test_target = makefile.test_target().filter(|_| !has_cases && !has_unit_tests);
        let runs_program = has_cases || !has_unit_tests && test_target.is_none();
        let program = makefile.program().filter(|_| runs_program);
        let is_used = program.is_some() || test_target.is_some();
        is_used.then(|| Make { program, test_target, is_cmake: false, text: text::read(bytes) })
    }

    fn by_cmake(cmake: Cmake, has_cases: bool) -> Option<Make> {
        let test_target = (!has_cases && !cmake.tests.is_empty()).then_some("test");
        let mut programs = cmake.executables.into_iter().filter(|_| test_target.is_none());
        let program = programs.find(|one| !names::is_sideline(&one.target));
        let program = program.map(|one| Goal { target: one.target, path: one.path });
        let is_used = !cmake.downloads && (program.is_some() || test_target.is_some());
        is_used.then_some(Make { program, test_target, is_cmake: true, text: cmake.text })
    }

    /// Those of the problem's `build`.
    pub fn commands(&self) -> Vec<Vec<&str>> {
        let target = self.program.as_ref().map(|program| program.target.as_str());
        if !self.is_cmake {
            return Vec::from_iter(target.map(|target| vec!["make", target]));
        }
        let mut build = vec!["cmake", "--build", BUILD_FOLDER];
        build.extend(target.into_iter().flat_map(|target| ["--target", target]));
        vec![vec!["cmake", "-B", BUILD_FOLDER], build]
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
            || self.is_cmake && (base_name(path) == cmake::FILE_NAME || path.ends_with(".cmake"))
            || text::mentions(&self.text, base_name(path)) && !names::is_document(path)
            || self.test_target.is_some() && is_in_test_folder(path)
    }
}

/// The flags with which a Makefile compiles its tests, or else what a plain `make` builds.
pub fn flags(bytes: &[u8]) -> Flags {
    let makefile = Makefile::read(bytes);
    let mut words = Flags::new();
    let mut compiles = HashSet::new();
    for line in makefile.rules_for_tests().iter().flat_map(|rule| &rule.recipe) {
        let line = shlex::split(line.trim_start_matches(['\t', ' ', '@', '-'])).unwrap_or_default();
        for command in line.split(|word| word == "&&" || word == ";") {
            let Some(language) = command.first().and_then(|it| flags::language_of(it)) else {
                continue;
            };
            let names_source = |word: &String| regex!(r"^\$<|\.(c|cc|cpp|cxx)$").is_match(word);
            if command.iter().any(|word| word == "-c" || names_source(word)) {
                compiles.insert(language);
            }
            words.entry(language).or_default().extend_from_slice(command);
        }
    }
    // Where no recipe compiles, make's own rules do.
    for (language, variable) in [("c", "CFLAGS"), ("cpp", "CXXFLAGS")] {
        let line = format!("$({variable}) $(CPPFLAGS) $(LDFLAGS) $(LDLIBS)");
        if !compiles.contains(language) {
            let own = shlex::split(&expand(&line, &makefile.variables)).unwrap_or_default();
            words.entry(language).or_default().extend(own);
        }
    }
    words.into_iter().map(|(language, words)| (language, flags::among(&words))).collect()
}

/// The lines that `make` would run from scratch for these targets. None if one has no rule.
pub fn recipes(bytes: &[u8], targets: &[&str]) -> Option<Vec<String>> {
    let makefile = Makefile::read(bytes);
    let targets = if targets.is_empty() { vec![makefile.first_goal()?] } else { targets.to_vec() };
    let (mut lines, mut seen) = (Vec::new(), HashSet::new());
    for target in targets {
        makefile.rules.iter().find(|rule| rule.target == target)?;
        makefile.add_recipes(target, &mut seen, &mut lines, 0);
    }
    Some(lines)
}

struct MakeRule {
    target: String,
    needs: Vec<String>,
    recipe: Vec<String>,
}

impl MakeRule {
    fn is_a_pattern(&self) -> bool {
        self.target.starts_with('.') || self.target.contains('%')
    }
}

struct Makefile {
    rules: Vec<MakeRule>,
    variables: HashMap<String, String>,
}

#[derive(Debug, PartialEq)]
pub struct Goal {
    /// What to ask `make` for.
    pub target: String,
    pub path: String,
}

impl Makefile {
    fn read(bytes: &[u8]) -> Makefile {
        let mut variables = HashMap::new();
        let mut rules: Vec<MakeRule> = Vec::new();
        let mut open_conditions = 0_usize;
        for line in text::unix_lines(&text::read(bytes)).replace("\\\n", " ").lines() {
            let code = line.split('#').next().unwrap_or_default();
            if line.starts_with('\t') && !rules.is_empty() {
                let last = rules.len() - 1;
                rules[last].recipe.push(code.to_owned());
            } else if regex!(r"^\s*ifn?(eq|def)\b").is_match(code) {
                open_conditions += 1;
            } else if code.trim() == "endif" {
                open_conditions = open_conditions.saturating_sub(1);
            } else if let Some((name, value)) = code.split_once('=') {
                assign(&mut variables, name, value.trim(), open_conditions > 0);
            } else if let Some((target, needs)) = expand(code, &variables).split_once(':') {
                rules.push(MakeRule {
                    target: target.split_whitespace().next().unwrap_or_default().to_owned(),
                    needs: needs.split_whitespace().map(str::to_owned).collect(),
                    recipe: Vec::new(),
                });
            }
        }
        for (name, usual) in [("CC", "cc"), ("CXX", "g++")] {
            variables.entry(name.to_owned()).or_insert(usual.to_owned());
        }
        for line in rules.iter_mut().flat_map(|rule| &mut rule.recipe) {
            *line = expand(line, &variables);
        }
        Makefile { rules, variables }
    }

    fn add_recipes<'m>(
        &'m self,
        target: &'m str,
        seen: &mut HashSet<&'m str>,
        lines: &mut Vec<String>,
        depth: usize,
    ) {
        if depth > DEEPEST || !seen.insert(target) {
            return;
        }
        for rule in self.rules.iter().filter(|rule| rule.target == target) {
            for need in &rule.needs {
                self.add_recipes(need, seen, lines, depth + 1);
            }
            let (first, all) =
                (rule.needs.first().map_or("", String::as_str), rule.needs.join(" "));
            let fill =
                |line: &String| line.replace("$@", target).replace("$<", first).replace("$^", &all);
            lines.extend(rule.recipe.iter().map(fill));
        }
    }

    fn first_goal(&self) -> Option<&str> {
        self.rules.iter().find(|rule| !rule.is_a_pattern()).map(|rule| rule.target.as_str())
    }

    /// Those that its tests, or else its first goal, depend on; and the patterns.
    fn rules_for_tests(&self) -> Vec<&MakeRule> {
        let of_tests = self.rules.iter().map(|rule| rule.target.as_str());
        let mut of_tests =
            of_tests.filter(|name| regex!(r"(?i)test[^./]*(\.out)?$").is_match(name));
        let goal = self.test_target().or(of_tests.next()).or(self.first_goal());
        let mut wanted = Vec::from_iter(goal);
        let mut rules = Vec::from_iter(self.rules.iter().filter(|rule| rule.is_a_pattern()));
        let mut seen = HashSet::new();
        while let Some(target) = wanted.pop() {
            if seen.insert(target) {
                let own = self.rules.iter().filter(|rule| rule.target == target);
                wanted.extend(own.clone().flat_map(|rule| &rule.needs).map(String::as_str));
                rules.extend(own);
            }
        }
        rules
    }

    /// The first program that a plain `make` links.
    fn program(&self) -> Option<Goal> {
        self.program_of(self.first_goal()?, 0)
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

/// `left` is what stands before the `=`. Under a condition, a variable can only get its first value.
fn assign(variables: &mut HashMap<String, String>, left: &str, value: &str, is_conditional: bool) {
    let name = left.trim_end_matches([':', '?', '+']).trim();
    let name = name.trim_start_matches("override ").trim_start_matches("export ").to_owned();
    let earlier = variables.get(&name).map(String::as_str);
    let adds = left.ends_with('+');
    if is_conditional && adds || earlier.is_some() && (is_conditional || left.ends_with('?')) {
        return;
    }
    let itself = format!("$({name})");
    let value = if adds { format!("{itself} {value}") } else { value.to_owned() };
    let value = value.replacen(&itself, earlier.unwrap_or_default(), 1);
    if value.len() < LONGEST_LINE {
        variables.insert(name, value.trim().to_owned());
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
    fn the_flags_are_those_that_the_tests_are_compiled_with() {
        let expected = [
            (
                "CPP = g++ --std=c++11 -c\nall: obj\nobj:\n\t@$(CPP) -Wall -g a.cpp\n",
                "-O0 -std=c++11",
            ),
            (
                "CXXFLAGS = -O1\nCXXFLAGS += -DA\nifdef X\nCXXFLAGS += -DB\nendif\na: a.o\n",
                "-O1 -DA",
            ),
            (
                "fast:\n\tg++ -O3 a.cpp\ntest: t\nt:\n\t$(CXX) $(F) t.cpp -lm\nF = -DT\n",
                "-O0 -DT -lm",
            ),
            ("F := -DA\nF := $(F) -DB\na: a.o\n%.o: %.cpp\n\tclang++ $(F) -c $<\n", "-O0 -DA -DB"),
        ];
        for (text, wanted) in expected {
            assert_eq!(flags(text.as_bytes())["cpp"].join(" "), wanted, "{text}");
        }
    }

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
