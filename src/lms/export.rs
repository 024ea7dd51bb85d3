//! An exported gradebook, as each LMS reads it into a roster.

use crate::diagnostic::Diagnostic;
use crate::model::{LateRule, LmsId, Person, Upload};
use crate::settings::GradebookSettings;
use crate::table::{Row, Table};
use crate::units::Points;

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

    /// A person with the `logins` that are in their row, and the cells that are `kept` for the upload.
    pub fn person(
        &self,
        row: &Row,
        id: &str,
        name: String,
        logins: &[usize],
        kept: &[usize],
    ) -> Person {
        let mut keys = Vec::new();
        for key in logins.iter().map(|&column| row.get(column).to_lowercase()) {
            keys.extend(key.split_once('@').map(|(local_part, _)| local_part.to_owned()));
            keys.push(key);
        }
        keys.retain(|key| !key.is_empty());
        keys.dedup();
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
        }
    }
}
