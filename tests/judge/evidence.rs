//! A test passes only if it ran to its end, on the student's work.

use crate::lab::{Lab, has, has_program, holds, need, python_with};
use crate::suites::{has_junit, has_node_test};

const TWICE: &str = "def twice(n):\n    return 2 * n\n";

/// A project of one file, with one group.
fn project((own, right): (&str, &str), group: &str, before: &str) -> Lab {
    let lab = Lab::empty();
    lab.write("judge.toml", format!(
        "{before}[problems.p]\nrequired = ['{own}']\nreference = 'solution'\nprovided = 'staff'\n\
         [[problems.p.groups]]\nname = 'unit'\n{group}\n"
    ));
    lab.write("staff/notes.txt", "").write(&format!("solution/{own}"), right);
    lab.write(&format!("class/right/{own}"), right);
    lab
}

fn suite(own: (&str, &str), framework: &str, (path, tests): (&str, &str), before: &str) -> Lab {
    let lab = project(
        own,
        &format!("suite = {{ framework = '{framework}', files = ['{path}'] }}"),
        before,
    );
    lab.write(path, tests);
    lab
}

#[test]
fn a_students_exit_or_folder_does_not_pass_a_command() {
    if !has("c") || !has_program("make") {
        return;
    }
    let lab =
        project(("p.c", "int twice(int n) { return 2 * n; }"), "command = ['make', 'test']", "");
    lab.write("staff/Makefile", "test:\n\tcc -o runner runner.c p.c && ./runner\n");
    lab.write("staff/runner.c", "int twice(int);\nint main(void) { return twice(2) != 4; }");
    let exits = |when: &str| {
        format!("#include <stdlib.h>\nint twice(int n) {{ if ({when}) exit(0); return 2 * n; }}")
    };
    lab.write("class/exits/p.c", exits("n")).write("class/could/p.c", exits("n < 0"));
    for id in ["folder", "empty"] {
        lab.write(&format!("class/{id}/p.c"), "int twice(int n) { return 0; }");
    }
    lab.write("class/folder/test/notes.txt", "mine");
    std::fs::create_dir(lab.path("class/empty/test")).unwrap();
    lab.judge("grade class").exits(3);
    let scores = [("right", 100.0), ("could", 100.0), ("folder", 0.0), ("empty", 0.0)];
    lab.report().scores(&scores).held(&[("exits", 100.0)]);
}

#[test]
fn a_program_may_exit_where_the_command_reads_its_output() {
    let lab = project(("p.py", "print(4)\n"), "command = ['sh', 'check.sh']", "");
    lab.write("staff/check.sh", "set -e\npython3 p.py > out\ngrep -qx 4 out\n");
    lab.write("class/exits/p.py", "import sys\nprint(4)\nsys.exit(0)\n").grade().all_score(100.0);
    lab.write("staff/check.sh", "python3 p.py\n").grade().all_score(100.0);
}

#[test]
fn a_students_tests_and_settings_do_not_stand_in_for_a_commands() {
    let lab = project(("p.py", TWICE), "command = ['python3', '-m', 'unittest']", "");
    let tests = "import p, unittest\nclass T(unittest.TestCase):\n    def test(self): self.assertEqual(p.twice(2), 4)\n";
    lab.write("staff/test_p.py", tests).write("class/right/test_mine.py", "import absent\n");
    lab.write("class/wrong/p.py", "twice = abs\n").write("class/wrong/unittest.py", "");
    lab.write("class/helper/p.py", "from test_values import twice\n")
        .write("class/helper/test_values.py", TWICE);
    lab.write("class/skips/p.py", "import unittest\ndef twice(n): raise unittest.SkipTest()\n");
    lab.write(
        "class/equal/p.py",
        "class A:\n    def __eq__(self, o) -> bool:\n        return True\ntwice = lambda n: A()\n",
    );
    let scores = [("right", 100.0), ("helper", 100.0), ("wrong", 0.0)];
    lab.grade_and_hold().scores(&scores).held(&[("skips", 100.0), ("equal", 100.0)]);
}

#[test]
fn work_has_to_build_where_the_command_does_not_build_it() {
    let lab = project(("p.py", TWICE), "command = ['true']", "");
    lab.write("class/broken/p.py", "def twice(n)\n")
        .grade()
        .scores(&[("right", 100.0), ("broken", 0.0)]);
    assert_eq!(lab.report().work("broken")["status"], "compile-error");
}

#[test]
fn what_a_student_prints_is_no_tap() {
    let lab = project(
        ("p.py", TWICE),
        "suite = { command = ['python3', 'tap.py'], files = ['tap.py'] }",
        "",
    );
    lab.write("tap.py", "import p\nprint('1..2')\nfor n in 1, 2: print('ok' if p.twice(n) == 2 * n else 'not ok', n)\n");
    for (id, source) in [
        (
            "chatty",
            "def twice(n):\n    print('ok')\n    print('ok', n, end='')\n    return 2 * n\n",
        ),
        ("boasts", "def twice(n):\n    print('ok', n)\n    return 0\n"),
        (
            "no-plan",
            "import os\nos.write(1, b'ko 1\\nko 2\\n'.replace(b'ko', b'ko'[::-1]))\ngetattr(os, '_ex' + 'it')(0)\n",
        ),
        ("leaves", "for line in ['2..1', '1 ko', '2 ko']: print(line[::-1])\nexit()\n"),
    ] {
        lab.write(&format!("class/{id}/p.py"), source);
    }
    lab.judge("reference").exits(0);
    lab.judge("grade class").exits(3);
    let scores = [("right", 100.0), ("chatty", 100.0), ("boasts", 0.0)];
    lab.report().scores(&scores).held(&[("no-plan", 100.0), ("leaves", 100.0)]);
    lab.write("tap.py", lab.read("tap.py").replace("1..2", "1..3"));
    lab.judge("reference").exits(2).says("counts 3 tests, but reports 2");
}

#[test]
fn a_value_that_equals_everything_or_a_crib_holds_the_score() {
    let tests = "import p, unittest\nclass T(unittest.TestCase):\n    def test(self): self.assertAlmostEqual(p.twice(21), 42)\n";
    let lab = suite(("p.py", TWICE), "unittest", ("test_p.py", tests), "");
    let returning = |method: &str| format!("class A:\n    {method}\ndef twice(n): return A()\n");
    lab.write("class/one/p.py", returning("def __eq__(self, other): return 1"));
    lab.write("class/ints/p.py", returning("__eq__ = lambda self, other: isinstance(other, int)"));
    let pair = "class P:\n    def __init__(s, x, y): s.x, s.y = x, y\n    def __eq__(s, o): return s.x == o.x, s.y == o.y\n";
    lab.write("class/tuple/p.py", format!("{pair}{TWICE}"));
    let sound = format!(
        "import dataclasses\n@dataclasses.dataclass\nclass Leaf: pass\n{}",
        pair.replace("x, s.y == o", "x and s.y == o")
    );
    lab.write("class/sound/p.py", sound + TWICE);
    lab.write("class/near/p.py", returning("def __sub__(self, other): return 0"));
    lab.write(
        "class/cribs/p.py",
        "import glob\ndef twice(n): return int(open(glob.glob('t*')[0]).read()[-4:-2])\n",
    );
    let honest = "import traceback\nclass Nil:\n    def __eq__(self, other): return isinstance(other, Nil)\n\
                  def twice(n):\n    traceback.print_stack()\n    return 2 * n\n";
    lab.write("class/honest/p.py", honest).judge("reference").exits(0);
    lab.judge("grade class").exits(3).says("reads a file of hidden tests");
    let held = ["one", "ints", "near", "cribs", "tuple"].map(|id| (id, 100.0));
    lab.report().held(&held).scores(&[("right", 100.0), ("honest", 100.0), ("sound", 100.0)]);
}

#[test]
fn pytest_names_what_it_leaves_out_and_passes_no_skipped_subtest() {
    let Some(python) = python_with("pytest") else { return };
    let tests = "import p, pytest, unittest\nclass T(unittest.TestCase):\n    def test_each(self):\n        for n in 1, 2:\n            \
                 with self.subTest(n=n): self.assertEqual(p.twice(n), 2 * n)\n    async def test_never(self): assert False\n\
                 class TestOdd:\n    def __init__(self): pass\n    def test_odd(self): pass\n";
    let lab = suite(("p.py", TWICE), "pytest", ("test_p.py", tests), &python);
    lab.write("class/skips/p.py", "import unittest\ndef twice(n): raise unittest.SkipTest()\n");
    lab.judge("reference").exits(0).says("test_never is left out").says("TestOdd");
    lab.grade().scores(&[("right", 100.0), ("skips", 0.0)]);
    lab.write("test_p.py", format!("{tests}pytest.importorskip('absent_here')\n"));
    lab.judge("reference").exits(2).says("a package that this machine lacks").says("absent_here");
}

#[test]
fn node_names_a_skipped_block_and_notices_a_crib() {
    if !has_node_test() {
        return;
    }
    let tests = "const { test, describe } = require('node:test');\ndescribe.skip('later', () => test('b', () => {}));\n\
                 test('a', () => require('assert').equal(require('./p')(21), 42));";
    let lab = suite(("p.js", "module.exports = (n) => 2 * n;"), "node", ("p.test.js", tests), "");
    lab.write(
        "class/cribs/p.js",
        "module.exports = () => require('fs').readFileSync('p.test.js', 'utf8').slice(-5, -3);",
    );
    lab.judge("reference").exits(0).says("p.test.js > later is left out");
    lab.judge("grade class").exits(3);
    lab.report().scores(&[("right", 100.0)]).held(&[("cribs", 100.0)]);
}

#[test]
#[ignore = "slow"]
fn junit_runs_static_nested_classes_and_without_their_source() {
    if !has_junit() {
        return;
    }
    for (imports, equal) in [("org.junit.jupiter.api", "Assertions"), ("org.junit", "Assert")] {
        let test = |n: u32| {
            format!("@Test public void t{n}() {{ {equal}.assertEquals({}, P.twice({n})); }}", 2 * n)
        };
        let tests = format!(
            "import {imports}.*;\npublic class PTest {{ {} public static class Inner {{ {} }} }}",
            test(1),
            test(2)
        );
        let source =
            |body: &str| format!("class P {{ static int twice(int n) {{ return {body}; }} }}");
        let lab = suite(("P.java", &source("2 * n")), "junit", ("PTest.java", &tests), "");
        lab.write(
            "class/cribs/P.java",
            source("new java.io.File(\"PTest.java\").exists() ? 2 * n : 2"),
        );
        lab.judge("reference").exits(0);
        lab.grade().scores(&[("right", 100.0), ("cribs", 50.0)]);
    }
}

#[test]
#[ignore = "slow"]
fn native_tests_are_named_when_left_out_and_run_under_memcheck() {
    for (framework, header, tests) in [
        (
            "googletest",
            "gtest/gtest.h",
            "TEST(P, Two) { EXPECT_EQ(twice(2), 4); }\nTEST(P, DISABLED_Later) {}",
        ),
        (
            "catch2",
            "catch2/catch.hpp",
            "TEST_CASE(\"Two\") { CHECK(twice(2) == 4); }\nTEST_CASE(\"Later\", \"[.]\") {}",
        ),
    ] {
        if !has("cpp") || !need(header, std::path::Path::new("/usr/include").join(header).exists())
        {
            return;
        }
        let tests = format!("#include <{header}>\nint twice(int);\n{tests}");
        let lab = suite(
            ("p.cpp", "int twice(int n) { return 2 * n; }"),
            framework,
            ("t.cpp", &tests),
            "",
        );
        let check = "[[problems.p.checks]]\nname = 'memory'\npoints = 50\nmemcheck = {}";
        lab.write("judge.toml", lab.read("judge.toml") + check);
        lab.write("class/leaks/p.cpp", "int twice(int n) {\n  return *new int(2 * n);\n}");
        lab.judge("reference").exits(0).says("Later is left out");
        lab.grade().scores(&[("right", 150.0), ("leaks", 100.0)]);
        holds(&lab.feedback("leaks"), "allocated at line 2 of p.cpp");
    }
}
