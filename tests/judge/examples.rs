//! The small examples of `judge init`: each grades at once, and survives every way of being passed on.

use crate::lab::{Lab, Report, has, has_program, holds, python_with};

fn graded(example: &str, scores: &[(&str, f64)]) -> Lab {
    graded_with(example, "", scores)
}

fn graded_with(example: &str, more_config: &str, scores: &[(&str, f64)]) -> Lab {
    let lab = Lab::empty();
    lab.judge(&format!("init . --example {example}")).exits(0);
    lab.write("judge.toml", lab.read("judge.toml") + more_config);
    let ran = lab.judge("grade fixtures/submissions").exits(0);
    assert!(!ran.stderr.contains("warning") || ran.stderr.contains("isolation"), "{}", ran.all());
    assert_eq!(lab.report().scores(scores).ids().len(), scores.len());
    let first = lab.report().without_timings();
    lab.judge("verify").exits(0);
    lab.judge("reference --check").exits(0);

    lab.judge("grade fixtures/submissions").exits(0);
    assert_eq!(lab.report().without_timings(), first, "from the cache");
    for shard in 1..=2 {
        lab.judge(&format!("grade fixtures/submissions --shard {shard}/2 --out s{shard}")).exits(0);
    }
    lab.judge("merge s1 s2 --out merged").exits(0);
    assert_eq!(Report::at(&lab.path("merged")).without_timings(), first, "from shards");

    lab.judge("export student handout").exits(0);
    lab.judge("test fixtures/submissions/sample-right --config handout").exits(0);
    assert!(
        lab.tree("handout").iter().all(|(path, _)| !path.to_string_lossy().contains("solution"))
    );
    lab
}

#[test]
fn the_c_project_finds_a_leak_and_a_wrong_exit_code() {
    if has("c") && has_program("make") {
        let scores =
            [("sample-right", 100.0), ("sample-leaks", 80.0), ("sample-never-empty", 80.0)];
        let lab = graded("c-project", &scores);
        holds(
            &lab.feedback("sample-leaks"),
            "a memory leak (a block that is never freed), allocated at line 18 of stack.c",
        );
        holds(&lab.feedback("sample-never-empty"), "Hint: stack_pop has to return false");
        assert!(!lab.feedback("sample-right").contains("Hint"));
    }
}

#[test]
fn the_dialogue_shows_where_a_program_went_astray() {
    if has("c") && has("python3") {
        let lab = graded("dialogue", &[("sample-right", 100.0), ("sample-asks-once", 40.0)]);
        holds(
            &lab.feedback("sample-asks-once"),
            "| < Height:\n      | > -1\n      | ! expected here: `Height:`",
        );
    }
}

#[test]
fn the_notebook_gives_an_error_by_its_cell() {
    if let Some(python) = python_with("IPython") {
        let lab = graded_with(
            "notebook",
            &python,
            &[("sample-right", 100.0), ("sample-divides-by-zero", 75.0)],
        );
        holds(&lab.feedback("sample-divides-by-zero"), "at cell 3, line 3 of rainfall.ipynb");
    }
}

#[test]
fn the_nbgrader_example_needs_no_nbgrader() {
    if let Some(python) = python_with("IPython") {
        graded_with("nbgrader", &python, &[("sample-right", 10.0), ("sample-half-done", 4.0)]);
    }
}

#[test]
fn the_query_is_tried_on_other_data() {
    if has("sql") {
        graded("sql", &[("sample-right", 100.0), ("sample-inner-join", 70.0)]);
    }
}

#[test]
fn the_pytest_example_weighs_its_tests() {
    let Some(config) = python_with("pytest") else { return };
    let lab =
        graded_with("pytest", &config, &[("sample-right", 100.0), ("sample-keeps-case", 68.0)]);
    holds(&lab.feedback("sample-keeps-case"), "Upper and lower case are the same word.");
}

#[test]
#[ignore = "slow"]
fn the_junit_example_goes_on_after_an_exit() {
    if crate::suites::has_junit() {
        let lab = graded("junit", &[("sample-right", 100.0), ("sample-never-grows", 50.0)]);
        holds(&lab.feedback("sample-never-grows"), "at line 6 of IntStack.java");
    }
}

#[test]
fn the_example_of_own_tests_gives_the_first_hint() {
    let Some(config) = python_with("pytest") else { return };
    let scores = [("sample-thorough", 100.0), ("sample-right", 75.0), ("sample-hopeful", 50.0)];
    let lab = graded_with("own-tests", &config, &scores);
    holds(&lab.feedback("sample-right"), "Hint: What happens when the stack is full?");
}

#[test]
#[ignore = "slow"]
fn the_java_example_of_own_tests_needs_no_code_from_students() {
    if crate::suites::has_junit() {
        let lab = Lab::empty();
        lab.judge("init . --example own-tests-java").exits(0);
        lab.judge("reference --check").exits(0).says("the reference's tests catch each");
        lab.judge("grade fixtures/submissions").exits(0);
        lab.report().scores(&[("sample-thorough", 30.0), ("sample-one-date", 10.0)]);
    }
}
