//! How well a file fits each problem.

use tracing::info;

use super::candidate::Candidate;
use super::names::{self, Likeness};
use crate::basics::text;
use crate::config::Problem;
use crate::files::folder_of;

/// The greater fits better.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    pub likeness: Likeness,
    pub is_in_its_folder: bool,
}

impl Fit {
    pub fn of(file: &Candidate, problem: &Problem) -> Fit {
        if file.is_ignored {
            return Fit::default();
        }
        let path = &file.file.path;
        let by_globs = problem.files.iter().map(|glob| names::likeness(glob, path));
        let mut likeness = by_globs.max().unwrap_or_default();
        if likeness < Likeness::Function && names_the_function(file, problem) {
            likeness = Likeness::Function;
        }
        // An untouched template gives way to any other candidate.
        if likeness > Likeness::Near && problem.is_template(&file.text) {
            info!(target: "file", "{path} is the untouched template of `{}`, so its name counts only as near", problem.name);
            likeness = Likeness::Near;
        }
        // It takes the very name for a source to be kept from the programs.
        if problem.is_document && file.is_code() && likeness < Likeness::Same {
            return Fit::default();
        }
        let mut folders = folder_of(path).split_terminator('/');
        let is_in_its_folder =
            folders.any(|name| text::squash(name) == text::squash(&problem.name));
        Fit { likeness, is_in_its_folder }
    }

    /// As the rule by which a file is taken.
    pub fn in_words(self) -> &'static str {
        match self.likeness {
            Likeness::Exact => "its name matches the problem's `files`",
            Likeness::Function => "its code names the problem's `function`",
            Likeness::Same => "its name differs only in case, punctuation or the extension",

            Likeness::Near => "its name is near the problem's",
            Likeness::None => "it lies in the problem's folder",
        }
    }

    pub fn is_none(self) -> bool {
        self == Fit::default()
    }
}

/// A call counts as well, since the main file may leave the function to a helper.
fn names_the_function(file: &Candidate, problem: &Problem) -> bool {
    let Some(function) = &problem.fallback.function else { return false };
    file.is_source() && file.outline().identifiers.contains(function)
}
