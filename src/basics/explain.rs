//! What `--verbose` says. A step tells what it chose with `tracing::info!(target: "STEP", …)`, under
//! its name in `docs/architecture.md`. A line must hold nothing of a hidden case but its name.

use tracing::span::EnteredSpan;

pub const UNEXPLAINED: &str = "unexplained";

/// Until the result is dropped, each line says that it is about this student, problem or case.
pub fn about(name: &str) -> EnteredSpan {
    tracing::info_span!("about", %name).entered()
}

/// Until the result is dropped, nothing is said. This is for a look ahead that decides no grade.
pub fn unexplained() -> EnteredSpan {
    tracing::info_span!(UNEXPLAINED).entered()
}
