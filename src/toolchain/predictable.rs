//! Whether sources give any reason to expect another result from another run.

use regex::regex;

use crate::files::File;
use crate::settings::Language;
use crate::syntax;

/// Only Java and Python qualify, since the other languages have unset memory, or maps in a random
/// order. The sources must not so much as name chance, the clock, threads or their own process.
pub fn is_predictable<'f>(language: &Language, files: impl IntoIterator<Item = &'f File>) -> bool {
    let of_java = regex!(
        r"(?x) [Rr]andom | [Tt]hread | [Pp]arallel | [Cc]oncurrent | shuffle | UUID | Timer | Timeout
        | timeout | nanoTime | currentTime | \bnow\b | Date | Calendar | Clock | Runtime | Process
        | Weak | Soft | [Ii]dentity | \bnative\b | reflect | getDeclared | toUnmodifiable
        | (Set|Map) \s*\.\s* (<.*>)? (of|copyOf) | import \s+ static \s+ java\.util"
    );
    // A set of objects is in the order of their addresses, which differ in a fork.
    let of_python = regex!(
        r"(?x) \b(id|hash|exec|eval|open|__import__|__del__|monkeypatch|set|frozenset)\b | cap(fd|sys)
        | [\s=(,\[] \{ [^:{}]+ \} | \.(keys|items)\(\) \s* [-&|^]"
    );
    let files = Vec::from_iter(files);
    let modules = files.iter().filter_map(|file| file.path.strip_suffix(".py"));
    let is_own = |name: &str| modules.clone().any(|path| path.split('/').any(|part| part == name));
    let is_plain = |module: &String| {
        let top = module.split('.').next().unwrap_or_default();
        PLAIN_MODULES.split(' ').any(|plain| plain == top) || is_own(top)
    };
    let is_predictable = |file: &&File| match file.extension() {
        "java" => !of_java.is_match(&file.text()),
        "py" if language.reads("py") => {
            let text = file.text();
            !of_python.is_match(&text) && syntax::imported(language, &text).iter().all(is_plain)
        }
        "txt" | "md" | "csv" | "json" | "xml" => true,
        _ => false,
    };
    files.iter().any(|file| matches!(file.extension(), "java" | "py"))
        && files.iter().all(is_predictable)
}

/// They keep no state that depends on how the interpreter was started.
const PLAIN_MODULES: &str = "__future__ abc bisect cmath collections copy dataclasses decimal enum \
    fractions functools heapq itertools json math operator pytest re statistics string textwrap \
    typing unittest";

#[test]
fn only_java_and_python_that_name_no_chance_are_predictable() {
    let languages = crate::settings::Languages::built_in();
    let python = languages.get("python3").unwrap();
    let is = |path: &str, text: &str| {
        let files = [File::new(path, text.as_bytes()), File::new("lib/stack.py", [])];
        is_predictable(python, &files)
    };
    assert!(is("a.py", "import math, re as regex\nfrom lib.stack import Stack\nprint(1)"));
    assert!(is("A.java", "import java.util.*; class A { Set<String> all = new HashSet<>(); }"));
    let others = [
        ("a.py", "import math, random"),
        ("a.py", "def f():\n    from time import time"),
        ("a.py", "x = 1; import os"),
        ("a.py", "import numpy as np"),
        ("a.py", "print(id(1))"),
        ("a.py", "best = min(set(nodes), key=cost)"),
        ("a.py", "left = {node for node in nodes}"),
        ("A.java", "class A { double a = Math.random(); }"),
        ("A.java", "class A { Set<String> all = Set.of(\"a\", \"b\"); }"),
        ("A.java", "class A { { all.parallelStream(); } }"),
        ("a.c", "int main() {}"),
    ];
    for (path, text) in others {
        assert!(!is(path, text), "{text}");
    }
}
