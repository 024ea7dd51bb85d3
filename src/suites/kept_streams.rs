//! Tests that give a program its input by replacing the standard streams, and work that takes hold
//! of those once. It is right as a program, but all tests after the first would find it deaf.

use regex::regex;
use tracing::info;

use super::reading::{Report, Status};
use super::rounds::{Fate, Findings, Rounds};
use crate::basics::Fault;
use crate::files::base_name;
use crate::model::Source;
use crate::settings::{Framework, Test};
use crate::syntax;

/// Runs each such test that has failed in a process of its own. Where that cannot help, the test
/// counts as untried.
pub fn try_alone(
    rounds: &Rounds,
    tests: &[&Test],
    sources: &[Source],
    findings: &mut Findings,
) -> Result<(), Fault> {
    let workspace = rounds.workspace;
    let mut failed = tests.to_vec();
    failed.retain(|test| failure_of(test, findings).is_some());
    let replaces =
        regex!(r#"\bset(In|Out)\(|sys\.std(in|out)\b|["']std(in|out)["']|os\.Std(in|out) *="#);
    if failed.is_empty() || !workspace.files.iter().any(|file| replaces.is_match(&file.text())) {
        return Ok(());
    }
    let place = sources.iter().find_map(|Source { path, text }| {
        let line = syntax::line_that_keeps_a_stream(workspace.program.language(), text)?;
        Some(format!("line {line} of {}", base_name(path)))
    });
    let Some(place) = place else { return Ok(()) };
    // Only Java loads the work as late as its first use.
    let loads_late = workspace.suite.framework == Some(Framework::Junit);
    for test in failed {
        if loads_late {
            info!(target: "rounds", "the work keeps a standard stream, so a failed test is run alone");
            let mut alone = Findings::default();
            let start = rounds.start(&[test], 0)?;
            if start.reading.is_whole && start.reading.tampering.is_none() {
                rounds.record(&[test], &start, &mut alone);
            }
            alone.trials.retain(|_, trial| matches!(trial.fate, Fate::Reported(_)));
            findings.trials.extend(alone.trials);
        }
        if failure_of(test, findings).is_some_and(|it| !loads_late || finds_no_input(it)) {
            let why = format!(
                "the tests replace standard input or output, and {place} keeps the old one"
            );
            findings.untried.push((test.id.clone(), why));
        }
    }
    Ok(())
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
