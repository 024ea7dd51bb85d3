//! A key or a click does what the marker meant, and nothing moves under the pointer.

use serde_json::json;

use super::*;

#[test]
fn keys_act_on_the_check_last_used_which_is_in_view() {
    let lab = class_with_two_checks();
    let review = Review::start(&lab);
    let Some(mut page) = open(&review, "#student=ada") else { return };
    page.click("[data-check=style] .item");
    page.type_in("2");
    assert_eq!(page.marks(), ["not marked · 20", "6 / 10"]);
    page.type_in("f11eNew");
    page.press(&["Tab", "1", "Enter"]);
    page.shows(".item", "New");
    assert_eq!(page.marks(), ["not marked · 20", "10 / 10"]);

    page.resize(1300, 420);
    page.eval("document.querySelectorAll('.half')[1].scrollTop = 0");
    page.type_in("2");
    assert_eq!(page.marks(), ["not marked · 20", "7 / 10"]);
    page.until("document.querySelector('[data-check=style] .controls').getBoundingClientRect().bottom < 420");
    page.type_in("t11");
    assert_eq!(page.marks(), ["not marked · 20", "7 / 10"]);
}

#[test]
fn nothing_moves_under_the_pointer() {
    let lab = class_with_two_checks();
    let review = Review::start(&lab);
    let Some(mut page) = open(&review, "#student=ada") else { return };
    let controls = [
        "[data-check=design] .item",
        "[data-check=design] .item + .item",
        "[data-check=style] .item",
        "#next-student",
        &number(4),
    ];
    let places = controls.map(|control| page.middle_of(control));
    for (place, total) in places.into_iter().zip(["88 / 100", "83 / 100", "92 / 100"]) {
        page.drag(place, place);
        page.shows("#total", total);
        assert_eq!(controls.map(|control| page.middle_of(control)), places);
    }

    // Another marker's item comes in above the pointer, and an empty box closes above it.
    let field = |kind| serde_json::json!({ "kind": kind, "check": "design", "id": "Late" });
    review.set("ada", &[(field("item-label"), "Late".into()), (field("item-points"), 1.into())]);
    page.shows(".item", "Late");
    assert!((page.middle_of(controls[2]).1 - places[2].1).abs() < 1.0);
    page.click(&number(1));
    let below_the_box = page.middle_of(&number(4));
    page.drag(below_the_box, below_the_box);
    page.until("document.querySelectorAll('.editable').length === 1");
    assert!((page.middle_of(&number(4)).1 - below_the_box.1).abs() < 1.0);
}

/// Makes every key come straight after the last, however busy the machine is.
const QUICK_KEYS: &str =
    "void Object.defineProperty(KeyboardEvent.prototype, 'timeStamp', { value: 1 })";

#[test]
fn a_slipped_key_takes_back_only_a_word_and_that_can_be_redone() {
    let lab = class_with_two_checks();
    let review = Review::start(&lab);
    let Some(mut page) = open(&review, "#student=ada") else { return };
    page.eval(QUICK_KEYS);
    page.type_in("fnfnfb");
    page.wait_until_loaded();
    assert_eq!(page.values(".stray textarea"), ["b"]);
    assert_eq!(page.marks()[0], "20 / 20");
    page.choose("Discard");
    page.type_in("xb");
    assert_eq!(page.marks()[0], "20 / 20");
    page.choose("Discard");
    page.choose("Redo");
    page.wait_until_loaded();
    assert_eq!(page.marks()[0], "not marked · 20");
    page.type_in("12 ");
    assert_eq!(page.marks()[0], "13 / 20");

    page.click(".line:nth-child(3) .content");
    page.type_in("Odd");
    page.choose("Previous");
    page.shows(OPEN, "bo");
    page.choose("Make it a comment");
    page.shows(OPEN, "cy");
    page.until("!document.querySelector('.stray')");
    page.choose("Previous");
    page.shows(OPEN, "bo");
    page.type_in("missing a docstring");
    page.wait_until_saved();
    review.stop();
    let saved = |id: &str| {
        String::from_iter(lab.tree(&format!("marks/sum/{id}")).into_iter().map(|(_, text)| text))
    };
    holds(&saved("cy"), "Odd");
    holds(&saved("bo"), "missing a docstring");
    assert!(!saved("bo").contains("Odd"));
}

#[test]
fn one_students_zero_is_not_where_the_next_mark_starts() {
    let lab = class_with_two_checks();
    let review = Review::start(&lab);
    review.mark("ada", "points", "", json!(0));
    review.mark("ada", "applied", "No functions", json!(0));
    let Some(mut page) = open(&review, "#student=bo") else { return };
    page.type_in("1");
    assert_eq!(page.marks()[0], "18 / 20");
}

#[test]
fn prose_outside_a_field_changes_no_mark_and_is_kept() {
    let lab = class_with_two_checks();
    let review = Review::start(&lab);
    let Some(mut page) = open(&review, "#student=ada") else { return };
    page.click(".item");
    page.eval(QUICK_KEYS);
    for prose in [
        "A fault here",
        "fine work",
        "function f",
        "for x in y",
        "2nd try",
        "12 lines",
        "put this",
        "unclear names",
        "no tests at all",
        "the loop is wrong",
        "good",
        "off by one",
    ] {
        page.click(".line:nth-child(3) .content");
        page.type_in(prose);
        page.wait_until_loaded();
        page.shows(OPEN, "ada");
        assert_eq!(page.values(".stray textarea"), [prose]);
        assert_eq!(page.marks(), ["18 / 20", "not marked · 10"], "{prose}");
        page.choose("Discard");
    }
    page.type_in("Name it");
    page.press(&["Enter"]);
    page.wait_until_saved();
    review.stop();
    holds(&lab.feedback("ada"), "| 3  y = map(int, x)\n    Name it");
    assert!(
        ["bo", "cy"].iter().all(|id| lab.report().text(id).contains("design and style have not"))
    );
}

#[test]
fn the_keys_start_at_the_work_that_was_handed_in_and_items_may_add_up() {
    let marked = "checks = [{ name = 'design', points = 20, marks = 'x.csv', items = [{ label = 'a', points = 10 }, { label = 'b', points = 10 }] }]";
    let lab = Lab::empty();
    lab.write("judge.toml", format!("[problems.first]\n{marked}\n[problems.second]\n{marked}"));
    lab.case("first/1", "", "1\n").case("second/1", "", "1\n");
    lab.write("class/ada/second.py", "print(1)").write("class/bo/second.py", "print(1)");
    lab.write("class/cy/first.py", "print(1)").judge("grade class").exits(3);
    let review = Review::start(&lab);
    let Some(mut page) = open(&review, "") else { return };
    page.type_in("u1eTabs");
    page.shows("#said", "“a” applied in design (second), for ada");
    page.press(&["Tab", "-", "1", "Enter"]);
    page.shows(".item", "Tabs");
    page.type_in("u1u11");
    page.shows(OPEN, "cy");
    page.wait_until_saved();
    review.stop();
    lab.report().scores(&[("ada", 110.0), ("bo", 110.0)]);
    assert_eq!(lab.report().score("cy"), None);
}

#[test]
fn points_that_cannot_be_stay_in_their_field_and_are_not_called_saved() {
    let lab = class_with_two_checks();
    let review = Review::start(&lab);
    let Some(mut page) = open(&review, "#student=ada") else { return };
    page.type_in("g25");
    page.press(&["Enter"]);
    page.shows(".aside", "give a number from 0 to 20");
    page.click("#next-student");
    page.shows(OPEN, "bo");
    page.choose("Not saved: the points of design, for ada");
    page.shows(OPEN, "ada");
    assert_eq!(page.values("[data-check=design] .points")[0], "25");
    assert!(!lab.path("marks").exists());
}
