//! A project's commands as the sandbox runs them.

use super::find::Toolchain;
use crate::settings::Project;

pub const SHELL: &str = "/bin/sh";

/// With the path of its program, and the flags that its tool needs in the sandbox.
pub fn resolved(command: &[String], project: &Project, toolchain: &Toolchain) -> Vec<String> {
    let path = project.installed_program(command).map(|word| &toolchain.named_programs[word]);
    let mut argv =
        vec![path.map_or(command[0].clone(), |path| path.to_string_lossy().into_owned())];
    argv.extend(project.tool_of(command).into_iter().flat_map(|tool| tool.flags.iter().cloned()));
    argv.extend_from_slice(&command[1..]);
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
