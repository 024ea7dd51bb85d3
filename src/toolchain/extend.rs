//! Extends a language's toolchain with all that a project's commands call on.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;

use super::find::Toolchain;
use super::host::{behind_shim, expand, probe};
use crate::basics::Fault;
use crate::sandbox::system_folders;
use crate::settings::{BuildTool, Language, Project, TOOL_MARK, Unfit, Version, advice, items};

/// `found` holds those of the languages' toolchains that are installed, and `words` the programs
/// that have to be.
pub fn toolchain(
    language: &Arc<Language>,
    project: &Project,
    found: &[Arc<Toolchain>],
    words: &[&str],
    private: &[PathBuf],
) -> Result<Toolchain, Fault> {
    let mut toolchain = Toolchain::empty(language, private);
    match found.iter().find(|one| one.language.id == language.id) {
        Some(own) => {
            toolchain.tool = own.tool.clone();
            toolchain.build = own.build.clone();
            toolchain.run = own.run.clone();
        }
        // The project's commands may well do without it.
        None => drop(toolchain.health.set(Ok(()))),
    }
    for word in words {
        if toolchain.named_programs.contains_key(*word) {
            continue;
        }
        let path = program(word, found, project)?;
        let tool = project.tools.iter().find(|tool| tool.is_started_by(word));
        if let Some(tool) = tool.filter(|tool| !tool.unfit.is_empty()) {
            fit_version(tool, &path)?;
        }
        toolchain.named_programs.insert((*word).to_owned(), path);
    }
    let programs: Vec<PathBuf> = toolchain.named_programs.values().cloned().collect();
    toolchain.expose(&programs, which::which("cc").ok().as_ref());
    let mut path: IndexSet<PathBuf> = IndexSet::new();
    let mut languages = IndexSet::new();
    for other in found {
        toolchain.exposed.extend_from_slice(&other.exposed);
        if languages.insert(&other.language.id) {
            toolchain.shortcuts.extend_from_slice(&other.shortcuts);
        }
        for (name, value) in &other.env {
            if name == "PATH" {
                path.extend(env::split_paths(value));
            } else {
                toolchain.env.push((name.clone(), value.clone()));
            }
        }
    }
    path.extend(programs.iter().filter_map(|program| program.parent()).map(Path::to_owned));
    path.retain(|folder| !is_system_folder(folder));
    path.extend(system_folders());
    let may_call = project.tools.iter().flat_map(|tool| &tool.may_call);
    let called = may_call.flat_map(which::which);
    let called: Vec<PathBuf> =
        called.filter(|one| !one.parent().is_some_and(is_system_folder)).collect();
    toolchain.expose(&called, None);
    path.extend(called.iter().filter_map(|program| program.parent()).map(Path::to_owned));
    let path = env::join_paths(path).unwrap_or_default().to_string_lossy().into_owned();
    toolchain.env.push(("PATH".to_owned(), path));
    add_variables_of_tools(&mut toolchain.env, project);
    Ok(toolchain)
}

/// The version of a build tool and where it is, if it is installed and can work.
pub fn examine_build_tool(tool: &'static BuildTool) -> Result<String, Fault> {
    let project = Project { tools: vec![tool], ..Project::default() };
    let path = program(&tool.programs[0], &[], &project)?;
    let version = fit_version(tool, &path)?.map_or("unknown".to_owned(), |it| it.to_string());
    Ok(format!("{version} ({})", path.display()))
}

fn fit_version(tool: &BuildTool, path: &Path) -> Result<Option<Version>, Fault> {
    let argument = tool.version.as_deref().unwrap_or("--version");
    let said = probe(&[path.to_string_lossy().into_owned(), argument.to_owned()]);
    let said = said.unwrap_or_default();
    Unfit::refuse(&tool.unfit, &tool.programs[0], &said).map(|()| Version::within(&said))
}

fn is_system_folder(folder: &Path) -> bool {
    system_folders().iter().any(|system| folder == system)
}

/// A language's own tool, or a neighbour of it such as `cargo`, is taken from behind any shim.
fn program(written: &str, found: &[Arc<Toolchain>], project: &Project) -> Result<PathBuf, Fault> {
    let word = written.trim_start_matches(TOOL_MARK);
    if let Some(language) = project.languages.iter().find(|one| word != written && one.id == word) {
        return match found.iter().find(|one| one.language.id == word) {
            Some(own) => Ok(own.tool.clone()),
            None => Toolchain::find(language, &[]).map(|toolchain| toolchain.tool),
        };
    }
    let is_its_tool = |one: &&Arc<Toolchain>| {
        let names = items(&one.language.tool);
        one.language.locate.is_some()
            && names.iter().any(|name| name == word)
            && one.tool.file_name().is_some_and(|name| name.to_string_lossy().starts_with(word))
    };
    if let Some(own) = found.iter().find(is_its_tool) {
        return Ok(own.tool.clone());
    }
    let located = found.iter().filter(|one| one.language.locate.is_some());
    let folders = located.filter_map(|one| one.tool.parent()).filter(|one| !is_system_folder(one));
    let mut places = folders.map(|folder| folder.join(word)).chain(expand(word));
    let found = places.find_map(|place| which::which(place).ok());
    let why = match found.map(|one| behind_shim(one, false)) {
        Some(Ok(path)) => return Ok(path),
        Some(Err(why)) => why,
        None => format!("there is no `{word}` on the PATH"),
    };
    let mut frameworks = project.frameworks.iter().map(|framework| framework.needs());
    if let Some(needs) = frameworks.find(|needs| needs.programs.iter().any(|one| one == written)) {
        return Err(needs.not_installed(why));
    }
    let tool = project.tools.iter().find(|tool| tool.is_started_by(word));
    let advice = match tool.and_then(|tool| tool.apt.first()) {
        Some(package) => advice::with_command("install it", package),
        None => "install it, or if it is a file of the project, write it with `./`".to_owned(),
    };
    Err(Fault::NotInstalled { language: word.to_owned(), why, advice })
}

/// Where a tool and its store set one variable, that holds the options of both.
fn add_variables_of_tools(env: &mut Vec<(String, String)>, project: &Project) {
    for tool in &project.tools {
        let mut own = tool.env.clone();
        let store = tool.store.as_ref().filter(|_| project.dependencies.is_some());
        for (name, value) in store.into_iter().flat_map(|store| &store.env) {
            let both = own.get(name).map_or(value.clone(), |first| format!("{first} {value}"));
            own.insert(name.clone(), both);
        }
        env.extend(own);
    }
}
