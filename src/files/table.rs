//! A CSV file, however an LMS or a spreadsheet saved it.

use std::ops::Range;
use std::path::Path;

use regex::regex;
use serde::{Deserialize, Serialize};

use super::disk::read_file;
use crate::basics::{Diagnostic, Document, text};

/// How a table was saved.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Dialect {
    pub encoding: String,
    pub bom: bool,
    pub separator: u8,
    pub crlf: bool,
    pub decimal_comma: bool,
}

pub struct Table {
    document: Document,
    pub dialect: Dialect,
    pub heading: Row,
    /// Those below the heading that are not blank, each as wide as the heading.
    pub rows: Vec<Row>,
}

#[derive(Clone)]
pub struct Row {
    pub cells: Vec<String>,
    span: Range<usize>,
}

impl Row {
    pub fn get(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    /// An id, without the `#` that Brightspace puts before it. A spreadsheet may have written 4021
    /// as `4021.0` or `4.021E+03`; if that has lost digits, there is none.
    pub fn id(&self, column: usize) -> Option<String> {
        let cell = self.get(column).trim_start_matches('#');
        let as_a_number = regex!(r"^([0-9]+)[.,]([0-9]+)(?:[eE]\+?([0-9]+))?$");
        let Some(parts) = as_a_number.captures(cell) else { return Some(cell.to_owned()) };
        let exponent = parts.get(3).map_or(Some(0), |exponent| exponent.as_str().parse().ok())?;
        let (digits, rest) = parts[2].split_at_checked(exponent)?;
        let is_whole = rest.bytes().all(|digit| digit == b'0');
        Some(if is_whole { format!("{}{digits}", &parts[1]) } else { cell.to_owned() })
    }

    /// The reader lets an open quote run on, up to any other quote or the end of the file.
    fn has_an_open_quote(&self, file: &str) -> bool {
        let mut long = self.cells.iter().filter(|cell| cell.trim_end().contains('\n'));
        long.any(|cell| {
            !file[self.span.start..].contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
        })
    }

    /// The first column with one of these names, in any case.
    pub fn find(&self, names: &[&str]) -> Option<usize> {
        let column = |name: &&str| {
            self.cells.iter().position(|cell| text::squash(cell) == text::squash(name))
        };
        names.iter().find_map(column)
    }
}

impl Table {
    /// The heading is the first row that `is_heading` accepts, under whichever separator has one.
    pub fn read(
        path: &Path,
        is_heading: impl Fn(&Row) -> bool,
    ) -> Result<Option<Table>, Diagnostic> {
        let bytes = read_file(path)?;
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(Diagnostic::new(format!("{} is a workbook or a zip", path.display()))
                .help("save it as CSV"));
        }
        let (saved, encoding) = text::decode(&bytes);
        let document = Document { path: path.into(), text: text::unix_lines(&saved).into() };
        for separator in *b",;\t|" {
            let mut rows =
                parse(&document.text, separator).into_iter().skip_while(|row| !is_heading(row));
            let Some(heading) = rows.next() else { continue };
            let crlf = saved.contains("\r\n");
            let dialect = Dialect {
                encoding: encoding.name().to_owned(),
                bom: encoding_rs::Encoding::for_bom(&bytes).is_some(),
                separator,
                crlf,
                decimal_comma: false,
            };
            let rows = rows.filter(|row| row.cells != heading.cells).collect();
            let mut table = Table { document, dialect, heading, rows };
            let width = table.heading.cells.len();
            if let Some(row) = table
                .rows
                .iter()
                .find(|row| (width..row.cells.len()).any(|at| !row.get(at).is_empty()))
            {
                return Err(table.error(row, "this row has more cells than the heading").help(
                    "put quotes around a cell that holds the separator, with no space before them",
                ));
            }
            if let Some(row) =
                table.rows.iter().find(|row| row.has_an_open_quote(&table.document.text))
            {
                let error = table.error(
                    row,
                    "a quote is not closed, so the next rows would be part of this one",
                );
                return Err(error.help("close it; within quotes, write a quote twice"));
            }
            table.rows.iter_mut().for_each(|row| row.cells.resize(width, String::new()));
            return Ok(Some(table));
        }
        Ok(None)
    }

    pub fn error(&self, row: &Row, message: impl Into<String>) -> Diagnostic {
        self.document.error(row.span.clone(), message)
    }

    /// Points `error` at a row.
    pub fn place(&self, row: &Row, error: Diagnostic) -> Diagnostic {
        error.at(&self.document, row.span.clone())
    }
}

fn parse(text: &str, separator: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true);
    let row = |record: csv::StringRecord| {
        let at = record.position().map_or(0, |position| position.byte() as usize);
        let start = text.len() - text[at..].trim_start_matches('\n').len();
        let end = text[start..].find('\n').map_or(text.len(), |length| start + length);
        Row { cells: record.iter().map(str::to_owned).collect(), span: start..end }
    };
    let rows = reader.from_reader(text.as_bytes()).into_records().flatten().map(row);
    rows.filter(|row| row.cells.iter().any(|cell| !cell.trim().is_empty())).collect()
}
