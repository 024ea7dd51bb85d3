//! Reads a reference, a known solution or a mutant as a submission to its project.

use std::path::Path;

use super::{Whose, find};
use crate::basics::{about, text};
use crate::config::{Assignment, Problem};
use crate::files::{File, stem_and_extension};
use crate::intake::candidate::Candidate;
use crate::intake::choice::Choice;
use crate::intake::submission::Submission;
use crate::settings::StaffProgram;
use crate::toolchain::Sources;

/// A lone file may have any name.
pub fn of_staff(
    path: &Path,
    problem: &Problem,
    assignment: &Assignment,
) -> Result<Sources, String> {
    let _about = about(&path.to_string_lossy());
    as_project(read(path)?, problem, assignment)
}

/// The `reference` with the files of a folder in place of its own.
pub fn laid_over(
    folder: &Path,
    reference: &Path,
    problem: &Problem,
    assignment: &Assignment,
) -> Result<Sources, String> {
    let _about = about(&folder.to_string_lossy());
    let mut whole = read(reference)?;
    let mut changes = crate::files::files_in(folder).map_err(|error| error.in_one_line())?;
    changes.retain(|file| !StaffProgram::is_a_hint(&file.path));
    let is_one_for_one = whole.files.len() == 1 && changes.len() == 1;
    let mut has_changed = false;
    for change in changes {
        let all = Vec::from_iter(whole.files.iter_mut().chain(&mut whole.attachments));
        match replaced_by(&change, all, is_one_for_one) {
            Some(old) => {
                has_changed |= text::clean(&old.bytes) != text::clean(&change.bytes);
                old.bytes = change.bytes;
            }
            None => whole.files.push(change),
        }
    }
    if !has_changed {
        let names = text::list(read(reference)?.files.iter().take(5).map(|file| &file.path));
        return Err(format!("changes no file of the reference, which has {names}"));
    }
    whole.files.sort();
    as_project(whole, problem, assignment)
}

/// The file at the same path, or else the only one that differs from it by the folders around it.
fn replaced_by<'f>(
    change: &File,
    mut all: Vec<&'f mut File>,
    is_one_for_one: bool,
) -> Option<&'f mut File> {
    if let Some(same) = all.iter().position(|file| file.path == change.path) {
        return Some(all.swap_remove(same));
    }
    all.retain(|file| {
        Path::new(&file.path).ends_with(&change.path)
            || Path::new(&change.path).ends_with(&file.path)
            || is_one_for_one && file.extension() == change.extension()
    });
    if all.len() == 1 { all.pop() } else { None }
}

fn read(path: &Path) -> Result<Submission, String> {
    let submission = Submission::read(path, &[]);
    match submission.damaged.first() {
        Some(damaged) => Err(format!("cannot be read: {}", damaged.reason)),
        None => Ok(submission),
    }
}

fn as_project(
    mut submission: Submission,
    problem: &Problem,
    assignment: &Assignment,
) -> Result<Sources, String> {
    let project = problem.project.as_ref().expect("it is only asked of projects");
    if let [only] = &mut submission.files[..] {
        let is_alike = |path: &&String| stem_and_extension(path).1 == only.extension();
        if let [required] = project.required_code().filter(is_alike).collect::<Vec<_>>()[..] {
            only.path = required.clone();
        }
    }
    let sources = submission.files.iter().map(|file| Candidate::new(file, &assignment.languages));
    let files: Vec<_> =
        sources.chain(submission.attachments.iter().map(Candidate::attachment)).collect();
    let lack = match find(&files, &submission, Whose::Staff, project, problem, assignment) {
        Ok((work, _)) if !work.guesses.is_partial => return Ok(work.sources),
        Ok((work, _)) => work.guesses.warnings[0].clone(),
        Err(Choice::Lacking(why) | Choice::Unclear(why)) => why,
        Err(_) => return Err("holds no source".to_owned()),
    };
    Err(format!("is not a whole submission: {lack}"))
}
