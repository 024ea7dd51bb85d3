//! Sends a run's output, files and result back to `judge`.

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Instant;

use super::case_folder;
use super::clock::LONGEST_GAP;
use super::laps::LapWatch;
use crate::basics::Progress;
use crate::sandbox::wire::{self, Done, Kind};
use crate::sandbox::{Ending, Job, LAPS_FILE, Limit, Messages, PROGRESS_FILE, Usage};

/// The pipe to `judge`.
pub type Replies = BufWriter<std::fs::File>;

/// Passes on a program's output as it comes, within the limit.
pub struct Relay<'a> {
    replies: &'a mut Replies,
    job: &'a Job,
    room: u64,
    spilled: bool,
    /// `judge` was slow to take output, which blocks a program that prints.
    was_held_up: bool,
    messages: Messages,
    /// How far the run got through its dialogue, once it is over.
    pub progress: Option<Progress>,
    pub laps: LapWatch,
}

impl<'a> Relay<'a> {
    pub fn new(replies: &'a mut Replies, job: &'a Job) -> Relay<'a> {
        Relay {
            replies,
            job,
            room: job.limits.output,
            spilled: false,
            was_held_up: false,
            messages: Messages::default(),
            progress: None,
            laps: LapWatch::of(job),
        }
    }

    pub fn stdout(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.laps.see(bytes) { self.pass_on(Kind::Stdout, bytes) } else { Ok(()) }
    }

    fn pass_on(&mut self, kind: Kind, bytes: &[u8]) -> io::Result<()> {
        let kept = &bytes[..bytes.len().min(self.room as usize)];
        self.room -= kept.len() as u64;
        self.spilled |= kept.len() < bytes.len();
        if kept.is_empty() {
            return Ok(());
        }
        let started = Instant::now();
        let sent = wire::send(self.replies, kind, kept);
        self.was_held_up |= started.elapsed() > LONGEST_GAP;
        sent
    }

    pub fn stderr(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.messages.add(bytes);
        if self.job.collects_stderr { self.pass_on(Kind::Stderr, bytes) } else { Ok(()) }
    }

    pub fn flooded(&self) -> Option<Limit> {
        (self.spilled && !self.job.spill).then_some(Limit::Output)
    }

    /// Sends the collected files and the result, once all the run's processes are gone.
    pub fn finish(self, case: &Path, mut ending: Ending, mut usage: Usage) -> io::Result<()> {
        if let Some(progress) = &self.progress {
            wire::send(self.replies, Kind::File, PROGRESS_FILE.as_bytes())?;
            wire::send_json(self.replies, Kind::Data, progress)?;
            if progress.is_left_waiting {
                ending = Ending::Exit(0);
            }
        }
        if let Some((of_tests, over)) = self.laps.finish(&mut usage) {
            wire::send(self.replies, Kind::File, LAPS_FILE.as_bytes())?;
            wire::send_json(self.replies, Kind::Data, &of_tests)?;
            ending = over.map_or(ending, Ending::Over);
        }
        let fits = case_folder::collect(case, self.job, self.replies)?;
        let over = self.flooded().or((!fits).then_some(Limit::Output));
        let ending = over.or(self.job.limits.passed_by(&usage)).map_or(ending, Ending::Over);
        usage.observed.was_paused |= self.was_held_up && ending == Ending::Over(Limit::Wall);
        let stderr = self.messages.into_text(case, &self.job.cwd);
        let done = Done { ending, usage, spilled: self.spilled, stderr };
        wire::send_json(self.replies, Kind::Done, &done)?;
        self.replies.flush()
    }
}
