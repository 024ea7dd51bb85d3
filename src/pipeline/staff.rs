//! The instructor's own programs. Each is read before anything runs, and built when first needed.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use crate::config::{Assignment, Problem};
use crate::diagnostic::Diagnostic;
use crate::fault::Fault;
use crate::intake::{self};
use crate::settings::StaffProgram;
use crate::sources::Sources;
use crate::toolchain::{Program, Toolchains};

type Built<'a> = OnceLock<Result<Program<'a>, Fault>>;

pub struct StaffPrograms<'a>(HashMap<PathBuf, (Result<Sources, Fault>, Built<'a>)>);

impl<'a> StaffPrograms<'a> {
    fn read(
        assignment: &Assignment,
        programs: fn(&Problem) -> Vec<&StaffProgram>,
    ) -> Result<StaffPrograms<'a>, Diagnostic> {
        let mut staff = HashMap::new();
        for (problem, program) in assignment
            .selected()
            .flat_map(|problem| programs(problem).into_iter().map(move |one| (problem, one)))
        {
            if staff.contains_key(&program.path) {
                continue;
            }
            let sources = intake::program(&program.path, &assignment.languages)
                .map(|sources| sources.with_constants(&problem.constants))
                .map(|sources| if problem.tree.is_some() { unhurried(sources) } else { sources });
            // A package may have validators in languages of their own, and can be used without them.
            let is_optional = problem.tree.is_some()
                && problem.validators.iter().any(|validator| validator.path == program.path);
            let sources = match sources {
                Err(why) if !is_optional => return Err(program.error(why)),
                sources => sources.map_err(|why| Fault::StaffProgram {
                    path: program.path.clone(),
                    trouble: why,
                }),
            };
            staff.insert(program.path.clone(), (sources, OnceLock::new()));
        }
        Ok(StaffPrograms(staff))
    }

    pub fn for_grading(assignment: &Assignment) -> Result<StaffPrograms<'a>, Diagnostic> {
        StaffPrograms::read(assignment, Problem::judges)
    }

    pub fn for_fixtures(assignment: &Assignment) -> Result<StaffPrograms<'a>, Diagnostic> {
        StaffPrograms::read(assignment, Problem::makers)
    }

    pub fn everyone(assignment: &Assignment) -> Result<StaffPrograms<'a>, Diagnostic> {
        StaffPrograms::read(assignment, |problem| {
            [problem.judges(), problem.makers(), problem.validators.iter().collect()].concat()
        })
    }

    pub(super) fn get(
        &self,
        toolchains: &'a Toolchains,
        program: &StaffProgram,
    ) -> Result<&Program<'a>, Fault> {
        let (sources, built) = &self.0[&program.path];
        built
            .get_or_init(|| toolchains.program(sources.as_ref().map_err(Fault::clone)?))
            .as_ref()
            .map_err(Fault::clone)
    }

    /// A program that is known to build.
    pub(super) fn built(
        &self,
        toolchains: &'a Toolchains,
        named: &StaffProgram,
    ) -> Result<&Program<'a>, Fault> {
        let program = self.get(toolchains, named)?;
        match program.build()? {
            Some(complaint) => Err(Fault::StaffProgram {
                path: named.path.clone(),
                trouble: format!("does not build:\n{complaint}"),
            }),
            None => Ok(program),
        }
    }
}

/// A package's limits on compilation are meant for submissions.
fn unhurried(mut sources: Sources) -> Sources {
    let language = Arc::make_mut(&mut sources.language);
    (language.build_time, language.build_memory) = (None, None);
    sources
}
