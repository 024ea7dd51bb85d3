//! All that was handed in reaches the marker, and none of it can act.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::MetadataExt;

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::lab::*;
use crate::review_server::{DESIGN, Review, SOURCE};

const ESSAY: &str = "\
[problems.essay]
checks = [{ name = 'argument', points = 10, marks = 'argument.csv' }]
";

const SVG: &str = "<svg xmlns='http://www.w3.org/2000/svg' width='40' height='20'/>";

/// A PDF with a page for each of these streams. It has no table of offsets, as damaged ones do not.
fn pdf(pages: &[&str]) -> String {
    let kids = String::from_iter((0..pages.len()).map(|at| format!("{} 0 R ", 3 + 2 * at)));
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        format!("<</Type/Pages/Count {}/Kids[{kids}]>>", pages.len()),
    ];
    for stream in pages {
        let contents = objects.len() + 2;
        objects.push(format!(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 100]/Contents {contents} 0 R>>"
        ));
        objects.push(format!("<</Length {}>>\nstream\n{stream}\nendstream", stream.len()));
    }
    let numbered =
        objects.iter().zip(1..).map(|(it, number)| format!("{number} 0 obj\n{it}\nendobj\n"));
    format!("%PDF-1.4\n{}trailer\n<</Root 1 0 R>>\n%%EOF\n", String::from_iter(numbered))
}

fn essay_alone() -> Lab {
    let lab = Lab::empty();
    lab.write("judge.toml", ESSAY);
    lab
}

fn stored(lab: &Lab) -> Vec<fs::Metadata> {
    let entries = fs::read_dir(lab.path("results/records/handed-in")).into_iter().flatten();
    entries.map(|entry| entry.unwrap().metadata().unwrap()).collect()
}

fn paths(review: &Review, student: &str, problem: usize) -> Vec<String> {
    let files = review.get(&format!("student?id={student}"))["problems"][problem]["files"].take();
    files.as_array().unwrap().iter().map(|file| file["path"].as_str().unwrap().to_owned()).collect()
}

fn view(review: &Review, student: &str, problem: &str, path: &str) -> Value {
    review.get(&format!("file?student={student}&problem={problem}&path={path}"))
}

/// The status and all that follows it.
fn fetch(review: &Review, method: &str, address: &Value) -> (u16, String) {
    let (secret, address) = (review.secret(), address.as_str().unwrap());
    review.send(&format!("{method} /{secret}/{address} HTTP/1.1\nHost: {}", review.host()), "")
}

fn statuses(report: &Report, student: &str) -> Vec<Value> {
    let problems = report.student(student)["problems"].as_array().unwrap();
    problems.iter().map(|problem| problem["status"].clone()).collect()
}

#[test]
fn files_are_stored_once_and_travel_with_the_results() {
    let lab = Lab::sum(DESIGN);
    for id in ["ada", "bo"] {
        lab.write(&format!("class/{id}/sum.py"), SOURCE)
            .write(&format!("class/{id}/README.md"), format!("Private words of {id}"))
            .write(&format!("class/{id}/.DS_Store"), "litter");
    }
    for part in [1, 2] {
        lab.judge(&format!("grade class --shard {part}/2 --out part{part}"));
    }
    lab.judge("merge part1 part2").exits(3);
    let inodes =
        || std::collections::BTreeSet::from_iter(stored(&lab).iter().map(MetadataExt::ino));
    let merged = inodes();
    assert_eq!(merged.len(), 3);
    lab.judge("report").exits(3);
    assert_eq!(inodes(), merged);

    lab.write("class/ada/README.md", "Private words anew")
        .judge("grade class --student ada")
        .exits(3);
    assert_eq!(stored(&lab).len(), 3);
    assert!(!lab.feedback("ada").contains("not used"));
    let reports =
        lab.tree("results").into_iter().filter(|(_, text)| text.contains("Private words"));
    assert_eq!(reports.count(), 2, "only the stored files have the words");
    lab.judge("test class/ada --out own").exits(0);
    assert!(lab.tree("own").iter().all(|(_, text)| !text.contains("README")));

    fs::remove_dir_all(lab.path("class")).unwrap();
    let review = Review::start(&lab);
    assert_eq!(paths(&review, "bo", 0), ["sum.py", "README.md"]);
    assert_eq!(view(&review, "bo", "sum", "README.md")["text"], "Private words of bo");
    fs::remove_dir_all(lab.path("results/records/handed-in")).unwrap();
    holds(view(&review, "bo", "sum", "README.md")["missing"].as_str().unwrap(), "is gone");
    lab.judge("report").exits(3);
}

#[test]
fn what_is_past_a_limit_is_named_and_a_change_to_it_is_seen() {
    let lab = essay_alone();
    let resize =
        |size| fs::File::create(lab.path("class/ada/scan.pdf")).unwrap().set_len(size).unwrap();
    lab.write("class/ada/scan.pdf", "").write("argument.csv", "id,points\nada,7\nbo,1");
    resize(200 << 20);
    for number in 0..501 {
        lab.write(&format!("class/bo/{number:03}.txt"), number.to_string());
    }
    lab.grade().scores(&[("ada", 7.0)]);
    assert_eq!(stored(&lab).len(), 500);
    let review = Review::start(&lab);
    let missing = |student, path| view(&review, student, "essay", path)["missing"].to_string();
    holds(
        &missing("ada", "scan.pdf"),
        "(200 MiB) is not kept with the results, since the limit is 32 MiB",
    );
    holds(&missing("bo", "500.txt"), "64 MiB and 500 files");
    resize(201 << 20);
    holds(&lab.grade().text("ada"), "has changed since");
}

#[test]
fn a_problem_may_be_a_document_alone() {
    let lab = essay_alone();
    lab.write("class/ada.pdf", pdf(&[""]))
        .write("class/bo/draft.docx", b"PK\x03\x04\0")
        .write("class/cy/.DS_Store", "");
    lab.judge("grade class").exits(3);
    assert_eq!(
        [statuses(&lab.report(), "ada"), statuses(&lab.report(), "cy")],
        [["ungraded"], ["missing"]]
    );
    lab.write("argument.csv", "id,points\nada,7\nbo,9").judge("report").exits(0);
    let report = lab.report();
    assert_eq!(
        report.scores(&[("ada", 7.0), ("bo", 9.0), ("cy", 0.0)]).student("ada")["attention"],
        json!([])
    );
    assert!(!lab.feedback("bo").contains("not used"));

    lab.write("fixed.pdf", pdf(&["", ""]));
    lab.write("overrides.toml", "[[override]]\nstudent = 'bo'\nreason = 'r'\nfile = 'fixed.pdf'");
    let report = lab.write("class/ada.pdf", pdf(&["0 g"])).grade();
    for id in ["ada", "bo"] {
        holds(&report.text(id), "has changed since");
    }
    assert_eq!(paths(&Review::start(&lab), "bo", 0), ["fixed.pdf", "draft.docx"]);
    for command in ["verify", "reference", "reference --check", "test class/ada.pdf"] {
        lab.judge(command).exits(0);
    }
    lab.judge("similar class").exits(2).says("no PDF or Word document");
    lab.judge("export student").exits(2).says("a person marks all of this");
}

#[test]
fn a_document_beside_a_program_leaves_the_program_as_it_was() {
    let lab = Lab::sum(ESSAY);
    lab.write("class/ada/main.py", SUM)
        .write("class/ada/Essay_final.pdf", pdf(&[""]))
        .write("class/bo/sum.py", SUM)
        .write("class/cy/notes.txt", "My essay")
        .write("class/di/essay/main.py", SUM)
        .write("class/di/essay/scan.pdf", pdf(&["0 g"]))
        .write("argument.csv", "id,points\nada,7\ncy,5\ndi,1");
    let report = lab.grade();
    report.scores(&[("ada", 107.0), ("bo", 100.0), ("cy", 5.0), ("di", 101.0)]);
    assert_eq!(statuses(&report, "bo"), ["graded", "missing"]);
    let review = Review::start(&lab);
    assert_eq!(
        [paths(&review, "ada", 0), paths(&review, "ada", 1)],
        [["main.py"], ["Essay_final.pdf"]]
    );
    let report = lab.write("class/ada/main.py", format!("{SUM}\n# Done")).grade();
    assert_eq!(report.student("ada")["attention"], json!([]));
    lab.judge("export student").exits(0);
    assert!(!lab.read("student/judge.toml").contains("problems.essay"));
}

#[test]
fn documents_in_plain_text_are_compared() {
    let lab = Lab::sum(ESSAY);
    for (id, seed) in [("ada", 7), ("bo", 7), ("cy", 11), ("di", 13), ("ed", 17)] {
        let line = |at: u32| format!("word{} and term{} of a kind{at}.\n", at * seed, at + seed);
        lab.write(&format!("class/{id}/essay.md"), String::from_iter((0..60).map(line)));
        lab.write(&format!("class/{id}/main.py"), SUM);
    }
    for command in ["grade class", "similar class"] {
        lab.judge(command);
        let pairs = lab.read("results/similarity.csv");
        holds(pairs.lines().find(|line| line.contains("essay")).expect(&pairs), "ada");
    }
}

#[test]
fn what_was_typed_into_an_lms_can_be_marked() {
    let lab = essay_alone();
    lab.write(
        "class/Ada Quill_11_assignsubmission_onlinetext/onlinetext.html",
        "<p>I <b>argue</b></p>",
    )
    .write("class/Bo Reed_12_assignsubmission_file/essay.md", "So do I");
    lab.judge("grade class").exits(3);
    assert!(!lab.feedback("11").contains("not used"));
    let shown = view(&Review::start(&lab), "11", "essay", "onlinetext.html");
    assert_eq!(
        shown["blocks"],
        json!([{ "first": 1, "last": 1, "markup": "<p>I <b>argue</b></p>" }])
    );
}

#[test]
fn a_document_and_a_program_from_different_attempts_both_count() {
    let lab = Lab::sum(ESSAY);
    let attempts =
        [("ada", 1, "essay.md"), ("ada", 2, "sum.py"), ("bo", 1, "sum.py"), ("bo", 2, "essay.md")];
    for (id, day, file) in attempts {
        lab.write(&format!("class/Lab_{id}_attempt_2026-10-0{day}-10-00-00_{file}"), SUM);
    }
    lab.write("argument.csv", "id,points\nada,7\nbo,8");
    let report = lab.grade();
    report.scores(&[("ada", 107.0), ("bo", 108.0)]);
    assert_eq!([statuses(&report, "ada"), statuses(&report, "bo")], [["graded"; 2]; 2]);
}

#[test]
fn each_kind_of_file_has_its_view() {
    let lab = essay_alone();
    lab.write(
        "class/ada/docs/a.md",
        "# A\n\n![](../My%20Plot.svg) ![](C:\\x\\my%20plot.svg) ![](../../judge.toml)",
    )
    .write("class/ada/My Plot.svg", SVG)
    .write("class/ada/two.pdf", pdf(&["0 0 150 50 re f", "/Nothing Do"]))
    .write(
        "class/ada/noted.pdf",
        pdf(&[""]).replace("/MediaBox", "/Annots[<</Subtype/FreeText>>]/MediaBox"),
    )
    .write("class/ada/broken.pdf", "%PDF-1.4 and no more")
    .write("class/ada/wide.txt", utf16("é\nb"))
    .write("class/ada/long.txt", "line\n".repeat(30_000))
    .write("class/ada/b.docx", b"PK\x03\x04\0\0");
    lab.judge("grade class").exits(3);
    let review = Review::start(&lab);
    let view = |path| view(&review, "ada", "essay", path);

    let markup = view("docs/a.md")["blocks"][1]["markup"].to_string();
    assert_eq!(markup.matches("picture?content=").count(), 2, "{markup}");
    holds(&markup, "[picture not shown: ../../judge.toml]");
    assert_eq!(view("wide.txt")["text"], "é\nb");
    assert_eq!(view("long.txt")["note"], "Only its start is shown: 20000 lines.");
    assert_eq!(
        view("broken.pdf")["missing"],
        "This PDF cannot be shown here, since it is damaged."
    );

    let pages = view("two.pdf")["pictures"].take();
    assert_eq!(
        json!([pages.as_array().unwrap().len(), pages[1]["width"], pages[1]["height"]]),
        json!([2, 1500, 500])
    );
    holds(&fetch(&review, "HEAD", &pages[0]["address"]).1, "content-type: image/png");
    let beyond = pages[0]["address"].as_str().unwrap().replace("number=1", "number=3");
    holds(&fetch(&review, "GET", &beyond.into()).1, "This page cannot be shown");

    let noted = fetch(&review, "GET", &view("noted.pdf")["pictures"][0]["address"]).1;
    holds(&noted, "Part of this page could not be drawn");

    let word = view("b.docx");
    holds(word["missing"].as_str().unwrap(), "a word processor's document");
    holds(&fetch(&review, "GET", &word["download"]).1, "content-disposition: attachment");
    for address in ["download?content=../run.json", "picture?content=", "page?content=..&number=1"]
    {
        assert_eq!(fetch(&review, "GET", &address.into()).0, 404);
    }
}

#[test]
fn the_files_that_earlier_versions_stored_are_still_shown() {
    let lab = Lab::sum(DESIGN);
    lab.write("class/ada/sum.py", SOURCE).judge("grade class").exits(3);
    let name = "results/records/students/ada.json";
    let mut record: Value = serde_json::from_str(&lab.read(name)).unwrap();
    let work = record["problems"]["sum"].as_object_mut().unwrap();
    work.remove("files");
    work.insert("side_files".into(), json!([{ "path": "README.md", "text": "Read me" }]));
    work.insert("other_sources".into(), json!([{ "path": "old.py", "text": "pass" }]));
    lab.write(name, record.to_string());
    for _before_and_after_a_report in 0..2 {
        let review = Review::start(&lab);
        assert_eq!(paths(&review, "ada", 0), ["sum.py", "README.md", "old.py"]);
        assert_eq!(view(&review, "ada", "sum", "README.md")["text"], "Read me");
        assert_eq!(view(&review, "ada", "sum", "old.py")["chooseAs"], "old.py");
        lab.judge("report").exits(3);
    }
}

/// Files that would each call `address`, run a script or restyle the page, if they could.
fn write_files_that_try_to_act(lab: &Lab, address: &str) {
    let script = format!("top.acted=1;fetch('{address}/'+location)");
    let html = format!(
        r#"<p id="panel" class="notice" style="position:fixed">Words</p><script>{script}</script>
<style>@import '{address}'; body {{ display: none }}</style><link rel="preconnect" href="{address}">
<img src="{address}/a.png" onerror="{script}"><iframe src="{address}"></iframe>
<meta http-equiv="refresh" content="0;{address}"><base href="{address}"><a href="{address}">Link</a>
<table background="{address}"><td><math><mtext><mglyph><style><img src=x onerror="{script}">"#
    );
    let svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20" onload="{script}">
<script>{script}</script><style>@import '{address}';</style><image href="{address}/b.png"/>
<a href="{address}"><rect width="40" height="20" fill="red"/></a></svg>"#
    );
    let action = format!("/OpenAction<</S/JavaScript/JS(app.launchURL('{address}'))>>/Pages 2");
    lab.write(
        "class/ada/a.pdf",
        pdf(&["1 0 0 rg 0 0 300 100 re f"; 3]).replace("/Pages 2", &action),
    )
    .write("class/ada/b.md", format!("![](d.svg) ![]({address}) $x^2$ [Link]({address})\n\n{html}"))
    .write("class/ada/c.html", html)
    .write("class/ada/d.svg", svg);
}

/// The top of the view lies under the row of links to the files.
fn click_in_view(browser: &mut Browser, selector: &str) {
    browser.eval(&format!(
        "document.querySelector({selector:?}).scrollIntoView({{ block: 'center' }})"
    ));
    browser.click(selector);
}

/// The colour at the top left of a picture, once it has loaded.
fn colour_of(browser: &mut Browser, selector: &str) -> Value {
    browser.middle_of(selector);
    browser.until(&format!("document.querySelector({selector:?}).naturalWidth"));
    browser.eval(&format!(
        "((canvas) => {{ canvas.drawImage(document.querySelector({selector:?}), 0, 0);
           return [...canvas.getImageData(9, 9, 1, 1).data] }})
         (document.createElement('canvas').getContext('2d'))"
    ))
}

#[test]
fn files_are_drawn_in_the_page_and_none_runs_or_fetches_anything() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let lab = essay_alone();
    write_files_that_try_to_act(&lab, &format!("http://{}", listener.local_addr().unwrap()));
    lab.judge("grade class").exits(3);
    let review = Review::start(&lab);
    let Some(mut browser) = Browser::at(&format!("{}#student=ada", review.address)) else { return };

    browser.until("document.querySelectorAll('.file .document').length === 3");
    let height = "document.querySelector('[data-path=\"a.pdf\"] .document').offsetHeight";
    let before = browser.eval(height);
    click_in_view(&mut browser, ".file[data-path='d.svg'] summary");
    for picture in ["'a.pdf'] [data-first='3']", "'b.md']", "'d.svg']"] {
        let selector = format!(".file[data-path={picture} img");
        assert_eq!(colour_of(&mut browser, &selector), json!([255, 0, 0, 255]), "{selector}");
    }
    assert_eq!(browser.eval(height), before);
    browser.shows(".set-out math msup", "x2");
    for file in ["b.md", "c.html"] {
        browser.shows(&format!("[data-path='{file}'] .set-out"), "Words");
        click_in_view(
            &mut browser,
            &format!(
                "[data-path='{file}'] .set-out p:last-of-type a, [data-path='{file}'] .set-out > a"
            ),
        );
    }
    assert_eq!(browser.texts(".set-out :is([id], [class], [href], [style]:not(img))"), [""; 0]);
    click_in_view(&mut browser, "[data-path='c.html'] .file-tools input");
    browser.until(
        "document.querySelector('.file[data-path=\"c.html\"]').innerText.includes('<script>')",
    );
    assert_eq!(browser.eval("window.acted ?? 0"), 0);

    let drawing = browser.eval("document.querySelector('[data-path=\"d.svg\"] img').src");
    browser.new_tab(drawing.as_str().unwrap());
    browser.until("document.querySelector('svg > image')");
    browser.drag((9.0, 9.0), (9.0, 9.0));
    assert_eq!(browser.eval("[window.acted ?? 0, location.href]"), json!([0, drawing]));
    assert!(listener.accept().is_err(), "something was fetched");
}
