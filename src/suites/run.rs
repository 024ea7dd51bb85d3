//! Runs a suite on one submission: its visible tests, then its hidden ones.

use tracing::info;

use super::driver::Built;
use super::frameworks;
use super::hidden::visible_files;
use super::kept_streams;
use super::mending::{is_about_a_new_name, reason_of_stub};
use super::rounds::{Fate, Findings, Rounds, Trial};
use super::unreported::run_command;
use super::verdict::{Describer, in_open_words};
use super::workspace::Workspace;
use crate::basics::{Fault, about};
use crate::cases::CaseJudge;
use crate::model::CaseRun;
use crate::settings::{Case, Group, Suite, Test};
use crate::toolchain::{Program, first_error};

#[derive(Clone, Copy)]
pub struct SuiteRun<'r, 'a> {
    pub judge: CaseJudge<'r, 'a>,
    pub program: &'r Program<'a>,
    pub group: &'r Group,
    pub suite: &'r Suite,
}

#[derive(Default)]
pub struct SuiteResult {
    /// One for each of the group's cases.
    pub runs: Vec<CaseRun>,
    /// No test could be compiled.
    pub is_unbuilt: bool,
    /// What the compiler said that the student may read.
    pub complaint: Option<String>,
    /// For staff: why some of its passes may not be earned.
    pub doubts: Vec<String>,
    /// And why none of them counts.
    pub tampering: Option<String>,
    /// A command ended well without saying how many tests it has.
    pub lacks_a_plan: bool,
    /// The id of a test whose result varies.
    pub varies_on: Option<String>,
    pub has_unlisted_tests: bool,
    /// For staff: a test that may have passed if it had been run, and why it was not.
    pub untried: Option<String>,
}

impl<'r, 'a> SuiteRun<'r, 'a> {
    fn workspace(&self, is_hidden: bool) -> Workspace<'r, 'a> {
        let suite = self.suite;
        let files = if is_hidden {
            suite.files.clone()
        } else {
            let name = ("visible files", self.group.folder.to_string_lossy());
            self.judge.services.memo.once(&name, || visible_files(suite, &self.group.part.name))
        };
        Workspace::new(self.judge.services, self.program, suite, &files, is_hidden)
    }

    pub fn result(&self) -> Result<SuiteResult, Fault> {
        let cases = &self.group.cases;
        let is_unbuilt = cases.iter().any(|case| case.waiver.is_none());
        let runs = cases.iter().map(before_any_run).collect();
        let mut result = SuiteResult { runs, is_unbuilt, ..SuiteResult::default() };
        if self.suite.is_of_notebooks() {
            self.run_together(&mut result)?;
            return Ok(result);
        }
        let stoppers = self.run_half(false, &[], &mut result)?;
        self.run_half(true, &stoppers, &mut result)?;
        Ok(result)
    }

    /// Gives the visible tests their verdicts, or the hidden ones, without running the `stoppers`
    /// again. Returns the ids of the tests that stopped a start.
    fn run_half(
        &self,
        is_hidden: bool,
        stoppers: &[String],
        result: &mut SuiteResult,
    ) -> Result<Vec<String>, Fault> {
        let cases = &self.group.cases;
        let is_due = |case: &Case| case.waiver.is_none() && case.alias.is_some() == is_hidden;
        let due: Vec<&Test> =
            cases.iter().filter(|case| is_due(case)).flat_map(|case| &case.test).collect();
        if due.is_empty() {
            return Ok(Vec::new());
        }
        // A test may need what an earlier one has set up, so those that do not count are run too.
        let mut tests = Vec::from_iter(&self.suite.tests);
        tests.retain(|test| {
            (is_hidden || self.suite.shows(test, &self.group.part.name))
                && !stoppers.contains(&test.id)
        });
        let _about = about(if is_hidden { "hidden tests" } else { "visible tests" });
        let workspace = &self.workspace(is_hidden);
        let mut findings = self.try_tests(workspace, &tests, result)?;
        let describer =
            Describer { workspace, sources: self.judge.sources, limits: self.group.limits };
        for (case, run) in cases.iter().zip(&mut result.runs).filter(|(case, _)| is_due(case)) {
            *run = describer.run_of(case, &findings);
        }
        findings.varies_on.take_if(|id| due.iter().all(|test| test.id != *id));
        if let Some((id, why)) =
            findings.untried.iter().find(|(id, _)| due.iter().any(|it| it.id == *id))
        {
            result.untried.get_or_insert(format!("{id} has no result: {why}"));
        }
        result.doubts.extend(findings.doubts);
        result.tampering = result.tampering.take().or(findings.tampering);
        result.lacks_a_plan |= findings.lacks_a_plan && self.suite.framework.is_none();
        result.varies_on = result.varies_on.take().or(findings.varies_on);
        result.has_unlisted_tests |= findings.has_unlisted_tests;
        findings.trials.retain(|_, trial| matches!(trial.fate, Fate::Stopped { .. }));
        Ok(findings.trials.into_keys().collect())
    }

    /// In a notebook, hidden and visible lines share cells and names. So every score comes from one
    /// run of them all, and all that students read comes from another, without the hidden lines.
    fn run_together(&self, result: &mut SuiteResult) -> Result<(), Fault> {
        let (whole, open) = (&self.workspace(true), &self.workspace(false));
        let (sources, limits) = (self.judge.sources, self.group.limits);
        let scored = self.try_tests(whole, &Vec::from_iter(&self.suite.tests), result)?;
        let mut to_explain = Vec::new();
        for (at, case) in self.group.cases.iter().enumerate().filter(|(_, it)| it.waiver.is_none())
        {
            result.runs[at] = Describer { workspace: whole, sources, limits }.run_of(case, &scored);
            if case.alias.is_none() && result.runs[at].lost_points() && open.files != whole.files {
                to_explain.push((at, case));
            }
        }
        // Waiting for these a second time would tell nothing new.
        let has_hung = |test: &Test| scored.trials[&test.id].fate.is_a_time_out();
        let mut shown = Vec::from_iter(&self.suite.tests);
        shown.retain(|test| self.suite.shows(test, &self.group.part.name) && !has_hung(test));
        let is_retried = |case: &Case| !case.test.as_ref().is_some_and(has_hung);
        let mut explained = Findings::default();
        if to_explain.iter().any(|(_, case)| is_retried(case)) {
            info!(target: "rounds", "a visible test failed, so it is run without the hidden lines, to say how");
            explained = self.try_tests(open, &shown, result)?;
        }
        let describer = Describer { workspace: open, sources, limits };
        for (at, case) in to_explain {
            let retried = is_retried(case).then(|| describer.run_of(case, &explained));
            in_open_words(&mut result.runs[at], case, retried);
        }
        result.doubts.extend(scored.doubts);
        (result.tampering, result.varies_on) = (scored.tampering, scored.varies_on);
        Ok(())
    }

    fn try_tests(
        &self,
        workspace: &Workspace<'_, 'a>,
        tests: &[&Test],
        result: &mut SuiteResult,
    ) -> Result<Findings, Fault> {
        let driver = frameworks::driver(workspace.suite);
        driver.find(workspace)?;
        let built = driver.build(workspace)?;
        let mut findings = Findings::default();
        for test in tests {
            if let Some(complaint) = built.lost.get(&test.id) {
                findings.trials.insert(test.id.clone(), Fate::Lost(complaint.clone()).into());
            }
        }
        let in_runnables = built.runnables.iter().flat_map(|runnable| &runnable.files);
        let known: Vec<&String> =
            in_runnables.chain(built.unbuilt.iter().map(|(file, _)| file)).collect();
        for runnable in &built.runnables {
            // A test that a header defines may be in any of them.
            let may_hold =
                |test: &&Test| runnable.files.contains(&test.file) || !known.contains(&&test.file);
            let is_open = |test: &&Test| {
                let trial = findings.trials.get(&test.id);
                trial.is_none_or(|trial| matches!(trial.fate, Fate::Missing(_)))
            };
            let own: Vec<&Test> = tests.iter().copied().filter(may_hold).filter(is_open).collect();
            let is_all = own.len() == workspace.suite.tests.iter().filter(may_hold).count();
            if !own.is_empty() {
                let rounds = Rounds { workspace, driver, runnable, limits: self.group.limits };
                match workspace.suite.framework {
                    Some(_) => rounds.run(&own, is_all, &mut findings)?,
                    None => run_command(&rounds, &own, &mut findings)?,
                }
                kept_streams::try_alone(&rounds, &own, self.judge.sources, &mut findings)?;
            }
        }
        for test in tests {
            let trial = findings.trials.entry(test.id.clone());
            let trial = trial.or_insert_with(|| fate_without_a_run(test, &built).into());
            if let Some(complaint) = why_lost(trial, &built) {
                *trial = Fate::Lost(complaint.to_owned()).into();
            }
            if complaint_in(&trial.fate).is_some_and(|it| is_about_a_new_name(&first_error(it))) {
                let why =
                    "the work has the name of a helper of the tests, and renaming that broke them";
                findings.untried.push((test.id.clone(), why.to_owned()));
            }
        }
        let complaints = tests.iter().map(|test| complaint_in(&findings.trials[&test.id].fate));
        let of_every_test = complaints.collect::<Option<Vec<_>>>().unwrap_or_default();
        result.is_unbuilt &= !of_every_test.is_empty();
        let of_tests = of_every_test.first().filter(|_| !workspace.is_hidden);
        let own = built.own_complaint.filter(|_| !built.unbuilt.is_empty());
        result.complaint = result.complaint.take().or(own).or(of_tests.map(|it| (*it).to_owned()));
        Ok(findings)
    }
}

fn fate_without_a_run(test: &Test, built: &Built) -> Fate {
    let own = built.unbuilt.iter().find(|(file, _)| *file == test.file);
    match own.or(built.unbuilt.first()).cloned() {
        Some((file, complaint)) => Fate::Unbuilt { file, complaint },
        None => Fate::Missing(String::new()),
    }
}

/// The compiler's complaint, if a test has met a stub, or went with code that was taken out.
fn why_lost<'f>(trial: &'f Trial, built: &'f Built) -> Option<&'f str> {
    match &trial.fate {
        Fate::Stopped { stderr, .. } => reason_of_stub(stderr).or(reason_of_stub(&trial.printed)),
        Fate::Missing(_) => built.why_mended.as_deref(),
        _ => None,
    }
}

fn complaint_in(fate: &Fate) -> Option<&str> {
    match fate {
        Fate::Unbuilt { complaint, .. } | Fate::Lost(complaint) => Some(complaint),
        _ => None,
    }
}

/// A test that is never given a verdict leaves the work ungraded.
fn before_any_run(case: &Case) -> CaseRun {
    match case.waiver {
        Some(_) => CaseRun::waived(&case.name),
        None => CaseRun::not_judged(&case.name, "the test was never started".to_owned()),
    }
}
