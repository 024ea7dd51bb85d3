//! Work that lacks part of what one file of compiled tests uses loses just the tests that need that part.
//! CI runs this with Debian's tools, and again with current ones.

use crate::lab::{Lab, Report, has, has_program, holds};
use crate::suites::has_junit;

/// `files` are the suite's, and the first of `works` is the reference. Each work is one file.
fn lab_with(framework: &str, files: &[(&str, &str)], own: &str, works: &[(&str, &str)]) -> Lab {
    let lab = Lab::empty();
    let paths = Vec::from_iter(files.iter().map(|(path, _)| path));
    lab.write("judge.toml", format!(
        "[problems.p]\nrequired = ['{own}']\nreference = 'solution'\n[[problems.p.groups]]\n\
         name = 'unit'\nvisible = true\nsuite = {{ framework = '{framework}', files = {paths:?} }}\n"
    ));
    files.iter().for_each(|(path, text)| _ = lab.write(path, text));
    lab.write(&format!("solution/{own}"), works[0].1);
    works[1..].iter().for_each(|(id, text)| _ = lab.write(&format!("class/{id}/{own}"), text));
    lab.judge("reference").exits(0);
    lab
}

fn grade(
    framework: &str,
    files: &[(&str, &str)],
    own: &str,
    works: &[(&str, &str)],
) -> (Lab, Report) {
    let lab = lab_with(framework, files, own, works);
    let report = lab.grade();
    (lab, report)
}

#[track_caller]
fn loses(report: &Report, id: &str, tests: &[&str]) {
    let cases = report.work(id)["cases"].as_array().unwrap().iter();
    let lost = cases.filter(|case| case["verdict"] != "accepted");
    let mut lost =
        Vec::from_iter(lost.map(|case| &case["name"].as_str().unwrap()["unit/".len()..]));
    lost.sort();
    assert_eq!(lost, tests, "{}", report.text(id));
}

#[test]
#[ignore = "slow"]
fn in_java() {
    if !has_junit() {
        return;
    }
    let tests = "import static org.junit.jupiter.api.Assertions.*;
import java.util.*;
import lab.*;
import lab.Calc.Stack;
import org.junit.jupiter.api.*;
class CalcTest {
    Stack spare = new Stack();
    int viaAHelper() { return Calc.thrice(1); }
    @Test void twice() { assertEquals(4, Calc.twice(2)); } @Test void thrice() { assertEquals(6, Calc.thrice(2)); }
    @Test void catches() { try { viaAHelper(); } catch (Throwable any) { } }
    @Test void stack() { assertTrue(new Stack().isEmpty() && spare.isEmpty()); }
    static int[] threes() { return new int[] {Calc.thrice(1)}; }
    @org.junit.jupiter.params.ParameterizedTest @org.junit.jupiter.params.provider.MethodSource(\"threes\") void each(int n) {}
    @Nested class Inner { @Test void thrice() { assertEquals(0, Calc.twice(0)); } }
}";
    let work = |members: &str| {
        format!(
            "package lab;\npublic class Calc {{ public static int twice(int n) {{ return 2 * n; }} {members} }}"
        )
    };
    let thrice = "public static int thrice(int n) { return 3 * n; }";
    let stack = "public static class Stack { public boolean isEmpty() { return true; } }";
    let works = [
        ("", &*work(&format!("{thrice} {stack}"))),
        ("other-signature", &work(&format!("public static void thrice() {{}} {stack}"))),
        ("no-stack", &work(thrice)),
        ("empty", "package lab;\npublic class Calc {}"),
    ];
    let (lab, report) = grade("junit", &[("tests/CalcTest.java", tests)], "lab/Calc.java", &works);
    loses(&report, "other-signature", &["CalcTest.catches", "CalcTest.each[1]", "CalcTest.thrice"]);
    // The library's `Stack` must not take the place of the one that is missing.
    loses(&report, "no-stack", &["CalcTest.stack"]);
    assert_eq!(report.work("empty")["status"], "compile-error");
    holds(&lab.feedback("other-signature"), "method thrice in class Calc cannot be applied");
}

#[test]
fn a_java_class_may_be_named_like_a_helper_of_the_tests() {
    if !has_junit() {
        return;
    }
    let files = [
        (
            "tests/CalcTest.java",
            "public class CalcTest { @org.junit.Test public void twice() { Helper.check(2); } }",
        ),
        (
            "tests/Helper.java",
            "public class Helper { static void check(int n) { assert Calc.twice(n) == 2 * n; } }",
        ),
    ];
    let with_helper = |factor: u8| {
        format!("class Calc {{ static int twice(int n) {{ return Helper.FACTOR * n; }} }}
                 class Helper {{ static final int FACTOR = {factor}; static void check(int n) {{}} }}")
    };
    let right = "class Calc { static int twice(int n) { return 2 * n; } }";
    let works = [("", right), ("right", &with_helper(2)), ("wrong", &with_helper(3))];
    let (lab, report) = grade("junit", &files, "Calc.java", &works);
    report.scores(&[("right", 100.0), ("wrong", 0.0)]);

    // A copy of the tests' own file is the same class, wherever it lies.
    lab.write(
        "tests/CalcTest.java",
        files[0].1.replace("Helper.check(2)", "Helper it = new Calc()"),
    );
    lab.write(
        "solution/Calc.java",
        "class Calc extends Helper { static int twice(int n) { return n + n; } }",
    );
    lab.write("copied/ann/Calc.java", right.replace("Calc", "Calc extends Helper"));
    lab.write("copied/ann/Helper.java", files[1].1).judge("grade copied --out other").exits(0);
    Report::at(&lab.path("other")).scores(&[("ann", 100.0)]);
}

const NATIVE_WORK: &str = "template <class T> struct Box { T held; T get() { return held; } };
int twice(int n) { return 2 * n; }
int thrice(int n) { return 3 * n; }
int limit = 7;
";

#[test]
#[ignore = "slow"]
fn under_googletest() {
    if !has("cpp") {
        return;
    }
    let tests = "#include <gtest/gtest.h>
#include \"calc.h\"
void abs(char n) { EXPECT_EQ(twice(n), std::abs(2 * n)); }
template <class T> void check_box(T value) { EXPECT_EQ(Box<T>{value}.get(), value); }
TEST(Calc, Twice) { abs(char(2)); }
TEST(Calc, Thrice) {
\tEXPECT_EQ(thrice(2), 6);
}
TEST(Box, Twice) { check_box(2); }
TEST(Box, Text) { check_box(std::string(\"a\")); }
struct Filled : testing::Test { Box<int> box; Filled() : box{thrice(0)} {} };
TEST_F(Filled, Starts) { SUCCEED(); }
struct Guarded : testing::Test { int unnamed = thrice(0); };
TEST_F(Guarded, Starts) { SUCCEED(); }
TEST(Calc, Limit) { EXPECT_NE(limit, 0); }
";
    let works = [
        ("", NATIVE_WORK),
        ("no-thrice", &NATIVE_WORK.replace("thrice", "other")),
        (
            "declared",
            &NATIVE_WORK
                .replace(" { return 3 * n; }", ";")
                .replace("int limit = 7", "extern int limit"),
        ),
        ("numbers-only", &NATIVE_WORK.replace("return held", "return held * 1")),
        ("own-check", &format!("{NATIVE_WORK}bool abs(char n) {{ return n; }}")),
    ];
    let (lab, report) = grade("googletest", &[("calc_test.cpp", tests)], "calc.h", &works);
    loses(&report, "no-thrice", &["Calc.Thrice", "Filled.Starts", "Guarded.Starts"]);
    loses(&report, "declared", &["Calc.Limit", "Calc.Thrice", "Filled.Starts", "Guarded.Starts"]);
    loses(&report, "numbers-only", &["Box.Text"]);
    loses(&report, "own-check", &[]);
    holds(&lab.feedback("declared"), "undefined reference to `thrice(int)'");
}

#[test]
#[ignore = "slow"]
fn in_c_under_catch2() {
    if !has("cpp") {
        return;
    }
    let tests = "#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#else
#include <catch2/catch.hpp>
#endif
extern \"C\" {
int plus(int, int), times(int, int);
void check(int n) { CHECK(times(n, 1) == n); }
}
TEST_CASE(\"operator+\") { CHECK(plus(2, 3) == 5); }
TEST_CASE(\"operator*\") { check(3); }
TEST_CASE(\"OPERATOR+\") { check(4); }
";
    let times = "int times(int a, int b) { return a * b; }\n";
    let right = format!("{times}int plus(int a, int b) {{ return a + b; }}\n");
    let works = [
        ("", &*right),
        ("no-plus", times),
        ("crashes", &right.replace("a + b", "*(volatile int *)8")),
        ("own-check", &format!("{right}bool check(void) {{ return true; }}")),
    ];
    let (_, report) = grade("catch2", &[("calc_test.cpp", tests)], "calc.c", &works);
    loses(&report, "no-plus", &["operator+"]);
    loses(&report, "crashes", &["operator+"]);
    loses(&report, "own-check", &[]);
}

#[test]
fn in_rust() {
    if !has("rust") || !has_program("cargo") {
        return;
    }
    let tests = "#![deny(warnings)]
use calc::{thrice, twice};
fn via_a_helper() { thrice(-1); }
macro_rules! case { ($name:ident, $value:expr) => { #[test] fn $name() { assert_eq!($value, 6); } }; }
#[test]
fn doubles() { assert_eq!(twice(2), 4); }
#[test]
#[should_panic]
fn refuses() { via_a_helper(); }
case!(by_twice, twice(3));
case!(by_thrice, thrice(2));
";
    let twice = "pub fn twice(n: i32) -> i32 { 2 * n }\n";
    let right = format!("{twice}pub fn thrice(n: i32) -> i32 {{ assert!(n > 0); 3 * n }}");
    let works =
        [("", &*right), ("no-thrice", twice), ("other", &format!("{twice}pub fn thrice() {{}}"))];
    let manifest = "[package]\nname = 'calc'\nversion = '0.1.0'\nedition = '2021'\n";
    let (_, report) =
        grade("cargo", &[("tests/a.rs", tests), ("Cargo.toml", manifest)], "src/lib.rs", &works);
    loses(&report, "no-thrice", &["a::by_thrice", "a::refuses"]);
    loses(&report, "other", &["a::by_thrice", "a::refuses"]);
}

#[test]
fn in_go() {
    if !has("go") {
        return;
    }
    let tests = r#"package calc
import (
	"strconv"
	"testing"
)
var sizes = []int{Thrice(1)}
type row struct{ check int }
func check(t *testing.T, n int) { if one := (row{check: n}); Twice(one.check) != 2*n { t.Fail() } }
func viaAHelper() { defer func() { recover() }(); Thrice(1) }
func TestTwice(t *testing.T) { t.Run(Label, func(t *testing.T) { check(t, 2) }) }
func TestThrice(t *testing.T) { t.Run("two", func(t *testing.T) { if strconv.Itoa(Thrice(2)) != "6" { t.Fail() } }) }
func TestRecovers(t *testing.T) { defer func() { recover() }(); viaAHelper() }
func TestSizes(t *testing.T) { if len(sizes) != 1 { t.Fail() } }
"#;
    let twice = "package calc\nconst Label = \"two\"\nfunc Twice(n int) int { return 2 * n }\n";
    let right = format!("{twice}func Thrice(n int) int {{ return 3 * n }}\n");
    let works = [
        ("", &*right),
        ("no-thrice", &twice.replace("two", "2")),
        ("own-names", &format!("{right}func check() {{}}\nvar strconv = 1")),
    ];
    let files = [("calc_test.go", tests), ("go.mod", "module calc\ngo 1.18\n")];
    let (_, report) = grade("go", &files, "calc.go", &works);
    loses(&report, "no-thrice", &["TestRecovers", "TestSizes", "TestThrice/two"]);
    loses(&report, "own-names", &[]);
}

#[test]
fn a_static_scanner_and_an_own_name_for_a_parameter_cost_nothing() {
    if !has_junit() {
        return;
    }
    let tests = r#"import java.io.*;
import org.junit.runners.Parameterized;
@org.junit.runner.RunWith(Parameterized.class)
public class EchoTest {
    @Parameterized.Parameters(name = "{0}") public static Object[][] data() {
        return new Object[][] {{Label.of(1), 1}, {Label.of(2), 2}};
    }
    private final int n;
    public EchoTest(String label, int n) { this.n = n; }
    @org.junit.Test public void doubles() {
        System.setIn(new ByteArrayInputStream((n + "\n").getBytes()));
        org.junit.Assert.assertEquals(2 * n, Echo.answer());
    }
}"#;
    let work = |label: &str, field: &str, answer: &str| {
        format!(
            "import java.util.Scanner;\nclass Echo {{ {field} static int answer() {{ return {answer}; }} }}
             class Label {{ static String of(int n) {{ return \"{label}\" + n; }} }}"
        )
    };
    let kept = "static Scanner in = new Scanner(System.in);";
    let fresh = "2 * new Scanner(System.in).nextInt()";
    let works = [
        ("", &*work("n", "", fresh)),
        ("keeps", &work("n", kept, "in.nextInt() << 1")),
        ("wrong", &work("n", kept, "in.nextInt() + 2")),
        ("labels", &work("#", "", fresh)),
    ];
    let (_, report) = grade("junit", &[("EchoTest.java", tests)], "Echo.java", &works);
    report.scores(&[("keeps", 100.0), ("wrong", 50.0), ("labels", 100.0)]);
}

#[test]
fn work_that_keeps_the_input_that_its_tests_replace_is_held() {
    let lab = Lab::empty();
    let group = "name = 'unit'\nsuite = { framework = 'unittest', files = ['test_echo.py'] }";
    let tests =
        "import io, sys, unittest, echo\nclass T(unittest.TestCase):\n    def test_it(self):
        sys.stdin = io.StringIO('2')\n        self.assertEqual(echo.answer(), 4)\n";
    let right = "def answer():\n    return 2 * int(input())\n";
    lab.write("judge.toml", format!(
        "[problems.p]\nrequired = ['echo.py']\nreference = 'solution'\n[[problems.p.groups]]\n{group}"
    ));
    lab.write("test_echo.py", tests).write("solution/echo.py", right);
    lab.write("class/keeps/echo.py", format!("import sys\ninput = sys.stdin.readline\n{right}"));
    lab.judge("reference").exits(0);
    holds(&lab.grade_and_hold().held(&[("keeps", 0.0)]).text("keeps"), "line 2 of echo.py keeps");
}

#[test]
fn a_static_scanner_does_not_excuse_other_static_state() {
    if !has_junit() {
        return;
    }
    let test = |name: &str| {
        format!(
            "@org.junit.Test public void {name}() {{ System.setIn(System.in); assert new Count().next() == 1; }}"
        )
    };
    let tests = format!("public class CountTest {{ {} {} }}", test("a"), test("b"));
    let right = "class Count { int n; int next() { return ++n; } }";
    let wrong = right.replace(
        "int n;",
        "static int n; static java.util.Scanner in = new java.util.Scanner(System.in);",
    );
    let lab = lab_with(
        "junit",
        &[("CountTest.java", &tests)],
        "Count.java",
        &[("", right), ("shares", &wrong)],
    );
    lab.grade_and_hold().held(&[("shares", 50.0)]);
}
