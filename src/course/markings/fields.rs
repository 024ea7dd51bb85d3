//! One problem's fields, as its config and its folder under `marks/` have them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::Value;
use walkdir::WalkDir;

use super::by_hand;
use super::field::{Field, Kind, Version};
use super::items::{self, SavedItem};
use super::marking::{check_items, marking_of, mistake_in, out_of_range};
use super::slot::Slot;
use crate::basics::{Diagnostic, Document, Points};
use crate::config::{Assignment, MARKS_FOLDER, Problem};
use crate::course::student_lookup::StudentLookup;
use crate::files::file_stem;
use crate::model::{Clash, Course, Item, Marking, StartingPoints};

pub struct Fields {
    pub folder: PathBuf,
    problem: String,
    /// By marked check: what it is worth, and the config's items.
    checks: BTreeMap<String, (Points, Vec<Item>)>,
    /// By student, their TOML file.
    written: BTreeMap<String, Marking>,
    pub slots: BTreeMap<Field, Slot>,
    /// What cannot count, and why.
    pub idle: BTreeSet<String>,
}

fn folder(assignment: &Assignment, problem: &str) -> PathBuf {
    assignment.root.join(MARKS_FOLDER).join(file_stem(problem))
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension == wanted)
}

/// Students' TOML files, and the files of fields. A folder that is not there yet has none.
pub fn files(assignment: &Assignment, problem: &str) -> Result<Vec<PathBuf>, Diagnostic> {
    let folder = folder(assignment, problem);
    let mut paths = Vec::new();
    if !folder.is_dir() {
        return Ok(paths);
    }
    // Editors and other systems leave hidden files of their own.
    let is_shown =
        |entry: &walkdir::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    for entry in
        WalkDir::new(&folder).max_depth(2).follow_links(true).into_iter().filter_entry(is_shown)
    {
        let entry = entry.map_err(|error| Diagnostic::io("read", &folder, error))?;
        let is_whole = entry.depth() == 1 && has_extension(entry.path(), "toml");
        if entry.file_type().is_file() && (is_whole || has_extension(entry.path(), "json")) {
            paths.push(entry.into_path());
        }
    }
    Ok(paths)
}

impl Fields {
    pub fn read(
        assignment: &Assignment,
        problem: &Problem,
        students: &StudentLookup,
    ) -> Result<Fields, Diagnostic> {
        let mut fields = Fields {
            folder: folder(assignment, &problem.name),
            problem: problem.name.clone(),
            checks: BTreeMap::new(),
            written: BTreeMap::new(),
            slots: BTreeMap::new(),
            idle: BTreeSet::new(),
        };
        for check in problem.checks.iter().filter(|check| check.marks_file().is_some()) {
            let name = &check.part.name;
            fields.checks.insert(name.clone(), (check.part.points.clone(), check.items.clone()));
            for (field, value) in by_hand::fields_of_items(name, &check.items) {
                fields.slots.entry(field).or_default().by_hand = value;
            }
        }
        let mut paths = files(assignment, &problem.name)?;
        paths.sort();
        let (whole, single): (Vec<_>, Vec<_>) =
            paths.into_iter().partition(|path| has_extension(path, "toml"));
        for path in single {
            for version in Version::read_all(&path)? {
                fields.add_version(version, &path, students);
            }
        }
        fields.slots.values_mut().for_each(Slot::drop_blank);
        let items = fields.items_ever()?;
        for path in whole {
            fields.add_marking_file(path, students, &items)?;
        }
        Ok(fields)
    }

    /// A file holds one field, unless git took one file for another under a new name.
    fn add_version(&mut self, version: Version, path: &Path, students: &StudentLookup) {
        let mut field = version.field.clone();
        if !field.kind.is_of_an_item() {
            let folder = path.parent().unwrap_or(path);
            let Some(id) = self.id_of(&field.student, folder, students) else { return };
            field.student = id;
        }
        if field.kind != Kind::FileComment {
            let Some((_, items)) = self.checks.get(&field.check) else {
                return self.note_unknown_check(&self.folder.clone(), &field.check);
            };
            if let Some(item) = items.iter().find(|item| item.is_called(&field.id)) {
                field.id = item.id().to_owned();
            }
        }
        let slot = self.slots.entry(field).or_default();
        slot.saved.push(version);
        slot.was_read = true;
        if slot.files.last().is_none_or(|last| last != path) {
            slot.files.push(path.to_owned());
        }
    }

    fn add_marking_file(
        &mut self,
        path: PathBuf,
        students: &StudentLookup,
        items: &[SavedItem],
    ) -> Result<(), Diagnostic> {
        let mut marking = Marking { path: path.clone(), ..Document::read(&path)?.parse_toml()? };
        let Some(id) = self.id_of(&marking.student, &path, students) else { return Ok(()) };
        marking.student.clone_from(&id);
        for check in marking.marks.keys() {
            if !self.checks.contains_key(check) {
                self.note_unknown_check(&path, check);
            }
        }
        for (mut field, value) in by_hand::fields_of_marking(&marking) {
            if let Some(saved) = items::find(items, &field.check, &field.id) {
                field.id = saved.item.id().to_owned();
            }
            self.slots.entry(field).or_default().by_hand = value;
        }
        let Some(other) = self.written.insert(id.clone(), marking) else { return Ok(()) };
        let twice =
            format!("{id} is marked in both {} and {}", other.path.display(), path.display());
        Err(Diagnostic::new(twice).help("keep one of them"))
    }

    fn id_of(&mut self, who: &str, path: &Path, students: &StudentLookup) -> Option<String> {
        let id = students.exactly(who).ok().map(str::to_owned);
        if id.is_none() {
            self.idle
                .insert(format!("{} is not used: `{who}` is not in this class", path.display()));
        }
        id
    }

    fn note_unknown_check(&mut self, path: &Path, check: &str) {
        let (path, problem) = (path.display(), &self.problem);
        self.idle.insert(format!("{path} marks `{check}`, which is no marked check of {problem}"));
    }

    /// Whether a marker could have been shown this field.
    pub fn can_have(&self, field: &Field) -> bool {
        field.student.is_empty() == field.kind.is_of_an_item()
            && (field.kind == Kind::FileComment || self.checks.contains_key(&field.check))
    }

    /// Refuses points that a marker cannot give.
    pub fn check_points(&self, field: &Field, value: &Value) -> Result<(), Diagnostic> {
        let Some((worth, _)) = self.checks.get(&field.check).filter(|_| field.kind == Kind::Points)
        else {
            return Ok(());
        };
        let start: Option<StartingPoints> = Slot::default().parse(value.clone())?;
        let wrong = out_of_range(start.as_ref(), worth);
        wrong.map_or(Ok(()), |points| Err(Diagnostic::new(format!("{} has {points}", field.check))))
    }

    /// With an empty `student`, those of the items.
    pub fn of<'f>(&'f self, student: &'f str) -> impl Iterator<Item = (&'f Field, &'f Slot)> {
        let first = Field { student: student.to_owned(), ..Field::default() };
        self.slots.range(first..).take_while(move |(field, _)| field.student == student)
    }

    /// Those of every check, with the removed ones.
    fn items_ever(&self) -> Result<Vec<SavedItem>, Diagnostic> {
        let mut all = Vec::new();
        for (check, (_, in_config)) in &self.checks {
            let slots = self.of("").filter(|(field, _)| field.check == *check);
            all.extend(items::of_check(check, in_config, slots)?);
        }
        Ok(all)
    }

    /// Those of every check. A removed one stays while any mark has it, as one may after a merge.
    pub fn items(&self) -> Result<Vec<SavedItem>, Diagnostic> {
        let mut items = self.items_ever()?;
        items.retain(|saved| !saved.is_removed || self.uses(&saved.check, saved.item.id()) > 0);
        Ok(items)
    }

    /// How many marks have an item.
    pub fn uses(&self, check: &str, item: &str) -> usize {
        let applied = self.slots.iter().filter(|(field, slot)| {
            (field.kind, &*field.check, &*field.id) == (Kind::Applied, check, item)
                && !slot.value().is_null()
        });
        applied.count()
    }

    /// None if nobody has written anything on their work.
    pub fn marking(
        &self,
        student: &str,
        items: &[SavedItem],
    ) -> Result<Option<Marking>, Diagnostic> {
        let written = self.written.get(student).cloned();
        if written.is_none() && self.of(student).all(|(_, slot)| slot.saved.is_empty()) {
            return Ok(None);
        }
        let path = self.folder.join(file_stem(student));
        let start =
            written.unwrap_or(Marking { path, student: student.to_owned(), ..Marking::default() });
        let mut marking = marking_of(start, self.of(student), items)?;
        for (check, mark) in &marking.marks {
            let Some((worth, _)) = self.checks.get(check) else { continue };
            check_items(&marking.path, check, mark, items)?;
            let Some(points) = out_of_range(mark.points.as_ref(), worth) else { continue };
            let by_hand = self.written.get(student).and_then(|written| written.marks.get(check));
            if by_hand.is_some_and(|by_hand| by_hand.points == mark.points) {
                return Err(mistake_in(&marking.path, &format!("{check} has {points}")));
            }
            // It was in range when it was given, so the config has changed.
            let what = format!("the mark is {points} any more, so give the points again");
            marking.clashes.push(Clash { check: Some(check.clone()), what });
        }
        Ok(Some(marking))
    }

    /// Gives the course this problem's items and markings.
    pub fn enter(&self, course: &mut Course) -> Result<(), Diagnostic> {
        let items = self.items()?;
        for marks in course.marks.iter_mut().filter(|marks| marks.problem == self.problem) {
            let own = items.iter().filter(|saved| saved.check == marks.check);
            marks.items = own.map(|saved| saved.item.clone()).collect();
        }
        let students = self.slots.keys().map(|field| &field.student).chain(self.written.keys());
        for student in BTreeSet::from_iter(students.filter(|student| !student.is_empty())) {
            self.enter_student(course, student, &items)?;
        }
        Ok(())
    }

    pub fn enter_student(
        &self,
        course: &mut Course,
        student: &str,
        items: &[SavedItem],
    ) -> Result<(), Diagnostic> {
        let marking = self.marking(student, items)?;
        let of_problem = course.markings.entry(self.problem.clone()).or_default();
        match marking {
            Some(marking) => of_problem.insert(student.to_owned(), marking),
            None => of_problem.remove(student),
        };
        course.markings.retain(|_, markings| !markings.is_empty());
        Ok(())
    }
}
