//! Scores that wait for a person.

use std::process::Command;

use crate::lab::{Lab, SUM, has, has_full, holds, need};

const EXPORT: &str = "Student,ID,SIS User ID,SIS Login ID,Section,Lab (11)\n    Points Possible,,,,,100\n\
    \"Sample, Ada\",1,s1,ada,A,\n\"Sample, Bo\",2,s2,bo,A,\n";

/// Ada passes one case in four, and has another file that is right. Bo is right.
fn in_doubt(config: &str) -> Lab {
    let lab = Lab::sum(config);
    lab.write("class/ada/sum.py", "print(3)\n").write("class/bo/sum.py", SUM);
    lab.write("class/ada/sum_final.py", SUM);
    lab.write("export.csv", EXPORT).judge("grade class --gradebook export.csv").exits(3);
    lab
}

fn decide(lab: &Lab, keys: &str) {
    let code = &lab.report().work("ada")["held"]["accept"].clone();
    lab.write(
        "overrides.toml",
        format!("[[override]]\nstudent = 'ada'\nreason = 'Read'\naccept = {code}\n{keys}"),
    );
}

#[test]
fn a_held_score_is_shown_to_staff_and_reaches_no_upload() {
    let lab = in_doubt("");
    let report = lab.report();
    report.held(&[("ada", 25.0)]).scores(&[("bo", 100.0)]);
    holds(&report.work("ada")["held"]["reasons"].to_string(), "sum_final.py would get 100");
    let upload = lab.read("results/gradebook.csv");
    assert!(upload.contains("Sample, Bo") && !upload.contains("Sample, Ada"), "{upload}");
    holds(&lab.feedback("ada"), "Not graded yet, and not a zero");
    assert!(!lab.feedback("ada").contains("would get"));
    lab.judge("report").exits(3).says("held at 25 / 100").says("Scores are held for 1 student");
    lab.judge("test class/ada").exits(3).says("yet to confirm");
}

#[test]
fn one_override_accepts_it_or_changes_it() {
    let lab = in_doubt("");
    decide(&lab, "");
    lab.judge("report").exits(0);
    lab.report().scores(&[("ada", 25.0)]);
    holds(&lab.read("results/gradebook.csv"), "25.00");

    let accepted = lab.read("overrides.toml");
    lab.write("overrides.toml", format!("{accepted}score = 10")).judge("report").exits(0);
    lab.report().scores(&[("ada", 10.0)]);
    holds(&lab.feedback("ada"), "he staff gave this work 10 / 100");
    lab.write("overrides.toml", format!("{accepted}score = 101"));
    lab.judge("report").exits(3).says("more than it can earn");
}

#[test]
fn marks_and_lateness_come_on_top_of_a_changed_score() {
    let lab = in_doubt(
        "[[problems.sum.checks]]\nname = 'design'\npoints = 100\nmarks = 'design.csv'\n\
         [late]\ndue = 2030-01-01 12:00:00\nzone = 'UTC'\nper_day = 10",
    );
    lab.write("design.csv", "id,points\nada,30\nbo,100\n");
    decide(&lab, "score = 60\nsubmitted = 2030-01-01 13:00:00");
    lab.judge("report").exits(0);
    lab.report().scores(&[("ada", 70.0)]);
}

#[test]
fn accepting_one_work_accepts_no_other() {
    let lab = in_doubt("");
    decide(&lab, "score = 90");
    lab.write("class/ada/sum.py", "print(1 + 2)\n");
    lab.judge("grade class").exits(3).says("the override has no effect");
    lab.report().held(&[("ada", 25.0)]);
    lab.write("class/ada/sum.py", SUM).grade().scores(&[("ada", 100.0)]);
}

#[test]
fn an_override_that_cannot_settle_a_hold_is_refused() {
    let lab = in_doubt("");
    for (keys, complaint) in [
        ("accept = true", "takes the code of a held score"),
        ("score = 5", "needs `accept`"),
        ("accept = 'abcdef'\nscore = -1", "below zero"),
    ] {
        lab.write(
            "overrides.toml",
            format!("[[override]]\nstudent = 'ada'\nreason = 'Read'\n{keys}"),
        );
        lab.judge("report").exits(2).says(complaint);
    }
}

#[test]
fn a_second_program_holds_the_score_only_if_it_would_earn_more() {
    let lab = Lab::sum("");
    let wrong = "print(sum(map(int, input().split())) + 1)\n";
    for (id, graded, other) in
        [("better", wrong, SUM), ("worse", SUM, wrong), ("alike", wrong, "print(input())\n")]
    {
        lab.write(&format!("class/{id}/sum.py"), graded)
            .write(&format!("class/{id}/sum_final.py"), other);
    }
    lab.judge("grade class").exits(3).says("sum_final.py would get 100 / 100");
    lab.report().held(&[("better", 0.0)]).scores(&[("worse", 100.0), ("alike", 0.0)]);
}

#[test]
fn a_forbidden_name_in_a_string_that_may_be_run_holds_the_score() {
    let lab =
        Lab::sum("[[problems.sum.checks]]\nname = 'own'\npoints = 5\nforbid = { calls = ['sum'] }");
    lab.write("class/hides/sum.py", "print(eval('sum')(map(int, input().split())))");
    lab.write("class/honest/sum.py", "'Prints the sum.'\nprint(eval(input().replace(' ', '+')))");
    lab.grade_and_hold().held(&[("hides", 105.0)]).scores(&[("honest", 105.0)]);
}

#[test]
fn an_address_that_is_left_in_memory_is_the_same_on_every_run() {
    let can_fix =
        Command::new("setarch").args(["-R", "true"]).status().is_ok_and(|it| it.success());
    if !has("c") || !has_full() || !need("addresses that can be fixed", can_fix) {
        return;
    }
    let source = "#include <stdio.h>\nint main(void) { int n; printf(\"%p\\n\", (void *)&n); }";
    Lab::sum("").write("class/ada/sum.c", source).grade().all_score(0.0);
}

#[test]
fn a_table_of_ready_answers_is_held_but_not_a_sample_in_a_comment() {
    let squares = |count: u32| Vec::from_iter((0..count).map(|n| (n * n).to_string())).join(" ");
    let lab = Lab::empty();
    lab.write("judge.toml", "[problems.p]").case("p/1", "30", squares(30)).case(
        "p/2",
        "60",
        squares(60),
    );
    let right = "print(*(n * n for n in range(int(input()))))";
    lab.write("class/table/p.py", format!("print('{}')", squares(30)));
    lab.write("class/comment/p.py", format!("# {}\n'{}'\n{right}", squares(30), squares(60)));
    lab.grade_and_hold().held(&[("table", 50.0)]).scores(&[("comment", 100.0)]);
    lab.write("judge.toml", "[problems.p]\nreference = 'p.py'")
        .write("p.py", format!("known = '{}'\n{right}", squares(30)));
    lab.grade().scores(&[("table", 50.0)]);
}

#[test]
fn a_doubt_about_a_part_holds_nothing_while_that_part_has_no_points() {
    let lab = Lab::sum("[[problems.sum.checks]]\nname = 'own'\nforbid = { calls = ['sort'] }");
    let source = format!("class A:\n    def sort(self): pass\ndef f(thing): thing.sort()\n{SUM}");
    lab.write("class/ada/sum.py", source).grade().scores(&[("ada", 100.0)]);
    lab.write("judge.toml", lab.read("judge.toml") + "\npoints = 5").judge("report").exits(3);
    lab.report().held(&[("ada", 105.0)]);
}
