//! A folder of problem packages as one assignment.

use crate::lab::*;

pub const DOUBLE: &str = "print(2 * int(input()))";
pub const NEGATE: &str = "print(-int(input()))";

/// A package with one secret case, whose input is 21.
pub fn add_package(lab: &Lab, folder: &str, solution: &str, golden: &str) {
    lab.write(&format!("{folder}/problem.yaml"), "")
        .write(&format!("{folder}/.timelimit"), "2")
        .write(&format!("{folder}/data/secret/1.in"), "21\n")
        .write(&format!("{folder}/data/secret/1.ans"), golden)
        .write(&format!("{folder}/submissions/accepted/a.py"), solution);
}

pub fn contest() -> Lab {
    let lab = Lab::empty();
    add_package(&lab, "cup/double", DOUBLE, "42\n");
    add_package(&lab, "cup/negate", NEGATE, "-21\n");
    lab.write("cup/slides/intro.tex", "").write("cup/contest.yaml", "name: Spring Cup");
    lab.write("class/ada/double.py", DOUBLE).write("class/ada/negate.py", NEGATE);
    lab.write("class/bo/double.py", DOUBLE).write("class/bo/negate.py", DOUBLE);
    lab
}

const GRADE: &str = "grade class --config cup";

#[test]
fn a_folder_of_packages_is_graded_verified_and_tested() {
    let lab = contest();
    lab.judge(GRADE).exits(0);
    lab.report().scores(&[("ada", 200.0), ("bo", 100.0)]);
    holds(&lab.feedback("ada"), "Spring Cup");
    lab.judge(&format!("{GRADE} --problem negate")).exits(0);
    lab.report().scores(&[("ada", 100.0), ("bo", 0.0)]);
    lab.judge("test class/bo/double.py --config cup").exits(0).says("100 / 100");
    lab.judge("test class/bo --config cup").exits(1).says("100 / 200");
    lab.judge("verify --config cup").exits(0).says("double\n").says("negate\n");
    lab.write("cup/negate/submissions/accepted/a.py", DOUBLE).judge("verify --config cup").exits(1);
}

#[test]
fn the_list_gives_the_order_labels_and_time_limits() {
    let lab = contest();
    add_package(&lab, "cup/spare", DOUBLE, "42\n");
    std::fs::remove_file(lab.path("cup/negate/.timelimit")).unwrap();
    let list = "- {id: negate, label: A, time_limit: 3.5}\n- {id: double, label: B, time_limit: 9}";
    lab.write("cup/problems.yaml", list);
    lab.write("class/cy/a.py", NEGATE).write("class/cy/B/main.py", DOUBLE);
    lab.write("class/di/negate.py", NEGATE).write("class/di/plan_b.py", NEGATE);
    lab.judge(GRADE).exits(3).says("does not list them: spare").says("2 s is used, not 9 s");
    let report = lab.report();
    report.scores(&[("ada", 200.0), ("cy", 200.0)]);
    assert_eq!(report.work("cy")["name"], "negate");
    assert_eq!(report.score("di"), None);
    holds(&report.text("di"), "unclear which problem plan_b.py is for");
    lab.judge("verify --config cup --problem negate").exits(0).says("it is 3.5 s");
}

#[test]
fn a_package_that_cannot_be_loaded_is_named_and_the_others_can_be_used() {
    let lab = contest();
    add_package(&lab, "cup/static", DOUBLE, "42\n");
    lab.write("cup/static/problem.yaml", "type: submit-answer");
    lab.write("cup/bare/data/secret/1.in", "").write("cup/torn.zip", "PK");
    lab.write("cup/practice/warmup/problem.yaml", "");
    let names_all = |ran: Ran| {
        let ran = ran.exits(2).says("`static` cannot be loaded: submit-answer");
        ran.says("cup/bare has no problem.yaml").says("`torn` cannot be loaded")
    };
    names_all(lab.judge(GRADE));
    assert!(!lab.path("results").exists());
    names_all(lab.judge("verify --config cup")).says("accepted/a.py: accepted");

    // Work for the broken problem is not taken for the one that is left.
    lab.write("class/cy/static.py", DOUBLE).write("class/cy/negate.py", NEGATE);
    lab.judge(&format!("{GRADE} --problem double")).exits(0).says("within cup/practice are left");
    lab.report().scores(&[("ada", 100.0), ("cy", 0.0)]);
    lab.judge("report --config cup").exits(0);
    lab.write("cup/problems.yaml", "- id: double\n- id: gone");
    lab.judge(GRADE).exits(2).says("lists `gone`, and no package has that name");
}

#[test]
fn a_config_in_the_folder_changes_every_package() {
    let lab = contest();
    lab.write("cup/judge.toml", "title = 'Lab 3'\n[limits]\ntime = '7s'");
    lab.write("cup/double/judge.toml", "[limits]\ntime = '5s'");
    lab.judge("verify --config cup --problem double")
        .exits(0)
        .says("it is 7 s")
        .says("cup/double/judge.toml has no effect");
    lab.judge("verify --config cup/double").exits(0).says("it is 5 s");
    lab.judge(GRADE).exits(0);
    lab.write("cup/judge.toml", "[limits]\ntime = '6s'");
    lab.judge("report --config cup").says("have changed since it was graded");
}

#[test]
fn shards_of_a_contest_are_merged() {
    let lab = contest();
    for shard in [1, 2] {
        lab.judge(&format!("{GRADE} --shard {shard}/2 --out part{shard}")).exits(0);
    }
    lab.judge("merge part1 part2").exits(0);
    lab.report().scores(&[("ada", 200.0), ("bo", 100.0)]);
}

#[test]
fn a_folder_without_packages_says_so() {
    let lab = contest();
    lab.judge("verify --config class").exits(2).says("no judge.toml and no problem package");
    lab.judge("verify --config .").exits(2).says("the packages within ./cup");
}

#[test]
fn a_template_that_is_left_beside_a_validator_is_passed_over() {
    let lab = contest();
    lab.write("cup/negate/problem.yaml", "validation: custom");
    lab.write("cup/negate/output_validators/any.py", "exit(42)");
    lab.write("cup/negate/output_validators/validate.ctd.template", "EOF");
    lab.judge(GRADE).exits(0);
    lab.report().all_score(200.0);
}

#[test]
fn a_validator_that_cannot_be_read_leaves_the_other_packages_verified() {
    let lab = contest();
    lab.write("cup/double/problem.yaml", "validation: custom");
    lab.write("cup/double/output_validators/check/check.unknown", "?");
    let ran = lab.judge("verify --config cup").exits(2);
    ran.says("cup/double/output_validators/check").says("negate\n").says("a.py: accepted");
}
