//! Carries out the instructor's decisions about one student, and about their group.

use super::deadline::shown;
use crate::basics::{Points, StaffOnly};
use crate::model::{Adjustment, Concern, Course, Flag, Override, ScoredStudent};

/// Those about the student's group, and then their own.
fn about<'c>(course: &'c Course, student: &ScoredStudent) -> Vec<&'c Override> {
    let group = student.group_upload.iter().map(|group| &group.id);
    group.chain([&student.id]).filter_map(|id| course.overrides.get(id)).flatten().collect()
}

/// Whether the student is excused, or will be once they are carried out.
pub fn excuse(course: &Course, student: &ScoredStudent) -> bool {
    student.excused || about(course, student).iter().any(|decision| decision.excused)
}

pub fn apply(course: &Course, student: &mut ScoredStudent) {
    let decisions = about(course, student);
    flag_idle_choices(course, student);
    for decision in decisions {
        student.overrides.push(StaffOnly::new(in_words(course, decision)));
        // Until they are run, it would be untrue that other files were graded.
        if !course.to_regrade.contains_key(&student.id) {
            student.notes.extend(effects(course, decision));
        }
        student.excused |= decision.excused;
        if let Some(points) = &decision.adjust {
            student.adjust(Adjustment {
                reason: "adjusted by an override".to_owned(),
                points: points.clone(),
                note: adjusted_by(points),
                staff_note: StaffOnly::new(in_words(course, decision)),
            });
            // A person has looked.
            student.withheld = false;
            student.may_lie_elsewhere = None;
        }
    }
}

/// A file or an attempt can only be chosen among those that the student handed in themselves.
fn flag_idle_choices(course: &Course, student: &mut ScoredStudent) {
    let choice = course.file_choice(&student.id);
    for problem in &student.problems {
        let key = match choice.attempt {
            _ if choice.chosen.contains_key(problem.name()) => "choose",
            Some(_) => "attempt",
            None => continue,
        };
        if problem.uploader != student.id {
            let doubt = format!(
                "`{key}` has no effect here; give it for {}, who handed the work in",
                problem.uploader
            );
            student.flags.push(Flag::new(Concern::Files, doubt));
        }
    }
}

/// What staff are told.
pub fn in_words(course: &Course, decision: &Override) -> String {
    let file = decision.file.as_ref().map_or(String::new(), |file| format!(" [{file}]"));
    let mut effects = effects(course, decision);
    effects.extend(decision.accept.as_ref().map(|code| match &decision.score {
        Some(points) => format!("the held score {code} is changed to {}", points.round()),
        None => format!("the held score {code} is accepted"),
    }));
    effects.extend(decision.attempt.map(|number| format!("attempt {number} counts")));
    effects.extend(
        decision.choose.iter().map(|(problem, file)| format!("{file} is chosen for {problem}")),
    );
    format!("{}{file} (reason: {})", effects.join("; "), decision.reason)
}

/// What the student is told.
fn effects(course: &Course, decision: &Override) -> Vec<String> {
    let time = |time| course.late.as_ref().map_or(String::new(), |rule| shown(rule, time));
    let effects = [
        decision.due.map(|due| format!("the due time is extended to {}", time(due))),
        decision
            .submitted
            .map(|submitted| format!("the work counts as handed in at {}", time(submitted))),
        decision.excused.then(|| "excused from this assignment".to_owned()),
        decision.adjust.as_ref().map(adjusted_by),
        decision.file.as_ref().map(|_| "a corrected file was graded instead".to_owned()),
        decision.comment.clone(),
    ];
    effects.into_iter().flatten().collect()
}

fn adjusted_by(points: &Points) -> String {
    format!("the score is adjusted by {:+}", points.round())
}
