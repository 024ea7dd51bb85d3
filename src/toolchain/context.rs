//! Where one submission is built and run: its build folder and its helpers.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, RwLock};

use tempfile::TempDir;
use tracing::info;

use super::blame::{self, Task};
use super::describe;
use super::find::Toolchain;
use super::notebooks::Stoppers;
use super::servers::Servers;
use super::warm::{self, Preloads};
use crate::basics::{Fault, count_a_job};
use crate::cache::{Cache, Memo};
use crate::sandbox::{self, Ending, Helper, Job, Limit, Outcome, Sandbox};

/// How much longer on the clock a run gets when it is repeated alone.
const PATIENCE: u64 = 4;

/// What the programs of all submissions share.
#[derive(Clone, Copy)]
pub struct Shared<'a> {
    pub sandbox: &'a Sandbox,
    pub cache: Option<&'a Cache>,
    /// Every run holds this to read. A run that has to be alone holds it to write.
    pub cpu_lock: &'a RwLock<()>,
    pub servers: &'a Servers,
    pub memo: &'a Memo,
}

pub struct BuildContext<'a> {
    pub shared: Shared<'a>,
    pub toolchain: Arc<Toolchain>,
    pub stoppers: Stoppers,
    /// Folders that a trial may read besides the toolchain's.
    more_exposed: Vec<PathBuf>,
    /// How many programs share the build folder.
    programs: AtomicUsize,
    /// One helper, unless idle workers join in on this submission.
    idle: Mutex<Vec<Helper>>,
    build_folder: OnceLock<Result<TempDir, Fault>>,
    /// A fork server has failed here with the program's imports, so the next goes without them.
    cannot_preload: AtomicBool,
    /// A fork server has failed here without them, so none is tried again.
    is_cold: AtomicBool,
}

impl<'a> BuildContext<'a> {
    pub fn new(shared: Shared<'a>, toolchain: Arc<Toolchain>) -> BuildContext<'a> {
        BuildContext {
            shared,
            toolchain,
            stoppers: Stoppers::default(),
            more_exposed: Vec::new(),
            programs: 0.into(),
            idle: Mutex::default(),
            build_folder: OnceLock::new(),
            cannot_preload: false.into(),
            is_cold: false.into(),
        }
    }

    /// Another, for a trial whose outcomes must not be cached.
    pub fn with_more_exposed(&self, folders: &[PathBuf]) -> BuildContext<'a> {
        let plain =
            BuildContext::new(Shared { cache: None, ..self.shared }, self.toolchain.clone());
        BuildContext { more_exposed: folders.to_vec(), ..plain }
    }

    fn exposed(&self) -> Vec<PathBuf> {
        [&self.toolchain.exposed[..], &self.more_exposed, self.common_folder().as_slice()].concat()
    }

    /// A number that no other program in the build folder has.
    pub fn next_slot(&self) -> usize {
        self.programs.fetch_add(1, Ordering::Relaxed)
    }

    pub fn build_folder(&self) -> Result<&Path, Fault> {
        let folder = self.build_folder.get_or_init(|| self.shared.sandbox.new_build_folder());
        folder.as_ref().map(TempDir::path).map_err(Fault::clone)
    }

    /// Runs a Python job forked from a started interpreter. It is run cold after all if that fails,
    /// or if it ends near the memory limit.
    pub fn run_warm(&self, job: &Job, preloads: &Preloads) -> Result<Outcome, Fault> {
        let fewer = Preloads { of_harness: preloads.of_harness.clone(), ..Preloads::default() };
        let has_more = !preloads.of_program.is_empty() || preloads.is_forked_late;
        let heavy = has_more.then_some((preloads, &self.cannot_preload));
        for (preloads, has_failed) in heavy.into_iter().chain([(&fewer, &self.is_cold)]) {
            if has_failed.load(Ordering::Relaxed) || job.uses_build_folder() {
                continue;
            }
            match self.run(&warm::forked(job, preloads)) {
                Ok(outcome) if warm::is_clear_of_the_limit(&outcome, job) => return Ok(outcome),
                Ok(_) => {
                    info!(target: "warm", "it ended near the memory limit, so it is run again cold");
                    break;
                }
                Err(Fault::Interrupted) => return Err(Fault::Interrupted),
                Err(_) => {
                    info!(target: "warm", "the started interpreter failed, so less is loaded ahead, or nothing");
                    has_failed.store(true, Ordering::Relaxed);
                }
            }
        }
        self.run(job)
    }

    pub fn run(&self, job: &Job) -> Result<Outcome, Fault> {
        self.run_fairly(job, Task::Run, |job| self.run_once(job, Task::Run))
    }

    pub fn build(&self, job: &Job) -> Result<Outcome, Fault> {
        self.run_fairly(job, Task::Build, |job| self.run_once(job, Task::Build))
    }

    /// Calls `run` as often as it takes for the outcome not to be the machine's doing.
    pub fn run_fairly(
        &self,
        job: &Job,
        task: Task,
        mut run: impl FnMut(&Job) -> Result<Outcome, Fault>,
    ) -> Result<Outcome, Fault> {
        self.retry_if_starved(job, |job| blame::until_undisturbed(job, task, &mut run))
    }

    /// One try at a shortcut, which is not repeated.
    pub fn attempt(&self, job: &Job) -> Result<Outcome, Fault> {
        let _beside_others = self.shared.cpu_lock.read().unwrap();
        blame::unless_disturbed(self.run_once(job, Task::Build)?, Task::Build)
    }

    /// The same, in a helper that has `folder` for its build folder.
    pub fn attempt_beside(&self, folder: &Path, job: &Job) -> Result<Outcome, Fault> {
        let _beside_others = self.shared.cpu_lock.read().unwrap();
        let mut helper = self.shared.sandbox.start_helper(folder, &self.exposed(), None)?;
        blame::unless_disturbed(told(job, Task::Build, helper.run(job))?, Task::Build)
    }

    /// Runs a job. If the clock ran out while it was waiting for CPU, it is run again, alone.
    fn retry_if_starved(
        &self,
        job: &Job,
        mut run: impl FnMut(&Job) -> Result<Outcome, Fault>,
    ) -> Result<Outcome, Fault> {
        let allowed = job.laps.as_ref().map_or(job.limits.wall_ms, |laps| laps.wall_ms);
        let was_starved = |outcome: &Outcome| {
            let unhindered = outcome.usage.wall_ms.saturating_sub(outcome.usage.waited_ms);
            outcome.ending == Ending::Over(Limit::Wall) && unhindered < allowed - allowed / 10
        };
        let outcome = {
            let _beside_others = self.shared.cpu_lock.read().unwrap();
            run(job)?
        };
        if !was_starved(&outcome) {
            return Ok(outcome);
        }
        info!(target: "repeat", "it was waiting for CPU, so it is run again alone, with more on the clock");
        let mut patient = job.clone();
        patient.limits.wall_ms *= PATIENCE;
        if let Some(laps) = &mut patient.laps {
            laps.wall_ms *= PATIENCE;
            laps.extra_wall_ms *= PATIENCE;
        }
        let _alone = self.shared.cpu_lock.write().unwrap();
        match run(&patient)? {
            outcome if was_starved(&outcome) && cfg!(target_os = "linux") => Err(Fault::TooBusy),
            outcome => Ok(outcome),
        }
    }

    pub fn start_helper(&self, pipes: Option<sandbox::Pipes>) -> Result<Helper, Fault> {
        self.shared.sandbox.start_helper(self.build_folder()?, &self.exposed(), pipes)
    }

    fn run_once(&self, job: &Job, task: Task) -> Result<Outcome, Fault> {
        if job.server.is_some() {
            let Shared { servers, sandbox, .. } = self.shared;
            return told(job, task, servers.run(sandbox, &self.exposed(), job));
        }
        let idle = self.idle.lock().unwrap().pop();
        let mut helper = idle.map_or_else(|| self.start_helper(None), Ok)?;
        match told(job, task, helper.run(job)) {
            Ok(outcome) => {
                self.idle.lock().unwrap().push(helper);
                Ok(outcome)
            }
            Err(fault) => {
                // What killed this helper may have killed the idle ones too.
                self.idle.lock().unwrap().clear();
                Err(self.explain(fault))
            }
        }
    }

    fn explain(&self, fault: Fault) -> Fault {
        match fault {
            Fault::StartDenied(why) => Fault::StartDenied(format!(
                "{why}; the sandbox's user has to be able to reach {} and to run programs in \
                     {}",
                self.toolchain.tool.display(),
                std::env::temp_dir().display()
            )),
            other => other,
        }
    }
}

/// Tells `--verbose` of a job that has run.
pub fn told(job: &Job, task: Task, ran: Result<Outcome, Fault>) -> Result<Outcome, Fault> {
    let server = if job.server.is_some() { ", in a started interpreter or compiler," } else { "" };
    count_a_job(task == Task::Build);
    info!(target: "run", "{}{server} {}", describe::job(job), match &ran {
        Ok(outcome) => describe::outcome(outcome, job.hidden_args.is_some()),
        Err(fault) => format!("cannot be run: {fault}"),
    });
    ran
}
