//! The work that was meant is graded, whatever the names of its files and whether or not it is a
//! whole program.

use crate::lab::*;

const SQUARES: &str = r#""816357492", "618753294", "492357816", "294753618", "834159672", "438951276", "672159834", "276951438""#;
const ADD: &str = "def add(a, b):\n    return a + b\n";
const DRIVEN: &str = "function = 'add'\ndrivers = { python3 = 'driver.py' }";
const DRIVER: &str = "import judge_harness\na, b = map(int, input().split())\n\
                      judge_harness.answer(judge_harness.load()(a, b))";

#[test]
fn a_helper_is_a_helper_whatever_its_name() {
    let lab = Lab::sum("");
    let uses = "print(add(*map(int, input().split())))";
    lab.write("class/python/sum.py", ADD)
        .write("class/python/main.py", format!("from sum import add\n{uses}"));
    lab.write("class/below/lib/sum.py", ADD)
        .write("class/below/app.py", format!("from lib.sum import add\n{uses}"));
    lab.write("class/reads/sum.py", format!("{ADD}def main():\n    {uses}"))
        .write("class/reads/run.py", "import sum\nsum.main()");
    lab.write(
        "class/tried/sum.py",
        "import sys\nprint(eval('+'.join(getattr(sys, 'stdin').read().split())))",
    )
    .write("class/tried/show.py", "import sum\nprint('done')");
    if has("c") {
        let main = "#include <stdio.h>\nint add(int, int);\n\
                    int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }";
        lab.write("class/c/sum.c", "int add(int a, int b) { return a + b; }")
            .write("class/c/main.c", main);
    }
    if has("javascript") {
        let main = "const [a, b] = require('fs').readFileSync(0, 'utf8').split(' ').map(Number);\n\
                    console.log(require('./sum').add(a, b));";
        lab.write("class/node/sum.js", "exports.add = (a, b) => a + b;")
            .write("class/node/index.js", main);
    }
    if has("java") {
        let main = "public class Main { public static void main(String[] x) {\n\
                    var in = new java.util.Scanner(System.in);\n\
                    System.out.println(Sum.add(in.nextInt(), in.nextInt())); } }";
        lab.write(
            "class/java/Sum.java",
            "class Sum { static int add(int a, int b) { return a + b; } }",
        )
        .write("class/java/Main.java", main);
    }
    let report = lab.grade();
    report.all_score(100.0);
    for id in report.ids().into_iter().filter(|id| *id != "tried") {
        assert!(!lab.feedback(id).contains("was not used"), "{}", lab.feedback(id));
    }
}

#[test]
fn checks_and_calls_stay_with_the_named_file_when_another_is_started() {
    let lab = Lab::sum(
        "groups = [{ name = 'sample', points = 40 }, { name = 'secret', points = 10 }, { name = 'f', points = 30, function = 'add' }]
         checks = [{ name = 'name', points = 10, file_name = 'sum.py' }, { name = 'form', points = 10, signatures = ['add(a, b)'] }]",
    );
    lab.case("sum/f/1", "[1, 2]", "3").write("class/ada/sum.py", ADD).write("class/bo/sum.py", ADD);
    lab.write("class/ada/main.py", "import sum\nprint(sum.add(*map(int, input().split())))");
    lab.write("class/bo/main.py", "import sum\nprint(sum.add(input()");
    lab.grade().scores(&[("ada", 100.0), ("bo", 50.0)]);
    holds(&lab.feedback("bo"), "main.py was left out, since it does not build");
}

#[test]
fn a_nearly_right_function_scores_the_same_alone_as_in_a_program() {
    let lab = Lab::sum(DRIVEN);
    lab.write("driver.py", DRIVER).case("sum/sample/2", "2 2\n", "4\n");
    for (id, wrong_on) in [("one", "a == 2"), ("both", "0 < a < 3")] {
        let function = format!("def add(a, b):\n    return 9 if {wrong_on} else a + b\n");
        lab.write(&format!("class/{id}-alone.py"), &function);
        lab.write(&format!("class/{id}-fixed.py"), format!("{function}print(add(1, 2))"));
        let program = format!("{function}print(add(*map(int, input().split())))");
        lab.write(&format!("class/{id}-prompt.py"), program.replace("print(", "print('Sum:', "));
        lab.write(&format!("class/{id}-program.py"), program);
    }
    // Its function is not the problem's, and its program is right on the hidden cases.
    lab.write("class/other.py", "def add(line): return eval(line.replace(' ', '+'))\nn = add(input())\nprint(9 if 2 < n < 5 else n)");
    let report = lab.grade();
    for form in ["alone", "fixed", "program", "prompt"] {
        report.scores(&[(&format!("one-{form}"), 80.0), (&format!("both-{form}"), 60.0)]);
    }
    report.scores(&[("other", 60.0)]);
}

#[test]
fn a_function_that_no_driver_can_call_is_ungraded() {
    if !has("c") || !has("javascript") {
        return;
    }
    let lab = Lab::sum(DRIVEN);
    lab.write("driver.py", DRIVER).case("sum/sample/2", "2 2\n", "4\n");
    let add = "function add(a, b) { return a + b; }\n";
    lab.write("class/c.c", "int add(int a, int b) { return a + b; }").write("class/node.js", add);
    let wrong = "console.log(add(9, +require('fs').readFileSync(0, 'utf8')[0]) + 1e5);";
    lab.write("class/wrong.js", format!("{add}{wrong}")).write("class/none.js", "function f() {}");
    lab.write(
        "class/fixed.js",
        format!("{add}require('fs').readFileSync(0); console.log(add(4, 5));"),
    );
    lab.judge("grade class").exits(3);
    let report = lab.report();
    for (id, language) in [("c", "C"), ("node", "JavaScript")] {
        assert_eq!(report.score(id), None);
        holds(
            &lab.feedback(id),
            &format!("the assignment has no driver to call that in {language}"),
        );
    }
    report.held(&[("fixed", 0.0)]).scores(&[("wrong", 0.0), ("none", 0.0)]);
}

/// Grades files of one language on the bundled `forming`. `SQUARES` in them stands for the eight.
fn all_are_right(language: &str, files: &[(&str, &str)]) {
    if has(language) {
        let lab = Lab::empty();
        for (name, text) in files {
            lab.write(&format!("class/{name}"), text.replace("SQUARES", SQUARES));
        }
        lab.bundled("grade class --problem forming").exits(0);
        lab.report().all_score(100.0);
    }
}

#[test]
#[ignore = "slow"]
fn the_bundled_driver_calls_typescript() {
    let source = "'use strict';
        import { readFileSync } from 'fs';
        const all: string[] = [SQUARES], text: string = readFileSync(0, 'utf8')
        const [first] = text.split('\\n')
        class Result { static formingMagicSquare(s: number[][]): number {
          return Math.min(...all.map(q => s.flat().reduce((t, c, i) => t + Math.abs(c - +q[i]), 0)));
        } }
        console.log(Result.formingMagicSquare([[1, 2, 3], [4, 5, 6], [7, 8, 9]]), first)
        process.exit(0)";
    all_are_right("typescript", &[("ada/forming.ts", source)]);
}

#[test]
#[ignore = "slow"]
fn the_bundled_driver_calls_csharp() {
    let function = |kind: &str, cell: &str| {
        format!(
            "static int formingMagicSquare({kind} s) {{ return new[] {{ SQUARES }}.Min(q => \
             Enumerable.Range(0, 9).Sum(i => Math.Abs({cell} - (q[i] - '0')))); }}"
        )
    };
    let with_main = format!(
        "using System; using System.Linq;\nclass P {{ {}\nstatic void Main() {{ Console.WriteLine(\"?\"); }} }}",
        function("int[,]", "s[i / 3, i % 3]")
    );
    let bare = function("List<List<int>>", "s[i / 3][i % 3]");
    all_are_right("csharp", &[("ada/forming.cs", &bare), ("bo/forming.cs", &with_main)]);
}

#[test]
#[ignore = "slow"]
fn the_bundled_driver_calls_kotlin() {
    let source = "object Result { fun formingMagicSquare(s: List<IntArray>) =
        listOf(SQUARES).minOf { q -> (0..8).sumOf { Math.abs(s[it / 3][it % 3] - (q[it] - '0')) } } }";
    all_are_right("kotlin", &[("ada/forming.kt", source)]);
}

#[test]
fn the_bundled_driver_calls_a_shell_function() {
    let source = r#"formingMagicSquare() {
        local best=99 cells=("$@")
        for q in SQUARES; do
            cost=0
            for i in {0..8}; do d=$((cells[i] - ${q:i:1})); cost=$((cost + ${d#-})); done
            ((cost < best)) && best=$cost
        done
        echo $best
    }"#;
    all_are_right("shell", &[("ada/forming.sh", source)]);
}

#[test]
fn an_ignored_file_is_the_work_for_no_problem() {
    let lab = Lab::empty();
    lab.case("ex1/1", "3\n", "3\n").case("ex2/1", "3\n", "6\n");
    for id in ["some", "all"] {
        lab.write(&format!("class/{id}/ex1.py"), "print(input())");
        lab.write(&format!("class/{id}/Bonus.py"), "print(input('Bonus? '))");
    }
    lab.write("class/all/ex2.py", "from extra.twice import f\nprint(f(int(input())))");
    lab.write("class/all/extra/twice.py", "def f(n): return 2 * n");
    lab.write("judge.toml", "[problems.ex1]\n[problems.ex2]\n");
    lab.judge("grade class").exits(3).says("list it under `ignore` in `[submissions]`");

    lab.write("class/some/extra/ex2.py", "print(2 * int(input()))");
    let report = lab.grade_with("[submissions]\nignore = ['bonus.py', 'extra/']");
    report.scores(&[("some", 100.0), ("all", 200.0)]);
    for id in ["some", "all"] {
        assert_eq!(report.student(id)["attention"].to_string(), "[]");
        holds(&lab.feedback(id), "Bonus.py was not used: the assignment does not grade it");
    }
}

#[test]
fn a_functions_floats_may_differ_by_rounding() {
    let lab = Lab::empty();
    lab.write("judge.toml", "[problems.p]\ngroups = [{ name = 'f', function = 'mean' }]");
    lab.case("p/f/1", "[[0.1, 0.2, 0.3]]", "0.20000000000000004");
    lab.case("p/f/2", "[[0.1, 0.2, -0.3]]", "1.850371707708594e-17");
    lab.write("class/exact.py", "from statistics import mean");
    lab.write("class/off.py", "def mean(xs): return sum(xs) / len(xs) + 1e-9");
    lab.grade().scores(&[("exact", 100.0), ("off", 0.0)]);
}
