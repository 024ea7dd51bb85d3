//! Jobs and their outcomes in words, for `--verbose`.

use crate::basics::{KIB, Millis, Size, text};
use crate::sandbox::{self, Ending, Job, Limit, Limits, Outcome};

pub fn job(job: &Job) -> String {
    let hidden = job.hidden_args.unwrap_or(0);
    let mut said = text::command(&job.argv[..job.argv.len().saturating_sub(hidden)]);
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

#[test]
fn a_hidden_case_shows_neither_its_arguments_nor_its_exit_code() {
    let argv = ["./sum", "7001"].map(String::from).into();
    let hidden = Job { argv, hidden_args: Some(1), ..Job::new(Limits::GENEROUS) };
    assert!(job(&hidden).starts_with("./sum and 1 hidden argument (limits: 60 s of CPU"));
    let exits = Outcome { ending: Ending::Exit(93), ..Outcome::default() };
    assert_eq!([true, false].map(|it| outcome(&exits, it).contains("93")), [false, true]);
}
