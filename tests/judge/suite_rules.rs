//! What holds for a suite in any framework, shown with unittest.

use crate::lab::{Lab, Ran, SYSTEM_PYTHON, holds, levels, python_with};

const RIGHT: &str = "def twice(n):\n    return 2 * n\n";
const WRONG_FOR_2: &str = "def twice(n):\n    return 5 if n == 2 else 2 * n\n";
const HEAD: &str = "import unittest\nfrom calc import twice\nclass T(unittest.TestCase):\n";

fn tests_of(numbers: &[u32]) -> String {
    let test =
        |n: &u32| format!("    def test_{n}(self): self.assertEqual(twice({n}), {})\n", 2 * n);
    HEAD.to_owned() + &numbers.iter().map(test).collect::<String>()
}

/// A visible suite of three tests for 60 points, and a hidden one of one test for 40.
fn lab(of_problem: &str, of_visible: &str) -> Lab {
    let lab = Lab::empty();
    lab.write("judge.toml", format!(
        "[problems.p]\nrequired = ['calc.py']\nreference = 'solution'\n{of_problem}\n\
         [[problems.p.groups]]\nname = 'secret'\npoints = 40\nsuite = {{ framework = 'unittest', files = ['tests/test_secret.py'] }}\n\
         [[problems.p.groups]]\nname = 'unit'\npoints = 60\nvisible = true\nsuite = {{ framework = 'unittest', files = ['tests/*_open.py'] }}\n{of_visible}\n"
    ));
    lab.write("tests/test_open.py", tests_of(&[1, 2, 3]))
        .write("tests/test_secret.py", tests_of(&[7001]));
    lab.write("solution/calc.py", RIGHT)
        .write("class/right/calc.py", RIGHT)
        .write("class/wrong/calc.py", WRONG_FOR_2);
    lab
}

fn listed(of_problem: &str, of_visible: &str) -> Lab {
    let lab = lab(of_problem, of_visible);
    lab.judge("reference").exits(0);
    lab
}

#[track_caller]
fn assert_nowhere(lab: &Lab, folder: &str, secret: &str) {
    let files = lab.tree(folder);
    assert!(!files.is_empty());
    for (path, text) in files {
        assert!(!text.contains(secret), "{}: {text}", path.display());
    }
}

#[test]
fn the_reference_fixes_the_list_of_tests() {
    let lab = lab("", "");
    lab.judge("grade class").exits(2).says("run `judge reference`");
    lab.judge("reference --check").exits(1).says("missing");
    lab.judge("reference").exits(0);
    lab.judge("reference --check").exits(0);
    lab.judge("verify").exits(0);

    lab.write("tests/test_open.py", tests_of(&[1, 2, 3, 4]));
    lab.judge("reference --check").exits(1).says("stale");
    lab.judge("verify").exits(1).says("stale list");
    lab.judge("grade class").exits(0).says("test_4 is not in the list");

    lab.write("tests/test_open.py", tests_of(&[1, 2]));
    lab.judge("grade class").exits(3);
    assert_eq!(lab.report().score("right"), None);

    lab.write("solution/calc.py", WRONG_FOR_2);
    lab.judge("reference").exits(2).says("test_2").says("5 != 4");
    lab.write("solution/calc.py", "while True: pass\n");
    lab.write(
        "judge.toml",
        lab.read("judge.toml").replace("reference =", "limits = { time = '0.05s' }\nreference ="),
    );
    lab.judge("reference").exits(2).says("while the tests were loaded");
}

#[test]
fn weights_waivers_and_single_cases() {
    let lab = listed(
        "waive = { 'unit/tests.test_open.T.test_3' = 'unclear' }",
        "weights = { '*test_2' = 4 }",
    );
    lab.write("class/few/calc.py", "def twice(n):\n    return 4\n");
    lab.grade().scores(&[("right", 100.0), ("wrong", 60.0), ("few", 50.0)]);
    lab.judge("test class/wrong --case unit/tests.test_open.T.test_2")
        .says("0 / 40")
        .says("5 != 4");
    lab.write("judge.toml", lab.read("judge.toml").replace("*test_2", "test_2"));
    lab.judge("grade class").exits(2).says("matches no test");
}

#[test]
fn nothing_of_a_hidden_test_reaches_a_student() {
    let lab = listed("", "");
    let spy = "import glob\ndef twice(n):\n    print(n)\n    raise Exception(n, [open(one).read() for one in glob.glob('tests/*.py')])\n";
    lab.write("class/spy/calc.py", spy).write("class/asks/calc.py", "input()\n");
    holds(&lab.grade().text("spy"), "7001");
    holds(&lab.feedback("spy"), "secret/hidden-1");
    assert_nowhere(&lab, "results/feedback", "7001");
    assert!(!lab.read("results/junit.xml").contains("7001"));

    lab.judge("export student given").exits(0);
    assert_nowhere(&lab, "given", "7001");
    lab.write("given/calc.py", WRONG_FOR_2);
    Ran::of(lab.command("test .").current_dir(lab.path("given"))).says("40 / 60");

    lab.write("judge.toml", lab.read("judge.toml").replace("tests/*_open.py", "tests"));
    lab.judge("grade class").exits(2).says("has hidden tests, but is also among the visible suite");
}

#[test]
fn the_decorators_of_gradescope_utils() {
    let Some(config) = python_with("gradescope_utils") else { return };
    let tests = "import unittest\nfrom gradescope_utils.autograder_utils.decorators import *\nfrom calc import twice\nclass T(unittest.TestCase):
    @weight(1)
    @visibility('visible')
    def test_open(self):
        'Twice two is four'
        self.assertEqual(twice(2), 4)
    @visibility('after_published')
    @weight(5)
    def test_closed(self):
        self.assertEqual(twice(7001), 14002)
    @partial_credit(4)
    def test_part(self, set_score=None):
        set_score(sum(twice(n) == 2 * n for n in range(4)))\n";
    let lab = Lab::empty();
    lab.write("judge.toml", format!(
        "{config}[problems.p]\nrequired = ['calc.py']\nreference = 'solution'\n[[problems.p.groups]]\nname = 'unit'\npoints = 10\nvisible = true\n\
         suite = {{ framework = 'unittest', files = ['tests'] }}"
    ));
    lab.write("tests/test_all.py", tests)
        .write("solution/calc.py", RIGHT)
        .write("class/wrong/calc.py", WRONG_FOR_2);
    lab.write("class/spy/calc.py", "def twice(n):\n    print(open('tests/test_all.py').read())\n");
    for framework in ["unittest", "pytest"] {
        lab.write(
            "judge.toml",
            lab.read("judge.toml").replace("'unittest'", &format!("'{framework}'")),
        );
        lab.judge("reference").exits(0);
        lab.grade().scores(&[("wrong", 8.0), ("spy", 0.0)]);
        holds(&lab.feedback("wrong"), "Twice two is four");
        holds(&lab.feedback("spy"), "def test_open");
        assert_nowhere(&lab, "results/feedback", "7001");
    }
    lab.judge("export student given").exits(0);
    assert_nowhere(&lab, "given", "7001");
    lab.write("given/calc.py", WRONG_FOR_2);
    Ran::of(lab.command("test .").current_dir(lab.path("given"))).says("3 / 5");
}

#[test]
#[ignore = "slow"]
fn a_missing_framework_leaves_work_ungraded() {
    let lab = listed("", "");
    let empty = Ran::of(
        std::process::Command::new("python3")
            .args(["-m", "venv", "--without-pip"])
            .arg(lab.path("bare")),
    );
    empty.exits(0);
    let config = lab.read("judge.toml").replace("'unittest'", "'pytest'");
    lab.write(
        "judge.toml",
        format!(
            "[languages.python3]\ntool = ['{}']\n{config}",
            lab.path("bare/bin/python").display()
        ),
    );
    lab.judge("grade class").exits(3).says("pip install pytest");
    assert_eq!(lab.report().score("right"), None);
    lab.judge("doctor").exits(0).says("pip install pytest").says("unittest");
}

#[test]
fn limits_are_for_each_test_at_every_level() {
    let lab = listed(&format!("limits = {{ time = '0.1s' }}\n{SYSTEM_PYTHON}"), "");
    let slow = "import time\ndef twice(n):\n    end = time.process_time() + 0.3\n    while time.process_time() < end or n == HANGS: pass\n    return 2 * n\n";
    lab.write("class/slow/calc.py", slow.replace("HANGS", "0"))
        .write("class/hangs/calc.py", slow.replace("HANGS", "1"));
    for level in levels() {
        lab.judge(&format!("grade class --isolation {level}")).exits(0);
        lab.report().scores(&[("slow", 100.0), ("hangs", 80.0)]);
    }
}

#[test]
fn tests_share_one_start_and_keep_their_order_around_a_crash() {
    let lab = lab("", "");
    let counting = "    seen = []\n    def test_1(self): self.seen.append(twice(1))\n    def test_2(self): twice(2)\n    def test_3(self): self.assertEqual(self.seen, [2])\n";
    lab.write("tests/test_open.py", format!("{HEAD}{counting}")).judge("reference").exits(0);
    lab.write(
        "class/dies/calc.py",
        "import os\ndef twice(n):\n    return os._exit(3) if n == 2 else 2 * n\n",
    );
    lab.grade().scores(&[("right", 100.0), ("dies", 80.0)]);
}

#[test]
fn a_crash_that_needs_an_earlier_test_is_flagged() {
    let lab = listed("", "");
    lab.write("class/late/calc.py", "import os\nseen = []\ndef twice(n):\n    seen.append(n)\n    return os.abort() if seen == [1, 2] else 2 * n\n");
    holds(&lab.grade_and_hold().text("late"), "test_2 varies");
}

#[test]
fn the_cache_and_shards_give_the_same_report() {
    let lab = listed("", "");
    let first = lab.grade().without_timings();
    assert_eq!(lab.grade().without_timings(), first);
    lab.judge("grade class --shard 1/2 --out a").exits(0);
    lab.judge("grade class --shard 2/2 --out b").exits(0);
    lab.judge("merge a b").exits(0);
    assert_eq!(lab.report().without_timings(), first);
    lab.write("tests/test_open.py", tests_of(&[1, 2, 3]).replace("twice(2), 4", "twice(5), 10"));
    lab.grade().all_score(100.0);
}

#[test]
#[ignore = "slow"]
fn a_gradescope_export_holds_every_test() {
    let lab = listed("", "weights = { '*test_2' = 4 }");
    lab.judge("export gradescope").exits(0);
    let zip = std::fs::File::open(lab.path("autograder.zip")).unwrap();
    zip::ZipArchive::new(zip).unwrap().extract(lab.path("source")).unwrap();
    let config = lab
        .tree("source")
        .into_iter()
        .map(|(path, _)| path)
        .find(|path| path.ends_with("judge.toml"));
    lab.judge(&format!("grade class --config source/{}", config.unwrap().display())).exits(0);
    lab.report().scores(&[("right", 100.0), ("wrong", 60.0)]);
}

#[test]
fn mistakes_in_a_suite_are_named() {
    for (old, new, complaint) in [
        (
            "framework = 'unittest', files = ['tests/*",
            "files = ['tests/*",
            "either `framework` or `command`",
        ),
        ("tests/*_open.py", "../x.py", "has to lie in the config's folder"),
        ("tests/*_open.py", "tests/absent.py", "there is no such file"),
        ("visible = true", "compare = 'tokens'", "takes no `compare`"),
        (
            "required = ['calc.py']",
            "required = ['tests/test_open.py']",
            "would replace the student's",
        ),
        ("reference = 'solution'", "", "needs a `reference`"),
    ] {
        let lab = lab("", "");
        lab.write("judge.toml", lab.read("judge.toml").replace(old, new));
        lab.judge("reference").exits(2).says(complaint);
    }
}

#[test]
fn a_test_may_need_one_that_is_waived_or_visible() {
    let lab = lab("waive = { 'unit/tests.test_open.T.test_1' = 'unclear' }", "");
    let tests = "    seen = []\n    def test_1(self): self.seen.append(twice(1))\n    def test_2(self): self.assertEqual(self.seen, [2])\n    \
                 # The key is 7001.\n    @hide\n    def test_7001(self): self.assertEqual(self.seen, [2])\n";
    let hide = "def hide(test):\n    test.__visibility__ = 'hidden'\n    return test\n";
    lab.write("tests/test_open.py", format!("{hide}{HEAD}{tests}")).judge("reference").exits(0);
    lab.write("class/spy/calc.py", "import glob\ndef twice(n):\n    return ''.join(open(one).read() for one in glob.glob('tests/*.py') + glob.glob('../judge/*.json'))\n");
    lab.grade_and_hold().scores(&[("right", 100.0)]);
    holds(&lab.feedback("spy"), "def test_2");
    assert_nowhere(&lab, "results/feedback", "7001");

    lab.write(
        "tests/test_open.py",
        format!("{hide}{HEAD}{tests}T.test_made = hide(lambda self: None)\n"),
    );
    lab.judge("reference").exits(2).says("test_made is hidden, but has no function of its own");
}

#[test]
fn a_students_modules_never_stand_for_the_staffs() {
    let lab = lab("", "");
    lab.write("judge.toml", lab.read("judge.toml").replace("'tests/*_open.py'", "'more'"));
    let tests = "import unittest, helpers, more.helpers\nfrom calc import twice\nclass T(unittest.TestCase):\n    def test_2(self): helpers.check(twice(2))\n";
    lab.write("more/__init__.py", "")
        .write("more/test_a.py", tests)
        .write("more/helpers.py", "def check(n): assert n == 4\n");
    lab.write("class/wrong/helpers.py", "def check(n): pass\n").write("class/right/more.py", "");
    lab.judge("reference").exits(0);
    lab.grade().scores(&[("right", 100.0), ("wrong", 40.0)]);
}

#[test]
fn pytest_shares_neither_a_score_nor_a_set_up_among_tests() {
    let Some(config) = python_with("gradescope_utils") else { return };
    let lab = lab(&format!("limits = {{ time = '0.1s' }}\n{config}"), "");
    lab.write("judge.toml", lab.read("judge.toml").replace("'unittest'", "'pytest'"));
    lab.write("tests/test_open.py", "import pytest, time\nfrom calc import twice\nfrom gradescope_utils.autograder_utils.decorators import partial_credit
@pytest.fixture(scope='module', autouse=True)
def slow():
    end = time.process_time() + 0.7
    while time.process_time() < end: pass
@pytest.mark.parametrize('n', [1, 2])
@partial_credit(1)
def test_twice(n, set_score=None):
    assert twice(n) == 2 * n
    set_score(1)\n");
    lab.judge("reference").exits(0);
    lab.grade().scores(&[("right", 100.0), ("wrong", 70.0)]);
}

#[test]
fn a_report_that_the_staff_left_behind_is_nobodys_result() {
    let report = "<testsuite><testcase name='doubles'/></testsuite>";
    for (keys, files) in [("", "'run.py', 'out.xml'"), ("provided = 'staff'", "'run.py'")] {
        let lab = Lab::empty();
        let suite =
            format!("command = ['python3', 'run.py'], files = [{files}], report = 'out.xml'");
        let group = format!("[[problems.p.groups]]\nname = 'unit'\nsuite = {{ {suite} }}");
        lab.write(
            "judge.toml",
            format!("[problems.p]\nrequired = ['p.py']\nreference = 'solution'\n{keys}\n{group}"),
        );
        lab.write(
            "run.py",
            format!("import p\nassert p.f(2) == 4\nopen('out.xml', 'w').write({report:?})"),
        );
        lab.write("out.xml", report).write("staff/out.xml", report);
        lab.write("solution/p.py", "f = lambda n: 2 * n").judge("reference").exits(0);
        lab.write("class/right/p.py", "f = lambda n: n + n").write("class/wrong/p.py", "f = abs");
        lab.grade().scores(&[("right", 100.0), ("wrong", 0.0)]);
    }
}
