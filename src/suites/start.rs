//! One start of a framework, and what it shows.

use std::collections::HashSet;

use super::reading::{Reading, Report, Status};
use crate::basics::text;
use crate::sandbox::{Ending, LAPS_FILE, Limit, Outcome, Usage};
use crate::settings::Test;

/// How much of what a test printed is kept.
pub const KEPT_OUTPUT: usize = 1000;

pub struct Start {
    pub reading: Reading,
    pub outcome: Outcome,
    pub lap_usage: Vec<Usage>,
}

impl Start {
    /// The test that stopped it, if that is one of these.
    pub fn culprit<'t>(&self, tests: &[&'t Test]) -> Option<&'t Test> {
        let id = self.reading.running.as_ref().or(self.own_time_out().map(|one| &one.test.id))?;
        tests.iter().copied().find(|test| test.id == *id)
    }

    /// A harness ends the run there, since the test may still be running on another thread.
    pub fn own_time_out(&self) -> Option<&Report> {
        let last = self.reading.reports.last()?;
        let is_between = self.reading.running.is_none() && self.reading.in_hook.is_none();
        (last.status == Status::TimedOut && is_between).then_some(last)
    }

    pub fn has_timed_out(&self) -> bool {
        matches!(self.outcome.ending, Ending::Over(Limit::Cpu | Limit::Wall))
            || self.own_time_out().is_some()
    }

    /// It came to its end, with nothing for staff to doubt.
    pub fn is_sound(&self) -> bool {
        let Reading { is_whole, tampering, doubt, .. } = &self.reading;
        *is_whole && tampering.is_none() && doubt.is_none()
    }

    /// Those of these tests that do not earn all their points.
    pub fn losing<'t>(&self, tests: &[&'t Test]) -> Vec<&'t Test> {
        let passed = self.reading.reports.iter().filter(|one| one.passes_in_full());
        let passed: HashSet<&str> = passed.map(|one| &*one.test.id).collect();
        tests.iter().copied().filter(|test| !passed.contains(&*test.id)).collect()
    }

    /// Whether each of these tests has a result, or lies in a file that failed as a whole.
    pub fn accounts_for(&self, tests: &[&Test]) -> bool {
        let Reading { reports, broken, .. } = &self.reading;
        tests.iter().all(|test| {
            reports.iter().any(|one| one.test.id == test.id)
                || broken.iter().any(|whole| whole.test.file == test.file)
        })
    }

    /// What it reports of these tests, and of the files that failed as a whole.
    pub fn says_of(&self, tests: &[&Test]) -> Vec<impl PartialEq + use<>> {
        let is_asked_for = |one: &&Report| tests.iter().any(|test| test.id == one.test.id);
        let reports = self.reading.reports.iter().filter(is_asked_for).chain(&self.reading.broken);
        let said = |Report { test, status, credit, message, .. }: &Report| {
            let without_addresses = regex::regex!("0x[0-9a-f]+").replace_all(message, "");
            (test.id.clone(), *status, *credit, without_addresses.into_owned())
        };
        reports.map(said).collect()
    }

    /// The first of these tests that only one of the two starts passed.
    pub fn first_difference<'t>(&self, other: &Start, tests: &[&'t Test]) -> Option<&'t Test> {
        let (here, there) = (self.passed(), other.passed());
        tests.iter().copied().find(|test| here.contains(&*test.id) != there.contains(&*test.id))
    }

    pub fn passed(&self) -> HashSet<&str> {
        let passed = self.reading.reports.iter().filter(|one| one.status == Status::Passed);
        passed.map(|one| &*one.test.id).collect()
    }

    /// The end of what it wrote. Only a command's standard output is meant for people.
    pub fn last_words(&self) -> String {
        let is_plain = self.outcome.file(LAPS_FILE).is_none();
        let stdout =
            if is_plain { text::excerpt(&self.outcome.stdout, KEPT_OUTPUT) } else { String::new() };
        stdout + &self.outcome.stderr
    }
}
