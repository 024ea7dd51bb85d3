//! Reads and writes the records: one file for the class, and one for each student, and one for
//! each content that was handed in.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::file::Stamp;
use super::format1;
use super::swap::{self, Stage};
use crate::basics::{Diagnostic, Fault};
use crate::files::{file_stem, foreign_file_stem};
use crate::model::{
    ClassRecord, FORMAT, HandedIn, LateDays, References, Similarity, StudentRecord,
};

const CLASS_FILE: &str = "records/run.json";
const SIMILARITY_FILE: &str = "records/similarity.json";
const LATE_DAYS_FILE: &str = "records/late-days.json";
const REFERENCES_FILE: &str = "records/references.json";

/// Within a results folder, where a cluster's shards are written until they are merged.
pub const SHARDS: &str = ".shards";

/// Whether a folder is one that `judge` writes results to, and so no student's.
pub fn is_ours(folder: &Path) -> bool {
    folder.join(swap::MANIFEST).is_file() || folder.join(SHARDS).is_dir()
}

pub fn holds_results(folder: &Path) -> bool {
    folder.join(CLASS_FILE).is_file() && folder.join(swap::MANIFEST).is_file()
}

/// A file that is written again whenever the results in `folder` are.
pub fn class_file(folder: &Path) -> PathBuf {
    folder.join(CLASS_FILE)
}

/// Whether any record is there, even if the results are no longer whole.
pub fn once_held_results(folder: &Path) -> bool {
    [CLASS_FILE, "records/students"].iter().any(|name| folder.join(name).exists())
        || swap::manifest(folder).contains(CLASS_FILE)
}

fn record_file(stem: &str) -> String {
    format!("records/students/{stem}.json")
}

/// It has no extension, so that nothing opens it by accident. None if `content` is no hash.
fn content_file(content: &str) -> Option<String> {
    let is_hash = content.len() == 32 && content.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_hash.then(|| format!("records/handed-in/{content}"))
}

fn kept_files(record: &StudentRecord) -> impl Iterator<Item = &HandedIn> {
    record.problems.values().flat_map(|work| &work.files).filter(|file| file.not_kept.is_none())
}

/// The records in a results folder, or in one that is being staged.
pub struct Records {
    folder: PathBuf,
    /// Of the class's file, from before it was read.
    stamp: Stamp,
    /// Its `format` is the one on disk. Whatever that is, all is read as the current one.
    pub class: ClassRecord,
}

impl Records {
    pub fn open(folder: &Path) -> Result<Records, Diagnostic> {
        #[derive(serde::Deserialize)]
        struct Version {
            format: u32,
        }
        swap::settle(folder);
        if !holds_results(folder) {
            let error = Diagnostic::new(format!("there are no results in {}", folder.display()));
            return Err(error.help("run `judge grade` first, or name its folder with --out"));
        }
        let path = folder.join(CLASS_FILE);
        let unreadable = |fault: Fault| Diagnostic::new(fault.to_string());
        let stamp = Stamp::of(&path);
        let class = match read::<Version>(&path).map_err(unreadable)?.format {
            FORMAT => read(&path),
            ..FORMAT => read(&path).map(format1::class),
            _ => {
                let newer = format!("a newer judge wrote the results in {}", folder.display());
                return Err(Diagnostic::new(newer));
            }
        };
        Ok(Records { class: class.map_err(unreadable)?, folder: folder.to_owned(), stamp })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Whether the folder has had other results written to it since these were opened.
    pub fn is_replaced(&self) -> bool {
        self.stamp != Stamp::of(&self.folder.join(CLASS_FILE))
    }

    pub fn student(&self, id: &str) -> Result<StudentRecord, Fault> {
        // Results may come from another system.
        let [own, foreign] =
            [file_stem(id), foreign_file_stem(id)].map(|stem| self.folder.join(record_file(&stem)));
        let path = if own != foreign && !own.is_file() { foreign } else { own };
        if self.class.format == FORMAT {
            let mut record: StudentRecord = read(&path)?;
            record.problems.values_mut().for_each(|work| work.adopt_older_files());
            return Ok(record);
        }
        Ok(format1::student(read(&path)?, &self.class.rubric))
    }

    /// Where the bytes with this hash are, if they are there. A folder may be copied without them.
    pub fn place_of(&self, content: &str) -> Option<PathBuf> {
        let place = self.folder.join(content_file(content)?);
        place.symlink_metadata().is_ok_and(|it| it.is_file()).then_some(place)
    }

    /// None if they are not kept.
    pub fn bytes_of(&self, file: &HandedIn) -> Option<Arc<[u8]>> {
        file.bytes.clone().or_else(|| Some(fs::read(self.place_of(&file.content)?).ok()?.into()))
    }

    /// None in a shard, and in the results of earlier versions.
    pub fn similarity(&self) -> Result<Option<Similarity>, Fault> {
        self.if_there(SIMILARITY_FILE)
    }

    /// Only a class with slip days has them.
    pub fn late_days(&self) -> Result<Vec<LateDays>, Fault> {
        read(&self.folder.join(LATE_DAYS_FILE))
    }

    /// Only a shard has any.
    pub fn references(&self) -> Result<References, Fault> {
        Ok(self.if_there(REFERENCES_FILE)?.unwrap_or_default())
    }

    fn if_there<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Fault> {
        let path = self.folder.join(name);
        path.exists().then(|| read(&path)).transpose()
    }
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<T, Fault> {
    let parse = || Ok(serde_json::from_slice(&fs::read(path)?)?);
    parse().map_err(|error| Fault::io("read", path, error))
}

impl Stage<'_> {
    /// Puts in a record that was read from `earlier` results, with its files. Those are linked,
    /// where the disk can do that.
    pub fn carry_over(&self, record: &StudentRecord, earlier: &Records) -> Result<(), Fault> {
        for file in kept_files(record) {
            if let Some((name, old)) =
                content_file(&file.content).zip(earlier.place_of(&file.content))
            {
                self.make_once(&name, |new| {
                    fs::hard_link(&old, new).or_else(|_| fs::copy(&old, new).map(drop))
                })?;
            }
        }
        self.put_student(record)
    }

    /// Puts in a record, with the files whose bytes it holds.
    pub fn put_student(&self, record: &StudentRecord) -> Result<(), Fault> {
        for file in kept_files(record) {
            if let Some((name, bytes)) = content_file(&file.content).zip(file.bytes.as_ref()) {
                self.make_once(&name, |new| fs::write(new, bytes))?;
            }
        }
        self.write(
            &record_file(&file_stem(&record.id)),
            &serde_json::to_vec(record).expect("plain data"),
        )
    }

    pub fn put_similarity(&self, similarity: &Similarity) -> Result<(), Fault> {
        self.write(SIMILARITY_FILE, &serde_json::to_vec(similarity).expect("plain data"))
    }

    pub fn put_late_days(&self, students: &[LateDays]) -> Result<(), Fault> {
        self.write(LATE_DAYS_FILE, &serde_json::to_vec(students).expect("plain data"))
    }

    pub fn put_references(&self, references: &References) -> Result<(), Fault> {
        self.write(REFERENCES_FILE, &serde_json::to_vec(references).expect("plain data"))
    }

    /// The records that are staged so far, as those of `class`.
    pub fn records(&self, class: ClassRecord) -> Records {
        let stamp = Stamp::of(&self.folder().join(CLASS_FILE));
        Records {
            folder: self.folder().to_owned(),
            stamp,
            class: ClassRecord { format: FORMAT, ..class },
        }
    }

    /// Completes the records, once every student's is in.
    pub fn put_class(&self, class: ClassRecord) -> Result<Records, Fault> {
        let records = self.records(class);
        self.write(CLASS_FILE, &serde_json::to_vec(&records.class).expect("plain data"))?;
        Ok(records)
    }
}
