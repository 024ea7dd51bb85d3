//! Measures a run on Windows.

use std::path::Path;

use super::clock::Clock;
use super::request::Request;
use crate::sandbox::job::Observed;
use crate::sandbox::{Ending, Limit, Limits, Usage};

/// The time on the clock stands in for CPU time.
pub struct Meter {
    clock: Clock,
    limits: Limits,
}

impl Meter {
    pub fn start(request: &Request, _case: &Path) -> Meter {
        Meter { clock: Clock::start(), limits: request.job.limits }
    }

    fn elapsed_ms(&mut self) -> u64 {
        self.clock.tick();
        self.clock.ms()
    }

    pub fn sample(&mut self) -> Option<Limit> {
        (self.elapsed_ms() > self.limits.cpu_ms).then_some(Limit::Wall)
    }

    pub fn so_far(&self) -> Usage {
        Usage { wall_ms: self.clock.ms(), ..Usage::default() }
    }

    /// A run that was stopped may have been waiting for CPU, so it is tried again alone.
    pub fn finish(mut self, ending: Ending) -> (Ending, Usage) {
        let wall_ms = self.elapsed_ms();
        let cpu_ms = wall_ms.min(self.limits.cpu_ms);
        let was_paused = self.clock.may_have_missed(self.limits.cpu_ms);
        let observed = Observed { was_paused, ..Observed::default() };
        (ending, Usage { cpu_ms, wall_ms, memory_kib: 0, waited_ms: wall_ms / 2, observed })
    }
}
