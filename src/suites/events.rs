//! How a harness, loaded into a framework, talks with `judge`.
//!
//! It reads the plan and deletes it before any of the submission runs. The plan's first line is a
//! secret, and each other line names a test to run; with none, all run. The harness then prints
//! events, each a line of JSON behind the secret, so that what a submission prints is not one.

use serde::Deserialize;

use super::reading::{Block, Reading, Report};
use crate::files::File;
use crate::settings::Test;

pub const PLAN_FILE: &str = "judge/plan";

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Event {
    /// The framework has this test, whether or not it is to run.
    Has(Report),
    Start(String),
    /// What runs next is shared by these tests. One that waits for it starts again afterwards.
    Hook(Block),
    /// The test or the hook that started last is over. A test is reported later.
    Idle {},
    End(Report),
    Broken(Report),
    /// A test, or a file or a class of them, that the framework has and does not run.
    LeftOut(Report),
    Tampering(String),
    Doubt(String),
    Done {},
}

pub fn plan(secret: &str, tests: &[&Test]) -> File {
    let line = |test: &&Test| format!("{}\t{}\n", test.id, test.selector);
    let text = format!("{secret}\n{}", tests.iter().map(line).collect::<String>());
    File::new(PLAN_FILE, text.into_bytes())
}

/// The ids of tests to leave out, where the plan names none. Compiled tests have to be
/// changed as well.
pub fn not_to_run(ids: &[String]) -> File {
    File::new("judge/not-to-run", ids.join("\n").into_bytes())
}

/// Where this file is, a harness may end the run after the first test that fails.
pub fn stop_at_a_failure() -> File {
    File::new("judge/stop-at-a-failure", [])
}

/// What a test's lap begins with, and what a lap between tests does.
pub fn marks(secret: &str) -> [Vec<String>; 2] {
    let mark = |event: &str| format!("{secret}{{\"{event}\"");
    [vec![mark("start")], ["has", "hook", "idle", "end", "broken"].map(mark).into()]
}

pub fn read(stdout: &str, secret: &str) -> Reading {
    let mut reading = Reading::default();
    for piece in stdout.split(secret).skip(1) {
        let (line, printed) = piece.split_once('\n').unwrap_or((piece, ""));
        match serde_json::from_str(line) {
            Ok(Event::Start(id)) => {
                (reading.running, reading.in_hook) = (Some(id.clone()), None);
                reading.laps.push((id, printed.to_owned()));
            }
            Ok(Event::Has(report)) => reading.collected.push(report),
            Ok(Event::Hook(block)) => (reading.running, reading.in_hook) = (None, Some(block)),
            Ok(Event::Idle {}) => (reading.running, reading.in_hook) = (None, None),
            Ok(Event::End(report)) => {
                reading.running.take_if(|id| *id == report.test.id);
                reading.reports.push(report);
            }
            Ok(Event::Broken(report)) => reading.broken.push(report),
            Ok(Event::LeftOut(report)) => reading.left_out.push(report),
            Ok(Event::Tampering(what)) => reading.tampering = Some(what),
            Ok(Event::Doubt(what)) => reading.doubt = Some(what),
            Ok(Event::Done {}) => reading.is_whole = true,
            // A run may be stopped in the middle of a line.
            Err(_) => {}
        }
    }
    reading
}
