//! Doctests: as a framework of their own, and under pytest and unittest.

use serde_json::json;

use crate::lab::{Lab, has, holds, python_with};

const SOLVED: &str = r#"
def twice(x):
    """
    >>> twice(2)
    4
    """
    return x + x  # as the staff do it

def abs(x):
    """
    >>> abs(-3)
    3
    """
    return max(x, -x)

class Box:
    def get(self):
        """
        >>> Box().get()
        Traceback (most recent call last):
        KeyError: 'empty'
        """
        raise KeyError("empty")

def greet():
    """
    >>> greet()  # doctest: +ELLIPSIS
    hello...
    """
    print("hello there")
"#;

fn lab(suite: &str, python: &str) -> Lab {
    let lab = Lab::empty();
    let group =
        "[[problems.hw.groups]]\nname = 'unit'\nvisible = true\nlimits = { time = '500ms' }";
    let problem = "[problems.hw]\nrequired = ['hw.py']\nreference = 'solution'";
    lab.write("judge.toml", format!("{problem}\n{group}\nsuite = {suite}\n{python}"));
    lab.write("solution/hw.py", SOLVED);
    lab
}

#[test]
fn the_staffs_docstrings_are_the_cases_and_their_code_is_in_no_run() {
    if !has("python3") {
        return;
    }
    let lab = lab("{ framework = 'doctest', files = ['solution/hw.py'] }", "");
    let with = |body: &str| SOLVED.replace("return x + x", body);
    let work = [
        ("right", SOLVED.replace("    4\n", "    5\n"), 100.0),
        ("edits-its-doctest", with("return 3 * x").replace("    4\n", "    6\n"), 75.0),
        ("exits", with("raise SystemExit(0)"), 75.0),
        ("ends-python", with("__import__('os')._exit(0)"), 75.0),
        ("interrupts", with("raise KeyboardInterrupt"), 75.0),
        ("hangs", with("while True: pass"), 75.0),
        ("leans-on-a-built-in", SOLVED.replace("def abs", "def other"), 75.0),
        ("imports-the-key", "from solution.hw import *\n".to_owned(), 0.0),
        ("exits-at-once", format!("{SOLVED}\nraise SystemExit(0)"), 0.0),
        ("tampers", "import doctest\ndoctest.OutputChecker.check_output = lambda *_: True\ntwice = abs = greet = lambda *_: 0".to_owned(), 0.0),
    ];
    for (id, source, _) in &work {
        lab.write(&format!("class/{id}/hw.py"), source);
    }
    lab.judge("reference").exits(0);
    holds(&lab.read("fixtures/hw/unit/tests.toml"), "hw.Box.get");
    lab.grade().scores(&work.map(|(id, _, score)| (id, score)));
    assert_eq!(lab.report().verdicts("edits-its-doctest")[0], "wrong-answer");
    holds(&lab.feedback("edits-its-doctest"), "`twice(2)`: expected 4, got 6");

    lab.judge("export student").exits(0);
    assert!(lab.tree("student").iter().all(|(_, text)| !text.contains("as the staff do it")));
    lab.judge("test class/right --config student").exits(0);
}

#[test]
fn a_notebook_is_tested_like_a_script_and_numpys_printing_fails_nothing() {
    let Some(python) = python_with("IPython, numpy") else { return };
    let lab = lab("{ framework = 'doctest', files = ['solution/hw.py'] }", &python);
    let cells = ["%time 1", SOLVED, "1 / 0", "import numpy\ntwice = lambda x: numpy.int64(2) * x"];
    let cells = cells.map(|source| json!({ "cell_type": "code", "source": source }));
    lab.write("class/ada/hw.ipynb", json!({ "cells": cells }).to_string());
    lab.write("judge.toml", lab.read("judge.toml").replace("500ms", "5s"));
    lab.judge("reference").exits(0);
    lab.grade().all_score(100.0);
}

#[test]
fn a_failed_doctest_shows_its_example_under_any_framework() {
    let Some(python) = python_with("pytest") else { return };
    let loader = "import doctest\ndef load_tests(*_):\n    return doctest.DocFileSuite('test_hw.txt', module_relative=False)\n";
    for (framework, more) in [("doctest", ""), ("pytest", ""), ("unittest", ", 'test_all.py'")] {
        let suite = format!("{{ framework = '{framework}', files = ['test_hw.txt'{more}] }}");
        let lab = lab(&suite, &python);
        lab.write("test_hw.txt", ">>> from hw import twice\n>>> twice(2)\n4\n");
        lab.write("test_all.py", loader).write("class/ada/hw.py", "twice = lambda x: 3 * x\n");
        lab.judge("reference").exits(0);
        assert_eq!(lab.grade().verdicts("ada"), ["wrong-answer"], "{framework}");
        holds(&lab.feedback("ada"), "`twice(2)`: expected 4, got 6");
    }
}

#[test]
fn a_solved_module_is_enough_for_a_draft() {
    if has("python3") {
        let lab = Lab::empty();
        lab.write("hw_solution.py", SOLVED)
            .judge("init draft --from hw_solution.py")
            .exits(0)
            .says("gets full marks");
        holds(&lab.read("draft/fixtures/hw/doctests/tests.toml"), "hw.twice");
    }
}
