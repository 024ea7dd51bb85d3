//! `node:test`, which runs each file in a process of its own.

use crate::basics::Fault;
use crate::settings::Test;
use crate::suites::driver::{Built, Runnable, TestDriver, words};
use crate::suites::reading::unnumbered;
use crate::suites::workspace::{Workspace, harness};
use crate::toolchain::Call;

pub const EXTENSIONS: [&str; 7] = ["js", "cjs", "mjs", "jsx", "ts", "mts", "tsx"];

/// Older versions do not tell a hook the whole name of its test.
const VERSION: &str = "const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || major === 21 || minor < { 20: 16, 22: 3 }[major]) throw new Error(`it is Node.js ${process.version}`);
console.log('Node.js', process.version);";

pub struct Node;

/// Node.js with these flags, on a harness of ours.
pub fn call(
    workspace: &Workspace,
    flags: &[&str],
    script: (&str, &str),
    args: Vec<String>,
) -> Call {
    let mut command =
        words(["@javascript", "--max-old-space-size={memory_mib}", "--stack-size={stack_kib}"]);
    command.push(format!("{{case}}/judge/{}", script.0));
    command.splice(3..3, flags.iter().map(|flag| (*flag).to_owned()));
    let events = harness("judge_events.cjs", include_str!("../harness/judge_events.cjs"));
    Call { outside: vec![events, harness(script.0, script.1)], ..workspace.call(command, args) }
}

/// A pattern for a test's own name, which is the end of its id.
pub fn name_pattern(test: &Test) -> String {
    let name = unnumbered(&test.id).rsplit(" > ").next().unwrap_or_default();
    let escaped =
        |c: char| if r"\^$.*+?()[]{}|".contains(c) { format!("\\{c}") } else { c.to_string() };
    name.chars().map(escaped).collect::<String>() + "$"
}

impl TestDriver for Node {
    fn find(&self, workspace: &Workspace) -> Result<String, Fault> {
        workspace.ask(workspace.call(words(["@javascript", "-e"]), words([VERSION])))
    }

    fn build(&self, workspace: &Workspace) -> Result<Built, Fault> {
        let script = ("judge_node.cjs", include_str!("../harness/judge_node.cjs"));
        let flags = ["--test-reporter={case}/judge/judge_node.cjs"];
        let tests = workspace
            .sources(&EXTENSIONS)
            .into_iter()
            .filter(|(_, source)| source.contains("node:test"));
        let runnable = |(path, _): (String, String)| Runnable {
            call: call(workspace, &flags, script, vec![path.clone()]),
            files: vec![path],
        };
        Ok(Built { runnables: tests.map(runnable).collect(), ..Built::default() })
    }

    fn command_for(&self, _workspace: &Workspace, test: &Test) -> Vec<String> {
        words(["node", "--test", "--test-name-pattern", &name_pattern(test), &test.file])
    }
}
