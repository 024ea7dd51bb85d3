//! `judge init --from` on autograders, build files and Exercism's layout.

use crate::lab::{Lab, has_program, holds};

fn having(files: &[(&str, &str)]) -> Lab {
    let lab = Lab::empty();
    for (name, text) in files {
        lab.write(name, text);
    }
    lab
}

const GRADED_TEST: &str = r#"import java.lang.annotation.*;
@Retention(RetentionPolicy.RUNTIME)
public @interface GradedTest { double points() default 1; String visibility() default "visible"; }"#;

fn two(two: u8, ten: u8) -> String {
    format!(
        "public class Two {{ static int two() {{ return {two}; }} static int ten() {{ return {ten}; }} }}"
    )
}

#[test]
fn an_autograder_in_java_keeps_its_points_and_its_secrets() {
    if !has_program("javac") {
        return;
    }
    let tests = r#"import org.junit.jupiter.api.*;
class TwoTest {
    static final int MOST = 8;
    @Test @GradedTest void two() { Assertions.assertEquals(2, Two.two()); }
    @Test @GradedTest(points = MOST + 0.5, visibility = "hidden")
    void secretTen() { Assertions.assertEquals(10, Two.ten()); }
    @Test void unmarked() {}
}"#;
    let script =
        "cd /autograder/source\ncp ../submission/Two.java .\njavac *.java\njava -jar junit.jar";
    let lab = having(&[
        ("old/run_autograder", script),
        ("old/GradedTest.java", GRADED_TEST),
        ("old/TwoTest.java", tests),
        ("old/solution/Two.java", &two(2, 10)),
        ("class/ada/Two.java", &two(2, 0)),
    ]);
    lab.judge("init new --from old").exits(0).says("full marks");
    lab.judge("grade class --config new").exits(0);
    lab.report().scores(&[("ada", 1.0)]);
    holds(&lab.feedback("ada"), "9.5");
    assert!(!lab.feedback("ada").contains("secretTen"));
}

#[test]
fn graded_tests_have_their_weights_though_the_list_is_older() {
    if !has_program("javac") {
        return;
    }
    let config = r#"[problems.two]
required = ["Two.java"]
reference = "solution"
[[problems.two.groups]]
name = "unit"
points = 20
suite = { framework = "junit", files = ["TwoTest.java", "GradedTest.java"] }"#;
    let tests = "import org.junit.*;
public class TwoTest {
    @Test @GradedTest public void two() { Assert.assertEquals(2, Two.two()); }
    @Test @GradedTest(points = 9) public void ten() { Assert.assertEquals(10, Two.ten()); }
}";
    let entry = |name: &str| {
        format!("[[tests]]\nid = 'TwoTest.{name}'\nfile = 'TwoTest.java'\nclass = 'TwoTest'\n")
    };
    let lab = having(&[
        ("judge.toml", config),
        ("GradedTest.java", GRADED_TEST),
        ("TwoTest.java", tests),
        ("fixtures/two/unit/tests.toml", &(entry("ten") + &entry("two"))),
        ("solution/Two.java", &two(2, 10)),
        ("class/ada/Two.java", &two(0, 10)),
    ]);
    lab.judge("grade class").exits(0);
    lab.report().scores(&[("ada", 18.0)]);
    lab.write("TwoTest.java", tests.replace("= 9", "= 3 * 3"));
    lab.judge("grade class").exits(2).says("judge reference");
    lab.judge("reference").exits(0);
    let list = lab.read("fixtures/two/unit/tests.toml");
    assert!(list.contains("weight = 9.0") && !list.contains("visible"), "{list}");
}

#[test]
fn an_exercise_has_its_example_for_the_solution_and_its_skipped_tests_run() {
    let tests = "import unittest
from leap import leap
class T(unittest.TestCase):
    def test_odd(self): self.assertFalse(leap(2015))
    @unittest.skip('later')
    def test_fourth(self): self.assertTrue(leap(1996))
";
    let config = r#"{"files": {"solution": ["leap.py"], "test": ["leap_test.py"], "example": [".meta/example.py"]}}"#;
    let lab = having(&[
        ("old/.meta/config.json", config),
        ("old/.meta/example.py", "def leap(year): return year % 4 == 0\n"),
        ("old/leap.py", "def leap(year): pass\n"),
        ("old/leap_test.py", tests),
    ]);
    lab.judge("init new --from old").exits(0).says("full marks").says("starter code earns 50");
}

#[test]
fn each_test_of_ctest_is_a_case() {
    if !has_program("cmake") {
        return;
    }
    let cmake = "cmake_minimum_required(VERSION 3.10)
project(lab C)
enable_testing()
add_executable(check_it tests/test_twice.c twice.c)
target_compile_definitions(check_it PRIVATE FACTOR=2)
add_test(NAME zero COMMAND check_it 0)
add_test(NAME three COMMAND check_it 3)";
    let test = "#include <stdlib.h>\nint twice(int);
int main(int c, char **v) { return twice(atoi(v[1])) != FACTOR * atoi(v[1]); }\n";
    let lab = having(&[
        ("old/CMakeLists.txt", cmake),
        ("old/tests/test_twice.c", test),
        ("old/solution/twice.c", "int twice(int n) { return n + n; }\n"),
        ("class/ada/twice.c", "int twice(int n) { return n; }\n"),
    ]);
    lab.judge("init new --from old").exits(0).says("full marks");
    lab.judge("grade class --config new").exits(0);
    lab.report().scores(&[("ada", 50.0)]);
}
