//! C#, Kotlin, TypeScript, PyPy, shell, SQL, R, Racket, OCaml, Haskell and PHP.

use std::process::Command;

use crate::lab::{Lab, Ran, SUM, has, has_program, holds, levels, utf16};

/// Grades a right program at every level, then one that crashes and one that does not build.
fn grades(file: &str, right: &[(&str, &str)], crashes: (&str, &str), broken: (&str, &str)) {
    let lab = Lab::sum("");
    for (name, source) in right {
        lab.write(&format!("class/right/{name}"), utf16(source));
    }
    for level in levels().filter(|level| *level != crate::lab::best_level()) {
        let ran = lab.judge(&format!("grade class --isolation {level}"));
        // At `landlock`, root's programs run as another user, who cannot reach a tool in root's home.
        if level == "landlock"
            && ran.all().contains("Permission denied")
            && ran.all().contains("/root/")
        {
            continue;
        }
        ran.exits(0);
        lab.report().all_score(100.0);
    }
    lab.write(&format!("class/crashes/{file}"), crashes.0)
        .write(&format!("class/broken/{file}"), broken.0);
    let report = lab.grade();
    report.scores(&[("right", 100.0), ("crashes", 0.0), ("broken", 0.0)]);
    holds(&lab.feedback("crashes"), crashes.1);
    holds(&lab.feedback("broken"), &format!("It does not build: {}", broken.1));
}

#[test]
fn csharp() {
    if has("csharp") {
        let main = "using System;\nclass Program { static void Main() { var w = Console.ReadLine().Split(' '); Console.WriteLine(Adder.Add(w)); } }";
        let helper = "using System.Linq;\nclass Adder { public static int Add(string[] w) { return w.Select(int.Parse).Sum(); } }";
        let generated = "[assembly: System.Reflection.AssemblyTitle(\"Lab\")]";
        grades(
            "sum.cs",
            &[
                ("Lab/Program.cs", main),
                ("Lab/Adder.cs", helper),
                ("Lab/obj/Debug/A.cs", generated),
                ("Lab/obj/Release/A.cs", generated),
            ],
            (
                "class A { static void Main() {\n int.Parse(\"x\"); } }",
                "crashed with FormatException",
            ),
            ("class A { static void Main() { oops(); } }", "sum.cs(1,32): error CS0103"),
        );
    }
}

#[test]
fn csharp_under_mono() {
    if has_program("mcs") {
        let lab = Lab::sum("[languages.csharp]\ntool = ['mcs']");
        let source = "using System; using System.Linq;\nclass A { static void Main() { Console.WriteLine(Console.ReadLine().Split().Sum(int.Parse)); } }";
        lab.write("class/ada/sum.cs", source).grade().all_score(100.0);
    }
}

#[test]
#[ignore = "slow"]
fn kotlin() {
    if has("kotlin") {
        grades(
            "sum.kt",
            &[
                ("my sum-1.kt", "package lab.one\n\nfun main() {\n    println(add(readln()))\n}\n"),
                (
                    "Add.kt",
                    "package lab.one\nfun add(line: String) = line.split(\" \").sumOf { it.toInt() }\n",
                ),
            ],
            (
                "object Lab {\n    @JvmStatic\n    fun main(a: Array<String>) {\n        a[0]\n    }\n}\n",
                "at line 4 of sum.kt",
            ),
            ("fun main() { oops() }", "sum.kt:1:14: error: unresolved reference"),
        );
    }
}

#[test]
fn typescript() {
    if has("typescript") {
        let main = "import * as fs from 'fs';\nimport { add } from '../lib/add';\nif (require.main === module) console.log(add(fs.readFileSync(0, 'utf8')));";
        let helper = "export const add = (line: string): number => line.trim().split(' ').map(Number).reduce((a, b) => a + b);";
        grades(
            "sum.ts",
            &[
                ("src/sum.ts", main),
                ("lib/add.ts", helper),
                ("src/sum.js", "process.stdin; console.log('stale')"),
            ],
            (
                "interface A {\n  a: any;\n}\nconst a: A = { a: null };\na.a.b;",
                "at line 5 of sum.ts",
            ),
            ("const a: number = 'x';", "sum.ts(1,7): error TS2322"),
        );
    }
}

#[test]
fn shell() {
    if has("shell") && has("python3") {
        grades(
            "sum.sh",
            &[
                ("sum.sh", "#!/bin/bash\n. ./add.sh\nread a b\nadd $a $b\n"),
                ("add.sh", "add() { echo $(($1 + $2)); }\n"),
            ],
            ("\nno-such-command", "at line 2 of sum.sh"),
            ("if true; then", "sum.sh: line 2: syntax error"),
        );
        let lab = Lab::sum("");
        lab.write("class/ada/homework.py", SUM)
            .write("class/ada/sum.sh", "python homework.py < my-input");
        lab.grade().all_score(100.0);
    }
}

#[test]
fn pypy_runs_python_where_the_problem_takes_only_that() {
    if has("pypy3") {
        let lab = Lab::sum("languages = ['pypy3']");
        lab.write("class/ada/sum.py", format!("import helper\n{SUM}"))
            .write("class/ada/helper.py", "import __pypy__");
        assert_eq!(lab.grade().scores(&[("ada", 100.0)]).work("ada")["language"], "pypy3");
    }
}

#[test]
fn sql_runs_on_a_copy_of_the_staffs_database() {
    if !has("sql") {
        return;
    }
    for config in ["support = ['staff/shop.db']", "provided = 'staff'"] {
        let lab = Lab::empty();
        lab.write("judge.toml", format!("[problems.total]\n{config}"))
            .write("staff/schema.sql", "CREATE TABLE sales (n);");
        let fill = "CREATE TABLE sales (n); INSERT INTO sales VALUES (1), (2);";
        Ran::of(Command::new("sqlite3").arg(lab.path("staff/shop.db")).arg(fill)).exits(0);
        lab.case("total/sample/1", "INSERT INTO sales VALUES (4);", "7\n").case(
            "total/sample/2",
            "",
            "3\n",
        );
        lab.write("class/right/total.sql", utf16("-- mine\nselect sum(n)\nfrom sales"));
        Ran::of(
            Command::new("sqlite3")
                .arg(lab.path("class/right/z.db"))
                .arg("CREATE TABLE other (n);"),
        )
        .exits(0);
        lab.write("class/broken/total.sql", "SELECT sum(m) FROM sales;");
        for level in levels() {
            lab.judge(&format!("grade class --isolation {level}")).exits(0);
            lab.report().scores(&[("right", 100.0), ("broken", 0.0)]);
        }
        holds(&lab.feedback("broken"), "no such column: m");
    }
}

#[test]
fn a_config_with_its_own_definition_of_such_a_language_keeps_it() {
    if has("python3") {
        let lab = Lab::sum("[languages.kotlin]\nextensions = ['kt']\nrun = ['python3', '{main}']");
        lab.write("class/ada/sum.kt", SUM).grade().all_score(100.0);
    }
}

/// The same at the best level alone, and on one case, for a language that is slow to start or to build.
fn grades_once(file: &str, right: &[(&str, &str)], crashes: (&str, &str), broken: (&str, &str)) {
    let lab = Lab::empty();
    lab.write("judge.toml", "[problems.sum]").case("sum/sample/1", "1 2\n", "3\n");
    for (name, source) in right {
        lab.write(&format!("class/right/{name}"), source);
    }
    lab.write(&format!("class/crashes/{file}"), crashes.0);
    lab.write(&format!("class/broken/{file}"), broken.0);
    lab.grade().scores(&[("right", 100.0), ("crashes", 0.0), ("broken", 0.0)]);
    holds(&lab.feedback("crashes"), crashes.1);
    holds(&lab.feedback("broken"), "It does not build: ");
    holds(&lab.feedback("broken"), broken.1);
}

#[test]
fn r() {
    if has("r") {
        let main = "source('add-up.R')\ncat(add(scan(file('stdin'), quiet = TRUE)), '\\n')";
        grades_once(
            "sum.R",
            &[("my lab.R", main), ("add-up.R", "add <- function(all) sum(all)")],
            ("f <- function() stop('oops')\nprint(f())", "crashed with Error (oops)"),
            ("print(1))", "unexpected ')'"),
        );
    }
}

#[test]
fn racket() {
    if has("racket") {
        let main =
            "#lang racket/base\n(require\n \"add-up.rkt\")\n(module+ main (add (read) (read)))";
        grades_once(
            "sum.rkt",
            &[
                ("lab.rkt", main),
                ("add-up.rkt", "#lang racket/base\n(provide add)\n(define add +)"),
            ],
            ("#lang racket/base\n(car (read))", "car (contract violation)"),
            ("#lang racket/base\n(display oops)", "oops: unbound identifier"),
        );
    }
}

#[test]
fn ocaml() {
    if has("ocaml") {
        grades_once(
            "sum.ml",
            &[
                ("my lab-1.ml", "open Adder\nlet () = Scanf.scanf \" %d %d\" add |> print_int"),
                ("adder.ml", "let add a b = Zero.zero + a + b"),
                ("adder.mli", "val add : int -> int -> int"),
                ("zero.ml", "let zero = List.length (Str.split (Str.regexp \" \") \"\")"),
            ],
            ("\nlet () = print_int (List.hd []); exit 0", "crashed with Failure (\"hd\")"),
            ("let () = oops ()", "Unbound value oops"),
        );
    }
}

#[test]
fn haskell() {
    if has("haskell") {
        let main =
            "module Lab where\nimport Adder\nmain = getLine >>= print . add . map read . words";
        grades_once(
            "sum.hs",
            &[("lab.hs", main), ("Adder.hs", "module Adder where\nadd :: [Int] -> Int\nadd = sum")],
            ("main = print (head [] :: Int)", "crashed with Prelude.head (empty list)"),
            ("main = oops", "Variable not in scope: oops"),
        );
    }
}

#[test]
fn php() {
    if has("php") {
        let main = "<?php\nrequire_once __DIR__ . '/add.php';\n$none[0];\necho add(fgets(STDIN));";
        let helper = "<?php\nfunction add($line) { return array_sum(explode(' ', trim($line))); }";
        grades(
            "sum.php",
            &[("lab.php", main), ("add.php", helper)],
            ("<?php\necho intdiv(1, 0);", "crashed with DivisionByZeroError (Division by zero)"),
            ("<?php echo (;", "Parse error: syntax error"),
        );
    }
}
