//! From an LMS's download to its upload.

use crate::archives::{names_in, zip};
use crate::lab::*;

const CONFIG: &str = "
[[problems.sum.groups]]\nname = 'sample'\npoints = 20\n[[problems.sum.groups]]\nname = \
                      'secret'\npoints = 60
[[problems.sum.checks]]\nname = 'file-name'\npoints = 10\nfile_name = 'sum.py'
[[problems.sum.checks]]\nname = 'header'\npoints = 10
header = { fields = ['EID'], partner_fields = ['Partner EID'], ids = ['EID', 'Partner EID'] }
[late]\ndue = 2020-10-19 23:00:00\nzone = 'America/Chicago'\ngrace = '10m'\nper_day = 10\ncap = \
                      25\n";

const EXPORT: &str = "\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Sum (12),Current Score
\"    Points Possible\",,,,,5.00,20.00,(read only)
\"Quill, Ada\",01,s1,AQ1,A,4.00,,80.00
\"Ørn, Bo\",02,s2,bo2,A,4.00,7.50,80.00
\"Lee, Sam\",03,s3,sl3,A,,,
\"Lee, Sam\",04,s4,sl4,A,,,
\"Moss, Eve\",05,s5,em5,A,,12.00,
\"Nye, Flo\",06,s6,fn6,A,,,
\"Student, Test\",99,,test,A,,,
";

const UPLOAD: &str = "\
Student,ID,SIS User ID,SIS Login ID,Section,Sum (12)
\"Quill, Ada\",01,s1,AQ1,A,20.00
\"Ørn, Bo\",02,s2,bo2,A,20.00
\"Lee, Sam\",03,s3,sl3,A,18.00
\"Lee, Sam\",04,s4,sl4,A,8.00
";

fn by(eid: &str, partner: &str, code: &str) -> String {
    format!("# EID: {eid}\n# Partner EID: {partner}\n{code}")
}

fn canvas() -> Lab {
    let lab = Lab::sum(CONFIG);
    lab.write("export.csv", EXPORT).write(
        "class.zip",
        zip(&[
            ("quillada_01_901_sum-2.py", by("S2", "aq1", SUM)),
            ("leesam_LATE_03_902_Sum.py", by("sl3", "n/a", SUM)),
            (
                "leesam_04_903_sum-0b9f2c1e-7a54-4c1d-9e0f-123456789012.py",
                by("sl4", "", "print(3)"),
            ),
            ("leesam_04_904_notes.pdf", String::new()),
            ("mosseve_05_905_sum.swift", String::new()),
        ]),
    );
    lab
}

const GRADE: &str = "grade class.zip --gradebook export.csv";

#[test]
fn a_canvas_class_goes_from_zip_to_upload() {
    let lab = canvas();
    let ran = lab
        .judge(GRADE)
        .exits(3)
        .says("scaled from 100 to its 20 points")
        .says("Ørn, Bo (02): 7.50 becomes 20.00");
    ran.says("03: Canvas marks this LATE")
        .says("send them their file from feedback/: Ørn, Bo (02)");
    assert_eq!(lab.read("results/gradebook.csv"), UPLOAD);
    assert_eq!(lab.report().ids(), ["01", "02", "03", "04", "05", "06"]);
    assert_eq!(lab.report().work("06")["status"], "missing");
    assert_eq!(
        names_in(&lab, "results/feedback.zip")[..2],
        ["quillada_01_901_sum-2.py", "leesam_LATE_03_902_Sum.py"]
    );
    lab.judge("show bo2").exits(0).says("the work that Quill, Ada handed in");
    lab.judge("show lee").exits(2).says("could be 03 and 04");

    lab.judge(&format!("{GRADE} --zero-missing")).exits(3);
    assert_eq!(
        lab.read("results/gradebook.csv"),
        format!("{UPLOAD}\"Nye, Flo\",06,s6,fn6,A,0.00\n")
    );
}

#[test]
fn an_export_in_any_dialect_gives_the_same_grades_in_that_dialect() {
    let lab = canvas();
    let european = |text: &str| {
        text.replace(", ", "~")
            .replace(',', ";")
            .replace('.', ",")
            .replace('~', ", ")
            .replace('"', "")
    };
    let padded = EXPORT.replacen('\n', "\n,,,,,,Manual Posting,\n\n", 1) + ",,,,,,,\n";
    let dialects: [(Vec<u8>, Vec<u8>); 4] = [
        (format!("\u{feff}{EXPORT}").into(), format!("\u{feff}{UPLOAD}").into()),
        (european(EXPORT).into(), european(UPLOAD).into()),
        (utf16(EXPORT), utf16(UPLOAD)),
        (padded.into(), UPLOAD.into()),
    ];
    for (export, upload) in dialects {
        lab.write("export.csv", export).judge(GRADE).exits(3);
        assert_eq!(std::fs::read(lab.path("results/gradebook.csv")).unwrap(), upload);
    }
}

#[test]
fn an_unclear_column_is_refused_before_grading() {
    let lab = canvas();
    lab.write("export.csv", EXPORT.replace("Sum (12)", "Lab 1 (12)"))
        .judge(GRADE)
        .exits(2)
        .says("Quiz (7)")
        .says("Lab 1 (12)");
    assert!(!lab.path("results").exists());
    lab.judge(&format!("{GRADE} --column 7")).exits(3);
    holds(
        &lab.read("results/gradebook.csv"),
        "Section,Quiz (7)\n\"Quill, Ada\",01,s1,AQ1,A,5.00\n",
    );
}

#[test]
fn doubtful_partners_are_flagged_and_nobodys_own_result_is_overwritten() {
    let conflicts = [
        (by("aq1", "zz9", SUM), by("sl3", "", SUM), "the partner zz9 is not in the gradebook"),
        (by("bo2", "sl4", SUM), by("sl3", "", SUM), "names bo2 and sl4, but not the uploader"),
        (by("aq1", "bo2", SUM), by("sl3", "bo2", SUM), "02 is named as the partner of 01 and 03"),
        (by("aq1", "sl3", SUM), by("sl3", "aq1", "print(3)"), "they handed in different work"),
    ];
    for (ada, sam, flag) in conflicts {
        let (lab, sams) = (canvas(), if sam.contains("print(3)") { 40.0 } else { 100.0 });
        lab.write("class/quillada_01_1_sum.py", ada).write("class/leesam_03_2_sum.py", sam);
        lab.judge("grade class --gradebook export.csv").exits(0).says(flag);
        assert_eq!(
            ["01", "02", "03"].map(|id| lab.report().score(id).unwrap()),
            [100.0, 0.0, sams]
        );
        assert!(!lab.read("results/gradebook.csv").contains("bo2"));
    }
}

#[test]
fn overrides_survive_regrading_and_keep_their_reasons_from_students() {
    let lab = canvas();
    lab.write("fixed/sum.py", by("em5", "", SUM)).write(
        "overrides.toml",
        "
        [[override]]\nstudent = 'sl3'\nsubmitted = 2020-10-21 08:00:00\nreason = 'from SpeedGrader'
        [[override]]\nstudent = '04'\nadjust = 5\ncomment = 'Well tried'\nreason = 'private matter'
        [[override]]\nstudent = 'Eve Moss'\nfile = 'fixed/sum.py'\nreason = 'wrong upload'
        [[override]]\nstudent = 'fn6'\nexcused = true\nreason = 'ill'",
    );
    for only in ["", "--student aq1"] {
        lab.judge(&format!("{GRADE} {only}")).exits(0);
        assert_eq!(
            ["03", "04", "05", "06"].map(|id| lab.report().score(id)),
            [Some(70.0), Some(45.0), Some(100.0), None]
        );
    }
    holds(&lab.read("results/gradebook.csv"), "fn6,A,EX\n");
    holds(&lab.report().text("04"), "private matter");
    holds(&lab.read("results/feedback/04.txt"), "Well tried");
    assert!(lab.tree("results/feedback").iter().all(|(_, text)| !text.contains("private matter")));
    lab.write("overrides.toml", "[[override]]\nstudent = 'sl33'\nreason = 'x'")
        .judge(GRADE)
        .exits(2)
        .says("overrides.toml:2:11");
}

#[test]
fn a_moodle_class_goes_from_zip_to_upload() {
    let lab = Lab::sum(CONFIG);
    let heading = "Identifier,\"Full name\",\"Email address\",Status,Group,Grade,\"Maximum \
                   Grade\",\"Last modified (submission)\",\"Last modified (grade)\",\"Feedback \
                   comments\"";
    let rows = [
        (11, "Ada Quill", "aq1", "", "\"Monday, 19 October 2020, 11:09 PM\""),
        (12, "Bo Ørn", "bo2", "", "-"),
        (13, "Sam Lee", "sl3", "", "\"Tuesday, 20 October 2020, 11:01 PM\""),
        (14, "Sam Lee", "sl4", "", "\"Friday, 30 October 2020, 9:00 AM\""),
        (15, "Eve Moss", "em5", "Team Fig", "-"),
        (16, "Flo Nye", "fn6", "", "-"),
    ];
    let rows = rows.map(|(id, name, login, group, time)| {
        format!(
            "Participant {id},{name},{login}@example.edu,Submitted,{group},,50.00,{time},-,kept\n"
        )
    });
    lab.write("export.csv", format!("\u{feff}{heading}\n{}", rows.concat())).write(
        "class.zip",
        zip(&[
            ("Ada Quill_11_assignsubmission_file/src/sum.py", by("aq1", "BO2", SUM)),
            ("Ada Quill_11_assignsubmission_onlinetext/onlinetext.html", String::new()),
            ("Sam Lee_13_assignsubmission_file_/sum.py", by("sl3", "", SUM)),
            ("Sam Lee_14_assignsubmission_file_sum.py", by("sl4", "", SUM)),
            ("Team Fig_16_assignsubmission_file/sum.py", by("em5", "", "print(3)")),
        ]),
    );
    lab.write(
        "overrides.toml",
        "[[override]]\nstudent = 13\ndue = '2020-10-20 22:00'\nreason = 'extension'",
    )
    .judge(GRADE)
    .exits(0);
    let upload = "\u{feff}Identifier,Full name,Grade,Last modified (grade)\nParticipant 11,Ada \
                  Quill,50.00,-\nParticipant 12,Bo Ørn,50.00,-\nParticipant 13,Sam \
                  Lee,45.00,-\nParticipant 14,Sam Lee,37.50,-\nParticipant 15,Eve Moss,20.00,-\n";
    assert_eq!(lab.read("results/gradebook.csv"), upload);
    assert_eq!(
        names_in(&lab, "results/feedback.zip")[1],
        "Bo Ørn_12_assignsubmission_file/feedback.txt"
    );
    assert!(!lab.report().text("11").contains("onlinetext was not used"));
}

#[test]
fn an_excusal_stands_and_work_that_cannot_be_read_gets_no_zero() {
    let lab = canvas();
    lab.write("export.csv", EXPORT.replace("AQ1,A,4.00,,", "AQ1,A,4.00,EX,"));
    lab.write("class/quillada_01_1_sum.py", by("aq1", "bo2@example.edu", SUM))
        .write("class/mosseve_05_2_hw.rar", "");
    lab.judge("grade class --gradebook export.csv --zero-missing")
        .exits(3)
        .says("already excused: Quill, Ada");
    let upload = lab.read("results/gradebook.csv");
    assert!(
        upload.contains("bo2,A,20.00") && !upload.contains("em5") && !upload.contains("AQ1"),
        "{upload}"
    );
    lab.write("export.csv", EXPORT.replace("20.00", "0.00"))
        .judge(GRADE)
        .exits(2)
        .says("export.csv:2");
}
