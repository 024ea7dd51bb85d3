//! Sees one run to its end. It sleeps on descriptors, so a short run is never polled.

use std::io::{self, PipeReader, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::Watch;
use super::broker::Broker;
use super::server::Server;
use super::spawn::Started;
use super::tree::{self, Reaped};
use crate::sandbox::helper::{Control, Relay, TICK};
use crate::sandbox::{Ending, Limit, Usage, system};

/// What the processes that have ended add up to.
#[derive(Default)]
struct Ended {
    program: Option<i32>,
    /// Its totals cover earlier jobs, so they are not counted.
    server: Option<i32>,
    ending: Option<Ending>,
    cpu_micros: u64,
    peak_kib: u64,
}

impl Ended {
    fn add(&mut self, reaped: Reaped) {
        if Some(reaped.pid) == self.server {
            return;
        }
        let (cpu, peak) = system::spent(&reaped.usage);
        self.cpu_micros += cpu;
        self.peak_kib = self.peak_kib.max(peak);
        if Some(reaped.pid) == self.program {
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

pub enum Launched {
    Own(Started),
    Forked(Server),
}

/// Returns the server too, if it can serve again.
pub fn supervise(
    launched: Launched,
    pipes: [PipeReader; 2],
    case: &Path,
    control: &Control,
    mut watch: Watch,
    relay: &mut Relay,
) -> io::Result<(Ending, Usage, Option<Server>)> {
    let (mut ended, mut pipes) = (Ended::default(), Pipes(pipes.map(Some)));
    let mut follow =
        |exit: BorrowedFd, broker: Option<&Broker>, ended: &mut Ended, watch: &mut Watch| {
            until_over(exit, broker, control, &mut pipes, relay, &mut || {
                tree::reap(libc::WNOHANG, &mut |reaped| ended.add(reaped));
                watch.sample(ended.cpu_micros)
            })
        };
    let (over, server) = match launched {
        Launched::Own(Started { pid, pidfd, listener }) => {
            ended.program = Some(pid);
            let broker = listener.map(|listener| Broker { listener, case });
            (follow(pidfd.as_fd(), broker.as_ref(), &mut ended, &mut watch), None)
        }
        Launched::Forked(server) => {
            (ended.server, watch.server, ended.cpu_micros) =
                (Some(server.pid), Some(server.pid), server.start_micros);
            let over = follow(server.socket.as_fd(), None, &mut ended, &mut watch)?;
            if over.is_none() {
                let [status, cpu_micros, peak_kib] = server.reply()?;
                ended.ending = Some(system::ending(ExitStatus::from_raw(status as i32)));
                (ended.cpu_micros, ended.peak_kib) =
                    (ended.cpu_micros + cpu_micros, ended.peak_kib.max(peak_kib));
            } else if tree::Process::read(server.pid).is_none_or(|process| process.stopped) {
                return Err(io::Error::other("the fork server was stopped"));
            }
            // Whatever the run left behind is killed, and the server with it.
            (Ok(over), Some(server).filter(|server| over.is_none() && tree::is_alone(server.pid)))
        }
    };
    if server.is_none() {
        kill_all(&mut |reaped| ended.add(reaped));
    }
    let ending = over?.map(Ending::Over).or(ended.ending).ok_or(io::ErrorKind::NotFound)?;
    let (ending, usage) = watch.finish(ending, ended.cpu_micros, ended.peak_kib);
    // Every writer is dead, so these reads end.
    while let Some(which) = pipes.0.iter().position(Option::is_some) {
        pipes.read(which, relay)?;
    }
    Ok((ending, usage, server))
}

/// Serves the run until `exit` is readable, or it is over a limit.
fn until_over(
    exit: BorrowedFd,
    broker: Option<&Broker>,
    control: &Control,
    pipes: &mut Pipes,
    relay: &mut Relay,
    sample: &mut dyn FnMut() -> Option<Limit>,
) -> io::Result<Option<Limit>> {
    let mut next_tick = Instant::now() + TICK;
    loop {
        let [stdout, stderr] = pipes.0.each_ref().map(|pipe| pipe.as_ref().map(AsFd::as_fd));
        let asked = broker.map(|broker| broker.listener.as_fd());
        // What is closed or absent is stood in for by the program's end, which stops the loop.
        let sources = [stdout, stderr, asked, None, Some(control.get_ref().as_fd())];
        let mut sources =
            sources.map(|fd| PollFd::from_borrowed_fd(fd.unwrap_or(exit), PollFlags::IN));
        let patience = Timespec::try_from(next_tick.saturating_duration_since(Instant::now()));
        rustix::io::retry_on_intr(|| poll(&mut sources, patience.as_ref().ok()))?;
        let [stdout, stderr, asked, exited, abandoned] = sources.map(|source| source.revents());
        if !abandoned.is_empty() {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        if !exited.is_empty() {
            return Ok(None);
        }
        for (which, _) in [stdout, stderr].iter().enumerate().filter(|(_, ready)| !ready.is_empty())
        {
            pipes.read(which, relay)?;
        }
        if let Some(broker) = broker.filter(|_| asked.contains(PollFlags::IN)) {
            broker.answer();
        }
        let mut over = relay.flooded();
        if over.is_none() && Instant::now() >= next_tick {
            over = sample();
            next_tick = Instant::now() + TICK;
        }
        if over.is_some() {
            return Ok(over);
        }
    }
}

pub fn kill_all(add: &mut impl FnMut(Reaped)) {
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
