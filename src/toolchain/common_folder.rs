//! A folder that the runs of a whole class can read, for large files that are made of no student's work.

use std::path::PathBuf;
use std::sync::Arc;

use super::context::BuildContext;
use crate::basics::Fault;
use crate::sandbox;
use crate::settings::Shortcut;

/// It stands for the folder in a call's arguments, since the path is another in each run of `judge`.
pub const COMMON_FOLDER: &str = "{common_folder}";

impl BuildContext<'_> {
    /// None unless the toolchain has a shortcut that uses it.
    pub(super) fn common_folder(&self) -> Option<PathBuf> {
        let mut shortcuts = self.toolchain.shortcuts.iter().map(|one| one.shortcut);
        shortcuts.find(|one| matches!(one, Shortcut::Junit | Shortcut::Library))?;
        let make = || self.shared.sandbox.new_build_folder().ok().map(Arc::new);
        self.shared.memo.once(&"common folder", make).map(|folder| folder.path().to_owned())
    }

    /// A name always stands for the same bytes, so it is written once.
    pub(super) fn put_in_common(&self, name: &str, bytes: &[u8]) -> Result<(), Fault> {
        let Some(folder) = self.common_folder() else { return Ok(()) };
        let write = || sandbox::put_in_build_folder(&folder, name, bytes);
        self.shared.memo.once(&("in the common folder", name), write)
    }
}
