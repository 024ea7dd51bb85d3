//! `judge mutants`.

use std::fs;

use crate::lab::*;

const GRADE: &str = "score = int(input())\nprint('pass' if score >= 50 else 'fail')\n";

/// The problem `grade`, whose cases stay clear of its boundary. `config` goes under it.
fn grade(config: &str) -> Lab {
    let lab = Lab::empty();
    lab.write("judge.toml", format!("[problems.grade]\nreference = 'ref.py'\n{config}"));
    lab.write("ref.py", GRADE);
    lab.case("grade/all/low", "10\n", "fail\n").case("grade/all/high", "90\n", "pass\n");
    lab
}

fn folders(lab: &Lab) -> Vec<String> {
    let entries = fs::read_dir(lab.path("kept")).unwrap().flatten();
    let mut names = Vec::from_iter(entries.map(|it| it.file_name().into_string().unwrap()));
    names.sort();
    names
}

#[test]
fn a_survivor_is_shown_and_the_input_that_catches_it_becomes_a_case() {
    let group = "name = 'all'\ngenerator = { program = 'gen.py', count = 1 }";
    let lab = grade(&format!("[[problems.grade.groups]]\n{group}"));
    lab.write("gen.py", "import sys\nprint(47 + int(sys.argv[1]))").judge("reference").exits(0);
    let first = lab.judge("mutants --runs 3").exits(1);
    let first = first
        .says("ref.py:2 survives\n    - print('pass' if score >= 50 else 'fail')\n    + print('pass' if score > 50 else")
        .says("catches it (wrong answer):\n    | 50\n")
        .says("the input for ref.py:2 catches it too")
        .says("tried 4 of 4 mutants: 2 caught, 2 survived");
    assert_eq!(lab.judge("mutants --runs 3 --jobs 1").stdout, first.stdout);
    lab.judge("mutants --runs 3 --save").exits(1);
    assert_eq!(lab.read("fixtures/grade/all/mutant-ref-2-ge-to-gt.ans"), "pass\n");
    lab.judge("mutants").exits(0).says("4 caught, 0 survived");
    lab.judge("mutants --most 2").exits(0).says("tried 2 of 4");
}

#[test]
fn a_second_write_loses_nothing_and_repeats_nothing() {
    let lab = grade("");
    lab.case("grade/all/edge", "50\n", "pass\n").judge("mutants --write kept").exits(0);
    assert_eq!(folders(&lab), ["ref-2-dropped", "ref-2-ge-to-gt"]);
    assert_eq!(lab.read("kept/ref-2-ge-to-gt/ref.py"), GRADE.replace(">=", ">"));

    fs::rename(lab.path("kept/ref-2-ge-to-gt"), lab.path("kept/edge")).unwrap();
    lab.write("kept/edge/ref.py", GRADE.replace(">= 50", "> 55"))
        .write("kept/edge/hint.txt", "50?");
    lab.write("kept/ref-2-dropped/ref.py", "print('pass')");
    let before = lab.tree("kept");
    lab.judge("mutants --write kept").exits(0).says("has 3 mutants to lay over ref.py, 1 new");
    assert_eq!(folders(&lab), ["edge", "ref-2-dropped", "ref-2-dropped-2"]);
    assert!(before.iter().all(|file| lab.tree("kept").contains(file)));
    lab.judge("mutants --write kept").exits(0).says("0 new");
}

#[test]
fn one_that_hangs_or_does_not_build_is_neither_caught_nor_kept() {
    if !has("c") {
        return;
    }
    let lab = Lab::empty();
    let problem =
        "reference = 'ref'\nrequired = ['main.c']\nprovided = 'given'\nlimits.time = '60s'";
    let group = "name = 'all'\ncommand = ['sh', '-c', 'cc main.c given.c && exec ./a.out']";
    lab.write("judge.toml", format!("[problems.p]\n{problem}\n[[problems.p.groups]]\n{group}"));
    let main = "int is_two(long);\nint main(int n, char **v) {\n  volatile int done = n;\n  \
        while (done)\n    done = is_two(n);\n  return is_two(v - v);\n}\n";
    lab.write("ref/main.c", main).write("given/given.c", "int is_two(long n) { return n == 2; }");
    lab.judge("mutants --write kept")
        .exits(0)
        .says("tried 2 of 2 mutants: 0 caught, 0 survived, 1 hung, 1 did not build");
    assert!(!lab.path("kept").exists());
}

#[test]
fn what_a_suite_catches_is_kept_for_the_students_own_tests() {
    let lab = Lab::empty();
    let group = "name = 'all'\nsuite = { framework = 'unittest', files = ['test_it.py'] }";
    let problem = "reference = 'ref'\nrequired = ['lib/it.py']";
    let own = "name = 'own'\npoints = 1\n\
        student_tests = { framework = 'unittest', files = ['test_mine.py'], mutants = 'kept' }";
    let groups =
        format!("[[problems.p.groups]]\n{own}\n[[problems.p.groups]]\npoints = 1\n{group}");
    lab.write("judge.toml", format!("[problems.p]\n{problem}\n{groups}"));
    let tests = "import unittest\nfrom lib.it import *\nclass T(unittest.TestCase):\n  \
        def test_add(self): self.assertEqual(add(1, 2), 3)\n";
    lab.write("test_it.py", tests).write("ref/test_mine.py", tests);
    lab.write("ref/lib/it.py", "def add(a, b): return a + b\ndef less(a, b): return a - b\n");
    lab.judge("reference").exits(0);
    lab.judge("mutants --write kept")
        .exits(0)
        .says("ref/lib/it.py:2 survives")
        .says("tried 2 of 2 mutants: 1 caught, 1 survived");
    holds(&lab.read("kept/add-1-plus-to-minus/lib/it.py"), "add(a, b): return a - b");
    lab.judge("test ref").exits(0).says("2 / 2");
}

#[test]
fn a_package_lends_an_accepted_solution() {
    let lab = Lab::empty();
    lab.write("p/problem.yaml", "name: P").write("p/.timelimit", "2");
    lab.write("p/data/secret/1.in", "90\n").write("p/data/secret/1.ans", "pass\n");
    lab.write("p/submissions/accepted/a.py", GRADE);
    lab.judge("mutants --config p")
        .exits(0)
        .says("accepted/a.py:2 survives")
        .says("2 caught, 2 survived");
}

#[test]
fn a_fault_is_neither_a_catch_nor_a_survivor() {
    let lab = grade("checker = { program = 'check.py', protocol = 'testlib' }");
    lab.write("check.py", "import sys\nsys.exit(0 if open(sys.argv[2]).read() else 3)");
    lab.judge("mutants").exits(3).says("0 caught, 3 survived, 1 could not be judged");
}

#[test]
fn what_would_make_the_result_meaningless_is_refused() {
    let lab = grade("");
    lab.write("file", "").judge("mutants --write file/kept").exits(2).says("a file is in the way");
    lab.write("ref.py", "print('pass' * 1)");
    lab.judge("mutants").exits(2).says("ref.py fails all/low");
    lab.write("judge.toml", "[problems.grade]");
    lab.judge("mutants").exits(2).says("`grade` has no solution to plant faults in");
    lab.bundled("mutants --write kept").exits(2).says("choose among enumerate and forming");
}
