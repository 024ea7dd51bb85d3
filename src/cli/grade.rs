//! `judge grade`

use std::path::PathBuf;

use clap::ValueEnum;

use super::exit::CommandResult;
use super::options::{Options, percentage};
use super::{merge, screen, slurm, summary};
use crate::basics::{Diagnostic, Points, Trouble};
use crate::config::{Assignment, fixtures};
use crate::model::{ClassRecord, Shard};
use crate::pipeline::{Grader, Purpose};
use crate::results::{self, ClassFiles, Cohort, Published, Selection, Shards};
use crate::sandbox::Level;
use crate::{authoring, store};

#[derive(clap::Args)]
pub struct Args {
    /// A folder with a folder, file or archive for each student, an LMS's zip, or what was pulled
    path: PathBuf,
    /// An LMS's own export: the students in, gradebook.csv out
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
    /// The gradebook's column for the scores, by title or number
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    column: Option<String>,
    /// Upload 0 for those who handed in nothing, instead of leaving them out
    #[arg(long)]
    zero_missing: bool,
    /// A CSV file that says which folder, repository or upload is whose
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Grade each git clone at its last commit before that student's due time
    #[arg(long)]
    at_due: bool,
    /// Extensions and other decisions [default: overrides.toml beside the config, if it is there]
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,
    /// Also compare with an earlier class, its results, or a known solution; repeatable
    #[arg(long, value_name = "PATH")]
    past: Vec<PathBuf>,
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

pub fn run(options: &Options, args: &Args) -> CommandResult {
    let mut assignment = options.assignment()?;
    fixtures::load(&mut assignment)?;
    assignment.gradebook.zero_for_missing |= args.zero_missing;
    let files = ClassFiles {
        submissions: args.path.clone(),
        gradebook: args.gradebook.clone(),
        column: args.column.clone(),
        roster: args.roster.clone(),
        at_due: args.at_due,
        overrides: args.overrides.clone(),
        past: past(options, args, &assignment),
    };
    let cohort = Cohort::open(&files, &mut assignment)?;
    if args.zero_missing && cohort.course.upload.is_none() {
        let error = "--zero-missing needs --gradebook, or a class that was pulled";
        return Err(Diagnostic::new(error).into());
    }
    let published = match args.slurm {
        Some(shards) => on_a_cluster(options, &cohort, shards.get(), &args.sbatch)?,
        None => {
            let selection = Selection::new(&cohort, &args.students, args.shard)?;
            here(options, &mut assignment, &cohort, &selection)?
        }
    };
    Ok(summary::conclude(&published, options.out(), args.fail_under.as_ref()))
}

/// A regrade of some students compares the class with what it was compared with before.
fn past(options: &Options, args: &Args, assignment: &Assignment) -> Vec<PathBuf> {
    if !args.past.is_empty() || args.students.is_empty() {
        return args.past.clone();
    }
    let earlier = store::Records::open(options.out()).ok().and_then(|records| records.class.inputs);
    earlier.map_or(Vec::new(), |inputs| ClassFiles::from_stored(&inputs, assignment).past)
}

/// Grades those whose overrides ask for other files, in the way that their class was graded.
pub fn again(options: &Options, class: &ClassRecord) -> Result<(), Trouble> {
    let Some(inputs) = &class.inputs else {
        let error = Diagnostic::new("these results do not say where the submissions are");
        return Err(error.help("run `judge grade`").into());
    };
    let options = Options {
        problems: class.rubric.problem_names().into_iter().map(str::to_owned).collect(),
        // Running without isolation has to be asked for each time.
        isolation: options.isolation.or(Level::from_str(&class.isolation, false)
            .ok()
            .filter(|level| *level != Level::None)),
        ..options.clone()
    };
    let mut assignment = options.assignment()?;
    fixtures::load(&mut assignment)?;
    assignment.gradebook.zero_for_missing |=
        class.course.upload.as_ref().is_some_and(|upload| upload.zero_for_missing);
    let cohort = Cohort::open(&ClassFiles::from_stored(inputs, &assignment), &mut assignment)?;
    let students = Vec::from_iter(class.course.to_regrade.keys().cloned());
    let mut selection = Selection::new(&cohort, &students, None)?;
    selection.allows_other_weights = true;
    here(&options, &mut assignment, &cohort, &selection).map(drop)
}

fn here(
    options: &Options,
    assignment: &mut Assignment,
    cohort: &Cohort,
    selection: &Selection,
) -> Result<Published, Trouble> {
    let toolchains = options.ready_to_grade(assignment)?;
    authoring::refuse_opaque_goldens(assignment, &toolchains, options.jobs())?;
    let grader = Grader::new(assignment, &toolchains, Purpose::Grading, options.jobs())?;
    let progress = screen::progress(selection.students.len(), "students");
    let config = options.config_path()?;
    let published =
        results::grade(&grader, &config, cohort, selection, options.out(), || progress.inc(1));
    drop(progress);
    grader.services.warnings().iter().for_each(|warning| screen::warn(warning));
    published
}

fn on_a_cluster(
    options: &Options,
    cohort: &Cohort,
    shards: usize,
    sbatch: &[String],
) -> Result<Published, Trouble> {
    let out = cohort.lock(options.out())?;
    let folders = slurm::grade(options.out(), shards, sbatch)?;
    let config = options.config_path()?;
    let published =
        Shards::open(&folders)?.join(&out, options.out(), Some(&config), options.jobs())?;
    let _ = std::fs::remove_dir_all(options.out().join(store::SHARDS));
    Ok(published)
}
