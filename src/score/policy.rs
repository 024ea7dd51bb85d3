//! What the course adds to the runs: marks from people, lateness and overrides.

use super::late;
use super::roll::Seat;
use crate::model::*;
use crate::text;
use crate::units::Points;

/// `uploaders` are the others whose work counts for this student.
pub(super) fn apply(
    run: &Run,
    mut record: Record,
    seat: &Seat,
    uploaders: &[(&str, Option<&Person>)],
) -> Graded {
    let id = record.id.clone();
    // The student first, then those who uploaded for them.
    let team: Vec<(&str, Option<&Person>)> =
        [(&*id, seat.person)].into_iter().chain(uploaders.iter().copied()).collect();
    add_marks(run, &mut record, &team);
    let mut graded = super::student(&run.rubric, record);
    graded.name = seat
        .person
        .map(|person| person.name.clone())
        .filter(|name| !name.is_empty())
        .or(graded.name);
    (graded.flags, graded.withheld) = (seat.flags.clone(), seat.withheld);
    let remarks = seat.person.iter().flat_map(|person| &person.remarks);
    graded.flags.extend(remarks.map(|remark| Flag::new(Concern::Roster, remark)));
    if graded.is_missing() {
        // Something came in, so a zero is for a person to give.
        let has_submitted =
            seat.person.is_some_and(|person| person.has_submitted) && graded.unused.is_empty();
        let absent = "the worksheet shows a submission, but the download has none";
        graded.flags.extend(has_submitted.then(|| Flag::new(Concern::Roster, absent)));
        graded.withheld |= has_submitted || !graded.unused.is_empty();
    } else {
        deduct_for_lateness(&run.course, &mut graded, &team);
    }
    for decision in run.course.overrides.get(&id).into_iter().flatten() {
        decide(&run.course, &mut graded, decision);
    }
    graded
}

fn add_marks(run: &Run, record: &mut Record, team: &[(&str, Option<&Person>)]) {
    for marks in &run.course.marks {
        let problems = run.rubric.problems.iter().zip(&mut record.problems);
        let mut marked = problems.filter(|(_, work)| {
            work.name == marks.problem
                && matches!(work.status, Status::Graded | Status::CompileError)
        });
        let Some((rubric, work)) = marked.next() else { continue };
        let worth =
            rubric.checks.iter().find(|part| part.name == marks.check).map(|part| &part.points);
        let check = work.checks.iter_mut().find(|check| check.name == marks.check);
        match team.iter().find_map(|(id, _)| marks.given.get(*id)).zip(worth).zip(check) {
            Some((((points, comment), worth), check)) => {
                (check.passed, check.skipped, check.credit) =
                    (points == worth, false, points.share_of(worth));
                check.message = if comment.is_empty() {
                    "marked by a person".to_owned()
                } else {
                    comment.clone()
                };
            }
            None => {
                (work.status, work.reason) =
                    (Status::Ungraded, format!("{} has not been marked yet", marks.check));
                work.flags.push(Flag::new(Concern::Ungraded, &work.reason));
            }
        }
    }
}

fn deduct_for_lateness(course: &Course, graded: &mut Graded, team: &[(&str, Option<&Person>)]) {
    let decided = |time: fn(&Override) -> Option<jiff::Timestamp>| {
        team.iter().flat_map(|(id, _)| course.overrides.get(*id)).flatten().filter_map(time).max()
    };
    let people = || team.iter().filter_map(|(_, person)| *person);
    let extension = decided(|one| one.due).or(people().filter_map(|person| person.due).max());
    let submitted =
        decided(|one| one.submitted).or(people().filter_map(|person| person.submitted).max());
    let mut flag = |message: &str| graded.flags.push(Flag::new(Concern::Late, message));
    let (rule, days, when) = match (&course.late, submitted) {
        (Some(rule), Some(time)) => {
            let due = extension.unwrap_or(rule.due);
            (
                rule,
                late::days(rule, due, time),
                format!("handed in {}, due {}", late::shown(rule, time), late::shown(rule, due)),
            )
        }
        (Some(rule), None) if graded.origin.lms == Some(Lms::Moodle) && !rule.per_day.is_zero() => {
            return flag(
                "there is no time of submission, so nothing is deducted; give the worksheet with \
                 --gradebook",
            );
        }
        _ if !graded.origin.marked_late => return,
        (Some(rule), None) if rule.marked_days > 0 && extension.is_none() => {
            (rule, rule.marked_days, "Canvas marks it LATE".to_owned())
        }
        _ => {
            return flag(
                "Canvas marks this LATE but gives no time, so nothing is deducted here; Canvas \
                 may deduct by itself",
            );
        }
    };
    if days > 0 {
        let percent = late::percentage(rule, days);
        let cost = if percent.is_zero() {
            "nothing is deducted".to_owned()
        } else {
            format!("{}% of the maximum is deducted", percent.round())
        };
        let late = format!("{} late", text::count(days as usize, "day"));
        let twice = if graded.origin.marked_late && !percent.is_zero() {
            "; see that Canvas does not deduct as well"
        } else {
            ""
        };
        flag(&format!("{late}, so {cost}{twice}"));
        graded.notes.push(format!("{late} ({when}), so {cost}"));
        let points = &Points::default() - &percent.percent_of(&graded.score.max);
        graded.adjust(late, &points);
    }
}

fn decide(course: &Course, graded: &mut Graded, decision: &Override) {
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
        decision.comment.clone(),
    ];
    let effects: Vec<String> = effects.into_iter().flatten().collect();
    let file = decision.file.as_ref().map_or(String::new(), |file| format!(" [{file}]"));
    graded.overrides.push(format!("{}{file} (reason: {})", effects.join("; "), decision.reason));
    graded.notes.extend(effects);
    graded.excused |= decision.excused;
    if let Some(points) = &decision.adjust {
        graded.adjust("adjusted by an override".to_owned(), points);
        graded.withheld = false;
    }
}
