//! Brings a class into a folder. A file gets its name only once it is whole, and nothing is removed.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::http::Failure;
use super::system::{Attempt, Enrolled, Remote, RemoteFile};
use super::works::{self, Work};
use crate::basics::{Diagnostic, Fault, MIB, Size, Trouble, folder_around, text};
use crate::files::{file_name, harmless_name, is_hidden_or_litter};
use crate::lms::index::{self, Index};
use crate::lms::{Lms, pulled};
use crate::store::replace;

const LARGEST_FILE: Size = Size(1024 * MIB);
const LOCK: &str = ".lock";
/// Where a download is until it is whole.
const PART: &str = ".part";
const DRAFT: &str = "the LMS has this work as a draft that was never submitted";

pub struct Pulled {
    /// "Lab 3 in Canvas".
    pub title: String,
    pub index: Index,
    pub downloaded: usize,
    /// The submissions that are new or changed since the last pull.
    pub changed: usize,
    /// Each names a student, a file and the cause.
    pub failures: Vec<String>,
    /// Those who had work at the last pull, and whom the LMS now lists with none.
    pub gone: Vec<String>,
}

/// `on_progress` is told how many submissions are done, of how many.
pub fn pull(
    remote: &dyn Remote,
    folder: &Path,
    on_progress: impl Fn(usize, usize),
) -> Result<Pulled, Trouble> {
    let setup = remote.setup();
    let index_path = folder.join(setup.system.index_name());
    let earlier = earlier_index(folder, &index_path, &setup.pull.address)?;
    let students = remote.students()?;
    let _lock = lock(folder)?;
    let mut index = Index {
        is_complete: false,
        assignment: setup.pull.clone(),
        students: students.iter().map(|one| entry_of(remote, one)).collect::<Result<_, _>>()?,
        submissions: earlier.map_or(Vec::new(), |earlier| earlier.submissions),
    };
    if index.assignment.due.is_none() {
        index.assignment.due = usual_due_time(&index.students);
    }
    write_index(&index_path, &index)?;

    let works = works::of(&students);
    let mut downloads = Downloads { remote, folder, done: 0, failures: Vec::new() };
    let mut submissions = Vec::new();
    for work in &works {
        on_progress(submissions.len(), works.len());
        submissions.push(downloads.submission(work)?);
    }
    let before = std::mem::replace(&mut index.submissions, submissions);
    index.is_complete = true;
    write_index(&index_path, &index)?;

    let versions: HashSet<_> = before.iter().map(|old| (&old.id, &old.version)).collect();
    let ids: HashSet<_> = index.submissions.iter().map(|new| &new.id).collect();
    let is_new = |new: &&index::Submission| !versions.contains(&(&new.id, &new.version));
    Ok(Pulled {
        title: format!("{} in {}", setup.title, setup.system.name()),
        changed: index.submissions.iter().filter(is_new).count(),
        gone: before
            .iter()
            .filter(|old| !ids.contains(&old.id))
            .map(|old| old.id.clone())
            .collect(),
        downloaded: downloads.done,
        failures: downloads.failures,
        index,
    })
}

/// Refuses a folder that holds anything else than this assignment's class.
fn earlier_index(folder: &Path, path: &Path, address: &str) -> Result<Option<Index>, Diagnostic> {
    let advice = "pull into a new folder";
    if !path.exists() {
        let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
        if entries.any(|entry| !is_hidden_or_litter(&file_name(&entry.path()))) {
            let error = format!("{} holds files that were not pulled from here", folder.display());
            return Err(Diagnostic::new(error).help(advice));
        }
        return Ok(None);
    }
    let bytes = fs::read(path).map_err(|error| Diagnostic::io("read", path, error))?;
    let index = Index::parse(&text::read(&bytes), path)?;
    if index.assignment.address != address {
        let error = format!("{} holds the class of {}", folder.display(), index.assignment.address);
        return Err(Diagnostic::new(error).help(advice));
    }
    Ok(Some(index))
}

fn lock(folder: &Path) -> Result<File, Diagnostic> {
    let file = fs::create_dir_all(folder).and_then(|()| File::create(folder.join(LOCK)));
    let file = file.map_err(|error| Diagnostic::io("write to", folder, error))?;
    if let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
        return Err(Diagnostic::new(format!("another judge is pulling into {}", folder.display())));
    }
    Ok(file)
}

fn write_index(path: &Path, index: &Index) -> Result<(), Fault> {
    replace(path, &serde_json::to_vec_pretty(index).expect("plain data"))
}

fn entry_of(remote: &dyn Remote, student: &Enrolled) -> Result<index::Student, Failure> {
    Ok(index::Student {
        id: student.id.clone(),
        name: student.name.clone(),
        logins: student.logins.clone(),
        due: remote.due_time(student)?,
        is_excused: student.is_excused,
    })
}

/// Where only sections or students have due times: the one that most of the class have.
fn usual_due_time(students: &[index::Student]) -> Option<jiff::Timestamp> {
    let mut times = Vec::from_iter(students.iter().map(|student| student.due));
    times.sort();
    times.chunk_by(PartialEq::eq).max_by_key(|same| same.len())?[0]
}

struct Downloads<'d> {
    remote: &'d dyn Remote,
    folder: &'d Path,
    done: usize,
    failures: Vec<String>,
}

impl Downloads<'_> {
    fn submission(&mut self, work: &Work) -> Result<index::Submission, Trouble> {
        let members = work.members.iter().filter(|_| work.group.is_some());
        let doubt = work.group.and_then(|group| group.doubt);
        let attempts = work.attempts.iter().map(|attempt| self.attempt(work, attempt));
        Ok(index::Submission {
            attempts: attempts.collect::<Result<_, _>>()?,
            id: work.id().to_owned(),
            name: work.name().to_owned(),
            members: members.map(|member| member.id.clone()).collect(),
            version: work.newest().version(),
            doubt: doubt.or(work.newest().is_draft.then_some(DRAFT)).map(str::to_owned),
        })
    }

    fn attempt(&mut self, work: &Work, attempt: &Attempt) -> Result<index::Attempt, Trouble> {
        let name = pulled::attempt_name(work.id(), attempt.number, &attempt.content());
        let folder = self.folder.join(&name);
        let mut lacking = Vec::new();
        for (file, path) in attempt.files.iter().zip(places(&attempt.files)) {
            if let Some(why) = self.fetch(file, &folder.join(&path))? {
                let path = path.to_string_lossy().into_owned();
                self.failures.push(format!("{} ({}): {path}: {why}", work.name(), work.id()));
                lacking.push(path);
            }
        }
        let mut typed = None;
        if let Some(text) = &attempt.typed {
            let file = format!("{name}.html");
            if !self.folder.join(&file).exists() {
                replace(&self.folder.join(&file), text.html.as_bytes())?;
            }
            typed = Some(index::Typed { file, name: text.name.to_owned() });
        }
        let folder = (lacking.len() < attempt.files.len()).then_some(name);
        Ok(index::Attempt { time: attempt.time, folder, typed, lacking })
    }

    /// Returns why this one file cannot be had. A file that is there stays, even if staff have edited it.
    fn fetch(&mut self, file: &RemoteFile, path: &Path) -> Result<Option<String>, Trouble> {
        if fs::metadata(path).is_ok_and(|there| there.len() > 0 || file.size == 0) {
            return Ok(None);
        }
        if file.size > LARGEST_FILE.0 {
            return Ok(Some(format!("it is larger than the limit of {LARGEST_FILE}")));
        }
        let part = self.folder.join(PART);
        let mut written = File::create(&part).map_err(|error| Fault::io("write", &part, error))?;
        match self.remote.download(file, &mut written) {
            Ok(()) => written.sync_all().map_err(|error| Fault::io("write", &part, error))?,
            Err(failure @ (Failure::Refused { .. } | Failure::Broken(_))) => {
                return Ok(Some(failure.to_string()));
            }
            Err(failure) => return Err(failure.into()),
        }
        drop(written);
        if let Err(error) = fs::create_dir_all(folder_around(path)).and(fs::rename(&part, path)) {
            return Ok(Some(format!("it cannot be saved under its name: {error}")));
        }
        self.done += 1;
        Ok(None)
    }
}

/// Where each file goes within its attempt's folder. Of two with one name, in any case, both are kept,
/// and so is a file that has the name of a folder.
fn places(files: &[RemoteFile]) -> Vec<PathBuf> {
    let mut wanted = Vec::new();
    for file in files {
        let names = file.folders.iter().chain([&file.name]);
        wanted.push(PathBuf::from_iter(names.map(|name| harmless_name(name))));
    }
    let folders = wanted.iter().flat_map(|path| path.ancestors().skip(1));
    let mut taken: HashSet<String> = folders.map(in_any_case).collect();
    let mut places = Vec::new();
    for own in wanted {
        let copies = (2..).map(|number| Path::new(&format!("copy {number}")).join(&own));
        let mut choices = std::iter::once(own.clone()).chain(copies);
        places.extend(choices.find(|place| taken.insert(in_any_case(place))));
    }
    places
}

fn in_any_case(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}
