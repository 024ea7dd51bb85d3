//! From a folder or a download to students, their files, and the file for each problem.
//! Submissions are only ever read, and only their regular files.

mod aliases;
mod assemble;
mod candidate;
mod choice;
mod chooser;
mod class;
mod collected;
mod companions;
mod fit;
mod gather;
mod git;
mod git_folder;
mod listing;
pub mod names;
mod project;
mod respell;
mod select;
mod staff;
mod start;
mod submission;
mod suffixes;
mod supplied;
mod tool_folders;
mod typed;
mod typed_work;
mod unknown_form;
mod unnamed;

pub use candidate::Candidate;
pub use choice::{Choice, Chosen, Guesses, Typing, Work};
pub use class::{Class, Student};
pub use git::{Branch, GitError, Repository};
pub use project::{of_staff as staff_project, overlaid};
pub use staff::{program, solution, sources_of as staff_sources};
pub use submission::{Submission, TYPED};
pub use typed_work::{choose, choose_for};
