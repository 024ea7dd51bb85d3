//! What the sandbox needs from Windows, where only the clock and the output are limited.

use std::ffi::{CStr, OsString};
use std::fs::{self, File};
use std::os::windows::io::{AsRawHandle, FromRawHandle};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;
use std::{env, io};

use wait_timeout::ChildExt;

use super::{Ending, Job, Limits, Pipes};

const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

pub fn reset_signals() {}

pub fn signal_name(signal: i32) -> String {
    format!("signal {signal}")
}

pub fn is_crash(_signal: i32) -> bool {
    false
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

pub fn create_runnable(path: &Path) -> io::Result<File> {
    File::create(path)
}

pub fn link(target: &Path, at: &Path) -> io::Result<()> {
    std::os::windows::fs::symlink_dir(target, at)
}

pub fn open_up(_folder: &Path, _metadata: &fs::Metadata) {}

pub fn retry_while_busy<T>(mut start: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    start()
}

pub fn adopt_orphans() -> io::Result<()> {
    Ok(())
}

pub fn limit(_command: &mut Command, _job: &Job) {}

pub fn kill_tree(child: &mut Child) {
    if matches!(child.try_wait(), Ok(None)) {
        let mut taskkill = Command::new("taskkill");
        taskkill.args(["/T", "/F", "/PID", &child.id().to_string()]);
        let _ = taskkill.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status();
        let _ = child.kill();
    }
}

pub fn ending(status: ExitStatus) -> Ending {
    Ending::Exit(status.code().unwrap_or(-1))
}

pub fn is_access_denied(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::PermissionDenied
}
