//! A server: a program that is started once, and then takes job after job. Python forks a copy of
//! itself for each, and Java's compiler does the work in its own process.
//!
//! It is held to all that a job is. On descriptor 3 it says when it is ready; then it is sent each
//! job's three standard streams, and replies with three numbers: the wait status, the CPU time in
//! microseconds, and the peak memory in KiB.

use std::io::{self, IoSlice};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::time::Duration;

use rustix::net::sockopt::{Timeout, set_socket_timeout};
use rustix::net::{
    self, AddressFamily, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage, SendFlags,
    SocketFlags, SocketType,
};

use super::spawn::{self, Restraints};
use crate::sandbox::system::Spent;
use crate::sandbox::{self, Job};

const START_TIME: Duration = Duration::from_secs(30);

pub struct Server {
    pub pid: i32,
    /// What it took to start, which a cold run would be charged.
    pub start: Spent,
    pub socket: OwnedFd,
    recipe: String,
}

pub struct Reply {
    /// As `wait` gives it.
    pub status: i32,
    pub spent: Spent,
}

impl Server {
    pub fn start(
        job: &Job,
        command: &sandbox::Server,
        case: &Path,
        restraints: &Restraints,
    ) -> io::Result<Server> {
        let (socket, theirs) = net::socketpair(
            AddressFamily::UNIX,
            SocketType::SEQPACKET,
            SocketFlags::CLOEXEC,
            None,
        )?;
        set_socket_timeout(&socket, Timeout::Recv, Some(START_TIME))?;
        // The same kinds of stream as a job gets, since a runtime looks at them as it starts.
        let nothing = tempfile::tempfile_in(case)?;
        let (printed, pipe) = io::pipe()?;
        let own = Job { argv: command.argv.clone(), env: command.env.clone(), ..job.clone() };
        let streams = [nothing.as_fd(), pipe.as_fd(), pipe.as_fd(), theirs.as_fd()];
        let pid = spawn::spawn(&own, case, &streams, restraints)?.pid;
        drop(theirs);
        let mut server = Server { pid, start: Spent::default(), socket, recipe: job.recipe() };
        server.start = server.reply()?.spent;
        if rustix::io::ioctl_fionread(&printed)? > 0 {
            return Err(io::Error::other("the server printed what a cold run would have"));
        }
        Ok(server)
    }

    pub fn serves(&self, job: &Job) -> bool {
        self.recipe == job.recipe()
    }

    pub fn fork(&self, streams: &[BorrowedFd]) -> io::Result<()> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut passed = SendAncillaryBuffer::new(&mut space);
        passed.push(SendAncillaryMessage::ScmRights(streams));
        net::sendmsg(&self.socket, &[IoSlice::new(b"!")], &mut passed, SendFlags::NOSIGNAL)?;
        Ok(())
    }

    pub fn reply(&self) -> io::Result<Reply> {
        let mut text = [0; 64];
        let (length, _) = net::recv(&self.socket, &mut text, RecvFlags::empty())?;
        let numbers: Vec<u64> =
            String::from_utf8_lossy(&text[..length]).split(' ').flat_map(str::parse).collect();
        let [status, cpu_micros, peak_kib] = numbers[..] else {
            return Err(io::Error::other("the server died"));
        };
        Ok(Reply { status: status as i32, spent: Spent { cpu_micros, peak_kib } })
    }
}
