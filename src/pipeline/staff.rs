//! The instructor's own programs. Each is read before anything runs, and built when first needed.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::OnceLock;

use crate::config::{Assignment, Languages, StaffProgram};
use crate::diagnostic::{Diagnostic, Fault};
use crate::intake::{self, Sources};
use crate::toolchain::{Program, Workshop};

type Built<'a> = OnceLock<Result<Program<'a>, Fault>>;

pub struct Staff<'a>(HashMap<PathBuf, (Sources, Built<'a>)>);

impl<'a> Staff<'a> {
    pub fn read<'p>(
        languages: &Languages,
        programs: impl Iterator<Item = &'p StaffProgram>,
    ) -> Result<Staff<'a>, Diagnostic> {
        let mut staff = HashMap::new();
        for program in programs {
            if !staff.contains_key(&program.path) {
                let sources =
                    intake::program(&program.path, languages).map_err(|why| program.error(why))?;
                staff.insert(program.path.clone(), (sources, OnceLock::new()));
            }
        }
        Ok(Staff(staff))
    }

    /// Those that grading may call on.
    pub fn for_grading(assignment: &Assignment) -> Result<Staff<'a>, Diagnostic> {
        Staff::read(
            &assignment.languages,
            assignment.selected().flat_map(|problem| &problem.explainer),
        )
    }

    pub(super) fn get(
        &self,
        workshop: &'a Workshop,
        program: &StaffProgram,
    ) -> Result<&Program<'a>, Fault> {
        let (sources, built) = &self.0[&program.path];
        built.get_or_init(|| workshop.program(sources)).as_ref().map_err(Fault::clone)
    }

    /// A program that is known to build.
    pub(super) fn built(
        &self,
        workshop: &'a Workshop,
        named: &StaffProgram,
    ) -> Result<&Program<'a>, Fault> {
        let program = self.get(workshop, named)?;
        match program.build()? {
            Some(complaint) => Err(Fault::Machine(format!(
                "{} does not build:\n{complaint}",
                named.path.display()
            ))),
            None => Ok(program),
        }
    }
}
