//! `report.html` in a browser, by keyboard wherever it can be.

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
    page.enter("#rates .rate:last-child button");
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

const OPEN: &str = "dialog[open] h1";

#[test]
fn the_address_keeps_the_student_and_the_filters() {
    let lab = Lab::sum("");
    lab.write("class/ada.py", SUM).write("class/bo & #co.py", "print(3)");
    lab.write("class/cy.py", SUM).write("class/di.py", "print(0)").grade();
    let Some(mut page) = Browser::open(&lab.path("results/report.html")) else { return };
    page.enter("#rates .rate:last-child button");
    page.enter("[data-key=name] button");
    page.enter(NAMES);
    page.shows(OPEN, "di");
    page.press(&["n"]);
    page.shows(OPEN, "bo & #co");
    assert_eq!(page.eval("document.querySelector('#next-student').ariaDisabled"), "true");

    page.reload();
    page.shows(OPEN, "bo & #co");
    assert_eq!(page.texts(NAMES), ["di", "bo & #co"]);
    page.eval("history.back()");
    page.shows(OPEN, "di");
    page.eval("history.back()");
    page.until("!document.querySelector('dialog').open");
    assert_eq!(page.texts(NAMES), ["di", "bo & #co"]);
    page.eval("history.go(-2)");
    page.shows("#count", "4 of 4");
    page.eval("history.go(3)");
    page.shows(OPEN, "di");
    page.press(&["Escape"]);
    page.until("!location.hash.includes('student')");
}

/// Two problems, with extra credit, a check that is skipped for all, and one that awaits marks.
fn mixed_class() -> Lab {
    let lab = Lab::sum(
        "groups = [{ name = 'sample', points = 10 }, { name = 'secret', points = 30 },
                   { name = 'bonus', points = 20, extra_credit = true }]
         checks = [{ name = 'style', linter = [['no-such-linter']] },
                   { name = 'design', points = 10, marks = 'design.csv' }]
         [problems.echo]",
    );
    lab.case("sum/bonus/1", "1 1\n", "2\n").case("echo/1", "hi\n", "hi\n");
    lab.write("class/ada/sum.py", SUM).write("class/ada/echo.py", "print(input())");
    let mostly = "a, b = map(int, input().split())\nprint(a + b if a > 0 else [][0])";
    lab.write("class/bo/sum.py", mostly).write("class/bo/echo.py", "print(input())");
    lab.write("class/cy/sum.py", mostly.replace("a + b", "a + b + (a == 7001)"));
    lab.judge("grade class").exits(3);
    lab
}

fn filtered(page: &mut Browser, filter: &str) -> Vec<String> {
    page.eval(&format!(
        "import('report/address.js').then(({{ go }}) => go({{ filter: '{filter}', search: '' }}))"
    ));
    page.texts(NAMES)
}

#[test]
fn outstanding_marks_hide_nothing_that_was_run() {
    let lab = mixed_class();
    let Some(mut page) = Browser::open(&lab.path("results/report.html")) else { return };
    assert_eq!(
        page.texts("#rates .rate"),
        [
            "sample3/3 · 100%",
            "secret1/3 · 33%",
            "bonus3/3 · 100%",
            "style–3 skipped",
            "design–3 to mark",
            "main2/2 · 100%"
        ]
    );
    holds(&page.texts("#causes").concat(), "2crash with IndexError");
    holds(&page.texts("#tiles").concat(), "Missing0 and 1 in part");
    assert_eq!(page.texts("#grid tbody tr:first-child .cell").concat(), "·····–○·");
    assert_eq!(filtered(&mut page, "full"), ["ada"]);
    assert_eq!(filtered(&mut page, "lost"), ["bo", "cy"]);
    assert_eq!(filtered(&mut page, "missing"), ["cy"]);
    assert_eq!(filtered(&mut page, "unmarked"), ["ada", "bo", "cy"]);
    page.press(&["/"]);
    page.type_in("indexerror");
    assert_eq!(page.texts(NAMES), ["bo", "cy"]);

    // Extra credit takes Bo past the maximum, but a case is still lost.
    lab.write("design.csv", "id,points\nada,10\nbo,10\ncy,10").judge("report").exits(0);
    lab.report().scores(&[("bo", 160.0)]);
    page.reload();
    assert_eq!(filtered(&mut page, "full"), ["ada"]);
}

#[test]
fn a_cause_or_a_cell_opens_its_case_and_the_panel_stays_for_a_selection() {
    let lab = mixed_class();
    let Some(mut page) = Browser::open(&lab.path("results/report.html")) else { return };
    page.enter("#causes .people button");
    page.shows(".revealed h3", "secret/3");
    page.press(&["Escape"]);
    page.click("#grid tbody tr:last-child [data-at='secret/1']");
    page.shows(OPEN, "cy");
    page.shows(".revealed h3", "secret/1");

    let in_source = page.middle_of(".line .content");
    page.drag(in_source, (20.0, in_source.1));
    assert_eq!(page.texts(OPEN), ["cy"]);
    page.drag((20.0, 300.0), (20.0, 300.0));
    page.until("!document.querySelector('dialog').open");

    page.resize(380, 700);
    let name_and_scroll = "document.querySelector('.scroll').scrollLeft = 999;
        [document.querySelector('.who').getBoundingClientRect().x > 0, document.querySelector('.scroll').scrollLeft > 100]";
    assert_eq!(page.eval(name_and_scroll), json!([true, true]));
}

#[test]
fn a_print_leaves_nothing_out_of_sight() {
    let lab = Lab::sum("");
    let noisy =
        "import sys\nfor n in range(150): print(n, file=sys.stderr)\nraise ValueError('w' * 300)";
    lab.write("class/ada.py", noisy).grade();
    let is_cut = "[...document.querySelectorAll('pre, .code, dialog[open]')].filter((node) =>
        !node.checkVisibility() && node.closest('dialog') || node.scrollHeight > node.clientHeight || node.scrollWidth > node.clientWidth).length";
    for (file, student) in [("report.html", "#student=ada"), ("feedback/ada.html", "")] {
        let address = format!("file://{}/{file}{student}", lab.path("results").display());
        let Some(mut page) = Browser::at(&address) else { return };
        page.shows("pre", "ValueError");
        assert_ne!(page.eval(is_cut), 0);
        assert!(page.print() > 2, "{file}");
        assert_eq!(page.eval(is_cut), 0, "{file}");
    }
}

#[test]
fn the_table_sorts_by_points_and_says_what_it_cannot_show() {
    let lab = Lab::sum(
        "groups = [{ name = 'sample', points = 45, forgive.other_lines = { keep = '^[0-9]+$', deduct = 10 } },
                   { name = 'secret', points = 55 }]",
    );
    lab.write("class/ada.py", format!("print('Hello there')\n{SUM}")).write("class/bo.py", SUM);
    lab.write("class/cy.py", "print(9)").write("class/di.py", "print(8)").grade();
    let Some(mut page) = Browser::open(&lab.path("results/report.html")) else { return };
    page.enter("[data-key='sum/sample'] button");
    assert_eq!(page.texts(NAMES), ["cy", "di", "ada", "bo"]);
    page.press(&["Enter"]);
    assert_eq!(page.texts(NAMES), ["bo", "ada", "cy", "di"]);

    page.enter("#to-students");
    page.press(&["Tab"]);
    assert_eq!(page.eval("document.activeElement.id"), "search");
    page.type_in("bo");
    assert_eq!(filtered(&mut page, "full"), ["bo"]);
    page.type_in("nobody");
    assert_eq!(page.texts("#nobody:not([hidden])"), ["No student matches."]);
    page.click("#clear");
    assert_eq!(page.texts(NAMES).len(), 4);
    assert_eq!(page.eval("[search.value, filter.value]"), json!(["", ""]));

    page.enter(NAMES);
    page.press(&["n", "Escape"]);
    page.until("document.activeElement.textContent === 'ada'");
    page.eval("location.hash = 'student=eve'");
    page.shows("#not-found:not([hidden])", "“eve”, who is not in these results");
}

#[test]
fn new_data_leaves_the_focus_alone_and_a_host_can_veil_every_name() {
    let lab = Lab::sum("");
    lab.write("class/ada.py", "print(0)").write("class/bobby.py", SUM).grade();
    let Some(mut page) = Browser::open(&lab.path("results/report.html")) else { return };
    page.eval(
        "window.data = () => JSON.parse(document.querySelector('#class').textContent);
         import('report/class_page.js').then(({ startClassPage }) => {
             window.hosted = startClassPage(data(), {
                 label: ({ index }) => `No. ${index}`, secondLabel: () => '', keyOf: ({ index }) => `${index}`,
                 find: () => null, isInShare: () => true, hidesNames: () => true, showStudent() {},
                 veil(node) {
                     const texts = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
                     while (texts.nextNode()) texts.currentNode.data = texts.currentNode.data.replace(/zero/g, '•••');
                 },
             });
         })",
    );
    let text = page.texts("main").concat();
    assert!(["ada", "bobby", "zero"].iter().all(|word| !text.contains(word)), "{text}");
    let changed = "{
        const before = hosted.byId('ada');
        const next = data();
        next.students[0].score = 7;
        document.querySelector('.who').focus();
        hosted.setData(next);
        hosted.setRows([{ ...data().students[1], score: 9 }]);
        [hosted.byId('ada') === before, document.activeElement.textContent]
    }";
    assert_eq!(page.eval(changed), json!([true, "No. 0"]));
    assert_eq!(page.texts("#grid td.score"), ["7", "9"]);
}

#[test]
fn a_wide_table_fits_a_wide_window_and_a_sheet_of_paper() {
    let lab = Lab::empty();
    for group in 0..10 {
        for case in 0..(1 + 2 * group) {
            lab.case(&format!("sum/a-long-name-{group}/{case}"), "1 2\n", "3\n");
        }
    }
    lab.write("judge.toml", "[problems.sum]");
    (0..13).for_each(|n| _ = lab.write(&format!("class/student-{n:02}.py"), SUM));
    lab.grade();
    let Some(mut page) = Browser::open(&lab.path("results/report.html")) else { return };
    let fits = "grid.getBoundingClientRect().right <= Math.min(innerWidth, grid.parentNode.getBoundingClientRect().right + 1)";
    page.resize(1920, 1000);
    assert_eq!(page.eval("grid.offsetWidth > 1240"), true);
    assert_eq!(page.eval(fits), true);

    page.print();
    page.resize(700, 1000);
    assert_eq!(page.eval(fits), true);
    assert_eq!(page.eval("students.offsetHeight < 1000"), true, "it takes one page");
    let lines_of_score =
        "{ const range = new Range(); range.selectNodeContents(grid.querySelector('td.score'));
        range.getClientRects().length }";
    assert_eq!(page.eval(lines_of_score), 1);
}

#[test]
#[ignore = "slow"]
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
    let step = "{ const start = performance.now(); document.querySelector('#next-student').click();
        document.querySelector('#student').offsetHeight; performance.now() - start }";
    let least_ms = (0..5).filter_map(|_| page.eval(step).as_f64()).fold(f64::MAX, f64::min);
    assert!(least_ms < 100.0, "{least_ms}");
    page.press(&["Escape"]);
    page.until("!document.querySelector('dialog').open");
    page.eval("dispatchEvent(new Event('beforeprint'))");
    assert_eq!(page.texts(NAMES).len(), 1000);
}
