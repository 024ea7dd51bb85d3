//! Each question, put to each language, on sources that are tidy, misleading, broken and hostile.

mod fuzz;

use super::code::Code;
use super::*;
use crate::settings::{Language, Languages, Pattern, Rules};

fn language(id: &str) -> Language {
    let added = |rules| Language {
        id: id.to_owned(),
        extensions: Some(vec![id.to_owned()]),
        rules,
        ..Language::default()
    };
    match id {
        "csharp" => added(Some(Rules::Csharp)),
        "cuda" => added(Some(Rules::C)),
        "unknown" => added(None),
        _ => (**Languages::built_in().get(id).unwrap()).clone(),
    }
}

fn prepared(id: &str, source: &str, is_driven: bool) -> String {
    prepare(
        &language(id),
        &RawSource { stem: "Sum", bytes: source.as_bytes(), is_driven, function: "f" },
    )
    .text
}

#[test]
fn a_header_is_read_in_every_style_of_comment() {
    let sources = [
        ("python3", "#!/usr/bin/python3\n## Name: Ada ##\nx = 1"),
        ("python3", "r\"\"\"\nName: Ada\n\"\"\"\nx = '''Name: Bo'''"),
        ("python3", "import os\nu'''Name: Ada'''\nasync def f():\n    # Name: Bo\n    pass"),
        ("python3", "# Name: Ada\nthis isn't (Python\ndef f():\n    '''Name: Bo'''"),
        ("python2", "print 'a'\n\"Name: Ada\"\nclass A: pass\n# Name: Bo"),
        ("ruby", "=begin\nName: Ada\n=end\ndef f\n  '# Name: Bo'\nend"),
        ("ruby", "=begin\nName: Ada\n=end\nend end (("),
        (
            "c",
            "#include <stdio.h>\n/*****\n * Name: Ada *\n ****/\nmain() { puts(\"// Name: Bo\"); }",
        ),
        ("c", "// Name: Ada\nchar *who; // Name: the player's"),
        ("cpp", "using namespace std;\n/// Name: Ada\nint f() { return 1; }"),
        ("java", "package a;\nimport b.C;\n/** Name: Ada */\npublic class A {}"),
        ("java", "public class A {\n  // Name: Ada\n  void f() {}\n}"),
        (
            "javascript",
            "#!/bin/node\n'use strict';\n// Name: Ada\nconst f = () => `\n// Name: Bo`;",
        ),
        ("rust", "//! Name: Ada\nfn main() {}"),
        ("rust", "/*! Name: Ada */\nfn main( {"),
        ("go", "package main\nimport \"fmt\"\n// Name: Ada\nfunc main() {}"),
        ("csharp", "using System;\n/// Name: Ada\nclass A {}"),
        ("unknown", "#!/bin/x\n-- Name: Ada\nx = \"# Name: Bo\""),
        ("unknown", "(*\n Name: Ada\n*)"),
    ];
    for (id, source) in sources {
        let mut lines = header_lines(&language(id), source);
        lines.retain(|line| !line.is_empty());
        assert_eq!(lines, ["Name: Ada"], "{source}");
    }
}

#[test]
fn a_signature_is_split_by_the_grammar_and_not_at_commas() {
    let signatures = [
        ("total(prices: dict[str, int])", "total(prices)"),
        ("def f(a=(1, 2), b: str = ',)') -> tuple[int, int]:", "f(a, b)"),
        (
            "async def Cart.add(self, /, *items: int, key=lambda a, b: a)",
            "Cart.add(self, *items, key)",
        ),
        ("f(a, *, b, **rest: int,)", "f(a, b, **rest)"),
        ("first[T]()", "first()"),
    ];
    for (written, plain) in signatures {
        assert_eq!(Signature::parse(written).unwrap().to_string(), plain);
    }
    for wrong in ["f", "f(a", "f(a b)", "(a)", "a b(c)", "f(int a)", "f(): pass\ndef g()"] {
        assert_eq!(Signature::parse(wrong), None, "{wrong}");
    }
}

#[test]
fn signatures_are_those_outside_functions_even_where_a_line_does_not_parse() {
    let source = "@cache\ndef f(a: dict[str, int], # why\n  b=2):\n    def inner(): pass\nclass \
                  A:\n    class B:\n        async def g(self, *rest): pass\nif x:\n    def h(): pass\n";
    for source in [source.to_owned(), format!("what $ is ? this\n{source}")] {
        let found = signatures(&language("python3"), &source);
        let found: Vec<String> = found.iter().map(Signature::to_string).collect();
        assert_eq!(found, ["f(a, b)", "A.B.g(self, *rest)", "h()"]);
    }
}

#[test]
fn a_function_is_spelt_as_it_is_declared() {
    let sources = [
        ("python3", "# addUp\nclass A:\n    def add_up(self): pass"),
        ("python3", "add_up = lambda a: 'addUp'"),
        ("python3", "from maths import plus as add_up"),
        ("python3", "add_up = cache(plus)"),
        ("python3", "Here is my code:\n  def add_up(a, b)\n return a +"),
        ("javascript", "export const add_up = (a) => addUp(a)"),
        ("javascript", "module.exports = { add_up() {} }"),
        ("javascript", "exports.add_up = function () {}"),
        ("javascript", "const { add_up } = require('./maths')"),
        ("c", "#if 0\nint addUp() {} it's old\n#endif\nint *add_up(void) { return 0; }"),
        ("c", "add_up(a, b) int a, b; { return a + b; }"),
        ("cpp", "struct AddUp { AddUp() {} }; int &A::add_up() const { return a; }"),
        ("cpp", "auto add_up = [](int a) { return a; };"),
        ("java", "static int add_up(int a) throws E { return a; }"),
        ("java", "} static int add_up(int a) throws E { return a"),
        ("rust", "impl A { fn add_up() {} }"),
        ("rust", "use maths::{plus as add_up};"),
        ("go", "package a\nvar add_up = func() {}"),
        ("ruby", "def self.add_up; end"),
        ("ruby", "define_method(:add_up) { 1 }"),
        ("csharp", "class A { int add_up() => 1; }"),
        ("unknown", "# addUp\nsub add_up { }"),
    ];
    for (id, source) in sources {
        assert_eq!(
            spelling_of(&language(id), "addUp", source).as_deref(),
            Some("add_up"),
            "{source}"
        );
    }
}

#[test]
fn a_comment_a_string_or_a_call_declares_nothing() {
    let sources = [
        (
            "python3",
            "# def add(a):\n'''\ndef add(a): pass\n'''\nprint(add(1))\ndef f():\n    add = g()",
        ),
        ("python3", "# def add(a):\nprint(add(1)"),
        ("javascript", "/* function add() {} */ `function add() {}`; /function add/; add(1)"),
        ("c", "// int add() {}\nint add(int);\nint main() { if (add(1)) { puts(\"add() {}\"); } }"),
        ("cpp", "auto s = R\"x(\" int add() {} )x\";"),
        ("java", "class A { /* int add() {} */ void f() { list.add(1); } }"),
        ("rust", "/// fn add() {}\nfn main() { add(r#\"fn add() {}\"#); }"),
        ("go", "package a\nvar s = `func add() {}`"),
        ("ruby", "=begin\ndef add; end\n=end\nputs <<E\ndef add\nE\nadd 1"),
        ("csharp", "// int add() {}\nadd();"),
    ];
    for (id, source) in sources {
        assert_eq!(spelling_of(&language(id), "add", source), None, "{source}");
    }
}

#[test]
fn python_2_is_told_by_its_code() {
    let python_2 = language("python2");
    let old = ["print 'a'", "if a: print >>f, b", "xrange(1)", "d.has_key(1)", "except a.B, e:"];
    for source in old {
        assert!(looks_like(&python_2, source), "{source}");
    }
    let new = ["print ('a')", "# print a", "'''\nprint a\n'''", "'xrange'", "except (A, B):"];
    for source in new {
        assert!(!looks_like(&python_2, source), "{source}");
    }
    assert_eq!(older_dialect(&language("python3"), "name 'long' is not defined"), Some("Python 2"));
    assert_eq!(older_dialect(&language("python3"), "name 'longer' is not defined"), None);
    assert_eq!(older_dialect(&python_2, "name 'long' is not defined"), None);
    assert!(traces_end_innermost(&python_2) && !traces_end_innermost(&language("java")));
}

#[test]
fn only_a_real_import_counts() {
    let sources = [
        ("cpp", "# include <bits/stdc++.h> // all", "bits/stdc++.h", "// @\n#if 0\n@\n#endif"),
        ("c", "#include \"a.h\"", "a.h", "/*\n@\n*/"),
        ("python3", "from os import path as p", "os.path", "'''\n@\n'''"),
        ("python2", "import os", "os", "# @\nnot ( Python"),
        ("java", "import java.util.*;", "java.util", "// @"),
        ("javascript", "const a = require('./a.js')", "./a.js", "`@`"),
        ("javascript", "import a from 'fs'", "fs", "// @"),
        ("rust", "mod a;", "a", "const S: &str = \"@\";"),
        ("go", "import f \"fmt\"", "fmt", "// @"),
        ("ruby", "require_relative 'a'", "a", "=begin\n@\n=end"),
        ("csharp", "using T = System.Text;", "System.Text", "// @"),
        ("unknown", "use strict;", "strict", "strict"),
    ];
    for (id, import, name, disguise) in sources {
        assert!(imports(&language(id), import, name), "{import}");
        assert!(!imports(&language(id), &disguise.replace('@', import), name), "{import}");
    }
}

#[test]
fn calls_are_found_in_every_grammar() {
    let sources = [
        ("python3", "a.run('x') # stop()"),
        ("c", "void f(void) { a.run(\"x\"); }"),
        ("cpp", "void f() { a->run(\"x\"); }"),
        ("java", "class A { void f() { a.run(\"x\"); } }"),
        ("javascript", "a.run('x')"),
        ("rust", "fn f() { a::run(\"x\"); }"),
        ("go", "package a\nfunc f() { a.run(\"x\") }"),
        ("ruby", "a.run 'x'"),
        ("csharp", "a.run(\"x\");"),
        ("unknown", "a.run(x)"),
    ];
    for (id, source) in sources {
        let calls = Code::new(languages::of(&language(id)).notation(), source).calls();
        let calls: Vec<_> = calls.iter().map(|call| (call.name, call.first_argument)).collect();
        assert_eq!(calls, [("run", Some("x"))], "{source}");
    }
}

#[test]
fn a_program_is_told_from_a_helper() {
    let programs = [
        ("c", "main(argc, argv) char **argv; { FOR(i, n) { } }"),
        ("c", "#define START int main()\nSTART {}"),
        ("c", "#if 0\nit's old {\n#else\nint\nmain (void) {}\n#endif"),
        ("c", "#ifndef TEST\nint main() {}\n#endif"),
        ("c", "#ifdef A\nint f(int a) {\n#else\nint f() {\n#endif\n}\nint main() {}"),
        ("cpp", "int n = 1'000; extern \"C\" { auto main() -> int try {} catch (...) {} }"),
        ("cuda", "__global__ void k() {} int main() { k<<<1, 1>>>(); }"),
        ("java", "import module java.base; void main() {}"),
        ("go", "package main\nfunc main() { what is this }"),
        ("rust", "fn f<'a>(c: char) -> bool { c == '\"' } ??? fn main() {}"),
        ("csharp", "class A { static async Task Main() {} }"),
        ("csharp", "Console.WriteLine(1);"),
        ("python3", "if __name__ == '__main__': f()"),
        ("python3", "from sys import stdin as s"),
        ("python3", "print(f'{input()}')"),
        ("python3", "print open(0).read() ?"),
        ("javascript", "fs.readFileSync('/dev/stdin')"),
        ("javascript", "import { stdin as input } from 'node:process'"),
        ("ruby", "puts \"#{gets}\""),
        ("unknown", ""),
    ];
    for (id, source) in programs {
        assert!(is_program(&language(id), source), "{source}");
    }
    let helpers = [
        ("c", "// main()\nint main(void);\nvoid f() { puts(\"main() {\"); main(); }"),
        ("c", "#if 0\nint main() {}\n#endif"),
        ("c", "#ifdef TEST\nint main() {}\n#endif"),
        ("cpp", "struct A { int main(); }; int A::main() {} namespace b { int main() {} }"),
        ("cuda", "auto s = R\"(\" int main() {} )\";"),
        ("java", "class A { /* void main() {} */ static void main(int a) {} }"),
        ("go", "package main\n// func main() {}\nfunc (a A) main() {}"),
        ("rust", "// fn main() {}\nimpl A { fn main() {} }"),
        ("csharp", "class A { void Main() {} }"),
        ("python3", "# input()\ndef f(stdin, a='__main__'): return a.input('sys.stdin')"),
        ("javascript", "// process.stdin\nconst f = (stdin) => 'require.main'"),
        ("ruby", "# gets\ndef f(file) = file.gets + 'STDIN'"),
    ];
    for (id, source) in helpers {
        assert!(!is_program(&language(id), source), "{source}");
    }
}

#[test]
fn patterns_in_the_config_overrule_the_grammar() {
    let pattern = Some(Pattern::trusted("START"));
    let language = Language { entry: pattern.clone(), signs: pattern, ..language("python2") };
    assert!(is_program(&language, "# START") && !is_program(&language, "input()"));
    assert!(looks_like(&language, "# START") && !looks_like(&language, "print 1"));
}

#[test]
fn the_main_class_is_the_one_that_is_meant() {
    let sources = [
        ("class A { @ } class Sum { @ } public class B { @ }", "B"),
        ("class A { @ } class Sum { @ } public class B {}", "Sum"),
        ("public class B { static class C { @ } @ }", "B"),
        ("package a.b; class A { @ } @S({1}) public class B { enum C { D; @ } }", "a.b.B$C"),
        ("public class B { public static void main(int a) {} } class A { @ }", "A"),
        ("class A { @ } public class B { void main() {} }", "B"),
        ("public class B { void main() {} } class A { @ { new B().main(); } }", "A"),
        ("class A { Object o = new B(A.class) { @ }; } record C<T>(T t) { @ }", "C"),
        ("// public class A {\nclass B { String s = \"}\"; char c = '{'; @ }", "B"),
        ("class A {} void main() {}", "Sum"),
    ];
    for (source, class) in sources {
        let source = source.replace("@ ", "static public void main(final String... a) {} ");
        assert_eq!(main_class(&language("java"), &source, "Sum").unwrap(), class, "{source}");
    }
}

#[test]
fn void_main_becomes_int_main_on_the_same_lines() {
    let source = "void f() { return; } // void main()\nvoid main(void);\n  static void\nmain(void) \
                  {\n  auto g = [] { return; };\n  struct A { A() { return; } };\n  if (a) return;\n  \
                  return\n  ;\n}";
    let expected = "void f() { return; } // void main()\nint main(void);\n   int\nmain(void) {\n  \
                    auto g = [] { return; };\n  struct A { A() { return; } };\n  if (a) return 0;\n  \
                    return 0\n  ;\n}";
    assert_eq!(prepared("cpp", source, false), expected);
}

#[test]
fn a_driven_source_is_made_fit_for_its_driver() {
    let java = prepared("java", "import a.B;\nstatic int f() { return 0; }", true);
    assert!(java.ends_with("import a.B;class Pasted {\nstatic int f() { return 0; }\n}"));
    let rust =
        prepared("rust", "/*! a */\n#![allow(\nunused)]\nconst S: &str = \"\n//! b\";", true);
    assert_eq!(rust, "\n\n\nconst S: &str = \"\n//! b\";");
    assert_eq!(prepared("python3", "#!x\n# coding: latin-1\n", false), "#!x\n# coding: utf-8\n");
}

#[test]
fn hostile_sources_neither_overflow_the_stack_nor_hang() {
    let pieces = ["(", "{", "/*", "\"\\", "a.", "f(", "x=>", "<<A\n", "if a:\n ", "#if A\n", "é'"];
    let ids =
        ["python3", "c", "cpp", "java", "javascript", "rust", "go", "ruby", "csharp", "unknown"];
    for id in ids {
        let language = language(id);
        let nested = format!("a = {}1{};", "[".repeat(10_000), "]".repeat(10_000));
        for source in
            pieces.iter().map(|piece| piece.repeat(100)).chain([nested, "x=>".repeat(2_000)])
        {
            assert_eq!(spelling_of(&language, "absent", &source), None);
            assert!(Outline::of(&language, &source).modules().all(|name| name != "absent"));
            assert!(header_lines(&language, &source).len() <= 1000);
            assert_eq!(signatures(&language, &source), []);
            assert!(harness_data(&language, &source, "f").is_none_or(|data| data.starts_with('{')));
        }
    }
}

#[test]
fn a_source_too_large_to_parse_keeps_its_entry_point_and_helpers() {
    let table = "1,".repeat(1_200_000);
    let c = format!("#include \"a.h\"\nint t[] = {{{table}}};\nint main() {{}}");
    assert!(is_program(&language("c"), &c) && imports(&language("c"), &c, "a.h"));
    let python = format!("import a\nt = [{table}]\ndef f(): input()");
    assert!(imports(&language("python3"), &python, "a"));
    assert_eq!(spelling_of(&language("python3"), "F", &python).as_deref(), Some("f"));
}

#[test]
fn a_long_source_that_is_right_gets_a_sound_tree() {
    let source = "def f(é):\n    return [é + 1, 'é']\n".repeat(3_000);
    assert!(Code::new(languages::of(&language("python3")).notation(), &source).is_sound());
}
