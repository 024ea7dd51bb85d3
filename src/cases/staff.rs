//! The instructor's own programs, each built when it is first needed.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::OnceLock;

use crate::fault::Fault;
use crate::settings::StaffProgram;
use crate::sources::Sources;
use crate::toolchain::{Program, Toolchains};

/// What [`StaffProgram::key`] gives.
type Key = (PathBuf, Option<String>);

/// One that may be done without has a fault where it could not be read.
pub type StaffSources = HashMap<Key, Result<Sources, Fault>>;

pub struct StaffPrograms<'a> {
    toolchains: &'a Toolchains,
    sources: StaffSources,
    programs: HashMap<Key, OnceLock<Result<Program<'a>, Fault>>>,
}

impl<'a> StaffPrograms<'a> {
    pub fn new(toolchains: &'a Toolchains, sources: StaffSources) -> StaffPrograms<'a> {
        let programs = sources.keys().map(|key| (key.clone(), OnceLock::new())).collect();
        StaffPrograms { toolchains, sources, programs }
    }

    pub fn sources(&self, named: &StaffProgram) -> Result<&Sources, Fault> {
        self.sources[&named.key()].as_ref().map_err(Fault::clone)
    }

    pub fn get(&self, named: &StaffProgram) -> Result<&Program<'a>, Fault> {
        let program = self.programs[&named.key()]
            .get_or_init(|| self.toolchains.program(self.sources(named)?));
        program.as_ref().map_err(Fault::clone)
    }

    /// A program that is known to build.
    pub fn built(&self, named: &StaffProgram) -> Result<&Program<'a>, Fault> {
        let program = self.get(named)?;
        match program.build()? {
            Some(complaint) => Err(Fault::StaffProgram {
                path: named.path.clone(),
                trouble: format!("does not build:\n{complaint}"),
            }),
            None => Ok(program),
        }
    }
}
