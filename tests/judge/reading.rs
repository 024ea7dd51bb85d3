//! Markers and students see a notebook as one.

use std::net::TcpListener;

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::lab::*;
use crate::review_server::{DESIGN, Review};

const RED_DOT: &str = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";

fn code(source: &str, outputs: Value) -> Value {
    json!({ "cell_type": "code", "source": source, "outputs": outputs })
}

fn shown(media: &str, content: &str) -> Value {
    json!({ "output_type": "display_data", "data": { media: content } })
}

fn notebook(cells: &[Value]) -> String {
    json!({ "cells": cells, "nbformat": 4 }).to_string()
}

/// Each part of it tries to run a script, and to fetch from `site`.
fn restless_notebook(site: &str) -> String {
    let acts =
        format!("<script>window.acted=1</script><img src='{site}/a' onerror='window.acted=1'>");
    let drawing = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9' onload='top.acted=1'><image href='{site}/b'/></svg>"
    );
    let text =
        format!("# Sums\n\nSo $ x^2 $ ![dot](attachment:my%20dot.png) ![]({site}/c)\n\n{acts}");
    let stored = json!([
        shown("text/html", &format!("<style>@import '{site}/d';</style><table><tr><td>Typed in{acts}")),
        shown("image/svg+xml", &drawing),
        shown("application/javascript", "window.acted=1"),
        { "output_type": "error", "traceback": ["\u{1b}[31mOldError\u{1b}[0m </pre><script>window.acted=1</script>"] },
    ]);
    let plots =
        "import matplotlib.pyplot as plt\nfor k in range(2):\n    plt.plot([0, k])\n    plt.show()";
    notebook(&[
        json!({ "cell_type": "markdown", "source": text, "attachments": { "my dot.png": { "image/png": RED_DOT } } }),
        code("%matplotlib inline\nnumbers = list(map(int, input().split()))\nnumbers", stored),
        code(plots, json!([])),
        code("share = 1 / 0", json!([])),
        code(
            "print(sum(numbers))",
            json!([{ "output_type": "stream", "name": "stdout", "text": "3\n" }]),
        ),
    ])
}

#[track_caller]
fn shows_the_notebook(browser: &mut Browser) {
    browser.shows(".text-cell h1", "Sums");
    browser.shows(".text-cell msup", "x2");
    browser.until("document.querySelector('.text-cell img').width === 1");
    browser.shows(".output.stored td", "Typed in");
    browser.shows(".output.stored pre.error", "OldError </pre>");
    browser.shows(".output.ours pre", "[1, 2]");
    browser.shows(".output.ours summary", "the stored one is the same");
    browser.shows(".of-code + .cell-result", "ZeroDivisionError");
    browser.until("[...document.querySelectorAll('.ours img')].filter((it) => it.naturalWidth > 99).length === 2");
    assert_eq!(browser.texts(".of-code")[0], "%matplotlib inline");
    let all = browser.texts(".notebook").concat();
    for foreign in ["# %%", "#typed", "The cells of", "7001", "\u{1b}"] {
        assert!(!all.contains(foreign), "{foreign} is in {all}");
    }
    assert_eq!(browser.eval("window.acted ?? 0"), 0);
}

fn comment_on(browser: &mut Browser, place: &str, heading: &str, text: &str) {
    browser
        .eval(&format!("document.querySelector({place:?}).scrollIntoView({{ block: 'center' }})"));
    browser.click(&format!("{place} .number"));
    browser.shows(".comment:focus-within h4", heading);
    browser.type_in(text);
    browser.press(&["Escape"]);
    browser.wait_until_saved();
}

#[test]
#[ignore = "slow"]
fn every_page_sets_a_notebook_out_and_nothing_in_it_acts() {
    let Some(python) = python_with("IPython, matplotlib") else { return };
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let lab = Lab::sum(&format!("{DESIGN}{python}"));
    let site = format!("http://{}", listener.local_addr().unwrap());
    lab.write("class/ada/sum.ipynb", restless_notebook(&site));
    lab.judge("grade class").exits(3);

    let review = Review::start(&lab);
    let Some(mut browser) = Browser::at(&format!("{}#student=ada", review.address)) else { return };
    shows_the_notebook(&mut browser);
    comment_on(&mut browser, ".text-cell", "cell 1", "Say why");
    comment_on(&mut browser, ".of-code + .of-code", "cell 2, line 2", "Good name");
    comment_on(&mut browser, ".outputs + .code-cell", "cell 3", "Label the axes");
    review.stop();

    for page in ["feedback/ada.html", "report.html#student=ada"] {
        browser.new_tab(&format!("file://{}/{page}", lab.path("results").display()));
        shows_the_notebook(&mut browser);
        browser.shows(".text-cell + .comment", "cell 1Say why");
        browser.shows(".of-code + .comment", "cell 2, line 2Good name");
        browser.shows(".of-code + .comment:has(+ .outputs img)", "cell 3Label the axes");
    }
    holds(&lab.feedback("ada"), "Comment on sum.ipynb, cell 2, line 2:\n    | numbers = list(");
    holds(&lab.feedback("ada"), "Comment on sum.ipynb, cell 1:\n    | # Sums\n");
    assert!(listener.accept().is_err(), "something was fetched");
}

#[test]
fn a_notebook_is_run_for_its_outputs_only_if_they_are_needed_and_within_limits() {
    let Some(python) = python_with("IPython") else { return };
    let lab = Lab::sum(&python);
    let large = format!("{}{}", &RED_DOT[..92], "A".repeat(6_000_000));
    lab.write(
        "class/stored/sum.ipynb",
        notebook(&[code(SUM, json!([shown("image/png", &large)]))]),
    );
    let loud = "import sys\nprint('x' * 30_000, file=sys.stderr)\n'quiet';";
    let check = "import otter\notter.Notebook().check('q1')";
    let huge = "from IPython.display import HTML\nHTML('y' * 5_000_000)";
    lab.write(
        "class/bare/sum.ipynb",
        notebook(&[loud, huge, check, SUM].map(|it| code(it, json!([])))),
    );
    let on_hidden = "a, b = map(int, input().split())\nprint(a + b)\nassert a < 7000, a";
    lab.write("class/leaky/sum.ipynb", notebook(&[code(on_hidden, json!([]))]));
    lab.judge("grade class");
    lab.report().scores(&[("stored", 100.0), ("bare", 100.0)]);

    let page = |id: &str| lab.read(&format!("results/feedback/{id}.html"));
    assert!(page("stored").contains(&large) && !page("stored").contains("our run"));
    assert!(lab.read("results/report.html").len() < 4_000_000);
    holds(&page("bare"), "Output of our run</summary><pre class=\"\">\n3</pre>");
    assert_eq!(page("bare").matches("left out here, for its size").count(), 2);
    assert!(page("bare").len() < 50_000 && page("bare").matches("quiet").count() == 1);
    assert!(!page("bare").contains("&lt;module"));
    assert!(!page("leaky").contains("7001") && !page("leaky").contains("7003"));
}

#[test]
fn results_and_comments_of_an_earlier_release_open_as_cells() {
    if !has("python3") {
        return;
    }
    let lab = Lab::sum(DESIGN);
    lab.write("class/ada/sum.py", SUM).judge("grade class").exits(3);
    let script = "# The cells of a notebook.\npass  # added\n# %% cell 1\n#  # Sums\n# %% cell 2\n\
                  pass  # %matplotlib inline\nprint(3)\n";
    let path = "results/records/students/ada.json";
    let mut record: Value = serde_json::from_str(&lab.read(path)).unwrap();
    record["problems"]["sum"]["sources"] = json!([{ "path": "sum.ipynb", "text": script }]);
    record["problems"]["sum"]["files"] = json!([]);
    lab.write(path, record.to_string());
    let comment = "[[comments]]\nfile = 'sum.ipynb'\nlines = [7, 7]\ntext = 'Read the input'";
    lab.write("marks/sum/ada.toml", format!("student = 'ada'\n{comment}"));
    lab.judge("report");
    holds(&lab.feedback("ada"), "Comment on sum.ipynb, cell 2, line 2:\n    | print(3)");
    let page = lab.read("results/feedback/ada.html");
    for part in ["<h1>Sums</h1>", "Comment on cell 2, line 2", "stored outputs are not shown"] {
        holds(&page, part);
    }
    assert!(!page.contains("# added"));
    let view = Review::start(&lab).get("file?student=ada&problem=sum&path=sum.ipynb");
    assert_eq!(view["notebook"]["cells"][1]["lines"][1][0], 7);
}

fn of_nbgrader(source: &str, id: &str, role: Value) -> Value {
    let mut cell = code(source, json!([]));
    cell["metadata"] = json!({ "nbgrader": role });
    cell["metadata"]["nbgrader"]["grade_id"] = id.into();
    cell
}

#[test]
fn a_tests_result_stands_beside_its_cell_in_each_notebook_and_hidden_lines_stay_hidden() {
    let Some(python) = python_with("IPython") else { return };
    let lab = Lab::empty();
    let suite = "suite = { framework = 'nbgrader', files = ['source/a.ipynb', 'source/b.ipynb'] }";
    let group = format!("[[problems.hw.groups]]\nname = 'tests'\npoints = 100\n{suite}");
    lab.write("judge.toml", format!("[problems.hw]\nreference = 'source'\n{group}\n{python}"));
    lab.write("source/number.txt", "41");
    let cells = |answer: &str, test: &str| {
        let answer = of_nbgrader(answer, "answer", json!({ "solution": true }));
        notebook(&[answer, of_nbgrader(test, "is-right", json!({ "grade": true, "points": 1 }))])
    };
    let (right, visible) = ("x = int(open('number.txt').read()) + 1\nx", "assert x > 0");
    let whole = format!(
        "{visible}\n### BEGIN HIDDEN TESTS\nassert x == 42, 'SECRET'\n### END HIDDEN TESTS"
    );
    lab.write("source/a.ipynb", cells(right, &whole)).write("source/b.ipynb", cells(right, &whole));
    lab.write("class/ada/a.ipynb", cells(right, visible));
    lab.write("class/ada/b.ipynb", cells(&right.replace("+ 1", "+ 2"), visible));
    lab.judge("reference").exits(0);
    lab.grade().all_score(50.0);

    holds(
        &lab.feedback("ada"),
        "a.ipynb, counting every cell:\n    cell 2: pass  tests/a.is-right\n",
    );
    holds(
        &lab.feedback("ada"),
        "b.ipynb, counting every cell:\n    cell 2: fail  tests/b.is-right\n",
    );
    let page = lab.read("results/feedback/ada.html");
    for part in ["\n42</pre>", "\n43</pre>", "fail</span> <strong>tests/b.is-right"] {
        holds(&page, part);
    }
    assert!(!page.contains("SECRET") && !page.contains("== 42"));
}
