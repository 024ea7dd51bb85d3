//! What a program is given to read. A large input stays on disk, and is only ever streamed.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use blake3::Hash;
use serde::{Serialize, Serializer};

use crate::basics::text;

/// From this size on an input is not held in memory.
const LARGE: u64 = 1 << 20;

/// How much of a large input is read at a time, and how much of its start is kept.
const CHUNK: u64 = 256 * 1024;
const START: usize = 8 * 1024;

#[derive(Clone, Debug)]
pub enum Input {
    Held(Arc<[u8]>),
    OnDisk(Arc<LargeFile>),
}

/// How a saved file differs from what programs get.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mending {
    Nothing,
    /// UTF-8, with `\n` for each line end.
    Text,
    /// The same, and an unfinished last line is finished.
    WholeLines,
}

#[derive(Debug)]
pub struct LargeFile {
    path: PathBuf,
    mending: Mending,
    /// These are of the mended bytes.
    size: usize,
    hash: Hash,
    start: Vec<u8>,
}

impl Input {
    pub fn read(path: &Path, mending: Mending) -> io::Result<Input> {
        if path.metadata()?.len() >= LARGE
            && let Some(large) = LargeFile::measure(path, mending)?
        {
            return Ok(Input::OnDisk(Arc::new(large)));
        }
        Ok(Input::mended(&std::fs::read(path)?, mending))
    }

    pub fn mended(saved: &[u8], mending: Mending) -> Input {
        if mending == Mending::Nothing {
            return saved.into();
        }
        let mut bytes = text::clean(saved);
        let is_unfinished = bytes.last().is_some_and(|&last| last != b'\n') && !bytes.contains(&0);
        if is_unfinished && mending == Mending::WholeLines {
            bytes.push(b'\n');
        }
        Input::Held(bytes.into())
    }

    pub fn size(&self) -> usize {
        match self {
            Input::Held(bytes) => bytes.len(),
            Input::OnDisk(file) => file.size,
        }
    }

    pub fn hash(&self) -> Hash {
        match self {
            Input::Held(bytes) => blake3::hash(bytes),
            Input::OnDisk(file) => file.hash,
        }
    }

    /// All of it, unless it is large.
    pub fn held(&self) -> Option<&Arc<[u8]>> {
        if let Input::Held(bytes) = self { Some(bytes) } else { None }
    }

    /// All of a small input, and the first few thousand bytes of a large one.
    pub fn start(&self) -> &[u8] {
        match self {
            Input::Held(bytes) => bytes,
            Input::OnDisk(file) => &file.start,
        }
    }

    pub fn excerpt(&self, limit: usize) -> String {
        text::excerpt_of_start(self.start(), self.size(), limit)
    }

    pub fn whole(&self) -> io::Result<Arc<[u8]>> {
        if let Some(bytes) = self.held() {
            return Ok(bytes.clone());
        }
        let mut bytes = Vec::with_capacity(self.size());
        self.write_to(&mut bytes).map(|()| bytes.into())
    }

    /// It fails if the file is no longer the one that was measured.
    pub fn write_to(&self, to: &mut impl Write) -> io::Result<()> {
        let file = match self {
            Input::Held(bytes) => return to.write_all(bytes),
            Input::OnDisk(file) => file,
        };
        let mut hash = blake3::Hasher::new();
        let is_whole = stream(&file.path, file.mending, |bytes| {
            hash.update(bytes);
            to.write_all(bytes)
        })?;
        if is_whole && hash.finalize() == file.hash {
            return Ok(());
        }
        Err(io::Error::other("it has changed since `judge` started"))
    }
}

impl LargeFile {
    /// None for a file that can only be mended as a whole.
    fn measure(path: &Path, mending: Mending) -> io::Result<Option<LargeFile>> {
        let (mut hash, mut start) = (blake3::Hasher::new(), Vec::new());
        let is_whole = stream(path, mending, |bytes| {
            hash.update(bytes);
            start.extend(bytes.iter().take(START - start.len()));
            Ok(())
        })?;
        let (size, hash) = (hash.count() as usize, hash.finalize());
        Ok(is_whole.then(|| LargeFile { path: path.to_owned(), mending, size, hash, start }))
    }
}

/// Passes on the mended file in pieces. Returns false on meeting what is not plain UTF-8 text.
fn stream(
    path: &Path,
    mending: Mending,
    mut take: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<bool> {
    let mut file = BufReader::new(File::open(path)?);
    if mending != Mending::Nothing && file.fill_buf()?.starts_with(text::BOM) {
        file.consume(text::BOM.len());
    }
    let (mut piece, mut is_finished) = (Vec::new(), true);
    while next_piece(&mut file, &mut piece)? {
        if mending == Mending::Nothing {
            take(&piece)?;
            continue;
        }
        let is_binary = memchr::memchr(0, &piece).is_some();
        let Some(lines) = str::from_utf8(&piece).ok().filter(|_| !is_binary) else {
            return Ok(false);
        };
        is_finished = lines.ends_with(['\n', '\r']);
        match memchr::memchr(b'\r', &piece) {
            Some(_) => take(text::unix_lines(lines).as_bytes())?,
            None => take(&piece)?,
        }
    }
    if mending == Mending::WholeLines && !is_finished {
        take(b"\n")?;
    }
    Ok(true)
}

/// A piece never ends within a character, or between `\r` and `\n`. Returns whether there was one.
fn next_piece(file: &mut BufReader<File>, piece: &mut Vec<u8>) -> io::Result<bool> {
    piece.clear();
    file.by_ref().take(CHUNK).read_to_end(piece)?;
    for _ in 0..3 {
        let goes_on = |next: &u8| next & 0xc0 == 0x80 || *next == b'\n' && piece.ends_with(b"\r");
        let Some(next) = file.fill_buf()?.first().copied().filter(goes_on) else { break };
        piece.push(next);
        file.consume(1);
    }
    Ok(!piece.is_empty())
}

impl Default for Input {
    fn default() -> Input {
        Input::Held(Arc::default())
    }
}

impl From<&[u8]> for Input {
    fn from(bytes: &[u8]) -> Input {
        Input::Held(bytes.into())
    }
}

impl Serialize for Input {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&self.hash().to_hex())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_file_reads_as_it_would_if_it_were_held() {
        let file = tempfile::NamedTempFile::new().unwrap();
        // Their lengths are odd, so pieces end at every place within them.
        let lines: [(&[u8], bool); 6] = [
            (b"12 4\n", true),
            (b"1\r\n", true),
            (b"1\r\r", true),
            ("𝄞é\r\n1".as_bytes(), true),
            (b"\xe9\r\n", false),
            (b"\0\r\n\0\0", false),
        ];
        for (line, streams) in lines {
            for (mark, end) in [("", ""), ("\u{feff}", "7")] {
                let body = line.repeat(LARGE as usize / line.len() + 1);
                let saved = [mark.as_bytes(), &body, end.as_bytes()].concat();
                std::fs::write(&file, &saved).unwrap();
                for mending in [Mending::Nothing, Mending::Text, Mending::WholeLines] {
                    let read = Input::read(file.path(), mending).unwrap();
                    let held = Input::mended(&saved, mending);
                    assert_eq!(read.held().is_none(), streams || mending == Mending::Nothing);
                    assert_eq!((read.hash(), read.excerpt(99)), (held.hash(), held.excerpt(99)));
                    assert!(*read.whole().unwrap() == *held.start());
                }
            }
        }
    }

    #[test]
    fn a_file_that_has_changed_is_not_passed_off_as_the_same() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "1\n".repeat(LARGE as usize)).unwrap();
        let input = Input::read(file.path(), Mending::Text).unwrap();
        std::fs::write(&file, "2\n".repeat(LARGE as usize)).unwrap();
        assert!(input.whole().unwrap_err().to_string().contains("has changed"));
    }
}
