//! The packages of the staff's `requirements.txt`: installed once by pip, outside the sandbox, and
//! kept as an archive that every run can read and none can change.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use tempfile::TempDir;

use super::fetch::{add, new_archive, run};
use super::find::Toolchain;
use super::host::probe;
use crate::basics::{Fault, folder_around};
use crate::sandbox::{Outcome, STDERR_FILE, Scratch};
use crate::settings::{Dependencies, Language, Requirements};

/// In the archive: the packages, the list that they came from, and the Python that they are for.
const PACKAGES: &str = "site-packages";
const LIST: &str = "requirements.txt";
const MADE_FOR: &str = "python.txt";

/// Prints all that decides which wheels an interpreter takes.
const KIND_OF_PYTHON: &str = "import platform, sys, sysconfig
print(sys.implementation.cache_tag, sysconfig.get_platform(), *platform.libc_ver())";

/// Installs them for the interpreter that grades, and returns them as a tar archive.
pub fn fetch_requirements(
    requirements: &Requirements,
    language: &Arc<Language>,
) -> Result<Vec<u8>, Fault> {
    let failed = |error| Fault::io("work in", &std::env::temp_dir(), error);
    let python = Toolchain::find(language, &[])?.tool;
    let scratch = Scratch::new().map_err(failed)?;
    let store = scratch.path();
    fs::create_dir(store.join(PACKAGES)).map_err(failed)?;
    install(&python, &requirements.path, store)?;
    compile(&python, store).map_err(failed)?;
    fs::write(store.join(LIST), &requirements.text).map_err(failed)?;
    fs::write(store.join(MADE_FOR), kind_of(&python)?).map_err(failed)?;
    let mut archive = new_archive();
    for name in [MADE_FOR, LIST, PACKAGES] {
        add(&mut archive, name, &store.join(name)).map_err(failed)?;
    }
    archive.into_inner().map_err(failed)
}

/// It runs in the list's folder, for the paths in that. With `-I`, no file there can pass for pip.
fn install(python: &Path, list: &Path, store: &Path) -> Result<(), Fault> {
    let pip = "-I -m pip install --no-compile --no-input --no-user --no-warn-conflicts \
               --disable-pip-version-check --target {store} --requirement";
    let mut command = vec![python.to_string_lossy().into_owned()];
    command.extend(pip.split(' ').map(String::from));
    command.push(list.file_name().unwrap_or_default().to_string_lossy().into_owned());
    run(&command, &Default::default(), folder_around(list), &store.join(PACKAGES))
}

/// No run can save what it compiles. These files hold no time and no path of this machine, so the
/// same packages give the same archive. One that does not compile is passed over, as pip does.
fn compile(python: &Path, store: &Path) -> std::io::Result<()> {
    let mut command = Command::new(python);
    command.args(["-I", "-W", "ignore", "-m", "compileall", "-qq"]);
    command.args(["--invalidation-mode", "unchecked-hash", PACKAGES]).current_dir(store);
    command.stdin(Stdio::null()).stderr(Stdio::null()).status().map(drop)
}

fn kind_of(python: &Path) -> Result<String, Fault> {
    let command = [&python.to_string_lossy(), "-I", "-c", KIND_OF_PYTHON].map(String::from);
    let unknown = |why| Fault::Toolchain(format!("{} does not work: {why}", python.display()));
    Ok(probe(&command).map_err(unknown)?.trim().to_owned())
}

/// Unpacks an archive into `folder`, and returns the folder that Python is to import from. Packages
/// for another list or another Python might import and then give other results, so they are refused.
pub fn unpack(
    requirements: &Requirements,
    archive: &Dependencies,
    python: &Path,
    folder: &TempDir,
) -> Result<PathBuf, Fault> {
    let failed = |error| Fault::io("unpack", &archive.path, error);
    let file = fs::File::open(&archive.path).map_err(failed)?;
    tar::Archive::new(std::io::BufReader::new(file)).unpack(folder.path()).map_err(failed)?;
    let stated = |name| fs::read_to_string(folder.path().join(name)).map_err(failed);
    let (made_for, own) = (stated(MADE_FOR)?, kind_of(python)?);
    let why = if stated(LIST)? != requirements.text {
        format!("was fetched before {} changed", requirements.path.display())
    } else if made_for != own {
        format!("was fetched for another Python ({made_for}) than this machine's ({own})")
    } else {
        return fs::canonicalize(folder.path().join(PACKAGES)).map_err(failed);
    };
    Err(Fault::Toolchain(format!("{} {why}: run `judge fetch`", archive.path.display())))
}

/// Traces and warnings name the packages' folder, which is another in each run of `judge`.
pub fn shorten_paths(outcome: &mut Outcome, packages: &Path) {
    let folder = packages.to_string_lossy();
    outcome.stderr = outcome.stderr.replace(&*folder, PACKAGES);
    let holds_traces = |path: &str| path == STDERR_FILE || path.starts_with("notebook/");
    for file in outcome.files.iter_mut().filter(|file| holds_traces(&file.path)) {
        if let Ok(text) = str::from_utf8(&file.bytes) {
            file.bytes = text.replace(&*folder, PACKAGES).into_bytes().into();
        }
    }
}
