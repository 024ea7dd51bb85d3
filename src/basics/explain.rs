//! What `--verbose` says. A step tells what it chose with `tracing::info!(target: "STEP", …)`, under
//! its name in `docs/architecture.md`. A line must hold nothing of a hidden case but its name.

use tracing::span::EnteredSpan;

pub const UNEXPLAINED: &str = "unexplained";
/// Events that are only counted, and the one that is given the counts.
pub const A_BUILD: &str = "a build";
pub const A_RUN: &str = "a run";
pub const COST: &str = "cost";

/// Towards the `cost` of the student that this is about.
pub fn count_a_job(is_a_build: bool) {
    if is_a_build { tracing::info!(target: A_BUILD, "") } else { tracing::info!(target: A_RUN, "") }
}

/// Until the result is dropped, each line says that it is about this student, problem or case.
pub fn about(name: &str) -> EnteredSpan {
    tracing::info_span!("about", %name).entered()
}

/// Until the result is dropped, nothing is said. This is for a look ahead that decides no grade.
pub fn unexplained() -> EnteredSpan {
    tracing::info_span!(UNEXPLAINED).entered()
}
