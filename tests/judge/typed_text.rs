//! Work that was typed into an LMS's text box, and the score as the LMS shows it.

use crate::lab::*;

const WORKSHEET: &str = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)\n";

fn type_in(lab: &Lab, number: u32, body: &str) {
    lab.write(
        &format!("class/S_{number}_assignsubmission_onlinetext/onlinetext.html"),
        format!(
            "<!DOCTYPE html><html><head><meta charset=\"UTF-8\"></head><body>{body}</body></html>"
        ),
    );
}

#[test]
fn typed_text_is_graded_where_no_file_is_and_never_gets_a_zero_for_being_no_program() {
    let lab = Lab::sum("");
    let bodies = [
        "<p>a, b = map(int, input().split())</p><p>if a &lt; b or a &gt;= b:<br>&nbsp; print(a + b)</p>",
        "<pre>input()\nprint(3)</pre>",
        "<pre>input()\nprint(1)</pre>",
        "<p><br></p>",
        "<pre>input()\nprint(3)</pre>",
        "<p>It is at <a href=\"https://example.edu/sum\">my page</a></p>",
        "<p>if input():</p><p>print(“3”)</p>",
        "<img src=\"photo.png\">",
    ];
    (1..).zip(bodies).for_each(|(number, body)| type_in(&lab, number, body));
    lab.write("class/S_4_assignsubmission_file/sum.py", SUM);
    lab.write("class/S_5_assignsubmission_file/sum.py", SUM);
    let rows = String::from_iter((1..=8).map(|n| format!("Participant {n},S,Submitted,,50,-\n")));
    lab.write("sheet.csv", format!("{WORKSHEET}{rows}"));
    lab.judge("grade class --gradebook sheet.csv --zero-missing").exits(3);
    lab.report()
        .scores(&[("1", 100.0), ("2", 25.0), ("3", 0.0), ("4", 100.0), ("5", 100.0)])
        .held(&[("6", 0.0), ("7", 0.0), ("8", 0.0)]);
    assert_eq!(lab.read("results/gradebook.csv").lines().count(), 1 + 5);
    holds(&lab.feedback("1"), "typed in was graded as Python 3");
    holds(&lab.feedback("2"), "Score: 25 / 100 (12.5 / 50 in Moodle)\n");
    holds(&lab.read("results/feedback/2.html"), "12.5 / 50 in Moodle");
    assert!(["1", "4"].iter().all(|id| !lab.feedback(id).contains("not used")));
    holds(&lab.feedback("5"), "onlinetext was not used");
    assert!(!lab.feedback("6").contains("in Moodle"));
}

#[test]
fn canvas_and_blackboard_have_typed_text_too() {
    let lab = Lab::sum("");
    let page = format!("<title>Sum: Ada</title>\n<h1>Sum: Ada</h1>\n<div>\n  <p>{SUM}</p>\n</div>");
    lab.write("class/quillada_11_text.html", page);
    lab.write("class/reedbo_12_link.html", "<a href=\"https://example.edu\">Click here</a>");
    lab.grade_and_hold().scores(&[("11", 100.0)]).held(&[("12", 0.0)]);

    let receipt = format!(
        "Name: Ada Quill (aq1)\nAssignment: Sum\nDate Submitted: Friday\n\nSubmission Field:\n\
         <p>{SUM}</p>\n\nComments:\nNone.\n\nFiles:\nNo files were attached to this submission.\n"
    );
    let lab = Lab::sum("");
    lab.write("class/Sum_aq1_attempt_2031-02-14-21-05-09.txt", receipt);
    lab.grade().scores(&[("aq1", 100.0)]);
}

#[test]
fn among_several_problems_a_person_says_which_one_typed_text_is_for() {
    let lab = Lab::sum("[problems.echo]");
    lab.case("echo/1", "a\n", "a\n");
    type_in(&lab, 1, SUM);
    lab.write("class/S_1_assignsubmission_file/echo.py", "print(input())");
    lab.write("class/S_2_assignsubmission_file/sum.py", SUM);
    lab.judge("grade class").exits(3).says("which problem typed.py is for");
    let choice = "[[override]]\nstudent = 1\nreason = 'x'\nchoose = { sum = 'typed.py' }";
    lab.write("overrides.toml", choice).grade().scores(&[("1", 200.0)]);
}
