//! Tells which of the reports a person has changed since they were written.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fmt, io};

/// A hash of each report as it was written.
pub const HASHES: &str = "records/hashes.json";

/// What the name of a person's own version ends in.
const YOURS: &str = ".yours";

/// Copying a folder may give its files times that are this far apart.
const COPYING: Duration = Duration::from_secs(2);

/// Where a report that a person had edited is kept.
#[derive(Debug, PartialEq, Eq)]
pub struct Edited(pub PathBuf);

impl fmt::Display for Edited {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a report had been edited, and is kept as {}", self.0.display())
    }
}

/// The reports in one folder, as they were written.
pub struct Written {
    folder: PathBuf,
    hashes: BTreeMap<String, String>,
}

impl Written {
    /// What the folder has on record.
    pub fn read(folder: &Path) -> Written {
        let hashes = fs::read(folder.join(HASHES)).ok();
        let hashes = hashes.and_then(|json| serde_json::from_slice(&json).ok());
        Written { folder: folder.to_owned(), hashes: hashes.unwrap_or_default() }
    }

    /// Takes a file as it is now for what was written.
    pub fn note(&mut self, name: &str) {
        if is_report(name)
            && let Ok(hash) = hash(&self.folder.join(name))
        {
            self.hashes.insert(name.to_owned(), hash);
        }
    }

    /// What goes into [`HASHES`].
    pub fn to_json(&self) -> Vec<u8> {
        serde_json::to_vec(&self.hashes).expect("plain data")
    }

    /// Earlier versions kept no hashes. There, the time of `last_written` has to tell.
    pub fn is_edited(&self, name: &str, last_written: &str) -> bool {
        let time = |name| self.folder.join(name).metadata().and_then(|it| it.modified()).ok();
        match self.hashes.get(name) {
            Some(then) => hash(&self.folder.join(name)).is_ok_and(|now| now != *then),
            None => is_report(name) && time(name) > time(last_written).map(|it| it + COPYING),
        }
    }
}

fn is_report(name: &str) -> bool {
    !name.starts_with("records/")
}

fn hash(path: &Path) -> io::Result<String> {
    Ok(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize().to_string())
}

/// Moves a person's `file` beside `place`, under a name that nothing has. Returns where it is.
pub fn keep_beside(file: &Path, place: &Path) -> io::Result<Edited> {
    let mut place = place.to_owned();
    loop {
        place.as_mut_os_string().push(YOURS);
        if place.symlink_metadata().is_err() {
            return fs::rename(file, &place).map(|()| Edited(place));
        }
    }
}
