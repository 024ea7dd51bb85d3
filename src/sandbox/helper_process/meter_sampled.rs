//! Measures a run on macOS and Windows, tick by tick, against its limits.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Child;

use super::case_folder;
use super::clock::Clock;
use super::disk::DiskWatch;
use super::processes::Processes;
use super::reading::Reading;
use super::request::Request;
use crate::sandbox::{Ending, Limit, Limits, Usage};

/// Neither system says how long a run waited for CPU. One that got any in such a span is taken to
/// have wanted it throughout, which gives it the benefit of the doubt.
const SPAN_MS: u64 = 200;

pub struct Meter {
    processes: Processes,
    limits: Limits,
    case: PathBuf,
    /// The bytes and the number of the job's own files.
    given_bytes: u64,
    given_files: u64,
    clock: Clock,
    host_disk: DiskWatch,
    usage: Usage,
    /// The usage when the current span began.
    span_start: Usage,
}

impl Meter {
    pub fn start(
        request: &Request,
        case: &Path,
        start: impl FnOnce() -> io::Result<Child>,
    ) -> io::Result<(Meter, Child)> {
        let limits = request.job.limits;
        let host_disk = DiskWatch::start(case, &limits);
        let (processes, child) = Processes::start(&limits, start)?;
        let meter = Meter {
            processes,
            limits,
            case: case.to_owned(),
            given_bytes: request.bytes(),
            given_files: request.files.len() as u64,
            clock: Clock::start(),
            host_disk,
            usage: Usage::default(),
            span_start: Usage::default(),
        };
        Ok((meter, child))
    }

    pub fn sample(&mut self) -> Option<Limit> {
        let reading = self.processes.read();
        self.note(reading);
        let is_disk_over = self.end_span() && self.disk_is_over();
        (self.limits.passed_by(&self.usage))
            .or((reading.threads > self.limits.processes).then_some(Limit::Processes))
            .or(is_disk_over.then_some(Limit::Disk))
            .or((self.usage.wall_ms > self.limits.wall_ms).then_some(Limit::Wall))
    }

    fn note(&mut self, reading: Reading) {
        self.clock.tick();
        self.host_disk.sample();
        self.usage.wall_ms = self.clock.ms();
        self.usage.cpu_ms = self.usage.cpu_ms.max(reading.cpu_ms);
        self.usage.memory_kib = self.usage.memory_kib.max(reading.memory_kib);
    }

    /// Returns whether the span was over.
    fn end_span(&mut self) -> bool {
        let length = self.usage.wall_ms - self.span_start.wall_ms;
        if length < SPAN_MS {
            return false;
        }
        let computed = self.usage.cpu_ms - self.span_start.cpu_ms;
        if computed > 0 {
            self.usage.waited_ms += length.saturating_sub(computed);
        }
        self.span_start = self.usage;
        true
    }

    fn disk_is_over(&self) -> bool {
        let (mut bytes, mut files, mut is_over) = (0, 0, false);
        case_folder::walk(&self.case, |_, metadata| {
            bytes += if metadata.is_file() { metadata.len() } else { 0 };
            files += 1;
            is_over = bytes > self.limits.disk + self.given_bytes
                || files > self.limits.files() + self.given_files;
            !is_over
        });
        is_over
    }

    pub fn so_far(&self) -> Usage {
        self.usage
    }

    pub fn kill_all(&mut self, child: &mut Child) {
        self.processes.kill_all(child);
    }

    pub fn finish(mut self, ending: Ending) -> (Ending, Usage) {
        self.note(self.processes.totals());
        self.usage.observed.was_paused = self.clock.may_have_missed(self.limits.wall_ms);
        self.usage.observed.handicap = self.host_disk.handicap;
        (if self.disk_is_over() { Ending::Over(Limit::Disk) } else { ending }, self.usage)
    }
}
