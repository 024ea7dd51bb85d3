//! Brightspace (D2L): an entry `<user>-<assignment> - <name> - <time>` for each submission, and the
//! export of the grades.

use std::collections::HashSet;
use std::sync::LazyLock;

use jiff::civil::DateTime;
use regex::{Captures, Regex};

use super::export::{Export, Gradebook, ScoreColumn};
use super::system::{Content, Download, Entry, Label, Lms};
use crate::basics::Diagnostic;
use crate::files::Row;
use crate::model::{HandInTime, Identity, Origin};
use crate::settings::GradebookSettings;

/// `Feb 14, 2031 905 PM`, or with the day first, or on a clock of 24 hours.
const TIME: &str = r"(?:(?<month>[A-Za-z]{3})[a-z]*\.?\ (?<day>[0-9]{1,2})
    |(?<day_first>[0-9]{1,2})\ (?<month_second>[A-Za-z]{3})[a-z]*\.?),?\ (?<year>[0-9]{4}),?
    \ (?<hour>[0-9]{1,2})[:_]?(?<minute>[0-9]{2})(?:\s?(?<half>[AaPp])\.?[Mm]\.?)?";

/// The usual form of a name, and one that a site has set.
static FORMS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    [
        format!(r"^(?<user>[0-9]+)-[0-9]+\ -\ (?<who>.+?)\ ?-\ {TIME}(?:\ -\ (?<file>.+))?$"),
        format!(r"^(?<key>[A-Za-z]*[0-9]+)_(?<who>.+?)_{TIME}(?:_(?<file>.+))?$"),
    ]
    .map(|form| Regex::new(&format!("(?xs){form}")).expect("it is a pattern"))
});

const END_OF_LINE: &str = "End-of-Line Indicator";

pub struct Brightspace;

impl Lms for Brightspace {
    fn name(&self) -> &'static str {
        "Brightspace"
    }

    fn recognises(&self, entries: &[Entry], _known_ids: &HashSet<String>) -> bool {
        entries.iter().any(|entry| label(entry).is_some())
    }

    fn labels(&self, download: &Download) -> Result<Vec<(usize, Label)>, Diagnostic> {
        Ok(download.label_each(label))
    }

    fn is_own_file(&self, name: &str) -> bool {
        name == "index.html"
    }

    fn keeps_attempts(&self) -> bool {
        true
    }

    fn gradebook_description(&self) -> Option<&'static str> {
        Some("a Brightspace one has OrgDefinedId or Username, and a column of Points Grade")
    }

    fn is_heading(&self, row: &Row, _settings: &GradebookSettings) -> bool {
        let has_item = row.cells.iter().any(|cell| grade_item(cell).is_some());
        row.find(&["OrgDefinedId", "Username"]).is_some()
            && (has_item || row.find(&[END_OF_LINE]).is_some())
    }

    fn read_gradebook(&self, export: &Export) -> Result<Gradebook, Diagnostic> {
        let advice = "export the assignment's grade item, with Points grade ticked";
        let score = export.score_column(grade_item, advice)?;
        let possible = max_points(export.table.heading.get(score));
        let possible = possible.map(|written| export.points_in_heading(written)).transpose()?;
        let ids = ["Username", "OrgDefinedId"].map(|name| export.find(name));
        let ids = Vec::from_iter(ids.into_iter().flatten());
        let logins = Vec::from_iter(ids.iter().copied().chain(export.find("Email")));
        let mut kept = ids.clone();
        kept.sort_unstable();
        kept.push(score);

        let mut people = Vec::new();
        for row in &export.table.rows {
            let own: Vec<String> =
                ids.iter().map(|&column| export.id(row, column)).collect::<Result<_, _>>()?;
            let Some(id) = own.iter().find(|id| !id.is_empty()) else { continue };
            let mut person =
                export.person(row, id, export.name_in_two_columns(row), &logins, &kept);
            person.cells.push("#".to_owned());
            people.push((row.clone(), person));
        }
        let mut upload = export.upload(self.id(), &kept, score, possible);
        upload.headings.push(END_OF_LINE.to_owned());
        Ok(Gradebook { people, upload, warnings: Vec::new() })
    }

    fn is_unassigned(&self, cell: &str) -> bool {
        cell.starts_with("Exempt")
    }

    fn upload_caution(&self) -> Option<&'static str> {
        Some(
            "Brightspace publishes imported scores at once, and cuts one above the maximum unless \
             the grade item can exceed it",
        )
    }
}

fn label(entry: &Entry) -> Option<Label> {
    let parts = FORMS.iter().find_map(|form| form.captures(entry.name))?;
    let content = match parts.name("file") {
        Some(file) if entry.is_file => Content::File(file.as_str().to_owned()),
        // A student's archive that has been unpacked where it lay.
        _ if !entry.is_file => Content::Folder,
        _ => return None,
    };
    // A site may put the student's number before the name, or after it.
    let is_key =
        |piece: &&str| piece.contains(|c: char| c.is_ascii_digit()) && !piece.contains(' ');
    let (mut keys, mut name): (Vec<&str>, Vec<&str>) = parts["who"].split(" - ").partition(is_key);
    if name.is_empty() {
        std::mem::swap(&mut keys, &mut name);
    }
    keys.extend(parts.name("key").map(|key| key.as_str()));
    let name = name.join(" - ");
    let origin = Origin {
        lms: Some(Brightspace.id()),
        submitters: Vec::from_iter((!keys.is_empty()).then(|| Identity::new(&name, keys))),
        name: Some(name),
        submitted: Some(HandInTime::Clock { time: time(&parts)?, abbreviation: None }),
        ..Origin::default()
    };
    let id = parts.name("user").or(parts.name("key"))?.as_str().to_owned();
    Some(Label { id, origin, content })
}

fn time(parts: &Captures) -> Option<DateTime> {
    let either = |one, other| Some(parts.name(one).or(parts.name(other))?.as_str());
    let (month, day) = (either("month", "month_second")?, either("day", "day_first")?);
    let time = format!("{} {month} {day} {}:{}", &parts["year"], &parts["hour"], &parts["minute"]);
    match parts.name("half") {
        Some(half) => DateTime::strptime("%Y %b %d %I:%M%p", format!("{time}{}M", half.as_str())),
        None => DateTime::strptime("%Y %b %d %H:%M", time),
    }
    .ok()
}

/// A column that is headed `<title> Points Grade <Numeric MaxPoints:<points> …>`.
fn grade_item(heading: &str) -> Option<ScoreColumn<'_>> {
    let (title, _) = heading.rsplit_once(" Points Grade")?;
    Some(ScoreColumn { title, number: None })
}

fn max_points(heading: &str) -> Option<&str> {
    heading.split_once("MaxPoints:")?.1.split([' ', '>']).next()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_brightspace_form_is_read() {
        let forms = [
            ("30417-88 - Ada Quill - Feb 14, 2031 905 PM - a - b.py", "30417", "21:05", None),
            ("30417-88 - Ada Quill- Feb 14, 2031 1205 AM - a - b.py", "30417", "00:05", None),
            ("30417-88 - Ada Quill - 14 February, 2031 2105 - a - b.py", "30417", "21:05", None),
            (
                "3-8 - N07 - Ada Quill- Feb 14, 2031 1205\u{202f}PM - a - b.py",
                "3",
                "12:05",
                Some("N07"),
            ),
            ("A007_Ada Quill_Feb 14, 2031 1149 AM_a - b.py", "A007", "11:49", Some("A007")),
        ];
        for (name, id, clock, key) in forms {
            let Label { id: found, origin, content } =
                label(&Entry { name, is_file: true, may_be_work: true }).unwrap();
            let time = format!("2031-02-14 {clock}").parse().unwrap();
            assert_eq!((&*found, content), (id, Content::File("a - b.py".to_owned())), "{name}");
            assert_eq!(origin.name.as_deref(), Some("Ada Quill"));
            assert_eq!(origin.submitted, Some(HandInTime::Clock { time, abbreviation: None }));
            assert_eq!(origin.submitters.first().map(Identity::id), key);
        }
    }
}
