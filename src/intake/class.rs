//! A class: who handed in what. Files are only listed here, and read when a student's turn comes.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::archive::{self, Allowance, Kind, Member, Zip};
use super::names;
use super::submission::{
    NAMED_BY_CONFIG, Submission, SubmissionBuilder, file_name, is_a_students, real_paths,
};
use crate::diagnostic::Diagnostic;
use crate::lms::{self, Content, Entry, GROUP_PREFIX, Label, Lms};
use crate::model::{Origin, Person, Unused};
use crate::settings::Languages;
use crate::sources::stem_and_extension;

pub struct Class {
    /// Sorted by id.
    pub students: Vec<Student>,
    /// What belongs to no student.
    pub unused: Vec<Unused>,
    zip: Option<Mutex<Zip<BufReader<fs::File>>>>,
    private: Vec<PathBuf>,
}

pub struct Student {
    pub id: String,
    pub origin: Origin,
    uploads: Vec<(Content, Top)>,
}

/// A name at the top of the class, and what lies under it.
struct Top {
    name: String,
    kind: Kind,
    place: Place,
}

enum Place {
    Disk(PathBuf),
    /// Members of the class's zip, by index, with their paths below the top name.
    Zipped(Vec<(usize, Member)>),
}

impl Class {
    /// `known` holds the gradebook's ids, if there is one.
    pub fn open(
        path: &Path,
        languages: &Languages,
        private: &[PathBuf],
        known: &HashSet<String>,
    ) -> Result<Class, Diagnostic> {
        Class::open_with(path, languages, private, known, false)
    }

    /// Where nobody has a folder, a source or an archive, each text file is a student's.
    pub fn open_to_compare(
        path: &Path,
        languages: &Languages,
        private: &[PathBuf],
    ) -> Result<Class, Diagnostic> {
        Class::open_with(path, languages, private, &HashSet::new(), true)
    }

    fn open_with(
        path: &Path,
        languages: &Languages,
        private: &[PathBuf],
        known: &HashSet<String>,
        allows_text: bool,
    ) -> Result<Class, Diagnostic> {
        let private = real_paths(private);
        let metadata = fs::metadata(path).map_err(|error| Diagnostic::io("read", path, error))?;
        let mut class = Class { students: Vec::new(), unused: Vec::new(), zip: None, private };
        let tops = if metadata.is_dir() {
            class.list_folder(path, known)?
        } else {
            class.list_zip(path, known)?
        };
        let folder = fs::canonicalize(path).unwrap_or_default();
        for own in class.private.iter().filter(|own| own.parent() == Some(&folder)) {
            if is_a_students(own, &folder, &class.private) {
                class.unused.push(Unused::new(file_name(own), NAMED_BY_CONFIG));
            }
        }
        class.unused.dedup();
        let lms = recognise(&tops, known);
        let is_all_text =
            allows_text && tops.iter().all(|top| plain(top, languages, false).is_err());
        let mut students: BTreeMap<String, Student> = BTreeMap::new();
        for top in tops {
            let label = lms.and_then(|lms| lms.label(&top.entry(), known));
            match label.map_or_else(|| plain(&top, languages, is_all_text), Ok) {
                Ok(label) => enrol(&mut students, label, top, languages)?,
                Err(reason) => class.unused.push(Unused::new(top.name, reason)),
            }
        }
        class.students = students.into_values().collect();
        if class.students.is_empty() {
            let error = Diagnostic::new(format!("there are no submissions in {}", path.display()));
            return Err(
                error.help("a class has a folder, a source file or an archive for each student")
            );
        }
        Ok(class)
    }

    fn list_folder(&self, folder: &Path, known: &HashSet<String>) -> Result<Vec<Top>, Diagnostic> {
        let failed = |error| Diagnostic::io("read", folder, error);
        let mut tops = Vec::new();
        for entry in fs::read_dir(fs::canonicalize(folder).map_err(failed)?).map_err(failed)? {
            let entry = entry.map_err(failed)?;
            let (path, kind) = (entry.path(), entry.file_type().map_err(failed)?);
            let kind = if kind.is_dir() {
                Kind::Folder
            } else if kind.is_file() {
                Kind::File
            } else {
                Kind::Special
            };
            let name = file_name(&path);
            if !names::is_litter(&name)
                && !self.private.contains(&path)
                && !crate::store::is_ours(&path)
            {
                tops.push(Top { name, kind, place: Place::Disk(path) });
            }
        }
        tops.sort_by(|a, b| a.name.cmp(&b.name));
        // A download that was unpacked into a folder of its own.
        if let [Top { kind: Kind::Folder, place: Place::Disk(only), .. }] = &tops[..]
            && recognise(&tops, known).is_none()
        {
            let inner = self.list_folder(only, known)?;
            return Ok(if recognise(&inner, known).is_some() { inner } else { tops });
        }
        Ok(tops)
    }

    fn list_zip(&mut self, path: &Path, known: &HashSet<String>) -> Result<Vec<Top>, Diagnostic> {
        let name = file_name(path);
        let Some(stem) = archive::stem(&name).filter(|_| name.to_lowercase().ends_with(".zip"))
        else {
            let error = Diagnostic::new(format!("{} is not a folder or a zip", path.display()));
            return Err(
                error.help("unpack any other archive; to grade one submission, use `judge test`")
            );
        };
        let file = fs::File::open(path).map_err(|error| Diagnostic::io("read", path, error))?;
        let zip = Zip::open(BufReader::new(file), &mut { Allowance::CLASS });
        let zip = zip.map_err(|refusal| Diagnostic::io("use", path, refusal))?;
        let mut tops = split(zip.members.iter().cloned().enumerate());
        self.zip = Some(Mutex::new(zip));
        // Zipping a class by hand puts a folder around it.
        while let [Top { name, kind: Kind::Folder, place: Place::Zipped(members) }] = &tops[..] {
            let inner = split(members.iter().cloned());
            let is_wrapper = inner.len() > 1 || name == stem || recognise(&inner, known).is_some();
            if !is_wrapper || recognise(&tops, known).is_some() {
                break;
            }
            tops = inner;
        }
        Ok(tops)
    }

    /// Adds a student who handed in nothing, unless there is one of that id.
    pub fn enrol_absent(&mut self, id: &str) {
        if let Err(at) = self.students.binary_search_by_key(&id, |student| &student.id) {
            self.students.insert(
                at,
                Student { id: id.to_owned(), origin: Origin::default(), uploads: Vec::new() },
            );
        }
    }

    /// An LMS may number groups and people apart, so a group's number could be somebody's id.
    pub fn set_groups_apart(&mut self, roster: &[Person]) {
        let is_group = |origin: &Origin| {
            lms::of(origin)
                .is_some_and(|lms| roster.iter().any(|person| lms.is_from_group_of(origin, person)))
        };
        for group in self.students.iter_mut().filter(|student| is_group(&student.origin)) {
            group.id.insert_str(0, GROUP_PREFIX);
        }
        self.students.sort_by(|a, b| a.id.cmp(&b.id));
    }

    pub fn read(&self, student: &Student) -> Submission {
        let mut builder = SubmissionBuilder::new();
        for (content, top) in &student.uploads {
            let path = match content {
                Content::File(name) => name.clone(),
                Content::Nameless(extension) => format!("submission.{extension}"),
                Content::Folder => String::new(),
                Content::Typed(name) => {
                    builder.skip(name, "it was typed into the LMS, not handed in as a file");
                    continue;
                }
            };
            match (&top.place, &self.zip) {
                (Place::Disk(_), _) if top.kind == Kind::Special => {
                    builder.add(&path, top.kind, 0, 0, || Ok(Vec::new()))
                }
                (Place::Disk(place), _) => builder.disk(&path, place, &self.private),
                (Place::Zipped(members), zip) => {
                    let zip = zip.as_ref().expect("only a zip has members");
                    builder.find_tool_folders(&path, members.iter().map(|(_, member)| member));
                    for (index, member) in members {
                        let read = || zip.lock().unwrap().read(*index).map_err(|e| e.to_string());
                        builder.add_member(&path, member, 0, read);
                    }
                }
            }
        }
        Submission {
            without_suffix: lms::of(&student.origin).and_then(|lms| lms.suffix_remover()),
            names_lost: student
                .uploads
                .iter()
                .any(|upload| matches!(upload.0, Content::Nameless(_))),
            ..builder.finish()
        }
    }
}

/// Sorts a zip's members under the first parts of their paths.
fn split(members: impl Iterator<Item = (usize, Member)>) -> Vec<Top> {
    let mut tops: BTreeMap<(String, bool), Vec<(usize, Member)>> = BTreeMap::new();
    for (index, member) in members {
        let (name, rest) = member.path.split_once('/').unwrap_or((&member.path, ""));
        if !name.is_empty() && !names::is_litter(name) {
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
    fn entry(&self) -> Entry<'_> {
        let is_readable = self.kind == Kind::Folder || names::unreadable_kind(&self.name).is_none();
        Entry {
            name: &self.name,
            is_file: self.kind == Kind::File,
            may_be_work: is_readable && !names::is_data(&self.name),
        }
    }
}

fn recognise(tops: &[Top], known: &HashSet<String>) -> Option<&'static dyn Lms> {
    let entries: Vec<Entry> = tops.iter().map(Top::entry).collect();
    lms::ALL.iter().copied().find(|lms| lms.recognises(&entries, known))
}

/// How well feedback would open under the name of one of a student's files, worst first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum ReplyFitness {
    WouldNotOpen,
    Archive,
    OtherText,
    Source,
}

fn reply_fitness(name: &str, languages: &Languages) -> ReplyFitness {
    let extension = stem_and_extension(name).1;
    if languages.of(extension, b"").is_some() {
        ReplyFitness::Source
    } else if archive::stem(name).is_some() {
        ReplyFitness::Archive
    } else if matches!(&*extension.to_lowercase(), "txt" | "md" | "h" | "hpp" | "") {
        ReplyFitness::OtherText
    } else {
        ReplyFitness::WouldNotOpen
    }
}

/// A folder, a source file or an archive is one student.
fn plain(top: &Top, languages: &Languages, takes_any_file: bool) -> Result<Label, &'static str> {
    let label = |id: &str, content| Label { id: id.to_owned(), origin: Origin::default(), content };
    let (stem, extension) = stem_and_extension(&top.name);
    let is_source =
        languages.of(extension, b"").is_some() || names::foreign_language(&top.name).is_some();
    let file = Content::File(top.name.clone());
    match (top.kind, archive::stem(&top.name)) {
        (Kind::Folder, _) => Ok(label(&top.name, Content::Folder)),
        (Kind::Special, _) => Err("it is a link or a special file, and those are not followed"),
        (Kind::File, Some(stem)) => Ok(label(stem, file)),
        (Kind::File, None) if is_source || takes_any_file || matches!(extension, "rar" | "7z") => {
            Ok(label(stem, file))
        }
        (Kind::File, None) => Err("it is not a folder, a source file or an archive"),
    }
}

fn enrol(
    students: &mut BTreeMap<String, Student>,
    label: Label,
    top: Top,
    languages: &Languages,
) -> Result<(), Diagnostic> {
    let Label { id, mut origin, content } = label;
    let fitness = |name: &Option<String>| name.as_ref().map(|name| reply_fitness(name, languages));
    if fitness(&origin.reply_to) == Some(ReplyFitness::WouldNotOpen) {
        origin.reply_to = None;
    }
    let Some(student) = students.get_mut(&id) else {
        students.insert(id.clone(), Student { id, origin, uploads: vec![(content, top)] });
        return Ok(());
    };
    if origin.lms.is_none()
        || origin.lms != student.origin.lms
        || origin.name != student.origin.name
    {
        let (_, other) = &student.uploads[0];
        let error = Diagnostic::new(format!(
            "{} and {} would both be the student `{id}`",
            other.name, top.name
        ));
        return Err(error.help("rename one, or put a student's files in one folder"));
    }
    student.origin.marked_late |= origin.marked_late;
    if fitness(&origin.reply_to) > fitness(&student.origin.reply_to) {
        student.origin.reply_to = origin.reply_to;
    }
    student.uploads.push((content, top));
    Ok(())
}
