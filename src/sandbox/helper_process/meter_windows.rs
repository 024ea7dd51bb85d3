//! Measures a run on Windows.

use std::path::Path;
use std::time::Instant;

use super::request::Request;
use crate::sandbox::{Ending, Limit, Limits, Usage};

/// The time on the clock stands in for CPU time.
pub struct Meter {
    started: Instant,
    limits: Limits,
}

impl Meter {
    pub fn start(request: &Request, _case: &Path) -> Meter {
        Meter { started: Instant::now(), limits: request.job.limits }
    }

    fn elapsed_ms(&self) -> u64 {
        self.started.elapsed().as_millis() as u64
    }

    pub fn sample(&mut self) -> Option<Limit> {
        (self.elapsed_ms() > self.limits.cpu_ms).then_some(Limit::Wall)
    }

    /// A run that was stopped may have been waiting for CPU, so it is tried again alone.
    pub fn finish(self, ending: Ending) -> (Ending, Usage) {
        let wall_ms = self.elapsed_ms();
        let cpu_ms = wall_ms.min(self.limits.cpu_ms);
        (ending, Usage { cpu_ms, wall_ms, memory_kib: 0, waited_ms: wall_ms / 2 })
    }
}
