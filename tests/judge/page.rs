//! `report.html` in a browser, by keyboard alone.

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::lab::*;

const NAMES: &str = "#grid tbody .who";

#[test]
fn the_class_can_be_sorted_filtered_searched_and_opened() {
    let lab = Lab::sum("");
    let hostile = "print('</script><img src=x onerror=document.title=1>')  # <!-- <script>";
    lab.write("class/ada.py", SUM)
        .write("class/bo<img>.py", hostile)
        .write("class/zoë.py", "print(3)")
        .grade();
    let Some(mut page) = Browser::open(&lab.path("results/report.html")) else { return };
    assert_eq!(page.texts(NAMES), ["ada", "bo<img>", "zoë"]);
    assert_eq!(page.texts("#grid tbody tr:last-child .cell"), ["·", "×", "×", "×"]);
    assert_eq!(page.texts("#rates button"), ["sample2/3 · 66%", "secret1/3 · 33%"]);
    holds(&page.texts("#attention")[0], "scored zero");
    holds(&page.texts("#causes li")[0], "2the same output whatever the input");

    page.enter("[data-key=score] button");
    assert_eq!(page.texts(NAMES), ["bo<img>", "zoë", "ada"]);
    page.press(&["Enter"]);
    assert_eq!(page.texts(NAMES), ["ada", "zoë", "bo<img>"]);
    page.enter("#histogram button:last-child");
    assert_eq!(page.texts(NAMES), ["ada"]);
    page.enter("#rates button:last-child");
    assert_eq!(page.texts(NAMES), ["zoë", "bo<img>"]);
    page.press(&["/", "z", "o", "e"]);
    assert_eq!(page.texts(NAMES), ["zoë"]);

    page.enter("#attention .people button");
    let opened = page.texts("dialog[open]").concat();
    [hostile, "7001 1", "Diff", " ms"].iter().for_each(|part| holds(&opened, part));
    assert_eq!(page.eval("[document.images.length, document.title]"), json!([0, "sum"]));
    page.press(&["Escape"]);
    assert_eq!(page.texts("dialog[open]"), [""; 0]);
}

#[test]
fn a_thousand_failing_students_fit_in_a_page_that_draws_a_hundred() {
    let lab = Lab::empty();
    (0..50).for_each(|n| {
        _ = lab.case(
            &format!("p/{n}"),
            format!("{n}\n").repeat(300),
            format!("{n} right\n").repeat(300),
        )
    });
    let source =
        format!("print(('<wrong> ' + input() + '\\n') * 300)\n{}", "# <\"padding\">\n".repeat(900));
    lab.write("judge.toml", "[problems.p]").write("class/0000.py", &source).grade();
    // The others' records are copies, so that only one student has to run.
    let (record, mut run): (String, Value) = (
        lab.read("results/records/students/0000.json"),
        serde_json::from_str(&lab.read("results/records/run.json")).unwrap(),
    );
    let ids: Vec<String> = (0..1000).map(|n| format!("{n:04}")).collect();
    for id in &ids {
        lab.write(&format!("results/records/students/{id}.json"), record.replacen("0000", id, 1))
            .write(&format!("class/{id}.py"), &source);
    }
    (run["students"], run["recorded"]) = (json!(ids), json!(ids));
    let listed: Vec<String> =
        serde_json::from_str(&lab.read("results/records/files.json")).unwrap();
    let listed: Vec<String> = listed
        .into_iter()
        .chain(ids.iter().map(|id| format!("records/students/{id}.json")))
        .collect();
    lab.write("results/records/run.json", run.to_string())
        .write("results/records/files.json", json!(listed).to_string());
    lab.judge("grade class --student 0000").exits(0).says("1000 graded");

    let size = std::fs::metadata(lab.path("results/report.html")).unwrap().len();
    assert!(size < 15_000_000, "{size}");
    let Some(mut page) = Browser::open(&lab.path("results/report.html")) else { return };
    page.enter("#next");
    assert_eq!(
        (page.texts(NAMES).len(), page.texts("#count").concat()),
        (100, "101–200 of 1000".to_owned())
    );
    page.enter(NAMES);
    holds(&page.texts("dialog[open]").concat(), "<wrong>");
}
