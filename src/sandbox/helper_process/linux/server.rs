//! A fork server: a program that, once started, forks a copy of itself for each job.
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
use crate::sandbox::Job;
use crate::sandbox::system::Spent;

const START_TIME: Duration = Duration::from_secs(30);

pub struct Server {
    pub pid: i32,
    /// The CPU time that it took to start, which a cold run would be charged.
    pub start_micros: u64,
    pub socket: OwnedFd,
    /// The job that it was started for, without its input and files.
    recipe: String,
}

pub struct Reply {
    /// As `wait` gives it.
    pub status: i32,
    pub spent: Spent,
}

fn recipe(job: &Job) -> String {
    serde_json::to_string(job).expect("plain data")
}

impl Server {
    pub fn start(
        job: &Job,
        env: &[(String, String)],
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
        let (_unread, pipe) = io::pipe()?;
        let mut own = job.clone();
        own.env.retain(|(name, _)| env.iter().all(|(added, _)| added != name));
        own.env.extend_from_slice(env);
        let streams = [nothing.as_fd(), pipe.as_fd(), pipe.as_fd(), theirs.as_fd()];
        let pid = spawn::spawn(&own, case, &streams, restraints)?.pid;
        drop(theirs);
        let mut server = Server { pid, start_micros: 0, socket, recipe: recipe(job) };
        server.start_micros = server.reply()?.spent.cpu_micros;
        Ok(server)
    }

    pub fn serves(&self, job: &Job) -> bool {
        self.recipe == recipe(job)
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
            return Err(io::Error::other("the fork server died"));
        };
        Ok(Reply { status: status as i32, spent: Spent { cpu_micros, peak_kib } })
    }
}
