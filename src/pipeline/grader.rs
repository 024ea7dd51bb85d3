//! An assignment together with what it takes to run its programs.

use super::fingerprints::Fingerprints;
use super::staff::{self, Purpose};
use crate::basics::{Diagnostic, fingerprint};
use crate::cases::{CaseJudge, Services, StaffSources};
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
        rubric_with(self.assignment, self.services.staff.all_sources())
    }

    pub fn case_judge<'j>(
        &'j self,
        problem: &'j Problem,
        sources: &'j [Source],
    ) -> CaseJudge<'j, 'a> {
        CaseJudge { services: &self.services, settings: &problem.running, sources }
    }
}

/// What [`Grader::rubric_to_store`] gives, with nothing run. So no time limit has been derived.
pub fn rubric_as_written(assignment: &Assignment) -> Result<(Rubric, String), Diagnostic> {
    Ok(rubric_with(assignment, &staff::read(assignment, Purpose::Grading)?))
}

fn rubric_with(assignment: &Assignment, staff: &StaffSources) -> (Rubric, String) {
    let (mut rubric, mut of_runs) = (assignment.rubric(), Vec::new());
    for (problem, stored) in assignment.selected().zip(&mut rubric.problems) {
        let both = Fingerprints::of(problem, assignment.key_hashes.get(&problem.name), staff);
        stored.fingerprint = both.of_problem;
        of_runs.push(both.of_runs);
    }
    (rubric, fingerprint(&of_runs))
}
