//! What `judge verify` expects of known solutions, and that it fails where it has not verified.

use std::fs;

use crate::lab::*;
use crate::packages::{CURRENT, GRADE, package};

const VERIFY: &str = "verify --config echo";
const ECHO: &str = "print(input())";

fn with_solutions(yaml: &str, solutions: &[(&str, &str)]) -> Lab {
    let lab = package(yaml, &["secret/1"]);
    for (name, source) in solutions {
        lab.write(&format!("echo/submissions/{name}"), source);
    }
    lab
}

#[test]
fn folders_may_have_their_usual_other_names() {
    let folders =
        ["runtime_error", "time_limit", "TLE", "wrong-answer", "compile_error", "partial"];
    let lab = with_solutions("", &[("correct/a.py", ECHO)]);
    for folder in folders {
        lab.write(&format!("echo/submissions/{folder}/a.py"), ECHO);
    }
    let ran = lab.judge(VERIFY).exits(1).says("correct/a.py: accepted");
    ran.says("runtime_error/a.py: no case gives runtime error")
        .says("time_limit/a.py: no case gives time limit")
        .says("TLE/a.py: no case gives time limit")
        .says("wrong-answer/a.py: no case gives wrong answer")
        .says("compile_error/a.py: it builds")
        .says("partial/a.py: unexpected score");
    let lab = with_solutions(CURRENT, &[("tle/a.py", "1 / 0")]);
    lab.write("echo/submissions/submissions.yaml", "tle/*: {required: [RTE]}");
    lab.judge(VERIFY).exits(0).says("tle/a.py: runtime error");
}

#[test]
fn tags_outrank_folders_and_a_flood_is_too_slow() {
    let solutions = [
        ("wrong_answer/a.py", "# @EXPECTED_RESULTS@: WRONG-ANSWER,RUN-ERROR\n1 / 0"),
        ("accepted/b.py", "# @EXPECTED_RESULTS@: COMPILER-ERROR\ndef ("),
        ("either/c.py", "# @EXPECTED_RESULTS@: CORRECT, COMPILER-ERROR\nprint(input())"),
        ("time_limit_exceeded/d.py", "while True: print('x' * 999)"),
    ];
    let ran = with_solutions("", &solutions).judge(VERIFY).exits(0).says("a.py: runtime error");
    ran.says("b.py: does not build, as expected").says("c.py: accepted").says("d.py: output limit");
}

#[test]
fn scores_are_shown_and_held_to_what_is_expected() {
    let lab = with_solutions("type: scoring\nvalidation: custom score", &[]);
    let validator = "import sys\nopen(sys.argv[3] + 'score.txt', 'w').write(\
                     '10' if input() != '0' else '1')\nexit(42)";
    lab.write("echo/output_validators/v.py", validator)
        .write("echo/data/testdata.yaml", "range: 0 10");
    let verify = |tag: &str| {
        lab.write("echo/submissions/accepted/poor.py", format!("# {tag}\nprint(0)")).judge(VERIFY)
    };
    verify("").exits(1).says("a.py: accepted; it scores 10 / 10").says("score of 1 out of 10");
    verify("@EXPECTED_SCORE@: 2").exits(1).says("1 out of 10, not 2");
    verify("@EXPECTED_SCORE@: 1").exits(0).says("poor.py: accepted; it scores 1 / 10");

    lab.write("echo/problem.yaml", "type: scoring\nvalidation: custom");
    fs::remove_file(lab.path("echo/.timelimit")).unwrap();
    let ran = lab.judge(VERIFY).exits(2).says("`validation: custom score`");
    assert!(!ran.all().contains(".timelimit"));
}

#[test]
fn what_is_not_verified_is_a_failure() {
    let flaws = [
        ("input_validators/v.py", "def (", "the inputs are not validated"),
        ("input_validators/v.unheard", "x", "the inputs are not validated"),
        ("data/secret/2.ans", "x", "2.ans has no .in file"),
    ];
    for (file, text, said) in flaws {
        with_solutions("", &[])
            .write(&format!("echo/{file}"), text)
            .judge(VERIFY)
            .exits(1)
            .says(said);
    }
    let lab = with_solutions("", &[("accepted/a.swift", "x"), ("wrong_answer/w.py", "print(0)")]);
    fs::remove_file(lab.path("echo/submissions/accepted/a.py")).unwrap();
    lab.judge(VERIFY).exits(1).says("no accepted solution was run").says("1 of 2 solutions");
    Lab::sum("").judge("verify").exits(1).says("there are no known solutions");
    package("", &["sample/1"]).judge(VERIFY).exits(2).says("it has no secret cases");
}

#[test]
fn validators_in_python_2_are_run_as_that() {
    if !has("python2") {
        return;
    }
    let lab = with_solutions("validation: custom", &[]);
    let checks = "import sys\nsys.exit(42 if raw_input() == 'secret/1' else 43)";
    lab.write("echo/input_validators/v.py", checks)
        .write("echo/output_validators/v.py", format!("print 'checking'\n{checks}"));
    lab.judge(VERIFY).exits(0).says("accepts 1 input").says("a.py: accepted");
    lab.write("echo/data/secret/1.in", "other\n").judge(VERIFY).exits(1).says("is invalid");
}

#[test]
fn a_derived_limit_that_a_slow_solution_keeps_to_is_refused() {
    let lab = with_solutions("", &[("time_limit_exceeded/quick.py", ECHO)]);
    fs::remove_file(lab.path("echo/.timelimit")).unwrap();
    lab.judge(GRADE).exits(2).says("lets time_limit_exceeded/quick.py pass").says(".timelimit");
    lab.judge(VERIFY).exits(1).says("lets time_limit_exceeded/quick.py pass");
    lab.write("echo/.timelimit", "1,5").judge(GRADE).exits(2).says("`1,5` is not a number");
}

#[test]
fn a_golden_over_the_output_limit_is_refused() {
    let lab = Lab::sum("limits = { output = '1KiB' }");
    lab.case("sum/secret/4", "1 1", "2".repeat(1025)).write("class/ada.py", SUM);
    lab.judge("grade class").exits(2).says("the golden of secret/4").says("output limit");
    lab.case("sum/secret/4", "1 1", "2".repeat(1024)).grade().all_score(80.0);
    let lab = package("limits: {output: 0.001}", &["secret/1"]);
    lab.write("echo/data/secret/1.ans", "2".repeat(2000))
        .judge(GRADE)
        .exits(2)
        .says("output limit");
}
