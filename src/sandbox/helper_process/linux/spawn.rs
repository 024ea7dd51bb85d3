//! Starts a program with its privileges dropped, without copying the helper's memory.

use std::ffi::{CString, c_char, c_int, c_void};
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::path::Path;
use std::{io, ptr};

use super::filter::Filter;
use super::syscall::checked;
use super::user::NOBODY;
use crate::sandbox::helper_process::failure::{During, cannot_start};
use crate::sandbox::{Job, rlimits, system};

/// What the program is held to, beyond the job's limits.
pub struct Restraints<'a> {
    pub become_nobody: bool,
    /// The cap on the processes of its user.
    pub processes: u64,
    pub ruleset: Option<BorrowedFd<'a>>,
    /// The host's `/proc` is in view, rather than one of the run's own.
    pub shares_proc: bool,
    /// A filter that calls on the broker. At `full` the helper's own filter is inherited as well.
    pub filter: Option<&'a Filter>,
    /// The run can do without it, as it must in a container that already listens to a filter.
    pub filter_only_reports: bool,
}

pub struct Started {
    pub pid: i32,
    pub pidfd: OwnedFd,
    pub listener: Option<OwnedFd>,
}

/// How far the child has got.
#[derive(Clone, Copy)]
enum Step {
    DropPrivileges,
    Limits,
    Landlock,
    Seccomp,
    Start,
}

impl Step {
    fn failed(self, program: &str, error: io::Error) -> io::Result<Started> {
        let action = match self {
            Step::DropPrivileges => "drop the privileges of",
            Step::Limits => "set the resource limits of",
            Step::Landlock => "apply Landlock to",
            Step::Seccomp => "apply seccomp to",
            Step::Start => return Err(cannot_start(program, error)),
        };
        Err(error).during(format_args!("{action} {program}"))
    }
}

/// Shared with the child, which runs in our memory until it calls `exec`.
struct Launch<'a> {
    job: &'a Job,
    restraints: &'a Restraints<'a>,
    argv: Vec<*const c_char>,
    env: Vec<*const c_char>,
    cwd: CString,
    streams: Vec<c_int>,
    listener: c_int,
    step: Step,
    failure: Option<io::Error>,
}

pub fn spawn(
    job: &Job,
    case: &Path,
    streams: &[BorrowedFd],
    restraints: &Restraints,
) -> io::Result<Started> {
    let argv: Vec<CString> =
        job.argv.iter().map(|arg| CString::new(&**arg)).collect::<Result<_, _>>()?;
    let env = job.env.iter().map(|(name, value)| CString::new(format!("{name}={value}")));
    let env: Vec<CString> = env.collect::<Result<_, _>>()?;
    let pointers = |all: &[CString]| all.iter().map(|s| s.as_ptr()).chain([ptr::null()]).collect();
    let mut launch = Launch {
        job,
        restraints,
        argv: pointers(&argv),
        env: pointers(&env),
        cwd: CString::new(case.join(&job.cwd).into_os_string().into_encoded_bytes())?,
        streams: streams.iter().map(AsRawFd::as_raw_fd).collect(),
        listener: -1,
        step: Step::DropPrivileges,
        failure: None,
    };
    let mut stack: Vec<u128> = Vec::with_capacity(4096);
    // The descriptors are shared at first, so that the filter's listener lands among ours.
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_FILES | libc::CLONE_PIDFD;
    let mut pidfd: c_int = -1;
    // SAFETY: we are suspended until the child calls `exec` or exits, so it has `launch` and the
    // stack to itself. The descriptors that come back are new.
    unsafe {
        let top = stack.as_mut_ptr().add(stack.capacity()).cast();
        let pid =
            libc::clone(child, top, flags | libc::SIGCHLD, (&raw mut launch).cast(), &mut pidfd);
        let pid = checked(pid).during("start a process")?;
        let listener = (launch.listener >= 0).then(|| OwnedFd::from_raw_fd(launch.listener));
        let started = Started { pid, pidfd: OwnedFd::from_raw_fd(pidfd), listener };
        let Some(failure) = launch.failure else { return Ok(started) };
        libc::waitpid(pid, ptr::null_mut(), 0);
        launch.step.failed(&job.argv[0], failure)
    }
}

extern "C" fn child(launch: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its `Launch`, and does not run meanwhile.
    let launch = unsafe { &mut *launch.cast::<Launch>() };
    launch.failure = launch.restrain().and_then(|()| launch.exec()).err();
    127
}

/// Nothing here may allocate, or use the C library's wrappers that act on all threads.
impl Launch<'_> {
    fn restrain(&mut self) -> io::Result<()> {
        let Restraints { become_nobody, processes, ruleset, shares_proc, filter, .. } =
            *self.restraints;
        // SAFETY: plain system calls, with pointers to values that outlive them.
        unsafe {
            checked(libc::setsid())?;
            if self.job.dialogue.is_some() {
                system::adopt_terminal(self.streams[0]);
            }
            if become_nobody {
                checked(libc::syscall(libc::SYS_setresgid, NOBODY, NOBODY, NOBODY))?;
                checked(libc::syscall(libc::SYS_setresuid, NOBODY, NOBODY, NOBODY))?;
            }
            checked(libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL))?;
            // What a program reads from uninitialised memory is mostly addresses. With those fixed,
            // it gets the same verdict on every run. A container may refuse, and then it only varies.
            libc::personality(libc::ADDR_NO_RANDOMIZE as libc::c_ulong);
            self.step = Step::Limits;
            rlimits::cap(libc::RLIMIT_NPROC, processes)?;
            rlimits::apply(&self.job.limits)?;
            self.step = Step::Landlock;
            if let Some(ruleset) = ruleset {
                if shares_proc {
                    allow_own_proc_folder(ruleset);
                }
                checked(libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0))?;
            }
            self.step = Step::Seccomp;
            if let Some(filter) = filter {
                // From Linux 5.19, no signal interrupts a call that the broker has taken up.
                let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
                let listener =
                    checked(filter.install(flags | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV))
                        .or_else(|_| checked(filter.install(flags)));
                let may_lack = self.restraints.filter_only_reports;
                self.listener = if may_lack { listener.unwrap_or(-1) } else { listener? };
            }
        }
        Ok(())
    }

    fn exec(&mut self) -> io::Result<()> {
        self.step = Step::Start;
        let own_and_closed = libc::CLOSE_RANGE_UNSHARE | libc::CLOSE_RANGE_CLOEXEC;
        // SAFETY: as above; both arrays end in a null pointer.
        unsafe {
            checked(libc::syscall(libc::SYS_close_range, 3, u32::MAX, own_and_closed))?;
            for (target, &stream) in (0..).zip(&self.streams) {
                checked(libc::dup2(stream, target))?;
                checked(libc::fcntl(target, libc::F_SETFD, 0))?;
            }
            checked(libc::chdir(self.cwd.as_ptr()))?;
            libc::signal(libc::SIGPIPE, libc::SIG_DFL);
            checked(libc::execve(self.argv[0], self.argv.as_ptr(), self.env.as_ptr())).map(drop)
        }
    }
}

/// The host's `/proc` shows other processes, so only the program's own folder there is readable.
fn allow_own_proc_folder(ruleset: BorrowedFd) {
    #[repr(C, packed)]
    struct PathBeneath(u64, c_int);
    const READ_FILES_AND_FOLDERS: u64 = 0b1100;
    // SAFETY: plain system calls, with pointers to values that outlive them.
    unsafe {
        let folder = libc::open(c"/proc/self".as_ptr(), libc::O_PATH | libc::O_CLOEXEC);
        let rule = PathBeneath(READ_FILES_AND_FOLDERS, folder);
        libc::syscall(libc::SYS_landlock_add_rule, ruleset.as_raw_fd(), 1, &rule, 0);
        libc::close(folder);
    }
}
