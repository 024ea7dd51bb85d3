//! Results by content. Anything here may vanish or be damaged: that only makes it a miss.

mod key;
mod memo;
mod pack;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::{fs, io};

use walkdir::WalkDir;

pub use self::key::{Key, key};
pub use self::memo::{Memo, Quota};
pub use self::pack::Pack;

/// The only folder in the cache that we fill, trim and clear.
const PACKS: &str = "packs";

pub struct Cache {
    folder: PathBuf,
    bound: u64,
    added: AtomicU64,
    /// Identical submissions that are graded at the same time share a pack, and so their runs.
    open: Mutex<HashMap<Key, Weak<Pack>>>,
    trouble: OnceLock<String>,
}

impl Cache {
    /// Nothing is written until there is something to keep.
    pub fn new(folder: &Path, bound: u64) -> Cache {
        let (added, open, trouble) = Default::default();
        Cache { folder: folder.to_owned(), bound, added, open, trouble }
    }

    /// The entries of one program.
    pub fn pack(&self, program: Key) -> Arc<Pack> {
        let mut open = self.open.lock().unwrap();
        open.get(&program).and_then(Weak::upgrade).unwrap_or_else(|| {
            let pack = Arc::new(Pack::new(self.folder.join(PACKS).join(&program.to_hex()[..32])));
            open.retain(|_, pack| pack.strong_count() > 0);
            open.insert(program, Arc::downgrade(&pack));
            pack
        })
    }

    /// One run adds no more than the bound, so the cache never holds over twice that.
    pub fn put(&self, pack: &Pack, key: Key, value: &[u8]) {
        let size = value.len() as u64;
        let before = self.added.fetch_add(size, Ordering::Relaxed);
        if before + size > self.bound {
            self.added.fetch_sub(size, Ordering::Relaxed);
        } else if let Err(error) = pack
            .append(key, value)
            .or_else(|_| self.create().and_then(|()| pack.append(key, value)))
        {
            self.trouble.get_or_init(|| {
                format!("cannot write to the cache in {}: {error}", self.folder.display())
            });
        }
    }

    fn create(&self) -> io::Result<()> {
        let packs = self.folder.join(PACKS);
        fs::create_dir_all(&packs)?;
        // It holds what programs printed on hidden cases, which must not be committed by accident.
        fs::write(packs.join(".gitignore"), "*\n")
    }

    pub fn trouble(&self) -> Option<&str> {
        self.trouble.get().map(String::as_str)
    }

    /// Each pack with its size, most recently used first.
    fn packs(&self) -> Vec<(PathBuf, u64)> {
        let entries =
            WalkDir::new(self.folder.join(PACKS)).min_depth(1).max_depth(1).into_iter().flatten();
        let entries = entries.filter(|entry| entry.file_name().len() == 32);
        let mut packs: Vec<_> =
            entries.filter_map(|entry| Some((entry.metadata().ok()?, entry.into_path()))).collect();
        packs.sort_by_key(|(metadata, _)| std::cmp::Reverse(metadata.modified().ok()));
        packs.into_iter().map(|(metadata, path)| (path, metadata.len())).collect()
    }

    pub fn size(&self) -> u64 {
        self.packs().iter().map(|(_, size)| size).sum()
    }

    /// Removes the packs that were used longest ago, until `bound` bytes are left.
    pub fn trim_to(&self, bound: u64) -> io::Result<()> {
        let mut total = 0;
        for (path, size) in self.packs() {
            total += size;
            if total <= bound && bound > 0 {
                continue;
            }
            if let Err(error) = fs::remove_file(path)
                && error.kind() != io::ErrorKind::NotFound
            {
                return Err(error);
            }
        }
        Ok(())
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        let _ = self.trim_to(self.bound);
    }
}
