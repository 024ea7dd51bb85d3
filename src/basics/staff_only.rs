//! Text that may draw on a hidden case.

use serde::{Deserialize, Serialize};

/// A value that cannot be printed, formatted or put into a student's view as it is.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct StaffOnly<T>(T);

impl<T> StaffOnly<T> {
    pub fn new(value: T) -> StaffOnly<T> {
        StaffOnly(value)
    }

    /// What is made of it may draw on a hidden case too.
    pub fn map<U>(&self, make: impl FnOnce(&T) -> U) -> StaffOnly<U> {
        StaffOnly(make(&self.0))
    }

    /// For what staff alone will read, or for working on the value without passing its text on.
    pub fn for_staff(&self) -> &T {
        &self.0
    }

    pub fn for_staff_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
