//! No upload comes from runs, marks or a gradebook that have since changed.

use std::fs;

use serde_json::json;

use crate::lab::*;
use crate::review_server::{DESIGN, Review};

const GRADE: &str = "grade class --gradebook export.csv";
const CHANGED_WORK: &str = "the source has changed since it was given";

fn export(possible: u32, score: &str) -> String {
    format!(
        "Student,ID,SIS User ID,SIS Login ID,Section,Lab (11)\n    Points Possible,,,,,{possible}\n\
         \"Example, Ada\",1,s1,ada,A,{score}\n"
    )
}

fn class(config: &str) -> Lab {
    let lab = Lab::sum(config);
    lab.write("export.csv", export(100, "")).write("class/ada/sum.py", SUM);
    lab
}

fn has_upload(lab: &Lab) -> bool {
    lab.path("results/gradebook.csv").exists()
}

#[test]
fn the_gradebook_is_read_again() {
    let lab = class("");
    lab.judge(GRADE).exits(0);
    lab.write("export.csv", export(10, "")).judge("report").exits(0);
    holds(&lab.read("results/gradebook.csv"), "A,10.00");
    lab.write("export.csv", export(10, "EX")).judge("report").exits(0).says("already excused");
    assert!(!lab.read("results/gradebook.csv").contains("ada"));

    lab.write("export.csv", export(10, "").replace("ada", "bo"));
    lab.judge("report").exits(3).says("the students in ./export.csv have changed");
    assert!(!has_upload(&lab));
    // A marker need not have it.
    fs::remove_file(lab.path("export.csv")).unwrap();
    lab.judge("report").exits(0).says("as it was last read");
}

#[test]
fn a_change_to_anything_that_runs_depend_on_withholds_the_upload_until_it_is_undone() {
    let lab = class("");
    let config = format!(
        "[languages.python3]\nexpose = ['{}']\n[problems.sum]\nrequired = ['sum.py']\n\
         provided = 'staff'\nsupport = ['words.txt']\nchecker = {{ program = 'check.py', protocol = 'testlib' }}",
        lab.path("data").display()
    );
    lab.write("judge.toml", config).write("check.py", "pass\n");
    lab.write("staff/lib.py", "").write("words.txt", "").write("data/deep/rate", "");
    lab.write("roster.csv", "login,folder\nada,ada\n");
    lab.judge(&format!("{GRADE} --roster roster.csv")).exits(0);
    let files = ["check.py", "staff/lib.py", "words.txt", "data/deep/rate", "roster.csv"];
    for file in files.into_iter().chain(["fixtures/sum/secret/1.ans"]) {
        let before = lab.read(file);
        lab.write(file, before.clone() + "#").judge("report").exits(3).says("changed since");
        assert!(!has_upload(&lab), "{file}");
        lab.write(file, before).judge("report").exits(0);
        assert!(has_upload(&lab), "{file}");
    }
    lab.write("data/deep/rate", "2");
    lab.judge(&format!("{GRADE} --roster roster.csv --student ada")).exits(2);
    assert!(!has_upload(&lab) && lab.path("results/gradebook.csv.outdated").exists());
}

#[test]
fn merge_and_a_report_from_elsewhere_find_the_config_that_graded() {
    let lab = class(DESIGN);
    lab.write("design.csv", "id,points\nada,2").judge(&format!("{GRADE} --shard 1/1 --out a"));
    lab.write("design.csv", "id,points\nada,18").judge("merge a").exits(0);
    lab.report().scores(&[("ada", 118.0)]);

    lab.case("sum/secret/1", "1 1", "2").judge("merge a").exits(3).says("nothing to upload");
    assert!(!has_upload(&lab));
    lab.judge(GRADE).exits(0);
    lab.write("design.csv", "id,points\nada,7");
    Ran::of(lab.command("report --out").arg(lab.path("results")).current_dir("/")).exits(0);
    lab.report().scores(&[("ada", 107.0)]);

    lab.write("design.csv", "id,points\nada,seven").judge("report").exits(2);
    assert!(!has_upload(&lab));
}

#[test]
fn what_changes_while_the_class_is_graded_is_read_at_the_end() {
    let lab = class(DESIGN);
    let rewrites = |file: &str, text: &str| {
        format!("open({:?}, 'w').write({text:?})\n{SUM}", lab.path(file).display())
    };
    let grade = format!("{GRADE} --isolation none");
    lab.write("design.csv", "id,points\nada,2");
    lab.write("class/ada/sum.py", rewrites("design.csv", "id,points\nada,18"));
    lab.judge(&grade).exits(0);
    lab.report().scores(&[("ada", 118.0)]);
    for (file, text) in [("fixtures/sum/secret/3.ans", "1"), ("design.csv", "no heading")] {
        lab.write("class/ada/sum.py", rewrites(file, text));
        lab.judge(&grade).exits(3).says("changed since");
        assert!(!has_upload(&lab), "{file}");
    }
}

#[test]
fn review_sets_the_upload_aside_from_the_first_mark_until_it_writes_the_reports() {
    let lab = class(DESIGN);
    lab.write("design.csv", "id,points\nada,20").judge(GRADE).exits(0);
    let review = Review::start(&lab);
    assert!(has_upload(&lab));
    review.mark("ada", "points", "", json!(8));
    assert!(!has_upload(&lab));
    review.stop();
    holds(&lab.read("results/gradebook.csv"), "A,90.00");

    let review = Review::start(&lab);
    lab.case("sum/secret/1", "1 1", "2");
    review.stop();
    assert!(!has_upload(&lab));
}

#[test]
fn a_mark_that_names_no_work_is_flagged_once_any_file_that_was_handed_in_changes() {
    let lab = class(DESIGN);
    let is_flagged = |command: &str| lab.judge(command).all().contains(CHANGED_WORK);
    lab.write("class/ada/report.pdf", "%PDF 1").write("design.csv", "id,points\nada,2");
    assert!(!is_flagged("grade class"));
    lab.write("class/ada/sum.py", SUM.replace('\n', "\r\n"));
    assert!(!is_flagged("grade class"));
    lab.write("class/ada/report.pdf", "%PDF 2");
    assert!(is_flagged("grade class") && is_flagged("report"));
    lab.write("design.csv", "id,points\nada,12");
    assert!(!is_flagged("report"));

    lab.write("marks/sum/ada.toml", "student = 'ada'\nmarks.design.points = 3");
    assert!(!is_flagged("report"));
    lab.write("class/ada/README.md", "Now with a write-up.");
    assert!(is_flagged("grade class"));
}

#[test]
fn corrected_data_in_an_exposed_folder_is_not_served_from_the_cache() {
    let lab = class("");
    let rate = lab.path("data/rate");
    let config = format!("[languages.python3]\nexpose = [{:?}]\n[problems.sum]", lab.path("data"));
    let program = format!("print(int(open({rate:?}).read()) * sum(map(int, input().split())))");
    lab.write("judge.toml", config).write("class/ada/sum.py", program);
    lab.write("data/rate", "2").grade().scores(&[("ada", 25.0)]);
    lab.write("data/rate", "1").grade().scores(&[("ada", 100.0)]);
}
