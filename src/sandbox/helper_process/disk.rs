//! Whether the host's disk had room for a run whose case folder is on it.

use std::path::{Path, PathBuf};

use crate::basics::MIB;
use crate::sandbox::{Handicap, Limits, system};

/// Some file systems refuse writes while they still show a little room.
const AS_GOOD_AS_FULL: u64 = MIB;

/// The limit for builds and staff programs is far more than they use.
const ENOUGH_FOR_A_BUILD: u64 = 64 * MIB;

pub struct DiskWatch {
    case: PathBuf,
    pub handicap: Option<Handicap>,
}

impl DiskWatch {
    pub fn start(case: &Path, limits: &Limits) -> DiskWatch {
        let needed =
            if limits.disk == Limits::GENEROUS.disk { ENOUGH_FOR_A_BUILD } else { limits.disk };
        // A program can fill such a disk and empty it again between two samples.
        let is_short = system::room_on_disk(case).is_some_and(|room| room < needed);
        DiskWatch { case: case.to_owned(), handicap: is_short.then_some(Handicap::DiskShort) }
    }

    pub fn sample(&mut self) {
        if system::room_on_disk(&self.case).is_some_and(|room| room < AS_GOOD_AS_FULL) {
            self.handicap = Some(Handicap::DiskFull);
        }
    }
}
