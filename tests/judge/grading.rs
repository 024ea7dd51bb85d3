//! Scores, reports and the commands around them.

use std::fs;

use crate::lab::*;

const ONLY_SAMPLE: &str = "print(3)\n";

fn groups(sample: &str, secret: &str) -> Lab {
    Lab::sum(&format!(
        "[[problems.sum.groups]]\nname = 'sample'\n{sample}\n[[problems.sum.groups]]\nname = \
         'secret'\n{secret}\n"
    ))
}

#[test]
fn a_one_line_config_grades_a_class_into_every_report() {
    let lab = Lab::sum("");
    lab.write("class/007/sum.py", SUM)
        .write("class/bo.py", ONLY_SAMPLE)
        .write("class/cy/essay.pdf", "");
    lab.write("class/di/sum.py", "this is my homework\n");
    lab.judge("grade class")
        .exits(0)
        .says("25 / 100  wrong answer")
        .says("3 graded (mean 41.67), 1 missing");

    let report = lab.report();
    assert_eq!(report.ids(), ["007", "bo", "cy", "di"]);
    assert_eq!(
        ["007", "bo", "cy", "di"].map(|id| report.score(id).unwrap()),
        [100.0, 25.0, 0.0, 0.0]
    );
    assert_eq!(
        ["007", "cy", "di"].map(|id| report.work(id)["status"].clone()),
        ["graded", "missing", "compile-error"]
    );
    assert_eq!(report.work("bo")["cases"][1]["name"], "secret/1");
    assert_eq!(
        toml::from_str::<serde_json::Value>(&lab.read("results/report.toml")).unwrap(),
        report.0
    );
    holds(&lab.read("results/scores.csv"), "\n007,,100,100,graded,100,\n");
    holds(&lab.read("results/feedback/di.txt"), "this is my homework");
    holds(&lab.read("results/feedback/cy.txt"), "essay.pdf was not used");

    let xml = lab.read("results/junit.xml");
    let xml = roxmltree::Document::parse(&xml).unwrap();
    let failed = |class| {
        xml.descendants().filter(move |node| {
            node.has_tag_name("failure")
                && node.parent().unwrap().attribute("classname") == Some(class)
        })
    };
    assert_eq!(
        ["007.sum", "bo.sum", "cy.sum", "di.sum"].map(|class| failed(class).count()),
        [0, 3, 1, 1]
    );
}

#[test]
fn groups_carry_points_extra_credit_and_requirements() {
    let two_of_three = "a, b = map(int, input().split())\nprint(abs(a) + b)\n";
    let only_secret = "a, b = map(int, input().split())\nprint(a + b + (a == 1))\n";
    let rubrics = [
        ("points = 10", [11.67, 10.0], 15),
        ("points = 10\nscoring = 'all-or-nothing'", [5.0, 10.0], 15),
        ("points = 10\nextra_credit = true", [11.67, 10.0], 5),
        ("points = 10\nrequires = ['sample']", [11.67, 0.0], 15),
    ];
    for (secret, scores, max) in rubrics {
        let lab = groups("points = 5", secret);
        let report = lab.write("class/a.py", two_of_three).write("class/b.py", only_secret).grade();
        assert_eq!(["a", "b"].map(|id| report.score(id).unwrap()), scores, "{secret}");
        assert_eq!(report.student("a")["max_score"], max);
    }
}

#[test]
fn the_gate_sets_extra_credit_aside() {
    let lab = groups("points = 10\nextra_credit = true", "points = 30");
    lab.write("class/a.py", "a, b = map(int, input().split())\nprint(abs(a) + b)\n");
    lab.judge("test class/a.py").exits(1).says("Score: 30 / 30");
    lab.judge("test class/a.py --fail-under 66").exits(0);
    assert!(!lab.path("results").exists());
    lab.judge("grade class --fail-under 67").exits(1).says("below 67%: a");
}

#[test]
fn files_as_windows_saves_them_grade_the_same() {
    let lab = Lab::empty();
    lab.write("judge.toml", utf16("title = 'Café'\n[problems.echo]\n"));
    lab.case("echo/1", utf16("é\n"), "\u{feff}éé\r\n").case("echo/2", b"\xe8", utf16("èé\n"));
    let program = "import sys\nprint(sys.stdin.read()[:-1] + 'é')\n";
    lab.write("class/bom.py", format!("\u{feff}{}", program.replace('\n', "\r\n")))
        .write("class/wide.py", utf16(program));
    let latin = |text: String| text.chars().map(|c| c as u8).collect::<Vec<u8>>();
    lab.write("class/ansi.py", latin(program.to_owned()))
        .write("class/declared.py", latin(format!("# coding: latin-1\n{program}")));
    lab.write("class/notepad/echo.py.txt", program);
    lab.grade().all_score(100.0);
}

#[test]
fn input_and_output_may_go_through_files() {
    let lab = Lab::sum("input_file = 'sum.in'\noutput_env = 'OUT'");
    lab.write("class/reads/sum.py", "print(sum(map(int, open('sum.in').read().split())))")
        .write("class/reads/sum.in", "9 9");
    lab.write(
        "class/writes.py",
        "import os\nprint('debug')\nprint(sum(map(int, input().split())), \
         file=open(os.environ['OUT'], 'w'))",
    );
    lab.write("class/opens.py", format!("import os\nopen(os.environ['OUT'], 'w')\n{SUM}"));
    lab.grade().all_score(100.0);
}

#[test]
fn the_main_file_is_found_among_helpers_and_under_odd_names() {
    let lab = Lab::sum("");
    lab.write("class/odd/-r \"é\" $(x).py", SUM);
    lab.write("class/near/Sum (1).py", SUM).write("class/near/other.py", "input()");
    lab.write("class/deep/hw/run.py", "from lib import add\nprint(add.add(input()))\n")
        .write("class/deep/hw/test_run.py", "input()");
    lab.write(
        "class/deep/hw/lib/add.py",
        "def add(line): return sum(map(int, line.split())) + int(open('zero.txt').read())",
    );
    lab.write("class/deep/hw/zero.txt", "0").write("class/deep/__MACOSX/hw/._run.py", "\0");
    let report = lab.grade();
    report.all_score(100.0);
    holds(&report.text("near"), "Sum (1).py was graded, but the student may have meant other.py");
    assert_eq!(report.student("deep")["attention"], serde_json::json!([]));
}

#[test]
fn unclear_work_is_ungraded_and_everyone_else_is_graded() {
    let lab = Lab::sum("");
    lab.write("class/two/first.py", SUM)
        .write("class/two/second.py", "input()")
        .write("class/kt/sum.swift", "fun main() {}");
    lab.write("class/ok.py", SUM).write("class/text/sum.txt", SUM);
    lab.judge("grade class --fail-under 50")
        .exits(3)
        .says("unclear which of first.py and second.py")
        .says("Swift");
    let report = lab.report();
    assert_eq!(
        ["kt", "ok", "text", "two"].map(|id| report.score(id)),
        [None, Some(100.0), None, None]
    );
    assert!(report.work("two").get("score").is_none());
}

#[test]
fn several_problems_are_matched_by_file_name() {
    let lab = Lab::sum("[problems.echo]");
    lab.case("echo/1", "hi", "hi").write("class/a/sum.py", SUM);
    lab.judge("grade class")
        .exits(2)
        .says("nobody in this class handed in echo")
        .says("--problem sum");
    lab.judge("grade class --problem sum").exits(0).says("100 / 100");
    lab.judge("test class/a/sum.py").exits(0);
    lab.write("class/b/Echo.py", "print(input())").write("class/b/homework.py", SUM);
    lab.judge("grade class").exits(3).says("homework.py");
    assert_eq!([lab.report().score("a"), lab.report().score("b")], [Some(100.0), None]);
    lab.judge("test class/b/homework.py").exits(2).says("--problem");
}

#[test]
fn testing_a_repository_leaves_the_assignment_out_of_it() {
    let lab = Lab::sum("reference = 'reference/sum.py'");
    lab.write("reference/sum.py", SUM).write("mine.py", ONLY_SAMPLE);
    for _ in 0..2 {
        let ran = lab.judge("test . --out results").exits(1).says("Score: 25 / 100");
        assert!(!ran.stdout.contains("not used"), "{}", ran.stdout);
    }
}

#[test]
fn show_has_input_expected_actual_and_diff_even_of_hidden_cases() {
    let lab = Lab::sum("");
    lab.write("class/Ada Sample.py", "print(41)").grade();
    fs::remove_dir_all(lab.path("fixtures")).unwrap();
    let shown = lab.judge("show ada").exits(0).stdout;
    for part in [
        "Input:\n      | 7001 1",
        "Expected:\n      | 7002",
        "Actual:\n      | 41",
        "1 - 7002",
        "1 + 41",
    ] {
        holds(&shown, part);
    }
    lab.judge("show adda-sample").exits(2).says("did you mean `Ada Sample`");
}

#[test]
fn one_student_is_regraded_and_the_others_are_kept() {
    let lab = Lab::sum("");
    lab.write("class/a.py", ONLY_SAMPLE).write("class/b.py", ONLY_SAMPLE).grade();
    lab.write("class/a.py", SUM).write("class/b.py", SUM).judge("grade class --student a").exits(0);
    assert_eq!([lab.report().score("a"), lab.report().score("b")], [Some(100.0), Some(25.0)]);
    lab.write("other/a.py", SUM).judge("grade other --student a").exits(2).says("another class");
    lab.case("sum/secret/1", "1 1", "2")
        .judge("grade class --student a")
        .exits(2)
        .says("another rubric");
}

#[test]
fn other_files_in_the_results_folder_are_left_alone() {
    let lab = Lab::sum("");
    lab.write("class/a.py", SUM).write("class/b.py", SUM).write("results/scores.csv", "mine");
    lab.judge("grade class").exits(2).says("judge did not write it");
    fs::rename(lab.path("results/scores.csv"), lab.path("results/notes.txt")).unwrap();
    lab.write("results/feedback/extra.txt", "mine").grade();
    fs::remove_file(lab.path("class/b.py")).unwrap();
    lab.grade();
    assert_eq!(
        [lab.read("results/notes.txt"), lab.read("results/feedback/extra.txt")],
        ["mine", "mine"]
    );
    assert!(!lab.path("results/feedback/b.txt").exists());
}
