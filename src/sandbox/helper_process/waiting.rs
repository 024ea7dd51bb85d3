//! Whether a run is blocked on its terminal, by the system call that each of its threads is in.

use std::fs;
use std::path::Path;

use libc::*;

use super::linux::tree;
use super::typist::Waiting;

/// More processes than any program on a terminal has.
const MOST_PROCESSES: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Thread {
    /// It is computing, or will be when a timer ends.
    Busy,
    /// It waits for input and nothing else.
    Reads,
    /// It waits for input or a timer, or for something that cannot be told.
    MayRead,
    WaitsForChild,
    Asleep,
}

pub fn on(terminal: &Path) -> Waiting {
    let mut threads = Vec::new();
    for process in tree::descendants(MOST_PROCESSES) {
        if process.any_thread_runnable() {
            return Waiting::No;
        }
        let ids = tree::ids_in(format!("/proc/{}/task", process.pid));
        threads.extend(ids.map(|thread| look_at(process.pid, thread, terminal)));
    }
    let has = |kind| threads.contains(&kind);
    if !has(Thread::Reads) && !has(Thread::MayRead) {
        Waiting::No
    } else if has(Thread::Busy) || has(Thread::MayRead) {
        Waiting::Perhaps
    } else if has(Thread::Asleep) {
        Waiting::AmongOtherThreads
    } else {
        Waiting::Surely
    }
}

#[expect(non_upper_case_globals, reason = "the C library names them")]
fn look_at(pid: i32, thread: i32, terminal: &Path) -> Thread {
    let Ok(line) = fs::read_to_string(format!("/proc/{pid}/task/{thread}/syscall")) else {
        return Thread::MayRead;
    };
    let mut words = line.split_whitespace();
    let Some(call) = words.next().and_then(|word| word.parse::<c_long>().ok()) else {
        return Thread::Busy;
    };
    let number = |word: &str| u64::from_str_radix(word.trim_start_matches("0x"), 16).unwrap_or(0);
    let args: Vec<u64> = words.map(number).chain([0; 6]).collect();
    let is_terminal = |descriptor: u64| {
        let file = fs::read_link(format!("/proc/{pid}/fd/{descriptor}"));
        file.is_ok_and(|file| file == terminal || file == Path::new("/dev/tty"))
    };
    let waits = |is_for_input: bool, has_timer: bool| match (is_for_input, has_timer) {
        (true, false) => Thread::Reads,
        (true, true) => Thread::MayRead,
        (false, false) => Thread::Asleep,
        (false, true) => Thread::Busy,
    };
    let in_epoll =
        || waits(watched_by(pid, args[0]).into_iter().any(is_terminal), args[3] as c_int >= 0);
    // The descriptors of `select` and `poll` are in the program's memory. But a `select` on one
    // descriptor, as readline makes, can only be on standard input.
    let in_select = |count: u64| if count == 0 { Thread::Busy } else { Thread::MayRead };
    match call {
        SYS_read | SYS_readv | SYS_splice => waits(is_terminal(args[0]), false),
        SYS_epoll_pwait => in_epoll(),
        SYS_pselect6 if args[0] == 1 => waits(is_terminal(0), args[4] != 0),
        SYS_pselect6 => in_select(args[0]),
        SYS_ppoll => in_select(args[1]),
        #[cfg(target_arch = "x86_64")]
        SYS_epoll_wait => in_epoll(),
        #[cfg(target_arch = "x86_64")]
        SYS_select => in_select(args[0]),
        #[cfg(target_arch = "x86_64")]
        SYS_poll => in_select(args[1]),
        SYS_nanosleep | SYS_clock_nanosleep | SYS_write | SYS_writev => Thread::Busy,
        SYS_wait4 | SYS_waitid => Thread::WaitsForChild,
        _ => Thread::Asleep,
    }
}

/// The descriptors that an epoll instance watches.
fn watched_by(pid: i32, epoll: u64) -> Vec<u64> {
    let info = fs::read_to_string(format!("/proc/{pid}/fdinfo/{epoll}")).unwrap_or_default();
    let entries = info.lines().filter_map(|line| line.strip_prefix("tfd:"));
    entries.filter_map(|entry| entry.split_whitespace().next()?.parse().ok()).collect()
}
