//! Decides which file of a submission is the program for each problem. Where that is unclear, it
//! says so and does not guess.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::names::{self, Likeness};
use super::submission::WithoutSuffix;
use super::{Submission, companions};
use crate::config::{Assignment, Problem};
use crate::model::Unused;
use crate::settings::{Language, Languages, Pattern};
use crate::sources::Sources;
use crate::sources::{File, base_name, folder_of, stem_and_extension};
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

/// A file, with what can be told of it.
pub(super) struct Seen<'a> {
    /// Under the name that the student meant it to have.
    pub file: File,
    pub handed_in_as: &'a str,
    pub text: String,
    pub language: Option<&'a Arc<Language>>,
    /// How well it fits each problem of the assignment: by its own name, then by its folder's.
    fits: Vec<(Likeness, bool)>,
}

impl<'a> Seen<'a> {
    pub fn new(file: &'a File, languages: &'a Languages) -> Seen<'a> {
        let is_text = |text: &String| !text.chars().take(1024).any(|c| c == '\0');
        let text = Some(text::read(&file.bytes)).filter(is_text).unwrap_or_default();
        let language_of = |path: &str| {
            languages.of(stem_and_extension(path).1, &text.as_bytes()[..text.len().min(200)])
        };
        // Notepad adds `.txt` to a name that it does not know.
        let path = file
            .path
            .strip_suffix(".txt")
            .filter(|path| base_name(path).contains('.') && language_of(path).is_some());
        let path = path.unwrap_or(&file.path);
        let (language, renamed) =
            (language_of(path), File { path: path.to_owned(), ..file.clone() });
        Seen { file: renamed, handed_in_as: &file.path, text, language, fits: Vec::new() }
    }

    pub fn stem(&self) -> &str {
        stem_and_extension(&self.file.path).0
    }

    pub fn is_entry(&self) -> bool {
        self.language.is_none_or(|language| {
            language.entry.is_none() || Pattern::finds(&language.entry, &self.text)
        })
    }

    fn is_source(&self) -> bool {
        self.language.is_some() || names::foreign_language(&self.file.path).is_some()
    }

    /// Whether it fits this problem, and no other one better.
    fn is_for(&self, problem: usize) -> bool {
        self.fits[problem] > Default::default()
            && self.fits.iter().all(|fit| *fit <= self.fits[problem])
    }

    fn is_unclaimed(&self) -> bool {
        self.fits.iter().all(|fit| *fit == Default::default())
    }
}

/// One choice for each selected problem, and the files that none of them uses.
pub fn choose(assignment: &Assignment, submission: &Submission) -> (Vec<Choice>, Vec<Unused>) {
    let mut seen: Vec<Seen> =
        submission.files.iter().map(|file| Seen::new(file, &assignment.languages)).collect();
    if let Some(without_suffix) = submission.without_suffix {
        restore_names(&mut seen, assignment, without_suffix);
    }
    for file in &mut seen {
        file.fits = assignment.problems.iter().map(|problem| fit(file, problem)).collect();
    }
    let alone = assignment.selected().count() == 1;
    let selected =
        || assignment.problems.iter().enumerate().filter(|(_, problem)| problem.selected);
    let mut used = BTreeSet::new();
    let mut choice = |(index, problem): (usize, &Problem)| {
        let main = match main_file(&seen, index, alone) {
            Ok(Some(main)) => main,
            Ok(None) => return Choice::Missing,
            Err(why) => return Choice::Unclear(why),
        };
        used.insert(main);
        let language = match language_of(&seen[main], problem) {
            Ok(language) => language,
            Err(why) => return Choice::Unclear(why),
        };
        let is_free = |file: &Seen| file.is_unclaimed() || file.is_for(index);
        let chosen = companions::of(&seen, main, language, is_free, text::mentions);
        used.extend(&chosen);
        let files = chosen.iter().map(|&at| seen[at].file.clone()).collect();
        let (main, mut notes) = (&seen[main], Vec::new());
        if main.fits[index].0 < Likeness::Exact
            && seen.iter().filter(|file| file.is_source()).count() > 1
        {
            notes.push(format!("{} was taken as the program for this problem", main.handed_in_as));
        }
        let is_rival = |(at, other): &(usize, &Seen)| {
            let could_be = other.is_for(index) && other.fits[index].0 > Likeness::None
                || other.is_unclaimed() && other.is_entry();
            could_be
                && other.is_source()
                && !chosen.contains(at)
                && other.text != main.text
                && !problem.is_template(&other.text)
                && !names::is_sideline(&other.file.path)
        };
        let rivals = seen
            .iter()
            .enumerate()
            .filter(is_rival)
            .map(|(_, other)| other.handed_in_as.to_owned())
            .collect();
        let own_name =
            if main.handed_in_as.ends_with(".txt") { main.handed_in_as } else { &main.file.path };
        let own_name = (!submission.names_lost).then(|| base_name(own_name).to_owned());
        Choice::Found {
            sources: Sources { language: language.clone(), files },
            own_name,
            notes,
            rivals,
        }
    };
    let mut choices: Vec<Choice> = selected().map(&mut choice).collect();

    let left_over =
        || seen.iter().enumerate().filter(|(at, _)| !used.contains(at)).map(|pair| pair.1);
    let is_stray = |file: &&Seen| {
        file.is_source() && file.is_unclaimed() && !names::is_sideline(&file.file.path)
    };
    let strays = text::list(left_over().filter(is_stray).map(|file| file.handed_in_as));
    for (choice, (index, problem)) in choices.iter_mut().zip(selected()) {
        let is_unknown = |file: &&Seen| {
            !file.is_source()
                && file.fits[index].0 >= Likeness::Same
                && !names::is_data(&file.file.path)
                && !file.text.is_empty()
        };
        let cut_short = submission.damaged.iter().find(|damaged| damaged.path == "the submission");
        let why =
            match (&choice, cut_short.or(submission.damaged.first()), left_over().find(is_unknown))
            {
                (Choice::Missing, Some(damaged), _) => damaged.to_string(),
                (_, Some(damaged), _) if cut_short.is_some() => damaged.to_string(),
                (Choice::Missing, _, Some(file)) => {
                    format!("the language of {} cannot be told from its name", file.handed_in_as)
                }
                (Choice::Missing, ..) if !strays.is_empty() => {
                    let globs = text::list(problem.files.iter().map(|glob| &glob.text));
                    format!(
                        "no file is named like {globs}, and it is unclear which problem {strays} \
                         is for"
                    )
                }
                _ => continue,
            };
        *choice = Choice::Stray(why);
    }
    let unused = left_over().map(|file| {
        Unused::new(
            file.handed_in_as,
            match file.is_source() {
                true => "it is not a program that was graded, and none of those refers to it",
                false => "it is not source code, and no source refers to it",
            },
        )
    });
    let unused = submission.unused.iter().cloned().chain(unused).collect();
    (choices, unused)
}

/// Takes an LMS's suffix off a name only where the result is expected, since `lab-1.py` may be real.
fn restore_names(seen: &mut [Seen], assignment: &Assignment, without_suffix: WithoutSuffix) {
    let globs = || assignment.problems.iter().flat_map(|problem| &problem.files);
    let likeness = |name: &str| globs().map(|glob| names::likeness(glob, name)).max();
    for at in 0..seen.len() {
        let given = seen[at].file.path.clone();
        let Some(own) = without_suffix(&given).filter(|_| !given.contains('/')) else {
            continue;
        };
        let is_named = |name: &str| {
            seen.iter().any(|file| text::mentions(&file.text, stem_and_extension(name).0))
        };
        let is_uuid = given.len() - own.len() > 32;
        let no_worse = likeness(&own) >= likeness(&given);
        if is_uuid
            || likeness(&own) > likeness(&given)
            || no_worse && is_named(&own) && !is_named(&given)
        {
            let is_taken = seen.iter().any(|file| file.file.path == own);
            seen[at].file.path = if is_taken { format!("{given} as/{own}") } else { own };
        }
    }
}

fn fit(file: &Seen, problem: &Problem) -> (Likeness, bool) {
    let path = &file.file.path;
    let by_name =
        problem.files.iter().map(|glob| names::likeness(glob, path)).max().unwrap_or_default();
    let holds = |function: &String| file.is_source() && text::mentions(&file.text, function);
    let by_function =
        problem.fallback.function.as_ref().is_some_and(holds).then_some(Likeness::Function);
    let in_folder = folder_of(path)
        .split('/')
        .any(|folder| text::squash(folder) == text::squash(&problem.name));
    // An untouched template gives way to any other candidate.
    let most = if problem.is_template(&file.text) { Likeness::Near } else { Likeness::Exact };
    (
        by_name.max(by_function.unwrap_or_default()).min(most),
        in_folder && !folder_of(path).is_empty(),
    )
}

fn main_file(seen: &[Seen], problem: usize, alone: bool) -> Result<Option<usize>, String> {
    let sources = || (0..seen.len()).filter(|&at| seen[at].is_source());
    let is_work = |at: &usize| {
        seen[*at].fits[problem].0 == Likeness::Exact && seen[*at].language.is_some()
            || !names::is_sideline(&seen[*at].file.path)
    };
    let fitting = || sources().filter(|&at| seen[at].is_for(problem)).filter(is_work);
    let best = fitting().map(|at| seen[at].fits[problem]).max();
    let candidates: Vec<usize> = match best {
        Some(best) => fitting().filter(|&at| seen[at].fits[problem] == best).collect(),
        None if alone && sources().count() == 1 => sources().collect(),
        None if alone => {
            sources().filter(|&at| seen[at].is_unclaimed() || seen[at].is_for(problem)).collect()
        }
        None => Vec::new(),
    };
    let Some(main) = narrow(seen, candidates)? else { return Ok(None) };
    let fits = &seen[main].fits;
    let is_shared = fits.iter().filter(|fit| **fit == fits[problem]).count() > 1;
    if !alone && is_shared && fits[problem].0 == Likeness::Near {
        return Err(format!("{} could be for more than one problem", seen[main].handed_in_as));
    }
    Ok(Some(main))
}

/// Among several files, the one that the others are copies, tests or helpers of.
pub(super) fn narrow(seen: &[Seen], mut candidates: Vec<usize>) -> Result<Option<usize>, String> {
    let all = candidates.clone();
    let is_first_copy =
        |at: usize| !all.iter().any(|&other| other < at && seen[other].text == seen[at].text);
    let is_imported = |at: usize| {
        all.iter()
            .any(|&other| other != at && companions::imports(&seen[other].text, seen[at].stem()))
    };
    let is_sideline = |at: usize| names::is_sideline(&seen[at].file.path);
    let is_named_main = |at: usize| text::squash(seen[at].stem()) == "main";
    let main_uses = |at: usize| {
        all.iter()
            .any(|&main| is_named_main(main) && text::mentions(&seen[main].text, seen[at].stem()))
    };
    let sieves: [&dyn Fn(usize) -> bool; 4] =
        [&is_first_copy, &|at| !is_sideline(at), &|at| seen[at].is_entry(), &|at| {
            is_named_main(at) || !main_uses(at) && (seen[at].is_entry() || !is_imported(at))
        }];
    for sieve in sieves {
        if candidates.iter().any(|&at| sieve(at)) {
            candidates.retain(|&at| sieve(at));
        }
    }
    match candidates[..] {
        [] | [_] => Ok(candidates.pop()),
        _ => {
            let names = text::list(candidates.iter().map(|&at| seen[at].handed_in_as));
            Err(format!("it is unclear which of {names} to grade"))
        }
    }
}

fn language_of<'a>(file: &Seen<'a>, problem: &Problem) -> Result<&'a Arc<Language>, String> {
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
