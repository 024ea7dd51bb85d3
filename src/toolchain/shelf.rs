//! Things that are made once for a whole class, when enough submissions have wanted them.

use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use crate::cache::{Key, KeyMaker};

type Slot = Arc<OnceLock<Option<Arc<dyn Any + Send + Sync>>>>;

/// When things of one kind are worth making.
pub struct Quota {
    pub kind: &'static str,
    /// How many builds have to want one.
    pub wanted_by: usize,
    /// How many different ones are made.
    pub most: usize,
}

#[derive(Default)]
pub struct Shelf {
    slots: Mutex<HashMap<Key, Slot>>,
    counts: Mutex<HashMap<Key, usize>>,
}

impl Shelf {
    /// Adds to a key's count, and returns the new count.
    pub fn count(&self, key: Key, more: usize) -> usize {
        let mut counts = self.counts.lock().unwrap();
        let count = counts.entry(key).or_default();
        *count += more;
        *count
    }

    /// Counts one more build that wants it, and gives it if the quota allows.
    pub fn want<T: Send + Sync + 'static>(
        &self,
        key: Key,
        quota: &Quota,
        make: impl FnOnce() -> Option<T>,
    ) -> Option<Arc<T>> {
        if self.count(key, 1) < quota.wanted_by {
            return None;
        }
        self.get_or_make(key, || {
            let made = self.count(KeyMaker::default().data(&quota.kind).finish(), 1);
            (made <= quota.most).then(make).flatten()
        })
    }

    /// Makes it once, however many threads ask. One that could not be made is not tried again.
    pub fn get_or_make<T: Send + Sync + 'static>(
        &self,
        key: Key,
        make: impl FnOnce() -> Option<T>,
    ) -> Option<Arc<T>> {
        let slot = self.slots.lock().unwrap().entry(key).or_default().clone();
        let made = slot.get_or_init(|| make().map(|made| Arc::new(made) as _)).clone()?;
        Some(made.downcast().expect("one key has one kind of thing"))
    }
}
