//! Gives a stored rubric today's points and hints.

use crate::basics::{Diagnostic, text};
use crate::config::{Assignment, Problem};
use crate::model::{Basis, ClassRecord, GroupRubric, PartRubric, ProblemRubric};

/// The assignment has the class's problems selected, with their cases.
pub fn adopt(class: &mut ClassRecord, assignment: &Assignment) -> Result<(), Diagnostic> {
    class.rubric.title = assignment.title.clone();
    for stored in &mut class.rubric.problems {
        let name = stored.name.clone();
        let problem = assignment.selected().find(|one| one.name == name).expect("it is selected");
        let today = Vec::from_iter(problem.parts().map(|part| part.rubric()));
        refuse_other_parts(stored, problem, &today)?;
        // A package's points are part of how its cases are run.
        let is_of_package = |part: &PartRubric| stored.tree.is_some() && part.group().is_some();
        let kept = stored.parts.iter().filter(|part| is_of_package(part)).cloned();
        let others = today.into_iter().filter(|part| !is_of_package(part));
        stored.parts = kept.chain(others.map(|part| reweighed(stored, part))).collect();
    }
    let zones =
        [&class.course.late, &assignment.late].map(|late| late.as_ref().map(|rule| &rule.zone));
    let has_times = class.course.roster.iter().any(|person| person.has_submitted)
        || class.inputs.as_ref().is_some_and(|inputs| inputs.roster.is_some());
    if zones[0] != zones[1] && has_times {
        let what = "the zone of [late] has changed, and the times of the worksheet or the roster were read without it";
        return Err(Diagnostic::new(what).help("run `judge grade`"));
    }
    Ok(())
}

/// Without a run, only checks that a person marks in every language can come and go.
fn refuse_other_parts(
    stored: &ProblemRubric,
    problem: &Problem,
    today: &[PartRubric],
) -> Result<(), Diagnostic> {
    let has = |parts: &[PartRubric], part: &PartRubric| {
        let kind = |part: &PartRubric| std::mem::discriminant(&part.basis);
        parts.iter().any(|other| other.name() == part.name() && kind(other) == kind(part))
    };
    let needs_no_run =
        |name| problem.marked_check(name).is_some_and(|check| check.languages.is_none());
    let new = today.iter().filter(|part| !has(&stored.parts, part) && !needs_no_run(part.name()));
    let gone =
        stored.parts.iter().filter(|part| !has(today, part) && !matches!(part.basis, Basis::Mark));
    let others = text::list(new.chain(gone).map(PartRubric::name));
    if others.is_empty() {
        return Ok(());
    }
    let error =
        format!("the config and the results differ in the parts of {}: {others}", stored.name);
    Err(Diagnostic::new(error).help("run `judge grade`; what has not changed is in the cache"))
}

/// Today's part, with the cases that were run.
fn reweighed(stored: &ProblemRubric, mut today: PartRubric) -> PartRubric {
    let Some(then) = stored.parts.iter().find(|part| part.name() == today.name()) else {
        return today;
    };
    today.part.requires = then.part.requires.clone();
    if let (Basis::Cases(group), Some(as_run)) = (&mut today.basis, then.group()) {
        let mut cases = as_run.cases.clone();
        for case in cases.iter_mut().filter(|_| group.mutants_needed.is_some()) {
            let now = group.cases.iter().find(|now| now.name == case.name);
            case.hint = now.map_or(case.hint.take(), |now| now.hint.clone());
        }
        let mutants_needed = match group.mutants_needed.zip(as_run.mutants_needed) {
            Some((now, _)) if group.cases.len() == cases.len() => Some(now),
            _ => as_run.mutants_needed,
        };
        *group = GroupRubric { scoring: group.scoring, mutants_needed, cases, ..as_run.clone() };
    }
    today
}
