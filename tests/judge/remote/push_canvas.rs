//! Pushing past the traps that are Canvas's alone.

use super::site::*;

#[test]
fn no_excuse_is_ended_and_an_override_makes_one() {
    let class = [
        student(ADA, RIGHT).with("excused", true),
        student(BO, RIGHT),
        student(CY, RIGHT),
        student(DI, RIGHT),
    ];
    let site = Site::new(Canvas, json!({}), &class);
    let excuse = format!("[[override]]\nstudent = '{DI}'\nreason = 'Ill'\nexcused = true");
    site.lab.write("overrides.toml", excuse);
    site.pull_and_grade();
    site.ask(json!({ "do": "excuse", "student": BO }));
    site.push();
    assert_eq!(
        [ADA, BO, CY, DI].map(|id| site.of(id)["excused"] == true),
        [true, true, false, true]
    );
    assert_eq!(site.written(), [CY, DI]);
    lacks(&site.feedback(DI), "Ill");
    site.push();
    site.wrote_nothing();
}

#[test]
fn lateness_is_deducted_once() {
    for (deduction, score) in [(json!(null), 90.0), (json!(0), 90.0), (json!(25), 75.0)] {
        let class = [with_attempts(ADA, [attempt(RIGHT, DUE + HOUR)]), student(BO, RIGHT)];
        let site = Site::new(Canvas, json!({ "deduction": deduction }), &class);
        site.configure(TEN_A_DAY).pull_and_grade();
        site.push().exits(0);
        site.has_scores(&[(ADA, score), (BO, 100.0)]);
        site.written();
        site.push().exits(0);
        site.wrote_nothing();
    }
}

#[test]
fn a_late_policy_that_changed_after_the_pull_does_not_deduct_twice_or_never() {
    for (before, after) in [(0, 25), (25, 0)] {
        let class = [with_attempts(ADA, [attempt(RIGHT, DUE + HOUR)])];
        let site = Site::new(Canvas, json!({ "deduction": before }), &class);
        site.configure(TEN_A_DAY).pull_and_grade();
        site.set("deduction", after);
        let code = site.push().code;
        let right = if after == 0 { 90.0 } else { 75.0 };
        match site.of(ADA)["score"].as_f64() {
            Some(score) => assert_eq!(score, right),
            None => assert_ne!(code, Some(0)),
        }
    }
}

#[test]
fn the_missing_policys_zero_is_replaced_and_a_tools_grade_is_not() {
    let site = Site::new(Canvas, json!({}), &[absent(ADA), student(BO, RIGHT)]);
    site.ask(json!({ "do": "grade", "student": ADA, "score": 0, "by": null }));
    site.ask(json!({ "do": "grade", "student": BO, "score": 9, "by": -5_000_000_000_i64 }));
    site.hands_in(ADA, RIGHT);
    site.pull_and_grade();
    site.push().exits(3).says(NAMES[1]);
    site.has_scores(&[(ADA, 100.0), (BO, 9.0)]);
}

#[test]
fn a_groups_grade_does_not_spill_onto_a_member_who_has_a_persons_grade_or_an_excuse() {
    let class = [
        student(ADA, RIGHT).with("group", group(31)),
        absent(BO).with("group", group(31)),
        student(CY, RIGHT).with("group", group(32)).with("excused", true),
        absent(DI).with("group", group(32)),
    ];
    let site = Site::graded(Canvas, json!({ "groups": true, "grade_individually": true }), &class);
    site.teacher_grades(BO, 61.0);
    site.set("grade_individually", false);
    site.push().exits(3);
    site.has_scores(&[(BO, 61.0), (DI, 100.0)]);
    assert_eq!(site.of(CY)["excused"], true);
}

#[test]
fn a_score_is_not_taken_for_the_label_of_a_scheme() {
    let settings = json!({ "points": 10, "grading_type": "gpa_scale" });
    let site = Site::graded(Canvas, settings, &[student(ADA, PARTLY)]);
    match site.push().code {
        Some(0) => site.has_scores(&[(ADA, 4.0)]),
        code => assert_eq!((code, site.written()), (Some(2), vec![])),
    }
}

#[test]
fn a_refused_attachment_is_reported_and_its_grade_is_still_known_as_judges() {
    let site = Site::graded(Canvas, json!({ "refuse_attachments": true }), &[student(ADA, PARTLY)]);
    site.push().exits(3).says(NAMES[0]);
    site.set("refuse_attachments", false);
    site.push().exits(0);
    site.has_scores(&[(ADA, 40.0)]);
    assert_eq!(site.of(ADA)["files"].as_array().unwrap().len(), 1);
    site.hands_in(ADA, RIGHT);
    site.pull_and_grade();
    site.push().exits(0);
    site.has_scores(&[(ADA, 100.0)]);
}

#[test]
fn a_closed_grading_period_saves_nothing_and_says_so() {
    let site = Site::graded(Canvas, json!({ "closed_period": true }), &[student(ADA, RIGHT)]);
    assert_ne!(site.push().says(NAMES[0]).code, Some(0));
    site.has_nothing_for(&[ADA]);
}
