//! What the sandbox needs from Windows.

use std::ffi::{CStr, OsString};
use std::fs::{self, File};
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{self, Child, Command, ExitStatus, Stdio};
use std::time::Duration;
use std::{env, io, ptr, thread};

use wait_timeout::ChildExt;
use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_DIR_NOT_EMPTY, ERROR_SHARING_VIOLATION, HANDLE_FLAG_INHERIT,
    STATUS_ACCESS_VIOLATION, STATUS_BREAKPOINT, STATUS_DLL_NOT_FOUND, STATUS_HEAP_CORRUPTION,
    STATUS_ILLEGAL_INSTRUCTION, STATUS_INTEGER_DIVIDE_BY_ZERO, STATUS_STACK_BUFFER_OVERRUN,
    STATUS_STACK_OVERFLOW, SetHandleInformation,
};
use windows_sys::Win32::Storage::FileSystem::GetDiskFreeSpaceExW;
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED};

use super::step::Step;
use super::{Ending, Job, Limits, Pipes};
use crate::files::is_legal_on_windows;

/// Makes this binary run commands in turn, as its first argument.
const IN_TURN_ARGUMENT: &str = "--sandbox-in-turn";

/// As a shell has it.
const CANNOT_START: i32 = 127;

pub fn reset_signals() {}

/// A child is given copies of the streams that are meant for it. If it also had a helper's own
/// pipes, it could write into the replies, or keep them open for ever.
pub fn keep_streams_from_children() {
    for stream in
        [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()]
    {
        // SAFETY: takes no pointers, and fails for a stream that is not there.
        unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0) };
    }
}

/// The status that a crash ends a program with stands for a signal here.
pub fn signal_name(status: i32) -> String {
    let known = match status {
        STATUS_ACCESS_VIOLATION => "an access violation: it used memory that is not its own",
        STATUS_STACK_OVERFLOW => "a stack overflow: it recursed too deep",
        STATUS_INTEGER_DIVIDE_BY_ZERO => "a division by zero",
        STATUS_STACK_BUFFER_OVERRUN | STATUS_HEAP_CORRUPTION => {
            "an abort: a failed assertion, an uncaught exception or damaged memory"
        }
        STATUS_ILLEGAL_INSTRUCTION => {
            "an illegal instruction, often from a function with no return"
        }
        STATUS_BREAKPOINT => "a trap, often from undefined behaviour",
        STATUS_DLL_NOT_FOUND => "a failure to start, for want of a DLL",
        _ => return format!("the status {status:#X}"),
    };
    known.to_owned()
}

pub fn is_crash(status: i32) -> bool {
    status as u32 >> 28 == 0xC || status == STATUS_BREAKPOINT
}

pub fn is_file_too_large(_signal: i32) -> bool {
    false
}

pub fn wait_at_most(child: &mut Child, patience: Duration) -> io::Result<Option<ExitStatus>> {
    child.wait_timeout(patience)
}

pub fn has_locale(_name: &CStr) -> bool {
    false
}

/// Each user has a temporary folder of their own.
pub fn is_ours(_file: &fs::Metadata) -> bool {
    true
}

/// The bytes that can still be written on the disk that holds `path`, if the disk says.
pub fn room_on_disk(path: &Path) -> Option<u64> {
    let path = Vec::from_iter(path.as_os_str().encode_wide().chain([0]));
    let (mut room, unwanted) = (0, ptr::null_mut());
    // SAFETY: the path ends in a null, and the last two arguments may be null.
    (unsafe { GetDiskFreeSpaceExW(path.as_ptr(), &mut room, unwanted, unwanted) } != 0)
        .then_some(room)
}

pub fn raise_soft_limits() {}

pub fn inherited_shortfall(_case: &Limits, _build: &Limits) -> Option<String> {
    None
}

pub fn own_binary() -> io::Result<PathBuf> {
    env::current_exe()
}

/// Windows programs do not start without these.
pub fn helper_env() -> Vec<(OsString, OsString)> {
    let needed = ["SystemRoot", "SystemDrive", "ComSpec", "PATHEXT"];
    needed.into_iter().filter_map(|name| Some((name.into(), env::var_os(name)?))).collect()
}

pub fn detach(command: &mut Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
}

pub fn standard_streams() -> (File, File) {
    let (input, output) = (io::stdin().as_raw_handle(), io::stdout().as_raw_handle());
    // SAFETY: the helper uses these handles through nothing else.
    unsafe { (File::from_raw_handle(input), File::from_raw_handle(output)) }
}

pub fn pass_pipes(_command: &mut Command, _pipes: Pipes) -> io::Result<()> {
    Err(io::Error::other("interactive problems are not supported on Windows"))
}

pub fn passed_pipes() -> io::Result<[File; 2]> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Not `canonicalize`, whose `\\?\` paths many compilers cannot read.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    std::path::absolute(path)
}

pub fn set_mode(_path: &Path, _mode: u32) -> io::Result<()> {
    Ok(())
}

/// Writing to `con.py` or `a:b.py` would succeed, and leave no such file.
pub fn create(path: &Path, _is_runnable: bool) -> io::Result<File> {
    if !path.file_name().is_some_and(|name| is_legal_on_windows(&name.to_string_lossy())) {
        return Err(io::Error::other("Windows allows no such name; rename it, or grade on Linux"));
    }
    File::create(path)
}

pub fn link(target: &Path, at: &Path) -> io::Result<()> {
    std::os::windows::fs::symlink_dir(target, at)
}

pub fn open_up(_folder: &Path, _metadata: &fs::Metadata) {}

/// A virus scanner holds a new file open for a moment.
pub fn retry_while_busy<T>(mut work: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let busy = [ERROR_SHARING_VIOLATION, ERROR_ACCESS_DENIED, ERROR_DIR_NOT_EMPTY];
    for _ in 0..100 {
        match work() {
            Err(error)
                if error.raw_os_error().is_some_and(|code| busy.contains(&(code as u32))) =>
            {
                thread::sleep(Duration::from_millis(20));
            }
            other => return other,
        }
    }
    work()
}

/// Programs inherit this, so that a crash opens no dialog and ends at once.
pub fn prepare_helper() -> io::Result<()> {
    // SAFETY: takes no pointers.
    unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
    Ok(())
}

/// One command that runs these in turn until one fails. It is this binary, as `cmd.exe` would read
/// their words. It also gives a file that cannot be started an ordinary exit code.
pub fn in_turn(steps: &[Step]) -> Vec<String> {
    with_own_binary(steps, ["0", "", ""])
}

/// Likewise, but the `setup` has no input and prints to the file `log`. If it succeeds, the file
/// `done` is made.
pub fn after_setup(setup: &[Step], last: &Step, log: &str, done: &str) -> Vec<String> {
    let steps = [setup, std::slice::from_ref(last)].concat();
    with_own_binary(&steps, [&setup.len().to_string(), log, done])
}

/// `setup` is how many of the steps are that, and its two files.
fn with_own_binary(steps: &[Step], setup: [&str; 3]) -> Vec<String> {
    let own = own_binary().unwrap_or_default().to_string_lossy().into_owned();
    let mut argv = vec![own, IN_TURN_ARGUMENT.to_owned()];
    argv.extend(setup.map(String::from));
    for step in steps {
        argv.push(step.words.len().to_string());
        argv.extend_from_slice(&step.words);
    }
    argv
}

/// Returns only if this process was not started by [`in_turn`] or [`after_setup`].
pub fn run_in_turn_if_asked() {
    let mut words = env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    if words.next().as_deref() != Some(IN_TURN_ARGUMENT) {
        return;
    }
    let [count, log, done] = std::array::from_fn(|_| words.next().unwrap_or_default());
    let mut setup_left: usize = count.parse().unwrap_or(0);
    while let Some(length @ 1..) = words.next().and_then(|length| length.parse().ok()) {
        let command = Vec::from_iter(words.by_ref().take(length));
        match run_step(&command, (setup_left > 0).then_some(log.as_str())) {
            Ok(status) if status.success() => {}
            Ok(status) => process::exit(status.code().unwrap_or(1)),
            Err(error) => {
                eprintln!("{}: {error}", command[0]);
                process::exit(CANNOT_START);
            }
        }
        if setup_left == 1 && fs::write(&done, "\n").is_err() {
            process::exit(CANNOT_START);
        }
        setup_left = setup_left.saturating_sub(1);
    }
    process::exit(0);
}

fn run_step(words: &[String], log: Option<&str>) -> io::Result<ExitStatus> {
    let mut command = Command::new(program_path(&words[0], Path::new(".")));
    command.args(&words[1..]);
    if let Some(log) = log {
        let log = File::options().create(true).append(true).open(log)?;
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
    }
    command.status()
}

/// Windows would take a relative path from our working directory, and not from the program's.
pub fn program_path(program: &str, cwd: &Path) -> PathBuf {
    let path = cwd.join(program);
    real_path(&path).unwrap_or(path)
}

/// Where the system's own programs are.
pub fn system_folders() -> Vec<PathBuf> {
    let root = PathBuf::from(env::var_os("SystemRoot").unwrap_or(r"C:\Windows".into()));
    vec![root.join("System32"), root]
}

/// The limits are those of a job object, which the program is put in before it runs.
pub fn limit(command: &mut Command, _job: &Job) {
    command.creation_flags(CREATE_SUSPENDED);
}

pub fn ending(status: ExitStatus) -> Ending {
    match status.code().unwrap_or(-1) {
        code if is_crash(code) => Ending::Signal(code),
        // `exit(-1)` is 255 in a golden from any system.
        code @ -255..0 => Ending::Exit(code + 256),
        code => Ending::Exit(code.saturating_abs()),
    }
}

pub fn is_access_denied(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::PermissionDenied
}
