//! What the grading of all submissions shares.

use std::collections::BTreeSet;
use std::sync::Mutex;

use super::staff::{StaffPrograms, StaffSources};
use crate::basics::JobPool;
use crate::cache::Memo;
use crate::toolchain::Toolchains;

pub struct Services<'a> {
    pub toolchains: &'a Toolchains,
    pub staff: StaffPrograms<'a>,
    pub job_pool: JobPool,
    /// Only the kind of failure matters, so the second time-out ends a problem that may end early.
    pub is_impatient: bool,
    warnings: Mutex<BTreeSet<String>>,
    pub memo: Memo,
}

impl<'a> Services<'a> {
    pub fn new(toolchains: &'a Toolchains, staff: StaffSources, jobs: usize) -> Services<'a> {
        Services {
            toolchains,
            staff: StaffPrograms::new(toolchains, staff),
            job_pool: JobPool::new(jobs),
            is_impatient: false,
            warnings: Mutex::default(),
            memo: Memo::default(),
        }
    }

    pub fn warn(&self, warning: String) {
        self.warnings.lock().unwrap().insert(warning);
    }

    /// Trouble that changed no grade, each kind once.
    pub fn warnings(&self) -> BTreeSet<String> {
        let cache = self.toolchains.cache.as_ref().and_then(|cache| cache.trouble());
        self.warnings.lock().unwrap().iter().cloned().chain(cache.map(str::to_owned)).collect()
    }
}
