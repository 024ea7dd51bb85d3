//! Carries out the instructor's decisions about one student, and about their group.

use super::late;
use crate::model::{Course, Override, ScoredStudent};
use crate::staff_only::StaffOnly;

pub fn apply(course: &Course, student: &mut ScoredStudent) {
    let group = student.group_upload.as_ref().map(|group| group.id.clone());
    let own_and_groups =
        group.iter().chain([&student.id]).filter_map(|id| course.overrides.get(id));
    for decision in Vec::from_iter(own_and_groups.flatten()) {
        student.overrides.push(StaffOnly::new(in_words(course, decision)));
        // Until they are run, it would be untrue that other files were graded.
        if !course.to_regrade.contains_key(&student.id) {
            student.notes.extend(effects(course, decision));
        }
        student.excused |= decision.excused;
        if let Some(points) = &decision.adjust {
            student.adjust("adjusted by an override".to_owned(), points);
            // A person has looked.
            student.withheld = false;
            student.may_lie_elsewhere = None;
        }
    }
}

/// What staff are told.
pub fn in_words(course: &Course, decision: &Override) -> String {
    let file = decision.file.as_ref().map_or(String::new(), |file| format!(" [{file}]"));
    format!("{}{file} (reason: {})", effects(course, decision).join("; "), decision.reason)
}

/// What the student is told.
fn effects(course: &Course, decision: &Override) -> Vec<String> {
    let time = |time| course.late.as_ref().map_or(String::new(), |rule| late::shown(rule, time));
    let effects = [
        decision.due.map(|due| format!("the due time is extended to {}", time(due))),
        decision
            .submitted
            .map(|submitted| format!("the work counts as handed in at {}", time(submitted))),
        decision.excused.then(|| "excused from this assignment".to_owned()),
        decision
            .adjust
            .as_ref()
            .map(|points| format!("the score is adjusted by {:+}", points.round())),
        decision.file.as_ref().map(|_| "a corrected file was graded instead".to_owned()),
    ];
    let chosen = decision
        .choose
        .iter()
        .map(|(problem, file)| format!("{file} was chosen as the work for {problem}"));
    effects.into_iter().flatten().chain(chosen).chain(decision.comment.clone()).collect()
}
