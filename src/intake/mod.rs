//! From a folder or a download to students, their files, and the file for each problem.
//! Submissions are only ever read, and only their regular files.

mod archive;
mod class;
mod companions;
mod lms;
mod names;
mod select;
mod staff;
mod submission;

pub use class::{Class, Student};
pub use select::{Choice, Sources, choose};
pub use staff::{program, solution};
pub use submission::{File, Submission};

/// The last part of a path within a submission.
pub fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The folder of a path within a submission, with its slash; empty at the top.
pub fn folder_of(path: &str) -> &str {
    &path[..path.len() - base_name(path).len()]
}

/// A file's name without its extension, and the extension without its dot.
pub fn stem_and_extension(path: &str) -> (&str, &str) {
    let name = base_name(path);
    name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).unwrap_or((name, ""))
}
