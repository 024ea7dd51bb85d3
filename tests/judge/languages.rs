//! Each language on the bundled `forming` problem, in the styles that real submissions have.

use crate::lab::*;

const TABLE: &str = "[8,1,6,3,5,7,4,9,2],[6,1,8,7,5,3,2,9,4],[4,9,2,3,5,7,8,1,6],[2,9,4,7,5,3,6,1,\
                     8],[8,3,4,1,5,9,6,7,2],[4,3,8,9,5,1,2,7,6],[6,7,2,1,5,9,8,3,4],[2,7,6,9,5,1,\
                     4,3,8]";

/// Each file is one student, who earns full marks; through the driver if the name starts `driven`.
fn all_right(language: &str, files: &[(&str, &str)]) {
    if !has(language) {
        return;
    }
    let lab = Lab::empty();
    let config = std::fs::read_to_string(format!("{PROJECT}/judge.toml")).unwrap();
    let drivers = config
        .lines()
        .filter(|line| line.contains("drivers/") && line.to_lowercase().contains("forming"));
    let drivers = drivers
        .collect::<Vec<_>>()
        .join("\n")
        .replace("reference/", &format!("{PROJECT}/reference/"));
    let problem = "[problems.forming]\noutput_env = 'OUTPUT_PATH'\nfunction = 'formingMagicSquare'";
    lab.write("judge.toml", format!("{problem}\n[problems.forming.drivers]\n{drivers}"));
    lab.case("forming/sample/1", "4 9 2\n3 5 7\n8 1 5\n", "1").case(
        "forming/sample/2",
        "4 8 2\n4 5 7\n6 1 6\n",
        "4",
    );
    lab.case("forming/secret/1", "5 3 4\n1 5 8\n6 4 2\n", "7");
    for (name, text) in files {
        let braces = TABLE.replace('[', "{").replace(']', "}");
        lab.write(
            &format!("class/{name}"),
            text.replace("@BRACES", &braces).replace("@TABLE", TABLE),
        );
    }
    let report = lab.grade();
    report.all_score(100.0);
    for id in report.ids() {
        assert_eq!(report.work(id)["language"], language, "{id}");
        assert_eq!(report.text(id).contains("through a driver"), id.starts_with("driven"), "{id}");
    }
}

const PYTHON: &str = "T = [@TABLE]\ndef formingMagicSquare(s):\n    return min(sum(abs(a - b) for \
                      a, b in zip(sum(s, []), t)) for t in T)\n";

#[test]
fn python_3() {
    let prints = PYTHON.replace("return min(", "print(min(").replace("in T)", "in T))");
    let noisy = PYTHON.replace("    return", "    print('x' * 9_000_000)\n    return");
    let method = "class Solution:\n    def formingMagicSquare(self, s):\n        return cost(s)\n";
    all_right(
        "python3",
        &[
            (
                "plain.py3",
                &format!(
                    "{PYTHON}print(formingMagicSquare([list(map(int, input().split())) for _ in \
                     'abc']))"
                ),
            ),
            ("driven-alone.py", PYTHON),
            (
                "driven-guard.py",
                &format!(
                    "{}if __name__ == '__main__':\n    T = [@TABLE]\n    \
                     print(formingMagicSquare([[1] * 3] * 3))",
                    PYTHON.replace("T = [@TABLE]", "")
                ),
            ),
            ("driven-prints.py", &prints),
            ("driven-noisy.py", &noisy),
            (
                "driven-method.py",
                &format!("{}{method}", PYTHON.replace("formingMagicSquare", "cost")),
            ),
            (
                "driven-reads.py",
                &format!(
                    "n = int(input())\nprint(n)\nwhile True:\n    try: input()\n    except: \
                     pass\n{PYTHON}exit()"
                ),
            ),
            ("driven-unittest.py", &format!("import unittest\n{PYTHON}unittest.main()")),
            (
                "driven-setup.py",
                &format!(
                    "{PYTHON}U, T = T, []\ndef fill(): \
                     T.extend(U)\nfill()\nprint(formingMagicSquare([[1] * 3] * 3))"
                ),
            ),
        ],
    );
}

#[test]
fn python_2_in_a_py_file() {
    let grid = "[map(int, raw_input().split()) for _ in 'abc']";
    all_right(
        "python2",
        &[
            ("statement.py", &format!("# é\n{PYTHON}print formingMagicSquare({grid})")),
            ("parses-as-3.py", &format!("{PYTHON}print(formingMagicSquare({grid}))")),
            ("driven.py", &PYTHON.replace("for t in T", "for t in T for _ in xrange(1)")),
        ],
    );
}

#[test]
fn python_2_without_its_interpreter_is_ungraded() {
    let lab = Lab::sum("[languages.python2]\ntool = ['no-such-python']");
    lab.write("class/old.py", "print sum(map(int, raw_input().split()))")
        .write("class/new.py", "print(1");
    lab.judge("grade class").exits(3).says("old.py looks like Python 2");
    assert_eq!(lab.report().work("new")["status"], "compile-error");
}

#[test]
fn javascript() {
    let body =
        "Math.min(...T.map((t) => s.flat().reduce((sum, v, k) => sum + Math.abs(v - t[k]), 0)))";
    let function = format!(
        "const T = [@TABLE];\nfunction formingMagicSquare(s) {{\n  console.error(s);\n  return \
         {body};\n}}\n"
    );
    let read = "fs.readFileSync('/dev/stdin', 'utf8').trim().split('\\n').map((l) => l.split(' \
                ').map(Number))";
    all_right(
        "javascript",
        &[
            (
                "plain.js",
                &format!(
                    "const fs = \
                     require('fs');\n{function}fs.createWriteStream(process.env.OUTPUT_PATH).\
                     end(formingMagicSquare({read}) + '\\n');"
                ),
            ),
            (
                "driven-several.js",
                &function.replace("[@TABLE];", "[@TABLE], mine = formingMagicSquare([[1]]);"),
            ),
            ("driven-alone.js", &function.replace("console.error", "console.log")),
            (
                "driven-reads.js",
                &format!(
                    "'use strict';\nconst n = readLine();\nprocess.stdin.on('end', \
                     main);\n{function}console.log(formingMagicSquare([]))"
                ),
            ),
            (
                "driven-arrow.mjs",
                &format!(
                    "import * as fs from 'fs'\nconst T = [@TABLE]\nexport const \
                     formingMagicSquare = (s) =>\n  {body}\nprocess.exit(0)"
                ),
            ),
            (
                "driven-prints.js",
                &function.replace("return Math", "console.log(Math").replace("0)));", "0))));"),
            ),
        ],
    );
}

const C_BODY: &str = "{ int T[8][9] = {@BRACES}, best = 99; for (int t = 0; t < 8; t++) { int \
                      cost = 0; for (int k = 0; k < 9; k++) cost += abs(s[k / 3][k % 3] - \
                      T[t][k]); if (cost < best) best = cost; } return best; }\n";

#[test]
fn c() {
    let main = "#include <stdio.h>\n#include \"cost.h\"\nint main() { int s[3][3]; for (int k = \
                0; k < 9; k++) scanf(\"%d\", &s[k / 3][k % 3]); printf(\"%d\", cost(s)); }";
    all_right(
        "c",
        &[
            ("parts/src/my main.c", main),
            (
                "driven-const.c",
                &format!("long long formingMagicSquare(const int s[3][3]) {C_BODY}"),
            ),
            (
                "void.c",
                &format!(
                    "int cost(int s[3][3]) {C_BODY}\n{}",
                    main.replace("#include \"cost.h\"\nint main", "void main")
                ),
            ),
            ("parts/include/cost.h", "\u{feff}int cost(int s[3][3]);\r\n"),
            ("parts/src/impl.c", &format!("#include <stdlib.h>\nint cost(int s[3][3]) {C_BODY}")),
            ("driven-alone.c", &format!("int formingMagicSquare(int r, int c, int **s) {C_BODY}")),
            (
                "driven-array.c",
                &format!(
                    "int formingMagicSquare(int s[3][3]) {C_BODY} int main() {{ puts(\"1\"); }}"
                ),
            ),
            (
                "driven-prints.c",
                &format!(
                    "void formingMagicSquare(int r, int c, int **s) {}",
                    C_BODY.replace("return best", "printf(\"%d\", best)")
                ),
            ),
        ],
    );
}

#[test]
fn cpp() {
    let main = "int main() { ofstream out(getenv(\"OUTPUT_PATH\")); vector<vector<int>> s(3, \
                vector<int>(3)); for (auto &row : s) for (int &cell : row) cin >> cell; out << \
                formingMagicSquare(s); }";
    let function = format!("int formingMagicSquare(vector<vector<int>> s) {C_BODY}");
    all_right(
        "cpp",
        &[
            (
                "magic square.cpp",
                &format!("#include <bits/stdc++.h>\nusing namespace std;\n{function}{main}"),
            ),
            ("driven.cc", &function.replace("return best", "cout << \"debug\"; return best")),
        ],
    );
}

#[test]
fn java() {
    let body = C_BODY
        .replace("int T[8][9] = {@BRACES}, best", "int[][] T = {@BRACES}; int best")
        .replace("abs", "Math.abs");
    let function = format!("static int formingMagicSquare(int[][] s) {body}");
    let main = "public static void main(String[] a) { var in = new java.util.Scanner(System.in); \
                int[][] s = new int[3][3]; for (int k = 0; k < 9; k++) s[k / 3][k % 3] = \
                in.nextInt(); System.out.println(Result.formingMagicSquare(s)); }";
    let lists = function
        .replace("int[][] s", "List<List<Integer>> s")
        .replace("s[k / 3][k % 3]", "s.get(k / 3).get(k % 3)");
    all_right(
        "java",
        &[
            (
                "other name.java",
                &format!(
                    "package a.b;\nclass Result {{ {function} }}\npublic class Solution {{ {main} \
                     }}"
                ),
            ),
            ("parts/Run.java", &format!("class NotPublic {{ {main} }}")),
            ("parts/Result.java", &format!("public class Result {{ {function} }}")),
            (
                "driven-package.java",
                &format!(
                    "package a;\npublic class Main {{ private {} }}",
                    function.replace("static", "")
                ),
            ),
            ("driven-bare.java", &lists),
        ],
    );
}

#[test]
fn rust() {
    let function = "fn forming_magic_square(s: &[Vec<i32>]) -> i32 { println!(\"{s:?}\"); \
                    [@TABLE].iter().map(|t| s.concat().iter().zip(t).map(|(a, b): (&i32, &i32)| \
                    (a - b).abs()).sum()).min().unwrap() }";
    let main = "mod cost;\nfn main() { let s: Vec<Vec<i32>> = std::io::stdin().lines().map(|l| \
                l.unwrap().split(' ').map(|n| n.parse().unwrap()).collect()).collect(); \
                println!(\"{}\", cost::least(&s)); }";
    all_right(
        "rust",
        &[
            ("parts/src/main.rs", main),
            (
                "parts/src/cost.rs",
                &function
                    .replace("fn forming_magic_square", "pub fn least")
                    .replace("println", "eprintln"),
            ),
            (
                "driven 1.rs",
                &format!(
                    "//! Notes\n#![allow(unused)]\n{function}\nfn main() {{ println!(\"1\"); }}"
                ),
            ),
        ],
    );
}

#[test]
fn go() {
    let main = "package main\nimport \"fmt\"\nfunc main() { var s [9]int; for k := range s { \
                fmt.Scan(&s[k]) }; fmt.Println(least(s)) }";
    let least = "package main\nfunc least(s [9]int) int { best := 99; for _, t := range \
                 [][9]int{@BRACES} { c := 0; for k, v := range t { if v > s[k] { c += v - s[k] } \
                 else { c += s[k] - v } }; if c < best { best = c } }; return best }";
    all_right("go", &[("parts/magic square.go", main), ("parts/other.go", least)]);
}

#[test]
fn ruby() {
    all_right(
        "ruby",
        &[(
            "plain.rb",
            "s = STDIN.read.split.map(&:to_i)\nputs [@TABLE].map { |t| t.zip(s).sum { |a, b| (a - \
             b).abs } }.min",
        )],
    );
}

#[test]
fn the_config_can_add_a_language() {
    let lab = Lab::sum("[languages.shell]\nextensions = ['sh']\nrun = ['sh', '{main}']");
    lab.write("class/a.sh", "read a b\necho $((a + b))").grade().all_score(100.0);
}
