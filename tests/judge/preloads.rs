//! Packages and test frameworks that are imported before the fork, held against cold starts.

use std::collections::HashSet;

use crate::lab::*;

const COLD: &str = "warm = false\n";

/// An expression for whether a module was loaded by the process that this one was forked from.
fn was_preloaded(library: &str) -> String {
    format!("(os.getppid() != 1 and '{library}' in open(f'/proc/{{os.getppid()}}/maps').read())")
}

/// The golden is the input, from 1 to 4.
fn echo(package: &str) -> Option<Lab> {
    let python = python_with(package).filter(|_| has_full())?;
    let lab = Lab::empty();
    lab.write("judge.toml", format!("[problems.p]\nlimits.memory = '200MiB'\n{python}"));
    (1..=4).for_each(|n| _ = lab.case(&format!("p/{n}"), n.to_string(), n.to_string()));
    Some(lab)
}

/// The first pass and the first failure are plain, so that confirming them cold hides nothing.
fn enrol(lab: &Lab, id: &str, opening: &str, behaviour: &str) {
    let plain = "n = input()\nif n < '3': print(n if n > '1' else 0)";
    lab.write(&format!("class/{id}/p.py"), format!("{opening}\n{plain}\nelse:\n    {behaviour}\n"));
}

#[test]
#[ignore = "slow"]
fn preloaded_numpy_is_cold_numpy_in_all_that_a_program_can_tell() {
    let Some(lab) = echo("numpy") else { return };
    let usual = "import os, sys\nimport numpy as np";
    let students = [
        (
            "a-leaves",
            usual,
            "np.left = 1; np.seterr(all='raise'); np.random.seed(1); open('left', 'w'); print(n)",
        ),
        (
            "b-looks",
            usual,
            "print(hasattr(np, 'left'), np.geterr(), os.listdir('.'), os.listdir('/tmp'))",
        ),
        ("forgets", "import sys", "print(numpy.abs(int(n)))"),
        ("forgets-part", usual, "print(np.lib.recfunctions.append_fields)"),
        ("has-not-asked", "import sys", "print('numpy' in sys.modules)"),
        (
            "sets-threads",
            "import os\nos.environ['OPENBLAS_NUM_THREADS'] = '2'\nimport numpy",
            "print('threads', len(os.listdir('/proc/self/task')))",
        ),
        (
            "multiplies",
            usual,
            "np.ones((300, 300)) @ np.ones((300, 300)); print('threads', len(os.listdir('/proc/self/task')))",
        ),
        (
            "seeded",
            usual,
            "np.random.seed(4); print(np.random.rand(), np.random.default_rng(4).random())",
        ),
        ("own-numbers", "import numpy, numbers", "print(n)"),
        ("own-numpy", usual, "print(np.MINE)"),
        ("warned", usual, "print(np.array([1]) / 0)"),
        (
            "filters",
            "import numpy, warnings",
            "print(len(warnings.filters), warnings.showwarning.__name__)",
        ),
        ("crashes", usual, "print(np.zeros(2) + np.zeros(3))"),
        ("hog", usual, "hog = np.ones(50_000_000); print(n)"),
        ("hog-if-forked", usual, "hog = np.ones(50_000_000 * (os.getppid() != 1)); print(n)"),
        ("saves", usual, "np.savetxt(sys.stdout, [int(n)], fmt='%d')"),
        (
            "surroundings",
            usual,
            "print(sys.path, sys.argv, sorted(globals()), sorted(os.environ.items()))",
        ),
    ];
    students.iter().for_each(|(id, opening, behaviour)| enrol(&lab, id, opening, behaviour));
    lab.write("class/own-numbers/numbers.py", "MINE = 1");
    lab.write("class/own-numpy/numpy.py", "MINE = 'mine'");
    let report = lab.grades_alike_with(COLD);
    report.scores(&[("a-leaves", 75.0), ("saves", 75.0), ("forgets", 25.0), ("own-numbers", 0.0)]);
    holds(&report.text("forgets"), "NameError");
    assert_eq!(report.verdicts("hog")[3], "memory-limit");
}

#[test]
#[ignore = "slow"]
fn preloaded_pandas_is_cold_pandas() {
    let Some(lab) = echo("pandas") else { return };
    let usual = "import sys\nimport pandas as pd";
    enrol(&lab, "a-leaves", usual, "pd.set_option('display.precision', 1); print(n)");
    enrol(&lab, "b-looks", usual, "print(pd.DataFrame({'x': [1 / 3]}))");
    enrol(&lab, "forgets", usual, "print(np.abs(int(n)))");
    enrol(&lab, "writes", usual, "pd.Series([n]).to_csv(sys.stdout, header=False, index=False)");
    lab.grades_alike_with(COLD).scores(&[("a-leaves", 75.0), ("forgets", 25.0), ("writes", 75.0)]);
}

#[test]
fn every_run_draws_its_own_random_numbers() {
    let Some(lab) = echo("numpy") else { return };
    let draws = "print(np.random.randint(1 << 60), random.getrandbits(60))";
    for id in ["a", "b"] {
        enrol(&lab, id, &format!("import random, numpy.random, numpy as np # {id}"), draws);
    }
    let report = lab.grade_with("");
    let messages = ["a", "b"].map(|id| [2, 3].map(|at| &report.work(id)["cases"][at]["message"]));
    let messages = format!("{messages:?}");
    let numbers = messages.split(|c: char| !c.is_ascii_digit()).filter(|digits| digits.len() > 9);
    assert_eq!(HashSet::<&str>::from_iter(numbers).len(), 8, "{messages}");
}

#[test]
fn packages_are_preloaded_unless_that_is_turned_off() {
    let Some(lab) = echo("numpy") else { return };
    enrol(&lab, "a", "import os, numpy", &format!("print(n if {} else 0)", was_preloaded("numpy")));
    let scores = ["", "preload = []", COLD].map(|switch| lab.grade_with(switch).score("a"));
    assert_eq!(scores, [Some(75.0), Some(25.0), Some(25.0)]);
}

/// One test of `twice`, which each student's `calc.py` defines after an opening of their own.
fn suite(framework: &str, students: &[(&str, &str, &str)]) -> Option<Lab> {
    let python = python_with("pytest").filter(|_| has_full())?;
    let lab = Lab::empty();
    let suite = format!("{{ framework = '{framework}', files = ['test_calc.py'] }}");
    let group = format!("groups = [{{ name = 'unit', visible = true, suite = {suite} }}]");
    let problem = format!("[problems.p]\nrequired = ['calc.py']\nreference = 'solution'\n{group}");
    lab.write("judge.toml", format!("{problem}\n{python}"));
    let test = "import unittest, calc\nclass Calc(unittest.TestCase):\n    \
                def test_twice(self): self.assertEqual(calc.twice(3), 6)\n";
    lab.write("test_calc.py", test).write("solution/calc.py", "def twice(n): return 2 * n");
    for (id, opening, value) in students {
        let source = format!("import os, sys\n{opening}\ndef twice(n): return {value}\n");
        lab.write(&format!("class/{id}/calc.py"), source);
    }
    lab.judge("reference").exits(0);
    Some(lab)
}

#[test]
fn forked_tests_change_no_result() {
    let students = [
        ("a-leaves", "import unittest; unittest.left = 1; open('left', 'w')", "2 * n"),
        (
            "b-looks",
            "import unittest",
            "2 * n + hasattr(unittest, 'left') + os.path.exists('left')",
        ),
        ("forgets", "", "int(math.fabs(2 * n))"),
        ("forgets-part", "import xml", "xml.dom.Node.COMMENT_NODE - 2"),
        ("own-module", "import code, cmd", "code.MINE + cmd.MINE"),
        ("wrong", "", "n"),
        ("exits", "", "os._exit(0)"),
    ];
    for framework in ["pytest", "unittest"] {
        let Some(lab) = suite(framework, &students) else { return };
        lab.write("class/own-module/code.py", "MINE = 3")
            .write("class/own-module/cmd.py", "MINE = 3");
        let report = lab.grades_alike_with("shortcuts = []");
        report.scores(&[("b-looks", 100.0), ("forgets", 0.0), ("wrong", 0.0)]);
    }
}

#[test]
fn tests_are_forked_unless_that_is_turned_off() {
    let Some(lab) = suite("pytest", &[("a", "", "2 * n + (os.getppid() == 1)")]) else { return };
    let scores = ["", "shortcuts = []", COLD].map(|switch| lab.grade_with(switch).score("a"));
    assert_eq!(scores, [Some(100.0), Some(0.0), Some(0.0)]);
}

#[test]
fn tests_that_pass_only_on_a_second_start_are_flagged() {
    let Some(lab) = suite("pytest", &[("a", "", "2 * n + (os.getppid() != 1)")]) else { return };
    let report = lab.grade_and_hold();
    report.held(&[("a", 100.0)]);
    holds(&report.student("a")["attention"].to_string(), "test_twice");
}

#[test]
fn a_preload_hides_no_warning_and_no_file_from_a_suite() {
    let students = [
        ("a", "import numpy", "2 * n"),
        ("nested", "import numpy", "2 * n + 0"),
        ("warned", "import numpy.matlib", "2 * n"),
    ];
    let Some(lab) = suite("pytest", &students) else { return };
    let config = lab.read("judge.toml").replace("'test_calc.py'", "'test_calc.py', 'pytest.ini'");
    lab.write("judge.toml", config);
    lab.write("pytest.ini", "[pytest]\nfilterwarnings = error\npythonpath = lib\n");
    lab.write("class/nested/lib/ctypes.py", "assert False");
    lab.judge("reference").exits(0);
    lab.grades_alike_with(COLD).scores(&[("a", 100.0), ("nested", 0.0), ("warned", 0.0)]);
}

#[test]
fn a_fork_finds_modules_on_the_python_path() {
    let Some(lab) = echo("numpy") else { return };
    let path = "env = { PYTHONPATH = '{case}/work/lib' }\n";
    lab.write(
        "judge.toml",
        lab.read("judge.toml").replace("limits", "support = ['lib']\nlimits") + path,
    );
    lab.write("lib/course.py", "def same(n): return n");
    enrol(&lab, "a", "import numpy", "import course; print(course.same(n))");
    lab.grades_alike_with(COLD).all_score(75.0);
}
