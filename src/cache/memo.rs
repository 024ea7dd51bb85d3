//! Work that is done once for a whole class, and kept in memory until the command ends.

use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use serde::Serialize;

use super::key::{Key, key};

type Slot = Arc<OnceLock<Box<dyn Any + Send + Sync>>>;

/// When things of one kind are worth making.
pub struct Quota {
    pub kind: &'static str,
    /// How many builds have to want one.
    pub wanted_by: usize,
    /// How many different ones are made.
    pub most: usize,
}

/// Each piece of work is named by a value that holds its kind and all that it depends on.
#[derive(Default)]
pub struct Memo {
    results: Mutex<HashMap<Key, Slot>>,
    counts: Mutex<HashMap<Key, usize>>,
}

impl Memo {
    /// Does the work once, however many threads ask. A failure is kept like any other result.
    pub fn once<T: Clone + Send + Sync + 'static>(
        &self,
        name: &impl Serialize,
        work: impl FnOnce() -> T,
    ) -> T {
        let slot = self.results.lock().unwrap().entry(key(name)).or_default().clone();
        let result = slot.get_or_init(|| Box::new(work()));
        result.downcast_ref::<T>().expect("one name has one kind of result").clone()
    }

    /// Adds to a count, and returns the new count.
    pub fn count(&self, name: &impl Serialize, more: usize) -> usize {
        let name = key(name);
        let mut counts = self.counts.lock().unwrap();
        let count = counts.entry(name).or_default();
        *count += more;
        *count
    }

    /// Counts one more build that wants a thing, and gives it if the quota allows.
    pub fn want<T: Send + Sync + 'static>(
        &self,
        name: &impl Serialize,
        quota: &Quota,
        make: impl FnOnce() -> Option<T>,
    ) -> Option<Arc<T>> {
        let name = (quota.kind, name);
        if self.count(&name, 1) < quota.wanted_by {
            return None;
        }
        self.once(&name, || {
            if self.count(&quota.kind, 1) <= quota.most { make().map(Arc::new) } else { None }
        })
    }
}

#[test]
fn a_thing_is_made_once_enough_builds_want_it_and_only_within_the_quota() {
    let (memo, quota) = (Memo::default(), Quota { kind: "objects", wanted_by: 2, most: 1 });
    let want = |name, made| memo.want(&name, &quota, || Some(made)).map(|made| *made);
    assert_eq!([want("a", 1), want("a", 2), want("a", 3)], [None, Some(2), Some(2)]);
    assert_eq!([want("b", 4), want("b", 5)], [None, None]);
}
