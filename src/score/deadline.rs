//! Due times, and lateness in calendar days of the course's zone, so that a clock change costs
//! nobody a day.

use jiff::{Timestamp, ToSpan, ZonedDateTime};

use super::slip_days;
use super::team::Member;
use crate::basics::Points;
use crate::model::{
    Concern, Course, Directory, Flag, HandInTime, LateRule, Origin, Person, Risk, Score,
};

/// When one submission was due, and what staff have said of its time.
#[derive(Clone)]
pub struct Deadline<'c> {
    pub rule: &'c LateRule,
    /// The latest that any of its owners has.
    pub due: Timestamp,
    submitted_by_hand: Option<Timestamp>,
    /// The slip days that every one of its owners has for it.
    free_days: u64,
}

/// None unless the course has a due time.
pub fn deadline<'c>(
    course: &'c Course,
    directory: &Directory,
    id: &str,
    origin: &Origin,
) -> Option<Deadline<'c>> {
    let rule = course.late.as_ref()?;
    let team = course.team_of(id);
    let mates =
        team.iter().map(|owner| Member { id: &owner.id, person: directory.of_owner(owner) });
    let members =
        Vec::from_iter(mates.chain([Member { id, person: directory.of_submission(id, origin) }]));
    let extension = latest_due(course, &members);
    let decisions = members.iter().filter_map(|member| course.overrides.get(member.id)).flatten();
    let submitted_by_hand = decisions.filter_map(|one| one.submitted).max();
    let uploader = directory.of_submission(id, origin).map_or(id, |person| &person.id);
    let of_team = team.iter().map(|owner| slip_days::available(course, &owner.id)).min();
    let free_days = of_team.unwrap_or_else(|| slip_days::available(course, uploader));
    Some(Deadline { rule, due: extension.unwrap_or(rule.due), submitted_by_hand, free_days })
}

/// The due time of work that these made together, unless none of them has one of their own.
/// Each one's override comes before what the LMS has for them.
pub fn latest_due(course: &Course, members: &[Member]) -> Option<Timestamp> {
    let decided =
        |member: &Member| course.overrides.get(member.id)?.iter().filter_map(|it| it.due).max();
    let own = |member: &Member| decided(member).or_else(|| in_the_lms(course, member.person?));
    let latest = members.iter().filter_map(own).max()?;
    if members.iter().any(|member| decided(member).is_some()) {
        return Some(latest);
    }
    let has_ordinary = members.iter().filter_map(|it| it.person).any(|person| person.due.is_none());
    Some(course.late.as_ref().filter(|_| has_ordinary).map_or(latest, |rule| latest.max(rule.due)))
}

/// More time than the LMS's ordinary due time is no reason to have less than the config's.
fn in_the_lms(course: &Course, person: &Person) -> Option<Timestamp> {
    let own = person.due?;
    let is_more_time = course.pull().and_then(|pull| pull.due).is_some_and(|usual| own > usual);
    Some(course.late.as_ref().filter(|_| is_more_time).map_or(own, |rule| own.max(rule.due)))
}

impl Deadline<'_> {
    /// The last moment that is not late.
    pub fn end_of_grace(&self) -> Timestamp {
        let grace = std::time::Duration::from_millis(self.rule.grace.0);
        self.due.checked_add(grace).unwrap_or(self.due)
    }

    pub fn days_late(&self, time: &HandInTime) -> u64 {
        let time = self.submitted_by_hand.or(time.in_zone(&self.rule.time_zone()));
        time.map_or(0, |time| days(self.rule, self.due, time))
    }

    /// Those of them that no slip day would cover.
    pub fn days_charged(&self, time: &HandInTime) -> u64 {
        self.days_late(time).saturating_sub(self.free_days)
    }

    /// What is left of a score that was handed in at this time.
    pub fn after_deduction(&self, score: &Score, time: &HandInTime) -> Points {
        let deduction = percentage(self.rule, self.days_charged(time)).percent_of(&score.max);
        (&score.total() - &deduction).max(Points::default())
    }

    pub fn shown(&self, time: Timestamp) -> String {
        shown(self.rule, time)
    }

    /// A download's clock is taken for the course's, which its abbreviation may belie.
    pub fn doubt_zone(&self, time: &HandInTime) -> Option<Flag> {
        let HandInTime::Clock { abbreviation: Some(given), .. } = time else { return None };
        let zoned = in_zone(self.rule, time.in_zone(&self.rule.time_zone())?);
        let is_utc = zoned.offset().is_zero() && matches!(&**given, "UTC" | "GMT");
        let doubt = format!(
            "the download gives its times in {given}, but they are read in {}, the zone of [late]",
            self.rule.zone
        );
        let risk = self.hangs_on_the_zone(zoned.timestamp()).then_some(Risk::Either);
        (zoned.strftime("%Z").to_string() != *given && !is_utc)
            .then(|| Flag { risk, ..Flag::new(Concern::Late, doubt) })
    }

    /// Whether the deduction or the slip days would differ if the clock that showed `time` were in some other zone.
    fn hangs_on_the_zone(&self, time: Timestamp) -> bool {
        let as_utc = time + i64::from(in_zone(self.rule, time).offset().seconds()).seconds();
        let [least, most] = [as_utc - 14.hours(), as_utc + 12.hours()]
            .map(|moment| days(self.rule, self.due, moment))
            .map(|days| {
                (
                    percentage(self.rule, days.saturating_sub(self.free_days)),
                    days.min(self.free_days),
                )
            });
        least != most && self.submitted_by_hand.is_none()
    }
}

fn in_zone(rule: &LateRule, time: Timestamp) -> ZonedDateTime {
    time.to_zoned_datetime(rule.time_zone())
}

pub fn shown(rule: &LateRule, time: Timestamp) -> String {
    in_zone(rule, time).strftime("%Y-%m-%d %H:%M %Z").to_string()
}

/// Each day that has begun since `due` counts, unless the time is within the grace period.
pub fn days(rule: &LateRule, due: Timestamp, submitted: Timestamp) -> u64 {
    let late_by = submitted.as_millisecond() - due.as_millisecond();
    if late_by <= rule.grace.0 as i64 {
        return 0;
    }
    let due = in_zone(rule, due);
    let at_least = (late_by / 86_400_000 - 1).max(1);
    let is_enough =
        |days: &i64| due.checked_add(days.days()).map_or(true, |end| end.timestamp() >= submitted);
    (at_least..).find(is_enough).unwrap_or(at_least) as u64
}

/// The percentage of the maximum that is taken off.
pub fn percentage(rule: &LateRule, days: u64) -> Points {
    (&rule.per_day * &Points::whole(days)).min(rule.cap.clone())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::basics::Millis;
    use crate::basics::times;

    #[test]
    fn days_follow_the_clock_across_a_change_of_it() {
        let at = |text: &str| times::parse(text, Some("America/Chicago")).unwrap();
        let (due, zone) = (at("2020-10-31 23:00"), "America/Chicago".to_owned());
        let rule = LateRule {
            due,
            zone,
            grace: Millis(900_000),
            per_day: Points::whole(10),
            cap: Points::whole(25),
            marked_days: 0,
            slip_days: None,
        };
        let times = [
            "2020-10-31 23:15",
            "2020-10-31 23:16",
            "Sunday, 1 November 2020, 11:00 PM",
            "2020-11-02T05:01:00Z",
            "November 30, 2020, 22:00",
        ];
        assert_eq!(times.map(|time| days(&rule, due, at(time))), [0, 1, 1, 2, 30]);
        assert_eq!([2, 3].map(|days| percentage(&rule, days)), [20, 25].map(Points::whole));
    }
}
