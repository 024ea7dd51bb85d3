//! Runs a whole suite without a list, to see which tests it has.

use std::collections::HashSet;
use std::sync::Arc;

use super::frameworks;
use super::hidden::visible_files;
use super::reading::Status;
use super::rounds::{Fate, Rounds, Trial};
use super::run::SuiteRun;
use super::start::Start;
use super::unreported::run_alone;
use super::verdict::Describer;
use super::workspace::{Workspace, without_a_student};
use crate::basics::{Fault, text};
use crate::cases::Services;
use crate::files::{File, stem_and_extension};
use crate::sandbox::Ending;
use crate::settings::{Framework, Languages, Project, Suite, Test};
use crate::toolchain::Build;

#[derive(Clone, Default)]
pub struct Listing {
    /// All that ran, in order.
    pub tests: Vec<Test>,
    /// Those among them that did not pass, each with why.
    pub failed: Vec<(Test, String)>,
    /// What the framework skipped, or has and did not run.
    pub left_out: Vec<LeftOut>,
    /// A command said how many tests it has.
    pub has_a_plan: bool,
    /// What went wrong outside any test.
    pub trouble: Vec<String>,
    /// The id of a test that a second start did not have.
    pub unsteady: Option<String>,
}

/// A test that is no case, or a file or a class of them.
#[derive(Clone)]
pub struct LeftOut {
    pub name: String,
    /// As the framework gives it, which may be not at all.
    pub why: String,
}

/// The same as [`list`], but run only once for the whole class, and without a second start.
pub fn list_once(run: SuiteRun) -> Result<Arc<Listing>, Fault> {
    let name = ("listing", run.group.folder.to_string_lossy());
    run.judge.services.memo.once(&name, || list_in(run, 1).map(Arc::new))
}

/// Starts the framework twice, to see whether its tests keep their names.
pub fn list(run: SuiteRun) -> Result<Listing, Fault> {
    list_in(run, 2)
}

fn list_in(run: SuiteRun, starts: u8) -> Result<Listing, Fault> {
    if let Build::Failed(complaint) = run.program.build_tree()? {
        return Ok(Listing { trouble: vec![complaint.to_owned()], ..Listing::default() });
    }
    let mut listing = list_of(run, &run.suite.files, starts)?;
    // A notebook's score never comes from a run without its hidden tests.
    if listing.trouble.is_empty() && !run.suite.is_of_notebooks() {
        try_without_hidden_tests(run, &mut listing)?;
    }
    Ok(listing)
}

pub fn list_of(run: SuiteRun, files: &[File], starts: u8) -> Result<Listing, Fault> {
    let mut listing = Listing::default();
    let unlisted = Suite { tests: Vec::new(), ..run.suite.clone() };
    let workspace = Workspace::new(run.judge.services, run.program, &unlisted, files, true);
    let driver = frameworks::driver(&unlisted);
    driver.find(&workspace)?;
    let built = driver.build(&workspace)?;
    let describer = Describer { workspace: &workspace, sources: &[], limits: run.group.limits };
    for (file, said) in built.unbuilt {
        listing.trouble.push(format!("{file} does not compile:\n{said}"));
    }
    for runnable in &built.runnables {
        let rounds = Rounds { workspace: &workspace, driver, runnable, limits: run.group.limits };
        let start = rounds.start(&[], 0)?;
        listing.add(&start, |trial| describer.in_words(trial));
        for repeat in (1..starts).filter(|_| listing.trouble.is_empty()) {
            let again = rounds.start(&[], repeat)?;
            listing.unsteady = listing.unsteady.take().or(first_gone(&start, &again));
        }
        if !unlisted.run_one.is_empty() {
            listing.try_each_alone(&rounds, |trial| describer.in_words(trial))?;
        }
    }
    let test_files = built.runnables.iter().flat_map(|runnable| &runnable.files);
    for file in test_files.filter(|file| is_idle(file, files, &listing)).collect::<Vec<_>>() {
        listing
            .left_out
            .push(LeftOut { name: file.clone(), why: "no test in it is run".to_owned() });
    }
    let mut ids = HashSet::new();
    if let Some(test) = listing.tests.iter().find(|test| !ids.insert(&test.id)) {
        listing.trouble.push(format!("two tests are named {}", test.id));
    }
    Ok(listing)
}

/// The id of a test that ran in the `first` start, if `again` came to its end without it.
fn first_gone(first: &Start, again: &Start) -> Option<String> {
    let ids: HashSet<&str> = again.reading.reports.iter().map(|one| &*one.test.id).collect();
    let mut ran = first.reading.reports.iter().filter(|one| one.status != Status::Skipped);
    let gone = ran.find(|one| again.reading.is_whole && !ids.contains(&*one.test.id));
    gone.map(|one| one.test.id.clone())
}

/// Whether nothing was heard of a file of tests, and no other uses it.
fn is_idle(path: &str, files: &[File], listing: &Listing) -> bool {
    let stem = stem_and_extension(path).0;
    let is_used = files.iter().any(|it| it.path != path && text::mentions(&it.text(), stem));
    let has_run = listing.tests.iter().any(|test| test.file == path);
    !has_run && !is_used && listing.left_out.iter().all(|one| !one.name.contains(stem))
}

impl Listing {
    pub fn why_not_passed(&self, test: &Test) -> Option<&str> {
        if let Some((_, why)) = self.failed.iter().find(|(own, _)| own.id == test.id) {
            return Some(why);
        }
        let is_gone = self.tests.iter().all(|own| own.id != test.id);
        let gone = "there is no such test now; run `judge reference`";
        is_gone.then(|| self.trouble.first().map_or(gone, String::as_str))
    }

    /// A test that fails so on the reference would cost a student points for `run_one`'s fault.
    fn try_each_alone(
        &mut self,
        rounds: &Rounds,
        why: impl Fn(&Trial) -> String,
    ) -> Result<(), Fault> {
        for test in &self.tests {
            if self.failed.iter().all(|(other, _)| other.id != test.id) {
                let (trial, _) = run_alone(rounds, test)?;
                if !matches!(&trial.fate, Fate::Reported(report) if report.passes_in_full()) {
                    self.failed.push((test.clone(), format!("by `run_one`, {}", why(&trial))));
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, start: &Start, why: impl Fn(&Trial) -> String) {
        let reading = &start.reading;
        self.has_a_plan |= reading.planned.is_some();
        if let Some(planned) = reading.planned.filter(|planned| *planned > reading.reports.len()) {
            let reported = reading.reports.len();
            self.trouble
                .push(format!("the command counts {planned} tests, but reports {reported}"));
        }
        for report in reading.reports.iter().chain(&reading.left_out) {
            if report.status == Status::Skipped {
                self.left_out
                    .push(LeftOut { name: report.test.id.clone(), why: report.message.clone() });
                continue;
            }
            self.tests.push(report.test.clone());
            if !report.passes_in_full() {
                self.failed
                    .push((report.test.clone(), why(&Fate::Reported(report.clone()).into())));
            }
        }
        let broken = reading.broken.iter().map(|report| why(&Fate::Broken(report.clone()).into()));
        self.trouble.extend(broken.chain(reading.tampering.clone()));
        let was_stopped = matches!(start.outcome.ending, Ending::Over(_));
        if !reading.is_whole
            || was_stopped
            || reading.reports.is_empty() && !start.outcome.succeeded() && reading.laps.is_empty()
        {
            let test = Test { id: reading.running.clone().unwrap_or_default(), ..Test::default() };
            let place = reading.running.as_ref().map_or(String::new(), |id| format!("{id}: "));
            self.trouble.push(place + &why(&start.stopped(&test, reading.running.is_some())));
        }
    }
}

/// Where decorators hide some tests, the visible files have to hold and pass just the others.
fn try_without_hidden_tests(run: SuiteRun, listing: &mut Listing) -> Result<(), Fault> {
    let (suite, name) =
        (Suite { tests: listing.tests.clone(), ..run.suite.clone() }, &run.group.part.name);
    let (shown, hidden): (Vec<&Test>, Vec<&Test>) =
        suite.tests.iter().partition(|test| suite.shows(test, name));
    if shown.is_empty() || hidden.is_empty() {
        return Ok(());
    }
    let visible = list_of(run, &visible_files(&suite, name), 1)?;
    let is_there = |test: &Test| visible.tests.iter().any(|other| other.id == test.id);
    let lost = shown.into_iter().filter(|test| !is_there(test)).map(|it| (it, "it is not run"));
    for (test, why) in visible.failed.iter().map(|(test, why)| (test, &**why)).chain(lost) {
        listing.failed.push((test.clone(), format!("without the hidden tests, {why}")));
    }
    if let Some(Test { id, .. }) = hidden.into_iter().find(|test| is_there(test)) {
        let why = "has no function of its own to take out; move it to a hidden group";
        listing.trouble.push(format!("{id} is hidden, but {why}"));
    }
    Ok(())
}

/// Looks for a framework as a suite that provides nothing would. Returns what was found.
pub fn examine(
    services: &Services,
    languages: &Languages,
    framework: Framework,
) -> Result<String, Fault> {
    let name = framework.needs().name.clone();
    let mut project = Project { name, frameworks: vec![framework], ..Project::default() };
    project.find_tools(languages);
    let program =
        services.toolchains.program(&without_a_student(&project, &project.languages[0]))?;
    let suite = Suite { framework: Some(framework), ..Suite::default() };
    frameworks::driver(&suite).find(&Workspace::new(services, &program, &suite, &[], false))
}
