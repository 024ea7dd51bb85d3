//! Looks at the programs that are installed on this machine, outside the sandbox.

use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fs, io};

use tracing::info;

use crate::basics::text;
use crate::cache::Memo;
use crate::sandbox::{self, Scratch};
use crate::settings::FileGlob;

const PROBE_TIME: Duration = Duration::from_secs(60);

/// Expands `~` and a `*` in a folder's name, the latest match first.
pub fn expand(written: &str) -> Vec<PathBuf> {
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
pub fn behind_shim(program: PathBuf, can_locate: bool) -> Result<PathBuf, String> {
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
pub fn interpreter(script: &Path) -> Option<PathBuf> {
    let mut start = Vec::new();
    fs::File::open(script).ok()?.take(256).read_to_end(&mut start).ok()?;
    let line = String::from_utf8_lossy(start.strip_prefix(b"#!")?);
    line.split_whitespace().next().map(PathBuf::from)
}

/// Runs a trusted command outside the sandbox. It runs in an empty folder, because shims obey
/// files in the working directory, and that may be a student's repository.
pub fn probe(argv: &[String]) -> Result<String, String> {
    // It may have been killed or paused, and a failure would pass the choice to another tool.
    let first = ask(argv).ok().filter(|answer| answer.succeeded);
    let Answer { succeeded, said } =
        first.map_or_else(|| ask(argv), Ok).map_err(|error| error.to_string())?;
    if succeeded {
        return Ok(said);
    }
    let telling = said.lines().find(|line| line.contains("Error")).or(said.lines().next());
    Err(telling.unwrap_or("it failed").trim().to_owned())
}

/// The same, for a question that many toolchains ask of one tool.
pub fn probe_once(argv: &[String]) -> Result<String, String> {
    static ANSWERS: LazyLock<Memo> = LazyLock::new(Memo::default);
    ANSWERS.once(&argv, || probe(argv))
}

struct Answer {
    succeeded: bool,
    /// Standard output, or if that is empty standard error.
    said: String,
}

fn ask(argv: &[String]) -> io::Result<Answer> {
    let empty = Scratch::new()?;
    let mut streams = [tempfile::tempfile()?, tempfile::tempfile()?];
    let mut command = Command::new(&argv[0]);
    command
        .args(&argv[1..])
        .current_dir(empty.path())
        .env("PWD", empty.path())
        // On Windows, Python would print its path in the system's code page.
        .env("PYTHONUTF8", "1")
        .stdin(Stdio::null());
    let mut child =
        command.stdout(streams[0].try_clone()?).stderr(streams[1].try_clone()?).spawn()?;
    let Some(status) = sandbox::wait_at_most(&mut child, PROBE_TIME)? else {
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
    info!(target: "run", "{}, outside the sandbox, ends with {status}", text::command(argv));
    Ok(Answer { succeeded: status.success(), said: text::read(&said) })
}
