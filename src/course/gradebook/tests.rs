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

/// A worksheet with rows of a status, a due date and a time of submission, for work that is due on
/// 15 December at 23:00 in Chicago. Each gives "submitted/own due/other reading", from the day on.
fn times_in(config: &str, rows: &[(&str, &str, &str)]) -> (Vec<String>, String) {
    let late = "[late]\ndue = 2026-12-15 23:00:00\nzone = 'America/Chicago'\nper_day = 10\n";
    let mut export = "Identifier,Status,Due date,Grade,Maximum Grade,Last modified (submission),Last modified (grade)\n".to_owned();
    let in_full =
        |time: &str| if time.is_empty() { String::new() } else { format!("2026-12-{time}") };
    for (number, (status, due, submitted)) in rows.iter().enumerate() {
        let (due, submitted) = (in_full(due), in_full(submitted));
        export += &format!("P {number},Submitted for grading{status},{due},,10,{submitted},-\n");
    }
    let Roster { people, warnings, .. } = roster(&format!("{late}{config}"), &export).unwrap();
    let zone = jiff::tz::TimeZone::get("America/Chicago").unwrap();
    let shown = |time: Option<jiff::Timestamp>| {
        time.map_or(String::new(), |it| {
            it.to_zoned_datetime(zone.clone()).strftime("%d %H:%M").to_string()
        })
    };
    let times = |it: &Person| [it.submitted, it.due, it.submitted_otherwise].map(shown).join("/");
    (people.iter().map(times).collect(), warnings.concat())
}

#[test]
fn a_worksheets_zone_is_found_from_moodles_count_of_lateness_or_its_due_date() {
    let extended = " - Extension granted until: 2026-12-19 14:00";
    let tokyo = [
        (" - 1 day 10 hours late", "", "18 00:00"),
        ("", "", "16 13:00"),
        (extended, "", "19 13:00"),
    ];
    let (times, warning) = times_in("", &tokyo);
    assert_eq!(times, ["17 09:00//", "15 22:00//", "18 22:00/18 23:00/"]);
    assert!(warning.contains("15 h ahead of America/Chicago"), "{warning}");
    assert_eq!(times_in("[gradebook]\nzone = 'Asia/Tokyo'", &tokyo), (times, String::new()));

    let india = [("", "16 10:30", "16 10:00"), ("", "16 10:30", ""), ("", "17 10:30", "17 10:00")];
    assert_eq!(times_in("", &india).0, ["15 22:30//", "//", "16 22:30/16 23:00/"]);
    assert_eq!(times_in("", &[(" - 2 hours early", "", "16 12:00")]).0, ["15 21:00//"]);
    // Its clock has gone forward by an hour between the two.
    let changed = [(" - 5 mins late", "", "16 14:05"), (" - 1 day 23 hours late", "", "18 14:30")];
    assert_eq!(times_in("", &changed).0, ["15 23:05//", "17 22:59//"]);
}

#[test]
fn a_zone_that_cannot_be_told_gives_a_second_reading() {
    let west = [(" - 1 hour late", "", "15 22:00")];
    assert_eq!(times_in("", &west).0, ["16 00:00//15 22:00"]);
    assert_eq!(times_in("[gradebook]\nzone = 'America/Chicago'", &west).0, ["15 22:00//"]);
    let none_late = [("", "", "16 13:00"), ("", "", "18 13:00")];
    assert_eq!(times_in("", &none_late).0, ["16 13:00//15 23:00", "18 13:00//"]);
}

#[test]
fn the_configs_due_time_holds_for_all_who_have_moodles_ordinary_one() {
    let dues = ["13 23:00", "13 23:00", "14 23:00", "20 23:00", "12 23:00"];
    let (times, warning) = times_in("", &dues.map(|due| ("", due, "")));
    assert_eq!(times, ["//", "//", "//", "/20 23:00/", "/12 23:00/"]);
    assert!(warning.contains("2026-12-13 23:00 in Moodle, and 2026-12-15 23:00 in"), "{warning}");
    let most_extended = ["15 23:00", "20 23:00", "20 23:00"].map(|due| ("", due, ""));
    assert_eq!(times_in("", &most_extended).0, ["//", "/20 23:00/", "/20 23:00/"]);
}
