//! Several attempts are one student.

use crate::downloads::{CANVAS, Entries, LATE, WRONG, attempt, uploaded, zipped};
use crate::lab::*;

const HEADER: &str = "[[problems.sum.checks]]\nname = 'header'\nheader = { fields = ['Login'], \
                      partner_fields = ['Partner Login'], ids = ['Login', 'Partner Login'] }\n";

fn by(username: &str, attempts: &[(&str, &[(&str, &str)])]) -> Entries {
    attempts.iter().flat_map(|(time, files)| attempt("A B", username, time, files)).collect()
}

fn class(rule: &str) -> Lab {
    let (right, wrong): (&[_], &[_]) = (&[("sum.py", SUM)], &[("sum.py", WRONG)]);
    let entries = [
        by("worse", &[("13-10-00-00", right), ("14-10-00-00", wrong)]),
        by("mended", &[("14-10-00-00", wrong), ("16-10-00-00", right)]),
        by("again", &[("14-10-00-00", right), ("16-10-00-00", right)]),
        by("tardy", &[("15-10-00-00", wrong), ("15-11-00-00", right), ("18-10-00-00", right)]),
        by("report", &[("14-10-00-00", right), ("18-10-00-00", &[("report.pdf", "%PDF")])]),
    ];
    let lab = Lab::sum(&format!("{LATE}[submissions]\nattempts = '{rule}'\n"));
    lab.write("class.zip", zipped(&entries.concat()));
    lab
}

#[test]
fn the_rule_chooses_and_the_report_says_why() {
    let rules = [
        (
            "last",
            [25.0, 80.0, 80.0, 60.0],
            "attempt 2 of 2, handed in 2031-02-16 10:00 CST, counts as the last",
        ),
        ("best", [100.0, 80.0, 100.0, 90.0], "counts as the best; in order, they get 25 and 80"),
        (
            "last-on-time",
            [25.0, 25.0, 100.0, 90.0],
            "attempt 1 of 2, handed in 2031-02-14 10:00 CST, counts as the last on time",
        ),
    ];
    for (rule, scores, why) in rules {
        let lab = class(rule);
        let ran = lab.judge("grade class.zip").exits(0);
        let is_passed_over =
            ran.all().contains("report: attempt 2 came later, but holds no source");
        assert_eq!(is_passed_over, rule != "last-on-time");
        let report = lab.report();
        report
            .scores(&Vec::from_iter(["worse", "mended", "again", "tardy"].into_iter().zip(scores)));
        report.scores(&[("report", 100.0)]);
        holds(&report.text("mended"), why);
        assert_eq!(report.student("mended")["attempts"][1]["counts"], rule != "last-on-time");
    }
}

#[test]
fn a_decision_that_changes_the_choice_waits_for_a_run() {
    for rule in ["best", "last-on-time"] {
        let lab = class(rule);
        lab.judge("grade class.zip").exits(0);
        lab.write(
            "overrides.toml",
            "[[override]]\nstudent = 'tardy'\nreason = 'ill'\ndue = 2031-02-20 23:00:00\n\
             [[override]]\nstudent = 'mended'\nreason = 'asked'\nattempt = 1\n",
        );
        lab.judge("report").exits(3).says("another attempt counts");
        assert_eq!(["tardy", "mended"].map(|id| lab.report().score(id)), [None, None]);
        lab.judge("grade class.zip --student tardy --student mended").exits(0);
        lab.report().scores(&[("tardy", 100.0), ("mended", 25.0), ("again", 100.0)]);
        holds(&lab.feedback("mended"), "the one that the staff chose");
    }
}

#[test]
fn an_attempt_is_completed_by_earlier_files_but_never_replaced() {
    let reads_data = "exec(open('rest.txt').read())\n";
    let entries = [
        by(
            "pieces",
            &[
                ("14-10-00-00", &[("sum.py", "import rest\n")]),
                ("14-10-01-00", &[("rest.py", SUM)]),
            ],
        ),
        by(
            "data",
            &[("14-10-00-00", &[("sum.py", reads_data)]), ("14-10-01-00", &[("rest.txt", SUM)])],
        ),
        by(
            "renamed",
            &[("14-10-00-00", &[("sum.py", WRONG)]), ("14-10-01-00", &[("sum_v2.py", SUM)])],
        ),
        by(
            "spoilt",
            &[("14-10-00-00", &[("sum.py", SUM)]), ("14-10-01-00", &[("sum_v2.py", WRONG)])],
        ),
        by(
            "packed",
            &[("14-10-00-00", &[("sum.py", WRONG)]), ("14-10-01-00", &[("sum.rar", "Rar!")])],
        ),
    ];
    let lab = Lab::sum("");
    let ran = lab.write("class.zip", zipped(&entries.concat())).judge("grade class.zip").exits(3);
    ran.says("packed: attempt 2 came later")
        .says("graded together with sum.py")
        .says("spoilt: held at 25 / 100: the attempt that counts is graded alone");
    lab.report().scores(&[
        ("pieces", 100.0),
        ("data", 100.0),
        ("renamed", 100.0),
        ("packed", 25.0),
    ]);
}

#[test]
fn a_choice_with_nothing_to_go_by_is_refused_or_warned_of() {
    let lab = class("best");
    lab.write("class/ada.py", SUM).judge("grade class").exits(0).says("`attempts` has no effect");
    lab.write("overrides.toml", "[[override]]\nstudent = 'again'\nreason = 'x'\nattempt = 3\n");
    lab.judge("grade class.zip").exits(2).says("attempt 3 of again, who has 2 attempts");
    lab.write("judge.toml", "[problems.sum]\n[submissions]\nattempts = 'last-on-time'");
    lab.judge("grade class.zip").exits(2).says("needs a due time");
}

#[test]
fn shards_of_attempts_merge_into_the_same_report() {
    let lab = class("best");
    lab.judge("grade class.zip").exits(0);
    let whole = lab.report().without_timings();
    lab.judge("grade class.zip --shard 1/2 --out a").exits(0);
    lab.judge("grade class.zip --shard 2/2 --out b").exits(0);
    lab.judge("merge a b --out merged").exits(0);
    assert_eq!(Report::at(&lab.path("merged")).without_timings(), whole);
}

#[test]
fn a_partners_extension_that_would_choose_another_attempt_is_flagged() {
    let lab = Lab::sum(&format!("{HEADER}{LATE}[submissions]\nattempts = 'last-on-time'\n"));
    let [wrong, right] =
        [WRONG, SUM].map(|code| format!("# Login: ada\n# Partner Login: bo\n{code}"));
    let entries = by(
        "ada",
        &[("14-10-00-00", &[("sum.py", &wrong)]), ("16-10-00-00", &[("sum.py", &right)])],
    );
    lab.write("class.zip", zipped(&entries)).write("roster.csv", "login,name\nada,A B\nbo,B C\n");
    let extend = |id: &str| {
        format!("[[override]]\nstudent = '{id}'\nreason = 'ill'\ndue = 2031-02-17 23:00:00\n")
    };
    let grade = "grade class.zip --roster roster.csv";
    lab.write("overrides.toml", extend("bo"))
        .judge(grade)
        .exits(3)
        .says("give ada the extension too");
    let ran = lab.write("overrides.toml", extend("ada")).judge(grade).exits(0);
    assert!(!ran.all().contains("the extension too"));
    lab.report().scores(&[("ada", 100.0), ("bo", 100.0)]);
}

#[test]
fn a_partner_who_is_named_only_in_another_attempt_gets_no_zero() {
    let alone = format!("# Login: a_quill\n{SUM}");
    let paired = format!("# Login: a_quill\n# Partner Login: bo2\n{SUM}");
    let entries = by(
        "a_quill",
        &[("14-10-00-00", &[("sum.py", &paired)]), ("14-11-00-00", &[("sum.py", &alone)])],
    );
    let lab = Lab::sum(HEADER);
    lab.write("class.zip", zipped(&entries)).write("export.csv", CANVAS);
    let grade = "grade class.zip --gradebook export.csv --zero-missing";
    lab.judge(grade).exits(0).says("only in an attempt of a_quill that does not count");
    let is_for_bo = |row: &String| row.starts_with("bo2");
    assert_eq!(uploaded(&lab, 2).into_iter().find(is_for_bo), None);
    assert!(uploaded(&lab, 2).contains(&"fn6 0.00".to_owned()));

    lab.write("overrides.toml", "[[override]]\nstudent = 'a_quill'\nreason = 'x'\nattempt = 1\n");
    assert!(!lab.judge(grade).exits(0).all().contains("does not count"));
    assert_eq!(uploaded(&lab, 2).into_iter().find(is_for_bo).unwrap(), "bo2 10.00");
}
