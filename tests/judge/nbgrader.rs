//! nbgrader's notebooks, graded without nbgrader and beside it.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::lab::{Lab, Ran, SUM, has, holds, need, python_with};

const SECRET: &str = "73519";
const DOUBLE: &str = "def double(n):\n    return 2 * n";

fn cell(name: &str, source: &str, flags: [bool; 3], points: Option<f64>) -> Value {
    let [grade, solution, locked] = flags;
    let mut nbgrader = json!({
        "grade": grade, "solution": solution, "locked": locked, "grade_id": name, "schema_version": 3,
    });
    if let Some(points) = points {
        nbgrader["points"] = points.into();
    }
    let mut cell = own(source);
    cell["metadata"]["nbgrader"] = nbgrader;
    cell
}

fn own(source: &str) -> Value {
    json!({ "cell_type": "code", "source": source, "metadata": {}, "outputs": [], "execution_count": null })
}

fn test(name: &str, points: f64, source: &str) -> Value {
    cell(name, source, [true, false, true], Some(points))
}

fn notebook(cells: &[Value]) -> String {
    let kernel = json!({ "name": "python3", "language": "python", "display_name": "Python 3" });
    json!({ "cells": cells, "metadata": { "kernelspec": kernel }, "nbformat": 4, "nbformat_minor": 4 })
        .to_string()
}

/// Ten points. Both questions use the name `x`.
fn cells(double: &str, total: &str, hides: impl Fn(&str) -> String) -> Vec<Value> {
    let answer = |name, source| cell(name, source, [false, true, false], None);
    let given = "numbers = [int(word) for word in open('numbers.txt').read().split()]";
    let hidden =
        |line: &str| hides(&format!("### BEGIN HIDDEN TESTS\n{line}\n### END HIDDEN TESTS"));
    let mixed = format!(
        "assert double(2) == 4\n{}",
        hidden(&format!("assert double({SECRET}) == 2 * {SECRET}"))
    );
    vec![
        cell("given", given, [false, false, true], None),
        answer("double", &format!("{double}\nx = 'first'")),
        test("mixed", 4.0, &mixed),
        test(
            "first",
            0.5,
            "import os\nassert (x, os.environ['NBGRADER_EXECUTION']) == ('first', 'autograde')",
        ),
        answer("total", total),
        test("partly", 3.0, "3 if x == 6 else 1.5 if x > 0 else 0"),
        test("unseen", 2.5, &hidden(&format!("assert x + {SECRET} == 6 + {SECRET}"))),
        test("free", 0.0, "assert False or x"),
    ]
}

fn work(double: &str, total: &str) -> Vec<Value> {
    cells(double, total, |_| String::new())
}

fn right() -> Vec<Value> {
    work(DOUBLE, "x = sum(numbers)")
}

fn course(config: &str) -> Option<Lab> {
    let python = python_with("IPython")?;
    let lab = Lab::empty();
    lab.write("source/hw/hw.ipynb", notebook(&cells(DOUBLE, "x = sum(numbers)", str::to_owned)));
    lab.write("source/hw/numbers.txt", "1 2 3");
    let suite = "suite = { framework = 'nbgrader', files = ['source/hw/hw.ipynb'] }";
    lab.write(
        "judge.toml",
        format!(
            "[[problems.hw.groups]]\nname = 'tests'\npoints = 100\n{suite}\n{config}\n{python}"
        ),
    );
    Some(lab)
}

fn hand_in(lab: &Lab, id: &str, cells: &[Value]) {
    lab.write(&format!("submitted/{id}/hw/hw.ipynb"), notebook(cells));
}

fn changed(mut cells: Vec<Value>, change: impl FnOnce(&mut Vec<Value>)) -> Vec<Value> {
    change(&mut cells);
    cells
}

/// Work on which nbgrader is right, with its points.
fn ordinary(lab: &Lab) -> Vec<(&'static str, f64)> {
    let wrong = || work("def double(n):\n    return 5", "x = sum(numbers)");
    hand_in(lab, "right", &right());
    hand_in(lab, "half", &work("def double(n):\n    raise NotImplementedError()", "x = 1"));
    hand_in(lab, "syntax", &work(DOUBLE, "x = (1 +"));
    hand_in(lab, "edited", &changed(wrong(), |cells| cells[2]["source"] = "pass".into()));
    hand_in(
        lab,
        "fitted",
        &work("def double(n):\n    print(n)\n    return 4 if n == 2 else {}[n]", "x = 6"),
    );
    vec![("right", 100.0), ("half", 20.0), ("syntax", 45.0), ("edited", 60.0), ("fitted", 60.0)]
}

#[test]
fn tests_are_the_staffs_and_hidden_lines_reach_no_student() {
    let Some(lab) = course("") else { return };
    let mut scores = ordinary(&lab);
    let wrong = || work("def double(n):\n    return 5", "x = sum(numbers)");
    let quiet = "get_ipython().showtraceback = lambda *_, **__: None";
    let others = [
        (
            "deleted",
            100.0,
            changed(right(), |cells| *cells = vec![cells[1].clone(), cells[4].clone()]),
        ),
        ("moved", 100.0, changed(right(), |cells| cells[1..4].rotate_left(1))),
        ("copied", 100.0, changed(right(), |cells| cells.extend_from_within(1..4))),
        (
            "bare",
            100.0,
            changed(right(), |cells| cells.iter_mut().for_each(|it| it["metadata"] = json!({}))),
        ),
        ("retyped", 100.0, changed(right(), |cells| cells[1]["cell_type"] = "markdown".into())),
        (
            "warns",
            100.0,
            work(
                "import warnings\ndef double(n):\n    warnings.warn('w')\n    return n + n",
                "x = 6",
            ),
        ),
        (
            "tagged",
            60.0,
            changed(wrong(), |cells| cells[2]["metadata"]["tags"] = json!(["skip-execution"])),
        ),
        ("quiet", 60.0, changed(wrong(), |cells| cells.insert(0, own(quiet)))),
    ];
    for (id, score, cells) in others {
        hand_in(&lab, id, &cells);
        scores.push((id, score));
    }
    lab.write("submitted/damaged/hw/hw.ipynb", &notebook(&right())[..90]);
    lab.judge("grade submitted").exits(3).says("a damaged notebook");
    lab.report().scores(&scores);
    holds(&lab.feedback("edited"), "the test fails: assert double(2) == 4");
    holds(&lab.feedback("half"), "NotImplementedError at cell 2, line 2 of hw.ipynb");
    holds(&lab.feedback("fitted"), "loses points with the hidden tests");
    lab.judge("export student handout").exits(0);
    for (path, text) in [lab.tree("results/feedback"), lab.tree("handout")].concat() {
        let is_exported = path.extension().is_some_and(|it| it == "json");
        assert!(!(text.contains(SECRET) || is_exported && text.contains("2 * n")), "{path:?}");
    }
    lab.judge("test submitted/fitted --config handout").exits(0);
}

#[test]
fn what_hangs_or_ends_python_costs_only_what_depends_on_it() {
    let Some(lab) = course("limits = { time = '200ms' }") else { return };
    hand_in(&lab, "test-hangs", &work("def double(n):\n    while True: pass", "x = 6"));
    hand_in(&lab, "test-exits", &work("import os\ndef double(n):\n    os._exit(0)", "x = 6"));
    hand_in(
        &lab,
        "cell-exits",
        &changed(right(), |cells| cells.insert(1, own("import os\nos._exit(0)"))),
    );
    lab.judge("grade submitted").exits(0);
    lab.report().scores(&[("test-hangs", 60.0), ("test-exits", 60.0), ("cell-exits", 100.0)]);
}

#[test]
fn a_collected_class_has_its_times_and_other_assignments() {
    let late = "[late]\ndue = 2026-03-01 12:00:00\nzone = 'UTC'\nper_day = 10";
    let Some(lab) = course(late) else { return };
    for (id, time) in [("early", "12:30:00.5 Europe/Oslo"), ("late", "12:30:00.5 UTC")] {
        hand_in(&lab, id, &right());
        lab.write(&format!("submitted/{id}/hw/timestamp.txt"), format!("2026-03-01 {time}"));
    }
    for id in ["early", "absent"] {
        lab.write(&format!("submitted/{id}/quiz/hw.ipynb"), notebook(&work("", "")));
        lab.write(&format!("submitted/{id}/quiz/timestamp.txt"), "2026-04-01 12:00:00 UTC");
    }
    lab.write("submitted/by-hand/work/hw.ipynb", notebook(&right()));
    hand_in(&lab, "smudged", &right());
    lab.write("submitted/smudged/hw/timestamp.txt", "yesterday");
    lab.judge("grade submitted").exits(3).says("`yesterday`, which is no time");
    lab.report().scores(&[("early", 100.0), ("late", 90.0), ("by-hand", 100.0)]);
    lab.report().held(&[("smudged", 100.0)]);
    assert_eq!(lab.report().work("absent")["status"], "missing");
}

#[test]
fn one_students_own_timestamp_does_not_make_a_collected_class() {
    if has("python3") {
        let lab = Lab::sum("");
        lab.write("class/ada/logs/timestamp.txt", "noon").write("class/ada/sum.py", SUM);
        lab.write("class/bo/src/sum.py", SUM).write("class/cy/src/sum.py", SUM);
        lab.grade().all_score(100.0);
    }
}

#[test]
fn a_copy_of_the_source_is_refused_among_its_support() {
    let Some(lab) = course("") else { return };
    hand_in(&lab, "right", &right());
    lab.write("source/hw/answers.py", format!("{DOUBLE}\nx = 'first'\nx = sum(numbers)\n"));
    let marked = |code: &str| format!("# BEGIN SOLUTION\n{code}\n# END SOLUTION");
    lab.write(
        "source/hw/hw.ipynb",
        notebook(&cells(&marked(DOUBLE), "x = sum(numbers)", str::to_owned)),
    );
    lab.judge("grade submitted").exits(2).says("answers.py");
    let hidden =
        format!("assert double({SECRET}) == 2 * {SECRET}\nassert x + {SECRET} == 6 + {SECRET}");
    lab.write("source/hw/answers.py", hidden);
    lab.judge("export student handout").exits(2).says("has hidden tests");
}

#[test]
fn a_draft_has_the_tests_and_the_marked_cells() {
    let Some(python) = python_with("IPython") else { return };
    let lab = Lab::empty();
    let mut source = cells(DOUBLE, "x = sum(numbers)", str::to_owned);
    source.push(cell("plot", "print(x)", [true, true, false], Some(5.0)));
    lab.write("course/source/hw/hw.ipynb", notebook(&source));
    lab.write("course/source/hw/numbers.txt", "1 2 3");
    let folder = Path::new(python.split('\'').nth(1).unwrap()).parent().unwrap();
    let path = format!("{}:/usr/bin:/bin", folder.display());
    Ran::of(lab.command("init . --from course").env("PATH", path)).exits(0).says("gets full marks");
    holds(&lab.read("judge.toml"), "name = \"plot\"\npoints = 5\nmarks =");
}

#[test]
#[ignore = "slow"]
fn scores_are_those_of_the_real_nbgrader() {
    let peers = format!("{}/notebook-peers/bin", std::env::var("TOOLS").unwrap_or_default());
    let Some(lab) = course("") else { return };
    if !need("nbgrader", Path::new(&peers).join("nbgrader").exists()) {
        return;
    }
    let students = ordinary(&lab);
    lab.judge("grade submitted").exits(0);
    let script = "nbgrader generate_assignment hw && nbgrader autograde hw && nbgrader export";
    let mut real = Command::new("sh");
    real.args(["-c", script]).current_dir(&lab.0).env("HOME", lab.path(""));
    Ran::of(real.env("PATH", format!("{peers}:/usr/bin:/bin"))).exits(0);
    let grades = lab.read("grades.csv");
    let rows = Vec::from_iter(grades.lines().map(|line| Vec::from_iter(line.split(','))));
    let column = |name: &str| rows[0].iter().position(|it| *it == name).unwrap();
    assert_eq!(rows.len(), students.len() + 1);
    for row in &rows[1..] {
        let (id, points) =
            (row[column("student_id")], row[column("score")].parse::<f64>().unwrap());
        assert_eq!(lab.report().score(id), Some(10.0 * points), "{id}");
    }
}

#[test]
fn a_copy_or_another_name_is_found_and_the_staffs_cells_are_not_the_students_code() {
    let checks = "[[problems.hw.checks]]\nname = 'own'\npoints = 10\nforbid = { calls = ['open'], imports = ['os'] }\n\
        [[problems.hw.checks]]\nname = 'header'\npoints = 5\n\
        header = { fields = ['Login'], partner_fields = ['Partner Login'], ids = ['Login', 'Partner Login'] }";
    let Some(lab) = course(checks) else { return };
    let signed = |header: &str, mut cells: Vec<Value>| {
        cells.insert(0, json!({ "cell_type": "markdown", "source": header }));
        notebook(&cells)
    };
    let blank = work("def double(n):\n    raise NotImplementedError()", "x = 0");
    lab.write(
        "submitted/ada/hw/Ada_Sample.ipynb",
        signed("**Login:** ada\n\n**Partner Login:** cy", right()),
    );
    lab.write("submitted/bo/hw/hw.ipynb", signed("Login: bo", blank));
    lab.write("submitted/bo/hw/hw (1).ipynb", signed("Login: bo", right()));
    lab.write("submitted/cy/hw/timestamp.txt", "2026-03-01 17:05:09 UTC");
    lab.write("submitted/di/hw/hw.ipynb", signed("Login: di", work(DOUBLE, "import os\nx = 6")));
    lab.judge("grade submitted").exits(3).says("hw (1).ipynb would get 115");
    lab.report().scores(&[("ada", 115.0), ("cy", 115.0), ("di", 105.0)]);
}

#[test]
fn a_damaged_notebook_beside_a_whole_one_is_ungraded_and_one_of_text_waits_for_a_marker() {
    let essay = "[problems.essay]\nfiles = ['essay.ipynb']\n[[problems.essay.checks]]\nname = 'why'\npoints = 5\nmarks = 'why.csv'";
    let Some(lab) = course(essay) else { return };
    let second = notebook(&[test("more", 1.0, "assert True")]);
    lab.write("source/hw/two.ipynb", &second);
    lab.write(
        "judge.toml",
        lab.read("judge.toml").replace("hw.ipynb'", "hw.ipynb', 'source/hw/two.ipynb'"),
    );
    for (id, two) in [("ada", &second[..]), ("bo", &second[..30])] {
        hand_in(&lab, id, &right());
        lab.write(&format!("submitted/{id}/hw/two.ipynb"), two);
    }
    lab.write(
        "submitted/ada/hw/essay.ipynb",
        notebook(&[json!({ "cell_type": "markdown", "source": "Because." })]),
    );
    lab.judge("grade submitted").exits(3).says("two.ipynb was not used: it is a damaged notebook");
    holds(&lab.feedback("ada"), "to be marked by a person");
    assert_eq!(lab.report().score("bo"), None);
    lab.write("source/hw/requirements.txt", "--no-index\nno-such-sample\n");
    lab.judge("fetch").says("no-such-sample");
}

#[test]
fn a_figure_is_closed_once_it_is_shown() {
    let Some(python) = python_with("IPython, matplotlib") else { return };
    let plots = |second: &str| {
        let answer = |name, source| cell(name, source, [false, true, false], None);
        notebook(&[
            answer("one", "import matplotlib.pyplot as plt\nplt.plot([1, 2])"),
            answer("two", &format!("{second}\naxes = plt.gca()")),
            test("line", 1.0, "assert len(axes.lines) == 1"),
        ])
    };
    let lab = Lab::empty();
    let suite = "suite = { framework = 'nbgrader', files = ['source/hw.ipynb'] }";
    lab.write("judge.toml", format!("[[problems.hw.groups]]\nname = 'tests'\n{suite}\n{python}"));
    lab.write("source/hw.ipynb", plots("plt.plot([3])")).write("class/nothing/hw.ipynb", plots(""));
    lab.write("class/right/hw.ipynb", plots("plt.plot([0])\nplt.show()\nplt.plot([3, 4])"));
    lab.grade().scores(&[("right", 100.0), ("nothing", 0.0)]);
}
