//! What the sandbox needs from a Unix system.

use std::ffi::{CStr, OsString};
use std::fs::{self, File, OpenOptions, Permissions};
use std::io::Write;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, io, mem, ptr, thread};

use wait_timeout::ChildExt;

use super::step::Step;
use super::{Ending, Job, Pipes, rlimits};

/// `wait-timeout` misbehaves if SIGCHLD is inherited ignored or blocked.
pub fn reset_signals() {
    // SAFETY: plain calls with valid pointers, made before any thread starts.
    unsafe {
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        let mut none = mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, ptr::null_mut());
    }
}

pub fn signal_name(signal: i32) -> String {
    let known = match signal {
        libc::SIGSEGV => {
            "a segmentation fault (SIGSEGV): it used memory that is not its own, or recursed too \
             deep"
        }
        libc::SIGABRT => {
            "an abort (SIGABRT): a failed assertion, an uncaught exception or damaged memory"
        }
        libc::SIGFPE => "an arithmetic error (SIGFPE), such as a division by zero",
        libc::SIGILL => "an illegal instruction (SIGILL), often from a function with no return",
        libc::SIGTRAP => "a trap (SIGTRAP), often from undefined behaviour",
        libc::SIGBUS => "a bus error (SIGBUS): it used an address that does not exist",
        libc::SIGPIPE => "a write to a closed pipe (SIGPIPE)",
        libc::SIGKILL => "a kill (SIGKILL)",
        libc::SIGTERM => "a request to end (SIGTERM)",
        _ => return format!("signal {signal}"),
    };
    known.to_owned()
}

/// Whether this signal is how a mistake in a program ends it.
pub fn is_crash(signal: i32) -> bool {
    use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
    [SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGSYS].contains(&signal)
}

pub fn is_file_too_large(signal: i32) -> bool {
    signal == libc::SIGXFSZ
}

/// `None` if the child is still running after `patience`.
pub fn wait_at_most(child: &mut Child, patience: Duration) -> io::Result<Option<ExitStatus>> {
    // `wait-timeout` writes to a socket from its signal handler, and aborts if that is refused.
    static CAN_SEND: LazyLock<bool> = LazyLock::new(|| {
        UnixStream::pair().and_then(|(mut ours, _theirs)| ours.write(&[0])).is_ok()
    });
    if *CAN_SEND {
        return child.wait_timeout(patience);
    }
    let started = Instant::now();
    while child.try_wait()?.is_none() && started.elapsed() < patience {
        thread::sleep(Duration::from_millis(1));
    }
    child.try_wait()
}

pub fn has_locale(name: &CStr) -> bool {
    // SAFETY: the name is a valid C string, and the locale is freed only if it was made.
    unsafe {
        let locale = libc::newlocale(libc::LC_MONETARY_MASK, name.as_ptr(), ptr::null_mut());
        if !locale.is_null() {
            libc::freelocale(locale);
        }
        !locale.is_null()
    }
}

pub fn is_ours(file: &fs::Metadata) -> bool {
    // SAFETY: takes no pointers.
    file.uid() == unsafe { libc::geteuid() }
}

/// The bytes that can still be written on the disk that holds `path`, if the disk says.
#[allow(clippy::unnecessary_cast, reason = "the widths differ between systems")]
pub fn room_on_disk(path: &Path) -> Option<u64> {
    let path = std::ffi::CString::new(path.as_os_str().as_encoded_bytes()).ok()?;
    // SAFETY: all-zero is a valid `statvfs`, and the pointers are valid.
    let mut disk: libc::statvfs = unsafe { mem::zeroed() };
    if unsafe { libc::statvfs(path.as_ptr(), &mut disk) } != 0 || disk.f_blocks == 0 {
        return None;
    }
    let is_out_of_files = disk.f_files > 0 && disk.f_favail == 0;
    Some(if is_out_of_files {
        0
    } else {
        (disk.f_bavail as u64).saturating_mul(disk.f_frsize as u64)
    })
}

pub fn own_binary() -> io::Result<PathBuf> {
    // This name holds even if the binary is replaced during a run, and keeps the helper out of the
    // reach of `pkill judge`.
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { env::current_exe() }
}

pub fn helper_env() -> Vec<(OsString, OsString)> {
    env::vars_os().filter(|(name, _)| name == "JUDGE_LANDLOCK_ABI").collect()
}

pub fn detach(command: &mut Command) {
    command.process_group(0);
}

pub fn standard_streams() -> (File, File) {
    // SAFETY: the helper uses these descriptors through nothing else.
    unsafe { (File::from_raw_fd(0), File::from_raw_fd(1)) }
}

/// Gives a helper the pipes as its descriptors 3 and 4.
pub fn pass_pipes(command: &mut Command, (input, output): Pipes) -> io::Result<()> {
    let pipes = [File::from(OwnedFd::from(input)), File::from(OwnedFd::from(output))];
    for pipe in &pipes {
        // So that a program that runs as another user can open `/dev/stdin`.
        let _ = pipe.set_permissions(Permissions::from_mode(0o666));
    }
    let place = move || {
        // SAFETY: these take no pointers. The copies are out of the way of both targets.
        let copies = pipes
            .each_ref()
            .map(|pipe| unsafe { libc::fcntl(pipe.as_raw_fd(), libc::F_DUPFD_CLOEXEC, 5) });
        let placed =
            (3..).zip(copies).all(|(target, copy)| unsafe { libc::dup2(copy, target) } == target);
        if placed { Ok(()) } else { Err(io::Error::last_os_error()) }
    };
    // SAFETY: `place` only makes system calls.
    unsafe { command.pre_exec(place) };
    Ok(())
}

/// Copies of the pipes that the helper was given. It keeps the originals until it ends, so that the
/// other side learns of the program's end only after `judge` has.
pub fn passed_pipes() -> io::Result<[File; 2]> {
    // SAFETY: `pass_pipes` has opened these, and nothing closes them.
    let [input, output] = [3, 4].map(|fd| unsafe {
        libc::fcntl(fd, libc::F_SETFD, libc::FD_CLOEXEC);
        BorrowedFd::borrow_raw(fd).try_clone_to_owned()
    });
    Ok([input?.into(), output?.into()])
}

/// The name in `/proc` of the passed pipe that the program writes to.
#[cfg(target_os = "linux")]
pub fn passed_output() -> Option<PathBuf> {
    fs::read_link("/proc/self/fd/4").ok()
}

/// Lets go of that pipe early.
#[cfg(target_os = "linux")]
pub fn release_passed_output() {
    // SAFETY: takes no pointers. Standard error is the null device, which keeps the number taken.
    unsafe { libc::dup3(2, 4, libc::O_CLOEXEC) };
}

pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path)
}

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(mode))
}

pub fn create(path: &Path, is_runnable: bool) -> io::Result<File> {
    let mode = if is_runnable { 0o755 } else { 0o644 };
    OpenOptions::new().write(true).create(true).truncate(true).mode(mode).open(path)
}

pub fn link(target: &Path, at: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, at)
}

/// Gives a folder's owner all rights to it.
pub fn open_up(folder: &Path, metadata: &fs::Metadata) {
    if metadata.permissions().mode() & 0o700 == 0o700 {
        return;
    }
    // A running program could swap the folder for a link, which `chmod` would follow.
    if let Ok(path) = std::ffi::CString::new(folder.as_os_str().as_encoded_bytes()) {
        // SAFETY: the path is a valid C string.
        unsafe { libc::fchmodat(libc::AT_FDCWD, path.as_ptr(), 0o700, libc::AT_SYMLINK_NOFOLLOW) };
    }
}

/// A program that `judge` has just written is busy while a helper that another thread is starting
/// still holds a copy of its descriptor.
pub fn retry_while_busy<T>(mut start: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for _ in 0..1000 {
        match start() {
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                thread::sleep(Duration::from_millis(2));
            }
            other => return other,
        }
    }
    start()
}

/// The helper adopts the orphans of its runs.
pub fn prepare_helper() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    Ok(())
}

/// One command that runs these in turn until one fails. Their words are the shell's arguments, so
/// it never reads them. It also gives a file that cannot be started an ordinary exit code.
pub fn in_turn(steps: &[Step]) -> Vec<String> {
    let mut words = Vec::new();
    let mut texts = Vec::from_iter(steps.iter().map(|step| shell_text(step, &mut words)));
    // The last one takes the shell's place, so that a signal that ends it is seen.
    let last = format!("exec {}", texts.pop().unwrap_or_default());
    texts.push(last);
    by_the_shell(&texts.join(" && "), words)
}

/// Likewise, but the `setup` has no input and prints to the file `log`. If it succeeds, the file
/// `done` is made.
pub fn after_setup(setup: &[Step], last: &Step, log: &str, done: &str) -> Vec<String> {
    let mut words = vec![log.to_owned(), done.to_owned()];
    let setup = Vec::from_iter(setup.iter().map(|step| shell_text(step, &mut words))).join(" && ");
    let last = shell_text(last, &mut words);
    by_the_shell(&format!(r#"({setup}) </dev/null >"$1" 2>&1 && echo >"$2" && exec {last}"#), words)
}

/// Adds a step's words to the shell's arguments, and returns what calls them up.
fn shell_text(step: &Step, words: &mut Vec<String>) -> String {
    let mut text = Vec::new();
    for (at, word) in step.words.iter().enumerate() {
        words.push(word.clone());
        let quote = if step.patterns.contains(&at) { "" } else { "\"" };
        text.push(format!("{quote}${{{}}}{quote}", words.len()));
    }
    text.join(" ")
}

fn by_the_shell(script: &str, words: Vec<String>) -> Vec<String> {
    ["/bin/sh", "-c", script, "sh"].map(String::from).into_iter().chain(words).collect()
}

/// A relative path is taken from the program's own working directory as it is.
pub fn program_path(program: &str, _cwd: &Path) -> PathBuf {
    program.into()
}

/// Where the system's own programs are.
pub fn system_folders() -> Vec<PathBuf> {
    ["/usr/local/bin", "/usr/bin", "/bin"].map(PathBuf::from).into()
}

pub fn limit(command: &mut Command, job: &Job) {
    let (limits, has_terminal) = (job.limits, job.dialogue.is_some());
    let prepare = move || {
        rlimits::apply(&limits)?;
        // SAFETY: takes no pointers. A session of its own also leaves the terminal behind.
        unsafe { libc::setsid() };
        if has_terminal {
            adopt_terminal(0);
        }
        Ok(())
    };
    // SAFETY: `prepare` only makes system calls.
    unsafe { command.pre_exec(prepare) };
}

/// Makes a terminal that of the caller's new session, for `/dev/tty`. Safe between `fork` and `exec`.
pub fn adopt_terminal(descriptor: libc::c_int) {
    // SAFETY: this request takes no pointer. Its type differs between systems.
    unsafe { libc::ioctl(descriptor, libc::TIOCSCTTY as _, 0) };
}

pub fn kill_tree(child: &mut Child) {
    // SAFETY: takes no pointers. The child leads a process group of its own.
    unsafe { libc::kill(-(child.id() as i32), libc::SIGKILL) };
    let _ = child.kill();
}

pub fn ending(status: ExitStatus) -> Ending {
    match status.signal() {
        Some(signal) => Ending::Signal(signal),
        None => Ending::Exit(status.code().unwrap_or(-1)),
    }
}

pub fn is_access_denied(error: &io::Error) -> bool {
    error.raw_os_error() == Some(libc::EACCES)
}

/// What processes have used, as the kernel counts it.
#[derive(Clone, Copy, Default)]
pub struct Spent {
    pub cpu_micros: u64,
    pub peak_kib: u64,
}

impl Spent {
    /// Of the helper's totals. They keep the highest peak so far, which is new only if it has risen.
    pub fn since(self, before: Spent) -> Spent {
        let peak_kib = if self.peak_kib > before.peak_kib { self.peak_kib } else { 0 };
        Spent { cpu_micros: self.cpu_micros - before.cpu_micros, peak_kib }
    }
}

pub fn spent(usage: &libc::rusage) -> Spent {
    let micros = |time: libc::timeval| time.tv_sec as u64 * 1_000_000 + time.tv_usec as u64;
    let unit = if cfg!(target_os = "macos") { 1024 } else { 1 };
    Spent {
        cpu_micros: micros(usage.ru_utime) + micros(usage.ru_stime),
        peak_kib: usage.ru_maxrss as u64 / unit,
    }
}

pub fn spent_by_children() -> Spent {
    // SAFETY: all-zero is a valid `rusage`, and the pointer is valid.
    unsafe {
        let mut usage = mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        spent(&usage)
    }
}
