//! An assignment together with what it takes to run its programs.

use super::fingerprints::Fingerprints;
use super::staff::{self, Purpose};
use crate::basics::{Diagnostic, fingerprint};
use crate::cases::{CaseJudge, Services};
use crate::config::{Assignment, Problem};
use crate::model::{Rubric, Source};
use crate::toolchain::Toolchains;

pub struct Grader<'a> {
    pub assignment: &'a Assignment,
    pub services: Services<'a>,
}

impl<'a> Grader<'a> {
    /// Reads the staff's programs, so that a mistake in them is found before anything runs.
    pub fn new(
        assignment: &'a Assignment,
        toolchains: &'a Toolchains,
        purpose: Purpose,
        jobs: usize,
    ) -> Result<Grader<'a>, Diagnostic> {
        let staff = staff::read(assignment, purpose)?;
        let mut services = Services::new(toolchains, staff, jobs);
        staff::allow_fallbacks(&mut services.staff, assignment, purpose);
        Ok(Grader { assignment, services })
    }

    /// The assignment's rubric with each problem's fingerprint, and the one of all its runs.
    pub fn rubric_to_store(&self) -> (Rubric, String) {
        let (mut rubric, mut of_runs) = (self.assignment.rubric(), Vec::new());
        for (problem, stored) in self.assignment.selected().zip(&mut rubric.problems) {
            let keys = self.assignment.key_hashes.get(&problem.name);
            let both = Fingerprints::of(problem, keys, &self.services.staff);
            stored.fingerprint = both.of_problem;
            of_runs.push(both.of_runs);
        }
        (rubric, fingerprint(&of_runs))
    }

    pub fn case_judge<'j>(
        &'j self,
        problem: &'j Problem,
        sources: &'j [Source],
    ) -> CaseJudge<'j, 'a> {
        CaseJudge { services: &self.services, settings: &problem.running, sources }
    }
}
