//! What staff should know where lateness rests on a gradebook's time, which has no zone and no seconds.

use super::deadline::{days, percentage, shown};
use super::late;
use super::team::Team;
use crate::model::{Concern, Course, Flag, Risk};

pub fn doubt(course: &Course, team: &Team) -> Option<Flag> {
    let rule = course.late.as_ref()?;
    let person = team.uploader.person.or(team.student.person)?;
    let decisions = team.members().into_iter().filter_map(|it| course.overrides.get(it.id));
    if team.upload.origin.submitted.is_some()
        || decisions.flatten().any(|it| it.submitted.is_some())
    {
        return None;
    }
    let (submitted, extension) = (person.submitted?, late::extension(course, team));
    let due = extension.unwrap_or(rule.due);
    let cost = |time| {
        let days = days(rule, due, time);
        (percentage(rule, days), rule.slip_days.as_ref().map(|_| days))
    };
    if person.submitted_otherwise.is_some_and(|other| cost(other) != cost(submitted)) {
        let doubt = "the deduction for lateness depends on the time zone of the worksheet; give \
                     that of your Moodle profile as `zone` under [gradebook]";
        return Some(Flag::new(Concern::Late, doubt).holding(Risk::Either));
    }
    // An extension that Moodle does not apply to them is reason enough for the two to differ.
    let is_extended = extension.is_some_and(|due| Some(due) != person.due);
    let late_by = person.called_late.as_ref()?;
    (days(rule, due, submitted) == 0 && !is_extended).then(|| {
        let (submitted, due) = (shown(rule, submitted), shown(rule, due));
        let note = format!(
            "Moodle calls this {late_by} late, but it counts as on time (handed in {submitted}, due {due})"
        );
        Flag::new(Concern::Late, note)
    })
}
