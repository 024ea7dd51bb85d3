//! `judge reference`

use std::fs;

use crate::lab::*;

fn generated(count: u32) -> String {
    format!(
        "[problems.sum]\nreference = 'ref.py'\nlimits.time = \
         '100ms'\n[[problems.sum.groups]]\nname = 'sample'\n[[problems.sum.groups]]\nname = \
         'random'\ngenerator = {{ program = 'gen.py', count = {count} }}\n"
    )
}

fn written() -> Lab {
    let lab = Lab::empty();
    lab.write("judge.toml", generated(3))
        .write("ref.py", SUM)
        .write("fixtures/sum/sample/1.in", "1 2");
    lab.write("gen.py", "import sys\nprint(sys.argv[1], 10)").judge("reference").exits(0);
    lab
}

#[test]
fn it_writes_seeded_inputs_and_goldens_repeatably() {
    let lab = written();
    let first = lab.tree("fixtures");
    assert_eq!(
        [lab.read("fixtures/sum/random/seed-003.ans"), lab.read("fixtures/sum/sample/1.ans")],
        ["13\n", "3\n"]
    );
    fs::remove_dir_all(lab.path("fixtures/sum/random")).unwrap();
    lab.judge("reference").exits(0);
    assert_eq!(lab.tree("fixtures"), first);
    lab.write("judge.toml", generated(2))
        .judge("reference")
        .exits(0)
        .says("removed fixtures/sum/random/seed-003.in");
}

#[test]
fn check_names_stale_and_missing_files_and_writes_nothing() {
    let lab = written();
    lab.write("fixtures/sum/sample/1.ans", utf16("3\n")).judge("reference --check").exits(0);
    fs::remove_file(lab.path("fixtures/sum/random/seed-002.in")).unwrap();
    let before = lab.write("fixtures/sum/sample/1.ans", "4\n").tree("fixtures");
    lab.judge("reference --check")
        .exits(1)
        .says("stale: fixtures/sum/sample/1.ans")
        .says("missing: fixtures/sum/random/seed-002.in");
    assert_eq!(lab.tree("fixtures"), before);
}

#[test]
fn a_reference_that_fails_on_one_case_leaves_every_golden_alone() {
    let lab = written();
    let before = lab.tree("fixtures");
    for (bug, said) in [("1 / 0", "ZeroDivisionError"), ("while True: pass", "CPU time")] {
        lab.write("ref.py", format!("print(0)\nif input() == '3 10':\n    {bug}\n"));
        lab.judge("reference").exits(2).says("seed-003.in").says(said);
        assert_eq!(lab.tree("fixtures"), before);
    }
}
