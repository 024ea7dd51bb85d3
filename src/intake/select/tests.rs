//! Which files are chosen for a problem.

use std::fs;

use super::*;
use crate::files::File;

/// The files chosen for the problem `sum`, main file first, or why there are none.
fn chosen(files: &[(&str, &str)]) -> String {
    chosen_under("", files)
}

/// With these keys in the problem's config, and from an LMS that adds `-1` to names.
fn chosen_under(keys: &str, files: &[(&str, &str)]) -> String {
    let config = tempfile::NamedTempFile::with_suffix(".toml").unwrap();
    let group = "[[problems.sum.groups]]\nname = 'sample'";
    fs::write(&config, format!("[problems.sum]\n{keys}\n{group}")).unwrap();
    let assignment = crate::config::load(config.path()).unwrap();
    let submission = Submission {
        files: files.iter().map(|(path, text)| File::new(*path, text.as_bytes())).collect(),
        without_suffix: Some(|name| name.contains("-1.").then(|| name.replace("-1.", "."))),
        ..Submission::default()
    };
    match choose_among_files(&assignment, &submission).choices.remove(0) {
        Choice::Found(work) => {
            let paths = work.sources.files.into_iter().map(|file| file.path);
            let rivals = work.guesses.rivals.iter().map(|rival| format!("or {rival}"));
            paths.chain(rivals).collect::<Vec<_>>().join(" ")
        }
        Choice::Document(_) => "a document".to_owned(),
        Choice::Missing | Choice::Lacking(_) => "missing".to_owned(),
        Choice::Unclear(why) | Choice::Stray(why) => why,
    }
}

#[test]
fn the_program_is_picked_from_among_copies_tests_and_helpers() {
    let files = [
        ("a.py", "# uses input()\ndef f(): pass"),
        ("b.py", "import a\ninput()"),
        ("copy.py", "import a\ninput()"),
        ("test_b.py", "input()"),
    ];
    assert_eq!(chosen(&files), "b.py a.py");
}

#[test]
fn two_programs_are_not_chosen_between_by_a_comment() {
    let files = [("main.py", "# from other\ninput()"), ("other.py", "input(1)")];
    assert_eq!(chosen(&files), "it is unclear which of main.py and other.py to grade");
    let files = [("old.py", "input(1)"), ("sum.py", "# import old\ninput('the old sum')")];
    assert_eq!(chosen(&files), "sum.py or old.py");
}

#[test]
fn helpers_and_data_come_along_through_other_helpers() {
    let files = [
        ("level1.txt", "1"),
        ("lib/__init__.py", "from . import maths"),
        ("lib/maths.py", "open('data/my table.csv'); open(f'level{n}.txt') # notes.dat"),
        ("my table.csv", "1"),
        ("notes.dat", "1"),
        ("sum.py", "import lib"),
    ];
    assert_eq!(
        chosen(&files),
        "sum.py level1.txt lib/__init__.py lib/maths.py my table.csv notes.dat"
    );
}

#[test]
fn a_second_main_is_left_out_except_in_java() {
    let files = [("a.c", "// main()"), ("b.c", "main() {}"), ("sum.c", "int main() { b(); }")];
    assert_eq!(chosen(&files), "sum.c a.c or b.c");
    let files = [
        ("Sum.java", "class Sum { void main() { new Adder(); } }"),
        ("adder (1).java", "class Adder { void main() {} }"),
    ];
    assert_eq!(chosen(&files), "Sum.java adder (1).java");
}

#[test]
fn work_that_cannot_be_graded_is_not_called_missing() {
    assert_eq!(chosen(&[("notes.txt", "hello")]), "missing");
    assert!(chosen(&[("sum.txt", "print(1)")]).contains("cannot be told from its name"));
    assert!(chosen(&[("sum.lua", "print(1)")]).contains("Lua, which is not set up"));
}

#[test]
fn a_suffix_is_taken_off_only_where_the_name_without_it_is_expected() {
    let files = [("lab-1.py", "x = 1"), ("sum-1.py", "import util"), ("util-1.py", "y = 2")];
    assert_eq!(chosen(&files), "sum.py util.py");
    assert_eq!(chosen(&[("lab-1.py", "print(1)")]), "lab-1.py");
    assert_eq!(chosen_under("required = ['a.py']", &[("a-1.py", "print(1)")]), "a.py");
}

#[test]
fn a_projects_main_file_is_the_one_that_the_config_names_or_else_requires_first() {
    let files = [("a.py", "x = 1"), ("b.py", "import a"), ("test_b.py", "import b")];
    assert_eq!(chosen_under("required = ['b.py', 'a.py']", &files), "b.py a.py test_b.py");
    let keys = "required = ['b.py', 'a.py']\nfiles = ['a.py']";
    assert_eq!(chosen_under(keys, &files), "a.py b.py test_b.py");
}
