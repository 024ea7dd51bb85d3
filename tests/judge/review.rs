//! `judge review` in a browser.

use serde_json::json;

use crate::browser::Browser;
use crate::lab::*;
use crate::review_server::{Review, SOURCE, unmarked_class};

const OPEN: &str = "dialog[open] h1";
const NAMES: &str = "#grid tbody .who";

fn open(review: &Review, at: &str) -> Option<Browser> {
    let mut page = Browser::at(&format!("{}{at}", review.address))?;
    page.until("document.querySelector('#grid tbody tr') && panel.loads === 0");
    Some(page)
}

fn wait_until_saved(page: &mut Browser) {
    page.until("panel.loads === 0 && unsaved.size === 0");
}

#[test]
fn a_class_is_marked_by_keyboard_and_a_kill_loses_nothing() {
    let lab = unmarked_class();
    let review = Review::start(&lab);
    let Some(mut page) = open(&review, "") else { return };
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
    wait_until_saved(&mut page);

    page.reload();
    page.shows(OPEN, "cy");
    assert_eq!(page.eval("document.querySelector('.mark textarea').value"), "<b>Well</b> done");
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

#[test]
fn a_changed_item_changes_everyone_who_has_it() {
    let lab = unmarked_class();
    let review = Review::start(&lab);
    let Some(mut page) = open(&review, "") else { return };
    page.type_in("u1u1ueToo slow");
    wait_until_saved(&mut page);
    page.press(&["Tab", "-", "1", "Enter"]);
    page.shows(".item", "Too slow");
    page.type_in("3");
    page.eval("const [label, points] = document.querySelectorAll('.editor input'); label.value = 'Vague names'; points.value = -4");
    page.enter(".editor .submit");
    page.shows(".item", "Vague names−4");
    page.enter(".editor button");
    page.shows("#complaints", "Vague names is in 2 marks");
    wait_until_saved(&mut page);
    review.stop();

    lab.report().scores(&[("ada", 96.0), ("bo", 96.0), ("cy", 99.0)]);
    holds(&lab.feedback("ada"), "Vague names (-4)");
    let config = lab.read("judge.toml");
    ["# by a person", "},  # the usual one\n", "\n    { label = \"Too slow\", points = -1 },\n]"]
        .iter()
        .for_each(|kept| holds(&config, kept));
}

#[test]
fn two_tabs_cannot_overwrite_each_other_in_silence() {
    let lab = unmarked_class();
    let review = Review::start(&lab);
    let Some(mut page) = open(&review, "#student=ada") else { return };
    let first = page.new_tab(&format!("{}#student=ada", review.address));
    page.shows(OPEN, "ada");
    page.type_in("1");
    wait_until_saved(&mut page);

    let second = page.turn_to(first);
    page.type_in("2");
    page.shows("#complaints", "Not saved for ada: This was changed in another tab");
    assert_eq!(page.texts("#saved"), ["Not saved yet"]);
    holds(&lab.read("marks/sum/ada.toml"), "items = [\"Unclear names\"]");
    page.enter("#complaints button:last-child");
    wait_until_saved(&mut page);
    holds(&lab.read("marks/sum/ada.toml"), "items = [\"No functions\"]");

    page.turn_to(second);
    page.type_in("f");
    page.shows("#complaints", "Not saved");
    page.enter("#complaints button");
    page.shows(".mark", "15 / 20");
    drop(review);
    page.type_in("f");
    page.shows("#complaints", "does not answer");
}

#[test]
fn what_needs_attention_is_settled_with_ordinary_overrides() {
    let lab = Lab::sum("[late]\ndue = 2026-10-01 12:00:00\nzone = 'UTC'\nper_day = 10");
    let by_hand = "# Ask the dean first.\r\n[[override]]\r\nstudent = 'bo'  # told me\r\nreason = 'log'\r\nsubmitted = 2026-10-02 11:00:00\r\n";
    lab.write("overrides.toml", by_hand).write("class/bo/sum.py", SUM);
    lab.write("class/ada/first.py", "print(input())").write("class/ada/second.py", SOURCE);
    lab.judge("grade class").exits(3).says("unclear");
    let review = Review::start(&lab);
    let Some(mut page) = open(&review, "#student=ada") else { return };
    let decide = |page: &mut Browser, kind: &str, value: &str, total: &str| {
        page.type_in("o");
        page.eval(&format!(
            "{{ const form = document.querySelector('#decisions form'), kind = form.firstChild;
               kind.selectedIndex = [...kind.options].findIndex((one) => one.text.startsWith({kind:?})); kind.onchange();
               form.children[1].value = {value:?}; form.querySelector('.reason').focus(); }}"
        ));
        page.type_in("a \"good\" reason");
        page.press(&["Enter"]);
        page.shows("#total", total);
    };
    page.shows(".sources", "x = input().split()");
    decide(&mut page, "Grade another", "1", "100 / 100");
    decide(&mut page, "Adjust", "-2,5", "97.5 / 100");
    page.type_in("n");
    page.shows("#total", "90 / 100");
    decide(&mut page, "Extend", "2026-10-03T12:00", "100 / 100");
    decide(&mut page, "Excuse", "", "excused");
    page.enter("#decisions li:last-child button");
    page.shows("#total", "100 / 100");
    review.stop();

    let overrides = lab.read("overrides.toml");
    assert!(overrides.starts_with(by_hand), "{overrides}");
    ["choose = { sum = \"second.py\" }", "due = 2026-10-03T12:00:00", "# excused = true"]
        .iter()
        .for_each(|line| holds(&overrides, line));
    lab.report().scores(&[("ada", 97.5), ("bo", 100.0)]);
    lab.grade().scores(&[("ada", 97.5), ("bo", 100.0)]);
    assert!(!lab.feedback("ada").contains("good"));
}

#[test]
fn names_can_be_hidden_and_the_class_split_and_text_stays_text() {
    let lab = unmarked_class();
    let hostile = "print('</script><img src=x onerror=document.title=1>')  # \u{202e}<script>";
    lab.write("class/di<img>/sum.py", hostile).judge("grade class").exits(3);
    let review = Review::start(&lab);
    let Some(mut page) = open(&review, "#student=di%3Cimg%3E") else { return };
    page.shows(".code", &hostile.replace('\u{202e}', "\\u{202e}"));
    assert_eq!(page.eval("[document.images.length, document.title]"), json!([0, "sum"]));

    let mut shares = Vec::new();
    for share in ["1/2", "2/2"] {
        page.eval(&format!("go({{ student: '', share: '{share}' }})"));
        page.shows("#marking .progress", "0 of 2 marked");
        shares.extend(page.texts(NAMES));
    }
    shares.sort();
    assert_eq!(shares, ["ada", "bo", "cy", "di<img>"]);

    page.eval("go({ student: 'ada', share: '' })");
    page.type_in("h");
    page.shows(OPEN, "Student ");
    page.reload();
    page.shows(".code", "# ••• wrote this");
    let seen = page.eval("location.hash + document.querySelector('main').innerText + document.querySelector('dialog').innerText");
    assert!(
        !["ada", "Some One"].iter().any(|name| seen.as_str().unwrap().contains(name)),
        "{seen}"
    );

    let [from, to] = [2, 4].map(|line| page.middle_of(&format!("[data-number='{line}']")));
    page.drag(from, to);
    page.type_in("By mouse");
    wait_until_saved(&mut page);
    holds(&lab.read("marks/sum/ada.toml"), "lines = [2, 4]\ntext = \"By mouse\"");
}

#[test]
fn the_keys_give_what_the_marker_means() {
    let marked = "checks = [{ name = 'design', points = 20, marks = 'x.csv', items = [{ label = 'a', points = 10 }, { label = 'b', points = 10 }] }]";
    let lab = Lab::empty();
    lab.write("judge.toml", format!("[problems.first]\n{marked}\n[problems.second]\n{marked}"));
    lab.case("first/1", "", "1\n").case("second/1", "", "1\n");
    lab.write("class/ada/second.py", "print(1)").write("class/bo/second.py", "print(1)");
    lab.write("class/cy/first.py", "print(1)").judge("grade class").exits(3);
    let review = Review::start(&lab);
    let Some(mut page) = open(&review, "") else { return };
    page.type_in("u1eTabs");
    wait_until_saved(&mut page);
    page.press(&["Tab", "-", "1", "Enter"]);
    page.shows(".item", "Tabs");
    page.type_in("u1u11");
    page.shows(OPEN, "cy");
    wait_until_saved(&mut page);
    review.stop();
    lab.report().scores(&[("ada", 110.0), ("bo", 110.0)]);
    assert_eq!(lab.report().score("cy"), None);
}

#[test]
fn a_file_is_chosen_for_the_team_even_after_a_change_of_points() {
    let config = |points| {
        format!(
            "[problems.sum]\nchecks = [{{ name = 'header', points = {points}, header = {{ fields = ['Id'], partner_fields = ['Partner'], ids = ['Id', 'Partner'] }} }}]"
        )
    };
    let lab = Lab::sum("");
    let header = "# Id: ada\n# Partner: bo\n";
    lab.write("class/ada/sum.py", format!("{header}print(3)"))
        .write("class/ada/sum_v2.py", format!("{header}{SUM}"));
    lab.write("class/bo/.keep", "").write("class/cy/sum.py", format!("# Id: cy\n{SUM}"));
    lab.write("judge.toml", config(5)).grade_and_hold();
    lab.write("judge.toml", config(10));
    let review = Review::start(&lab);
    let Some(mut page) = open(&review, "#student=bo") else { return };
    page.type_in("o");
    page.press(&["Tab", "Tab", "r", "Enter"]);
    page.shows("#total", "110 / 110");
    page.shows("#decisions li", "For ada: sum_v2.py is chosen");
    review.stop();
    lab.report().all_score(110.0);
}

#[test]
fn a_held_score_is_accepted_or_changed_in_one_step() {
    let lab = Lab::sum("");
    for id in ["ada", "bo"] {
        lab.write(&format!("class/{id}/sum.py"), "print(3)")
            .write(&format!("class/{id}/sum_v2.py"), SUM);
    }
    lab.grade_and_hold();
    let review = Review::start(&lab);
    let Some(mut page) = open(&review, "#student=ada") else { return };
    page.shows("#total", "25 / 100, held");
    page.click(".hold .button");
    page.until("!document.querySelector('.hold') && panel.loads === 0");
    page.click("#next-student");
    page.shows(OPEN, "bo");
    page.eval("document.querySelector('.hold input').value = '62,5'");
    page.enter(".hold input");
    page.shows("#total", "62.5 / 100");
    drop(review);
    lab.judge("report").exits(0);
    lab.report().scores(&[("ada", 25.0), ("bo", 62.5)]);
}
