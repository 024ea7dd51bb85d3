//! An assignment together with what it takes to run its programs.

use super::staff::{self, Purpose};
use crate::basics::{Diagnostic, fingerprint};
use crate::cases::{CaseJudge, Services};
use crate::config::{Assignment, Problem};
use crate::files::File;
use crate::model::{Rubric, Source};
use crate::settings::StaffProgram;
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

    /// The assignment's rubric, with fingerprints that also cover every file of its checkers.
    pub fn rubric(&self) -> Rubric {
        let mut rubric = self.assignment.rubric();
        for problem in &mut rubric.problems {
            let settings = self.assignment.problems.iter().filter(|one| one.name == problem.name);
            let judges = settings.flat_map(Problem::judges);
            let files: Vec<Vec<File>> = judges.map(|program| self.files_of(program)).collect();
            problem.fingerprint = fingerprint(&(&problem.fingerprint, files));
        }
        rubric
    }

    /// Like the rubric's fingerprints, but without points, hints and marked checks.
    pub fn fingerprint_of_runs(&self) -> String {
        let of_problem = |problem: &Problem| {
            let judges =
                Vec::from_iter(problem.judges().into_iter().map(|program| self.files_of(program)));
            let groups = problem
                .groups
                .iter()
                .map(|group| (&group.cases, &group.function_call, &group.suite));
            let staff_files = (
                &problem.project,
                &problem.running,
                &problem.fallback,
                &problem.include,
                &problem.templates,
            );
            let settings = self.assignment.run_settings.get(&problem.name);
            fingerprint(&(settings, Vec::from_iter(groups), staff_files, judges))
        };
        fingerprint(&Vec::from_iter(self.assignment.selected().map(of_problem)))
    }

    fn files_of(&self, program: &StaffProgram) -> Vec<File> {
        self.services
            .staff
            .sources(program)
            .map(|sources| sources.files.clone())
            .unwrap_or_default()
    }

    pub fn case_judge<'j>(
        &'j self,
        problem: &'j Problem,
        sources: &'j [Source],
    ) -> CaseJudge<'j, 'a> {
        CaseJudge { services: &self.services, settings: &problem.running, sources }
    }
}
