//! Measures a run of the portable runner on a Unix system.

use std::path::Path;

#[cfg(target_os = "linux")]
use super::linux::{Watch, tree};
use super::request::Request;
#[cfg(not(target_os = "linux"))]
use super::{clock::Clock, disk::DiskWatch};
use crate::sandbox::system::{Spent, spent_by_children};
use crate::sandbox::{Ending, Limit, Usage};
#[cfg(not(target_os = "linux"))]
use crate::sandbox::{Limits, job::Observed};

/// `wait-timeout` reaps the program and drops its figures,
/// so they come from the helper's totals over all its children, before and after.
pub struct Meter {
    before: Spent,
    watch: Watch,
}

impl Meter {
    pub fn start(request: &Request, case: &Path) -> Meter {
        Meter { before: spent_by_children(), watch: Watch::start(request, Some(case)) }
    }

    pub fn sample(&mut self) -> Option<Limit> {
        self.watch.sample(0)
    }

    pub fn so_far(&self) -> Usage {
        self.watch.so_far()
    }

    pub fn finish(mut self, ending: Ending) -> (Ending, Usage) {
        #[cfg(target_os = "linux")]
        tree::kill_descendants(&mut |_| ());
        let after = spent_by_children();
        // The total keeps the highest peak so far, which is this run's only if it has risen.
        let peak_kib = if after.peak_kib > self.before.peak_kib { after.peak_kib } else { 0 };
        self.watch.finish(ending, after.cpu_micros - self.before.cpu_micros, peak_kib)
    }
}

/// Without `/proc`, only the clock can be watched while a program runs.
#[cfg(not(target_os = "linux"))]
struct Watch {
    clock: Clock,
    disk: Option<DiskWatch>,
    limits: Limits,
}

#[cfg(not(target_os = "linux"))]
impl Watch {
    fn start(request: &Request, case: Option<&Path>) -> Watch {
        let limits = request.job.limits;
        Watch {
            clock: Clock::start(),
            disk: case.map(|case| DiskWatch::start(case, &limits)),
            limits,
        }
    }

    fn sample(&mut self, _reaped_micros: u64) -> Option<Limit> {
        self.clock.tick();
        self.disk.iter_mut().for_each(DiskWatch::sample);
        (self.clock.ms() > self.limits.wall_ms).then_some(Limit::Wall)
    }

    fn so_far(&self) -> Usage {
        Usage { wall_ms: self.clock.ms(), ..Usage::default() }
    }

    fn finish(&mut self, ending: Ending, cpu_micros: u64, memory_kib: u64) -> (Ending, Usage) {
        self.sample(0);
        let (cpu_ms, wall_ms) = (cpu_micros / 1000, self.clock.ms());
        // Waiting for CPU cannot be told from sleeping, so the run gets the benefit of the doubt.
        let waited_ms = if cpu_ms > wall_ms / 20 { wall_ms.saturating_sub(cpu_ms) } else { 0 };
        let observed = Observed {
            was_paused: self.clock.may_have_missed(self.limits.wall_ms),
            handicap: self.disk.as_ref().and_then(|disk| disk.handicap),
            ..Observed::default()
        };
        (ending, Usage { cpu_ms, wall_ms, memory_kib, waited_ms, observed })
    }
}
