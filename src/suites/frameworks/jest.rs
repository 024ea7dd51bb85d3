//! Jest, from the project's dependencies or as it is installed.

use serde_json::{Value, json};

use super::node;
use crate::basics::{Fault, text};
use crate::files::{File, base_name, stem_and_extension};
use crate::model::Source;
use crate::settings::Test;
use crate::suites::driver::{Built, TestDriver, words};
use crate::suites::workspace::{Workspace, harness};
use crate::toolchain::Call;

pub struct Jest;

fn call(workspace: &Workspace) -> Call {
    let script = ("judge_jest.cjs", include_str!("../harness/judge_jest.cjs"));
    let mut call = node::call(workspace, &["--experimental-vm-modules", "--no-warnings"], script);
    call.command.iter_mut().for_each(|command| command.push("@jest".to_owned()));
    call
}

impl TestDriver for Jest {
    fn find(&self, workspace: &Workspace) -> Result<String, Fault> {
        workspace.ask(call(workspace).with_args(["--version"]))
    }

    fn build(&self, workspace: &Workspace) -> Result<Built, Fault> {
        let tests = workspace
            .sources(&node::EXTENSIONS)
            .into_iter()
            .filter(|it| holds_tests(workspace, it));
        let files: Vec<String> = tests.map(|test| test.path).collect();
        let is_config = |File { path, bytes }: &&File| {
            path.starts_with("jest.config.")
                || path == "package.json" && package(bytes).get("jest").is_some()
        };
        let config = workspace.staff_files().find(is_config).map(|file| &file.path);
        let mut call = call(workspace);
        call.outside
            .push(harness("setup.json", &json!({ "files": files, "config": config }).to_string()));
        // Jest and Babel read their settings from any package.json, which has other uses too.
        for file in workspace.own_files().filter(|file| base_name(&file.path) == "package.json") {
            let mut package = package(&file.bytes);
            package.retain(|key, _| key != "jest" && key != "babel");
            call.files.push(File::new(&file.path, Value::from(package).to_string().into_bytes()));
        }
        Ok(Built::one(files, call))
    }

    fn command_for(&self, _: &Workspace, test: &Test) -> Vec<String> {
        words(["npx", "jest", &test.file, "-t", &node::name_pattern(test)])
    }
}

pub fn holds_tests(workspace: &Workspace, Source { path, text }: &Source) -> bool {
    let words = workspace.words("javascript", text);
    matches!(stem_and_extension(stem_and_extension(path).0).1, "test" | "spec")
        || words.contains(&"expect") && (words.contains(&"test") || words.contains(&"it"))
}

fn package(bytes: &[u8]) -> serde_json::Map<String, Value> {
    serde_json::from_str(&text::read(bytes)).unwrap_or_default()
}
