//! Vitest, from the project's dependencies or as it is installed. Each file is run by itself.

use super::{jest, node};
use crate::basics::Fault;
use crate::settings::Test;
use crate::suites::driver::{Built, Runnable, TestDriver, words};
use crate::suites::workspace::{Workspace, harness};
use crate::toolchain::Call;

pub struct Vitest;

fn call(workspace: &Workspace) -> Call {
    let script = ("judge_vitest.cjs", include_str!("../harness/judge_vitest.cjs"));
    let mut call = node::call(workspace, &["--no-warnings"], script);
    call.command.iter_mut().for_each(|command| command.push("@vitest".to_owned()));
    let runner = include_str!("../harness/judge_vitest_runner.mjs");
    call.outside.push(harness("judge_vitest_runner.mjs", runner));
    // Its bundler would start a thread for each processor, and they count against the limit.
    let pools =
        ["RAYON_NUM_THREADS", "ROLLDOWN_WORKER_THREADS", "TOKIO_WORKER_THREADS", "GOMAXPROCS"];
    call.env.extend(pools.map(|name| (name.to_owned(), "2".to_owned())));
    call
}

impl TestDriver for Vitest {
    fn find(&self, workspace: &Workspace) -> Result<String, Fault> {
        workspace.ask(call(workspace))
    }

    fn build(&self, workspace: &Workspace) -> Result<Built, Fault> {
        let named = |start: &str| workspace.staff_files().find(|file| file.path.starts_with(start));
        let config = named("vitest.config.").or_else(|| named("vite.config."));
        let mut runnables = Vec::new();
        for test in workspace.sources(&node::EXTENSIONS) {
            if jest::holds_tests(workspace, &test) {
                let call = call(workspace).with_args([&test.path]);
                let call = call.with_args(config.map(|file| &file.path));
                runnables.push(Runnable { files: vec![test.path], call });
            }
        }
        Ok(Built { runnables, ..Built::default() })
    }

    fn command_for(&self, _: &Workspace, test: &Test) -> Vec<String> {
        words(["npx", "vitest", "run", &test.file, "-t", &node::name_pattern(test)])
    }
}
