//! Temporary folders that the next `judge` removes if this one is killed.

use std::fs::{self, File};
use std::path::Path;
use std::{env, io};

use tempfile::TempDir;

use super::{helper_process, system};

const PREFIX: &str = "judge-";

/// A file in each folder, locked for as long as the process that made the folder lives.
const LOCK: &str = "judge.lock";

pub struct Scratch {
    /// Declared first, so that it is closed before its folder is removed.
    _lock: File,
    folder: TempDir,
}

impl Scratch {
    pub fn new() -> io::Result<Scratch> {
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir()?;
        // It gets its name once it is locked, or another `judge` could find it free. On a disk
        // without locks it never does, and the folder is left alone.
        let unnamed = folder.path().join("unlocked");
        let lock = File::create(&unnamed)?;
        system::set_mode(&unnamed, 0o600)?;
        if lock.try_lock().is_ok() {
            fs::rename(unnamed, folder.path().join(LOCK))?;
        }
        Ok(Scratch { _lock: lock, folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// Removes this user's folders whose makers have died. A failure only leaves them for next time.
pub fn remove_abandoned() {
    for entry in fs::read_dir(env::temp_dir()).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(PREFIX) && is_abandoned(&entry.path()) {
            let _ = helper_process::remove_folder(&entry.path());
        }
    }
}

fn is_abandoned(folder: &Path) -> bool {
    let is_ours =
        fs::symlink_metadata(folder).is_ok_and(|found| found.is_dir() && system::is_ours(&found));
    is_ours
        && File::options()
            .write(true)
            .open(folder.join(LOCK))
            .is_ok_and(|lock| lock.try_lock().is_ok())
}
