//! The sources that an autograder's tests and builds ask for, and that it does not have.

use std::collections::BTreeSet;

use regex::regex;

use super::script::{Copied, Script};
use crate::authoring::draft::code::{Source, reached_from};
use crate::authoring::draft::makefile;
use crate::authoring::draft::vocabulary as words;
use crate::files::{base_name, folder_of};
use crate::syntax;

/// Python's own modules, then those of common packages, which an image may have unasked.
const PYTHON_MODULES: &str = include_str!("python_modules.txt");

/// Their names, without folders.
pub fn sources(
    script: &Script,
    copy: &Copied,
    tests: &[&Source],
    staff: &[&Source],
) -> BTreeSet<String> {
    let mut names = Vec::new();
    for source in reached_from(tests, staff) {
        let Some(language) = source.read.language else { continue };
        let code = syntax::without_remarks(language, &source.read.text);
        if source.path().ends_with(".py") {
            let is_elsewhere = |module: &String| is_a_package(module, script, copy, staff);
            let modules = imported_by(&code, &copy.into).into_iter();
            names.extend(modules.filter(|it| !is_elsewhere(it)).map(|it| format!("{it}.py")));
            names.extend(opened_or_run_by(&code));
        } else if source.path().ends_with(".java") {
            names.extend(class_under_test(source, &copy.into));
        }
    }
    if !script.builds.is_empty() {
        names.extend(script.builds.iter().flat_map(|line| operands(line)));
        let on_top = staff.iter().filter(|source| folder_of(source.path()) == copy.into);
        names.extend(on_top.flat_map(|source| built_with(source)));
    }
    let original = |name: String| {
        let again = script.copied_again.iter().find(|(_, to)| base_name(to) == name);
        again.map_or(name.clone(), |(from, _)| base_name(from).to_owned())
    };
    let is_at_hand = |name: &str| {
        let mut paths = staff.iter().map(|it| it.path()).chain(script.read.iter().map(|it| &**it));
        paths.any(|path| base_name(path) == name)
    };
    names.into_iter().map(original).filter(|name| !is_at_hand(name)).collect()
}

fn is_a_package(module: &str, script: &Script, copy: &Copied, staff: &[&Source]) -> bool {
    let paths = staff.iter().map(|source| source.path()).chain([&*copy.into]);
    PYTHON_MODULES.split_whitespace().any(|known| known == module)
        || script.installs.may_give(module)
        || paths.flat_map(words::folders).any(|folder| folder == module)
}

/// The modules that would be single files in the folder `into`.
fn imported_by(code: &str, into: &str) -> Vec<String> {
    let imports =
        regex!(r"(?m)^[ \t]*(?:from +([\w.]+) +import\b|import +([\w., ]+))").captures_iter(code);
    let lists = imports.filter_map(|found| found.get(1).or(found.get(2)));
    let modules = lists.flat_map(|list| list.as_str().split(','));
    let by_name = regex!(r#"(?:import_module|__import__)\(\s*['"]([\w.]+)['"]\s*\)"#);
    let package = into.replace('/', ".");
    modules
        .filter_map(|module| module.split_whitespace().next())
        .chain(by_name.captures_iter(code).map(|found| found.extract::<1>().1[0]))
        .map(|module| module.strip_prefix(&package).unwrap_or(module).to_owned())
        .filter(|module| !module.contains('.'))
        .collect()
}

/// The strings that are a source's path or a command on one, but for files that are written.
fn opened_or_run_by(code: &str) -> Vec<String> {
    let strings = regex!(r#"['"]([^'"\n]+)['"](\s*,\s*['"][wa]b?['"])?"#).captures_iter(code);
    let (mut read, mut written) = (Vec::new(), Vec::new());
    for found in strings {
        let is_a_command = regex!(r"^(python[\d.]*|gcc|g\+\+|cc|clang\S*|javac) ");
        if found.get(2).is_some() {
            written.extend(operands(&found[1]));
        } else if !found[1].contains(' ') || is_a_command.is_match(&found[1]) {
            read.extend(operands(&found[1]));
        }
    }
    read.retain(|name| !written.contains(name) && !name.starts_with("__"));
    read
}

/// The sources that some text names in full, and not by a pattern.
fn operands(text: &str) -> Vec<String> {
    let source = regex!(
        r"^(?:\./|/autograder/(?:source|submission)/)?(\w[\w-]*\.(?:py|c|cc|cpp|cxx|h|hpp|java))$"
    );
    let words = text.split(|c: char| c.is_whitespace() || "=:;".contains(c));
    words.filter_map(|word| Some(source.captures(word)?[1].to_owned())).collect()
}

/// What a Makefile names and does not make, or the headers that a source includes.
fn built_with(source: &Source) -> Vec<String> {
    let text = String::from_utf8_lossy(&source.item.file.bytes);
    if !makefile::is_one(source.path()) {
        let includes = regex!(r#"(?m)^#include\s*"([^"]+)""#).captures_iter(&text);
        return includes.flat_map(|found| operands(&found[1])).collect();
    }
    let text = regex!("#.*").replace_all(&text, "");
    let targets = regex!(r"(?m)^([^\s:=][^:=\n]*):").captures_iter(&text);
    let made = Vec::from_iter(targets.flat_map(|found| operands(&found[1])));
    operands(&text).into_iter().filter(|name| !made.contains(name)).collect()
}

/// `Pile.java` for a `PileTest` that uses it, if the folder `into` is that of its package.
fn class_under_test(test: &Source, into: &str) -> Option<String> {
    let stem = test.read.stem();
    let class = regex!("^Test|Test(s|er)?$").replace(stem, "");
    let package = regex!(r"(?m)^package\s+([\w.]+)").captures(&test.read.text);
    let is_in_place = package.is_none_or(|it| into.ends_with(&(it[1].replace('.', "/") + "/")));
    let outline = test.read.outline();
    let is_used = outline.identifiers.contains(&*class) && !outline.imported.contains(&*class);
    (class != stem && is_in_place && is_used).then(|| format!("{class}.java"))
}
