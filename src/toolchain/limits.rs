//! The limits of runs and builds, and the words for passing one.

use super::call::Call;
use crate::basics::{MIB, Millis, Size};
use crate::sandbox::{self, LapMarks, Laps, Limit, Limits};
use crate::settings::{self, Budget, Language, Project};

/// A case's limits, with the language's allowances.
pub fn of_case(language: &Language, limits: settings::Limits) -> Limits {
    let cpu_ms = language.time_limit(limits.time).0;
    Limits {
        cpu_ms,
        wall_ms: wall_ms_for(cpu_ms),
        memory: limits.memory.0 + language.extra_memory.unwrap_or_default().0,
        output: limits.output.0,
        disk: limits.disk.0.max(limits.output.0),
        processes: limits.processes,
    }
}

pub fn of_call(language: &Language, call: &Call) -> Limits {
    let mut limits = match call.limits {
        Some(limits) => of_case(language, limits),
        None => within(call.budget),
    };
    // A turn may take a second where it cannot be seen whether the program waits.
    limits.wall_ms += call.dialogue.as_ref().map_or(0, |dialogue| 1200 * dialogue.0.len() as u64);
    limits
}

/// The limits of each lap, and those of a whole run of so many tests.
pub fn in_laps(each: Limits, marks: &LapMarks, tests: u64) -> (Laps, Limits) {
    let cpu_ms = (tests + 2) * (each.cpu_ms + marks.extra_ms);
    let whole = Limits {
        cpu_ms,
        wall_ms: wall_ms_for(cpu_ms) + tests * 1000,
        output: each.output + 64 * MIB,
        ..each
    };
    let Limits { cpu_ms, wall_ms, output, .. } = each;
    let extra_wall_ms = 2 * marks.extra_ms;
    (Laps { marks: marks.clone(), cpu_ms, wall_ms, extra_wall_ms, output }, whole)
}

pub fn of_build(language: &Language) -> Limits {
    within(Budget { time: language.build_time, memory: language.build_memory, output: None })
}

/// For a project's own `build`.
pub fn of_project_build(language: &Language, project: &Project) -> Limits {
    let of_tools = project.tools.iter().filter_map(|tool| tool.build_time).max();
    within(Budget {
        time: project.build_budget.time.or(language.build_time).or(of_tools),
        memory: project.build_budget.memory.or(language.build_memory),
        output: Some(Size(Limits::GENEROUS.disk / 2)),
    })
}

/// Names a limit that `judge` has inherited, and that is too low for such a case or its build.
pub fn inherited_shortfall(language: &Language, limits: settings::Limits) -> Option<String> {
    sandbox::inherited_shortfall(&of_case(language, limits), &of_build(language))
}

/// What a program did to be stopped, to follow "the program" or "the build".
pub fn overrun(limit: Limit, limits: &Limits) -> String {
    match limit {
        Limit::Cpu => format!("used more than {} of CPU time", Millis(limits.cpu_ms)),
        Limit::Wall => format!(
            "had not ended after {} on the clock; it may be waiting for something",
            Millis(limits.wall_ms)
        ),
        Limit::Memory => format!("needed more than {} of memory", Size(limits.memory)),
        Limit::Output => format!("printed more than {}", Size(limits.output)),
        Limit::Disk => format!("wrote more than {} of files, or too many files", Size(limits.disk)),
        Limit::Processes => format!("started more than {} processes and threads", limits.processes),
    }
}

fn within(budget: Budget) -> Limits {
    let usual = Limits::GENEROUS;
    let cpu_ms = budget.time.map_or(usual.cpu_ms, |time| time.0);
    Limits {
        cpu_ms,
        wall_ms: wall_ms_for(cpu_ms),
        memory: budget.memory.map_or(usual.memory, |size| size.0),
        output: budget.output.map_or(usual.output, |size| size.0),
        ..usual
    }
}

/// The backstop on the clock for a run with this much CPU time.
fn wall_ms_for(cpu_ms: u64) -> u64 {
    2 * cpu_ms + 1000
}
