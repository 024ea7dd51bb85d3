//! Checks on the source. Each turns facts into a finding that says exactly what is wrong.

pub mod header;

use serde::Deserialize;

use crate::config::{LineRuns, Signature};
use crate::model::Source;
use crate::text;

/// Drivers that report on a Python submission, as JSON.
pub const SIGNATURES_DRIVER: &str = include_str!("signatures.py");
pub const LINE_RUNS_DRIVER: &str = include_str!("line_runs.py");

/// What is right, or what is wrong.
pub type Finding = Result<String, String>;

pub fn file_name(wanted: &str, given: Option<&str>) -> Finding {
    match given {
        None => Ok("the LMS did not keep the file's name, so it is taken as right".to_owned()),
        Some(given) if given == wanted => Ok(format!("the file is named {wanted}")),
        Some(given) if given.eq_ignore_ascii_case(wanted) => {
            Err(format!("the file is named {given}, not {wanted}; case matters"))
        }
        Some(given) => Err(format!("the file is named {given}, not {wanted}")),
    }
}

pub fn signatures(wanted: &[Signature], found: &[Signature]) -> Finding {
    // Of two definitions, the later one holds.
    let fault = |wanted: &Signature| match found.iter().rfind(|found| found.name == wanted.name) {
        Some(found) if found == wanted => None,
        Some(found) => Some(format!("{found} should be {wanted}")),
        None => Some(match text::nearest(&wanted.name, found.iter().map(|found| &*found.name)) {
            Some(near) => format!("{wanted} is missing, though there is a function {near}"),
            None => format!("{wanted} is missing"),
        }),
    };
    let faults: Vec<String> = wanted.iter().filter_map(fault).collect();
    if faults.is_empty() {
        Ok("the signatures are as required".to_owned())
    } else {
        Err(text::shorten(&faults.join("; "), 600))
    }
}

/// The line that ran most often.
#[derive(Deserialize)]
pub struct Hottest {
    file: String,
    line: usize,
    pub runs: u64,
    /// The program took the counter off.
    disturbed: bool,
}

pub fn line_runs(rule: &LineRuns, hottest: &Hottest, sources: &[Source]) -> Finding {
    let source =
        sources.iter().find(|source| source.path.rsplit('/').next() == Some(&hottest.file));
    let code = source.and_then(|source| source.text.lines().nth(hottest.line.checked_sub(1)?));
    let line = format!(
        "line {} of {} (`{}`)",
        hottest.line,
        text::shorten(&hottest.file, 80),
        text::shorten(code.unwrap_or_default().trim(), 60)
    );
    let (runs, input) = (hottest.runs, text::shorten(rule.input.trim(), 30));
    match () {
        () if runs > rule.at_most => {
            Err(format!("{line} runs more than {} times on the input `{input}`", rule.at_most))
        }
        () if hottest.disturbed => Err("the program replaces Python's trace function, so its \
                                        lines cannot be counted"
            .to_owned()),
        () if runs <= rule.over => Err(format!(
            "no line runs more than {} times on the input `{input}`, so there is no search; the \
             most is {runs}",
            rule.over
        )),
        () => Ok(format!("the hottest, {line}, runs {runs} times of the {} allowed", rule.at_most)),
    }
}

/// Whether a count is so near a bound that a person should see what the program does.
pub fn is_close(rule: &LineRuns, runs: u64) -> bool {
    (rule.at_most / 5 * 4..=rule.at_most).contains(&runs)
        || rule.over > 0 && (rule.over / 5 * 4..=rule.over * 10).contains(&runs)
}

pub fn lint(linter: &str, is_clean: bool, said: &str) -> Finding {
    const SHOWN: usize = 10;
    let lines: Vec<&str> = said
        .lines()
        .map(|line| line.trim_start_matches("./"))
        .filter(|line| !line.trim().is_empty())
        .collect();
    let shown = lines.iter().take(SHOWN).map(|line| format!("\n{}", text::shorten(line, 160)));
    let more = (lines.len() > SHOWN)
        .then(|| format!("\n… and {}", text::count(lines.len() - SHOWN, "more line")));
    match is_clean {
        true => Ok(format!("{linter} finds nothing")),
        false => Err(format!("{linter} has remarks{}", shown.chain(more).collect::<String>())),
    }
}
