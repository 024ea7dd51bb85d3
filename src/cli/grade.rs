//! `judge grade`

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::options::{Options, percentage};
use super::{Outcome, screen, show, summary};
use crate::config::{Assignment, fixtures};
use crate::diagnostic::Diagnostic;
use crate::intake::{self, Choice, Class, Student};
use crate::model::{FORMAT, Run};
use crate::pipeline::{Grader, Staff};
use crate::score::Roll;
use crate::store::{self, Out, Records};
use crate::units::Points;
use crate::{report, text};

#[derive(clap::Args)]
pub struct Args {
    /// A folder with a folder, file or archive for each student, or an LMS's zip
    path: PathBuf,
    /// Regrade only this student (an id, name or login) and keep the others' results; repeatable
    #[arg(long = "student", value_name = "WHO")]
    students: Vec<String>,
    /// Exit 1 if any student is below this, extra credit aside
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    fail_under: Option<Points>,
}

pub fn run(options: &Options, args: &Args) -> Outcome {
    let mut assignment = options.assignment()?;
    fixtures::load(&mut assignment)?;
    let class =
        Class::open(&args.path, &assignment.languages, &assignment.private, &Default::default())?;
    check_handed_in(&assignment, &class)?;
    let chosen = choose_students(&class, &args.students)?;
    let workshop = options.workshop(&assignment, &[&args.path])?;
    let staff = Staff::for_grading(&assignment)?;

    let mut run = Run {
        format: FORMAT,
        isolation: workshop.sandbox.level().to_string(),
        rubric: assignment.rubric(),
        students: class.students.iter().map(|student| student.id.clone()).collect(),
        recorded: chosen.iter().map(|student| student.id.clone()).collect(),
        unused: class.unused.clone(),
    };
    let out = Out::lock(options.out(), report::planned(run.students.iter().map(String::as_str)))?;
    let keeps_others = !args.students.is_empty() && store::holds_results(options.out());
    let earlier = keeps_others.then(|| Records::open(options.out())).transpose()?;
    earlier.as_ref().map_or(Ok(()), |earlier| check_same_run(&earlier.run, &run, options))?;

    let stage = out.stage()?;
    let grader = Grader::new(&assignment, &workshop, staff, options.jobs());
    let progress = screen::progress(chosen.len(), "students");
    grader.each(&chosen, |student| {
        stage.put_student(&grader.record(&student.id, &student.origin, &class.read(student))?)?;
        progress.inc(1);
        Ok(())
    })?;
    drop(progress);
    grader.warnings().iter().for_each(|warning| screen::warn(warning));
    if let Some(earlier) = &earlier {
        let kept: Vec<String> =
            earlier.run.recorded.iter().filter(|id| !run.recorded.contains(id)).cloned().collect();
        kept.iter().try_for_each(|id| stage.put_student(&earlier.student(id)?))?;
        run.recorded.extend(kept);
        run.recorded.sort();
    }

    let records = stage.put_run(run)?;
    let overview = report::publish(&Roll::new(&records)?, &stage, options.jobs())?;
    super::unless_interrupted()?;
    stage.commit()?;
    summary::print(&records.run, &overview, options.out());
    Ok(summary::exit(&overview, args.fail_under.as_ref()))
}

/// A problem that nobody handed in would cut every grade, so it is taken for a mistake.
fn check_handed_in(assignment: &Assignment, class: &Class) -> Result<(), Diagnostic> {
    let names: Vec<&str> = assignment.selected().map(|problem| &*problem.name).collect();
    let mut unseen: BTreeSet<&str> = names.iter().copied().collect();
    for student in &class.students {
        for (name, choice) in names.iter().zip(intake::choose(assignment, &class.read(student)).0) {
            let may_be_another = matches!(choice, Choice::Stray(_)) && names.len() > 1;
            if !matches!(choice, Choice::Missing) && !may_be_another {
                unseen.remove(name);
            }
        }
        if unseen.is_empty() {
            return Ok(());
        }
    }
    let seen: Vec<String> = names
        .iter()
        .filter(|name| !unseen.contains(*name))
        .map(|name| format!("--problem {name}"))
        .collect();
    let advice = match (&seen[..], &names[..]) {
        ([], [_]) => {
            "there are no submissions with a source file; check the path, and --problem".to_owned()
        }
        ([], _) => "say which problem these files are for with --problem NAME".to_owned(),
        _ => format!("to grade only what was handed in, add {}", seen.join(" ")),
    };
    Err(Diagnostic::new(format!("nobody in this class handed in {}", text::list(unseen)))
        .help(advice))
}

fn choose_students<'c>(
    class: &'c Class,
    wanted: &[String],
) -> Result<Vec<&'c Student>, Diagnostic> {
    let names =
        |student: &'c Student| (&*student.id, Vec::from_iter(student.origin.name.as_deref()));
    let known: Vec<_> = class.students.iter().map(names).collect();
    let ids: Vec<&str> =
        wanted.iter().map(|who| show::identify(who, &known)).collect::<Result<_, _>>()?;
    Ok(class
        .students
        .iter()
        .filter(|student| ids.is_empty() || ids.contains(&&*student.id))
        .collect())
}

/// Records may only be kept beside new ones if they were made the same way.
fn check_same_run(earlier: &Run, now: &Run, options: &Options) -> Result<(), Diagnostic> {
    let problems = |run: &Run| {
        run.rubric.problems.iter().map(|problem| problem.name.clone()).collect::<Vec<_>>()
    };
    let rules = |run: &Run| {
        run.rubric.problems.iter().map(|problem| problem.fingerprint.clone()).collect::<Vec<_>>()
    };
    let others = |run: &Run| {
        run.students.iter().filter(|id| !now.recorded.contains(id)).cloned().collect::<Vec<_>>()
    };
    let difference = match () {
        () if problems(earlier) != problems(now) => {
            format!("results for {}", text::list(problems(earlier)))
        }
        () if others(earlier) != others(now) => "another class".to_owned(),
        () if rules(earlier) != rules(now) => {
            "results under another rubric or other cases".to_owned()
        }
        () if earlier.isolation != now.isolation => {
            format!("results at isolation `{}`", earlier.isolation)
        }
        () => return Ok(()),
    };
    let error = Diagnostic::new(format!(
        "--student keeps the others' results, but {} holds {difference}",
        options.out().display()
    ));
    Err(error.help("grade the whole class, or choose another folder with --out"))
}
