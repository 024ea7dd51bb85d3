//! Reports, each a pure function of the scored results.

mod audience;
pub mod changes;
mod controls;
mod data;
mod early;
mod feedback;
mod feedback_zip;
mod format;
pub mod github;
mod gradebook;
pub mod gradescope;
pub mod html;
mod junit;
pub mod notebook;
mod overview;
mod plain;
mod reason;
mod scores_csv;
pub mod similarity_csv;
mod upload;
mod views;

pub use audience::redact_records;
pub use controls::ScoredControl;
#[cfg(test)]
pub use data::Report;
pub use early::early_feedback;
pub use format::{ClassFormat, FeedbackFormat, StudentResult};
pub use overview::{Overview, Row};
pub use plain::{for_staff as text_for_staff, for_student as text_for_student};
pub use reason::main_reason;
pub use upload::{FILES as UPLOAD_FILES, Returns};
pub use views::{StudentView, notebook_for_staff};

/// The files that are written for the class.
pub const CLASS_FORMATS: &[ClassFormat] =
    &[data::JSON, data::TOML, scores_csv::FORMAT, junit::FORMAT, html::REPORT];

/// The files that are written for each student.
pub const FEEDBACK_FORMATS: &[FeedbackFormat] = &[plain::FORMAT, html::FEEDBACK];
