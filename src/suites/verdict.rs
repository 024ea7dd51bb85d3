//! Turns what became of a test into its verdict and its feedback.

use super::frameworks;
use super::reading::{Report, Status};
use super::rounds::{Fate, Findings, Trial};
use super::unreported::tells_of_a_failed_build;
use super::workspace::Workspace;
use crate::basics::{Points, StaffOnly, text};
use crate::cases::{case_run, over_limit};
use crate::model::{CaseRun, Cause, Excerpt, Failure, Source, Verdict};
use crate::sandbox::{self, Ending, Limit};
use crate::settings::{Case, Limits, Test};
use crate::toolchain::first_error;
use crate::{compare, syntax};

const LONGEST_MESSAGE: usize = 200;
const LONGEST_EXCERPT: usize = 2000;

/// The exceptions by which runtimes say that memory has run out.
const OUT_OF_MEMORY: [&str; 2] = ["MemoryError", "OutOfMemoryError"];

pub const READS_WHEN_IMPORTED: &str = "the program reads input as soon as the tests import it; \
    put that code under `if __name__ == \"__main__\":`";

pub struct Describer<'d, 'a> {
    pub workspace: &'d Workspace<'d, 'a>,
    /// The student's own, to find the line of a crash in.
    pub sources: &'d [Source],
    pub limits: Limits,
}

/// The share of its points that a test has earned. Only its own report is evidence of any.
fn earned(fate: &Fate) -> Points {
    let Fate::Reported(report) = fate else { return Points::default() };
    let given = report.credit.and_then(|credit| Points::decimal((credit * 1e6).round() / 1e6));
    given.unwrap_or_else(|| Points::whole(report.passes_in_full().into()))
}

fn add_context(failure: &mut Failure, workspace: &Workspace, test: &Test, trial: &Trial) {
    if !test.description.is_empty() {
        failure.explanation = format!("the test: {}", test.description);
    }
    let command = frameworks::driver(workspace.suite).command_for(workspace, test);

    let is_quiet = matches!(&trial.fate, Fate::Reported(report) if report.is_quiet);
    failure.excerpts.extend(excerpt("It printed", &trial.printed).filter(|_| !is_quiet));
    failure.excerpts.extend(excerpt("The framework's command", &text::command(&command)));
}

fn excerpt(heading: &str, body: &str) -> Option<Excerpt> {
    let text = text::excerpt(body.trim_matches('\n').as_bytes(), LONGEST_EXCERPT);
    (!body.trim().is_empty()).then(|| Excerpt { heading: heading.to_owned(), text })
}

/// A message up to where Python's frameworks go into detail.
fn gist(message: &str) -> &str {
    let is_of_python = message.starts_with("assert ")
        || message.lines().next().is_some_and(|line| line.contains(" != "));
    let ends = ["\n\n", "\n- ", "\n+ ", "\n  "].iter().filter_map(|mark| message.find(mark));
    &message[..ends.filter(|_| is_of_python).min().unwrap_or(message.len())]
}

/// Go's trace without the frames of its own runtime, which alone lie outside the root.
fn without_foreign_frames(stderr: &str) -> String {
    let mut kept: Vec<&str> = Vec::new();
    for line in stderr.split_inclusive('\n') {
        if line.starts_with("\t/") && line.contains(".go:") {
            kept.pop();
        } else {
            kept.push(line);
        }
    }
    kept.concat()
}

/// Replaces the failure of a run that had hidden lines by that of the same test without them, and
/// keeps the first for staff. A test that ran out of time is not `retried`.
pub fn in_open_words(run: &mut CaseRun, case: &Case, retried: Option<CaseRun>) {
    let Some(whole) = run.failure_for_staff() else { return };
    let id = case.test.as_ref().map_or("", |test| &test.id);
    let mut open = match retried {
        None => Failure::new(Cause::TooSlow, "the test ran out of time"),
        Some(retried) => retried.failure_for_staff().cloned().unwrap_or_else(|| {
            let message =
                "the visible part of the test passes, but it loses points with the hidden tests";
            Failure::new(Cause::FailsTest(id.to_owned()), message)
        }),
    };
    if open.message != whole.message {
        open.staff_note = format!("With the hidden tests: {}", whole.message);
    }
    run.failure = Some(StaffOnly::new(Box::new(open)));
}

impl Describer<'_, '_> {
    pub fn run_of(&self, case: &Case, findings: &Findings) -> CaseRun {
        let test = case.test.as_ref().expect("a suite's cases are tests");
        let trial = &findings.trials[&test.id];
        let earned =
            if findings.tampering.is_some() { Points::default() } else { earned(&trial.fate) };
        let accepted = case_run(&case.name, Verdict::Accepted, trial.usage);
        if earned >= Points::whole(1) {
            return accepted;
        }
        let (verdict, mut failure) = match &trial.fate {
            Fate::Reported(report) if report.passes_in_full() => {
                let message =
                    "the submission changes how the tests check their results, so none counts";
                (Verdict::WrongAnswer, Failure::new(Cause::ChangesAssertions, message))
            }
            fate => self.failure(fate),
        };
        add_context(&mut failure, self.workspace, test, trial);
        let failure = Some(StaffOnly::new(Box::new(failure)));
        if earned > Points::default() {
            CaseRun { credit: Some(earned), failure, ..accepted }
        } else {
            CaseRun { verdict, failure, ..accepted }
        }
    }

    /// Why a trial of the reference failed, for staff.
    pub fn in_words(&self, trial: &Trial) -> String {
        let (_, failure) = self.failure(&trial.fate);
        let more = failure.excerpts.iter().map(|excerpt| &excerpt.text).chain([&failure.stderr]);
        more.fold(failure.message.clone(), |said, more| {
            format!("{said}\n{more}").trim_end().to_owned()
        })
    }

    fn failure(&self, fate: &Fate) -> (Verdict, Failure) {
        let (cause, message, said) = match fate {
            Fate::Reported(report) => return self.of_report(report, "the test crashed with "),
            Fate::Broken(report) => return self.of_broken(report),
            Fate::Stopped { ending, stderr, is_in_the_test } => {
                return self.of_stop(*ending, stderr, *is_in_the_test);
            }
            Fate::Unbuilt { file, complaint } => {
                let first = first_error(complaint);
                let message = format!("{file} does not compile against this code: {first}");
                let is_own = compare::own_line(self.sources, &first, false).is_some();
                let cause =
                    if is_own { Cause::DoesNotBuild } else { Cause::TestsDoNotBuild(file.clone()) };
                (cause, message, excerpt("The compiler said", complaint))
            }
            Fate::Missing(said)
                if self.workspace.suite.framework.is_none() && tells_of_a_failed_build(said) =>
            {
                return self.failure(&Fate::Lost(said.clone()));
            }
            Fate::Lost(complaint) => {
                let first = first_error(complaint);
                let message = format!("the test does not compile against this code: {first}");
                let cause = Cause::TestsDoNotBuild("a test".to_owned());
                (cause, message, excerpt("The compiler said", complaint))
            }
            Fate::Twice => {
                (Cause::TestIsReportedTwice, Cause::TestIsReportedTwice.to_string(), None)
            }
            Fate::Missing(said) => (
                Cause::TestDoesNotRun,
                "the test was not run".to_owned(),
                excerpt("The run said", said),
            ),
        };
        let excerpts = Vec::from_iter(said);
        (Verdict::RuntimeError, Failure { excerpts, ..Failure::new(cause, message) })
    }

    /// `lead` comes before the name of an exception.
    fn of_report(&self, report: &Report, lead: &str) -> (Verdict, Failure) {
        let said = text::shorten(&text::single_spaced(gist(&report.message)), LONGEST_MESSAGE);
        let with_said = |start: &str| {
            if said.is_empty() { start.to_owned() } else { format!("{start}: {said}") }
        };
        let fails_it = Cause::FailsTest(report.test.without_parameters().to_owned());
        let wrong = |cause, message: &str| (Verdict::WrongAnswer, Failure::new(cause, message));
        let (verdict, mut failure) = match report.status {
            Status::Passed => wrong(fails_it, "the test does not give all of its points"),
            Status::Failed => wrong(fails_it, &with_said("the test fails")),
            Status::Skipped => wrong(Cause::TestIsSkipped, &with_said("the test was skipped")),
            Status::TimedOut => (
                Verdict::TimeLimit,
                Failure::new(Cause::TooSlow, with_said("the test ran out of its own time")),
            ),
            Status::Error if OUT_OF_MEMORY.contains(&&*report.kind) => {
                self.of_stop(Ending::Over(Limit::Memory), "", true)
            }
            Status::Error => (Verdict::RuntimeError, self.of_exception(report, lead, &said)),
        };
        let more = if report.message.trim() == said { "" } else { report.message.trim_end() };
        let trace = syntax::notebook::with_cells(&report.trace, self.sources);
        failure.excerpts.extend(excerpt("The test said", &format!("{more}\n{trace}")));
        (verdict, failure)
    }

    fn of_exception(&self, report: &Report, lead: &str, said: &str) -> Failure {
        let innermost_last = syntax::traces_end_innermost(self.workspace.program.language());
        let place =
            compare::own_line(self.sources, &report.trace, innermost_last).unwrap_or_default();
        let kind = text::shorten(&report.kind, 60);
        let what = if said.is_empty() { kind.clone() } else { format!("{kind} ({said})") };
        let (cause, message) = if report.reads_input {
            let at = if place.is_empty() { String::new() } else { format!(",{place}") };
            (Cause::ReadsPastInput, format!("the program reads input, and the test gives none{at}"))
        } else {
            (Cause::Exception(kind), format!("{lead}{what}{place}"))
        };
        Failure { place, ..Failure::new(cause, message) }
    }

    fn of_broken(&self, report: &Report) -> (Verdict, Failure) {
        let (verdict, mut failure) = self.of_report(report, "");
        let Test { file, class, .. } = &report.test;
        if report.reads_input && class.is_empty() {
            failure.cause = Cause::ReadsWhenImported;
            failure.message = READS_WHEN_IMPORTED.to_owned();
            if !failure.place.is_empty() {
                failure.message += &format!(" (it reads{})", failure.place);
            }
        } else {
            let what = if class.is_empty() {
                format!("{file} could not be loaded")
            } else {
                format!("{class} could not be set up")
            };
            failure.message = format!("{what}: {}", failure.message);
        }
        if let Cause::FailsTest(name) = &mut failure.cause {
            *name = if class.is_empty() { file.clone() } else { class.clone() };
        }
        (verdict, failure)
    }

    fn of_stop(&self, ending: Ending, stderr: &str, is_in_the_test: bool) -> (Verdict, Failure) {
        let (program, sources) = (self.workspace.program, self.sources);
        let crash = |how: String| {
            (
                Verdict::RuntimeError,
                compare::describe_crash(program.language(), sources, stderr, &how),
            )
        };
        let (verdict, mut failure) = match ending {
            Ending::Exit(code) => crash(format!("exit code {code}, before the tests were over")),
            Ending::Signal(signal) => crash(sandbox::signal_name(signal)),
            Ending::Over(limit) => over_limit(limit, &program.limits(Some(self.limits))),
        };
        if !is_in_the_test && self.workspace.suite.framework.is_some() {
            failure.message = format!("while the tests were loaded or set up, {}", failure.message);
        }
        failure.stderr = text::excerpt(without_foreign_frames(stderr).as_bytes(), LONGEST_EXCERPT);
        (verdict, failure)
    }
}

#[test]
fn only_a_report_of_the_test_itself_earns_points() {
    let report = |status, credit| Report { credit, ..Report::new("t".to_owned(), status) };
    assert_eq!(earned(&Fate::Reported(report(Status::Passed, None))), Points::whole(1));
    assert_eq!(earned(&Fate::Reported(report(Status::Failed, Some(0.25)))), Points::ratio(1, 4));
    let exits = Fate::Stopped { ending: Ending::Exit(0), stderr: "".into(), is_in_the_test: true };
    let (skipped, of_its_file) = (report(Status::Skipped, None), report(Status::Passed, None));
    for fate in [exits, Fate::Reported(skipped), Fate::Broken(of_its_file), Fate::Twice] {
        assert!(earned(&fate).is_zero());
    }
}
