//! Measures a running job, tick by tick, against its limits.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::tree::{self, Process};
use crate::sandbox::helper_process::case_folder;
use crate::sandbox::helper_process::request::Request;
use crate::sandbox::{Ending, Limit, Limits, Usage, system};

/// Shared memory is slow to apportion, so for the report alone it is done this seldom.
const APPORTION_EVERY: Duration = Duration::from_millis(200);

/// A program that ends this soon after closing its output was only on its way out.
const RUNS_ON: Duration = Duration::from_millis(200);

pub struct Watch {
    limits: Limits,
    /// The case folder, where its size is not capped by the kernel.
    case: Option<PathBuf>,
    /// The bytes and the number of the job's own files.
    given_bytes: u64,
    given_files: u64,
    /// A fork server, which is not part of the run.
    pub(super) server: Option<i32>,
    /// The pipe to another program, while the helper still holds it open.
    held_output: Option<PathBuf>,
    /// When the program was first seen without that pipe.
    closed: Option<Instant>,
    started: Instant,
    sampled: Instant,
    apportioned: Instant,
    runnable: Duration,
    usage: Usage,
}

impl Watch {
    pub fn start(request: &Request, case: Option<&Path>) -> Watch {
        let now = Instant::now();
        Watch {
            limits: request.job.limits,
            case: case.map(Path::to_owned),
            given_bytes: request.bytes(),
            given_files: request.files.len() as u64,
            server: None,
            held_output: request.job.may_close_output.then(system::passed_output).flatten(),
            closed: None,
            started: now,
            sampled: now,
            apportioned: now - APPORTION_EVERY,
            runnable: Duration::ZERO,
            usage: Usage::default(),
        }
    }

    /// The limit that the run is over, given the CPU time of those that the helper has reaped.
    pub fn sample(&mut self, reaped_micros: u64) -> Option<Limit> {
        let mut processes = tree::descendants(self.limits.processes as usize + 2);
        processes.retain(|process| Some(process.pid) != self.server);
        self.pass_on_a_close(&processes);
        let ticks: u64 = processes.iter().map(|process| process.cpu_ticks).sum();
        let cpu_ms = reaped_micros / 1000 + ticks * 1000 / rustix::param::clock_ticks_per_second();
        self.usage.cpu_ms = self.usage.cpu_ms.max(cpu_ms);
        self.usage.memory_kib = self.usage.memory_kib.max(self.memory_kib(&processes));
        if processes.iter().any(Process::any_thread_runnable) {
            self.runnable += self.sampled.elapsed();
        }
        self.sampled = Instant::now();
        let threads: u64 = processes.iter().map(|process| process.threads).sum();
        let late = self.started.elapsed() > Duration::from_millis(self.limits.wall_ms);
        (self.limits.passed_by(&self.usage))
            .or((threads > self.limits.processes).then_some(Limit::Processes))
            .or_else(|| self.disk_is_over(&processes).then_some(Limit::Disk))
            .or(late.then_some(Limit::Wall))
    }

    /// A program that closes its output and runs on means the other side to see the end of it.
    fn pass_on_a_close(&mut self, processes: &[Process]) {
        let Some(output) = &self.held_output else { return };
        let open: Vec<PathBuf> =
            processes.iter().filter_map(Process::open_files).flatten().collect();
        if open.is_empty() || open.contains(output) {
            return;
        }
        if self.closed.get_or_insert_with(Instant::now).elapsed() > RUNS_ON {
            self.held_output = None;
            system::release_passed_output();
        }
    }

    fn memory_kib(&mut self, processes: &[Process]) -> u64 {
        let resident = |p: &Process| p.resident_pages * rustix::param::page_size() as u64 / 1024;
        let upper_bound: u64 = processes.iter().map(resident).sum();
        let largest = processes.iter().map(resident).max().unwrap_or(0);
        let may_be_over = upper_bound * 1024 > self.limits.memory;
        if processes.len() < 2 || !may_be_over && self.apportioned.elapsed() < APPORTION_EVERY {
            return largest;
        }
        self.apportioned = Instant::now();
        // A process that has just ended holds nothing. One that hides its maps is counted whole.
        let whole = |process: &Process| Process::read(process.pid).map_or(0, |now| resident(&now));
        let share =
            |process: &Process| process.proportional_kib().unwrap_or_else(|| whole(process));
        let measure = || processes.iter().map(share).sum::<u64>();
        // Shares grow as sharers exit, so one pass can count a page twice. Confirm an overrun.
        let first = measure();
        largest.max(if first * 1024 > self.limits.memory { first.min(measure()) } else { first })
    }

    fn disk_is_over(&self, processes: &[Process]) -> bool {
        let Some(case) = &self.case else { return false };
        let unlinked: BTreeMap<u64, u64> =
            processes.iter().flat_map(Process::unlinked_files).collect();
        let (mut bytes, mut files) = (unlinked.values().sum::<u64>(), 0);
        let mut over = false;
        case_folder::walk(case, |path, metadata| {
            bytes += if metadata.is_file() { metadata.blocks() * 512 } else { 0 };
            files += 1;
            // What lies deeper than a path can name could not be counted.
            over = path.as_os_str().len() > 3000
                || bytes > self.limits.disk + self.given_bytes
                || files > Limits::FILES + self.given_files;
            !over
        });
        over
    }

    /// Completes the samples with the kernel's own totals for the processes that have ended.
    pub fn finish(&self, ending: Ending, cpu_micros: u64, peak_kib: u64) -> (Ending, Usage) {
        let cpu_ms = self.usage.cpu_ms.max(cpu_micros / 1000);
        let usage = Usage {
            cpu_ms,
            wall_ms: self.started.elapsed().as_millis() as u64,
            memory_kib: self.usage.memory_kib.max(peak_kib),
            waited_ms: (self.runnable.as_millis() as u64).saturating_sub(cpu_ms),
        };
        (if self.disk_is_over(&[]) { Ending::Over(Limit::Disk) } else { ending }, usage)
    }
}
