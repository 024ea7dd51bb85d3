//! Hashes of all that an instructor gave to decide a problem's runs. They are stored with results,
//! to tell whether new results may stand beside those.
//!
//! A stored hash cannot be migrated, so what is hashed is spelt out here, and no type's shape or
//! table of ours has a part in it. Add a field only where it is set, and never change one. The
//! structs are taken apart whole, so that the compiler asks about each new field.
//!
//! The cache's key is the opposite: it is all of `Call` and `Layout`, so a new field is in it.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::basics::{Dialogue, ExpectedText, Reply, fingerprint};
use crate::cases::StaffSources;
use crate::config::{KeyHashes, Problem};
use crate::files::hashes_by_path;
use crate::model::ProblemRubric;
use crate::settings::{
    Budget, Case, Drivers, ExitGolden, Golden, Limits, OtherGoldens, Project, RunSettings, Suite,
};

/// A line for each build tool, which stands for it whatever `build_tools.toml` has come to say.
const TOOLS: &str = include_str!("fingerprint_tools.jsonl");

type Json = Box<RawValue>;

fn json(value: impl Serialize) -> Json {
    to_raw_value(&value).expect("plain data")
}

/// A JSON object with its fields in this order.
macro_rules! object {
    ($($name:literal: $value:expr),* $(,)?) => { json(IndexMap::from([$(($name, json($value))),*])) };
}

pub struct Fingerprints {
    /// For [`ProblemRubric::fingerprint`].
    pub of_problem: String,
    /// For `Inputs::runs`, which results of every release since format 2 have. It misses a
    /// package's own settings, and covers some keys that decide no run.
    pub of_runs: String,
}

impl Fingerprints {
    pub fn of(problem: &Problem, keys: Option<&KeyHashes>, staff: &StaffSources) -> Fingerprints {
        let groups = json(Vec::from_iter(problem.groups.iter().map(|group| {
            let cases = Vec::from_iter(group.cases.iter().map(case));
            (cases, group.drivers().map(drivers), group.suite().map(suite))
        })));
        let include = problem.include.iter().map(|(id, files)| (id, hashes_by_path(files)));
        let staff_files = json((
            problem.project.as_deref().map(project),
            running(&problem.running),
            drivers(&problem.fallback),
            BTreeMap::from_iter(include),
            &problem.templates,
        ));
        let judges = problem.judges().into_iter().map(|named| staff[&named.key()].as_ref());
        let judges = json(Vec::from_iter(
            judges.map(|read| hashes_by_path(read.map_or(&[], |it| &it.files))),
        ));
        let of_package = problem.package.as_ref().map(|package| {
            let manifest = package.place.manifest().ok();
            (manifest, Vec::from_iter(problem.groups.iter().map(|group| limits(group.limits))))
        });
        let whole = (keys.map(|keys| &keys.of_runs), &groups, &staff_files, &judges, of_package);
        Fingerprints {
            of_problem: format!("{}{}", ProblemRubric::LASTING, fingerprint(&whole)),
            of_runs: fingerprint(&(keys.map(|keys| &keys.unscored), groups, staff_files, judges)),
        }
    }
}

fn hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_string()
}

#[rustfmt::skip]
fn case(case: &Case) -> Json {
    let Case {
        name, input, golden, other_goldens, dialogue, waiver, args, files, test, weight, alias,
        inline, checker_args, token_rules, worth, path: _, golden_as_saved: _, validator_args: _,
    } = case;
    // The config's own hash has the other keys of such a case, and its points decide no run.
    let weight = weight.as_ref().filter(|_| inline.is_none());
    let token_rules = token_rules.map(|rules| object! {
        "case_sensitive": rules.case_sensitive, "space_sensitive": rules.space_sensitive,
        "absolute": rules.absolute, "relative": rules.relative,
    });
    // A test is written as in `tests.toml`, and points as in records. Both are stored formats.
    object! {
        "name": name, "input": input.hash().to_string(), "golden": hash(golden),
        "other_goldens": goldens(other_goldens), "dialogue": dialogue.as_ref().map(turns),
        "waiver": waiver, "args": args, "files": hashes_by_path(files), "test": test,
        "weight": weight, "alias": alias, "checker_args": checker_args,
        "token_rules": token_rules, "worth": worth,
    }
}

fn goldens(OtherGoldens { stderr, exit, files }: &OtherGoldens) -> Json {
    let hashed = |golden: &Option<Golden>| golden.as_ref().map(|golden| hash(&golden.bytes));
    let exit = exit.map(|exit| match exit {
        ExitGolden::Code(code) => object! { "Code": code },
        ExitGolden::Nonzero => json("Nonzero"),
        ExitGolden::Any => json("Any"),
    });
    let files = Vec::from_iter(files.iter().map(|(name, golden)| (name, hashed(golden))));
    object! { "stderr": hashed(stderr), "exit": exit, "files": files }
}

fn turns(Dialogue(turns): &Dialogue) -> Vec<Json> {
    let mut all = Vec::new();
    for turn in turns {
        let expected = turn.expected.iter().map(|expected| match expected {
            ExpectedText::Text(text) => object! { "Text": text },
            ExpectedText::Pattern(text) => object! { "Pattern": text },
        });
        let reply = turn.reply.as_ref().map(|reply| match reply {
            Reply::Line(line) => object! { "Line": line },
            Reply::EndOfInput => json("EndOfInput"),
        });
        all.push(object! { "expected": Vec::from_iter(expected), "reply": reply });
    }
    all
}

fn drivers(Drivers { function, sources }: &Drivers) -> Json {
    object! { "function": function, "sources": sources }
}

#[rustfmt::skip]
fn suite(suite: &Suite) -> Json {
    // `run_one` is among the project's commands.
    let Suite {
        framework, command, report, files, tests, stated_visible, run_one: _, weights: _, only: _,
        own_points: _, is_a_students: _, named_at: _,
    } = suite;
    object! {
        "framework": framework, "command": command, "report": report,
        "files": hashes_by_path(files), "tests": tests, "stated_visible": stated_visible,
    }
}

#[rustfmt::skip]
fn project(project: &Project) -> Json {
    let Project {
        required, provided, build, run, commands, frameworks, build_budget, tools, dependencies,
        name: _, test_files: _, own_tests: _, languages: _, requirements: _,
    } = project;
    let Budget { time, memory, output } = build_budget;
    object! {
        "required": required, "provided": hashes_by_path(provided), "build": build, "run": run,
        "commands": commands, "frameworks": frameworks,
        "build_budget": object! { "time": time, "memory": memory, "output": output },
        "tools": Vec::from_iter(tools.iter().filter_map(|tool| line_of(&tool.programs[0]))),
        "dependencies": dependencies.as_ref().map(|archive| object! { "hash": &archive.hash }),
    }
}

fn line_of(tool: &str) -> Option<&'static RawValue> {
    let line = TOOLS.lines().find(|line| line.starts_with(&format!(r#"{{"programs":["{tool}""#)));
    serde_json::from_str(line?).ok()
}

#[rustfmt::skip]
fn running(settings: &RunSettings) -> IndexMap<&'static str, Json> {
    let RunSettings {
        input_file, output_env, is_interactive, passes, max_timeouts, limits: own, support,
        requirements, explainer: _, is_package: _,
    } = settings;
    let mut fields = IndexMap::from([
        ("input_file", json(input_file)), ("output_env", json(output_env)),
        ("is_interactive", json(is_interactive)), ("passes", json(passes)),
        ("max_timeouts", json(max_timeouts)), ("limits", limits(*own)),
        ("support", json(hashes_by_path(support))),
    ]);
    fields.retain(|name, _| *name != "passes" || passes.is_some());
    let fetched = requirements.as_ref().and_then(|it| it.fetched.as_ref());
    fields.extend(fetched.map(|archive| ("requirements", json(&archive.hash))));
    fields
}

fn limits(Limits { time, memory, output, disk, processes }: Limits) -> Json {
    object! { "time": time, "memory": memory, "output": output, "disk": disk, "processes": processes }
}

#[test]
fn every_build_tool_has_a_line_that_stands_for_it() {
    for tool in crate::settings::BuildTool::all() {
        assert!(line_of(&tool.programs[0]).is_some(), "{}", tool.programs[0]);
    }
}
