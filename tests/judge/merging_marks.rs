//! Two markers' work, merged by git.

use std::process::Command;

use serde_json::{Value, json};

use crate::lab::*;
use crate::review_server::{Review, unmarked_class};

pub fn git(lab: &Lab, line: &str) -> Ran {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=Sample", "-c", "user.email=sample@example.test"]);
    Ran::of(git.args(line.split(' ')).current_dir(&lab.0))
}

/// Each marks on a branch of their own. Returns git's merge of the two.
fn merge(lab: &Lab, one: impl Fn(&Review), two: impl Fn(&Review)) -> Ran {
    let run = |lines: &[&str]| lines.iter().for_each(|line| drop(git(lab, line).exits(0)));
    lab.write(".gitignore", "results\n.judge\n.state");
    run(&["init -b one", "add .", "commit -m start", "branch two"]);
    one(&Review::start(lab));
    run(&["add .", "commit -m one", "checkout two"]);
    two(&Review::start(lab));
    run(&["add .", "commit -m two"]);
    git(lab, "merge one -m both")
}

fn of_item(kind: &str, id: &str, value: Value) -> (Value, Value) {
    (json!({ "kind": kind, "check": "design", "id": id }), value)
}

fn add_item(review: &Review, label: &str, points: i64) {
    let fields =
        [("item-label", json!(label)), ("item-points", json!(points)), ("item-place", json!(2))];
    assert_eq!(review.set("ada", &fields.map(|(kind, value)| of_item(kind, label, value))).0, 200);
    assert_eq!(review.mark("ada", "applied", label, json!("full")).0, 200);
}

fn comment(review: &Review, id: &str, text: &str) {
    let field = json!({ "student": "ada", "kind": "file-comment", "id": id });
    assert_eq!(
        review.set("ada", &[(field, json!({ "file": "sum.py", "lines": [2, 2], "text": text }))]).0,
        200
    );
}

fn add_override(review: &Review, owner: &str, keys: Value) {
    let action = json!({ "add": { "keys": keys, "seen": [], "isConfirmed": true } });
    assert_eq!(review.post("override", &json!({ "owner": owner, "action": action })).0, 200);
}

#[test]
fn changes_to_different_fields_of_one_student_merge_with_items_and_overrides() {
    if !has_program("git") {
        return;
    }
    let lab = unmarked_class();
    let released = "student = \"bo\"\n\n[marks.design]\npoints = \"full\"\nitems = [\"Unclear names\"]\ncomment = \"Old.\"\n";
    lab.write("marks/sum/bo.toml", released);
    let one = |review: &Review| {
        add_item(review, "Slow", -1);
        comment(review, "a", "From one");
        review.set("ada", &[of_item("item-points", "Unclear names", json!(-4))]);
        review.mark("bo", "comment", "", json!("New."));
        add_override(review, "ada", json!({ "reason": "one", "adjust": -10 }));
    };
    let two = |review: &Review| {
        add_item(review, "Rude", -3);
        comment(review, "b", "From two");
        review.set(
            "ada",
            &[
                of_item("item-label", "Unclear names", json!("Vague")),
                of_item("item-points", "No functions", json!(-6)),
            ],
        );
        review.mark("bo", "applied", "No functions", json!("full"));
        add_override(review, "ada", json!({ "reason": "two", "adjust": -20 }));
    };
    merge(&lab, one, two).exits(0);
    lab.judge("report").exits(3);
    lab.report().scores(&[("ada", 66.0), ("bo", 90.0)]);
    ["From one", "From two"].iter().for_each(|text| holds(&lab.feedback("ada"), text));
    ["Vague (-4); No functions (-6)", "New."]
        .iter()
        .for_each(|text| holds(&lab.feedback("bo"), text));
    assert_eq!(lab.read("marks/sum/bo.toml"), released);
}

#[test]
fn a_true_clash_keeps_both_versions_and_gives_no_score_until_one_is_chosen() {
    if !has_program("git") {
        return;
    }
    let lab = unmarked_class();
    lab.write(
        "judge.toml",
        lab.read("judge.toml") + "[late]\ndue = 2026-10-01 12:00:00\nzone = 'UTC'",
    );
    let marker = |points: i64| {
        move |review: &Review| {
            review.mark("ada", "points", "", json!(points));
            review.mark("bo", "applied", "Unclear names", json!("full"));
            review.set("bo", &[of_item("item-points", "Unclear names", json!(-points))]);
            review.mark("cy", "points", "", json!(20));
            add_override(
                review,
                "cy",
                json!({ "reason": "ill", "due": format!("2026-10-{points} 12:00:00") }),
            );
        }
    };
    merge(&lab, marker(12), marker(15)).exits(1);
    let ran = lab.judge("report").exits(3).says("two people changed the points, to 15 or 12");
    ran.says("the points of the item `Unclear names`, to -15 or -12")
        .says("different values to `due`");
    assert_eq!(["ada", "bo", "cy"].map(|id| lab.report().score(id)), [None; 3]);

    let review = Review::start(&lab);
    review.mark("ada", "points", "", json!(12));
    review.set("bo", &[of_item("item-points", "Unclear names", json!(-15))]);
    let id = review.get("student?id=cy")["overrides"][0]["id"].take();
    review.post("override", &json!({ "owner": "cy", "action": { "withdraw": id } }));
    review.stop();
    lab.report().scores(&[("ada", 92.0), ("bo", 85.0), ("cy", 100.0)]);
    assert!(lab.tree("marks").iter().all(|(_, text)| !text.contains("<<<")));
}

#[test]
fn an_item_that_one_removes_and_another_applies_stays() {
    if !has_program("git") {
        return;
    }
    let lab = unmarked_class();
    let removes = |review: &Review| {
        drop(review.set("ada", &[of_item("item-removed", "No functions", json!(true))]))
    };
    let applies =
        |review: &Review| drop(review.mark("ada", "applied", "No functions", json!("full")));
    merge(&lab, removes, applies).exits(0);
    lab.judge("report").exits(3);
    lab.report().scores(&[("ada", 95.0)]);
}

#[test]
fn a_change_by_hand_under_one_from_the_page_is_a_clash() {
    let lab = unmarked_class();
    let review = Review::start(&lab);
    review.mark("ada", "applied", "No functions", json!("full"));
    review.set("ada", &[of_item("item-points", "No functions", json!(-8))]);
    review.stop();
    let config = lab.read("judge.toml");
    lab.write("judge.toml", config.replace("-5", "-6"))
        .judge("report")
        .exits(3)
        .says("to -8 or -6");
    lab.write(
        "judge.toml",
        config.replace("-5", "-8").replace("'No functions'", "'Flat', was = ['No functions']"),
    );
    lab.judge("report").exits(3);
    lab.report().scores(&[("ada", 92.0)]);
}

#[test]
fn a_mark_that_one_took_away_and_another_changed_is_a_clash() {
    if !has_program("git") {
        return;
    }
    let lab = unmarked_class();
    Review::start(&lab).mark("ada", "points", "", json!(15));
    let marker =
        |points: Value| move |review: &Review| _ = review.mark("ada", "points", "", points.clone());
    merge(&lab, marker(Value::Null), marker(json!(12))).exits(1);
    lab.judge("report").exits(3).says("two people changed the points");
}

#[test]
fn two_fields_that_a_merge_left_in_one_file_are_both_kept() {
    let lab = unmarked_class();
    let line = |id: &str, points: i64| json!({ "field": { "student": id, "kind": "points", "check": "design" }, "value": points });
    let both =
        format!("<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> two\n", line("ada", 11), line("bo", 12));
    lab.write("marks/sum/bo/design.json", both);
    Review::start(&lab).mark("bo", "points", "", json!(13));
    lab.judge("report").exits(3);
    lab.report().scores(&[("ada", 91.0), ("bo", 93.0)]);
}

#[test]
fn a_mark_over_a_lowered_check_waits_and_can_be_corrected() {
    let lab = unmarked_class();
    Review::start(&lab).mark("ada", "points", "", json!(18));
    lab.write("judge.toml", lab.read("judge.toml").replace("points = 20", "points = 15"));
    lab.judge("report").exits(3).says("the mark is 18, which is not from 0 to 15 any more");
    let review = Review::start(&lab);
    assert_ne!(review.mark("ada", "points", "", json!(16)).0, 200);
    assert_eq!(review.mark("ada", "points", "", json!(14)).0, 200);
    drop(review);
    lab.judge("report").exits(3);
    lab.report().scores(&[("ada", 89.0)]);
}
