//! A case whose checker takes part in the run: by talking to the program, by having it run again
//! on a new input, or both. Each run is a pass.

use std::sync::Arc;

use super::checker;
use super::protocol::{self, KATTIS_ACCEPTS, NEXT_INPUT};
use super::staff::StaffPrograms;
use super::target::RunTarget;
use crate::basics::Fault;
use crate::compare::Judgement;
use crate::files::File;
use crate::sandbox::{Ending, Outcome, Usage};
use crate::settings::{Case, Group, RunSettings};

/// How the runs of a case ended.
pub struct Ran {
    /// That of the last pass, with the most that any pass used.
    pub outcome: Outcome,
    /// What the checker made of it, if it took part and was asked.
    pub judgement: Option<Judgement>,
    /// Which pass that was, in a problem that has several.
    pub pass: Option<u32>,
}

/// Only the checker's feedback folder lasts from one pass to the next. The program starts afresh.
pub fn run(
    staff: &StaffPrograms,
    settings: &RunSettings,
    target: RunTarget,
    group: &Group,
    case: &Case,
) -> Result<Ran, Fault> {
    let checker = &group.comparison.checkers[0];
    let most = settings.passes.unwrap_or(1);
    let mut case = case.clone();
    let mut feedback: Vec<File> = Vec::new();
    let mut usage = Usage::default();
    for number in 1..=most {
        let their_call = |output: &[u8]| {
            let mut call = protocol::call(checker, &case, Arc::from(output));
            call.outside.extend_from_slice(&feedback);
            call
        };
        let (mut outcome, said) = if settings.is_interactive {
            let (outcome, said) = checker::interact(staff, target, group, &case, &their_call(b""))?;
            (outcome, Some(said))
        } else {
            let outcome = target.run(settings, group, &case)?;
            let ask = || checker::ask(staff, checker, &their_call(&outcome.stdout));
            let said = outcome.succeeded().then(ask).transpose()?;
            (outcome, said)
        };
        usage = most_of(usage, outcome.usage);
        outcome.usage = usage;
        let pass = settings.passes.map(|_| number);
        let Some(said) = said else { return Ok(Ran { outcome, judgement: None, pass }) };
        let goes_on = pass.is_some() && said.ending == Ending::Exit(KATTIS_ACCEPTS);
        let Some(input) = said.file(NEXT_INPUT).filter(|_| goes_on) else {
            let judgement = checker::judgement(staff, checker, group, &case, &said)?;
            return Ok(Ran { outcome, judgement: Some(judgement), pass });
        };
        if !outcome.succeeded() {
            return Ok(Ran { outcome, judgement: None, pass });
        }
        case.input = input.into();
        feedback = said.files.into_iter().filter(|file| file.path != NEXT_INPUT).collect();
    }
    let trouble = format!("asks for more than the {most} passes that `validation_passes` allows");
    Err(Fault::Checker { path: checker.program.path.clone(), trouble })
}

/// The limits hold for each pass, so the costliest one is what is reported.
fn most_of(earlier: Usage, mut last: Usage) -> Usage {
    last.cpu_ms = last.cpu_ms.max(earlier.cpu_ms);
    last.wall_ms = last.wall_ms.max(earlier.wall_ms);
    last.memory_kib = last.memory_kib.max(earlier.memory_kib);
    last.observed.handicap = last.observed.handicap.or(earlier.observed.handicap);
    last.observed.crashed_before |= earlier.observed.crashed_before;
    last
}
