//! Nothing of a hidden case reaches a student, whatever goes wrong on it.

use crate::lab::*;

const SECRET: &str = "SECRETWORD";

/// One hidden case, with a driver and Python 2 to fall back on, so that it is run in every way.
fn with_checker(checker: &str) -> Lab {
    let lab = Lab::empty();
    let config = "[problems.p]\nchecker = { program = 'check.py', protocol = 'testlib' }\n\
                  function = 'solve'\ndrivers.python3 = 'driver.py'";
    lab.write("judge.toml", config).write("check.py", checker).case("p/1", SECRET, SECRET);
    lab.write("driver.py", "import judge_harness as h\nx = input()\nh.answer(h.load()(x))");
    lab.write("class/plain/p.py", "print(input(), 'x')");
    lab.write("class/function/p.py", "def solve(s): return s + ' x'\nprint(solve(input()))");
    lab.write("class/crashes/p.py", "def solve(s): raise ValueError(s)\nsolve(input())");
    lab.write("class/older/p.py", "xrange = range\nprint(input(), 'x')");
    lab
}

#[test]
fn what_a_checker_says_of_a_hidden_case_is_for_staff_alone() {
    let golden = "import sys\nwant = open(sys.argv[3]).read()\n";
    let checkers = [
        format!("{golden}print(want, file=sys.stderr); sys.exit(3)"),
        format!("{golden}print('wrong answer', want, file=sys.stderr); sys.exit(1)"),
        format!("{golden}raise ValueError(want)"),
        format!("{golden}print('points', want, file=sys.stderr); sys.exit(7)"),
        format!("answers = ['{SECRET}' does not parse"),
    ];
    for checker in checkers {
        let lab = with_checker(&checker);
        lab.judge("grade class");
        holds(&lab.judge("show function").exits(0).stdout, SECRET);
        let mut for_students = lab.tree("results/feedback");
        for_students.push(("junit.xml".into(), lab.read("results/junit.xml")));
        for student in ["plain", "function", "crashes", "older"] {
            let mut test = lab.command(&format!("test class/{student} --out {student}"));
            let printed = Ran::of(test.env("GITHUB_ACTIONS", "true")).says("p: ").all();
            for_students.push((student.into(), printed));
            for_students.extend(lab.tree(student));
        }
        for (name, text) in for_students {
            assert!(!text.contains(SECRET), "{checker}\n{}:\n{text}", name.display());
        }
    }
}

/// The compiler keeps such text out of these files unless they ask for it by name.
#[test]
fn no_format_for_students_asks_for_what_is_for_staff() {
    let names = ["feedback", "junit.rs", "gradescope.rs", "html/student.rs", "html/feedback.html"];
    let files = names.map(|name| walkdir::WalkDir::new(format!("{PROJECT}/src/report/{name}")));
    for file in files.into_iter().flatten().map(|entry| entry.unwrap().into_path()) {
        let has_it =
            file.is_file() && std::fs::read_to_string(&file).unwrap().contains("for_staff");
        assert!(!has_it, "{}", file.display());
    }
}
