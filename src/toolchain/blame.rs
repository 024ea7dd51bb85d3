//! Repeats a build or a run until its outcome is known to be the program's own doing.

use std::borrow::Cow;

use tracing::info;

use crate::basics::Fault;
use crate::sandbox::{self, Ending, Handicap, Job, Limit, Outcome};

/// How many disturbed tries it takes to leave the work ungraded.
const TRIES: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Task {
    Build,
    Run,
}

/// An outcome that the machine spoilt is thrown away. One that it may have spoilt stands only if
/// a second, witnessed try is like it. A failed build that was witnessed from the start needs none.
pub fn until_undisturbed(
    job: &Job,
    task: Task,
    mut run: impl FnMut(&Job) -> Result<Outcome, Fault>,
) -> Result<Outcome, Fault> {
    let mut job = Cow::Borrowed(job);
    let mut suspected: Option<Ending> = None;
    let mut disturbed = 0;
    loop {
        match run(&job).and_then(|outcome| unless_disturbed(outcome, task)) {
            Ok(outcome) if suspected.is_none() && is_suspect(&outcome, task) => {
                info!(target: "repeat", "the machine may have caused that, so it is run again, closely watched");
                suspected = Some(outcome.ending);
                job.to_mut().may_fill_its_folder = speaks_of_a_full_disk(&outcome);
            }
            Ok(outcome) => return Ok(settled(outcome, suspected)),
            Err(fault) if may_pass(&fault) && disturbed + 1 < TRIES => {
                info!(target: "repeat", "the machine disturbed it, so it is run again");
                disturbed += 1;
            }
            Err(fault) => return Err(fault),
        }
        // A fork server's children cannot be witnessed.
        job.to_mut().server = None;
        job.to_mut().is_witnessed = true;
    }
}

fn may_pass(fault: &Fault) -> bool {
    matches!(fault, Fault::HelperDied | Fault::Killed | Fault::Paused | Fault::DiskFull(_))
}

pub fn unless_disturbed(outcome: Outcome, task: Task) -> Result<Outcome, Fault> {
    let observed = outcome.usage.observed;
    let ran_out_the_clock = outcome.ending == Ending::Over(Limit::Wall);
    if matches!(outcome.ending, Ending::Over(_)) && !ran_out_the_clock {
        return Ok(outcome);
    }
    if observed.was_paused || observed.stopped_by_outsider && ran_out_the_clock {
        return Err(Fault::Paused);
    }
    let is_failed_build = task == Task::Build && !outcome.succeeded();
    // A compiler may pass on a signal that it caught, but no source makes it send one.
    let is_signalled = matches!(outcome.ending, Ending::Signal(signal) if !sandbox::is_crash(signal) && !sandbox::is_file_too_large(signal));
    if observed.killed_by_outsider || is_failed_build && (is_signalled || observed.lost_a_child) {
        return Err(Fault::Killed);
    }
    match observed.handicap {
        Some(handicap) if handicap == Handicap::DiskFull || is_failed_build => {
            Err(handicap.fault())
        }
        _ => Ok(outcome),
    }
}

/// Whether a signal from outside, or a use of CPU or disk that was not seen, could explain the outcome.
pub fn is_suspect(outcome: &Outcome, task: Task) -> bool {
    let observed = outcome.usage.observed;
    match outcome.ending {
        Ending::Signal(_) => true,
        Ending::Exit(0) => task == Task::Run && observed.may_hide_cpu,
        // The system's words only earn the run a closer look, which alone decides.
        Ending::Exit(_) if speaks_of_a_full_disk(outcome) => true,
        // Shells and some runtimes turn a signal into 128 plus its number.
        Ending::Exit(129..=192) => true,
        Ending::Exit(_) if task == Task::Build => {
            !observed.was_witnessed || speaks_of_a_shortage(outcome)
        }
        Ending::Exit(_) => observed.had_children,
        Ending::Over(Limit::Wall) => observed.was_stopped || observed.may_hide_cpu,
        Ending::Over(_) => false,
    }
}

fn speaks_of_a_full_disk(outcome: &Outcome) -> bool {
    outcome.stderr.contains("No space left on device")
}

fn speaks_of_a_shortage(outcome: &Outcome) -> bool {
    let words = regex::regex!(
        "(?i)cannot allocate|out of memory|OutOfMemory|temporarily unavailable|too many open files\
         |input/output error|interrupted system call|killed|internal compiler error"
    );
    words.is_match(&outcome.stderr)
}

fn settled(mut outcome: Outcome, earlier: Option<Ending>) -> Outcome {
    let crashed = matches!(earlier, Some(Ending::Signal(signal)) if sandbox::is_crash(signal));
    outcome.usage.observed.crashed_before = crashed && outcome.succeeded();
    if matches!(outcome.ending, Ending::Signal(signal) if sandbox::is_file_too_large(signal)) {
        outcome.ending = Ending::Over(Limit::Disk);
    }
    outcome
}
