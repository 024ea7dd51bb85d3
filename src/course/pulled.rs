//! A pulled class is its own gradebook, and the LMS has a say in its rule for lateness.

use std::collections::HashSet;

use crate::basics::{Diagnostic, Points};
use crate::config::Assignment;
use crate::lms::index::Index;
use crate::lms::{self, Lms};
use crate::model::{Course, LateRule, Person, Pull, Upload};

/// Fills in the roster and the upload.
pub fn enter(index: &Index, system: &dyn Lms, assignment: &Assignment, course: &mut Course) {
    let ids = index.submissions.iter().flat_map(|work| work.members.iter().chain([&work.id]));
    let with_work: HashSet<&String> = ids.collect();
    for student in &index.students {
        course.roster.push(Person {
            id: student.id.clone(),
            name: student.name.clone(),
            keys: lms::keys_of(student.logins.iter().cloned()),
            has_submitted: with_work.contains(&student.id),
            due: index.assignment.own_due(student.due),
            is_excused: student.is_excused,
            cells: vec![String::new()],
            ..Person::default()
        });
    }
    course.upload = Some(Upload {
        lms: system.id(),
        dialect: Default::default(),
        headings: vec![String::new()],
        column: 0,
        possible: index.assignment.possible.clone(),
        zero_for_missing: assignment.gradebook.zero_for_missing,
        pull: Some(index.assignment.clone()),
    });
}

/// The config's rule, as it holds for a class that was pulled or that was not.
pub fn late_rule(
    assignment: &mut Assignment,
    pull: Option<&Pull>,
) -> Result<Option<LateRule>, Diagnostic> {
    let Some(mut rule) = assignment.late.clone() else { return Ok(None) };
    let has_due = rule.due != LateRule::NEVER;
    let Some(pull) = pull else {
        let error = Diagnostic::new("[late] has no `due`, and this class was not pulled");
        return if has_due { Ok(Some(rule)) } else { Err(error.help("give it `due` and `zone`")) };
    };
    match pull.due {
        Some(due) if !has_due => rule.due = due,
        Some(due) if due != rule.due => assignment.warnings.push(format!(
            "the LMS has the due time {due} and [late] has {}, which counts; without `due`, the \
             LMS's does",
            rule.due
        )),
        _ => {}
    }
    if pull.deducts_lateness && rule.slip_days.is_some() {
        let error = "the course's late policy in the LMS deducts, and knows nothing of slip days";
        return Err(
            Diagnostic::new(error).help("turn that off and pull again, or remove `slip_days`")
        );
    }
    if pull.deducts_lateness && !rule.per_day.is_zero() {
        rule.per_day = Points::default();
        let warning = "the course's late policy in the LMS deducts, so [late] deducts nothing";
        assignment.warnings.push(warning.to_owned());
    }
    Ok(Some(rule))
}
