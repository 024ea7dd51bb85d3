//! Languages as data: the built-in table, with the config's keys laid over it.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::pattern::Pattern;
use super::versions::{Difference, OtherBuild, RunFlags, Unfit};
use super::{advice, flags};
use crate::basics::{Millis, Size};

const PLACEHOLDERS: &[&str] = &[
    "tool",
    "tool_dir",
    "main",
    "sources",
    "folders",
    "out",
    "class",
    "tmp",
    "work",
    "memory_mib",
    "stack_kib",
    "classpath",
    "database",
    "setup",
];

/// A config that gives both `extensions` and `run` for one of these has its own definition of it, and
/// takes nothing from ours. An autograder only installs them for a problem that asks for them.
pub const LESS_COMMON: &[&str] = &[
    "csharp",
    "kotlin",
    "typescript",
    "pypy3",
    "shell",
    "sql",
    "r",
    "racket",
    "ocaml",
    "haskell",
    "php",
];

/// What `judge` knows of a language's syntax.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Rules {
    C,
    Cpp,
    Csharp,
    Go,
    Java,
    Javascript,
    Kotlin,
    Python,
    Ruby,
    Rust,
    Shell,
    Typescript,
}

/// Work that is done once for a whole class, and not for each submission.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Shortcut {
    /// Python 3: pytest and unittest are forked from an interpreter that has imported them.
    Tests,
    /// C++: a source that is the same in several submissions, with its headers, is compiled once.
    Objects,
    /// C++: the system headers that sources open with are precompiled.
    Headers,
    /// Java: the compiler stays up.
    Compiler,
    /// Java: Maven starts from a class-data archive.
    Maven,
    /// Rust: a Cargo project's dependencies are built once.
    Dependencies,
    /// Java: JUnit starts from a class-data archive.
    Junit,
    /// Go: the standard library is compiled once.
    Library,
}

/// How a program waits for a key, and fails for want of one.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct KeyWait {
    /// Matches the whole of a statement that reads a key or a line.
    pub call: Pattern,
    /// Matches standard error after that has failed.
    pub error: Pattern,
}

macro_rules! language_keys {
    ($($(#[$doc:meta])* $key:ident: $kind:ty,)*) => {
        /// How to build and run one language. Commands are arrays of arguments, never shell text.
        #[derive(Clone, Debug, Default, Deserialize)]
        #[serde(deny_unknown_fields)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        pub struct Language {
            #[serde(skip)]
            pub id: String,
            /// The language as it was built in, where the config's `build` names no source and so
            /// could not build `hello`.
            #[serde(skip)]
            pub built_in: Option<Arc<Language>>,
            $($(#[$doc])* pub $key: Option<$kind>,)*
        }

        impl Language {
            fn overlay(&mut self, other: Language) {
                $(self.$key = other.$key.or(self.$key.take());)*
            }
        }
    };
}

language_keys! {
    /// The name in messages.
    name: String,
    /// File extensions of its sources, without the dot.
    extensions: Vec<String>,
    /// Globs for other files that a build needs, such as headers.
    support: Vec<String>,
    /// Matches the `#!` line of its scripts.
    shebang: Pattern,
    /// Names or paths for `{tool}`. The first that works is used.
    tool: Vec<String>,
    /// Advice for when the tool is missing.
    install: String,
    /// The Ubuntu packages that a Gradescope autograder installs for it.
    apt: Vec<String>,
    /// Prints the real tool or its prefix, then other folders that it needs or `NAME=value` lines.
    locate: Vec<String>,
    /// Prints the tool's version.
    version: Vec<String>,
    /// Versions that cannot work. With one of them, work is ungraded.
    unfit: Vec<Unfit>,
    /// Signs of work that is written for another version. Its score is held.
    differences: Vec<Difference>,
    /// More folders that its programs may read.
    expose: Vec<String>,
    /// Compiles into `{out}`, or only checks the syntax. Empty for no such step.
    build: Vec<String>,
    /// More options for the compiler, in programs and suites. `-O` and `-std` replace those of `build`.
    flags: Vec<String>,
    /// Arguments of `build` that are left out for a second try, if the first fails.
    optional_flags: Vec<String>,
    /// The further tries, in order, where that one is not enough.
    other_builds: Vec<OtherBuild>,
    /// The CPU time for a build. The default is 60 s.
    build_time: Millis,
    /// The memory for a build. The default is 2 GiB.
    build_memory: Size,
    /// Runs the program.
    run: Vec<String>,
    /// More arguments of `run`, for some versions.
    run_flags: Vec<RunFlags>,
    /// Environment variables for both.
    env: BTreeMap<String, String>,
    /// Multiplies the time limit.
    time_factor: f64,
    /// Added to the memory limit, for the runtime itself.
    extra_memory: Size,
    /// For Python 3: fork cases from a started interpreter.
    warm: bool,
    /// For `warm`: the packages that are imported before the fork, where a program opens with them.
    preload: Vec<String>,
    /// The work that submissions share. `[]` turns it all off.
    shortcuts: Vec<Shortcut>,
    /// For the shortcut `headers`: one more header that may be precompiled.
    precompile: String,
    /// The built-in knowledge of syntax that applies.
    rules: Rules,
    /// Matches a source that is a program rather than a helper, in place of `rules`.
    entry: Pattern,
    /// A language to try when a source fails in this one and shows that one's `signs`.
    fallback: String,
    /// Matches a source that is written in this language rather than the one it is a fallback of.
    signs: Pattern,
    /// Finds the groups `kind` and `detail` of a crash in standard error.
    exception: Pattern,
    /// Matches standard error after a read past the end of the input.
    past_input: Pattern,
    /// A wait for a key after the last output, which is no crash.
    key_wait: KeyWait,
    /// Matches standard error after an allocation was refused.
    out_of_memory: Pattern,
    /// A program that prints `hello`, to tell a broken toolchain from a broken submission.
    hello: String,
    /// Well-known packages. Work that fails for want of one is ungraded. `[]` allows none.
    packages: Vec<String>,
    /// Finds the `name` of any other package that is missing, in errors. Setting `packages` clears it.
    missing_package: Pattern,
    /// Imports that nobody has to install. A missing one within a letter of these is a mistake.
    not_packages: Vec<String>,
    /// A program that builds and succeeds only if `{package}` is installed.
    package_probe: String,
}

/// The items of a list that may be absent.
pub fn items<T>(list: &Option<Vec<T>>) -> &[T] {
    list.as_deref().unwrap_or_default()
}

impl Language {
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.id)
    }

    pub fn extension(&self) -> &str {
        &items(&self.extensions)[0]
    }

    /// Whether a file with this extension is one of its sources, or a header.
    pub fn reads(&self, extension: &str) -> bool {
        let headers = items(&self.support).iter().filter_map(|glob| glob.strip_prefix("*."));
        let mut known = items(&self.extensions).iter().map(String::as_str).chain(headers);
        known.any(|known| known.eq_ignore_ascii_case(extension))
    }

    /// The CPU time that a program in this language gets.
    pub fn time_limit(&self, base: Millis) -> Millis {
        Millis((base.0 as f64 * self.time_factor.unwrap_or(1.0)).ceil() as u64)
    }

    /// A language of the config's own that names a header to `precompile` means that shortcut.
    pub fn shortcuts(&self) -> &[Shortcut] {
        let implied: &[_] = if self.precompile.is_some() { &[Shortcut::Headers] } else { &[] };
        self.shortcuts.as_deref().unwrap_or(implied)
    }

    pub fn takes(&self, shortcut: Shortcut) -> bool {
        self.shortcuts().contains(&shortcut)
    }

    pub fn build_uses(&self, placeholder: &str) -> bool {
        items(&self.build).iter().any(|argument| argument.contains(placeholder))
    }

    pub fn run_uses(&self, placeholder: &str) -> bool {
        items(&self.run).iter().any(|argument| argument.contains(placeholder))
    }

    /// Drops what would undo the config's `keys`: an instructor who names a standard or lists the
    /// packages means it.
    fn give_way_to(&mut self, keys: &Language) {
        let is_replaced = |own: &String| flags::replace(items(&keys.flags), own);
        let names_a_standard = items(&self.optional_flags).iter().any(is_replaced);
        if keys.build.is_some() || names_a_standard {
            self.optional_flags = None;
            self.differences = None;
        }
        if keys.build.is_some() || names_a_standard || keys.optional_flags.is_some() {
            self.other_builds = None;
        }
        if keys.run.is_some() {
            self.run_flags = None;
        }
        if keys.build.is_some() || keys.run.is_some() || keys.version.is_some() {
            self.unfit = None;
        }
        if keys.packages.is_some() {
            self.missing_package = None;
        }
    }

    fn add_flags_to_build(&mut self) -> Result<(), String> {
        let Some(stated) = &self.flags else { return Ok(()) };
        let is_c = matches!(self.rules, Some(Rules::C | Rules::Cpp));
        let build = flags::added(items(&self.build), stated, is_c);
        let build = build.filter(|_| self.build_uses("{out}"));
        let advice = "this language has no compiler that takes `flags`; set its `build` or `run`";
        self.build = Some(build.ok_or(advice)?);
        Ok(())
    }

    fn check(&self) -> Result<(), String> {
        if items(&self.extensions).is_empty() || items(&self.run).is_empty() {
            return Err("a language needs `extensions` and `run`, such as run = [\"perl\", \
                        \"{main}\"]"
                .to_owned());
        }
        if !self.time_factor.is_none_or(|factor| factor > 0.0 && factor <= 1000.0) {
            return Err("`time_factor` has to be above 0 and at most 1000".to_owned());
        }
        for argument in items(&self.build).iter().chain(items(&self.run)) {
            let braced = argument.split('{').skip(1).filter_map(|rest| rest.split_once('}'));
            let is_word = |word: &&str| {
                !word.is_empty() && word.bytes().all(|b| b.is_ascii_lowercase() || b == b'_')
            };
            for word in braced.map(|pair| pair.0).filter(is_word) {
                if !PLACEHOLDERS.contains(&word) {
                    return Err(format!("`{{{word}}}` is not one of {}", PLACEHOLDERS.join(", ")));
                }
                if word.starts_with("tool") && items(&self.tool).is_empty() {
                    return Err(format!("`{{{word}}}` needs a `tool` list"));
                }
            }
        }
        Ok(())
    }
}

/// A language that was added later comes first, so that it wins a shared extension.
#[derive(Clone, Debug)]
pub struct Languages(IndexMap<String, Arc<Language>>);

impl Languages {
    pub fn built_in() -> Languages {
        let mut table: IndexMap<String, Language> =
            toml::from_str(include_str!("languages.toml")).expect("the table is valid");
        if cfg!(windows) {
            adapt_to_windows(&mut table);
        }
        let complete = |(id, language): (String, Language)| {
            let install = language.install.as_ref().map(|text| advice::with_command(text, &id));
            (id.clone(), Arc::new(Language { id, install, ..language }))
        };
        Languages(table.into_iter().map(complete).collect())
    }

    /// Overrides keys of a language, or adds it.
    pub fn set(&mut self, id: &str, mut keys: Language) -> Result<(), String> {
        for extension in keys.extensions.iter_mut().flatten() {
            *extension = extension.trim_start_matches(['*', '.']).to_owned();
        }
        let is_defined_anew =
            LESS_COMMON.contains(&id) && keys.extensions.is_some() && keys.run.is_some();
        let known = self.get(id).filter(|_| !is_defined_anew);
        let mut language = known.map_or_else(Language::default, |known| (**known).clone());
        let built_in = known.cloned();
        let place = self.0.get_index_of(id).filter(|_| keys.extensions.is_none()).unwrap_or(0);
        language.id = id.to_owned();
        language.give_way_to(&keys);
        language.overlay(keys);
        language.add_flags_to_build()?;
        let names_a_source = language.build_uses("{sources}") || language.build_uses("{main}");
        if !items(&language.build).is_empty() && !names_a_source {
            language.built_in = built_in;
        }
        language.check()?;
        self.0.shift_insert(place, id.to_owned(), Arc::new(language));
        Ok(())
    }

    pub fn each_changed(&self, change: impl Fn(&mut Language)) -> Languages {
        let mut changed = self.clone();
        changed.0.values_mut().for_each(|language| change(Arc::make_mut(language)));
        changed
    }

    pub fn get(&self, id: &str) -> Option<&Arc<Language>> {
        self.0.get(id)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Language>> {
        self.0.values()
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The language of a file, by its extension and its `#!` line.
    pub fn of(&self, extension: &str, bytes: &[u8]) -> Option<&Arc<Language>> {
        let having =
            |wanted: &str| self.iter().find(|l| items(&l.extensions).iter().any(|e| e == wanted));
        let by_name = having(extension).or_else(|| having(&extension.to_lowercase()));
        let by_name =
            by_name.or_else(|| having("py").filter(|_| extension.eq_ignore_ascii_case("ipynb")));
        let line = bytes.strip_prefix(b"#!").and_then(|rest| rest.split(|&b| b == b'\n').next());
        let by_line = line
            .map(String::from_utf8_lossy)
            .and_then(|line| self.iter().find(|language| Pattern::finds(&language.shebang, &line)));
        match (by_name, by_line) {
            (Some(named), Some(other)) if named.fallback.as_ref() == Some(&other.id) => by_line,
            (None, _) if extension.is_empty() => by_line,
            _ => by_name,
        }
    }
}

fn adapt_to_windows(table: &mut IndexMap<String, Language>) {
    // `python3` is often only a pointer to the Store, and python.org puts only `py` on the PATH.
    table["python3"].tool = Some(["python", "py", "python3"].map(String::from).into());
    // A stack's size is fixed by the linker. This is what Linux gives at the default memory limit.
    for id in ["c", "cpp"] {
        table[id].build.get_or_insert_default().push("-Wl,--stack,268435456".to_owned());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_languages_are_complete() {
        let languages = Languages::built_in();
        assert_eq!(languages.iter().count(), 20);
        for language in languages.iter() {
            assert_eq!(language.check(), Ok(()));
            assert!(language.hello.is_some() && language.install.is_some(), "{}", language.id);
        }
    }

    #[test]
    fn flags_replace_their_like_and_libraries_come_last() {
        let with = |id: &str, flags: &str| {
            let mut languages = Languages::built_in();
            languages.set(id, toml::from_str(&format!("flags = {flags}")).unwrap())?;
            Ok::<_, String>(languages.get(id).unwrap().clone())
        };
        let cpp = with("cpp", "['-lz', '-O0', '-std=c++11', '-include', 'a.h']").unwrap();
        let build = items(&cpp.build).join(" ");
        assert!(build.contains("-O0 -std=c++11 -include a.h {sources}") && build.ends_with("-lz"));
        assert!(!build.contains("-O2") && !build.contains("gnu++") && cpp.other_builds.is_none());
        assert!(with("c", "['-Wall']").unwrap().other_builds.is_some());
        assert!(with("python3", "['-O']").is_err() && with("typescript", "['-x']").is_err());
    }

    #[test]
    fn a_file_gets_its_language_from_its_extension_and_first_line() {
        let languages = Languages::built_in();
        let of =
            |extension, text: &str| languages.of(extension, text.as_bytes()).map(|l| l.id.as_str());
        assert_eq!(of("PY", ""), Some("python3"));
        assert_eq!(of("py", "#!/usr/bin/env python2.7\n"), Some("python2"));
        assert_eq!(of("", "#!/usr/bin/env ruby\n"), Some("ruby"));
        assert_eq!([of("C", ""), of("txt", "#!/bin/ruby")], [Some("cpp"), None]);
    }
}
