//! One private copy of each large input, made when a run first needs it.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use super::system;
use crate::basics::Fault;
use crate::files::Input;

pub struct InputCopies {
    folder: PathBuf,
    /// Whether each is there, by its name.
    made: Mutex<HashMap<String, Arc<OnceLock<bool>>>>,
}

/// Where the bytes of one of a job's files are.
pub enum Content {
    Bytes(Arc<[u8]>),
    Copy { name: String, file: File, size: usize },
}

impl InputCopies {
    pub fn new(folder: PathBuf) -> io::Result<InputCopies> {
        fs::create_dir(&folder)?;
        system::set_mode(&folder, 0o700)?;
        Ok(InputCopies { folder, made: Mutex::default() })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// If the disk has no room for a copy, the input is held in memory for this one run.
    pub fn content(&self, input: &Input) -> Result<Content, Fault> {
        if let Some(bytes) = input.held() {
            return Ok(Content::Bytes(bytes.clone()));
        }
        let name = input.hash().to_hex()[..32].to_owned();
        let path = self.folder.join(&name);
        let slot = self.made.lock().unwrap().entry(name.clone()).or_default().clone();
        let content = if *slot.get_or_init(|| make(input, &path).is_ok()) {
            File::open(&path).map(|file| Content::Copy { name, file, size: input.size() })
        } else {
            input.whole().map(Content::Bytes)
        };
        content.map_err(|error| Fault::io("read", Path::new("the input of a case"), error))
    }
}

fn make(input: &Input, path: &Path) -> io::Result<()> {
    let write = || {
        input.write_to(&mut File::create(path)?)?;
        system::set_mode(path, 0o644)
    };
    write().inspect_err(|_| drop(fs::remove_file(path)))
}

impl Content {
    pub fn size(&self) -> usize {
        match self {
            Content::Bytes(bytes) => bytes.len(),
            Content::Copy { size, .. } => *size,
        }
    }

    pub fn write_to(&self, to: &mut impl Write) -> io::Result<()> {
        match self {
            Content::Bytes(bytes) => to.write_all(bytes),
            Content::Copy { file, .. } => io::copy(&mut &*file, to).map(drop),
        }
    }
}
