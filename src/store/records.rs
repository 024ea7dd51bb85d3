//! Reads and writes the records: one file for the class, and one for each student.

use std::fs;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::file::Stamp;
use super::format1;
use super::swap::{self, Stage};
use crate::basics::{Diagnostic, Fault};
use crate::files::{file_stem, foreign_file_stem};
use crate::model::{ClassRecord, FORMAT, References, Similarity, StudentRecord};

const CLASS_FILE: &str = "records/run.json";
const SIMILARITY_FILE: &str = "records/similarity.json";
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

/// Whether any record is there, even if the results are no longer whole.
pub fn once_held_results(folder: &Path) -> bool {
    [CLASS_FILE, "records/students"].iter().any(|name| folder.join(name).exists())
        || swap::manifest(folder).contains(CLASS_FILE)
}

fn record_file(stem: &str) -> String {
    format!("records/students/{stem}.json")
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
            return read(&path);
        }
        Ok(format1::student(read(&path)?, &self.class.rubric))
    }

    /// None in a shard, and in the results of earlier versions.
    pub fn similarity(&self) -> Result<Option<Similarity>, Fault> {
        self.if_there(SIMILARITY_FILE)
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
    pub fn put_student(&self, record: &StudentRecord) -> Result<(), Fault> {
        self.write(
            &record_file(&file_stem(&record.id)),
            &serde_json::to_vec(record).expect("plain data"),
        )
    }

    pub fn put_similarity(&self, similarity: &Similarity) -> Result<(), Fault> {
        self.write(SIMILARITY_FILE, &serde_json::to_vec(similarity).expect("plain data"))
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
