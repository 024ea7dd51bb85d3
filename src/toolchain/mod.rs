//! Turns sources into programs, and runs them in the sandbox.

mod build;
mod converse;
mod find;
mod java;
mod layout;
mod memo;
mod program;
mod site;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, RwLock};

pub use find::Toolchain;
pub use layout::{Entry, RESULT_FILE, spelling_of};
pub use program::{Call, Program, overrun};

use crate::cache::Cache;
use crate::fault::Fault;
use crate::sandbox::Sandbox;
use crate::settings::Language;
use crate::sources::{File, Sources};
use crate::text;

type Found = Arc<OnceLock<Result<Arc<Toolchain>, Fault>>>;

/// What all the programs of a run share.
pub struct Toolchains {
    pub sandbox: Sandbox,
    pub cache: Option<Cache>,
    found_so_far: Mutex<HashMap<String, Found>>,
    /// Every run holds this to read. A doubtful run is repeated holding it to write.
    company: RwLock<()>,
}

impl Toolchains {
    pub fn new(sandbox: Sandbox, cache: Option<Cache>) -> Toolchains {
        Toolchains { sandbox, cache, found_so_far: Mutex::default(), company: RwLock::default() }
    }

    /// Looks for a language's toolchain the first time that it is needed.
    pub fn toolchain(&self, language: &Arc<Language>) -> Result<Arc<Toolchain>, Fault> {
        let found =
            self.found_so_far.lock().unwrap().entry(language.id.clone()).or_default().clone();
        let find = || {
            let mut toolchain = Toolchain::find(language)?;
            if language.precompile.is_some() {
                let folder = self.sandbox.shelf()?;
                toolchain.exposed.push(folder.path().to_owned());
                toolchain.headers =
                    Some(find::Headers { folder, wanted: 0.into(), made: OnceLock::new() });
            }
            Ok(Arc::new(toolchain))
        };
        found.get_or_init(find).clone()
    }

    /// Whether a language's toolchain can build and run a trivial program in the sandbox.
    pub fn check(&self, language: &Arc<Language>) -> Result<(), Fault> {
        let (toolchain, Some(hello)) = (self.toolchain(language)?, &language.hello) else {
            return Ok(());
        };
        let check = || {
            let file = File {
                path: format!("hello.{}", language.extension()),
                bytes: hello.as_bytes().into(),
            };
            let program =
                self.program(&Sources { language: language.clone(), files: vec![file] })?;
            let Some(complaint) = program.try_once()? else { return Ok(()) };
            let complaint =
                text::shorten(&complaint.split_whitespace().collect::<Vec<_>>().join(" "), 300);
            let (name, tool, level) =
                (language.name(), toolchain.tool.display(), self.sandbox.level());
            Err(Fault::Toolchain(format!(
                "{name} ({tool}) fails on a trivial program at isolation `{level}`: {complaint}"
            )))
        };
        toolchain.health.get_or_init(check).clone()
    }

    /// A program that is not built yet.
    pub fn program(&self, sources: &Sources) -> Result<Program<'_>, Fault> {
        Ok(Program::new(self, self.toolchain(&sources.language)?, sources))
    }
}
