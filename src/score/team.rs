//! The people behind one student's result on one problem.

use crate::model::{Person, StudentRecord};

#[derive(Clone, Copy)]
pub struct Member<'c> {
    pub id: &'c str,
    pub person: Option<&'c Person>,
}

/// Teams are per problem: a partner on one has nothing to do with the marks or times of another.
pub struct Team<'c> {
    pub student: Member<'c>,
    /// Who handed in the work that counts: the student, a partner, or their group.
    pub uploader: Member<'c>,
    pub upload: &'c StudentRecord,
}

impl<'c> Team<'c> {
    /// The student comes first.
    pub fn members(&self) -> [Member<'c>; 2] {
        [self.student, self.uploader]
    }
}
