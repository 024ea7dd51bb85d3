//! Similar work: `judge similar`, the same within `judge grade`, and the view of it.

use serde_json::json;

use crate::browser::Browser;
use crate::lab::*;

/// A long way to add two numbers, which differs with each seed.
fn program(seed: u64) -> String {
    let mut state = seed * 7919 + 13;
    let mut next = |below: u64| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) % below
    };
    let mut text = "a, b = map(int, input().split())\n".to_owned();
    for _ in 0..16 {
        let (call, sign) = (
            ["min", "max", "divmod"][next(3) as usize],
            ["+", "-", "*", "|", "^"][next(5) as usize],
        );
        text += &format!("spare = {call}(a {sign} {}, {})\n", next(500), next(500) + 1);
    }
    text + "print(a + b)\n"
}

fn disguised(source: &str) -> String {
    format!("# All my own work\n\n{}", source.replace("spare", "extra").replace(", ", ","))
}

/// Twelve students, of whom `s00` and `s01` have the same program.
fn class(config: &str) -> Lab {
    let lab = Lab::sum(config);
    (0..12).for_each(|n| _ = lab.write(&format!("class/s{n:02}/sum.py"), program(n)));
    lab.write("class/s01/sum.py", disguised(&program(0)));
    lab
}

/// The rows of `similarity.csv` that are flagged, as "a b".
fn flagged(lab: &Lab, folder: &str) -> Vec<String> {
    let table = lab.read(&format!("{folder}/similarity.csv"));
    assert!(table.starts_with("problem,a,b,score,flagged"));
    let rows = table.lines().map(|line| Vec::from_iter(line.split(',')));
    let mut pairs =
        Vec::from_iter(rows.filter(|row| row[4] == "true").map(|row| row[1..3].join(" ")));
    pairs.sort();
    pairs
}

#[test]
fn grading_finds_a_copy_and_tells_only_staff() {
    let lab = class("");
    lab.judge("grade class").exits(0).says("s00 and s01: similar work for sum");
    assert_eq!(flagged(&lab, "results"), ["s00 s01"]);
    lab.report().all_score(100.0);
    assert_eq!(lab.feedback("s01").replace("s01", "s02"), lab.feedback("s02"));
    for (name, text) in lab.tree("results") {
        let is_for_students = name.starts_with("feedback") || name.ends_with("junit.xml");
        assert!(!text.to_lowercase().contains("plagiari"), "{}", name.display());
        assert!(!is_for_students || !text.contains("imilar"), "{}", name.display());
    }

    let whole = lab.read("results/similarity.csv");
    lab.judge("report").exits(0).says("similar work for sum");
    lab.judge("grade class --shard 1/12 --out one").exits(0);
    (2..=12).for_each(|n| _ = lab.judge(&format!("grade class --shard {n}/12 --out {n}")).exits(0));
    lab.judge("merge one 2 3 4 5 6 7 8 9 10 11 12 --out merged").exits(0);
    assert_eq!(
        [lab.read("merged/similarity.csv"), lab.read("results/similarity.csv")],
        [whole.clone(), whole]
    );

    lab.write("class/s05/sum.py", disguised(&program(0)))
        .judge("grade class --student s05")
        .exits(0);
    assert_eq!(flagged(&lab, "results"), ["s00 s01", "s00 s05", "s01 s05"]);
    lab.judge("test class/s00 --out own").exits(0);
    assert!(!lab.path("own/similarity.csv").exists());
}

#[test]
fn similar_needs_no_cases_runs_nothing_and_leaves_results_alone() {
    let lab = class("");
    lab.grade();
    let scores = lab.read("results/scores.csv");
    std::fs::rename(lab.path("fixtures"), lab.path("away")).unwrap();
    Ran::of(lab.command("similar class --all").env("PATH", ""))
        .exits(0)
        .says("12 works compared, 1 pair flagged");
    assert_eq!(lab.read("results/similarity.csv").lines().count(), 1 + 66);
    assert_eq!(lab.read("results/scores.csv"), scores);

    lab.judge("similar class --out fresh").exits(0);
    std::fs::rename(lab.path("away"), lab.path("fixtures")).unwrap();
    lab.judge("grade class --student s00 --out fresh").exits(0);
    lab.write("mine/similarity.csv", "mine")
        .judge("similar class --out mine")
        .exits(2)
        .says("judge did not write it");
    lab.judge("similar nowhere").exits(2).says("nowhere");
    lab.judge("similar class --past nowhere").exits(2).says("nowhere");
}

#[test]
fn past_work_is_matched_and_never_graded() {
    let lab = class("");
    lab.write("2025/old/sum.py", disguised(&program(4))).write("2025/twin/sum.py", program(77));
    lab.write("2025/twin2/sum.py", program(77)).write("found.py", program(5));
    lab.write("known/many/one.py", program(6)).write("known/many/two.py", program(7));
    lab.judge("grade 2025 --out then").exits(0);
    let all = [
        "s00 s01",
        "s04 2025/old",
        "s05 past/found.py",
        "s06 known/many/one.py",
        "s07 known/many/two.py",
    ];
    for command in ["similar", "grade"] {
        lab.judge(&format!("{command} class --past 2025 --past found.py --past known")).exits(0);
        assert_eq!(flagged(&lab, "results"), all);
    }
    assert_eq!(lab.report().ids().len(), 12);
    for command in ["report", "grade class --student s09"] {
        lab.judge(command).exits(0).says("s04: similar work for sum, with 2025/old");
    }
    (1..=2).for_each(|n| {
        _ = lab.judge(&format!("grade class --past then --shard {n}/2 --out {n}")).exits(0)
    });
    lab.judge("merge 1 2 --out merged").exits(0);
    assert_eq!(flagged(&lab, "merged"), ["s00 s01", "s04 then/old"]);
}

#[test]
fn partners_templates_and_provided_files_are_not_flagged() {
    let header = "checks = [{ name = 'h', header = { fields = ['Id'], partner_fields = ['Partner'], ids = ['Id', 'Partner'] } }]";
    let lab = class(&format!("templates = ['start.py']\n{header}"));
    let signed =
        |id: &str, partner: &str| format!("# Id: {id}\n# Partner: {partner}\n{}", program(0));
    lab.write("class/s00/sum.py", signed("s00", "s01"))
        .write("class/s01/sum.py", signed("s01", "s00") + "# mine");
    lab.write("start.py", program(50))
        .write("class/s02/sum.py", program(50))
        .write("class/s03/sum.py", program(50) + "pass");
    for command in ["similar", "grade"] {
        lab.judge(&format!("{command} class")).exits(0);
        assert_eq!(flagged(&lab, "results"), [""; 0]);
    }
    // A third who has copied even the header is no partner.
    lab.write("class/s04/sum.py", signed("s00", "s01")).judge("similar class").exits(0);
    assert_eq!(flagged(&lab, "results"), ["s00 s04", "s01 s04"]);
    // Partners may name each other by different ids.
    lab.write("class/s04/sum.py", program(4)).write("class/s01/sum.py", signed("s01", "9000"));
    lab.write("export.csv", "Student,ID,SIS User ID,SIS Login ID,Section,Lab (1)\nPoints Possible,,,,,100\nSample A,1,9000,s00,A,\nSample B,2,9001,s01,A,");
    lab.judge("grade class --gradebook export.csv").exits(0);
    assert_eq!(flagged(&lab, "results"), [""; 0]);

    let lab = class("required = ['sum.py']\nprovided = 'staff'\nrun = ['python3', 'sum.py']");
    lab.write("staff/library.py", program(50));
    ["s02", "s03"].iter().for_each(|id| _ = lab.write(&format!("class/{id}/sum.py"), program(50)));
    lab.write("class/s04/sum.py", "import part").write("class/s04/part.py", program(9)).grade();
    assert_eq!(flagged(&lab, "results"), ["s00 s01", "s04 s09"]);
}

#[test]
fn notebooks_and_plain_text_are_compared_without_a_config() {
    let lab = Lab::empty();
    (0..12).for_each(|n| _ = lab.write(&format!("code/s{n:02}.py"), program(n)));
    let cells = Vec::from_iter(
        disguised(&program(3)).lines().map(|line| json!({ "cell_type": "code", "source": line })),
    );
    lab.write("code/book.ipynb", json!({ "cells": cells }).to_string());
    lab.write("code/windows.py", utf16(&program(4)));
    lab.write("code/untidy/a.py", program(5))
        .write("code/untidy/Old.java", "class Old {}\n".repeat(99));
    lab.write("code/untidy/data.py", "x = 1\n".repeat(100_000)).write("code/empty/photo.png", "");
    lab.judge("similar code").exits(0).says("nothing was found to compare for empty");
    assert_eq!(flagged(&lab, "results"), ["book s03", "s04 windows", "s05 untidy"]);

    let essay = |seed| program(seed).replace(|c: char| !c.is_alphanumeric(), " ");
    (0..12).for_each(|n| _ = lab.write(&format!("essays/s{n:02}.txt"), essay(n)));
    lab.write("essays/=late.md", format!("In my view,\n{}", essay(2).replace("max", "\nmax")));
    lab.judge("similar essays").exits(0);
    assert_eq!(flagged(&lab, "results"), ["'=late s02"]);
}

#[test]
fn a_pair_is_shown_side_by_side_and_can_be_saved() {
    let lab = class("");
    let odd = "# we recieve two\nspare = '</script><img src=x onerror=document.title=1>'\n";
    let wrong = format!("{odd}{}", program(0).replace("a + b)", "a + b + (a > 7000))"));
    lab.write("class/s00/sum.py", &wrong)
        .write("class/s01/sum.py", format!("{}{}", "pass\n".repeat(200), disguised(&wrong)));
    lab.write("class/s02/sum.py", program(0)).grade();
    let Some(mut page) = Browser::open(&lab.path("results/report.html")) else { return };
    page.shows("#similar", "A cluster of 3: s00, s01, s02");
    assert_eq!(
        page.texts("#similar .over .column")
            .concat()
            .chars()
            .map(|c| c.to_digit(10).unwrap())
            .sum::<u32>(),
        3
    );
    page.enter("#similar li button");
    page.reload();
    assert_eq!(page.texts("#pair[open] h2"), ["s00", "s01"]);
    ["recieve", "<img src=x", "wrong answer on secret/1: 7003"]
        .iter()
        .for_each(|text| page.shows(".evidence", text));
    let level = "Math.abs(document.querySelector('#match-0-0').getBoundingClientRect().y - document.querySelector('#match-1-0').getBoundingClientRect().y) < 800";
    assert_eq!(page.eval(level), false);
    page.click("#match-0-0");
    assert_eq!(page.eval(level), true);

    page.save_downloads_in(&lab.path("saved"));
    page.enter("#save-pair");
    eventually("the page is saved", || lab.path("saved/sum-s00-s01.html").exists());
    page.eval("history.back()");
    page.until("!document.querySelector('#pair').open");
    let saved = lab.read("saved/sum-s00-s01.html");
    assert!(!saved.contains("s02") && !saved.contains("<script"));
    page.new_tab(&format!("file://{}", lab.path("saved/sum-s00-s01.html").display()));
    page.click("#match-0-0");
    assert_eq!(page.eval("[location.hash, document.images.length]"), json!(["#match-1-0", 0]));

    lab.judge("similar class").exits(0);
    page.new_tab(&format!("file://{}", lab.path("results/similarity.html").display()));
    page.enter("#similar li button");
    assert_eq!(page.texts("#pair[open] h2"), ["s00", "s01"]);
}

#[test]
fn a_flag_leads_to_its_pair_where_clicks_and_the_focus_are_followed() {
    let lab = class("");
    let long = String::from_iter((20..26).map(|seed| program(seed).replace("print(a + b)\n", "")));
    let long = long.replace("a, b = map(int, input().split())\n", "");
    let long = format!("a, b = map(int, input().split())\n{long}print(a + b)\n");
    lab.write("class/s00/sum.py", &long);
    lab.write("class/s01/sum.py", long.replace('\n', "\n# mine\n\n")).grade();
    let Some(mut page) = Browser::open(&lab.path("results/report.html")) else { return };
    page.enter("#attention .people button");
    page.shows(".concern[data-kind=similar]", "share much that is rare");
    assert_eq!(page.texts(".concern button"), ["Compare with s01", "Open s01"]);
    page.enter(".concern button");
    assert_eq!(page.texts("#pair[open] h2"), ["s00", "s01"]);

    let ends = "[0, 1].map((side) => [...document.querySelectorAll(`[data-side='${side}'] .line[data-match]`)].at(-1))";
    page.eval(&format!("{ends}[0].id = 'end'"));
    page.click("#end");
    let gap =
        format!("{ends}.map((line) => line.getBoundingClientRect().y).reduce((a, b) => a - b)");
    assert!(page.eval(&gap).as_f64().unwrap().abs() < 2.0);

    page.enter("#next-pair");
    page.shows("#pair h1", "Not flagged");
    assert_eq!(page.eval("document.activeElement.id"), "next-pair");
    assert!(!page.texts(".evidence").concat().contains("(0)"));
    page.press(&["Escape"]);
    page.until("!document.querySelector('#pair').open && document.querySelector('#panel').open");
}
