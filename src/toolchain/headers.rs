//! A language's precompiled header, which all its builds share.

use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use tempfile::TempDir;

use crate::sandbox::put_in_build_folder;

/// Precompiling a header costs about three builds, so it waits for the third that would gain.
const WORTH_PRECOMPILING: usize = 3;

#[derive(Debug)]
pub struct PrecompiledHeader {
    folder: TempDir,
    /// How many builds have asked for it.
    wanted: AtomicUsize,
    is_made: OnceLock<bool>,
}

impl PrecompiledHeader {
    pub fn new(folder: TempDir) -> PrecompiledHeader {
        PrecompiledHeader { folder, wanted: 0.into(), is_made: OnceLock::new() }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The folder to include from, once the header is worth making and `compile` has made it.
    pub fn request(
        &self,
        header: &str,
        compile: impl FnOnce() -> Option<Vec<u8>>,
    ) -> Option<&Path> {
        if self.wanted.fetch_add(1, Ordering::Relaxed) + 1 < WORTH_PRECOMPILING {
            return None;
        }
        let make = || compile().is_some_and(|compiled| self.store(header, &compiled));
        self.is_made.get_or_init(make).then(|| self.folder())
    }

    fn store(&self, header: &str, compiled: &[u8]) -> bool {
        let stand_in = format!("#include_next <{header}>\n");
        put_in_build_folder(self.folder(), header, stand_in.as_bytes()).is_ok()
            && put_in_build_folder(self.folder(), &format!("{header}.gch"), compiled).is_ok()
    }
}
