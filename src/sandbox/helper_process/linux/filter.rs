//! The seccomp filter. It is assembled here because it needs several actions in one program, one
//! of them a call to the broker, which `seccompiler` does not offer.

use libc::*;

use super::access;
use super::broker::F_SETSIG;
use crate::sandbox::Level;

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xc000_00b7;
/// Matches nothing, so the trial run fails and isolation is reported as unavailable.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
const ARCHITECTURE: u32 = 0;

/// Calls from this number on are newer than this list. Programs fall back to older ones.
const FIRST_UNKNOWN: u32 = 451;

const ALLOW: u32 = SECCOMP_RET_ALLOW;
const REFUSE: u32 = SECCOMP_RET_ERRNO | EPERM as u32;
const ABSENT: u32 = SECCOMP_RET_ERRNO | ENOSYS as u32;
const UNSUPPORTED: u32 = SECCOMP_RET_ERRNO | EOPNOTSUPP as u32;
/// Does nothing and reports success.
const PRETEND: u32 = SECCOMP_RET_ERRNO;
const ASK: u32 = SECCOMP_RET_USER_NOTIF;

/// The low half of an argument, masked, equals a value; and the action if it does.
struct Test(u32, c_int, c_int, u32);

fn is(argument: u32, value: c_int, action: u32) -> Test {
    Test(argument, -1, value, action)
}

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

fn load(offset: u32) -> sock_filter {
    statement(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn skip_unless(comparison: u32, value: u32, skipped: usize) -> sock_filter {
    sock_filter { jf: skipped as u8, ..statement(BPF_JMP | comparison | BPF_K, value) }
}

fn answer(action: u32) -> sock_filter {
    statement(BPF_RET | BPF_K, action)
}

pub struct Filter(Vec<sock_filter>);

impl Filter {
    pub fn new(level: Level, landlock: i32) -> Filter {
        Filter::opening().guarding(level, landlock)
    }

    /// The same, but it also reports each exit.
    pub fn reporting_exits(level: Level, landlock: i32) -> Filter {
        let mut filter = Filter::opening();
        filter.always(&[SYS_exit_group], ASK);
        if level != Level::Full {
            return filter.guarding(level, landlock);
        }
        // There the guards are inherited, and a short filter is quicker to install.
        filter.0.push(answer(ALLOW));
        filter
    }

    /// As `new`, but it also reports what a `Witness` has to know.
    pub fn witnessing(level: Level, landlock: i32) -> Filter {
        Filter::opening().and_witnessing(level, landlock)
    }

    /// The same, and each `close` too. A signal can fail a call that waits for the broker, and no
    /// program expects its file to be open after that, so this is only for a run that needs it.
    pub fn witnessing_closes(level: Level, landlock: i32) -> Filter {
        let mut filter = Filter::opening();
        filter.always(&[SYS_close], ASK);
        filter.and_witnessing(level, landlock)
    }

    fn and_witnessing(mut self, level: Level, landlock: i32) -> Filter {
        if level == Level::Full {
            // Go interrupts its own threads all the time, which is of no interest.
            self.rule(SYS_tgkill, &[is(2, SIGURG, ALLOW)], ASK);
        }
        self.report_to_the_witness();
        self.guarding(level, landlock)
    }

    fn opening() -> Filter {
        Filter(vec![
            load(4),
            sock_filter { jt: 1, ..skip_unless(BPF_JEQ, ARCHITECTURE, 0) },
            answer(SECCOMP_RET_KILL_PROCESS),
            load(0),
            skip_unless(BPF_JGE, FIRST_UNKNOWN, 1),
            answer(ABSENT),
        ])
    }

    fn guarding(mut self, level: Level, landlock: i32) -> Filter {
        self.guard_the_kernel();
        self.guard_other_processes();
        self.guard_tracing();
        if level == Level::Full {
            let families = [AF_UNIX, AF_INET, AF_INET6].map(|family| is(0, family, ALLOW));
            self.rule(SYS_socket, &families, REFUSE);
        } else {
            self.guard_the_hosts_files();
            self.guard_the_hosts_sockets(landlock);
            if landlock < access::SCOPES_SIGNALS {
                self.guard_signals();
            }
            if landlock < access::ALLOWS_MOVES {
                self.always(&[SYS_renameat, SYS_renameat2], ASK);
                #[cfg(target_arch = "x86_64")]
                self.always(&[SYS_rename], ASK);
            }
        }
        self.0.push(answer(ALLOW));
        self
    }

    /// Applies to the calling thread and all that it starts. Safe between `fork` and `exec`.
    pub fn install(&self, flags: c_ulong) -> c_long {
        let program = sock_fprog { len: self.0.len() as u16, filter: self.0.as_ptr().cast_mut() };
        // SAFETY: the kernel only reads the program, which outlives the call.
        unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program) }
    }

    fn rule(&mut self, call: c_long, tests: &[Test], otherwise: u32) {
        self.0.push(skip_unless(BPF_JEQ, call as u32, 4 * tests.len() + 1));
        for &Test(argument, mask, value, action) in tests {
            let masked = statement(BPF_ALU | BPF_AND | BPF_K, mask as u32);
            let equal = skip_unless(BPF_JEQ, value as u32, 1);
            self.0.extend([load(16 + 8 * argument), masked, equal, answer(action)]);
        }
        self.0.push(answer(otherwise));
    }

    fn always(&mut self, calls: &[c_long], action: u32) {
        calls.iter().for_each(|&call| self.rule(call, &[], action));
    }

    /// Unlike a `rule`, it leaves the call to later rules if the argument has another value.
    fn ask_if(&mut self, call: c_long, argument: u32, value: c_int) {
        self.0.extend([skip_unless(BPF_JEQ, call as u32, 4), load(16 + 8 * argument)]);
        self.0.extend([skip_unless(BPF_JEQ, value as u32, 1), answer(ASK), load(0)]);
    }

    /// The helper cannot answer until its child has called `exec`, so none of these may be made
    /// between the filter's installation and then.
    fn report_to_the_witness(&mut self) {
        self.always(&[SYS_wait4, SYS_waitid, SYS_exit_group], ASK);
        self.always(&[SYS_kill, SYS_tkill, SYS_tgkill, SYS_timer_create, SYS_setitimer], ASK);
        self.always(&[SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo], ASK);
        self.always(&[SYS_pidfd_send_signal], ABSENT);
        #[cfg(target_arch = "x86_64")]
        self.always(&[SYS_alarm], ASK);
        self.ask_if(SYS_setrlimit, 0, RLIMIT_CPU as c_int);
        self.ask_if(SYS_prlimit64, 1, RLIMIT_CPU as c_int);
        self.ask_if(SYS_fcntl, 1, F_SETSIG);
        self.ask_if(SYS_ptrace, 0, PTRACE_ATTACH as c_int);
    }

    fn guard_the_kernel(&mut self) {
        self.always(&[SYS_bpf, SYS_perf_event_open, SYS_userfaultfd, SYS_syslog], REFUSE);
        self.always(&[SYS_unshare, SYS_setns, SYS_open_by_handle_at], REFUSE);
        self.rule(SYS_clone, &[Test(0, CLONE_NEWUSER, 0, ALLOW)], REFUSE);
        // A filter cannot see what these are asked to do.
        self.always(&[SYS_clone3, SYS_io_uring_setup, SYS_openat2], ABSENT);
        // These hold memory that no process is charged for, or state that outlives a run.
        self.always(&[SYS_memfd_create, SYS_memfd_secret, SYS_mq_open, SYS_mq_unlink], ABSENT);
        self.always(&[SYS_shmget, SYS_shmat, SYS_shmctl, SYS_semget, SYS_semctl], ABSENT);
        self.always(&[SYS_semop, SYS_semtimedop, SYS_msgget, SYS_msgsnd, SYS_msgrcv], ABSENT);
        self.always(&[SYS_msgctl, SYS_keyctl, SYS_add_key, SYS_request_key], ABSENT);
    }

    fn guard_other_processes(&mut self) {
        self.always(&[SYS_process_vm_readv, SYS_process_vm_writev, SYS_kcmp], REFUSE);
        self.always(&[SYS_pidfd_getfd, SYS_ioprio_set, SYS_migrate_pages, SYS_move_pages], REFUSE);
        // These act on any process of the same user. 0 means the caller.
        for call in [SYS_sched_setaffinity, SYS_sched_setattr, SYS_prlimit64] {
            self.rule(call, &[is(0, 0, ALLOW)], REFUSE);
        }
        // Mono sets its own threads' priority by their ids, and complains on standard output if it cannot.
        for call in [SYS_sched_setscheduler, SYS_sched_setparam] {
            self.rule(call, &[is(0, 0, ALLOW)], PRETEND);
        }
        self.rule(SYS_setpriority, &[is(0, PRIO_USER as c_int, REFUSE), is(1, 0, ALLOW)], REFUSE);
    }

    /// A leak checker pauses its own threads and reads their registers. Nothing else is allowed, so
    /// no process can be changed or sent a signal. Landlock, or the namespace, keeps it to the run.
    fn guard_tracing(&mut self) {
        const GETREGS: c_int = 12;
        let looks = [PTRACE_ATTACH as c_int, GETREGS, PTRACE_GETREGSET as c_int];
        let mut tests = Vec::from(looks.map(|request| is(0, request, ALLOW)));
        tests.extend((0..7).map(|bit| Test(3, 1 << bit, 1 << bit, REFUSE)));
        tests.extend([PTRACE_CONT, PTRACE_DETACH].map(|request| is(0, request as c_int, ALLOW)));
        self.rule(SYS_ptrace, &tests, REFUSE);
    }

    /// Landlock does not cover a file's mode, owner, times or attributes. Copying and linking set
    /// them as a matter of course, so those calls pretend to work. The broker sets a mode, since a
    /// linker makes its output runnable that way.
    fn guard_the_hosts_files(&mut self) {
        self.always(&[SYS_fchmod, SYS_fchmodat], ASK);
        self.always(&[SYS_fchown, SYS_fchownat, SYS_utimensat], PRETEND);
        self.always(&[SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_fallocate], UNSUPPORTED);
        self.always(&[SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr], UNSUPPORTED);
        self.always(&[SYS_getxattr, SYS_lgetxattr], UNSUPPORTED);
        self.always(&[SYS_truncate, SYS_inotify_add_watch, SYS_fanotify_init], REFUSE);
        // A process that hides from `/proc` would hide its open files from the disk cap.
        self.rule(SYS_prctl, &[is(0, PR_SET_DUMPABLE, PRETEND)], ALLOW);
        // Of the ioctls, only those that ask about a terminal or a pipe, or set a terminal's mode.
        let harmless = [TCGETS, TIOCGWINSZ, TIOCGPGRP, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
        let modes = [TCSETS, TCSETSW, TCSETSF, TCFLSH, TCGETS2, TCSETS2, TCSETSW2, TCSETSF2];
        let allowed = |request| is(1, request as c_int, ALLOW);
        let harmless: Vec<Test> = harmless.into_iter().chain(modes).map(allowed).collect();
        self.rule(SYS_ioctl, &harmless, SECCOMP_RET_ERRNO | ENOTTY as u32);
        // Early Landlock lets a file be emptied by opening it to read. Opening to read and write
        // is how shared memory and semaphores are made, which the broker redirects.
        let opens = |flags| {
            let emptied = |mode| Test(flags, O_ACCMODE | O_TRUNC, mode | O_TRUNC, REFUSE);
            [emptied(O_RDONLY), emptied(O_ACCMODE), Test(flags, O_ACCMODE, O_RDWR, ASK)]
        };
        self.rule(SYS_openat, &opens(2), ALLOW);
        self.always(&[SYS_linkat, SYS_unlinkat], ASK);
        #[cfg(target_arch = "x86_64")]
        {
            self.always(&[SYS_chmod], ASK);
            self.always(&[SYS_chown, SYS_lchown, SYS_utime, SYS_utimes], PRETEND);
            self.always(&[SYS_futimesat], PRETEND);
            self.rule(SYS_open, &opens(1), ALLOW);
            self.always(&[SYS_link, SYS_unlink], ASK);
        }
    }

    fn guard_the_hosts_sockets(&mut self, landlock: i32) {
        let local = if landlock >= access::COVERS_UNIX_SOCKETS { ALLOW } else { REFUSE };
        // The broker refuses too, and reports that it had to.
        let named = if local == ALLOW { ALLOW } else { ASK };
        self.rule(SYS_socket, &[is(0, AF_UNIX, named)], REFUSE);
        // One of a datagram pair could still be sent to any address.
        let connected = [SOCK_STREAM, SOCK_SEQPACKET].map(|kind| Test(1, 0xf, kind, ALLOW));
        self.rule(SYS_socketpair, &connected, local);
    }

    fn guard_signals(&mut self) {
        const F_SETOWN_EX: c_int = 15;
        self.always(&[SYS_kill, SYS_tkill, SYS_tgkill], ASK);
        self.always(&[SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo], ASK);
        self.always(&[SYS_pidfd_send_signal], ABSENT);
        // The owner of a descriptor is sent signals about it.
        self.rule(SYS_fcntl, &[is(1, F_SETOWN, REFUSE), is(1, F_SETOWN_EX, REFUSE)], ALLOW);
    }
}
