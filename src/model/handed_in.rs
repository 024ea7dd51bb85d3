//! The files that a student handed in, as the results remember them for a marker.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::basics::{MIB, Size};
use crate::files::File;

/// The largest file that is kept with the results.
pub const LARGEST_KEPT_FILE: u64 = 32 * MIB;
/// How much is kept of one student's files, together.
pub const MOST_KEPT_BYTES: u64 = 64 * MIB;
/// How many of them are kept.
pub const MOST_KEPT_FILES: usize = 500;

/// One file. Its bytes are stored apart from the record, under the name `content`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct HandedIn {
    /// Unique within a problem. A graded source has the path that it has in `sources`.
    pub path: String,
    /// Its path in the submission, if that is another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub renamed_from: Option<String>,
    pub size: u64,
    /// A hash of the bytes, or of the size if they were too many to read.
    pub content: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_kept: Option<NotKept>,
    /// It is a source that was passed over, which a person might choose as the work.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub can_be_chosen: bool,
    /// Only until they are stored.
    #[serde(skip)]
    pub bytes: Option<Arc<[u8]>>,
}

impl HandedIn {
    /// A file that is to be kept.
    pub fn of(file: &File) -> HandedIn {
        HandedIn {
            path: file.path.clone(),
            size: file.bytes.len() as u64,
            content: content_of(&file.bytes),
            bytes: Some(file.bytes.clone()),
            ..HandedIn::default()
        }
    }

    /// The same file, shown under another path.
    pub fn shown_as(mut self, path: &str) -> HandedIn {
        if self.path != path {
            let old = std::mem::replace(&mut self.path, path.to_owned());
            self.renamed_from.get_or_insert(old);
        }
        self
    }

    /// The path that an override's `choose` and the student's own links know it by.
    pub fn path_in_submission(&self) -> &str {
        self.renamed_from.as_deref().unwrap_or(&self.path)
    }

    /// Forgets the bytes, and says why.
    pub fn leave_out(&mut self, why: NotKept) {
        (self.bytes, self.not_kept) = (None, Some(why));
    }
}

/// For [`HandedIn::content`].
pub fn content_of(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..32].to_owned()
}

/// Why a file is only named in the results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NotKept {
    TooLarge,
    NoRoom,
    Compiled,
    Unreadable,
}

impl fmt::Display for NotKept {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            NotKept::TooLarge => write!(
                f,
                "the limit is {} for a document or a picture, and half of that for most other files",
                Size(LARGEST_KEPT_FILE)
            ),
            NotKept::NoRoom => write!(
                f,
                "it does not fit in the {} and {MOST_KEPT_FILES} files that are kept for a student",
                Size(MOST_KEPT_BYTES)
            ),
            NotKept::Compiled => write!(f, "it is a compiled file"),
            NotKept::Unreadable => write!(f, "it could not be read"),
        }
    }
}
