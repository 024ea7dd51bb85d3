//! Downloads a project's dependencies. It is the one thing that runs outside the sandbox and with
//! the network, and only ever on the staff's own reference.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use tracing::info;

use super::layout::Layout;
use super::sources::Sources;
use super::store::IN_ROOT;
use crate::basics::{Fault, text};
use crate::files::File;
use crate::sandbox::{self, Scratch};
use crate::settings::{BuildTool, Project};

/// Returns the store as a tar archive.
pub fn fetch(reference: &Sources, project: &Project) -> Result<Vec<u8>, Fault> {
    let failed = |error| Fault::io("work in", &std::env::temp_dir(), error);
    let scratch = Scratch::new().map_err(failed)?;
    let (root, store) = (scratch.path().join("work"), scratch.path().join("store"));
    for File { path: name, bytes } in Layout::new(reference, &reference.plan, None).tree {
        sandbox::put_in_build_folder(scratch.path(), &name, &bytes)?;
    }
    // A tool only downloads what tests need if there are any.
    for File { path: name, bytes } in &project.test_files {
        sandbox::put_in_build_folder(&root, name, bytes)?;
    }
    let mut archive = new_archive();
    for tool in &project.tools {
        let Some(settings) = &tool.store else { continue };
        for command in commands(tool, project) {
            run(&command, &settings.fetch_env, &root, &store)?;
        }
        for name in &settings.kept {
            add(&mut archive, name, &store.join(name)).map_err(failed)?;
        }
        for name in &settings.in_root {
            add(&mut archive, &format!("{IN_ROOT}/{name}"), &root.join(name)).map_err(failed)?;
        }
    }
    archive.into_inner().map_err(failed)
}

/// The tool's own commands for fetching, or else those of the project that start it.
fn commands(tool: &BuildTool, project: &Project) -> Vec<Vec<String>> {
    let Some(settings) = &tool.store else { return Vec::new() };
    if !settings.fetch.is_empty() {
        return settings.fetch.clone();
    }
    let own =
        project.build.iter().chain(&project.commands).filter(|one| tool.is_started_by(&one[0]));
    let online = |command: &Vec<String>| {
        let program = project.installed_program(command).unwrap_or(&command[0]).to_owned();
        let arguments = command[1..].iter().filter(|word| !matches!(&***word, "-o" | "--offline"));
        [program].into_iter().chain(settings.fetch_flags.iter().chain(arguments).cloned()).collect()
    };
    own.map(online).collect()
}

pub(super) fn run(
    command: &[String],
    env: &BTreeMap<String, String>,
    root: &Path,
    store: &Path,
) -> Result<(), Fault> {
    let fill = |text: &String| text.replace("{store}", &store.to_string_lossy());
    let status = Command::new(&command[0])
        .args(command[1..].iter().map(fill))
        .envs(env.iter().map(|(name, value)| (name, fill(value))))
        .current_dir(root)
        .stdin(Stdio::null())
        .stdout(io::stderr())
        .status();
    info!(target: "run", "{}, outside the sandbox", text::command(command));
    match status {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(Fault::Toolchain(format!("`{}` failed ({status})", command.join(" ")))),
        Err(error) => Err(Fault::io("start", Path::new(&command[0]), error)),
    }
}

pub(super) fn new_archive() -> tar::Builder<Vec<u8>> {
    let mut archive = tar::Builder::new(Vec::new());
    archive.follow_symlinks(false);
    archive.mode(tar::HeaderMode::Deterministic);
    archive
}

/// In the order of their names, so that the same dependencies give the same archive.
pub(super) fn add(archive: &mut tar::Builder<Vec<u8>>, name: &str, path: &Path) -> io::Result<()> {
    if fs::symlink_metadata(path).is_err() {
        return Ok(());
    }
    for entry in walkdir::WalkDir::new(path).sort_by_file_name() {
        let entry = entry?;
        let within = entry.path().strip_prefix(path).unwrap_or(entry.path());
        let name: std::path::PathBuf =
            Path::new(name).components().chain(within.components()).collect();
        archive.append_path_with_name(entry.path(), name)?;
    }
    Ok(())
}
