//! Holds stored results against the files that they were made from.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::class_files::ClassFiles;
use crate::basics::{Diagnostic, fingerprint, text};
use crate::config::{Assignment, Problem};
use crate::course::gradebook;
use crate::files::{files_in, hashes_by_path};
use crate::model::{
    Basis, CaseRubric, ClassRecord, Inputs, PartRubric, Person, ProblemRubric, Upload,
};
use crate::pipeline::rubric_as_written;
use crate::toolchain::exposed;

/// Notes what a class's fingerprints leave out, for [`changes`] to go by. It comes before any time
/// limit is derived, and after the assignment has all its private paths.
pub fn note_inputs(inputs: &mut Inputs, files: &ClassFiles, assignment: &Assignment) {
    inputs.exposed = exposed_data(assignment);
    inputs.roster_fingerprint = files.roster.as_deref().and_then(of_file);
    // A staff program that cannot be read stops the grading later, with its cause.
    if assignment.selected().any(derives_time)
        && let Ok((rubric, _)) = rubric_as_written(assignment)
    {
        for (problem, written) in assignment.selected().zip(&rubric.problems) {
            if derives_time(problem) {
                inputs.derived.insert(problem.name.clone(), with_solutions(problem, written));
            }
        }
    }
}

fn exposed_data(assignment: &Assignment) -> BTreeMap<String, String> {
    let private = [&assignment.private[..], std::slice::from_ref(&assignment.root)].concat();
    assignment.languages.iter().flat_map(|one| exposed::fingerprints(one, &private)).collect()
}

fn of_file(path: &Path) -> Option<String> {
    fs::read(path).ok().map(|bytes| fingerprint(&text::read(&bytes)))
}

fn derives_time(problem: &Problem) -> bool {
    problem.derive_time.is_some_and(|rule| rule.is_pending)
}

fn with_solutions(problem: &Problem, written: &ProblemRubric) -> String {
    let bounding = problem.solutions.iter().filter(|solution| solution.bounds_time);
    let files = Vec::from_iter(bounding.flat_map(|it| files_in(&it.path).unwrap_or_default()));
    fingerprint(&(&written.fingerprint, hashes_by_path(&files)))
}

/// For [`ClassRecord::outdated`]: all that has changed since the class was graded, and takes a run.
/// The assignment has the class's problems selected, with their cases.
pub fn changes(class: &ClassRecord, assignment: &Assignment) -> Vec<String> {
    let mut changes = changed_problems(class, assignment).unwrap_or_else(|mistake| {
        vec![format!(
            "a program that the class was graded with has changed: {}",
            mistake.in_one_line()
        )]
    });
    let Some(inputs) = &class.inputs else { return changes };
    for path in inputs.other_data(&exposed_data(assignment)) {
        changes.push(since_grading(&format!("the files under {path} have")));
    }
    if let Some(path) = ClassFiles::from_stored(inputs, assignment).roster
        && let Some((now, then)) = of_file(&path).zip(inputs.roster_fingerprint.as_ref())
        && now != *then
    {
        changes.push(since_grading(&format!("the roster {} has", path.display())));
    }
    changes
}

/// `what` ends in "has" or "have".
fn since_grading(what: &str) -> String {
    format!("{what} changed since the class was graded; run `judge grade`")
}

fn changed_problems(
    class: &ClassRecord,
    assignment: &Assignment,
) -> Result<Vec<String>, Diagnostic> {
    let (rubric, runs) = rubric_as_written(assignment)?;
    let inputs = class.inputs.as_ref();
    // Some results have only one hash for all their problems, which no derived limit can be put into.
    let are_all_alike =
        assignment.selected().any(derives_time) || inputs.is_none_or(|then| then.runs == runs);
    let settings = assignment.run_settings();
    let mut changes = Vec::new();
    for (problem, today) in assignment.selected().zip(&rubric.problems) {
        let name = &problem.name;
        let stored = class.rubric.problems.iter().find(|one| one.name == *name).expect("selected");
        let has_same_files = if derives_time(problem) {
            let then = inputs.and_then(|then| then.derived.get(name));
            then.is_none_or(|then| *then == with_solutions(problem, today))
        } else {
            stored.has_runs_of(today).unwrap_or(are_all_alike)
        };
        let what = if inputs.is_some_and(|then| then.run_settings.get(name) != settings.get(name))
            || what_is_run(&stored.parts) != what_is_run(&today.parts)
        {
            "cases or settings"
        } else if !has_same_files {
            "tests, goldens or other files"
        } else {
            continue;
        };
        changes.push(format!(
            "the {what} of {name} have changed since it was graded; the scores are from the \
             earlier ones, until you run `judge grade`"
        ));
    }
    Ok(changes)
}

fn what_is_run(parts: &[PartRubric]) -> String {
    let mut run = Vec::from_iter(parts.iter().filter(|part| !matches!(part.basis, Basis::Mark)));
    run.sort_by_key(|part| part.name());
    let without_hint = |case: &CaseRubric| CaseRubric { hint: None, ..case.clone() };
    let cases = |part: &PartRubric| Vec::from_iter(part.cases().iter().map(without_hint));
    fingerprint(&Vec::from_iter(run.iter().map(|part| (&part.part.requires, cases(part)))))
}

/// Takes the scores, excuses and columns of the gradebook as it is today. Whose work is whose was
/// settled by its people, so other people need a new grading.
pub fn read_gradebook_again(class: &mut ClassRecord, assignment: &mut Assignment) {
    let files = class.inputs.as_ref().map(|inputs| ClassFiles::from_stored(inputs, assignment));
    let Some(ClassFiles { gradebook: Some(path), column, .. }) = files else { return };
    let (course, shown) = (&mut class.course, path.display());
    if !path.exists() {
        let warning = format!("{shown} is not here, so the gradebook is as it was last read");
        return assignment.warnings.push(warning);
    }
    match gradebook::read(&path, assignment, column.as_deref()) {
        Ok(today) if identities(&today.people) == identities(&course.roster) => {
            let zero_for_missing = course.upload.as_ref().is_some_and(|it| it.zero_for_missing);
            course.upload = Some(Upload { zero_for_missing, ..today.upload });
            course.roster = today.people;
        }
        Ok(_) => class.outdated.push(since_grading(&format!("the students in {shown} have"))),
        Err(mistake) => {
            class.outdated.push(format!("the gradebook has changed: {}", mistake.in_one_line()));
        }
    }
}

fn identities(people: &[Person]) -> BTreeMap<&str, String> {
    people.iter().map(|one| (&*one.id, fingerprint(&(&one.name, &one.keys, &one.group)))).collect()
}
