//! `judge test`. All that it prints or writes is the student's view.

use std::path::{Path, PathBuf};

use super::options::{Options, percentage};
use super::{Exit, Outcome, screen, summary};
use crate::config::{Assignment, fixtures};
use crate::diagnostic::Diagnostic;
use crate::intake::{self, Choice, Submission};
use crate::model::{FORMAT, Run, Verdict};
use crate::pipeline::{Grader, StaffPrograms};
use crate::report::{self, StudentView};
use crate::score::{self, Roll};
use crate::store::Out;
use crate::units::Points;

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

pub fn run(options: &Options, args: &Args) -> Outcome {
    let mut assignment = options.assignment()?;
    let (id, submission) = read(&mut assignment, &args.path, options)?;
    fixtures::load(&mut assignment)?;
    assignment.drop_marked_checks();
    if !args.cases.is_empty() {
        assignment.keep_cases(&args.cases)?;
    }
    let toolchains = options.ready_to_grade(&mut assignment)?;
    let grader = Grader::new(
        &assignment,
        &toolchains,
        StaffPrograms::for_grading(&assignment)?,
        options.jobs(),
    );
    let out = options
        .out
        .as_ref()
        .map(|out| Out::lock(out, report::planned([&*id].into_iter(), false)))
        .transpose()?;
    if let Some(out) = &options.out
        && crate::store::Records::open(out).is_ok_and(|records| records.run.students.len() > 1)
    {
        let error = Diagnostic::new(format!(
            "{} holds a class's results, which this would replace",
            out.display()
        ));
        return Err(error.help("choose another folder with --out").into());
    }

    let progress = screen::progress(1, "submission");
    let (mut record, mut rubric) = (grader.record_one(&id, &submission)?, assignment.rubric());
    drop(progress);
    if record
        .problems
        .iter()
        .flat_map(|work| &work.cases)
        .any(|run| run.verdict == Verdict::JudgeError)
    {
        screen::warn(
            "a case could not be judged; staff can see why with `judge grade` or `judge verify`",
        );
    }
    StudentView::redact_records(&mut rubric, &mut record);
    if let Some(out) = out {
        let stage = out.stage()?;
        stage.put_student(&record)?;
        let (isolation, students) = (toolchains.sandbox.level().to_string(), vec![id]);
        let run = Run {
            format: FORMAT,
            isolation,
            rubric: rubric.clone(),
            recorded: students.clone(),
            students,
            ..Run::default()
        };
        report::publish(&Roll::new(&stage.put_run(run)?)?, None, &stage, 1)?;
        super::unless_interrupted()?;
        stage.commit()?;
    }
    let view = StudentView::new(&rubric, score::student(&rubric, record));
    screen::print(&report::feedback(&rubric, &view));
    let folder =
        if args.path.is_dir() { &args.path } else { args.path.parent().unwrap_or(&args.path) };
    let folder: String = folder
        .iter()
        .filter(|part| *part != ".")
        .map(|part| format!("{}/", part.display()))
        .collect();
    super::github::publish(|| report::github::submission(&rubric, &view, &folder));
    Ok(match view.graded().final_score() {
        None => Exit::Ungraded,
        Some(score) if summary::is_below(score, &args.fail_under) => Exit::GateFailed,
        Some(_) => Exit::Done,
    })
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
        let choices = assignment.problems.iter().zip(intake::choose(assignment, &submission).0);
        let matched = choices
            .filter(|(_, choice)| matches!(choice, Choice::Found { .. } | Choice::Unclear(_)));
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
    Ok((crate::sources::stem_and_extension(&name).0.to_owned(), submission))
}
