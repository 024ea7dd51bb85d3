//! Finds a language's real programs, behind any shim, and the folders that they need.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{env, fs};

use tracing::info;

use super::host::{behind_shim, expand, interpreter, probe, probe_once};
use super::prefix::{located, surroundings};
use super::store::Store;
use crate::basics::Fault;
use crate::cache::{Key, key};
use crate::sandbox;
use crate::settings::{Language, Shortcut, Unfit, Version, items};

/// A shortcut that a language takes, with that language's `{tool}`.
#[derive(Clone, Debug)]
pub(super) struct AvailableShortcut {
    pub shortcut: Shortcut,
    pub language: Arc<Language>,
    pub tool: PathBuf,
}

#[derive(Debug, Default)]
pub struct Toolchain {
    pub language: Arc<Language>,
    /// `{tool}`, or else the first program that the commands name.
    pub tool: PathBuf,
    /// The commands, each starting with a path.
    pub(super) build: Vec<String>,
    pub(super) run: Vec<String>,
    pub(super) env: Vec<(String, String)>,
    pub(super) exposed: Vec<PathBuf>,
    /// Hashes of what is in those of them that the config names.
    pub(super) exposed_data: Vec<String>,
    /// The real paths that programs are kept from.
    private: Vec<PathBuf>,
    /// For a project's commands: the path of each installed program that they name.
    pub(super) named_programs: BTreeMap<String, PathBuf>,
    /// The interpreter of `python3`, if the work or those commands use it.
    pub(super) python: Option<PathBuf>,
    pub(super) store: Option<Store>,
    /// The folder of the fetched Python packages, which is another in each run of `judge`.
    pub(super) python_packages: Option<PathBuf>,
    pub(super) shortcuts: Vec<AvailableShortcut>,
    version: OnceLock<String>,
    identity: OnceLock<Key>,
    /// Whether it can build and run `hello` in the sandbox.
    pub(super) health: OnceLock<Result<(), Fault>>,
}

impl Toolchain {
    /// One with no programs yet.
    pub(super) fn empty(language: &Arc<Language>, private: &[PathBuf]) -> Toolchain {
        let exposed = items(&language.expose).iter().flat_map(|path| expand(path)).collect();
        Toolchain {
            language: language.clone(),
            exposed,
            private: private.to_vec(),
            ..Toolchain::default()
        }
    }

    pub(super) fn find(language: &Arc<Language>, private: &[PathBuf]) -> Result<Toolchain, Fault> {
        let mut toolchain = Toolchain::empty(language, private);
        toolchain.resolve_commands().map_err(|why| not_installed(language, why))?;
        let programs = toolchain.programs();
        if toolchain.tool.as_os_str().is_empty()
            && let Some(first) = programs.first()
        {
            toolchain.tool = first.clone();
        }
        toolchain.suit_the_version()?;
        // Compilers look for their assembler and linker by name.
        let linker = which::which("cc").ok().filter(|_| language.build_uses("{out}"));
        toolchain.expose(&programs, linker.as_ref());
        toolchain.set_env(&programs, linker.as_ref());
        let available = |&shortcut| AvailableShortcut {
            shortcut,
            language: language.clone(),
            tool: toolchain.tool.clone(),
        };
        info!(target: "language", "{} is {}", language.name(), toolchain.tool.display());
        toolchain.shortcuts = language.shortcuts().iter().map(available).collect();
        Ok(toolchain)
    }

    fn resolve_commands(&mut self) -> Result<(), String> {
        if self.language.build_uses("{tool") || self.language.run_uses("{tool") {
            self.find_tool()?;
        }
        self.build = self.resolve(items(&self.language.build))?;
        self.run = self.resolve(items(&self.language.run))?;
        Ok(())
    }

    /// Refuses a version that cannot work, and gives any other the flags that it needs.
    fn suit_the_version(&mut self) -> Result<(), Fault> {
        let language = self.language.clone();
        if let Some(unfit) = &language.unfit {
            Unfit::refuse(unfit, language.name(), self.version())?;
        }
        for more in items(&language.run_flags) {
            if Version::within(self.version()).is_some_and(|version| version >= more.from) {
                self.run.splice(1..1, more.flags.iter().cloned());
            }
        }
        Ok(())
    }

    /// The installed programs that its commands start.
    pub(super) fn programs(&self) -> Vec<PathBuf> {
        let named = self.build.first().into_iter().chain(self.run.first());
        named.map(PathBuf::from).filter(|path| path.is_absolute()).collect()
    }

    pub(super) fn expose(&mut self, programs: &[PathBuf], linker: Option<&PathBuf>) {
        let interpreters: Vec<_> = programs.iter().filter_map(|path| interpreter(path)).collect();
        for program in programs.iter().chain(&interpreters).chain(linker) {
            self.exposed.extend(surroundings(program, &self.private));
        }
    }

    fn set_env(&mut self, programs: &[PathBuf], linker: Option<&PathBuf>) {
        // Scripts from `pip install --user` find their packages through the real home.
        let mut prefixes = programs.iter().filter_map(|program| program.ancestors().nth(2));
        if let Some(base) = prefixes.find(|prefix| prefix.ends_with(".local")) {
            self.env.push(("PYTHONUSERBASE".to_owned(), base.to_string_lossy().into_owned()));
        }
        let folders = programs.iter().chain(linker).filter_map(|program| program.parent());
        let folders = folders.map(Path::to_owned).chain(sandbox::system_folders());
        let path = env::join_paths(folders).unwrap_or_default();
        self.env.push(("PATH".to_owned(), path.to_string_lossy().into_owned()));
        self.env.extend(self.language.env.clone().unwrap_or_default());
    }

    fn find_tool(&mut self) -> Result<(), String> {
        let language = self.language.clone();
        let names = items(&language.tool);
        let mut why = format!("there is no `{}` on the PATH", names[0]);
        for candidate in
            names.iter().flat_map(|name| expand(name)).filter_map(|name| which::which(name).ok())
        {
            self.tool = std::path::absolute(&candidate).unwrap_or(candidate);
            match self.locate(items(&language.locate)) {
                Ok(()) => return Ok(()),
                Err(error) => why = format!("{} does not work: {error}", self.tool.display()),
            }
        }
        Err(why)
    }

    fn locate(&mut self, command: &[String]) -> Result<(), String> {
        if command.is_empty() {
            return Ok(());
        }
        let answer = probe(&self.resolve(command)?)?;
        let mut lines = answer.lines().map(str::trim).filter(|line| !line.is_empty());
        let real = PathBuf::from(lines.next().ok_or("it did not say where it is")?);
        let name = self.tool.file_name().unwrap_or_default();
        self.tool = if real.is_dir() { real.join("bin").join(name) } else { real.clone() };
        self.exposed.extend(located(&real, &self.tool, &self.private));
        for line in lines {
            match line.split_once('=').filter(|_| !Path::new(line).is_absolute()) {
                Some((name, value)) => self.env.push((name.to_owned(), value.to_owned())),
                None => self.exposed.extend(located(Path::new(line), &self.tool, &self.private)),
            }
        }
        Ok(())
    }

    /// Fills in the tool and the variables that `locate` gave, and looks up a bare name at the start.
    fn resolve(&self, command: &[String]) -> Result<Vec<String>, String> {
        let real =
            fs::canonicalize(&self.tool).ok().filter(|_| cfg!(unix)).unwrap_or(self.tool.clone());
        let (tool, folder) =
            (self.tool.to_string_lossy(), real.parent().unwrap_or(&real).to_string_lossy());
        let fill = |argument: &String| {
            let mut filled = argument.replace("{tool}", &tool).replace("{tool_dir}", &folder);
            for (name, value) in &self.env {
                filled = filled.replace(&format!("{{{name}}}"), value);
            }
            filled
        };
        let mut argv: Vec<String> = command.iter().map(fill).collect();
        if let Some(first) = argv.first_mut().filter(|first| !first.starts_with(['{', '.'])) {
            let found = expand(first).into_iter().find_map(|name| which::which(name).ok());
            let found = found.ok_or_else(|| format!("there is no `{first}` on the PATH"))?;
            *first =
                behind_shim(found, self.language.locate.is_some())?.to_string_lossy().into_owned();
        }
        Ok(argv)
    }

    /// Changes with anything about the toolchain that could change a result. Installing a package
    /// or a header changes the time of its folder.
    pub(super) fn identity(&self) -> Key {
        *self.identity.get_or_init(|| {
            let installed = self.exposed.iter().filter(|path| !self.is_temporary(path));
            let paths = installed.chain([&self.tool]);
            let stamp = |path: &PathBuf| {
                fs::metadata(path).and_then(|found| Ok((found.len(), found.modified()?))).ok()
            };
            let stamps: Vec<_> = paths.map(|path| (path.to_string_lossy(), stamp(path))).collect();
            // Whoever turns a shortcut off means the work to be done again without it.
            let shortcuts =
                Vec::from_iter(self.shortcuts.iter().map(|available| available.shortcut));
            let commands = (&self.build, &self.run, &self.env);
            key(&(self.version(), commands, stamps, &self.exposed_data, shortcuts))
        })
    }

    /// Whether a folder is one that this run of `judge` has made.
    fn is_temporary(&self, folder: &Path) -> bool {
        self.store.as_ref().is_some_and(|store| store.folder() == folder)
            || self.python_packages.as_deref() == Some(folder)
    }

    /// The first line that the tool prints about itself.
    pub fn version(&self) -> &str {
        self.version.get_or_init(|| {
            let usual = ["{tool}", "--version"].map(String::from);
            let command = self.resolve(self.language.version.as_deref().unwrap_or(&usual));
            let answer = command.and_then(|argv| probe_once(&argv)).unwrap_or_default();
            let first = answer.lines().map(str::trim).find(|line| !line.is_empty());
            first.unwrap_or("unknown version").to_owned()
        })
    }
}

fn not_installed(language: &Language, why: String) -> Fault {
    let advice = language.install.as_deref().unwrap_or("install it, or correct the config");
    Fault::NotInstalled { language: language.name().to_owned(), why, advice: advice.to_owned() }
}
