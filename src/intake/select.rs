//! Decides which file of a submission is the program for each problem. Where that is unclear, it
//! says so and does not guess.

use std::collections::HashSet;
use std::sync::Arc;

use super::candidate::{Candidate, settle_capital_extensions, settle_lone_headers};
use super::companions::{self, Evidence};
use super::fit::{Fit, restore_names};
use super::names::{self, Likeness};
use super::narrow::narrow;
use super::submission::Submission;
use super::{assemble, project};
use crate::basics::text;
use crate::config::Assignment;
use crate::files::base_name;
use crate::model::Unused;
use crate::settings::Language;
use crate::toolchain::{BuildPlan, Helpers, Sources};

#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "nearly every choice is `Found`")]
pub enum Choice {
    Found {
        sources: Sources,
        /// The student's own name for the main file, unless the LMS lost it.
        own_name: Option<String>,
        notes: Vec<String>,
    },
    Missing,
    /// None of a project's required files is there, and this says which they are.
    Lacking(String),
    /// Something was handed in for this problem, but it cannot be graded as it is.
    Unclear(String),
    /// Something was handed in that may or may not be for this problem.
    Stray(String),
}

/// What was guessed about one problem's files.
#[derive(Debug, Default)]
pub struct Guesses {
    /// The main file's path as it was handed in.
    pub main_as_handed_in: String,
    /// Other programs that the student may have meant instead.
    pub rivals: Vec<String>,
    /// What a person should look at if the program fails.
    pub doubts: Vec<String>,
    /// The same, however the program does.
    pub warnings: Vec<String>,
    /// It is a project without some of its required files.
    pub is_partial: bool,
}

/// All that was decided about a submission.
pub struct Chosen {
    /// One for each selected problem.
    pub choices: Vec<Choice>,
    /// One for each choice.
    pub guesses: Vec<Guesses>,
    pub unused: Vec<Unused>,
    /// Those of the unused files that may hold the work, whatever else was found.
    pub may_hold_work: Vec<Unused>,
}

/// One choice for each selected problem, and the files that none of them uses.
pub fn choose(assignment: &Assignment, submission: &Submission) -> (Vec<Choice>, Vec<Unused>) {
    let chosen = choose_with_guesses(assignment, submission);
    (chosen.choices, chosen.unused)
}

pub fn choose_with_guesses(assignment: &Assignment, submission: &Submission) -> Chosen {
    let mut selection = Selection::new(assignment, submission);
    let problems = &assignment.problems;
    let selected: Vec<usize> = (0..problems.len()).filter(|&at| problems[at].selected).collect();
    let (mut choices, mut guesses) = (Vec::new(), Vec::new());
    for &problem in &selected {
        let mut guessed = Guesses::default();
        choices.push(selection.choose_for(problem, &mut guessed));
        guesses.push(guessed);
    }
    // What is left over is only known once every problem has taken its files.
    for (choice, &problem) in choices.iter_mut().zip(&selected) {
        if let Some(why) = selection.doubt_about(choice, problem) {
            *choice = Choice::Stray(why);
        }
    }
    // A file that was only swept up with one problem's may be the work for another.
    if choices.iter().all(|choice| matches!(choice, Choice::Found { .. })) {
        for at in std::mem::take(&mut selection.looked_for) {
            selection.is_used[at] = true;
        }
    }
    let mut unused = selection.unused();
    let may_hold_work = selection.may_hold_work(&unused);
    if selection.has_only_projects() {
        let used = (0..selection.files.len()).filter(|&at| selection.is_used[at]);
        unused = project::by_folder(unused, used.map(|at| selection.files[at].handed_in_as));
    }
    Chosen { choices, guesses, may_hold_work, unused }
}

/// Files and problems are named by their indices.
struct Selection<'a> {
    assignment: &'a Assignment,
    submission: &'a Submission,
    files: Vec<Candidate<'a>>,
    /// By file, then by problem.
    fits: Vec<Vec<Fit>>,
    is_used: Vec<bool>,
    /// The files that a program may look for, though it does not name them.
    looked_for: Vec<usize>,
    /// Those for which there was no room.
    left_out: HashSet<usize>,
}

impl<'a> Selection<'a> {
    fn new(assignment: &'a Assignment, submission: &'a Submission) -> Selection<'a> {
        let candidate = |file| Candidate::new(file, &assignment.languages);
        let mut files: Vec<Candidate> = submission.files.iter().map(candidate).collect();
        settle_capital_extensions(&mut files, assignment);
        files.extend(submission.attachments.iter().map(Candidate::attachment));
        if let Some(without_suffix) = submission.without_suffix {
            restore_names(&mut files, assignment, without_suffix);
        }
        settle_lone_headers(&mut files, assignment);
        let fits_of = |file| assignment.problems.iter().map(|one| Fit::of(file, one)).collect();
        let fits = files.iter().map(fits_of).collect();
        Selection {
            assignment,
            submission,
            is_used: vec![false; files.len()],
            files,
            fits,
            looked_for: Vec::new(),
            left_out: HashSet::new(),
        }
    }

    fn likeness(&self, file: usize, problem: usize) -> Likeness {
        self.fits[file][problem].likeness
    }

    /// Whether a file fits this problem, and no other one better.
    fn is_for(&self, file: usize, problem: usize) -> bool {
        let fits = &self.fits[file];
        !fits[problem].is_none() && fits.iter().all(|fit| *fit <= fits[problem])
    }

    fn is_unclaimed(&self, file: usize) -> bool {
        self.fits[file].iter().all(|fit| fit.is_none())
    }

    fn may_be_for(&self, file: usize, problem: usize) -> bool {
        self.is_unclaimed(file) || self.is_for(file, problem)
    }

    fn sources(&self) -> impl Iterator<Item = usize> {
        (0..self.files.len()).filter(|&at| self.files[at].is_source())
    }

    fn left_over(&self) -> impl Iterator<Item = usize> {
        (0..self.files.len()).filter(|&at| !self.is_used[at])
    }

    fn has_one_problem(&self) -> bool {
        self.assignment.selected().count() == 1
    }

    fn choose_for(&mut self, problem: usize, guesses: &mut Guesses) -> Choice {
        let name = &self.assignment.problems[problem].name;
        let by_hand = self.submission.chosen.get(name).map(|path| {
            let found = self.sources().find(|&at| self.files[at].handed_in_as == path);
            found.ok_or(format!("{path} was chosen as the work, but no such source was handed in"))
        });
        let by_hand = match by_hand.transpose() {
            Ok(file) => file,
            Err(why) => return Choice::Unclear(why),
        };
        if self.assignment.problems[problem].project.is_some() {
            return self.choose_project(problem, guesses);
        }
        let main = match by_hand.map_or_else(|| self.main_file(problem), |file| Ok(Some(file))) {
            Ok(Some(main)) => main,
            Ok(None) => return self.document_for(problem).map_or(Choice::Missing, Choice::Unclear),
            Err(why) => return Choice::Unclear(why),
        };
        self.is_used[main] = true;
        let language = match self.files[main]
            .language_for(&self.assignment.problems[problem], &self.assignment.languages)
        {
            Ok(language) => language.clone(),
            Err(why) => return Choice::Unclear(why),
        };
        let chosen = self.companions(main, &language, |file| self.may_be_for(file, problem));
        let other_helpers = self.other_helpers(main, &chosen, &language, problem);
        for &file in &chosen {
            self.is_used[file] = true;
        }
        let assembled =
            assemble::program(&self.files, &chosen, language, &self.assignment.problems[problem]);
        self.looked_for.extend(assembled.unnamed.looked_for);
        self.left_out.extend(assembled.unnamed.left_out);
        guesses.main_as_handed_in = self.files[main].handed_in_as.to_owned();
        guesses.doubts = assembled.doubts;
        let mut notes = assembled.notes;
        if by_hand.is_none() {
            guesses.rivals = self.rivals(main, &chosen[1..], problem);
            notes.splice(0..0, self.note_on_guess(main, problem));
        }
        Choice::Found {
            sources: Sources { plan: BuildPlan::Language { other_helpers }, ..assembled.sources },
            own_name: self.own_name(main),
            notes,
        }
    }

    fn choose_project(&mut self, problem: usize, guesses: &mut Guesses) -> Choice {
        let found = match project::find(
            &self.files,
            self.submission,
            &self.assignment.problems[problem],
            self.assignment,
        ) {
            Ok(found) => found,
            Err(project::Refusal::Missing) => return Choice::Missing,
            Err(project::Refusal::Lacking(what)) => {
                guesses.warnings.push(what.clone());
                return self.document_for(problem).map_or(Choice::Lacking(what), Choice::Unclear);
            }
            Err(project::Refusal::Unclear(why)) => return Choice::Unclear(why),
        };
        for &file in &found.used {
            self.is_used[file] = true;
        }
        let main = found.used[0];
        guesses.main_as_handed_in = self.files[main].handed_in_as.to_owned();
        guesses.rivals = found.rivals;
        guesses.doubts = found.doubts;
        guesses.is_partial = !found.is_whole;
        guesses.warnings = found.warnings;
        Choice::Found { sources: found.sources, own_name: self.own_name(main), notes: found.notes }
    }

    fn companions(
        &self,
        main: usize,
        language: &Language,
        may_link: impl Fn(usize) -> bool,
    ) -> Vec<usize> {
        companions::of(&self.files, main, language, may_link, Evidence::AnyReference)
    }

    /// Other guesses at which helpers are linked: those in the problem's own folder, those that
    /// the program refers to, and all.
    fn other_helpers(
        &self,
        main: usize,
        chosen: &[usize],
        language: &Arc<Language>,
        problem: usize,
    ) -> Vec<Helpers> {
        if !language.build_uses("{sources}") {
            return Vec::new();
        }
        let mut in_own_folder = chosen.to_vec();
        in_own_folder.retain(|&at| {
            let fits = &self.fits[at];
            at == main
                || fits[problem].is_in_its_folder
                || !fits.iter().any(|fit| fit.is_in_its_folder)
        });
        let referred_to = self.companions(main, language, |_| false);
        let mut tries = vec![in_own_folder, referred_to, self.companions(main, language, |_| true)];
        tries.retain(|other| other != chosen);
        tries.dedup();
        let problem = &self.assignment.problems[problem];
        let files = |named: &Vec<usize>| {
            assemble::program(&self.files, named, language.clone(), problem).sources.files
        };
        tries.iter().map(files).map(Helpers::Files).collect()
    }

    /// A document that is named like the problem's source may well hold the work.
    fn document_for(&self, problem: usize) -> Option<String> {
        let is_for_it =
            |at| self.is_for(at, problem) || self.has_one_problem() && self.is_unclaimed(at);
        let at =
            self.left_over().find(|&at| self.files[at].really_is.is_some() && is_for_it(at))?;
        Some(Unused::new(self.files[at].handed_in_as, self.why_unused(at)).to_string())
    }

    fn main_file(&self, problem: usize) -> Result<Option<usize>, String> {
        let Some(main) = narrow(&self.files, &self.best_fitting(problem))? else { return Ok(None) };
        let fits = &self.fits[main];
        let is_shared = fits.iter().filter(|fit| **fit == fits[problem]).count() > 1;
        if !self.has_one_problem() && is_shared && fits[problem].likeness == Likeness::Near {
            let name = self.files[main].handed_in_as;
            return Err(format!("{name} could be for more than one problem"));
        }
        Ok(Some(main))
    }

    fn best_fitting(&self, problem: usize) -> Vec<usize> {
        let is_work = |at: usize| {
            let is_exact = self.likeness(at, problem) == Likeness::Exact;
            let is_beside_the_work = self.files[at].is_script()
                && self.sources().any(|other| {
                    let language = self.files[other].language;
                    self.may_be_for(other, problem)
                        && !self.files[other].is_sideline()
                        && language
                            .is_none_or(|one| self.assignment.problems[problem].allows(&one.id))
                });
            is_exact && self.files[at].language.is_some() && !is_beside_the_work
                || !self.files[at].is_sideline()
        };
        let is_free = |at: usize| {
            !self.submission.chosen.values().any(|path| path == self.files[at].handed_in_as)
        };
        let fitting =
            || self.sources().filter(|&at| self.is_for(at, problem) && is_work(at) && is_free(at));
        if let Some(best) = fitting().map(|at| self.fits[at][problem]).max() {
            return fitting().filter(|&at| self.fits[at][problem] == best).collect();
        }
        if !self.has_one_problem() {
            return Vec::new();
        }
        let is_only_source = self.sources().count() == 1;
        self.sources().filter(|&at| is_only_source || self.may_be_for(at, problem)).collect()
    }

    fn own_name(&self, main: usize) -> Option<String> {
        let main = &self.files[main];
        let path =
            if main.handed_in_as.ends_with(".txt") { main.handed_in_as } else { &main.file.path };
        (!self.submission.names_lost).then(|| base_name(path).to_owned())
    }

    fn note_on_guess(&self, main: usize, problem: usize) -> Option<String> {
        let is_guess = self.likeness(main, problem) < Likeness::Exact && self.sources().count() > 1;
        let name = self.files[main].handed_in_as;
        is_guess.then(|| format!("{name} was taken as the program for this problem"))
    }

    /// `companions` is sorted.
    fn rivals(&self, main: usize, companions: &[usize], problem: usize) -> Vec<String> {
        let is_rival = |&at: &usize| {
            let other = &self.files[at];
            let is_named_for_it =
                self.is_for(at, problem) && self.likeness(at, problem) > Likeness::None;
            companions.binary_search(&at).is_err()
                && other.text != self.files[main].text
                && !self.assignment.problems[problem].is_template(&other.text)
                && !other.is_sideline()
                && (is_named_for_it || self.is_unclaimed(at) && other.is_program())
        };
        self.sources().filter(is_rival).map(|at| self.files[at].handed_in_as.to_owned()).collect()
    }

    /// Why a choice cannot be trusted: the work may lie in something that could not be used.
    fn doubt_about(&self, choice: &Choice, problem: usize) -> Option<String> {
        let damaged = &self.submission.damaged;
        if let Some(cut_short) = damaged.iter().find(|damaged| damaged.path == "the submission") {
            return Some(cut_short.to_string());
        }
        let damage = damaged.first().map(Unused::to_string);
        if matches!(choice, Choice::Lacking(_)) {
            return damage;
        }
        if !matches!(choice, Choice::Missing) {
            return None;
        }
        damage.or_else(|| self.unknown_language(problem)).or_else(|| self.strays(problem))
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
                "no file is named like {globs}, and it is unclear which problem {strays} is for"
            )
        })
    }

    fn unused(&self) -> Vec<Unused> {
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

    fn has_only_projects(&self) -> bool {
        self.assignment.selected().all(|problem| problem.project.is_some())
    }

    fn why_unused(&self, at: usize) -> String {
        let reason = if let Some(kind) = self.files[at].really_is {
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

    fn may_hold_work(&self, unused: &[Unused]) -> Vec<Unused> {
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

#[cfg(test)]
mod tests;
