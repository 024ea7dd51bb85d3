use super::*;
use crate::config;

fn roster(config: &str, export: &str) -> Result<Roster, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("export.csv");
    std::fs::write(&path, export).unwrap();
    std::fs::write(
        folder.path().join("judge.toml"),
        format!("title = 'Lab 3'\n{config}\n[problems.p]"),
    )
    .unwrap();
    read(&path, &config::load(folder.path()).unwrap(), None).map_err(|error| error.render())
}

const CANVAS: &str = "Student,ID,SIS Login ID,Section,Quiz (7),Lab 3 (8)\n";
const MOODLE: &str =
    "Identifier,Full name,Status,Grade,Maximum Grade,Online text,Last modified (grade)\n";

#[test]
fn a_canvas_export_gives_its_students_and_the_column_with_our_title() {
    let rows = "Points Possible,,,,5,\"20,5\"\n\"Quill, Ada\",04,AQ@x.test,A,,\n\"Student, Test\",9,t,A,,\n";
    let Roster { people, upload, .. } = roster("", &format!("{CANVAS}{rows}")).unwrap();
    let [ada] = &people[..] else { panic!("{people:?}") };
    assert_eq!(ada.id, "04");
    assert_eq!(ada.keys, ["aq", "aq@x.test"]);
    assert_eq!(upload.headings[upload.column], "Lab 3 (8)");
    assert_eq!(upload.possible, Points::decimal(20.5));
    assert!(upload.dialect.decimal_comma);
}

#[test]
fn what_would_misplace_a_grade_is_refused() {
    let refusals = [
        (format!("{CANVAS}A,1,a,A,,\nB,1,b,A,,"), "in the gradebook twice"),
        (format!("{CANVAS}A,1.2E+7,a,A,,"), "is not an id"),
        (format!("{CANVAS}Quill, Ada,1,a,A,1,2"), "more cells than the heading"),
        (CANVAS.to_owned(), "has no students"),
        (format!("{MOODLE}P 1,A,,,10,,-\nP 2,B,,,20,,-"), "the same as the others"),
        ("name,grade\nA,1".to_owned(), "not a gradebook"),
    ];
    for (export, why) in refusals {
        let error = roster("", &export).err().unwrap();
        assert!(error.contains(why), "{error}");
    }
}

#[test]
fn quotes_within_a_cell_shift_no_column() {
    let row =
        "Participant 12,Ada,Submitted,,100.00,\"It prints 1, \"\"two\"\", then stops\",then\n";
    let people = roster("", &format!("{MOODLE}{row}")).unwrap().people;
    assert_eq!(people[0].cells, ["Participant 12", "Ada", "", "then"]);
}

#[test]
fn a_worksheet_in_another_language_needs_only_two_headings() {
    let worksheets = [
        (
            "Identifier = 'ID', Grade = 'Bewertung'",
            "ID,Vollständiger Name,E-Mail-Adresse,Status,Gruppe,Bewertung,Bestwertung,Änderbar,Zuletzt \
             geändert (Abgabe),Zuletzt geändert (Bewertung)",
        ),
        (
            "Identifier = 'Identifiant', Grade = 'Note'",
            "Identifiant,Nom complet,Adresse de courriel,Statut,Groupe,Note,Note maximale,Modifiable,\
             Dernière modification (travail remis),Dernière modification (note)",
        ),
    ];
    for (headings, heading) in worksheets {
        let export = format!("{heading}\nTeil/in24,Ada Quill,a@x.test,?,Fig,,\"50,00\",?,hier,now");
        let Roster { people, upload, warnings } =
            roster(&format!("[gradebook]\nheadings = {{ {headings} }}"), &export).unwrap();
        assert_eq!(people[0].cells, ["Teil/in24", "Ada Quill", "", "now"]);
        assert_eq!(people[0].group.as_deref(), Some("Fig"));
        assert!(people[0].id == "24" && people[0].has_submitted && people[0].keys[0] == "a");
        assert_eq!(upload.possible, Some(Points::whole(50)));
        assert_eq!(warnings, [""; 0]);
    }
}
