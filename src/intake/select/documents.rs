//! Finds the work for a problem that is only marked by hand. A person will look at whatever is
//! taken, so a doubt is settled by taking the file: the other way lies a zero that nobody sees.

use tracing::info;

use super::Sorting;
use crate::basics::text;
use crate::files::File;
use crate::intake::candidate::Candidate;
use crate::intake::choice::{Choice, Document, Taken};
use crate::intake::fit::Fit;
use crate::intake::names;
use crate::syntax::notebook;

impl Sorting<'_> {
    /// For once every program has taken its files.
    pub(super) fn document(&self, problem: usize) -> Choice {
        let mut held = Vec::from_iter(self.submission.files_to_read());
        // Of the rest, only the name is known.
        let unheld = self.submission.left_out_to_read().map(|file| File::new(&file.path, []));
        let unheld = Vec::from_iter(unheld);
        held.retain(|file| !self.assignment.submissions.ignores(&file.path));
        for is_guess in [false, true] {
            let is_wanted = |file: &File| {
                if is_guess {
                    self.may_be_a_document(file)
                } else {
                    self.is_named_for(file, problem)
                }
            };
            let found = Vec::from_iter(held.iter().filter(|file| is_wanted(file)));
            if !found.is_empty() || unheld.iter().any(is_wanted) {
                info!(target: "file", "leaves {} to a marker", text::list(found.iter().map(|file| &file.path)));
                let taken = found.into_iter().map(|file| Taken {
                    path: self
                        .candidate_of(file)
                        .map_or(&file.path, |at| &self.files[at].file.path)
                        .clone(),
                    original: (*file).clone(),
                });
                return Choice::Document(Document { taken: taken.collect(), is_guess });
            }
        }
        Choice::Missing
    }

    /// None for what was typed or left out.
    fn candidate_of(&self, file: &File) -> Option<usize> {
        let submission = self.submission;
        let among = |files: &[File]| files.binary_search_by(|it| it.path.cmp(&file.path)).ok();
        among(&submission.files)
            .or_else(|| Some(submission.files.len() + among(&submission.attachments)?))
    }

    fn fits_of(&self, file: &File) -> Vec<Fit> {
        if let Some(at) = self.candidate_of(file) {
            return self.fits[at].clone();
        }
        let candidate = Candidate::attachment(file);
        self.assignment.problems.iter().map(|problem| Fit::of(&candidate, problem)).collect()
    }

    /// A program's own source is no document, whatever it is called.
    fn is_named_for(&self, file: &File, problem: usize) -> bool {
        let is_a_programs =
            self.candidate_of(file).is_some_and(|at| self.is_used[at] && self.files[at].is_code());
        let fits = self.fits_of(file);
        // A project sweeps up the notebooks of other problems.
        let is_a_programs = is_a_programs
            && !(notebook::is_one(&file.path)
                && fits
                    .iter()
                    .enumerate()
                    .all(|(other, fit)| other == problem || *fit < fits[problem]));
        let mut of_documents = self.documents().map(|other| fits[other]);
        !is_a_programs && !fits[problem].is_none() && of_documents.all(|fit| fit <= fits[problem])
    }

    /// Where there are programs too, it has to be something that people read.
    fn may_be_a_document(&self, file: &File) -> bool {
        let fits = self.fits_of(file);
        if self.documents().any(|problem| !fits[problem].is_none()) {
            return false;
        }
        let has_programs = self.assignment.problems.iter().any(|problem| !problem.is_document);
        let is_typed = self.submission.typed.iter().any(|typed| typed.path == file.path);
        let is_data = !names::is_document(&file.path)
            && self.candidate_of(file).is_some_and(|at| self.is_used[at])
            && !self.assignment.problems.iter().any(|problem| problem.project.is_some());
        !has_programs || is_typed || names::is_for_reading(&file.path) && !is_data
    }

    fn documents(&self) -> impl Iterator<Item = usize> {
        let problems = &self.assignment.problems;
        (0..problems.len()).filter(|&at| problems[at].is_document)
    }

    /// Notes that the files of a document have been used.
    pub(super) fn use_up(&mut self, choice: &Choice) {
        for taken in choice.taken() {
            if let Some(at) = self.candidate_of(&taken.original) {
                self.is_used[at] = true;
            }
        }
    }
}
