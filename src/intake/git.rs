//! Reads commits and their files out of a `.git`. No git is started and no config is read, so
//! nothing in a repository can run a command or hide a file.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use gix_hash::{ObjectId, Prefix};
use gix_object::{CommitRef, FindExt, TreeRef};
use gix_odb::HeaderExt;
use gix_ref::file::ReferenceExt;
use jiff::Timestamp;
use tempfile::TempDir;

use super::gather::SubmissionBuilder;
use super::submission::Submission;
use crate::basics::{MIB, text};
use crate::files::archive::{self, Kind, Member};
use crate::model::Commit;

const MOST_COMMITS: usize = 100_000;
/// Files and folders in one commit. A few trees that name each other can spell billions.
const MOST_ENTRIES: usize = 50_000;
const LARGEST_OBJECT: u64 = 256 * MIB;

const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";

#[derive(Debug, thiserror::Error)]
pub enum GitError {
    #[error("its .git is damaged ({0})")]
    Damaged(String),
    #[error("its .git points to files elsewhere, which are not followed; make a plain clone")]
    LeadsElsewhere,
    #[error(
        "its .git keeps branches in a reftable; run `git refs migrate --ref-format=files` in it"
    )]
    Reftable,
    #[error("its .git is past the limit of {0}")]
    TooLarge(String),
    #[error("it has no single commit {0}, which the roster names")]
    NoSuchCommit(String),
    #[error(
        "it is a shallow clone that does not reach back to the due time; run `git fetch --unshallow` in it"
    )]
    Shallow,
}

impl GitError {
    pub fn damaged(error: impl ToString) -> GitError {
        GitError::Damaged(error.to_string())
    }
}

pub struct Repository {
    folder: PathBuf,
    objects: gix_odb::Handle,
    /// None before the first commit.
    head: Option<ObjectId>,
    /// Its history stops short of the first commit.
    pub is_shallow: bool,
    /// Keeps an unpacked `.git` on the disk.
    _copy: Option<TempDir>,
}

struct ReadCommit {
    commit: Commit,
    tree: ObjectId,
    parents: Vec<ObjectId>,
}

/// A state of the work that is on another branch than the graded one.
pub struct Branch {
    /// As git shows it, such as `origin/main`.
    pub name: String,
    pub commit: Commit,
}

impl Repository {
    pub(super) fn open(folder: &Path, copy: Option<TempDir>) -> Result<Repository, GitError> {
        if folder.join("reftable").exists() {
            return Err(GitError::Reftable);
        }
        // Only the config says which hash is used, but the length of an id shows it too.
        let head = head(folder, gix_hash::Kind::Sha1)
            .or_else(|error| head(folder, gix_hash::Kind::Sha256).map_err(|_| error))?;
        let options = gix_odb::store::init::Options {
            alloc_limit_bytes: Some(LARGEST_OBJECT as usize),
            ..Default::default()
        };
        let hash = head.map_or(gix_hash::Kind::Sha1, |id| id.kind());
        let objects = gix_odb::at_opts(folder.join("objects"), hash, None, options)
            .map_err(GitError::damaged)?;
        let is_shallow = folder.join("shallow").exists();
        Ok(Repository { folder: folder.to_owned(), objects, head, is_shallow, _copy: copy })
    }

    /// The commits of the branch that is checked out, along first parents and newest first.
    pub fn history(&self) -> Result<Vec<Commit>, GitError> {
        let mut commits = Vec::new();
        let mut next = self.head;
        while let Some(id) = next {
            if commits.len() == MOST_COMMITS {
                return Err(GitError::TooLarge(format!("{MOST_COMMITS} commits")));
            }
            let read = self.commit(id)?;
            commits.push(read.commit);
            next = read
                .parents
                .first()
                .copied()
                .filter(|id| !self.is_shallow || self.objects.header(id).is_ok());
        }
        Ok(commits)
    }

    /// Each branch as it was at the `end`, or as it is, unless the `graded` commit holds all of that
    /// or another has the same files. The newest comes first.
    pub fn other_branches(
        &self,
        graded: Option<&Commit>,
        end: Option<Timestamp>,
    ) -> Result<Vec<Branch>, GitError> {
        let graded = graded.map(|commit| ObjectId::from_hex(commit.id.as_bytes()));
        let graded = graded.transpose().map_err(GitError::damaged)?;
        let mut seen = self.ancestors(graded)?;
        let mut trees =
            HashSet::<ObjectId>::from_iter(graded.and_then(|id| Some(self.commit(id).ok()?.tree)));
        let mut branches = Vec::new();
        for (name, tip) in self.tips()? {
            let mut next = Some(tip);
            while let Some(id) = next.filter(|&id| seen.len() < 2 * MOST_COMMITS && seen.insert(id))
            {
                // A shallow clone lacks the older ones.
                let Ok(ReadCommit { commit, tree, parents }) = self.commit(id) else { break };
                if end.is_none_or(|end| commit.date <= end) {
                    branches.extend(trees.insert(tree).then_some(Branch { name, commit }));
                    break;
                }
                next = parents.first().copied();
            }
        }
        branches.sort_by_key(|branch| std::cmp::Reverse(branch.commit.date));
        Ok(branches)
    }

    /// The local branches, then the remote ones.
    fn tips(&self) -> Result<Vec<(String, ObjectId)>, GitError> {
        let hash = self.head.map_or(gix_hash::Kind::Sha1, |id| id.kind());
        let references = gix_ref::file::Store::at(self.folder.clone(), hash);
        let all = references.iter().map_err(GitError::damaged)?;
        let mut tips = Vec::new();
        for reference in all.all().map_err(GitError::damaged)?.flatten() {
            let name = reference.name.as_bstr().to_string();
            let short = name.strip_prefix("refs/heads/").or(name.strip_prefix("refs/remotes/"));
            if let Some((short, id)) = short.zip(reference.target.try_id()) {
                tips.push((text::shorten(short, 100), id.to_owned()));
            }
        }
        Ok(tips)
    }

    /// A commit and all that was merged into it.
    fn ancestors(&self, start: Option<ObjectId>) -> Result<HashSet<ObjectId>, GitError> {
        let (mut found, mut pending) = (HashSet::new(), Vec::from_iter(start));
        while let Some(id) = pending.pop() {
            if found.len() == MOST_COMMITS {
                return Err(GitError::TooLarge(format!("{MOST_COMMITS} commits")));
            }
            if found.insert(id) {
                pending.extend(self.commit(id).into_iter().flat_map(|read| read.parents));
            }
        }
        Ok(found)
    }

    /// The commit whose id starts so.
    pub fn find(&self, start: &str) -> Result<Commit, GitError> {
        let prefix = Prefix::from_hex(start).ok();
        let found = prefix.and_then(|prefix| self.objects.lookup_prefix(prefix, None).ok()??.ok());
        Ok(self.commit(found.ok_or_else(|| GitError::NoSuchCommit(start.to_owned()))?)?.commit)
    }

    pub fn files(&self, commit: &Commit) -> Result<Submission, GitError> {
        let id = ObjectId::from_hex(commit.id.as_bytes()).map_err(GitError::damaged)?;
        let mut builder = SubmissionBuilder::new();
        let members = self.list(self.commit(id)?.tree, &mut builder)?;
        builder.find_tool_folders("", members.iter().map(|(member, _)| member));
        for (member, id) in &members {
            builder.add_member("", member, 0, || match self.object(*id) {
                Ok(bytes) if bytes.starts_with(LFS_POINTER) => {
                    Err("the commit holds only a pointer to Git LFS".to_owned())
                }
                read => read.map_err(|error| error.to_string()),
            });
        }
        Ok(builder.finish())
    }

    /// All that lies under a tree. Submodules are told to the `builder`.
    fn list(
        &self,
        root: ObjectId,
        builder: &mut SubmissionBuilder,
    ) -> Result<Vec<(Member, ObjectId)>, GitError> {
        let mut members = Vec::new();
        let mut folders = vec![(String::new(), root)];
        let mut entries = 0;
        while let Some((folder, id)) = folders.pop() {
            let bytes = self.object(id)?;
            for entry in TreeRef::from_bytes(&bytes, id.kind()).map_err(GitError::damaged)?.entries
            {
                entries += 1;
                if entries > MOST_ENTRIES {
                    return Err(GitError::TooLarge(format!("{MOST_ENTRIES} files in a commit")));
                }
                let name = text::decode(entry.filename).0.replace(['/', '\\'], "_");
                let (path, id) = (format!("{folder}{name}"), entry.oid.to_owned());
                let (kind, size) = if entry.mode.is_commit() {
                    builder
                        .damage(&path, "it is a submodule, which a commit only names".to_owned());
                    continue;
                } else if entry.mode.is_tree() {
                    (Kind::Folder, 0)
                } else if entry.mode.is_link() {
                    (Kind::Special, 0)
                } else {
                    (Kind::File, self.objects.header(id).map_err(GitError::damaged)?.size())
                };
                let member = Member::new(&path, kind, size).map_err(GitError::damaged)?;
                if kind == Kind::Folder && member.has_bad_name {
                    builder.damage(&member.path, archive::BAD_NAME.to_owned());
                } else if kind == Kind::Folder {
                    folders.push((format!("{path}/"), id));
                }
                members.push((member, id));
            }
        }
        members.sort_by(|(a, _), (b, _)| a.path.cmp(&b.path));
        Ok(members)
    }

    fn commit(&self, id: ObjectId) -> Result<ReadCommit, GitError> {
        let bytes = self.object(id)?;
        let parsed = CommitRef::from_bytes(&bytes, id.kind()).map_err(GitError::damaged)?;
        let time = |seconds| Timestamp::from_second(seconds).map_err(GitError::damaged);
        let commit = Commit {
            id: id.to_string(),
            date: time(parsed.committer().map_err(GitError::damaged)?.seconds())?,
            written: time(parsed.author().map_err(GitError::damaged)?.seconds())?,
        };
        Ok(ReadCommit { commit, tree: parsed.tree(), parents: parsed.parents().collect() })
    }

    /// It is checked against its id, or else a pinned commit could be given other files.
    fn object(&self, id: ObjectId) -> Result<Vec<u8>, GitError> {
        let mut buffer = Vec::new();
        if id.is_empty_tree() {
            return Ok(buffer);
        }
        let object = self.objects.find(&id, &mut buffer).map_err(GitError::damaged)?;
        object.verify_checksum(&id).map_err(GitError::damaged)?;
        Ok(object.data.to_vec())
    }
}

fn head(folder: &Path, hash: gix_hash::Kind) -> Result<Option<ObjectId>, GitError> {
    let references = gix_ref::file::Store::at(folder.to_owned(), hash);
    let mut head = references.find("HEAD").map_err(GitError::damaged)?;
    if let Some(branch) = head.target.try_name()
        && references.try_find(branch).map_err(GitError::damaged)?.is_none()
    {
        return Ok(None);
    }
    let packed = references.open_packed_buffer().map_err(GitError::damaged)?;
    head.follow_to_object_packed(&references, packed.as_ref()).map(Some).map_err(GitError::damaged)
}
