//! Jobs and their outcomes in words, for `--verbose`.

use crate::basics::{KIB, Millis, Size, text};
use crate::sandbox::{self, Ending, Job, Limit, Limits, Outcome};

pub fn command(words: &[String]) -> String {
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}

pub fn job(job: &Job) -> String {
    let hidden = job.hidden_args.unwrap_or(0);
    let mut said = command(&job.argv[..job.argv.len().saturating_sub(hidden)]);
    if hidden > 0 {
        said += &format!(" and {}", text::count(hidden, "hidden argument"));
    }
    let Limits { cpu_ms, wall_ms, memory, output, .. } = job.limits;
    let (cpu_ms, wall_ms, output, each) = match &job.laps {
        Some(laps) => (laps.cpu_ms, laps.wall_ms, laps.output, " for each test"),
        None => (cpu_ms, wall_ms, output, ""),
    };
    let (cpu, clock, memory, output) =
        (Millis(cpu_ms), Millis(wall_ms), Size(memory), Size(output));
    format!(
        "{said} (limits{each}: {cpu} of CPU, {clock} on the clock, {memory} of memory, {output} of output)"
    )
}

/// The exit code of a hidden case may be one of its goldens.
pub fn outcome(outcome: &Outcome, is_hidden: bool) -> String {
    let ending = match outcome.ending {
        Ending::Exit(_) if is_hidden => "exits".to_owned(),
        Ending::Exit(code) => format!("exits with {code}"),
        Ending::Signal(signal) => format!("ends with {}", sandbox::signal_name(signal)),
        Ending::Over(Limit::Wall) => "runs out the clock".to_owned(),
        Ending::Over(limit) => format!("is stopped at its limit on {limit:?}").to_lowercase(),
    };
    let (cpu, memory) = (Millis(outcome.usage.cpu_ms), Size(outcome.usage.memory_kib * KIB));
    format!("{ending}, after {cpu} of CPU and with {memory}")
}
