//! Sees one run to its end. It sleeps on descriptors, so a short run is never polled.

use std::io::{self, PipeReader, Read};
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::Watch;
use super::broker::Broker;
use super::spawn::Started;
use super::tree::{self, Reaped};
use crate::sandbox::helper::{Control, Relay, TICK};
use crate::sandbox::{Ending, Limit, Usage, system};

/// What the processes that have ended add up to.
#[derive(Default)]
struct Ended {
    program: i32,
    ending: Option<Ending>,
    cpu_micros: u64,
    peak_kib: u64,
}

impl Ended {
    fn add(&mut self, reaped: Reaped) {
        let (cpu, peak) = system::spent(&reaped.usage);
        self.cpu_micros += cpu;
        self.peak_kib = self.peak_kib.max(peak);
        if reaped.pid == self.program {
            self.ending = Some(system::ending(ExitStatus::from_raw(reaped.status)));
        }
    }
}

/// The run's standard output and error, until each closes.
struct Pipes([Option<PipeReader>; 2]);

impl Pipes {
    fn read(&mut self, which: usize, relay: &mut Relay) -> io::Result<()> {
        let mut chunk = [0; 16 * 1024];
        match self.0[which].as_mut().map_or(Ok(0), |pipe| pipe.read(&mut chunk))? {
            0 => self.0[which] = None,
            length if which == 0 => relay.stdout(&chunk[..length])?,
            length => relay.stderr(&chunk[..length]),
        }
        Ok(())
    }
}

pub fn supervise(
    started: Started,
    pipes: [PipeReader; 2],
    case: &Path,
    control: &Control,
    mut watch: Watch,
    relay: &mut Relay,
) -> io::Result<(Ending, Usage)> {
    let Started { pid, pidfd, listener } = started;
    let broker = listener.map(|listener| Broker { listener, case });
    let mut ended = Ended { program: pid, ..Ended::default() };
    let mut pipes = Pipes(pipes.map(Some));
    let mut next_tick = Instant::now() + TICK;
    let mut step = || -> io::Result<Option<Option<Limit>>> {
        let [stdout, stderr] = pipes.0.each_ref().map(|pipe| pipe.as_ref().map(AsFd::as_fd));
        let asked = broker.as_ref().map(|broker| broker.listener.as_fd());
        // What is closed or absent is stood in for by the program's end, which stops the loop.
        let sources = [stdout, stderr, asked, None, Some(control.get_ref().as_fd())];
        let sources = sources.map(|fd| fd.unwrap_or(pidfd.as_fd()));
        let mut sources = sources.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        let patience = Timespec::try_from(next_tick.saturating_duration_since(Instant::now()));
        rustix::io::retry_on_intr(|| poll(&mut sources, patience.as_ref().ok()))?;
        let [stdout, stderr, asked, exited, abandoned] = sources.map(|source| source.revents());
        if !abandoned.is_empty() {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        if !exited.is_empty() {
            return Ok(Some(None));
        }
        for (which, _) in [stdout, stderr].iter().enumerate().filter(|(_, ready)| !ready.is_empty())
        {
            pipes.read(which, relay)?;
        }
        if let Some(broker) = broker.as_ref().filter(|_| asked.contains(PollFlags::IN)) {
            broker.answer();
        }
        if Instant::now() < next_tick {
            return Ok(relay.flooded().map(Some));
        }
        tree::reap(libc::WNOHANG, &mut |reaped| ended.add(reaped));
        let over = watch.sample(ended.cpu_micros);
        next_tick = Instant::now() + TICK;
        Ok(over.map(Some))
    };
    let over =
        std::iter::repeat_with(&mut step).find_map(Result::transpose).expect("it is endless");
    kill_all(&mut ended);
    let ending = over?.map(Ending::Over).or(ended.ending).ok_or(io::ErrorKind::NotFound)?;
    let result = watch.finish(ending, ended.cpu_micros, ended.peak_kib);
    // Every writer is dead, so these reads end.
    while let Some(which) = pipes.0.iter().position(Option::is_some) {
        pipes.read(which, relay)?;
    }
    Ok(result)
}

fn kill_all(ended: &mut Ended) {
    let add = &mut |reaped| ended.add(reaped);
    if std::process::id() != 1 {
        return tree::kill_descendants(add);
    }
    if tree::reap(libc::WNOHANG, add) {
        // SAFETY: takes no pointers. As process 1 of the run's namespace, this reaches exactly
        // the run's processes, all at once.
        unsafe { libc::kill(-1, libc::SIGKILL) };
        tree::reap(0, add);
    }
}
