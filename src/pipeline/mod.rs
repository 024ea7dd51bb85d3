//! From submissions to records: choose, build, run, compare. It gives no points and prints nothing.

mod approach;
mod assess;
mod batch;
mod case;
mod check;
mod checker;
mod flags;
mod job_pool;
pub mod reference;
mod shrink;
mod staff;
pub mod stress;
pub mod verify;
mod work;

use std::collections::BTreeSet;
use std::sync::Mutex;

pub use self::check::require_linters;
use self::job_pool::JobPool;
pub use self::staff::StaffPrograms;
use crate::config::Assignment;
use crate::fault::Fault;
use crate::intake::{self, Choice, Submission};
use crate::model::{Origin, Record};
use crate::toolchain::Toolchains;

pub struct Grader<'a> {
    assignment: &'a Assignment,
    toolchains: &'a Toolchains,
    staff: StaffPrograms<'a>,
    job_pool: JobPool,
    is_impatient: bool,
    warnings: Mutex<BTreeSet<String>>,
}

impl<'a> Grader<'a> {
    pub fn new(
        assignment: &'a Assignment,
        toolchains: &'a Toolchains,
        staff: StaffPrograms<'a>,
        jobs: usize,
    ) -> Grader<'a> {
        Grader {
            assignment,
            toolchains,
            staff,
            job_pool: JobPool::new(jobs),
            is_impatient: false,
            warnings: Mutex::default(),
        }
    }

    /// For when only the kind of failure matters: stop at the second time-out, where the problem
    /// allows stopping at all.
    pub fn impatient(self) -> Grader<'a> {
        Grader { is_impatient: true, ..self }
    }

    /// Calls `grade` on each item, in parallel. [`Grader::record`] is for use within it.
    pub fn each<T: Sync>(
        &self,
        items: &[T],
        grade: impl Fn(&T) -> Result<(), Fault> + Sync,
    ) -> Result<(), Fault> {
        self.job_pool.each(items, grade).map(drop)
    }

    /// Grades one submission. A fault leaves work ungraded; only an interruption is an error.
    /// What a `corrected` submission has for a problem is graded instead.
    pub fn record(
        &self,
        id: &str,
        origin: &Origin,
        submission: &Submission,
        corrected: Option<&Submission>,
    ) -> Result<Record, Fault> {
        let (mut choices, unused) = intake::choose(self.assignment, submission);
        let corrections = corrected
            .into_iter()
            .flat_map(|corrected| intake::choose(self.assignment, corrected).0);
        for (choice, correction) in choices
            .iter_mut()
            .zip(corrections)
            .filter(|pair| matches!(pair.1, Choice::Found { .. }))
        {
            let uploaded = std::mem::replace(choice, correction);
            // The name to check is the student's, not that of the instructor's copy.
            if let (Choice::Found { own_name, .. }, Choice::Found { own_name: theirs, .. }) =
                (choice, uploaded)
            {
                *own_name = theirs;
            }
        }
        let work = |(problem, choice)| self.work(problem, choice);
        let mut problems: Vec<_> =
            self.assignment.selected().zip(choices).map(work).collect::<Result<_, _>>()?;
        flags::files(&mut problems, submission, &unused);
        if crate::sandbox::interrupted() {
            return Err(Fault::Interrupted);
        }
        Ok(Record { id: id.to_owned(), origin: origin.clone(), unused, problems })
    }

    /// Grades a submission by itself, with all the jobs.
    pub fn record_one(&self, id: &str, submission: &Submission) -> Result<Record, Fault> {
        self.job_pool.one(|| self.record(id, &Origin::default(), submission, None))
    }

    fn warn(&self, warning: String) {
        self.warnings.lock().unwrap().insert(warning);
    }

    /// Trouble that changed no grade, each kind once.
    pub fn warnings(&self) -> BTreeSet<String> {
        let cache = self.toolchains.cache.as_ref().and_then(|cache| cache.trouble());
        self.warnings.lock().unwrap().iter().cloned().chain(cache.map(str::to_owned)).collect()
    }
}
