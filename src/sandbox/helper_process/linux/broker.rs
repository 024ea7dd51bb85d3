//! Answers the system calls that the filter cannot decide alone, and reports those that matter.
//!
//! At `landlock`, signals may only go to the run's own processes. And `/dev/shm`, where `multiprocessing` keeps
//! its locks, is shared by the whole host, so names there are redirected into the case folder.
//! Any other path goes on to Landlock, so a program gains nothing by changing it meanwhile.

use std::ffi::OsStr;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{fs, io, mem};

use libc::*;
use rustix::fs::{Mode, OFlags};

use super::access;
use super::syscall::checked;
use super::tree;
use super::witness::Event;
use crate::sandbox::{Handicap, system};

pub const F_SETSIG: c_int = 10;

const TIMER_SIGNALS: &[i32] = &[SIGALRM, SIGVTALRM, SIGPROF];

enum Reply {
    /// Let the kernel carry out the call.
    Proceed,
    Return(i64),
}

pub struct Broker<'a> {
    pub listener: OwnedFd,
    case: &'a Path,
}

impl<'a> Broker<'a> {
    pub fn new(listener: OwnedFd, case: &'a Path) -> Broker<'a> {
        const SET_FLAGS: u32 = 0x4008_2104;
        const SYNC_WAKE_UP: u64 = 1;
        // SAFETY: takes no pointers. From Linux 6.6, it has the caller and us take turns on one core.
        unsafe { ioctl(listener.as_raw_fd(), SET_FLAGS as _, SYNC_WAKE_UP) };
        Broker { listener, case }
    }

    /// Answers the call that is waiting, unless its process has died. `report` comes first, while
    /// the caller is still there to be measured.
    pub fn answer(&self, report: impl FnOnce(Event)) {
        // SAFETY: the kernel wants the structure zeroed, and fills it in.
        let mut call: seccomp_notif = unsafe { mem::zeroed() };
        if unsafe { ioctl(self.listener.as_raw_fd(), SECCOMP_IOCTL_NOTIF_RECV, &mut call) } != 0 {
            return;
        }
        if let Some(event) = event(&call) {
            report(event);
        }
        let mut response = seccomp_notif_resp { id: call.id, val: 0, error: 0, flags: 0 };
        match self.decide(&call) {
            Ok(Reply::Proceed) => response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            Ok(Reply::Return(value)) => response.val = value,
            Err(error) => response.error = -error.raw_os_error().unwrap_or(EPERM),
        }
        // SAFETY: the structure is valid for the call.
        unsafe { ioctl(self.listener.as_raw_fd(), SECCOMP_IOCTL_NOTIF_SEND, &response) };
    }

    #[expect(non_upper_case_globals, reason = "the C library names them")]
    fn decide(&self, call: &seccomp_notif) -> io::Result<Reply> {
        match c_long::from(call.data.nr) {
            SYS_openat => self.open(call, 1),
            SYS_linkat => self.link(call, 1, 3),
            SYS_unlinkat => self.unlink(call, 1),
            SYS_fchmod => Ok(self
                .set_mode(Some(descriptor(call, call.data.args[0] as c_int)), call.data.args[1])),
            SYS_fchmodat => {
                Ok(self.set_mode(path_from(call, call.data.args[0] as c_int, 1), call.data.args[2]))
            }
            #[cfg(target_arch = "x86_64")]
            SYS_chmod => Ok(self.set_mode(path_from(call, AT_FDCWD, 0), call.data.args[1])),
            #[cfg(target_arch = "x86_64")]
            SYS_open => self.open(call, 0),
            #[cfg(target_arch = "x86_64")]
            SYS_link => self.link(call, 0, 1),
            #[cfg(target_arch = "x86_64")]
            SYS_unlink => self.unlink(call, 0),
            SYS_kill | SYS_tkill | SYS_tgkill | SYS_rt_sigqueueinfo | SYS_rt_tgsigqueueinfo => {
                signal(call.data.args[0] as i32)
            }
            SYS_socket => Err(io::Error::from_raw_os_error(EPERM)),
            SYS_prlimit64 if call.data.args[0] as i32 != 0 => {
                Err(io::Error::from_raw_os_error(EPERM))
            }
            // The rest are only asked about in order to be reported.
            _ => Ok(Reply::Proceed),
        }
    }

    /// The name that argument `at` gives within `/dev/shm`, as a path in the case folder itself:
    /// the one folder that a program cannot swap for a link.
    fn redirected(&self, call: &seccomp_notif, at: usize) -> Option<PathBuf> {
        let path = path_argument(call, at)?;
        let name = path.strip_prefix(b"/dev/shm/")?;
        let own_name = [b"shm.", name].concat();
        (!name.contains(&b'/')).then(|| self.case.join(OsStr::from_bytes(&own_name)))
    }

    fn open(&self, call: &seccomp_notif, at: usize) -> io::Result<Reply> {
        let asked = OFlags::from_bits_retain(call.data.args[at + 1] as u32);
        // C's `tmpfile` asks for a nameless file in `/tmp`, whatever `TMPDIR` says.
        let nameless = asked.contains(OFlags::TMPFILE).then(|| self.case.to_owned());
        let Some(path) = nameless.or_else(|| self.redirected(call, at)) else {
            return Ok(Reply::Proceed);
        };
        let kept = asked & (OFlags::CREATE | OFlags::EXCL | OFlags::TRUNC | OFlags::TMPFILE);
        let flags = kept | OFlags::RDWR | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        let file = rustix::fs::open(path, flags, Mode::RUSR | Mode::WUSR)?;
        let gift = seccomp_notif_addfd {
            id: call.id,
            flags: 0,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: (asked & OFlags::CLOEXEC).bits(),
        };
        // SAFETY: the structure is valid for the call.
        let theirs = unsafe { ioctl(self.listener.as_raw_fd(), SECCOMP_IOCTL_NOTIF_ADDFD, &gift) };
        Ok(Reply::Return(checked(theirs)?.into()))
    }

    /// Makes a file in the case folder runnable, or not. For any other file it only pretends to.
    fn set_mode(&self, path: Option<PathBuf>, mode: u64) -> Reply {
        let set = || {
            // What is checked and changed is the open file, so swapping its path gains nothing.
            let file =
                rustix::fs::open(path?, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()).ok()?;
            let held = PathBuf::from(format!("/proc/self/fd/{}", file.as_raw_fd()));
            let is_in_case = fs::read_link(&held).ok()?.starts_with(self.case) && held.is_file();
            is_in_case.then(|| system::set_mode(&held, mode as u32 & 0o755 | 0o600))
        };
        let _ = set();
        Reply::Return(0)
    }

    fn link(&self, call: &seccomp_notif, from: usize, to: usize) -> io::Result<Reply> {
        match self.redirected(call, from).zip(self.redirected(call, to)) {
            Some((from, to)) => fs::hard_link(from, to).map(|()| Reply::Return(0)),
            None => Ok(Reply::Proceed),
        }
    }

    fn unlink(&self, call: &seccomp_notif, at: usize) -> io::Result<Reply> {
        match self.redirected(call, at) {
            Some(path) => fs::remove_file(path).map(|()| Reply::Return(0)),
            None => Ok(Reply::Proceed),
        }
    }
}

/// A path to what the caller has open, or to its working directory.
fn descriptor(call: &seccomp_notif, number: c_int) -> PathBuf {
    let within = if number == AT_FDCWD { "cwd".to_owned() } else { format!("fd/{number}") };
    format!("/proc/{}/{within}", call.pid).into()
}

/// The path in argument `at`, which starts from the caller's `folder` if it is relative.
fn path_from(call: &seccomp_notif, folder: c_int, at: usize) -> Option<PathBuf> {
    Some(descriptor(call, folder).join(OsStr::from_bytes(&path_argument(call, at)?)))
}

fn path_argument(call: &seccomp_notif, at: usize) -> Option<Vec<u8>> {
    let mut path = [0u8; 256];
    let ours = iovec { iov_base: path.as_mut_ptr().cast(), iov_len: path.len() };
    let theirs = iovec { iov_base: call.data.args[at] as *mut c_void, iov_len: path.len() };
    // SAFETY: the kernel writes at most the buffer's length, and checks the other address.
    unsafe { process_vm_readv(call.pid as pid_t, &ours, 1, &theirs, 1, 0) };
    Some(path[..path.iter().position(|&byte| byte == 0)?].to_vec())
}

#[expect(non_upper_case_globals, reason = "the C library names them")]
fn event(call: &seccomp_notif) -> Option<Event> {
    let (thread, args) = (call.pid as i32, call.data.args);
    match c_long::from(call.data.nr) {
        SYS_wait4 | SYS_waitid => Some(Event::Waiting),
        SYS_close => Some(Event::Closing),
        SYS_exit_group => Some(Event::Exiting { thread }),
        SYS_kill | SYS_tkill | SYS_rt_sigqueueinfo => Some(Event::Sent { signal: args[1] as i32 }),
        SYS_tgkill | SYS_rt_tgsigqueueinfo => Some(Event::Sent { signal: args[2] as i32 }),
        SYS_ptrace => Some(Event::Sent { signal: SIGSTOP }),
        SYS_setitimer => Some(Event::Arranged(TIMER_SIGNALS)),
        SYS_prlimit64 if args[2] == 0 => None,
        SYS_prlimit64 | SYS_setrlimit => Some(Event::Arranged(&[SIGXCPU, SIGKILL])),
        SYS_timer_create | SYS_fcntl => Some(Event::ArrangedAny),
        // The C library tries a non-blocking one whenever it looks up a user, and does without.
        SYS_socket if args[1] as c_int & SOCK_NONBLOCK != 0 => None,
        SYS_socket => Some(Event::Refused(Handicap::NoUnixSockets)),
        SYS_renameat | SYS_renameat2 | SYS_linkat => refused_move(call, 1, 3),
        #[cfg(target_arch = "x86_64")]
        SYS_rename | SYS_link => refused_move(call, 0, 1),
        #[cfg(target_arch = "x86_64")]
        SYS_alarm => Some(Event::Arranged(TIMER_SIGNALS)),
        _ => None,
    }
}

/// The first Landlock only allows a rename or a link within one folder.
fn refused_move(call: &seccomp_notif, from: usize, to: usize) -> Option<Event> {
    let folder = |at: usize| {
        // A path that is not the first or second of a plain call follows the folder it starts from.
        let start = (from > 0).then(|| call.data.args[at - 1] as c_int);
        let path = PathBuf::from(OsStr::from_bytes(&path_argument(call, at)?));
        Some((start, path.parent()?.to_owned()))
    };
    let is_refused = access::version() < access::ALLOWS_MOVES && folder(from) != folder(to);
    is_refused.then_some(Event::Refused(Handicap::NoMoves))
}

/// 0 is the caller's own group. Another group is named after its leader, and cannot span sessions.
fn signal(target: i32) -> io::Result<Reply> {
    let pid = target.saturating_abs();
    // As process 1, the helper is in a namespace that no signal can leave.
    if target == 0 || std::process::id() == 1 || tree::is_descendant(pid) {
        return Ok(Reply::Proceed);
    }
    Err(io::Error::from_raw_os_error(if tree::Process::read(pid).is_some() {
        EPERM
    } else {
        ESRCH
    }))
}
