//! `node:test`, which runs each file in a process of its own.

use regex::regex;
use serde_json::json;

use crate::basics::Fault;
use crate::model::Source;
use crate::settings::Test;
use crate::suites::driver::{Built, Runnable, TestDriver, words};
use crate::suites::reading::unnumbered;
use crate::suites::workspace::{Workspace, harness};
use crate::toolchain::Call;

pub const EXTENSIONS: [&str; 7] = ["js", "cjs", "mjs", "jsx", "ts", "mts", "tsx"];

pub struct Node;

/// Node.js with these flags, on a harness of ours.
pub fn call(workspace: &Workspace, flags: &[&str], (name, text): (&str, &str)) -> Call {
    let node = ["@javascript", "--max-old-space-size={memory_mib}", "--stack-size={stack_kib}"];
    let script = format!("{{case}}/judge/{name}");
    let events = harness("judge_events.cjs", include_str!("../harness/judge_events.cjs"));
    let own = Vec::from_iter(workspace.own_files().map(|file| &file.path));
    let mut hidden = Vec::from_iter(workspace.suite.tests.iter().map(|test| &test.file));
    hidden.retain(|_| workspace.is_hidden);
    hidden.dedup();
    let watched = harness("watched.json", &json!({ "own": own, "hidden": hidden }).to_string());
    let outside = vec![events, watched, harness(name, text)];
    Call { outside, ..workspace.call(&[&node, flags, &[&script]].concat()) }
}

/// A pattern for a test's own name, which is the end of its id.
pub fn name_pattern(test: &Test) -> String {
    let name = unnumbered(&test.id).rsplit(" > ").next().unwrap_or_default();
    regex!(r"[\\^$.*+?()\[\]{}|]").replace_all(name, r"\$0").into_owned() + "$"
}

impl TestDriver for Node {
    fn find(&self, workspace: &Workspace) -> Result<String, Fault> {
        workspace.ask(workspace.call(&["@javascript", "-p", "'Node.js ' + process.version"]))
    }

    fn build(&self, workspace: &Workspace) -> Result<Built, Fault> {
        let script = ("judge_node.cjs", include_str!("../harness/judge_node.cjs"));
        let flags = ["--test-reporter={case}/judge/judge_node.cjs"];
        let mut tests = workspace.sources(&EXTENSIONS);
        tests.retain(|test| test.text.contains("node:test"));
        let runnable = |test: Source| {
            let listed = workspace.suite.tests.iter().filter(|one| one.file == test.path);
            let listed = json!(Vec::from_iter(listed.map(|one| &one.id))).to_string();
            let mut call = call(workspace, &flags, script).with_args([&test.path]);
            call.outside.push(harness("listed.json", &listed));
            Runnable { call, files: vec![test.path] }
        };
        Ok(Built { runnables: tests.into_iter().map(runnable).collect(), ..Built::default() })
    }

    fn command_for(&self, _: &Workspace, test: &Test) -> Vec<String> {
        words(["node", "--test", "--test-name-pattern", &name_pattern(test), &test.file])
    }
}
