//! The names at the top of a class's folder or zip, and what lies under them.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::names;
use crate::basics::{Diagnostic, MIB, Size, text};
use crate::files::archive::{self, Allowance, Kind, Member, Zip};
use crate::files::{file_name, is_hidden_or_litter};
use crate::lms::{self, Entry, Lms};

/// Of a file in which an LMS says whose the others are.
const LARGEST_INDEX: Size = Size(256 * MIB);

pub type ClassZip = Mutex<Zip<BufReader<fs::File>>>;

/// A name at the top of the class, and what lies under it.
#[derive(Clone)]
pub struct Top {
    pub name: String,
    pub kind: Kind,
    pub place: Place,
}

#[derive(Clone)]
pub enum Place {
    Disk(PathBuf),
    /// Members of the class's zip, by index, with their paths below the top name.
    Zipped(Vec<(usize, Member)>),
}

pub fn of_folder(
    folder: &Path,
    private: &[PathBuf],
    known: &HashSet<String>,
) -> Result<Vec<Top>, Diagnostic> {
    let failed = |error| Diagnostic::io("read", folder, error);
    let mut tops = entries(&fs::canonicalize(folder).map_err(failed)?).map_err(failed)?;
    let is_ours = |path: &PathBuf| private.contains(path) || crate::store::is_ours(path);
    tops.retain(|top| !matches!(&top.place, Place::Disk(path) if is_ours(path)));
    // A download that was unpacked into a folder of its own.
    if let [Top { kind: Kind::Folder, place: Place::Disk(only), .. }] = &tops[..]
        && recognise(&tops, known).is_none()
    {
        let inner = of_folder(only, private, known)?;
        return Ok(if recognise(&inner, known).is_some() { inner } else { tops });
    }
    Ok(tops)
}

/// By name. No link is followed.
fn entries(folder: &Path) -> std::io::Result<Vec<Top>> {
    let mut tops = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, kind) = (entry.path(), entry.file_type()?);
        let kind = if kind.is_dir() {
            Kind::Folder
        } else if kind.is_file() {
            Kind::File
        } else {
            Kind::Special
        };
        let name = file_name(&path);
        if !is_hidden_or_litter(&name) {
            tops.push(Top { name, kind, place: Place::Disk(path) });
        }
    }
    tops.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(tops)
}

pub fn of_zip(path: &Path, known: &HashSet<String>) -> Result<(Vec<Top>, ClassZip), Diagnostic> {
    let name = file_name(path);
    let Some(stem) = archive::stem(&name).filter(|_| name.to_lowercase().ends_with(".zip")) else {
        let error = Diagnostic::new(format!("{} is not a folder or a zip", path.display()));
        return Err(
            error.help("unpack any other archive; to grade one submission, use `judge test`")
        );
    };
    let file = fs::File::open(path).map_err(|error| Diagnostic::io("read", path, error))?;
    let zip = Zip::open(BufReader::new(file), &mut { Allowance::CLASS });
    let zip = zip.map_err(|refusal| Diagnostic::io("use", path, refusal))?;
    let mut tops = split(zip.members.iter().cloned().enumerate());
    // Zipping a class by hand puts a folder around it.
    while let [Top { name, kind: Kind::Folder, place: Place::Zipped(members) }] = &tops[..] {
        let inner = split(members.iter().cloned());
        let is_wrapper = inner.len() > 1 || name == stem || recognise(&inner, known).is_some();
        if !is_wrapper || recognise(&tops, known).is_some() {
            break;
        }
        tops = inner;
    }
    Ok((tops, Mutex::new(zip)))
}

/// The names just within a folder.
pub fn within(folder: &Top) -> Vec<Top> {
    match &folder.place {
        _ if folder.kind != Kind::Folder => Vec::new(),
        Place::Disk(path) => entries(path).unwrap_or_default(),
        Place::Zipped(members) => split(members.iter().cloned()),
    }
}

/// Sorts a zip's members under the first parts of their paths.
fn split(members: impl Iterator<Item = (usize, Member)>) -> Vec<Top> {
    let mut tops: BTreeMap<(String, bool), Vec<(usize, Member)>> = BTreeMap::new();
    for (index, member) in members {
        let (name, rest) = member.path.split_once('/').unwrap_or((&member.path, ""));
        if !name.is_empty() && !is_hidden_or_litter(name) {
            let key = (name.to_owned(), !rest.is_empty() || member.kind == Kind::Folder);
            tops.entry(key).or_default().push((index, Member { path: rest.to_owned(), ..member }));
        }
    }
    let top = |((name, is_folder), members): (_, Vec<(usize, Member)>)| {
        let kind = if is_folder { Kind::Folder } else { members[0].1.kind };
        Top { name, kind, place: Place::Zipped(members) }
    };
    tops.into_iter().map(top).collect()
}

impl Top {
    /// The text of a file.
    pub fn text(&self, zip: Option<&ClassZip>) -> Result<String, Diagnostic> {
        let failed = |error: String| Diagnostic::io("read", self.name.as_ref(), error);
        let size = match &self.place {
            Place::Disk(path) => fs::metadata(path).map_or(0, |metadata| metadata.len()),
            Place::Zipped(members) => members[0].1.size,
        };
        if size > LARGEST_INDEX.0 {
            return Err(failed(format!("it is larger than the limit of {LARGEST_INDEX}")));
        }
        let bytes = match &self.place {
            Place::Disk(path) => fs::read(path).map_err(|error| error.to_string()),
            Place::Zipped(members) => read_member(zip, members[0].0),
        };
        Ok(text::read(&bytes.map_err(failed)?))
    }

    pub fn entry(&self) -> Entry<'_> {
        let is_readable = self.kind == Kind::Folder || names::unreadable_kind(&self.name).is_none();
        Entry {
            name: &self.name,
            is_file: self.kind == Kind::File,
            may_be_work: is_readable && !names::is_data(&self.name),
        }
    }
}

pub fn read_member(zip: Option<&ClassZip>, index: usize) -> Result<Vec<u8>, String> {
    let zip = zip.expect("only a zip has members");
    zip.lock().unwrap().read(index).map_err(|error| error.to_string())
}

pub fn recognise(tops: &[Top], known: &HashSet<String>) -> Option<&'static dyn Lms> {
    let entries: Vec<Entry> = tops.iter().map(Top::entry).collect();
    lms::ALL.iter().copied().find(|lms| lms.recognises(&entries, known))
}
