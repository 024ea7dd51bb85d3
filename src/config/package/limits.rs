//! A package's limits: for its cases, its compilers and its output validators.

use std::fmt::Display;

use super::changes::Changes;
use super::manifest::Package;
use crate::basics::{Diagnostic, Document, KIB, MIB, Millis, Size};
use crate::config::DeriveTime;
use crate::settings::{Budget, Limits, SomeLimits};

pub const KEYS: &str = "time_limit time_resolution time_multipliers time_multiplier memory output \
                        code time_safety_margin compilation_time compilation_memory \
                        validation_time validation_memory validation_output validation_passes";

fn seconds(count: f64) -> Millis {
    Millis((count * 1000.0).round() as u64)
}

fn mebibytes(count: f64) -> Size {
    Size((count * MIB as f64) as u64)
}

pub fn of_cases(
    package: &Package,
    changes: &Changes,
    warnings: &mut Vec<String>,
) -> Result<(Limits, DeriveTime), Diagnostic> {
    let stated = package.yaml.at("limits");
    let own = SomeLimits {
        time: time_limit(package)?.map(seconds),
        memory: stated.number("memory")?.map(mebibytes),
        output: stated.number("output")?.map(mebibytes),
        ..SomeLimits::default()
    };
    let limits = changes.limits.or(own).or(changes.default_limits);
    warnings.extend(outranked(&changes.limits.or(changes.default_limits), &limits));
    let derive = DeriveTime {
        factor: if package.is_legacy {
            stated.number("time_multiplier")?.unwrap_or(5.0)
        } else {
            stated.at("time_multipliers").number("ac_to_time_limit")?.unwrap_or(2.0)
        },
        step: seconds(stated.number("time_resolution")?.unwrap_or(1.0)),
        is_pending: limits.time.is_none(),
    };
    let usual = Limits {
        time: seconds(DeriveTime::CAP_SECONDS),
        memory: mebibytes(2048.0),
        output: mebibytes(8.0),
        ..Limits::default()
    };
    Ok((limits.over(usual), derive))
}

/// Warnings for the limits from outside that give way to the package's own.
fn outranked(outside: &SomeLimits, used: &SomeLimits) -> Vec<String> {
    fn one<T: PartialEq + Display>(
        key: &str,
        outside: Option<T>,
        used: Option<T>,
    ) -> Option<String> {
        let (outside, used) = outside.zip(used).filter(|(outside, used)| outside != used)?;
        Some(format!(
            "the package's own {key} limit of {used} is used, not {outside}; `limits` beside \
             `package` in judge.toml would override it"
        ))
    }
    let time = one("time", outside.time, used.time);
    let memory = one("memory", outside.memory, used.memory);
    [time, memory, one("output", outside.output, used.output)].into_iter().flatten().collect()
}

fn time_limit(package: &Package) -> Result<Option<f64>, Diagnostic> {
    if let Some(stated) = package.yaml.at("limits").number("time_limit")? {
        return Ok(Some(stated));
    }
    for (name, key) in [(".timelimit", ""), ("domjudge-problem.ini", "timelimit")] {
        let path = package.root.join(name);
        let text = if path.exists() { Document::read(&path)?.text } else { continue };
        let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        let Some(value) = lines.find_map(|line| line.strip_prefix(key)) else { continue };
        let value = value.split(['#', ';']).next().unwrap_or_default();
        let value = value.trim_matches([' ', '\t', '=', ':', '"', '\'']);
        let time = value.parse().ok().filter(|time| (1e-3..1e9).contains(time));
        let why = format!("`{value}` is not a number of seconds above 0, such as 1.5");
        return time.map(Some).ok_or_else(|| Diagnostic::io("use", &path, why));
    }
    Ok(None)
}

pub fn largest_source(package: &Package) -> Result<Option<Size>, Diagnostic> {
    let stated_kib = package.yaml.at("limits").number("code")?;
    Ok(stated_kib.map(|kib| Size((kib * KIB as f64) as u64)))
}

/// What is stated for `compilation` or for `validation`.
pub fn budget(package: &Package, step: &str) -> Result<Budget, Diagnostic> {
    let stated = |what: &str| package.yaml.at("limits").number(&format!("{step}_{what}"));
    Ok(Budget {
        time: stated("time")?.map(seconds),
        memory: stated("memory")?.map(mebibytes),
        output: stated("output")?.map(mebibytes),
    })
}

/// How often a multi-pass problem may run a program on one case.
pub fn passes(package: &Package) -> Result<Option<u32>, Diagnostic> {
    let limits = package.yaml.at("limits");
    let count = limits.number("validation_passes")?.unwrap_or(2.0);
    if package.is_multi_pass && (count < 2.0 || count.fract() != 0.0) {
        return Err(limits.error("validation_passes", "this has to be a whole number, 2 or more"));
    }
    Ok(package.is_multi_pass.then_some(count as u32))
}
