//! Other versions of a project's files, such as `stack_final.c` or `hw (1).ipynb`. The file that is
//! asked for is graded; another version is its rival, and takes its place if it is chosen.

use super::root::Placed;
use crate::basics::text;
use crate::config::Assignment;
use crate::files::{base_name, folder_of, stem_and_extension};
use crate::intake::candidate::Candidate;
use crate::intake::names::{self, Likeness};
use crate::settings::{FileGlob, Project};
use crate::syntax::{self, notebook};

/// Where nothing is required, so many of the work's files have their versions looked for.
const MOST_FILES: usize = 20;

pub struct Versions<'v, 'a> {
    pub files: &'v [Candidate<'a>],
    pub project: &'v Project,
    pub assignment: &'v Assignment,
}

impl Versions<'_, '_> {
    /// Makes the main file the first of `placed`. The `chosen` file takes the place of the one that it
    /// is a version of, and then this returns a note. Required files have been put in place already.
    pub fn settle(
        &self,
        placed: &mut Vec<Placed>,
        main: usize,
        chosen: Option<usize>,
    ) -> Option<String> {
        let is_open = self.project.required.is_empty();
        let is_original =
            |one: &Placed| self.is_renamed(&placed[main], one) && self.is_asked_for(one);
        let main = placed.iter().position(|one| is_open && is_original(one)).unwrap_or(main);
        placed[..=main].rotate_right(1);

        let from = placed
            .iter()
            .position(|one| is_open && Some(one.at) == chosen)
            .filter(|&from| from > 0)?;
        let by_name = placed.iter().position(|one| self.is_renamed(&placed[from], one));
        let to = by_name.or(self.is_other_notebook(&placed[from], &placed[0]).then_some(0))?;
        placed[to].at = placed[from].at;
        let note =
            format!("{} was taken as {}", self.files[placed[to].at].handed_in_as, placed[to].path);
        placed.remove(from);
        Some(note)
    }

    /// The versions that the student may have meant. `work` has the paths of the files that are used.
    pub fn rivals(&self, placed: &[Placed], work: &[String]) -> Vec<String> {
        let (used, mut others): (Vec<&Placed>, Vec<&Placed>) =
            placed.iter().partition(|one| work.contains(&one.path));
        let required =
            Vec::from_iter(placed.iter().filter(|one| self.project.required.contains(&one.path)));
        others.retain(|other| {
            let file = &self.files[other.at];
            if !file.is_source() || file.is_sideline() {
                false
            } else if self.project.required.is_empty() {
                used.iter().take(MOST_FILES).any(|one| self.is_renamed(other, one))
                    || self.is_other_notebook(other, &placed[0])
            } else {
                required.iter().any(|one| self.is_version_of(other, one))
            }
        });
        others.iter().map(|one| self.files[one.at].handed_in_as.to_owned()).collect()
    }

    /// Whether the staff's commands or files name it.
    fn is_asked_for(&self, one: &Placed) -> bool {
        let stem = stem_and_extension(&one.path).0;
        let mut of_staff = self.project.provided.iter().chain(&self.project.test_files);
        self.project.all_commands().flatten().any(|word| word.contains(base_name(&one.path)))
            || of_staff.any(|file| text::mentions(&file.text(), stem))
    }

    /// A version that lies beside the original, under a longer name.
    fn is_renamed(&self, other: &Placed, original: &Placed) -> bool {
        folder_of(&other.path) == folder_of(&original.path)
            && other.path.len() > original.path.len()
            && self.is_version_of(other, original)
    }

    fn is_version_of(&self, other: &Placed, one: &Placed) -> bool {
        let Ok(glob) = FileGlob::new(&globset::escape(base_name(&one.path))) else { return false };
        stem_and_extension(&other.path).1 == stem_and_extension(&one.path).1
            && matches!(names::likeness(&glob, &other.path), Likeness::Near | Likeness::Same)
            && self.could_replace(other, one)
    }

    /// A notebook is saved under any name, so it may be the work unless it could be another problem's.
    fn is_other_notebook(&self, other: &Placed, main: &Placed) -> bool {
        self.assignment.problems.len() == 1
            && [other, main].iter().all(|one| notebook::is_one(&one.path))
            && self.could_replace(other, main)
    }

    /// Whether it differs, is no helper of `one`, and defines at least half of the same functions, `main` aside.
    fn could_replace(&self, other: &Placed, one: &Placed) -> bool {
        let (other, one) = (&self.files[other.at], &self.files[one.at]);
        let is_helper = one.outline().imported.contains(other.stem())
            || notebook::is_one(&other.file.path)
                && text::mentions(&one.text, base_name(&other.file.path));
        if other.text == one.text || is_helper {
            return false;
        }
        let Some(language) = one.language else { return true };
        let own = syntax::function_names(language, &other.text);
        let mut wanted = syntax::function_names(language, &one.text);
        wanted.retain(|name| name != "main");
        2 * wanted.iter().filter(|name| own.contains(name)).count() >= wanted.len()
    }
}
