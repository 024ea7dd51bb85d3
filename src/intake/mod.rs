//! From a folder or a download to students, their files, and the file for each problem.
//! Submissions are only ever read, and only their regular files.

mod aliases;
mod assemble;
mod candidate;
mod class;
mod companions;
mod fit;
mod git;
mod git_folder;
mod listing;
pub mod names;
mod narrow;
mod project;
mod respell;
mod select;
mod staff;
mod submission;
mod supplied;
mod tool_folders;
mod unknown_form;
mod unnamed;

pub use candidate::Candidate;
pub use class::{Class, Student};
pub use git::{GitError, Repository};
pub use narrow::is_named_main;
pub use project::{of_staff as staff_project, overlaid};
pub use select::{Choice, Chosen, Guesses, choose, choose_with_guesses};
pub use staff::{program, solution};
pub use submission::Submission;
