//! Runs programs under limits and, on Linux, in isolation. It knows nothing of grading.
//!
//! A [`Cell`] is one helper process, this same binary started again. It sets up its isolation
//! once and then runs one [`Job`] after another, each in a new case folder. It ends, with all that
//! it started, when its control pipe closes, so nothing outlives a `judge` that was killed.
#![allow(unsafe_code)]

mod cell;
mod folder;
mod helper;
mod job;
#[cfg(target_os = "linux")]
mod linux;
mod portable;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
mod wire;

use std::path::{Path, PathBuf};
use std::{env, fmt, fs};

use serde::{Deserialize, Serialize};
use tempfile::TempDir;

pub use cell::{Cell, interrupt, interrupted};
pub use helper::serve_if_asked;
pub use job::{Ending, Job, Limit, Limits, Outcome, Usage};
pub use system::{detach, reset_signals, signal_name};

use crate::fault::Fault;

/// How much isolation runs get, best first.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Namespaces, Landlock and seccomp
    Full,
    /// Landlock and seccomp, for hosts that refuse user namespaces
    Landlock,
    /// Limits only: programs can read and change your files
    None,
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Level::Full => "full",
            Level::Landlock => "landlock",
            Level::None => "none",
        })
    }
}

pub type Pipes = (std::io::PipeReader, std::io::PipeWriter);

pub struct Sandbox {
    level: Level,
    hidden: Vec<PathBuf>,
    root: TempDir,
    as_nobody: bool,
}

impl Sandbox {
    /// Proves by a trial run that `level` works here. `private` paths stay out of reach even if
    /// they lie under a folder that programs need.
    pub fn open(level: Level, private: &[PathBuf]) -> Result<Sandbox, Fault> {
        let root = tempfile::Builder::new().prefix("judge-").tempdir();
        let root = root.map_err(|error| Fault::io("make a folder in", &env::temp_dir(), error))?;
        // Programs that run as another user pass through it to their own folders, unable to list it.
        system::set_mode(root.path(), 0o711).map_err(|e| Fault::io("prepare", root.path(), e))?;
        let home = env::home_dir().into_iter();
        let personal = home.flat_map(|home| ["", ".local", ".local/share"].map(|at| home.join(at)));
        // What is not there yet, such as the results, is hidden along with the folder that will hold it.
        let existing = |path: &PathBuf| {
            std::path::absolute(path)
                .ok()?
                .ancestors()
                .find(|above| above.exists())
                .map(Path::to_owned)
        };
        let hidden =
            private.iter().filter_map(existing).chain(personal).chain([root.path().to_owned()]);
        let hidden = hidden.filter_map(|path| fs::canonicalize(path).ok()).collect();
        let sandbox = Sandbox { level, hidden, root, as_nobody: false };
        if level != Level::None {
            sandbox.trial()?;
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
        let shelf = self.shelf()?;
        let argv = ["/bin/sh", "-c", "exit 42"].map(String::from).into();
        let job = Job { argv, ..Job::new(Limits::GENEROUS) };
        match self.cell(shelf.path(), &[], None)?.run(&job)?.ending {
            Ending::Exit(42) => Ok(()),
            other => Err(Fault::Sandbox(format!("a trial program ended with {other:?}"))),
        }
    }

    pub fn level(&self) -> Level {
        self.level
    }

    /// A new folder for built programs, which the cells that are given it can read.
    pub fn shelf(&self) -> Result<TempDir, Fault> {
        let make = || {
            let shelf =
                tempfile::Builder::new().prefix("").rand_bytes(12).tempdir_in(&self.root)?;
            system::set_mode(shelf.path(), 0o755).map(|()| shelf)
        };
        make().map_err(|error| Fault::io("make a folder in", self.root.path(), error))
    }

    /// Starts a helper whose programs can read the system's folders, `shelf` and `exposed`.
    /// With `pipes`, those are their standard input and output.
    pub fn cell(
        &self,
        shelf: &Path,
        exposed: &[PathBuf],
        pipes: Option<Pipes>,
    ) -> Result<Cell, Fault> {
        let home = self.shelf()?;
        let real = |path: &Path| system::real_path(path).map_err(|e| Fault::io("find", path, e));
        let setup = wire::Setup {
            level: self.level,
            home: real(home.path())?,
            shelf: real(shelf)?,
            exposed: exposed.to_vec(),
            hidden: self.hidden.clone(),
            as_nobody: self.as_nobody,
            has_pipes: pipes.is_some(),
        };
        Cell::start(&setup, home, pipes)
    }
}

/// Writes a built program's file on a shelf, for any user to read and run.
pub fn shelve(shelf: &Path, name: &str, bytes: &[u8]) -> Result<(), Fault> {
    let path = shelf.join(name);
    let write = || {
        fs::create_dir_all(path.parent().unwrap_or(shelf))?;
        fs::write(&path, bytes)?;
        let mut made = path.ancestors().take_while(|made| *made != shelf);
        made.try_for_each(|made| system::set_mode(made, 0o755))
    };
    write().map_err(|error| Fault::io("write", &path, error))
}
