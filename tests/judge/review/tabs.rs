//! Two tabs lose nothing of each other's, and both stay true.

use super::*;
use crate::review_server::unmarked_class;

#[test]
fn every_tab_shows_the_others_changes() {
    let lab = unmarked_class();
    let review = Review::start(&lab);
    let Some(mut page) = open(&review, "#student=ada") else { return };
    page.click(&number(2));
    page.type_in("From tab");
    page.eval("void (window.typedIn = document.activeElement)");
    let first = page.new_tab(&format!("{}#student=ada", review.address));
    page.wait_until_loaded();
    page.type_in("1");
    page.type_in("e");
    page.eval(
        "(document.querySelector('.editor .points').focus(), document.activeElement.select())",
    );
    page.press(&["-", "8", "Enter"]);
    page.shows("#total", "92 / 100");

    let second = page.turn_to(first);
    page.shows(".item", "Unclear names−8");
    page.shows("#total", "92 / 100");
    assert_eq!(page.eval("window.typedIn === document.activeElement"), true);
    page.type_in(" one");
    page.press(&["Enter", "Escape"]);
    page.choose("Write the reports");
    page.shows("#reports", "has every change");
    holds(&lab.feedback("ada"), "From tab one");

    let first = page.turn_to(second);
    page.until("document.querySelector('.editable textarea')?.value === 'From tab one'");
    page.type_in("uf");
    page.turn_to(first);
    page.shows("#reports", "lack the latest changes");
    page.shows("#marking .progress", "2 of 3 marked");
}

#[test]
fn a_true_clash_shows_both_versions_and_leaves_the_work_unmarked() {
    let lab = unmarked_class();
    let review = Review::start(&lab);
    let Some(mut page) = open(&review, "#student=ada") else { return };
    page.type_in("g12");
    review.mark("ada", "points", "", 15.into());
    page.shows("#total", "95 / 100");
    page.press(&["Enter"]);
    page.shows(".concern", "two people changed the points, to 15 or 12");
    assert_eq!(page.texts(".version p"), ["15", "12"]);
    lab.judge("report").exits(3).says("to 15 or 12");
    assert_eq!(lab.report().score("ada"), None);
    page.choose("Keep this");
    page.shows("#total", "95 / 100");

    page.type_in("mMine");
    page.wait_until_saved();
    let field = serde_json::json!({ "student": "ada", "kind": "comment", "check": "design" });
    let unseen = serde_json::json!({ "field": field, "from": [null], "to": ["Theirs"] });
    review.post("step", &serde_json::json!({ "problem": "sum", "changes": [unseen] }));
    page.shows(".version", "Theirs");
    page.type_in(" too");
    page.choose("Keep both");
    page.shows("#total", "95 / 100");
    assert_eq!(page.values(".mark textarea"), ["Theirs\nMine too"]);
}

#[test]
fn a_mark_that_is_refused_for_a_broken_file_is_kept_until_it_can_be_saved() {
    let lab = unmarked_class();
    let config = lab.read("judge.toml");
    let review = Review::start(&lab);
    let Some(mut page) = open(&review, "#student=ada") else { return };
    lab.write("judge.toml", format!("{config}half = "));
    page.type_in("2mKept");
    page.shows("#notices", "Not saved: “No functions” applied in design, for ada");
    lab.write("judge.toml", config);
    page.choose("Try again");
    page.wait_until_saved();
    review.stop();
    lab.report().scores(&[("ada", 95.0)]);
    holds(&lab.feedback("ada"), "Kept");
}
