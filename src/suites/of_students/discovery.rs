//! Finds which tests a student has written, and which of them pass on the reference.
//!
//! Nothing lists them beforehand, so a test that stops the run hides those after it. It is then set
//! aside, and the run is made again.

use tracing::info;

use super::stoppers::take_out;
use super::versions::Versions;
use crate::basics::Fault;
use crate::files::File;
use crate::sandbox::{Ending, Limit, Usage};
use crate::settings::Test;
use crate::suites::driver::Built;
use crate::suites::events;
use crate::suites::reading::{Report, Status};
use crate::suites::rounds::Rounds;
use crate::suites::start::Start;
use crate::suites::workspace::Workspace;
use crate::toolchain::{Call, Program};

/// No more tests are set aside after so many runs, or once those have taken so many time limits.
const MOST_RUNS: usize = 50;
const MOST_TIME_LIMITS: u64 = 20;

/// The tests that count may take this long together, or three time limits if that is more.
const LONGEST_MS: u64 = 20_000;

pub const LACKS_ROOM: &str = "the run goes over a limit on memory, processes or output";

#[derive(Default)]
pub struct Discovery {
    /// Without the tests that were taken out.
    pub files: Vec<File>,
    /// All that ran to their end.
    pub tests: Vec<Test>,
    /// The places in `tests` of those that pass, each with the time that it takes.
    passing: Vec<(usize, u64)>,
    /// The ids of the others, and of those that stopped a run.
    pub failing: Vec<String>,
    /// The paths of the files that do not compile or load.
    pub unloaded: Vec<String>,
    /// Why, for those files and then for the tests that fail.
    pub complaints: Vec<String>,
    pub is_cut_short: bool,
    pub(super) built: Built,
    /// The most that a test takes, or half of what the run takes outside its tests.
    pub(super) slowest_ms: u64,
    /// A start that is forked from a running interpreter passes fewer of them.
    pub(super) is_cold: bool,
}

impl Discovery {
    pub fn has_a_passing_test(&self) -> bool {
        !self.passing.is_empty()
    }

    /// The passing tests that count, and those that come too late.
    pub(super) fn within_limits(&self, versions: &Versions) -> (Vec<usize>, Vec<usize>) {
        let longest = LONGEST_MS.max(3 * time_limit_ms(versions));
        let (mut counted, mut surplus, mut total) = (Vec::new(), Vec::new(), 0);
        for &(at, ms) in &self.passing {
            total += ms;
            let fits = counted.len() < versions.settings.most_tests && total <= longest;
            if fits { counted.push(at) } else { surplus.push(at) }
        }
        (counted, surplus)
    }

    fn add(&mut self, start: &Start, files: &[String]) {
        let mut in_tests = 0;
        for report in &start.reading.reports {
            let ms = busy_ms(&start.stopped(&report.test, true).usage);
            let is_new = self.tests.iter().all(|test| test.id != report.test.id);
            in_tests += ms;
            if report.status == Status::Passed && is_new {
                self.passing.push((self.tests.len(), ms));
                self.slowest_ms = self.slowest_ms.max(ms);
            } else {
                self.failing.push(report.test.id.clone());
                let Test { id, .. } = &report.test;
                self.complaints.push(format!("{id}: {} {}", report.kind, report.message));
            }
            self.tests.extend(is_new.then(|| report.test.clone()));
        }
        for Report { test, kind, message, .. } in &start.reading.broken {
            let of_class = ids_in_class(start, test);
            if !of_class.is_empty() {
                self.complaints.push(format!("the set-up of {}: {kind} {message}", test.class));
                self.failing.extend(of_class);
            } else if !has_a_report(start, test) {
                self.note_unloaded(std::slice::from_ref(&test.file), format!("{kind}: {message}"));
            } else if !test.id.is_empty() && !self.failing.contains(&test.id) {
                // It is a method that was to make tests, or their arguments.
                self.failing.push(test.id.clone());
                self.complaints.push(format!("{}: {kind} {message}", test.id));
            }
        }
        if start.reading.is_whole {
            let outside = busy_ms(&start.outcome.usage).saturating_sub(in_tests);
            self.slowest_ms = self.slowest_ms.max(outside / 2);
        } else {
            self.note_unloaded(files, how_it_stopped(start));
        }
    }

    fn note_unloaded(&mut self, paths: &[String], said: String) {
        self.complaints.insert(self.unloaded.len().min(self.complaints.len()), said);
        self.unloaded.extend_from_slice(paths);
    }
}

/// Whether any test of a file or a class has come to its end.
fn has_a_report(start: &Start, whole: &Test) -> bool {
    let mut tests = start.reading.reports.iter().map(|report| &report.test);
    tests.any(|test| test.file == whole.file && test.class.starts_with(&whole.class))
}

/// The tests of a class whose set-up has failed, in a file that runs otherwise.
fn ids_in_class(start: &Start, class: &Test) -> Vec<String> {
    let file = Test { file: class.file.clone(), ..Test::default() };
    if !class.id.is_empty() || has_a_report(start, class) || !has_a_report(start, &file) {
        return Vec::new();
    }
    let ids = start.reading.collected.iter().map(|report| &report.test.id);
    let own =
        Vec::from_iter(ids.filter(|id| id.starts_with(&format!("{}.", class.class))).cloned());
    if own.is_empty() { vec![class.class.clone()] } else { own }
}

pub fn time_limit_ms(versions: &Versions) -> u64 {
    versions.reference().limits(Some(versions.limits)).cpu_ms
}

/// Without the time in which others had the CPU.
fn busy_ms(usage: &Usage) -> u64 {
    usage.cpu_ms.max(usage.wall_ms.saturating_sub(usage.waited_ms))
}

fn how_it_stopped(start: &Start) -> String {
    let how = match start.outcome.ending {
        Ending::Over(Limit::Cpu | Limit::Wall) => "the run takes too long",
        Ending::Over(_) => LACKS_ROOM,
        _ => "the run ends before the tests do",
    };
    format!("{how}\n{}", start.last_words())
}

pub fn discover<'a>(
    versions: &Versions<'_, 'a>,
    program: &Program<'a>,
    tests: &[File],
) -> Result<Discovery, Fault> {
    let mut search =
        Search { versions, program, files: tests.to_vec(), set_aside: Discovery::default() };
    let (mut runs_left, mut time_left) = (MOST_RUNS, MOST_TIME_LIMITS * time_limit_ms(versions));
    loop {
        let built = search.build()?;
        let starts = search.start_all(&built, false)?;
        let took: u64 = starts.iter().map(|start| busy_ms(&start.outcome.usage)).sum();
        (runs_left, time_left) = (runs_left - 1, time_left.saturating_sub(took));
        let stopped = Vec::from_iter(starts.iter().filter(|start| !start.reading.is_whole));
        let is_cut_short = !stopped.is_empty() && (runs_left == 0 || time_left == 0);
        if !is_cut_short && stopped.iter().filter(|it| search.set_aside_stopper(it)).count() > 0 {
            info!(target: "rounds", "a test stops the run, so the others are run without it");
            continue;
        }
        let mut found = search.findings(&built, &starts);
        let is_warm = built.runnables.iter().any(|runnable| runnable.call.warm.is_some());
        if is_warm && stopped.is_empty() && !found.complaints.is_empty() {
            info!(target: "confirm", "the forked start did not pass every test, so a cold one is tried");
            let cold = search.findings(&built, &search.start_all(&built, true)?);
            if cold.passing.len() > found.passing.len() {
                found = Discovery { is_cold: true, ..cold };
            }
        }
        return Ok(Discovery { files: search.files, built, is_cut_short, ..found });
    }
}

struct Search<'s, 'a> {
    versions: &'s Versions<'s, 'a>,
    program: &'s Program<'a>,
    files: Vec<File>,
    /// Has the tests and the files that have stopped a run.
    set_aside: Discovery,
}

impl Search<'_, '_> {
    fn build(&self) -> Result<Built, Fault> {
        let (suite, driver) = (self.versions.suite(&self.files), self.versions.driver());
        if let Some(complaint) = self.program.build_tree()?.complaint() {
            let unbuilt = self.files.iter().map(|it| (it.path.clone(), complaint.to_owned()));
            return Ok(Built { unbuilt: unbuilt.collect(), ..Built::default() });
        }
        let workspace =
            Workspace::new(self.versions.services, self.program, &suite, &self.files, true);
        driver.find(&workspace)?;
        driver.build(&workspace)
    }

    fn start_all(&self, built: &Built, is_cold: bool) -> Result<Vec<Start>, Fault> {
        let (suite, driver) = (self.versions.suite(&self.files), self.versions.driver());
        let workspace =
            &Workspace::new(self.versions.services, self.program, &suite, &self.files, true);
        let mut starts = Vec::new();
        for runnable in &built.runnables {
            let mut call = runnable.call.clone();
            call.outside.push(events::not_to_run(&self.set_aside.failing));
            let warm = if is_cold { None } else { call.warm.take() };
            let rounds = Rounds { workspace, driver, runnable, limits: self.versions.limits };
            starts.push(rounds.start_with(Call { warm, ..call }, &[])?);
        }
        Ok(starts)
    }

    fn findings(&self, built: &Built, starts: &[Start]) -> Discovery {
        let Discovery { failing, unloaded, complaints, .. } = &self.set_aside;
        let mut found = Discovery {
            failing: failing.clone(),
            unloaded: unloaded.clone(),
            complaints: complaints.clone(),
            ..Discovery::default()
        };
        for (file, complaint) in &built.unbuilt {
            found.note_unloaded(std::slice::from_ref(file), complaint.clone());
        }
        for (runnable, start) in built.runnables.iter().zip(starts) {
            found.add(start, &runnable.files);
        }
        // A test whose body was emptied passes.
        found.passing.retain(|(at, _)| !failing.iter().any(|id| is_within(&found.tests[*at], id)));
        found
    }

    /// Returns whether there was anything to set aside.
    fn set_aside_stopper(&mut self, start: &Start) -> bool {
        let timed_out = start.own_time_out().map(|report| report.test.id.clone());
        let mut ids = Vec::from_iter(start.reading.running.clone().or(timed_out));
        ids.extend(start.reading.ids_in_hook());
        let mut has_changed = false;
        for id in ids {
            let is_new = !self.set_aside.failing.contains(&id);
            if self.versions.is_compiled() {
                has_changed |= take_out(&mut self.files, self.versions, &id, is_new);
            } else {
                has_changed |= is_new;
            }
            if is_new {
                self.set_aside.complaints.push(format!("{id}: {}", how_it_stopped(start)));
                self.set_aside.failing.push(id);
            }
        }
        let Some(path) = start.reading.file_in_hook().filter(|_| !has_changed) else {
            return has_changed;
        };
        let Some(at) = self.files.iter().position(|file| file.path == path) else { return false };
        self.files.remove(at);
        self.set_aside.note_unloaded(&[path.to_owned()], how_it_stopped(start));
        true
    }
}

/// Whether a test is the one with this id, or is made by the same function.
fn is_within(test: &Test, id: &str) -> bool {
    test.id == id || id.ends_with('[') && test.id.starts_with(id)
}
