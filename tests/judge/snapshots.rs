//! What the sample class gets, file by file. `UPDATE_SNAPSHOTS=1 cargo test snapshots` rewrites
//! the files under `tests/data/snapshots`; read the diff before committing it.

use std::fs;
use std::path::Path;

use crate::archives::names_in;
use crate::lab::*;

#[track_caller]
fn assert_snapshot(name: &str, actual: &str) {
    let path = Path::new(PROJECT).join("tests/data/snapshots").join(name);
    let actual = without_machine_details(actual);
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, &actual).unwrap();
    }
    let expected = fs::read_to_string(&path).unwrap();
    let diff = similar::TextDiff::from_lines(&expected, &actual);
    assert!(expected == actual, "{name} has changed:\n{}", diff.unified_diff());
}

/// Drops the lines that point into a line of a traceback, which vary with Python's version.
fn without_machine_details(text: &str) -> String {
    let is_pointer = |line: &str| line.contains('^') && line.chars().all(|c| " |^~".contains(c));
    text.lines().filter(|line| !is_pointer(line)).map(|line| format!("{line}\n")).collect()
}

/// The bundled assignment without its linter, whose remarks vary with its version.
fn bundled_assignment() -> Lab {
    let lab = Lab::empty();
    lab.judge("init . --example magic-squares").exits(0);
    let config = lab.read("judge.toml");
    let start = config.find("[[problems.enumerate.checks]]\nname = \"style\"").unwrap();
    let end = start + config[start..].find("\n\n").unwrap();
    lab.write("judge.toml", format!("{}{}", &config[..start], &config[end..]));
    lab
}

/// Copies the sample class under the names that `entry` makes of a student's number and a file.
fn download(lab: &Lab, folder: &str, entry: impl Fn(usize, usize, &str) -> String) {
    for (at, (path, _)) in lab.tree("fixtures/submissions").iter().enumerate() {
        let number = path.to_str().unwrap()["sample".len()..][..2].parse().unwrap();
        let name = entry(number, at, path.file_name().unwrap().to_str().unwrap());
        let bytes = fs::read(lab.path("fixtures/submissions").join(path)).unwrap();
        lab.write(&format!("{folder}/{name}"), bytes);
    }
}

/// These hold whatever the snapshots are updated to.
fn assert_every_failure_is_on_show(lab: &Lab) {
    let report = lab.report();
    report.scores(&[("sample01-full-marks", 210.0)]);
    for kind in
        ["wrong-answer", "time-limit", "output-limit", "runtime-error", "compile-error", "missing"]
    {
        holds(&report.0.to_string(), &format!("\"{kind}\""));
    }
    holds(&report.text("sample04-prints-a-table"), "order3/all is typed into the program");
    holds(
        &lab.feedback("sample03-brute-force"),
        "1 extra line: line 9, `Took 0 minutes`; accepted for 10% off",
    );
    holds(
        &lab.feedback("sample06-saved-on-windows"),
        "4 of the 8 squares are missing; each is a mirror image of one you printed",
    );
}

fn assert_upload(lab: &Lab, lms: &str) {
    let ran = lab.judge(&format!("grade {lms} --gradebook {lms}.csv --out {lms}-out"));
    let summary = format!("{}exit {}", ran.stdout, ran.code.unwrap());
    assert_snapshot(&format!("{lms}/summary.txt"), &summary);
    assert_snapshot(
        &format!("{lms}/gradebook.csv"),
        &lab.read(&format!("{lms}-out/gradebook.csv")),
    );
    let entries = names_in(lab, &format!("{lms}-out/feedback.zip"));
    assert_snapshot(&format!("{lms}/feedback-zip.txt"), &entries.join("\n"));
}

#[test]
fn the_sample_class_and_its_uploads_are_as_recorded() {
    if !["c", "rust"].into_iter().all(has) {
        return;
    }
    let lab = bundled_assignment();
    let ran = lab.judge("grade fixtures/submissions").exits(0);
    assert!(best_level() != "full" || ran.stderr.is_empty(), "{}", ran.stderr);
    assert_snapshot("summary.txt", &ran.stdout);
    assert_every_failure_is_on_show(&lab);
    holds(&ran.stdout, "similar work for enumerate");
    assert_snapshot("scores.csv", &lab.read("results/scores.csv"));
    let mut report = lab.report().without_timings();
    report.as_object_mut().unwrap().remove("isolation");
    for student in report["students"].as_array_mut().unwrap() {
        for problem in student["problems"].as_array_mut().unwrap() {
            // One line to a case keeps the snapshot short enough to read.
            for case in problem["cases"].as_array_mut().unwrap() {
                *case = case.to_string().replace('"', "'").into();
            }
        }
    }
    assert_snapshot("report.json", &format!("{report:#}"));
    for (name, text) in lab.tree("results/feedback") {
        let body = text.split_once("</style>").map_or(&*text, |(_, body)| body);
        assert_snapshot(&format!("feedback/{}", name.display()), body);
    }

    let late = "\n[late]\ndue = 2020-10-19 23:00:00\nzone = \"America/Chicago\"\n";
    lab.write("judge.toml", lab.read("judge.toml") + late);
    download(&lab, "canvas", |number, file, name| {
        let late = if number == 5 { "_LATE" } else { "" };
        format!("sample{late}_{}_{}_{name}", 100 + number, 900 + file)
    });
    let rows = (1..=10).map(|n| format!("\"Sample, {n}\",{},sample{n:02},A,\n", 100 + n));
    let heading = "Student,ID,SIS Login ID,Section,Magic squares (7)\n    Points Possible,,,,50\n";
    lab.write("canvas.csv", heading.to_owned() + &rows.collect::<String>());
    assert_upload(&lab, "canvas");

    download(&lab, "moodle", |number, _, name| {
        format!("Sample {number}_{}_assignsubmission_file/{name}", 200 + number)
    });
    let rows = (1..=10).map(|n| {
        let status = if n < 10 { "Submitted for grading" } else { "No submission" };
        let day = if n == 5 { "Tuesday, 20" } else { "Monday, 19" };
        let time = format!("\"{day} October 2020, 10:00 PM\"");
        format!(
            "Participant {},Sample {n},sample{n:02}@x.test,{status},,100.00,{time},-\n",
            200 + n
        )
    });
    let heading = "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified \
                   (submission),Last modified (grade)\n";
    lab.write("moodle.csv", heading.to_owned() + &rows.collect::<String>());
    assert_upload(&lab, "moodle");
}
