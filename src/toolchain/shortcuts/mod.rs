//! Quicker ways to the outcome that a plain build would have.
//!
//! A failure is repeated plainly, unless it is the compiler's refusal of the student's own code, in
//! the words that a plain build would use. What a shortcut keeps is made without any student's sources, or
//! is only given to those whose own files are the same, byte for byte.

mod cargo;
mod gcc_command;
mod go_library;
mod headers;
mod javac;
mod maven;
mod maven_compile;
mod objects;

use tracing::info;

use super::common_folder::COMMON_FOLDER;
use super::context::BuildContext;
use super::find::AvailableShortcut;
use crate::basics::Fault;
use crate::sandbox::{Job, Level, Limits, Outcome};
use crate::settings::Shortcut;

/// A shortcut is given up once it has failed on so many builds that then succeeded plainly.
const MOST_MISSES: usize = 8;

/// Gives any job, a build or not, what it needs of the files that the class shares.
pub fn add_shared_work(context: &BuildContext, job: &mut Job) -> Result<(), Fault> {
    let Some(folder) = context.common_folder() else { return Ok(()) };
    for word in job.argv.iter_mut().filter(|word| word.starts_with("-XX:")) {
        *word = word.replace(COMMON_FOLDER, &folder.to_string_lossy());
    }
    go_library::add_to(context, job)
}

pub fn build(context: &BuildContext, job: &Job) -> Result<Outcome, Fault> {
    let mut job = job.clone();
    add_shared_work(context, &mut job)?;
    let job = &job;
    // Under a tight limit, only the builds that came too early for a shortcut would fail.
    let usual = Limits::GENEROUS;
    let is_limited = job.limits.cpu_ms < usual.cpu_ms || job.limits.memory < usual.memory;
    let misses = |available: &AvailableShortcut, more| {
        context.shared.memo.count(&("misses", available.shortcut), more)
    };
    let mut missed = Vec::new();
    for available in &context.toolchain.shortcuts {
        if is_limited || job.uses_build_folder() || misses(available, 0) >= MOST_MISSES {
            continue;
        }
        let name = || format!("{:?}", available.shortcut).to_lowercase();
        let Some(outcome) = attempt(context, available, job) else { continue };
        if let Some(outcome) = outcome.ok().filter(|it| stands(available.shortcut, it)) {
            info!(target: "shortcut", "the build took the shortcut `{}`", name());
            return Ok(outcome);
        }
        info!(target: "shortcut", "the build failed with `{}`, so it is made without", name());
        missed.push(available);
    }
    let outcome = context.build(job)?;
    if outcome.succeeded() {
        missed.into_iter().for_each(|available| _ = misses(available, 1));
    }
    Ok(outcome)
}

fn stands(shortcut: Shortcut, outcome: &Outcome) -> bool {
    match shortcut {
        _ if outcome.succeeded() => true,
        Shortcut::Headers => headers::is_a_plain_refusal(outcome),
        Shortcut::Compiler => javac::is_a_plain_refusal(outcome),
        _ => false,
    }
}

/// None if the shortcut has nothing to give this build.
fn attempt(
    context: &BuildContext,
    available: &AvailableShortcut,
    job: &Job,
) -> Option<Result<Outcome, Fault>> {
    // Only there are servers kept in, and is every case folder at the same path.
    let is_full = context.shared.sandbox.level() == Level::Full;
    match available.shortcut {
        Shortcut::Headers => headers::attempt(context, available, job),
        Shortcut::Objects if is_full => objects::attempt(context, available, job),
        Shortcut::Compiler if is_full => javac::attempt(context, available, job),
        Shortcut::Maven if is_full => maven::attempt(context, available, job),
        Shortcut::Dependencies if is_full => cargo::attempt(context, job),
        _ => None,
    }
}
