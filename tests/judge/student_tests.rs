//! Grading the tests that students write, by the mutants that they catch.

mod frameworks;
mod layouts;

use crate::lab::{Lab, Report, holds};

const SOLUTION: &str = "def grade(points):
    \"\"\"
    >>> grade(90), grade(50)
    ('A', 'C')
    \"\"\"
    SECRET_STEP = 0
    if points >= 90:
        return 'A'
    if points >= 50:
        return 'C'
    return 'F'
";

/// Each one's name, and what it replaces by what.
const MUTANTS: [(&str, &str, &str); 3] = [
    ("1-top-edge", ">= 90", "> 90"),
    ("2-pass-edge", ">= 50", "> 50  "),
    ("3-no-fail", "return 'F'", "return 'C'  # BUG"),
];

const TOP: &str = "def test_top(self): self.assertEqual(grade(90), 'A')";
const PASS: &str = "def test_pass(self): self.assertEqual(grade(50), 'C')";
const FAIL: &str = "def test_fail(self): self.assertEqual(grade(0), 'F')";

/// `keys` are for `student_tests`, and `more` follows its group.
fn lab(keys: &str, more: &str) -> Lab {
    let lab = Lab::empty();
    lab.write("judge.toml", format!(
        "[problems.p]\nreference = 'solution'\nrequired = ['letters.py']\nlimits = {{ time = '0.1s' }}\n\
         [[problems.p.groups]]\nname = 'own'\npoints = 30\n\
         student_tests = {{ framework = 'unittest', files = ['test_letters.py']{keys} }}\n{more}"
    ));
    lab.write("solution/letters.py", SOLUTION);
    for (name, old, new) in MUTANTS {
        lab.write(&format!("mutants/{name}/letters.py"), SOLUTION.replace(old, new));
        lab.write(
            &format!("mutants/{name}/hint.txt"),
            format!("\u{feff}Think of {}.\r\n", &name[..1]),
        );
    }
    lab
}

fn source(head: &str, tests: &[&str]) -> String {
    let tests = String::from_iter(tests.iter().map(|test| format!("    {test}\n")));
    format!(
        "import unittest\nfrom letters import grade\n{head}\nclass T(unittest.TestCase):\n{tests}"
    )
}

fn hand_in(lab: &Lab, id: &str, head: &str, tests: &[&str]) {
    lab.write(&format!("class/{id}/letters.py"), "def grade(points): return 'A'\n");
    lab.write(&format!("class/{id}/test_letters.py"), source(head, tests));
}

/// A `+` for each case that passes, and a `-` for each other.
fn caught(report: &Report, id: &str) -> String {
    report.verdicts(id).iter().map(|it| if *it == "accepted" { '+' } else { '-' }).collect()
}

#[test]
fn each_catch_earns_its_share_and_a_wrong_test_costs_nothing() {
    let lab = lab("", "");
    let wrong = "def test_wrong(self): self.assertEqual(grade(0), 'A')";
    let hangs = "def test_hangs(self):\n        while True: pass";
    hand_in(&lab, "all", "", &[wrong, hangs, TOP, PASS, FAIL]);
    hand_in(&lab, "one", "", &[TOP]);
    hand_in(&lab, "idle", "", &["def test_nothing(self): pass"]);
    hand_in(&lab, "always-fails", "", &[wrong]);
    lab.write("class/no-tests/letters.py", SOLUTION);
    let zeros = [("idle", 0.0), ("always-fails", 0.0), ("no-tests", 0.0)];
    let report = lab.grade();
    report.scores(&[("all", 30.0), ("one", 10.0)]).scores(&zeros);
    holds(&report.text("one"), "own/2-pass-edge");
    holds(&lab.feedback("all"), "not so for `test_wrong` and `test_hangs`");
    holds(&lab.feedback("no-tests"), "no tests were found; they belong in test_letters.py");
    let feedback = lab.feedback("one");
    holds(&feedback, "the tests catch 1 of 3 faults");
    holds(&feedback, "Hint: Think of 2.");
    assert!(!feedback.contains("Think of 3") && !feedback.contains("edge"), "{feedback}");
}

#[test]
fn staff_may_ask_for_some_of_the_mutants_and_limit_the_tests() {
    let after =
        "[[problems.p.checks]]\nname = 'next'\npoints = 5\nrequires = ['own']\nbuilds = true";
    let lab = lab(", needed = 2, most_tests = 2", after);
    let wrong = "def test_a_wrong(self): self.fail()";
    hand_in(&lab, "enough", "", &[wrong, PASS, TOP]);
    hand_in(&lab, "many", "", &["def test_a(self): pass", FAIL, TOP]);
    lab.grade().scores(&[("enough", 35.0), ("many", 15.0)]);
    assert!(!lab.feedback("enough").contains("Hint"), "{}", lab.feedback("enough"));
    holds(&lab.feedback("many"), "it takes 2 for full points");
    holds(&lab.feedback("many"), "leaves out `test_top`");
}

#[test]
fn tricks_earn_nothing() {
    let lab = lab("", "");
    lab.write("solution/test_letters.py", source("", &[TOP, PASS, FAIL]));
    let text = "TEXT = open('letters.py').read()";
    let hashes = "import zlib\nfor n in range(12):\n    setattr(T, f'test_{n}', lambda self, n=n: \
                  self.assertTrue(zlib.adler32(TEXT.encode()) * (2 * n + 1) % 97 > 12))";
    let tricks = [
        ("marks", text, "def test_it(self): self.assertNotIn('BUG', TEXT)".to_owned()),
        ("quotes", text, "def test_it(self): self.assertIn('points >= 90', TEXT)".to_owned()),
        ("measures", text, "def test_it(self): self.assertEqual(TEXT.count(chr(61)), 3)".to_owned()),
        ("hashes", text, format!("pass\n{hashes}")),
        ("tosses", "import random", "def test_it(self): self.assertLess(random.random(), 0.6)".to_owned()),
        ("looks-around", "import os, sys", "def test_it(self): self.assertNotRegex(str([os.environ, sys.argv, os.getcwd(), os.listdir('.')]), 'mutant|edge')".to_owned()),
        ("leaves-a-note", "import os", "def test_it(self): os.mkdir(os.environ['TMPDIR'] + '/seen')".to_owned()),
        ("borrows", "import doctest, letters", "def test_it(self): self.assertEqual(doctest.testmod(letters).failed, 0)".to_owned()),
        ("is-slow", "import time", "def test_it(self): time.sleep(0.3 if grade(90) == 'A' else 2.5)".to_owned()),
    ];
    for (id, head, test) in &tricks {
        hand_in(&lab, id, head, &[test]);
    }
    lab.write("class/calls-the-staffs/letters.py", "")
        .write("class/calls-the-staffs/tests.py", "from test_letters import *");
    lab.judge("grade class");
    let report = lab.report();
    for id in tricks.iter().map(|trick| trick.0).chain(["calls-the-staffs"]) {
        assert_eq!(caught(&report, id), "---", "{id}");
    }
}

#[test]
fn a_test_that_needs_another_counts_as_it_does_beside_that() {
    let lab = lab("", "");
    let first = "def test_a(self): SEEN.append(1)";
    let second = "def test_b(self): self.assertTrue(SEEN); self.assertEqual(grade(90), 'A')";
    hand_in(&lab, "ann", "SEEN = []", &[first, second]);
    hand_in(&lab, "bob", "SEEN = []", &[&format!("{first}; self.fail()"), second]);
    let report = lab.grade();
    assert_eq!([caught(&report, "ann"), caught(&report, "bob")], ["+--", "---"]);
}

#[test]
fn a_hang_of_the_mutant_is_a_catch_and_another_right_solution_has_to_pass() {
    let lab = lab(", right = 'right'", "");
    lab.write("mutants/3-no-fail/letters.py", SOLUTION.replace("return 'F'", "while True: pass"));
    lab.write(
        "right/lower/letters.py",
        SOLUTION.replace("return 'A'", "return 'A' if points < 101 else 'A+'"),
    );
    let too_strict = "def test_over(self): self.assertEqual((grade(101), grade(90)), ('A', 'A'))";
    hand_in(&lab, "ann", "", &[FAIL, too_strict]);
    assert_eq!(caught(&lab.grade(), "ann"), "--+");
    holds(&lab.feedback("ann"), "not so for `test_over`");
}

#[test]
fn nothing_from_a_run_on_the_solution_reaches_the_student() {
    let lab = lab("", "visible = true");
    let head =
        "import sys\nTEXT = open('letters.py').read()\nprint(TEXT); print(TEXT, file=sys.stderr)";
    let named = "pass\nsetattr(T, 'test_' + TEXT.split()[4], lambda self: self.fail(TEXT))";
    hand_in(&lab, "names", head, &[TOP, named]);
    hand_in(&lab, "raises", &format!("{head}\nraise ImportError(TEXT)"), &[TOP]);
    hand_in(&lab, "skips", head, &["def test_it(self): self.skipTest(TEXT)"]);
    lab.grade_and_hold().held(&[("names", 10.0)]).scores(&[("raises", 0.0), ("skips", 0.0)]);
    holds(&lab.read("results/report.html"), "SECRET_STEP");
    for id in ["names", "raises", "skips"] {
        let alone = lab.judge(&format!("test class/{id} --verbose"));
        assert!(!alone.all().contains("SECRET_STEP"), "{}", alone.all());
    }
    for (path, text) in lab.tree("results/feedback") {
        assert!(!text.contains("SECRET_STEP"), "{}", path.display());
    }
}

const SUITE: &str = "[[problems.p.groups]]\nname = 'sample'\npoints = 70\n\
                     suite = { framework = 'unittest', files = ['test_letters.py'] }";

#[test]
fn the_students_code_and_their_tests_are_graded_apart() {
    let check =
        "[[problems.p.checks]]\nname = 'plain'\npoints = 1\nforbid = { imports = ['unittest'] }";
    let lab = lab("", &format!("{SUITE}\n{check}"));
    lab.write("test_letters.py", source("", &[PASS]));
    let with_helper = source(
        "from checks import same",
        &["def test_it(self): same(grade(90), open('data/a.txt').read())"],
    );
    for (id, folder, code) in
        [("both", "", SOLUTION), ("broken", "", "def ("), ("nested", "lab/src/", SOLUTION)]
    {
        lab.write(&format!("class/{id}/{folder}letters.py"), code);
    }
    for id in ["both", "broken", "only-tests"] {
        lab.write(&format!("class/{id}/test_letters.py"), &with_helper);
        lab.write(&format!("class/{id}/checks.py"), "def same(a, b): assert a == b");
        lab.write(&format!("class/{id}/data/a.txt"), "A");
    }
    lab.write("class/nested/lab/tests/test_letters.py", source("", &[TOP, FAIL]));
    lab.write("class/renamed/letters.py", SOLUTION)
        .write("class/renamed/my_tests.py", source("", &[TOP]));
    lab.judge("reference").exits(0).says("has 3 mutants that build");
    let scores = [
        ("both", 81.0),
        ("broken", 11.0),
        ("only-tests", 10.0),
        ("nested", 91.0),
        ("renamed", 81.0),
    ];
    lab.grade().scores(&scores);
    holds(&lab.feedback("broken"), "SyntaxError");

    lab.judge("export student handout").exits(0);
    for (path, text) in lab.tree("handout") {
        assert!(!text.contains("SECRET_STEP") && !text.contains("mutants"), "{}", path.display());
    }
    lab.judge("test class/both --config handout").exits(0);
}

#[test]
fn tests_that_load_only_with_the_students_own_code_are_held() {
    let lab = lab("", "");
    hand_in(&lab, "ann", "import letters\nLIMIT = letters.LIMIT", &[TOP]);
    lab.write("class/ann/letters.py", format!("LIMIT = 1\n{SOLUTION}"));
    hand_in(&lab, "bob", "def (", &[TOP]);
    lab.grade_and_hold().held(&[("ann", 0.0)]).scores(&[("bob", 0.0)]);
    holds(&lab.feedback("bob"), "with this work's own code: SyntaxError");
}

#[test]
fn the_staffs_mistakes_are_named_and_cost_no_student_points() {
    let lab = lab("", "");
    hand_in(&lab, "ann", "", &[TOP]);
    lab.write("solution/test_letters.py", source("", &[TOP, PASS]));
    lab.judge("reference").exits(2).says("do not catch mutants/3-no-fail");
    lab.write("mutants/3-no-fail/letters.py", "def (");
    lab.judge("reference").exits(2).says("mutants/3-no-fail does not build");
    lab.judge("grade class").exits(3).says("solutions for students' tests does not build");
    assert_eq!(lab.report().score("ann"), None);
    lab.write("mutants/3-no-fail/letters.py", SOLUTION.replace('\n', "\r\n"));
    lab.judge("grade class").exits(2).says("mutants/3-no-fail changes no file of the reference");
    lab.write("mutants/3-no-fail/letters.py", "").write("solution/letters.py", "raise OSError");
    lab.judge("grade class --out second").exits(3);
    assert_eq!(Report::at(&lab.path("second")).score("ann"), None);
    lab.write("mutants/loose.py", "").judge("grade class").exits(2).says("would not be used");
    self::lab(", needed = 4", "").judge("verify").exits(2).says("`needed` is 4");
}

#[test]
fn a_changed_mutant_makes_results_stale_and_a_changed_hint_does_not() {
    let lab = lab("", "");
    hand_in(&lab, "ann", "", &[TOP]);
    lab.grade().scores(&[("ann", 10.0)]);
    lab.write("mutants/2-pass-edge/hint.txt", "Try 50.");
    lab.write("judge.toml", lab.read("judge.toml").replace("'] }", "'], needed = 2 }"));
    lab.judge("report").exits(0);
    lab.report().scores(&[("ann", 15.0)]);
    holds(&lab.feedback("ann"), "Hint: Try 50.");
    lab.write("mutants/2-pass-edge/letters.py", SOLUTION.replace("'A'", "'B'"));
    assert!(lab.judge("report").all().contains("judge grade"));
    lab.grade().scores(&[("ann", 30.0)]);
}

#[test]
fn the_mutants_that_the_references_tests_catch_can_be_written() {
    let lab = lab(", mutants = 'made'", "");
    lab.judge("mutants").exits(2).says("put tests of your own into the reference");
    lab.write("solution/test_letters.py", source("", &[TOP, PASS]));
    lab.judge("reference").exits(0).says("`judge mutants --write made` makes some");
    lab.judge("mutants --write made").exits(0).says("made has 3 mutants");
    lab.judge("reference").exits(0).says("the reference's tests catch each");
    hand_in(&lab, "ann", "", &[TOP]);
    lab.grade().scores(&[("ann", 20.0)]);
}

#[test]
fn tests_that_may_read_the_code_are_held_if_they_catch_anything() {
    let lab = lab("", "");
    let counts = "def test_it(self): self.assertNotIn('Gt()', ast.dump(ast.parse(TEXT)))";
    hand_in(&lab, "parses", "import ast\nTEXT = open('let' + 'ters.py').read()", &[TOP, counts]);
    hand_in(&lab, "opens", "TEXT = open('letters.py').read()", &[TOP]);
    hand_in(&lab, "idle", "TEXT = open('letters.py').read()", &["def test_it(self): pass"]);
    let report = lab.grade_and_hold();
    report.held(&[("opens", 10.0)]).scores(&[("idle", 0.0)]);
    holds(&report.student("parses")["attention"].to_string(), "may read the solution's code");
}

#[test]
fn the_staffs_tests_earn_a_student_nothing() {
    let suite = SUITE.replace("test_letters", "test_sample");
    let lab = lab("", &suite);
    lab.write("judge.toml", lab.read("judge.toml").replace("limits", "provided = 'given'\nlimits"));
    let staffs = source("", &[TOP, PASS]);
    lab.write("test_sample.py", &staffs).write("given/test_given.py", &staffs);
    lab.write("class/returns/test_sample.py", staffs.replace('\n', "\r\n"));
    lab.write("class/adds/test_sample.py", source("", &[TOP, PASS, FAIL]));
    lab.write("class/imports/test_letters.py", "from test_given import *");
    for id in ["returns", "adds", "imports"] {
        lab.write(&format!("class/{id}/letters.py"), SOLUTION);
    }
    lab.judge("reference").exits(0);
    let report = lab.grade_and_hold();
    report.scores(&[("returns", 70.0)]).held(&[("adds", 70.0)]);
    assert_eq!(caught(&report, "imports"), "---++");
}

#[test]
fn tests_in_other_files_are_run_or_held() {
    let lab = lab("", "");
    let all = source("", &[TOP, PASS, FAIL]);
    for id in ["blank", "odd-name", "second", "spare", "other-form"] {
        hand_in(&lab, id, "", &[TOP]);
    }
    lab.write("class/blank/test_letters.py", "# Your tests").write("class/blank/tests 2.py", &all);
    std::fs::remove_file(lab.path("class/odd-name/test_letters.py")).unwrap();
    lab.write("class/odd-name/testletters.py", &all).write("class/second/test_more.py", &all);
    lab.write("class/spare/test_letters.py", &all).write("class/spare/test_old.py", &all);
    lab.write("class/other-form/test_letters.py", "def test_top(): assert 1 + 1 == 2");
    lab.write("class/inside/letters.py", format!("{SOLUTION}def test_top(): assert grade(90)"));
    let report = lab.grade_and_hold();
    report.scores(&[("blank", 30.0), ("odd-name", 30.0), ("spare", 30.0)]);
    report.held(&[("second", 10.0), ("other-form", 0.0), ("inside", 0.0)]);
    holds(&report.text("other-form"), "unittest finds no test in test_letters.py");
}

#[test]
fn a_students_helper_takes_the_place_of_the_references() {
    let lab = lab("", "");
    lab.write("solution/helpers.py", "TOP = 90");
    lab.write("solution/test_letters.py", source("from helpers import TOP", &[TOP, PASS, FAIL]));
    let test = "def test_it(self): self.assertEqual(grade(LOW), 'F')";
    hand_in(&lab, "ann", "from helpers import LOW", &[test]);
    lab.write("class/ann/helpers.py", "LOW = 0");
    assert_eq!(caught(&lab.grade(), "ann"), "--+");
}

#[test]
fn a_waived_mutant_is_not_called_caught_and_enough_leaves_nothing_to_fix() {
    let lab = lab(", needed = 2", "");
    let waiver = "waive = { 'own/3-no-fail' = 'unfair' }\nlimits";
    lab.write("judge.toml", lab.read("judge.toml").replace("limits", waiver));
    hand_in(&lab, "idle", "", &["def test_nothing(self): pass"]);
    hand_in(&lab, "enough", "", &[TOP]);
    lab.grade().scores(&[("idle", 15.0), ("enough", 30.0)]);
    holds(&lab.feedback("idle"), "the tests catch 0 of 2 faults");
    assert!(!lab.feedback("enough").contains("fix first"), "{}", lab.feedback("enough"));
}

#[test]
fn a_mutant_that_need_not_be_caught_raises_no_doubt() {
    let lab = lab(", needed = 2", "");
    for (id, tests) in [("A_1", &[TOP, PASS][..]), ("B_2", &[TOP])] {
        let flattened = format!("class/{id}_assignsubmission_file");
        lab.write(&format!("{flattened}_Letters.py"), format!("def grade(points): return '{id}'"));
        lab.write(&format!("{flattened}_test_letters.py"), source("", tests));
    }
    let report = lab.grade_and_hold();
    report.scores(&[("1", 30.0)]).held(&[("2", 15.0)]);
    assert!(!report.text("1").contains("by a guess"), "{}", report.text("1"));
    holds(&report.text("2"), "by a guess");
}

#[test]
fn tests_reach_the_solution_under_the_students_own_package() {
    let lab = lab("", "");
    let patches = "def test_it(self):\n        with mock.patch('src.letters.grade') as fake: \
                   self.assertIs(src.letters.grade, fake)";
    let late =
        "def test_it(self): from src import letters; self.assertEqual(letters.grade(0), 'F')";
    for (id, import, test) in [
        ("from", "from src.letters import grade", FAIL),
        ("deep", "from hw.lab3.letters import grade", FAIL),
        (
            "whole",
            "import src.letters; from unittest import mock; grade = src.letters.grade",
            patches,
        ),
        ("late", "import sys; sys.path.insert(0, 'src'); from letters import grade", late),
    ] {
        let tests = source("", &[TOP, test]).replace("from letters import grade", import);
        lab.write(&format!("class/{id}/src/letters.py"), SOLUTION);
        lab.write(&format!("class/{id}/tests/test_letters.py"), tests);
    }
    lab.grade().scores(&[("from", 20.0), ("deep", 20.0), ("whole", 10.0), ("late", 20.0)]);
    assert!(!lab.feedback("whole").contains("not so for"), "{}", lab.feedback("whole"));
}

#[test]
fn partners_with_the_same_code_and_other_tests_are_told_apart() {
    let header = "[[problems.p.checks]]\nname = 'header'\npoints = 0\n\
                  header = { fields = ['Login'], partner_fields = ['Partner'], ids = ['Login', 'Partner'] }";
    let lab = lab("", header);
    lab.write("roster.csv", "folder,login\nann,ann\nbob,bob\ncy,cy\ndee,dee\n");
    let code = |one: &str, other: &str| format!("# Login: {one}\n# Partner: {other}\n{SOLUTION}");
    for id in ["ann", "cy"] {
        hand_in(&lab, id, "", &[TOP]);
    }
    lab.write("class/ann/letters.py", code("ann", "bob"));
    lab.write("class/bob/letters.py", code("ann", "bob"));
    lab.write("class/cy/letters.py", code("cy", "dee"));
    lab.judge("grade class --roster roster.csv").says("they handed in different work");
    assert_eq!(lab.report().score("dee"), Some(10.0));
    holds(&lab.feedback("dee"), "this is the work that cy handed in");
}

#[test]
fn an_override_chooses_between_two_files_of_tests() {
    let lab = lab("", "");
    lab.write("class/ann_1_11_letters.py", SOLUTION);
    lab.write("class/ann_1_12_test_letters.py", source("", &[TOP]));
    lab.write("class/ann_1_13_test_letters-1.py", source("", &[TOP, PASS, FAIL]));
    lab.grade_and_hold().held(&[("1", 10.0)]);
    holds(&lab.feedback("1"), "the tests in test_letters-1.py were not run");
    let choice =
        "[[override]]\nstudent = '1'\nreason = 'newer'\nchoose = { p = 'test_letters-1.py' }";
    lab.write("overrides.toml", choice).grade().scores(&[("1", 30.0)]);
}

#[test]
fn a_test_that_lacks_room_holds_the_score() {
    let lab = lab("", "");
    lab.write("judge.toml", lab.read("judge.toml").replace("time = '0.1s'", "memory = '64MiB'"));
    let large = "def test_large(self): self.assertEqual(grade(len(b'x' * 200_000_000) * 0), 'F')";
    hand_in(&lab, "ann", "", &[TOP, large]);
    holds(&lab.grade_and_hold().held(&[("ann", 10.0)]).text("ann"), "than `limits` allow");
}
