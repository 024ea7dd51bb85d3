//! One more run of a notebook, with nothing hidden in it, so that what its cells do can be told
//! and shown.

use serde_json::json;
use tracing::info;

use super::grader::Grader;
use crate::basics::{Fault, text};
use crate::cases::as_program;
use crate::config::Problem;
use crate::files::{File, base_name};
use crate::intake::Work;
use crate::model::{CaseRun, CellRun, ProblemRecord, Source, Verdict};
use crate::sandbox::{self, Ending};
use crate::settings::{Limits, items};
use crate::syntax::notebook::{self, Notebook};
use crate::toolchain::{
    Call, CellOutputs, CellTrouble, Preloads, Program, Sources, overrun, troubles_in,
};
use crate::{compare, suites, syntax};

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
    run_openly(record, problem, program, &graded)
}

/// Keeps what it takes to show the work's notebooks. A run costs as much as grading them, so there
/// is one only for a marker, or if they were handed in without outputs. No score rests on it.
pub fn prepare_for_readers(
    record: &mut ProblemRecord,
    grader: &Grader,
    problem: &Problem,
    work: &Work,
) -> Result<(), Fault> {
    let has_been_run = !record.notebooks.is_empty();
    let mut has_outputs = false;
    for taken in work.taken.iter().filter(|taken| notebook::is_one(&taken.path)) {
        let Ok(Notebook { cells, .. }) = Notebook::parse(&taken.original.text()) else { continue };
        has_outputs |= cells.iter().any(|cell| !cell.outputs.is_empty());
        let tests = (1..).zip(cells.iter().map(notebook::tests_held_by));
        record.notebooks.entry(taken.path.clone()).or_default().tests =
            tests.filter(|(_, names)| !names.is_empty()).collect();
    }
    let is_quick = record.runs().any(CaseRun::was_run)
        && record.runs().all(|run| run.verdict != Verdict::TimeLimit);
    let is_wanted = problem.is_marked || !has_outputs && is_quick;
    if !is_wanted || has_been_run || !work.sources.has_notebook() {
        return Ok(());
    }
    info!(target: "cells", "the notebook is run with nothing hidden, to show its outputs");
    match run_to_show(record, grader, problem, work) {
        Err(Fault::Interrupted) => return Err(Fault::Interrupted),
        Err(fault) => info!(target: "cells", "its outputs cannot be shown: {fault}"),
        Ok(()) => {}
    }
    Ok(())
}

fn run_to_show(
    record: &mut ProblemRecord,
    grader: &Grader,
    problem: &Problem,
    work: &Work,
) -> Result<(), Fault> {
    let sources = work.sources.clone().run_under(&problem.running);
    let program = grader.services.toolchains.program(&sources)?;
    if program.build()?.failed() {
        return Ok(());
    }
    run_openly(record, problem, &program, &[])
}

/// The program, and then each other notebook that the problem asks for and that has not been run by
/// it. `graded` are the cells that failed in grading.
fn run_openly(
    record: &mut ProblemRecord,
    problem: &Problem,
    program: &Program,
    graded: &[CellTrouble],
) -> Result<(), Fault> {
    run_one(record, problem, program, graded)?;
    let required = program.sources.settings().map_or(&[][..], |project| &project.required);
    for path in required.iter().filter(|path| notebook::is_one(path)) {
        let has_been_run = record.notebooks.get(path).is_some_and(|it| !it.runs.is_empty());
        if let Some(sources) = started_by(&program.sources, path).filter(|_| !has_been_run) {
            run_one(record, problem, &program.beside(&sources), graded)?;
        }
    }
    Ok(())
}

/// The same project with another of its files for the program, if it can be started so.
fn started_by(sources: &Sources, path: &str) -> Option<Sources> {
    if sources.plan.is_by_commands() || sources.notebooks().all(|file| file.path != path) {
        return None;
    }
    let mut sources = sources.clone();
    let linked = &mut sources.project.as_mut()?.linked;
    linked.retain(|other| other != path);
    linked.insert(0, path.to_owned());
    Some(sources)
}

fn run_one(
    record: &mut ProblemRecord,
    problem: &Problem,
    program: &Program,
    graded: &[CellTrouble],
) -> Result<(), Fault> {
    let call = open_call(problem, program);
    let outcome = program.run(&call)?;
    // A cell that fails only here may lack a file or a name that the staff's tests bring.
    let was_graded = record.runs().any(CaseRun::was_run);
    let is_telling = |trouble: &CellTrouble| {
        let in_grading = graded.iter().any(|other| cell_of(other) == cell_of(trouble));
        (in_grading || !was_graded) && !lacked_its_input(trouble, &call)
    };
    let (mut telling, others): (Vec<_>, Vec<_>) =
        troubles_in(&outcome).into_iter().partition(is_telling);
    telling.dedup_by(|a, b| cell_of(a) == cell_of(b));
    let sources = Vec::from_iter(program.sources.notebooks().map(Source::of));
    for CellOutputs { path, cell, outputs } in CellOutputs::all_in(&outcome) {
        let is_misleading = others.iter().any(|trouble| cell_of(trouble) == (&path, cell));
        if !is_misleading && sources.iter().any(|source| source.path == path) {
            let run = CellRun { outputs, ..CellRun::default() };
            record.notebooks.entry(path).or_default().runs.insert(cell, run);
        }
    }
    for trouble in &telling {
        let runs = &mut record.notebooks.entry(trouble.at.path.clone()).or_default().runs;
        let run = runs.entry(trouble.at.cell).or_default();
        run.trouble = what_happened(trouble, program, &call);
        if !trouble.trace.is_empty() {
            let trace = notebook::with_cells(&trouble.trace, &sources);
            run.outputs.push(json!({ "output_type": "error", "traceback": [trace] }));
        }
    }
    record.notes.extend(notes(&telling, program, &call));
    Ok(())
}

fn cell_of(trouble: &CellTrouble) -> (&String, usize) {
    (&trouble.at.path, trouble.at.cell)
}

/// Without its input, a cell that reads some is bound to fail.
fn lacked_its_input(trouble: &CellTrouble, call: &Call) -> bool {
    trouble.at.is_after_input && call.stdin.size() == 0
}

/// On the first visible case, if there is one, and with those of the suites' files that students get.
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
    for group in problem.groups.iter().filter(|group| group.visible) {
        call.files.extend(
            group.suite().into_iter().flat_map(|it| suites::visible_files(it, &group.part.name)),
        );
    }
    let longest = problem.groups.iter().map(|group| group.limits).max_by_key(|limits| limits.time);
    call.limits = Some(longest.unwrap_or_else(Limits::default));
    call.is_visible = true;
    CellOutputs::ask_for(&mut call);
    call.warm = (program.can_run_warm() && call.args.is_empty()).then(|| preloads(program));
    call
}

/// No score rests on this run, so a package is loaded ahead wherever the notebook imports it.
fn preloads(program: &Program) -> Preloads {
    let (mut preloads, python) = (program.preloads().clone(), program.language());
    for script in program.sources.notebooks().map(File::text) {
        let imported =
            items(&python.preload).iter().filter(|name| syntax::imports(python, &script, name));
        preloads.of_program.extend(imported.cloned());
    }
    preloads
}

fn notes(troubles: &[CellTrouble], program: &Program, call: &Call) -> Vec<String> {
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
    let what = what_happened(trouble, program, call);
    format!("{cell} {what}; the other cells were run all the same")
}

fn what_happened(trouble: &CellTrouble, program: &Program, call: &Call) -> String {
    match trouble.ending {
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
    }
}
