//! `judge push --early`: feedback on the visible parts, and nothing else.

use super::site::*;

const EARLY: &str = "push --early --yes";

/// The stamp has a hash of the work.
fn without_stamp(feedback: &str) -> String {
    feedback.split_inclusive('\n').filter(|line| !line.starts_with("Posted by judge")).collect()
}

#[test]
fn nothing_tells_one_who_passes_the_hidden_cases_from_one_who_fails_them() {
    for system in BOTH {
        let site = Site::new(system, json!({}), &[]);
        let posted = [RIGHT, PARTLY].map(|source| {
            site.forget();
            site.load(json!({}), &[student(ADA, source)]).pull_and_grade();
            site.judge(EARLY).exits(0);
            assert_eq!(site.of(ADA)["score"], json!(null));
            without_stamp(&site.feedback(ADA))
        });
        holds(&posted[0], "sample");
        assert_eq!(posted[0], posted[1]);
        lacks(&posted[0], "8600");
    }
}

#[test]
fn each_attempt_is_answered_once_even_from_a_fresh_folder_and_then_graded() {
    for system in BOTH {
        let class = [student(ADA, WRONG), student(BO, RIGHT), absent(CY)];
        let site = Site::new(system, json!({}), &class);
        site.configure("[gradebook]\nzero_for_missing = true").pull_and_grade();
        site.judge("push --early").exits(2);
        site.wrote_nothing();
        site.judge(EARLY).exits(0);
        assert_eq!(site.written(), [ADA, BO]);
        site.judge(EARLY).exits(0);
        site.wrote_nothing();

        // Bo's second attempt has the same outcome as his first.
        site.hands_in(BO, RIGHT);
        site.forget();
        site.pull_and_grade();
        site.judge(EARLY).exits(0);
        assert_eq!(site.written(), [BO]);
        assert_eq!([ADA, BO, CY].map(|id| site.of(id)["score"].as_f64()), [None; 3]);

        site.push().exits(0);
        site.has_scores(&[(ADA, 0.0), (BO, 100.0), (CY, 0.0)]);
        site.written();
        // The cron line that nobody switched off.
        site.judge(EARLY).exits(0);
        site.push().exits(0);
        site.wrote_nothing();
    }
}

#[test]
fn early_feedback_changes_no_grade_or_comment_and_takes_over_none() {
    for system in BOTH {
        let site = Site::graded(system, json!({}), &[student(ADA, PARTLY), student(BO, PARTLY)]);
        site.teacher_grades(ADA, 33.33333);
        site.teacher_comments(ADA, "Come and see me");
        site.push().exits(3);
        for id in [ADA, BO] {
            site.hands_in_again(id, RIGHT);
        }
        site.pull_and_grade();
        site.written();
        site.judge(EARLY).exits(0);
        assert_eq!(site.written(), [ADA, BO]);
        site.has_scores(&[(ADA, 33.33333), (BO, 40.0)]);
        holds(&site.feedback(ADA), "Come and see me");
        site.push().exits(3);
        site.has_scores(&[(ADA, 33.33333), (BO, 100.0)]);
    }
}

#[test]
fn early_feedback_is_on_the_newest_attempt_and_does_not_tell_which_is_best() {
    for system in BOTH {
        let site = Site::new(system, json!({}), &[]);
        site.configure("[submissions]\nattempts = 'best'");
        let posted = [RIGHT, PARTLY].map(|first| {
            let class = [with_attempts(ADA, [attempt(first, DUE - DAY), attempt(PARTLY, DUE)])];
            site.forget();
            site.load(json!({}), &class).pull_and_grade();
            let code = site.judge(EARLY).code;
            (code, without_stamp(&site.feedback(ADA)))
        });
        assert_eq!(posted[0], posted[1]);
    }
}
