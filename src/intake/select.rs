//! Decides which file of a submission is the program for each problem. Where that is unclear, it
//! says so and does not guess.

use std::sync::Arc;

use super::candidate::Candidate;
use super::companions::{self, Evidence};
use super::fit::{Fit, restore_names};
use super::names::{self, Likeness};
use super::narrow::narrow;
use super::submission::Submission;
use crate::config::{Assignment, Problem};
use crate::model::Unused;
use crate::settings::Language;
use crate::sources::{Sources, base_name};
use crate::text;

#[derive(Debug)]
pub enum Choice {
    Found {
        sources: Sources,
        /// The student's own name for the main file, unless the LMS lost it.
        own_name: Option<String>,
        notes: Vec<String>,
        /// Other programs that the student may have meant instead.
        rivals: Vec<String>,
    },
    Missing,
    /// Something was handed in for this problem, but it cannot be graded as it is.
    Unclear(String),
    /// Something was handed in that may or may not be for this problem.
    Stray(String),
}

/// One choice for each selected problem, and the files that none of them uses.
pub fn choose(assignment: &Assignment, submission: &Submission) -> (Vec<Choice>, Vec<Unused>) {
    let mut selection = Selection::new(assignment, submission);
    let problems = &assignment.problems;
    let selected: Vec<usize> = (0..problems.len()).filter(|&at| problems[at].selected).collect();
    let mut choices: Vec<Choice> = selected.iter().map(|&at| selection.choose_for(at)).collect();
    // What is left over is only known once every problem has taken its files.
    for (choice, &problem) in choices.iter_mut().zip(&selected) {
        if let Some(why) = selection.doubt_about(choice, problem) {
            *choice = Choice::Stray(why);
        }
    }
    (choices, selection.unused())
}

/// Files and problems are named by their indices.
struct Selection<'a> {
    assignment: &'a Assignment,
    submission: &'a Submission,
    files: Vec<Candidate<'a>>,
    /// By file, then by problem.
    fits: Vec<Vec<Fit>>,
    is_used: Vec<bool>,
}

impl<'a> Selection<'a> {
    fn new(assignment: &'a Assignment, submission: &'a Submission) -> Selection<'a> {
        let candidate = |file| Candidate::new(file, &assignment.languages);
        let mut files: Vec<Candidate> = submission.files.iter().map(candidate).collect();
        if let Some(without_suffix) = submission.without_suffix {
            restore_names(&mut files, assignment, without_suffix);
        }
        let fits_of = |file| assignment.problems.iter().map(|one| Fit::of(file, one)).collect();
        let fits = files.iter().map(fits_of).collect();
        Selection { assignment, submission, is_used: vec![false; files.len()], files, fits }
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

    fn choose_for(&mut self, problem: usize) -> Choice {
        let main = match self.main_file(problem) {
            Ok(Some(main)) => main,
            Ok(None) => return Choice::Missing,
            Err(why) => return Choice::Unclear(why),
        };
        self.is_used[main] = true;
        let language = match language_of(&self.files[main], &self.assignment.problems[problem]) {
            Ok(language) => language.clone(),
            Err(why) => return Choice::Unclear(why),
        };
        let may_link = |file| self.may_be_for(file, problem);
        let chosen = companions::of(&self.files, main, &language, may_link, Evidence::AnyReference);
        for &file in &chosen {
            self.is_used[file] = true;
        }
        let files = chosen.iter().map(|&at| self.files[at].file.clone()).collect();
        Choice::Found {
            sources: Sources { language, files },
            own_name: self.own_name(main),
            notes: self.note_on_guess(main, problem).into_iter().collect(),
            rivals: self.rivals(main, &chosen[1..], problem),
        }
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
            is_exact && self.files[at].language.is_some() || !self.files[at].is_sideline()
        };
        let fitting = || self.sources().filter(|&at| self.is_for(at, problem) && is_work(at));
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
        if !matches!(choice, Choice::Missing) {
            return None;
        }
        let damage = damaged.first().map(Unused::to_string);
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
        let mut unused = self.submission.unused.clone();
        for file in self.left_over().map(|at| &self.files[at]) {
            let reason = if file.is_source() {
                "it is not a program that was graded, and none of those refers to it"
            } else {
                "it is not source code, and no source refers to it"
            };
            unused.push(Unused::new(file.handed_in_as, reason));
        }
        unused
    }
}

fn language_of<'a>(file: &Candidate<'a>, problem: &Problem) -> Result<&'a Arc<Language>, String> {
    let name = file.handed_in_as;
    match file.language {
        Some(language) if problem.allows(&language.id) => Ok(language),
        Some(language) => {
            Err(format!("{name} is {}, which this problem does not take", language.name()))
        }
        None => {
            let language = names::foreign_language(name).unwrap_or("in an unknown language");
            Err(format!(
                "{name} is {language}, which is not set up: add it under [languages] in the config"
            ))
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::sources::File;

    /// The files chosen for the problem `sum`, main file first, or why there are none.
    fn chosen(files: &[(&str, &str)]) -> String {
        let folder = tempfile::tempdir().unwrap();
        let cases = folder.path().join("fixtures/sum/sample");
        fs::create_dir_all(&cases).unwrap();
        fs::write(cases.join("1.in"), "1").unwrap();
        fs::write(cases.join("1.ans"), "1").unwrap();
        let config = folder.path().join("judge.toml");
        fs::write(&config, "[problems.sum]").unwrap();
        let Ok(assignment) = crate::config::load(&config) else { panic!("the config is refused") };
        let file = |(path, text): &(&str, &str)| File {
            path: path.to_string(),
            bytes: text.as_bytes().into(),
        };
        let submission =
            Submission { files: files.iter().map(file).collect(), ..Submission::default() };
        match choose(&assignment, &submission).0.remove(0) {
            Choice::Found { sources, rivals, .. } => {
                let paths = sources.files.into_iter().map(|file| file.path);
                let rivals = rivals.iter().map(|rival| format!("or {rival}"));
                paths.chain(rivals).collect::<Vec<_>>().join(" ")
            }
            Choice::Missing => "missing".to_owned(),
            Choice::Unclear(why) | Choice::Stray(why) => why,
        }
    }

    #[test]
    fn the_program_is_picked_from_among_copies_tests_and_helpers() {
        let files = [
            ("a.py", "# uses input()\ndef f(): pass"),
            ("b.py", "import a\ninput()"),
            ("copy.py", "import a\ninput()"),
            ("test_b.py", "input()"),
        ];
        assert_eq!(chosen(&files), "b.py a.py");
    }

    #[test]
    fn two_programs_are_not_chosen_between_by_a_comment() {
        let files = [("main.py", "# from other\ninput()"), ("other.py", "input(1)")];
        assert_eq!(chosen(&files), "it is unclear which of main.py and other.py to grade");
        let files = [("old.py", "input(1)"), ("sum.py", "# import old\ninput('the old sum')")];
        assert_eq!(chosen(&files), "sum.py or old.py");
    }

    #[test]
    fn helpers_and_data_come_along_through_other_helpers() {
        let files = [
            ("level1.txt", "1"),
            ("lib/__init__.py", "from . import maths"),
            ("lib/maths.py", "open('data/my table.csv'); open(f'level{n}.txt') # notes.dat"),
            ("my table.csv", "1"),
            ("notes.dat", "1"),
            ("sum.py", "import lib"),
        ];
        assert_eq!(chosen(&files), "sum.py level1.txt lib/__init__.py lib/maths.py my table.csv");
    }

    #[test]
    fn a_second_main_is_left_out_except_in_java() {
        let files = [("a.c", "// main()"), ("b.c", "main() {}"), ("sum.c", "int main() { b(); }")];
        assert_eq!(chosen(&files), "sum.c a.c or b.c");
        let files = [
            ("Sum.java", "class Sum { void main() { new Adder(); } }"),
            ("adder (1).java", "class Adder { void main() {} }"),
        ];
        assert_eq!(chosen(&files), "Sum.java adder (1).java");
    }

    #[test]
    fn work_that_cannot_be_graded_is_not_called_missing() {
        assert_eq!(chosen(&[("notes.txt", "hello")]), "missing");
        assert!(chosen(&[("sum.txt", "print(1)")]).contains("cannot be told from its name"));
        assert!(chosen(&[("sum.hs", "main = 1")]).contains("Haskell, which is not set up"));
    }
}
