//! Turns sources into programs, and runs them in the sandbox.

mod blame;
mod built_tree;
mod call;
mod case_commands;
mod commands;
mod common_folder;
mod complaint;
mod context;
mod converse;
mod describe;
pub mod exposed;
mod extend;
mod fetch;
mod find;
mod health;
mod host;
mod instrument;
mod layout;
mod limits;
mod notebooks;
mod other_builds;
mod packages;
mod patterns;
mod pip;
mod placeholders;
mod predictable;
mod prefix;
mod program;
mod run_cache;
mod runner;
mod servers;
mod shortcuts;
mod sources;
mod store;
mod unseen;
mod warm;

use std::path::PathBuf;
use std::sync::{Arc, RwLock};

pub use call::Call;
pub use case_commands::setup_failed;
pub use common_folder::COMMON_FOLDER;
pub use complaint::{first_error, missing_program, warns_of_missing_return};
pub use extend::examine_build_tool;
pub use fetch::fetch;
pub use find::Toolchain;
pub use instrument::MEMORY_LOGS;
pub use layout::{DriverEntry, RESULT_FILE};
pub use limits::{inherited_shortfall, overrun};
pub use notebooks::{CellOutputs, CellTrouble, IPYTHON, troubles_in};
pub use pip::fetch_requirements;
pub use predictable::is_predictable;
pub use program::{Build, Program};
pub use sources::{BuildPlan, Helpers, MemoryTool, ProjectTree, Sources};
pub use warm::{Preloads, heavy_imports};

use self::context::{BuildContext, Shared};
use self::servers::Servers;
use self::store::Store;
use crate::basics::{Fault, fingerprint};
use crate::cache::{Cache, Memo};
use crate::sandbox::{Level, Sandbox};
use crate::settings::{Dependencies, Language, Project, Requirements};

/// The toolchains that have been needed, with the sandbox and the cache that their programs use.
pub struct Toolchains {
    /// These two come first, since they have to end before the sandbox does.
    servers: Servers,
    memo: Memo,
    pub sandbox: Sandbox,
    pub cache: Option<Cache>,
    cpu_lock: RwLock<()>,
}

impl Toolchains {
    pub fn new(sandbox: Sandbox, cache: Option<Cache>) -> Toolchains {
        let (servers, memo, cpu_lock) = Default::default();
        Toolchains { servers, memo, sandbox, cache, cpu_lock }
    }

    /// Looks for a language's toolchain the first time that it is needed.
    pub fn toolchain(&self, language: &Arc<Language>) -> Result<Arc<Toolchain>, Fault> {
        // One language may have two interpreters.
        self.memo.once(&("toolchain", &language.id, &language.tool), || {
            let mut toolchain = Toolchain::find(language, self.sandbox.hidden())?;
            toolchain.exposed_data.push(self.exposed_data(language));
            Ok(Arc::new(toolchain))
        })
    }

    fn exposed_data(&self, language: &Language) -> String {
        self.memo.once(&("exposed", &language.expose), || {
            fingerprint(&exposed::fingerprints(language, self.sandbox.hidden()))
        })
    }

    /// The toolchain of a program's language, with all else that it is built or run with.
    pub fn toolchain_of(&self, sources: &Sources) -> Result<Arc<Toolchain>, Fault> {
        let language = &sources.language;
        let settings = sources.settings().filter(|project| project.all_commands().next().is_some());
        let has_valgrind = sources.memory_tool == Some(MemoryTool::Valgrind);
        let requirements = sources.python_requirements().filter(|it| it.fetched.is_some());
        if !sources.plan.is_by_commands() {
            let own = self.toolchain(language)?;
            if settings.is_none() && !has_valgrind && requirements.is_none() {
                return Ok(own);
            }
        }
        let packages = requirements.map(|it| (&it.text, &it.fetched));
        let name = (
            "toolchain",
            &language.id,
            settings.map(|project| &project.name),
            has_valgrind,
            packages,
        );
        let none = Project::default();
        let project = settings.map_or(&none, |project| project);
        self.memo.once(&name, || self.extended(language, project, has_valgrind, requirements))
    }

    fn extended(
        &self,
        language: &Arc<Language>,
        project: &Project,
        has_valgrind: bool,
        requirements: Option<&Requirements>,
    ) -> Result<Arc<Toolchain>, Fault> {
        let mut networked = project.tools.iter().filter(|tool| tool.needs_loopback);
        if let Some(tool) = networked.next().filter(|_| self.sandbox.level() == Level::Landlock) {
            return Err(Fault::Toolchain(format!(
                "{} talks to itself over the network, which only isolation `full` can allow",
                tool.programs[0]
            )));
        }
        let languages = [language].into_iter().chain(&project.languages);
        let mut found = Vec::new();
        for language in languages.clone() {
            match self.toolchain(language) {
                Err(fault @ Fault::UnfitVersion { .. }) => return Err(fault),
                toolchain => found.extend(toolchain),
            }
        }
        let words = project.all_commands().filter_map(|command| project.installed_program(command));
        let words: Vec<&str> = words.chain(has_valgrind.then_some("valgrind")).collect();
        let mut toolchain =
            extend::toolchain(language, project, &found, &words, self.sandbox.hidden())?;
        toolchain.exposed_data.extend(languages.map(|language| self.exposed_data(language)));
        if let Some(dependencies) = &project.dependencies {
            let store = Store::unpack(dependencies, self.sandbox.new_build_folder()?)?;
            toolchain.exposed.push(store.folder().to_owned());
            toolchain.store = Some(store);
        }
        let python = found.iter().find(|one| one.language.id == Requirements::LANGUAGE);
        toolchain.python = python.map(|python| python.tool.clone());
        if let Some((python, requirements)) = python.zip(requirements)
            && let Some(archive) = &requirements.fetched
        {
            let folder = self.python_packages(requirements, archive, python)?;
            toolchain.exposed.push(folder.clone());
            toolchain.exposed_data.push(archive.hash.clone());
            toolchain.python_packages = Some(folder);
        }
        Ok(Arc::new(toolchain))
    }

    /// They are unpacked once for all the problems that have the same.
    fn python_packages(
        &self,
        requirements: &Requirements,
        archive: &Dependencies,
        python: &Toolchain,
    ) -> Result<PathBuf, Fault> {
        let unpack = || -> Result<_, Fault> {
            let folder = self.sandbox.new_build_folder()?;
            Ok((pip::unpack(requirements, archive, &python.tool, &folder)?, Arc::new(folder)))
        };
        let name = ("python packages", &archive.hash, &requirements.text);
        self.memo.once(&name, unpack).map(|(packages, _)| packages)
    }

    /// Whether a language's toolchain can build and run a trivial program in the sandbox.
    pub fn check(&self, language: &Arc<Language>) -> Result<(), Fault> {
        health::check(self.shared(), &self.toolchain(language)?, language)
    }

    /// A program that is not built yet.
    pub fn program(&self, sources: &Sources) -> Result<Program<'_>, Fault> {
        let context = BuildContext::new(self.shared(), self.toolchain_of(sources)?);
        Ok(Program::new(Arc::new(context), sources, None))
    }

    fn shared(&self) -> Shared<'_> {
        Shared {
            sandbox: &self.sandbox,
            cache: self.cache.as_ref(),
            cpu_lock: &self.cpu_lock,
            servers: &self.servers,
            memo: &self.memo,
        }
    }
}
