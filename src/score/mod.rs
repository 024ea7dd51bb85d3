//! Points, as a pure function of the records, the rubric and the course's decisions. It reads no disk.

pub mod attempts;
mod class;
pub mod commits;
mod deadline;
mod gradebook_times;
mod holds;
mod late;
mod marks;
mod overrides;
mod partners;
mod problem;
mod rows;
mod scaling;
mod slip_days;
mod student;
mod team;
#[cfg(test)]
mod tests;
mod zeros;

pub use class::ClassScores;
pub use deadline::{Deadline, deadline, shown as time_in_words};
pub use marks::{agreed, commented_under, mark_of};
pub use overrides::in_words as override_in_words;
pub use problem::problem;
pub use rows::UploadSummary;
pub use student::alone;
