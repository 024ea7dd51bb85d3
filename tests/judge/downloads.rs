//! From a download of Blackboard, Brightspace or Gradescope to the upload.

use crate::archives::zip;
use crate::lab::*;

pub const LATE: &str =
    "[late]\ndue = 2031-02-14 23:00:00\nzone = 'America/Chicago'\nper_day = 10\n";
pub const WRONG: &str = "print(3)\n";

pub type Entries = Vec<(String, String)>;

pub fn zipped(entries: &Entries) -> Vec<u8> {
    zip(&Vec::from_iter(entries.iter().map(|(name, text)| (&**name, text))))
}

/// One Blackboard attempt. `time` is from the day of February on, as in `14-21-05-09`. Like the
/// real one, it alters some files' names.
pub fn attempt(name: &str, username: &str, time: &str, files: &[(&str, &str)]) -> Entries {
    let stem = format!("Lab_3_{username}_attempt_2031-02-{time}");
    let mut receipt = format!(
        "Name: {name} ({username})\nAssignment: Lab_3\nDate Submitted: Friday, February 14, 2031 \
         9:05:09 PM CST\nCurrent Grade: Needs Grading\n\nSubmission Field:\nNone.\n\nComments:\n\
         None.\n\nFiles:\n"
    );
    let mut entries = Vec::new();
    for (own, text) in files {
        let in_zip = format!("{stem}_{}", own.replace("helper", "helper23"));
        receipt += &format!("\tOriginal filename: {own}\n\tFilename: {in_zip}\n\n");
        entries.push((in_zip, (*text).to_owned()));
    }
    entries.push((format!("{stem}.txt"), receipt));
    entries
}

const BLACKBOARD: &str = "\
\"Last Name\",\"First Name\",\"Username\",\"Student ID\",\"Last Access\",\"Availability\",\"Total [Total Pts: up to 25 Score] |1\",\"Lab 3 [Total Pts: 20 Score] |551208\"
\"Quill\",\"Ada\",\"a_quill\",\"0070051\",\"\",\"Yes\",\"\",\"Needs Grading\"
\"Ørn\",\"Bo\",\"70052\",\"70052\",\"\",\"Yes\",\"\",\"7.50\"
\"Lee\",\"Sam\",\"sl3\",\"70053\",\"\",\"Yes\",\"\",\"\"
\"Lee\",\"Sam\",\"sl4\",\"70054\",\"\",\"Yes\",\"\",\"\"
\"Nye\",\"Flo\",\"fn6\",\"70056\",\"\",\"Yes\",\"\",\"\"
";

const BLACKBOARD_UPLOAD: &str = "\
\"Last Name\",\"First Name\",\"Username\",\"Student ID\",\"Last Access\",\"Availability\",\"Lab 3 [Total Pts: 20 Score] |551208\"
\"Ørn\",\"Bo\",\"70052\",\"70052\",\"\",\"Yes\",\"20.00\"
\"Quill\",\"Ada\",\"a_quill\",\"0070051\",\"\",\"Yes\",\"20.00\"
\"Lee\",\"Sam\",\"sl3\",\"70053\",\"\",\"Yes\",\"16.00\"
\"Lee\",\"Sam\",\"sl4\",\"70054\",\"\",\"Yes\",\"5.00\"
";

pub const CANVAS: &str = "\
Student,ID,SIS User ID,SIS Login ID,Section,Sum (12)
\"    Points Possible\",,,,,10.00
\"Quill, Ada\",11,70051,A_Quill,A,
\"Ørn, Bo\",12,70052,bo2,A,
\"Lee, Sam\",13,70053,sl3,A,
\"Lee, Sam\",14,70054,sl4,A,
\"Nye, Flo\",15,70056,fn6,A,
";

/// The last cell of each row of the upload, after the cell that says whose it is.
pub fn uploaded(lab: &Lab, id_from_end: usize) -> Vec<String> {
    let upload = lab.read("results/gradebook.csv").replace('"', "");
    let pair = |line: &str| {
        let cells = Vec::from_iter(line.rsplit(','));
        format!("{} {}", cells[id_from_end], cells[0])
    };
    let mut pairs = Vec::from_iter(upload.lines().skip(1).map(pair));
    pairs.sort();
    pairs
}

fn blackboard_class() -> Entries {
    let split = [("sum.py", "import helper\n"), ("helper.py", SUM)];
    [
        attempt("Ada Quill", "a_quill", "14-21-05-09", &split),
        attempt("Bo Ørn", "70052", "13-08-00-00", &[("sum.py", WRONG)]),
        attempt("Bo Ørn", "70052", "14-23-00-00", &[("sum.py", SUM)]),
        attempt("Sam Lee", "sl3", "16-01-00-00", &[("sum.py", SUM)]),
        attempt("Sam Lee", "sl4", "14-12-00-00", &[("sum.py", WRONG)]),
    ]
    .concat()
}

fn lab_with(entries: &Entries, export: &str) -> Lab {
    let lab = Lab::sum(LATE);
    lab.write("class.zip", zipped(entries)).write("export.csv", export);
    lab
}

const GRADE: &str = "grade class.zip --gradebook export.csv";

#[test]
fn a_blackboard_class_goes_from_zip_to_upload() {
    let lab = lab_with(&blackboard_class(), BLACKBOARD);
    let ran = lab.judge(GRADE).exits(0).says("would change 1 existing score");
    ran.says("sl3: 2 days late").says("no way to upload feedback to Blackboard");
    assert_eq!(lab.read("results/gradebook.csv"), BLACKBOARD_UPLOAD);
    assert_eq!(lab.report().ids(), ["70052", "a_quill", "fn6", "sl3", "sl4"]);
    holds(&lab.feedback("70052"), "attempt 2 of 2, handed in 2031-02-14 23:00 CST");

    // The .xls that it offers is text with tabs.
    let with_tabs = |text: &str| utf16(&text.replace(',', "\t"));
    lab.write("export.csv", with_tabs(BLACKBOARD)).judge(GRADE).exits(0);
    assert_eq!(
        std::fs::read(lab.path("results/gradebook.csv")).unwrap(),
        with_tabs(BLACKBOARD_UPLOAD)
    );
}

#[test]
fn a_blackboard_draft_is_missing_work_and_is_flagged() {
    let export = BLACKBOARD.replace("70056\",\"\",\"Yes\",\"\",\"", "70056\",,Yes,,\"In Progress");
    let lab = lab_with(&blackboard_class(), &export);
    lab.judge(GRADE).exits(0).says("fn6: Blackboard has an attempt that was never submitted");
    assert_eq!(lab.read("results/gradebook.csv"), BLACKBOARD_UPLOAD);
}

#[test]
fn an_unpacked_blackboard_download_needs_no_gradebook_and_no_receipts() {
    let lab = Lab::sum("");
    for (name, text) in blackboard_class() {
        if !(name.contains("_sl") && name.ends_with(".txt")) {
            lab.write(&format!("class/{name}"), utf16(&text));
        }
    }
    let report = lab.grade();
    assert_eq!(report.ids().len(), 4);
    report.scores(&[("a_quill", 100.0), ("70052", 100.0), ("sl3", 100.0), ("sl4", 25.0)]);
}

#[test]
fn blackboard_work_that_is_unmatched_lost_or_typed_gets_no_zero() {
    let mut lost = attempt("Sam Lee", "sl3", "14-10-00-00", &[("sum.py", SUM)]);
    lost.remove(0);
    let stranger = attempt("Flo Nye", "flo.nye", "14-10-00-00", &[("sum.py", SUM)]);
    let typed = attempt("Sam Lee", "sl4", "14-10-00-00", &[]);
    let right = attempt("Bo Ørn", "70052", "14-10-00-00", &[("sum.py", SUM)]);
    let lab = lab_with(&[lost, stranger, typed, right].concat(), BLACKBOARD);
    let ran = lab.judge(&format!("{GRADE} --zero-missing")).exits(3);
    ran.says("Flo Nye (flo.nye) is not in the gradebook").says("the download lacks it");
    assert_eq!(uploaded(&lab, 4), ["70052 20.00"]);
}

#[test]
fn what_could_be_misread_in_a_download_or_a_gradebook_is_refused() {
    let thousand = BLACKBOARD.replace("Pts: 20 ", "Pts: 1,000 ");
    lab_with(&blackboard_class(), &thousand).judge(GRADE).exits(2).says("marks thousands");

    let mut mixed = blackboard_class();
    let other = attempt("Sam Lee", "sl3", "20-10-00-00", &[("sum.py", WRONG)]);
    mixed.extend(other.into_iter().map(|(name, text)| (name.replace("Lab_3", "Lab_4"), text)));
    lab_with(&mixed, BLACKBOARD).judge(GRADE).exits(2).says("assignments: Lab_3 and Lab_4");

    let in_french = vec![("301-88 - Ada Quill - 14 février 2031 21h05/sum.py".into(), SUM.into())];
    lab_with(&in_french, BLACKBOARD).judge(GRADE).exits(2).says("a form that judge does not know");
}

#[test]
fn a_brightspace_exemption_stands_and_its_own_numbers_are_nobodys_ids() {
    let ada = ("70052-88210 - Ada Quill - Feb 14, 2031 905 PM - sum.py".to_owned(), SUM.to_owned());
    let export = BRIGHTSPACE.replace("fn6@example.edu,5,", "fn6@example.edu,5,Exempt");
    let lab = lab_with(&vec![ada], &export);
    lab.write(
        "overrides.toml",
        "[[override]]\nstudent = '70052'\nreason = 'ill'\nexcused = true\n",
    );
    lab.judge(&format!("{GRADE} --zero-missing")).exits(0);
    let upload = lab.read("results/gradebook.csv");
    holds(&upload, "#aquill,20.00");
    assert!(!upload.contains("bo2") && !upload.contains("fn6"), "{upload}");
}

#[test]
fn times_in_another_zone_than_the_configs_are_flagged() {
    let lab = lab_with(&blackboard_class(), BLACKBOARD);
    assert!(!lab.judge(GRADE).exits(0).all().contains("gives its times in"));
    lab.write("judge.toml", lab.read("judge.toml").replace("America/Chicago", "Europe/Oslo"));
    lab.judge(GRADE).exits(3).says("gives its times in CST, but they are read in Europe/Oslo");
}

const BRIGHTSPACE: &str = "\
OrgDefinedId,Username,Last Name,First Name,Email,Quiz Points Grade <Numeric MaxPoints:5>,Sum Points Grade <Numeric MaxPoints:2E+1 Weight:5>,End-of-Line Indicator
#0070051,#aquill,Quill,Ada,aquill@example.edu,5,,#
#70052,#bo2,Ørn - Vale,Bo,bo2@example.edu,5,,#
#70053,#sl3,Lee,Sam,sl3@example.edu,5,,#
#70054,#sl4,Lee,Sam,sl4@example.edu,5,,#
#70056,#fn6,Nye,Flo,fn6@example.edu,5,,#
";

fn brightspace_class(before_file: &str) -> Entries {
    let files = [
        ("301", "Ada Quill", "Feb 14, 2031 905 PM", "sum.py", "import helper\n"),
        ("301", "Ada Quill", "Feb 14, 2031 1100 PM", "helper.py", SUM),
        ("302", "Bo Ørn - Vale", "Feb 14, 2031 1149 AM", "sum.py", WRONG),
        ("302", "Bo Ørn - Vale", "Feb 15, 2031 1201 AM", "sum.py", SUM),
        ("303", "Sam Lee", "Feb 14, 2031 905 AM", "sum.py", SUM),
        ("304", "Sam Lee", "Feb 14, 2031 906 AM", "sum.py", WRONG),
    ];
    let entry = |(user, name, time, file, text): (&str, &str, &str, &str, &str)| {
        (format!("{user}-88210 - {name} - {time}{before_file}{file}"), text.to_owned())
    };
    files.into_iter().map(entry).chain([("index.html".to_owned(), "<html>".to_owned())]).collect()
}

#[test]
fn a_brightspace_class_goes_from_zip_to_upload() {
    let upload = "OrgDefinedId,Username,Sum Points Grade <Numeric MaxPoints:2E+1 Weight:5>,\
                  End-of-Line Indicator\n#0070051,#aquill,20.00,#\n#70052,#bo2,18.00,#\n";
    for before_file in ["/", " - "] {
        let lab = lab_with(&brightspace_class(before_file), BRIGHTSPACE);
        let ran = lab.judge(&format!("{GRADE} --zero-missing")).exits(0);
        ran.says("Sam Lee could be any of sl3 and sl4").says("publishes imported scores at once");
        assert_eq!(lab.read("results/gradebook.csv"), upload);

        lab.write("roster.csv", "submission,login\n303,sl4\n304,sl3\n");
        lab.judge(&format!("{GRADE} --zero-missing --roster roster.csv")).exits(0);
        let rest = "#70054,#sl4,20.00,#\n#70053,#sl3,5.00,#\n#70056,#fn6,0.00,#\n";
        assert_eq!(lab.read("results/gradebook.csv"), format!("{upload}{rest}"));
    }
}

#[test]
fn two_namesakes_in_a_download_do_not_share_one_row() {
    let one_sam = BRIGHTSPACE.replace("#sl4,Lee,Sam", "#sl4,Moss,Eve");
    let lab = lab_with(&brightspace_class("/"), &one_sam);
    lab.judge(&format!("{GRADE} --zero-missing"))
        .exits(0)
        .says("303 and 304 all seem to be from Sam Lee");
    assert_eq!(lab.read("results/gradebook.csv").lines().count(), 3);
}

const METADATA: &str = "\
---
submission_5507:
  :submitters:
  - :name: Ada Quill
    :sid: '0070051'
    :email: a_quill@example.edu
  - :name: Bo Ørn
    :email: BO2@example.edu
  :created_at: 2031-02-15 03:05:09.938335000 Z
  :results:
    output: |
      one
      ...
    tests: []
  :history:
  - :submitters: []
    :created_at: 2031-02-19 07:30:05.262325000 Z
...
submission_5508:
  :submitters:
  - :name: Sam Lee
    :sid: 70053
    :email: sam@example.com
  :created_at: 2031-02-14 21:30:00.000000000 -08:00
submission_5509:
  :submitters:
  - :name: Sam Lee
    :sid:
    :email: sl4@example.edu
  :created_at: 2031-02-14 03:05:09.938335000 Z
";

fn gradescope_class(metadata: &str) -> Entries {
    let files = [
        ("submission_metadata.yml", metadata),
        ("submission_5507/sum.py", SUM),
        ("submission_5508/sum.py", SUM),
        ("submission_5509/sum.py", WRONG),
    ];
    files.map(|(name, text)| (format!("assignment_8812_export/{name}"), text.to_owned())).into()
}

#[test]
fn a_gradescope_export_goes_to_another_systems_gradebook() {
    let lab = lab_with(&gradescope_class(METADATA), CANVAS);
    lab.judge(&format!("{GRADE} --zero-missing")).exits(0).says("70053: 1 day late");
    let scores = ["A_Quill 10.00", "bo2 10.00", "fn6 0.00", "sl3 9.00", "sl4 2.50"];
    assert_eq!(uploaded(&lab, 2), scores);

    lab.judge("grade class.zip").exits(0);
    let expected = [
        ("0070051", 100.0),
        ("BO2@example.edu", 100.0),
        ("70053", 90.0),
        ("sl4@example.edu", 25.0),
    ];
    assert_eq!(lab.report().scores(&expected).ids().len(), 4);
}

#[test]
fn a_member_who_is_unknown_or_has_another_students_id_holds_back_the_zeros() {
    let metadata = METADATA
        .replace("BO2@", "nobody@")
        .replace(":sid:\n", ":sid: 70056\n")
        .replace("sl4@example.edu", "sl4");
    let lab = lab_with(&gradescope_class(&metadata), CANVAS);
    let ran = lab.judge(&format!("{GRADE} --zero-missing")).exits(0);
    ran.says("Bo Ørn (nobody@example.edu) is not in the gradebook")
        .says("could be any of 14 and 15");
    assert_eq!(uploaded(&lab, 2), ["A_Quill 10.00", "sl3 9.00"]);
    lab.report().scores(&[("nobody@example.edu", 100.0)]);
}

#[test]
fn a_download_reaches_the_gradebook_of_any_system() {
    let lab = lab_with(&blackboard_class(), CANVAS);
    lab.judge(GRADE).exits(0);
    assert_eq!(uploaded(&lab, 2), ["A_Quill 10.00", "bo2 10.00", "sl3 8.00", "sl4 2.50"]);

    // Canvas's 70056 is Blackboard's number for somebody else.
    let files = [
        ("leesam_70056_901_sum.py", SUM),
        ("leesam_14_902_sum.py", WRONG),
        ("quillada_11_903_sum.py", SUM),
    ];
    lab.write("class.zip", zip(&files))
        .write("export.csv", BLACKBOARD.replace("Needs Grading", ""));
    lab.judge(GRADE).exits(0).says("11: matched by name alone").says("could be any of sl3 and sl4");
    assert_eq!(uploaded(&lab, 4), ["a_quill 20.00"]);
    lab.write("canvas.csv", CANVAS.replace(",13,", ",70056,"));
    lab.judge(&format!("{GRADE} --roster canvas.csv")).exits(0);
    assert_eq!(uploaded(&lab, 4), ["a_quill 20.00", "sl3 20.00", "sl4 5.00"]);
}

#[test]
fn a_download_of_an_unknown_system_is_refused() {
    let lab = Lab::sum("");
    lab.write("class/Ada Quill - sum.py", SUM).write("class/Bo Orn - sum.py", SUM);
    lab.write("class/Ada Quill - helper.py", SUM);
    lab.judge("grade class").exits(2).says("a download in a form that judge does not know");
    lab.judge("similar class").exits(2).says("seem to be one student's files");
    assert_eq!(lab.grade_with("[submissions]\none_each = true").ids().len(), 3);
}
