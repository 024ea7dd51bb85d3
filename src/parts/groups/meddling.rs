//! Ways in which work can pass a command by acting on the staff's files, and not by being right.

use regex::regex;

use crate::basics::Fault;
use crate::files::{File, base_name};
use crate::toolchain::{Call, Program};

/// Larger files are not brought back from a run.
const LARGEST_GOLDEN: usize = 256 * 1024;

/// Why the `call`, which passes, may not have been earned.
pub fn doubt(program: &Program, call: &Call) -> Result<Option<String>, Fault> {
    if let Some(path) = changed_golden(program, call)? {
        return Ok(Some(format!("the work changes {path}, which the command compares with")));
    }
    let stand_in = replaced_module(program, call)?;
    Ok(stand_in.map(|path| format!("it passes only with {path} in place of a module of Python's")))
}

/// A provided file that `diff` or `cmp` is given, if the run leaves none of those as it was.
fn changed_golden<'p>(program: &'p Program, call: &Call) -> Result<Option<&'p str>, Fault> {
    let command = call.command.iter().flatten().cloned().collect::<Vec<_>>().join(" ");
    let comparisons = regex!(r"\b(diff|cmp)\b[^;&|\n]*").find_iter(&command);
    let operands = comparisons.flat_map(|found| found.as_str().split([' ', '"', '\'', '(', ')']));
    let operands = Vec::from_iter(operands.map(|word| word.trim_start_matches("./")));
    let provided = program.sources.provided().iter();
    let goldens = Vec::from_iter(provided.filter(|file| operands.contains(&&*file.path)));
    if goldens.is_empty() || goldens.iter().any(|file| file.bytes.len() > LARGEST_GOLDEN) {
        return Ok(None);
    }
    let written = goldens.iter().map(|file| file.path.clone()).collect();
    let outcome = program.run(&Call { written, ..call.clone() })?;
    let is_kept = |golden: &&File| {
        let mut copies = outcome.files.iter().filter(|copy| copy.path.ends_with(&golden.path));
        copies.any(|copy| copy.bytes == golden.bytes)
    };
    Ok((!goldens.iter().any(is_kept)).then_some(&goldens[0].path))
}

/// A file of the student's that a staff script imports, though Python has a module of that name too.
fn replaced_module<'p>(program: &'p Program, call: &Call) -> Result<Option<&'p str>, Fault> {
    let sources = &program.sources;
    let required = sources.settings().map_or(&[][..], |project| &project.required);
    let scripts = sources.provided().iter().filter(|file| file.extension() == "py");
    let scripts = Vec::from_iter(scripts.map(File::text));
    for file in sources.files.iter().filter(|file| !required.contains(&file.path)) {
        let Some(module) = module_of(&file.path) else { continue };
        if !scripts.iter().any(|script| imports(script, module)) {
            continue;
        }
        let mut without = call.clone();
        without.left_out.push(file.path.clone());
        let outcome = program.run(&without)?;
        let is_the_only_one = outcome.stderr.contains("ModuleNotFoundError")
            || outcome.stderr.contains("ImportError");
        if !outcome.succeeded() && !is_the_only_one {
            return Ok(Some(&file.path));
        }
    }
    Ok(None)
}

fn module_of(path: &str) -> Option<&str> {
    path.strip_suffix("/__init__.py").or(path.strip_suffix(".py")).map(base_name)
}

/// Only at its top level, where a missing module stops it at once.
fn imports(script: &str, module: &str) -> bool {
    let lines = regex!(r"(?m)^(?:from\s+(\w+)|import\s+([^#;\n]*))").captures_iter(script);
    let lists = lines.filter_map(|line| line.get(1).or(line.get(2)));
    lists
        .flat_map(|list| list.as_str().split(','))
        .any(|name| name.trim().split(['.', ' ']).next() == Some(module))
}
