//! What an exported autograder runs on Gradescope.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde_json::Value;

use super::exit::{CommandResult, Exit};
use super::options::Options;
use super::screen;
use crate::basics::{Diagnostic, Fault, Trouble};
use crate::config::{self, fixtures};
use crate::intake::Submission;
use crate::model::{ClassRecord, Course, Person};
use crate::pipeline::{self, Grader, Purpose};
use crate::report::{self, StudentView, gradescope};
use crate::sandbox::{Level, Sandbox};
use crate::toolchain::Toolchains;
use crate::{authoring, score, store};

const CUT_SHORT: &str = "the autograder was stopped before it finished.";

#[derive(clap::Args)]
pub struct Hidden {
    /// When students see their results on hidden groups
    #[arg(long, value_name = "WHEN", default_value = "visible", value_parser = ["visible", "after_due_date", "after_published", "hidden"])]
    hidden: String,
}

#[derive(clap::Args)]
pub struct Args {
    /// The folder that holds source/, submission/ and results/
    root: PathBuf,
    #[command(flatten)]
    hidden: Hidden,
}

/// `run_autograder`. It leaves a valid result even if the binary cannot start.
pub fn script(hidden: &Hidden) -> String {
    format!(
        "#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\n[ -d source ] || cd ..\nmkdir -p \
         results\ncat > results/results.json <<'END'\n{}\nEND\nchmod +x source/judge\nexec \
         source/judge run-autograder . --hidden {}\n",
        gradescope::without_result(CUT_SHORT),
        hidden.hidden
    )
}

pub fn run(options: &Options, args: &Args) -> CommandResult {
    let graded = grade(options, args);
    let results = match &graded {
        Ok(view) => gradescope::results(view, &args.hidden.hidden),
        Err(Trouble::Fault(Fault::Interrupted)) => gradescope::without_result(CUT_SHORT),
        // The details go to standard error, which only staff see.
        Err(_) => gradescope::without_result("the autograder failed."),
    };
    store::replace(&args.root.join("results/results.json"), format!("{results:#}\n").as_bytes())?;
    graded.map(|view| if view.final_score.is_none() { Exit::Ungraded } else { Exit::Done })
}

fn grade(options: &Options, args: &Args) -> Result<StudentView, Trouble> {
    let mut assignment = config::load(&args.root.join("source/assignment"))?;
    fixtures::load(&mut assignment)?;
    assignment.drop_marked_checks();
    let toolchains = Toolchains::new(sandbox(&args.root)?, None);
    // Without isolation, runs at the same time could look at each other.
    let jobs = if toolchains.sandbox.level() == Level::None { 1 } else { options.jobs() };
    screen::say(&format!("isolation: {}", toolchains.sandbox.level()));
    pipeline::require_limits(&assignment)?;
    pipeline::require_tools(&assignment, &toolchains)?;
    authoring::derive_time_limits(&mut assignment, &toolchains, jobs)?;
    let grader = Grader::new(&assignment, &toolchains, Purpose::Grading, jobs)?;
    let submission = Submission::read(&args.root.join("submission"), &[]);
    let record = pipeline::record_alone(&grader, "submission", &submission)?;

    let person = if assignment.late.is_some() { submitter(&args.root)? } else { Person::default() };
    let class = ClassRecord {
        rubric: assignment.rubric(),
        course: Course { late: assignment.late.clone(), ..Course::default() },
        ..ClassRecord::default()
    };
    let student = score::alone(&class, &record, &person);
    screen::print(&report::text_for_staff(&class.rubric.title, &student));
    Ok(StudentView::of_own_run(&class.rubric.title, &student))
}

/// The submission's own time, since a regrade runs later, and any extension that Gradescope gives.
fn submitter(root: &Path) -> Result<Person, Diagnostic> {
    let path = root.join("submission_metadata.json");
    let metadata: Value = serde_json::from_slice(&crate::files::read_file(&path)?)
        .map_err(|error| Diagnostic::io("read", &path, error))?;
    let time = |value: &Value| value.as_str()?.parse::<Timestamp>().ok();
    let users = metadata["users"].as_array().into_iter().flatten();
    let own_dues = users.filter_map(|user| time(&user["assignment"]["due_date"]));
    let due = own_dues.max().filter(|due| Some(*due) > time(&metadata["assignment"]["due_date"]));
    let submitted = time(&metadata["created_at"])
        .ok_or_else(|| Diagnostic::io("read", &path, "it has no time in `created_at`"))?;
    Ok(Person { submitted: Some(submitted), due, ..Person::default() })
}

/// The best level there is, or else another user and closed folders.
fn sandbox(root: &Path) -> Result<Sandbox, Fault> {
    let private = [root.to_owned()];
    let closed = ["source", "results", "submission"].map(|name| root.join(name));
    Sandbox::open(Level::Full, &private)
        .or_else(|_| Sandbox::open(Level::Landlock, &private))
        .or_else(|_| Sandbox::as_another_user(&closed))
}
