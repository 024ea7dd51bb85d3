//! A class: who handed in what. Files are only listed here, and read when a student's turn comes.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::gather::{NAMED_BY_CONFIG, SubmissionBuilder, is_a_students, real_paths};
use super::git::{GitError, Repository};
use super::listing::{self, ClassZip, Place, Top};
use super::submission::{Submission, TYPED, as_typed_text};
use super::{collected, git_folder, names, unknown_form};
use crate::basics::Diagnostic;
use crate::config::Assignment;
use crate::files::archive::{self, Kind};
use crate::files::{file_name, stem_and_extension};
use crate::lms::index::Index;
use crate::lms::{self, Content, Download, GROUP_PREFIX, Label, Lms};
use crate::model::{Concern, Flag, HandInTime, Origin, Person, Risk, Unused};
use crate::settings::Languages;

pub struct Class {
    /// Sorted by id.
    pub students: Vec<Student>,
    /// What belongs to no student.
    pub unused: Vec<Unused>,
    /// The system that it is a download from.
    pub lms: Option<&'static dyn Lms>,
    /// Of a class that was pulled.
    pub index: Option<Index>,
    zip: Option<ClassZip>,
    private: Vec<PathBuf>,
}

pub struct Student {
    pub id: String,
    pub origin: Origin,
    pub flags: Vec<Flag>,
    uploads: Vec<HandIn>,
}

/// Which files that lie loose in a class are each a student's work, besides sources and archives.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LooseFiles {
    Sources,
    Documents,
    AnyIfNoSource,
}

struct HandIn {
    content: Content,
    top: Top,
    /// Uploads with the same time are one attempt.
    time: Option<HandInTime>,
}

impl Student {
    fn new(id: String, origin: Origin) -> Student {
        Student { id, origin, flags: Vec::new(), uploads: Vec::new() }
    }

    /// The time of each attempt, oldest first, as far as the download gives times.
    pub fn attempts(&self) -> Vec<&HandInTime> {
        let times = self.uploads.iter().filter_map(|upload| upload.time.as_ref());
        Vec::from_iter(BTreeSet::from_iter(times))
    }
}

impl Class {
    /// `known` holds the gradebook's ids, if there is one.
    pub fn open(
        path: &Path,
        assignment: &Assignment,
        known: &HashSet<String>,
    ) -> Result<Class, Diagnostic> {
        let are_documents = assignment.selected().all(|problem| problem.is_document);
        let loose = if are_documents { LooseFiles::Documents } else { LooseFiles::Sources };
        let mut class =
            Class::open_with(path, &assignment.languages, &assignment.private, known, loose)?;
        if class.lms.is_none() {
            class.narrow_to(assignment, path)?;
        }
        Ok(class)
    }

    /// In what nbgrader has collected, a student has a folder for each assignment.
    fn narrow_to(&mut self, assignment: &Assignment, path: &Path) -> Result<(), Diagnostic> {
        let uploads = self.students.iter().flat_map(|student| &student.uploads);
        let tops = Vec::from_iter(uploads.map(|upload| &upload.top));
        let Some(folder) = collected::assignment_folder(path, &tops, assignment)? else {
            return Ok(());
        };
        let assignments = collected::all_assignments(&tops);
        for student in &mut self.students {
            let [upload] = &mut student.uploads[..] else { continue };
            let Some(work) = collected::work_of(&upload.top, &folder) else {
                if collected::has_only(&upload.top, &assignments) {
                    student.uploads.clear();
                }
                continue;
            };
            match collected::time_of(&work, self.zip.as_ref()) {
                Ok(time) => (upload.time, student.origin.submitted) = (time.clone(), time),
                Err(why) if assignment.late.is_some() => {
                    student.flags.push(Flag::new(Concern::Late, why).holding(Risk::TooHigh));
                }
                Err(why) => student.flags.push(Flag::new(Concern::Late, why)),
            }
            upload.top = work;
        }
        Ok(())
    }

    /// Where nobody has a folder, a source or an archive, each text file is a student's.
    pub fn open_to_compare(
        path: &Path,
        languages: &Languages,
        private: &[PathBuf],
    ) -> Result<Class, Diagnostic> {
        Class::open_with(path, languages, private, &HashSet::new(), LooseFiles::AnyIfNoSource)
    }

    fn open_with(
        path: &Path,
        languages: &Languages,
        private: &[PathBuf],
        known: &HashSet<String>,
        loose: LooseFiles,
    ) -> Result<Class, Diagnostic> {
        let private = real_paths(private);
        let metadata = fs::metadata(path).map_err(|error| Diagnostic::io("read", path, error))?;
        let (tops, zip) = if metadata.is_dir() {
            (listing::of_folder(path, &private, known)?, None)
        } else {
            listing::of_zip(path, known).map(|(tops, zip)| (tops, Some(zip)))?
        };
        let lms = listing::recognise(&tops, known);
        let mut class =
            Class { students: Vec::new(), unused: Vec::new(), lms, index: None, zip, private };
        let folder = fs::canonicalize(path).unwrap_or_default();
        for own in class.private.iter().filter(|own| own.parent() == Some(&folder)) {
            if is_a_students(own, &folder, &class.private) {
                class.unused.push(Unused::new(file_name(own), NAMED_BY_CONFIG));
            }
        }
        class.unused.dedup();
        let is_all_text = loose == LooseFiles::AnyIfNoSource
            && tops.iter().all(|top| plain(top, languages, false).is_err());
        let mut students: BTreeMap<String, Student> = BTreeMap::new();
        let labels = class.labels(&tops, known)?;
        for (top, labels) in tops.into_iter().zip(labels) {
            if !labels.is_empty() || lms.is_some_and(|lms| lms.is_own_file(&top.name)) {
                for label in labels {
                    enrol(&mut students, label, top.clone(), languages)?;
                }
                continue;
            }
            let is_work = loose == LooseFiles::Documents && names::is_for_reading(&top.name);
            match plain(&top, languages, is_all_text || is_work) {
                Ok(label) => {
                    enrol(&mut students, label, top, languages)?.flags.extend(lms.map(out_of_form))
                }
                Err(reason) => class.unused.push(Unused::new(top.name, reason)),
            }
        }
        for work in class.index.iter().flat_map(|index| &index.submissions) {
            if let Some((student, doubt)) = students.get_mut(&work.id).zip(work.doubt.as_ref()) {
                student.flags.push(Flag::new(Concern::Roster, doubt).holding(Risk::Either));
            }
        }
        class.students = students.into_values().collect();
        // An LMS has said that nobody has handed in yet. Any other class is empty by mistake.
        if class.students.is_empty() && class.index.is_none() {
            let error = Diagnostic::new(format!("there are no submissions in {}", path.display()));
            return Err(
                error.help("a class has a folder, a source file or an archive for each student")
            );
        }
        Ok(class)
    }

    /// For each of the `tops`, what the LMS says that it is. It also reads any index.
    fn labels(
        &mut self,
        tops: &[Top],
        known_ids: &HashSet<String>,
    ) -> Result<Vec<Vec<Label>>, Diagnostic> {
        let mut labels = Vec::from_iter(tops.iter().map(|_| Vec::new()));
        let Some(lms) = self.lms else { return Ok(labels) };
        let entries = &Vec::from_iter(tops.iter().map(Top::entry));
        let read = &|at: usize| tops[at].text(self.zip.as_ref());
        let download = Download { entries, known_ids, read };
        self.index = lms.index(&download)?;
        for (at, label) in lms.labels(&download)? {
            labels[at].push(label);
        }
        Ok(labels)
    }

    /// Refuses what looks like the download of a system that is not known.
    pub fn refuse_unknown_form(&self, assignment: &Assignment) -> Result<(), Diagnostic> {
        if self.lms.is_some() || assignment.submissions.one_each {
            return Ok(());
        }
        let problems = &Vec::from_iter(assignment.problems.iter().map(|one| &*one.name));
        let uploads = self.students.iter().flat_map(|student| &student.uploads);
        unknown_form::refuse(&Vec::from_iter(uploads.map(|upload| upload.top.entry())), problems)
    }

    /// Adds a student who handed in nothing, unless there is one of that id.
    pub fn enrol_absent(&mut self, id: &str) {
        if let Err(at) = self.students.binary_search_by_key(&id, |student| &student.id) {
            self.students.insert(at, Student::new(id.to_owned(), Origin::default()));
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

    /// Gives some students other ids, by their present ones.
    pub fn rename(&mut self, new_ids: &BTreeMap<String, String>) {
        for student in &mut self.students {
            if let Some(id) = new_ids.get(&student.id) {
                student.id.clone_from(id);
            }
        }
        self.students.sort_by(|a, b| a.id.cmp(&b.id));
    }

    /// The latest copy of each of a student's files.
    pub fn read(&self, student: &Student) -> Submission {
        let attempts = student.attempts().into_iter();
        let attempts = attempts.map(|time| self.read_attempt(student, Some(time)));
        let all = attempts.reduce(|earlier, later| later.laid_over(&earlier));
        all.unwrap_or_else(|| self.read_attempt(student, None))
    }

    /// The files that were handed in at one time.
    pub fn read_attempt(&self, student: &Student, time: Option<&HandInTime>) -> Submission {
        let (mut of_files, mut typed) = (SubmissionBuilder::new(), SubmissionBuilder::new());
        let mut typed_names = Vec::new();
        for HandIn { content, top, .. } in
            student.uploads.iter().filter(|upload| upload.time.as_ref() == time)
        {
            let mut builder = &mut of_files;
            let path = match content {
                Content::File(name) => name.clone(),
                Content::Nameless(extension) => format!("submission.{extension}"),
                Content::Folder => String::new(),
                Content::Typed(name) => {
                    typed_names.push(name);
                    builder = &mut typed;
                    if top.kind == Kind::Folder { String::new() } else { name.clone() }
                }
                Content::Absent(name) => {
                    builder
                        .damage(name, format!("{} lists it, but the download lacks it", top.name));
                    continue;
                }
            };
            match &top.place {
                Place::Disk(_) if top.kind == Kind::Special => {
                    builder.add(&path, top.kind, 0, 0, || Ok(Vec::new()))
                }
                Place::Disk(place) => builder.disk(&path, place, &self.private),
                Place::Zipped(members) => {
                    builder.find_tool_folders(&path, members.iter().map(|(_, member)| member));
                    for (index, member) in members {
                        let read = || listing::read_member(self.zip.as_ref(), *index);
                        builder.add_member(&path, member, 0, read);
                    }
                }
            }
        }
        let mut contents = student.uploads.iter().map(|upload| &upload.content);
        let system = lms::of(&student.origin);
        let Submission { files, attachments, left_out, damaged, .. } = typed.finish();
        let mut typed = [attachments, files].concat();
        let pages = typed.iter().filter_map(|file| system?.typed_page(file));
        typed.extend(Vec::from_iter(pages));
        typed.retain(|file| !as_typed_text(file).is_some_and(|text| text.is_blank()));
        if !typed.is_empty() || !left_out.is_empty() || !damaged.is_empty() {
            typed_names.iter().for_each(|name| of_files.skip(name, TYPED));
        }
        Submission {
            typed,
            without_suffix: system.and_then(|lms| lms.suffix_remover()),
            names_lost: contents.any(|content| matches!(content, Content::Nameless(_))),
            ..of_files.finish()
        }
    }

    /// None unless the submission is a git clone. What came through an LMS is never taken for one.
    pub fn repository(&self, student: &Student) -> Option<Result<Repository, GitError>> {
        let [HandIn { top, .. }] = &student.uploads[..] else { return None };
        if student.origin.lms.is_some() || top.kind != Kind::Folder {
            return None;
        }
        git_folder::open(&top.place, self.zip.as_ref())
    }
}

fn out_of_form(lms: &dyn Lms) -> Flag {
    let doubt = format!(
        "this is not named as the rest of the {} download is, and is graded as a student of its own",
        lms.name()
    );
    Flag::new(Concern::Roster, doubt)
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

fn enrol<'s>(
    students: &'s mut BTreeMap<String, Student>,
    label: Label,
    top: Top,
    languages: &Languages,
) -> Result<&'s mut Student, Diagnostic> {
    let Label { id, mut origin, content } = label;
    let fitness = |name: &Option<String>| name.as_ref().map(|name| reply_fitness(name, languages));
    if fitness(&origin.reply_to) == Some(ReplyFitness::WouldNotOpen) {
        origin.reply_to = None;
    }
    let student = students.entry(id.clone()).or_insert_with(|| Student::new(id, origin.clone()));
    let is_same_owner = origin.lms.is_some()
        && origin.lms == student.origin.lms
        && origin.name == student.origin.name;
    if let Some(other) = student.uploads.first().filter(|_| !is_same_owner) {
        let error = Diagnostic::new(format!(
            "{} and {} would both be the student `{}`",
            other.top.name, top.name, student.id
        ));
        return Err(error.help("rename one, or put a student's files in one folder"));
    }
    student.origin.marked_late |= origin.marked_late;
    if fitness(&origin.reply_to) > fitness(&student.origin.reply_to) {
        student.origin.reply_to = origin.reply_to;
    }
    student.uploads.push(HandIn { content, top, time: origin.submitted });
    Ok(student)
}
