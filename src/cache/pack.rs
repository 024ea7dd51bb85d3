//! One file of entries, only ever appended to. Each entry is a key, a length, a checksum and a
//! value. One file for all of a program's runs keeps a regrade to a few system calls.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::{Condvar, Mutex};
use std::time::SystemTime;

use blake3::Hash as Key;

const HEAD: usize = 32 + 8 + 32;

/// Values up to this size are read with the index.
const SMALL: u64 = 1024;

enum Kept {
    Held(Vec<u8>),
    Stored { at: u64, length: u64, checksum: Key },
}

#[derive(Default)]
struct State {
    file: Option<File>,
    entries: Option<HashMap<Key, Kept>>,
    claimed: HashSet<Key>,
}

pub struct Pack {
    path: PathBuf,
    state: Mutex<State>,
    released: Condvar,
}

/// The right to work out one key's value. Others who want it wait until this is dropped.
pub struct Claim<'a> {
    pack: &'a Pack,
    key: Key,
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.pack.state.lock().unwrap().claimed.remove(&self.key);
        self.pack.released.notify_all();
    }
}

fn checksum(key: Key, value: &[u8]) -> Key {
    blake3::keyed_hash(key.as_bytes(), value)
}

impl Pack {
    pub(super) fn new(path: PathBuf) -> Pack {
        Pack { path, state: Mutex::default(), released: Condvar::new() }
    }

    /// The value if it is there and whole, with the claim on it.
    pub fn claim(&self, key: Key) -> (Option<Vec<u8>>, Claim<'_>) {
        let mut state = self
            .released
            .wait_while(self.state.lock().unwrap(), |state| state.claimed.contains(&key))
            .unwrap();
        let State { file, entries, claimed } = &mut *state;
        claimed.insert(key);
        let entries = entries.get_or_insert_with(|| {
            *file = File::options()
                .read(true)
                .append(true)
                .open(&self.path)
                .or_else(|_| File::open(&self.path))
                .ok();
            file.as_ref().and_then(|file| index(file).ok()).unwrap_or_default()
        });
        let value = match (entries.get(&key), file) {
            (Some(Kept::Held(value)), _) => Some(value.clone()),
            (Some(&Kept::Stored { at, length, checksum: stated }), Some(file)) => {
                let mut value = vec![0; length as usize];
                let read = file.seek(SeekFrom::Start(at)).and_then(|_| file.read_exact(&mut value));
                Some(value).filter(|value| read.is_ok() && checksum(key, value) == stated)
            }
            _ => None,
        };
        (value, Claim { pack: self, key })
    }

    pub(super) fn append(&self, key: Key, value: &[u8]) -> io::Result<()> {
        let (length, checksum) = (value.len() as u64, checksum(key, value));
        let State { file, entries, .. } = &mut *self.state.lock().unwrap();
        let mut file: &File = match file {
            Some(file) => file,
            none => {
                none.insert(File::options().read(true).append(true).create(true).open(&self.path)?)
            }
        };
        // Another `judge` may be appending too. Where there are no locks, the checksums still hold.
        let _ = file.lock();
        let written = file.write_all(
            &[key.as_bytes(), &length.to_le_bytes()[..], checksum.as_bytes(), value].concat(),
        );
        let end = written.and_then(|()| file.stream_position());
        let _ = file.unlock();
        entries
            .get_or_insert_default()
            .insert(key, Kept::Stored { at: end? - length, length, checksum });
        Ok(())
    }
}

/// A later entry replaces an earlier one. An end that was torn by a kill is cut off, so that what
/// is appended next can be found.
fn index(file: &File) -> io::Result<HashMap<Key, Kept>> {
    let _ = file.lock();
    let (mut entries, mut at, size) = (HashMap::new(), 0, file.metadata()?.len());
    let mut reader = BufReader::with_capacity(32 * 1024, file);
    let mut head = [0; HEAD];
    while reader.read_exact(&mut head).is_ok() {
        let key = Key::from_slice(&head[..32]).expect("32 bytes");
        let length = u64::from_le_bytes(head[32..40].try_into().expect("8 bytes"));
        let stated = Key::from_slice(&head[40..]).expect("32 bytes");
        let start = at + HEAD as u64;
        if length > size.saturating_sub(start) {
            break;
        } else if length > SMALL {
            reader.seek_relative(length as i64)?;
            entries.insert(key, Kept::Stored { at: start, length, checksum: stated });
        } else {
            let mut value = vec![0; length as usize];
            reader.read_exact(&mut value)?;
            entries.extend((checksum(key, &value) == stated).then_some((key, Kept::Held(value))));
        }
        at = start + length;
    }
    if at < size {
        let _ = file.set_len(at);
    }
    let _ = file.set_modified(SystemTime::now()).and(file.unlock());
    Ok(entries)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damage_anywhere_is_a_miss_that_can_be_made_good() {
        let folder = tempfile::tempdir().unwrap();
        let (path, values) = (folder.path().join("pack"), [vec![1; 5], vec![2; 1100], vec![3; 5]]);
        let fill = || {
            let pack = Pack::new(path.clone());
            let missed = values.iter().filter(|value| {
                let (found, _claim) = pack.claim(blake3::hash(value));
                assert!(found.as_ref().is_none_or(|found| found == *value));
                found.is_none() && pack.append(blake3::hash(value), value).is_ok()
            });
            missed.count()
        };
        assert_eq!([fill(), fill()], [3, 0]);
        let whole = std::fs::read(&path).unwrap();
        for at in (0..whole.len()).step_by(7) {
            let mut flipped = whole.clone();
            flipped[at] ^= 0x10;
            for damaged in [&flipped, &whole[..at]] {
                std::fs::write(&path, damaged).unwrap();
                assert!(fill() > 0, "{at}");
                assert_eq!(fill(), 0, "{at}");
            }
        }
    }
}
