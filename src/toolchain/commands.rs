//! A project's commands as the sandbox runs them.

use super::find::Toolchain;
use crate::sandbox::Job;
use crate::settings::{Project, TOOL_MARK};

const SHELL: &str = "/bin/sh";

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

/// One command that runs these in turn until one fails. Their words are the shell's arguments, so
/// it never reads them. It also gives a file that cannot be started an ordinary exit code.
pub fn in_turn(commands: &[Vec<String>]) -> Vec<String> {
    let mut places = 1..;
    let mut steps = Vec::new();
    for command in commands {
        let words = places.by_ref().take(command.len()).map(|place| format!("\"${{{place}}}\""));
        steps.push(words.collect::<Vec<_>>().join(" "));
    }
    // The last one takes the shell's place, so that a signal that ends it is seen.
    let last = format!("exec {}", steps.pop().unwrap_or_default());
    steps.push(last);
    let start = [SHELL, "-c", &steps.join(" && "), "sh"].map(String::from);
    start.into_iter().chain(commands.concat()).collect()
}

/// A file of the student's may be no program at all, which has to be their failure and no fault.
pub fn is_sure_to_start(job: &Job) -> bool {
    let program = &job.argv[0];
    if cfg!(windows) || program.starts_with(['/', '{']) {
        return true;
    }
    let path = format!("{}/{}", job.cwd, program.trim_start_matches("./"));
    let file = job.files.iter().rfind(|(name, _)| *name == path);
    file.is_some_and(|(_, bytes)| job.has_built_tree && is_executable(bytes))
}

/// Whether it is an ELF file of a kind that can be started, as opposed to an object file.
fn is_executable(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x7fELF") && matches!(bytes.get(16), Some(2 | 3))
}
