//! otter-grader's tests in each of their forms, and the same scores from the real otter.

use std::process::Command;

use serde_json::{Value, json};

use crate::lab::{Lab, Ran, holds, need, python_with};

const SOLVED: [&str; 3] = [
    "def square(x):\n    return x * x + 0 * 8101 # SOLUTION",
    "t = np.mean([1, 3]) # SOLUTION",
    "t = random.randrange(10**6) # SOLUTION",
];

/// Each student's score, out of the 2, 3 and 5 points of the three questions.
const SCORES: [(&str, f64); 5] = [
    ("right", 100.0),
    ("half", 10.0),
    ("broken", 80.0),
    ("no-checks", 100.0),
    ("late-check", 100.0),
];

fn cell(kind: &str, source: &str) -> Value {
    let mut cell = json!({ "cell_type": kind, "metadata": {}, "source": source });
    if kind == "code" {
        (cell["outputs"], cell["execution_count"]) = (json!([]), Value::Null);
    }
    cell
}

fn notebook(cells: Vec<Value>) -> String {
    let kernel = json!({ "name": "python3", "language": "python", "display_name": "Python 3" });
    json!({ "cells": cells, "metadata": { "kernelspec": kernel }, "nbformat": 4, "nbformat_minor": 4 })
        .to_string()
}

fn prose(number: usize) -> Value {
    cell("markdown", ["Write `square`.", "Set `t` to the mean.", "Now draw a number."][number])
}

fn master() -> String {
    let questions: [(&str, &[(&str, &str)]); 3] = [
        ("points: 2", &[("square(2)", "4"), ("# HIDDEN\nsquare(-7001)", "49014001")]),
        (
            "points: 3\nall_or_nothing: true",
            &[
                (
                    "\"\"\" # BEGIN TEST CONFIG\nfailure_message: Try np.mean\n\"\"\" # END TEST CONFIG\nbool(t > 0)",
                    "True",
                ),
                ("# HIDDEN\nbool(t == 7004 - 7002)", "True"),
            ],
        ),
        ("points: 5", &[("drawn.append(t)\ndrawn", "[670487]")]),
    ];
    let config =
        "# ASSIGNMENT CONFIG\nexport_cell: false\ngenerate:\n  seed: 42\nfiles: [data.txt]";
    let mut cells = vec![cell("raw", config), cell("code", SET_UP)];
    for (at, (config, tests)) in questions.into_iter().enumerate() {
        cells.push(cell("raw", &format!("# BEGIN QUESTION\nname: q{}\n{config}", at + 1)));
        cells.extend([prose(at), cell("raw", "# BEGIN SOLUTION"), cell("code", SOLVED[at])]);
        cells.extend(["# END SOLUTION", "# BEGIN TESTS"].map(|marker| cell("raw", marker)));
        for (code, shown) in tests {
            let mut test = cell("code", code);
            test["outputs"] = json!([{ "output_type": "display_data", "metadata": {}, "data": { "text/plain": shown } }]);
            cells.push(test);
        }
        cells.extend(["# END TESTS", "# END QUESTION"].map(|marker| cell("raw", marker)));
    }
    let essay = "# BEGIN QUESTION\nname: essay\nmanual: true\npoints: 4";
    cells.extend([cell("raw", essay), cell("markdown", "Why?"), cell("raw", "# BEGIN SOLUTION")]);
    cells.push(cell("markdown", "Because of 8102."));
    cells.extend(["# END SOLUTION", "# END QUESTION"].map(|marker| cell("raw", marker)));
    notebook(cells)
}

const SET_UP: &str = "import random\nimport numpy as np\ndrawn = []\nopen('data.txt').close()";
const START: &str = "import otter\ngrader = otter.Notebook()";

fn work(answers: [&str; 3], has_checks: bool) -> Vec<Value> {
    let mut cells = vec![cell("code", START), cell("code", SET_UP)];
    for (at, answer) in answers.into_iter().enumerate() {
        cells.extend([prose(at), cell("code", &answer.replace(" # SOLUTION", ""))]);
        cells.extend(has_checks.then(|| cell("code", &format!("grader.check(\"q{}\")", at + 1))));
    }
    cells
}

fn lab(python: &str, files: &str, reference: &str) -> Lab {
    let lab = Lab::empty();
    configure(&lab, python, files, reference);
    lab.write("source/hw.ipynb", master()).write("source/data.txt", "1\n");
    let late_check = [work(SOLVED, true), vec![cell("code", "grader.check(\"q2\")")]].concat();
    let class = [
        work(SOLVED, true),
        work(["square = lambda x: 2 * x", "t = 5", "..."], true),
        work(["def square(:", SOLVED[1], SOLVED[2]], true),
        work(SOLVED, false),
        late_check,
    ];
    for ((id, _), cells) in SCORES.iter().zip(class) {
        lab.write(&format!("class/{id}/Untitled.ipynb"), notebook(cells));
    }
    lab
}

fn configure(lab: &Lab, python: &str, files: &str, reference: &str) {
    let group = "[[problems.hw.groups]]\nname = 'tests'\nlimits = { time = '5s' }";
    let suite = format!("suite = {{ framework = 'otter', files = [{files}] }}");
    lab.write(
        "judge.toml",
        format!("[problems.hw]\nreference = '{reference}'\n{group}\n{suite}\n{python}"),
    );
}

#[test]
#[ignore = "slow"]
fn a_master_is_graded_at_its_own_positions_and_gives_nothing_away() {
    let Some(python) = python_with("IPython, numpy") else { return };
    let lab = lab(&python, "'source/hw.ipynb'", "source/hw.ipynb");
    let wrong = notebook(work([SOLVED[0], "t = -1", SOLVED[2]], true));
    lab.write("class/wrong/hw.ipynb", wrong).judge("reference").exits(0);
    lab.grade().scores(&SCORES).scores(&[("wrong", 70.0)]);
    holds(&lab.feedback("wrong"), "Try np.mean (`bool(t > 0)`: expected True, got False)");

    lab.judge("export student").exits(0);
    let feedback = [lab.feedback("half"), lab.feedback("broken")];
    for text in lab.tree("student").into_iter().map(|(_, text)| text).chain(feedback) {
        assert!(["7001", "7004", "8101", "8102"].iter().all(|it| !text.contains(it)), "{text}");
    }
    lab.judge("test class/right --config student").exits(0);
}

#[test]
fn files_of_both_formats_grade_a_script_and_old_printing_passes() {
    let Some(python) = python_with("IPython, numpy") else { return };
    let lab = Lab::empty();
    configure(&lab, &python, "'tests/*.py'", "solution.py");
    let old = "test = {'name': 'q1', 'suites': [{'cases': [{'code': '''\n  >>> t, t > 0\n  (2.0, True)\n  ''', 'hidden': False}]}]}";
    let functions = "from otter.test_files import test_case\nOK_FORMAT = False\nname = 'q2'\n\
        @test_case(points=3)\ndef even(t, env):\n    assert t == env['t'] == 4\n";
    lab.write("tests/q1.py", old).write("tests/q2.py", functions);
    let script =
        format!("{START}\nimport numpy\nt = numpy.mean([1, 3])\ngrader.check('q1')\nt = 4\n");
    lab.write("solution.py", &script).write("class/right/any.py", &script);
    lab.write("class/exits/any.py", script.replace("t = 4", "raise SystemExit(0)"));
    lab.judge("reference").exits(0);
    lab.write("class/two/a.py", "t = 0\n").write("class/two/b.py", &script);
    lab.grade_and_hold().scores(&[("right", 100.0), ("exits", 25.0)]).held(&[("two", 0.0)]);
    holds(&lab.feedback("exits"), "assert t == env['t'] == 4");

    lab.write("otter_config.json", "{\"score_threshold\": 0.5}");
    configure(&lab, &python, "'tests', 'otter_config.json'", "solution.py");
    lab.judge("reference").exits(2).says("`score_threshold` has no counterpart");
}

#[test]
fn a_draft_has_the_masters_points_and_its_manual_questions() {
    let Some(python) = python_with("IPython, numpy") else { return };
    let lab = lab(&python, "", "");
    let folder = std::path::Path::new(python.split('\'').nth(1).unwrap()).parent().unwrap();
    let mut init = lab.command("init draft --from source/hw.ipynb");
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    Ran::of(init.env("PATH", path)).exits(0).says("the solution gets full marks");
    let config = lab.read("draft/judge.toml");
    ["points = 10", "name = \"essay\"", "points = 4"].iter().for_each(|it| holds(&config, it));
}

#[test]
#[ignore = "slow"]
fn the_real_otter_gives_the_same_scores_unless_a_check_cell_was_moved() {
    let Some(python) = python_with("IPython, numpy") else { return };
    let peers = format!("{}/notebook-peers/bin", std::env::var("TOOLS").unwrap_or_default());
    if !need("otter-grader", std::path::Path::new(&peers).join("otter").exists()) {
        return;
    }
    let lab = lab(&python, "'dist/autograder/*.zip'", "dist/autograder/hw.ipynb");
    let script = "import glob\nfrom otter.api import grade_submission\nfrom otter.assign import main\n\
        main('source/hw.ipynb', 'dist', no_run_tests=True, no_pdfs=True)\n\
        for id in ['half', 'broken', 'late-check']:\n    \
        result = grade_submission(f'class/{id}/Untitled.ipynb', glob.glob('dist/autograder/*.zip')[0], quiet=True)\n    \
        print(id, round(100 * result.total / result.possible))";
    let mut real = Command::new(format!("{peers}/python"));
    real.args(["-c", script]).current_dir(&lab.0).env("PATH", format!("{peers}:/usr/bin:/bin"));
    // There `t` has been used again by the time of the repeated check.
    Ran::of(&mut real).exits(0).says("half 10\nbroken 80\nlate-check 70\n");

    lab.judge("reference").exits(0);
    lab.grade().scores(&SCORES);
    // The tests in its metadata make the same list.
    configure(
        &lab,
        &python,
        "'dist/autograder/hw.ipynb', 'dist/autograder/data.txt'",
        "dist/autograder/hw.ipynb",
    );
    lab.judge("reference --check").exits(0);
}

#[test]
fn nothing_hidden_can_be_provided_or_exported() {
    let lab = lab("", "'source/hw.ipynb'", "source/hw.ipynb");
    let master =
        master().replace("files: [data.txt]", "files: [data.txt]\\nautograder_files: [key.txt]");
    lab.write("source/hw.ipynb", &master).write("source/key.txt", "7002");
    lab.judge("export student").exits(0);
    assert!(lab.path("student/data.txt").exists() && !lab.path("student/key.txt").exists());

    lab.write(
        "judge.toml",
        lab.read("judge.toml").replace("reference", "provided = 'given'\nreference"),
    );
    let hidden = "test = {'cases': ['>>> square(-7001)\\n49014001', '>>> bool(t == 7004 - 7002)']}";
    for (secret, said) in
        [(&*master, "has a source that programs can read"), (hidden, "has hidden tests")]
    {
        lab.write("given/notes.txt", secret).judge("export student other").exits(2).says(said);
    }
}
