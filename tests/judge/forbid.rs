//! The checks `forbid` and `uses`, in each language that is parsed.

use crate::lab::{Lab, has, holds};

#[derive(Clone, Copy, PartialEq)]
enum Is {
    Used,
    Unused,
    InDoubt,
}
use Is::{InDoubt, Unused, Used};

/// The sources only have to parse, so they are run by a command that is always there.
fn check(extension: &str, rule: &str, sources: &[(Is, &str)]) {
    let lab = Lab::empty();
    let group = "[[problems.a.groups]]\nname = 'none'\npoints = 0\ncommand = ['true']";
    lab.write("judge.toml", format!("[problems.a]\nrun = ['true']\n{group}\n[[problems.a.checks]]\nname = 'rule'\npoints = 1\nforbid = {{ {rule} }}"));
    for (at, (_, source)) in sources.iter().enumerate() {
        lab.write(&format!("class/{at}/a.{extension}"), source);
    }
    let has_a_doubt = sources.iter().any(|(expected, _)| *expected == InDoubt);
    let report = if has_a_doubt { lab.grade_and_hold() } else { lab.grade() };
    for (at, (expected, source)) in sources.iter().enumerate() {
        let id = at.to_string();
        assert_eq!(report.score(&id) == Some(0.0), *expected == Used, "{rule} in: {source}");
        assert_eq!(
            report.work(&id)["held"].to_string().contains("cannot be told"),
            *expected == InDoubt,
            "{rule} in: {source}"
        );
    }
}

#[test]
fn calls_in_python() {
    check(
        "py",
        "calls = ['sorted', 'sort', 'math.sqrt', 'sum']",
        &[
            (Used, "print(sorted([1]))"),
            (Used, "print(f'{sorted([1])}')"),
            (Used, "order = sorted\norder([1])"),
            (Used, "list(map(sorted, [[1]]))"),
            (Used, "from builtins import sorted as s\ns([1])"),
            (Used, "def sort(a):\n    a.sort()"),
            (Used, "import math as m\nm.sqrt(2)"),
            (Used, "from math import sqrt as root\nroot(2)"),
            (Used, "from math import *\nsqrt(2)"),
            (Used, "sum = sum([1])"),
            (Used, "class A:\n    def sorted(self):\n        return sorted(self.a)"),
            (Unused, "# sorted(x)\nprint('sorted(x)')\n'a.sort()'"),
            (Unused, "sum = 0\nfor i in []:\n    sum += i\nprint(sum)"),
            (Unused, "def f(sorted):\n    return sorted\nf(sorted=True)"),
            (Unused, "def sort(a): pass\ndef sqrt(x): pass\nsort([]), sqrt(2), is_sorted([])"),
            (
                Unused,
                "class A:\n    def f(self):\n        print(self.sorted)\n        self.sort()\n    def sort(self): pass",
            ),
            (Unused, "def f(node):\n    return node.sum\nfor k, sum in []: print(sum)"),
            (Used, "class A:\n    def sort(self): pass\nthing = [2, 1]\nthing.sort()"),
            (InDoubt, "class A:\n    def sort(self): pass\nthing.sort()"),
        ],
    );
}

#[test]
fn imports() {
    check(
        "py",
        "imports = ['itertools', 'os.path']",
        &[
            (Used, "import itertools as it"),
            (Used, "def f():\n    from itertools import chain"),
            (Used, "import sys, itertools"),
            (Used, "it = __import__('itertools')"),
            (Used, "from os import path"),
            (Used, "import os\nos.path.join('a')"),
            (
                Unused,
                "import os, itertools_helper  # import itertools\nitertools = 'import itertools'",
            ),
        ],
    );
    check(
        "java",
        "imports = ['java.util.ArrayList']",
        &[
            (Used, "import java.util.ArrayList; class A {}"),
            (Used, "import java.util.*; class A { ArrayList<A> all; }"),
            (Used, "class A { Object a = new java.util.ArrayList<>(); }"),
            (Unused, "import java.util.*; class A { Scanner s; /* ArrayList */ }"),
            (Unused, "import java.util.*; class ArrayList { ArrayList next; }"),
        ],
    );
    check(
        "c",
        "imports = ['string.h']",
        &[
            (Used, "#include <string.h>\n"),
            (Unused, "// #include <string.h>\n#include <strings.h>\n"),
        ],
    );
    check(
        "cpp",
        "imports = ['algorithm']",
        &[(Used, "#include <algorithm>\n"), (Unused, "int algorithm;")],
    );
    check(
        "js",
        "imports = ['fs']",
        &[
            (Used, "const f = require('node:fs');"),
            (Used, "import * as f from 'fs';"),
            (Unused, "const fs = 'fs';"),
        ],
    );
    check(
        "rs",
        "imports = ['std::collections::HashMap']",
        &[
            (Used, "use std::{collections::{HashMap as M}, io};"),
            (Used, "fn f() { std::collections::HashMap::new(); }"),
            (Unused, "use std::collections::HashSet;"),
        ],
    );
}

#[test]
fn calls_in_the_other_languages() {
    check(
        "c",
        "calls = ['qsort']",
        &[
            (Used, "int main() { qsort(0, 0, 0, 0); }"),
            (Used, "#define ORDER qsort\nint main() { ORDER(0); }"),
            (Used, "int main() { void (*f)() = qsort; }"),
            (Unused, "#if 0\nqsort(0);\n#endif\nint main() { puts(\"qsort()\"); }"),
            (Unused, "void qsort(int *a);\nint main() { qsort(0); }\nvoid qsort(int *a) {}"),
        ],
    );
    check(
        "cpp",
        "calls = ['std::sort']",
        &[
            (Used, "int main() { std::sort(a, b); }"),
            (Used, "using namespace std;\nint main() { sort<int *>(a, b); }"),
            (Used, "namespace s = std;\nvoid sort() { s::sort(a, b); }"),
            (Unused, "using namespace std;\nvoid sort(int *a) {}\nint main() { sort(0); }"),
        ],
    );
    check(
        "java",
        "calls = ['Arrays.sort']",
        &[
            (Used, "class A { static void sort(int[] a) { java.util.Arrays.sort(a); } }"),
            (Used, "import static java.util.Arrays.sort; class A { void f() { sort(a); } }"),
            (Used, "import java.util.Arrays; class A { Object f = g(Arrays::sort); }"),
            (
                Unused,
                "import java.util.*; class A { void sort() {} void f() { sort(); Arrays.fill(a, 0); } }",
            ),
        ],
    );
    for extension in ["js", "ts"] {
        check(
            extension,
            "calls = ['sort', 'Math.max']",
            &[
                (Used, "[2, 1]\n  .map((x) => x)\n  .sort();"),
                (Used, "const { max: top } = Math; top(1);"),
                (Unused, "const sort = (a) => a; sort(`Math.max(1)`);"),
            ],
        );
    }
    check(
        "go",
        "calls = ['sort.Ints']",
        &[
            (Used, "package main\nimport s \"sort\"\nfunc main() { s.Ints(a) }"),
            (Unused, "package main\nfunc Ints() { Ints() }"),
        ],
    );
    check(
        "rs",
        "calls = ['sort']",
        &[
            (Used, "fn main() { println!(\"{:?}\", v.sort()); }"),
            (Unused, "fn sort() {}\nfn main() { sort(); }"),
        ],
    );
    check(
        "cs",
        "calls = ['Array.Sort']",
        &[
            (Used, "using L = System.Array;\nL.Sort(a);"),
            (Unused, "Console.WriteLine(\"Array.Sort(a)\");"),
        ],
    );
    check(
        "kt",
        "calls = ['sorted', 'kotlin.math.sqrt']",
        &[
            (Used, "fun main() {\n    println(listOf(1).sorted())\n}\n"),
            (Used, "import kotlin.math.sqrt as root\nfun main() {\n    root(2.0)\n}\n"),
            (Unused, "fun main() {\n    val sorted = 1\n    println(sorted)\n}\n"),
        ],
    );
    check("rb", "calls = ['sort']", &[(Used, "puts [1].sort"), (Unused, "puts 'a.sort'")]);
    check("sh", "calls = ['sort']", &[(Used, "ls | LANG=C sort -n"), (Unused, "echo sort # sort")]);
}

#[test]
fn loops() {
    check(
        "py",
        "constructs = ['while']",
        &[(Used, "while 1: pass"), (Unused, "for a_while in 'while': pass  # while")],
    );
    check("py", "constructs = ['loop']", &[(Used, "[x for x in y]"), (Unused, "print('for')")]);
    check(
        "c",
        "constructs = ['while']",
        &[
            (Used, "void f() { do {} while (0); }"),
            (Used, "#define LOOP while\n"),
            (Unused, "void f() { for (;;); }"),
        ],
    );
    for (extension, used, unused) in [
        ("java", "class A { void f() { for (int x : y) {} } }", "class A { String s = \"for\"; }"),
        ("rs", "fn f() { for x in y {} }", "impl A for B {}"),
        ("js", "for (const x of y);", "a.for = 1;"),
        ("kt", "fun f() {\n    for (x in y) {}\n}\n", "fun f() {}\n"),
        ("cs", "foreach (var x in y) {}", "var x = 1;"),
        ("sh", "for x in a; do :; done", "echo for"),
    ] {
        check(extension, "constructs = ['for', 'global']", &[(Used, used), (Unused, unused)]);
    }
}

#[test]
fn recursion() {
    let rule = "constructs = ['recursion']";
    check(
        "py",
        rule,
        &[
            (Used, "def f(n):\n    return f(n - 1)"),
            (Used, "def even(n): return odd(n)\ndef odd(n): return even(n)"),
            (Used, "def f(n):\n    def go(k): return go(k)\n    return go(n)"),
            (Used, "class T:\n    def size(self): return self.left.size()"),
            (Used, "class T:\n    def size(self, n): return self.size(n)"),
            (Used, "def depth(t): return max(map(depth, t))"),
            (Unused, "def f(n):\n    'calls f(n)'\n    return g(n)\ndef g(n): pass\nf(1)"),
            (Unused, "def append(a): a.append(1)"),
            (Unused, "class A(B):\n    def __init__(self): super().__init__()"),
            (Unused, "class A:\n    def max(self): return max(self.all)"),
            (Unused, "class A:\n    items = []\n    def pop(self): return self.items.pop()"),
            (InDoubt, "class A:\n    def pop(self): return self.items.pop()"),
        ],
    );
    check(
        "java",
        rule,
        &[
            (
                Used,
                "class A { int f(int n) { return f(n, 1); } int f(int n, int k) { return f(n - 1, k); } }",
            ),
            (
                Unused,
                "class A { int f(int n) { return f(n, 1); } int f(int n, int k) { return n; } }",
            ),
            (
                Unused,
                "class A { int max() { return Math.max(1, 2); } public String toString() { return super.toString(); } }",
            ),
        ],
    );
    check(
        "c",
        rule,
        &[
            (Used, "int *f(int n) { return f(n); }"),
            (Unused, "int f(int);\nint main() { f(1); }\nint f(int n) { return n; }"),
        ],
    );
    check(
        "cpp",
        rule,
        &[
            (Used, "int T::f(int n) { return f(n); }"),
            (Used, "int main() { function<int(int)> f = [&](int n) { return f(n); }; }"),
        ],
    );
    check("js", rule, &[(Used, "const f = (n) => f(n);"), (Unused, "const f = (n) => n; f(1);")]);
    check(
        "rs",
        rule,
        &[
            (Used, "impl T { fn f(&self) { self.f() } }"),
            (Unused, "impl T { fn new() -> T { T(Vec::new()) } }"),
        ],
    );
    check("go", rule, &[(Used, "package main\nfunc (t *T) Size() int { return t.left.Size() }")]);
    check("kt", rule, &[(Used, "fun f(n: Int): Int = f(n - 1)\n")]);
}

#[test]
fn only_the_students_own_sources_count_and_the_line_is_given() {
    if !has("python3") {
        return;
    }
    let checks = "[[problems.sum.checks]]\nname = 'by-hand'\npoints = 10\nforbid.calls = ['sum']\n\
                  [[problems.sum.checks]]\nname = 'helper'\npoints = 1\nuses = { calls = ['read'], constructs = ['for'] }";
    let lab = Lab::sum(&format!("required = ['sum.py']\nprovided = 'staff'\n{checks}"));
    lab.write(
        "staff/given.py",
        "def read():\n    for _ in 'x': sum([])\n    return map(int, input().split())",
    );
    lab.write("class/right/sum.py", "import given\nt = 0\nfor x in given.read(): t += x\nprint(t)");
    lab.write("class/hides/sum.py", "import given, mine\nprint(mine.add(given.read()))")
        .write("class/hides/mine.py", "\nadd = sum");
    lab.grade().scores(&[("right", 111.0), ("hides", 100.0)]);
    holds(
        &lab.feedback("hides"),
        "`sum` is not allowed, and is used at line 2 of mine.py: `add = sum`",
    );
    holds(&lab.feedback("hides"), "it has to use a `for` loop, and does not");
}

#[test]
fn mistakes_are_named() {
    for (rule, error) in [
        ("forbid = {}", "needs `calls`"),
        ("uses.constructs = ['whlie']", "did you mean `while`"),
        ("forbid.calls = ['a, b']", "is one name"),
    ] {
        let lab = Lab::sum(&format!("[[problems.sum.checks]]\nname = 'rule'\n{rule}"));
        lab.write("class/ada/sum.py", "").judge("grade class").exits(2).says(error);
    }
}
