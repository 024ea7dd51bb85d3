//! `--verbose` says what was chosen and why, and nothing of a hidden case.

use crate::lab::*;

/// The lines of one student, each without that student's id.
fn lines_of(ran: &Ran, id: &str) -> String {
    let own = ran.stderr.lines().filter_map(|line| line.strip_prefix(&format!("[{id} > ")));
    own.map(|line| format!("[{line}\n")).collect()
}

#[test]
fn each_choice_and_command_is_told_as_its_students() {
    let lab = Lab::sum("function = 'add'\ndrivers.python3 = 'driver.py'\nlimits.time = '3s'");
    lab.write(
        "driver.py",
        "import judge_harness as h\nn = input().split()\nh.answer(h.load()(*map(int, n)))",
    );
    lab.write("class/ada/sum.py", SUM).write("class/ada/old.py", "print(0)");
    lab.write("class/bo/work.py", "def add(a, b):\n    return abs(a) + b");
    lab.write("class/cy/sum.py", "print(input())");
    let ran = lab.judge("grade class --verbose --jobs 2").exits(0);
    let (ada, bo) = (lines_of(&ran, "ada"), lines_of(&ran, "bo"));
    holds(&ada, "[sum] file: rules out old.py as the main file");
    holds(
        &ada,
        "[sum] file: takes sum.py as the main file, since it fits this problem, and is no test or script, and its name matches",
    );
    holds(
        &ada,
        "./sum.py (limits: 15 s of CPU, 31 s on the clock, 256 MiB of memory, 8 MiB of output) exits with 0",
    );
    holds(&bo, "and its code names the problem's `function`");
    holds(&bo, "[sum] driver: the samples do better through the driver");
    holds(&bo, "[sum > secret > secret/3] result: wrong answer");
    holds(&bo, "[sum > secret] confirm: runs secret/3 again cold");
    holds(&lines_of(&ran, "cy"), "confirm: repeats the first failure");
    assert!(!ada.contains("work.py") && !ada.contains("driver") && !bo.contains("sum.py"));
    let is_owned = |line: &&str| {
        ["[ada", "[bo", "[cy", "[work that", "[judge] ", "warning"]
            .iter()
            .any(|it| line.starts_with(it))
    };
    assert_eq!(ran.stderr.lines().find(|line| !is_owned(line)), None);

    let told = lab.report().without_timings();
    let again = lab.judge("grade class --verbose").exits(0);
    holds(&lines_of(&again, "ada"), "[sum > secret > secret/1] cache: has the run");
    let quiet = lab.judge("grade class --no-cache").exits(0);
    assert!(!quiet.all().contains("[ada"), "{}", quiet.all());
    assert_eq!(lab.report().without_timings(), told);
}

#[test]
fn nothing_of_a_hidden_case_is_told_whatever_a_program_or_a_checker_does_with_it() {
    let lab = Lab::empty();
    lab.write("judge.toml", "[problems.echo]\nexpect = ['stdout', 'exit']\n[problems.checked]\nchecker = { program = 'check.py', protocol = 'testlib' }");
    lab.write("check.py", "import sys\nsys.exit(open(sys.argv[3]).read())");
    for problem in ["echo", "checked"] {
        lab.case(&format!("{problem}/secret/1"), "Quince\n", "Quince Medlar\n");
        lab.write(&format!("fixtures/{problem}/secret/1.args"), "Quince-argument");
        lab.write(
            &format!("class/ada/{problem}.py"),
            "import sys\nprint(input(), sys.argv)\nsys.exit(93)",
        );
        lab.write(&format!("class/bo/{problem}.py"), "raise ValueError(input())");
        lab.write(&format!("class/cy/{problem}.py"), "print(input())");
    }
    lab.write("fixtures/echo/secret/1.exit", "93");
    for command in ["grade class", "grade class", "test class/ada", "test class/cy"] {
        let said = lab.judge(&format!("{command} --verbose")).says("secret/1] result: ").stderr;
        for secret in ["Quince", "Medlar", "with 93"] {
            assert!(!said.contains(secret), "{said}");
        }
    }
}

#[test]
fn a_hidden_unit_test_is_not_named() {
    let lab = Lab::empty();
    lab.write("judge.toml", "[problems.p]\nrequired = ['p.py']\nreference = 'solution'\n[[problems.p.groups]]\nname = 'tests'\nsuite = { framework = 'unittest', files = ['test_p.py'] }");
    lab.write("test_p.py", "import p, unittest\nclass T(unittest.TestCase):\n  def test_quince(self): self.assertEqual(p.f(), 'medlar')\n  def test_other(self): pass");
    lab.write("solution/p.py", "f = lambda: 'medlar'").judge("reference").exits(0);
    lab.write("class/ada/p.py", "import os\nf = lambda: os._exit(0)");
    let ran = lab.judge("grade class --verbose").exits(0);
    holds(&lines_of(&ran, "ada"), "hidden tests] rounds: the start was cut short");
    holds(&lines_of(&ran, "ada"), "reference: tries what failed on");
    assert!(!ran.stderr.contains("quince") && !ran.stderr.contains("medlar"), "{}", ran.stderr);
}

#[test]
fn a_students_file_name_stays_text() {
    let lab = Lab::sum("");
    lab.write("class/ada/\x1b[2J\n::error::x.py", SUM);
    let said = lab.judge("grade class --verbose").exits(0).says("takes \\x1b[2J\\n::error").stderr;
    assert!(!said.contains('\x1b') && !said.contains("\n::"), "{said}");
}

#[test]
fn the_rule_that_is_quoted_is_the_one_that_decided() {
    let lab = Lab::sum("templates = ['template.py']");
    lab.write("template.py", "# your code").write("class/ada/sum.py", "# your code");
    lab.write("class/ada/SUM.py", SUM)
        .write("class/bo/sum.py", "")
        .write("class/bo/sum/sum.py", SUM);
    lab.write("class/cy/sum.sh", "").write("class/cy/sum_v2.py", SUM);
    let ran = lab.judge("grade class --verbose").exits(0);
    holds(&lines_of(&ran, "bo"), "sum.py as the main file, for failing the rule \"it lies in");
    holds(&lines_of(&ran, "cy"), "sum.sh as the main file, for failing the rule \"it fits this");
    holds(&ran.stderr, "[ada] file: sum.py is the untouched template of `sum`");
    assert_eq!(ran.stderr.matches("takes SUM.py").count(), 1, "{}", ran.stderr);
}

#[test]
fn a_suffix_is_taken_off_for_one_project_alone_and_costs_no_check_on_a_name() {
    let lab = Lab::sum(
        "required = ['lab.py', 'notes.txt']\n[[problems.sum.checks]]\nname = 'name'\npoints = 5\nfile_name = 'notes.txt'\n[problems.lab-1]",
    );
    lab.case("lab-1/sample/1", "", "own");
    lab.write("class/ada_101_1_lab.py", SUM).write("class/ada_101_2_notes-1.txt", "");
    lab.write("class/ada_101_3_lab-1.py", "print('own')");
    let ran = lab.judge("grade class --verbose").exits(0);
    holds(&lines_of(&ran, "101"), "[sum] file: reads notes-1.txt as notes.txt");
    let report = lab.report();
    report.scores(&[("101", 205.0)]);
}
