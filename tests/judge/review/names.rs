//! Names can be hidden, the class can be shared, and a student's text stays text.

use serde_json::json;

use super::*;
use crate::review_server::unmarked_class;

#[test]
fn a_students_text_stays_text_and_two_shares_make_the_class() {
    let lab = unmarked_class();
    let hostile = "print('</script><img src=x onerror=document.title=1>')  # \u{202e}<script>";
    lab.write("class/di<img>/sum.py", hostile).judge("grade class").exits(3);
    let review = Review::start(&lab);
    let Some(mut page) = open(&review, "#student=di%3Cimg%3E") else { return };
    page.shows(".code", &hostile.replace('\u{202e}', "\\u{202e}"));
    assert_eq!(page.eval("[document.images.length, document.title]"), json!([0, "sum"]));

    page.press(&["Escape"]);
    let mut shares = Vec::new();
    for field in ["#markers", "#marker"] {
        page.click(field);
        page.press(&["ArrowUp"]);
        page.shows("#marking .progress", "0 of 2 marked");
        shares.extend(page.texts("#grid tbody .who"));
    }
    shares.sort();
    assert_eq!(shares, ["ada", "bo", "cy", "di<img>"]);
}

#[test]
fn a_name_is_hidden_however_it_is_written() {
    let lab = Lab::sum(DESIGN);
    lab.write("roster.csv", "id,name\njs17,John Smith\nmg4,María García\nmm2,Max Müller\n");
    let signed = "# Maria Garcia helped; ask jsmith@example.test, or MAX MUELLER\nclass JohnSmithSum: pass\n";
    lab.write("class/js17/sum_JohnSmith.py", format!("{signed}{SOURCE}top = max(1, 2)\n"));
    lab.write("class/js17/smith-notes.txt", "By john_smith, js17");
    lab.write("class/mg4/sum.py", SUM).write("class/mm2/sum.py", format!("{SUM}\nmax(1, 2)"));
    lab.judge("grade class --roster roster.csv").exits(3);
    let review = Review::start(&lab);
    let Some(mut page) = open(&review, "#student=js17") else { return };
    page.shows(OPEN, "John Smith");
    page.type_in("h");
    page.shows(OPEN, "Student ");
    page.choose("•••-notes.txt");
    page.shows(".file", "By •••");
    page.shows(".code", "top = max(1, 2)");
    let mut seen =
        page.eval("location.hash + document.querySelector('#panel').textContent").to_string();
    page.press(&["Escape"]);
    seen += &page.eval("document.querySelector('main').textContent").to_string();
    for name in ["john", "smith", "maria", "garc", "mueller", "müller", "js17", "some one"] {
        assert!(!seen.to_lowercase().contains(name), "{name} in {seen}");
    }
}
