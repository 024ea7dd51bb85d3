//! Starts a suite once, for a caller who is after something other than its verdicts.

use super::frameworks;
use super::rounds::Rounds;
use super::run::SuiteRun;
use super::workspace::Workspace;
use crate::basics::Fault;
use crate::sandbox::Outcome;
use crate::settings::Test;
use crate::toolchain::Call;

/// One of the programs that a suite's tests are in, and how its run ended.
pub struct WholeRun {
    pub call: Call,
    pub outcome: Outcome,
    /// It came to the end of its tests.
    pub is_whole: bool,
}

/// Runs every test that is not waived, with each call changed by `adjust`. None if any test does not
/// build. What comes of it may draw on hidden tests.
pub fn run_whole(
    run: SuiteRun,
    adjust: impl Fn(Call) -> Call,
) -> Result<Option<Vec<WholeRun>>, Fault> {
    let SuiteRun { judge, program, group, suite } = run;
    if program.build_tree()?.failed() {
        return Ok(None);
    }
    let workspace = &Workspace::new(judge.services, program, suite, &suite.files, true);
    let driver = frameworks::driver(suite);
    driver.find(workspace)?;
    let built = driver.build(workspace)?;
    let due = group.cases.iter().filter(|case| case.waiver.is_none());
    let mut named: Vec<&Test> = due.flat_map(|case| &case.test).collect();
    if !built.unbuilt.is_empty() || named.iter().any(|test| built.lost.contains_key(&test.id)) {
        return Ok(None);
    }
    if named.len() == group.cases.len() {
        if built.why_mended.is_some() {
            return Ok(None);
        }
        named.clear();
    }
    let mut runs = Vec::new();
    for runnable in &built.runnables {
        let rounds = Rounds { workspace, driver, runnable, limits: group.limits };
        let call = adjust(rounds.call_for(Call { warm: None, ..runnable.call.clone() }, &named));
        let outcome = program.run(&call)?;
        let stdout = String::from_utf8_lossy(&outcome.stdout);
        let is_whole = driver.read(workspace, runnable, &stdout, &outcome).is_whole;
        runs.push(WholeRun { call, outcome, is_whole });
    }
    Ok(Some(runs))
}
