//! The instructor's own programs, each built when it is first needed.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use tracing::info;

use crate::basics::{Fault, StaffOnly, about};
use crate::settings::{Language, StaffProgram};
use crate::toolchain::{Build, Program, Sources, Toolchains};

/// What [`StaffProgram::key`] gives.
type Key = (PathBuf, Option<String>, Option<PathBuf>);

/// One that may be done without has a fault where it could not be read.
pub type StaffSources = HashMap<Key, Result<Sources, Fault>>;

pub struct StaffPrograms<'a> {
    toolchains: &'a Toolchains,
    sources: StaffSources,
    programs: HashMap<Key, OnceLock<Result<Program<'a>, Fault>>>,
    /// The same programs in the language that they may really be in, such as Python 2.
    fallbacks: HashMap<Key, Program<'a>>,
}

impl<'a> StaffPrograms<'a> {
    pub fn new(toolchains: &'a Toolchains, sources: StaffSources) -> StaffPrograms<'a> {
        let programs = sources.keys().map(|key| (key.clone(), OnceLock::new())).collect();
        StaffPrograms { toolchains, sources, programs, fallbacks: HashMap::new() }
    }

    /// Nothing comes of it if that language is not installed.
    pub fn allow_fallback(&mut self, named: &StaffProgram, language: &Arc<Language>) {
        let Ok(own) = self.sources(named) else { return };
        let sources = Sources { language: language.clone(), ..own.clone() };
        if let Ok(program) = self.toolchains.program(&sources) {
            self.fallbacks.insert(named.key(), program);
        }
    }

    /// Uses a program, and if it fails or what it gives is not sound, its fallback if it has one.
    pub fn with_fallback<T>(
        &self,
        named: &StaffProgram,
        run: impl Fn(&Program<'a>) -> Result<T, Fault>,
        is_sound: impl Fn(&T) -> bool,
    ) -> Result<T, Fault> {
        let first = self.built(named).and_then(&run);
        let is_settled =
            first.as_ref().map_or_else(|fault| matches!(fault, Fault::Interrupted), is_sound);
        match self.fallbacks.get(&named.key()) {
            Some(fallback) if !is_settled && !fallback.build()?.failed() => {
                info!(target: "language", "{} fails, so it is run as {}", named.path.display(), fallback.language().name());
                run(fallback)
            }
            _ => first,
        }
    }

    /// Every program's sources, as they were read.
    pub fn all_sources(&self) -> &StaffSources {
        &self.sources
    }

    pub fn sources(&self, named: &StaffProgram) -> Result<&Sources, Fault> {
        self.sources[&named.key()].as_ref().map_err(Fault::clone)
    }

    pub fn get(&self, named: &StaffProgram) -> Result<&Program<'a>, Fault> {
        let program = self.programs[&named.key()]
            .get_or_init(|| self.toolchains.program(self.sources(named)?));
        program.as_ref().map_err(Fault::clone)
    }

    /// A failure is the student's, unless the reference fails alike. `why_it_fails` does to the
    /// reference what failed on the student's work. Returns the reference, if there is one.
    pub fn try_reference(
        &self,
        named: Option<&StaffProgram>,
        why_it_fails: impl FnOnce(&Program<'a>) -> Result<Option<String>, Fault>,
    ) -> Result<Option<&Program<'a>>, Fault> {
        let Some(named) = named.filter(|named| self.sources(named).is_ok()) else {
            return Ok(None);
        };
        info!(target: "reference", "tries what failed on {} too", named.path.display());
        let _about = about("the reference");
        let reference = self.get(named)?;
        match why_it_fails(reference)? {
            Some(why) => {
                reference.blame_hidden_folders()?;
                Err(Fault::ReferenceFails(StaffOnly::new(why)))
            }
            None => Ok(Some(reference)),
        }
    }

    /// A program that is known to build.
    pub fn built(&self, named: &StaffProgram) -> Result<&Program<'a>, Fault> {
        let program = self.get(named)?;
        match program.build()? {
            Build::Failed(complaint) => Err(Fault::StaffProgram {
                path: named.path.clone(),
                trouble: format!("does not build:\n{complaint}"),
            }),
            Build::Succeeded => Ok(program),
        }
    }
}
