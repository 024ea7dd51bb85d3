//! Overrides and held scores, settled in the page.

use super::*;

/// Fills in the form and sends it.
fn decide(page: &mut Browser, kind: &str, value: &str) {
    page.wait_until_loaded();
    page.type_in("o");
    page.eval(&format!(
        "{{ const form = document.querySelector('#decisions form'), menu = form.firstChild;
           menu.selectedIndex = [...menu.options].findIndex((one) => one.text.startsWith({kind:?}));
           menu.onchange();
           const field = form.querySelector('select ~ :is(input, select):not([hidden], .reason)');
           if (field) field.value = {value:?};
           field?.dispatchEvent(new Event('input'));
           form.querySelector('.reason').focus(); document.activeElement.select(); }}"
    ));
    page.type_in("a \"good\" reason");
    page.press(&["Enter"]);
}

const LATE: &str = "[late]\ndue = 2026-10-01 12:00:00\nzone = 'UTC'\nper_day = 10";

#[test]
fn what_needs_attention_is_settled_with_ordinary_overrides() {
    let lab = Lab::sum(LATE);
    let by_hand = "# Ask the dean first.\r\n[[override]]\r\nstudent = 'bo'  # told me\r\nreason = 'log'\r\nsubmitted = 2026-10-02 11:00:00\r\n";
    lab.write("overrides.toml", by_hand).write("class/bo/sum.py", SUM);
    lab.write("class/ada/first.py", "print(input())").write("class/ada/second.py", SOURCE);
    lab.judge("grade class").exits(3).says("unclear");
    let review = Review::start(&lab);
    let Some(mut page) = open(&review, "#student=ada") else { return };
    page.shows(".files", "x = input().split()");
    decide(&mut page, "Grade another", "1");
    page.shows("#total", "100 / 100");
    decide(&mut page, "Adjust", "-2,5");
    page.shows("#total", "97.5 / 100");
    page.type_in("n");
    page.shows("#total", "90 / 100");
    page.choose("Withdraw");
    page.shows("#total", "100 / 100");
    page.press(&["Control+z"]);
    page.shows("#total", "90 / 100");
    decide(&mut page, "Extend", "2026-10-03T12:00");
    page.shows("#total", "100 / 100");
    decide(&mut page, "Excuse", "");
    page.shows("#total", "excused");
    page.press(&["Control+z"]);
    page.shows("#said", "Undone: an excuse, for bo");
    review.stop();

    assert_eq!(lab.read("overrides.toml"), by_hand);
    assert_eq!(lab.tree("marks/overrides.d").len(), 3);
    lab.report().scores(&[("ada", 97.5), ("bo", 100.0)]);
    lab.grade().scores(&[("ada", 97.5), ("bo", 100.0)]);
    assert!(!lab.feedback("ada").contains("good"));
}

#[test]
fn what_is_put_in_the_form_while_an_override_is_saved_stays() {
    let lab = Lab::sum("");
    lab.write("class/bo/sum.py", SUM).grade();
    let review = Review::start(&lab);
    let Some(mut page) = open(&review, "#student=bo") else { return };
    page.eval(
        "{ const real = fetch, gate = new Promise((open) => { window.letThrough = open });
           window.fetch = async (path, post) => (path.endsWith('override') && await gate, real(path, post)) }",
    );
    decide(&mut page, "Adjust", "-5");
    page.eval(
        "{ const field = document.querySelector('#decisions .points');
           field.value = '-3'; field.dispatchEvent(new Event('input')); letThrough() }",
    );
    page.until("document.querySelector('#decisions .reason').value === ''");
    assert_eq!(page.texts("#total"), ["95 / 100"]);
    assert_eq!(page.values("#decisions .points"), ["-3"]);
}

#[test]
fn a_likely_slip_is_asked_about_and_a_second_extension_replaces_the_first() {
    let lab = Lab::sum(LATE);
    let by_hand = "[[override]]\nstudent = 'bo'\nreason = 'log'\nsubmitted = 2026-10-04 11:00:00\ndue = 2026-10-02 12:00:00\n";
    lab.write("overrides.toml", by_hand).write("class/bo/sum.py", SUM).grade();
    let review = Review::start(&lab);
    let Some(mut page) = open(&review, "#student=bo") else { return };
    page.shows("#total", "80 / 100");
    decide(&mut page, "Extend", "2026-09-03T12:00");
    page.shows(".question", "before the due time, 2026-10-01 12:00 UTC");
    page.choose("Cancel");
    assert_eq!(page.values("#decisions .reason"), ["a \"good\" reason"]);
    decide(&mut page, "Extend", "2026-10-03T12:00");
    page.shows("#total", "90 / 100");
    decide(&mut page, "Extend", "2026-10-05T12:00");
    page.shows("#total", "100 / 100");
    decide(&mut page, "Adjust", "500");
    page.shows(".question", "makes the score 600 / 100");
    assert_eq!(page.texts("#total"), ["100 / 100"]);
    page.choose("Save it all the same");
    page.shows("#total", "600 / 100");
    decide(&mut page, "Adjust", "-3");
    page.shows(".question", "adds to the earlier adjustment of +500");
    holds(&lab.read("overrides.toml"), "11:00:00\n# Replaced:\n# due = 2026-10-02 12:00:00\n");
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
    page.until("!document.querySelector('.hold')");
    page.click("#next-student");
    page.shows(OPEN, "bo");
    for (score, place, text) in
        [("500", ".hold", "from 0 to 100"), ("62,5", "#total", "62.5 / 100")]
    {
        page.eval(
            "(document.querySelector('.hold input').focus(), document.activeElement.select())",
        );
        page.type_in(score);
        page.press(&["Enter"]);
        page.shows(place, text);
    }
    page.wait_until_saved();
    drop(review);
    lab.judge("report").exits(0);
    lab.report().scores(&[("ada", 25.0), ("bo", 62.5)]);
}
