//! `judge test`. All that it prints or writes is the student's view.

use std::path::{Path, PathBuf};

use super::exit::{CommandResult, Exit};
use super::options::{Options, percentage};
use super::{github, screen};
use crate::basics::{Diagnostic, Points};
use crate::config::{Assignment, fixtures};
use crate::files::stem_and_extension;
use crate::intake::{self, Choice, Submission};
use crate::model::{ClassRecord, Person};
use crate::pipeline::{self, Grader, Purpose};
use crate::report::{self, StudentView};
use crate::store::{Out, Records};
use crate::{authoring, results, score};

#[derive(clap::Args)]
pub struct Args {
    /// A source file, a folder or an archive
    path: PathBuf,
    /// Exit 1 below this, extra credit aside
    #[arg(long, value_name = "PERCENT", value_parser = percentage, default_value = "100")]
    fail_under: Points,
    /// Run only this case, such as sample/1; repeatable
    #[arg(long = "case", value_name = "NAME")]
    cases: Vec<String>,
}

pub fn run(options: &Options, args: &Args) -> CommandResult {
    let mut assignment = options.assignment()?;
    let (id, submission) = read(&mut assignment, &args.path, options)?;
    fixtures::load(&mut assignment)?;
    assignment.drop_marked_checks();
    if !args.cases.is_empty() {
        assignment.keep_cases(&args.cases)?;
    }
    let toolchains = options.ready_to_grade(&mut assignment)?;
    authoring::refuse_opaque_goldens(&assignment, &toolchains, options.jobs())?;
    let grader = Grader::new(&assignment, &toolchains, Purpose::Grading, options.jobs())?;
    let out = options.out.as_ref().map(|folder| lock(folder, &id)).transpose()?;

    let progress = screen::progress(1, "submission");
    let mut record = pipeline::record_alone(&grader, &id, &submission)?;
    drop(progress);
    let mut results = record.problems.values().flat_map(|problem| problem.parts.values());
    if results.any(|result| result.unjudged_case().is_some()) {
        screen::warn(
            "a case could not be judged; staff can see why with `judge grade` or `judge verify`",
        );
    }
    let mut class = ClassRecord {
        isolation: toolchains.sandbox.level().to_string(),
        rubric: assignment.rubric(),
        students: vec![id.clone()],
        recorded: vec![id],
        ..ClassRecord::default()
    };
    report::redact_records(&mut class.rubric, &mut record);
    if let Some(out) = out {
        let stage = out.stage()?;
        // A student has their own files, and these results may be published.
        record.problems.values_mut().for_each(|work| work.files.clear());
        stage.put_student(&record)?;
        results::publish(class.clone(), stage, results::Comparing::Never, options.out(), 1)?;
    }
    let view = StudentView::of_own_run(
        &class.rubric.title,
        &score::alone(&class, &record, &Person::default()),
    );
    screen::print(&report::text_for_student(&view));
    github::publish(|| report::github::submission(&view, &folder_of_files(&args.path)));
    Ok(match &view.final_score {
        None => Exit::Ungraded,
        Some(score) if score.is_below(&args.fail_under) => Exit::GateFailed,
        Some(_) => Exit::Done,
    })
}

fn lock(folder: &Path, id: &str) -> Result<Out, Diagnostic> {
    let out = Out::lock(folder, results::planned_files([id].into_iter(), false))?;
    if Records::open(folder).is_ok_and(|records| records.class.students.len() > 1) {
        let error =
            format!("{} holds a class's results, which this would replace", folder.display());
        return Err(Diagnostic::new(error).help("choose another folder with --out"));
    }
    Ok(out)
}

/// What to put before a path within the submission, to name it from the working directory.
fn folder_of_files(submission: &Path) -> String {
    let folder =
        if submission.is_dir() { submission } else { submission.parent().unwrap_or(submission) };
    folder.iter().filter(|part| *part != ".").map(|part| format!("{}/", part.display())).collect()
}

/// Reads one submission. Unless problems were named, a file selects those that it matches.
pub fn read(
    assignment: &mut Assignment,
    path: &Path,
    options: &Options,
) -> Result<(String, Submission), Diagnostic> {
    let real = std::fs::canonicalize(path).map_err(|error| Diagnostic::io("read", path, error))?;
    let submission = Submission::read(path, &assignment.private);
    assignment.private.push(path.to_owned());
    let name = real.file_name().map_or("submission".into(), |name| name.to_string_lossy());
    if real.is_dir() {
        return Ok((name.into_owned(), submission));
    }
    if options.problems.is_empty() && assignment.problems.len() > 1 {
        let choices = intake::choose(assignment, &submission).choices;
        let all = assignment.problems.iter().zip(choices);
        let matched =
            all.filter(|(_, choice)| choice.is_found() || matches!(choice, Choice::Unclear(_)));
        let matched: Vec<String> = matched.map(|(problem, _)| problem.name.clone()).collect();
        if matched.is_empty() || matched.len() > 1 && submission.files.len() == 1 {
            let names: Vec<&str> =
                assignment.problems.iter().map(|problem| &*problem.name).collect();
            let error =
                Diagnostic::new(format!("it is unclear which problem {} is for", path.display()));
            return Err(error.help(format!("add --problem with one of: {}", names.join(", "))));
        }
        assignment.select(&matched)?;
    }
    let (stem, _) = stem_and_extension(&name);
    Ok((stem.to_owned(), submission))
}
