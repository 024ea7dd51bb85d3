//! One student's page, in the report and as feedback: flags, the sum, a phone and paper.

use serde_json::json;

use crate::browser::Browser;
use crate::lab::*;

fn open(lab: &Lab, page: &str) -> Option<Browser> {
    Browser::at(&format!("file://{}/{page}", lab.path("results").display()))
}

#[test]
fn it_opens_with_flags_and_holds_that_name_their_problem_and_remedy() {
    let lab = Lab::sum(
        "checks = [{ name = 'design', points = 10, marks = 'design.csv' }]
         groups = [{ name = 'sample', points = 10 }, { name = 'secret', points = 30 }]
         [problems.count]",
    );
    let from = |first: u32| Vec::from_iter((first..first + 40).map(|n| n.to_string())).join(" ");
    lab.case("count/1", "100\n", from(100)).case("count/2", "500\n", from(500));
    let typed = format!("print('{}') if input() == '100' else print(*range(500, 540))", from(100));
    lab.write("class/ada/sum.py", SUM).write("class/ada/count.py", typed);
    let mostly_wrong = "a, b = map(int, input().split())\nprint(a + b + (a != 1))";
    lab.write("class/bo/sum.py", mostly_wrong).write("class/bo/sum_final.py", SUM);
    lab.write("class/cy/sum.py", "print()").write("design.csv", "id,points\ncy,0");
    lab.judge("grade class").exits(3);
    let Some(mut page) = open(&lab, "report.html#student=ada") else { return };
    // To wait for marks is no flag.
    assert_eq!(page.texts("#student > :first-child .concern h3"), ["hard-coded count"]);
    page.shows(".concern", "The expected output of main/1 is typed into the program.");
    page.shows(".concern .remedy", "adjust");
    page.enter(".concern button");
    page.shows("[data-problem=count] .revealed", "main/1");

    page.press(&["n"]);
    assert_eq!(page.texts(".concern[data-kind=held] h3"), ["held sum"]);
    assert_eq!(page.texts("#student").concat().matches("may have meant").count(), 1);
    let accepting = page.texts(".concern pre").concat();
    page.press(&["n"]);
    page.shows(".concern[data-kind=zero]", "Scored zero");

    // A busy browser reports that a dialog has closed only after the next keys.
    page.eval("addEventListener('close', (event) => event.stopPropagation(), true)");
    page.press(&["Escape", "/"]);
    assert_eq!(page.eval("location.hash"), "");
    page.type_in("hard-coded");
    assert_eq!(page.texts("#grid .who"), ["ada"]);
    page.shows("#grid .flags", "is typed into the program");
    page.eval("location.hash = 'filter=flag-hard-coded'");
    page.until("filter.value === 'flag-hard-coded'");
    assert_eq!(page.texts("#grid .who"), ["ada"]);

    // The remedy works as it stands.
    lab.write("overrides.toml", accepting).write("design.csv", "id,points\nada,0\nbo,0\ncy,0");
    lab.judge("report").exits(0);
    lab.report().scores(&[("bo", 10.0)]);
}

#[test]
fn each_deduction_is_stated_once_in_the_sum() {
    let lab = Lab::sum("[late]\ndue = 2020-10-19 23:00:00\nzone = 'UTC'\nper_day = 10");
    lab.write(
        "overrides.toml",
        "[[override]]\nstudent = 'ada'\nreason = 'By mail'\nsubmitted = 2020-10-21 10:00:00
         [[override]]\nstudent = 'ada'\nreason = 'Untidy'\nadjust = -5",
    );
    lab.write("class/ada.py", SUM).write("class/bo.py", SUM).grade().scores(&[("ada", 75.0)]);
    let says_each_once = |text: &str| {
        for words in ["2 days late", "adjusted", "Total"] {
            assert_eq!(text.matches(words).count(), 1, "{words} in:\n{text}");
        }
    };
    let (feedback, for_staff) = (lab.feedback("ada"), lab.judge("show ada").all());
    says_each_once(&feedback);
    says_each_once(&for_staff);
    holds(&feedback, "  100 / 100  sum\n        -20  2 days late");
    holds(&feedback, "-5\n   75 / 100  Total\n");
    holds(&for_staff, "Untidy");
    assert!(!feedback.contains("Untidy") && !lab.feedback("bo").contains("Total"));
    for (file, root) in [("report.html#student=ada", "#student"), ("feedback/ada.html", "main")] {
        let Some(mut page) = open(&lab, file) else { return };
        assert_eq!(page.texts(".sum td"), ["100 / 100", "-20", "-5", "75 / 100"]);
        let text = page.texts(root).concat();
        says_each_once(&text);
        assert_eq!(text.contains("Untidy"), root == "#student");
    }
}

#[test]
fn the_difference_in_a_long_line_is_in_view_on_a_phone() {
    let lab = Lab::empty();
    let start = "né, ".repeat(30);
    lab.write("judge.toml", "[problems.p]").case("p/sample/1", "", format!("{start}right end\n"));
    lab.write("class/ada.py", format!("print('{start}wrong end')")).grade();
    holds(&lab.feedback("ada"), "né, right end` but got `…né, né, né, né, wrong end`");
    let in_view = "[...document.querySelectorAll('.diff mark')].map((mark) =>
        mark.getBoundingClientRect().right <= Math.min(innerWidth, mark.closest('pre').getBoundingClientRect().right))";
    for file in ["report.html#student=ada", "feedback/ada.html"] {
        let Some(mut page) = open(&lab, file) else { return };
        page.resize(360, 700);
        assert_eq!(page.eval(in_view), json!([true, true]), "{file}");
    }
}

/// The texts that lie over another, when the page is cut into sheets of many heights. Columns
/// stand in for sheets, since a browser breaks both alike and only columns can be measured.
const OVERLAPS: &str = "{
    const root = document.querySelector('dialog[open]') ?? document.body;
    const found = new Set();
    for (let height = 700; height <= 1100; height += 20) {
        root.style.cssText = `width: 700px !important; height: ${height}px; columns: 700px; column-fill: auto`;
        const boxes = [];
        const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
        while (texts.nextNode()) {
            const range = new Range();
            range.selectNode(texts.currentNode);
            for (const box of range.getClientRects()) boxes.push({ box, node: texts.currentNode });
        }
        const cross = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 4
            && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 4;
        for (const { box, node } of boxes) {
            if (boxes.some((other) => other.node !== node && cross(box, other.box))) found.add(node.data.slice(0, 30));
        }
    }
    [...found]
}";

#[test]
fn no_text_lies_over_another_where_a_failure_crosses_a_page() {
    let lab = Lab::empty();
    lab.write("judge.toml", "[problems.p]");
    for n in 1..=3 {
        lab.case(&format!("p/sample/{n}"), format!("{n}\n").repeat(12), "right\n".repeat(9 * n));
    }
    let fails =
        "import sys\nn = int(input())\nfor k in range(9 * n): print(k); print(k, file=sys.stderr)
if n == 2: [][n]\nif n == 3: 1 / 0";
    lab.write("class/ada.py", fails).grade();
    for file in ["report.html#student=ada", "feedback/ada.html"] {
        let Some(mut page) = open(&lab, file) else { return };
        assert!(page.print() > 1, "{file}");
        assert_eq!(page.eval(OVERLAPS), json!([]), "{file}");
    }
}
