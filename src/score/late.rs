//! Deducts for late work.

use jiff::Timestamp;

use super::deadline::{days, latest_due, percentage, shown};
use super::team::{Member, Team};
use super::{overrides, slip_days};
use crate::basics::{Points, StaffOnly, text};
use crate::lms::{self, Lms};
use crate::model::{
    Adjustment, Concern, Course, Days, Flag, LateRule, Override, Score, ScoredStudent,
};

/// How late the upload of one problem is.
enum Lateness {
    OnTime,
    Late {
        days: u64,
        /// How that is known.
        evidence: String,
        /// It has marked the work late, and may deduct too.
        marked_by: Option<&'static dyn Lms>,
    },
    /// A person has to be told this.
    Unknown(String),
}

impl Lateness {
    fn days(&self) -> u64 {
        if let Lateness::Late { days, .. } = self { *days } else { 0 }
    }
}

/// How late each problem is that was handed in, with its place among the student's problems.
pub struct Assessment(Vec<(usize, Lateness)>);

/// Finds that out, and spends slip days on it: they put off the due time of all problems at once.
/// `teams` has one for each of the student's problems.
pub fn assess(course: &Course, student: &mut ScoredStudent, teams: &[Team]) -> Assessment {
    let works = teams.iter().enumerate().filter(|(at, _)| student.problems[*at].has_source());
    let has_own_upload = works.clone().any(|(_, team)| team.uploader.id == student.id);
    let all = Vec::from_iter(works.map(|(at, team)| (at, lateness(course, team, has_own_upload))));
    if let Some(rule) = &course.late {
        let days = all.iter().map(|(_, lateness)| lateness.days());
        let is_excused = overrides::excuse(course, student);
        let latest = if is_excused { 0 } else { days.clone().max().unwrap_or(0) };
        let cost = |days: u64, free| percentage(rule, days.saturating_sub(free));
        let matters =
            |free: Days| days.clone().any(|days| cost(days, free.least) != cost(days, free.most));
        slip_days::spend(course, student, latest, matters);
    }
    Assessment(all)
}

/// If all that was handed in is equally late, the deduction is from the whole assignment; otherwise
/// each problem has its own.
pub fn deduct(course: &Course, student: &mut ScoredStudent, Assessment(handed_in): Assessment) {
    for (_, lateness) in &handed_in {
        if let Lateness::Unknown(doubt) = lateness {
            let flag = Flag::new(Concern::Late, doubt);
            student.flags.retain(|earlier| *earlier != flag);
            student.flags.push(flag);
        }
    }
    let (Some(rule), Some((_, first))) = (&course.late, handed_in.first()) else { return };
    if handed_in.iter().all(|(_, lateness)| lateness.days() == first.days()) {
        let whole = student.score.clone();
        return charge(rule, student, first, "", &whole);
    }
    for (at, lateness) in &handed_in {
        let problem = &student.problems[*at];
        let (prefix, score) = (format!("{}: ", problem.name()), problem.score.clone());
        charge(rule, student, lateness, &prefix, &score);
    }
}

/// The latest of the student's, the uploader's, and those of a team from the roster or the download.
pub fn extension(course: &Course, team: &Team) -> Option<Timestamp> {
    let mates = course.team_of(team.uploader.id).iter().map(|owner| Member {
        id: &owner.id,
        person: course.roster.iter().find(|person| owner.is_on_roster && person.id == owner.id),
    });
    latest_due(course, &Vec::from_iter(mates.chain(team.members())))
}

fn lateness(course: &Course, team: &Team, has_own_upload: bool) -> Lateness {
    let decided = |members: &[Member], time: fn(&Override) -> Option<Timestamp>| {
        let decisions = members.iter().filter_map(|member| course.overrides.get(member.id));
        decisions.flatten().filter_map(time).max()
    };
    let extension = extension(course, team);
    let origin = &team.upload.origin;
    let in_download = course.late.as_ref().zip(origin.submitted.as_ref());
    // A group is no person, and each of its members' rows has its time.
    let in_gradebook = team.uploader.person.or(team.student.person).and_then(|one| one.submitted);
    let uploaded =
        in_download.and_then(|(rule, time)| time.in_zone(&rule.time_zone())).or(in_gradebook);
    // The time that a student is given is that of their own upload, if they made one.
    let timed: &[Member] = if has_own_upload { &[team.uploader] } else { &team.members() };
    let submitted = decided(timed, |one| one.submitted).or(uploaded);
    let system = lms::of(origin);
    let marked_by = system.filter(|_| origin.marked_late);

    if let (Some(rule), Some(time)) = (&course.late, submitted) {
        let due = extension.unwrap_or(rule.due);
        let evidence = format!("handed in {}, due {}", shown(rule, time), shown(rule, due));
        return match days(rule, due, time) {
            0 => Lateness::OnTime,
            days => Lateness::Late { days, evidence, marked_by },
        };
    }
    match marked_by {
        Some(system) => by_the_mark(course, system, extension.is_some()),
        // The dates of its commits are looked at instead.
        None if team.upload.history.is_some() => Lateness::OnTime,
        None => without_a_time(course, system),
    }
}

fn by_the_mark(course: &Course, system: &'static dyn Lms, has_extension: bool) -> Lateness {
    let name = system.name();
    match &course.late {
        Some(rule) if rule.marked_days > 0 && !has_extension => Lateness::Late {
            days: rule.marked_days,
            evidence: format!("{name} marks it LATE"),
            marked_by: Some(system),
        },
        _ => Lateness::Unknown(format!(
            "{name} marks this LATE but gives no time, so nothing is deducted here; {name} may \
             deduct by itself"
        )),
    }
}

fn without_a_time(course: &Course, system: Option<&dyn Lms>) -> Lateness {
    let could_cost = course
        .late
        .as_ref()
        .is_some_and(|rule| !rule.per_day.is_zero() || rule.slip_days.is_some());
    let advice = match system {
        _ if !could_cost => return Lateness::OnTime,
        Some(system) if system.marks_late_work() => return Lateness::OnTime,
        Some(_) => "give the worksheet with --gradebook",
        // Whoever gives times by hand gives them for the late work.
        None if course.has_times_by_hand() => return Lateness::OnTime,
        None => "give the times of late work as `submitted` in the overrides",
    };
    Lateness::Unknown(format!("there is no time of submission, so nothing is deducted; {advice}"))
}

/// Takes no more than `score` holds, so that one problem never costs the points of another.
fn charge(
    rule: &LateRule,
    student: &mut ScoredStudent,
    lateness: &Lateness,
    prefix: &str,
    score: &Score,
) {
    let Lateness::Late { days, evidence, marked_by } = lateness else { return };
    let free = student.slip_days.as_ref().map_or(0, |slip| slip.used).min(*days);
    let percent = percentage(rule, days - free);
    let late = format!("{prefix}{} late", text::count(*days as usize, "day"));
    let mut cost = "nothing is deducted".to_owned();
    let mut caution = String::new();
    if !percent.is_zero() {
        let whose = if prefix.is_empty() { "the" } else { "its" };
        cost = format!("{}% of {whose} maximum is deducted", percent.round());
        caution.extend(
            marked_by.map(|system| format!("; see that {} does not deduct as well", system.name())),
        );
    }
    let mut covered = String::new();
    if free > 0 {
        covered = format!(", less {}", text::count(free as usize, "slip day"));
    }
    // An LMS knows nothing of slip days.
    if let Some(system) = marked_by.filter(|_| free == *days) {
        caution = format!("; see that {} does not deduct either", system.name());
    }
    if free < *days || !caution.is_empty() {
        let message = format!("{late}{covered}, so {cost}{caution}");
        student.flags.push(Flag::new(Concern::Late, message));
    }
    let note = format!("{late} ({evidence}){covered}, so {cost}");
    student.notes.push(note.clone());
    let deduction = percent.percent_of(&score.max).min(score.total());
    student.adjust(Adjustment {
        reason: late,
        points: &Points::default() - &deduction,
        staff_note: StaffOnly::new(format!("{note}{caution}")),
        note,
    });
}
