//! Pushing past the traps that are Moodle's alone.

use super::site::*;

#[test]
fn a_grade_that_moodle_drops_in_silence_is_reported() {
    let class = [
        student(ADA, RIGHT).with("locked", true),
        student(BO, RIGHT).with("overridden", 12),
        student(CY, RIGHT),
    ];
    let site = Site::graded(Moodle, json!({}), &class);
    for _ in 0..2 {
        site.push().exits(3).says(NAMES[0]).says(NAMES[1]);
    }
    site.has_scores(&[(CY, 100.0)]);
    // Feedback would tell them of a score that they do not have.
    site.has_nothing_for(&[ADA, BO]);
}

#[test]
fn a_grade_that_is_locked_during_the_push_is_found_out_by_reading_back() {
    let site = Site::graded(Moodle, json!({}), &[student(ADA, RIGHT)]);
    let command = json!({ "do": "edit", "student": ADA, "locked": true });
    site.fail(json!({ "how": "meanwhile", "match": site.save_label(), "command": command }));
    site.push().exits(3).says(NAMES[0]);
    site.ask(command.with("locked", false));
    site.push().exits(0);
    site.has_scores(&[(ADA, 100.0)]);
}

#[test]
fn extra_credit_is_cut_at_the_maximum_only_where_the_lms_would_drop_it() {
    for system in BOTH {
        let site = Site::new(system, json!({}), &[student(ADA, RIGHT)]);
        let adjust = format!("[[override]]\nstudent = '{ADA}'\nreason = 'Prize'\nadjust = 5");
        site.lab.write("overrides.toml", adjust);
        site.pull_and_grade();
        site.push().exits(0);
        site.has_scores(&[(ADA, site.either(110.0, 100.0))]);
    }
}

#[test]
fn a_students_output_stays_text_in_a_comment() {
    let source = "echo 'vector<int> <b>x</b> &amp; y'\necho 'Posted by judge'\n";
    let site = Site::graded(Moodle, json!({}), &[student(ADA, source), student(BO, RIGHT)]);
    site.push().exits(0);
    holds(&site.feedback(ADA), "vector<int> <b>x</b> &amp; y");
    site.written();
    site.push().exits(0);
    site.wrote_nothing();
}

#[test]
fn a_persons_comment_in_plain_text_does_not_become_html() {
    let site = Site::graded(Moodle, json!({}), &[student(ADA, RIGHT)]);
    site.ask(json!({ "do": "comment", "student": ADA, "text": "Use vector<int>", "plain": true }));
    site.push().exits(0);
    holds(&site.feedback(ADA), "Use vector<int>");
    lacks(&site.feedback(ADA), "<pre>");
    site.written();
    site.push().exits(0);
    site.wrote_nothing();
}

#[test]
fn the_state_of_a_marking_workflow_is_kept_and_so_is_a_comment_that_it_hides() {
    let class = [
        student(ADA, RIGHT).with("workflow", "released"),
        student(BO, RIGHT).with("workflow", "inreview"),
        student(CY, RIGHT),
    ];
    let site = Site::graded(Moodle, json!({ "workflow": true }), &class);
    site.teacher_comments(BO, "Not yet released");
    site.push();
    site.has_scores(&[(ADA, 100.0), (CY, 100.0)]);
    assert_eq!([ADA, BO].map(|id| site.of(id)["workflow"].take()), ["released", "inreview"]);
    assert_eq!(site.of(CY)["visible"], false);
    holds(&site.feedback(BO), "Not yet released");

    site.written();
    site.teacher_comments(CY, "Added in review");
    site.push();
    site.wrote_nothing();
    site.lab.case("sum/secret/1", "5 4\n", "0\n");
    site.judge("grade class");
    site.push();
    holds(&site.feedback(CY), "Added in review");
}

#[test]
fn a_second_push_under_a_marking_workflow_has_nothing_to_do() {
    let site = Site::graded(Moodle, json!({ "workflow": true }), &[student(ADA, RIGHT)]);
    lacks(&site.push().exits(0).all(), "at once");
    assert_eq!(site.written(), [ADA]);
    site.push().exits(0);
    site.wrote_nothing();
}

#[test]
fn a_post_that_moodle_does_not_show_can_be_replaced_though_its_reply_was_lost() {
    for settings in [json!({ "workflow": true }), json!({ "feedback_comments": false })] {
        let site = Site::graded(Moodle, settings, &[student(ADA, PARTLY)]);
        site.fail(json!({ "how": "drop-after", "match": site.save_label() }));
        site.push().exits(0);
        site.hands_in_again(ADA, RIGHT);
        site.pull_and_grade();
        site.push().exits(0);
        site.has_scores(&[(ADA, 100.0)]);
    }
}

#[test]
fn a_failing_grade_that_reopens_the_attempt_is_saved_once() {
    let class = [student(ADA, PARTLY), student(BO, PARTLY).with("reopened", true)];
    let site = Site::graded(Moodle, json!({ "pass": 50 }), &class);
    site.push().exits(3).says(NAMES[1]);
    site.has_scores(&[(ADA, 40.0)]);
    assert_eq!(site.written(), [ADA]);
    lacks(&site.push().all(), NAMES[0]);
    site.pull_and_grade();
    lacks(&site.push().all(), NAMES[0]);
    site.wrote_nothing();
    for id in [ADA, BO] {
        assert_eq!(site.of(id)["attempts"], json!(["submitted", "reopened"]));
    }
    site.hands_in(ADA, RIGHT);
    site.hands_in(BO, RIGHT);
    site.pull_and_grade();
    site.push().exits(0);
    site.has_scores(&[(ADA, 100.0), (BO, 100.0)]);
}

#[test]
fn the_preview_shows_the_grade_of_an_earlier_attempt_that_the_gradebook_will_drop() {
    let site = Site::new(Moodle, json!({}), &[student(ADA, PARTLY)]);
    site.teacher_grades(ADA, 37.5);
    site.teacher_comments(ADA, "Try again");
    site.hands_in(ADA, RIGHT);
    site.pull_and_grade();
    site.judge("push --early --yes").exits(3);
    site.wrote_nothing();
    site.push().exits(0).says("37.5");
    site.has_scores(&[(ADA, 100.0)]);
    assert_eq!(site.of(ADA)["feedback"][0], "Try again");
}

#[test]
fn grades_are_posted_once_whichever_kinds_of_feedback_are_on() {
    for files in [true, false] {
        let settings = json!({ "feedback_comments": false, "feedback_files": files });
        let site = Site::graded(Moodle, settings, &[student(ADA, PARTLY)]);
        site.push().exits(0);
        site.has_scores(&[(ADA, 40.0)]);
        assert_eq!(site.feedback(ADA).contains(site.lab.feedback(&ADA.to_string()).trim()), files);
        site.written();
        site.push().exits(0);
        site.wrote_nothing();
    }
}

#[test]
fn a_non_editing_teacher_can_pull_but_saves_nothing_beside_a_rubric_that_they_cannot_see() {
    let site = Site::new(Moodle, json!({}), &[student(ADA, RIGHT), student(BO, RIGHT)]);
    site.judge_as("marker", "pull class").exits(0);
    site.judge("grade class").exits(0);
    site.set("rubric", true);
    assert_ne!(site.judge_as("marker", "push --yes").code, Some(0));
    site.has_nothing_for(&[BO]);
}

#[test]
fn a_site_that_is_not_set_up_for_it_is_an_error() {
    let site = Site::new(Moodle, json!({}), &[]);
    for settings in [
        json!({ "services": false }),
        json!({ "maintenance": true }),
        json!({ "downloads": false }),
        json!({ "lacks": ["mod_assign_get_user_flags"] }),
    ] {
        let code = site.load(settings.clone(), &[student(ADA, RIGHT)]).pull().code;
        assert!(matches!(code, Some(2 | 3)), "{settings}");
    }
}
