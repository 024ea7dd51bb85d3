//! The `setup` and the `run` of a case, as one job.

use std::path::Path;

use super::find::Toolchain;
use super::{commands, patterns};
use crate::basics::text;
use crate::files::File;
use crate::sandbox::{self, Ending, Job, Outcome, Step};
use crate::settings::{CaseCommands, Project};

/// At the top of the case folder: what the set-up printed, and a mark that it succeeded.
const SETUP_LOG: &str = "setup.log";
const SETUP_DONE: &str = "setup.done";
const KEPT_LOG: usize = 16 * 1024;

/// The folder, within the case folder, of scripts that give Python both of its usual names.
const PYTHON_NAMES: &str = "python";

/// Makes a job run the set-up, and then the case's `run` or else the program that it ran before.
pub fn add(
    job: &mut Job,
    of_case: &CaseCommands,
    args: &[String],
    project: &Project,
    toolchain: &Toolchain,
) {
    let resolved = of_case.all().map(|command| commands::resolved(command, project, toolchain));
    let mut setup = patterns::steps(&Vec::from_iter(resolved), job);
    let mut last = Step::from(std::mem::take(&mut job.argv));
    if of_case.run.is_some() {
        last = setup.pop().expect("`run` is among them");
        last.words.extend_from_slice(args);
    }
    job.argv = if setup.is_empty() {
        sandbox::in_turn(&[last])
    } else {
        job.collect.extend([SETUP_LOG, SETUP_DONE].map(String::from));
        let [log, done] = [SETUP_LOG, SETUP_DONE].map(|name| format!("{{case}}/{name}"));
        sandbox::after_setup(&setup, &last, &log, &done)
    };
    if let Some(python) = toolchain.python.as_ref().filter(|_| cfg!(unix)) {
        add_names_of(python, job);
    }
}

fn add_names_of(python: &Path, job: &mut Job) {
    let Some((_, path)) = job.env.iter_mut().find(|(name, _)| name == "PATH") else { return };
    *path = format!("{{case}}/{PYTHON_NAMES}:{path}");
    let python = python.to_string_lossy();
    let script =
        format!("#!/bin/sh\nexec {} \"$@\"\n", shlex::try_quote(&python).unwrap_or_default());
    for name in ["python", "python3"] {
        job.files.push(File::new(format!("{PYTHON_NAMES}/{name}"), script.as_bytes()));
    }
}

/// Whether the run never started. One that a limit stopped is told as that.
pub fn setup_failed(of_case: &CaseCommands, outcome: &Outcome) -> bool {
    !of_case.setup.is_empty()
        && matches!(outcome.ending, Ending::Exit(_))
        && outcome.file(SETUP_DONE).is_none()
}

/// What a failed set-up printed takes the place of standard error. That of any other is dropped.
pub fn settle_log(of_case: &CaseCommands, outcome: &mut Outcome) {
    if setup_failed(of_case, outcome) {
        let log = outcome.file(SETUP_LOG).unwrap_or_default();
        outcome.stderr = text::excerpt(log, KEPT_LOG);
    }
    outcome.files.retain(|file| file.path != SETUP_LOG);
}
