//! Decides which file of a submission is the program for each problem. Where that is unclear, it
//! says so and does not guess.

mod documents;
mod left_over;

use std::collections::HashSet;
use std::sync::Arc;

use tracing::info;

use super::assemble::{self, Assembled};
use super::candidate::{Candidate, settle_capital_extensions, settle_lone_headers};
use super::choice::{Choice, Chosen, Guesses, Taken, Work};
use super::chooser::{Chooser, FileRule};
use super::companions::{self, Evidence};
use super::fit::Fit;
use super::names::Likeness;
use super::submission::Submission;
use super::{project, start, suffixes};
use crate::basics::about;
use crate::config::{Assignment, Problem};
use crate::model::Unused;
use crate::settings::{Group, Language};
use crate::toolchain::{BuildPlan, Helpers};

pub fn choose_among_files(assignment: &Assignment, submission: &Submission) -> Chosen {
    let mut sorting = Sorting::new(assignment, submission);
    let problems = &assignment.problems;
    let selected: Vec<usize> = (0..problems.len()).filter(|&at| problems[at].selected).collect();
    let mut choices = Vec::new();
    for &problem in &selected {
        let _about = about(&problems[problem].name);
        choices.push(if problems[problem].is_document {
            Choice::Missing
        } else {
            sorting.choose_for(problem).map_or_else(|other| other, Choice::Found)
        });
    }
    let documents =
        Vec::from_iter((0..selected.len()).filter(|&at| problems[selected[at]].is_document));
    for &at in &documents {
        let _about = about(&problems[selected[at]].name);
        choices[at] = sorting.document(selected[at]);
    }
    documents.iter().for_each(|&at| sorting.use_up(&choices[at]));
    // What is left over is only known once every problem has taken its files.
    for (choice, &problem) in choices.iter_mut().zip(&selected) {
        if let Some(why) = sorting.doubt_about(choice, problem) {
            *choice = Choice::Stray(why);
        }
    }
    // A file that was only swept up with one problem's may be the work for another.
    if choices.iter().all(Choice::is_found) {
        for at in std::mem::take(&mut sorting.looked_for) {
            sorting.is_used[at] = true;
        }
    }
    let mut unused = sorting.unused();
    let ignored = sorting.ignored(&unused);
    let mut may_hold_work = sorting.may_hold_work(&unused);
    may_hold_work.retain(|file| !ignored.contains(&file.path));
    if sorting.has_only_projects() {
        let used = (0..sorting.files.len()).filter(|&at| sorting.is_used[at]);
        unused = project::by_folder(unused, used.map(|at| sorting.files[at].handed_in_as));
    }
    let renamed = sorting.files.iter().filter(|it| it.file.path != it.handed_in_as);
    let meant_names =
        renamed.map(|it| (it.handed_in_as.to_owned(), it.file.path.clone())).collect();
    Chosen { choices, may_hold_work, unused, ignored, meant_names }
}

/// Files and problems are named by their indices.
struct Sorting<'a> {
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

impl<'a> Sorting<'a> {
    fn new(assignment: &'a Assignment, submission: &'a Submission) -> Sorting<'a> {
        let candidate = |file| Candidate::new(file, &assignment.languages);
        let mut files: Vec<Candidate> = submission.files.iter().map(candidate).collect();
        settle_capital_extensions(&mut files, assignment);
        files.extend(submission.attachments.iter().map(Candidate::attachment));
        suffixes::remove(&mut files, assignment, submission);
        settle_lone_headers(&mut files, assignment);
        for file in &mut files {
            let own = submission.without_suffix.and_then(|strip| strip(&file.file.path));
            let mut paths = [&file.file.path].into_iter().chain(&own);
            file.is_ignored = paths.any(|path| assignment.submissions.ignores(path));
        }
        let fits_of = |file| assignment.problems.iter().map(|one| Fit::of(file, one)).collect();
        let fits = files.iter().map(fits_of).collect();
        Sorting {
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
        (0..self.files.len()).filter(|&at| self.files[at].is_source() && !self.files[at].is_ignored)
    }

    fn left_over(&self) -> impl Iterator<Item = usize> {
        (0..self.files.len()).filter(|&at| !self.is_used[at])
    }

    /// The selected problems that have a program.
    fn programs(&self) -> impl Iterator<Item = &Problem> {
        self.assignment.selected().filter(|problem| !problem.is_document)
    }

    fn has_one_problem(&self) -> bool {
        self.programs().count() == 1
    }

    /// The error is any choice but `Found`.
    fn choose_for(&mut self, problem: usize) -> Result<Box<Work>, Choice> {
        let settings = &self.assignment.problems[problem];
        let by_hand = self.chosen_by_hand(problem).map_err(Choice::Unclear)?;
        let found = match &settings.project {
            Some(project) => project::find(
                &self.files,
                self.submission,
                project::Whose::Student,
                project,
                settings,
                self.assignment,
            ),
            None => self.program(problem, by_hand),
        };
        let (mut work, used) = found.map_err(|choice| match choice {
            Choice::Missing if settings.project.is_some() => choice,
            Choice::Missing | Choice::Lacking(_) => {
                self.document_for(problem).map_or(choice, Choice::Unclear)
            }
            other => other,
        })?;
        used.iter().for_each(|&file| self.is_used[file] = true);
        let main = &self.files[used[0]];
        work.guesses.main_as_handed_in = main.handed_in_as.to_owned();
        work.own_name =
            (!self.submission.names_lost).then(|| main.own_name(&main.file.path).to_owned());
        Ok(Box::new(work))
    }

    fn chosen_by_hand(&self, problem: usize) -> Result<Option<usize>, String> {
        let name = &self.assignment.problems[problem].name;
        let Some(path) = self.submission.chosen.get(name) else { return Ok(None) };
        info!(target: "file", "takes {path} as the work, since an override chooses it");
        let found = self.files.iter().position(|it| it.is_source() && it.handed_in_as == path);
        found
            .map(Some)
            .ok_or(format!("{path} was chosen as the work, but no such source was handed in"))
    }

    /// The work for a problem that is no project, and the files that it uses, the main one first.
    fn program(
        &mut self,
        problem: usize,
        by_hand: Option<usize>,
    ) -> Result<(Work, Vec<usize>), Choice> {
        let settings = &self.assignment.problems[problem];
        let main = by_hand.map_or_else(|| self.main_file(problem), Ok)?;
        self.is_used[main] = true;
        let language = self.files[main].language_for(settings, &self.assignment.languages);
        let language = language.map_err(Choice::Unclear)?;
        let start = self.start(main, language, problem);
        let first = start.unwrap_or(main);
        let mut chosen = self.companions(first, language, |file| self.may_be_for(file, problem));
        let mut other_helpers = self.other_helpers(first, &chosen, language, problem);
        let Assembled { mut sources, unnamed, mended } =
            assemble::program(&self.files, &chosen, language.clone(), settings);
        // The file with the problem's name stays the one that checks read and drivers call.
        if let Some(at) = chosen.iter().position(|&at| at == main).filter(|&at| at > 0) {
            sources.start = Some(sources.files[0].path.clone());
            sources.files[..=at].rotate_right(1);
            chosen[..=at].rotate_right(1);
            other_helpers.retain_mut(|helpers| helpers.put_first(&sources.files[0].path));
        }
        sources.plan = BuildPlan::Language { other_helpers };
        self.looked_for.extend(unnamed.looked_for);
        self.left_out.extend(unnamed.left_out);
        let (mut notes, mut guesses) = (mended.clone(), Guesses { mended, ..Guesses::default() });
        if by_hand.is_none() {
            let taken: HashSet<&usize> = chosen.iter().collect();
            let others = self.sources().filter(|at| !taken.contains(at));
            let rivals = others.filter(|&at| self.is_rival(at, main, problem));
            guesses.rivals = rivals.map(|at| self.files[at].handed_in_as.to_owned()).collect();
            guesses.is_plain_choice = self.likeness(main, problem) == Likeness::Exact
                && self.sources().all(|at| taken.contains(&at) || !self.is_for(at, problem));
            notes.splice(0..0, self.note_on_guess(main, problem).filter(|_| start.is_none()));
        }
        let taken = chosen.iter().map(|&at| self.taken(at)).collect();
        Ok((Work { sources, taken, own_name: None, notes, guesses }, chosen))
    }

    fn taken(&self, at: usize) -> Taken {
        Taken { path: self.files[at].file.path.clone(), original: self.files[at].original.clone() }
    }

    fn start(&self, main: usize, language: &Language, problem: usize) -> Option<usize> {
        let settings = &self.assignment.problems[problem];
        if !settings.include.is_empty() || !settings.groups.iter().any(Group::runs_the_program) {
            return None;
        }
        let among = self.sources().filter(|&at| self.may_be_for(at, problem));
        start::program_using(&self.files, main, language, among)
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
        let is_for_it = |at| {
            self.is_for(at, problem)
                || self.has_one_problem() && self.is_unclaimed(at) && !self.files[at].is_ignored
        };
        let at =
            self.left_over().find(|&at| self.files[at].really_is.is_some() && is_for_it(at))?;
        Some(Unused::new(self.files[at].handed_in_as, self.why_unused(at)).to_string())
    }

    fn main_file(&self, problem: usize) -> Result<usize, Choice> {
        let fitting = Vec::from_iter(self.sources().filter(|&at| self.may_be_main(at, problem)));
        let best = fitting.iter().map(|&at| self.fits[at][problem]).max().unwrap_or_default();
        let (is_alone, is_only_source) = (self.has_one_problem(), self.sources().count() == 1);
        let rules: [FileRule; 3] = [
            ("it fits this problem, and is no test or script", &|at| {
                fitting.binary_search(&at).is_ok()
            }),
            ("it is the only source, and this the only problem", &|_| is_alone && is_only_source),
            ("this is the only problem that it could be for", &|at| {
                is_alone && self.may_be_for(at, problem)
            }),
        ];
        let mut chooser =
            Chooser::new("the main file", &self.files, self.sources().collect()).first_of(&rules);
        if !fitting.is_empty() {
            chooser = chooser
                .first_of(&[(best.in_words(), &|at| self.likeness(at, problem) == best.likeness)])
                .prefer("it lies in the problem's folder", |at| self.fits[at][problem] == best);
        }
        let main = chooser.settle().map_err(Choice::Unclear)?.ok_or(Choice::Missing)?;
        let is_shared = self.fits[main].iter().filter(|fit| **fit == best).count() > 1;
        if !is_alone && is_shared && best.likeness == Likeness::Near {
            let name = self.files[main].handed_in_as;
            return Err(Choice::Unclear(format!("{name} could be for more than one problem")));
        }
        Ok(main)
    }

    /// A test or a script has to have the problem's very name, and a script must have no program beside it.
    fn may_be_main(&self, at: usize, problem: usize) -> bool {
        let (file, settings) = (&self.files[at], &self.assignment.problems[problem]);
        let is_a_program_for_it = |other: usize| {
            self.may_be_for(other, problem)
                && !self.files[other].is_sideline()
                && self.files[other].language.is_none_or(|language| settings.allows(&language.id))
        };
        let is_named_so = self.likeness(at, problem) == Likeness::Exact && file.language.is_some();
        self.is_for(at, problem)
            && !self.submission.chosen.values().any(|path| path == file.handed_in_as)
            && (!file.is_sideline()
                || is_named_so && !(file.is_script() && self.sources().any(is_a_program_for_it)))
    }

    fn note_on_guess(&self, main: usize, problem: usize) -> Option<String> {
        let is_guess = self.likeness(main, problem) < Likeness::Exact && self.sources().count() > 1;
        let name = self.files[main].handed_in_as;
        is_guess.then(|| format!("{name} was taken as the program for this problem"))
    }

    /// Whether the file at an index may be the program that the student meant, in place of `main`.
    fn is_rival(&self, at: usize, main: usize, problem: usize) -> bool {
        let other = &self.files[at];
        let is_named_for_it =
            self.is_for(at, problem) && self.likeness(at, problem) > Likeness::None;
        other.text != self.files[main].text
            && !self.assignment.problems[problem].is_template(&other.text)
            && !other.is_sideline()
            && (is_named_for_it || self.is_unclaimed(at) && other.is_program())
    }
}

#[cfg(test)]
mod tests;
