//! Moodle's download and worksheet, in the forms that a real Moodle 4.3 gives them.

use crate::lab::*;
use crate::people::{returned, uploaded};

const LATE: &str = "[late]\ndue = 2026-12-15 23:00:00\nzone = 'America/Chicago'\nper_day = 10\n";
const GRADE: &str = "grade class --gradebook sheet.csv --zero-missing";
const SUBMITTED: &str = "Submitted for grading";
const ON_TIME: &str = "Monday, 14 December 2026, 10:00 AM";
const TWO_DAYS_LATE: &str = "Thursday, 17 December 2026, 9:00 AM";

/// Each row has a status, a group, and the times of the submission and of the grade. They are
/// numbered from 1.
fn lab_with(rows: &[[&str; 4]]) -> Lab {
    let mut sheet = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified \
                     (submission),Last modified (grade)\n"
        .to_owned();
    for (number, [status, group, submitted, graded]) in (1..).zip(rows) {
        sheet += &format!(
            "Participant {number},S,\"{status}\",\"{group}\",,50.00,\"{submitted}\",\"{graded}\"\n"
        );
    }
    let lab = Lab::sum(LATE);
    lab.write("sheet.csv", sheet);
    lab
}

/// Each as "number grade".
fn upload(lab: &Lab) -> Vec<String> {
    uploaded(lab).into_iter().map(|(number, grade)| format!("{number} {grade}")).collect()
}

#[test]
fn an_upload_replaces_no_earlier_grade_and_is_saved_whole() {
    let lab = lab_with(&[
        ["Reopened - 1 day 10 hours late", "", TWO_DAYS_LATE, "-"],
        ["Draft (not submitted)", "", ON_TIME, "-"],
        ["No submission", "", "-", "-"],
        ["No submission", "", "-", ON_TIME],
        [
            "Submitted for grading - 30 secs late",
            "",
            "Tuesday, 15 December 2026, 11:00 PM",
            ON_TIME,
        ],
    ]);
    lab.write("class/S_5_assignsubmission_file/sum.py", SUM);
    lab.judge(GRADE)
        .exits(0)
        .says("an earlier attempt is in Moodle and not in the download")
        .says("Moodle calls this 30 secs late, but it counts as on time")
        .says("upload gradebook.csv first")
        .says("Allow updating records");
    assert_eq!(upload(&lab), ["3 0.00", "4 0.000001", "5 50.00"]);
}

#[test]
fn work_that_fails_without_its_folders_is_held() {
    let lab = lab_with(&[[SUBMITTED, "", ON_TIME, "-"]; 5]);
    lab.write("class/S_1_assignsubmission_file_sum.py", "from util.add import add\nadd(input())")
        .write("class/S_1_assignsubmission_file_add.py", "def add(line): pass")
        .write("class/S_5_assignsubmission_file_sum.py", "open('data/a.txt')")
        .write("class/S_5_assignsubmission_file_a.txt", "")
        .write("class/S_2_assignsubmission_file_sum.py", SUM)
        .write("class/S_2_assignsubmission_file_notes.txt", "")
        .write("class/S_3_assignsubmission_file_sum.py", "print(3)")
        .write("class/S_4_assignsubmission_file/sum.py", "print(3)")
        .write("class/S_4_assignsubmission_file/notes.txt", "");
    lab.judge(GRADE).exits(3).says("Download submissions in folders");
    lab.report().held(&[("5", 0.0)]);
    holds(&lab.report().text("1"), "Download submissions in folders");
    assert_eq!(upload(&lab), ["2 50.00", "3 12.50", "4 12.50"]);
}

#[test]
fn a_group_is_a_team_but_the_default_group_is_not() {
    let late = "Submitted for grading - 1 day 10 hours late";
    let extended =
        "Submitted for grading - Extension granted until: Friday, 18 December 2026, 11:00 PM";
    let lab = lab_with(&[
        [late, "Byte's & Bits", TWO_DAYS_LATE, "-"],
        [extended, "Byte's & Bits", TWO_DAYS_LATE, "-"],
        [late, "Bytes Bits", TWO_DAYS_LATE, "-"],
        [late, "Bytes Bits", TWO_DAYS_LATE, "-"],
        [SUBMITTED, "Standardgruppe", ON_TIME, "-"],
        [SUBMITTED, "Standardgruppe", ON_TIME, "-"],
    ]);
    for folder in ["Bytes amp; Bits_1", "Bytes Bits_2", "Standardgruppe"] {
        lab.write(&format!("class/{folder}_assignsubmission_file/sum.py"), SUM);
    }
    lab.judge(GRADE).exits(3).says("only because they have no single group");
    lab.report().held(&[("5", 100.0), ("6", 100.0)]);
    assert_eq!(upload(&lab), ["1 50.00", "2 50.00", "3 40.00", "4 40.00"]);
    assert_eq!(returned(&lab).len(), 2);

    let code = lab.report().work("5")["held"]["accept"].clone();
    let decisions = format!(
        "[[override]]\nstudent = 5\nreason = 'hers'\naccept = {code}\n\
         [[override]]\nstudent = 3\nreason = 'ill'\ndue = 2026-12-16 23:00:00"
    );
    let ran = lab.write("overrides.toml", decisions).judge("report").exits(3);
    ran.says("takes no file for its default group");
    assert_eq!(upload(&lab), ["1 50.00", "2 50.00", "3 45.00", "4 45.00", "5 50.00"]);
}

#[test]
fn a_deduction_that_hangs_on_the_worksheets_zone_is_held_until_the_config_gives_it() {
    let lab = lab_with(&[
        ["Submitted for grading - 1 hour late", "", "Tuesday, 15 December 2026, 10:00 PM", "-"],
        [SUBMITTED, "", ON_TIME, "-"],
    ]);
    lab.write("class/S_1_assignsubmission_file/sum.py", SUM);
    lab.write("class/S_2_assignsubmission_file/sum.py", SUM);
    lab.judge(GRADE).exits(3).says("depends on the time zone of the worksheet");
    assert_eq!(upload(&lab), ["2 50.00"]);
    let in_zone = |zone| format!("[problems.sum]\n{LATE}[gradebook]\nzone = '{zone}'");
    lab.write("judge.toml", in_zone("America/Los_Angeles")).judge(GRADE).exits(0);
    assert_eq!(upload(&lab), ["1 45.00", "2 50.00"]);
    lab.write("judge.toml", in_zone("Pacific")).judge(GRADE).exits(2).says("time zone");
}

#[test]
fn unused_files_are_named_beside_the_loss_of_folders() {
    let lab = Lab::sum("");
    lab.write("class/S_1_assignsubmission_file_answer.docx", b"\0\x01")
        .write("class/S_1_assignsubmission_file_shot.png", b"\0\x02")
        .write("class/S_2_assignsubmission_file_sum.py", SUM);
    let ran = lab.judge("grade class").says("lost any folders");
    holds(&ran.all(), "shot.png");
}
