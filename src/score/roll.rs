//! Who gets a row in the reports, and for whose work.

use crate::diagnostic::Fault;
use crate::model::Graded;
use crate::store::Records;

pub struct Roll<'a> {
    pub records: &'a Records,
}

impl<'a> Roll<'a> {
    pub fn new(records: &'a Records) -> Result<Roll<'a>, Fault> {
        Ok(Roll { records })
    }

    /// Sorted.
    pub fn ids(&self) -> Vec<&str> {
        self.records.run.recorded.iter().map(String::as_str).collect()
    }

    pub fn names(&self) -> Vec<(&str, Vec<&str>)> {
        self.ids().into_iter().map(|id| (id, Vec::new())).collect()
    }

    pub fn graded(&self, id: &str) -> Result<Graded, Fault> {
        Ok(super::student(&self.records.run.rubric, self.records.student(id)?))
    }
}
