//! Gets a memory tool's flags to the compiler, whoever starts it.

use std::path::Path;

use crate::sandbox::Job;
use crate::sources::{MemoryTool, base_name};

const COMPILERS: [&str; 6] = ["cc", "gcc", "clang", "c++", "g++", "clang++"];

/// The folder, within the case folder, of scripts that stand in for the compilers.
const STAND_INS: &str = "compilers";

/// Without optimisation, nothing that is wrong is optimised away, and lines are exact.
fn flags(tool: MemoryTool) -> Vec<&'static str> {
    let usual = ["-gdwarf-4", "-O0", "-fno-omit-frame-pointer", "-w"];
    let own: &[&str] = if tool == MemoryTool::Sanitizers { &["-fsanitize=address"] } else { &[] };
    [&usual, own].concat()
}

/// For a command that is a compiler itself.
pub fn add_flags(argv: &mut Vec<String>, tool: MemoryTool) {
    let name = base_name(&argv[0]);
    let has_version = |rest: &str| rest.starts_with('-') && rest.ends_with(char::is_numeric);
    if COMPILERS
        .iter()
        .filter_map(|known| name.strip_prefix(known))
        .any(|rest| rest.is_empty() || has_version(rest))
    {
        argv.extend(flags(tool).into_iter().map(String::from));
    }
}

/// For a build that looks its compiler up by name.
pub fn add_stand_ins(job: &mut Job, tool: MemoryTool) {
    let Some((_, path)) = job.env.iter_mut().find(|(name, _)| name == "PATH") else { return };
    for name in COMPILERS {
        let Ok(real) = which::which_in(name, Some(&*path), Path::new("/")) else { continue };
        let real = real.to_string_lossy();
        let real = shlex::try_quote(&real).unwrap_or_default();
        let script = format!("#!/bin/sh\nexec {real} \"$@\" {}\n", flags(tool).join(" "));
        job.files.push((format!("{STAND_INS}/{name}"), script.as_bytes().into()));
    }
    *path = format!("{{case}}/{STAND_INS}:{path}");
}
