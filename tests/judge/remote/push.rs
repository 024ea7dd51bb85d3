//! What `judge push` posts on either system, and whom it leaves out.

use std::process::Command;

use super::site::*;
use crate::lab::machine;

fn small_class() -> [serde_json::Value; 4] {
    [student(ADA, RIGHT), student(BO, PARTLY), student(CY, WRONG), absent(DI)]
}

#[test]
fn scores_are_previewed_and_posted_once_in_the_points_of_the_lms() {
    for system in BOTH {
        let site = Site::graded(system, json!({ "points": 12 }), &small_class());
        site.judge("push --dry-run").exits(0).says(NAMES[1]).says("4.8");
        site.judge("push --dry-run --yes");
        site.judge("push").exits(2).says("--yes");
        site.wrote_nothing();

        site.push().exits(0).says(NAMES[1]).says("4.8");
        site.has_scores(&[(ADA, 12.0), (BO, 4.8), (CY, 0.0)]);
        assert_eq!(site.written(), [ADA, BO, CY]);
        holds(&site.feedback(CY), site.lab.feedback(&CY.to_string()).trim());
        lacks(&site.feedback(CY), "8600");

        site.push().exits(0);
        site.forget();
        site.pull_and_grade();
        site.push().exits(0);
        site.wrote_nothing();
    }
}

#[test]
fn a_score_that_the_lms_rounds_is_not_posted_again() {
    for system in BOTH {
        let site = Site::new(system, json!({ "points": 1 }), &[student(ADA, PARTLY)]);
        site.lab.write("judge.toml", site.lab.read("judge.toml").replace("= 30", "= 40"));
        site.pull_and_grade();
        site.push().exits(0);
        assert!((site.of(ADA)["score"].as_f64().unwrap() - 1.0 / 3.0).abs() < 0.005);
        assert_eq!(site.written(), [ADA]);
        site.push().exits(0);
        site.wrote_nothing();
    }
}

/// Runs its arguments at a terminal, and types a line there.
const AT_A_TERMINAL: &str = "import os, pty, subprocess, sys
ours, theirs = pty.openpty()
child = subprocess.Popen(sys.argv[2:], stdin=theirs, stdout=theirs, stderr=theirs)
os.close(theirs)
os.write(ours, sys.argv[1].encode() + b'\\n')
try:
    while said := os.read(ours, 4096): sys.stdout.buffer.write(said)
except OSError: pass
sys.exit(child.wait())";

#[test]
fn at_a_terminal_it_asks() {
    let site = Site::graded(Canvas, json!({}), &[student(ADA, RIGHT)]);
    for (answer, written) in [("", vec![]), ("n", vec![]), ("y", vec![ADA])] {
        let push = site.command("push");
        let mut command = Command::new("python3");
        command.args(["-c", AT_A_TERMINAL, answer]).arg(push.get_program()).args(push.get_args());
        command.env_clear().envs(push.get_envs().filter_map(|(name, value)| Some((name, value?))));
        Ran::of(command.env("PATH", machine::search_path()).current_dir(&site.lab.0))
            .says(NAMES[0]);
        assert_eq!(site.written(), written, "{answer:?}");
    }
}

#[test]
fn its_own_grade_is_replaced_after_a_regrade_or_a_new_attempt_even_from_a_fresh_folder() {
    for system in BOTH {
        let site = Site::graded(system, json!({}), &small_class());
        site.push().exits(0);
        site.written();
        site.hands_in(BO, RIGHT);
        site.forget();
        let adjust = format!("[[override]]\nstudent = '{CY}'\nreason = 'Effort'\nadjust = 5");
        site.lab.write("overrides.toml", adjust);
        site.pull_and_grade();
        site.push().exits(0);
        assert_eq!(site.written(), [BO, CY]);
        site.has_scores(&[(ADA, 100.0), (BO, 100.0), (CY, 10.0)]);

        // Back to what was posted first.
        site.lab.write("overrides.toml", "");
        site.judge("grade class").exits(0);
        site.push().exits(0);
        site.has_scores(&[(CY, 0.0)]);
        assert_eq!(site.written(), [CY]);
        site.push().exits(0);
        site.wrote_nothing();
    }
}

#[test]
fn a_persons_grade_stays_whenever_it_was_given() {
    for system in BOTH {
        let class = [ADA, BO, CY, DI, ED].map(|id| student(id, PARTLY));
        let site = Site::new(system, json!({}), &class);
        site.teacher_grades(ADA, 55.0);
        site.teacher_grades(ED, 77.0);
        site.hands_in_again(ED, RIGHT);
        site.pull_and_grade();
        site.ask(json!({ "do": "grade", "student": BO, "score": 0, "by": 4 }));
        site.push().exits(3).says(NAMES[0]).says(NAMES[1]).says(NAMES[4]);
        site.has_scores(&[(ADA, 55.0), (BO, 0.0), (CY, 40.0), (DI, 40.0), (ED, 77.0)]);
        site.written();

        // The token's owner changes what judge posted.
        site.teacher_grades(CY, 45.0);
        site.hands_in_again(CY, RIGHT);
        site.forget();
        site.pull_and_grade();
        site.push().exits(3).says(NAMES[2]);
        site.has_scores(&[(CY, 45.0)]);
        site.wrote_nothing();
    }
}

#[test]
fn a_student_cannot_pass_a_persons_grade_off_as_judges() {
    let site = Site::graded(Canvas, json!({}), &[student(ADA, PARTLY), student(BO, PARTLY)]);
    site.tell("save");
    site.push().exits(0);
    let posted = site.of(ADA)["feedback"][0].clone();
    site.tell("restore");
    site.teacher_grades(ADA, 40.0);
    site.ask(json!({ "do": "comment", "student": ADA, "text": posted, "by": ADA }));
    site.hands_in(ADA, RIGHT);
    site.pull_and_grade();
    site.push().exits(3);
    site.has_scores(&[(ADA, 40.0)]);
}

#[test]
fn a_persons_comments_and_files_stay() {
    const REMARK: &str = "<p>See me: a &lt; b,\nand vector<int> is <em>fine</em>.</p>";
    let with_files = json!({ "feedback_files": true });
    for (system, settings) in [(Canvas, json!({})), (Moodle, json!({})), (Moodle, with_files)] {
        let has_files = system == Canvas || settings["feedback_files"] == true;
        let class = [ADA, BO, CY, DI].map(|id| student(id, PARTLY));
        let site = Site::graded(system, settings, &class);
        site.teacher_comments(ADA, REMARK);
        if has_files {
            site.teacher_attaches(BO, "feedback.txt", "By hand");
            site.teacher_attaches(CY, "notes.txt", "By hand");
            site.teacher_comments(CY, REMARK);
        }
        site.push().exits(0);
        site.teacher_comments(DI, REMARK);
        if has_files {
            site.teacher_attaches(ADA, "more.txt", "By hand");
        }
        site.lab.case("sum/secret/1", "5 4\n", "9\n");
        site.judge("grade class").exits(0);
        site.push().exits(0);

        site.has_scores(&[ADA, BO, CY, DI].map(|id| (id, 100.0)));
        for id in [ADA, DI].into_iter().chain(has_files.then_some(CY)) {
            let stored = site.of(id)[site.either("feedback", "stored")].to_string();
            holds(&stored, json!(REMARK).to_string().trim_matches('"'));
        }
        for id in [ADA, BO, CY].into_iter().filter(|_| has_files) {
            holds(&site.of(id)["files"].to_string(), "By hand");
        }
        for id in [ADA, BO, CY, DI] {
            holds(&site.feedback(id), site.lab.feedback(&id.to_string()).trim());
        }
        site.written();
        site.push().exits(0);
        site.wrote_nothing();
    }
}

#[test]
fn an_attempt_that_has_been_superseded_is_not_graded() {
    for system in BOTH {
        let class = [ADA, BO, CY].map(|id| student(id, PARTLY));
        let site = Site::new(system, json!({}), &[&class[..], &[absent(DI)]].concat());
        site.configure("[gradebook]\nzero_for_missing = true").pull_and_grade();
        site.hands_in_again(ADA, RIGHT);
        site.hands_in(DI, RIGHT);
        // Cy hands in again after the preview, while Bo's grade is being saved.
        let command = hand_in(CY, RIGHT);
        site.fail(json!({ "how": "meanwhile", "match": site.save_label(), "command": command }));
        site.push().exits(3).says(NAMES[0]).says(NAMES[2]).says(NAMES[3]);
        assert_eq!(site.written(), [BO]);

        // Pulling does not make the old results any newer.
        site.pull().exits(0);
        site.push().exits(3);
        site.judge("report");
        site.push();
        for id in [ADA, CY, DI] {
            assert!(site.of(id)["score"].as_f64().is_none_or(|score| score == 100.0), "{id}");
        }
        site.pull_and_grade();
        site.push().exits(0);
        site.has_scores(&[(ADA, 100.0), (BO, 40.0), (CY, 100.0), (DI, 100.0)]);
    }
}

#[test]
fn a_grade_that_a_person_gives_while_the_push_runs_stays() {
    for system in BOTH {
        let site = Site::graded(system, json!({}), &[student(ADA, RIGHT), student(BO, RIGHT)]);
        let command = json!({ "do": "grade", "student": BO, "score": 12 });
        site.fail(json!({ "how": "meanwhile", "match": site.save_label(), "command": command }));
        site.push().exits(3).says(NAMES[1]);
        site.has_scores(&[(ADA, 100.0), (BO, 12.0)]);
    }
}

#[test]
fn a_score_with_a_deduction_is_not_posted_once_the_student_has_an_extension() {
    for system in BOTH {
        let site = Site::new(system, json!({}), &[with_attempts(ADA, [attempt(RIGHT, DUE + 1)])]);
        site.configure(TEN_A_DAY).pull_and_grade();
        let key = site.either("due", "extension");
        site.ask(json!({ "do": "edit", "student": ADA }).with(key, DUE + DAY));
        site.push().exits(3).says(NAMES[0]);
        site.wrote_nothing();
    }
}

#[test]
fn held_and_unmarked_work_stays_out_and_missing_work_gets_a_zero_only_if_asked() {
    for system in BOTH {
        let class = [student(ADA, RIGHT), student(BO, RIGHT), absent(CY)];
        let site = Site::new(system, json!({}), &class);
        site.configure("checks = [{ name = 'design', points = 50, marks = 'design.csv' }]");
        site.lab.write("design.csv", format!("student,points\n{ADA},25\n"));
        site.pull().exits(0);
        site.judge("grade class");
        site.push().exits(3).says(NAMES[1]);
        site.has_scores(&[(ADA, 75.0)]);
        site.has_nothing_for(&[BO, CY]);

        site.configure("[gradebook]\nzero_for_missing = true").pull_and_grade();
        site.push().exits(0);
        site.has_scores(&[(ADA, 100.0), (BO, 100.0), (CY, 0.0)]);
        site.hands_in(CY, PARTLY);
        site.pull_and_grade();
        site.push().exits(0);
        site.has_scores(&[(CY, 40.0)]);
    }
}

#[test]
fn one_who_has_left_the_course_is_not_graded() {
    for system in BOTH {
        let site = Site::graded(system, json!({}), &[student(ADA, RIGHT), student(BO, RIGHT)]);
        site.ask(json!({ "do": "edit", "student": ADA, "inactive": true }));
        site.push().exits(3).says(NAMES[0]);
        assert_eq!(site.written(), [BO]);
    }
}

#[test]
fn it_says_whether_students_will_see_the_result() {
    for system in BOTH {
        let site = Site::graded(system, json!({}), &[student(ADA, RIGHT)]);
        let shown = site.judge("push --dry-run").exits(0).says("at once").all();
        site.set("hidden", true);
        let hidden = site.judge("push --dry-run").exits(0).all();
        assert_ne!(shown, hidden);
        lacks(&hidden, "at once");
        site.push().exits(0);
        assert_eq!(site.of(ADA)["visible"], false);
    }
}

#[test]
fn what_does_not_take_points_is_refused_before_anything_is_written() {
    let of_canvas = json!([
        { "grading_type": "pass_fail" },
        { "grading_type": "not_graded" },
        { "moderated": true },
        { "published": false },
        { "rubric": true },
        { "points": null },
        { "points": 0 },
    ]);
    let of_moodle = json!([{ "points": -9 }, { "points": 0 }, { "rubric": true }]);
    for (system, all) in [(Canvas, of_canvas), (Moodle, of_moodle)] {
        let site = Site::graded(system, json!({}), &small_class());
        site.tell("save");
        for settings in all.as_array().unwrap() {
            println!("{settings}");
            site.tell("restore");
            site.ask(settings.clone().with("do", "set"));
            site.push().exits(2);
            site.wrote_nothing();
            site.pull().exits(0);
        }
    }
}

#[test]
fn each_member_of_a_group_gets_the_grade_and_the_feedback_once() {
    let together = json!({ "groups": true });
    let apart = together.clone().with("grade_individually", true);
    for (system, settings) in [(Canvas, together.clone()), (Canvas, apart), (Moodle, together)] {
        let class = [
            student(ADA, RIGHT).with("group", group(31)),
            absent(BO).with("group", group(31)),
            student(CY, PARTLY).with("group", group(32)),
            absent(DI).with("group", group(32)),
        ];
        let site = Site::graded(system, settings, &class);
        site.push().exits(0);
        site.has_scores(&[(ADA, 100.0), (BO, 100.0), (CY, 40.0), (DI, 40.0)]);
        for id in [ADA, BO, CY, DI] {
            assert_eq!(site.of(id)["feedback"].as_array().unwrap().len(), 1, "{}", site.of(id));
        }
        site.written();
        site.push().exits(0);
        site.wrote_nothing();
        site.hands_in(DI, RIGHT);
        site.pull_and_grade();
        site.push().exits(0);
        site.has_scores(&[(CY, 100.0), (DI, 100.0)]);
        assert_eq!(site.written(), [CY, DI]);
    }
}

#[test]
fn members_of_a_group_get_different_grades_only_where_the_lms_keeps_them_apart() {
    let together = json!({ "groups": true });
    let apart = together.clone().with("grade_individually", true);
    for (system, settings) in [(Canvas, together.clone()), (Canvas, apart), (Moodle, together)] {
        let can_differ = system == Moodle || settings["grade_individually"] == true;
        let class =
            [student(ADA, RIGHT).with("group", group(31)), absent(BO).with("group", group(31))];
        let site = Site::new(system, settings, &class);
        let adjust = format!("[[override]]\nstudent = '{BO}'\nreason = 'Absent'\nadjust = -10");
        site.lab.write("overrides.toml", adjust);
        site.pull_and_grade();
        if can_differ {
            site.push().exits(0);
            site.has_scores(&[(ADA, 100.0), (BO, 80.0)]);
        } else {
            site.push().exits(3).says(NAMES[1]);
            site.wrote_nothing();
        }
    }
}
