//! `judge grade`

use super::class::{self, Cohort};
use super::options::{Options, percentage};
use super::{Outcome, merge, screen, slurm, summary};
use crate::config::fixtures;
use crate::diagnostic::Diagnostic;
use crate::intake::Student;
use crate::model::{FORMAT, Run, Shard};
use crate::pipeline::{Grader, StaffPrograms};
use crate::store::{self, Out, Records};
use crate::units::Points;
use crate::{report, text};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    class: class::Args,
    /// Regrade only this student (an id, name or login) and keep the others' results; repeatable
    #[arg(long = "student", value_name = "WHO")]
    students: Vec<String>,
    /// Exit 1 if any student is below this, extra credit aside
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    fail_under: Option<Points>,
    /// Grade only part I of N, for `judge merge` to join
    #[arg(long, value_name = "I/N", value_parser = merge::shard, conflicts_with = "students")]
    shard: Option<Shard>,
    /// Grade on a Slurm cluster, as an array of N shards
    #[arg(long, value_name = "N", conflicts_with_all = ["students", "shard"])]
    slurm: Option<std::num::NonZeroUsize>,
    /// An option for sbatch, such as --sbatch=--partition=short; repeatable
    #[arg(long, value_name = "OPTION", requires = "slurm", allow_hyphen_values = true)]
    sbatch: Vec<String>,
}

pub fn run(options: &Options, args: &Args) -> Outcome {
    let mut assignment = options.assignment()?;
    fixtures::load(&mut assignment)?;
    let Cohort { class, course, names, corrected } = Cohort::open(&args.class, &mut assignment)?;
    let wanted: Vec<&str> =
        args.students.iter().map(|who| names.loosely(who)).collect::<Result<_, _>>()?;
    let is_chosen = |(at, student): &(usize, &Student)| {
        (wanted.is_empty() || wanted.contains(&&*student.id))
            && args.shard.is_none_or(|shard| shard.holds(*at, class.students.len()))
    };
    let chosen: Vec<&Student> =
        class.students.iter().enumerate().filter(is_chosen).map(|pair| pair.1).collect();
    let for_lms =
        course.upload.is_some() || chosen.iter().any(|student| student.origin.lms.is_some());
    let lock = || Out::lock(options.out(), report::planned(names.ids(), for_lms));
    if let Some(count) = args.slurm {
        let out = lock()?;
        let shards = merge::open(&slurm::grade(options.out(), count.get(), &args.sbatch)?)?;
        let overview = merge::join(options, &shards, &out)?;
        let _ = std::fs::remove_dir_all(options.out().join(store::SHARDS));
        return Ok(summary::exit(&overview, args.fail_under.as_ref()));
    }
    let toolchains = options.ready_to_grade(&mut assignment)?;
    let staff = StaffPrograms::for_grading(&assignment)?;

    let mut run = Run {
        format: FORMAT,
        isolation: toolchains.sandbox.level().to_string(),
        rubric: assignment.rubric(),
        course,
        students: class.students.iter().map(|student| student.id.clone()).collect(),
        recorded: chosen.iter().map(|student| student.id.clone()).collect(),
        unused: class.unused.clone(),
        shard: args.shard,
    };
    let out = lock()?;
    let keeps_others = !args.students.is_empty() && store::holds_results(options.out());
    let earlier = keeps_others.then(|| Records::open(options.out())).transpose()?;
    earlier.as_ref().map_or(Ok(()), |earlier| check_same_run(&earlier.run, &run, options))?;

    let stage = out.stage()?;
    let grader = Grader::new(&assignment, &toolchains, staff, options.jobs());
    let progress = screen::progress(chosen.len(), "students");
    grader.each(&chosen, |student| {
        let Student { id, origin, .. } = student;
        stage.put_student(&grader.record(
            id,
            origin,
            &class.read(student),
            corrected.get(id),
        )?)?;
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
    let overview = summary::publish(options, &records, stage)?;
    Ok(summary::exit(&overview, args.fail_under.as_ref()))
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
    let corrections = |run: &Run| {
        let kept = run.course.overrides.iter().filter(|(id, _)| !now.recorded.contains(id));
        kept.flat_map(|(id, all)| {
            all.iter().filter_map(|one| Some((id.clone(), one.file.clone()?)))
        })
        .collect::<Vec<_>>()
    };
    let difference = match () {
        () if problems(earlier) != problems(now) => {
            format!("results for {}", text::list(problems(earlier)))
        }
        () if earlier.shard.is_some() => "a shard".to_owned(),
        () if others(earlier) != others(now) => "another class".to_owned(),
        () if rules(earlier) != rules(now) => {
            "results under another rubric or other cases".to_owned()
        }
        () if earlier.isolation != now.isolation => {
            format!("results at isolation `{}`", earlier.isolation)
        }
        () if earlier.course.upload.is_some() && now.course.upload.is_none() => {
            "results that were made with --gradebook".to_owned()
        }
        () if corrections(earlier) != corrections(now) => {
            "results with other corrected files".to_owned()
        }
        () => return Ok(()),
    };
    let error = Diagnostic::new(format!(
        "--student keeps the others' results, but {} holds {difference}",
        options.out().display()
    ));
    Err(error.help("grade the whole class, or choose another folder with --out"))
}
