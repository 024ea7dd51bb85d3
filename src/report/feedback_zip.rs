//! `feedback.zip`: each student's feedback, under the name by which the LMS takes it back.

use std::io::{self, Cursor, Write};

use indexmap::IndexMap;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::format::StudentResult;
use super::plain;
use super::views::StudentView;
use crate::basics::Fault;
use crate::lms::{self, Address};
use crate::model::{ClassRecord, ScoredStudent, StudentStatus};
use crate::store::{Stage, Staged};

/// The feedback's own name, where it has to go into an archive.
const INNER_NAME: &str = "feedback.txt";

pub struct FeedbackZip<'a> {
    class: &'a ClassRecord,
    stage: &'a Stage<'a>,
    zip: Option<ZipWriter<Staged>>,
    /// By entry. They are written last, once all of each group's members are known.
    groups: IndexMap<String, GroupFeedback>,
    unreachable: Vec<String>,
    in_default_group: Vec<String>,
    /// The LMS of some students, if it has no way to take their feedback.
    takes_none: Option<&'static str>,
}

struct GroupFeedback {
    /// `None` once something in it is for one member alone.
    text: Option<String>,
    members: Vec<String>,
}

impl<'a> FeedbackZip<'a> {
    pub const NAME: &'static str = "feedback.zip";

    pub fn new(class: &'a ClassRecord, stage: &'a Stage) -> FeedbackZip<'a> {
        FeedbackZip {
            class,
            stage,
            zip: None,
            groups: IndexMap::new(),
            unreachable: Vec::new(),
            in_default_group: Vec::new(),
            takes_none: None,
        }
    }

    pub fn add(&mut self, result: &StudentResult) -> Result<(), Fault> {
        let student = &result.scored;
        let of_gradebook = || lms::by_id(&self.class.course.upload.as_ref()?.lms);
        let origin = student.group_upload.as_ref().map_or(&student.origin, |group| &group.origin);
        let systems = Vec::from_iter(lms::of(origin).into_iter().chain(of_gradebook()));
        if student.status() != StudentStatus::Graded {
            return Ok(());
        }
        let Some(system) = systems.iter().find(|system| system.takes_feedback()) else {
            self.takes_none = self.takes_none.or(systems.last().map(|system| system.name()));
            return Ok(());
        };
        let group = student.group_upload.as_ref().map(|group| &*group.id);
        match system.feedback_address(student, self.class) {
            None if student.person.is_some_and(|it| system.is_in_default_group(it, group)) => {
                self.in_default_group.push(student.label())
            }
            None => self.unreachable.push(student.label()),
            Some(Address { entry, group: Some(group) }) => {
                self.add_to_group(entry, &group, student)
            }
            Some(Address { entry, group: None }) => {
                self.write(&entry, &plain::for_student(&result.view))?
            }
        }
        Ok(())
    }

    fn add_to_group(&mut self, entry: String, group: &str, student: &ScoredStudent) {
        let view = StudentView::new(&self.class.rubric.title, student).addressed_to(group);
        let text = Some(plain::for_student(&view)).filter(|_| student.overrides.is_empty());
        let shared = self
            .groups
            .entry(entry)
            .or_insert_with(|| GroupFeedback { text: text.clone(), members: Vec::new() });
        shared.text.take_if(|earlier| Some(&*earlier) != text.as_ref());
        shared.members.push(student.label());
    }

    fn write(&mut self, entry: &str, feedback: &str) -> Result<(), Fault> {
        let zip = match &mut self.zip {
            Some(zip) => zip,
            none => none.insert(ZipWriter::new(self.stage.create(Self::NAME)?)),
        };
        let written = content(entry, feedback).and_then(|bytes| add_file(zip, entry, &bytes));
        written.map_err(|error| Fault::io("write", Self::NAME.as_ref(), error))
    }

    /// Returns a remark on each kind of student that it leaves out.
    pub fn finish(mut self) -> Result<Vec<String>, Fault> {
        let mut personal = Vec::new();
        for (entry, group) in std::mem::take(&mut self.groups) {
            match group.text {
                Some(text) => self.write(&entry, &text)?,
                None => personal.extend(group.members),
            }
        }
        if let Some(zip) = self.zip {
            zip.finish()
                .map_err(|error| Fault::io("write", Self::NAME.as_ref(), error.into()))?
                .close()?;
        }
        let left_out = [
            ("cannot reach these, who uploaded no file themselves", self.unreachable),
            (
                "cannot reach these, since Moodle takes no file for its default group",
                self.in_default_group,
            ),
            (
                "leaves these out, since their whole group would read what is for one of them",
                personal,
            ),
        ];
        let remarks = left_out.into_iter().filter(|(_, students)| !students.is_empty());
        let by_hand = self.takes_none.map(|name| {
            format!("judge knows no way to upload feedback to {name}; send each student their file from feedback/")
        });
        let remarks = remarks.map(|(why, students)| {
            let (name, students) = (Self::NAME, students.join(", "));
            format!("{name} {why}; send them their file from feedback/: {students}")
        });
        Ok(remarks.chain(by_hand).collect())
    }
}

fn add_file(
    zip: &mut ZipWriter<impl Write + io::Seek>,
    name: &str,
    bytes: &[u8],
) -> io::Result<()> {
    zip.start_file(
        name,
        SimpleFileOptions::default().last_modified_time(zip::DateTime::default()),
    )?;
    zip.write_all(bytes)
}

/// An LMS may show feedback under the name of the student's own file, so it has to be what that
/// name says.
fn content(entry: &str, feedback: &str) -> io::Result<Vec<u8>> {
    let extension = entry.rsplit('.').next().unwrap_or_default().to_lowercase();
    match &*extension {
        "zip" => {
            let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
            add_file(&mut zip, INNER_NAME, feedback.as_bytes())?;
            Ok(zip.finish()?.into_inner())
        }
        "gz" | "tgz" => {
            let mut gzip =
                flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
            gzip.write_all(&as_tar(feedback)?)?;
            gzip.finish()
        }
        "tar" => as_tar(feedback),
        _ => Ok(feedback.into()),
    }
}

fn as_tar(feedback: &str) -> io::Result<Vec<u8>> {
    let mut header = tar::Header::new_ustar();
    header.set_size(feedback.len() as u64);
    header.set_mode(0o644);
    let mut tar = tar::Builder::new(Vec::new());
    tar.append_data(&mut header, INNER_NAME, feedback.as_bytes())?;
    tar.into_inner()
}
