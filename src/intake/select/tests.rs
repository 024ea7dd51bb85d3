//! Which files are chosen for a problem.

use std::fs;

use super::*;
use crate::files::File;

/// The files chosen for the problem `sum`, main file first, or why there are none.
fn chosen(files: &[(&str, &str)]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let cases = folder.path().join("fixtures/sum/sample");
    fs::create_dir_all(&cases).unwrap();
    fs::write(cases.join("1.in"), "1").unwrap();
    fs::write(cases.join("1.ans"), "1").unwrap();
    let config = folder.path().join("judge.toml");
    fs::write(&config, "[problems.sum]").unwrap();
    let Ok(assignment) = crate::config::load(&config) else { panic!("the config is refused") };
    let file = |(path, text): &(&str, &str)| File {
        path: path.to_string(),
        bytes: text.as_bytes().into(),
    };
    let submission =
        Submission { files: files.iter().map(file).collect(), ..Submission::default() };
    match choose(&assignment, &submission).choices.remove(0) {
        Choice::Found(work) => {
            let paths = work.sources.files.into_iter().map(|file| file.path);
            let rivals = work.guesses.rivals.iter().map(|rival| format!("or {rival}"));
            paths.chain(rivals).collect::<Vec<_>>().join(" ")
        }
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
    assert!(chosen(&[("sum.hs", "main = 1")]).contains("Haskell, which is not set up"));
}
