//! `--roster` says whose each folder is.

use crate::downloads::{CANVAS, LATE, WRONG, uploaded};
use crate::lab::*;

const GRADE: &str = "grade class --roster roster.csv --gradebook export.csv --zero-missing";

fn class(config: &str, roster: &str) -> Lab {
    let lab = Lab::sum(config);
    lab.write("class/lab-3-the-bytes/sum.py", SUM).write("class/lab-3-Sam-L/sum.py", WRONG);
    lab.write("class/lab-3-l/sum.py", SUM).write("export.csv", CANVAS).write("roster.csv", roster);
    lab
}

const SCORES: [&str; 5] = ["A_Quill 10.00", "bo2 10.00", "fn6 0.00", "sl3 2.50", "sl4 10.00"];

const BY_FOLDER: &str =
    "folder,id\nlab-3-the-bytes,70051\nlab-3-the-bytes,7.0052E+04\nlab-3-Sam-L,sl3\nlab-3-l,14\n";

#[test]
fn folders_logins_and_teams_are_matched() {
    let of_classroom = "github_username,roster_identifier,group_name\nada,a_quill@example.edu,The \
                        Bytes\nbo,\"Ørn, Bo\",The Bytes\nsam-l,70053,\nL,SL4,\nflo,fn6,\n";
    let by_url = "repository;login\nhttps://example.edu/c/lab-3-the-bytes.git;a_quill\nthe-bytes;\
                  bo2\nclass\\lab-3-sam-l\\;sl3\nlab-3-l;sl4\n";
    for roster in [BY_FOLDER, of_classroom, by_url] {
        let lab = class("", roster);
        let ran = lab.judge(GRADE).exits(0);
        assert_eq!(uploaded(&lab, 2), SCORES, "{}", ran.all());
    }
}

#[test]
fn without_a_gradebook_everyone_on_the_roster_has_a_row() {
    let lab = class(
        "",
        "team,login,name\nThe Bytes,aq,Ada Quill\nThe Bytes,bo2,Bo Orn\nl,sl4,\n,fn6,Flo Nye\n",
    );
    lab.judge("grade class --roster roster.csv").exits(0).says("lab-3-Sam-L: no row of the roster");
    let expected =
        [("aq", 100.0), ("bo2", 100.0), ("lab-3-l", 100.0), ("lab-3-Sam-L", 25.0), ("fn6", 0.0)];
    assert_eq!(lab.report().scores(&expected).ids().len(), 5);
    lab.judge("show sl4").exits(0).says("100 / 100");
}

#[test]
fn a_team_shares_its_time_and_its_marks_and_keeps_them_in_a_later_report() {
    let marked = "[[problems.sum.groups]]\nname = 'sample'\npoints = 0\n[[problems.sum.groups]]\n\
                  name = 'secret'\npoints = 90\n[[problems.sum.checks]]\nname = 'style'\npoints = \
                  10\nmarks = 'style.csv'\n";
    let roster = "folder,login,submitted\nlab-3-the-bytes,a_quill,2031-02-15 06:00:00 UTC\n\
                  lab-3-the-bytes,bo2,\nlab-3-l,sl4,2031-02-14 22:00\nlab-3-Sam-L,sl3,\n";
    let lab = class(&format!("{marked}{LATE}"), roster);
    lab.judge(GRADE).exits(3);
    lab.write("style.csv", "id,style\nlab-3-the-bytes,5e0\nsl4,1.0E+01\nsl3,0\n");
    lab.judge("report").exits(0);
    assert_eq!(
        uploaded(&lab, 2),
        ["A_Quill 8.50", "bo2 8.50", "fn6 0.00", "sl3 0.00", "sl4 10.00"]
    );
}

#[test]
fn a_folder_named_like_another_students_id_stays_apart() {
    let lab = Lab::sum("");
    lab.write("class/11/sum.py", SUM).write("class/12/sum.py", WRONG).write("export.csv", CANVAS);
    lab.write("roster.csv", "folder,login\n11,bo2\n12,sl3\n12,sl4\n").judge(GRADE).exits(0);
    assert_eq!(
        uploaded(&lab, 2),
        ["A_Quill 0.00", "bo2 10.00", "fn6 0.00", "sl3 2.50", "sl4 2.50"]
    );
}

#[test]
fn a_roster_that_cannot_be_right_is_refused() {
    let rosters = [
        ("a,b\n1,2\n", "has no heading row"),
        ("folder,login\nlab-3-l,sl3\nlab-3-Sam-L,SL3\n", "is given both lab-3-l and lab-3-Sam-L"),
        ("folder,login\nother,sl3\n", "names a submission of this class"),
        ("folder,id\nlab-3-l,1.23457E+11\n", "has cut digits off"),
        ("folder,id,commit\nlab-3-l,sl3,main\n", "is not the id of a commit"),
    ];
    for (roster, error) in rosters {
        class("", roster).judge(GRADE).exits(2).says(error);
    }
}

#[test]
fn a_teammate_of_one_who_handed_in_alone_gets_no_zero() {
    let lab = Lab::sum("");
    lab.write("class/a_quill/sum.py", SUM).write("export.csv", CANVAS);
    lab.write("roster.csv", "team,login\nbytes,a_quill\nbytes,bo2\nbits,sl3\nbits,sl4\n");
    lab.judge(GRADE).exits(0).says("another member of bytes handed in work");
    assert_eq!(uploaded(&lab, 2), ["A_Quill 10.00", "fn6 0.00", "sl3 0.00", "sl4 0.00"]);
}

#[test]
fn one_members_extension_and_mark_are_the_whole_teams() {
    let check = "[[problems.sum.checks]]\nname = 'style'\npoints = 100\nmarks = 'style.csv'\n";
    let roster = "folder,login,submitted\nlab-3-the-bytes,a_quill,2031-02-16 06:00\n\
                  lab-3-the-bytes,bo2,\nlab-3-l,sl4,\nlab-3-Sam-L,sl3,\n";
    let lab = class(&format!("{check}{LATE}"), roster);
    lab.write("style.csv", "id,style\na_quill,50\nsl4,0\nsl3,0\n");
    lab.write(
        "overrides.toml",
        "[[override]]\nstudent = 'bo2'\nreason = 'ill'\ndue = 2031-02-17 23:00:00\n",
    );
    lab.judge(GRADE).exits(0);
    assert_eq!(uploaded(&lab, 2)[..2], ["A_Quill 7.50", "bo2 7.50"]);
}

#[test]
fn a_row_whose_number_and_address_are_two_peoples_credits_neither() {
    let lab = class("", "folder,id,email\nlab-3-l,12,a_quill@mail.example\n");
    lab.judge(GRADE).exits(0).says("could be any of 11 and 12");
    assert_eq!(uploaded(&lab, 2), [""; 0]);
}
