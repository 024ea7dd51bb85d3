//! The grading worksheet: who is in the class, and what Moodle says of each one's work.

use jiff::Timestamp;

use super::clock::{self, RowTimes};
use super::status::Status;
use crate::basics::{Diagnostic, Points, text, times};
use crate::files::Row;
use crate::lms::export::{Export, Gradebook};
use crate::model::{LmsId, Person};

const LOGINS: &[&str] = &["Username", "ID number"];

/// Two headings that their place does not give away, as they are in other languages.
const GROUP_HEADINGS: &[&str] = &["Gruppe", "Groupe", "Grupo", "Gruppo", "Groep", "Grupp", "Grupa"];
const IN_EMAIL_HEADINGS: &[&str] = &["mail", "courriel", "correo"];

/// Moodle skips a grade that equals the old one, and takes 0 for the same as none. It stores this as 0.
const NEARLY_ZERO: &str = "0.000001";

pub fn read(export: &Export, lms: LmsId) -> Result<Gradebook, Diagnostic> {
    let columns = Columns::find(export)?;
    let (mut people, mut times) = (Vec::new(), Vec::new());
    let mut maximum = None;
    for row in export.table.rows.iter().filter(|row| !row.get(columns.id).is_empty()) {
        let own = Points::from_cell(row.get(columns.maximum));
        if own.is_none() || maximum.is_some() && own != maximum {
            let error = "this row needs a maximum grade, and the same as the others";
            return Err(export.table.error(row, error));
        }
        maximum = own;
        people.push((row.clone(), columns.person(export, row)?));
        times.push(columns.times(export, row)?);
    }
    let mut warnings = Vec::new();
    if let Some(rule) = export.late {
        let clock = clock::find(&times, rule, export.settings.zone.is_some());
        for ((_, person), times) in people.iter_mut().zip(&times) {
            clock.fill_in(person, times);
        }
        warnings.extend(clock.warning());
    }
    let upload = export.upload(lms, &columns.kept, columns.grade, maximum);
    Ok(Gradebook { people, upload, warnings })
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
    graded: usize,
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
            graded,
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

        let status = Status::read(cell(self.status));
        // In any language, a submission has a time. So has an attempt that is still empty.
        let has_a_time = !is_blank(cell(self.submitted)) && !status.is_absent;
        person.has_submitted = status.is_submitted || has_a_time;
        person.is_reopened = status.is_reopened;
        let has_only_a_comment = is_blank(row.get(self.grade)) && !is_blank(row.get(self.graded));
        person.zero_cell = has_only_a_comment.then(|| NEARLY_ZERO.to_owned());
        person.called_late = status.late_by.map(str::to_owned);
        if status.is_draft {
            person
                .remarks
                .push("Moodle has this work as a draft that was never submitted".to_owned());
        }
        if cell(self.can_be_changed) == "No" {
            person.remarks.push("the grade is locked in Moodle, which will skip it".to_owned());
        }
        Ok(person)
    }

    fn times(&self, export: &Export, row: &Row) -> Result<RowTimes, Diagnostic> {
        let cell = |column: Option<usize>| column.map_or("", |column| row.get(column));
        let status = Status::read(cell(self.status));
        Ok(RowTimes {
            submitted: time(export, row, cell(self.submitted))?,
            due: time(export, row, cell(self.due))?,
            extension: time(export, row, status.extension.unwrap_or_default())?,
            after_due: status.after_due,
            is_on_time: status.is_on_time,
        })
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
    let zone = export.settings.zone.as_ref().map_or(&rule.zone, |zone| zone.get_ref());
    match times::parse(cell, Some(zone)) {
        Err(why) if !rule.per_day.is_zero() || rule.slip_days.is_some() => Err(export.table.error(row, why).help(
            "download the worksheet in English and do not save it from a spreadsheet, or write the \
             time like 2020-10-19 23:00",
        )),
        time => Ok(time.ok()),
    }
}
