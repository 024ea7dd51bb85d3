use super::matching::OwnCell;
use super::placing::{Step, order};
use crate::settings::{CellRole, Sheet, StaffCell};
use crate::syntax::notebook::ScriptCell;

/// The first letter of a cell's name gives its role. An answer's handout is empty.
fn sheet() -> Sheet {
    let cell = |name: &str| {
        let (role, text) = match &name[..1] {
            "G" => (CellRole::Given, name),
            "T" => (CellRole::Test, name),
            "A" => (CellRole::Answer, ""),
            _ => (CellRole::Text, name),
        };
        StaffCell { role, name: name.into(), text: text.into(), ..StaffCell::default() }
    };
    Sheet { cells: "G1 M1 A1 T1 M2 G2 A2 T2".split(' ').map(cell).collect(), ..Sheet::default() }
}

/// A cell is `NAME`, or `NAME=TEXT` if it was edited, or `=TEXT` if it has no metadata. In what is
/// run, the student's cells are in lower case.
fn run(notebook: &str) -> String {
    let cell = |written: &str| {
        let (name, source) = written.split_once('=').unwrap_or((written, written));
        let is_code = !source.starts_with('M');
        let cell = ScriptCell { number: 0, is_code, first_line: 0, source: source.into() };
        OwnCell { cell, name: name.into(), id: String::new() }
    };
    let (sheet, own) = (sheet(), Vec::from_iter(notebook.split_whitespace().map(cell)));
    let name = |step| match step {
        Step::Own(at) => own[at].cell.source.to_lowercase(),
        Step::Staffs(at) => sheet.cells[at].name.clone(),
        Step::Guessed(at) => format!("{}?", sheet.cells[at].name),
    };
    Vec::from_iter(order(&sheet, &own).into_iter().map(name)).join(" ")
}

#[test]
fn what_is_done_to_the_staffs_cells_changes_nothing() {
    for notebook in [
        "G1 M1 A1 T1 M2 G2 A2 T2",
        "A1 A2",
        "G1 M1 T1 A1 M2 G2 T2 A2",
        "T2 T1 M1 A1 M2 A2 G2 G1",
        "G1 M1 A1 M2 G2 A2 T2 T1",
        "G1 M1 A1 T1 T1 M2 G2 A2 T2 =T1",
        "G1=x M1 A1 T1=pass M2 G2 A2 T2=M",
        "=G1 =M1 =A1 =T1 =M2 =G2 =A2 =T2",
        "=M1 =A1 =M2 =A2",
        "=A1 =A2",
        "=G1 =M1 =T1 =A1 =M2 =G2 =T2 =A2",
        "=G1 =A1 =T1 =G2 =A2 =T2",
    ] {
        assert_eq!(run(notebook), "G1 a1 T1 G2 a2 T2", "{notebook}");
    }
}

#[test]
fn the_students_own_cells_keep_their_sides_of_a_test() {
    assert_eq!(run("G1 M1 A1 =x T1 =y M2 G2 A2 T2"), "G1 a1 x T1 y G2 a2 T2");
    assert_eq!(run("G1 M1 A1 A1=x M2 G2 A2 T2"), "G1 a1 x T1 G2 a2 T2");
    assert_eq!(run("G1 M1 A1 T1=x T1 M2 G2 A2 T2"), "G1 a1 x T1 G2 a2 T2");
    assert_eq!(run("G1 M1 A1 A2=x T1 M2 G2 A2 T2 A1=y"), "G1 a1 x T1 G2 a2 T2 y");
    assert_eq!(run("G1 M2 G2 A2 T2 M1 A1 T1"), "G1 G2 a2 T2 a1 T1");
    assert_eq!(run("G1 M1 A1=M T1"), "G1 m T1 G2 T2");
    assert_eq!(run("G1 M1 A1 T1 G1 M2 G2 A2 T2"), "G1 a1 T1 g1 G2 a2 T2");
    assert!(run("=A1 =x =A2").contains("T1?"));
    assert_eq!(run(""), "G1 T1 G2 T2");
}

proptest::proptest! {
    #[test]
    fn fuzz_each_of_the_staffs_cells_runs_once(notebook in "((([GMAT][12])?=)?[GMATx][12] ){0,14}") {
        let ran = run(&notebook);
        for name in ["G1", "T1", "G2", "T2"] {
            assert_eq!(ran.matches(name).count(), 1, "{ran}");
        }
    }
}
