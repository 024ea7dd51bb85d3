//! The instructor's export, a Canvas gradebook or a Moodle worksheet: the roster, and the shape of
//! the upload.

use std::collections::HashSet;
use std::path::Path;

use super::table::{Row, Table};
use crate::config::{Assignment, times};
use crate::diagnostic::Diagnostic;
use crate::model::{Lms, Person, Upload};
use crate::text;
use crate::units::Points;

const LOGINS: &[&str] =
    &["SIS Login ID", "SIS User ID", "Integration ID", "Username", "ID number", "Email address"];

struct Export<'a> {
    table: Table,
    assignment: &'a Assignment,
}

/// `column` names the score's column, where the config does not.
pub fn read(
    path: &Path,
    assignment: &Assignment,
    column: Option<&str>,
) -> Result<(Vec<Person>, Upload), Diagnostic> {
    let identifier = assignment.gradebook.heading("Identifier");
    let is_canvas =
        |row: &Row| row.find(&["ID"]).is_some() && row.find(&["Student", "LastName"]).is_some();
    let Some(table) = Table::read(path, |row| {
        is_canvas(row) || row.cells.len() > 1 && row.find(&[identifier]).is_some()
    })?
    else {
        let error = Diagnostic::new(format!(
            "{} is not a Canvas gradebook or a Moodle worksheet",
            path.display()
        ));
        return Err(error.help(
            "it needs the columns Student and ID, or Identifier; for Moodle in another language, \
             set [gradebook.headings]",
        ));
    };
    let column = column.or(assignment.gradebook.column.as_deref());
    let export = Export { table, assignment };
    let (rows, mut upload) = if is_canvas(&export.table.heading) {
        export.canvas(column)?
    } else {
        export.moodle(column)?
    };

    let mut seen = HashSet::new();
    if let Some((row, person)) = rows.iter().find(|(_, person)| !seen.insert(&person.id)) {
        return Err(export
            .table
            .error(row, format!("the id {} is in the gradebook twice", person.id)));
    }
    if rows.is_empty() {
        return Err(Diagnostic::new(format!("{} has no students", path.display())));
    }
    let numbers = || {
        export
            .table
            .rows
            .iter()
            .flat_map(|row| &row.cells)
            .filter(|cell| Points::from_cell(cell).is_some())
    };
    let has_mark = |mark| {
        numbers().any(|cell| cell.rfind(['.', ',']).is_some_and(|at| cell[at..].starts_with(mark)))
    };
    upload.dialect.decimal_comma = has_mark(',') && !has_mark('.');
    upload.zero_for_missing = assignment.gradebook.zero_for_missing;
    Ok((rows.into_iter().map(|pair| pair.1).collect(), upload))
}

type Read<'a> = Result<(Vec<(&'a Row, Person)>, Upload), Diagnostic>;

impl Export<'_> {
    fn find(&self, name: &str) -> Option<usize> {
        self.table.heading.find(&[self.assignment.gradebook.heading(name)])
    }

    fn require(&self, name: &str) -> Result<usize, Diagnostic> {
        self.find(name).ok_or_else(|| {
            self.table.error(&self.table.heading, format!("there is no column `{name}`"))
        })
    }

    fn cell<'r>(&self, row: &'r Row, name: &str) -> &'r str {
        self.find(name).map_or("", |column| row.get(column))
    }

    fn person(&self, row: &Row, id: &str, name: String, kept: &[usize]) -> Person {
        let logins = LOGINS
            .iter()
            .map(|name| self.cell(row, name).to_lowercase())
            .filter(|key| !key.is_empty());
        let with_local_part =
            |key: String| [key.split('@').next().unwrap_or_default().to_owned(), key];
        let mut keys: Vec<String> = logins.flat_map(with_local_part).collect();
        keys.dedup();
        let cells = kept.iter().map(|&column| row.cells[column].clone()).collect();
        Person { id: id.to_owned(), name, keys, cells, ..Person::default() }
    }

    fn upload(&self, lms: Lms, kept: &[usize], score: usize, possible: Option<Points>) -> Upload {
        Upload {
            lms,
            dialect: self.table.dialect.clone(),
            headings: kept
                .iter()
                .map(|&column| self.table.heading.get(column).to_owned())
                .collect(),
            column: kept.iter().position(|&column| column == score).expect("the score is kept"),
            possible: possible.filter(|points| !points.is_zero()),
            zero_for_missing: false,
        }
    }

    fn canvas(&self, wanted: Option<&str>) -> Read<'_> {
        let (id, score) = (self.require("ID")?, self.canvas_column(wanted)?);
        let first = self.find("Student").map_or_else(|| self.require("LastName"), Ok)?;
        // The import takes these by position, in this order.
        let between = ["SIS User ID", "SIS Login ID", "Integration ID", "Root Account"]
            .map(|name| self.find(name));
        let kept: Vec<usize> = [first, id]
            .into_iter()
            .chain(between.into_iter().flatten())
            .chain([self.require("Section")?, score])
            .collect();
        let is_points = |row: &&Row| {
            text::squash(row.get(first)) == "pointspossible"
                || row.get(id).is_empty() && Points::from_cell(row.get(score)).is_some()
        };
        let points =
            self.table.rows.iter().find(is_points).filter(|row| !row.get(score).is_empty());
        let possible = points.map(|row| {
            Points::from_cell(row.get(score)).filter(|points| !points.is_zero()).ok_or_else(|| {
                self.table.error(row, "the column's points possible have to be a number above 0")
            })
        });
        let mut upload = self.upload(Lms::Canvas, &kept, score, possible.transpose()?);
        upload.headings[0] = "Student".to_owned();

        let mut people = Vec::new();
        for row in self.table.rows.iter().filter(|row| !is_points(row)) {
            let name = match self.find("FirstName").filter(|_| self.find("Student").is_none()) {
                Some(given) => format!("{}, {}", row.get(first), row.get(given)),
                None => row.get(first).to_owned(),
            };
            // Spreadsheets may write an id as 4021.0.
            let own_id = row
                .get(id)
                .strip_suffix(".0")
                .or(row.get(id).strip_suffix(",0"))
                .unwrap_or(row.get(id));
            if own_id.is_empty() || name == "Student, Test" {
                continue;
            }
            if !own_id.chars().all(char::is_alphanumeric) {
                return Err(self
                    .table
                    .error(row, format!("`{own_id}` is not an id"))
                    .help("a spreadsheet may have changed it; export the gradebook again"));
            }
            let shown = name
                .strip_prefix("=\"")
                .and_then(|name| name.strip_suffix('"'))
                .unwrap_or(&name)
                .to_owned();
            let mut person = self.person(row, own_id, shown, &kept);
            (person.cells[0], person.cells[1]) = (name, own_id.to_owned());
            people.push((row, person));
        }
        Ok((people, upload))
    }

    /// The column that is named, or the only assignment, or the one titled like ours.
    fn canvas_column(&self, wanted: Option<&str>) -> Result<usize, Diagnostic> {
        let heading = &self.table.heading;
        let parts = |column: usize| {
            let (title, id) = heading.get(column).strip_suffix(')')?.rsplit_once('(')?;
            id.bytes().all(|byte| byte.is_ascii_digit()).then_some((column, title, id))
        };
        let candidates: Vec<_> = (0..heading.cells.len()).filter_map(parts).collect();
        let same = |a: &str, b: &str| {
            text::squash(a).trim_end_matches('s') == text::squash(b).trim_end_matches('s')
        };
        let is_meant = |&&(column, title, id): &&(usize, &str, &str)| match wanted {
            Some(wanted) => [heading.get(column), title, id]
                .iter()
                .any(|name| text::squash(name) == text::squash(wanted)),
            None => candidates.len() == 1 || same(title, &self.assignment.title),
        };
        if let [(column, ..)] = candidates.iter().filter(is_meant).collect::<Vec<_>>()[..] {
            return Ok(*column);
        }
        let choices: String =
            candidates.iter().map(|(column, ..)| format!("\n  {}", heading.get(*column))).collect();
        let message = match wanted {
            _ if candidates.is_empty() => {
                return Err(self
                    .table
                    .error(heading, "there is no assignment column")
                    .help("publish the assignment in Canvas, then export again"));
            }
            Some(wanted) => format!("no single column of the gradebook is `{wanted}`"),
            None => "it is unclear which column of the gradebook the scores are for".to_owned(),
        };
        Err(Diagnostic::new(message)
            .help(format!("pass --column with the title or the number of one of these:{choices}")))
    }

    fn moodle(&self, wanted: Option<&str>) -> Read<'_> {
        let (id, score) = (self.require("Identifier")?, self.require(wanted.unwrap_or("Grade"))?);
        let mut kept = vec![id, score, self.require("Last modified (grade)")?];
        kept.extend(self.find("Full name"));
        kept.sort_unstable();
        let maximum = self.require("Maximum Grade").map_err(|error| {
            error.help("the assignment has to be graded in points, not on a scale")
        })?;
        let (mut people, mut possible) = (Vec::new(), None);
        for row in self.table.rows.iter().filter(|row| !row.get(id).is_empty()) {
            let number =
                &row.get(id)[row.get(id).trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
            let most = Points::from_cell(row.get(maximum))
                .filter(|most| possible.as_ref().is_none_or(|earlier| earlier == most));
            if number.is_empty() || most.is_none() {
                return Err(self.table.error(
                    row,
                    "this row needs a participant's number, and the same maximum grade as the \
                     others",
                ));
            }
            possible = most;
            let mut person =
                self.person(row, number, self.cell(row, "Full name").to_owned(), &kept);
            person.group =
                Some(self.cell(row, "Group").to_owned()).filter(|group| !group.is_empty());
            let status = self.cell(row, "Status");
            person.has_submitted = status.starts_with("Submitted");
            let extension = status
                .split_once("Extension granted until:")
                .map(|(_, rest)| rest.split(" - ").next().unwrap_or(rest));
            person.submitted = self.time(row, self.cell(row, "Last modified (submission)"))?;
            person.due = self.time(row, extension.unwrap_or(self.cell(row, "Due date")))?;
            let remarks = [
                (
                    status.starts_with("Draft"),
                    "Moodle has this work as a draft that was never submitted",
                ),
                (
                    self.cell(row, "Grade can be changed") == "No",
                    "the grade is locked in Moodle, which will skip it",
                ),
            ];
            person.remarks = remarks
                .iter()
                .filter(|remark| remark.0)
                .map(|remark| remark.1.to_owned())
                .collect();
            people.push((row, person));
        }
        Ok((people, self.upload(Lms::Moodle, &kept, score, possible)))
    }

    /// A time in the worksheet. One that cannot be read is an error only if it could cost points.
    fn time(&self, row: &Row, cell: &str) -> Result<Option<jiff::Timestamp>, Diagnostic> {
        let Some(rule) = self.assignment.late.as_ref().filter(|_| !matches!(cell.trim(), "" | "-"))
        else {
            return Ok(None);
        };
        match times::parse(cell, Some(&rule.zone)) {
            Err(why) if !rule.per_day.is_zero() => Err(self.table.error(row, why).help(
                "download the worksheet in English and do not save it from a spreadsheet, or \
                 write the time like 2020-10-19 23:00",
            )),
            time => Ok(time.ok()),
        }
    }
}
