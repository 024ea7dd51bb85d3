//! Moodle: a folder `<name>_<number>_assignsubmission_<plugin>` for each student or group, and the
//! assignment's grading worksheet.

use std::collections::HashSet;

use jiff::Timestamp;
use unicode_normalization::UnicodeNormalization;

use super::export::{Export, Gradebook};
use super::system::{Address, Content, Download, Entry, GROUP_PREFIX, Label, Lms, is_number};
use crate::basics::{Diagnostic, Points, text, times};
use crate::files::Row;
use crate::model::{ClassRecord, Origin, Person, ScoredStudent};
use crate::settings::GradebookSettings;

const LOGINS: &[&str] = &["Username", "ID number"];

/// Two headings that their place does not give away, as they are in other languages.
const GROUP_HEADINGS: &[&str] = &["Gruppe", "Groupe", "Grupo", "Gruppo", "Groep", "Grupp", "Grupa"];
const IN_EMAIL_HEADINGS: &[&str] = &["mail", "courriel", "correo"];

pub struct Moodle;

impl Lms for Moodle {
    fn name(&self) -> &'static str {
        "Moodle"
    }

    fn recognises(&self, entries: &[Entry], _known_ids: &HashSet<String>) -> bool {
        entries.iter().any(|entry| read_name(entry.name).is_some())
    }

    fn labels(&self, download: &Download) -> Result<Vec<(usize, Label)>, Diagnostic> {
        Ok(download.label_each(|entry| read_name(entry.name)))
    }

    fn gradebook_description(&self) -> Option<&'static str> {
        Some("a Moodle worksheet has Identifier, or what [gradebook.headings] gives for that")
    }

    fn is_heading(&self, row: &Row, settings: &GradebookSettings) -> bool {
        let identifier = settings.headings.get("Identifier").map_or("Identifier", String::as_str);
        // A translation may be `ID`, which a gradebook with a column of sections has too.
        row.cells.len() > 1 && row.find(&[identifier]).is_some() && row.find(&["Section"]).is_none()
    }

    fn read_gradebook(&self, export: &Export) -> Result<Gradebook, Diagnostic> {
        let columns = Columns::find(export)?;
        let mut people = Vec::new();
        let mut maximum = None;
        for row in export.table.rows.iter().filter(|row| !row.get(columns.id).is_empty()) {
            let own = Points::from_cell(row.get(columns.maximum));
            if own.is_none() || maximum.is_some() && own != maximum {
                let error = "this row needs a maximum grade, and the same as the others";
                return Err(export.table.error(row, error));
            }
            maximum = own;
            people.push((row.clone(), columns.person(export, row)?));
        }
        Ok(Gradebook {
            people,
            upload: export.upload(self.id(), &columns.kept, columns.grade, maximum),
        })
    }

    fn shares_ids_with_gradebook(&self) -> bool {
        true
    }

    /// The number may be a group's, which can equal some participant's. Under blind marking
    /// a folder is named as the worksheet's identifier is.
    fn may_be_from(&self, origin: &Origin, person: &Person) -> bool {
        let folder = text::squash(origin.name.as_deref().unwrap_or_default());
        let is_blind =
            person.cells.iter().any(|cell| text::squash(cell) == format!("{folder}{}", person.id));
        // A site may show middle names in one place and not in the other.
        let words = Vec::from_iter(person.name.split_whitespace().map(text::squash));
        is_blind || words.first().into_iter().chain(words.last()).all(|word| folder.contains(word))
    }

    fn is_from_group_of(&self, origin: &Origin, person: &Person) -> bool {
        let names = person.group.as_ref().zip(origin.name.as_ref());
        names.is_some_and(|(group, folder)| as_in_a_download(group) == as_in_a_download(folder))
    }

    fn takes_grades_above_maximum(&self) -> bool {
        false
    }

    fn takes_feedback(&self) -> bool {
        true
    }

    /// Moodle reads only the number, and reads it as it does in its download: as a group's if that
    /// has groups, and otherwise as a participant's.
    fn feedback_address(&self, student: &ScoredStudent, class: &ClassRecord) -> Option<Address> {
        let is_ours = |origin: &Origin| origin.lms == Some(self.id());
        if let Some(group) = student.group_upload.as_ref().filter(|group| is_ours(&group.origin)) {
            let number = group.id.strip_prefix(GROUP_PREFIX).filter(|number| is_number(number))?;
            let name = group.origin.name.clone()?;
            return Some(Address { entry: feedback_entry(&name, number), group: Some(name) });
        }
        let has_worksheet = class.course.upload.as_ref().is_some_and(|one| one.lms == self.id());
        let number = match student.person {
            _ if !has_worksheet => Some(&student.id).filter(|id| is_number(id)),
            Some(person) if !would_mean_a_group(&person.id, class) => Some(&person.id),
            _ => None,
        };
        let name = student.name.as_deref().unwrap_or("Participant");
        Some(Address { entry: feedback_entry(name, number?), group: None })
    }
}

/// `<name>_<participant>_assignsubmission_<plugin>[_<file>]`. The default group has no number.
fn read_name(entry: &str) -> Option<Label> {
    let (owner, rest) = entry.split_once("_assignsubmission_")?;
    let (name, id) =
        owner.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((owner, owner));
    let (plugin, file) = rest.split_once('_').unwrap_or((rest, ""));
    let content = match (plugin, file) {
        ("file", "") => Content::Folder,
        ("file", file) => Content::File(file.to_owned()),
        (_, "") => Content::Typed(plugin.to_owned()),
        (_, file) => Content::Typed(file.to_owned()),
    };
    let name = Some(name.to_owned());
    Some(Label {
        id: id.to_owned(),
        origin: Origin { lms: Some(Moodle.id()), name, ..Origin::default() },
        content,
    })
}

/// A name as Moodle cleans it for a folder.
fn as_in_a_download(name: &str) -> String {
    let kept: String = name.nfc().filter(|c| !"&'\"`:/\\<>|".contains(*c)).collect();
    Vec::from_iter(kept.replace('_', " ").split_whitespace()).join(" ")
}

fn would_mean_a_group(number: &str, class: &ClassRecord) -> bool {
    let has_only_groups =
        class.students.iter().all(|id| id.starts_with(GROUP_PREFIX) || !is_number(id));
    has_only_groups && class.course.roster.iter().any(|person| person.group.is_some())
        || class.students.binary_search(&format!("{GROUP_PREFIX}{number}")).is_ok()
}

fn feedback_entry(name: &str, number: &str) -> String {
    let name: String = name.chars().map(|c| if c.is_alphanumeric() { c } else { ' ' }).collect();
    format!("{}_{number}_assignsubmission_file/feedback.txt", name.trim())
}

/// Where things are in a worksheet.
struct Columns {
    id: usize,
    name: Option<usize>,
    logins: Vec<usize>,
    status: Option<usize>,
    group: Option<usize>,
    grade: usize,
    maximum: usize,
    can_be_changed: Option<usize>,
    submitted: Option<usize>,
    due: Option<usize>,
    /// Those of the upload, in its order.
    kept: Vec<usize>,
}

impl Columns {
    /// In another language, a heading that the config does not give is found by its place, which
    /// is the same in all of them.
    fn find(export: &Export) -> Result<Columns, Diagnostic> {
        let heading = &export.table.heading;
        let id = export.require("Identifier")?;
        let grade = export.require(export.column.unwrap_or("Grade"))?;
        let is_translated = export.settings.headings.contains_key("Grade");
        let find = |english: &str, by_place: Option<usize>| {
            export.find(english).or(by_place.filter(|_| is_translated))
        };

        let last_modified = last_modified_columns(heading, grade);
        let graded = find("Last modified (grade)", last_modified.map(|columns| columns.grade));
        let graded = graded.ok_or_else(|| {
            let advice = "in another language, give its heading under [gradebook.headings]";
            export.no_column("Last modified (grade)").help(advice)
        })?;
        let maximum = find("Maximum Grade", Some(grade + 1)).ok_or_else(|| {
            let advice = "the assignment has to be graded in points, not on a scale";
            export.no_column("Maximum Grade").help(advice)
        })?;
        let email = find("Email address", (0..grade).find(|&at| is_email_heading(heading.get(at))));
        // Blind marking leaves out both the name and the email address.
        let name = find("Full name", email.map(|_| id + 1));
        let mut kept = vec![id, grade, graded];
        kept.extend(name);
        kept.sort_unstable();
        Ok(Columns {
            id,
            name,
            logins: LOGINS.iter().filter_map(|name| export.find(name)).chain(email).collect(),
            status: export.find("Status"),
            group: find("Group", heading.find(GROUP_HEADINGS)),
            grade,
            maximum,
            can_be_changed: export.find("Grade can be changed"),
            submitted: find(
                "Last modified (submission)",
                last_modified.map(|columns| columns.submission),
            ),
            due: export.find("Due date"),
            kept,
        })
    }

    fn person(&self, export: &Export, row: &Row) -> Result<Person, Diagnostic> {
        let cell = |column: Option<usize>| column.map_or("", |column| row.get(column));
        let identifier = row.get(self.id);
        let number = &identifier[identifier.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
        if number.is_empty() {
            return Err(export.table.error(row, "this row needs a participant's number"));
        }
        let mut person =
            export.person(row, number, cell(self.name).to_owned(), &self.logins, &self.kept);
        person.group = Some(cell(self.group).to_owned()).filter(|group| !group.is_empty());

        let status = cell(self.status);
        // In any language, a submission has a time.
        let has_a_time =
            !is_blank(cell(self.submitted)) && export.settings.headings.contains_key("Grade");
        person.has_submitted = status.starts_with("Submitted") || has_a_time;
        person.submitted = time(export, row, cell(self.submitted))?;
        let extension = status
            .split_once("Extension granted until:")
            .and_then(|(_, rest)| rest.split(" - ").next());
        person.due = time(export, row, extension.unwrap_or(cell(self.due)))?;
        if status.starts_with("Draft") {
            person
                .remarks
                .push("Moodle has this work as a draft that was never submitted".to_owned());
        }
        if cell(self.can_be_changed) == "No" {
            person.remarks.push("the grade is locked in Moodle, which will skip it".to_owned());
        }
        Ok(person)
    }
}

fn is_email_heading(heading: &str) -> bool {
    IN_EMAIL_HEADINGS.iter().any(|word| text::squash(heading).contains(word))
}

#[derive(Clone, Copy)]
struct LastModified {
    submission: usize,
    grade: usize,
}

/// The two headings after the grade's that differ only in their brackets.
fn last_modified_columns(heading: &Row, grade: usize) -> Option<LastModified> {
    let start = |at: usize| heading.get(at).split_once(['(', '（']).map(|(start, _)| start);
    let after = |at: usize| at + 1..heading.cells.len();
    after(grade).filter(|&at| start(at).is_some()).find_map(|submission| {
        let grade = after(submission).find(|&at| start(at) == start(submission))?;
        Some(LastModified { submission, grade })
    })
}

fn is_blank(cell: &str) -> bool {
    matches!(cell.trim(), "" | "-")
}

/// A time in the worksheet. One that cannot be read is an error only if it could cost points.
fn time(export: &Export, row: &Row, cell: &str) -> Result<Option<Timestamp>, Diagnostic> {
    let Some(rule) = export.late.filter(|_| !is_blank(cell)) else { return Ok(None) };
    match times::parse(cell, Some(&rule.zone)) {
        Err(why) if !rule.per_day.is_zero() => Err(export.table.error(row, why).help(
            "download the worksheet in English and do not save it from a spreadsheet, or write the \
             time like 2020-10-19 23:00",
        )),
        time => Ok(time.ok()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(name: &str) -> Content {
        Content::File(name.to_owned())
    }

    #[test]
    fn every_moodle_form_is_read() {
        let forms = [
            ("Ada Quill_5531_assignsubmission_file_my_main.py", "5531", file("my_main.py")),
            ("Ada Quill_5531_assignsubmission_file_", "5531", Content::Folder),
            ("aq_12_Ada Quill_5531_assignsubmission_file", "5531", Content::Folder),
            (
                "Ada Quill_5531_assignsubmission_onlinetext",
                "5531",
                Content::Typed("onlinetext".into()),
            ),
            ("Default group_assignsubmission_file", "Default group", Content::Folder),
        ];
        for (entry, id, content) in forms {
            let label = read_name(entry).unwrap();
            assert_eq!((&*label.id, label.content), (id, content), "{entry}");
        }
    }

    #[test]
    fn names_are_compared_as_moodle_cleans_them() {
        let folder = |name: &str| Origin { name: Some(name.to_owned()), ..Origin::default() };
        let member = |group: &str| Person {
            name: "Sam O'Lee".to_owned(),
            group: Some(group.to_owned()),
            ..Person::default()
        };
        for (group, name) in [("Byte's", "Bytes"), ("Team_1", "Team 1"), ("R & D: 2/3", "R  D 23")]
        {
            assert!(Moodle.is_from_group_of(&folder(name), &member(group)), "{group}");
        }
        assert!(!Moodle.is_from_group_of(&folder("Team 11"), &member("Team 1 1")));
        assert!(Moodle.may_be_from(&folder("Fig-Sam OLee"), &member("Fig")));
        assert!(!Moodle.may_be_from(&folder("Bytes"), &member("Fig")));
        assert!(!Moodle.may_be_from(&folder("Team Sam"), &member("Fig")));
    }
}
