//! Points that a person gave, from a CSV file.

use std::collections::BTreeMap;
use std::path::Path;

use super::table::{Row, Table};
use super::who::Names;
use crate::config::{Assignment, Rule};
use crate::diagnostic::Diagnostic;
use crate::model::{Marks, Part};
use crate::units::Points;

const STUDENT: &[&str] = &["id", "student", "login", "name"];

pub fn read_all(assignment: &Assignment, names: &Names) -> Result<Vec<Marks>, Diagnostic> {
    let mut all = Vec::new();
    for problem in assignment.selected() {
        for check in &problem.checks {
            if let Rule::Marked(path) = &check.rule {
                // A file that is not there yet has nobody marked.
                let given =
                    if path.exists() { read(path, &check.part, names)? } else { BTreeMap::new() };
                all.push(Marks {
                    problem: problem.name.clone(),
                    check: check.part.name.clone(),
                    given,
                });
            }
        }
    }
    Ok(all)
}

fn read(
    path: &Path,
    part: &Part,
    names: &Names,
) -> Result<BTreeMap<String, (Points, String)>, Diagnostic> {
    let columns =
        |row: &Row| row.find(STUDENT).zip(row.find(&[&part.name, "points", "score", "mark"]));
    let table = Table::read(path, |row| columns(row).is_some())?;
    let Some((table, (student, points))) =
        table.as_ref().zip(table.as_ref().and_then(|table| columns(&table.heading)))
    else {
        let error = Diagnostic::new(format!("{} has no heading row", path.display()));
        return Err(error.help(format!("start it with a line such as: id,{},comment", part.name)));
    };
    let comment = table.heading.find(&["comment", "comments"]);
    let mut given = BTreeMap::new();
    for row in table.rows.iter().filter(|row| !row.get(points).is_empty()) {
        let id = names.exactly(row.get(student)).map_err(|error| table.place(row, error))?;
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
