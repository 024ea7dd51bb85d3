//! A file that is held in memory.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::paths::stem_and_extension;
use crate::basics::text;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct File {
    /// Relative, with `/` between its parts.
    pub path: String,
    pub bytes: Arc<[u8]>,
}

impl File {
    pub fn new(path: impl Into<String>, bytes: impl Into<Arc<[u8]>>) -> File {
        File { path: path.into(), bytes: bytes.into() }
    }

    /// The same bytes at another path.
    pub fn at(&self, path: impl Into<String>) -> File {
        File::new(path, self.bytes.clone())
    }

    pub fn text(&self) -> String {
        text::read(&self.bytes)
    }

    pub fn extension(&self) -> &str {
        stem_and_extension(&self.path).1
    }

    pub fn is_binary(&self) -> bool {
        self.bytes.contains(&0)
    }
}

/// For the cache's keys: its path, and a hash of its bytes.
impl Serialize for File {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        (&self.path, blake3::hash(&self.bytes).to_hex().as_str()).serialize(to)
    }
}

/// Tells whether files are the same as those that results were made from.
pub fn hashes_by_path(files: &[File]) -> impl Serialize {
    struct Hashes<'f>(&'f [File]);
    impl Serialize for Hashes<'_> {
        fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
            let hashes = self.0.iter().map(|file| blake3::hash(&file.bytes).to_string());
            to.collect_map(self.0.iter().map(|file| &file.path).zip(hashes))
        }
    }
    Hashes(files)
}

/// Whether bytes are what a compiler, a linker or an archiver of objects writes.
pub fn is_machine_code(bytes: &[u8]) -> bool {
    let starts: [&[u8]; 6] =
        [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"!<arch>\n", b"\0asm", b"gpch"];
    starts.iter().any(|start| bytes.starts_with(start))
        || bytes.starts_with(b"MZ") && bytes.iter().take(64).any(|&byte| byte == 0)
}
