//! Marks under `marks/`, `judge report`, and the server of `judge review` without a browser.

use serde_json::json;

use crate::lab::*;
use crate::merging_marks::git;
use crate::review_server::{DESIGN, Review, SOURCE, unmarked_class};

#[test]
fn the_server_answers_only_its_own_page() {
    let lab = unmarked_class();
    let review = Review::start(&lab);
    let (secret, host) = (review.secret(), review.host());
    let status = |head: String| review.send(&head, "{}").0;
    assert_eq!(status(format!("GET /{secret}/ HTTP/1.1\nHost: {host}")), 200);
    let refused = [
        format!("GET / HTTP/1.1\nHost: {host}"),
        format!("GET /{}/class HTTP/1.1\nHost: {host}", &secret[1..]),
        format!("GET /{secret}/class HTTP/1.1\nHost: {}", host.replace("127.0.0.1", "other.test")),
        format!("GET /{secret}/class HTTP/1.1\nHost: {host}\nOrigin: http://other.test"),
        format!("POST /{secret}/reports HTTP/1.1\nHost: {host}"),
        format!("POST /{secret}/reports HTTP/1.1\nHost: {host}\nOrigin: null"),
        format!("POST /{secret}/reports HTTP/1.1\nHost: {host}\nOrigin: http://127.0.0.1:1"),
    ];
    assert_eq!(refused.map(status), [403; 7]);
    for path in ["../judge.toml", "..%2Fjudge.toml", "report.json", "records/run.json"] {
        assert_eq!(status(format!("GET /{secret}/{path} HTTP/1.1\nHost: {host}")), 404);
    }
    assert_eq!(status(format!("GET /{secret}/student?id=../run HTTP/1.1\nHost: {host}")), 422);
    let stray = |problem, student, check| {
        let change = json!({ "field": { "student": student, "kind": "points", "check": check }, "from": [null], "to": [1] });
        review.post("step", &json!({ "problem": problem, "changes": [change] })).0
    };
    assert_eq!(
        [
            stray("sum", "../x", "design"),
            stray("../x", "ada", "design"),
            stray("sum", "ada", "../x")
        ],
        [422; 3]
    );
    let edit = json!({ "owner": "ada", "action": { "edit": [{ "file": "../../x.toml", "from": "", "to": "# x" }] } });
    assert_eq!(review.post("override", &edit).0, 422);
    assert_eq!(review.mark("ada", "points", "", json!(21)).0, 422);
    assert_eq!(review.mark("ada", "points", "", json!("most")).0, 422);
    assert_eq!(review.mark("ada", "applied", "No such item", json!("full")).0, 422);
    assert_eq!(review.mark("ada", "comment", "", json!("x".repeat(1 << 20))).0, 413);
    assert_eq!(review.get("student?id=ada")["score"], "80 / 100 so far");
    assert!(!lab.path("marks").exists());

    assert_ne!(Review::start(&lab).secret(), secret);
    let port = host.rsplit(':').next().unwrap();
    lab.judge(&format!("review --no-open --port {port}")).exits(2).says("--port");
    if let Ok(sockets) = std::fs::read_to_string("/proc/net/tcp") {
        holds(&sockets, &format!("0100007F:{:04X} 00000000:0000 0A", port.parse::<u16>().unwrap()));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_browser_is_started_without_the_secret_on_its_command_line() {
    let lab = unmarked_class();
    lab.script("bin/xdg-open", "/bin/ls -l \"$@\" > \"$HOME/opened.new\"; /bin/cat \"$@\" >> \"$HOME/opened.new\"; /bin/mv \"$HOME/opened.new\" \"$HOME/opened\"");
    let mut command = lab.command("review");
    command.env("PATH", lab.path("bin")).env("HOME", lab.0.path());
    let review = Review::of(&lab, command);
    eventually("the browser is started", || lab.path("opened").exists());
    let opened = lab.read("opened");
    let (listing, page) = opened.split_once('\n').unwrap();
    assert!(listing.starts_with("-rw-------") && !listing.contains(review.secret()), "{listing}");
    holds(page, &review.address);
    review.send(&format!("GET /{}/ HTTP/1.1\nHost: {}", review.secret(), review.host()), "");
    assert!(!std::path::Path::new(listing.rsplit(' ').next().unwrap()).exists());
}

#[test]
fn a_mark_is_flagged_when_its_source_or_its_table_changes() {
    let lab = unmarked_class();
    lab.write("design.csv", "id,points,comment\nbo,11,From the table\ncy,12,");
    let review = Review::start(&lab);
    review.mark("ada", "applied", "No functions", json!("full"));
    review.mark("cy", "points", "", json!(13));
    review.stop();
    let report = lab.report();
    report.scores(&[("ada", 95.0), ("bo", 91.0), ("cy", 93.0)]);
    assert!(report.students().iter().all(|student| student["attention"] == json!([])));

    let comment = "[[comments]]\nfile = 'sum.py'\nlines = [2, 2]\ntext = 'Why?'\nsource = 'other'";
    lab.write("marks/sum/ada.toml", format!("student = 'ada'\n{comment}"));
    lab.write("class/ada/sum.py", SUM).write("design.csv", "id,points\nbo,11\ncy,19");
    let report = lab.grade();
    report.scores(&[("ada", 95.0), ("cy", 93.0)]);
    holds(&report.text("ada"), "the source has changed since it was given");
    holds(&report.text("cy"), "design has 19 in its CSV file, but the 13 under marks/ counts");
    holds(&lab.feedback("ada"), "sum.py, line 2 of an earlier version:\n    Why?");
}

#[test]
fn a_teams_work_is_marked_once_and_two_markers_merge_in_git() {
    let header = "[[problems.sum.checks]]\nname = 'header'\nheader = { fields = ['Id'], partner_fields = ['Partner'], ids = ['Id', 'Partner'] }";
    let lab = Lab::sum(&format!(
        "groups = [{{ name = 'sample', points = 80 }}, {{ name = 'secret', points = 0 }}]\n{DESIGN}{header}"
    ));
    lab.write("class/ada/sum.py", format!("# Id: ada\n# Partner: bo\n{SOURCE}"));
    lab.write("class/bo/.keep", "").write("class/cy/sum.py", format!("# Id: cy\n{SOURCE}"));
    lab.write(".gitignore", "results\n.judge\n.state").judge("grade class").exits(3);
    if !has_program("git") {
        return;
    }
    let git = |line| drop(git(&lab, line).exits(0));
    let review = Review::start(&lab);
    ["init -b one", "add .", "commit -m start", "branch two"].into_iter().for_each(git);
    assert_eq!(review.mark("bo", "points", "", json!(15)).0, 200);
    ["add .", "commit -m one", "checkout two"].into_iter().for_each(git);
    assert_eq!(review.mark("cy", "points", "", json!("full")).0, 200);
    ["add .", "commit -m two", "merge one -m both"].into_iter().for_each(git);
    assert_eq!(review.get("student?id=ada")["score"], "95 / 100");
    review.stop();
    lab.report().scores(&[("ada", 95.0), ("bo", 95.0), ("cy", 100.0)]);

    lab.write("design.csv", "id,points\nbo,9");
    lab.judge("report").exits(0).says("ada and bo: partners have different marks for design");
    lab.write(
        "overrides.toml",
        "[[override]]\nstudent = 'bo'\nreason = 'r'\nchoose.sum = 'sum.py'",
    );
    lab.judge("grade class").says("`choose` has no effect here; give it for ada");
    assert!(!lab.feedback("bo").contains("chosen"));
    lab.write("class/ada/sum.py", format!("\n{}", lab.read("class/ada/sum.py")));
    lab.judge("grade class").says("the source has changed since it was given");
}

#[test]
fn comments_go_with_the_mark_to_teammates_who_have_none() {
    let lab = Lab::sum(DESIGN);
    lab.write("class/trio/sum.py", SUM);
    lab.write("roster.csv", "folder,login\ntrio,ada\ntrio,bo\ntrio,cy");
    lab.write("design.csv", "id,points\nada,12\ncy,12");
    let comment = "comments = [{ file = 'sum.py', lines = [1, 1], text = 'Why so?' }]";
    lab.write("marks/sum/ada.toml", format!("student = 'ada'\n{comment}"));
    lab.judge("grade class --roster roster.csv").exits(0);
    let has_it = ["ada", "bo", "cy"].map(|id| lab.feedback(id).matches("Why so?").count());
    assert_eq!(has_it, [1, 1, 0]);
    let review = Review::start(&lab);
    let sheet = |id| review.get(&format!("student?id={id}"))["problems"][0]["sheet"].take();
    assert_eq!(sheet("bo")["partnerComments"][0]["text"], "Why so?");
    assert_eq!(sheet("cy")["partnerComments"], json!([]));
}

#[test]
fn a_mistake_in_a_marking_is_named() {
    let lab = unmarked_class();
    let mistakes = [
        ("[marks.design]\nitems = ['Unclear']", "`Unclear` is no item of design"),
        ("[marks.design]\npoints = 21", "design has 21, which is not from 0 to 20"),
        ("[marks.design]\npoints = 'most'", "expected a number or \"full\""),
        ("<<<<<<< HEAD", "ada.toml"),
        ("[[comments]]\nfile = 'sum.py'\nlines = [3, 2]\ntext = 'x'", "3 to 2 is no range"),
    ];
    for (text, error) in mistakes {
        lab.write("marks/sum/ada.toml", format!("student = 'ada'\n{text}"));
        lab.judge("report").exits(2).says(error);
    }
    lab.write("marks/sum/ada.toml", utf16("student = 'ada'\n[marks.desing]\npoints = 1"));
    lab.write("marks/sum/gone.toml", "student = 'gone'");
    lab.judge("report")
        .exits(3)
        .says("`desing`, which is no marked check")
        .says("`gone` is not in this class");
    lab.write("marks/sum/gone.toml", "student = 'ada'")
        .judge("grade class")
        .exits(2)
        .says("marked in both");
    lab.write("judge.toml", "[problems.sum]\nchecks = [{ name = 'x', file_name = 'a', items = [{ label = 'a', points = 1 }] }]");
    lab.judge("grade class").exits(2).says("`items` are for a check with `marks`");
}

#[test]
fn report_applies_what_needs_no_run_and_says_what_does() {
    let groups = |secret: &str| {
        format!(
            "[problems.sum]\ngroups = [{{ name = 'sample', points = 20 }}, {{ name = 'secret', {secret} }}]\n"
        )
    };
    let lab = Lab::sum("");
    lab.write("judge.toml", groups("points = 30"))
        .write("class/ada.py", "print(3 if '1 2' == input() else 0)");
    lab.write("decided.toml", "[[override]]\nstudent = 'ada'\nreason = 'r'\nadjust = 1");
    lab.judge("grade class --overrides decided.toml").exits(0);
    let before = lab.tree("results");
    std::fs::remove_dir_all(lab.path("class")).unwrap();
    assert!(
        Ran::of(lab.command("report").env("PATH", "")).exits(0).all().contains("No score changed")
    );
    assert_eq!(lab.tree("results"), before);

    lab.write("judge.toml", groups("points = 60, hint = 'Add them.'") + DESIGN)
        .write("design.csv", "id,points\nada,7");
    let ran = lab.judge("report --fail-under 50").exits(1).says("ada: 31 / 50 → 48 / 100");
    assert!(!ran.all().contains("have changed since"));
    holds(&lab.feedback("ada"), "Hint: Add them.");

    lab.write("judge.toml", groups("points = 60, forgive.case = true"));
    for _ in 0..2 {
        lab.judge("report").exits(0).says("the cases or settings of sum have changed");
    }
    lab.write("judge.toml", groups("points = 60")).case("sum/secret/1", "1 1\n", "0\n");
    lab.judge("report").exits(0).says("the cases or settings of sum have changed");
    lab.report().scores(&[("ada", 41.0)]);
    lab.write(
        "judge.toml",
        groups("points = 60") + "checks = [{ name = 'name', points = 1, file_name = 'sum.py' }]",
    );
    lab.judge("report").exits(2).says("differ in the parts of sum: name");
}

#[test]
fn an_override_of_files_leaves_the_work_ungraded_until_it_is_run() {
    let lab = Lab::sum("");
    lab.write("class/ada/sum.py", "print(3)")
        .write("class/ada/better.py", SUM)
        .write("class/bo/sum.py", SUM)
        .grade_and_hold();
    let choice = "[[override]]\nstudent = 'ada'\nreason = 'asked'\nchoose.sum = 'better.py'";
    lab.write("overrides.toml", choice);
    for _ in 0..2 {
        lab.judge("report").exits(3).says("`judge grade` has to run them");
    }
    lab.judge("grade class --student bo").exits(2).says("other corrected files");
    lab.judge("grade class --student ada").exits(0);
    lab.judge("report").exits(0);
    assert_eq!(lab.report().scores(&[("ada", 100.0)]).student("ada")["attention"], json!([]));
    lab.write("overrides.toml", "").judge("report").exits(3);
    lab.write("overrides.toml", choice.replace("better", "best"));
    lab.judge("grade class").exits(3).says("best.py was chosen as the work, but no such source");
}

#[test]
fn a_projects_copy_can_be_chosen() {
    let lab = Lab::sum("required = ['sum.py']\nrun = ['python3', 'sum.py']");
    lab.write("class/ada/a/README.md", "Read me")
        .write("class/ada/a/sum.py", "print(3)")
        .write("class/ada/b/sum.py", SUM);
    holds(&lab.grade_and_hold().held(&[("ada", 25.0)]).text("ada"), "may have meant b/sum.py");
    let shown = Review::start(&lab).get("student?id=ada")["problems"][0].take();
    assert!(shown["files"].as_array().unwrap().iter().any(|file| file["chooseAs"] == "b/sum.py"));
    lab.write(
        "overrides.toml",
        "[[override]]\nstudent = 'ada'\nreason = 'r'\nchoose.sum = 'b/sum.py'",
    );
    assert_eq!(lab.grade().scores(&[("ada", 100.0)]).student("ada")["attention"], json!([]));
}

#[test]
fn a_comment_on_a_notebook_names_its_cell() {
    let Some(python) = crate::lab::python_with("IPython") else { return };
    let lab = Lab::sum(&python);
    let cells = ["x = 1", SOURCE].map(|source| json!({ "cell_type": "code", "source": source }));
    lab.write("class/ada/sum.ipynb", json!({ "cells": cells }).to_string());
    let comment =
        "student = 'ada'\n[[comments]]\nfile = 'sum.ipynb'\nlines = [7, 7]\ntext = 'Name it.'";
    lab.write("marks/sum/ada.toml", comment).grade();
    holds(
        &lab.feedback("ada"),
        "sum.ipynb, cell 2, line 2:\n    | x = input().split()\n    Name it.",
    );
}

#[test]
fn a_marks_file_is_read_exactly_or_refused() {
    let lab =
        Lab::sum("[[problems.sum.checks]]\nname = 'design'\npoints = 20\nmarks = 'design.csv'");
    lab.write("class/team-1-12/sum.py", SUM).write("class/bo/sum.py", SUM);
    for (marks, error) in [
        ("id,points,comment\nteam-1-12,17,\"Good\nbo,3,Copied\n", "a quote is not closed"),
        ("id,points,comment\nteam-1-12,17,\"Good\nbo,3,\"Copied\"\n", "a quote is not closed"),
        ("id,score,Points\nbo,7,20\n", "any of the columns score and Points"),
        ("id,design,design\nbo,7,20\n", "any of the columns design and design"),
        ("id,points\nteam-11-2,3\n", "there is no student `team-11-2`"),
        ("id,points\nteam 12 1,3\n", "there is no student `team 12 1`"),
    ] {
        lab.write("design.csv", marks).judge("grade class").exits(2).says(error);
    }
    let marks = "id,points,design,comment\r\nTeam 1_12,20,7,\"Say \"\"why\"\",\r\nplease\"\r\nbo,20,3,a 5\" gap";
    lab.write("design.csv", marks).grade().scores(&[("team-1-12", 107.0), ("bo", 103.0)]);
    holds(&lab.feedback("team-1-12"), "Say \"why\",");
}
