//! Finds the folders that a tool fails for want of, because the sandbox hides them.
//!
//! Tools seldom say which those are. So the folders that may be theirs are found by name, and what
//! failed is tried with them. Only whether that succeeds is kept.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use regex::regex;
use tracing::info;

use super::call::Call;
use super::context::{BuildContext, Shared};
use super::layout::DriverEntry;
use super::prefix::is_shared;
use super::runner::Runner;
use super::sources::Sources;
use crate::basics::Fault;
use crate::sandbox::{Job, Level, Limits};
use crate::settings::{BuildTool, Language, TOOL_MARK, items};

/// Where tools keep things under their own names.
const SYSTEM_PLACES: &[&str] = &["/etc", "/var/lib", "/opt"];

/// What a tool that is installed by itself keeps beside it, or beside its `bin`.
const PARTS: &[&str] = &[
    "etc",
    "conf",
    "config",
    "data",
    "var",
    "lib",
    "libs",
    "share",
    "collects",
    "pkgs",
    "packages",
    "modules",
    "stdlib",
    "runtime",
    "resources",
];

/// How many of the paths in an error are looked into.
const MOST_PATHS: usize = 16;

/// A program's run that has failed, or with no `call`, its build.
pub struct Failed<'f, 'a> {
    pub context: &'f BuildContext<'a>,
    pub sources: &'f Sources,
    pub entry: Option<DriverEntry<'f>>,
    pub needs_build: bool,
    pub call: Option<&'f Call>,
}

impl Failed<'_, '_> {
    /// For anyone's program. A tool that `judge` knows, or that has a `hello`, is not in doubt.
    pub fn blame_unknown_tools(&self) -> Result<(), Fault> {
        // A linter is run as a language that the config has no table for, and fails as a rule.
        if self.sources.language.id.contains(' ') {
            return Ok(());
        }
        let (toolchain, language) = (&self.context.toolchain, &self.sources.language);
        let mut programs = if language.hello.is_none() { toolchain.programs() } else { Vec::new() };
        for (word, path) in &toolchain.named_programs {
            let is_known =
                word.starts_with(TOOL_MARK) || BuildTool::all().any(|it| it.is_started_by(word));
            programs.extend((!is_known).then(|| path.clone()));
        }
        let private = self.context.shared.sandbox.hidden();
        let candidates = self
            .context
            .shared
            .memo
            .once(&("own folders", &programs), || of_programs(&programs, private));
        self.blame(&candidates)
    }

    /// For the staff's program, which has `said` this.
    pub fn blame_any_tool(&self, said: &str) -> Result<(), Fault> {
        let Shared { sandbox, memo, .. } = self.context.shared;
        let name = (
            "hidden folders",
            self.context.toolchain.identity().to_string(),
            &self.sources.files,
            said,
        );
        memo.once(&name, || self.blame(&of_any_tool(said, sandbox.hidden())))
    }

    fn blame(&self, candidates: &BTreeSet<PathBuf>) -> Result<(), Fault> {
        blame(self.context, &self.sources.language, candidates, |wider| {
            let runner = Runner::new(Arc::new(wider), self.sources, self.entry);
            if self.needs_build && runner.has_build() {
                let built = runner.compile()?;
                if !built.succeeded() {
                    return Ok(false);
                }
                runner.install(&built.files)?;
            }
            let Some(call) = self.call else { return Ok(true) };
            Ok(runner.execute(&Call { warm: None, ..call.clone() })?.succeeded())
        })
    }
}

/// Those that are plainly the own of these programs. Even a student's work may be tried with them.
pub fn of_programs(programs: &[PathBuf], private: &[PathBuf]) -> BTreeSet<PathBuf> {
    let mut found = BTreeSet::new();
    for program in programs {
        let real = fs::canonicalize(program).unwrap_or_default();
        let names = [name_of(program), name_of(&real)];
        found.extend(in_system_places(|name| names.iter().any(|own| own == name)));
        let Some(folder) = real.parent() else { continue };
        let home = folder.parent().filter(|_| folder.ends_with("bin")).unwrap_or(folder);
        if !is_shared(home, private)
            && !private.iter().any(|path| home.starts_with(path) && !is_home(path))
        {
            found.extend(PARTS.iter().map(|part| home.join(part)).filter(|path| path.exists()));
        }
    }
    found
}

/// Those of any installed program, and those that an error names. Only for the staff's programs.
pub fn of_any_tool(said: &str, private: &[PathBuf]) -> BTreeSet<PathBuf> {
    let mut found = BTreeSet::from_iter(in_system_places(|name| which::which(name).is_ok()));
    let named = regex!(r"(?:/[\w.+@-]+){2,}").find_iter(said);
    let real = named.flat_map(|path| fs::canonicalize(path.as_str().trim_end_matches('.')));
    let is_on_disk =
        |path: &PathBuf| !["/proc", "/sys", "/dev"].iter().any(|it| path.starts_with(it));
    for path in real.filter(is_on_disk).take(MOST_PATHS) {
        let holds_private = |folder: &Path| private.iter().any(|one| one.starts_with(folder));
        let is_narrow = |folder: &&Path| folder.components().count() > 2 && !holds_private(folder);
        let folder = path.parent().filter(|_| path.is_file()).filter(is_narrow).unwrap_or(&path);
        if !holds_private(folder) {
            found.insert(folder.to_owned());
        }
    }
    found
}

fn is_home(path: &Path) -> bool {
    let home = std::env::home_dir().and_then(|home| fs::canonicalize(home).ok());
    home.is_some_and(|home| path == home || path.starts_with(home.join(".local")))
}

/// Without a version or an extension: `guile` for `guile-3.0`.
fn name_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    regex!(r"(-?\d.*|\..*)$").replace(&name, "").into_owned()
}

fn in_system_places(is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let entries = SYSTEM_PLACES.iter().flat_map(fs::read_dir).flatten().flatten();
    let is_of_a_tool = |path: &PathBuf| {
        let name = name_of(path);
        let is_of_the_kind =
            path.is_dir() || path.extension().is_some_and(|it| it == "conf" || it == "cfg");
        is_of_the_kind && is_for_everyone(path) && !name.is_empty() && is_wanted(&name)
    };
    entries.map(|entry| entry.path()).filter(is_of_a_tool).collect()
}

#[cfg(unix)]
fn is_for_everyone(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    fs::metadata(path).is_ok_and(|found| found.permissions().mode() & 0o004 != 0)
}

#[cfg(not(unix))]
fn is_for_everyone(_: &Path) -> bool {
    false
}

/// Those of the paths that a program cannot open.
fn hidden_among(context: &BuildContext, paths: &BTreeSet<PathBuf>) -> Result<Vec<PathBuf>, Fault> {
    if paths.is_empty() || context.shared.sandbox.level() == Level::None {
        return Ok(Vec::new());
    }
    let written = Vec::from_iter(paths.iter().map(|path| path.to_string_lossy().into_owned()));
    let name = ("hidden among", context.toolchain.identity().to_string(), &written);
    context.shared.memo.once(&name, || {
        let script = r#"for path; do (exec <"$path") 2>/dev/null || printf '%s\n' "$path"; done"#;
        let mut argv = Vec::from(["/bin/sh", "-c", script, "sh"].map(String::from));
        argv.extend(written.iter().cloned());
        let said = context.run(&Job { argv, ..Job::new(Limits::GENEROUS) })?.stdout;
        Ok(String::from_utf8_lossy(&said).lines().map(PathBuf::from).collect())
    })
}

/// A fault if something that has failed `succeeds` with some of the `candidates`, and only so.
pub fn blame<'a>(
    context: &BuildContext<'a>,
    language: &Language,
    candidates: &BTreeSet<PathBuf>,
    succeeds: impl Fn(BuildContext<'a>) -> Result<bool, Fault>,
) -> Result<(), Fault> {
    let succeeds_with = |folders: &[PathBuf]| match succeeds(context.with_more_exposed(folders)) {
        Err(Fault::Interrupted) => Err(Fault::Interrupted),
        tried => Ok(tried.unwrap_or(false)),
    };
    let mut needed = hidden_among(context, candidates)?;
    if needed.is_empty() {
        return Ok(());
    }
    info!(target: "repeat", "the sandbox hides folders that may be the tool's, so it is tried with those");
    if !succeeds_with(&needed)? {
        return Ok(());
    }
    for at in (0..needed.len()).rev() {
        let fewer = [&needed[..at], &needed[at + 1..]].concat();
        if succeeds_with(&fewer)? {
            needed = fewer;
        }
    }
    if needed.is_empty() {
        return Ok(());
    }
    let stated = items(&language.expose).iter().cloned();
    let folders = Vec::from_iter(needed.iter().map(|path| path.to_string_lossy().into_owned()));
    let all = toml::Value::from(Vec::from_iter(stated.chain(folders.iter().cloned())));
    let place = if items(&language.run).is_empty() {
        "a new table [languages.NAME], with the `extensions` of these files and a `run`".to_owned()
    } else {
        format!("[languages.{}]", language.id)
    };
    Err(Fault::HiddenFolders { folders, key: format!("`expose = {all}` under {place}") })
}

#[test]
fn only_what_is_plainly_a_programs_own_is_tried_with_a_students_work() {
    let folder = tempfile::tempdir().unwrap();
    let top = fs::canonicalize(folder.path()).unwrap();
    for name in ["bin", "etc", "grades", "lab"] {
        fs::create_dir(top.join(name)).unwrap();
    }
    let tool = [top.join("bin/odd-tool")];
    fs::write(&tool[0], "").unwrap();
    assert_eq!(of_programs(&tool, &[]), [top.join("etc")].into());
    assert_eq!(of_programs(&tool, &[top.join("lab")]), [].into());
    assert_eq!(of_programs(&tool, &[top]), [].into());
    assert_eq!(["guile-3.0", "fpc.cfg"].map(|name| name_of(Path::new(name))), ["guile", "fpc"]);
}
