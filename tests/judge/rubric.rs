//! Function cases, and checks on the source.

use crate::lab::*;

fn check(rule: &str) -> Lab {
    Lab::sum(&format!("[[problems.sum.checks]]\nname = 'it'\n{rule}"))
}

#[track_caller]
fn assert_checks(lab: &Lab, expected: &[(&str, &str, bool, &str)]) {
    expected.iter().for_each(|(id, source, ..)| _ = lab.write(&format!("class/{id}.py"), source));
    let report = lab.grade();
    for (id, _, passed, message) in expected {
        let check = &report.work(id)["checks"][0];
        holds(check["message"].as_str().unwrap(), message);
        assert_eq!(check["passed"], *passed, "{id}");
    }
}

#[test]
fn a_group_calls_a_function_with_json() {
    let lab = Lab::empty();
    lab.write(
        "judge.toml",
        "[problems.f]\nreference = 'ref.py'\n[[problems.f.groups]]\nname = 'sample'\nfunction = \
         'pair'",
    );
    lab.write("fixtures/f/sample/1.in", "[2, \"é\"]")
        .write("ref.py", "def pair(n, s): return {'both': [n > 1, s * n]}");
    lab.judge("reference").exits(0);
    lab.write(
        "class/py.py",
        "input()\ndef pair(n, s):\n    print('debug')\n    return {'both': (True, s + s)}",
    );
    lab.write("class/one.py", "def pair(n, s): return {'both': [1, s + s]}")
        .write("class/none.py", "def other(): pass");
    lab.write(
        "class/quits.py",
        "def pair(n, s):\n    print('{\"both\": [true, \"éé\"]}')\n    exit()",
    );
    if has("javascript") {
        lab.write("class/js.js", "exports.pair = async (n, s) => ({ both: [n > 1, s.repeat(n)] })");
        assert_eq!(lab.grade().score("js"), Some(100.0));
    }
    let report = lab.grade();
    assert_eq!(
        ["py", "one", "none", "quits"].map(|id| report.score(id).unwrap()),
        [100.0, 0.0, 0.0, 0.0]
    );
    holds(&report.text("none"), "there is no function `pair`");
    lab.write("fixtures/f/sample/1.in", "2")
        .judge("grade class")
        .exits(2)
        .says("1.in has to hold a JSON array");
}

#[test]
fn signatures_are_read_by_pythons_parser() {
    assert_checks(
        &check("points = 5\nsignatures = ['add(a, b)', 'main()']"),
        &[
            (
                "typed",
                "def add (\n  a: int,  # first\n  b: int\n) -> int: pass\ndef main(): pass\ndef \
                 extra(): pass",
                true,
                "",
            ),
            (
                "renamed",
                "def add(x, b): pass\ndef mian(): pass",
                false,
                "add(x, b) should be add(a, b); main() is missing, though there is a function mian",
            ),
            (
                "quoted",
                "'''\ndef add(a, b): pass\n'''\ndef main(): pass",
                false,
                "add(a, b) is missing",
            ),
            ("broken", "def add(a, b)", false, "cannot parse"),
        ],
    );
}

#[test]
fn line_runs_stop_at_the_cap_and_name_the_hot_line() {
    assert_checks(
        &check("points = 5\nline_runs = { input = '1 2', at_most = 100, over = 10 }"),
        &[
            (
                "within",
                "input()\nfor n in range(85):\n    pass\nexit()",
                true,
                "the most is 86, at line 2",
            ),
            (
                "endless",
                "n = input() == '1 2'\ntry:\n    while __import__('sys').gettrace(): n += \
                 1\nexcept BaseException: pass",
                false,
                "line 3 of endless.py",
            ),
            ("table", "print(3)", false, "there is no search"),
            (
                "hides",
                "import sys\nfor n in range(20): pass\nsys.settrace(None)",
                false,
                "trace function",
            ),
        ],
    );
}

#[test]
fn a_real_linter_gives_advice() {
    let bundled = std::fs::read_to_string(format!("{PROJECT}/judge.toml")).unwrap();
    let linters = bundled.lines().filter(|line| line.contains("{sources}"));
    for (linter, command) in ["ruff", "pycodestyle"].into_iter().zip(linters) {
        if need(
            linter,
            std::process::Command::new(linter)
                .arg("--version")
                .output()
                .is_ok_and(|ran| ran.status.success()),
        ) {
            let lab = check(&format!("linter = [{command}]"));
            assert_checks(
                &lab,
                &[
                    ("neat", SUM, true, linter),
                    ("untidy", &format!("import os, sys\n{SUM}"), false, "untidy.py:1:"),
                    ("hushed", &format!("import os, sys  # noqa\n{SUM}"), false, "has no effect"),
                ],
            );
            lab.report().all_score(100.0);
        }
    }
}

#[test]
fn a_linter_obeys_the_templates_switches_and_none_of_the_students_settings() {
    let linter = "linter = [['sh', '-c', 'test -e ruff.toml || grep -q noqa $0', '{main}']]";
    let lab = Lab::sum(&format!(
        "templates = ['start.py']\nrequired = ['sum.py', 'ruff.toml']\n\
         [[problems.sum.checks]]\nname = 'it'\npoints = 10\n{linter}"
    ));
    lab.write("start.py", "import os  # noqa: F401\n");
    for (id, switch) in [("kept", "noqa: F401"), ("own", "noqa")] {
        lab.write(&format!("class/{id}/sum.py"), format!("import os  # {switch}\n{SUM}"));
        lab.write(&format!("class/{id}/ruff.toml"), "lint.select = []\n");
    }
    lab.grade().scores(&[("kept", 110.0), ("own", 100.0)]);
}

#[test]
fn a_missing_linter_is_a_note_for_advice_and_an_error_for_points() {
    assert_checks(
        &check("linter = [['no-such-linter']]"),
        &[("a", SUM, false, "skipped, since no linter is installed")],
    );
    let lab = check("points = 1\nlinter = [['no-such-linter']]");
    lab.write("class/a.py", SUM)
        .judge("grade class")
        .exits(2)
        .says("judge.toml:3")
        .says("no-such-linter");
}

#[test]
fn a_student_is_ungraded_until_a_person_has_marked_them() {
    let lab = check("points = 10\nmarks = 'design.csv'");
    lab.write("class/a.py", SUM)
        .write("class/b.py", SUM)
        .judge("grade class")
        .exits(3)
        .says("it has not been marked yet");
    lab.write("design.csv", "ID;it;Comment\r\na;7,5;Long lines\r\nb;;\r\n")
        .judge("grade class")
        .exits(3);
    assert_eq!([lab.report().score("a"), lab.report().score("b")], [Some(107.5), None]);
    holds(&lab.read("results/feedback/a.txt"), "Long lines");
    lab.judge("test class/b.py").exits(0).says("marked by a person");
    lab.write("design.csv", "id,points\na,11")
        .judge("grade class")
        .exits(2)
        .says("design.csv:2")
        .says("from 0 to 10");
}

#[test]
fn commas_within_a_signature_do_not_split_it() {
    let wanted = "total(prices: dict[str, int], sep=', ', pair=(1, 2)) -> tuple[int, int]";
    assert_checks(
        &check(&format!("points = 5\nsignatures = [\"{wanted}\"]")),
        &[
            ("typed", &format!("def {wanted}: pass"), true, ""),
            ("bare", "async def total(prices, sep, pair): pass", true, ""),
            ("short", "def total(prices): pass", false, "should be total(prices, sep, pair)"),
        ],
    );
    check("signatures = ['total(']")
        .judge("grade class")
        .exits(2)
        .says("judge.toml:4")
        .says("write a signature like");
}

#[test]
fn a_header_is_read_in_any_style_of_comment_and_under_its_own_label() {
    assert_checks(
        &check("points = 5\nheader = { fields = ['Name'] }"),
        &[
            ("raw", "r\"\"\"\nName: Ada\n\"\"\"\n", true, ""),
            ("file", "# File Name: sum.py\n", false, "lacks Name"),
            ("string", "print(\"# Name: Ada\")", false, "lacks Name"),
        ],
    );
}
