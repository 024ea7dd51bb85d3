//! Stored records with their scores. It reads each student's when they are asked for.

use crate::course::StudentLookup;
use crate::fault::Fault;
use crate::model::{Person, ScoredStudent};
use crate::score::{ClassScores, UploadSummary};
use crate::store::Records;

pub struct ScoredClass<'r> {
    pub records: &'r Records,
    pub scores: ClassScores<'r>,
}

impl<'r> ScoredClass<'r> {
    pub fn new(records: &'r Records) -> Result<ScoredClass<'r>, Fault> {
        let class = &records.class;
        let is_needed = UploadSummary::is_needed(class);
        let summary = |id: &'r String| {
            let summary = if is_needed {
                UploadSummary::of(records.student(id)?)
            } else {
                UploadSummary::default()
            };
            Ok((id.as_str(), summary))
        };
        let uploads = class.recorded.iter().map(summary).collect::<Result<_, Fault>>()?;
        Ok(ScoredClass { records, scores: ClassScores::new(class, uploads) })
    }

    pub fn student(&self, id: &str) -> Result<ScoredStudent<'r>, Fault> {
        let uploads = self.scores.uploads_for(id).into_iter();
        let records = uploads.map(|id| self.records.student(id)).collect::<Result<Vec<_>, _>>()?;
        Ok(self.scores.student(id, &records))
    }

    pub fn lookup(&self) -> Result<StudentLookup, Fault> {
        let mut origins = Vec::new();
        for id in self.records.class.recorded.iter().filter(|id| self.scores.has(id)) {
            origins.push((id.as_str(), self.records.student(id)?.origin));
        }
        let people = self.scores.ids().into_iter().filter_map(|id| self.scores.person(id));
        let roster: Vec<Person> = people.cloned().collect();
        Ok(StudentLookup::new(origins.iter().map(|(id, origin)| (*id, origin)), &roster))
    }
}
