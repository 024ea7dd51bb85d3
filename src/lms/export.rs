//! An exported gradebook, as each LMS reads it into a roster.

use crate::basics::{Diagnostic, Points, text};
use crate::files::{Row, Table};
use crate::model::{LateRule, LmsId, Person, Upload};
use crate::settings::GradebookSettings;

pub struct Export<'a> {
    pub table: &'a Table,
    pub settings: &'a GradebookSettings,
    /// The column that was asked for, for the scores.
    pub column: Option<&'a str>,
    /// The assignment's title.
    pub title: &'a str,
    pub late: Option<&'a LateRule>,
}

pub struct Gradebook {
    /// Each with the row that they are from.
    pub people: Vec<(Row, Person)>,
    pub upload: Upload,
    pub warnings: Vec<String>,
}

/// What the heading of an assignment's column says.
pub struct ScoreColumn<'h> {
    pub title: &'h str,
    pub number: Option<&'h str>,
}

impl Export<'_> {
    /// A column by its English name, or by what `[gradebook.headings]` gives for that.
    pub fn find(&self, english: &str) -> Option<usize> {
        let own = self.settings.headings.get(english).map_or(english, String::as_str);
        self.table.heading.find(&[own])
    }

    pub fn require(&self, english: &str) -> Result<usize, Diagnostic> {
        self.find(english).ok_or_else(|| self.no_column(english))
    }

    pub fn no_column(&self, english: &str) -> Diagnostic {
        self.table.error(&self.table.heading, format!("there is no column `{english}`"))
    }

    /// The column that is named, or the only assignment, or the one titled like ours. `if_none` is
    /// the advice for an export in which `read` accepts no heading.
    pub fn score_column(
        &self,
        read: fn(&str) -> Option<ScoreColumn<'_>>,
        if_none: &str,
    ) -> Result<usize, Diagnostic> {
        let heading = &self.table.heading;
        let places = 0..heading.cells.len();
        let candidates = Vec::from_iter(places.filter_map(|at| Some((at, read(heading.get(at))?))));
        if candidates.is_empty() {
            return Err(self.table.error(heading, "there is no assignment column").help(if_none));
        }
        let singular = |title: &str| text::squash(title).trim_end_matches('s').to_owned();
        let is_meant = |(at, column): &&(usize, ScoreColumn)| match self.column {
            Some(wanted) => {
                let mut names = [heading.get(*at), column.title].into_iter().chain(column.number);
                names.any(|name| text::squash(name) == text::squash(wanted))
            }
            None => candidates.len() == 1 || singular(column.title) == singular(self.title),
        };
        if let [(only, _)] = Vec::from_iter(candidates.iter().filter(is_meant))[..] {
            return Ok(*only);
        }
        let error = Diagnostic::new(match self.column {
            Some(wanted) => format!("no single column of the gradebook is `{wanted}`"),
            None => "it is unclear which column of the gradebook the scores are for".to_owned(),
        });
        let choices: String =
            candidates.iter().map(|(at, _)| format!("\n  {}", heading.get(*at))).collect();
        Err(error
            .help(format!("pass --column with the title or the number of one of these:{choices}")))
    }

    /// An id that the upload goes by, as it was before any spreadsheet took it for a number.
    pub fn id(&self, row: &Row, column: usize) -> Result<String, Diagnostic> {
        row.id(column).ok_or_else(|| self.not_an_id(row, row.get(column)))
    }

    pub fn not_an_id(&self, row: &Row, cell: &str) -> Diagnostic {
        let error = self.table.error(row, format!("`{cell}` is not an id"));
        error.help("a spreadsheet may have changed it; export the gradebook again")
    }

    /// "Ada Quill", as far as there are columns for the two names.
    pub fn name_in_two_columns(&self, row: &Row) -> String {
        let part = |heading| self.find(heading).map_or("", |column| row.get(column));
        format!("{} {}", part("First Name"), part("Last Name")).trim().to_owned()
    }

    /// The points possible that the heading of the score's column gives.
    pub fn points_in_heading(&self, written: &str) -> Result<Points, Diagnostic> {
        if written.split_once(',').is_some_and(|(whole, rest)| {
            rest.len() == 3 && !whole.contains('.') && !rest.contains('.')
        }) {
            let error =
                format!("it is unclear whether the comma in {written} points marks thousands");
            return Err(self
                .table
                .error(&self.table.heading, error)
                .help("write that number with no comma"));
        }
        Points::from_cell(written).filter(|points| *points > Points::default()).ok_or_else(|| {
            let error = "the column's points possible have to be a number above 0";
            self.table.error(&self.table.heading, error)
        })
    }

    /// A person with the `logins` that are in their row, and the cells that are `kept` for the upload.
    pub fn person(
        &self,
        row: &Row,
        id: &str,
        name: String,
        logins: &[usize],
        kept: &[usize],
    ) -> Person {
        let keys = keys_of(logins.iter().filter_map(|&column| row.id(column)));
        let cells = kept.iter().map(|&column| row.cells[column].clone()).collect();
        Person { id: id.to_owned(), name, keys, cells, ..Person::default() }
    }

    pub fn upload(
        &self,
        lms: LmsId,
        kept: &[usize],
        score: usize,
        possible: Option<Points>,
    ) -> Upload {
        Upload {
            lms,
            dialect: self.table.dialect.clone(),
            headings: kept
                .iter()
                .map(|&column| self.table.heading.get(column).to_owned())
                .collect(),
            column: kept.iter().position(|&column| column == score).expect("the score is kept"),
            possible: possible.filter(|points| !points.is_zero()),
            zero_for_missing: self.settings.zero_for_missing,
            pull: None,
        }
    }
}

/// Logins as a [`Person`] has them: in lower case, and each email address also by its start.
pub fn keys_of(logins: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut keys = Vec::new();
    for key in logins.into_iter().map(|login| login.to_lowercase()) {
        keys.extend(key.split_once('@').map(|(local_part, _)| local_part.to_owned()));
        keys.push(key);
    }
    keys.retain(|key| !key.is_empty());
    keys.dedup();
    keys
}
