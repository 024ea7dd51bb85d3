//! Where one submission is built and run: a shelf for what it builds, and its helpers.

use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use tempfile::TempDir;

use super::{Toolchain, Toolchains};
use crate::fault::Fault;
use crate::sandbox::{self, Cell, Ending, Job, Level, Limit, Outcome};

/// How much longer on the clock a run gets when it is repeated alone.
const PATIENCE: u64 = 4;

/// More than the memory that an interpreter holds and a fork of it need not touch.
const UNTOUCHED: u64 = 16 * crate::units::MIB;

pub struct Site<'a> {
    pub toolchains: &'a Toolchains,
    pub toolchain: Arc<Toolchain>,
    /// Numbers the programs that share the shelf.
    pub programs: AtomicUsize,
    /// One helper, unless idle workers join in on this submission.
    idle: Mutex<Vec<Cell>>,
    shelf: OnceLock<Result<TempDir, Fault>>,
    hook: OnceLock<Result<(), Fault>>,
    /// A fork server has failed here, so none is tried again.
    is_cold: AtomicBool,
}

impl<'a> Site<'a> {
    pub fn new(toolchains: &'a Toolchains, toolchain: Arc<Toolchain>) -> Site<'a> {
        Site {
            toolchains,
            toolchain,
            programs: 0.into(),
            idle: Mutex::default(),
            shelf: OnceLock::new(),
            hook: OnceLock::new(),
            is_cold: false.into(),
        }
    }

    pub fn shelf(&self) -> Result<&Path, Fault> {
        let shelf = self.shelf.get_or_init(|| self.toolchains.sandbox.shelf());
        shelf.as_ref().map(TempDir::path).map_err(Fault::clone)
    }

    /// Runs a Python job forked from a started interpreter. It is run cold after all if that fails,
    /// or if it ends near the memory limit, since a fork is not charged for pages it never touches.
    pub fn run_warm(&self, job: &Job) -> Result<Outcome, Fault> {
        if !self.is_cold.load(Ordering::Relaxed) {
            let hook = include_bytes!("harness/sitecustomize.py");
            self.hook
                .get_or_init(|| sandbox::shelve(self.shelf()?, "warm/sitecustomize.py", hook))
                .clone()?;
            let own = job
                .env
                .iter()
                .find(|(name, _)| name == "PYTHONPATH")
                .map_or(String::new(), |(_, path)| format!(":{path}"));
            let server_env = Some(vec![("PYTHONPATH".to_owned(), format!("{{shelf}}/warm{own}"))]);
            let is_clear = |outcome: &Outcome| {
                outcome.usage.memory_kib * 1024 + UNTOUCHED < job.limits.memory
                    || outcome.ending == Ending::Over(Limit::Memory)
            };
            match self.run(&Job { server_env, ..job.clone() }) {
                Ok(outcome) if is_clear(&outcome) => return Ok(outcome),
                Ok(_) => {}
                Err(Fault::Interrupted) => return Err(Fault::Interrupted),
                Err(_) => self.is_cold.store(true, Ordering::Relaxed),
            }
        }
        self.run(job)
    }

    pub fn run(&self, job: &Job) -> Result<Outcome, Fault> {
        self.fairly(job, |job| self.run_once(job))
    }

    /// Runs a job. If the clock ran out while it was waiting for CPU, it is run again, alone.
    pub fn fairly(
        &self,
        job: &Job,
        mut run: impl FnMut(&Job) -> Result<Outcome, Fault>,
    ) -> Result<Outcome, Fault> {
        let allowed = job.limits.wall_ms;
        let is_doubtful = |outcome: &Outcome| {
            let unhindered = outcome.usage.wall_ms.saturating_sub(outcome.usage.waited_ms);
            outcome.ending == Ending::Over(Limit::Wall) && unhindered < allowed - allowed / 10
        };
        let outcome = {
            let _in_company = self.toolchains.company.read().unwrap();
            run(job)?
        };
        if !is_doubtful(&outcome) {
            return Ok(outcome);
        }
        let mut patient = job.clone();
        patient.limits.wall_ms *= PATIENCE;
        let _alone = self.toolchains.company.write().unwrap();
        match run(&patient)? {
            outcome if is_doubtful(&outcome) && cfg!(target_os = "linux") => Err(Fault::TooBusy),
            outcome => Ok(outcome),
        }
    }

    pub fn new_cell(&self, pipes: Option<sandbox::Pipes>) -> Result<Cell, Fault> {
        self.toolchains.sandbox.cell(self.shelf()?, &self.toolchain.exposed, pipes)
    }

    fn run_once(&self, job: &Job) -> Result<Outcome, Fault> {
        let (sandbox, idle) = (&self.toolchains.sandbox, self.idle.lock().unwrap().pop());
        let mut cell = match idle {
            Some(cell) => cell,
            None => self.new_cell(None)?,
        };
        let mut outcome = cell.run(job).map_err(|fault| self.explain(fault))?;
        self.idle.lock().unwrap().push(cell);
        if matches!(outcome.ending, Ending::Exit(1..))
            && outcome.stderr.contains("No space left on device")
        {
            // Below `full` the case folder is on the host's disk, which others can fill.
            if sandbox.level() != Level::Full {
                return Err(Fault::DiskFull(std::env::temp_dir()));
            }
            outcome.ending = Ending::Over(Limit::Disk);
        }
        Ok(outcome)
    }

    fn explain(&self, fault: Fault) -> Fault {
        match fault {
            Fault::Sandbox(why) if why.starts_with("cannot start") && why.contains("denied") => {
                Fault::Sandbox(format!(
                    "{why}; the sandbox's user has to be able to reach {} and to run programs in \
                     {}",
                    self.toolchain.tool.display(),
                    std::env::temp_dir().display()
                ))
            }
            other => other,
        }
    }
}
