//! Runs a suite's `command`, and finds what became of the tests that it does not report.

use regex::regex;
use tracing::info;

use super::reading::{Extent, Report, Status, unnumbered};
use super::rounds::{Fate, Findings, Rounds, Trial};
use super::start::Start;
use crate::basics::{Dialogue, Fault, Turn, text};
use crate::sandbox::Ending;
use crate::settings::{Suite, Test};
use crate::toolchain::Call;

const NOT_REACHED: &str = "The tests ended before they came to this one.";

pub fn run_command(rounds: &Rounds, tests: &[&Test], findings: &mut Findings) -> Result<(), Fault> {
    let suite = rounds.workspace.suite;
    let mut start = rounds.start(&[], 0)?;
    rounds.look_for_variation(tests, &[], &start, findings)?;
    if suite.report.is_none() && cfg!(unix) && !unreported(tests, &start).is_empty() {
        info!(target: "rounds", "results may be lost in a buffer, so it is run again on a terminal");
        let dialogue = Some(Dialogue(vec![Turn::default()]));
        let call = Call { dialogue, spill: false, ..rounds.runnable.call.clone() };
        let again = rounds.start_with(call, &[])?;
        if unreported(tests, &again).len() < unreported(tests, &start).len() {
            start.reading = again.reading;
        } else {
            start.reading.planned = start.reading.planned.or(again.reading.planned);
        }
    }
    rounds.record(tests, &start, findings);

    let (mut left, mut has_failed_whole) = (Vec::new(), false);
    for test in unreported(tests, &start) {
        match failure_around(test, &start) {
            Some(whole) => {
                has_failed_whole = true;
                findings.trials.insert(test.id.clone(), Fate::Reported(whole.clone()).into());
            }
            None => left.push(test),
        }
    }
    if !suite.run_one.is_empty() {
        for test in left {
            let (trial, doubt) = run_alone(rounds, test)?;
            findings.trials.insert(test.id.clone(), trial);
            findings.doubts.extend(doubt);
        }
    } else if has_failed_whole || may_have_begun(suite, tests, &start) {
        blame_the_first(&left, &start, findings);
    }
    Ok(())
}

fn unreported<'t>(tests: &[&'t Test], start: &Start) -> Vec<&'t Test> {
    let is_reported = |test: &Test| start.reading.reports.iter().any(|it| it.test.id == test.id);
    tests.iter().copied().filter(|test| !is_reported(test)).collect()
}

/// A failure that a closed report gives in this test's stead: of its file, which could not be loaded,
/// or of an earlier check under the same name.
fn failure_around<'s>(test: &Test, start: &'s Start) -> Option<&'s Report> {
    let mut reports = start.reading.reports.iter();
    reports.find(|one| {
        let rest = test.id.strip_prefix(&one.test.id);
        start.reading.extent == Extent::Closed
            && matches!(one.status, Status::Failed | Status::Error)
            && (unnumbered(&one.test.id) == unnumbered(&test.id)
                || rest.is_some_and(|rest| rest.starts_with('.')))
    })
}

/// Otherwise the work could not be built or loaded, and no test could have passed.
fn may_have_begun(suite: &Suite, tests: &[&Test], start: &Start) -> bool {
    let Start { reading, outcome, .. } = start;
    // A shell gives a signal as a code above 128, and make only names it.
    let of_a_signal = regex!(
        r"Segmentation fault|Aborted|Floating point exception|Bus error|Illegal instruction|Killed"
    );
    let said = text::read(&outcome.stdout) + &outcome.stderr;
    unreported(tests, start).len() < tests.len()
        || reading.extent == Extent::Unreadable
        || reading.planned.is_some_and(|planned| planned >= tests.len())
        || !matches!(outcome.ending, Ending::Exit(0..=128))
        || of_a_signal.is_match(&outcome.stderr)
        // A framework that writes XML outlives an exception, which a script that prints TAP may not.
        || suite.report.is_none() && !tells_of_no_program(&said)
}

/// Whether a compiler or a linker has refused the work.
pub fn tells_of_a_failed_build(said: &str) -> bool {
    let of_a_build = regex!(
        r"(?m)(^|: |\) ?)(fatal )?error(\[E\d+\]| [A-Z]+\d+)?:|undefined reference|No rule to make|\[build failed\]"
    );
    of_a_build.is_match(said)
}

/// Whether they have, or an interpreter's loader.
fn tells_of_no_program(said: &str) -> bool {
    let of_loading = regex!(
        r"(?mi)(Syntax|Indentation|Tab|Import|ModuleNotFound|Load)Error|syntax error|Cannot find (module|package)|Compilation failed|^\s+(from \S+ )?import \w|in .(Kernel#)?require|at require \("
    );
    tells_of_a_failed_build(said) || of_loading.is_match(said)
}

/// The test that was under way has failed. Nothing is known of those after it.
fn blame_the_first(left: &[&Test], start: &Start, findings: &mut Findings) {
    let mut left = left.iter();
    if start.reading.extent == Extent::Open
        && let Some(test) = left.next()
        && !start.outcome.succeeded()
    {
        findings.trials.insert(test.id.clone(), start.stopped(test, true));
    }
    let why = match start.reading.extent {
        Extent::Unreadable => "the command's report cannot be read",
        _ => "the command ended without reporting it; with `run_one`, it would be run alone",
    };
    for test in left {
        findings.trials.insert(test.id.clone(), Fate::Missing(NOT_REACHED.to_owned()).into());
        findings.untried.push((test.id.clone(), why.to_owned()));
    }
}

/// Runs one test by the suite's `run_one`. Gives any doubt about it too.
pub fn run_alone(rounds: &Rounds, test: &Test) -> Result<(Trial, Option<String>), Fault> {
    info!(target: "rounds", "one test is run alone, by `run_one`");
    let command = Some(rounds.workspace.suite.command_for_one(test));
    let start = rounds.start_with(Call { command, ..rounds.runnable.call.clone() }, &[])?;
    let mut ran = Vec::from_iter(&start.reading.reports);
    ran.retain(|one| one.status != Status::Skipped);
    // Alone, it may have another number.
    let is_alike = |one: &Report| {
        let (own, listed) = (&one.test.id, unnumbered(&test.id));
        own == listed || own.parse::<u32>().is_ok() && listed.parse::<u32>().is_ok()
    };
    let own = match ran[..] {
        [only] if is_alike(only) => Some(only),
        _ => start.reading.reports.iter().find(|one| one.test.id == test.id),
    };
    let trial = match own {
        Some(report) => Fate::Reported(report.clone()).into(),
        None if matches!(start.outcome.ending, Ending::Exit(_)) => {
            Fate::Missing(start.last_words()).into()
        }
        None => start.stopped(test, true),
    };
    Ok((trial, start.reading.doubt))
}

#[test]
fn an_exception_in_a_test_is_no_failure_to_build_or_load() {
    for said in [
        "calc.c:1:19: error: expected declaration",
        "error[E0425]: cannot find function",
        "Calc.cs(3,1): error CS1002: ; expected",
        "  File \"t.py\", line 1, in <module>\n    import calc\nEOFError: EOF when reading a line",
        "\tfrom t.rb:1:in 'Kernel#require'",
    ] {
        assert!(tells_of_no_program(said), "{said}");
    }
    for said in ["", "ZeroDivisionError: division by zero", "calc.rb:1:in 'f': x (RuntimeError)"] {
        assert!(!tells_of_no_program(said), "{said}");
    }
}
