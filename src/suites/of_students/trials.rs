//! Runs the tests that count on one version of the solution, each time in a fresh folder and with
//! the same command, files and limits.

use std::collections::HashMap;

use super::catches::{Runs, Showing};
use super::discovery::{Discovery, time_limit_ms};
use super::versions::{Version, Versions};
use crate::basics::{Fault, Millis, about};
use crate::files::File;
use crate::settings::{Limits, Suite, Test};
use crate::suites::driver::{Built, OtherWork};
use crate::suites::events;
use crate::suites::reading::Status;
use crate::suites::rounds::{Fate, Findings, Rounds};
use crate::suites::start::Start;
use crate::suites::workspace::Workspace;
use crate::toolchain::Program;

/// A hang is the mutant's doing only if the tests are at least so many times quicker on the reference.
const HEADROOM: u64 = 10;

pub struct Trials<'t, 'a> {
    versions: &'t Versions<'t, 'a>,
    discovery: &'t Discovery,
    /// As it was built, and as it is run.
    unlisted: Suite,
    listed: Suite,
    limits: Limits,
    is_wary: bool,
    built: HashMap<(Version, usize), (Program<'a>, Built)>,
}

impl<'t, 'a> Trials<'t, 'a> {
    pub fn new(versions: &'t Versions<'t, 'a>, discovery: &'t Discovery) -> Trials<'t, 'a> {
        let unlisted = versions.suite(&discovery.files);
        let listed = Suite { tests: discovery.tests.clone(), ..unlisted.clone() };
        // In doublings, so that a little noise changes no limit.
        let factor =
            (HEADROOM * discovery.slowest_ms).div_ceil(time_limit_ms(versions)).next_power_of_two();
        let limits = Limits { time: Millis(versions.limits.time.0 * factor), ..versions.limits };
        Trials {
            versions,
            discovery,
            unlisted,
            listed,
            limits,
            is_wary: false,
            built: HashMap::new(),
        }
    }

    /// Its secret is the reference's, since tests could toss it like a coin that sticks to a version.
    fn workspace<'w>(&'w self, program: &'w Program<'a>, suite: &'w Suite) -> Workspace<'w, 'a> {
        let (services, files) = (self.versions.services, &self.discovery.files);
        let mut workspace = Workspace::new(services, program, suite, files, true);
        workspace.secret = Workspace::secret_of(self.versions.reference(), &workspace.files);
        workspace
    }

    fn build(&self, version: Version, look: usize) -> Result<(Program<'a>, Built), Fault> {
        let (versions, first) = (self.versions, &self.discovery.built);
        let program = versions.program(version, look)?;
        if (version, look) == (Version::Right(0), 0) {
            return Ok((program, first.clone()));
        }
        let (driver, workspace) = (versions.driver(), self.workspace(&program, &self.unlisted));
        let mut built = None;
        if versions.is_compiled()
            && let Ok(old) = versions.products(versions.reference())?
            && let Ok(new) = versions.products(&program)?
        {
            let work = OtherWork { before: &versions.reference().sources, old: &old, new: &new };
            built = driver.with_other_work(&workspace, first, work)?;
        }
        let built = built.map_or_else(|| driver.build(&workspace), Ok)?;
        Ok((program, built))
    }

    /// Compiled tests have no use for the solution's sources, so these are empty in their runs.
    fn blanks(&self, program: &Program) -> Vec<File> {
        let is_compiled = self.versions.is_compiled() && !program.sources.plan.is_by_commands();
        let changed = self.versions.changed_files().iter();
        let is_code = |path: &&String| {
            let file = File::new(*path, []);
            program.language().reads(file.extension()) || crate::files::is_header(path)
        };
        changed.filter(|_| is_compiled).filter(is_code).map(|path| File::new(path, [])).collect()
    }

    fn run(
        &self,
        program: &Program<'a>,
        built: &Built,
        look: usize,
        places: &[usize],
    ) -> Result<Showing, Fault> {
        let workspace = &self.workspace(program, &self.listed);
        let mut lacking = Vec::new();
        for first in &self.discovery.built.runnables {
            let is_own = |at: &usize| {
                let file = &self.listed.tests[*at].file;
                let mut all = self.discovery.built.runnables.iter();
                first.files.contains(file)
                    || all.len() == 1
                    || !all.any(|it| it.files.contains(file))
            };
            let own = Vec::from_iter(places.iter().copied().filter(is_own));
            if own.is_empty() {
                continue;
            }
            let Some(runnable) = built.runnables.iter().find(|it| it.files == first.files) else {
                return Ok(Showing::Fails { tests: own, is_in_a_test: false });
            };
            let mut call = runnable.call.clone();
            call.repeat = look as u8;
            call.warm = first.call.warm.clone().filter(|_| !self.discovery.is_cold);
            call.files.extend(self.blanks(program));
            call.outside.push(events::stop_at_a_failure());
            let driver = self.versions.driver();
            let rounds = Rounds { workspace, driver, runnable, limits: self.limits };
            let tests = Vec::from_iter(own.iter().map(|&at| &self.listed.tests[at]));
            // Unless it is asked for by name, a test with random parameters can be known by its place.
            let is_all =
                places.len() == self.listed.tests.len() && self.discovery.failing.is_empty();
            let start = rounds.start_with(call, if is_all { &[] } else { &tests })?;
            match showing_of(&rounds, &start, &tests, &own) {
                Showing::Passes => {}
                Showing::Lacks(tests) => lacking.extend(tests),
                failure => return Ok(failure),
            }
        }
        Ok(if lacking.is_empty() { Showing::Passes } else { Showing::Lacks(lacking) })
    }
}

impl Runs for Trials<'_, '_> {
    fn on(&mut self, version: Version, look: usize, tests: &[usize]) -> Result<Showing, Fault> {
        let _about = about(&self.versions.named(version).path.to_string_lossy());
        // A mutant's other looks would differ only in the sources, which its runs do not get.
        let reference = self.versions.reference();
        let is_same = matches!(version, Version::Mutant(_))
            && !self.is_wary
            && !self.blanks(reference).is_empty();
        let name = (version, if is_same { 0 } else { look });
        if !self.built.contains_key(&name) {
            let built = self.build(name.0, name.1)?;
            self.built.insert(name, built);
        }
        let (program, built) = &self.built[&name];
        self.run(program, built, look, tests)
    }

    fn be_wary(&mut self) {
        self.is_wary = true;
    }
}

/// `places` are those of the `tests`.
fn showing_of(rounds: &Rounds, start: &Start, tests: &[&Test], places: &[usize]) -> Showing {
    let mut findings = Findings::default();
    rounds.record(tests, start, &mut findings);
    let those = |holds: &dyn Fn(&Test, &Fate) -> bool| {
        let all = tests.iter().zip(places);
        let found = all.filter(|(test, _)| holds(test, &findings.trials[&test.id].fate));
        Vec::from_iter(found.map(|(_, place)| *place))
    };
    let culprit = start.culprit(tests).filter(|_| !start.reading.is_whole);
    let failed = those(&|test, fate| match fate {
        Fate::Reported(report) => !matches!(report.status, Status::Passed | Status::Skipped),
        _ => culprit == Some(test),
    });
    if !failed.is_empty() {
        return Showing::Fails { tests: failed, is_in_a_test: true };
    }
    let unloaded = those(&|test, fate| {
        matches!(fate, Fate::Broken(report) if report.status != Status::Skipped)
            || !start.reading.is_whole && start.reading.is_in_a_hook_of(test)
    });
    let lacking =
        those(&|_, fate| !matches!(fate, Fate::Reported(it) if it.status == Status::Passed));
    match (unloaded.is_empty(), start.reading.is_whole, lacking.is_empty()) {
        (true, true, true) => Showing::Passes,
        (true, true, false) => Showing::Lacks(lacking),
        (false, ..) => Showing::Fails { tests: unloaded, is_in_a_test: false },
        (true, false, false) => Showing::Fails { tests: lacking, is_in_a_test: false },
        (true, false, true) => Showing::Fails { tests: places.to_vec(), is_in_a_test: false },
    }
}
