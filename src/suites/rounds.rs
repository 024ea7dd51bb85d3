//! Starts a framework as often as it takes for every test to have a result of its own.
//!
//! A pass only counts from a start that came to its end. When one is cut short, the tests that stop
//! it are found, and the others are run again without them.

use std::collections::{HashMap, HashSet};

use tracing::info;

use super::driver::{Runnable, TestDriver};
use super::reading::{Reading, Report, Status, unnumbered};
use super::renamed;
use super::start::{KEPT_OUTPUT, Start};
use super::workspace::{Workspace, from_the_root};
use crate::basics::{Fault, Size, text};
use crate::sandbox::{Ending, LAPS_FILE, LapMarks, Limit, Usage};
use crate::settings::{Limits, Test};
use crate::toolchain::{Call, is_predictable};

/// How many tests a start that has no list is given the time for.
const MOST_TESTS: u64 = 10_000;
/// The same for tests that a student wrote.
const MOST_SLOW_TESTS: u64 = 8;

/// How many cold starts in a row have to disagree with a forked one to overrule it. With only one,
/// a program that fails at random would get a second chance.
const COLD_STARTS_TO_OVERRULE: u8 = 5;

/// How often a start is made again with the names that its tests turn out to have.
const MOST_RENAMINGS: usize = 2;

#[derive(Clone)]
pub enum Fate {
    Reported(Report),
    /// Its file or its class failed as a whole.
    Broken(Report),
    Stopped {
        ending: Ending,
        stderr: String,
        is_in_the_test: bool,
    },
    Unbuilt {
        file: String,
        complaint: String,
    },
    /// It needs code that does not compile against the submission. With the complaint.
    Lost(String),
    Twice,
    /// With what the run said.
    Missing(String),
}

impl Fate {
    pub fn is_a_time_out(&self) -> bool {
        matches!(self, Fate::Stopped { ending: Ending::Over(Limit::Cpu | Limit::Wall), .. })
    }
}

#[derive(Clone)]
pub struct Trial {
    pub fate: Fate,
    pub printed: String,
    pub usage: Usage,
}

impl From<Fate> for Trial {
    fn from(fate: Fate) -> Trial {
        Trial { fate, printed: String::new(), usage: Usage::default() }
    }
}

/// What the starts of one suite have shown so far.
#[derive(Default)]
pub struct Findings {
    /// By id.
    pub trials: HashMap<String, Trial>,
    pub tampering: Option<String>,
    pub doubts: Vec<String>,
    /// A test whose result depends on luck, or on the tests before it.
    pub varies_on: Option<String>,
    pub has_unlisted_tests: bool,
    /// The id of each test that may have passed if it had been run, and why it was not.
    pub untried: Vec<(String, String)>,
    /// A command ended well without saying how many tests it has.
    pub lacks_a_plan: bool,
}

pub struct Rounds<'r, 'a> {
    pub workspace: &'r Workspace<'r, 'a>,
    pub driver: &'r dyn TestDriver,
    pub runnable: &'r Runnable,
    pub limits: Limits,
}

impl Rounds<'_, '_> {
    /// Runs these tests, or with none, all.
    pub fn start(&self, tests: &[&Test], repeat: u8) -> Result<Start, Fault> {
        let mut call = Call { repeat, ..self.runnable.call.clone() };
        if !self.is_always_forked() {
            call.warm = None;
        }
        self.start_with(call, tests)
    }

    /// A notebook expects an interpreter that has long been running, so a cold start is no truer.
    fn is_always_forked(&self) -> bool {
        self.workspace.suite.is_of_notebooks()
    }

    fn is_of_a_control(&self) -> bool {
        self.workspace.program.sources.is_a_control
    }

    /// The runnable's `call`, with these tests named and the limits that they have.
    pub fn call_for(&self, mut call: Call, tests: &[&Test]) -> Call {
        let needs = self.workspace.suite.framework.map(|framework| framework.needs());
        self.driver.select(self.workspace, self.runnable, tests, &mut call);
        let memory = Size(self.limits.memory.0 + needs.map_or(0, |needs| needs.extra_memory.0));
        call.limits = Some(Limits { memory, ..self.limits });
        call.keeps_output = true;
        if let Some(([test, between], needs)) = self.driver.marks(self.workspace).zip(needs) {
            let listed = self.workspace.suite.tests.len() as u64;
            let count = match listed {
                0 if self.workspace.suite.is_a_students => MOST_SLOW_TESTS,
                0 => MOST_TESTS,
                listed => listed,
            };
            call.laps = Some((LapMarks { test, between, extra_ms: needs.start_time.0 }, count));
        }
        call
    }

    /// In what it gives, tests have their listed ids, whatever the submission makes of their names.
    pub fn start_with(&self, call: Call, tests: &[&Test]) -> Result<Start, Fault> {
        let mut start = self.start_once(call.clone(), tests)?;
        let mut listed_ids = renamed::by_place(self.workspace.suite, tests, &start.reading);
        let mut named = Vec::from_iter(tests.iter().copied().cloned());
        for _ in 0..MOST_RENAMINGS {
            let as_it_is_named = |test: &&Test| {
                let own = listed_ids.iter().find(|(_, listed)| **listed == test.id);
                Test { id: own.map_or(&test.id, |(own, _)| own).clone(), ..(*test).clone() }
            };
            let renamed = Vec::from_iter(tests.iter().map(as_it_is_named));
            if renamed == named {
                break;
            }
            info!(target: "rounds", "this work gives some tests other names, so they are asked for by those");
            named = renamed;
            start = self.start_once(call.clone(), &Vec::from_iter(&named))?;
            let found = renamed::by_place(self.workspace.suite, tests, &start.reading);
            listed_ids.retain(|_, listed| found.values().all(|other| other != listed));
            listed_ids.extend(found);
        }
        start.reading.rename(&listed_ids);
        Ok(start)
    }

    fn start_once(&self, call: Call, tests: &[&Test]) -> Result<Start, Fault> {
        info!(target: "rounds", "starts the framework on {}", in_words(tests));
        let mut outcome = self.workspace.program.run(&self.call_for(call, tests))?;
        outcome.stderr = from_the_root(&outcome.stderr).into_owned();
        let stdout = String::from_utf8_lossy(&outcome.stdout).replace("\r\n", "\n");
        let reading =
            self.driver.read(self.workspace, self.runnable, &from_the_root(&stdout), &outcome);
        let laps = outcome.file(LAPS_FILE).and_then(|bytes| serde_json::from_slice(bytes).ok());
        Ok(Start { reading, outcome, lap_usage: laps.unwrap_or_default() })
    }

    /// Finds the result of each test. If these are all that the runnable has (`is_all`), none is named to
    /// the framework, so that it runs just as it does for staff.
    pub fn run(&self, tests: &[&Test], is_all: bool, findings: &mut Findings) -> Result<(), Fault> {
        let mut named = if is_all { &[] } else { tests };
        let call = &self.runnable.call;
        let may_differ_cold = call.warm.is_some() && !self.is_always_forked();
        let warm = may_differ_cold.then(|| self.start_with(call.clone(), named)).transpose()?;
        if let Some(warm) = &warm
            && self.forked_start_stands(warm, tests)?
        {
            self.record(tests, warm, findings);
            return Ok(());
        }
        let mut start = match &warm {
            Some(warm) => self.confirm_cold(warm, tests, named, findings)?,
            None => self.start(named, 0)?,
        };
        let is_in_another = start.reading.running.is_some() && start.culprit(tests).is_none();
        if is_all && !start.reading.is_whole && is_in_another {
            info!(target: "rounds", "a test that does not count stopped it, so the others are named");
            named = tests;
            start = self.start(named, 0)?;
        }
        let is_repeated = warm.is_some_and(|warm| warm.passed() == start.passed());
        let only_explains = self.workspace.suite.is_of_notebooks() && !self.workspace.is_hidden;
        if start.reading.is_whole && !is_repeated && !only_explains && !self.is_of_a_control() {
            self.look_for_variation(tests, named, &start, findings)?;
        }
        self.settle_by(tests, start, findings)
    }

    /// It does if it came to its end, and the tests that lose points fail alike in another start.
    /// That is a cold one, unless the sources are predictable.
    fn forked_start_stands(&self, warm: &Start, tests: &[&Test]) -> Result<bool, Fault> {
        let losing = warm.losing(tests);
        if !warm.is_sound() || losing.is_empty() || self.is_of_a_control() {
            return Ok(warm.is_sound());
        }
        let files = self.workspace.own_files().chain(self.workspace.staff_files());
        let mut call = Call { repeat: 1, ..self.runnable.call.clone() };
        if !is_predictable(self.workspace.program.language(), files) || !warm.accounts_for(&losing)
        {
            call.warm = None;
        }
        let how = if call.warm.is_some() { "forked" } else { "cold" };
        info!(target: "confirm", "the tests that failed are run again, {how}");
        let again = self.start_with(call, &losing)?;
        Ok(again.is_sound() && again.says_of(&losing) == warm.says_of(&losing))
    }

    /// Starts the framework cold, after a forked start that does not stand. If the two
    /// disagree, the work is flagged as varying. The first cold start then stands only if the next ones
    /// agree with it; otherwise the first that does not agree stands.
    fn confirm_cold(
        &self,
        warm: &Start,
        tests: &[&Test],
        named: &[&Test],
        findings: &mut Findings,
    ) -> Result<Start, Fault> {
        info!(target: "confirm", "the forked start is in doubt, so a cold one decides");
        let first = self.start(named, 0)?;
        let Some(test) = warm.first_difference(&first, tests) else { return Ok(first) };
        findings.varies_on.get_or_insert(test.id.clone());
        for repeat in 1..COLD_STARTS_TO_OVERRULE {
            info!(target: "confirm", "the cold start disagrees with the forked one, so it is repeated");
            let again = self.start(named, repeat)?;
            if first.first_difference(&again, tests).is_some() {
                return Ok(again);
            }
        }
        Ok(first)
    }

    /// Repeats the tests that failed. The first result stands.
    pub fn look_for_variation(
        &self,
        tests: &[&Test],
        named: &[&Test],
        first: &Start,
        findings: &mut Findings,
    ) -> Result<(), Fault> {
        let passed = first.passed();
        let failed = Vec::from_iter(tests.iter().copied().filter(|it| !passed.contains(&*it.id)));
        let has_timed_out = matches!(first.outcome.ending, Ending::Over(_));
        if findings.varies_on.is_some() || has_timed_out || failed.is_empty() {
            return Ok(());
        }
        if self.workspace.suite.framework.is_some() && failed.len() < tests.len() {
            info!(target: "confirm", "the tests that failed are run again, to see whether that varies");
            if self.start(&failed, 1)?.says_of(&failed) == first.says_of(&failed) {
                return Ok(());
            }
        }
        // A test may fare otherwise alone, since it needs another, or another spoils it.
        info!(target: "confirm", "the whole start is repeated, to see whether a failure varies");
        let second = self.start(named, 1)?;
        findings.varies_on = first.first_difference(&second, tests).map(|test| test.id.clone());
        Ok(())
    }

    fn settle(&self, tests: &[&Test], findings: &mut Findings) -> Result<(), Fault> {
        if tests.is_empty() {
            return Ok(());
        }
        self.settle_by(tests, self.start(tests, 0)?, findings)
    }

    fn settle_by(
        &self,
        tests: &[&Test],
        start: Start,
        findings: &mut Findings,
    ) -> Result<(), Fault> {
        if start.reading.is_whole {
            self.record(tests, &start, findings);
            return Ok(());
        }
        info!(target: "rounds", "the start was cut short, so what stops it is looked for, and the rest run again");
        let Some(culprit) = start.culprit(tests) else {
            return self.settle_apart(tests, &start, findings);
        };
        let (before, from_it): (Vec<&Test>, Vec<&Test>) =
            tests.iter().partition(|test| start.reading.has_started(test) && test.id != culprit.id);
        let has_crashed = !matches!(start.outcome.ending, Ending::Over(_));
        let stoppers = self.stoppers(tests, start, findings)?;
        if !stoppers.is_empty() {
            let others: Vec<&Test> =
                tests.iter().copied().filter(|test| !stoppers.contains(test)).collect();
            return self.settle(&others, findings);
        }
        // It only stops after the others, which may have used up the memory, or spoilt it.
        if has_crashed {
            findings.varies_on.get_or_insert(culprit.id.clone());
        }
        self.settle(&before, findings)?;
        self.settle(&from_it, findings)
    }

    /// Goes on from a start that was cut short, and gives each test that stops one its verdict.
    fn stoppers<'t>(
        &self,
        tests: &[&'t Test],
        mut start: Start,
        findings: &mut Findings,
    ) -> Result<Vec<&'t Test>, Fault> {
        let (mut left, mut stoppers) = (tests.to_vec(), Vec::new());
        while let Some(culprit) = start.culprit(&left).filter(|_| !start.reading.is_whole) {
            let is_first =
                left.iter().all(|test| *test == culprit || !start.reading.has_started(test));
            let is_certain = is_first || start.has_timed_out();
            if is_certain {
                findings.trials.insert(culprit.id.clone(), start.stopped(culprit, true));
                stoppers.push(culprit);
            }
            left.retain(|test| {
                if *test == culprit { !is_certain } else { !start.reading.has_started(test) }
            });
            if left.is_empty() {
                break;
            }
            start = self.start(&left, 0)?;
        }
        Ok(stoppers)
    }

    /// After a start that stopped outside any test, such as while a file was loaded.
    fn settle_apart(
        &self,
        tests: &[&Test],
        start: &Start,
        findings: &mut Findings,
    ) -> Result<(), Fault> {
        let (within, others): (Vec<&Test>, Vec<&Test>) =
            tests.iter().partition(|test| start.reading.is_in_a_hook_of(test));
        if !within.is_empty() {
            if others.is_empty() || start.has_timed_out() {
                let stopped = |test: &&Test| (test.id.clone(), start.stopped(test, false));
                findings.trials.extend(within.iter().map(stopped));
            } else {
                self.settle(&within, findings)?;
            }
            return self.settle(&others, findings);
        }
        let keys: [&dyn Fn(&Test) -> String; 4] = [
            &|test| start.reading.has_started(test).to_string(),
            &|test| test.file.clone(),
            &|test| test.class.clone(),
            &|test| if start.reading.has_started(test) { test.id.clone() } else { String::new() },
        ];
        for key in keys {
            let mut parts: indexmap::IndexMap<String, Vec<&Test>> = Default::default();
            tests.iter().for_each(|test| parts.entry(key(test)).or_default().push(test));
            if parts.len() > 1 {
                return parts.values().try_for_each(|part| self.settle(part, findings));
            }
        }
        for test in tests {
            let trial = start.stopped(test, start.reading.has_started(test));
            findings.trials.insert(test.id.clone(), trial);
        }
        Ok(())
    }

    pub fn record(&self, tests: &[&Test], start: &Start, findings: &mut Findings) {
        let Reading { reports, broken, tampering, doubt, .. } = &start.reading;
        let listed: HashSet<&str> =
            self.workspace.suite.tests.iter().map(|test| &*test.id).collect();
        let unlisted: Vec<&Report> =
            reports.iter().filter(|one| !listed.contains(&*one.test.id)).collect();
        let strangers = renamed::strangers_in(self.workspace.suite, &start.reading);
        for test in tests {
            let own: Vec<&Report> = reports.iter().filter(|one| one.test.id == test.id).collect();
            let has_namesake = |other: &&Report| {
                other.test.id != unnumbered(&other.test.id)
                    && unnumbered(&other.test.id) == unnumbered(&test.id)
                    && other.status != Status::Skipped
            };
            let holds_it = |whole: &&Report| {
                let Test { file, class, .. } = &whole.test;
                (file.is_empty() || *file == test.file) && test.class.starts_with(class)
            };
            let fate = match (&own[..], broken.iter().find(holds_it)) {
                ([only], _) if !unlisted.iter().any(has_namesake) => {
                    Fate::Reported((*only).clone())
                }
                ([_, ..], _) => Fate::Twice,
                ([], Some(whole)) => Fate::Broken(whole.clone()),
                ([], None) if matches!(start.outcome.ending, Ending::Exit(_)) => {
                    Fate::Missing(start.last_words())
                }
                ([], None) => start.stopped(test, false).fate,
            };
            let may_be_it =
                |one: &&&Report| one.test.file == test.file && one.status != Status::Skipped;
            if let (Fate::Missing(_), Some(one)) = (&fate, strangers.iter().find(may_be_it)) {
                let why = format!("this work gives the tests other names, such as {}", one.test.id);
                findings.untried.push((test.id.clone(), why));
            }
            findings.trials.insert(test.id.clone(), Trial { fate, ..start.stopped(test, true) });
        }
        findings.has_unlisted_tests |= unlisted.iter().any(|one| one.status != Status::Skipped);
        findings.tampering = findings.tampering.take().or(tampering.clone());
        findings.doubts.extend(doubt.clone());
        findings.lacks_a_plan |= start.reading.planned.is_none() && start.outcome.succeeded();
    }
}

fn in_words(tests: &[&Test]) -> String {
    if tests.is_empty() { "all its tests".to_owned() } else { text::count(tests.len(), "test") }
}

impl Start {
    /// A test's trial, taking what ended this start as what ended the test.
    pub fn stopped(&self, test: &Test, is_in_the_test: bool) -> Trial {
        let lap = self.reading.laps.iter().rposition(|(id, _)| *id == test.id);
        let printed = lap.map_or("", |at| self.reading.laps[at].1.trim_matches('\n'));
        let usage = lap.and_then(|at| self.lap_usage.get(at)).copied().unwrap_or_default();
        let fate = match self.own_time_out().filter(|report| report.test.id == test.id) {
            Some(report) => Fate::Reported(report.clone()),
            None => Fate::Stopped {
                ending: self.outcome.ending,
                stderr: self.outcome.stderr.clone(),
                is_in_the_test,
            },
        };
        Trial {
            fate,
            printed: text::excerpt(printed.as_bytes(), KEPT_OUTPUT),
            usage: Usage { memory_kib: self.outcome.usage.memory_kib, ..usage },
        }
    }
}
