//! Finds a language's real programs, behind any shim, and the folders that they need.

use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use std::{env, fs, io};

use wait_timeout::ChildExt;

use crate::cache::{Key, KeyMaker};
use crate::fault::Fault;
use crate::settings::{FileGlob, Language, items};
use crate::text;

const PROBE_TIME: Duration = Duration::from_secs(60);

/// What a program in `PREFIX/bin` may need from `PREFIX`.
const PREFIX_PARTS: &[&str] = &["bin", "lib", "lib64", "libexec", "include", "share"];

/// Files that mark a prefix as holding one toolchain or environment, and nothing of the user's.
const PREFIX_MARKS: &[&str] = &["conda-meta", "release", "pyvenv.cfg"];

#[derive(Debug)]
pub struct Toolchain {
    pub language: Arc<Language>,
    /// `{tool}`, or else the first program that the commands name.
    pub tool: PathBuf,
    /// The commands, each starting with a path.
    pub(super) build: Vec<String>,
    pub(super) run: Vec<String>,
    pub(super) env: Vec<(String, String)>,
    pub(super) exposed: Vec<PathBuf>,
    pub(super) headers: Option<Headers>,
    version: OnceLock<String>,
    identity: OnceLock<Key>,
    /// Whether it can build and run `hello` in the sandbox.
    pub(super) health: OnceLock<Result<(), Fault>>,
}

/// A shelf that all of a language's builds can read, for its precompiled header.
#[derive(Debug)]
pub(super) struct Headers {
    pub folder: tempfile::TempDir,
    pub wanted: AtomicUsize,
    pub made: OnceLock<Option<()>>,
}

impl Toolchain {
    pub(super) fn find(language: &Arc<Language>) -> Result<Toolchain, Fault> {
        let missing = |why: String| {
            let advice = language
                .install
                .clone()
                .unwrap_or_else(|| "install it, or correct the config".to_owned());
            Fault::NotInstalled { language: language.name().to_owned(), why, advice }
        };
        let mut toolchain = Toolchain {
            language: language.clone(),
            tool: PathBuf::new(),
            build: Vec::new(),
            run: Vec::new(),
            env: Vec::new(),
            exposed: items(&language.expose).iter().flat_map(|path| expand(path)).collect(),
            headers: None,
            version: OnceLock::new(),
            identity: OnceLock::new(),
            health: OnceLock::new(),
        };
        if language.build_uses("{tool") || language.run_uses("{tool") {
            toolchain.find_tool().map_err(missing)?;
        }
        toolchain.build = toolchain.resolve(items(&language.build)).map_err(missing)?;
        toolchain.run = toolchain.resolve(items(&language.run)).map_err(missing)?;

        let named = [&toolchain.build, &toolchain.run].map(|argv| argv.first().map(PathBuf::from));
        let programs: Vec<PathBuf> =
            named.into_iter().flatten().filter(|path| path.is_absolute()).collect();
        let interpreters: Vec<PathBuf> =
            programs.iter().filter_map(|program| interpreter(program)).collect();
        toolchain
            .exposed
            .extend(programs.iter().chain(&interpreters).flat_map(|program| surroundings(program)));
        // Scripts from `pip install --user` find their packages through the real home.
        let user_base = programs
            .iter()
            .filter_map(|program| program.ancestors().nth(2))
            .find(|base| base.ends_with(".local"));
        toolchain.env.extend(
            user_base
                .map(|base| ("PYTHONUSERBASE".to_owned(), base.to_string_lossy().into_owned())),
        );
        if let Some(first) = programs.first().filter(|_| toolchain.tool.as_os_str().is_empty()) {
            toolchain.tool = first.clone();
        }
        // Compilers look for their assembler and linker by name.
        let linker = which::which("cc").ok().filter(|_| language.build_uses("{out}"));
        toolchain.exposed.extend(linker.iter().flat_map(|linker| surroundings(linker)));
        let folders = programs.iter().chain(&linker).filter_map(|program| program.parent());
        let system = ["/usr/local/bin", "/usr/bin", "/bin"].map(Path::new);
        let path = env::join_paths(folders.chain(system)).unwrap_or_default();
        toolchain.env.push(("PATH".to_owned(), path.to_string_lossy().into_owned()));
        toolchain.env.extend(language.env.clone().unwrap_or_default());
        Ok(toolchain)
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
        self.exposed.push(real);
        for line in lines {
            match line.split_once('=').filter(|_| !Path::new(line).is_absolute()) {
                Some((name, value)) => self.env.push((name.to_owned(), value.to_owned())),
                None => self.exposed.push(line.into()),
            }
        }
        Ok(())
    }

    /// Fills in the tool, and looks up a bare name at the start.
    fn resolve(&self, command: &[String]) -> Result<Vec<String>, String> {
        let real =
            fs::canonicalize(&self.tool).ok().filter(|_| cfg!(unix)).unwrap_or(self.tool.clone());
        let (tool, folder) =
            (self.tool.to_string_lossy(), real.parent().unwrap_or(&real).to_string_lossy());
        let fill =
            |argument: &String| argument.replace("{tool}", &tool).replace("{tool_dir}", &folder);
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
            let is_shared = |path: &&PathBuf| {
                self.headers.as_ref().is_none_or(|headers| headers.folder.path() != *path)
            };
            let paths = self.exposed.iter().filter(is_shared).chain([&self.tool]);
            let stamp = |path: &PathBuf| {
                fs::metadata(path).and_then(|found| Ok((found.len(), found.modified()?))).ok()
            };
            let stamps: Vec<_> = paths.map(|path| (path.to_string_lossy(), stamp(path))).collect();
            KeyMaker::default()
                .data(&(self.version(), &self.build, &self.run, &self.env, stamps))
                .finish()
        })
    }

    /// The first line that the tool prints about itself.
    pub fn version(&self) -> &str {
        self.version.get_or_init(|| {
            let usual = ["{tool}", "--version"].map(String::from);
            let answer = self
                .resolve(self.language.version.as_deref().unwrap_or(&usual))
                .and_then(|argv| probe(&argv));
            let answer = answer.unwrap_or_default();
            answer
                .lines()
                .map(str::trim)
                .find(|line| !line.is_empty())
                .unwrap_or("unknown version")
                .to_owned()
        })
    }
}

/// Expands `~` and a `*` in a folder's name, the latest match first.
fn expand(written: &str) -> Vec<PathBuf> {
    let path = match (written.strip_prefix("~/"), env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => PathBuf::from(written),
    };
    let has_star =
        |part: &&Path| part.file_name().is_some_and(|name| name.to_string_lossy().contains('*'));
    let Some(starred) = path.ancestors().find(has_star) else { return vec![path] };
    let (Ok(glob), Ok(rest)) =
        (FileGlob::new(&starred.to_string_lossy()), path.strip_prefix(starred))
    else {
        return Vec::new();
    };
    let entries = fs::read_dir(starred.parent().unwrap_or(starred)).into_iter().flatten().flatten();
    let mut found: Vec<PathBuf> =
        entries.map(|entry| entry.path()).filter(|path| glob.matcher.is_match(path)).collect();
    found.sort_by(|a, b| b.cmp(a));
    found.into_iter().map(|folder| folder.components().chain(rest.components()).collect()).collect()
}

/// Version managers such as pyenv keep scripts in `shims/`, and `MANAGER which NAME` sees through
/// them. A tool that `can_locate` itself needs no such help.
fn behind_shim(program: PathBuf, can_locate: bool) -> Result<PathBuf, String> {
    let home = program
        .parent()
        .filter(|folder| folder.ends_with("shims") && !can_locate)
        .and_then(Path::parent);
    let Some((home, name)) = home.zip(program.file_name()) else { return Ok(program) };
    let manager =
        home.file_name().unwrap_or_default().to_string_lossy().trim_start_matches('.').to_owned();
    let Ok(manager) =
        which::which(home.join("bin").join(&manager)).or_else(|_| which::which(&manager))
    else {
        return Ok(program);
    };
    let asked = [manager.as_os_str(), "which".as_ref(), name]
        .map(|word| word.to_string_lossy().into_owned());
    probe(&asked).map(|answer| answer.trim().into())
}

/// The program on a script's `#!` line.
fn interpreter(script: &Path) -> Option<PathBuf> {
    let mut start = Vec::new();
    fs::File::open(script).ok()?.take(256).read_to_end(&mut start).ok()?;
    let line = String::from_utf8_lossy(start.strip_prefix(b"#!")?);
    line.split_whitespace().next().map(PathBuf::from)
}

/// A program and the parts of its prefix, both where it is named and where it really is.
fn surroundings(program: &Path) -> Vec<PathBuf> {
    let mut paths = vec![program.to_owned()];
    for place in [Some(program.to_owned()), fs::canonicalize(program).ok()].into_iter().flatten() {
        let Some(prefix) =
            place.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent)
        else {
            continue;
        };
        match PREFIX_MARKS.iter().any(|mark| prefix.join(mark).exists()) {
            true => paths.push(prefix.to_owned()),
            false => paths.extend(PREFIX_PARTS.iter().map(|part| prefix.join(part))),
        }
    }
    paths
}

/// Runs a trusted command outside the sandbox. It runs in an empty folder, because shims obey
/// files in the working directory, and that may be a student's repository.
fn probe(argv: &[String]) -> Result<String, String> {
    let run = || -> io::Result<(bool, String)> {
        let empty = tempfile::tempdir()?;
        let mut streams = [tempfile::tempfile()?, tempfile::tempfile()?];
        let mut command = Command::new(&argv[0]);
        command.args(&argv[1..]).current_dir(&empty).env("PWD", empty.path()).stdin(Stdio::null());
        let mut child =
            command.stdout(streams[0].try_clone()?).stderr(streams[1].try_clone()?).spawn()?;
        let Some(status) = child.wait_timeout(PROBE_TIME)? else {
            child.kill().and_then(|()| child.wait())?;
            return Err(io::ErrorKind::TimedOut.into());
        };
        let mut said = Vec::new();
        for stream in &mut streams {
            if said.is_empty() {
                stream.rewind()?;
                stream.take(64 * 1024).read_to_end(&mut said)?;
            }
        }
        Ok((status.success(), text::read(&said)))
    };
    match run().map_err(|error| error.to_string())? {
        (true, said) => Ok(said),
        (false, said) => {
            let mut lines = said.lines();
            let telling = lines.clone().find(|line| line.contains("Error")).or(lines.next());
            Err(telling.unwrap_or("it failed").trim().to_owned())
        }
    }
}
