//! Points that a person gave, from a CSV file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::student_lookup::StudentLookup;
use crate::basics::{Diagnostic, Points, text};
use crate::config::Assignment;
use crate::files::{Row, Table};
use crate::model::{Marks, Part};
use crate::parts::Check;

const STUDENT: &[&str] = &["id", "student", "login", "name"];
const POINTS: &[&str] = &["points", "score", "mark"];

/// None unless a person marks the check.
pub fn file_of(assignment: &Assignment, check: &Check) -> Option<PathBuf> {
    let path = assignment.root.join(check.marks_file()?.replace('\\', "/"));
    Some(path.strip_prefix(".").unwrap_or(&path).to_owned())
}

pub fn read_all(
    assignment: &Assignment,
    students: &StudentLookup,
) -> Result<Vec<Marks>, Diagnostic> {
    let mut all = Vec::new();
    for problem in assignment.selected() {
        for check in &problem.checks {
            let Some(path) = &file_of(assignment, check) else { continue };
            // A file that is not there yet has nobody marked.
            let given =
                if path.exists() { read(path, &check.part, students)? } else { BTreeMap::new() };
            all.push(Marks {
                problem: problem.name.clone(),
                check: check.part.name.clone(),
                given,
                items: check.items.clone(),
                first_read: BTreeMap::new(),
            });
        }
    }
    Ok(all)
}

fn read(
    path: &Path,
    part: &Part,
    students: &StudentLookup,
) -> Result<BTreeMap<String, (Points, String)>, Diagnostic> {
    let columns = |row: &Row| row.find(STUDENT).zip(row.find(&[&part.name]).or(row.find(POINTS)));
    let Some(table) = Table::read(path, |row| columns(row).is_some())? else {
        let error = Diagnostic::new(format!("{} has no heading row", path.display()));
        return Err(error.help(format!("start it with a line such as: id,{},comment", part.name)));
    };
    let (student, points) = columns(&table.heading).expect("the heading was chosen by this");
    // A column that is named for the check says which is meant.
    let own = [&*part.name];
    let names = if table.heading.find(&own).is_some() { &own[..] } else { POINTS };
    let mut headings = table.heading.cells.clone();
    headings.retain(|cell| names.iter().any(|name| text::squash(name) == text::squash(cell)));
    if headings.len() > 1 {
        let error = format!("the marks could be in any of the columns {}", text::list(headings));
        let advice = format!("give the right one alone the heading `{}`", part.name);
        return Err(table.error(&table.heading, error).help(advice));
    }
    let comment = table.heading.find(&["comment", "comments"]);
    let mut given = BTreeMap::new();
    for row in table.rows.iter().filter(|row| !row.get(points).is_empty()) {
        let id = students.exactly(row.get(student)).map_err(|error| table.place(row, error))?;
        let mark = Points::from_cell(row.get(points))
            .filter(|mark| !mark.is_negative() && *mark <= part.points);
        let range =
            || format!("`{}` is not a number from 0 to {}", row.get(points), part.points.round());
        let mark = mark.ok_or_else(|| table.error(row, range()))?;
        if given
            .insert(id.to_owned(), (mark, comment.map_or("", |at| row.get(at)).to_owned()))
            .is_some()
        {
            return Err(table.error(row, format!("{id} is marked twice")));
        }
    }
    Ok(given)
}
