//! From a folder or a download to students, their files, and the file for each problem.
//! Submissions are only ever read, and only their regular files.

mod archive;
mod candidate;
mod class;
mod companions;
mod fit;
mod names;
mod narrow;
mod select;
mod staff;
mod submission;

pub use class::{Class, Student};
pub use select::{Choice, choose};
pub use staff::{program, solution};
pub use submission::Submission;
