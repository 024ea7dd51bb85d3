//! Gets a memory tool's flags to the compiler, whoever starts it, and the tool in front of a run.

use std::collections::BTreeSet;
use std::path::Path;

use super::sources::MemoryTool;
use crate::files::{File, base_name};
use crate::sandbox::Job;

/// Where a memory tool writes, within the case folder.
pub const MEMORY_LOGS: &str = "memcheck";

const COMPILERS: [&str; 6] = ["cc", "gcc", "clang", "c++", "g++", "clang++"];

/// The folder, within the case folder, of scripts that stand in for the compilers.
const STAND_INS: &str = "compilers";

/// Without optimisation, nothing that is wrong is optimised away, and lines are exact.
fn flags(tool: MemoryTool) -> Vec<&'static str> {
    let usual = ["-gdwarf-4", "-O0", "-fno-omit-frame-pointer", "-w"];
    let own: &[&str] = if tool == MemoryTool::Sanitizers { &["-fsanitize=address"] } else { &[] };
    [&usual, own].concat()
}

/// Also with a version, as in `g++-12`.
fn is_compiler(name: &str) -> bool {
    let is_version =
        |rest: &str| rest.strip_prefix('-').is_some_and(|version| version.parse::<f32>().is_ok());
    COMPILERS
        .iter()
        .filter_map(|known| name.strip_prefix(known))
        .any(|rest| rest.is_empty() || is_version(rest))
}

/// For a command that is a compiler itself.
pub fn add_flags(argv: &mut Vec<String>, tool: MemoryTool) {
    if is_compiler(base_name(&argv[0])) {
        // It would strip the program of the lines that an error is told by.
        argv.retain(|word| word != "-s");
        argv.extend(flags(tool).into_iter().map(String::from));
    }
}

/// For a build that looks its compiler up by name.
pub fn add_stand_ins(job: &mut Job, tool: MemoryTool) {
    let Some((_, path)) = job.env.iter_mut().find(|(name, _)| name == "PATH") else { return };
    let programs = std::env::split_paths(&*path).flat_map(std::fs::read_dir).flatten().flatten();
    let names = programs.filter_map(|program| program.file_name().into_string().ok());
    for name in names.filter(|name| is_compiler(name)).collect::<BTreeSet<_>>() {
        let Ok(real) = which::which_in(&name, Some(&*path), Path::new("/")) else { continue };
        let real = real.to_string_lossy();
        let real = shlex::try_quote(&real).unwrap_or_default();
        let script = format!("#!/bin/sh\nexec {real} \"$@\" {}\n", flags(tool).join(" "));
        job.files.push(File::new(format!("{STAND_INS}/{name}"), script.as_bytes()));
    }
    *path = format!("{{case}}/{STAND_INS}:{path}");
}

/// What goes before a command, to run it under valgrind.
pub fn valgrind(program: &Path) -> Vec<String> {
    let program = program.to_string_lossy();
    let log = format!("--log-file={{case}}/{MEMORY_LOGS}/log.%p");
    let leaks = ["--leak-check=full", "--show-leak-kinds=all"];
    // A `.valgrindrc` in the tree could switch the checks off.
    let start =
        [&program, "--command-line-only=yes", "--vgdb=no", "--trace-children=yes", "-q", &log];
    start.into_iter().chain(leaks).map(String::from).collect()
}
