//! A package as a problem in `judge.toml`, and the keys that override it.

use crate::contests::{DOUBLE, NEGATE, add_package, contest};
use crate::lab::*;
use crate::packages::{GRADE, package, scores};

/// The ordinary problem `sum`, then the package `double` with these keys.
fn mixed(keys: &str) -> Lab {
    let lab = Lab::sum(&format!("[problems.double]\npackage = 'cup/twice'\n{keys}"));
    add_package(&lab, "cup/twice", DOUBLE, "42\n");
    lab.write("class/ada/sum.py", SUM).write("class/ada/double.py", DOUBLE);
    lab.write("class/bo/sum.py", SUM).write("class/bo/double.py", NEGATE);
    lab
}

#[test]
fn a_package_stands_beside_ordinary_problems() {
    let lab = mixed("points = 30");
    lab.grade().scores(&[("ada", 130.0), ("bo", 100.0)]);
    lab.write("ref.py", SUM)
        .write("cup/twice/submissions/partial/p.py", "# @EXPECTED_SCORE@: 100\nprint(42)");
    let config = lab.read("judge.toml").replacen('\n', "\nreference = 'ref.py'\n", 1);
    lab.write("judge.toml", config).judge("reference").exits(0).says("4 files up to date");
    lab.judge("reference --problem double").exits(2).says("its own goldens");
    lab.judge("verify").exits(0).says("p.py: accepted; it scores 30 / 30");
    lab.judge("export student").exits(2).says("the package `double` cannot be exported");
    lab.judge("export student --problem sum").exits(0);
    assert!(lab.tree("student").iter().all(|(path, _)| !path.to_string_lossy().contains("double")));
}

#[test]
fn only_the_package_gives_all_languages_the_same_time() {
    let slow = |rest: &str| format!("import time\nwhile time.process_time() < 0.6: pass\n{rest}");
    let lab = mixed("limits = { time = '300ms' }");
    let config = lab.read("judge.toml") + "\n[limits]\ntime = '300ms'\n";
    lab.write("judge.toml", &config).write("late/sum.py", slow(SUM));
    lab.write("late/double.py", slow(DOUBLE));
    lab.judge("test late --case sample/1").exits(0);
    lab.judge("test late --problem double").exits(1).says("time limit");
    lab.write("judge.toml", config + "[languages.python3]\ntime_factor = 9");
    lab.judge("test late --problem double").exits(0);
}

#[test]
fn checks_add_to_the_score_of_a_package() {
    let checks = "[[problems.double.checks]]\nname = 'style'\npoints = 10\nmarks = 'style.csv'\n\
                  [[problems.double.checks]]\nname = 'plain'\npoints = 20\nrequires = ['secret']\n\
                  languages = ['python3']\nforbid = { calls = ['abs'] }";
    let lab = mixed(checks);
    lab.write("class/cy/double.py", "print(abs(2 * int(input())))");
    lab.write("class/di/double.sh", "echo 42");
    lab.write("style.csv", "student,points\nada,10\nbo,5\ncy,0\ndi,0\n");
    lab.grade().scores(&[("ada", 230.0), ("bo", 105.0), ("cy", 100.0), ("di", 118.18)]);
    lab.write("judge.toml", lab.read("judge.toml").replace("points = 20", "points = 40"));
    lab.judge("report").exits(0);
    lab.report().scores(&[("ada", 250.0), ("bo", 105.0)]);
}

#[test]
fn keys_override_what_the_package_says() {
    let checker = "checker = { program = 'yes.py', protocol = 'kattis' }";
    let changes = [
        ("", "print('42.01')", 1),
        ("tolerance = 0.1", "print('42.01')", 0),
        ("compare = 'contains'", "print('it is 42')", 0),
        (checker, "print(0)", 0),
        ("waive = { 'secret/1' = 'It is unclear.' }", "print(0)", 0),
        ("input_file = 'n.txt'", "print(2 * int(open('n.txt').read()))", 0),
        ("languages = ['c']", DOUBLE, 3),
    ];
    for (key, program, code) in changes {
        let lab = mixed(key);
        lab.write("yes.py", "exit(42)").write("double.py", program);
        lab.judge("test double.py").exits(code);
    }
}

#[test]
fn a_key_that_cannot_work_beside_a_package_is_named() {
    let keys = [
        "reference = 'a.py'",
        "run = ['./a']",
        "expect = ['exit']",
        "groups = [{ name = 'a' }]",
        "function = 'f'",
        "solutions = 'a'",
        "forgive = { case = true }",
    ];
    for key in keys {
        let name = key.split(' ').next().unwrap();
        mixed(key).judge("verify").exits(2).says(&format!("`{name}` cannot stand beside"));
    }
    let lab = mixed("checks = [{ name = 'leaks', memcheck = {} }]");
    lab.write("cup/twice/problem.yaml", "validation: custom interactive")
        .write("cup/twice/output_validators/v.py", "");
    lab.judge("verify").exits(2).says("`memcheck` cannot stand beside");
    for (path, said) in [("gone", "no such folder"), ("cup", "no problem.yaml")] {
        lab.write("judge.toml", format!("[problems.a]\npackage = '{path}'"));
        lab.judge("verify").exits(2).says(said);
    }
    Lab::sum("points = 5").judge("verify").exits(2).says("only a `package` has `points`");
}

#[test]
fn a_config_in_a_package_gives_it_a_language() {
    let lab = package("", &["secret/1"]);
    lab.write("echo/submissions/accepted/b.same", "").write("class/other.same", "");
    lab.judge("verify --config echo").says("b.same: skipped");
    lab.write("echo/judge.toml", "[languages.same]\nextensions = ['same']\nrun = ['cat']");
    lab.judge("verify --config echo").exits(0).says("b.same: accepted");
    assert_eq!(scores(&lab), [100.0, 100.0, 0.0]);
}

#[test]
fn secret_data_cannot_be_read_even_under_an_exposed_folder() {
    if !need("isolation", best_level() != "none") {
        return;
    }
    let (lab, shelf) = (Lab::empty(), Lab::empty());
    add_package(&shelf, "twice", DOUBLE, "42\n");
    shelf.write("public", "42\n");
    let shelf_path = shelf.0.path().display();
    let config = format!(
        "[problems.double]\npackage = '{shelf_path}/twice'\n[languages.shell]\nexpose = ['{shelf_path}']"
    );
    lab.write("judge.toml", config).write("class/ada.sh", format!("cat {shelf_path}/public"));
    lab.write("class/bo.sh", format!("cat {shelf_path}/twice/data/secret/1.ans"));
    lab.grade().scores(&[("ada", 100.0), ("bo", 0.0)]);
}

#[test]
fn an_autograder_grades_a_contest_as_it_is_graded_here() {
    let lab = contest();
    lab.write("cup/problems.yaml", "- {id: double, label: A}\n- {id: negate, label: B}");
    lab.write("static", [&b"\x7fELF"[..], &[0; 14], &[0x3e]].concat());
    lab.judge("export gradescope --config cup --binary static").exits(0).says("points to 200");
    let file = std::fs::File::open(lab.path("autograder.zip")).unwrap();
    zip::ZipArchive::new(file).unwrap().extract(lab.path("source")).unwrap();
    holds(&lab.read("source/setup.sh"), "pypy3");
    lab.write("cy/A.py", DOUBLE).write("cy/negate.py", DOUBLE);
    lab.judge("test cy --config source/assignment").exits(1).says("100 / 200");
}

#[test]
fn domjudge_gives_each_group_its_score_once_and_adds_them_up() {
    let lab = package("type: scoring", &["sample/1", "secret/a/1", "secret/a/2", "secret/b/1"]);
    lab.write("echo/data/testdata.yaml", "on_reject: continue")
        .write("echo/data/secret/a/testdata.yaml", "accept_score: 40")
        .write("echo/data/secret/b/testdata.yaml", "accept_score: 60");
    lab.judge(GRADE).says("package_scoring = \"domjudge\"");
    assert_eq!(scores(&lab), [141.0, 0.0, 0.0, 0.0, 0.0]);
    lab.write("echo/judge.toml", "package_scoring = 'domjudge'");
    assert_eq!(scores(&lab), [100.0, 100.0, 60.0, 60.0, 40.0]);
}

#[test]
fn scoring_keys_in_the_manifest_count() {
    let yaml = "type: scoring\ngrading: {accept_score: 25, on_reject: grade, colour: red}";
    let lab = package(yaml, &["secret/1", "secret/2"]);
    lab.write("echo/data/testdata.yaml", "grader_flags: always_accept");
    assert_eq!(scores(&lab), [50.0, 25.0, 25.0]);
    lab.judge(GRADE).says("`colour` is unknown");
    lab.write("echo/problem.yaml", yaml.replace("grade,", "first_error,"));
    assert_eq!(scores(&lab), [50.0, 0.0, 25.0]);
}

#[test]
fn python_gets_the_better_of_its_two_interpreters() {
    if !has("pypy3") {
        return;
    }
    let only_under = |name: &str| {
        format!("import sys\nassert sys.implementation.name == '{name}'\nprint(input())")
    };
    let lab = package("", &["secret/1"]);
    lab.write("class/cpython.py", only_under("cpython")).write("class/pypy.py", only_under("pypy"));
    assert_eq!(scores(&lab), [100.0, 100.0, 100.0, 0.0]);
    holds(&lab.feedback("all"), "run under PyPy");
    lab.write("echo/judge.toml", SYSTEM_PYTHON);
    assert_eq!(scores(&lab), [100.0, 100.0, 0.0, 0.0]);
    lab.write("echo/judge.toml", "[limits]\ntime = '200ms'\n[languages.pypy3]\ntool = ['no-pypy']");
    lab.write("class/pypy.py", "while True: pass").judge(GRADE).exits(0);
    holds(&lab.report().text("pypy"), "PyPy, which is not installed");
}
