//! The files that no problem took: why not, and whether they may hold work all the same.

use std::collections::HashSet;

use super::Sorting;
use crate::basics::text;
use crate::intake::choice::Choice;
use crate::intake::names::{self, Likeness};
use crate::intake::project;
use crate::intake::submission::Extent;
use crate::model::Unused;

impl Sorting<'_> {
    /// Why a choice cannot be trusted: the work may lie in something that could not be used.
    pub(super) fn doubt_about(&self, choice: &Choice, problem: usize) -> Option<String> {
        let mut damaged = self.submission.damaged.iter();
        let damage = damaged.find(|file| !self.assignment.submissions.ignores(&file.path));
        let damage = damage.map(Unused::to_string);
        match (&self.submission.extent, choice) {
            (Extent::CutShort(why), _) => Some(why.to_string()),
            (Extent::Whole, Choice::Lacking(_)) => damage,
            (Extent::Whole, Choice::Missing) if self.assignment.problems[problem].is_document => {
                damage
            }
            (Extent::Whole, Choice::Missing) => {
                damage.or_else(|| self.unknown_language(problem)).or_else(|| self.strays(problem))
            }
            (Extent::Whole, _) => None,
        }
    }

    fn unknown_language(&self, problem: usize) -> Option<String> {
        let unknown = self.left_over().find(|&at| {
            let file = &self.files[at];
            !file.is_source()
                && self.likeness(at, problem) >= Likeness::Same
                && !names::is_data(&file.file.path)
                && !file.text.is_empty()
        })?;
        let name = self.files[unknown].handed_in_as;
        Some(format!("the language of {name} cannot be told from its name"))
    }

    fn strays(&self, problem: usize) -> Option<String> {
        let unclaimed = self.left_over().filter(|&at| self.is_unclaimed(at));
        let strays = unclaimed.map(|at| &self.files[at]);
        let strays = strays.filter(|file| file.is_source() && !file.is_sideline());
        let strays = text::list(strays.map(|file| file.handed_in_as));
        let globs =
            text::list(self.assignment.problems[problem].files.iter().map(|glob| &glob.text));
        (!strays.is_empty()).then(|| {
            format!(
                "no file is named like {globs}, and it is unclear which problem {strays} is for; \
                 if it is for none, list it under `ignore` in `[submissions]`"
            )
        })
    }

    pub(super) fn unused(&self) -> Vec<Unused> {
        let first_attachment = self.submission.files.len();
        let used = (first_attachment..self.files.len()).filter(|&at| self.is_used[at]);
        let used: HashSet<&str> = used.map(|at| self.files[at].handed_in_as).collect();
        let mut unused = self.submission.unused.clone();
        unused.retain(|listed| !used.contains(&*listed.path));
        // Attachments were listed as they were read.
        for at in self.left_over().filter(|&at| at < first_attachment) {
            unused.push(Unused::new(self.files[at].handed_in_as, self.why_unused(at)));
        }
        unused
    }

    pub(super) fn ignored(&self, unused: &[Unused]) -> HashSet<String> {
        let listed = unused.iter().map(|file| &*file.path);
        let listed = listed.filter(|path| self.assignment.submissions.ignores(path));
        let read = self.files.iter().filter(|file| file.is_ignored).map(|file| file.handed_in_as);
        listed.chain(read).map(str::to_owned).collect()
    }

    pub(super) fn has_only_projects(&self) -> bool {
        self.programs().next().is_some() && self.programs().all(|problem| problem.project.is_some())
    }

    pub(super) fn why_unused(&self, at: usize) -> String {
        let reason = if self.files[at].is_ignored {
            "the assignment does not grade it"
        } else if let Some(kind) = self.files[at].really_is {
            return format!("it is {kind}, not source code; save the program as plain text");
        } else if self.left_out.contains(&at) {
            "no source names it, and it is over the limit on such files"
        } else if self.has_only_projects() {
            project::why_unused(&self.files[at])
        } else if self.files[at].is_source() {
            "it is not a program that was graded, and none of those refers to it"
        } else {
            "it is not source code, and no source refers to it"
        };
        reason.to_owned()
    }

    pub(super) fn may_hold_work(&self, unused: &[Unused]) -> Vec<Unused> {
        let unopened = self.submission.unopened.iter().map(|archive| &*archive.path);
        // In a project, a jar is a library or the product of a build.
        let unopened =
            unopened.filter(|path| !(self.has_only_projects() && path.ends_with(".jar")));
        let documents = self.files.iter().filter(|file| file.really_is.is_some());
        let paths: HashSet<&str> =
            documents.map(|file| file.handed_in_as).chain(unopened).collect();
        let others = unused.iter().filter(|file| paths.contains(&*file.path));
        self.submission.damaged.iter().chain(others).cloned().collect()
    }
}
