//! Where one submission is built and run: a shelf for what it builds, and its helpers.

use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, OnceLock};

use tempfile::TempDir;

use super::{Toolchain, Workshop};
use crate::diagnostic::Fault;
use crate::sandbox::{Cell, Ending, Job, Level, Limit, Outcome};

/// How much longer on the clock a run gets when it is repeated alone.
const PATIENCE: u64 = 4;

pub struct Site<'a> {
    pub workshop: &'a Workshop,
    pub toolchain: Arc<Toolchain>,
    /// Numbers the programs that share the shelf.
    pub programs: AtomicUsize,
    /// One helper, unless idle workers join in on this submission.
    idle: Mutex<Vec<Cell>>,
    shelf: OnceLock<Result<TempDir, Fault>>,
}

impl<'a> Site<'a> {
    pub fn new(workshop: &'a Workshop, toolchain: Arc<Toolchain>) -> Site<'a> {
        Site {
            workshop,
            toolchain,
            programs: 0.into(),
            idle: Mutex::default(),
            shelf: OnceLock::new(),
        }
    }

    pub fn shelf(&self) -> Result<&Path, Fault> {
        let shelf = self.shelf.get_or_init(|| self.workshop.sandbox.shelf());
        shelf.as_ref().map(TempDir::path).map_err(Fault::clone)
    }

    /// Runs a job. If the clock ran out while it was waiting for CPU, it is run again, alone.
    pub fn run(&self, job: &Job) -> Result<Outcome, Fault> {
        let allowed = job.limits.wall_ms;
        let is_doubtful = |outcome: &Outcome| {
            let unhindered = outcome.usage.wall_ms.saturating_sub(outcome.usage.waited_ms);
            outcome.ending == Ending::Over(Limit::Wall) && unhindered < allowed - allowed / 10
        };
        let outcome = {
            let _in_company = self.workshop.company.read().unwrap();
            self.run_once(job)?
        };
        if !is_doubtful(&outcome) {
            return Ok(outcome);
        }
        let mut patient = job.clone();
        patient.limits.wall_ms *= PATIENCE;
        let _alone = self.workshop.company.write().unwrap();
        match self.run_once(&patient)? {
            outcome if is_doubtful(&outcome) && cfg!(target_os = "linux") => Err(Fault::Machine(
                "the machine was too busy to give the program its time, even running alone"
                    .to_owned(),
            )),
            outcome => Ok(outcome),
        }
    }

    fn run_once(&self, job: &Job) -> Result<Outcome, Fault> {
        let (sandbox, idle) = (&self.workshop.sandbox, self.idle.lock().unwrap().pop());
        let mut cell = match idle {
            Some(cell) => cell,
            None => sandbox.cell(self.shelf()?, &self.toolchain.exposed)?,
        };
        let mut outcome = cell.run(job).map_err(|fault| self.explain(fault))?;
        self.idle.lock().unwrap().push(cell);
        if matches!(outcome.ending, Ending::Exit(1..))
            && outcome.stderr.contains("No space left on device")
        {
            // Below `full` the case folder is on the host's disk, which others can fill.
            if sandbox.level() != Level::Full {
                return Err(Fault::Machine(format!(
                    "the disk that holds {} is full",
                    std::env::temp_dir().display()
                )));
            }
            outcome.ending = Ending::Over(Limit::Disk);
        }
        Ok(outcome)
    }

    fn explain(&self, fault: Fault) -> Fault {
        match fault {
            Fault::Machine(why) if why.starts_with("cannot start") && why.contains("denied") => {
                Fault::Machine(format!(
                    "{why}; the sandbox's user has to be able to reach {} and to run programs in {}",
                    self.toolchain.tool.display(),
                    std::env::temp_dir().display()
                ))
            }
            other => other,
        }
    }
}
