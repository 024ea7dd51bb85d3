//! Learning management systems, one to a file: the names in a download, the gradebook, and the
//! way back for grades and feedback.

mod blackboard;
mod brightspace;
mod canvas;
mod export;
#[cfg(test)]
mod fuzz;
mod gradescope;
pub mod index;
mod moodle;
pub mod pulled;
mod system;

pub use export::{Export, Gradebook, keys_of};
pub use system::{Address, Content, Download, Entry, GROUP_PREFIX, Label, Lms, is_group_upload};

use crate::model::{LmsId, Origin};

/// A download or a gradebook is taken for the first of these that recognises it.
pub const ALL: &[&dyn Lms] = &[
    &pulled::FROM_CANVAS,
    &pulled::FROM_MOODLE,
    &gradescope::Gradescope,
    &blackboard::Blackboard,
    &brightspace::Brightspace,
    &moodle::Moodle,
    &canvas::Canvas,
];

pub fn by_id(id: &LmsId) -> Option<&'static dyn Lms> {
    ALL.iter().copied().find(|lms| lms.id() == *id)
}

/// The system that a submission came from, if any.
pub fn of(origin: &Origin) -> Option<&'static dyn Lms> {
    by_id(origin.lms.as_ref()?)
}
