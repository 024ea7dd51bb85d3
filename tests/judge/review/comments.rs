//! Comments keep their text and their place.

use super::*;
use crate::review_server::unmarked_class;

#[test]
fn an_arrow_in_a_long_comment_takes_no_earlier_one() {
    let lab = unmarked_class();
    let long = "Name this after what it holds, and not after its type.";
    let review = Review::start(&lab);
    review.mark("bo", "comment", "", format!("{long} See the notes.").into());
    let Some(mut page) = open(&review, "#student=ada") else { return };
    page.type_in(&format!("m{long}"));
    page.press(&["ArrowDown", "Enter"]);
    assert_eq!(page.values(".mark textarea"), [long]);
}

#[test]
fn a_comment_follows_its_lines_into_a_resubmission_or_is_moved() {
    let lab = unmarked_class();
    let review = Review::start(&lab);
    let Some(mut page) = open(&review, "#student=ada") else { return };
    page.type_in("f");
    for (line, text) in [(2, "Stays"), (3, "Changes")] {
        page.click(&number(line));
        page.type_in(text);
    }
    page.press(&["Enter"]);
    page.wait_until_saved();

    let later = format!("import sys\n\n{}", SOURCE.replace("map(int, x)", "[int(n) for n in x]"));
    lab.write("class/ada/sum.py", later).judge("grade class").says("the source has changed");
    holds(
        &lab.feedback("ada"),
        "line 3 of an earlier version:\n    | 3  y = map(int, x)\n    Changes",
    );
    page.shows(".code .comment h4", "line 4, found again");
    page.shows(".apart .comment h4", "sum.py, line 3 of an earlier version");
    page.choose("It still holds");
    page.choose("It still holds");
    page.click(".line[data-first='5'] .content");
    page.choose("Move to the chosen lines");
    page.until("!document.querySelector('.concern, .stale')");
    page.wait_until_saved();
    review.stop();
    holds(&lab.feedback("ada"), "line 4:\n    | 4  x = input().split()\n    Stays");
    holds(&lab.feedback("ada"), "line 5:\n    | 5  y = [int(n) for n in x]\n    Changes");
}

#[test]
fn a_file_that_was_not_graded_takes_comments() {
    let lab = unmarked_class();
    lab.write("class/ada/notes.txt", "How I did it\nBy adding\n").judge("grade class").exits(3);
    let review = Review::start(&lab);
    let Some(mut page) = open(&review, "#student=ada") else { return };
    page.choose("notes.txt");
    page.click("[data-path='notes.txt'] .line[data-first='2'] .content");
    page.type_in("cSay more");
    page.wait_until_saved();
    review.stop();
    holds(&lab.feedback("ada"), "notes.txt, line 2:\n    | 2  By adding\n    Say more");
    assert!(!lab.report().text("ada").contains("has changed"));
}
