//! Kattis/ICPC problem packages of each kind, in both versions.

use crate::lab::*;

pub const CURRENT: &str = "problem_format_version: 2025-09\nname: {en: Echo}\nuuid: x\n";
const ECHO: &str = "print(input())";

/// Each case's input and golden is its own name. Students are named after the case that they fail.
pub fn package(yaml: &str, cases: &[&str]) -> Lab {
    let lab = Lab::empty();
    lab.write("echo/problem.yaml", yaml)
        .write("echo/submissions/accepted/a.py", ECHO)
        .write("echo/.timelimit", "2\n");
    for case in cases {
        lab.write(&format!("echo/data/{case}.in"), format!("{case}\n"))
            .write(&format!("echo/data/{case}.ans"), format!("{case}\n"));
        lab.write(
            &format!("class/{}.py", case.replace('/', "-")),
            format!("n = input()\nprint(n if n != '{case}' else 0)"),
        );
    }
    lab.write("class/all.py", ECHO);
    lab
}

pub const GRADE: &str = "grade class --config echo";

pub fn scores(lab: &Lab) -> Vec<f64> {
    lab.judge(GRADE).exits(0);
    lab.report().ids().iter().map(|id| lab.report().score(id).unwrap()).collect()
}

#[test]
fn pass_fail_needs_every_case_in_both_versions() {
    let versions = [
        ("validator_flags: float_tolerance 0.1\ncolour: red", "testdata.yaml", ""),
        (CURRENT, "test_group.yaml", "output_validator_args: [float_tolerance, 0.1]"),
    ];
    for (yaml, file, settings) in versions {
        let lab = package(yaml, &["sample/1", "secret/deep/2"]);
        lab.write(&format!("echo/data/secret/{file}"), settings)
            .write("echo/data/secret/n.in", "1.05")
            .write("echo/data/secret/n.ans", "1");
        for extension in ["in", "ans"] {
            std::os::unix::fs::symlink(
                format!("../sample/1.{extension}"),
                lab.path(&format!("echo/data/secret/link.{extension}")),
            )
            .unwrap();
        }
        lab.write("class/shouts.py", "print(' ', input().upper())");
        assert_eq!(scores(&lab), [100.0, 0.0, 0.0, 100.0]);
        assert_eq!(lab.report().verdicts("all").len(), 4);
        lab.judge("test class/sample-1.py --config echo")
            .exits(1)
            .says("Expected `sample/1` but got `0`");
    }
}

#[test]
fn legacy_groups_follow_the_default_grader() {
    let lab = package(
        "type: scoring",
        &["sample/1", "secret/a/1", "secret/a/2", "secret/b/1", "secret/b/2"],
    );
    lab.write(
        "echo/data/testdata.yaml",
        "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 100",
    );
    lab.write("echo/data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted");
    lab.write(
        "echo/data/secret/a/testdata.yaml",
        "on_reject: break\naccept_score: '30'\ngrader_flags: min",
    );
    lab.write(
        "echo/data/secret/b/testdata.yaml",
        "on_reject: break\naccept_score: 35\nreject_score: 1\ngrader_flags: always_accept",
    );
    assert_eq!(scores(&lab), [100.0, 100.0, 70.0, 70.0, 31.0, 66.0]);
    lab.write("echo/submissions/partially_accepted/p.py", lab.read("class/secret-a-1.py"))
        .judge("verify --config echo")
        .exits(0);
    lab.write("echo/submissions/partially_accepted/p.py", ECHO)
        .judge("verify --config echo")
        .exits(1)
        .says("unexpected score of 100");
}

#[test]
fn a_draft_with_legacy_keys_is_scored_by_them_and_other_versions_warn() {
    let of_version = |version: &str, settings: &str| {
        let yaml = format!("problem_format_version: {version}\ntype: scoring");
        let lab = package(&yaml, &["secret/1", "secret/2"]);
        lab.write("echo/data/secret/testdata.yaml", settings);
        lab
    };
    let legacy = "accept_score: 30\ngrader_flags: min";
    assert_eq!(scores(&of_version("2023-07-draft", legacy)), [30.0, 0.0, 0.0]);
    assert_eq!(scores(&of_version("2023-07-draft", "max_score: 30")), [30.0, 15.0, 15.0]);
    let scored = of_version("2023-07-draft", "range: 0 30\ngrader_flags: min");
    let validator = "import sys\nopen(sys.argv[3] + 'score.txt', 'w').write('1')\nexit(42)";
    assert_eq!(scores(scored.write("echo/output_validator/v.py", validator)), [1.0; 3]);
    holds(&scored.read("results/scores.csv"), "all,,1,30,");
    scored.write("echo/data/secret/testdata.yaml", legacy).judge(GRADE).exits(3);
    of_version("2023-07-draft", "grading: {score: 30}").judge(GRADE).exits(2).says("graders");
    of_version("2025-09", legacy).judge(GRADE).says("`accept_score` is of the legacy format");
    of_version("legacy", "max_score: 30").judge(GRADE).says("`max_score` is of the 2025-09 format");
}

#[test]
fn a_legacy_group_requires_no_other() {
    let lab = package("type: scoring", &["secret/a/1", "secret/b/1"]);
    lab.write("echo/data/testdata.yaml", "on_reject: continue\ngrader_flags: always_accept")
        .write("echo/data/secret/b/testdata.yaml", "require_pass: secret/a");
    assert_eq!(scores(&lab), [2.0, 1.0, 1.0]);
}

#[test]
fn current_groups_have_aggregations_and_requirements() {
    let lab = package(
        &format!("{CURRENT}type: scoring"),
        &["sample/1", "secret/a/1", "secret/b/1", "secret/b/2", "secret/c/1"],
    );
    lab.write("echo/data/secret/a/test_group.yaml", "max_score: 20");
    lab.write(
        "echo/data/secret/b/test_group.yaml",
        "max_score: 50\nscore_aggregation: sum\nrequire_pass: secret/a",
    );
    lab.write(
        "echo/data/secret/c/test_group.yaml",
        "max_score: 30\nscore_aggregation: min\nrequire_pass: [sample]",
    );
    assert_eq!(scores(&lab), [100.0, 70.0, 30.0, 75.0, 75.0, 70.0]);

    lab.write("echo/submissions/wrong_answer/w.py", lab.read("class/secret-b-1.py"));
    let expect = |rules: &str| {
        lab.write(
            "echo/submissions/submissions.yaml",
            format!("'{{wrong_answer,x}}/*':\n  {rules}"),
        )
        .judge("verify --config echo")
    };
    expect(
        "score: [70, 80]\n  secret/b: {required: [WA], score: 25}\n  secret/a: {permitted: [AC]}",
    )
    .exits(0);
    expect("score: 50").exits(1).says("unexpected score of 75");
    expect("secret/*/1: {permitted: [AC]}").exits(1).says("unexpected wrong answer on secret/b/1");
}

#[test]
fn a_validator_may_bring_its_own_scripts_and_scores() {
    let check = "#!/bin/sh\nread got; [ \"$got\" = \"$(cat $2)\" ] || exit 43\necho $4 > \
                 ${3}score.txt; exit 42";
    let legacy =
        package("type: scoring\nvalidation: custom score\nvalidator_flags: '7'", &["secret/1"]);
    legacy
        .write("echo/output_validators/v/build", "cp check run")
        .write("echo/output_validators/v/check", check);
    legacy.write("echo/data/testdata.yaml", "range: 0 10");
    assert_eq!(scores(&legacy), [7.0, 0.0]);
    let current =
        package(&format!("{CURRENT}type: scoring\nconstants: {{some: 40}}"), &["secret/1"]);
    current.write("echo/output_validator/run", check.replace("$4", "{{some}}"));
    assert_eq!(scores(&current), [40.0, 0.0]);
}

#[test]
fn included_files_arguments_and_case_files_reach_the_program() {
    let lab = package(CURRENT, &[]);
    lab.write("echo/data/secret/1.in", "")
        .write("echo/data/secret/1.ans", "007 1.10 b c")
        .write("echo/data/secret/1.yaml", "args: [007, 1.10]");
    lab.write("echo/data/secret/1.files/b.txt", "b").write("class/all.py", "C = 'c'");
    lab.write(
        "echo/include/python3/__main__.py",
        "import all, sys\nprint(*sys.argv[1:], open('b.txt').read(), all.C)",
    );
    assert_eq!(scores(&lab), [100.0]);
}

#[test]
fn a_time_limit_is_stated_or_derived_from_the_accepted_solutions() {
    let slow = format!("import time\nwhile time.process_time() < 0.61: pass\n{ECHO}");
    let limits = [
        (String::new(), "is 4 s"),
        (CURRENT.to_owned(), "is 2 s"),
        (format!("{CURRENT}limits: {{time_limit: 7}}"), "it is 7 s"),
    ];
    for (yaml, said) in limits {
        let lab = package(&yaml, &["secret/1"]);
        std::fs::remove_file(lab.path("echo/.timelimit")).unwrap();
        lab.write("echo/submissions/accepted/a.py", &slow)
            .judge("verify --config echo")
            .exits(0)
            .says(said);
    }
}

#[test]
fn a_time_limit_that_cannot_be_derived_says_why() {
    let lab = package("", &["secret/1"]);
    std::fs::remove_file(lab.path("echo/.timelimit")).unwrap();
    lab.write("echo/submissions/accepted/a.py", "def (");
    lab.judge(GRADE).exits(2).says("accepted/a.py: does not build").says(".timelimit");
}

#[test]
fn verify_carries_on_past_what_real_packages_bend() {
    let lab = package("", &["secret/1", "secret/2"]);
    lab.write("echo/submissions/accepted/a.swift", "x")
        .write("echo/submissions/slow_accepted/s.py", ECHO)
        .write("echo/input_validators/v.ctd", "x");
    lab.write("echo/submissions/odd/o.py", "# @EXPECTED_RESULTS@: RUN-ERROR\n1 / 0")
        .write("echo/input_validators/v.py", "exit(42)");
    lab.write("echo/submissions/wrong_answer/w.py", "print(1 / (2 - int(input()[-1])))");
    lab.judge("verify --config echo")
        .exits(0)
        .says("a.swift: skipped")
        .says("s.py: skipped")
        .says("o.py: runtime error")
        .says("v.ctd");
    lab.write("echo/input_validators/v.py", "exit(0)")
        .judge("verify --config echo")
        .exits(1)
        .says("secret/1 is invalid");
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    let scoring = format!("{CURRENT}type: scoring");
    let refused = [
        ("validation: custom multi-pass", "x", "", "needs one output validator"),
        (&format!("{CURRENT}type: [submit-answer]"), "x", "", "submit-answer"),
        ("type: scoring\ngrading: {objective: min}", "x", "", "minimised"),
        ("type: scoring", "data/secret/testdata.yaml", "grading: custom", "custom graders"),
        ("type: scoring\nvalidation: custom score", "output_validators/v.py", "", "unbounded"),
        (&scoring, "data/secret/test_group.yaml", "max_score: unbounded", "unbounded"),
        (CURRENT, "static_validator/v.py", "", "static validator"),
        ("validator_flags: loose", "x", "", "no flag `loose`"),
    ];
    for (yaml, file, text, said) in refused {
        package(yaml, &["secret/1"])
            .write(&format!("echo/{file}"), text)
            .judge(GRADE)
            .exits(2)
            .says(said);
    }
}

#[test]
fn an_ignored_sample_may_be_scored_and_a_misspelt_key_is_named() {
    let lab = package(
        "type: scoring\nvalidation: custom score\nlimits: {memroy: 9}",
        &["sample/1", "secret/1"],
    );
    lab.write(
        "echo/output_validators/v.py",
        "import sys\nopen(sys.argv[3] + 'score.txt', 'w').write('20')\nexit(42)",
    );
    lab.write(
        "echo/data/testdata.yaml",
        "range: 0 100\ngrader_flags: ignore_sample\naccept_scor: 3",
    );
    lab.judge(GRADE).exits(0).says("did you mean `memory`?").says("did you mean `accept_score`?");
    lab.report().all_score(20.0);
}

#[test]
fn a_validator_past_its_stated_limits_is_a_fault() {
    let validators = [
        ("validation_time: 0.2", "while time.process_time() < 0.5: pass"),
        ("validation_memory: 40", "held = b'x' * 80_000_000"),
        ("validation_output: 1", "print('x' * 2_000_000)"),
    ];
    for (limit, validator) in validators {
        let lab = package("validation: custom", &["secret/1"]);
        lab.write("echo/output_validators/v.py", format!("import time\n{validator}\nexit(42)"));
        assert_eq!(scores(&lab), [100.0, 100.0]);
        lab.write("echo/problem.yaml", format!("validation: custom\nlimits: {{{limit}}}"));
        lab.judge(GRADE).exits(3).says("the checker");
    }
}

#[test]
#[ignore = "slow"]
fn a_build_past_its_stated_limits_is_a_compile_error() {
    let lab = package("validation: custom", &["secret/1"]);
    let large = |rest: &str| format!("table = [{}]\n{rest}", "0,".repeat(200_000));
    lab.write("class/all.py", large(ECHO)).write("echo/output_validators/v.py", large("exit(42)"));
    assert_eq!(scores(&lab), [100.0, 100.0]);
    lab.write("echo/problem.yaml", "validation: custom\nlimits: {compilation_memory: 60}");
    assert_eq!(scores(&lab), [0.0, 100.0]);
    assert_eq!(lab.report().work("all")["status"], "compile-error");
}

#[test]
fn an_entry_point_picks_the_main_file_of_a_folder() {
    let lab = package(CURRENT, &["secret/1"]);
    lab.write("echo/submissions/accepted/two/main.py", "print(0)")
        .write("echo/submissions/accepted/two/right.py", ECHO);
    let verify = |rule: &str| {
        lab.write("echo/submissions/submissions.yaml", format!("accepted/two: {{{rule}}}"))
            .judge("verify --config echo")
    };
    verify("").exits(1).says("accepted/two: unexpected wrong answer");
    verify("entrypoint: right.py").exits(0).says("accepted/two: accepted");
    verify("entrypoint: right").exits(0).says("accepted/two: accepted");
    lab.write("echo/submissions/accepted/two/a/same.py", "print(0)")
        .write("echo/submissions/accepted/two/b/same.py", ECHO);
    verify("entrypoint: b.same").exits(0).says("accepted/two: accepted");
    verify("entrypoint: gone.py").says("no file for the entry point gone.py");
}
