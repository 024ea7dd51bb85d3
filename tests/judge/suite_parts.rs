//! What one mistake costs in a suite of Python or JavaScript, or under a command, and how a test is known.

use std::path::PathBuf;

use crate::lab::machine::search_path;
use crate::lab::{Lab, Ran, Report, has, has_program, holds, need, python_with};
use crate::suites::has_node_test;

/// One visible suite, in which `own` is what students hand in. The first `work` is the reference's.
fn lab(suite: &str, tests: (&str, &str), own: &str, work: &[(&str, &str)]) -> Lab {
    let lab = Lab::empty();
    let python = python_with("pytest").filter(|_| suite.contains("pytest")).unwrap_or_default();
    lab.write("judge.toml", format!(
        "{python}[problems.p]\nrequired = ['{own}']\nreference = 'solution'\n[[problems.p.groups]]\nname = 'sample'\n\
         limits = {{ time = '0.2s' }}\nsuite = {{ {suite}, files = ['{}'] }}", tests.0
    ));
    lab.write(tests.0, tests.1).write(&format!("solution/{own}"), work[0].1);
    for (id, source) in &work[1..] {
        lab.write(&format!("class/{id}/{own}"), source);
    }
    lab
}

fn graded(lab: &Lab) -> Report {
    lab.judge("reference").exits(0);
    lab.grade()
}

/// A `+` for each test that passes, and a `-` for each other.
fn marks(report: &Report, id: &str) -> String {
    report.verdicts(id).iter().map(|it| if *it == "accepted" { '+' } else { '-' }).collect()
}

const PYTHON: [(&str, &str); 3] = [
    ("", "def f(n): return n"),
    ("dies-on-2", "import os\ndef f(n): return os.abort() if n == 2 else n"),
    ("dies-on-3", "import os\ndef f(n): return os.abort() if n == 3 else n"),
];

#[test]
fn a_shared_fixture_costs_the_tests_that_use_it() {
    let tests = "import pytest\nfrom calc import f
@pytest.fixture(scope='module')
def two(): return f(2)
@pytest.fixture(scope='module')
def three():
    yield
    f(3)
def test_a(two): pass
def test_b(three): pass
def test_c(two): pass
def test_d(): pass\n";
    if python_with("pytest").is_some() {
        let report = graded(&lab("framework = 'pytest'", ("test_a.py", tests), "calc.py", &PYTHON));
        assert_eq!([marks(&report, "dies-on-2"), marks(&report, "dies-on-3")], ["-+-+", "+-++"]);
    }
}

#[test]
fn the_set_up_of_a_class_costs_that_class() {
    let tests = "import unittest\nfrom calc import f
class A(unittest.TestCase):
    tearDownClass = classmethod(lambda _: f(3))
    def test_a(self): pass
class B(unittest.TestCase):
    setUpClass = classmethod(lambda _: f(2))
    def test_a(self): pass
    def test_b(self): pass
class C(unittest.TestCase):
    def test_a(self): pass\n";
    let report = graded(&lab("framework = 'unittest'", ("test_a.py", tests), "calc.py", &PYTHON));
    assert_eq!([marks(&report, "dies-on-2"), marks(&report, "dies-on-3")], ["+--+", "-+++"]);
}

/// The names of the blocks and of a test are those of the student's function.
fn check_nested_hooks(framework: &str, head: &str, stop: &str, tools: Option<PathBuf>) {
    let tests = head.to_owned()
        + "const { f } = require('./calc.js');
        describe('outer', () => {
          it('first', () => {});
          describe('a', () => { before(async () => { await f(2); }); it('x', () => {}); it('y', () => {}); });
          describe(`b of ${f.name}`, () => { after(() => { f(3); }); it(f.name, () => {}); });
          it('last', () => {});
        });";
    let stops = format!("exports.f = function f(n) {{ if (n === 2) {{ {stop} }} }};");
    let work = [
        ("", "exports.f = function f(n) {};"),
        ("stops", &stops),
        ("renames", "exports.f = function g(n) { if (n === 2) process.abort(); };"),
        ("dies-after", "exports.f = function f(n) { if (n === 3) process.abort(); };"),
    ];
    let suite = format!("framework = '{framework}'");
    let lab = lab(&suite, ("a.test.js", &tests), "calc.js", &work);
    let path = std::env::join_paths(tools.into_iter().chain(std::env::split_paths(&search_path())));
    for line in ["reference", "grade class"] {
        Ran::of(lab.command(line).env("PATH", path.as_ref().unwrap())).exits(0);
    }
    let all = ["stops", "renames", "dies-after"].map(|id| marks(&lab.report(), id));
    assert_eq!(all, ["+--++", "+--++", "+++-+"]);
}

#[test]
fn a_hook_of_node_costs_its_block() {
    if has_node_test() {
        let head = "const { describe, it, before, after } = require('node:test');";
        check_nested_hooks("node", head, "return new Promise(() => {});", None);
    }
}

const JEST_HEAD: &str = "const [before, after] = [beforeAll, afterAll];";

#[test]
#[ignore = "slow"]
fn a_hook_of_jest_costs_its_block() {
    if has_program("jest") {
        check_nested_hooks("jest", JEST_HEAD, "process.exit(0);", None);
    }
}

#[test]
#[ignore = "slow"]
fn so_does_one_of_a_jest_whose_runner_is_jasmine() {
    let tools = PathBuf::from(std::env::var_os("TOOLS").unwrap_or_default()).join("jest-26/bin");
    if need("Jest 26", tools.exists()) {
        check_nested_hooks("jest", JEST_HEAD, "process.exit(0);", Some(tools));
    }
}

#[test]
fn settings_that_spread_or_stop_the_tests_have_no_effect() {
    if python_with("xdist").is_some() {
        let tests = "from calc import f\ndef test_a(): assert f(2) == 2\ndef test_b(): f(1)\n";
        let work = [PYTHON[0], ("wrong", "def f(n): return 1")];
        let lab = lab("framework = 'pytest'", ("test_a.py", tests), "calc.py", &work);
        lab.write(
            "judge.toml",
            lab.read("judge.toml").replace("files = [", "files = ['pytest.ini', "),
        );
        lab.write("pytest.ini", "[pytest]\naddopts = -n 2 --dist loadfile -x --stepwise\n");
        assert_eq!(marks(&graded(&lab), "wrong"), "-+");
    }
}

#[test]
fn a_test_keeps_its_identity_whatever_the_work_calls_things() {
    if python_with("pytest").is_none() {
        return;
    }
    let tests = "import pytest, calc\n@pytest.mark.parametrize('f', [calc.a, calc.b, calc.c])\ndef test_it(f): assert f() == 1\n";
    let work = [
        ("", "def a(): return 1\ndef b(): return 1\ndef c(): return 1"),
        ("lambdas", "a, b, c = lambda: 1, lambda: 0, lambda: 1"),
        ("dies", "import os\na, b, c = lambda: 1, lambda: os.abort(), lambda: 1"),
    ];
    let lab = lab("framework = 'pytest'", ("test_a.py", tests), "calc.py", &work);
    let report = graded(&lab);
    assert_eq!([marks(&report, "lambdas"), marks(&report, "dies")], ["+-+", "+-+"]);

    let random = "import os, pytest\n@pytest.mark.parametrize('n', [os.urandom(9).hex()])\ndef test_it(n): pass\n";
    lab.write("test_a.py", random).judge("reference").exits(2).says("other names on each run");
}

#[test]
fn a_name_that_is_not_there_to_import_costs_the_tests_that_use_it() {
    let python = "import unittest\nfrom calc import (add,\n    mul as times, neg)
class T(unittest.TestCase):
    def test_a(self): neg = 3; self.assertEqual(add(1, 2), neg)
    def test_b(self): self.assertRaises(Exception, lambda: times(None, None))
    def test_c(self): self.assertIsNotNone(neg)\n";
    let python_work =
        [("", "from operator import add, mul, neg"), ("half", "def add(a, b): return a + b")];
    let script = "import assert from 'node:assert'; import test from 'node:test';
import { add,\n  mul as times, neg } from './calc.mjs';
test('a', () => assert.equal(add(1, 2), 3));
test('b', () => assert.throws(() => times()));
test('c', () => assert.notEqual(neg, null));\n";
    let half = "export const add = (a, b) => a + b;";
    let whole = format!("{half} export const mul = (a) => a.b, neg = 1;");
    let script_work = [("", &*whole), ("half", half)];
    for (framework, is_there, tests, own, work) in [
        ("unittest", true, ("test_a.py", python), "calc.py", python_work),
        ("pytest", python_with("pytest").is_some(), ("test_a.py", python), "calc.py", python_work),
        ("node", has_node_test(), ("a.test.mjs", script), "calc.mjs", script_work),
    ] {
        if is_there {
            let lab = lab(&format!("framework = '{framework}'"), tests, own, &work);
            assert_eq!(marks(&graded(&lab), "half"), "+--", "{framework}");
            holds(&lab.feedback("half"), "mul");
        }
    }
}

const TAP_IN_C: &str = r#"#include <stdio.h>
#include <stdlib.h>
int twice(int);
int main(int count, char **words) {
    for (int n = 1; n <= 4; n++)
        if (count == 1 || atoi(words[1]) == n)
            printf("%s %d - gives %d\n", twice(n) == 2 * n ? "ok" : "not ok", n, twice(n));
}"#;

#[test]
fn a_command_that_is_cut_short_fails_only_the_test_under_way() {
    if !has("c") {
        return;
    }
    let work = [
        ("", "int twice(int n) { return 2 * n; }"),
        ("last", "int twice(int n) { if (n == 4) __builtin_trap(); return 2 * n; }"),
        ("second", "int twice(int n) { if (n == 2) __builtin_trap(); return 2 * n; }"),
        ("first", "void exit(int); int twice(int n) { if (n == 1) exit(1); return 2 * n; }"),
        ("wrong", "int twice(int n) { return n * n; }"),
        ("unbuilt", "int twice(int n) {"),
    ];
    let command = "command = ['sh', '-c', 'cc tap.c calc.c && ./a.out']";
    let lab = lab(command, ("tap.c", TAP_IN_C), "calc.c", &work);
    lab.write("judge.toml", lab.read("judge.toml").replace("0.2s", "5s"));
    lab.judge("reference").exits(0);
    let report = lab.grade_and_hold();
    report.scores(&[("last", 75.0), ("wrong", 25.0), ("unbuilt", 0.0)]);
    report.held(&[("second", 25.0), ("first", 0.0)]);

    let config = lab.read("judge.toml");
    let with = |end: &str| {
        let run_one = format!("run_one = ['sh', '-c', 'cc tap.c calc.c && ./a.out {end}'], files");
        lab.write("judge.toml", config.replace("files", &run_one))
    };
    with("9").judge("grade class").exits(2).says("older than its `run_one`");
    lab.judge("reference").exits(2).says("by `run_one`, the test was not run");
    assert_eq!(marks(&graded(with("{number}")), "second"), "+-++");
}

#[test]
fn an_export_says_that_its_node_is_too_old_for_tests() {
    if has_node_test() {
        let tests = ("a.test.js", "require('node:test')('a', () => require('./calc.js'));");
        let lab = lab("framework = 'node'", tests, "calc.js", &[("", "1;")]);
        lab.judge("reference").exits(0);
        lab.judge("export gradescope").exits(0).says("needs Node.js 20.16 or later");
    }
}
