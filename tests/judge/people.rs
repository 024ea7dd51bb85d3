//! A grade or feedback reaches only the student, or the team, whose work it is.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use crate::archives::zip;
use crate::lab::*;

const HEADER: &str = "[[problems.sum.checks]]\nname = 'header'\nheader = { fields = ['Id'], partner_fields = ['Partner'], ids = ['Id', 'Partner'] }\n";
const CANVAS: &str = "Student,ID,SIS User ID,SIS Login ID,Section,Lab (1)\n\"Quill, Ada\",11,7,ada,A,\n\"Reed, Bo\",12,8,bo,A,\n\"Vale, Cy\",13,9,cy,A,\n";
const MOODLE: &str =
    "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Last modified (grade)\n";
const GRADE: &str = "grade class --gradebook export.csv --zero-missing";

/// Each uploaded score, by the number that ends the `id` column.
pub fn uploaded(lab: &Lab) -> BTreeMap<String, String> {
    let mut reader = csv::Reader::from_path(lab.path("results/gradebook.csv")).unwrap();
    let headings = reader.headers().unwrap().clone();
    let column = |names: &[&str]| {
        headings
            .iter()
            .position(|heading| names.iter().any(|name| heading.starts_with(name)))
            .unwrap()
    };
    let (id, score) = (column(&["ID", "Identifier"]), column(&["Lab", "Grade"]));
    let rows = reader.records().map(Result::unwrap);
    rows.map(|row| (row[id].rsplit(' ').next().unwrap().to_owned(), row[score].to_owned()))
        .collect()
}

fn scores(pairs: &[(&str, &str)]) -> BTreeMap<String, String> {
    pairs.iter().map(|&(id, score)| (id.to_owned(), score.to_owned())).collect()
}

fn unzipped(bytes: Vec<u8>) -> BTreeMap<String, Vec<u8>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let mut files = BTreeMap::new();
    for at in 0..archive.len() {
        let mut file = archive.by_index(at).unwrap();
        let name = file.name().unwrap().to_string();
        file.read_to_end(files.entry(name).or_default()).unwrap();
    }
    files
}

pub fn returned(lab: &Lab) -> BTreeMap<String, Vec<u8>> {
    unzipped(std::fs::read(lab.path("results/feedback.zip")).unwrap())
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

#[test]
fn the_partner_of_work_that_cannot_be_graded_gets_no_zero() {
    let header = format!("# Id: ada\n# Partner: bo\n{SUM}");
    let uploads: [&[(&str, &str)]; 4] = [
        &[("first.py", &header), ("second.py", &format!("{header}# again"))],
        &[("sum.swift", "// Id: ada\n// Partner: bo")],
        &[("sum.zip", "damaged")],
        &[("sum.py", &header.replace("bo", "boo"))],
    ];
    for files in uploads {
        let lab = Lab::sum(HEADER);
        lab.write("export.csv", CANVAS).write("class/cy/sum.py", format!("# Id: cy\n{SUM}"));
        files.iter().for_each(|(name, source)| _ = lab.write(&format!("class/ada/{name}"), source));
        lab.judge(GRADE).says("Reed, Bo (12)");
        assert!(
            !uploaded(&lab).contains_key("12") && uploaded(&lab)["13"] == "100.00",
            "{files:?}"
        );
    }
}

#[test]
fn no_zero_is_uploaded_while_work_matches_nobody() {
    let lab = Lab::sum("");
    lab.write("export.csv", CANVAS).write("class/007/sum.py", SUM).write("class/bo/sum.py", SUM);
    lab.judge(GRADE).exits(0).says("did you mean Quill, Ada?").says("007 matches nobody");
    assert_eq!(uploaded(&lab), scores(&[("12", "100.00")]));

    std::fs::rename(lab.path("class/007"), lab.path("class/7")).unwrap();
    lab.write("class/Vale_report.pdf", "")
        .judge(GRADE)
        .exits(0)
        .says("Vale_report.pdf may be theirs");
    std::fs::rename(lab.path("class/Vale_report.pdf"), lab.path("class/syllabus.pdf")).unwrap();
    lab.judge(GRADE).exits(0);
    assert_eq!(uploaded(&lab), scores(&[("11", "100.00"), ("12", "100.00"), ("13", "0.00")]));
}

#[test]
fn canvas_group_work_gets_no_zeros_and_no_private_comment() {
    let lab = Lab::sum("");
    lab.write("export.csv", CANVAS)
        .write("class/teamfig_11_1_sum.py", SUM)
        .write("class/teamoak_13_2_sum.py", SUM);
    lab.write(
        "overrides.toml",
        "[[override]]\nstudent = 'cy'\ncomment = 'Get well'\nreason = 'ill'",
    );
    lab.judge(GRADE).exits(0).says("looks like group work").says("their whole group would read");
    assert_eq!(uploaded(&lab), scores(&[("11", "100.00"), ("13", "100.00")]));
    assert_eq!(Vec::from_iter(returned(&lab).into_keys()), ["teamfig_11_1_sum.py"]);
}

#[test]
fn canvas_feedback_opens_under_the_name_that_it_is_shown_with() {
    let lab = Lab::sum("");
    lab.write("class/quillada_11_1_a.pdf", "").write("class/quillada_11_2_sum.py", SUM);
    lab.write("class/reedbo_12_3_lab.zip", zip(&[("sum.py", SUM)])).grade();
    let files = returned(&lab);
    holds(text(&files["quillada_11_2_sum.py"]), "100 / 100");
    holds(text(&unzipped(files["reedbo_12_3_lab.zip"].clone())["feedback.txt"]), "reedbo (12)");
}

#[test]
fn a_column_that_canvas_would_drop_is_uploaded_under_its_number() {
    let lab = Lab::sum("");
    lab.write("export.csv", CANVAS.replace("Lab (1)", "Lab Final Score (1)"))
        .write("class/ada.py", SUM);
    lab.judge(GRADE).exits(0).says("would drop a column of that title");
    holds(&lab.read("results/gradebook.csv"), ",Lab Final-Score (1)\n");
}

fn moodle_groups(rows: &[(u32, &str, &str)]) -> Lab {
    let lab = Lab::sum("");
    let rows = rows
        .iter()
        .map(|(id, name, group)| format!("Participant {id},{name},u{id}@x.test,,{group},,100,-\n"));
    lab.write("export.csv", MOODLE.to_owned() + &rows.collect::<String>());
    lab
}

#[test]
fn moodle_groups_are_matched_by_their_cleaned_names_and_answered_by_their_numbers() {
    let lab = moodle_groups(&[
        (12, "Ada Quill", "Team_1"),
        (13, "Bo Reed", "Byte's"),
        (14, "Cy Vale", "Team_1"),
    ]);
    lab.write("class/Bytes_14_assignsubmission_file/sum.py", "print(3)");
    lab.write("class/Team 1_13_assignsubmission_file/sum.py", SUM).judge(GRADE).exits(0);
    assert_eq!(uploaded(&lab), scores(&[("12", "100.00"), ("13", "25.00"), ("14", "100.00")]));
    let files = returned(&lab);
    assert_eq!(files.len(), 2);
    holds(text(&files["Bytes_14_assignsubmission_file/feedback.txt"]), "Bytes\nScore: 25 / 100");
    holds(text(&files["Team 1_13_assignsubmission_file/feedback.txt"]), "Team 1\nScore: 100 / 100");

    lab.write("fixed/sum.py", "print(0)").write(
        "overrides.toml",
        "[[override]]\nstudent = 'Bytes'\nadjust = 5\nreason = 'x'\n[[override]]\nstudent = 14\nfile = 'fixed/sum.py'\nreason = 'x'",
    );
    lab.judge(GRADE).exits(0);
    assert_eq!(uploaded(&lab), scores(&[("12", "100.00"), ("13", "30.00"), ("14", "25.00")]));
}

#[test]
fn moodle_groups_that_cannot_be_told_apart_or_from_people_are_not_uploaded() {
    let lab = moodle_groups(&[(12, "Ada Quill", "Byte's"), (13, "Bo Reed", "Bytes")]);
    lab.write("class/Bytes_5_assignsubmission_file/sum.py", SUM)
        .judge(GRADE)
        .exits(0)
        .says("like name");
    assert_eq!(uploaded(&lab), scores(&[]));

    let lab = moodle_groups(&[(12, "Ada Quill", ""), (13, "Bo Reed", "")]);
    lab.write("class/Fig_12_assignsubmission_file/sum.py", SUM)
        .judge(GRADE)
        .exits(0)
        .says("has Ada Quill under this number");
    assert_eq!(uploaded(&lab), scores(&[]));
}

#[test]
fn regrading_one_student_does_not_replace_results_whose_records_are_lost() {
    for lost in ["run.json", "files.json"] {
        let lab = Lab::sum("");
        lab.write("class/a.py", SUM).write("class/b.py", SUM).grade();
        std::fs::remove_file(lab.path(&format!("results/records/{lost}"))).unwrap();
        lab.judge("grade class --student a").exits(2);
        assert_eq!(lab.report().ids(), ["a", "b"]);
    }
}

#[test]
fn an_id_that_two_students_have_is_given_to_neither() {
    let lab = Lab::sum("");
    lab.write("export.csv", CANVAS.replace(",7,ada", ",12,ada")).write("class/12/sum.py", SUM);
    lab.write("class/cy/sum.py", SUM).judge(GRADE).says("an id of both Reed, Bo and Quill, Ada");
    assert_eq!(uploaded(&lab), scores(&[("13", "100.00")]));
}
