//! Sees one run to its end. It sleeps on descriptors, so a short run is never polled.

use std::io::{self, PipeReader, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::broker::Broker;
use super::server::Server;
use super::spawn::Started;
use super::tree::{self, Reaped};
use super::watch::Watch;
use crate::sandbox::helper_process::relay::Relay;
use crate::sandbox::helper_process::request::{Control, TICK};
use crate::sandbox::helper_process::terminal::Terminal;
use crate::sandbox::system::{self, Spent};
use crate::sandbox::{Ending, Limit, Usage};

/// How much output is read at a time.
const CHUNK: usize = 16 * 1024;

/// What the processes that have ended add up to.
#[derive(Default)]
struct Ended {
    program: Option<i32>,
    /// Its totals cover earlier jobs, so they are not counted.
    server: Option<i32>,
    ending: Option<Ending>,
    spent: Spent,
}

impl Ended {
    fn add(&mut self, reaped: Reaped) {
        if Some(reaped.pid) == self.server {
            return;
        }
        self.charge_a_child(system::spent(&reaped.usage));
        if Some(reaped.pid) == self.program {
            self.ending = Some(system::ending(ExitStatus::from_raw(reaped.status)));
        }
    }

    fn charge_a_child(&mut self, spent: Spent) {
        self.charge(Spent { peak_kib: tree::unless_the_helpers(spent.peak_kib), ..spent });
    }

    fn charge(&mut self, spent: Spent) {
        self.spent.cpu_micros += spent.cpu_micros;
        self.spent.peak_kib = self.spent.peak_kib.max(spent.peak_kib);
    }
}

pub enum Launched {
    Own(Started),
    Forked(Server),
}

pub struct Finished {
    pub ending: Ending,
    pub usage: Usage,
    /// The fork server, if it can serve again.
    pub server: Option<Server>,
}

pub struct Supervisor<'a, 'job> {
    /// The run's standard output and error, until each closes.
    stdout: Option<PipeReader>,
    stderr: Option<PipeReader>,
    terminal: Option<Terminal>,
    control: &'a Control,
    watch: Watch,
    relay: &'a mut Relay<'job>,
    ended: Ended,
}

impl<'a, 'job> Supervisor<'a, 'job> {
    pub fn new(
        [stdout, stderr]: [PipeReader; 2],
        terminal: Option<Terminal>,
        control: &'a Control,
        watch: Watch,
        relay: &'a mut Relay<'job>,
    ) -> Self {
        Supervisor {
            stdout: Some(stdout),
            stderr: Some(stderr),
            terminal,
            control,
            watch,
            relay,
            ended: Ended::default(),
        }
    }

    /// Returns once all the run's processes are gone and all its output is passed on.
    pub fn see_through(mut self, launched: Launched, case: &Path) -> io::Result<Finished> {
        let (mut reusable, mut server_kib) = (None, 0);
        let over = match launched {
            Launched::Own(started) => self.follow_own(started, case),
            Launched::Forked(server) => {
                server_kib = server.start.peak_kib;
                let over = self.follow_fork(&server)?;
                // Whatever the run left behind is killed, and the server with it.
                reusable = (over.is_none() && tree::is_alone(server.pid)).then_some(server);
                Ok(over)
            }
        };
        if reusable.is_none() {
            self.watch.before_the_cleanup();
            kill_all(&mut |reaped| self.ended.add(reaped));
        }
        let ending =
            over?.map(Ending::Over).or(self.ended.ending).ok_or(io::ErrorKind::NotFound)?;
        let Spent { cpu_micros, peak_kib } = self.ended.spent;
        let (ending, mut usage) = self.watch.finish(ending, cpu_micros, peak_kib);
        usage.observed.server_kib = server_kib;
        // Every writer is dead, so these reads end.
        while self.stdout.is_some() {
            self.read_stdout()?;
        }
        while self.stderr.is_some() {
            self.read_stderr()?;
        }
        if let Some(terminal) = self.terminal {
            self.relay.progress = Some(terminal.close(&mut |bytes| drop(self.relay.stdout(bytes))));
        }
        Ok(Finished { ending, usage, server: reusable })
    }

    fn follow_own(&mut self, started: Started, case: &Path) -> io::Result<Option<Limit>> {
        self.ended.program = Some(started.pid);
        let broker = started.listener.map(|listener| Broker::new(listener, case));
        self.until_over(started.pidfd.as_fd(), broker.as_ref())
    }

    fn follow_fork(&mut self, server: &Server) -> io::Result<Option<Limit>> {
        self.watch.server = Some(server.pid);
        self.ended.server = Some(server.pid);
        self.ended.charge_a_child(server.start);
        let over = self.until_over(server.socket.as_fd(), None)?;
        if over.is_none() {
            let reply = server.reply()?;
            self.ended.ending = Some(system::ending(ExitStatus::from_raw(reply.status)));
            self.ended.charge(reply.spent);
        } else if tree::Process::read(server.pid).is_none_or(|process| process.stopped) {
            return Err(io::Error::other("the fork server was stopped"));
        }
        Ok(over)
    }

    /// Serves the run until `exit` is readable, or it is over a limit.
    fn until_over(
        &mut self,
        exit: BorrowedFd,
        broker: Option<&Broker>,
    ) -> io::Result<Option<Limit>> {
        let mut next_tick = Instant::now() + TICK;
        loop {
            let sources = [
                self.stdout.as_ref().map(AsFd::as_fd),
                self.stderr.as_ref().map(AsFd::as_fd),
                broker.map(|broker| broker.listener.as_fd()),
                Some(exit),
                Some(self.control.get_ref().as_fd()),
            ];
            // What is closed or absent is stood in for by the program's end, which stops the loop.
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
            if !stdout.is_empty() {
                self.read_stdout()?;
            }
            if !stderr.is_empty() {
                self.read_stderr()?;
            }
            if let Some(broker) = broker.filter(|_| asked.contains(PollFlags::IN)) {
                broker.answer(|event| self.watch.note(event));
            }
            let mut over = self.relay.flooded();
            if over.is_none() && Instant::now() >= next_tick {
                tree::reap(libc::WNOHANG, &mut |reaped| self.ended.add(reaped));
                over = self
                    .watch
                    .sample(self.ended.spent.cpu_micros)
                    .or_else(|| self.relay.laps.sample(self.watch.so_far()))
                    .or_else(|| self.converse());
                next_tick = Instant::now() + TICK;
            }
            if over.is_some() {
                return Ok(over);
            }
        }
    }

    /// Takes a dialogue one tick further. If `judge` has gone, the control pipe shows it.
    fn converse(&mut self) -> Option<Limit> {
        let is_over = self.terminal.as_mut()?.tick(&mut |bytes| drop(self.relay.stdout(bytes)));
        is_over.then_some(Limit::Wall)
    }

    fn read_stdout(&mut self) -> io::Result<()> {
        self.relay.stdout(read_or_close(&mut self.stdout, &mut [0; CHUNK])?)
    }

    fn read_stderr(&mut self) -> io::Result<()> {
        self.relay.stderr(read_or_close(&mut self.stderr, &mut [0; CHUNK])?)
    }
}

/// The next bytes of a pipe. At its end there are none, and it is closed.
fn read_or_close<'a>(pipe: &mut Option<PipeReader>, chunk: &'a mut [u8]) -> io::Result<&'a [u8]> {
    let length = pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(chunk))?;
    if length == 0 {
        *pipe = None;
    }
    Ok(&chunk[..length])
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
