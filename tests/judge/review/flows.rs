//! The main flows, each in Chromium and in Firefox.

use super::*;
use crate::review_server::unmarked_class;

fn mark_by_keyboard(start: Start) {
    let lab = unmarked_class();
    let review = Review::start(&lab);
    let Some(mut page) = open_in(start, &review, "") else { return };
    page.shows("#marking .progress", "0 of 3 marked");
    // No key waits for the page, as a quick marker's would not.
    page.type_in("u12jjJcName these.");
    page.press(&["Enter"]);
    page.shows("#total", "93 / 100");
    assert_eq!(page.texts(".line .remark")[0], "# Author: Some One");
    page.type_in("ug12,5");
    page.press(&["Enter"]);
    page.type_in("jcname");
    page.shows(".earlier", "Name these.");
    page.press(&["ArrowDown", "Enter"]);
    page.type_in("ufm<b>Well</b> done");
    page.shows("#bar .progress", "3 of 3 marked");
    page.wait_until_saved();

    page.reload();
    page.shows(OPEN, "cy");
    assert_eq!(page.values(".mark textarea"), ["<b>Well</b> done"]);
    page.eval("history.back()");
    page.shows(OPEN, "bo");
    page.shows(".mark", "12.5 / 20");
    drop(review);

    std::fs::remove_dir_all(lab.path("class")).unwrap();
    lab.judge("report").exits(0);
    lab.report().scores(&[("ada", 93.0), ("bo", 92.5), ("cy", 100.0)]);
    let feedback = lab.feedback("ada");
    holds(&feedback, "13 / 20  Unclear names (-2); No functions (-5); counted from 20");
    holds(
        &feedback,
        "sum.py, lines 2 to 3:\n    | 2  x = input().split()\n    | 3  y = map(int, x)\n    Name these.",
    );
    holds(&lab.feedback("bo"), "line 1:\n    | 1  # Author: Some One\n    Name these.");
    holds(&lab.read("results/feedback/cy.html"), "&#60;b&#62;Well");
}

fn comment_by_mouse_and_undo(start: Start) {
    let lab = unmarked_class();
    let review = Review::start(&lab);
    let Some(mut page) = open_in(start, &review, "#student=ada") else { return };
    page.click(".item");
    page.click(&number(1));
    page.click(&number(2));
    page.type_in("A fault here");
    page.shift_click(&number(4));
    page.type_in(", too");
    page.until("document.querySelectorAll('.editable').length === 1");
    assert_eq!(page.texts(".editable h4"), ["lines 2 to 4"]);
    assert_eq!(page.values(".editable textarea"), ["A fault here, too"]);
    assert_eq!(page.marks(), ["18 / 20"]);

    page.choose("Delete");
    page.type_in("fn");
    page.shows(OPEN, "bo");
    page.type_in("2g7");
    page.press(&["Escape"]);
    assert_eq!(page.marks(), ["15 / 20"]);
    page.press(&["Control+z", "Control+z"]);
    page.shows("#said", "Undone: full marks in design, for ada");
    page.shows(OPEN, "ada");
    assert_eq!(page.marks(), ["18 / 20"]);
    page.choose("Undo");
    page.shows("#said", "Undone: the deletion of a comment on lines 2 to 4");
    page.press(&["Control+Shift+Z", "Control+z"]);
    page.wait_until_saved();
    review.stop();
    holds(&lab.feedback("ada"), "print(sum(y))\n    A fault here, too");
    assert_eq!(["ada", "bo"].map(|id| lab.report().score(id)), [Some(98.0), None]);
}

fn restart(start: Start) {
    let lab = unmarked_class();
    let review = Review::start(&lab);
    let Some(mut page) = open_in(start, &review, "") else { return };
    for field in ["#marker", "#markers"] {
        page.eval(&format!("document.querySelector('{field}').select()"));
        page.enter(field);
        page.type_in("2");
    }
    assert_eq!(page.values("#marker, #markers"), ["2", "2"]);
    page.shows("#marking .progress", "0 of 1 marked");
    page.click("#marking .hide-names");
    page.type_in("u");
    page.shows(OPEN, "Student 3");
    eventually("the preferences are saved", || {
        review.get("session")["preferences"]["hidesNames"] == true
    });

    let first_secret = review.secret().to_owned();
    drop(review);
    page.type_in("1mTyped while it was down");
    page.press(&["Enter"]);
    page.type_in("eHalf an item");
    page.shows("#notices", "does not answer");
    page.shows("#saved", "Not saved yet");
    let review = Review::start(&lab);
    assert_ne!(review.secret(), first_secret);
    page.shows("#total", "98 / 100");

    page.reload();
    page.shows(OPEN, "Student 3");
    page.shows("#saved", "Not saved: the items of design");
    assert_eq!(
        page.values(".editor .new, .mark textarea"),
        ["Typed while it was down", "Half an item"]
    );
    page.shows("#bar .progress", "1 of 1 marked");
}

fn edit_items(start: Start) {
    let lab = unmarked_class();
    let config = lab.read("judge.toml");
    let review = Review::start(&lab);
    let Some(mut page) = open_in(start, &review, "") else { return };
    page.type_in("u1u1ueNo functions");
    page.shows(OPEN, "cy");
    page.press(&["Tab", "-", "1", "Enter"]);
    page.shows(".editor .mistake", "Another item is called");
    assert_eq!(page.values(".editor .new, .editor .new + input"), ["No functions", "-1"]);
    page.eval("(document.querySelector('.editor .new').focus(), document.activeElement.select())");
    page.type_in("Too slow");
    page.press(&["Escape", "p", "n"]);
    page.wait_until_loaded();
    page.shows(OPEN, "cy");
    page.enter(".editor .submit");
    page.shows(".item", "Too slow");
    page.type_in("3");
    page.eval("(document.querySelector('.editor input').focus(), document.activeElement.select())");
    page.type_in("Vague names");
    page.press(&["Tab", "-", "4", "Enter"]);
    page.shows(".item", "Vague names−4");
    page.choose("Remove");
    page.shows("#notices", "this item is in 2 marks");
    page.press(&["Control+z"]);
    page.shows(".item", "Unclear names−2");
    page.press(&["Control+y"]);
    page.shows(".item", "Vague names−4");
    page.wait_until_saved();
    review.stop();

    lab.report().scores(&[("ada", 96.0), ("bo", 96.0), ("cy", 99.0)]);
    holds(&lab.feedback("ada"), "Vague names (-4)");
    assert_eq!(lab.read("judge.toml"), config);
}

macro_rules! in_both_browsers {
    ($($name:ident: $flow:ident,)*) => {$(
        mod $name {
            use super::*;

            #[test]
            fn chromium() {
                $flow(Browser::at);
            }

            #[test]
            #[ignore = "slow"]
            fn firefox() {
                $flow(Browser::firefox_at);
            }
        }
    )*};
}

in_both_browsers! {
    a_class_is_marked_by_keyboard_and_a_kill_loses_nothing: mark_by_keyboard,
    a_comment_follows_the_mouse_and_every_change_can_be_undone: comment_by_mouse_and_undo,
    a_restart_keeps_the_share_the_hidden_names_and_unsaved_text: restart,
    a_changed_item_changes_everyone_and_a_refused_one_keeps_its_text: edit_items,
}

#[test]
fn a_teammates_row_shows_and_its_comment_can_be_deleted() {
    let lab = Lab::sum(DESIGN);
    lab.write("class/pair/sum.py", SUM).write("roster.csv", "folder,login\npair,ada\npair,bo");
    lab.write("design.csv", "id,points,comment\nbo,12,From the row");
    lab.judge("grade class --roster roster.csv").exits(0);
    let review = Review::start(&lab);
    let Some(mut page) = open(&review, "#student=ada") else { return };
    assert_eq!(page.marks(), ["12 / 20"]);
    page.eval(
        "(document.querySelector('.mark textarea').focus(), document.activeElement.select())",
    );
    page.press(&["Backspace", "Enter"]);
    page.wait_until_saved();
    assert_eq!(page.values(".mark textarea"), [""]);
    page.type_in("2");
    assert_eq!(page.marks(), ["7 / 20"]);
}

#[test]
fn after_a_move_that_failed_no_key_marks_the_student_who_is_still_open() {
    let lab = class_with_two_checks();
    let review = Review::start(&lab);
    let Some(mut page) = open(&review, "#student=bo") else { return };
    page.type_in("2");
    page.wait_until_saved();
    drop(review);
    page.type_in("p");
    page.shows("#notices", "ada could not be opened");
    page.type_in("f");
    assert_eq!(page.marks()[0], "15 / 20");
}
