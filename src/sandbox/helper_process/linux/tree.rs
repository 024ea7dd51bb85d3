//! The helper's descendants, read from `/proc`. The helper adopts orphans, so none gets away.

use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::{fs, mem};

/// One process, as `/proc/PID/stat` has it.
pub struct Process {
    pub pid: i32,
    pub parent: i32,
    pub runnable: bool,
    pub stopped: bool,
    /// CPU time in clock ticks, with that of the children it has waited for.
    pub cpu_ticks: u64,
    pub threads: u64,
    pub resident_pages: u64,
}

impl Process {
    /// Takes the id of a thread as well.
    pub fn read(pid: i32) -> Option<Process> {
        Process::parse(pid, &format!("/proc/{pid}/stat"))
    }

    fn parse(pid: i32, path: &str) -> Option<Process> {
        let stat = fs::read(path).ok()?;
        // The name before this bracket is the program's to choose, and may hold anything.
        let after_name = stat.iter().rposition(|&byte| byte == b')')? + 1;
        let fields: Vec<&str> =
            str::from_utf8(&stat[after_name..]).ok()?.split_whitespace().collect();
        let number = |at: usize| fields.get(at)?.parse::<u64>().ok();
        Some(Process {
            pid,
            parent: number(1)? as i32,
            runnable: *fields.first()? == "R",
            stopped: *fields.first()? == "T",
            cpu_ticks: (11..15).filter_map(number).sum(),
            threads: number(17)?,
            resident_pages: number(21)?,
        })
    }

    fn thread_stats(&self) -> impl Iterator<Item = Process> {
        let stat =
            |thread| Process::parse(thread, &format!("/proc/{}/task/{thread}/stat", self.pid));
        ids_in(format!("/proc/{}/task", self.pid)).filter_map(stat)
    }

    pub fn any_thread_runnable(&self) -> bool {
        self.runnable || self.threads > 1 && self.thread_stats().any(|thread| thread.runnable)
    }

    /// Resident memory, with each shared page divided among those who share it.
    pub fn proportional_kib(&self) -> Option<u64> {
        let rollup = fs::read_to_string(format!("/proc/{}/smaps_rollup", self.pid)).ok()?;
        let line = rollup.lines().find_map(|line| line.strip_prefix("Pss:"))?;
        line.split_whitespace().next()?.parse().ok()
    }

    /// The names of what it has open. An ending process has none, or cannot be read.
    pub fn open_files(&self) -> Option<Vec<PathBuf>> {
        let listed = fs::read_dir(format!("/proc/{}/fd", self.pid)).ok()?;
        // Listing comes first, so that an end in the middle of it fails the reading.
        let links: Vec<PathBuf> = listed.flatten().map(|entry| entry.path()).collect();
        links.iter().map(|link| fs::read_link(link).ok()).collect()
    }

    /// The inode and the bytes on disk of each file that is open but has no name any more.
    pub fn unlinked_files(&self) -> impl Iterator<Item = (u64, u64)> + use<> {
        let open = fs::read_dir(format!("/proc/{}/fd", self.pid)).into_iter().flatten().flatten();
        let files = open.filter_map(|entry| fs::metadata(entry.path()).ok());
        files
            .filter(|file| file.is_file() && file.nlink() == 0)
            .map(|f| (f.ino(), f.blocks() * 512))
    }
}

pub fn ids_in(folder: String) -> impl Iterator<Item = i32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

fn children(parent: i32) -> Vec<i32> {
    if !Path::new("/proc/thread-self/children").exists() {
        let is_child = |&pid: &i32| Process::read(pid).is_some_and(|child| child.parent == parent);
        return ids_in("/proc".to_owned()).filter(is_child).collect();
    }
    let of_thread = |thread| fs::read_to_string(format!("/proc/{parent}/task/{thread}/children"));
    let lists: String = ids_in(format!("/proc/{parent}/task")).flat_map(of_thread).collect();
    lists.split_whitespace().filter_map(|pid| pid.parse().ok()).collect()
}

/// The process that a thread belongs to.
pub fn process_of(thread: i32) -> Option<i32> {
    status(thread, "\nTgid:")
}

/// The most that a thread's process has had resident since its last `exec`.
pub fn peak_kib(thread: i32) -> Option<u64> {
    status(thread, "\nVmHWM:")
}

fn status<Number: FromStr>(thread: i32, field: &str) -> Option<Number> {
    // The fields that we read are near the start, and the kernel gives it in one piece.
    let mut status = [0; 4096];
    let length = fs::File::open(format!("/proc/{thread}/status")).ok()?.read(&mut status).ok()?;
    let status = String::from_utf8_lossy(&status[..length]);
    status.split_once(field)?.1.split_whitespace().next()?.parse().ok()
}

/// A child's peak as `wait` gives it, or 0 if that may be the helper's. A child runs in the helper's
/// memory until its `exec`, and the kernel counts that too.
pub fn unless_the_helpers(kib: u64) -> u64 {
    /// The kernel's counts are approximate.
    const SLACK_KIB: u64 = 1024;
    static OF_HELPER: AtomicU64 = AtomicU64::new(0);
    if kib > OF_HELPER.load(Relaxed) {
        OF_HELPER.store(peak_kib(own_pid()).unwrap_or(0) + SLACK_KIB, Relaxed);
    }
    if kib > OF_HELPER.load(Relaxed) { kib } else { 0 }
}

/// The CPU time of a process's own threads, finer than `/proc` has it.
pub fn own_cpu_micros(pid: i32) -> Option<u64> {
    // SAFETY: all-zero is a valid `timespec`, and the pointers are valid.
    let (mut clock, mut time): (_, libc::timespec) = (0, unsafe { mem::zeroed() });
    let is_read = unsafe {
        libc::clock_getcpuclockid(pid, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    is_read.then(|| time.tv_sec as u64 * 1_000_000 + time.tv_nsec as u64 / 1000)
}

fn own_pid() -> i32 {
    std::process::id() as i32
}

/// Parents come before their children, so a child that is waited for meanwhile is not counted
/// twice. Gives up after `most`.
pub fn descendants(most: usize) -> Vec<Process> {
    let mut found = Vec::new();
    let mut pending = children(own_pid());
    while let Some(pid) = pending.pop().filter(|_| found.len() < most) {
        found.extend(Process::read(pid));
        pending.extend(children(pid));
    }
    found
}

/// Whether our only descendant is this process of one thread.
pub fn is_alone(pid: i32) -> bool {
    let listed = |path: String| fs::read_to_string(path).ok();
    listed("/proc/thread-self/children".to_owned())
        .is_some_and(|ours| ours.trim() == pid.to_string())
        && listed(format!("/proc/{pid}/task/{pid}/children")).is_some_and(|its| its.is_empty())
}

pub fn is_descendant(pid: i32) -> bool {
    let parent = |pid: &i32| Process::read(*pid).map(|process| process.parent);
    std::iter::successors(parent(&pid), parent).any(|ancestor| ancestor == own_pid())
}

/// A child that has ended.
pub struct Reaped {
    pub pid: i32,
    pub status: i32,
    pub usage: libc::rusage,
}

/// Reaps children until there are none, or with `WNOHANG` none that has ended. Returns whether any
/// is left.
pub fn reap(flags: i32, reaped: &mut impl FnMut(Reaped)) -> bool {
    loop {
        // SAFETY: all-zero is a valid `rusage`, and the pointers are valid.
        let (mut status, mut usage) = (0, unsafe { mem::zeroed() });
        match unsafe { libc::wait4(-1, &mut status, flags | libc::__WALL, &mut usage) } {
            0 => return true,
            -1 if std::io::Error::last_os_error().raw_os_error() == Some(libc::EINTR) => {}
            -1 => return false,
            pid => reaped(Reaped { pid, status, usage }),
        }
    }
}

/// Kills generation after generation. Only our own children are named, whose ids cannot be reused
/// before we reap them.
pub fn kill_descendants(reaped: &mut impl FnMut(Reaped)) {
    while reap(libc::WNOHANG, reaped) {
        for pid in children(own_pid()) {
            // SAFETY: these take no pointers. Programs start in sessions of their own, so the
            // group is never ours.
            unsafe {
                if let group @ 2.. = libc::getpgid(pid) {
                    libc::kill(-group, libc::SIGKILL);
                }
                libc::kill(pid, libc::SIGKILL);
            }
        }
        std::thread::yield_now();
    }
}
