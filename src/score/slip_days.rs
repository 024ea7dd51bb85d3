//! Spends a student's slip days.

use crate::basics::text;
use crate::model::{Concern, Course, Days, Flag, Risk, ScoredStudent, SlipRule, SlipUse, Spending};

/// What the person with this id has spent on earlier assignments.
fn spending(course: &Course, rule: &SlipRule, id: &str) -> Spending {
    if let Some(known) = course.slip_history.as_ref().and_then(|history| history.spent.get(id)) {
        return known.clone();
    }
    let any = Days { least: 0, most: rule.total };
    rule.earlier.iter().map(|earlier| (earlier.clone(), any)).collect()
}

/// The most that the person with this id may have for this assignment.
pub fn available(course: &Course, id: &str) -> u64 {
    let of_rule =
        |rule: &SlipRule| rule.used(u64::MAX, spending(course, rule, id).into_values().sum());
    course.slip_rule().map_or(0, |rule| of_rule(rule).most)
}

/// Spends them on work that is `days_late`, and tells the student. `matters` says whether the score
/// is another with the least that they may have than with the most.
pub fn spend(
    course: &Course,
    student: &mut ScoredStudent,
    days_late: u64,
    matters: impl Fn(Days) -> bool,
) {
    let Some(rule) = course.slip_rule() else { return };
    let before = spending(course, rule, student.person.map_or(&student.id, |person| &person.id));
    let spent: Days = before.values().copied().sum();
    let used = rule.used(days_late, spent);
    let left_after = |spent| rule.total.saturating_sub(spent).saturating_sub(used.most);
    let left = Days { least: left_after(spent.most), most: left_after(spent.least) };
    if !used.is_known() && (matters(used) || !student.attempts.is_empty()) {
        student.flags.push(doubt(&before, used));
    }
    let total = rule.total;
    student.notes.push(format!(
        "slip days: {} used on this assignment, and {left} of {total} left",
        used.most
    ));
    student.slip_days = Some(SlipUse { days_late, used: used.most, left, before });
}

fn doubt(before: &Spending, used: Days) -> Flag {
    let unknown = before.iter().filter(|(_, days)| !days.is_known()).map(|(name, _)| name);
    let message = format!(
        "it is late and uses {}, but they may have only {} left, since it cannot be told what they \
         spent in {}; if so, also `adjust` the score",
        text::count(used.most as usize, "slip day"),
        used.least,
        text::list(unknown)
    );
    Flag::new(Concern::Late, message).holding(Risk::TooHigh)
}
