//! Grades text that was typed into the LMS, for a problem that no file was handed in for.

use tracing::info;

use super::choice::{Choice, Chosen, Typing};
use super::select::choose_among_files;
use super::submission::{Submission, TYPED};
use super::typed::{self, TypedProgram};
use crate::config::{Assignment, Problem};

/// Decides what the work is for each problem: a file, or else what was typed.
pub fn choose(assignment: &Assignment, submission: &Submission) -> Chosen {
    let mut chosen = choose_among_files(assignment, submission);
    fill_in(&mut chosen, assignment, submission);
    chosen
}

/// The same, for one of the selected problems.
pub fn choose_for(assignment: &Assignment, submission: &Submission, problem: &Problem) -> Choice {
    let at = assignment.selected().position(|one| one.name == problem.name);
    choose(assignment, submission).choices.swap_remove(at.expect("it is selected"))
}

/// Text that turns out to be no program may still tell where the work is, so it holds the score.
fn fill_in(chosen: &mut Chosen, assignment: &Assignment, submission: &Submission) {
    let mut is_used = false;
    let mut lacks_work = false;
    for (at, problem) in assignment.selected().enumerate() {
        let own = &chosen.choices[at];
        let is_missing = matches!(own, Choice::Missing | Choice::Lacking(_));
        let may_be_chosen = !own.is_found() && submission.chosen.contains_key(&problem.name);
        if problem.is_document || !is_missing && !may_be_chosen {
            continue;
        }
        match choice_for(at, problem, assignment, submission) {
            Some(choice) => {
                is_used |= choice.is_found();
                chosen.choices[at] = choice;
            }
            None => lacks_work |= is_missing,
        }
    }
    let mut taken = chosen.choices.iter().flat_map(Choice::taken);
    let is_a_document = taken.any(|taken| submission.typed.contains(&taken.original));
    if is_used {
        chosen.unused.retain(|file| file.reason != TYPED);
    } else if lacks_work && !is_a_document {
        for file in chosen.unused.iter_mut().filter(|file| file.reason == TYPED) {
            file.reason = format!("{TYPED}, and no program was found in it");
            chosen.may_hold_work.push(file.clone());
        }
    }
}

/// For the selected problem at an index, if the text is or may be its work.
fn choice_for(
    at: usize,
    problem: &Problem,
    assignment: &Assignment,
    submission: &Submission,
) -> Option<Choice> {
    let TypedProgram { file, is_guess } = typed::program(submission, problem, assignment)?;
    info!(target: "file", "no file is for {}, so the typed text is read as {}", problem.name, file.path);
    let mut with_it = submission.clone();
    let place = with_it.files.binary_search_by(|other| other.path.cmp(&file.path)).err()?;
    with_it.files.insert(place, file);
    match choose_among_files(assignment, &with_it).choices.swap_remove(at) {
        Choice::Missing | Choice::Lacking(_) => None,
        Choice::Found(mut work) => {
            let language = work.sources.language.name();
            work.notes.push(format!("the text that was typed in was graded as {language}"));
            work.own_name = None;
            work.guesses.typing = Some(if is_guess { Typing::Guessed } else { Typing::Told });
            Some(Choice::Found(work))
        }
        unclear => Some(unclear),
    }
}
