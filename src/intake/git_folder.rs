//! Finds a clone's `.git`, and sees that reading it cannot lead anywhere else.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use super::git::{GitError, Repository};
use super::listing::{self, ClassZip, Place};
use crate::basics::{MIB, Size};
use crate::files::archive::{Kind, Member};
use crate::files::is_hidden_or_litter;

/// All of a `.git` that is read. Its config and its hooks are not.
const READ: &[&str] = &["HEAD", "packed-refs", "refs", "objects", "shallow", "reftable"];

/// Of a `.git` in the class's zip, which has to be unpacked.
const LARGEST_ZIPPED: Size = Size(512 * MIB);

/// The repository of a student's folder, or of the only folder in that.
pub fn open(place: &Place, zip: Option<&ClassZip>) -> Option<Result<Repository, GitError>> {
    match place {
        Place::Disk(folder) => on_disk(folder).or_else(|| on_disk(&only_folder_in(folder)?)),
        Place::Zipped(members) => zipped(members, "", zip).or_else(|| {
            let (only, _) = members.iter().find_map(|(_, member)| member.path.split_once('/'))?;
            let is_within = |(_, member): &(usize, Member)| {
                let first = member.path.split('/').next().unwrap_or_default();
                first == only || first.is_empty() || is_hidden_or_litter(first)
            };
            members.iter().all(is_within).then(|| zipped(members, &format!("{only}/"), zip))?
        }),
    }
}

fn only_folder_in(folder: &Path) -> Option<std::path::PathBuf> {
    let entries = fs::read_dir(folder).ok()?.flatten();
    let entries =
        entries.filter(|entry| !is_hidden_or_litter(&entry.file_name().to_string_lossy()));
    let [only] = &Vec::from_iter(entries)[..] else { return None };
    only.file_type().ok()?.is_dir().then(|| only.path())
}

fn on_disk(clone: &Path) -> Option<Result<Repository, GitError>> {
    let folder = clone.join(".git");
    if !fs::symlink_metadata(&folder).ok()?.is_dir() {
        return Some(Err(GitError::LeadsElsewhere));
    }
    Some(check(&folder).and_then(|()| Repository::open(&folder, None)))
}

/// A link or a list of alternates could lead to another student's work, and a pipe would never end.
fn check(folder: &Path) -> Result<(), GitError> {
    let is_read = |entry: &walkdir::DirEntry| {
        entry.depth() != 1 || READ.iter().any(|name| entry.file_name() == *name)
    };
    for entry in WalkDir::new(folder).into_iter().filter_entry(is_read) {
        let kind = entry.map_err(GitError::damaged)?.file_type();
        if !kind.is_dir() && !kind.is_file() {
            return Err(GitError::LeadsElsewhere);
        }
    }
    if folder.join("objects/info/alternates").exists() {
        return Err(GitError::LeadsElsewhere);
    }
    Ok(())
}

/// `clone` is empty, or ends in a slash.
fn zipped(
    members: &[(usize, Member)],
    clone: &str,
    zip: Option<&ClassZip>,
) -> Option<Result<Repository, GitError>> {
    let folder = format!("{clone}.git");
    if members.iter().any(|(_, member)| member.path == folder && member.kind != Kind::Folder) {
        return Some(Err(GitError::LeadsElsewhere));
    }
    let mut files = Vec::new();
    for (index, member) in members.iter().filter(|(_, member)| member.kind == Kind::File) {
        let path = member.path.strip_prefix(&folder).and_then(|path| path.strip_prefix('/'));
        let is_read = |path: &&str| READ.contains(&path.split('/').next().unwrap_or_default());
        files.extend(path.filter(is_read).map(|path| (*index, path, member.size)));
    }
    (!files.is_empty()).then(|| unpack(&files, zip))
}

/// Each file comes with its index, its path within `.git` and its size.
fn unpack(files: &[(usize, &str, u64)], zip: Option<&ClassZip>) -> Result<Repository, GitError> {
    if files.iter().map(|(_, _, size)| size).sum::<u64>() > LARGEST_ZIPPED.0 {
        return Err(GitError::TooLarge(format!("{LARGEST_ZIPPED} in a zip")));
    }
    let copy = tempfile::tempdir().map_err(GitError::damaged)?;
    fs::create_dir(copy.path().join("objects")).map_err(GitError::damaged)?;
    for (index, path, _) in files {
        let bytes = listing::read_member(zip, *index).map_err(GitError::damaged)?;
        let path = copy.path().join(path);
        let made = fs::create_dir_all(path.parent().expect("it lies in the copy"));
        made.and_then(|()| fs::write(&path, bytes)).map_err(GitError::damaged)?;
    }
    let folder = copy.path().to_owned();
    check(&folder).and_then(|()| Repository::open(&folder, Some(copy)))
}
