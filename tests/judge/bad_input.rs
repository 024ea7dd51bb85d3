//! The instructor's mistakes: a clear error, exit 2, and nothing written.

use std::fs;

use crate::lab::*;

fn refused(lab: &Lab) -> Ran {
    let ran = lab.write("class/a.py", SUM).judge("grade class").exits(2);
    assert!(!lab.path("results").exists());
    ran
}

#[test]
fn a_config_mistake_is_shown_with_its_line() {
    let group = "[[problems.sum.groups]]\nname = 'sample'\n";
    let mistakes = [
        ("comprae = 'lines'".to_owned(), "judge.toml:2:1", "did you mean `compare`?"),
        ("compare = 'token'".to_owned(), "judge.toml:2:11", "did you mean `tokens`?"),
        ("limits.time = 2".to_owned(), "judge.toml:2:15", "such as \"2s\""),
        ("limits.memory = '0MiB'".to_owned(), "judge.toml:2:17", "above 0"),
        ("tolerance = 0.1".to_owned(), "judge.toml:2:13", "tokens"),
        ("drivers.c = 'gone.c'".to_owned(), "judge.toml:2:13", "gone.c cannot be read"),
        ("languages = ['pyhton3']".to_owned(), "judge.toml:2:14", "did you mean `python3`?"),
        (format!("{group}points = -1"), "judge.toml:4:10", "negative"),
        (format!("{group}requires = ['sampel']"), "judge.toml:4:13", "did you mean `sample`?"),
        (format!("{group}requires = ['sample']"), "judge.toml:4:13", "circle"),
        (format!("{group}{group}"), "judge.toml:3:8", "two groups"),
        ("[languages.perl]\nrun = ['perl']".to_owned(), "judge.toml:2:12", "`extensions`"),
        (group.to_owned(), "secret/1.in is in no group", "declare a group `secret`"),
    ];
    for (config, place, advice) in mistakes {
        refused(&Lab::sum(&config)).says(place).says(advice);
    }
}

#[test]
fn a_missing_golden_is_named() {
    let lab = Lab::sum("");
    fs::remove_file(lab.path("fixtures/sum/secret/2.ans")).unwrap();
    refused(&lab).says("fixtures/sum/secret/2.ans is missing");
}

#[test]
fn a_folder_without_submissions_is_refused() {
    let lab = Lab::sum("");
    lab.write("none/notes.pdf", "").judge("grade none").exits(2).says("no submissions in none");
    lab.judge("grade gone").exits(2).says("cannot read gone");
    lab.judge("grade none --problem smu").exits(2).says("no problem `smu`");
}

#[test]
fn two_students_cannot_share_an_id() {
    refused(Lab::sum("").write("class/a/sum.py", SUM)).says("would both be the student `a`");
}

#[test]
fn a_missing_or_broken_compiler_leaves_only_its_students_ungraded() {
    for (tool, said) in [("no-such-cc", "apt install gcc"), ("false", "fails on a trivial program")]
    {
        let lab = Lab::sum(&format!("[languages.c]\ntool = ['{tool}']"));
        lab.write("class/a.py", SUM)
            .write("class/b.c", "int main() {}")
            .judge("grade class")
            .exits(3)
            .says(said);
        assert_eq!([lab.report().score("a"), lab.report().score("b")], [Some(100.0), None]);
    }
}

#[test]
fn an_empty_golden_gets_a_warning_and_no_advice_to_ignore_output() {
    let lab = Lab::sum("");
    let ran =
        lab.case("sum/secret/1", "1 1", "").write("class/a.py", SUM).judge("grade class").exits(0);
    assert!(!ran.says("the golden is empty for secret/1").stdout.contains("forgive"));
}
