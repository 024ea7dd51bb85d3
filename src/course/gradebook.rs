//! The instructor's export from an LMS: the roster, and the shape of the upload.

use std::collections::HashSet;
use std::path::Path;

use crate::basics::{Diagnostic, Points};
use crate::config::Assignment;
use crate::files::{Row, Table};
use crate::lms::{self, Export, Gradebook};
use crate::model::{Person, Upload};
use crate::settings::GradebookSettings;

pub struct Roster {
    pub people: Vec<Person>,
    pub upload: Upload,
    pub warnings: Vec<String>,
}

/// `column` names the score's column, where the config does not.
pub fn read(
    path: &Path,
    assignment: &Assignment,
    column: Option<&str>,
) -> Result<Roster, Diagnostic> {
    let settings = &assignment.gradebook;
    let system_of = |row: &Row| lms::ALL.iter().find(|lms| lms.is_heading(row, settings));
    let Some(table) = Table::read(path, |row| system_of(row).is_some())? else {
        let error =
            Diagnostic::new(format!("{} is not a gradebook that judge knows", path.display()));
        let known =
            Vec::from_iter(lms::ALL.iter().rev().filter_map(|lms| lms.gradebook_description()));
        return Err(error.help(known.join("; ")));
    };
    let system = system_of(&table.heading).expect("the heading was chosen by this");
    let Gradebook { people, mut upload, mut warnings } = system.read_gradebook(&Export {
        table: &table,
        settings,
        column: column.or(settings.column.as_deref()),
        title: &assignment.title,
        late: assignment.late.as_ref(),
    })?;

    let mut seen = HashSet::new();
    if let Some((row, person)) = people.iter().find(|(_, person)| !seen.insert(&person.id)) {
        return Err(table.error(row, format!("the id {} is in the gradebook twice", person.id)));
    }
    if people.is_empty() {
        return Err(Diagnostic::new(format!("{} has no students", path.display())));
    }
    upload.dialect.decimal_comma = has_decimal_mark(&table, ',') && !has_decimal_mark(&table, '.');
    let people = people.into_iter().map(|(_, person)| person).collect();
    warnings.extend(unused_headings(&table, settings));
    Ok(Roster { people, upload, warnings })
}

fn has_decimal_mark(table: &Table, mark: char) -> bool {
    let cells = table.rows.iter().flat_map(|row| &row.cells);
    let mut numbers = cells.filter(|cell| Points::from_cell(cell).is_some());
    numbers.any(|cell| cell.rfind(['.', ',']).is_some_and(|at| cell[at..].starts_with(mark)))
}

fn unused_headings(table: &Table, settings: &GradebookSettings) -> Vec<String> {
    let absent = settings.headings.values().filter(|own| table.heading.find(&[own]).is_none());
    absent
        .map(|own| {
            format!("[gradebook.headings] names `{own}`, which is no column of the gradebook")
        })
        .collect()
}

#[cfg(test)]
mod tests;
