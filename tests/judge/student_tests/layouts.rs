//! Honest tests, laid out and set up as students' own tools leave them.

use super::caught;
use crate::lab::{Lab, holds, python_with};
use crate::real_tools::Tool;
use crate::suites::{has_junit, has_node_test};

/// The solution doubles a number that is over 5. Trying 5 catches one mutant, and 6 the other.
fn assignment(config: &str, framework: &str, tests: &str, (path, code): (&str, &str)) -> Lab {
    let lab = Lab::empty();
    lab.write("judge.toml", format!(
        "{config}[problems.p]\nreference = 'solution'\n[[problems.p.groups]]\nname = 'own'\npoints = 20\n\
         student_tests = {{ framework = '{framework}', files = ['{tests}'] }}"
    ));
    lab.write(&format!("solution/{path}"), code);
    lab.write(&format!("mutants/a/{path}"), code.replace('5', "4"));
    lab.write(&format!("mutants/b/{path}"), code.replace('2', "3"));
    lab
}

#[test]
fn pytest_with_fixtures_random_parameters_or_other_names() {
    let Some(config) = python_with("pytest") else { return };
    let solution = ("calc.py", "def f(n):\n    return n * 2 if n > 5 else 0\n");
    let lab = assignment(&config, "pytest", "test_calc.py", solution);
    let five = "import pytest, random\nfrom calc import f\ndef test_five(): assert f(5) == 0\n";
    let random = "@pytest.mark.parametrize('n', random.sample(range(6, 10**9), 3))\n\
                  def test_big(n): assert f(n) == 2 * n\n";
    let fixture = "import pytest\n@pytest.fixture\ndef six(): return 6";
    lab.write("class/fixture/conftest.py", fixture)
        .write(
            "class/fixture/test_calc.py",
            format!("{five}def test_six(six): assert f(six) == 12"),
        )
        .write("class/random/test_calc.py", format!("{five}{random}"))
        .write("class/mixed/test_calc.py", format!("{five}{random}def test_wrong(): assert f(1)"))
        .write("class/plug-in/test_calc.py", format!("{five}def test_it(requests_mock): pass"))
        .write("class/names/test_calc.py", format!("{five}def check_six(): assert f(6) == 12"))
        .write("class/names/pytest.ini", "[pytest]\npython_functions = check_* test_*\n");
    let report = lab.grade_and_hold();
    report.scores(&[("fixture", 20.0), ("random", 20.0)]).held(&[("mixed", 10.0), ("names", 10.0)]);
    holds(&report.held(&[("plug-in", 10.0)]).text("plug-in"), "needs a plug-in");
    holds(&lab.feedback("names"), "pytest.ini was not read");
}

#[test]
fn a_module_is_found_outside_the_solutions_package_unless_pythons_own_is_meant() {
    let solution = ("adt/sched.py", "def f(n):\n    return n * 2 if n > 5 else 0\n");
    let lab = assignment("", "unittest", "test_it.py", solution);
    let config = lab.read("judge.toml");
    lab.write("judge.toml", config.replace("reference", "required = ['adt/sched.py']\nreference"));
    let tests =
        "import unittest\nclass T(unittest.TestCase):\n  def test_six(self): assert f(6) == 12";
    lab.write("class/flat/test_it.py", format!("from sched import f\n{tests}"));
    lab.write(
        "class/both/test_it.py",
        format!("from sched import scheduler\nfrom adt.sched import f\n{tests}"),
    );
    lab.grade().scores(&[("flat", 10.0), ("both", 10.0)]);
}

#[test]
fn tests_that_may_only_have_lost_their_surroundings_are_held() {
    let code = "def f(n):\n    return n * 2 if n > 5 else 0\n";
    let lab = assignment("", "unittest", "test_calc.py", ("calc.py", code));
    let tests =
        "import unittest\nclass T(unittest.TestCase):\n  def test_six(self): assert f(6) == 12\n";
    lab.write("class/relative/calc.py", code)
        .write("class/relative/test_calc.py", format!("from ...calc import f\n{tests}"))
        .write("class/inside/calc.py", format!("{code}def test_five(): assert f(5) == 0"))
        .write("class/inside/test_calc.py", format!("from calc import f\n{tests}"))
        .write(
            "class/slip/test_calc.py",
            format!("from calc import f\n{tests}  def test_it(self): g()"),
        );
    lab.grade_and_hold().held(&[("relative", 0.0), ("inside", 10.0)]).scores(&[("slip", 10.0)]);

    let lab = assignment("", "doctest", "calc.py", ("calc.py", code));
    let example =
        "import math\ndef f(n):\n    '''\n    >>> math.isclose(f(6), 12)\n    True\n    '''\n";
    lab.write("class/ann/calc.py", format!("'''\n>>> f(5)\n0\n'''\n{example}"));
    lab.write("class/bob/calc.py", format!("{code}def test_five(): assert f(5) == 0"));
    lab.grade_and_hold().held(&[("ann", 10.0), ("bob", 0.0)]);
}

const JAVASCRIPT: &str = "exports.f = (n) => (n > 5 ? n * 2 : 0);\n";

#[test]
fn relative_paths_lead_to_the_solution_wherever_the_students_code_lay() {
    if !has_node_test() {
        return;
    }
    for (solution, wanted) in [("calc.js", "calc.test.js"), ("src/calc.js", "tests/calc.test.js")] {
        let lab = assignment("", "node", wanted, (solution, JAVASCRIPT));
        let layouts = [
            ("flat", "calc.js", "calc.test.js", "./calc"),
            ("lib", "lib/calc.js", "test/calc.test.js", "../lib/calc.js"),
            ("nested", "src/calc.js", "src/__tests__/calc.test.js", "../calc"),
        ];
        for (id, code, tests, path) in layouts {
            let source = format!(
                "const {{ test }} = require('node:test'), assert = require('node:assert');\n\
                 test('six', () => assert.equal(require('{path}').f(6), 12));"
            );
            lab.write(&format!("class/{id}/{code}"), JAVASCRIPT);
            lab.write(&format!("class/{id}/{tests}"), source);
        }
        let report = lab.grade();
        for (id, ..) in layouts {
            assert_eq!(caught(&report, id), "-+", "{id} on {solution}: {}", report.text(id));
        }
    }
}

#[test]
fn a_helper_may_have_the_solutions_name() {
    if has_node_test() {
        let lab = assignment("", "node", "calc.test.js", ("calc.js", JAVASCRIPT));
        let test = "require('node:test').test('six', () => require('./helpers/calc').check(require('./calc').f));";
        let helper = "exports.check = (f) => require('node:assert').equal(f(6), 12);";
        lab.write("class/ann/calc.js", JAVASCRIPT).write("class/ann/calc.test.js", test);
        assert_eq!(caught(&lab.write("class/ann/helpers/calc.js", helper).grade(), "ann"), "-+");
    }
}

#[test]
#[ignore = "slow"]
fn jests_snapshots_go_with_the_tests() {
    if !Tool::Jest.is_installed() {
        return;
    }
    let lab = assignment("", "jest", "calc.test.js", ("calc.js", JAVASCRIPT));
    let test = "test('six', () => expect(require('./calc').f(6)).toMatchSnapshot());";
    let snapshot = "// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\nexports[`six 1`] = `12`;\n";
    lab.write("class/ann/calc.test.js", test);
    lab.write("class/ann/__snapshots__/calc.test.js.snap", snapshot);
    assert_eq!(caught(&lab.grade(), "ann"), "-+");
}

#[test]
#[ignore = "slow"]
fn junit_in_mavens_folders_and_an_ides_packages() {
    if !has_junit() {
        return;
    }
    let code = "public class Calc { public static int f(int n) { return n > 5 ? n * 2 : 0; } }\n";
    let lab = assignment("", "junit", "CalcTest.java", ("Calc.java", code));
    let tests = "package lab.tests;\nimport lab.Calc;\nimport org.junit.jupiter.api.*;
        import org.junit.jupiter.params.*;\nimport org.junit.jupiter.params.provider.*;
        class CalcTest {
          @Test void five() { Assertions.assertEquals(0, Calc.f(5)); }
          @ParameterizedTest @CsvFileSource(resources = \"/cases.csv\")
          void each(int n, int twice) { Assertions.assertEquals(twice, Calc.f(n)); }
          @ParameterizedTest @MethodSource(\"nowhere\") void lacksRows(int n) {}
        }";
    lab.write("class/ann/src/main/java/lab/Calc.java", format!("package lab;\n{code}"))
        .write("class/ann/src/test/java/lab/tests/CalcTest.java", tests)
        .write("class/ann/src/test/resources/cases.csv", "6,12\n");
    assert_eq!(caught(&lab.grade(), "ann"), "++");
    holds(&lab.feedback("ann"), "which is not so for `lacksRows`\n");
}

#[test]
fn a_solution_may_be_one_package_or_be_named_like_a_module_of_pythons() {
    let code = "def f(n):\n    return n * 2 if n > 5 else 0\n";
    let tests =
        "import unittest\nclass T(unittest.TestCase):\n  def test_six(self): assert f(6) == 12";
    let lab = assignment("", "unittest", "test_it.py", ("adt/heapq.py", code));
    lab.write("solution/adt/__init__.py", "");
    let imports = "from heapq import heappush\nfrom adt.heapq import f";
    lab.write("class/ann/test_it.py", format!("{imports}\n{tests}"));
    lab.grade().scores(&[("ann", 10.0)]);

    let lab = assignment("", "unittest", "test_it.py", ("heapq.py", code));
    lab.write("class/ann/test_it.py", format!("from heapq import f\n{tests}"));
    lab.grade().scores(&[("ann", 10.0)]);
}

#[test]
fn a_package_that_the_staffs_suite_imports_is_no_wrapper() {
    let code = "def f(n):\n    return n * 2 if n > 5 else 0\n";
    let lab = assignment("", "unittest", "test_it.py", ("adt/calc.py", code));
    let suite = "\n[[problems.p.groups]]\nname = 'code'\npoints = 5\n\
                 suite = { framework = 'unittest', files = ['test_staff.py'] }";
    lab.write("judge.toml", lab.read("judge.toml") + suite);
    let tests = "import unittest\nfrom adt.calc import f\n\
                 class T(unittest.TestCase):\n  def test_six(self): assert f(6) == 12\n";
    lab.write("test_staff.py", tests).judge("reference").exits(0);
    lab.write("class/ann/lab/adt/calc.py", code).write("class/bob/adt/calc.py", code);
    lab.write("class/bob/test_it.py", tests.replace("six", "mine"));
    lab.grade().scores(&[("ann", 5.0), ("bob", 15.0)]);
}
