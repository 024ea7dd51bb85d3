//! Lists what was handed in for each problem, and decides which of it is kept for a marker.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::basics::{fingerprint, text};
use crate::files::{File, archive, base_name, is_hidden_or_litter, is_machine_code};
use crate::intake::{Choice, Submission, names};
use crate::model::{HandedIn, MOST_KEPT_BYTES, MOST_KEPT_FILES, NotKept, StudentRecord, Unused};
use crate::settings::Languages;

/// One submission, once each problem has taken its files.
pub struct Sorted<'s> {
    pub submission: &'s Submission,
    pub choices: &'s [Choice],
    pub meant_names: &'s HashMap<String, String>,
    pub unused: &'s [Unused],
    pub languages: &'s Languages,
}

impl Sorted<'_> {
    /// Without litter, and without archives, whose files are there too.
    fn all_files(&self) -> impl Iterator<Item = &File> {
        let files = self.submission.files.iter().chain(&self.submission.attachments);
        files
            .filter(|file| !is_hidden(&file.path) && archive::stem(base_name(&file.path)).is_none())
    }

    fn left_out(&self) -> impl Iterator<Item = &HandedIn> {
        self.submission.left_out.iter().filter(|file| !is_hidden(&file.path))
    }

    /// For [`crate::model::ProblemRecord::handed_in`]. Names are left out, since an LMS changes
    /// them at each upload.
    pub fn fingerprint_for(&self, own: &Choice) -> String {
        let mut contents = BTreeSet::from_iter(self.left_out().map(|file| file.content.clone()));
        for file in self.all_files() {
            if holds(own, file) || !self.choices.iter().any(|choice| holds(choice, file)) {
                contents.insert(blake3::hash(text::clean(&file.bytes).trim_ascii()).to_string());
            }
        }
        fingerprint(&contents)
    }

    /// For [`crate::model::ProblemRecord::files`]: the work's own, and those of no other problem.
    pub fn files_for(&self, own: &Choice) -> Vec<HandedIn> {
        let mut files = Vec::new();
        for taken in own.taken().iter().filter(|taken| !is_hidden(&taken.path)) {
            files.push(HandedIn::of(&taken.original).shown_as(&taken.path));
        }
        let (of_own, of_any) = (originals([own]), originals(self.choices));
        for file in self.all_files().filter(|file| !is_among(&of_own, file)) {
            if !is_among(&of_any, file) || holds(own, file) {
                let meant = self.meant_names.get(&file.path).unwrap_or(&file.path);
                files.push(HandedIn::of(file).shown_as(meant));
            }
        }
        files.extend(self.left_out().cloned());
        self.mark_choices(&mut files, own);
        with_unique_paths(files)
    }

    /// Marks the sources that were passed over.
    fn mark_choices(&self, files: &mut [HandedIn], own: &Choice) {
        let rivals = own.work().into_iter().flat_map(|work| &work.guesses.rivals);
        let passed_over: HashSet<&str> =
            self.unused.iter().map(|file| &file.path).chain(rivals).map(String::as_str).collect();
        for file in files {
            let Some(bytes) = &file.bytes else { continue };
            let original = File::new(file.path_in_submission(), bytes.clone());
            file.can_be_chosen = passed_over.contains(&*original.path)
                && self.languages.of(original.extension(), bytes).is_some();
        }
    }
}

fn is_hidden(path: &str) -> bool {
    path.split('/').any(is_hidden_or_litter)
}

/// Whether a file was given to a problem's program.
fn holds(choice: &Choice, file: &File) -> bool {
    choice.work().is_some_and(|work| work.sources.files.iter().any(|it| it.bytes == file.bytes))
}

/// The files that some choices took, by their paths as handed in.
fn originals<'c>(choices: impl IntoIterator<Item = &'c Choice>) -> HashMap<&'c str, &'c File> {
    let taken = choices.into_iter().flat_map(Choice::taken);
    taken.map(|taken| (&*taken.original.path, &taken.original)).collect()
}

/// A corrected file may have the path of the student's own.
fn is_among(originals: &HashMap<&str, &File>, file: &File) -> bool {
    originals.get(&*file.path) == Some(&file)
}

/// The first file with a path keeps it. Namesakes lie outside a project, or have been corrected.
fn with_unique_paths(files: Vec<HandedIn>) -> Vec<HandedIn> {
    let mut paths = HashSet::new();
    let mut unique = Vec::new();
    for file in files {
        let mut path = file.path.clone();
        while !paths.insert(path.clone()) {
            path.insert_str(0, "also handed in/");
        }
        unique.push(file.shown_as(&path));
    }
    unique
}

/// Leaves out what nobody can read, and what is past the limits for one student. Graded sources
/// are given room first, then documents, and among each the smallest.
pub fn keep_within_limits(record: &mut StudentRecord) {
    let mut files = Vec::new();
    for work in record.problems.values_mut() {
        let graded: HashSet<&str> = work.sources.iter().map(|source| &*source.path).collect();
        for file in work.files.iter_mut().filter(|file| file.not_kept.is_none()) {
            files.push((
                (!graded.contains(&*file.path), !names::is_document(&file.path), file.size),
                file,
            ));
        }
    }
    files.sort_by_key(|(rank, _)| *rank);
    let (mut kept, mut room) = (HashSet::new(), MOST_KEPT_BYTES);
    for (_, file) in files {
        if kept.contains(&file.content) {
            continue;
        }
        if names::is_built(&file.path) || file.bytes.as_deref().is_some_and(is_machine_code) {
            file.leave_out(NotKept::Compiled);
        } else if file.size > room || kept.len() >= MOST_KEPT_FILES {
            file.leave_out(NotKept::NoRoom);
        } else {
            room -= file.size;
            kept.insert(file.content.clone());
        }
    }
}
