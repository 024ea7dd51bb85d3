//! Gathers one student's files from folders and archives, within the limits.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::submission::{Extent, MOST_FILES, Submission};
use super::supplied::Places;
use super::unnamed::Room;
use super::{names, tool_folders};
use crate::basics::{MIB, Size, fingerprint};
use crate::files::archive::{self, Allowance, Kind, Member};
use crate::files::{File, base_name, file_name, folder_of, is_hidden_or_litter, is_litter};
use crate::model::{HandedIn, LARGEST_KEPT_FILE, NotKept, Unused, content_of};
use crate::syntax::notebook;

const LARGEST_FILE: u64 = 16 * MIB;
/// Most of it is stored plots.
const LARGEST_NOTEBOOK: u64 = 64 * MIB;
const LARGEST_ARCHIVE: u64 = 256 * MIB;
/// The files of one student that are read, together.
const MOST_BYTES: u64 = 128 * MIB;
/// What is read of one student's documents and the like, together.
const ATTACHMENTS: Room = Room { files: MOST_FILES, bytes: 64 * MIB };
/// What is read only for its hash, of files that are past a limit.
const MOST_HASHED: u64 = 128 * MIB;
/// Archives within archives.
const DEEPEST: u32 = 4;

impl Submission {
    /// Reads a file or a folder, leaving out the `private` paths that lie within it.
    pub fn read(path: &Path, private: &[PathBuf]) -> Submission {
        let mut builder = SubmissionBuilder::new();
        let name = if path.is_dir() { String::new() } else { file_name(path) };
        builder.disk(&name, path, &real_paths(private));
        builder.finish()
    }

    /// One that holds nothing but the reason why its work cannot be read.
    pub fn unreadable(what: &str, reason: String) -> Submission {
        let mut builder = SubmissionBuilder::new();
        builder.damage(what, reason);
        builder.finish()
    }
}

/// Those of the paths that exist, with links resolved.
pub fn real_paths(paths: &[PathBuf]) -> Vec<PathBuf> {
    paths.iter().filter_map(|path| fs::canonicalize(path).ok()).collect()
}

pub const NAMED_BY_CONFIG: &str =
    "the config names it as one of the staff's own; give the config a copy of it";

/// Whether one of the `private` paths, which start with the config's, is rather a student's work
/// that staff have taken for their reference. `around` is the submission or the class.
pub fn is_a_students(path: &Path, around: &Path, private: &[PathBuf]) -> bool {
    let is_beside_config = private.first().is_some_and(|config| config.starts_with(around));
    let is_output = crate::store::is_ours(path) || path.join("packs").exists();
    let is_empty = fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none());
    let name = file_name(path);
    !is_beside_config
        && !is_output
        && !is_empty
        && !names::is_data(&name)
        && !is_hidden_or_litter(&name)
}

/// Builds a [`Submission`] file by file, within the limits for one student.
pub struct SubmissionBuilder {
    submission: Submission,
    files: BTreeMap<String, Arc<[u8]>>,
    bytes: u64,
    allowance: Allowance,
    attachments: BTreeMap<String, Arc<[u8]>>,
    room_for_attachments: Room,
    hashed: u64,
    /// Each with its slash.
    tool_folders: HashSet<String>,
}

impl SubmissionBuilder {
    pub fn new() -> SubmissionBuilder {
        SubmissionBuilder {
            submission: Submission::default(),
            files: BTreeMap::new(),
            bytes: 0,
            allowance: Allowance::STUDENT,
            attachments: BTreeMap::new(),
            room_for_attachments: ATTACHMENTS,
            hashed: 0,
            tool_folders: HashSet::new(),
        }
    }

    pub fn skip(&mut self, path: &str, reason: &str) {
        self.submission.unused.push(Unused::new(path, reason));
    }

    pub fn damage(&mut self, path: &str, reason: String) {
        self.skip(path, &reason);
        self.submission.damaged.push(Unused::new(path, reason));
    }

    /// Adds what is at `place` under the name `path`. Only `place` itself may be a link.
    pub fn disk(&mut self, path: &str, place: &Path, private: &[PathBuf]) {
        let root = fs::canonicalize(place).unwrap_or_else(|_| place.to_owned());
        let mut walk = WalkDir::new(&root).into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let what = if path.is_empty() { "a folder" } else { path };
                    self.damage(what, format!("it cannot be read ({error})"));
                    continue;
                }
            };
            let within = entry.path().strip_prefix(&root).unwrap_or(entry.path());
            let parts = within.iter().map(|part| file_name(part.as_ref()).replace('\\', "_"));
            let name: Vec<String> =
                [path.to_owned()].into_iter().chain(parts).filter(|p| !p.is_empty()).collect();
            let name = name.join("/");
            let is_ours = entry.depth() > 0 && private.iter().any(|ours| ours == entry.path());
            if is_ours && is_a_students(entry.path(), &root, private) {
                self.damage(&name, NAMED_BY_CONFIG.to_owned());
            }
            if entry.file_type().is_dir() {
                let is_results = entry.depth() > 0 && crate::store::is_ours(entry.path());
                let has = |mark: &str| entry.path().join(mark).exists();
                if entry.depth() > 0 && tool_folders::is_tool_folder(base_name(&name), has) {
                    self.tool_folders.insert(format!("{name}/"));
                }
                if is_ours || is_results || !self.admits(&format!("{name}/")) {
                    walk.skip_current_dir();
                } else if entry.depth() > 0 {
                    self.add_folder(&name);
                }
            } else if !is_ours {
                let kind = if entry.file_type().is_file() { Kind::File } else { Kind::Special };
                let size = entry.metadata().map_or(0, |metadata| metadata.len());
                self.add(&name, kind, size, 0, || {
                    fs::read(entry.path()).map_err(|e| e.to_string())
                });
            }
        }
    }

    /// Has to be called before an archive's members are added under `folder`.
    pub fn find_tool_folders<'m>(
        &mut self,
        folder: &str,
        members: impl Iterator<Item = &'m Member>,
    ) {
        let paths: Vec<String> = members.map(|member| format!("{folder}{}", member.path)).collect();
        self.tool_folders.extend(tool_folders::among(&paths));
    }

    /// Whether a path lies outside litter and tools' folders, the second of which are listed.
    fn admits(&mut self, path: &str) -> bool {
        if is_litter(base_name(path)) || folder_of(path).split('/').any(is_hidden_or_litter) {
            return false;
        }
        let mut folders = path.match_indices('/').map(|(at, _)| &path[..=at]);
        let Some(folder) = folders.find(|folder| self.tool_folders.contains(*folder)) else {
            return true;
        };
        let listed = Unused::new(folder, "it is a folder that a tool made");
        if self.submission.unused.last() != Some(&listed) {
            self.submission.unused.push(listed);
        }
        false
    }

    /// Adds a member of an archive, with `prefix` before its path.
    pub fn add_member(
        &mut self,
        prefix: &str,
        member: &Member,
        depth: u32,
        read: impl FnOnce() -> Result<Vec<u8>, String>,
    ) {
        let path = format!("{prefix}{}", member.path);
        if !member.has_bad_name {
            return self.add(&path, member.kind, member.size, depth, read);
        }
        if member.kind == Kind::Folder || !self.admits(&path) {
            return;
        }
        if names::is_document(&path) || names::is_dotfile(base_name(&path)) {
            self.skip(&path, archive::BAD_NAME);
        } else {
            self.damage(&path, archive::BAD_NAME.to_owned());
        }
    }

    /// Adds one entry, reading it only if it can matter. `depth` counts the archives around it.
    pub fn add(
        &mut self,
        path: &str,
        kind: Kind,
        size: u64,
        depth: u32,
        read: impl FnOnce() -> Result<Vec<u8>, String>,
    ) {
        if kind == Kind::Folder && self.admits(&format!("{}/", path.trim_end_matches('/'))) {
            self.add_folder(path);
        }
        if kind == Kind::Folder || !self.admits(path) {
            return;
        }
        let is_hidden = names::is_dotfile(base_name(path));
        if kind == Kind::Special {
            if !is_hidden {
                self.skip(path, "it is a link or a special file, and those are not followed");
            }
            return;
        }
        let reason = why_not_work(path).filter(|_| !is_hidden);
        if is_hidden || reason.is_some() {
            return self.set_aside(path, reason, size, read);
        }
        if size > largest(path) {
            self.leave_out(path, size, NotKept::TooLarge, read);
            return self
                .damage(path, format!("it is larger than the limit of {}", Size(largest(path))));
        }
        match read() {
            Ok(bytes) if archive::stem(path).is_some() => self.unpack(path, &bytes, depth + 1),
            Ok(bytes) => self.keep(path, bytes),
            Err(error) => {
                self.damage(path, format!("it cannot be read: {error}"));
                self.leave_out(path, size, NotKept::Unreadable, || Err(error));
            }
        }
    }

    fn add_folder(&mut self, path: &str) {
        if self.submission.folders.len() < MOST_FILES {
            self.submission.folders.push(format!("{}/", path.trim_end_matches('/')));
        }
    }

    /// Keeps a file that cannot be the work as an attachment, and lists it if there is a `reason`.
    fn set_aside(
        &mut self,
        path: &str,
        reason: Option<&str>,
        size: u64,
        read: impl FnOnce() -> Result<Vec<u8>, String>,
    ) {
        if let Some(reason) = reason {
            self.skip(path, reason);
            if names::is_closed_archive(path) {
                self.submission.unopened.push(Unused::new(path, reason));
            }
        }
        if size > largest(path) {
            return self.leave_out(path, size, NotKept::TooLarge, read);
        }
        if size > self.room_for_attachments.bytes {
            return self.leave_out(path, size, NotKept::NoRoom, read);
        }
        match read() {
            Ok(bytes) if self.attach(path, &bytes) => {}
            Ok(bytes) => self.leave_out(path, size, NotKept::NoRoom, || Ok(bytes)),
            Err(error) => self.leave_out(path, size, NotKept::Unreadable, || Err(error)),
        }
    }

    /// Returns whether there was room.
    fn attach(&mut self, path: &str, bytes: &[u8]) -> bool {
        let fits =
            bytes.len() as u64 <= LARGEST_KEPT_FILE && self.room_for_attachments.take(bytes.len());
        if fits {
            // Two uploads may bring one name, and a marker has to see both.
            let is_free =
                |place: &String| self.attachments.get(place).is_none_or(|it| **it == *bytes);
            let place = places_for(path).find(is_free);
            self.attachments.extend(place.map(|place| (place, bytes.into())));
        }
        fits
    }

    /// Notes a file that is not held, with a hash by which a change to it shows.
    fn leave_out(
        &mut self,
        path: &str,
        size: u64,
        why: NotKept,
        read: impl FnOnce() -> Result<Vec<u8>, String>,
    ) {
        if self.submission.left_out.len() >= MOST_FILES {
            return;
        }
        let mut bytes = Vec::new();
        if size <= MOST_HASHED - self.hashed {
            self.hashed += size;
            bytes = read().unwrap_or_default();
        }
        let is_read = bytes.len() as u64 == size;
        let content = if is_read { content_of(&bytes) } else { fingerprint(&size) };
        let (path, not_kept) = (path.to_owned(), Some(why));
        self.submission.left_out.push(HandedIn {
            path,
            size,
            content,
            not_kept,
            ..HandedIn::default()
        });
    }

    fn keep(&mut self, path: &str, bytes: Vec<u8>) {
        self.bytes += bytes.len() as u64;
        if self.bytes > MOST_BYTES || self.files.len() >= MOST_FILES {
            if let Extent::Whole = self.submission.extent {
                let limit = format!("it has over {MOST_FILES} files or {}", Size(MOST_BYTES));
                self.submission.extent = Extent::CutShort(Unused::new("the submission", &limit));
                self.damage("the submission", limit);
            }
            return;
        }
        // Two uploads may bring one name. Both are kept, so that the clash is seen.
        let place = places_for(path).find(|place| self.has_room_at(place, &bytes));
        self.files.extend(place.map(|place| (place, bytes.into())));
    }

    /// Whether a file can go at `place` without displacing a folder or a different file.
    fn has_room_at(&self, place: &str, bytes: &[u8]) -> bool {
        let inside = format!("{place}/");
        let next = self.files.range(inside.clone()..).next();
        let holds_files = next.is_some_and(|(path, _)| path.starts_with(&inside));
        let is_under_a_file =
            place.match_indices('/').any(|(at, _)| self.files.contains_key(&place[..at]));
        !holds_files
            && !is_under_a_file
            && self.files.get(place).is_none_or(|held| **held == *bytes)
    }

    fn unpack(&mut self, path: &str, bytes: &[u8], depth: u32) {
        if depth > DEEPEST {
            return self
                .damage(path, format!("archives are nested deeper than the limit of {DEEPEST}"));
        }
        let wanted = |member: &Member| {
            let is_made = |part| is_hidden_or_litter(part) || tool_folders::has_reserved_name(part);
            member.size <= largest(&member.path) && !folder_of(&member.path).split('/').any(is_made)
        };
        match archive::unpack(bytes, &mut self.allowance, wanted) {
            Ok(members) => {
                self.find_tool_folders(folder_of(path), members.iter().map(|(member, _)| member));
                for (member, bytes) in
                    members.into_iter().filter(|(member, _)| !member.path.is_empty())
                {
                    let read = || Ok(bytes.unwrap_or_default());
                    self.add_member(folder_of(path), &member, depth, read);
                }
                self.attach(path, bytes);
            }
            Err(refusal) => self.damage(path, refusal.to_string()),
        }
    }

    pub fn finish(self) -> Submission {
        let mut submission = self.submission;
        submission.files =
            self.files.into_iter().map(|(path, bytes)| File { path, bytes }).collect();
        let mut places = Places::default();
        submission.files.iter().for_each(|file| places.take(&file.path));
        for (path, bytes) in self.attachments {
            if places.is_free(&path) {
                places.take(&path);
                submission.attachments.push(File { path, bytes });
            }
        }
        submission.unopened.sort();
        submission.unused.sort();
        submission.unused.dedup();
        submission.damaged.sort();
        submission
    }
}

/// A file's own path, and then where its namesakes go.
fn places_for(path: &str) -> impl Iterator<Item = String> {
    (1..=MOST_FILES).map(move |n| if n == 1 { path.to_owned() } else { format!("copy {n}/{path}") })
}

fn why_not_work(path: &str) -> Option<&'static str> {
    names::unreadable_kind(path).filter(|_| archive::stem(path).is_none())
}

fn largest(path: &str) -> u64 {
    if archive::stem(base_name(path)).is_some() {
        LARGEST_ARCHIVE
    } else if notebook::is_one(path) {
        LARGEST_NOTEBOOK
    } else if names::is_document(path) {
        LARGEST_KEPT_FILE
    } else {
        LARGEST_FILE
    }
}
