//! Tests that give a program its input by replacing the standard streams, and work that takes hold
//! of those once. It is right as a program, but all tests after the first would find it deaf.

use regex::regex;
use tracing::info;

use super::reading::{Report, Status};
use super::rounds::{Fate, Findings, Rounds};
use super::workspace::Workspace;
use crate::basics::Fault;
use crate::files::base_name;
use crate::model::Source;
use crate::settings::{Framework, Test};
use crate::syntax::{self, Stream};

/// Runs each such test that has failed in a process of its own, which counts if it had failed for
/// want of input. Where it stays unclear whether the stream is to blame, the test counts as untried.
pub fn try_alone(
    rounds: &Rounds,
    tests: &[&Test],
    sources: &[Source],
    findings: &mut Findings,
) -> Result<(), Fault> {
    let mut failed = tests.to_vec();
    failed.retain(|test| failure_of(test, findings).is_some());
    if failed.is_empty() {
        return Ok(());
    }
    let Some(why) = clash(rounds.workspace, sources) else { return Ok(()) };
    // Only Java loads the work as late as its first use.
    if rounds.workspace.suite.framework != Some(Framework::Junit) {
        findings.untried.extend(failed.iter().map(|test| (test.id.clone(), why.clone())));
        return Ok(());
    }
    for test in failed {
        info!(target: "rounds", "the work keeps a standard stream, so a failed test is run alone");
        let mut alone = Findings::default();
        let start = rounds.start(&[test], 0)?;
        if !start.reading.is_whole || start.reading.tampering.is_some() {
            continue;
        }
        rounds.record(&[test], &start, &mut alone);
        let lacked_input = failure_of(test, findings).is_some_and(finds_no_input);
        let is_unclear = match failure_of(test, &alone) {
            Some(failure) => finds_no_input(failure),
            None => !lacked_input,
        };
        if is_unclear {
            findings.untried.push((test.id.clone(), why.clone()));
        } else if lacked_input {
            findings.trials.extend(alone.trials);
        }
    }
    Ok(())
}

/// Says which stream the tests replace and the work keeps, if any.
fn clash(workspace: &Workspace, sources: &[Source]) -> Option<String> {
    let streams = [
        (Stream::Input, "input", regex!(r#"\bsetIn\(|sys\.stdin\b|["']stdin["']|os\.Stdin *="#)),
        (Stream::Output, "output", regex!(r#"\bsetOut\(|["'._]stdout\b["'( ]|os\.Stdout *="#)),
    ];
    streams.into_iter().find_map(|(stream, name, replaces)| {
        workspace.files.iter().find(|file| replaces.is_match(&file.text()))?;
        sources.iter().find_map(|Source { path, text }| {
            let line = syntax::line_that_keeps(stream, workspace.program.language(), text)?;
            let file = base_name(path);
            Some(format!(
                "the tests replace standard {name}, and line {line} of {file} keeps the old one"
            ))
        })
    })
}

fn failure_of<'f>(test: &Test, findings: &'f Findings) -> Option<&'f Report> {
    match &findings.trials.get(&test.id)?.fate {
        Fate::Reported(report) if matches!(report.status, Status::Failed | Status::Error) => {
            Some(report)
        }
        _ => None,
    }
}

fn finds_no_input(report: &Report) -> bool {
    report.kind == "NoSuchElementException"
        || report.message.contains("readLine")
        || report.kind == "NumberFormatException" && report.message.contains("null")
}
