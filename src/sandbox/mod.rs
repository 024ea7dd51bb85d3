//! Runs programs under limits and, on Linux, in isolation. It knows nothing of grading.
//!
//! A [`Helper`] is one helper process, this same binary started again. It sets up its isolation
//! once and then runs one [`Job`] after another, each in a new case folder. It ends, with all that
//! it started, when its control pipe closes, so nothing outlives a `judge` that was killed.
//!
//! `helper` is `judge`'s end of that pipe. All of `helper_process` runs at the other end.
#![allow(unsafe_code)]

mod helper;
mod helper_process;
mod inputs;
mod job;
mod level;
mod messages;
mod relocate;
#[cfg(unix)]
mod rlimits;
mod scratch;
mod step;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
mod wire;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use tempfile::TempDir;

pub use helper::{Helper, carry_on, interrupt, interrupted};
pub use helper_process::serve_if_asked;
pub use job::{
    Ending, Handicap, Job, LAPS_FILE, LapMarks, Laps, Limit, Limits, Outcome, PROGRESS_FILE, Pipes,
    STDERR_FILE, Server, TreeBuild, Usage,
};
pub use level::Level;
pub use messages::Messages;
pub use relocate::names_the_case_folder;
#[cfg(unix)]
pub use rlimits::{inherited_shortfall, raise_soft_limits};
pub use scratch::Scratch;
pub use step::Step;
pub use system::{
    after_setup, detach, has_locale, in_turn, is_crash, is_file_too_large, own_binary,
    reset_signals, signal_name, system_folders, wait_at_most,
};
#[cfg(windows)]
pub use system::{inherited_shortfall, raise_soft_limits};
pub use wire::CASE_AT_FULL;

use self::inputs::InputCopies;
use crate::basics::Fault;

/// Takes a variable out of this process's environment, so that no child inherits it. It has to be
/// called before any thread is started.
pub fn take_from_environment(name: &str) -> Option<std::ffi::OsString> {
    let value = env::var_os(name)?;
    // SAFETY: there is no other thread yet.
    unsafe { env::remove_var(name) };
    Some(value)
}

pub struct Sandbox {
    level: Level,
    hidden: Vec<PathBuf>,
    root: Scratch,
    inputs: Arc<InputCopies>,
    as_nobody: bool,
}

impl Sandbox {
    /// Proves by a trial run that `level` works here. `private` paths stay out of reach even if
    /// they lie under a folder that programs need.
    pub fn open(level: Level, private: &[PathBuf]) -> Result<Sandbox, Fault> {
        scratch::remove_abandoned();
        let root = Scratch::new();
        let root = root.map_err(|error| Fault::io("make a folder in", &env::temp_dir(), error))?;
        // Programs that run as another user pass through it to their own folders, unable to list it.
        system::set_mode(root.path(), 0o711).map_err(|e| Fault::io("prepare", root.path(), e))?;
        let hidden = hidden_paths(private, root.path());
        let inputs =
            system::real_path(root.path()).and_then(|root| InputCopies::new(root.join("inputs")));
        let inputs =
            Arc::new(inputs.map_err(|error| Fault::io("make a folder in", root.path(), error))?);
        let sandbox = Sandbox { level, hidden, root, inputs, as_nobody: false };
        if level != Level::None {
            // One kill from outside must not cost a whole class its level.
            sandbox.trial().or_else(|_| sandbox.trial())?;
        }
        Ok(sandbox)
    }

    /// Level `none` for root on Linux: programs run as `nobody`, and the `private` folders are
    /// closed to all but their owner.
    pub fn as_another_user(private: &[PathBuf]) -> Result<Sandbox, Fault> {
        for folder in private.iter().filter(|folder| folder.exists()) {
            system::set_mode(folder, 0o700).map_err(|error| Fault::io("close", folder, error))?;
        }
        let sandbox = Sandbox { as_nobody: true, ..Sandbox::open(Level::None, private)? };
        sandbox.trial().map(|()| sandbox)
    }

    fn trial(&self) -> Result<(), Fault> {
        let build_folder = self.new_build_folder()?;
        let argv = ["/bin/sh", "-c", "exit 42"].map(String::from).into();
        let job = Job { argv, ..Job::new(Limits::GENEROUS) };
        match self.start_helper(build_folder.path(), &[], None)?.run(&job)?.ending {
            Ending::Exit(42) => Ok(()),
            other => Err(Fault::Sandbox(format!("a trial program ended with {other:?}"))),
        }
    }

    pub fn level(&self) -> Level {
        self.level
    }

    /// The real paths that programs are kept from.
    pub fn hidden(&self) -> &[PathBuf] {
        &self.hidden
    }

    /// A new folder for built programs, which the helpers that are given it can read.
    pub fn new_build_folder(&self) -> Result<TempDir, Fault> {
        let make = || {
            let build_folder =
                tempfile::Builder::new().prefix("").rand_bytes(12).tempdir_in(self.root.path())?;
            system::set_mode(build_folder.path(), 0o755).map(|()| build_folder)
        };
        make().map_err(|error| Fault::io("make a folder in", self.root.path(), error))
    }

    /// Starts a helper whose programs can read the system's folders, `build_folder` and `exposed`.
    /// With `pipes`, those are their standard input and output.
    pub fn start_helper(
        &self,
        build_folder: &Path,
        exposed: &[PathBuf],
        pipes: Option<Pipes>,
    ) -> Result<Helper, Fault> {
        let home = self.new_build_folder()?;
        let real = |path: &Path| system::real_path(path).map_err(|e| Fault::io("find", path, e));
        let setup = wire::Setup {
            level: self.level,
            home: real(home.path())?,
            build_folder: real(build_folder)?,
            inputs: self.inputs.folder().to_owned(),
            exposed: exposed.to_vec(),
            hidden: self.hidden.clone(),
            as_nobody: self.as_nobody,
            has_pipes: pipes.is_some(),
        };
        Helper::start(&setup, home, self.inputs.clone(), pipes)
    }
}

/// The real paths that programs are kept from: the `private` ones, the user's own, and `root`.
fn hidden_paths(private: &[PathBuf], root: &Path) -> Vec<PathBuf> {
    // What is not there yet, such as the results, is hidden along with the folder that will hold it.
    let mut hidden: Vec<PathBuf> =
        private.iter().filter_map(|path| nearest_existing(path)).collect();
    if let Some(home) = env::home_dir() {
        hidden.extend(["", ".local", ".local/share"].map(|within| home.join(within)));
    }
    hidden.push(root.to_owned());
    hidden.iter().filter_map(|path| fs::canonicalize(path).ok()).collect()
}

fn nearest_existing(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.ancestors().find(|above| above.exists()).map(Path::to_owned)
}

/// Writes a built program's file in a build folder, for any user to read and run.
pub fn put_in_build_folder(build_folder: &Path, name: &str, bytes: &[u8]) -> Result<(), Fault> {
    let path = build_folder.join(name);
    let write = || {
        fs::create_dir_all(path.parent().unwrap_or(build_folder))?;
        fs::write(&path, bytes)?;
        let mut made = path.ancestors().take_while(|made| *made != build_folder);
        made.try_for_each(|made| system::set_mode(made, 0o755))
    };
    write().map_err(|error| Fault::io("write", &path, error))
}
