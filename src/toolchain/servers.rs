//! The helpers that hold a started interpreter or compiler. Submissions take turns at them.
//!
//! Such a helper's build folder holds only our own scripts, and each job has a new case folder, so
//! one submission leaves nothing there for the next.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};

use tempfile::TempDir;

use crate::basics::Fault;
use crate::cache::{Key, key};
use crate::files::File;
use crate::sandbox::{self, Helper, Job, Outcome, Sandbox};

/// Where a server's command finds these.
pub const PYTHON_HOOK_FOLDER: &str = "{build_folder}/python";
/// It has copies of a harness, since a server starts before its first job has any files.
pub const HARNESS_FOLDER: &str = "{build_folder}/judge";
pub const JAVAC_SERVER_FOLDER: &str = "{build_folder}/java";

const SCRIPTS: [(&str, &str); 5] = [
    ("python/judge_harness.py", include_str!("harness/judge_harness.py")),
    ("python/judge_harness_content.py", include_str!("harness/judge_harness_content.py")),
    ("python/judge_harness_setup.py", include_str!("harness/judge_harness_setup.py")),
    ("python/sitecustomize.py", include_str!("harness/sitecustomize.py")),
    ("java/CompileServer.java", include_str!("harness/CompileServer.java")),
];

/// For each core. The server that has waited longest makes room.
const MOST_IDLE: usize = 4;

#[derive(Default)]
pub struct Servers {
    idle: Mutex<VecDeque<(Key, Helper)>>,
    scripts: OnceLock<Result<TempDir, Fault>>,
    harness: OnceLock<Result<(), Fault>>,
}

impl Servers {
    /// Runs a job that names a server. `exposed` are its toolchain's folders.
    pub fn run(&self, sandbox: &Sandbox, exposed: &[PathBuf], job: &Job) -> Result<Outcome, Fault> {
        let folders = exposed.iter().map(|folder| folder.as_os_str().as_encoded_bytes());
        let key = key(&(Vec::from_iter(folders), job.recipe()));
        let mut helper = match self.take(key) {
            Some(helper) => helper,
            None => {
                let scripts = self.scripts.get_or_init(|| write_scripts(sandbox));
                let scripts = scripts.as_ref().map_err(Fault::clone)?;
                if starts_a_harness(job) {
                    self.harness.get_or_init(|| copy_harness(job, scripts)).clone()?;
                }
                sandbox.start_helper(scripts.path(), exposed, None)?
            }
        };
        let outcome = helper.run(job)?;
        drop(self.put_back(key, helper));
        Ok(outcome)
    }

    fn take(&self, key: Key) -> Option<Helper> {
        let mut idle = self.idle.lock().unwrap();
        let at = idle.iter().rposition(|(own, _)| *own == key)?;
        idle.remove(at).map(|(_, helper)| helper)
    }

    /// Returns the one that had to make room, to be ended outside the lock.
    fn put_back(&self, key: Key, helper: Helper) -> Option<(Key, Helper)> {
        static CORES: OnceLock<usize> = OnceLock::new();
        let cores =
            CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from));
        let mut idle = self.idle.lock().unwrap();
        idle.push_back((key, helper));
        if idle.len() > MOST_IDLE * cores { idle.pop_front() } else { None }
    }
}

fn write_scripts(sandbox: &Sandbox) -> Result<TempDir, Fault> {
    let folder = sandbox.new_build_folder()?;
    for (name, text) in SCRIPTS {
        sandbox::put_in_build_folder(folder.path(), name, text.as_bytes())?;
    }
    Ok(folder)
}

fn starts_a_harness(job: &Job) -> bool {
    let mut words = job.server.iter().flat_map(|server| &server.argv);
    words.any(|word| word.starts_with(HARNESS_FOLDER))
}

/// Its scripts and settings, which are the same for every job.
fn copy_harness(job: &Job, scripts: &TempDir) -> Result<(), Fault> {
    let is_of_it =
        |it: &&File| it.path.starts_with("judge/") && matches!(it.extension(), "py" | "ini");
    let mut files = job.files.iter().filter(is_of_it);
    files.try_for_each(|file| sandbox::put_in_build_folder(scripts.path(), &file.path, &file.bytes))
}
