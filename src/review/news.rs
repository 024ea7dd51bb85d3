//! What has changed since a tab last asked, so that every tab stays true.

use std::collections::HashMap;

/// Past this many students, a tab is told to load the whole class again.
const MOST_STUDENTS: usize = 50;

#[derive(Default)]
pub struct News {
    /// Goes up at each change.
    pub revision: u64,
    /// The last revision that may have changed anyone.
    of_everything: u64,
    /// By student, the last that changed their marks.
    of_students: HashMap<String, u64>,
}

impl News {
    pub fn note(&mut self, student: &str) {
        self.revision += 1;
        self.of_students.insert(student.to_owned(), self.revision);
    }

    pub fn note_everything(&mut self) {
        self.revision += 1;
        self.of_everything = self.revision;
        self.of_students.clear();
    }

    /// The students whose marks have changed. None if anything may have.
    pub fn since(&self, revision: u64) -> Option<Vec<&str>> {
        let changed = self.of_students.iter().filter(|(_, last)| **last > revision);
        let changed = Vec::from_iter(changed.map(|(student, _)| student.as_str()));
        (self.of_everything <= revision && changed.len() <= MOST_STUDENTS).then_some(changed)
    }
}
