//! What goes back to the LMS: `gradebook.csv` in the export's own dialect, and `feedback.zip`.

use std::io::Write;

use encoding_rs::{Encoding, UTF_8};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::fault::Fault;
use crate::model::{Dialect, Graded, Lms, Person, Run, Upload};
use crate::store::{Stage, Staged};
use crate::text;
use crate::units::Points;

pub const FILES: [&str; 2] = ["gradebook.csv", "feedback.zip"];

pub struct Returns<'a> {
    run: &'a Run,
    stage: &'a Stage<'a>,
    rows: Vec<Vec<String>>,
    zip: Option<ZipWriter<Staged>>,
    changes: Vec<String>,
    /// Students, by what there is to say of them.
    remarks: std::collections::BTreeMap<&'static str, Vec<String>>,
}

impl<'a> Returns<'a> {
    pub fn new(run: &'a Run, stage: &'a Stage) -> Returns<'a> {
        let (rows, zip, changes, remarks) = Default::default();
        Returns { run, stage, rows, zip, changes, remarks }
    }

    fn remark(&mut self, what: &'static str, graded: &Graded) {
        self.remarks.entry(what).or_default().push(graded.label());
    }

    pub fn add(
        &mut self,
        graded: &Graded,
        person: Option<&Person>,
        feedback: &str,
    ) -> Result<(), Fault> {
        // A shard does not know whose partners its students are.
        if self.run.shard.is_some() {
            return Ok(());
        }
        if let Some((upload, person)) = self.run.course.upload.as_ref().zip(person) {
            self.add_row(upload, graded, person);
        }
        let lms = graded.origin.lms.or(self.run.course.upload.as_ref().map(|upload| upload.lms));
        let entry = match lms.filter(|_| graded.status() == "graded") {
            None => return Ok(()),
            Some(Lms::Canvas) => graded.origin.reply_to.clone(),
            Some(Lms::Moodle) => {
                // Moodle reads only the number, so that has to be a participant's.
                let own = Some(&graded.id).filter(|id| {
                    self.run.course.roster.is_empty()
                        && id.bytes().all(|byte| byte.is_ascii_digit())
                });
                let name: String = graded
                    .name
                    .as_deref()
                    .unwrap_or("Participant")
                    .chars()
                    .map(|c| if c.is_alphanumeric() { c } else { ' ' })
                    .collect();
                person
                    .map(|person| &person.id)
                    .or(own)
                    .map(|id| format!("{}_{id}_assignsubmission_file/feedback.txt", name.trim()))
            }
        };
        let Some(entry) = entry else {
            self.remark(
                "feedback.zip cannot reach these, who uploaded no file themselves; send them \
                 their file from feedback/",
                graded,
            );
            return Ok(());
        };
        let zip = match &mut self.zip {
            Some(zip) => zip,
            none => none.insert(ZipWriter::new(self.stage.create(FILES[1])?)),
        };
        let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
        zip.start_file(entry, options)
            .and_then(|()| Ok(zip.write_all(feedback.as_bytes())?))
            .map_err(zip_fault)
    }

    fn add_row(&mut self, upload: &Upload, graded: &Graded, person: &Person) {
        let existing = person.cells[upload.column].trim();
        let factor =
            upload.possible.as_ref().and_then(|possible| possible.share_of(&graded.score.max));
        let mut score = graded.score.scaled(&factor.unwrap_or(Points::whole(1)));
        let left_out = match graded.status() {
            _ if existing == "N/A" => {
                Some("left out, since Canvas has not assigned them this work")
            }
            "excused" if upload.lms == Lms::Moodle => {
                Some("left out as excused; exclude their grades in Moodle by hand")
            }
            "ungraded" => Some("left out as ungraded"),
            "missing" | "graded" if graded.withheld => {
                Some("left out until a person settles which work counts for them")
            }
            "missing" | "graded" if existing.eq_ignore_ascii_case("ex") => {
                Some("left out as already excused")
            }
            "missing" if !upload.zero_for_missing => {
                Some("left out as missing; --zero-missing gives them 0")
            }
            _ => None,
        };
        if let Some(why) = left_out {
            return self.remark(why, graded);
        }
        if let Some(most) = upload
            .possible
            .as_ref()
            .map(Points::round)
            .filter(|most| upload.lms == Lms::Moodle && score > *most)
        {
            self.remark("cut to the maximum grade, since Moodle skips a grade above it", graded);
            score = most;
        }
        let number = format!("{:.2}", score.as_f64())
            .replace('.', if upload.dialect.decimal_comma { "," } else { "." });
        let cell = if graded.excused { "EX".to_owned() } else { number };
        let is_same = existing.eq_ignore_ascii_case(&cell)
            || !graded.excused
                && Points::from_cell(existing).is_some_and(|old| old.round() == score);
        if !matches!(existing, "" | "-") && !is_same {
            self.changes.push(format!("  {}: {existing} becomes {cell}", graded.label()));
        }
        self.rows.push(person.cells.clone());
        self.rows.last_mut().expect("it was just pushed")[upload.column] = cell;
    }

    /// Writes the files, and returns what the instructor should know before uploading them.
    pub fn finish(self) -> Result<Vec<String>, Fault> {
        let mut said = Vec::new();
        if let Some(upload) = self.run.course.upload.as_ref().filter(|_| self.run.shard.is_none()) {
            let table = [upload.headings.clone()].into_iter().chain(self.rows.iter().cloned());
            self.stage.write(FILES[0], &in_dialect(&upload.dialect, table))?;
            let scale = match &upload.possible {
                Some(possible) if *possible != self.run.rubric.max() => format!(
                    "scaled from {} to its {} points possible",
                    self.run.rubric.max().round(),
                    possible.round()
                ),
                Some(possible) => format!("out of its {} points possible", possible.round()),
                None => "not scaled, since the export gives no points possible".to_owned(),
            };
            said.push(format!(
                "{} has {} for the column {}, {scale}",
                FILES[0],
                text::count(self.rows.len(), "score"),
                upload.headings[upload.column]
            ));
        }
        if !self.changes.is_empty() {
            said.push(format!(
                "the upload would change {}:",
                text::count(self.changes.len(), "existing score")
            ));
            said.extend(self.changes);
        }
        said.extend(
            self.remarks.into_iter().map(|(what, who)| format!("{what}: {}", who.join(", "))),
        );
        self.zip.map_or(Ok(()), |zip| zip.finish().map_err(zip_fault)?.close())?;
        Ok(said)
    }
}

fn zip_fault(error: zip::result::ZipError) -> Fault {
    Fault::io("write", FILES[1].as_ref(), error.into())
}

/// Cells go back as they came: an apostrophe against formulas would be data to an LMS.
fn in_dialect(dialect: &Dialect, rows: impl Iterator<Item = Vec<String>>) -> Vec<u8> {
    let end = if dialect.crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
    let mut writer = csv::WriterBuilder::new()
        .delimiter(dialect.separator)
        .terminator(end)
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
