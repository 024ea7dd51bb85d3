//! Stored records with their scores. It reads each student's when they are asked for.

use std::collections::BTreeMap;

use crate::basics::Fault;
use crate::course::StudentLookup;
use crate::model::{ClassRecord, Origin, ScoredStudent, StudentRecord};
use crate::score::{ClassScores, UploadSummary};
use crate::store::Records;

pub struct ScoredClass<'r> {
    pub records: &'r Records,
    pub scores: ClassScores<'r>,
}

/// For each recorded student, what it takes to tell whose work theirs is.
pub struct Uploads(BTreeMap<String, UploadSummary>);

impl Uploads {
    pub fn read(records: &Records) -> Result<Uploads, Fault> {
        let summary = |id: &String| Ok((id.clone(), UploadSummary::of(records.student(id)?)));
        records.class.recorded.iter().map(summary).collect::<Result<_, _>>().map(Uploads)
    }

    pub fn origins(&self) -> impl Iterator<Item = (&str, &Origin)> {
        self.0.iter().map(|(id, upload)| (id.as_str(), &upload.origin))
    }
}

impl<'r> ScoredClass<'r> {
    pub fn new(records: &'r Records) -> Result<ScoredClass<'r>, Fault> {
        let is_needed = UploadSummary::is_needed(&records.class);
        let uploads = if is_needed { Uploads::read(records)? } else { Uploads(BTreeMap::new()) };
        Ok(ScoredClass::by(&records.class, records, &uploads))
    }

    /// Scores the records by another rubric and course than those stored with them.
    pub fn by(class: &'r ClassRecord, records: &'r Records, uploads: &Uploads) -> ScoredClass<'r> {
        let summary =
            |id: &'r String| (id.as_str(), uploads.0.get(id).cloned().unwrap_or_default());
        let summaries = class.recorded.iter().map(summary).collect();
        ScoredClass { records, scores: ClassScores::new(class, summaries) }
    }

    pub fn student(&self, id: &str) -> Result<ScoredStudent<'r>, Fault> {
        let uploads = self.scores.uploads_for(id).into_iter();
        let records = uploads.map(|id| self.records.student(id)).collect::<Result<Vec<_>, _>>()?;
        Ok(self.scores.student(id, &records))
    }

    /// The student by their newest attempt, or None if that was not run. Which attempt is the best may
    /// rest on hidden cases, so nothing is taken from that one.
    pub fn by_newest_attempt(&self, id: &str) -> Result<Option<ScoredStudent<'r>>, Fault> {
        let mut records = Vec::new();
        for upload in self.scores.uploads_for(id) {
            let mut record = self.records.student(upload)?;
            if let Some(mut attempts) = record.attempts.take() {
                let newest = attempts.all.pop().expect("there are several");
                if !newest.results.is_empty() {
                    (record.problems, record.unused) = (newest.results, Vec::new());
                } else if attempts.counted < attempts.all.len() {
                    return Ok(None);
                }
            }
            records.push(record);
        }
        Ok(Some(self.scores.student(id, &records)))
    }

    /// The student as if all their work had met this fault.
    pub fn ungraded(&self, id: &str, fault: &Fault) -> Result<ScoredStudent<'r>, Fault> {
        let mut records = Vec::new();
        for upload in self.scores.uploads_for(id) {
            let origin = self.records.student(upload)?.origin;
            records.push(StudentRecord::ungraded(
                upload,
                origin,
                &self.records.class.rubric,
                fault,
            ));
        }
        Ok(self.scores.student(id, &records))
    }

    pub fn lookup(&self) -> Result<StudentLookup, Fault> {
        let uploads = Uploads::read(self.records)?;
        let mut lookup = StudentLookup::new(uploads.origins(), &self.records.class.course);
        lookup.retain(|id| self.scores.has(id));
        Ok(lookup)
    }
}
