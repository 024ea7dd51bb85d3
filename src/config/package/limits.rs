//! A package's limits: for its cases, its compilers and its output validators.

use super::manifest::Package;
use crate::config::DeriveTime;
use crate::diagnostic::{Diagnostic, Document};
use crate::settings::{Budget, Language, Languages, Limits};
use crate::units::{KIB, MIB, Millis, Size};

pub const KEYS: &str = "time_limit time_resolution time_multipliers time_multiplier memory output \
                        code time_safety_margin compilation_time compilation_memory \
                        validation_time validation_memory validation_output validation_passes";

fn seconds(count: f64) -> Millis {
    Millis((count * 1000.0).round() as u64)
}

fn mebibytes(count: f64) -> Size {
    Size((count * MIB as f64) as u64)
}

pub fn of_cases(package: &Package) -> Result<(Limits, DeriveTime), Diagnostic> {
    let stated = package.yaml.at("limits");
    let in_file = |name: &str, key: &str| {
        let text = Document::read(&package.root.join(name)).ok()?.text;
        let value = text.lines().find_map(|line| line.trim().strip_prefix(key))?;
        value.trim_matches([' ', '=', '"', '\'']).parse::<f64>().ok().filter(|time| *time > 0.0)
    };
    let time = stated
        .number("time_limit")?
        .or_else(|| in_file(".timelimit", ""))
        .or_else(|| in_file("domjudge-problem.ini", "timelimit"));
    let derive = DeriveTime {
        factor: if package.is_legacy {
            stated.number("time_multiplier")?.unwrap_or(5.0)
        } else {
            stated.at("time_multipliers").number("ac_to_time_limit")?.unwrap_or(2.0)
        },
        step: seconds(stated.number("time_resolution")?.unwrap_or(1.0)),
        is_pending: time.is_none(),
    };
    let limits = Limits {
        time: seconds(time.unwrap_or(DeriveTime::CAP_SECONDS)),
        memory: mebibytes(stated.number("memory")?.unwrap_or(2048.0)),
        output: mebibytes(stated.number("output")?.unwrap_or(8.0)),
        ..Limits::default()
    };
    Ok((limits, derive))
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

/// A package has the same limits for all languages.
pub fn languages(package: &Package) -> Result<Languages, Diagnostic> {
    let Budget { time: build_time, memory: build_memory, .. } = budget(package, "compilation")?;
    let keys = Language { time_factor: Some(1.0), build_time, build_memory, ..Language::default() };
    let mut languages = Languages::built_in();
    for id in languages.ids().map(str::to_owned).collect::<Vec<_>>() {
        languages.set(&id, keys.clone()).expect("it is a valid change");
    }
    Ok(languages)
}
