//! What the grading of all submissions shares.

use std::any::Any;
use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, OnceLock};

use super::staff::{StaffPrograms, StaffSources};
use crate::basics::JobPool;
use crate::cache::Key;
use crate::toolchain::Toolchains;

type Shared = Arc<OnceLock<Box<dyn Any + Send + Sync>>>;

pub struct Services<'a> {
    pub toolchains: &'a Toolchains,
    pub staff: StaffPrograms<'a>,
    pub job_pool: JobPool,
    /// Only the kind of failure matters, so the second time-out ends a problem that may end early.
    pub is_impatient: bool,
    warnings: Mutex<BTreeSet<String>>,
    shared: Mutex<HashMap<Key, Shared>>,
}

impl<'a> Services<'a> {
    pub fn new(toolchains: &'a Toolchains, staff: StaffSources, jobs: usize) -> Services<'a> {
        Services {
            toolchains,
            staff: StaffPrograms::new(toolchains, staff),
            job_pool: JobPool::new(jobs),
            is_impatient: false,
            warnings: Mutex::default(),
            shared: Mutex::default(),
        }
    }

    /// Does work that is the same for every submission once, however many threads ask.
    pub fn once<T: Clone + Send + Sync + 'static>(&self, key: Key, work: impl FnOnce() -> T) -> T {
        let shared = self.shared.lock().unwrap().entry(key).or_default().clone();
        let done = shared.get_or_init(|| Box::new(work()));
        done.downcast_ref::<T>().expect("one key has one kind of work").clone()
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
