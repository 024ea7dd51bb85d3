//! A run's time on the clock, without the time for which the helper itself stood still.

use std::time::{Duration, Instant};

/// The helper looks at a run many times a second. A longer gap than this means that it was stopped,
/// that `judge` was and took no output, or that the machine slept.
pub const LONGEST_GAP: Duration = Duration::from_millis(250);

pub struct Clock {
    read_at: Instant,
    counted: Duration,
    skipped: Duration,
}

impl Clock {
    pub fn start() -> Clock {
        Clock { read_at: Instant::now(), counted: Duration::ZERO, skipped: Duration::ZERO }
    }

    /// Returns the time that counts since the last tick.
    pub fn tick(&mut self) -> Duration {
        let now = Instant::now();
        let gap = now - std::mem::replace(&mut self.read_at, now);
        let counted = gap.min(LONGEST_GAP);
        self.counted += counted;
        self.skipped += gap - counted;
        counted
    }

    pub fn ms(&self) -> u64 {
        self.counted.as_millis() as u64
    }

    /// Whether a run that was not ended might have been, had the helper been there to end it.
    pub fn may_have_missed(&self, limit_ms: u64) -> bool {
        self.ms() <= limit_ms
            && !self.skipped.is_zero()
            && self.ms() + self.skipped.as_millis() as u64 > limit_ms
    }
}
