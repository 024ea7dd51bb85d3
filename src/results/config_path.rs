//! Where the config of some results is. They store the way to it from their own folder, so that it
//! holds when the two are moved or copied together.

use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::model::ClassRecord;

/// Stores the way from `folder`, which the results of `class` go to, to `config`.
pub(super) fn store(class: &mut ClassRecord, folder: &Path, config: &Path) {
    if let Some(inputs) = &mut class.inputs
        && let (Ok(folder), Ok(config)) = (fs::canonicalize(folder), fs::canonicalize(config))
    {
        inputs.config = Some(way(&folder, &config).to_string_lossy().into_owned());
    }
}

/// The config that the `class` in `folder` was graded by, if it is still there.
pub fn stored(class: &ClassRecord, folder: &Path) -> Option<PathBuf> {
    let way = class.inputs.as_ref()?.config.as_ref()?;
    fs::canonicalize(folder.join(way)).ok()
}

fn way(from: &Path, to: &Path) -> PathBuf {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(to.components().skip(shared)).collect()
}

#[test]
fn the_way_goes_up_to_what_two_paths_share() {
    let found = way(Path::new("/course/out/lab"), Path::new("/course/lab/judge.toml"));
    assert_eq!(found, Path::new("../../lab/judge.toml"));
}
