//! Right programs that a search of their text would misread.

use crate::lab::*;

const C_BODY: &str = r#"int a, b; scanf("%d %d", &a, &b); printf("%d\n", add(a, b));"#;
const C_ADD: &str = "int add(int a, int b) { return a + b; }\n";

#[test]
fn a_comment_string_or_dead_branch_does_not_unlink_a_c_helper() {
    if !has("c") || !has("cpp") {
        return;
    }
    let students = [
        ("comment", "", "// called from main()\n"),
        ("string", "", "const char *about = \"int main() {}\";\n"),
        ("dead", "", "#if 0\nint main() { it's old }\n#endif\n"),
        ("self-test", "", "#ifdef TEST\nint main() { return 1; }\n#endif\n"),
        ("switched-off", "", "#define TEST 0\n#if TEST\nint main() { return 1; }\n#endif\n"),
        ("debug-build", "", "#ifdef _DEBUG\nint main() { return 1; }\n#endif\n"),
        ("commented-include", "// #include \"util.@\"\n", ""),
        ("dead-include", "#if 0\n#include \"util.@\"\n#endif\n", ""),
        ("real-include", "#include \"util.@\"\n", ""),
    ];
    let lab = Lab::sum("");
    for extension in ["c", "cpp"] {
        for (id, above_main, above_helper) in students {
            let above_main = above_main.replace('@', extension);
            let main = format!(
                "{above_main}#include <stdio.h>\nint add(int, int);\nint main() {{ {C_BODY} }}"
            );
            lab.write(&format!("class/{id}-{extension}/sum.{extension}"), main);
            lab.write(
                &format!("class/{id}-{extension}/util.{extension}"),
                format!("{above_helper}{C_ADD}"),
            );
        }
    }
    lab.grade().all_score(100.0);
}

#[test]
fn a_comment_does_not_make_a_helper_a_program_in_any_language() {
    let students = [
        (
            "python3",
            "py",
            "import b\nprint(b.add(*map(int, input().split())))",
            "# no input()\ndef add(a, b): return a + b",
        ),
        (
            "javascript",
            "js",
            "console.log(require('./b')(require('fs').readFileSync(0, 'utf8')))",
            "// not process.stdin\nmodule.exports = (s) => s.split(' ').reduce((a, b) => +a + +b)",
        ),
        (
            "ruby",
            "rb",
            "require_relative 'b'\nputs add(gets)",
            "# gets a line\ndef add(s) s.split.sum(&:to_i) end",
        ),
        (
            "go",
            "go",
            "package main\nimport \"fmt\"\nfunc main() { var x, y int; fmt.Scan(&x, &y); fmt.Println(add(x, y)) }",
            "package main\n// func main() calls it\nfunc add(x, y int) int { return x + y }",
        ),
        (
            "rust",
            "rs",
            "mod b;\nfn main() { println!(\"{}\", b::add(std::io::read_to_string(std::io::stdin()).unwrap())); }",
            "// fn main() calls it\npub fn add(s: String) -> i32 { s.split_whitespace().flat_map(str::parse::<i32>).sum() }",
        ),
    ];
    for (language, extension, main, helper) in students {
        if has(language) {
            let lab = Lab::sum("");
            lab.write(&format!("class/ada/a.{extension}"), main);
            lab.write(&format!("class/ada/b.{extension}"), helper);
            lab.grade().all_score(100.0);
        }
    }
}

#[test]
fn void_main_exits_with_0_however_it_is_written() {
    if !has("c") || !has("cpp") {
        return;
    }
    let mains = [
        "void main() { @ return; }",
        "void main(void);\n  void\n  main(void)\n{ @ if (a < 0) return; if (b) { return ; } }",
        "void skip(void) { return; }\nstatic void main(int n, char **words) { @ skip(); return; }",
        "#define TIMES(n) for (int i = 0; i < n; i++)\nvoid main() { TIMES(1) { @ return; } }",
        "#define DONE return\nvoid main(int n, char **words) { @ DONE; }",
        "void finish(void) { puts(\"\"); }\nvoid main() { @ return finish(); }",
    ];
    let lab = Lab::sum("");
    let whole = |main: &str| format!("#include <stdio.h>\n{C_ADD}{}", main.replace('@', C_BODY));
    for (at, main) in mains.into_iter().enumerate() {
        lab.write(&format!("class/c{at}.c"), whole(main));
        lab.write(&format!("class/cpp{at}.cpp"), whole(main));
    }
    lab.write("class/old.c", whole("main() { @ return; }"));
    lab.write("class/bare.c", whole("int main(void) { @ if (b) return; }"));
    let lambda = "void main() { auto f = [](int n) { if (n) return; }; f(0); @ return; }";
    lab.write("class/lambda.cpp", whole(lambda)).grade().all_score(100.0);
}

#[test]
fn of_several_java_mains_the_one_that_is_meant_is_run() {
    if !has("java") {
        return;
    }
    let right = "public static void main(String[] x) { var s = new java.util.Scanner(System.in); \
                 System.out.println(s.nextInt() + s.nextInt()); }";
    let wrong = "public static void main(String[] x) { System.out.println(3); }";
    let students = [
        format!("class Adder {{ {wrong} }} public class Other {{ {right} }}"),
        format!("class Adder {{ {wrong} }} class Sum {{ {right} }}"),
        format!("public class Sum {{ static class Check {{ {wrong} }} {right} }}"),
        format!(
            "public class Sum {{ static void main(int n) {{}} static class In {{ {right} }} }}"
        ),
    ];
    let lab = Lab::sum("");
    for (at, source) in students.iter().enumerate() {
        lab.write(&format!("class/s{at}/Sum.java"), source);
    }
    lab.grade().all_score(100.0);
    assert_eq!(lab.report().student("s0")["attention"], serde_json::json!([]));

    lab.write("class/s0/Sum.java", format!("class A {{ {wrong} }} class B {{ {right} }}"));
    holds(&lab.grade().text("s0"), "A and B each have a `main`, and A was started");
}

/// Each source defines `add`, which is called with JSON arguments.
fn all_add_up(extension: &str, sources: &[&str]) {
    let lab = Lab::empty();
    lab.write(
        "judge.toml",
        "[problems.f]\n[[problems.f.groups]]\nname = 'sample'\nfunction = 'add'",
    );
    lab.case("f/sample/1", "[1, 2]", "3");
    for (at, source) in sources.iter().enumerate() {
        lab.write(&format!("class/s{at}.{extension}"), source);
    }
    lab.grade().all_score(100.0);
}

#[test]
fn the_python_harness_goes_by_scope() {
    let sources = [
        "D = set()\nfor d in range(9):\n    D.add(d)\ndef add(a, b): return a + b if a in D else 0",
        "def parse(input): return int(input)\nZ = parse('0')\ndef add(a, b): return a + b + Z",
        "def input(): return 0\nZ = input()\ndef add(a, b): return a + b + Z",
        "class C:\n    stdin = 0\nZ = int(C.stdin)\ndef add(a, b): return a + b + Z",
        "def make():\n    add = int\n    return add()\nZ = make()\ndef add(a, b): return a + b + Z",
        "Z = sum(input for input in [0])\ndef add(a, b): return a + b + Z",
        "import sys\nread = sys.stdin.readline\nwhile read() != 'end': pass\ndef add(a, b): return a + b",
        "from sys import stdin as s\nwhile s.read(1) != 'x': pass\ndef add(a, b): return a + b",
        "T = []\ndef add(a, b): return a + b + T[0]\nif __name__ == '__main__':\n    T.append(0)\n    print(add(1, 1))",
        "L = []\nclass S:\n    def add(self, a, b):\n        L.append(a)\n        return sum(L) + b\ndef main():\n    s = S()\n    s.add(5, 5)\nmain()",
        "L = []\ndef add(a, b):\n    L.append(a)\n    return sum(L) + b\nplus = add\nplus(5, 5)",
    ];
    for (language, extension) in [("python3", "py"), ("python2", "py2")] {
        if has(language) {
            all_add_up(extension, &sources);
        }
    }
}

#[test]
fn the_javascript_harness_goes_by_scope() {
    if !has("javascript") {
        return;
    }
    let scripts = [
        "const D = new Set();\nfor (let d = 0; d < 9; d++) D.add(d);\nfunction add(a, b) { return D.has(a) ? a + b : 0; }",
        "function parse(stdin) { return +stdin; } const Z = parse('0'); const add = (a, b) => a + b + Z;",
        "let z = 9; { const add = () => 0; z = add(); } function add(a, b) { return a + b + z; }",
        "const Z = 'process.stdin // add(1)'.length * 0; exports.add = (a, b) => a + b + Z;",
        "let n = 0; function add(a, b) { return a + b + n++; } const plus = add; plus(5, 5); [1].forEach((x) => add(x, x));",
        "const { stdin: s } = process; while (s.read() !== 'end'); function add(a, b) { return a + b; }",
        "const same = (f) => f; const add = same((a, b) => (b ? add(a + 1, b - 1) : a));",
        "function add(a, b) { return a + b; }\nvar add = add(1, 2); console.log(add);",
        "const io = { from: process.stdin, zero: 0 }; function add(a, b) { return a + b + io.zero; }",
    ];
    all_add_up("js", &scripts);
    let modules = [
        "import fs, {\n  existsSync as has } from 'fs'; const Z = has(fs.realpathSync('.')) - 1;\nexport default function add(a, b) { return a + b + Z; }",
        "export { plus as add }; const S = `\nexport a`; const plus = (a, b) => a + b + S.length - 9; import.meta.url;",
    ];
    all_add_up("mjs", &modules);
}

#[test]
fn a_helper_comes_along_however_it_is_named() {
    let lab = Lab::sum("");
    lab.write("class/exec/sum.py", "exec('from adder import add')\nprint(add(input()))");
    lab.write("class/exec/adder.py", "def add(line): return sum(map(int, line.split()))");
    for (id, reads) in [
        ("path", "path = '/dev/stdin'\nline = open(path).read()"),
        ("builtins", "import builtins\nline = builtins.input()"),
    ] {
        lab.write(&format!("class/{id}/a.py"), format!("import b\n{reads}\nprint(b.add(line))"));
        lab.write(&format!("class/{id}/b.py"), "def add(s): return sum(map(int, s.split()))");
    }
    if has("go") {
        let source = "package main\nimport (_ \"embed\"; \"fmt\")\n//go:embed form.txt\nvar form string\n\
                      func main() { var a, b int; fmt.Scan(&a, &b); fmt.Printf(form, a+b) }";
        lab.write("class/embed/sum.go", source).write("class/embed/form.txt", "%d");
    }
    lab.grade().all_score(100.0);
}
