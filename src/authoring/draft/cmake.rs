//! What a CMakeLists.txt builds with GCC on Linux, as far as its text shows.

use std::collections::HashMap;

use regex::{Captures, regex};

use super::flags::{self, Flags};
use crate::files::{File, folder_of};

pub const FILE_NAME: &str = "CMakeLists.txt";
pub const BUILD_FOLDER: &str = "build";
/// The table of a suite that has a case for each test of CTest's.
pub const SUITE: &str = r#"{ command = ["ctest", "--test-dir", "build", "--timeout", "10", "--output-junit", "report.xml"], report = "build/report.xml" }"#;

/// Folders within folders.
const DEEPEST: usize = 8;
const MOST_FILES: usize = 200;
const LONGEST_VALUE: usize = 1 << 14;

#[derive(Debug, PartialEq)]
pub struct Executable {
    pub target: String,
    /// From the root.
    pub path: String,
}

#[derive(Default)]
pub struct Cmake {
    pub executables: Vec<Executable>,
    /// The commands that `ctest` runs.
    pub tests: Vec<Vec<String>>,
    /// It gets something from the network.
    pub downloads: bool,
    /// The arguments of all its commands, which name the files that it uses.
    pub text: String,
    variables: HashMap<String, String>,
    /// The compiler's, for every language.
    options: Vec<String>,
    files_read: usize,
}

/// One `if`, while it is open.
struct Branch {
    is_taken: bool,
    was_taken: bool,
}

impl Cmake {
    pub fn find(files: &[File]) -> Option<Cmake> {
        files.iter().find(|file| file.path == FILE_NAME)?;
        let mut cmake = Cmake::default();
        let known = [
            ("UNIX", "1"),
            ("BUILD_TESTING", "ON"),
            ("CMAKE_SYSTEM_NAME", "Linux"),
            ("CMAKE_C_COMPILER_ID", "GNU"),
            ("CMAKE_CXX_COMPILER_ID", "GNU"),
            ("CMAKE_COMPILER_IS_GNUCC", "1"),
            ("CMAKE_COMPILER_IS_GNUCXX", "1"),
            ("CMAKE_SOURCE_DIR", "."),
            ("PROJECT_SOURCE_DIR", "."),
            ("CMAKE_BINARY_DIR", BUILD_FOLDER),
            ("PROJECT_BINARY_DIR", BUILD_FOLDER),
        ];
        known.iter().for_each(|(name, value)| cmake.set(name, value));
        cmake.read(files, FILE_NAME, "", 0);
        Some(cmake)
    }

    pub fn flags(&self) -> Flags {
        [("c", "C", "c"), ("cpp", "CXX", "c++")]
            .into_iter()
            .map(|(id, name, standard)| (id, self.flags_of(name, standard)))
            .collect()
    }

    /// `name` is the language's in CMake, and `standard` in `-std=`.
    fn flags_of(&self, name: &str, standard: &str) -> Vec<String> {
        let kind = self.get("CMAKE_BUILD_TYPE").to_uppercase();
        let of_kind = match &*kind {
            "RELEASE" => "-O3 -DNDEBUG",
            "RELWITHDEBINFO" => "-O2 -DNDEBUG",
            "MINSIZEREL" => "-Os -DNDEBUG",
            _ => "",
        };
        let own = self.get(&format!("CMAKE_{name}_FLAGS"));
        let more = self.get(&format!("CMAKE_{name}_FLAGS_{kind}"));
        let mut words = shlex::split(&format!("{own} {of_kind} {more}")).unwrap_or_default();
        words.extend(self.options.iter().cloned());
        let year = self.get(&format!("CMAKE_{name}_STANDARD"));
        if !year.is_empty() {
            let extensions = self.get(&format!("CMAKE_{name}_EXTENSIONS"));
            let is_strict = !extensions.is_empty() && !is_true(extensions);
            let dialect =
                if is_strict { standard.to_owned() } else { standard.replacen('c', "gnu", 1) };
            words.push(format!("-std={dialect}{year}"));
        }
        let is_of_cpp = |word: &String| word.contains("++");
        words.retain(|word| !word.contains("-std=") || is_of_cpp(word) == (name == "CXX"));
        flags::among(&words)
    }

    fn get(&self, name: &str) -> &str {
        self.variables.get(name).map_or("", String::as_str)
    }

    fn set(&mut self, name: &str, value: &str) {
        if value.len() < LONGEST_VALUE {
            self.variables.insert(name.to_owned(), value.to_owned());
        }
    }

    fn read(&mut self, files: &[File], path: &str, folder: &str, depth: usize) {
        let Some(file) = files.iter().find(|file| file.path == path) else { return };
        self.files_read += 1;
        if depth > DEEPEST || self.files_read > MOST_FILES {
            return;
        }
        let mut branches: Vec<Branch> = Vec::new();
        for (name, written) in commands_in(&file.text()) {
            self.set("CMAKE_CURRENT_SOURCE_DIR", format!("./{folder}").trim_end_matches('/'));
            let arguments = self.expand(&written);
            let first = arguments.first().map_or("", |it| it.trim_start_matches("./"));
            match &*name {
                "if" => {
                    let is_taken = self.holds(&arguments);
                    branches.push(Branch { is_taken, was_taken: is_taken });
                }
                "elseif" | "else" => {
                    let holds = name == "else" || self.holds(&arguments);
                    if let Some(branch) = branches.last_mut() {
                        branch.is_taken = holds && !branch.was_taken;
                        branch.was_taken |= holds;
                    }
                }
                "endif" => drop(branches.pop()),
                _ if branches.iter().any(|branch| !branch.is_taken) => {}
                "add_subdirectory" => {
                    let inner = format!("{folder}{}/{FILE_NAME}", first.trim_end_matches('/'));
                    self.read(files, &inner, folder_of(&inner), depth + 1);
                }
                "include" => self.read(files, first, folder, depth + 1),
                _ => self.follow(&name, &arguments, folder),
            }
        }
    }

    fn follow(&mut self, name: &str, arguments: &[String], folder: &str) {
        self.text += &(arguments.join(" ") + "\n");
        let Some((first, rest)) = arguments.split_first() else { return };
        match name {
            "project" => {
                self.set("PROJECT_NAME", first);
                self.set("CMAKE_PROJECT_NAME", first);
            }
            "set" => {
                let values = rest.split(|word| word == "CACHE").next().unwrap_or_default();
                self.set(first, &values.join(";"));
            }
            "option" if self.get(first).is_empty() => {
                self.set(first, rest.get(1).map_or("OFF", String::as_str));
            }
            "add_executable" => self.add_executable(first, folder),
            "add_test" => {
                let command = rest.rsplit(|word| word == "COMMAND").next().unwrap_or_default();
                self.tests.push(command.to_vec());
            }
            "aux_source_directory" => self.text += "*.c *.cc *.cpp\n",
            "add_compile_options" | "add_definitions" | "target_compile_options" => {
                self.options.extend(arguments.iter().cloned());
            }
            "add_compile_definitions" => self.define(arguments),
            "target_compile_definitions" => self.define(rest),
            "target_compile_features" => {
                for (language, year) in rest.iter().filter_map(|it| it.split_once("_std_")) {
                    // It names the oldest that will do, and GCC's own is 17.
                    let year = if ("17".."90").contains(&year) { year } else { "17" };
                    self.set(&format!("CMAKE_{}_STANDARD", language.to_uppercase()), year);
                }
            }
            "set_target_properties" | "set_property" => {
                rest.windows(2).for_each(|pair| self.set_property(first, &pair[0], &pair[1]));
            }
            _ => {
                self.downloads |=
                    regex!("^(fetchcontent_declare|externalproject_add|cpmaddpackage)$")
                        .is_match(name);
            }
        }
    }

    fn add_executable(&mut self, target: &str, folder: &str) {
        let kind = self.get("CMAKE_BUILD_TYPE").to_uppercase();
        let of_kind = format!("CMAKE_RUNTIME_OUTPUT_DIRECTORY_{kind}");
        let stated = [&of_kind, "CMAKE_RUNTIME_OUTPUT_DIRECTORY", "EXECUTABLE_OUTPUT_PATH"];
        let path = match stated.into_iter().map(|name| self.get(name)).find(|it| !it.is_empty()) {
            Some(place) if place.starts_with('.') || place.starts_with(BUILD_FOLDER) => {
                format!("{}/{target}", place.trim_end_matches('/'))
            }
            Some(place) => format!("{BUILD_FOLDER}/{folder}{place}/{target}"),
            None => format!("{BUILD_FOLDER}/{folder}{target}"),
        };
        self.executables.push(Executable { target: target.to_owned(), path });
    }

    fn define(&mut self, names: &[String]) {
        let is_scope = |word: &&String| ["PRIVATE", "PUBLIC", "INTERFACE"].contains(&word.as_str());
        for name in names.iter().filter(|word| !is_scope(word)) {
            self.options.push(format!("-D{}", name.trim_start_matches("-D")));
        }
    }

    fn set_property(&mut self, target: &str, property: &str, value: &str) {
        if regex!("^(C|CXX)_(STANDARD|EXTENSIONS)$").is_match(property) {
            self.set(&format!("CMAKE_{property}"), value);
        } else if property == "COMPILE_FLAGS" {
            self.options.extend(shlex::split(value).unwrap_or_default());
        } else if property == "OUTPUT_NAME"
            && let Some(program) = self.executables.iter_mut().find(|it| it.target == target)
        {
            program.path = format!("{}{value}", folder_of(&program.path));
        }
    }

    /// Fills in variables. A list gives a word for each of its items, unless it is quoted.
    fn expand(&self, written: &[String]) -> Vec<String> {
        let mut words = Vec::new();
        for word in written {
            let mut room = LONGEST_VALUE;
            let fill = |found: &Captures| {
                let value = Some(self.get(&found[1])).filter(|value| value.len() <= room);
                room -= value.map_or(0, str::len);
                value.unwrap_or_default().to_owned()
            };
            let filled = regex!(r"\$\{(\w+)\}").replace_all(word, fill);
            match filled.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
                Some(quoted) => words.push(quoted.replace("\\\"", "\"")),
                None => words.extend(filled.split_terminator(';').map(str::to_owned)),
            }
        }
        words
    }

    /// A condition of a kind that is not known counts as false.
    fn holds(&self, condition: &[String]) -> bool {
        let mut choices = condition.split(|word| word == "OR");
        choices.any(|all| all.split(|word| word == "AND").all(|one| self.holds_simply(one)))
    }

    fn holds_simply(&self, condition: &[String]) -> bool {
        let is_negated = condition.first().is_some_and(|word| word == "NOT");
        let value = |word: &String| self.variables.get(word).unwrap_or(word).clone();
        let holds = match &condition[usize::from(is_negated)..] {
            [word] if self.variables.contains_key(word) => is_true(self.get(word)),
            [word] => regex!("(?i)^([1-9]|on|yes|true|y)$").is_match(word),
            [test, name] if test == "DEFINED" => self.variables.contains_key(name),
            [left, test, right] if test == "STREQUAL" => value(left) == value(right),
            [left, test, pattern] if test == "MATCHES" => {
                regex::Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(&value(left)))
            }
            _ => false,
        };
        holds != is_negated
    }
}

fn is_true(value: &str) -> bool {
    !regex!("(?i)^(|0|off|no|false|n|.*notfound)$").is_match(value)
}

/// Each command's name, in lower case, and its arguments as they are written.
fn commands_in(text: &str) -> Vec<(String, Vec<String>)> {
    let tokens = regex!(r#"(?s)#\[\[.*?\]\]|#[^\n]*|[()]|(?:[^\s()"\#]|"(?:\\.|[^"\\])*")+"#);
    let mut commands: Vec<(String, Vec<String>)> = Vec::new();
    let mut depth = 0_usize;
    for token in tokens.find_iter(text).map(|it| it.as_str()).filter(|it| !it.starts_with('#')) {
        match (token, commands.last_mut()) {
            ("(", _) => depth += 1,
            (")", _) => depth = depth.saturating_sub(1),
            (_, Some((_, arguments))) if depth > 0 => arguments.push(token.to_owned()),
            _ => commands.push((token.to_lowercase(), Vec::new())),
        }
    }
    commands
}

#[cfg(test)]
mod tests {
    use super::*;

    const TOP: &str = r#"
project(lab CXX)  # add_executable(no no.cpp)
set(CMAKE_CXX_STANDARD 14)
option(FAST "Go (very) fast" OFF)
if(MSVC OR FAST)
    add_compile_options(-O3)
elseif("${CMAKE_CXX_COMPILER_ID}" MATCHES "(GNU|Clang)")
    SET(CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS} -Wall -fwrapv")
else()
    add_definitions(-DOTHER)
endif()
add_subdirectory(app)
add_subdirectory(.)
"#;
    const APP: &str = "add_executable(${PROJECT_NAME} main.cpp)
target_compile_definitions(lab PRIVATE SIZE=3)
add_test(NAME smoke COMMAND lab 1)";

    #[test]
    fn the_branch_for_gcc_gives_the_flags_and_the_programs() {
        let files =
            [File::new(FILE_NAME, TOP.as_bytes()), File::new("app/CMakeLists.txt", APP.as_bytes())];
        let cmake = Cmake::find(&files).unwrap();
        assert_eq!(cmake.flags()["cpp"], ["-O0", "-fwrapv", "-DSIZE=3", "-std=gnu++14"]);
        assert_eq!(cmake.flags()["c"], ["-O0", "-DSIZE=3"]);
        let program = Executable { target: "lab".into(), path: "build/app/lab".into() };
        assert_eq!(cmake.executables, [program]);
        assert_eq!(cmake.tests, [["lab", "1"]]);
    }
}
