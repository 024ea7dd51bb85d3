//! A file that was handed in, in a form that can be read without the desk.

use std::fs::{self, File};
use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;

use crate::markup::{Picture, picture};
use crate::model::HandedIn;
use crate::store::Records;

/// How much of a file tells its kind.
const START: u64 = 1024;

pub struct Stored {
    pub file: HandedIn,
    /// None if it is not kept, or has gone, or is held in `file` since older results had no place.
    pub place: Option<PathBuf>,
}

impl Stored {
    pub fn of(file: &HandedIn, records: &Records) -> Stored {
        let place = if file.not_kept.is_none() { records.place_of(&file.content) } else { None };
        Stored { file: file.clone(), place }
    }

    pub fn bytes(&self) -> Option<Arc<[u8]>> {
        self.file.bytes.clone().or_else(|| Some(fs::read(self.place.as_ref()?).ok()?.into()))
    }

    /// The error says why it cannot be shown as one.
    pub fn picture(&self) -> Result<Picture, &'static str> {
        let [width, height] = picture::size(&self.bytes().unwrap_or_default())?;
        Ok(Picture { address: format!("picture?content={}", self.file.content), width, height })
    }

    /// Enough of its bytes to tell its kind.
    pub fn start(&self) -> Option<Vec<u8>> {
        let mut start = Vec::new();
        let read = match &self.file.bytes {
            Some(bytes) => bytes.take(START).read_to_end(&mut start),
            None => File::open(self.place.as_ref()?).ok()?.take(START).read_to_end(&mut start),
        };
        read.ok().map(|_| start)
    }
}
