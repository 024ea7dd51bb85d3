//! Stamps that are kept beside the results, for posts whose own the LMS does not show. The file is also
//! the lock against a second push.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::basics::{Diagnostic, Fault, fingerprint};
use crate::remote::stamp::Stamp;
use crate::remote::system::{Giver, Room, Standing};

const FILE: &str = ".pushed";

/// One line of the file. It is written before its post, and again once that has been read back.
#[derive(Serialize, Deserialize)]
pub struct Receipt {
    pub address: String,
    pub student: String,
    pub stamp: Stamp,
    pub is_read_back: bool,
    /// The [`mark`] of the standing then.
    pub save: Option<String>,
}

pub struct Receipts {
    path: PathBuf,
    /// By student, oldest first.
    all: HashMap<String, Vec<Receipt>>,
    file: Option<File>,
}

impl Receipts {
    /// A line that was cut short is passed over.
    pub fn read(results: &Path, address: &str) -> Receipts {
        let mut receipts = Receipts { path: results.join(FILE), all: HashMap::new(), file: None };
        for line in fs::read_to_string(&receipts.path).unwrap_or_default().lines() {
            if let Some(receipt) =
                serde_json::from_str::<Receipt>(line).ok().filter(|it| it.address == address)
            {
                receipts.all.entry(receipt.student.clone()).or_default().push(receipt);
            }
        }
        receipts
    }

    pub fn lock(results: &Path, address: &str) -> Result<Receipts, Diagnostic> {
        let path = results.join(FILE);
        let file = File::options().create(true).read(true).append(true).open(&path);
        let file = file.map_err(|error| Diagnostic::io("write", &path, error))?;
        // Windows lets nobody else read a file that is locked.
        let receipts = Receipts::read(results, address);
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Diagnostic::new(format!("another judge is pushing {}", results.display())));
        }
        Ok(Receipts { file: Some(file), ..receipts })
    }

    pub fn add(&mut self, receipt: Receipt) -> Result<(), Fault> {
        let line = format!("\n{}", serde_json::to_string(&receipt).expect("plain data"));
        let file = self.file.as_mut().expect("it is locked before anything is posted");
        let written = file.write_all(line.as_bytes()).and_then(|()| file.sync_data());
        written.map_err(|error| Fault::io("write", &self.path, error))?;
        self.all.entry(receipt.student.clone()).or_default().push(receipt);
        Ok(())
    }

    /// Gives a standing the stamp that the LMS does not show.
    pub fn complete(&self, student: &str, standing: &mut Standing) {
        let own = self.all.get(student).map_or(&[][..], Vec::as_slice);
        let Some(receipt) = own.iter().rfind(|receipt| receipt.is_there(standing)) else { return };
        if let Some(grade) = standing.grade.as_mut().filter(|it| receipt.stamp.claims(&it.points)) {
            grade.giver = Giver::Judge;
        }
        if standing.feedback != Room::Free {
            standing.stamps.push(receipt.stamp.clone());
        }
        if receipt.is_read_back && standing.feedback == Room::Unseen(receipt.save.clone()) {
            standing.feedback = Room::Unseen(None);
        }
    }
}

/// Differs once there has been another post.
pub fn mark(standing: &Standing) -> Option<String> {
    match &standing.feedback {
        Room::Unseen(save) => save.clone(),
        Room::Free => Some(fingerprint(&standing.stamps)),
        Room::Off | Room::Taken => None,
    }
}

impl Receipt {
    /// A post that was never read back counts only if it shows: its grade is there, and the save is not
    /// the one from before it.
    fn is_there(&self, standing: &Standing) -> bool {
        let has_its_grade = standing.grade.as_ref().is_some_and(|it| self.stamp.claims(&it.points));
        match &standing.feedback {
            // It is for a grade whose comment was refused, and any later stamp takes over.
            Room::Free => self.is_read_back && self.save == mark(standing),
            Room::Unseen(None) => false,
            _ if self.is_read_back => true,
            room => {
                (has_its_grade || self.stamp.is_early) && *room != Room::Unseen(self.save.clone())
            }
        }
    }
}
