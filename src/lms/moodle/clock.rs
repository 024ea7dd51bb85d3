//! A worksheet's times are on the clock of whoever downloaded it, and name no zone. The zone shows
//! in how far Moodle's due time, on that clock, is from the config's.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use jiff::tz::{self, TimeZone};

use super::status::Seconds;
use crate::model::{LateRule, Person};

const HOUR: i64 = 3600;
const DAY: i64 = 24 * HOUR;
/// No clock is further ahead of UTC.
const FURTHEST_EAST: i64 = 14 * HOUR;

/// As they are written, read in the course's zone unless the config gives the worksheet's.
pub struct RowTimes {
    pub submitted: Option<Timestamp>,
    pub due: Option<Timestamp>,
    pub extension: Option<Timestamp>,
    pub after_due: Option<Seconds>,
    pub is_on_time: bool,
}

pub struct Clock<'r> {
    rule: &'r LateRule,
    /// What `Due date` has for those without an override.
    ordinary_due: Option<Timestamp>,
    finding: Finding,
}

#[derive(Clone, Copy)]
enum Finding {
    /// The config gives the zone.
    Given,
    /// Moodle has the config's due time, on a clock that is this many seconds ahead of the course's.
    Ahead(i64),
    /// Moodle has another due time, of about this.
    OtherDue(Timestamp),
    /// Nothing tells of Moodle's due time.
    Nothing,
}

pub fn find<'r>(rows: &[RowTimes], rule: &'r LateRule, is_zone_given: bool) -> Clock<'r> {
    let mut clock =
        Clock { rule, ordinary_due: ordinary_due(rows, rule), finding: Finding::Nothing };
    let Some(Seconds { least, most }) = clock.due_in_moodle(rows) else {
        clock.finding = if is_zone_given { Finding::Given } else { Finding::Nothing };
        return clock;
    };
    let gaps = least - clock.due()..=most - clock.due();
    let of_another_zone = || {
        let leads = leads_of_all_zones(rule).into_iter().filter(|lead| gaps.contains(lead));
        // Whole days apart, it is far likelier to be another date.
        leads.filter(|lead| lead % DAY != 0).min_by_key(|lead| lead % HOUR != 0)
    };
    let lead =
        if gaps.contains(&0) { Some(0) } else { of_another_zone().filter(|_| !is_zone_given) };
    clock.finding = lead.map_or(Finding::OtherDue(at(most - most.rem_euclid(60))), Finding::Ahead);
    clock
}

/// The commonest date. Overrides mostly give more time, so one that is later than the config's
/// gives way to any that is not.
fn ordinary_due(rows: &[RowTimes], rule: &LateRule) -> Option<Timestamp> {
    let mut counts: BTreeMap<Option<Timestamp>, usize> = BTreeMap::new();
    rows.iter().for_each(|row| *counts.entry(row.due).or_default() += 1);
    let commonest = |is_wanted: &dyn Fn(Option<Timestamp>) -> bool| {
        let wanted = counts.iter().filter(|(due, _)| is_wanted(**due));
        wanted.min_by_key(|(_, count)| Reverse(**count)).map(|(due, _)| *due)
    };
    let of_all = commonest(&|_| true)??;
    let is_the_configs =
        |due: Timestamp| (0..60).contains(&(rule.due.as_second() - due.as_second()));
    let as_in_config = commonest(&|due| due.is_some_and(is_the_configs)).flatten();
    Some(as_in_config.filter(|_| of_all > rule.due).unwrap_or(of_all))
}

fn offset(zone: &TimeZone, rule: &LateRule) -> i64 {
    zone.to_offset(rule.due).seconds().into()
}

/// How far each zone's clock is ahead of the course's at the due time.
fn leads_of_all_zones(rule: &LateRule) -> BTreeSet<i64> {
    let zones = tz::db().available().filter_map(|name| TimeZone::get(name.as_str()).ok());
    let own = offset(&rule.time_zone(), rule);
    zones.map(|zone| offset(&zone, rule) - own).collect()
}

fn at(second: i64) -> Timestamp {
    Timestamp::from_second(second).unwrap_or(Timestamp::MAX)
}

impl Clock<'_> {
    /// The config's, without the seconds that Moodle's cannot have.
    fn due(&self) -> i64 {
        let second = self.rule.due.as_second();
        second - second.rem_euclid(60)
    }

    fn own_due(&self, row: &RowTimes) -> Option<Timestamp> {
        row.extension.or(row.due.filter(|due| Some(*due) != self.ordinary_due))
    }

    /// On the worksheet's clock. The work that came nearest to it says so most exactly.
    fn due_in_moodle(&self, rows: &[RowTimes]) -> Option<Seconds> {
        if let Some(due) = self.ordinary_due {
            return Some(Seconds { least: due.as_second(), most: due.as_second() });
        }
        let ordinary = rows.iter().filter(|row| self.own_due(row).is_none());
        let timed = ordinary.filter_map(|row| row.submitted.zip(row.after_due));
        let (submitted, after_due) = timed.min_by_key(|(_, after_due)| after_due.least.abs())?;
        let minute = submitted.as_second();
        Some(Seconds { least: minute - after_due.most, most: minute + 59 - after_due.least })
    }

    fn true_time(&self, written: Timestamp) -> Timestamp {
        match self.finding {
            Finding::Ahead(lead) => at(written.as_second() - lead),
            _ => written,
        }
    }

    pub fn fill_in(&self, person: &mut Person, row: &RowTimes) {
        let own_due = self.own_due(row);
        let is_more_time =
            row.extension.is_some() || self.ordinary_due.is_some_and(|due| own_due > Some(due));
        let in_moodle = own_due.map(|due| self.true_time(due));
        // More time than Moodle's is no reason to have less than the config's.
        person.due = in_moodle.filter(|due| !is_more_time || *due > self.rule.due);
        let Some(written) = row.submitted else { return };
        person.submitted = Some(match self.finding {
            Finding::Ahead(_) => {
                let due = in_moodle.map_or(self.due(), Timestamp::as_second);
                as_the_status_has_it(self.true_time(written), due, row)
            }
            _ => written,
        });
        if own_due.is_none() {
            person.submitted_otherwise = self.other_reading(written, row);
        }
    }

    /// When else the work may have come in.
    fn other_reading(&self, written: Timestamp, row: &RowTimes) -> Option<Timestamp> {
        match self.finding {
            // The config may give some hours more than Moodle does.
            Finding::Ahead(lead) if lead < 0 => Some(written),
            // The clock may be ahead, or Moodle may have no due time.
            Finding::Nothing if row.is_on_time => {
                let longest_lead = FURTHEST_EAST - offset(&self.rule.time_zone(), self.rule);
                (written.as_second() - self.due() <= longest_lead)
                    .then(|| written.min(self.rule.due))
            }
            _ => None,
        }
    }

    pub fn warning(&self) -> Option<String> {
        let zone = &self.rule.zone;
        let advice = "give the zone of your Moodle profile as `zone` under [gradebook]";
        match self.finding {
            Finding::Given | Finding::Nothing | Finding::Ahead(0) => None,
            Finding::Ahead(lead) => {
                let hours = lead.abs() as f64 / HOUR as f64;
                let way = if lead > 0 { "ahead of" } else { "behind" };
                Some(format!(
                    "going by Moodle's due time, the worksheet's clock is {hours} h {way} {zone}, \
                     and is read so; if the due times differ instead, {advice}"
                ))
            }
            Finding::OtherDue(due) => {
                let [moodles, own] = [due, self.rule.due].map(|time| {
                    time.to_zoned_datetime(self.rule.time_zone())
                        .strftime("%Y-%m-%d %H:%M")
                        .to_string()
                });
                let about = if self.ordinary_due.is_some() { "" } else { "about " };
                Some(format!(
                    "the due time is {about}{moodles} in Moodle, and {own} in the config, which \
                     counts; if the worksheet's times are not in {zone}, {advice}"
                ))
            }
        }
    }
}

/// One of the two zones may have changed its clock since the due time. Moodle's own count does not.
fn as_the_status_has_it(time: Timestamp, due: i64, row: &RowTimes) -> Timestamp {
    let after_due = time.as_second() - due;
    let counted = match row.after_due {
        // The written time has no seconds, and is kept if it is the right minute.
        Some(Seconds { least, .. }) if after_due + 59 < least => least,
        Some(Seconds { most, .. }) => after_due.min(most),
        None if row.is_on_time => after_due.min(0),
        None => after_due,
    };
    if (counted - after_due).abs() <= HOUR + 59 { at(due + counted) } else { time }
}
