//! A project's commands as the sandbox runs them.

use std::path::Path;

use super::find::Toolchain;
use crate::sandbox::Job;
use crate::settings::{Project, TOOL_MARK};

/// With the path of its program, and the flags that its tool needs in the sandbox.
pub fn resolved(command: &[String], project: &Project, toolchain: &Toolchain) -> Vec<String> {
    let path = project.installed_program(command).map(|word| &toolchain.named_programs[word]);
    let mut argv =
        vec![path.map_or(command[0].clone(), |path| path.to_string_lossy().into_owned())];
    argv.extend(project.tool_of(command).into_iter().flat_map(|tool| tool.flags.iter().cloned()));
    for word in &command[1..] {
        let path = toolchain.named_programs.get(word).filter(|_| word.starts_with(TOOL_MARK));
        argv.push(path.map_or(word.clone(), |path| path.to_string_lossy().into_owned()));
    }
    argv
}

/// Whether all that a command would do is install dependencies that are in place already.
pub fn is_needless(command: &[String], project: &Project) -> bool {
    let store = project.tool_of(command).and_then(|tool| tool.store.as_ref());
    project.dependencies.is_some()
        && store.zip(command.get(1)).is_some_and(|(store, verb)| store.needless.contains(verb))
}

/// A file of the student's may be no program at all, which has to be their failure and no fault.
pub fn is_sure_to_start(job: &Job) -> bool {
    let program = &job.argv[0];
    if Path::new(program).is_absolute() || program.starts_with('{') {
        return true;
    }
    let path = format!("{}/{}", job.cwd, program.trim_start_matches("./"));
    let file = job.files.iter().rfind(|file| file.path == path);
    file.is_some_and(|file| job.has_built_tree && is_executable(&file.bytes))
}

/// Whether it is an ELF file of a kind that can be started, as opposed to an object file.
fn is_executable(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x7fELF") && matches!(bytes.get(16), Some(2 | 3))
}
