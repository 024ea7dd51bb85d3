//! `gradebook.csv`: the scores, in the shape and the dialect of the LMS's own export.

use std::collections::BTreeMap;

use csv::QuoteStyle;
use encoding_rs::{Encoding, UTF_8};

use crate::basics::{Points, Rounded, text};
use crate::files::Dialect;
use crate::lms::{self, Lms};
use crate::model::{ClassRecord, ScoredStudent, StudentStatus, Upload};

pub struct GradebookFile<'a> {
    system: &'static dyn Lms,
    upload: &'a Upload,
    max: Points,
    rows: Vec<Vec<String>>,
    /// Existing scores that the upload would change.
    changes: Vec<String>,
    /// Students, by what there is to say of them.
    remarks: BTreeMap<String, Vec<String>>,
}

impl<'a> GradebookFile<'a> {
    pub const NAME: &'static str = "gradebook.csv";

    pub fn new(class: &'a ClassRecord) -> Option<GradebookFile<'a>> {
        let upload = class.course.upload.as_ref()?;
        Some(GradebookFile {
            system: lms::by_id(&upload.lms)?,
            upload,
            max: class.rubric.max(),
            rows: Vec::new(),
            changes: Vec::new(),
            remarks: BTreeMap::new(),
        })
    }

    pub fn add(&mut self, student: &ScoredStudent) {
        let Some(person) = student.person else { return };
        let existing = person.cells[self.upload.column].trim();
        if let Some(why) = self.why_left_out(student, existing) {
            return self.remark(why, student);
        }
        let cell = match self.system.excused_cell().filter(|_| student.excused) {
            Some(excused) => excused.to_owned(),
            None => {
                let decimal_mark = if self.upload.dialect.decimal_comma { "," } else { "." };
                let score = self.scaled_score(student);
                let zero = person.zero_cell.clone().filter(|_| score == Rounded(0));
                zero.unwrap_or(format!("{:.2}", score.as_f64())).replace('.', decimal_mark)
            }
        };
        let number = |cell: &str| Points::from_cell(cell).map(|points| points.round());
        let is_same = existing.eq_ignore_ascii_case(&cell)
            || number(existing).is_some() && number(existing) == number(&cell);
        if !matches!(existing, "" | "-") && !is_same {
            self.changes.push(format!("  {}: {existing} becomes {cell}", student.label()));
        }
        let mut row = person.cells.clone();
        row[self.upload.column] = cell;
        self.rows.push(row);
    }

    fn why_left_out(&self, student: &ScoredStudent, existing: &str) -> Option<String> {
        let name = self.system.name();
        let excused_cell = self.system.excused_cell();
        let why = match student.status() {
            _ if self.system.is_unassigned(existing) => {
                format!(", since {name} has not assigned them this work")
            }
            StudentStatus::Excused if excused_cell.is_some() => return None,
            StudentStatus::Excused => {
                format!(" as excused; exclude their grades in {name} by hand")
            }
            StudentStatus::Ungraded => " as ungraded".to_owned(),
            _ if student.withheld => {
                " until a person settles which work counts for them".to_owned()
            }
            _ if excused_cell.is_some_and(|cell| existing.eq_ignore_ascii_case(cell)) => {
                " as already excused".to_owned()
            }
            StudentStatus::Missing if !self.upload.zero_for_missing => {
                " as missing; --zero-missing gives them 0".to_owned()
            }
            _ => format!(
                ", with no zero for missing work, since {}",
                student.may_lie_elsewhere.as_ref()?
            ),
        };
        Some(format!("left out{why}"))
    }

    fn scaled_score(&mut self, student: &ScoredStudent) -> Rounded {
        let Some(scaled) = &student.scaled else { return student.score.rounded() };
        if scaled.is_cut {
            let name = self.system.name();
            let why = format!("cut to the maximum grade, since {name} skips a grade above it");
            self.remark(why, student);
        }
        scaled.points
    }

    fn remark(&mut self, what: String, student: &ScoredStudent) {
        self.remarks.entry(what).or_default().push(student.label());
    }

    fn exported_heading(&self) -> &str {
        &self.upload.headings[self.upload.column]
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut headings = self.upload.headings.clone();
        if let Some(heading) = self.system.upload_heading(self.exported_heading()) {
            headings[self.upload.column] = heading;
        }
        let quoting = if self.system.quotes_every_cell() {
            QuoteStyle::Always
        } else {
            QuoteStyle::Necessary
        };
        in_dialect(&self.upload.dialect, quoting, [&headings].into_iter().chain(&self.rows))
    }

    pub fn summary(&self) -> Vec<String> {
        let scale = match &self.upload.possible {
            Some(possible) if *possible != self.max => format!(
                "scaled from {} to its {} points possible",
                self.max.round(),
                possible.round()
            ),
            Some(possible) => format!("out of its {} points possible", possible.round()),
            None => "not scaled, since the export gives no points possible".to_owned(),
        };
        let scores = text::count(self.rows.len(), "score");
        let mut said = vec![format!(
            "{} has {scores} for the column {}, {scale}",
            Self::NAME,
            self.exported_heading()
        )];
        if let Some(heading) = self.system.upload_heading(self.exported_heading()) {
            let name = self.system.name();
            said.push(format!("{name} would drop a column of that title, so it is headed {heading}; see in the preview that it is matched"));
        }
        said.extend(self.system.upload_caution().map(str::to_owned));
        if !self.changes.is_empty() {
            said.push(format!(
                "the upload would change {}:",
                text::count(self.changes.len(), "existing score")
            ));
            said.extend(self.changes.iter().cloned());
        }
        said
    }

    pub fn remarks(&self) -> Vec<String> {
        self.remarks.iter().map(|(what, who)| format!("{what}: {}", who.join(", "))).collect()
    }
}

/// Cells go back as they came: an apostrophe against formulas would be data to an LMS.
fn in_dialect<'r>(
    dialect: &Dialect,
    quoting: QuoteStyle,
    rows: impl Iterator<Item = &'r Vec<String>>,
) -> Vec<u8> {
    let end = if dialect.crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
    let mut writer = csv::WriterBuilder::new()
        .delimiter(dialect.separator)
        .terminator(end)
        .quote_style(quoting)
        .from_writer(Vec::new());
    rows.for_each(|row| writer.write_record(row).expect("it writes to memory"));
    let table = String::from_utf8(writer.into_inner().expect("it writes to memory"))
        .expect("the cells are text");
    let table = if dialect.bom { format!("\u{feff}{table}") } else { table };
    match &*dialect.encoding {
        "UTF-16LE" => table.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "UTF-16BE" => table.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        name => Encoding::for_label(name.as_bytes()).unwrap_or(UTF_8).encode(&table).0.into_owned(),
    }
}
