//! Makes each of Classroom's tests stand by itself, as a case or a suite.

use std::collections::BTreeMap;

use regex::regex;

use super::autograding::{Step, Test};
use super::left_behind;
use super::offline::Offline;
use crate::authoring::draft::frame::Draft;
use crate::authoring::draft::installs::Installs;
use crate::authoring::draft::script::Script;
use crate::files::File;

/// A test with all that has to run before it.
pub struct Standalone {
    pub test: Test,
    pub before: Vec<Before>,
}

#[derive(Clone, PartialEq)]
pub struct Before {
    pub script: Script,
    pub may_fail: bool,
}

impl Before {
    pub fn as_command(&self) -> Vec<String> {
        if self.may_fail { self.script.forgiven().as_command() } else { self.script.as_command() }
    }
}

impl Standalone {
    pub fn scripts(&self) -> Vec<&Script> {
        self.before.iter().map(|one| &one.script).chain([&self.test.run]).collect()
    }
}

pub struct Translated {
    pub tests: Vec<Standalone>,
    pub installs: Installs,
    /// The new text of the staff's scripts that installed something, by their paths.
    pub rewritten: BTreeMap<String, String>,
}

pub fn of(jobs: Vec<Vec<Step>>, files: &[File], draft: &mut Draft) -> Translated {
    let mut offline = Offline::new(files);
    let mut tests = Vec::new();
    for job in jobs {
        let steps = Vec::from_iter(
            job.into_iter().filter_map(|step| made_offline(step, &mut offline, draft)),
        );
        for (place, step) in steps.iter().enumerate() {
            if let Step::Test(test) = step {
                tests
                    .push(Standalone { test: test.clone(), before: before(test, &steps[..place]) });
            }
        }
    }
    Translated { tests, installs: offline.installs, rewritten: offline.rewritten }
}

/// None if nothing is left of it.
fn made_offline(step: Step, offline: &mut Offline, draft: &mut Draft) -> Option<Step> {
    let mut test = match step {
        Step::Test(test) => test,
        Step::Prepare { script, may_fail } => {
            return Some(Step::Prepare {
                script: offline_setup(&script, offline, draft)?,
                may_fail,
            });
        }
    };
    test.setup = test.setup.and_then(|setup| offline_setup(&setup, offline, draft));
    if test.is_shared_out {
        // The Python grader brings it along.
        offline.clean(&test.run.with_text("pip install pytest"));
    }
    let run = offline.clean(&test.run);
    let what = format!("the test `{}`", test.name);
    // Without that command, it could pass for nothing.
    if let Some(command) = run.refused.first() {
        draft.leave_out(what, format!("`{command}` needs the network, sudo or GitHub"));
        return None;
    }
    if run.script.text.is_empty() && !test.is_shared_out {
        draft.leave_out(what, "it has no command");
        return None;
    }
    if regex!(r"<<<|(^|[;&|]\s*)(\[\[|source) |<\(")
        .is_match(&regex!(r#"'[^']*'|"[^"]*""#).replace_all(&run.script.text, ""))
    {
        draft
            .leave_out(what, "it is written for bash, and fails for everyone under Classroom's sh");
    }
    test.run = run.script;
    Some(Step::Test(test))
}

fn offline_setup(script: &Script, offline: &mut Offline, draft: &mut Draft) -> Option<Script> {
    let cleaned = offline.clean(script);
    for command in &cleaned.refused {
        let why = "it needs the network, sudo or GitHub; put what it would give into the template, and draft again without it";
        draft.leave_out(format!("`{command}`"), why);
    }
    let is_usable = !cleaned.is_used_up() && !cleaned.script.text.contains("${{");
    is_usable.then_some(cleaned.script)
}

fn before(test: &Test, earlier: &[Step]) -> Vec<Before> {
    let mut all: Vec<Before> = Vec::new();
    for step in earlier {
        match step {
            Step::Prepare { script, may_fail } => {
                all.push(Before { script: script.clone(), may_fail: *may_fail })
            }
            // A test that fails stops nothing.
            Step::Test(other) => {
                for script in left_behind::of(other, test) {
                    let repeated = Before { script, may_fail: true };
                    all.retain(|one| *one != repeated);
                    all.push(repeated);
                }
            }
        }
    }
    // The Python grader goes on after a set-up that fails.
    all.extend(test.setup.clone().map(|script| Before { script, may_fail: test.is_shared_out }));
    all
}
