//! Lists what was handed in for each problem, and decides which of it is kept for a marker.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::basics::{fingerprint, text};
use crate::config::Assignment;
use crate::files::{File, is_in_hiding, is_machine_code};
use crate::intake::names::Likeness;
use crate::intake::{Choice, Submission, TYPED, names};
use crate::model::{
    HandedIn, MOST_KEPT_BYTES, MOST_KEPT_FILES, NotKept, ProblemStatus, StudentRecord, Unused,
};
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
    /// For [`crate::model::ProblemRecord::handed_in`]. Names are left out, since an LMS changes
    /// them at each upload.
    pub fn fingerprint_for(&self, own: &Choice) -> String {
        let left_out = self.submission.left_out_to_read().map(|file| file.content.clone());
        let mut contents = BTreeSet::from_iter(left_out);
        let of_documents = self.originals_of(|choice| matches!(choice, Choice::Document(_)));
        for file in self.submission.files_to_read() {
            let is_anothers = is_among(&of_documents, file)
                || self.choices.iter().any(|choice| holds(choice, file));
            if holds(own, file) && !is_among(&of_documents, file) || !is_anothers {
                contents.insert(hash_of_text(file));
            }
        }
        if let Choice::Document(document) = own {
            contents.extend(document.taken.iter().map(|taken| hash_of_text(&taken.original)));
        }
        fingerprint(&contents)
    }

    /// The files that some problems took and that are surely theirs.
    fn originals_of(&self, is_meant: impl Fn(&Choice) -> bool) -> HashMap<&str, &File> {
        originals(
            self.choices.iter().filter(|choice| is_meant(choice) && !choice.is_guessed_document()),
        )
    }

    /// For [`crate::model::ProblemRecord::files`]: the work's own, and those of no other problem.
    pub fn files_for(&self, own: &Choice) -> Vec<HandedIn> {
        let mut files = Vec::new();
        for taken in own.taken().iter().filter(|taken| !is_in_hiding(&taken.path)) {
            files.push(HandedIn::of(&taken.original).shown_as(&taken.path));
        }
        let (of_own, of_any) = (originals([own]), self.originals_of(|_| true));
        let of_documents = self.originals_of(|choice| matches!(choice, Choice::Document(_)));
        for file in self.submission.files_to_read().filter(|file| !is_among(&of_own, file)) {
            if !is_among(&of_any, file) || holds(own, file) && !is_among(&of_documents, file) {
                let meant = self.meant_names.get(&file.path).unwrap_or(&file.path);
                files.push(HandedIn::of(file).shown_as(meant));
            }
        }
        files.extend(self.submission.left_out_to_read().cloned());
        if !matches!(own, Choice::Document(_)) {
            self.mark_choices(&mut files, own);
        }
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

/// The same however the text was saved.
fn hash_of_text(file: &File) -> String {
    blake3::hash(text::clean(&file.bytes).trim_ascii()).to_string()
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
                (!graded.contains(&*file.path), !names::is_for_reading(&file.path), file.size),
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

/// What a marker is going to read has not gone unused, unless it is named like work that is missing.
pub fn unlist_what_is_read(record: &mut StudentRecord, assignment: &Assignment) {
    let (mut read, mut missed) = (HashSet::new(), Vec::new());
    let mut has_marker = false;
    for (problem, work) in assignment.selected().zip(record.problems.values()) {
        if work.status == ProblemStatus::Missing {
            missed.extend(&problem.files);
        } else if problem.is_marked {
            has_marker = true;
            let for_reading = work
                .files
                .iter()
                .filter(|file| !file.can_be_chosen && names::is_for_reading(&file.path));
            read.extend(for_reading.map(HandedIn::path_in_submission));
        }
    }
    read.retain(|path| missed.iter().all(|glob| names::likeness(glob, path) == Likeness::None));
    record
        .unused
        .retain(|file| !(read.contains(&*file.path) || has_marker && file.reason == TYPED));
}
