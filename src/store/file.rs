//! Replaces one of the user's own files, so that there is never half of it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::SystemTime;

use tempfile::NamedTempFile;

use crate::basics::{Fault, folder_around};

/// For a file that can be made again.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<(), Fault> {
    let write = || Ok(write_beside(path, bytes)?.persist(path).map(drop)?);
    write().map_err(|error| Fault::io("write", path, error))
}

/// For a person's work: it is on the disk when this returns. A file that is there already keeps its
/// line ends and its permissions, and a link to it stays a link.
pub fn save_text(path: &Path, text: &str) -> Result<(), Fault> {
    let write = || {
        let path = fs::canonicalize(path).unwrap_or(path.to_owned());
        let has_crlf =
            fs::read(&path).is_ok_and(|old| crate::basics::text::decode(&old).0.contains("\r\n"));
        let text = if has_crlf { text.replace('\n', "\r\n") } else { text.to_owned() };
        let new = write_beside(&path, text.as_bytes())?;
        if let Ok(old) = fs::metadata(&path) {
            new.as_file().set_permissions(old.permissions())?;
        }
        new.as_file().sync_all()?;
        new.persist(&path)?;
        // Not every system can open a folder.
        let _ = File::open(folder_around(&path)).and_then(|folder| folder.sync_all());
        Ok(())
    };
    write().map_err(|error| Fault::io("write", path, error))
}

fn write_beside(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = folder_around(path);
    fs::create_dir_all(folder)?;
    let mut new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    new.write_all(bytes)?;
    Ok(new)
}

/// Differs once a file has been changed, made or removed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stamp(Option<(SystemTime, u64)>);

impl Stamp {
    pub fn of(path: &Path) -> Stamp {
        Stamp(fs::metadata(path).ok().and_then(|file| Some((file.modified().ok()?, file.len()))))
    }
}
