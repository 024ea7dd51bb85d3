//! Replaces the reports in a folder all together, leaving other people's files there alone.
//!
//! New files are written under `.staging`. Renaming that to `.ready` commits them. Then all the old
//! files move out before any new one moves in, so the two never stand together, and whoever opens
//! the folder next finishes a swap that was cut short.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use walkdir::WalkDir;

use super::edits::{Edited, HASHES, Written, keep_beside};
use super::file::replace;
use crate::basics::{Diagnostic, Fault};

/// Lists every file that we wrote.
pub const MANIFEST: &str = "records/files.json";
const LOCK: &str = ".lock";
const STAGING: &str = ".staging";
const READY: &str = ".ready";
/// Within `.ready`: where the old files go, and the mark that they all have.
const OLD: &str = ".old";
const CLEARED: &str = ".cleared";
/// What the name of a withdrawn file ends in.
const OUTDATED: &str = ".outdated";

/// A results folder that no other `judge` is writing to.
pub struct Out {
    folder: PathBuf,
    _lock: File,
}

impl Out {
    /// `planned` names the files that are going to be written, none of which may be somebody else's.
    pub fn lock(
        folder: &Path,
        planned: impl IntoIterator<Item = String>,
    ) -> Result<Out, Diagnostic> {
        settle(folder);
        let ours = manifest(folder);
        let is_taken =
            |name: &String| !ours.contains(name) && folder.join(name).symlink_metadata().is_ok();
        if let Some(name) = planned.into_iter().find(is_taken) {
            let error = format!(
                "{} would be replaced, and judge did not write it",
                folder.join(name).display()
            );
            return Err(Diagnostic::new(error).help("move it, or choose another folder with --out"));
        }
        match fs::create_dir_all(folder).and_then(|()| lock(folder)) {
            Ok(lock) => Ok(Out { folder: folder.to_owned(), _lock: lock }),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                let error =
                    Diagnostic::new(format!("another judge is writing to {}", folder.display()));
                Err(error.help("wait for it, or choose another folder with --out"))
            }
            Err(error) => Err(Diagnostic::io("write to", folder, error)),
        }
    }

    /// Puts one file beside those that are there. The next results replace it with the rest.
    /// Returns where the old one is kept, if a person had edited it.
    pub fn add(&self, name: &str, bytes: &[u8]) -> Result<Option<Edited>, Fault> {
        let (path, mut written) = (self.folder.join(name), Written::read(&self.folder));
        let kept = written.is_edited(name, MANIFEST).then(|| keep_beside(&path, &path));
        let kept = kept.transpose().map_err(|error| Fault::io("keep", &path, error))?;
        self.list(&[name, HASHES])?;
        replace(&path, bytes)?;
        written.note(name);
        replace(&self.folder.join(HASHES), &written.to_json()).map(|()| kept)
    }

    /// Gives those of the files that are ours a name that says that they are out of date. The
    /// next results remove them. Returns whether there were any.
    pub fn withdraw(&self, names: &[&str]) -> Result<bool, Fault> {
        let (ours, mut written) = (manifest(&self.folder), Written::read(&self.folder));
        let mut has_any = false;
        for name in names.iter().filter(|name| ours.contains(**name)) {
            let (path, outdated) = (self.folder.join(name), format!("{name}{OUTDATED}"));
            if !path.exists() {
                continue;
            }
            has_any = true;
            let failed = |error| Fault::io("set aside", &path, error);
            if written.is_edited(name, MANIFEST) {
                keep_beside(&path, &path).map_err(failed)?;
                continue;
            }
            self.list(&[&outdated, HASHES])?;
            fs::rename(&path, self.folder.join(&outdated)).map_err(failed)?;
            written.note(&outdated);
            replace(&self.folder.join(HASHES), &written.to_json())?;
        }
        Ok(has_any)
    }

    /// The manifest keeps its time, which stands for that of the reports.
    fn list(&self, names: &[&str]) -> Result<(), Fault> {
        let (path, mut ours) = (self.folder.join(MANIFEST), manifest(&self.folder));
        let time = path.metadata().and_then(|file| file.modified());
        ours.extend(names.iter().chain([&MANIFEST]).map(|name| (*name).to_owned()));
        replace(&path, &serde_json::to_vec(&ours).expect("plain data"))?;
        let _ = time.and_then(|time| File::options().write(true).open(&path)?.set_modified(time));
        Ok(())
    }

    pub fn stage(&self) -> Result<Stage<'_>, Fault> {
        let folder = self.folder.join(STAGING);
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir(&folder).map_err(|error| Fault::io("write", &folder, error))?;
        Ok(Stage { out: self, folder, written: Mutex::default() })
    }
}

fn lock(folder: &Path) -> io::Result<File> {
    // Windows locks no file that is open only to append.
    let file = File::options().create(true).read(true).append(true).open(folder.join(LOCK))?;
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => Err(io::ErrorKind::WouldBlock.into()),
        // Some network file systems have no locks, which is no reason not to grade.
        _ => Ok(file),
    }
}

/// Finishes a swap that was cut short, unless its owner is still at it.
pub fn settle(folder: &Path) {
    if folder.join(READY).exists()
        && let Ok(_lock) = lock(folder)
    {
        let _ = swap_in(folder);
    }
}

pub(super) fn manifest(folder: &Path) -> BTreeSet<String> {
    let listed =
        fs::read(folder.join(MANIFEST)).ok().and_then(|json| serde_json::from_slice(&json).ok());
    listed.unwrap_or_default()
}

/// New results, which nobody sees until [`Stage::commit`].
pub struct Stage<'a> {
    out: &'a Out,
    folder: PathBuf,
    written: Mutex<BTreeSet<String>>,
}

impl Stage<'_> {
    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn create(&self, name: &str) -> Result<Staged, Fault> {
        let path = self.folder.join(name);
        let created = File::create_new(&path).or_else(|_| {
            fs::create_dir_all(path.parent().unwrap_or(&self.folder))?;
            File::create_new(&path)
        });
        let created = created.map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => io::Error::other(
                "two ids differ only in case, which this disk ignores; rename one of them",
            ),
            _ => error,
        });
        self.written.lock().unwrap().insert(name.to_owned());
        let shown = self.out.folder.join(name);
        Ok(Staged {
            file: BufWriter::new(created.map_err(|e| Fault::io("write", &shown, e))?),
            shown,
        })
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Fault> {
        let mut file = self.create(name)?;
        file.append(bytes).and_then(|()| file.close())
    }

    /// For a file that several may ask for: only the first has to `make` it, at the path given.
    pub(super) fn make_once(
        &self,
        name: &str,
        make: impl FnOnce(&Path) -> io::Result<()>,
    ) -> Result<(), Fault> {
        if !self.written.lock().unwrap().insert(name.to_owned()) {
            return Ok(());
        }
        let path = self.folder.join(name);
        let made =
            fs::create_dir_all(path.parent().unwrap_or(&self.folder)).and_then(|()| make(&path));
        made.map_err(|error| Fault::io("write", &self.out.folder.join(name), error))
    }

    /// Returns where the old reports that a person had edited are kept.
    pub fn commit(self) -> Result<Vec<Edited>, Fault> {
        let mut written = self.written.lock().unwrap().clone();
        let mut hashes = Written::read(&self.folder);
        written.iter().for_each(|name| hashes.note(name));
        self.write(HASHES, &hashes.to_json())?;
        written.extend([MANIFEST, HASHES].map(str::to_owned));
        self.write(MANIFEST, &serde_json::to_vec(&written).expect("plain data"))?;
        let out = &self.out.folder;
        let committed = fs::rename(&self.folder, out.join(READY)).and_then(|()| swap_in(out));
        committed.map_err(|error| Fault::io("replace the reports in", out, error))
    }
}

impl Drop for Stage<'_> {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.folder);
    }
}

/// A staged file that is written piece by piece.
pub struct Staged {
    file: BufWriter<File>,
    shown: PathBuf,
}

impl Staged {
    pub fn append(&mut self, bytes: impl AsRef<[u8]>) -> Result<(), Fault> {
        self.file.write_all(bytes.as_ref()).map_err(|error| Fault::io("write", &self.shown, error))
    }

    pub fn close(mut self) -> Result<(), Fault> {
        self.file.flush().map_err(|error| Fault::io("write", &self.shown, error))
    }
}

impl Write for Staged {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl io::Seek for Staged {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

/// Each step can be repeated after a kill. Returns where edited reports are kept.
fn swap_in(out: &Path) -> io::Result<Vec<Edited>> {
    let ready = out.join(READY);
    let old = ready.join(OLD);
    if !ready.join(CLEARED).exists() {
        fs::create_dir_all(&old)?;
        let listed = manifest(out).into_iter().chain(manifest(&old));
        let tops = listed.filter_map(|name| top_level_name(&name));
        for top in tops.chain(names_in(&ready)?).collect::<BTreeSet<_>>() {
            if out.join(&top).symlink_metadata().is_ok() {
                fs::rename(out.join(&top), old.join(&top))?;
            }
        }
        File::create(ready.join(CLEARED))?;
    }
    for name in names_in(&ready)? {
        fs::rename(ready.join(&name), out.join(&name))?;
    }
    let mut kept = Vec::new();
    if old.exists() {
        give_back_foreign_files(&old, out)?;
        kept = keep_edited_files(&old, out)?;
        // Without its manifest, a half-removed `.old` would look like other people's files.
        let _ = fs::remove_dir_all(ready.join(".spent"));
        fs::rename(&old, ready.join(".spent"))?;
    }
    fs::remove_dir_all(ready).map(|()| kept)
}

/// The entries of a folder, apart from the hidden ones that the swap itself makes.
fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    names.retain(|name| !name.starts_with('.'));
    Ok(names)
}

/// The first part of a path in a manifest, unless it is hidden or leads outside the folder.
fn top_level_name(path: &str) -> Option<String> {
    let top = path.split('/').next()?;
    (!top.starts_with('.') && !top.is_empty()).then(|| top.to_owned())
}

fn give_back_foreign_files(old: &Path, out: &Path) -> io::Result<()> {
    let ours: BTreeSet<PathBuf> = manifest(old).into_iter().map(|name| old.join(name)).collect();
    let entries =
        WalkDir::new(old).into_iter().collect::<Result<Vec<_>, _>>().map_err(io::Error::other)?;
    for entry in
        entries.iter().filter(|entry| !entry.file_type().is_dir() && !ours.contains(entry.path()))
    {
        let place = out.join(entry.path().strip_prefix(old).map_err(io::Error::other)?);
        fs::create_dir_all(place.parent().unwrap_or(out))?;
        if place.symlink_metadata().is_ok() {
            keep_beside(entry.path(), &place)?;
        } else {
            fs::rename(entry.path(), place)?;
        }
    }
    Ok(())
}

fn keep_edited_files(old: &Path, out: &Path) -> io::Result<Vec<Edited>> {
    let (written, mut kept) = (Written::read(old), Vec::new());
    for name in manifest(old).iter().filter(|name| written.is_edited(name, MANIFEST)) {
        let (file, place) = (old.join(name), out.join(name));
        if !name.split('/').any(|part| part == "..")
            && fs::read(&file).ok() != fs::read(&place).ok()
        {
            fs::create_dir_all(place.parent().unwrap_or(out))?;
            kept.push(keep_beside(&file, &place)?);
        }
    }
    Ok(kept)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stage<'a>(out: &'a Out, files: &[&str], text: &str) -> Stage<'a> {
        let stage = out.stage().unwrap();
        files.iter().for_each(|name| stage.write(name, text.as_bytes()).unwrap());
        stage
    }

    #[test]
    fn an_edited_report_is_kept_beside_the_new_one() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name| folder.path().join(name);
        let out = Out::lock(folder.path(), []).unwrap();
        stage(&out, &["a.csv", "feedback/1.txt", "feedback/2.txt"], "old").commit().unwrap();
        fs::write(at("feedback/1.txt"), "one").unwrap();
        fs::write(at("feedback/2.txt"), "two").unwrap();
        let kept = stage(&out, &["a.csv", "feedback/1.txt"], "new").commit().unwrap();
        assert_eq!(kept, ["feedback/1.txt.yours", "feedback/2.txt.yours"].map(at).map(Edited));

        // As an earlier version left it.
        fs::remove_file(at(HASHES)).unwrap();
        let later = std::time::SystemTime::now() + std::time::Duration::from_secs(60);
        File::create(at("feedback/1.txt")).unwrap().set_modified(later).unwrap();
        let kept = stage(&out, &["a.csv", "feedback/1.txt"], "newer").commit().unwrap();
        assert_eq!(kept, [Edited(at("feedback/1.txt.yours.yours"))]);
        assert_eq!(fs::read_to_string(at("feedback/1.txt.yours")).unwrap(), "one");
    }

    #[test]
    fn a_swap_that_was_cut_short_is_finished_by_the_next_reader() {
        let folder = tempfile::tempdir().unwrap();
        let (at, read) = (|name| folder.path().join(name), |path| fs::read_to_string(path).ok());
        let out = Out::lock(folder.path(), []).unwrap();
        stage(&out, &["a.csv", "gone.csv", "feedback/1.txt"], "old").commit().unwrap();
        fs::write(at("feedback/mine.txt"), "mine").unwrap();

        let new = stage(&out, &["a.csv", "feedback/2.txt", MANIFEST], "new");
        fs::rename(new.folder(), at(READY)).unwrap();
        fs::create_dir(at(".ready/.old")).unwrap();
        fs::rename(at("records"), at(".ready/.old/records")).unwrap();
        drop(new);
        drop(out);

        settle(folder.path());
        let found = ["a.csv", "feedback/2.txt", "feedback/mine.txt", "gone.csv", "feedback/1.txt"]
            .map(at)
            .map(read);
        assert_eq!(
            found.each_ref().map(Option::as_deref),
            [Some("new"), Some("new"), Some("mine"), None, None]
        );
        assert!(!at(READY).exists());
    }
}
