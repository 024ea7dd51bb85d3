//! More tries at a build that failed, at another level of the language or the tool.

use tracing::info;

use super::context::BuildContext;
use crate::basics::{Fault, text};
use crate::files::base_name;
use crate::sandbox::{Ending, Job, Outcome};
use crate::settings::{Language, OtherBuild, Pattern, Project, items};

/// The outcome of the first try that succeeds, or else of the one with the most telling errors.
pub fn of_language(
    context: &BuildContext,
    language: &Language,
    job: &Job,
    mut outcome: Outcome,
) -> Result<Outcome, Fault> {
    let optional = items(&language.optional_flags);
    let place = job.argv.iter().position(|argument| optional.contains(argument));
    let Some(place) = place.filter(|_| is_refusal(&outcome)) else { return Ok(outcome) };
    let plain = [OtherBuild::default()];
    for OtherBuild { error, flags } in language.other_builds.as_deref().unwrap_or(&plain) {
        let may_cure = Pattern::finds(error, &outcome.stderr);
        if error.is_some() && !may_cure {
            continue;
        }
        let others = if flags.is_empty() { "none".to_owned() } else { text::command(flags) };
        info!(target: "flags", "the build failed, and is tried with {others} for the `optional_flags`");
        let mut other = job.clone();
        other.argv.retain(|argument| !optional.contains(argument));
        other.argv.splice(place..place, flags.iter().cloned());
        let next = context.build(&other)?;
        if next.succeeded() {
            return Ok(next);
        }
        let refuses_a_flag = flags.first().is_some_and(|flag| next.stderr.contains(flag));
        if may_cure && is_refusal(&next) && !refuses_a_flag {
            outcome = next;
        }
    }
    Ok(outcome)
}

/// A build file that only asks for a newer tool is tried without that demand.
pub fn of_project(
    context: &BuildContext,
    project: &Project,
    job: &Job,
    outcome: Outcome,
) -> Result<Outcome, Fault> {
    let mut known = project.tools.iter().filter_map(|tool| tool.newer_version.as_ref());
    let found = known.find(|newer| newer.error.regex().is_match(&outcome.stderr));
    let Some(newer) = found.filter(|_| is_refusal(&outcome)) else { return Ok(outcome) };
    info!(target: "flags", "the build file asks for a newer tool, and is tried with this one");
    let mut other = job.clone();
    for file in other.files.iter_mut().filter(|it| project.is_build_file(base_name(&it.path))) {
        let relaxed = newer.demand.regex().replace_all(&file.text(), &newer.relaxed).into_owned();
        file.bytes = relaxed.into_bytes().into();
    }
    let next = context.build(&other)?;
    let is_doubtful = !next.succeeded() && newer.doubtful.regex().is_match(&next.stderr);
    Ok(if is_doubtful { outcome } else { next })
}

fn is_refusal(outcome: &Outcome) -> bool {
    matches!(outcome.ending, Ending::Exit(1..))
}
