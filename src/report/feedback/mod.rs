//! One student's result arranged for reading, which the text and the pages all lay out.

mod comments;
mod failures;
mod mistakes;
pub mod notebooks;
mod part;
mod problem;
mod student;
mod sum;
mod to_fix;

pub use comments::ShownComment;
pub use failures::{BriefFailure, Detail, ShownFailure};
pub use part::{Badge, CaseFeedback, PartFeedback, summary};
pub use problem::ProblemFeedback;
pub use student::{Feedback, notes_on_unused};
pub use sum::SumLine;
