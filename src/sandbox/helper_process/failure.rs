//! Why the helper gives up: the step that failed, and the cause where `judge` acts on it.

use std::io;

use crate::sandbox::system;
use crate::sandbox::wire::Kind;

/// Names the step that an error came from.
pub trait During<T> {
    fn during(self, step: impl std::fmt::Display) -> io::Result<T>;
}

impl<T, E: Into<io::Error>> During<T> for Result<T, E> {
    fn during(self, step: impl std::fmt::Display) -> io::Result<T> {
        self.map_err(Into::into)
            .map_err(|e| io::Error::new(e.kind(), format!("cannot {step}: {e}")))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("cannot start {program}: {error}")]
struct CannotStart {
    program: String,
    error: io::Error,
}

/// The error for a job's program that could not be started.
pub fn cannot_start(program: &str, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), CannotStart { program: program.to_owned(), error })
}

/// The kind of frame that reports `error` to `judge`.
pub fn frame_for(error: &io::Error) -> Kind {
    match error.get_ref().and_then(|inner| inner.downcast_ref::<CannotStart>()) {
        Some(start) if system::is_access_denied(&start.error) => Kind::StartDenied,
        _ => Kind::Failed,
    }
}
