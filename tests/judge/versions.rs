//! Work gets the same score whichever versions of the tools are installed, or else none. CI runs
//! these tests under an old set of tools and a current one.

use std::process::Command;

use crate::lab::*;

/// The problem `p`, which doubles 2, with these files for its class.
fn class(config: &str, files: &[(&str, &str)]) -> Lab {
    let lab = Lab::empty();
    lab.write("judge.toml", format!("[problems.p]\n{config}")).case("p/io/1", "2\n", "4\n");
    for (path, text) in files {
        lab.write(&format!("class/{path}"), text);
    }
    lab
}

fn graded(lab: &Lab) -> Report {
    lab.judge("grade class");
    lab.report()
}

/// The first two numbers of the version that a command prints.
fn version(command: &str) -> (u32, u32) {
    let mut shell = Command::new("sh");
    let said = Ran::of(shell.args(["-c", command]).env("PATH", machine::search_path())).all();
    let found = regex::regex!(r"(\d+)(?:\.(\d+))?").captures(&said).unwrap();
    (found[1].parse().unwrap(), found.get(2).map_or(0, |it| it.as_str().parse().unwrap()))
}

/// Full marks where the installed version can run the work, and elsewhere no score.
#[track_caller]
fn right_or_held(report: &Report, id: &str, can_run: bool) {
    assert_eq!(report.score(id), can_run.then_some(100.0), "{}", report.text(id));
    if !can_run {
        holds(&report.text(id), "written for another version");
    }
}

#[test]
fn c_builds_as_c17_with_old_habits_or_else_as_c23() {
    if !has("c") {
        return;
    }
    let program = |rest: &str| format!("#include <stdio.h>\n{rest}\n");
    let old = program(
        "void f(x);\nint show(int n) { printf(\"%d\", n); return; }\nvoid done(void) { return 0; }\n\
         int main() { int bool = 4; show(bool); done(); }",
    );
    let new = program("int main() { bool twice = true; printf(\"%d\", 2 << twice); }");
    let wrong = program("int f(void) { return; }\nint main() { printf(\"%d\", four); }");
    let report = class("", &[("old/p.c", &old), ("new/p.c", &new), ("wrong/p.c", &wrong)]).grade();
    report.scores(&[("old", 100.0), ("new", 100.0), ("wrong", 0.0)]);
    assert!(!report.text("wrong").contains("unrecognized"), "{}", report.text("wrong"));
}

#[test]
fn cpp_builds_with_the_headers_and_standards_of_other_compilers() {
    if !has("cpp") {
        return;
    }
    let program = |body| format!("#include <cstdio>\n#include <string>\nint main() {{ {body} }}");
    let lean = program("uint64_t n = 4; printf(\"%d\", int(n));");
    let old = program("int requires = 4; printf(\"%d\", requires);");
    let new = program("if (std::string(\"ab\").contains('a')) puts(\"4\");");
    let wrong = program("uint64_t n = four;");
    let files =
        [("lean/p.cpp", &*lean), ("old/p.cpp", &old), ("new/p.cpp", &new), ("wrong/p.cpp", &wrong)];
    let lab = class("", &files);
    lab.grade().scores(&[("lean", 100.0), ("old", 100.0), ("new", 100.0), ("wrong", 0.0)]);
    let feedback = lab.feedback("wrong");
    assert!(feedback.contains("four") && !feedback.contains("cstdint"), "{feedback}");
}

#[test]
fn a_makefile_gets_no_zero_for_what_only_a_newer_compiler_refuses() {
    if !has("c") || !has_program("make") {
        return;
    }
    let config = "required = ['p.c', 'Makefile']\nbuild = [['make']]\nrun = ['./p']";
    let rule = "p: p.c\n\tgcc -o p p.c\n";
    let files = [
        ("old/p.c", "int main() { puts(\"4\"); }"),
        ("old/Makefile", rule),
        ("wrong/p.c", "int main() { return four; }"),
        ("wrong/Makefile", rule),
    ];
    let report = graded(&class(config, &files));
    right_or_held(report.scores(&[("wrong", 0.0)]), "old", version("gcc -dumpversion").0 < 14);
}

#[test]
fn the_minimum_version_of_cmake_costs_nothing() {
    if !has("c") || !has_program("cmake") {
        return;
    }
    let lab = class(
        "required = ['p.c', 'CMakeLists.txt']\nrun = ['build/p']\n\
         build = [['cmake', '-B', 'build'], ['cmake', '--build', 'build']]",
        &[],
    );
    for (id, least, more) in [("old", "3.0", ""), ("new", "99.1", ""), ("needs", "99.1", "novel()")]
    {
        let project = "project(p C)\nadd_executable(p p.c)";
        let text = format!("cmake_minimum_required(VERSION {least})\n{more}\n{project}");
        lab.write(&format!("class/{id}/CMakeLists.txt"), text);
        lab.write(&format!("class/{id}/p.c"), "#include <stdio.h>\nint main() { puts(\"4\"); }");
    }
    let report = lab.grade_and_hold();
    right_or_held(report.scores(&[("old", 100.0), ("new", 100.0)]), "needs", false);
}

#[test]
fn java_of_a_later_release_runs_or_is_held() {
    if !has("java") {
        return;
    }
    let member = "public class Pair { public static void main(String[] a) {} int n = 4; }\n\
                  void main() { IO.println(new Pair().n); }";
    let classic = |body| format!("class P {{ public static void main(String[] a) {{ {body} }} }}");
    let first = classic("System.out.println(java.util.List.of(4).getFirst());");
    let files = [
        ("compact/p.java", member),
        ("instance/P.java", "public class P { void main() { System.out.println(4); } }"),
        ("first/P.java", &first),
        ("wrong/P.java", &classic("} } void f() { {")),
        ("unfinished/P.java", &classic("java.util.List.of(new P().removeLast());")),
    ];
    let (report, release) = (graded(&class("", &files)), version("javac -version").0);
    right_or_held(&report, "compact", release >= 25);
    right_or_held(&report, "instance", release >= 25);
    right_or_held(&report, "first", release >= 21);
    report.scores(&[("wrong", 0.0), ("unfinished", 0.0)]);
}

#[test]
fn gos_library_is_compiled_once_and_changes_no_result() {
    if !has("go") || !has_full() {
        return;
    }
    let source = |value| {
        format!(
            "package main\nimport (\"fmt\"; \"strings\")\nfunc main() {{ fmt.Println(strings.ToUpper({value})) }}"
        )
    };
    let lab = Lab::empty();
    lab.write("judge.toml", "[problems.p]\nlanguages = ['go']\n[languages.go]\n")
        .case("p/1", "", "A");
    lab.write("class/a/p.go", source("\"a\"")).write("class/b/p.go", source("\"b\""));
    lab.write("class/c/p.go", source("oops"));
    let compiled =
        || lab.judge("grade class --verbose").stderr.matches("compiles Go's package").count();
    assert_eq!(compiled(), 2);
    lab.write("class/a/p.go", source("\"A\""));
    assert_eq!(compiled(), 0);
    lab.report().scores(&[("a", 100.0), ("b", 0.0), ("c", 0.0)]);
    let refusal = lab.feedback("c");
    holds(&refusal, "undefined: oops");
    std::fs::remove_dir_all(lab.path("class/a")).unwrap();
    std::fs::remove_dir_all(lab.path("class/b")).unwrap();
    lab.grade_with("shortcuts = []");
    assert_eq!(lab.feedback("c"), refusal);
}

#[test]
fn go_has_the_library_of_its_own_release() {
    if !has("go") {
        return;
    }
    // Up to Go 1.20, and wherever its settings are kept, there is nothing to recover here.
    let source = "package main\nimport \"os\"\nfunc main() {\n\
                  defer func() { if recover() != nil { os.Stdout.WriteString(min(\"4\", \"5\")) } }()\n\
                  panic(nil)\n}";
    let report = graded(&class("", &[("new/p.go", source)]));
    right_or_held(&report, "new", version("go version") >= (1, 21));
}

#[test]
fn python_of_another_version_runs_or_gets_no_score() {
    if !has("python3") {
        return;
    }
    let files = [
        ("quotes/p.py", "d = {'n': 4}\nprint(f'{d['n']}')"),
        ("ahead/p.py", "class N:\n    def f(self, other: N): pass\nprint(4)"),
        ("removed/p.py", "import imghdr\nprint(4)"),
        ("forks/p.py", "import multiprocessing\nprint(multiprocessing.Pool(1).apply(abs, [-4]))"),
        ("only-imports/p.py", "import multiprocessing\nprint(5)"),
        ("digits/p.py", "print(len(str(10 ** 4999)) // 1250)"),
        ("wrong/p.py", "def f(n: int): return Four\nprint(\n  f(2))"),
    ];
    let (report, python) = (graded(&class("", &files)), version("python3 --version"));
    right_or_held(&report, "quotes", python >= (3, 12));
    right_or_held(&report, "ahead", python >= (3, 14));
    assert_eq!(report.score("removed"), (python < (3, 13)).then_some(100.0));
    right_or_held(&report, "forks", python < (3, 14));
    report.scores(&[("digits", 100.0), ("wrong", 0.0), ("only-imports", 0.0)]);
}

#[test]
fn typescript_takes_no_setting_from_its_version_or_from_the_student() {
    if !has("typescript") {
        return;
    }
    let loose = "import * as fs from 'fs';\nfunction twice(n) { return 2 * n; }\n\
                 console.log(twice(fs.readFileSync(0, 'utf8')));";
    let files = [
        ("config/p.ts", loose),
        ("config/tsconfig.json", r#"{ "compilerOptions": { "strict": true } }"#),
        ("waits/p.ts", "console.log(await Promise.resolve(4));"),
        ("wrong/p.ts", "const n: string = 4;\nconsole.log(n);"),
    ];
    let report = class("", &files).grade();
    report.scores(&[("config", 100.0), ("waits", 100.0), ("wrong", 0.0)]);
    holds(&report.text("wrong"), "\"p.ts(1,7): error TS2322");
}

#[test]
fn a_javascript_function_may_be_set_up_by_a_top_level_await() {
    if !has("javascript") {
        return;
    }
    let twice = "export function twice(n) { return two * n; }";
    let lab = class("[[problems.p.groups]]\nname = 'io'\nfunction = 'twice'", &[]);
    lab.case("p/io/1", "[2]", "4").write("class/helper/two.mjs", "export default await 2;");
    let students = [
        ("value", "const two = await Promise.resolve(2);"),
        (
            "pattern",
            "const one = 1, { two } = await new Promise((r) => setTimeout(r, 5, { two: one + 1 }));",
        ),
        ("loop", "let two = 0;\nfor await (const n of [1, 1]) two += n;"),
        ("dynamic", "const { EOL } = await import('os');\nconst two = 2 * EOL.length;"),
        ("helper", "import two from './two.mjs';"),
        ("stuck", "await new Promise(() => {});\nawait new Promise(() => {});\nconst two = 2;"),
        ("wrong", "const two = await 3;"),
    ];
    for (id, setup) in students {
        lab.write(&format!("class/{id}/p.mjs"), format!("{setup}\n{twice}"));
    }
    lab.grade().scores(&students.map(|(id, _)| (id, if id == "wrong" { 0.0 } else { 100.0 })));
}

#[test]
fn sqlite_prints_and_complains_alike() {
    if !has("sql") {
        return;
    }
    let files = [
        ("real/p.sql", "SELECT 0.1 + 0.2, \"text\";"),
        ("table/p.sql", "SELECT a FROM x;"),
        ("null/p.sql", "CREATE TABLE t(a NOT NULL);\nINSERT INTO t VALUES (NULL);"),
    ];
    let lab = class("[[problems.p.groups]]\nname = 'io'\nvisible = true", &files);
    lab.case("p/io/1", "", "0.3|text\n").grade().scores(&[("real", 100.0), ("table", 0.0)]);
    holds(&lab.feedback("table"), "Parse error (no such table: x)");
    holds(&lab.feedback("null"), "rror (NOT NULL constraint failed: t.a");
}

#[test]
fn a_ruby_exception_is_named_wherever_it_is_raised() {
    if !has("ruby") {
        return;
    }
    let nested = "module A\n  class B\n    def f(n) = n.foo\n  end\nend\nA::B.new.f(1)";
    let files = [("nested/p.rb", nested), ("gems/p.rb", "require 'csv'\nrequire 'base64'\np 4")];
    let lab = class("", &files);
    lab.grade().scores(&[("gems", 100.0)]);
    holds(&lab.feedback("nested"), "NoMethodError");
}

#[test]
fn any_missing_package_leaves_work_ungraded_and_a_slip_does_not() {
    let students = [
        ("ruby", "gem/p.rb", "require 'unheard/of'\np 4", None),
        ("ruby", "own/p.rb", "require_relative 'unheard'\np 4", Some(0.0)),
        ("python3", "module/p.py", "import unheard.of\nprint(4)", None),
        ("python3", "slip/p.py", "import maths\nprint(4)", Some(0.0)),
        ("python3", "liar/p.py", "import os\nexit(\"No module named 'os'\")", Some(0.0)),
        ("javascript", "npm/p.js", "require('@un/heard'); console.log(4)", None),
        ("c", "header/p.c", "#include <unheard/of.h>\nint main() {}", None),
        ("c", "studio/p.c", "#include <studio.h>\nint main() {}", Some(0.0)),
        (
            "java",
            "jar/P.java",
            "import org.unheard.Of;\nclass P { public static void main(String[] a) {} }",
            None,
        ),
    ];
    let students = Vec::from_iter(students.into_iter().filter(|student| has(student.0)));
    let files = Vec::from_iter(students.iter().map(|&(_, path, text, _)| (path, text)));
    let report = graded(&class("", &files));
    for (_, path, _, score) in students {
        let id = path.split('/').next().unwrap();
        assert_eq!(report.score(id), score, "{}", report.text(id));
        assert_eq!(report.text(id).contains("which this machine lacks"), score.is_none(), "{id}");
    }
}

#[test]
fn a_run_that_missed_a_package_is_not_recalled_once_that_is_installed() {
    let lab = class("", &[("a/p.py", "import unheard\nprint(4)")]);
    let site = lab.path("site");
    lab.write(
        "judge.toml",
        format!("[problems.p]\n[languages.python3]\nenv.PYTHONPATH = {site:?}"),
    );
    lab.judge("grade class --isolation none").exits(3);
    lab.write("site/unheard.py", "").judge("grade class --isolation none").exits(0);
    lab.report().all_score(100.0);
}

#[test]
fn a_version_that_cannot_work_is_named_and_gives_no_zero() {
    let lab = class("", &[("a/p.js", "console.log(4)"), ("a/build.gradle", "")]);
    lab.script(
        "bin/node",
        "case $1 in -p) echo \"$0\";; --version) echo v10.19.0;; *) exit 1;; esac",
    );
    lab.script("bin/gradle", "echo; echo Gradle 4.4.1; [ \"$1\" = --version ]");
    let path = std::env::join_paths([lab.path("bin"), "/usr/bin".into(), "/bin".into()]).unwrap();
    let judge = |line| Ran::of(lab.command(line).env("PATH", &path));
    let of_node = "judge cannot work with JavaScript at version 10.19.0: install 12 or later";
    let of_gradle = "judge cannot work with gradle at version 4.4.1: install 6.7 or later";
    judge("grade class --isolation none").exits(3).says(of_node);
    assert_eq!(lab.report().score("a"), None);

    lab.write("class/a/P.java", "class P {}");
    lab.write(
        "judge.toml",
        "[problems.p]\nrequired = ['P.java']\nbuild = [['gradle']]\nrun = ['true']",
    );
    judge("grade class --isolation none").exits(3).says(of_gradle);

    // With only these on the PATH, there is little else to examine.
    let said = Ran::of(lab.command("doctor").env("PATH", lab.path("bin")));
    said.exits(0).says(of_node).says(of_gradle).says("unfit");
}

#[test]
fn waiting_for_a_key_after_the_last_output_is_no_crash() {
    let java = "class P { public static void main(String[] a) {\n var in = new java.util.Scanner(System.in);\n \
                System.out.println(2 * in.nextInt());\n in.next();\n} }";
    let students = [
        ("python3", "bare/p.py", "print(2 * int(input()))\ninput()  # stay open", [true, false]),
        ("python3", "prompt/p.py", "print(2 * int(input()))\nkey = input('Fertig')", [true, false]),
        ("python3", "wrong/p.py", "print(3 * int(input()))\ninput()", [false, false]),
        ("python3", "early/p.py", "n = int(input())\ninput()\nprint(2 * n)", [false, false]),
        (
            "python3",
            "endless/p.py",
            "while True:\n    n = input()\n    print(2 * int(n))",
            [false, false],
        ),
        ("python3", "hedges/p.py", "n = int(input())\nprint(2 * n)\ninput('zero')", [false, true]),
        ("java", "java/P.java", java, [true, false]),
        (
            "java",
            "null/P.java",
            &java.replace("in.next();", "in = null;\n in.next();"),
            [false, false],
        ),
        (
            "ruby",
            "ruby/p.rb",
            "p 2 * gets.to_i\nputs 'Press Enter to exit'\ngets.chomp",
            [true, false],
        ),
        (
            "shell",
            "shell/p.sh",
            "read n\necho $((2 * n))\nread -n 1 -p 'Press a key'\n",
            [true, false],
        ),
        (
            "c",
            "c/p.c",
            "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\nPress any key...\", 2 * n); getchar(); }",
            [true, false],
        ),
        (
            "csharp",
            "csharp/p.cs",
            "using System;\nclass P { static void Main() {\n Console.WriteLine(2 * int.Parse(Console.ReadLine()));\n Console.ReadKey();\n} }",
            [true, false],
        ),
    ];
    let students = Vec::from_iter(students.into_iter().filter(|student| has(student.0)));
    let lab = class("", &Vec::from_iter(students.iter().map(|&(_, path, text, _)| (path, text))));
    // Where a prompt could be an answer, it is read as one.
    lab.case("p/io/2", "0\n", "0\nzero\n");
    let report = lab.grade();
    for (_, path, _, passes) in students {
        let id = path.split('/').next().unwrap();
        let verdicts = report.verdicts(id).into_iter().map(|verdict| verdict == "accepted");
        assert_eq!(Vec::from_iter(verdicts), passes, "{}", report.text(id));
    }
    holds(&lab.feedback("bare"), "waits for a key after its last output");
}

#[test]
fn only_a_file_that_could_be_started_is_executable() {
    let lab = class(
        "checks = [{ name = 'mode', points = 50, linter = [['sh', '-c', 'echo $0; ! test -x $0', '{main}']] }]",
        &[("plain/p.py", "print(4)"), ("script/p.py", "#!/usr/bin/env python3\nprint(4)")],
    );
    lab.grade().scores(&[("plain", 150.0), ("script", 100.0)]);
}
