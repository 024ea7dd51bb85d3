//! Jupyter notebooks, as programs, for their functions and under suites.

use serde_json::json;

use crate::lab::{Lab, SUM, has, holds, python_with};

/// Its first cell is text, so the first of `cells` is cell 2.
pub fn notebook(cells: &[&str]) -> String {
    let code = cells.iter().map(
        |source| json!({ "cell_type": "code", "source": source, "outputs": [{ "text": "3" }] }),
    );
    let title = json!({ "cell_type": "markdown", "source": ["# coding: none\n", "print(0)"] });
    json!({ "cells": Vec::from_iter([title].into_iter().chain(code)), "nbformat": 4 }).to_string()
}

/// The problem `sum`, graded by a Python that has IPython.
fn sum_in_ipython(config: &str) -> Option<Lab> {
    python_with("IPython").map(|python| Lab::sum(&format!("{config}\n{python}")))
}

#[test]
fn code_cells_run_in_order_and_errors_name_their_cell() {
    let Some(lab) = sum_in_ipython("") else { return };
    let magics = "%matplotlib inline\n!pip install nothing\nimport os\nassert os.environ['MPLBACKEND'] == 'Agg'";
    let right =
        [magics, "%%time\nn = input().split()", "display(sum(map(int, n)))", "'a last value'"];
    lab.write("class/right/sum.ipynb", notebook(&right));
    lab.write("class/right/.ipynb_checkpoints/sum-checkpoint.ipynb", notebook(&[]));
    lab.write("class/crashes/sum.ipynb", notebook(&["a = 1", "\nprint(b)"]));
    lab.write("class/syntax/sum.ipynb", notebook(&["a = 1", "b = 2", "if a\n  b"]));
    lab.write("class/stored-output/sum.ipynb", notebook(&["pass"]));
    lab.grade().scores(&[
        ("right", 100.0),
        ("crashes", 0.0),
        ("syntax", 0.0),
        ("stored-output", 0.0),
    ]);
    holds(&lab.feedback("crashes"), "at cell 3, line 2 of sum.ipynb: `print(b)`");
    holds(&lab.feedback("syntax"), "cell 4, line 1");
}

#[test]
fn a_script_wins_over_its_notebook_and_a_damaged_one_is_not_a_zero() {
    if has("python3") {
        let lab = Lab::sum("");
        lab.write("class/both/sum.py", SUM).write("class/both/sum.ipynb", notebook(&["pass"]));
        lab.write("class/damaged/sum.ipynb", &notebook(&[SUM])[..40]);
        lab.judge("grade class").exits(3).says("a damaged notebook");
        assert_eq!(
            [lab.report().score("both"), lab.report().score("damaged")],
            [Some(100.0), None]
        );
    }
}

#[test]
fn without_ipython_a_notebook_is_ungraded_and_a_script_is_not() {
    if has("python3") {
        let lab = Lab::sum("[languages.python3]\ntool = ['python3', '-S']");
        lab.write("class/book/sum.ipynb", notebook(&[SUM])).write("class/script/sum.py", SUM);
        lab.judge("grade class").exits(3).says("pip install ipython");
        assert_eq!([lab.report().score("book"), lab.report().score("script")], [None, Some(100.0)]);
    }
}

#[test]
fn what_ipython_and_colab_understand_works() {
    let Some(lab) = sum_in_ipython("required = ['sum.py']") else { return };
    let cells = [
        "from google.colab import drive\ndrive.mount('/content')",
        "\n%%file lib.py\ndef add(line):\n    return sum(map(int, line.split()))",
        "\n%%capture\nprint('noise')",
        "%run lib.py\nd = {}\nd['a'] = !echo 0\nzero, one = !echo 0; echo 1",
        "mkdir made",
        "str.*find*?",
        "import asyncio, os\nawait asyncio.sleep(0)\nos.rmdir('made')\nwaited = 0",
        ">>> offset = int(zero) + int(d['a'][0]) + waited",
        "from __future__ import annotations\ntotal = %time add(input())\nprint(total + offset)",
    ];
    lab.write("class/ada/sum.ipynb", notebook(&cells)).grade().all_score(100.0);
    assert!(!lab.feedback("ada").contains("failed with"), "{}", lab.feedback("ada"));
}

/// Cells that come to no good end, and what the student is told of each.
const BAD_CELLS: [(&str, &str); 5] = [
    ("def unfinished(:", "cell 3 of sum.ipynb failed with SyntaxError"),
    ("raise NotImplementedError()", "cell 4 of sum.ipynb failed with NotImplementedError"),
    ("kept = 1\nwhile True: pass", "cell 5 of sum.ipynb was stopped"),
    ("import os\nos._exit(0)", "cell 6 of sum.ipynb ended Python"),
    ("import sys\nsys.exit()", "cell 7 of sum.ipynb failed with SystemExit"),
];

#[test]
fn a_bad_cell_costs_only_what_depends_on_it_in_every_kind_of_group() {
    let Some(python) = python_with("IPython, pytest") else { return };
    let lab = Lab::empty();
    let groups = "[problems.sum]\nlimits.time = '200ms'\n\
        [[problems.sum.groups]]\nname = 'output'\npoints = 10\n\
        [[problems.sum.groups]]\nname = 'add'\npoints = 20\nfunction = 'add'\n\
        [[problems.sum.groups]]\nname = 'unfinished'\npoints = 30\nfunction = 'unfinished'\n\
        [[problems.sum.groups]]\nname = 'unit'\npoints = 40\nsuite = { framework = 'pytest', files = ['test_sum.py'] }\n";
    lab.write(
        "judge.toml",
        format!("{}{python}", groups.replacen("limits", "reference = 'solution'\nlimits", 1)),
    );
    lab.write("test_sum.py", "from sum import add\ndef test_add():\n    assert add(2, 3) == 5\n");
    lab.write("solution/sum.py", "def add(a, b):\n    return a + b\ndef unfinished():\n    return 4\nif __name__ == '__main__':\n    print(add(1, 1))\n");
    lab.case("sum/output/1", "", "2\n").case("sum/add/1", "[1, 2]", "3").case(
        "sum/unfinished/1",
        "[]",
        "4",
    );
    let mut cells = vec!["def add(a, b):\n    return a + b"];
    cells.extend(BAD_CELLS.map(|(source, _)| source));
    cells.extend(["spare = add\ndel add\nadd = spare", "print(add(kept, 1))"]);
    lab.write("class/ada/sum.ipynb", notebook(&cells)).judge("reference").exits(0);
    lab.grade().scores(&[("ada", 70.0)]);
    BAD_CELLS.iter().for_each(|(_, note)| holds(&lab.feedback("ada"), note));
}

#[test]
fn each_cell_has_the_time_limit_to_itself() {
    let Some(python) = python_with("IPython") else { return };
    let lab = Lab::empty();
    lab.write("judge.toml", format!("[problems.sum]\nlimits.time = '200ms'\n{python}"));
    let busy =
        "import time\nend = time.process_time() + 0.5\nwhile time.process_time() < end: pass";
    let last = "print(sum(map(int, input().split())) if done else '')";
    let cells = [busy, busy, busy, &format!("{busy}\ndone = True"), last];
    lab.case("sum/secret/1", "1 2\n", "3\n").write("class/ada/sum.ipynb", notebook(&cells));
    lab.grade().all_score(100.0);
}

#[test]
fn what_nbformat_reads_is_read() {
    let Some(python) = python_with("IPython") else { return };
    let lab = Lab::empty();
    lab.write("judge.toml", format!("[problems.sum]\n{python}")).case(
        "sum/secret/1",
        "1 2\n",
        "3\n",
    );
    let with_output = |output: &str| notebook(&[SUM]).replace("\"3\"", output);
    let old = json!({ "nbformat": 3, "worksheets": [{ "cells": [{ "cell_type": "code", "input": [SUM] }] }] });
    lab.write("class/nan/sum.ipynb", with_output("[NaN, -Infinity]"));
    lab.write("class/surrogate/sum.ipynb", with_output(r#""\ud83d""#));
    lab.write("class/plots/sum.ipynb", with_output(&format!("\"{}\"", "A".repeat(17 << 20))));
    lab.write("class/old/sum.ipynb", old.to_string()).grade().all_score(100.0);
}

#[test]
#[ignore = "slow"]
fn no_notebook_stops_the_class() {
    let Some(python) = python_with("IPython") else { return };
    let lab = Lab::empty();
    lab.write("judge.toml", format!("[problems.sum]\nlimits.time = '200ms'\n{python}")).case(
        "sum/secret/1",
        "1 2\n",
        "3\n",
    );
    for (id, opening, magic) in
        [("nested", "", "%%capture\n"), ("many", "", "!ls\n"), ("in-a-string", "\"\"\"\n", "!ls\n")]
    {
        let cell = opening.to_owned() + &magic.repeat(20_000);
        lab.write(&format!("class/{id}/sum.ipynb"), notebook(&[&cell, SUM]));
    }
    lab.write("class/plain/sum.py", SUM).grade().all_score(100.0);
}

#[test]
fn a_finished_notebook_beside_a_projects_starter_holds_the_score() {
    let Some(lab) = sum_in_ipython("provided = 'staff'") else { return };
    lab.write("staff/data.txt", "1");
    for (id, name) in [("copy", "sum (1)"), ("renamed", "mine")] {
        lab.write(&format!("class/{id}/sum.ipynb"), notebook(&["print(0.5)"]));
        lab.write(&format!("class/{id}/{name}.ipynb"), notebook(&[SUM]));
    }
    let report = lab.grade_and_hold();
    report.held(&[("copy", 0.0), ("renamed", 0.0)]);
    holds(&report.text("copy"), "sum (1).ipynb would get 100");
    holds(&report.text("renamed"), "mine.ipynb would get 100");
}
