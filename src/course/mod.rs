//! Reads what the instructor knows of the people: the gradebook, overrides and marks.

pub mod gradebook;
pub mod markings;
pub mod marks;
pub mod override_edits;
pub mod overrides;
pub mod owners;
mod people;
pub mod pulled;
pub mod roster;
pub mod same_student;
mod student_lookup;

pub use student_lookup::StudentLookup;
