//! One more run of a notebook, with nothing hidden in it, so that what its cells do can be told.

use tracing::info;

use crate::basics::{Fault, text};
use crate::cases::as_program;
use crate::compare;
use crate::config::Problem;
use crate::files::base_name;
use crate::model::{ProblemRecord, Source};
use crate::sandbox::{self, Ending, Outcome};
use crate::settings::Limits;
use crate::toolchain::{Call, CellTrouble, Program, overrun, troubles_in};

/// How many cells get a note of their own.
const MOST_NOTES: usize = 5;

/// Notes each cell that failed in grading. A graded run may have had hidden tests or inputs, so the
/// words come from a run without any.
pub fn look_over(
    record: &mut ProblemRecord,
    problem: &Problem,
    program: &Program,
) -> Result<(), Fault> {
    let graded = program.cell_troubles();
    if graded.is_empty() {
        return Ok(());
    }
    info!(target: "cells", "a cell failed, so the notebook is run with nothing hidden, to say how");
    let call = open_call(problem, program);
    let outcome = program.run(&call)?;
    record.notes.extend(notes(&outcome, &graded, program, &call));
    Ok(())
}

/// On the first visible case, if there is one.
fn open_call(problem: &Problem, program: &Program) -> Call {
    let samples = problem.samples().filter(|group| group.visible);
    let mut call = match samples.and_then(|group| group.cases.first()) {
        Some(case) => {
            let mut call = as_program(&problem.running, &case.input);
            call.files.extend_from_slice(&case.files);
            call.with_args(&case.args)
        }
        None => Call { files: problem.running.support.clone(), ..Call::default() },
    };
    let longest = problem.groups.iter().map(|group| group.limits).max_by_key(|limits| limits.time);
    call.limits = Some(longest.unwrap_or_else(Limits::default));
    call.is_visible = true;
    call.warm =
        (program.can_run_warm() && call.args.is_empty()).then(|| program.preloads().clone());
    call
}

fn notes(outcome: &Outcome, graded: &[CellTrouble], program: &Program, call: &Call) -> Vec<String> {
    let is_in_grading = |it: &CellTrouble| {
        graded.iter().any(|other| (&other.at.path, other.at.cell) == (&it.at.path, it.at.cell))
    };
    let mut troubles = troubles_in(outcome);
    // Without its input, a cell that reads some is bound to fail.
    troubles.retain(|it| is_in_grading(it) && !(it.at.is_after_input && call.stdin.size() == 0));
    troubles.dedup_by_key(|it| (it.at.path.clone(), it.at.cell));
    let mut notes =
        Vec::from_iter(troubles.iter().take(MOST_NOTES).map(|it| note(it, program, call)));
    if troubles.len() > MOST_NOTES {
        let cells = troubles[MOST_NOTES..].iter().map(|it| it.at.cell.to_string());
        notes.push(format!(
            "these cells did not come to their end either: {}",
            text::shorten(&text::list(cells), 200)
        ));
    }
    notes
}

fn note(trouble: &CellTrouble, program: &Program, call: &Call) -> String {
    let cell = format!("cell {} of {}", trouble.at.cell, base_name(&trouble.at.path));
    let what = match trouble.ending {
        _ if !trouble.trace.is_empty() => {
            let sources = Vec::from_iter(program.sources.notebooks().map(Source::of));
            let place = compare::own_line(&sources, &trouble.trace, true).unwrap_or_default();
            let error =
                trouble.trace.lines().rfind(|line| !line.starts_with(' ')).unwrap_or_default();
            format!("failed with {}{place}", text::shorten(error, 160))
        }
        Ending::Over(limit) => {
            format!("was stopped, since it {}", overrun(limit, &program.limits_of(call)))
        }
        Ending::Signal(signal) => format!("ended Python with {}", sandbox::signal_name(signal)),
        Ending::Exit(_) => "ended Python".to_owned(),
    };
    format!("{cell} {what}; the other cells were run all the same")
}
