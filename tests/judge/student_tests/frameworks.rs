//! The same small assignment in each framework.

use std::path::Path;

use super::caught;
use crate::lab::{Lab, has, holds, need, python_with};
use crate::real_tools::Tool;
use crate::suites::{has_junit, has_node_test};

/// The solution doubles a number that is over 5, and gives 0 for any other.
#[derive(Default)]
struct Task<'t> {
    framework: &'t str,
    solution: (&'t str, &'t str),
    /// More files of the reference.
    beside: &'t [(&'t str, &'t str)],
    /// They try 5 and 6. Among those are the `invalid` ones, which fail, stop the run or do not compile.
    tests: (&'t str, &'t str),
    invalid: &'t str,
    config: &'t str,
    provided: Vec<(String, String)>,
}

impl Task<'_> {
    fn check(&self) {
        let Task { framework, solution: (path, code), tests, config, .. } = *self;
        let lab = Lab::empty();
        let provided = if self.provided.is_empty() { "" } else { "provided = 'provided'" };
        lab.write("judge.toml", format!(
            "{config}[problems.p]\nreference = 'solution'\n{provided}\n[[problems.p.groups]]\nname = 'own'\n\
             student_tests = {{ framework = '{framework}', files = ['{}'] }}", tests.0
        ));
        for (path, text) in self.beside.iter().chain([&self.solution]) {
            lab.write(&format!("solution/{path}"), text);
        }
        for (path, text) in &self.provided {
            lab.write(&format!("provided/{path}"), text);
        }
        for (name, old, new) in [("a", "5", "4"), ("b", "2", "3"), ("c", "100", "99")] {
            lab.write(&format!("mutants/{name}/{path}"), code.replace(old, new));
        }
        lab.write(&format!("class/ann/{}", tests.0), tests.1);
        let report = lab.grade();
        assert_eq!(caught(&report, "ann"), "++-", "{}", report.text("ann"));
        holds(&lab.feedback("ann"), &format!("which is not so for {}\n", self.invalid));
    }
}

const PYTHON: (&str, &str) = ("calc.py", "def f(n):\n    return n * 2 if 5 < n < 100 else 0\n");

#[test]
fn unittest() {
    let tests = "import os, unittest\nfrom calc import f, helper
class T(unittest.TestCase):
    def test_a_wrong(self): self.assertEqual(f(1), 2)
    def test_b_stops(self): os.abort()
    def test_c_lacks(self): helper()
    def test_five(self): self.assertEqual(f(5), 0)
    def test_six(self): self.assertEqual(f(6), 12)
class Unready(unittest.TestCase):
    @classmethod
    def setUpClass(cls): f()
    def test_d_unready(self): pass
unittest.main()\n";
    let invalid = "`test_a_wrong`, `test_b_stops`, `test_c_lacks` and `test_d_unready`";
    let tests = ("test_calc.py", tests);
    Task { framework: "unittest", solution: PYTHON, tests, invalid, ..Task::default() }.check();
}

#[test]
fn pytest() {
    let Some(config) = &python_with("pytest") else { return };
    let tests = "import os, pytest\nfrom calc import f
def test_stops(): os.abort()
@pytest.mark.parametrize('n, result', [(1, 2), (6, 12)])
def test_each(n, result): assert f(n) == result
@pytest.mark.xfail(raises=ZeroDivisionError, strict=True)
def test_five(): 1 / f(5)
@pytest.mark.xfail
def test_gives_up(): assert f(99) == 0\n";
    let invalid = "`test_stops`, `test_each` and `test_gives_up`";
    let tests = ("tests/test_calc.py", tests);
    Task { framework: "pytest", solution: PYTHON, tests, invalid, config, ..Task::default() }
        .check();
}

#[test]
fn doctest() {
    let tests = "def f(n):\n    '''\n    >>> f(5)\n    0\n    '''\n\
                 def more_tests():\n    '''\n    >>> f(6)\n    12\n    '''\n\
                 def mine():\n    '''\n    >>> mine()\n    '''\n";
    let tests = ("calc.py", tests);
    Task { framework: "doctest", solution: PYTHON, tests, invalid: "`mine`", ..Task::default() }
        .check();
}

#[test]
#[ignore = "slow"]
fn junit() {
    let solution = "public class Calc {\n  public static final int LOW = 5;\n  \
                    public static int f(int n) { return n > LOW && n < 100 ? n * 2 : 0; }\n}\n";
    let tests = "package lab;\nimport static org.junit.jupiter.api.Assertions.*;\nimport org.junit.jupiter.api.*;
        @TestMethodOrder(MethodOrderer.MethodName.class)
        class CalcTest {
          @Test void aWrong() { assertEquals(2, Calc.f(1)); }
          @Test void bStops() { System.exit(0); }
          @Test void cLacks() { Calc.helper(); }
          @Test void five() { assertEquals(5, Calc.LOW); }
          @org.junit.jupiter.params.ParameterizedTest
          @org.junit.jupiter.params.provider.ValueSource(ints = {0, 1, 6})
          void rows(int n) throws Exception { if (n < 2) System.exit(0); assertEquals(12, Calc.f(n)); }
        }";
    if has_junit() {
        let (solution, tests) = (("Calc.java", solution), ("CalcTest.java", tests));
        let invalid = "`aWrong`, `bStops`, `cLacks` and `rows`";
        Task { framework: "junit", solution, tests, invalid, ..Task::default() }.check();
    }
}

const C: &str = "#include \"calc.h\"\nint f(int n) { return n > 5 && n < 100 ? n * 2 : 0; }\n";
const HEADER: &[(&str, &str)] = &[("calc.h", "int f(int n);\n")];
const INVALID: &str = "`wrong`, `stops` and `lacks`";

fn in_cpp(framework: &str, header: &str, test: fn(&str, &str) -> String) {
    if !has("cpp") || !need(framework, Path::new("/usr/include").join(header).exists()) {
        return;
    }
    let claims = [
        ("wrong", "f(1) == 2"),
        ("stops", "(std::abort(), true)"),
        ("lacks", "helper()"),
        ("five", "f(5) == 0"),
        ("six", "f(6) == 12"),
    ];
    let tests = String::from_iter(claims.map(|(name, claim)| test(name, claim)));
    let tests = format!("#include <{header}>\n#include \"calc.h\"\n{tests}");
    let (solution, tests) = (("calc.cpp", C), ("calc_test.cpp", &*tests));
    Task { framework, solution, beside: HEADER, tests, invalid: INVALID, ..Task::default() }
        .check();
}

#[test]
#[ignore = "slow"]
fn googletest() {
    in_cpp("googletest", "gtest/gtest.h", |name, claim| {
        format!("TEST(Calc, {name}) {{ EXPECT_TRUE({claim}); }}\n")
    });
}

#[test]
#[ignore = "slow"]
fn googletest_with_a_row_that_crashes() {
    let tests = "#include <gtest/gtest.h>\n#include \"calc.h\"
        class Calc : public testing::TestWithParam<int> {};
        TEST_P(Calc, rows) { int n = GetParam(); if (!n) std::abort(); EXPECT_EQ(f(n), n % 5 * 12); }
        INSTANTIATE_TEST_SUITE_P(All, Calc, testing::Values(5, 0, 6));\n";
    if has("cpp") && need("googletest", Path::new("/usr/include/gtest/gtest.h").exists()) {
        let (framework, solution, tests) =
            ("googletest", ("calc.cpp", C), ("calc_test.cpp", tests));
        Task { framework, solution, beside: HEADER, tests, invalid: "`rows`", ..Task::default() }
            .check();
    }
}

#[test]
#[ignore = "slow"]
fn catch2() {
    in_cpp("catch2", "catch2/catch.hpp", |name, claim| {
        format!("TEST_CASE(\"{name}\") {{ CHECK(({claim})); }}\n")
    });
}

#[test]
fn unity() {
    let tests = "#include <stdlib.h>\n#include \"unity.h\"\n#include \"calc.h\"
        void setUp(void) {}\nvoid tearDown(void) {}
        void test_wrong(void) { TEST_ASSERT_EQUAL(2, f(1)); }
        void test_stops(void) { abort(); }
        void test_five(void) { TEST_ASSERT_EQUAL(0, f(5)); }
        void test_six(void) { TEST_ASSERT_EQUAL(12, f(6)); }\n";
    if Tool::Unity.is_installed() {
        let (solution, tests) = (("calc.c", C), ("test_calc.c", tests));
        let (invalid, provided) = ("`test_wrong` and `test_stops`", Tool::Unity.vendored_files());
        Task { framework: "unity", solution, beside: HEADER, tests, invalid, provided, config: "" }
            .check();
    }
}

#[test]
#[ignore = "slow"]
fn cargo() {
    let solution = "pub fn f(n: isize) -> isize { if n > 5 && n < 100 { n * 2 } else { 0 } }\n";
    let manifest = "[package]\nname = 'calc'\nversion = '0.1.0'\nedition = '2021'\n";
    let tests = "use calc::f;
        #[test] fn wrong() { assert_eq!(f(1), 2); }
        #[test] fn stops() { std::process::abort(); }
        #[test] fn lacks() -> Result<(), ()> { calc::helper() }
        #[test] fn five() { assert_eq!(f(5), 0); }
        #[test] fn six() { assert_eq!(f(6), 12); }\n";
    if Tool::Cargo.is_installed() {
        let (solution, tests) = (("src/lib.rs", solution), ("tests/calc.rs", tests));
        let beside = &[("Cargo.toml", manifest)];
        Task { framework: "cargo", solution, beside, tests, invalid: INVALID, ..Task::default() }
            .check();
    }
}

#[test]
#[ignore = "slow"]
fn go() {
    let solution = "package calc\n\nfunc F(n int) int {\n\tif n > 5 && n < 100 {\n\t\treturn n * 2\n\t}\n\treturn 0\n}\n";
    let tests = "package calc\nimport (\n\"os\"\n\"testing\"\n)
        func TestWrong(t *testing.T) { if F(1) != 2 { t.Fail() } }
        func TestStops(t *testing.T) { os.Exit(3) }
        func TestLacks(t *testing.T) { helper() }
        func TestFive(t *testing.T) { t.Run(\"a\", func(t *testing.T) { if F(5) != 0 { t.Fail() } }) }
        func TestRows(t *testing.T) {
            for at, name := range []string{\"a \\\"panic\\\" of $1\", \"six\"} {
                t.Run(name, func(u *testing.T) { if F(6/at) != 12 { u.Fail() } })
            }
        }\n";
    if has("go") {
        let (solution, tests) = (("calc.go", solution), ("calc_test.go", tests));
        let beside = &[("go.mod", "module calc\n\ngo 1.18\n")];
        let invalid = "`TestWrong`, `TestStops`, `TestLacks` and `TestRows`";
        Task { framework: "go", solution, beside, tests, invalid, ..Task::default() }.check();
    }
}

fn in_javascript(framework: &str, imports: &str) {
    let solution = "function f(n) { return n > 5 && n < 100 ? n * 2 : 0; }\nexports.f = f;\n";
    let tests = imports.to_owned()
        + "const assert = require('node:assert');\nconst { f } = require('./calc.js');
        test('wrong', () => assert.equal(f(1), 2));
        test('stops', () => process.abort());
        test('lacks', () => helper());
        test('five', () => assert.equal(f(5), 0));
        test('six', () => assert.equal(f(6), 12));\n";
    let (solution, tests) = (("calc.js", solution), ("calc.test.js", &*tests));
    Task { framework, solution, tests, invalid: INVALID, ..Task::default() }.check();
}

#[test]
fn node() {
    if has_node_test() {
        in_javascript("node", "const { test } = require('node:test');\n");
    }
}

#[test]
#[ignore = "slow"]
fn jest() {
    if Tool::Jest.is_installed() {
        in_javascript("jest", "");
    }
}

#[test]
#[ignore = "slow"]
fn vitest() {
    if Tool::Vitest.is_installed() {
        in_javascript("vitest", "import { test } from 'vitest';\n");
    }
}

#[test]
#[ignore = "slow"]
fn testthat() {
    let tests = "source('calc.R')
        test_that('wrong', { expect_equal(f(1), 2) })
        test_that('stops', { tools::pskill(Sys.getpid(), 9) })
        test_that('lacks', { helper() })
        test_that('five', { expect_equal(f(5), 0) })
        test_that('six', { expect_equal(f(6), 12) })\n";
    if Tool::Testthat.is_installed() {
        let solution = ("calc.R", "f <- function(n) if (n > 5 && n < 100) n * 2 else 0\n");
        let tests = ("test-calc.R", tests);
        Task { framework: "testthat", solution, tests, invalid: INVALID, ..Task::default() }
            .check();
    }
}

#[test]
#[ignore = "slow"]
fn rackunit() {
    let solution = "#lang racket/base\n(provide f)\n(define (f n) (if (< 5 n 100) (* n 2) 0))\n";
    let tests = "#lang racket/base\n(require rackunit \"calc.rkt\")
        (test-case \"wrong\" (check-equal? (f 1) 2))
        (test-case \"stops\" (exit 0))
        (test-case \"five\" (check-equal? (f 5) 0))
        (test-case \"six\" (check-equal? (f 6) 12))\n";
    if has("racket") {
        let (solution, tests) = (("calc.rkt", solution), ("calc-test.rkt", tests));
        let invalid = "`wrong` and `stops`";
        Task { framework: "rackunit", solution, tests, invalid, ..Task::default() }.check();
    }
}
