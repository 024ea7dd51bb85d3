//! A statement that hangs, passes a limit or ends the interpreter stops only its own cell: the
//! notebook is run again, and that cell only as far as the statement.

use std::collections::{BTreeMap, HashMap};
use std::sync::Mutex;

use serde_json::json;
use tracing::info;

use super::journal::{CellTrouble, JOURNAL_FILE, Journal, Statement, TROUBLES_FILE};
use crate::basics::{Fault, MIB, Size};
use crate::cache::{Key, key};
use crate::files::File;
use crate::sandbox::{LAPS_FILE, LapMarks, Outcome, Usage};
use crate::syntax::notebook;
use crate::toolchain::call::Call;
use crate::toolchain::sources::Sources;

/// The next one ends the run, as it would a script.
const MOST_STOPPERS: usize = 8;

/// Printed before each cell and after the last, and taken out of the output again.
const LAP: &str = "\x1ejudge: next cell\x1e";

/// What IPython itself takes: to start, and of memory.
const START_MS: u64 = 3000;
const OWN_MEMORY: u64 = 64 * MIB;

/// What the runs of one submission have shown of its cells.
#[derive(Default)]
pub struct Stoppers {
    /// By all that a run is given but its input: those that stop it whatever that is.
    known: Mutex<HashMap<Key, Vec<CellTrouble>>>,
    /// By notebook and cell.
    troubles: Mutex<BTreeMap<(String, usize), CellTrouble>>,
}

impl Stoppers {
    /// One for each cell that has failed in any run.
    pub fn troubles(&self) -> Vec<CellTrouble> {
        self.troubles.lock().unwrap().values().cloned().collect()
    }

    /// Calls `run` until no cell stops it. With a driver, no cell is given the input.
    pub fn run(
        &self,
        sources: &Sources,
        has_driver: bool,
        call: &Call,
        run: impl Fn(&Call) -> Result<Outcome, Fault>,
    ) -> Result<Outcome, Fault> {
        let setting = key(&(&sources.files, has_driver, &call.files, &call.args, call.limits));
        let mut stoppers = self.known.lock().unwrap().get(&setting).cloned().unwrap_or_default();
        let has_helpers =
            sources.files.iter().filter(|it| sources.language.reads(it.extension())).count() > 1;
        let lacks_input = has_driver
            || call.command.is_some() && call.stdin.size() == 0 && call.dialogue.is_none();
        loop {
            let outcome = run(&with_cells(call, sources, &stoppers))?;
            let Journal { running, raised } = Journal::of(&outcome);
            let is_new = |at: &Statement| stoppers.iter().all(|known| known.at != *at);
            let Some(mut at) = running.filter(is_new).filter(|_| stoppers.len() < MOST_STOPPERS)
            else {
                return Ok(self.finish(outcome, call, [stoppers, raised].concat()));
            };
            info!(target: "cells", "cell {} of {} stopped the run, so it is made again without the rest of that cell", at.cell, at.path);
            // A cell that is stopped sooner than before is slow all through, and is left out whole.
            if stoppers
                .iter()
                .any(|it| (&it.at.path, it.at.cell) == (&at.path, at.cell) && it.at.nth > at.nth)
            {
                at.nth = 0;
            }
            stoppers.push(CellTrouble { at, ending: outcome.ending, trace: String::new() });
            let is_of_any_input = |it: &CellTrouble| {
                !it.at.is_after_input && !has_helpers && call.input_file.is_none()
            };
            if lacks_input || stoppers.iter().all(is_of_any_input) {
                self.known.lock().unwrap().insert(setting, stoppers.clone());
            }
        }
    }

    /// Makes the outcome that of a plain program, with its troubles.
    fn finish(&self, mut outcome: Outcome, call: &Call, mut troubles: Vec<CellTrouble>) -> Outcome {
        troubles.sort_by(|a, b| a.at.cmp(&b.at));
        let mut all = self.troubles.lock().unwrap();
        for trouble in &troubles {
            all.entry((trouble.at.path.clone(), trouble.at.cell))
                .or_insert_with(|| trouble.clone());
        }
        if call.laps.is_none() {
            let laps = outcome
                .file(LAPS_FILE)
                .and_then(|json| serde_json::from_slice::<Vec<Usage>>(json).ok());
            // Limits are for each cell, so the slowest tells how near it came to them.
            if let Some(slowest) = laps.into_iter().flatten().max_by_key(|lap| lap.cpu_ms) {
                (outcome.usage.cpu_ms, outcome.usage.wall_ms) = (slowest.cpu_ms, slowest.wall_ms);
            }
            outcome.files.retain(|file| file.path != LAPS_FILE);
        }
        outcome.stdout = without_laps(&outcome.stdout);
        outcome.files.retain(|file| file.path != JOURNAL_FILE);
        outcome
            .files
            .push(File::new(TROUBLES_FILE, serde_json::to_vec(&troubles).expect("plain data")));
        outcome
    }
}

/// The call, with a lap for each cell wherever the notebook's output comes straight to us.
fn with_cells(call: &Call, sources: &Sources, stoppers: &[CellTrouble]) -> Call {
    let mut call = call.clone();
    let cells: usize = sources.notebooks().map(|it| notebook::cells_of(&it.text()).len()).sum();
    let is_direct =
        call.command.is_none() && !sources.plan.is_by_commands() && call.dialogue.is_none();
    match &mut call.laps {
        Some((marks, count)) => {
            marks.between.push(LAP.to_owned());
            *count += cells as u64;
        }
        None if is_direct => {
            let marks =
                LapMarks { test: vec![LAP.to_owned()], between: Vec::new(), extra_ms: START_MS };
            call.laps = Some((marks, cells as u64 + 1));
        }
        None => {}
    }
    if let Some(limits) = &mut call.limits {
        limits.memory = Size(limits.memory.0 + OWN_MEMORY);
    }
    let stops = Vec::from_iter(stoppers.iter().map(|stopper| &stopper.at));
    let settings = json!({ "lap": if call.laps.is_some() { LAP } else { "" }, "stops": stops });
    call.outside.push(File::new("notebook/settings.json", settings.to_string().into_bytes()));
    call.collect.push(JOURNAL_FILE.to_owned());
    call
}

fn without_laps(output: &[u8]) -> Vec<u8> {
    let (mut kept, mut start) = (Vec::new(), 0);
    for at in memchr::memmem::find_iter(output, LAP) {
        kept.extend(&output[start..at]);
        start = at + LAP.len();
    }
    kept.extend(&output[start..]);
    kept
}
