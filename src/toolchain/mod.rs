//! Turns sources into programs, and runs them in the sandbox.

mod blame;
mod call;
mod complaint;
mod context;
mod converse;
mod find;
mod headers;
mod health;
mod host;
mod layout;
mod limits;
mod packages;
mod program;
mod run_cache;
mod runner;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, RwLock};

pub use call::Call;
pub use find::Toolchain;
pub use layout::{DriverEntry, RESULT_FILE};
pub use limits::{inherited_shortfall, overrun};
pub use program::Program;

use self::context::{BuildContext, Shared};
use crate::cache::Cache;
use crate::fault::Fault;
use crate::sandbox::Sandbox;
use crate::settings::Language;
use crate::sources::Sources;

/// The search for one language's toolchain, which is made once however many threads ask.
type Search = Arc<OnceLock<Result<Arc<Toolchain>, Fault>>>;

/// The toolchains that have been needed, with the sandbox and the cache that their programs use.
pub struct Toolchains {
    pub sandbox: Sandbox,
    pub cache: Option<Cache>,
    by_language: Mutex<HashMap<String, Search>>,
    cpu_lock: RwLock<()>,
}

impl Toolchains {
    pub fn new(sandbox: Sandbox, cache: Option<Cache>) -> Toolchains {
        Toolchains { sandbox, cache, by_language: Mutex::default(), cpu_lock: RwLock::default() }
    }

    /// Looks for a language's toolchain the first time that it is needed.
    pub fn toolchain(&self, language: &Arc<Language>) -> Result<Arc<Toolchain>, Fault> {
        let search =
            self.by_language.lock().unwrap().entry(language.id.clone()).or_default().clone();
        search.get_or_init(|| self.find(language)).clone()
    }

    /// Whether a language's toolchain can build and run a trivial program in the sandbox.
    pub fn check(&self, language: &Arc<Language>) -> Result<(), Fault> {
        health::check(self.shared(), &self.toolchain(language)?, language)
    }

    /// A program that is not built yet.
    pub fn program(&self, sources: &Sources) -> Result<Program<'_>, Fault> {
        let context = BuildContext::new(self.shared(), self.toolchain(&sources.language)?);
        Ok(Program::new(Arc::new(context), sources, None))
    }

    fn find(&self, language: &Arc<Language>) -> Result<Arc<Toolchain>, Fault> {
        let mut toolchain = Toolchain::find(language)?;
        if language.precompile.is_some() {
            toolchain.keep_header_in(self.sandbox.new_build_folder()?);
        }
        Ok(Arc::new(toolchain))
    }

    fn shared(&self) -> Shared<'_> {
        Shared { sandbox: &self.sandbox, cache: self.cache.as_ref(), cpu_lock: &self.cpu_lock }
    }
}
