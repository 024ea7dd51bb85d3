//! Measures a running job, tick by tick, against its limits.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::namespaces;
use super::tree::{self, Process};
use super::witness::{Event, Witness};
use crate::sandbox::helper_process::case_folder;
use crate::sandbox::helper_process::clock::Clock;
use crate::sandbox::helper_process::disk::DiskWatch;
use crate::sandbox::helper_process::request::Request;
use crate::sandbox::{Ending, Limit, Limits, Usage, system};

/// Shared memory is slow to apportion, so for the report alone it is done this seldom.
const APPORTION_EVERY: Duration = Duration::from_millis(200);

const LONGEST_UNMEASURED: Duration = Duration::from_millis(100);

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
    clock: Clock,
    host_disk: Option<DiskWatch>,
    is_witnessed: bool,
    /// The capped case folder was full, though the program may have emptied it since.
    filled_its_folder: bool,
    pub(super) witness: Witness,
    apportioned: Instant,
    /// The case folder is not measured again before this, so that a large one costs little.
    next_walk: Instant,
    /// For how long any process was ready to run, and the same summed over the processes.
    runnable: Duration,
    busy: Duration,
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
            clock: Clock::start(),
            host_disk: case.map(|case| DiskWatch::start(case, &request.job.limits)),
            is_witnessed: false,
            filled_its_folder: false,
            witness: Witness::default(),
            busy: Duration::ZERO,
            apportioned: now - APPORTION_EVERY,
            next_walk: now,
            runnable: Duration::ZERO,
            usage: Usage::default(),
        }
    }

    /// Says that the filter will report this run's waits, exits and signals.
    pub(super) fn witnessed(self, is_witnessed: bool) -> Watch {
        Watch { is_witnessed, ..self }
    }

    pub(super) fn note(&mut self, event: Event) {
        if let Event::Exiting { thread } = event {
            self.usage.memory_kib = self.usage.memory_kib.max(tree::peak_kib(thread).unwrap_or(0));
            if !self.is_witnessed {
                return;
            }
        }
        // Go interrupts its own threads with SIGURG, and 0 is no signal. Neither ends a process.
        if matches!(event, Event::Sent { signal: 0 | libc::SIGURG }) {
            return;
        }
        if self.is_witnessed && matches!(event, Event::Waiting | Event::Sent { .. }) {
            // Whoever dies of a signal reports no exit, so this may be the last sight of it.
            for process in tree::descendants(self.limits.processes as usize + 2) {
                self.witness.measure(process.pid);
            }
        }
        if self.case.is_none() && matches!(event, Event::Closing | Event::Exiting { .. }) {
            self.filled_its_folder |= namespaces::case_is_full();
        }
        self.witness.note(event);
    }

    /// Call it before the helper kills what the program has left behind.
    pub(super) fn before_the_cleanup(&mut self) {
        if self.is_witnessed {
            self.witness.count_the_dead();
        }
    }

    /// The limit that the run is over, given the CPU time of those that the helper has reaped.
    pub fn sample(&mut self, reaped_micros: u64) -> Option<Limit> {
        let mut processes = tree::descendants(self.limits.processes as usize + 2);
        processes.retain(|process| Some(process.pid) != self.server);
        self.pass_on_a_close(&processes);
        let ticks: u64 = processes.iter().map(|process| process.cpu_ticks).sum();
        let cpu_ms = reaped_micros / 1000 + ticks * 1000 / rustix::param::clock_ticks_per_second();
        processes.iter().for_each(|process| self.witness.measure(process.pid));
        self.usage.cpu_ms = self.usage.cpu_ms.max(cpu_ms).max(self.witness.cpu_micros / 1000);
        self.usage.memory_kib = self.usage.memory_kib.max(self.memory_kib(&processes));
        self.note_states(&processes);
        self.host_disk.iter_mut().for_each(DiskWatch::sample);
        let threads: u64 = processes.iter().map(|process| process.threads).sum();
        let late = self.clock.ms() > self.limits.wall_ms;
        (self.limits.passed_by(&self.usage))
            .or((threads > self.limits.processes).then_some(Limit::Processes))
            .or_else(|| self.sample_disk(&processes).then_some(Limit::Disk))
            .or(late.then_some(Limit::Wall))
    }

    /// As of the last sample.
    pub fn so_far(&self) -> Usage {
        let waited_ms = (self.runnable.as_millis() as u64).saturating_sub(self.usage.cpu_ms);
        Usage { wall_ms: self.clock.ms(), waited_ms, ..self.usage }
    }

    fn note_states(&mut self, processes: &[Process]) {
        let passed = self.clock.tick();
        let runnable = processes.iter().filter(|process| process.any_thread_runnable()).count();
        if runnable > 0 {
            self.runnable += passed;
        }
        self.busy += passed * runnable as u32;
        self.usage.observed.was_stopped |= processes.iter().any(|process| process.stopped);
        self.usage.observed.had_children |= processes.len() > 1;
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

    fn sample_disk(&mut self, processes: &[Process]) -> bool {
        let started = Instant::now();
        if started < self.next_walk {
            return false;
        }
        let is_over = self.disk_is_over(processes);
        self.next_walk = Instant::now() + (4 * started.elapsed()).min(LONGEST_UNMEASURED);
        is_over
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
                || files > self.limits.files() + self.given_files;
            !over
        });
        over
    }

    /// Completes the samples with the kernel's own totals for the processes that have ended.
    pub fn finish(&mut self, ending: Ending, cpu_micros: u64, peak_kib: u64) -> (Ending, Usage) {
        self.clock.tick();
        self.host_disk.iter_mut().for_each(DiskWatch::sample);
        let cpu_ms = self.usage.cpu_ms.max(cpu_micros.max(self.witness.cpu_micros) / 1000);
        let mut observed = self.usage.observed;
        observed.was_paused = self.clock.may_have_missed(self.limits.wall_ms);
        // Samples are rough, so half of the limit is reason enough for a closer look.
        let unexplained_ms = (self.busy.as_millis() as u64).saturating_sub(cpu_micros / 1000);
        observed.may_hide_cpu = observed.had_children
            && unexplained_ms > self.limits.cpu_ms.saturating_sub(cpu_micros / 1000) / 2;
        let of_disk = self.host_disk.as_ref().and_then(|disk| disk.handicap);
        observed.handicap = of_disk.or(self.witness.handicap);
        if self.is_witnessed {
            self.witness.testify(ending, &mut observed);
        }
        let usage = Usage {
            cpu_ms,
            wall_ms: self.clock.ms(),
            memory_kib: self.usage.memory_kib.max(peak_kib),
            waited_ms: (self.runnable.as_millis() as u64).saturating_sub(cpu_ms),
            observed,
        };
        let failed_for_room = self.filled_its_folder && matches!(ending, Ending::Exit(1..));
        (
            if failed_for_room || self.disk_is_over(&[]) {
                Ending::Over(Limit::Disk)
            } else {
                ending
            },
            usage,
        )
    }
}
