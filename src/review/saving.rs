//! Writes changed fields to their files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::basics::Fault;
use crate::course::markings::{Field, Fields, Slot, Version};
use crate::store;

/// A file that is younger than this is a slip, which nobody has committed.
const SLIP: Duration = Duration::from_secs(60);

/// Leaves each with one file of its own, or none. Returns every file that it touched.
pub fn save(fields: &mut Fields, changed: &BTreeSet<&Field>) -> Result<BTreeSet<PathBuf>, Fault> {
    let own_files = changed.iter().flat_map(|field| &fields.slots[field].files);
    let own_files = BTreeSet::from_iter(own_files.cloned());
    // A merge can leave another field in the same file, and that has to be written too.
    let mut slots = Vec::from_iter(fields.slots.iter_mut().filter(|(field, slot)| {
        changed.contains(field) || slot.files.iter().any(|path| own_files.contains(path))
    }));
    let is_shared = slots.len() > changed.len()
        || slots.iter().map(|(_, slot)| slot.files.len()).sum::<usize>() > own_files.len();
    // Whatever moves out of a file is safe before that file is written.
    slots.sort_by_cached_key(|(field, _)| own_files.contains(&field.path_in(&fields.folder)));
    let (mut old, mut written) = (BTreeSet::new(), BTreeSet::new());
    for (field, slot) in slots {
        let text = String::from_iter(versions(field, slot).iter().map(Version::to_line));
        let usual = field.path_in(&fields.folder);
        let path = slot.files.first().filter(|_| !is_shared).cloned().unwrap_or(usual);
        old.extend(slot.files.drain(..));
        if !text.is_empty() {
            store::save_text(&path, &text)?;
            slot.files.push(path.clone());
            written.insert(path);
        }
    }
    for path in old.difference(&written) {
        std::fs::remove_file(path).map_err(|error| Fault::io("remove", path, error))?;
    }
    Ok(&old | &written)
}

fn versions(field: &Field, slot: &mut Slot) -> Vec<Version> {
    slot.was_read |= slot.files.iter().any(|path| age_of(path) > SLIP);
    if slot.saved.is_empty() && slot.was_read {
        vec![slot.blank(field)]
    } else {
        slot.saved.clone()
    }
}

fn age_of(path: &Path) -> Duration {
    let modified = path.metadata().and_then(|metadata| metadata.modified());
    modified.ok().and_then(|time| time.elapsed().ok()).unwrap_or_default()
}
