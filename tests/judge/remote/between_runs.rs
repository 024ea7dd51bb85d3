//! Pull and push where they meet other settings, or where the class changes between two runs.

use super::site::*;

#[test]
fn a_comment_from_a_worksheet_is_not_lost_under_a_marking_workflow() {
    let site = Site::graded(Moodle, json!({ "workflow": true }), &[student(ADA, RIGHT)]);
    site.ask(json!({ "do": "comment", "student": ADA, "text": "By worksheet", "by": -1 }));
    site.written();
    site.push().exits(3).says(NAMES[0]);
    site.wrote_nothing();
}

#[test]
fn an_extension_since_the_pull_may_change_which_attempt_counts() {
    let ada = with_attempts(ADA, [attempt(WRONG, DUE - HOUR), attempt(RIGHT, DUE + HOUR)]);
    let site = Site::new(Moodle, json!({}), &[ada]);
    site.configure(&format!("{TEN_A_DAY}[submissions]\nattempts = 'last-on-time'"))
        .pull_and_grade();
    site.ask(json!({ "do": "edit", "student": ADA, "extension": DUE + DAY }));
    site.push().exits(3);
    site.wrote_nothing();
}

#[test]
fn an_extension_gives_no_less_time_than_the_config_and_no_zero_while_it_runs() {
    let late = |id| with_attempts(id, [attempt(RIGHT, DUE + 5 * DAY)]);
    let class = [
        late(ADA).with("extension", DUE + DAY),
        late(BO),
        absent(CY).with("extension", DUE + 100_000 * DAY),
        absent(DI).with("extension", DUE + DAY),
    ];
    let site = Site::new(Moodle, json!({}), &class);
    let config =
        format!("{TEN_A_DAY}due = 2024-03-08 12:00:00\n[gradebook]\nzero_for_missing = true");
    site.configure(&config).pull_and_grade();
    site.push().exits(3).says(NAMES[2]);
    site.has_scores(&[(ADA, 100.0), (BO, 100.0), (DI, 0.0)]);
    site.has_nothing_for(&[CY]);
}

#[test]
fn results_of_part_of_a_class_are_refused_and_a_grade_without_work_is_named() {
    let site = Site::graded(Moodle, json!({}), &[student(ADA, RIGHT), student(BO, RIGHT)]);
    site.judge(&format!("grade class --student {ADA} --out part")).exits(0);
    site.judge("push --yes --out part").exits(2).says("only some of the class");
    site.push().exits(0);
    let removal = json!({ "do": "submit", "student": BO, "draft": true, "in_place": true });
    site.ask(removal);
    site.pull_and_grade();
    site.push().exits(3).says("still have the 100");
}

#[test]
fn early_feedback_is_on_the_newest_attempt_whichever_is_best() {
    let hidden_answer_alone =
        |id, source| with_attempts(id, [attempt(PARTLY, DUE - DAY), attempt(source, DUE - HOUR)]);
    let site = Site::new(
        Canvas,
        json!({}),
        &[hidden_answer_alone(ADA, "echo 86008\n"), hidden_answer_alone(BO, "echo 1\n")],
    );
    site.configure("[submissions]\nattempts = 'best'").pull_and_grade();
    site.judge("push --early --yes").exits(0);
    for id in [ADA, BO] {
        holds(&site.feedback(id), "0 of 1 passed");
    }
}

#[test]
fn feedback_that_has_to_leave_its_file_says_so_and_is_still_replaced() {
    let site = Site::graded(Moodle, json!({ "feedback_files": true }), &[student(ADA, WRONG)]);
    site.teacher_comments(ADA, "Come and see me");
    site.push().exits(0);
    site.teacher_attaches(ADA, "notes.txt", "Mine");
    for source in [PARTLY, RIGHT] {
        site.hands_in_again(ADA, source);
        site.pull_and_grade();
        site.push().exits(0);
    }
    assert_eq!(site.feedback(ADA).matches("This replaces the earlier feedback.txt").count(), 1);
    site.has_scores(&[(ADA, 100.0)]);
}
