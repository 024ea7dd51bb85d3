//! Remembers which work a mark was for, where the mark does not say.

use std::collections::BTreeMap;

use super::scored_class::ScoredClass;
use crate::basics::Fault;
use crate::model::{
    Course, FirstRead, Marks, ProblemRecord, ProblemStatus, is_same_work, names_every_file,
};

/// The marks of `course`, each with its [`Marks::first_read`]. `earlier` are the results that `now`
/// replaces.
pub fn remember(
    course: &Course,
    now: &ScoredClass,
    earlier: Option<&ScoredClass>,
) -> Result<Vec<Marks>, Fault> {
    let mut all = course.marks.clone();
    for marks in &mut all {
        let written = course.markings.get(&marks.problem).into_iter().flat_map(BTreeMap::keys);
        let mut first_read = BTreeMap::new();
        for id in marks.given.keys().chain(written) {
            let Some(mark) = course.mark_without_work(marks, id) else { continue };
            let Some(work) = work_of(now, id, &marks.problem)? else { continue };
            let work = work.fingerprint_for_marks();
            let before = earlier.and_then(|earlier| work_before(earlier, marks, id, &mark));
            // What an earlier version stored says less of the same work.
            let before = before.filter(|it| names_every_file(it) || !is_same_work(it, &work));
            first_read.insert(id.clone(), FirstRead { mark, work: before.unwrap_or(work) });
        }
        marks.first_read = first_read;
    }
    Ok(all)
}

/// The earlier work that a `mark` is for, unless it is taken to be for today's.
fn work_before(earlier: &ScoredClass, marks: &Marks, id: &str, mark: &str) -> Option<String> {
    let course = &earlier.records.class.course;
    let then =
        course.marks.iter().find(|it| it.problem == marks.problem && it.check == marks.check);
    if let Some(first) = then.and_then(|then| then.first_read.get(id)) {
        return (first.mark == mark).then(|| first.work.clone());
    }
    // A first mark was given while the earlier results were those to read.
    let work = work_of(earlier, id, &marks.problem).ok()??;
    let is_for_it = match then.and_then(|then| course.mark_without_work(then, id)) {
        Some(old) => old == mark,
        None => work.status != ProblemStatus::Missing,
    };
    is_for_it.then(|| work.fingerprint_for_marks())
}

/// `id` is that of a student, or of a team's submission.
fn work_of(class: &ScoredClass, id: &str, problem: &str) -> Result<Option<ProblemRecord>, Fault> {
    if class.scores.has(id) {
        let mut problems = class.student(id)?.problems.into_iter();
        Ok(problems.find(|one| one.name() == problem).map(|one| one.record))
    } else if class.records.class.recorded.iter().any(|one| one == id) {
        Ok(class.records.student(id)?.problems.swap_remove(problem))
    } else {
        Ok(None)
    }
}
