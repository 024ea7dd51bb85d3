//! Lateness, in calendar days of the course's zone, so that a clock change costs nobody a day.

use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan, ZonedDateTime};

use crate::model::LateRule;
use crate::units::Points;

pub fn in_zone(rule: &LateRule, time: Timestamp) -> ZonedDateTime {
    time.to_zoned_datetime(TimeZone::get(&rule.zone).unwrap_or(TimeZone::UTC))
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
    let (due, at_least) = (in_zone(rule, due), (late_by / 86_400_000 - 1).max(1));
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
    use crate::config::times;
    use crate::units::Millis;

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
